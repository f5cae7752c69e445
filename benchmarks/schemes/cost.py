"""Measure the CPU time of each scheme in ordinary fits, for loomatch and for ArviZ with a sampling wrapper.

python benchmarks/schemes/cost.py FRAMEWORK [--arviz] [CASE...]
"""

import argparse
import time
import warnings
from functools import partial

import numpy as np
from frameworks import FRAMEWORKS
from problems import DATA
lazy import arviz_stats
lazy import xarray as xr

import loomatch

GROUPS, MIN_OBSERVATIONS = DATA["slopes"]["g"], 20
# Each case has its model, its loomatch call, and the function and options of ArviZ.
CASES = {
    "kfold-counts": ("counts", loomatch.kfold, "loo_kfold", {}),
    "kfold-slopes": ("slopes", loomatch.kfold, "loo_kfold", {}),
    "kfold-grouped": ("slopes", partial(loomatch.kfold, groups=GROUPS), "loo_kfold", {"group_by": GROUPS}),
    "groups": ("slopes", partial(loomatch.loo, groups=GROUPS), "loo_kfold", {"folds": GROUPS}),
} | {
    f"lfo-{name}": (
        name,
        partial(loomatch.lfo, min_observations=MIN_OBSERVATIONS),
        "lfo_cv",
        {"min_observations": MIN_OBSERVATIONS, "forecast_horizon": 1},
    )
    for name in ("lags", "states", "centred")
}


def measure_cpu_time(function):
    start = time.process_time()
    return function(), time.process_time() - start


def prepare_arviz_call(fit_model, name, function_name, options):
    everything = np.arange(DATA[name]["N"])

    def build_datatree(values):
        log_lik = xr.DataArray(values, dims=("chain", "draw", "time"), coords={"time": everything})
        groups = {"log_likelihood": {"y": log_lik}, "posterior": {"total": log_lik.sum("time")}}
        return xr.DataTree.from_dict({group: xr.Dataset(arrays) for group, arrays in groups.items()})

    class Wrapper(arviz_stats.SamplingWrapper):
        def sel_observations(self, idx):
            return np.setdiff1d(everything, idx), idx

        def sample(self, modified_observed_data):
            return fit_model(name, modified_observed_data).log_lik

        def get_inference_data(self, fitted_model):
            return build_datatree(fitted_model)

        def log_likelihood__i(self, excluded_obs, idata__i):
            return idata__i.log_likelihood["y"].isel(time=excluded_obs)

    data = build_datatree(fit_model(name, everything).log_lik)
    return partial(getattr(arviz_stats, function_name), data, Wrapper(None), **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("framework", choices=FRAMEWORKS)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--arviz", action="store_true", help="measure ArviZ instead of loomatch")
    options = parser.parse_intermixed_args()
    warnings.simplefilter("ignore")
    fit_model, fits = FRAMEWORKS[options.framework], {}
    warmup = fit_model("lags")  # imports, and the first use of a compiler, are not part of any measurement
    loomatch.kfold(warmup.source, model=warmup.model, folds=2)
    for case in options.cases:
        name, estimate, function_name, arviz_options = CASES[case]
        if name == "centred" and options.framework != "stan":
            continue
        if name not in fits:
            fits[name] = measure_cpu_time(partial(fit_model, name))
        fit, fit_seconds = fits[name]
        if options.arviz:
            result, seconds = measure_cpu_time(prepare_arviz_call(fit_model, name, function_name, arviz_options))
            summary = f"elpd {result.elpd:.2f}"
        else:
            result, seconds = measure_cpu_time(partial(estimate, fit.source, model=fit.model, workers=1))
            elpd, mcse = result.pointwise_elpd.sum(), result.compute_mcse()
            summary = f"elpd {elpd:.2f}, MCSE {mcse:.2f}, {result.n_unreliable} flagged"
        cost = seconds / max(fit_seconds, 1)
        print(
            f"{options.framework} {case}: {cost:.1f} fits ({seconds:.1f} s / {fit_seconds:.1f} s), {summary}",
            flush=True,
        )


if __name__ == "__main__":
    main()

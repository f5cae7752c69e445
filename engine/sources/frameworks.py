"""Readers for the fit objects of stanli, CmdStanPy, NumPyro and PyMC."""

from pathlib import Path
from typing import Any

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..fit import Fit
from ..stan_names import group_columns
from .cmdstan.csv_file import POINT_ESTIMATE_MESSAGE
from .cmdstan.runs import read_stan_csv
from .variables import detect_sampling_draws, select_stan_log_lik, split_variables

DRAW_COUNT = 4000


def read_stanli(fit: Any, names: tuple[str, ...]) -> Fit:
    if type(fit).__name__ == "OptimizeResult":
        raise InputError(f"The fit {POINT_ESTIMATE_MESSAGE}")
    if not hasattr(fit, "sampler_stats"):
        raise InputError(f"A stanli {type(fit).__name__} is not a fit. Pass the result of Model.sample().")
    # The fit includes saved warmup, and does not record its length.
    warmup_count = detect_sampling_draws(fit["stepsize__"].reshape(fit.n_chains, -1)).argmax()
    posterior = split_variables(fit.draws()[:, warmup_count:], group_columns(fit.names))
    log_density = fit["lp__"].reshape(fit.n_chains, -1)[:, warmup_count:]
    return Fit(select_stan_log_lik(posterior, names), posterior, log_density, seed=fit.seed)


def read_cmdstanpy(fit: Any, names: tuple[str, ...]) -> Fit:
    """Read the fit's CSV files, which is several times as fast as its `draws()` method."""
    previous_fit = vars(fit).get("previous_fit")
    return read_stan_csv(_get_csv_paths(fit) + (_get_csv_paths(previous_fit) if previous_fit else []), names)


def _get_csv_paths(fit: Any) -> list[Path]:
    # getattr would treat an unknown attribute as a Stan variable, and load every draw to look it up.
    attributes = vars(fit)
    if runset := attributes.get("runset") or attributes.get("_runset"):  # CmdStanPy 1.x
        return [Path(path) for path in runset.csv_files]
    if "csv_files" in attributes or "csv_file" in attributes:
        return [Path(path) for path in attributes.get("csv_files") or [attributes["csv_file"]]]
    raise InputError(f"A {type(fit).__name__} is not a fit. Pass the result of CmdStanModel.sample().")


def read_numpyro(source: Any) -> Fit:
    """Read an `MCMC` or `SVIRunResult`. NumPyro stores no log likelihood, so the model computes it."""
    if hasattr(source, "losses"):  # `bind_model` samples the guide
        return Fit(approximation="SVI", model=source)
    if source.last_state is None:
        raise InputError("The MCMC object has no draws. Call its `run` first.")
    iteration = getattr(getattr(source.last_state, "hmc_state", source.last_state), "i", np.inf)
    if np.asarray(iteration).max() <= source.num_warmup:  # JAX would compile `max`, in the wrong precision
        raise InputError("The MCMC object has only warmup draws. Call its `run` first.")
    samples = source.get_samples(group_by_chain=True)
    sites = samples.items() if isinstance(samples, dict) else ()
    return Fit(posterior={name: np.asarray(draws) for name, draws in sites}, model=source)


def read_pymc_approximation(approximation: Any) -> Fit:
    """Sample the normal approximation of `pymc.fit` with a fixed seed, and compute the log importance ratios."""
    model, rng = approximation.model, np.random.default_rng(0)
    unconstrained, log_g = {}, np.zeros(DRAW_COUNT)
    for group in approximation.groups:
        noise = rng.normal(size=(DRAW_COUNT, group.ddim))
        log_g -= 0.5 * np.square(noise).sum(axis=1)
        flat_draws = _transform_noise(group, noise)
        for name, columns, shape, dtype in group.ordering.values():
            unconstrained[name] = flat_draws[:, columns].reshape(DRAW_COUNT, *shape).astype(dtype)

    outputs = [model.logp(), *model.replace_rvs_by_values(model.free_RVs)]
    function = model.compile_fn(outputs, inputs=model.value_vars, on_unused_input="ignore")
    rows = [function({name: draws[row, ...] for name, draws in unconstrained.items()}) for row in range(DRAW_COUNT)]
    log_p, *constrained = (np.array([column]) for column in zip(*rows, strict=True))
    return Fit(
        posterior={rv.name: draws for rv, draws in zip(model.free_RVs, constrained, strict=True)},
        log_correction=np.where(np.isnan(log_p), -np.inf, log_p) - log_g,
        approximation="advi",
        model=model,
    )


def _transform_noise(group: Any, noise: Floats) -> Any:
    if group.short_name == "mean_field":
        return group.mean.eval() + noise * group.std.eval()
    if group.short_name == "full_rank":
        return group.mean.eval() + noise @ group.L.eval().T
    raise InputError(
        "This approximation consists of particles, and has no density for importance sampling. "
        'Fit with method="advi" or "fullrank_advi", or sample with MCMC.'
    )

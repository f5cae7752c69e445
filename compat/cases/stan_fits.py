"""Real CmdStan fits, from their CSV files to matched estimates, against cmdstanr."""

import json
import tempfile
from importlib.util import find_spec
from pathlib import Path

lazy import cmdstanpy

import loomatch
from loomatch.errors import MissingExtraError
from loomatch.reference.r.stan_fits import CHAINS, PROGRAM, SEED, STAN_FITS, WARMUP, compute_stan_fit_values
from loomatch.sources.read import read_source

from ..comparison import Comparison, check_close, check_equal
from ..implementations.native import extract_loo_quantities
from ..suite import Case, CaseResults, ExpectedValues, Quantities, Suite
from ..tolerances import R_PARETO_K, R_VALUE, SAME_SEED
from .quantities import LABELS, LOO, POINTWISE, check_quantities, get_pointwise_steps
from .references import CMDSTANR

NA_EXCLUSION_REASON = "loo reports NA, because every likelihood of the transformed draws is tiny."


def _write_csv_files(fit: Quantities, directory: str) -> list[Path]:
    paths = [Path(directory, f"chain-{chain}.csv") for chain in range(len(fit["csv"]))]
    for path, content in zip(paths, fit["csv"].tolist(), strict=True):
        path.write_bytes(content)
    return paths


def _check_cmdstanpy(expected: ExpectedValues) -> CaseResults:
    if find_spec("cmdstanpy") is None:
        raise MissingExtraError("This needs CmdStanPy: pip install cmdstanpy")
    model = loomatch.stan_model(PROGRAM, STAN_FITS["constrained"].data)
    with tempfile.TemporaryDirectory() as directory:
        paths = _write_csv_files(expected["constrained fit"], directory)
        config = {f"stan_{part}_version": "2" for part in ("major", "minor", "patch")} | {"model_name": "regression"}
        sample = {"num_samples": 500, "num_warmup": WARMUP, "algorithm": "hmc", "max_depth": 10}
        for chain, path in enumerate(paths, 1):  # CmdStanPy reads a run's settings from these files
            settings = {"id": chain, "method": {"value": "sample", "sample": sample}, "output": {"file": path.name}}
            path.with_name(f"{path.stem}_config.json").write_text(json.dumps(config | settings))
        fit = cmdstanpy.from_output_files(sorted(map(str, Path(directory).iterdir())))
        actual = extract_loo_quantities(loomatch.loo(fit, model=model, moment_match=True))
    yield from check_quantities(POINTWISE, actual, expected["constrained split"], R_VALUE)


def _run_matching(name: str, expected: ExpectedValues) -> tuple[Comparison, dict[str, Quantities]]:
    """Return the comparison of the two sampler runs, and loomatch's unsplit and split results."""
    fit, model = expected[f"{name} fit"], loomatch.stan_model(PROGRAM, STAN_FITS[name].data)
    with tempfile.TemporaryDirectory() as directory:
        paths = _write_csv_files(fit, directory)
        log_density = read_source(paths).log_density
        assert log_density is not None
        return check_close("lp__ draws", log_density.ravel(), fit["lp"], SAME_SEED), {
            variant: extract_loo_quantities(
                loomatch.loo(paths, model=model, moment_match=True, split=variant == "split")
            )
            for variant in ("unsplit", "split")
        }


def _check_regression(expected: ExpectedValues) -> CaseResults:
    draws_comparison, results = _run_matching("regression", expected)
    yield draws_comparison
    for variant, actual in results.items():
        reference = expected[f"regression {variant}"]
        for name in (*POINTWISE, "pareto_k", "n_eff"):
            quantity = f"{variant} {LABELS.get(name, name)}"
            if name not in ("mcse_elpd_loo", "n_eff"):
                yield check_close(
                    quantity, actual[name], reference[name], R_PARETO_K if name == "pareto_k" else R_VALUE
                )
            elif variant == "unsplit":  # with the split, loo takes r_eff from the wrong half
                yield check_close(
                    quantity, actual[name], reference[name], R_VALUE, nan_exclusion_reason=NA_EXCLUSION_REASON
                )
    step_kinds = {step for steps in get_pointwise_steps(results["split"]) for step in steps.split()}
    yield check_equal("kinds of accepted step", sorted(step_kinds), ["shift"])


def _check_constrained(expected: ExpectedValues) -> CaseResults:
    draws_comparison, results = _run_matching("constrained", expected)
    yield draws_comparison
    for variant, actual in results.items():
        reference = expected[f"constrained {variant}"]
        yield from check_quantities(LOO, actual, reference, R_VALUE, prefix=f"{variant} ")
        is_transformed = reference["steps"] != ""
        steps = [steps for steps in get_pointwise_steps(actual) if steps]
        yield check_equal(f"{variant} accepted steps", steps, reference["steps"][is_transformed])


SUITE = Suite(
    "r_stan_fits",
    "Stan fits against cmdstanr",
    CMDSTANR,
    compute_stan_fit_values,
    data="A Stan regression with an outlier, 4 chains of 500 warmup and 1,000 sampling iterations, seed "
    f"{SEED}. The same program with a free positive scale, a bounded slope and a simplex of three, 4 chains "
    "of 500 draws.",
    method="One executable samples twice from one seed: under cmdstanr, and alone for loomatch, which "
    "reads the CSV files and builds the model with stan_model(). The first fit is compared with cmdstanr's "
    "loo(moment_match = TRUE), uncorrected; the second with loo's iteration on cmdstanr's model methods, with "
    "the split and the MCSE from the definitions.",
    options={
        name: {"seed": SEED, "chains": CHAINS, "warmup": WARMUP, "draws": fit.draw_count}
        for name, fit in STAN_FITS.items()
    },
    cases=(
        Case(
            "regression",
            "Regression fit, 4 chains × 1,000 draws, vs cmdstanr's moment matching",
            _check_regression,
            "stan_model(program) stan_model(data)",
        ),
        Case("constrained", "Fit with positive, bounded and simplex parameters", _check_constrained),
        Case("cmdstanpy", "A CmdStanPy fit object", _check_cmdstanpy),
    ),
)

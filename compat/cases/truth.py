"""The statistical error of each method, against closed forms and quadrature."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

import loomatch
from loomatch.arrays import Bools, Floats
from loomatch.reference.problems.problem import Problem
from loomatch.reference.problems.truth import TRUTH_PROBLEMS
from loomatch.results.loo import LooResult

from ..comparison import check_close, check_equal, check_pass_rate
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import MIN_MCSE_COVERAGE, TRUE_POINTWISE, TRUE_TOTAL

SEEDS, CALIBRATION_SEEDS = range(1, 3), range(3, 6)
CORRELATION = 0.3
METHODS: Mapping[str, Mapping[str, bool]] = {
    "PSIS": {"refine": False},
    "Moment matching": {"moment_match": True},
    "The default": {},
}
TITLES = {
    "outlier": "An extreme outlier, with unknown variance",
    "centred": "One latent effect per observation, centred",
    "non_centred": "One latent effect per observation, non-centred",
    "wide": "20 predictors on 24 rows",
}


def _run_loo(problem: Problem, draw_seed: int, **options: Any) -> LooResult:
    draws = problem.draws(draw_seed, CORRELATION)
    model = loomatch.CallbackModel(
        draws, problem.log_prob, problem.log_lik_i, problem.gradient, unbounded=problem.unbounded
    )
    return loomatch.loo(problem.log_lik(draws), model=model, **options)


def _check_accuracy(problem: Problem, expected: ExpectedValues, groups: Any = None) -> CaseResults:
    exact = np.tile(problem.compute_exact_loo(groups), (len(SEEDS), 1))
    estimates = {
        method: np.array([_run_loo(problem, seed, groups=groups, **options).pointwise.elpd_loo for seed in SEEDS])
        for method, options in METHODS.items()
    }
    actual = estimates["The default"]
    yield check_close("the default's pointwise elpd_loo, by seed", actual, exact, TRUE_POINTWISE)
    yield check_close("the default's total elpd_loo, by seed", actual.sum(axis=1), exact.sum(axis=1), TRUE_TOTAL)
    errors = {method: values - exact for method, values in estimates.items()}
    yield {"True elpd": f"{exact[0].sum():.2f}"} | {
        method: f"{max(error.sum(axis=1), key=abs):+.2f} ({np.abs(error).max():.2f})"
        for method, error in errors.items()
    }


def compute_refined_errors(problem: Problem, seeds: Iterable[int]) -> tuple[Floats, Bools]:
    """Return the error of each refined value over all `seeds`, and whether it is within 2 MCSE."""
    exact, seed_results = problem.compute_exact_loo(), []
    for seed in seeds:
        result = _run_loo(problem, seed)
        errors_and_mcse = np.stack([result.pointwise.elpd_loo - exact, result.pointwise.mcse_elpd_loo])
        seed_results.append(errors_and_mcse[:, result.diagnostics.method != "psis"])
    errors, mcse = np.hstack(seed_results)
    return errors, np.abs(errors) <= 2 * mcse


def _check_calibration(expected: ExpectedValues) -> CaseResults:
    is_covered = [compute_refined_errors(problem, CALIBRATION_SEEDS)[1] for problem in TRUTH_PROBLEMS.values()]
    yield check_pass_rate("refined values within 2 MCSE of the truth", np.concatenate(is_covered), MIN_MCSE_COVERAGE)


def _check_seed(expected: ExpectedValues) -> CaseResults:
    first, repeated, second = (_run_loo(OUTLIER, 1, seed=seed).pointwise.elpd_loo for seed in (1, 1, 2))
    yield check_close("pointwise elpd_loo, by seed", [first, second], [OUTLIER.compute_exact_loo()] * 2, TRUE_POINTWISE)
    yield check_equal("pointwise elpd_loo with the same seed", repeated, first)
    yield check_equal("another seed changes the result", (first != second).any(), True)


OUTLIER = TRUTH_PROBLEMS["outlier"]
SUITE = Suite(
    "truth",
    "Accuracy against the truth",
    Reference("closed forms"),
    None,
    data="Models whose leave-one-out densities follow from a closed form or one-dimensional quadrature. "
    "Each seed gives 4 chains of 1,000 exact draws, from normals with a lag-1 correlation of "
    f"{CORRELATION}.",
    method="Each method's error in nats: of the total, and in brackets of the worst observation, each at "
    f"its worst over {len(SEEDS)} seeds. Only the default, loo(fit, model=model), is gated. Its Monte Carlo "
    f"errors are checked over {len(CALIBRATION_SEEDS)} more seeds.",
    cases=(
        *(
            Case(
                name,
                TITLES[name],
                partial(_check_accuracy, problem),
                "CallbackModel(gradient) CallbackModel(unbounded)",
            )
            for name, problem in TRUTH_PROBLEMS.items()
        ),
        Case(
            "groups",
            "The outlier's regression, leaving out groups of three",
            partial(_check_accuracy, OUTLIER, groups=np.arange(OUTLIER.n_obs) // 3),
        ),
        Case("seed", "Option: seed", _check_seed, "loo(seed)"),
        Case("calibration", "Calibration of the Monte Carlo error", _check_calibration, is_slow=True),
    ),
    info_title="Error against the truth",
)

"""Each estimator of refinement alone, and the whole chain on one small problem of each kind."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
lazy from scipy import special

import loomatch
from loomatch.estimators.refinement.bridge_sampling import BridgeSampling
from loomatch.estimators.refinement.collapsed_sampling import CollapsedSampling
from loomatch.estimators.refinement.effect_integration import EffectIntegration
from loomatch.estimators.refinement.integration import RatioIntegration
from loomatch.estimators.refinement.mixture_sampling import MixtureSampling
from loomatch.estimators.schemes.refit_estimator import Refitting
from loomatch.reference.families import generate_problem

from ..comparison import check_at_most, check_close, check_equal, check_text
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import TRUE_POINTWISE, Tolerance
from .budgets import check_budget
from .generated_stan import run_stan
from .small_problems import (
    CENTRED,
    GROUPED_REGRESSION,
    GROUPS,
    NON_CENTRED,
    NORMALS,
    SCALED_REGRESSION,
    WIDE_REGRESSION,
    CountingModel,
    build_normal_model,
)

ESTIMATORS = EffectIntegration, RatioIntegration, MixtureSampling, CollapsedSampling, BridgeSampling, Refitting


@contextmanager
def _restrict_estimators(*enabled: type) -> Iterator[None]:
    with ExitStack() as stack:
        for estimator in set(ESTIMATORS) - set(enabled):
            stack.enter_context(patch.object(estimator, "accepts_task", return_value=False))
        yield


def _compare_result(result: Any, exact: Any, model: CountingModel, name: str) -> CaseResults:
    elpd, mcse, is_refined = (
        result.pointwise.elpd_loo,
        result.pointwise.mcse_elpd_loo,
        result.diagnostics.method != "psis",
    )
    yield check_close("elpd_loo", elpd, exact, TRUE_POINTWISE)
    yield check_equal("n_unreliable", result.n_unreliable, 0)
    yield check_at_most("error of a refined value, in MCSE", (np.abs(elpd - exact) / mcse)[is_refined], 4)
    yield check_budget(name, model.row_count)


def _check_estimator(name: str, expected: ExpectedValues) -> CaseResults:
    problem, groups, estimators, method, max_mcse = ISOLATED_ESTIMATORS[name]
    with _restrict_estimators(*estimators):
        result = loomatch.loo(model := CountingModel(problem), groups=groups)
    yield from _compare_result(result, problem.compute_exact_loo(groups), model, name)
    yield check_equal("method", method in result.diagnostics.method, True)
    yield check_at_most("MCSE", result.pointwise.mcse_elpd_loo, max_mcse)
    r_eff, n_eff = (
        each[result.diagnostics.method == method] for each in (result.diagnostics.r_eff, result.diagnostics.n_eff)
    )
    yield check_equal("r_eff is in (0, 1], and ESS above 1", ((r_eff > 0) & (r_eff <= 1) & (n_eff > 1)).all(), True)


def _check_family(family: str, seed: int, expected: ExpectedValues) -> CaseResults:
    problem = generate_problem(family, seed)
    result = loomatch.loo(model := CountingModel(problem), groups=problem.groups)
    yield from _compare_result(result, problem.compute_exact_loo(), model, family)


def _check_support(expected: ExpectedValues) -> CaseResults:
    """Without the largest outcome, the bound of a uniform distribution can be lower."""
    problem = generate_problem("uniform_bound", 2)
    exact, is_largest = problem.compute_exact_loo(), problem.data["y"] == problem.data["y"].max()
    result = loomatch.loo(CountingModel(problem))
    yield check_equal("callbacks: reliable", result.diagnostics.reliable, ~is_largest)
    yield check_text(
        "callbacks: warning",
        " ".join(result.warnings),
        f"(log_lik[{is_largest.argmax()}]). The likelihood is zero or cannot",
    )
    for mass in (0.005, 0.06):  # of a standard normal, beyond the bound of the first term
        bound = -special.ndtri(mass)
        model = build_normal_model(
            lambda x, i, bound=bound: np.where((x[:, 0] > bound) & (i == 0), -np.inf, x[:, 0] / 1e6),
            lambda x, bound=bound: np.where(x[:, 0] > bound, -np.inf, -(x[:, 0] ** 2) / 2),
            special.ndtri(special.ndtr(NORMALS[:, :1]) * (1 - mass)),
        )
        result = loomatch.loo(model)
        yield check_equal(f"unknown mass {mass}: reliable", result.diagnostics.reliable, [mass < 0.03, True])
        # The density is imputed from its value at the bound, which overstates a decreasing tail.
        yield check_close(
            f"unknown mass {mass}: imputed over exact", result.elpd_loo / np.log1p(-mass), 3, Tolerance(2)
        )
    kfold = loomatch.kfold(CountingModel(problem), folds=is_largest)
    yield check_equal("callbacks: reliable in kfold", kfold.diagnostics.reliable, ~is_largest)
    yield check_text("callbacks: warning of kfold", " ".join(kfold.warnings), "The likelihood is zero or cannot")
    result = run_stan("uniform_bound", replace(problem, draws=problem.draws[:, :250]))
    yield check_close("Stan: elpd_loo", result.pointwise.elpd_loo, exact, TRUE_POINTWISE)
    yield check_equal("Stan: warnings", len(result.warnings), 0)


def _check_hidden_mode(expected: ExpectedValues) -> CaseResults:
    """Only mixture sampling reaches another mode, so without it the affected values must be flagged."""
    problem = generate_problem("student_t_two_lines", 1)
    with _restrict_estimators(RatioIntegration, BridgeSampling, Refitting):
        result = loomatch.loo(CountingModel(problem))
    reliable = result.diagnostics.reliable
    yield check_text("warning", " ".join(result.warnings), "a mode that the draws did not visit")
    yield check_equal("flagged values keep PSIS", result.diagnostics.method[~reliable], ["psis"] * result.n_unreliable)
    is_wrong = np.abs(result.pointwise.elpd_loo - problem.compute_exact_loo()) > 0.15
    yield check_equal("wrong yet reliable", (is_wrong & reliable).any(), False)


PAIRS = np.arange(8) % 4
# The problem, its groups, the enabled estimators, the method and the largest MCSE.
ISOLATED_ESTIMATORS: dict[str, tuple[Any, Any, tuple[type, ...], str, float]] = {
    "line": (WIDE_REGRESSION, None, (RatioIntegration,), "line", 0.003),
    "conditional_line": (NON_CENTRED, None, (RatioIntegration,), "line", 0.045),
    "subspace": (GROUPED_REGRESSION, GROUPS, (RatioIntegration,), "subspace", 0.045),
    "mixture": (SCALED_REGRESSION, None, (MixtureSampling,), "mixture", 0.025),
    "collapsed": (CENTRED, PAIRS, (CollapsedSampling,), "mixture", 0.035),
    "bridge": (GROUPED_REGRESSION, GROUPS, (BridgeSampling,), "bridge", 0.04),
}
# The seed of a small problem of each family.
FAMILIES = {
    "lone_logits": 2,
    "student_t_two_lines": 1,
    "spike_and_slab": 1,
    "change_point": 1,
    "gumbel_maxima": 1,
    "horseshoe_means": 1,
    "local_level": 2,
}
SUITE = Suite(
    "refinement",
    "The estimators of refinement",
    Reference("closed forms and cubature"),
    None,
    data="Normal regressions, latent effects and small generated problems, with 1,000 draws each.",
    method="The chain falls back from one estimator to the next, which hides a defect as extra cost. So each "
    "estimator also runs with the others disabled, and each case has a budget of model evaluations.",
    cases=(
        *(
            Case(name, f"Alone: {name.replace('_', ' ')}", partial(_check_estimator, name))
            for name in ISOLATED_ESTIMATORS
        ),
        *(
            Case(family, f"The chain: {family.replace('_', ' ')}", partial(_check_family, family, seed))
            for family, seed in FAMILIES.items()
        ),
        Case("support", "A support that depends on a parameter", _check_support),
        Case("hidden_mode", "A mode that cannot be estimated", _check_hidden_mode),
    ),
)

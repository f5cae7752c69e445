"""The control flow of refinement and of refits, with stubs for the estimators, for the suite `rules`."""

from dataclasses import replace
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.estimate import Estimate, Failure, Precision, Task, WeightedSample
from loomatch.estimators.refinement.chain import EstimatorChain
from loomatch.estimators.refinement.collapsed_sampling import CollapsedSampling
from loomatch.estimators.refinement.context import SplitContext
from loomatch.estimators.refinement.direction_cache import build_direction_cache
from loomatch.estimators.refinement.directions import Block, Geometry
from loomatch.estimators.refinement.integration import RatioIntegration
from loomatch.estimators.refinement.mixture_sampling import MixtureSampling
from loomatch.estimators.schemes import refit
from loomatch.estimators.target import ModelFailedError
from loomatch.models.callback import BoundCallbacks
from loomatch.numerics.laplace import Laplace
from loomatch.numerics.mixture import Mixture, StudentT

from ..comparison import check_close, check_equal, check_raises, check_text
from ..suite import CaseResults
from ..tolerances import PRECISE
from .small_problems import (
    NORMALS,
    REGRESSION,
    CountingModel,
    bind_posterior,
    build_normal_model,
    compute_normal_log_prob,
    enable_exclusion,
)

TASK, PRECISION = Task(0, np.arange(1), 1.0, 1.0), Precision(0.02)


def build_estimate(method: Any = "mixture", **fields: Any) -> Estimate:
    return Estimate(0.0, 0.01, 1000.0, 0.0, 1.0, method)._replace(**fields)


def _bind_normal(location_count: int, scale_count: int = 0, *, has_gradient: bool = True, **options: Any) -> Any:
    dimension = location_count + scale_count
    draws, gradient = np.random.default_rng(1).normal(size=(200, dimension)), np.negative if has_gradient else None
    unbounded = np.arange(dimension) < location_count
    return bind_posterior(
        build_normal_model(lambda x, i: x[:, i] / 9, draws=draws, gradient=gradient, unbounded=unbounded, **options)
    )


def check_chain() -> CaseResults:
    def run_chain(results: list[Any], errors: list[str], task: Task = TASK) -> str:
        """Return the method and the reason of the outcome, and the number of estimators that did not run."""

        def estimate_split(context: Any) -> Any:
            context.posterior.target.errors.extend(errors)
            if isinstance(result := results.pop(0), Exception):
                raise result
            return result

        estimator: Any = SimpleNamespace(accepts_task=lambda task: True, estimate_split=estimate_split)
        estimate, failure, _ = EstimatorChain(_bind_normal(2)[0], [estimator] * len(results), None)(task)
        return f"{estimate and estimate.method} {failure and failure.reason} {len(results)}"

    line, bridge = build_estimate("line", log_ratio_std=1), build_estimate("bridge")
    for label, results, errors, outcome in (
        ("the first succeeds", [bridge, line], ["error"], "bridge None 1"),
        ("after a failure", [Failure("precision"), bridge], [], "bridge None 0"),
        ("a confirmed line", [line, bridge._replace(mcse=0.03), bridge], [], "line None 1"),
        ("a contradicted line", [line, bridge._replace(elpd=-1)], [], "bridge None 0"),
        ("no confirmation", [line, Failure("convergence")], [], "line convergence 0"),
        ("the most precise failure", [line._replace(mcse=0.2), bridge._replace(mcse=0.1)], [], "bridge precision 0"),
        ("not finite", [line._replace(elpd=np.nan, mcse=1), bridge._replace(mcse=np.inf)], [], "None precision 0"),
        (
            "unknown mass",
            [line._replace(unknown_mass=0.1), build_estimate(mcse=0.02, unknown_mass=0.1), bridge],
            ["error"],
            "line support 1",
        ),
        ("unknown mass in a refit", [build_estimate("refit", unknown_mass=0.1), bridge], [], "bridge None 0"),
        ("an imprecise mixture", [build_estimate(mcse=1), bridge], [], "bridge None 0"),
        ("a failure with an error", [line], ["error"], "line model_error 0"),
        ("a failing model", [line, ModelFailedError(), bridge], [], "None model_error 1"),
    ):
        yield check_equal(label, run_chain(list(results), errors), outcome)
    for failure, reason in ((Failure("precision"), "hidden_mode"), (Failure("support"), "support")):
        outcome = run_chain([failure], [], TASK._replace(hazard="mode"))
        yield check_equal(f"another mode, and a failure of {failure.reason}", outcome, f"None {reason} 0")


def check_limits() -> CaseResults:
    """The table of limits in docs/refining.md, and the hazards that each estimator accepts."""
    hazards: list[Any] = [None, "cliff", "boundary", "mode"]
    for hazard, limit in zip(hazards, (40, 40, 100, 100), strict=True):
        samplers = (MixtureSampling(_bind_normal(count)[0], [], PRECISION) for count in (limit, limit + 1))
        yield check_equal(
            f"mixture, hazard {hazard}",
            [each.accepts_task(TASK._replace(hazard=hazard)) for each in samplers],
            [True, False],
        )
    for counts, has_gradient, is_accepted in (
        ((2, 4), True, True), ((2, 5), True, False), ((2, 0), True, False), ((1, 1), True, False),
        ((100, 1), True, True), ((101, 1), True, False), ((20, 1), False, True), ((21, 1), False, False),
    ):  # fmt: skip
        collapsed = CollapsedSampling(_bind_normal(*counts, has_gradient=has_gradient)[0], PRECISION)
        actual = [collapsed.accepts_task(TASK._replace(hazard=hazard)) for hazard in hazards[::2]]
        yield check_equal(f"mixture of scales, {counts}, gradient {has_gradient}", actual, [is_accepted, False])
    posterior = _bind_normal(2, 1, log_prob=lambda x: np.logaddexp(*map(compute_normal_log_prob, (x, x - [0, 30, 0]))))[
        0
    ]
    modes = [Laplace(np.array(mean), np.eye(3), -1.5 * np.log(2 * np.pi), True) for mean in ([0.0, 0, 0], [0.0, 30, 0])]
    actual = [CollapsedSampling(posterior, PRECISION, modes[:count]).accepts_task(TASK) for count in (1, 2)]
    yield check_equal("mixture of scales, with a second mode in the locations", actual, [True, False])
    posterior = _bind_normal(40, 1, log_prob=lambda x: -np.log1p(100 * x**2).sum(axis=1))[0]
    yield check_equal(
        "mixture of scales, far from normal", CollapsedSampling(posterior, PRECISION).accepts_task(TASK), False
    )
    for counts, has_gradient, kind in (
        ((64, 6), False, "interpolated"), ((65, 6), False, "none"), ((65, 7), True, "exact"),
        ((1000, 1), True, "interpolated"), ((1001, 1), True, "none"),
    ):  # fmt: skip
        posterior = _bind_normal(*counts, has_gradient=has_gradient)[0]
        cache = build_direction_cache(
            Geometry(posterior, posterior.std, [Block(np.arange(counts[0]), posterior.std)]), [TASK.columns]
        )
        actual_kind = "none" if cache is None else "exact" if cache.scales is None else "interpolated"
        yield check_equal(f"conditional directions, {counts}, gradient {has_gradient}", actual_kind, kind)
    for dimension, can_exclude, count in ((8, True, 1), (9, False, 2), (9, True, 3)):
        with enable_exclusion(can_exclude):
            posterior, splits = _bind_normal(dimension)
            tasks = [TASK._replace(hazard=hazard) for hazard in hazards]
            actual = [
                RatioIntegration.from_posterior(posterior, splits, [task], PRECISION).accepts_task(task)
                for task in tasks
            ]
        yield check_equal(f"lines, {dimension} parameters, exclusion {can_exclude}", actual, np.arange(4) < count)


def check_refit_samplers() -> CaseResults:
    """The order and the checks of the samplers in docs/schemes.md."""

    def run_refit(dimension: int, hazard: str = "", **fields: Any) -> tuple[str, Any]:
        posterior, calls = _bind_normal(dimension)[0], list[str]()
        estimate = build_estimate(
            sample=WeightedSample(posterior.draws[:, None], np.zeros(200)), **{"n_eff": 1} | fields
        )

        def build_sampler(name: str) -> Any:
            def estimate_split(context: Any) -> Estimate:
                calls.append(name)
                return estimate

            return SimpleNamespace(
                accepts_task=bool, estimate_split=estimate_split, modes=[0] * (1 + (hazard == "mode"))
            )

        def iter_chain_rounds(*arguments: Any) -> Any:
            for ess in (9, 159, fields.get("r_eff", 20)):
                calls.append("HMC")
                yield posterior.draws[None], ess

        refitter = refit.Refitter(
            posterior, build_sampler("mixture"), build_sampler("scales"), np.arange(hazard == "boundary")
        )
        with patch.object(refit, "iter_chain_rounds", iter_chain_rounds):
            result = refitter.refit_without(TASK.columns, np.random.default_rng(1))
        return " ".join(calls), result

    for arguments, order in {
        (4, ""): "mixture HMC scales HMC HMC",
        (5, ""): "scales mixture HMC HMC HMC",
        (12, ""): "scales mixture HMC HMC HMC",
        (13, ""): "scales HMC mixture HMC HMC",
        (30, ""): "scales HMC mixture HMC HMC",
        (13, "mode"): "mixture HMC scales HMC HMC",
        (13, "boundary"): "mixture",
        (31, ""): "HMC HMC scales mixture HMC",
    }.items():
        yield check_equal(f"order of the samplers, {arguments}", run_refit(*arguments)[0], order)
    for fields, outcome in (
        ({"n_eff": 820, "tail_index": 0.7, "unknown_mass": 0.03}, "None 820"),
        ({"n_eff": 819}, "convergence 819"),
        ({"n_eff": 999, "tail_index": 0.71}, "convergence 999"),
        ({"n_eff": 5, "unknown_mass": 0.031}, "support 5"),
        ({"r_eff": 160}, "None 160"),
        ({}, "convergence 159"),
    ):
        result = run_refit(2, **fields)[1]
        yield check_equal(f"outcome for {fields}", f"{result.failure and result.failure.reason} {result.ess}", outcome)


def check_targets() -> CaseResults:
    """The held-out density is unknown where its own term fails, and 0 where all terms or the prior do."""

    def compute_log_lik(x: Floats, i: int) -> Floats:
        return np.select(
            [x[:, 0] == 1, x[:, 0] == 2, x[:, 0] == 3, x[:, 0] == 4],
            [-np.inf, np.nan, np.nan if i == 1 else 0, -1e13],
            -1.0 - i,
        )

    def compute_log_prob(x: Floats) -> Floats:
        return np.where(x[:, 0] == 5, np.nan, compute_log_lik(x, 1) + 7)

    model = loomatch.CallbackModel(NORMALS[:, :1] / 9 + 0.999, compute_log_prob, compute_log_lik, n_obs=3)
    target, points = bind_posterior(model)[0].leave_out(np.array([1])).target, np.arange(6.0)[:, None]
    exact = [7, np.nan, -np.inf, np.nan, np.nan, -np.inf]
    yield check_close("held-out log density", target.compute_held_out_log_prob(points), exact, PRECISE)
    failures = [7]

    def fail_once(x: Floats) -> Floats:
        return np.where(np.arange(len(x)) == (failures.pop() if failures else -1), np.nan, 0)

    for label, log_prob, is_failure in (
        ("one NaN, at row 7", fail_once, True),
        ("NaN beyond the draws", lambda x: np.where(np.isin(x[:, 0].round(6), model.draws.round(6)), 0, np.nan), False),
        ("NaN except at the draws", lambda x: np.where(np.isin(x[:, 0], model.draws), 0, np.nan), True),
    ):
        has_failed = False
        try:
            bind_posterior(build_normal_model(np.sum, log_prob, model.draws))[0].target.log_prob(np.full((9, 1), 5.0))
        except ModelFailedError:
            has_failed = True
        yield check_equal(f"model failure: {label}", has_failed, is_failure)
    columns, many_points = [np.array([0, 2]), np.array([1])], np.zeros((9000, 1))
    for factorizes in (True, False):
        with patch.object(BoundCallbacks, "factorizes", factorizes):
            actual = target.compute_split_log_lik(many_points, columns)
        yield check_equal(f"joint log likelihoods, factorizes={factorizes}", actual, np.tile([-4, -2], (9000, 1)))


def check_scheme_failures() -> CaseResults:
    draws = REGRESSION.draws(1)[:, :100]

    def run_kfold(
        draws: Floats = draws, error: BaseException | None = None, factor: float = 1, distance: float = 0
    ) -> Any:
        def compute_log_prob(x: Floats) -> Floats:
            if error is not None and len(x) > distance and not np.isin(x, draws).all():
                raise error
            return factor * REGRESSION.log_prob(x)

        return loomatch.kfold(loomatch.CallbackModel(draws, compute_log_prob, REGRESSION.log_lik_i, n_obs=7), folds=2)

    yield check_raises("a wrong log_prob", lambda: run_kfold(factor=0.3), "not the density of the draws")
    for label, result, fragment in (
        ("unmixed chains", run_kfold(draws * np.arange(1, 5)[:, None, None]), "have not converged"),
        ("a model error", run_kfold(error=ValueError("connection lost")), "connection lost"),
        ("an interrupt", run_kfold(error=KeyboardInterrupt()), "was interrupted"),
    ):
        yield check_text(f"{label}: warning", " ".join(result.warnings), "for 7 observations", fragment)
        actual = [result.n_refits, result.interrupted, *(result.diagnostics.method != "psis")]
        yield check_equal(f"{label}: n_refits, interrupted and methods", actual, [0, label == "an interrupt"] + [0] * 7)
    with patch.object(BoundCallbacks, "bounding_columns", np.array([2])):
        model, folds = CountingModel(REGRESSION), np.arange(7) % 2
        loo, kfold = loomatch.loo(model, moment_match=True, max_iters=0), loomatch.kfold(model, folds=folds)
    yield check_text(
        "an outcome that sets a bound: loo", " ".join(loo.warnings), "(log_lik[2]). The likelihood is zero"
    )
    yield check_equal("an outcome that sets a bound: kfold", kfold.diagnostics.reliable, folds == 1)


def check_mixture_failures() -> CaseResults:
    """An imprecise mixture is adapted again from its largest weights, and one that misses the draws fails."""
    posterior, rng = _bind_normal(2)[0].leave_out(TASK.columns), np.random.default_rng(1)
    sample = WeightedSample(posterior.draws[:9, None], np.arange(9.0))
    for label, result, start_counts in (
        ("precise", build_estimate(sample=sample), [0]),
        ("imprecise", build_estimate(mcse=0.1, sample=sample), [0, 3]),
        ("without a sample", build_estimate(mcse=np.inf), [0]),
        ("failed", Failure("precision"), [0]),
    ):
        with patch.object(MixtureSampling, "_estimate_from_starts", return_value=result) as attempt:
            MixtureSampling(posterior, [], PRECISION).estimate_split(SplitContext(TASK, posterior, rng))
        yield check_equal(
            f"starts of each attempt: {label}", [len(call.args[1]) for call in attempt.mock_calls], start_counts
        )
    proposal = Mixture([StudentT(np.zeros(2), np.eye(2))], np.ones(1))
    for outlier_count, is_covered in ((8, True), (9, False)):
        # The density has a distant narrow mode, which holds that many of the 200 draws and which the proposal misses.
        posterior = _bind_normal(2, log_prob=lambda x: np.logaddexp(*map(compute_normal_log_prob, (x, x - 50))))[0]
        posterior = replace(posterior, draws=posterior.draws + 50 * (np.arange(200) < outlier_count)[:, None])
        with patch("loomatch.estimators.refinement.mixture_sampling.adapt_mixture", return_value=proposal):
            actual = MixtureSampling(posterior, [], PRECISION)._full_proposal is not None
        yield check_equal(f"a proposal that misses {outlier_count} of 200 draws is accepted", actual, is_covered)

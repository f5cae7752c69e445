"""The parts of `kfold`, `lfo` and subsampling, each alone, for the suite `schemes`."""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
lazy from scipy import special, stats

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.estimate import Estimate, Task
from loomatch.estimators.refinement.context import SplitContext
from loomatch.estimators.schemes import markov_chains, tuning
from loomatch.estimators.schemes.averaging import average_likelihood, is_average_precise
from loomatch.estimators.schemes.blocks import assign_grouped_folds
from loomatch.estimators.schemes.outliers import iter_outlier_probes
from loomatch.estimators.schemes.refit import Refitter
from loomatch.estimators.schemes.refit_estimator import Refitting
from loomatch.models.callback import BoundCallbacks
from loomatch.numerics.hmc import Target
from loomatch.reference.gaussian import fit_quadratic
from loomatch.reference.predictive.jackknife import compute_efficiency
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance

from ..comparison import check_at_most, check_close, check_equal, check_text
from ..suite import CaseResults
from ..tolerances import PRECISE, TRUE_POINTWISE, Tolerance
from .budgets import check_budget
from .small_problems import (
    CENTRED,
    GROUPED_REGRESSION,
    GROUPS,
    NORMALS,
    REGRESSION,
    WIDE_REGRESSION,
    CountingModel,
    bind_posterior,
    build_normal_model,
    compute_normal_log_prob,
    enable_exclusion,
    exclude_terms,
)

NO_COLUMNS = np.empty(0, np.intp)


def check_averages() -> CaseResults:
    log_lik = Random(1).normal(2, 400, 3, correlation=0.4).reshape(800, 3).T * [[0.3], [0.7], [2]] - 900
    rows, ratios = average_likelihood(log_lik, 2).rows, np.exp(log_lik + 900)
    r_eff, ratios = np.array([compute_efficiency(row, 2) for row in ratios]), ratios / ratios.mean(axis=1)[:, None]
    mcse, pareto_k = np.sqrt(np.log1p(ratios.var(axis=1) / 800 / r_eff)), loomatch.psis(log_lik.T).pareto_k
    exact = [r_eff, mcse, r_eff * 800 / (ratios**2).mean(axis=1), pareto_k, pareto_k * (ratios.max(axis=1) > 10)]
    actual = [rows[name] for name in ("r_eff", "mcse", "n_eff", "pareto_k", "tail_scale")]
    yield check_close("r_eff, MCSE, ESS, k, and k of a tail with weight", actual, exact, Tolerance(relative=1e-8))
    rows["mcse"], rows["tail_scale"] = [0.035, 0.036, 0.001], [0, 0, 0.7]
    yield check_equal("precise", is_average_precise(rows), [True, False, False])
    rows = average_likelihood(np.array([[-3.0] * 100, [-np.inf] * 100]), 1).rows
    yield check_equal("constant and zero likelihoods", [*rows["mcse"], rows["pareto_k"][0]], [0, np.inf, -np.inf])
    groups = np.repeat(np.arange(6), [1, 2, 1, 6, 3, 5])
    yield check_equal(
        "sizes of grouped folds", np.bincount(assign_grouped_folds(groups, 3, np.random.default_rng(1))), [6] * 3
    )


def check_samplers() -> CaseResults:
    """Each sampler's draws, standardized by the exact moments."""
    excluded = np.arange(3)
    for name, problem, chain_count in (("mixture", REGRESSION, 1), ("HMC", WIDE_REGRESSION, 32)):
        posterior = bind_posterior(model := CountingModel(problem))[0]
        refit = Refitter.from_posterior(posterior, [], NO_COLUMNS).refit_without(excluded, np.random.default_rng(1))
        yield check_budget(f"refit by {name}", model.row_count)
        assert refit.draws is not None
        is_adequate = [refit.failure is None, refit.draws[..., 0].size >= 2048, refit.ess > 200]
        yield check_equal(
            f"{name}: chains, success, size and ESS", [len(refit.draws), *is_adequate], [chain_count, 1, 1, 1]
        )
        identity = np.eye(posterior.dimension)
        _, mean, precision = fit_quadratic(exclude_terms(problem, *excluded), posterior.mean, identity)
        standardized = (np.concatenate(refit.draws) - mean) @ np.linalg.cholesky(precision)
        moments = [standardized.mean(axis=0), *(np.cov(standardized.T) - identity)]
        yield check_close(f"{name}: mean and covariance", moments, np.zeros_like(moments), Tolerance(0.2))
    posterior = bind_posterior(model := CountingModel(GROUPED_REGRESSION))[0]
    task, estimator = Task(0, excluded, 1.0, 1.0), Refitting(posterior, [])
    is_accepted = [
        estimator.accepts_task(task._replace(hazard=hazard)) for hazard in (None, "cliff", "mode", "boundary")
    ]
    yield check_equal("the refit of loo: hazards", is_accepted, [True, True, False, False])
    estimate = estimator.estimate_split(SplitContext(task, posterior.leave_out(excluded), np.random.default_rng(1)))
    assert isinstance(estimate, Estimate)
    yield check_close(
        "the refit of loo", estimate.elpd, GROUPED_REGRESSION.compute_exact_loo(GROUPS)[0], TRUE_POINTWISE
    )
    yield check_budget("the refit of loo", model.row_count)


def check_chain_rounds() -> CaseResults:
    """Chains in two separate modes never mix, so each round must cost more, until the limit on gradients."""
    row_counts, draws = [0], NORMALS[:, :1] + np.resize([30, -30], (1000, 1))

    def compute_gradient(x: Floats) -> Floats:
        row_counts[-1] += len(x)
        return np.asarray(30 * np.sign(x) - x)

    target = Target(lambda x: -((np.abs(x[:, 0]) - 30) ** 2) / 2, compute_gradient)
    posterior = bind_posterior(build_normal_model(np.sum, draws=draws))[0]
    with (
        patch.object(markov_chains, "estimate_axes", return_value=np.eye(1)),
        patch.object(tuning, "MAX_GRADIENTS", 500_000),
    ):
        for _, ess in markov_chains.iter_chain_rounds(target, posterior, np.random.default_rng(1)):
            row_counts.append(0)
            yield check_at_most(f"ESS of round {len(row_counts) - 1}", ess, 159)
    yield check_equal(
        "each round is at least twice as long", np.diff(np.log2(row_counts[:-1])) > 1, [True] * (len(row_counts) - 2)
    )
    yield check_at_most("gradients", sum(row_counts), 500_000)


def check_outlier_mode(dimension: int) -> CaseResults:
    """The second outcome has a t likelihood 8 standard deviations away, whose peak the refit's draws miss."""
    grid = np.linspace(-9, 12, 8001)[:, None]

    def compute_log_lik(x: Floats, i: int) -> Floats:
        return np.asarray(-3 * np.log1p(((x[:, 0] - 8) / 0.02) ** 2) if i else -x[:, 0] / 1e6)

    def compute_log_prob(x: Floats) -> Floats:
        return compute_normal_log_prob(x) + compute_log_lik(x, 0) + compute_log_lik(x, 1)

    weights, draws = special.softmax(compute_log_prob(grid)), NORMALS[:, np.arange(dimension) % 12].copy()
    draws[:, 12:], draws[:, 0] = draws[::-1, 12:], np.interp(special.ndtr(draws[:, 0]), weights.cumsum(), grid[:, 0])
    result = loomatch.kfold(build_normal_model(compute_log_lik, compute_log_prob, draws), folds=2)
    exact = -np.log(weights @ np.exp(-compute_log_lik(grid, 1)))
    yield check_close("elpd_kfold", result.pointwise_elpd, [0, exact], TRUE_POINTWISE)
    yield check_equal(
        "reliable, and integrated", [*result.diagnostics.reliable, result.diagnostics.method[1] != "refit"], [1] * 3
    )


def _compute_conditional(problem: Any, is_given: Any, is_scored: Any) -> float:
    return float(problem.compute_log_evidence(is_given | is_scored) - problem.compute_log_evidence(is_given))


FOLD_PROBLEMS: dict[str, Any] = {
    "groups": GROUPED_REGRESSION,
    "funnel": CENTRED,
    "exclusion": KnownVariance(WIDE_REGRESSION.predictors[:4], WIDE_REGRESSION.y[:4], prior_sd=1),
    "joint_likelihood": KnownVariance(REGRESSION.predictors[:4, 1:2], REGRESSION.y[:4], prior_sd=9),
}


def check_folds(name: str) -> CaseResults:
    problem = FOLD_PROBLEMS[name]
    with (
        enable_exclusion(name in ("exclusion", "joint_likelihood")),
        patch.object(BoundCallbacks, "factorizes", name != "joint_likelihood"),
    ):
        result = loomatch.kfold(model := CountingModel(problem), folds=2, groups=GROUPS if name == "groups" else None)
    folds, indices, mcse = result.pointwise.fold, np.arange(problem.n_obs), result.pointwise.mcse_elpd_kfold
    exact = np.array([_compute_conditional(problem, folds != folds[index], indices == index) for index in indices])
    yield check_close("elpd_kfold", result.pointwise_elpd, exact, TRUE_POINTWISE)
    yield check_at_most("error in MCSE", np.abs(result.pointwise_elpd - exact) / mcse, 4)
    yield check_at_most("MCSE", mcse, 0.045)
    yield check_at_most("total MCSE over the sum of the pointwise ones", result.total_mcse / mcse.sum(), 1)
    yield check_equal("n_unreliable", result.n_unreliable, 0)
    yield check_budget(f"kfold with {name}", model.row_count)


def check_total_error() -> CaseResults:
    # Within each fold the outcomes are equal, so their errors add up linearly.
    problem = KnownVariance(np.ones((24, 1)), np.repeat([0.0, 0.8], 12), prior_sd=10)
    result = loomatch.kfold(CountingModel(problem), folds=problem.y)
    mcse = result.pointwise.mcse_elpd_kfold
    yield check_equal("precise averages are kept", result.diagnostics.method, ["refit"] * 24)
    yield check_close("total MCSE", result.total_mcse, 12 * np.hypot(mcse[0], mcse[-1]), Tolerance(relative=0.01))
    # Here that sum would exceed 0.2, although each average is precise, so the values are integrated.
    problem = KnownVariance(np.ones((14, 1)), np.repeat([0.0, 1.7], [2, 12]), prior_sd=10)
    result = loomatch.kfold(CountingModel(problem), folds=problem.y)
    yield check_equal("correlated values are integrated", (result.diagnostics.method[2:] != "refit").any(), True)
    yield check_at_most("total MCSE of correlated values", result.total_mcse, 0.2)


def check_improper_refit() -> CaseResults:
    # Under a flat prior, the second parameter has no posterior without its only observation.
    model = build_normal_model(lambda x, i: stats.norm.logpdf(x[:, i]), draws=NORMALS[:, :2])
    result = loomatch.kfold(model, folds=2)
    yield check_close("total MCSE", result.total_mcse, np.linalg.norm(result.pointwise.mcse_elpd_kfold), PRECISE)
    yield check_equal("improper posterior: reliable", result.diagnostics.reliable, [False, False])


def check_reweighting() -> CaseResults:
    """After 40 observations of one mean, one refit serves 12 steps, unless the mean then changes."""
    for name, shift, refit_counts in (("stationary", 0, [1]), ("change of mean", 3, range(2, 7))):
        times = np.arange(53)
        problem = KnownVariance(np.ones((53, 1)), Random(2).normal(53) / 2 + shift * (times > 43), prior_sd=10)
        result = loomatch.lfo(model := CountingModel(problem), min_observations=40, horizon=2)
        exact = np.array([_compute_conditional(problem, times < time, times < time + 2) for time in range(40, 52)])
        yield check_close(f"{name}: elpd_lfo", result.pointwise_elpd, exact, TRUE_POINTWISE)
        yield check_at_most(
            f"{name}: error in MCSE", np.abs(result.pointwise_elpd - exact) / result.pointwise.mcse_elpd_lfo, 4
        )
        yield check_at_most(f"{name}: MCSE", result.pointwise.mcse_elpd_lfo, 0.045)
        yield check_equal(f"{name}: n_refits and flags", [result.n_refits in refit_counts, result.n_unreliable], [1, 0])
        yield check_budget(f"lfo, {name}", model.row_count)


def check_outlier_probes() -> CaseResults:
    """A refit's terms are negated. Only a distant observation with a heavy-tailed likelihood can create a mode."""
    terms = [stats.norm(0.5).logpdf, stats.norm(8).logpdf, stats.t(3, 0.5).logpdf, stats.t(3, 30, 2).logpdf]
    for unbounded in ([True], [True, False]):
        draws = NORMALS[:, : len(unbounded)]
        posterior = bind_posterior(
            build_normal_model(lambda x, i: -terms[i](x[:, 0]), draws=draws, unbounded=unbounded)
        )[0]
        elpd = np.log([np.exp(term(draws[:, 0])).mean() for term in terms])
        for is_multimodal, indices in ((False, [3]), (True, [1, 3])):
            probes = dict(iter_outlier_probes(posterior, elpd, is_multimodal=is_multimodal))
            yield check_equal(f"P = {len(unbounded)}, multimodal {is_multimodal}: terms", list(probes), indices)
        points = np.array([probe.point for probe in probes[3]])
        yield check_equal(
            f"P = {len(unbounded)}: the term is high at its probes", (terms[3](points[:, 0]) > elpd[3] + 3).all(), True
        )
        yield check_equal(
            f"P = {len(unbounded)}: the first probe is the best",
            (stats.norm.logpdf(points).sum(axis=1) + terms[3](points[:, 0])).argmax(),
            0,
        )


def check_subsampling() -> CaseResults:
    problem = KnownVariance(np.ones((40, 1)), Random(3).normal(40), prior_sd=10)
    model, jacobian = CountingModel(problem), np.arange(40) / 9
    log_lik, indices = problem.log_lik(model.draws), np.array([0, 3, 7, 9])
    for label, groups in {"observations": None, "groups": np.arange(40) % 20}.items():
        run_loo: Any = partial(loomatch.loo, model, log_jacobian=jacobian, refine=False, groups=groups)
        result, full, waic = (
            run_loo(subsample=indices),
            run_loo(),
            loomatch.waic(log_lik, log_jacobian=jacobian, groups=groups),
        )
        yield check_close(f"{label}: sampled elpd_loo", result.pointwise_elpd, full.pointwise_elpd[indices], PRECISE)
        errors = (result.subsample.approximate_elpd - waic.pointwise_elpd) / (waic.pointwise.p_waic + 0.02)
        yield check_at_most(f"{label}: error of the approximation, in p_waic", np.abs(errors), 0.5)
    result = loomatch.loo(log_lik.reshape(4, -1, 5, 8), subsample=40, r_eff=1 + jacobian.reshape(5, 8))
    yield check_close(
        "every observation",
        [result.diagnostics.r_eff, result.pointwise_elpd],
        [1 + jacobian, loomatch.loo(log_lik, r_eff=1 + jacobian).pointwise_elpd],
        PRECISE,
    )
    yield check_text("every observation: label", result.observations.label(9), "log_lik[1, 1]")
    callback = loomatch.CallbackLogLik(lambda start, stop: log_lik[..., start:stop], 40, block_size=7)
    yield check_equal(
        "read in blocks", loomatch.loo(callback, subsample=indices) == loomatch.loo(log_lik, subsample=indices), True
    )

    def compute_bounded_log_lik(x: Floats, i: int) -> Floats:
        return np.where((x[:, 0] < 0) & (i == 0), -np.inf, -1 - x[:, 0] / 100)

    draws = NORMALS[:, :1] ** 2  # the reflections of the largest draws are negative
    bounded = loomatch.CallbackModel(draws, lambda x: -x[:, 0], compute_bounded_log_lik, n_obs=3)
    result = loomatch.loo(bounded, subsample=[1, 2], refine=False)
    yield check_close("a reflected draw outside the support", result.elpd_loo, -3.03, Tolerance(0.01))

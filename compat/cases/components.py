"""The components of refinement, each against closed forms: derivatives, directions, lines, subspaces and summaries."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
lazy from scipy import special, stats

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.estimate import Estimate, Failure, Precision, Probe, Task
from loomatch.estimators.refinement.bridge_sampling import BridgeSampling
from loomatch.estimators.refinement.conditional_directions import ConditionalDirections
from loomatch.estimators.refinement.context import SplitContext
from loomatch.estimators.refinement.direction_cache import DirectionCache, build_direction_cache
from loomatch.estimators.refinement.directions import Block, Geometry
from loomatch.estimators.refinement.held_out_sampling import build_held_out_target
from loomatch.estimators.refinement.integration import RatioIntegration, iter_estimates, summarize_ratios
from loomatch.estimators.refinement.lines import LineIntegrator, Ratios
from loomatch.estimators.refinement.mixture_sampling import MixtureSample, sample_until_precise
from loomatch.estimators.refinement.pilot import Candidate, run_pilot
from loomatch.estimators.refinement.scale_detection import detect_locations
from loomatch.estimators.refinement.subspace import SubspaceIntegrator
from loomatch.numerics.mixture import Mixture, StudentT
from loomatch.observations import Observations
from loomatch.reference.gaussian import fit_quadratic
from loomatch.reference.predictive.jackknife import compute_efficiency
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance

from ..comparison import check_at_most, check_close, check_equal
from ..suite import Case, CaseResults, Reference, Suite
from ..tolerances import PRECISE, Tolerance
from . import effects, hazards
from .budgets import check_budget
from .integrators import MONTE_CARLO, run_check
from .small_problems import (
    CENTRED,
    GROUPED_REGRESSION,
    NON_CENTRED,
    NORMALS,
    REGRESSION,
    SCALED_REGRESSION,
    WIDE_REGRESSION,
    CountingModel,
    bind_posterior,
    build_normal_model,
    enable_exclusion,
    exclude_terms,
)

DERIVATIVE = Tolerance(relative=2e-3, floor=1)
COLUMNS = list(np.arange(12)[:, None])


def _check_derivatives() -> CaseResults:
    for name, problem in {"3": REGRESSION, "14": WIDE_REGRESSION}.items():
        for has_gradient in (True, False):
            model, label = CountingModel(problem, has_gradient=has_gradient), f"P = {name}, gradient {has_gradient}"
            posterior, x = bind_posterior(model)[0].leave_out(np.array([1])), model.draws[0, :3]
            std, coordinates, rows = posterior.std, np.array([2, 0]), problem.predictors
            yield check_close(
                f"{label}: gradient", posterior.compute_gradient(x) * std, problem.gradient(x) * std, DERIVATIVE
            )
            precision = fit_quadratic(problem.log_prob, x[0], np.diag(std)[coordinates])[2]
            yield check_close(
                f"{label}: precision", posterior.compute_scaled_precision(x, coordinates)[0], precision, DERIVATIVE
            )
            scores = (problem.y - x @ rows.T)[:, None] * (rows * std).T
            actual = posterior.compute_scaled_scores(x, coordinates, [np.array([0, 4]), np.array([1])])
            exact = np.stack([scores[..., 0] + scores[..., 4], scores[..., 1]], axis=2)
            yield check_close(f"{label}: scores", actual, exact[:, coordinates], DERIVATIVE)
            target, exact = build_held_out_target(posterior), problem.gradient(x) * std - scores[..., 1]
            assert target is not None
            actual = np.array([target.gradient(x), posterior.compute_held_out_gradient(x)]) * std
            yield check_close(f"{label}: held-out gradient", actual, [exact] * 2, DERIVATIVE)
    # A dense score has rank 1 here, so 60 parameters need no more than one difference.
    problem = KnownVariance(Random(1).normal(45, 60), np.zeros(45), prior_sd=1)
    posterior = bind_posterior(CountingModel(problem))[0]
    is_affordable = [build_held_out_target(posterior.leave_out(np.arange(count))) is not None for count in (1, 14, 45)]
    yield check_equal("a gradient for scores of rank 1, 14 and 45", is_affordable, [True, True, False])
    draws = Random(2).normal(2, 20, 101) * 3
    posterior = bind_posterior(loomatch.CallbackModel(draws, np.sum, np.sum, n_obs=2))[0]
    yield check_close("diagonal covariance of 101 parameters", posterior.covariance, draws.var(axis=(0, 1)), PRECISE)


def _compute_exact_direction(problem: Any, point: Floats, basis: Floats, index: int) -> Floats:
    """Return H^-1 g within the span of `basis`, one conditional standard deviation long, with a positive sum."""
    precision = fit_quadratic(problem.log_prob, point, basis)[2]
    score = problem.log_lik_i(point + basis, index) - problem.log_lik_i(point - basis, index)
    step = np.linalg.solve(precision, score)
    return _orient_rows(step @ basis / np.sqrt(step @ score))


def _orient_rows(directions: Floats) -> Floats:
    return np.asarray(directions * np.sign(directions.sum(axis=-1, keepdims=True)))


def _check_fixed_directions() -> CaseResults:
    posterior = bind_posterior(CountingModel(REGRESSION))[0]
    geometry, mean, std = Geometry.estimate_precision(posterior), posterior.mean, posterior.std
    directions = _orient_rows(np.array([each.directions for each in geometry.describe_splits(COLUMNS[:7])]))
    exact = [_compute_exact_direction(REGRESSION, mean, np.eye(3), index) for index in range(7)]
    yield check_close("H^-1 g", directions[:, 0] / std, exact / std, DERIVATIVE)
    conditional_std = fit_quadratic(REGRESSION.log_prob, mean, np.eye(3))[2].diagonal() ** -0.5
    axes = np.diag(conditional_std)[np.abs(REGRESSION.predictors * conditional_std).argmax(axis=1)]
    yield check_close("the axis with the largest score", directions[:, 1:] / std, axes[:, None] / std, DERIVATIVE)
    at_point = _orient_rows(geometry.compute_directions_at(mean + 9 * std, COLUMNS[2]))
    yield check_close("from the score at one point", at_point / std, directions[2] / std, DERIVATIVE)
    geometry = Geometry.estimate_precision(bind_posterior(CountingModel(SCALED_REGRESSION))[0])
    moves_scale = geometry.describe_splits(COLUMNS[:1])[0].directions[[0, 2], -1] != 0
    yield check_equal("only the last direction moves the scale", moves_scale, [False, True])
    geometry = Geometry.estimate_precision(bind_posterior(CountingModel(GROUPED_REGRESSION))[0])
    own = [each.own_coordinates for each in geometry.describe_splits(list(np.arange(12).reshape(4, 3)))]
    yield check_equal("each group's own coordinates", own, np.arange(8).reshape(4, 2))


def _check_conditional_directions() -> CaseResults:
    model = CountingModel(NON_CENTRED)
    posterior, locations = bind_posterior(model)[0], np.eye(10)[:9]
    geometry, points, std = Geometry.estimate_precision(posterior), posterior.draws[:30], posterior.std
    exact = np.array([_compute_exact_direction(NON_CENTRED, point, locations, 2) for point in points]) / std
    conditional, model.row_count = ConditionalDirections(posterior, geometry.blocks[0]), 0
    held_out = posterior.leave_out(COLUMNS[2])
    cache = DirectionCache(conditional, np.arange(30), COLUMNS[1:3], None)
    for label, start in {"computed": None, "cached": 5}.items():
        actual = _orient_rows(cache.get_field(1, held_out)(points[5:], start)) / std
        yield check_close(label, actual, exact[5:], Tolerance(absolute=0.01))
    interpolated = build_direction_cache(geometry, COLUMNS[1:3])
    assert interpolated is not None
    actual = _orient_rows(interpolated.get_field(1, held_out)(points, None)) / std
    yield check_close("interpolated", actual, exact, Tolerance(absolute=0.02))
    yield check_budget("conditional directions", model.row_count)
    modes = np.array([fit_quadratic(NON_CENTRED.log_prob, point, locations)[1] for point in points])
    deficits = NON_CENTRED.log_prob(modes) - NON_CENTRED.log_prob(conditional._find_conditional_modes(points))
    yield check_at_most("log density below the conditional mode", deficits, 0.5)
    # Conjugate gradients converge in a few steps here, since the precision has three distinct eigenvalues.
    problem = KnownVariance(np.eye(2, 30) + np.eye(2, 30, 1), np.ones(2), prior_sd=1)
    with enable_exclusion():
        posterior = replace(bind_posterior(model := CountingModel(problem))[0], std=np.full(30, 0.8))
        conditional = ConditionalDirections(posterior, Block(np.arange(30), np.ones(30)))
        actual = 0.8 * _orient_rows(
            conditional.compute_split_directions(posterior.draws[:5], posterior.leave_out(COLUMNS[0])).astype(float)
        )
    yield check_close(
        "by conjugate gradients",
        actual,
        [_compute_exact_direction(problem, posterior.mean, np.eye(30), 0)] * 5,
        Tolerance(0.01),
    )
    yield check_budget("directions by conjugate gradients", model.row_count)
    geometry = Geometry.estimate_precision(bind_posterior(CountingModel(WIDE_REGRESSION))[0])
    yield check_equal(
        "no conditional directions without scales", build_direction_cache(geometry, COLUMNS) is None, True
    )


def _check_scale_detection() -> CaseResults:
    for name, problem in {"centred": CENTRED, "non-centred": NON_CENTRED, "regression": WIDE_REGRESSION}.items():
        posterior = bind_posterior(CountingModel(problem))[0]
        undeclared = replace(posterior, is_location=np.ones(posterior.dimension, bool))
        yield check_equal(name, [detect_locations(posterior), detect_locations(undeclared)], [problem.unbounded] * 2)
    # Each of the first `count` coordinates is the log scale of four later ones.
    for count, declared_count in ((2, 0), (2, 1), (4, 0), (4, 3)):
        noise = Random(count).normal(2, 100, 5 * count)
        draws = np.dstack([noise[..., :count] / 2, noise[..., count:] * np.exp(noise[..., :count] / 2).repeat(4, 2)])

        def compute_log_prob(x: Floats, count: int = count) -> Floats:
            standardized = x[:, count:] * np.exp(-x[:, :count]).repeat(4, axis=1)
            return np.asarray(-(standardized**2).sum(axis=1) / 2 - (2 * x[:, :count] * (x[:, :count] + 2)).sum(axis=1))

        indices = np.arange(5 * count)
        model = loomatch.CallbackModel(draws, compute_log_prob, np.sum, n_obs=2, unbounded=indices >= declared_count)
        yield check_equal(
            f"{count} scales, {declared_count} declared", detect_locations(bind_posterior(model)[0]), indices >= count
        )


def _compare_integrals(label: str, ratios: Ratios, points: Floats, basis: Floats, tolerance: float) -> CaseResults:
    """Compare with the integrals of `REGRESSION` along `basis`, with and without its first observation."""
    full, held_out = (
        [fit_quadratic(density, point, basis) for point in points]
        for density in (REGRESSION.log_prob, exclude_terms(REGRESSION, 0))
    )
    factors = np.exp(ratios.log_ratios - [b[0] - a[0] for a, b in zip(full, held_out, strict=True)])
    yield check_close(f"{label}: mean of B / A over its exact value", factors.mean(), 1, Tolerance(tolerance / 4))
    yield check_at_most(f"{label}: its standard deviation", factors.std(), tolerance)
    offsets = (ratios.nodes - np.array([mode for _, mode, _ in held_out])[:, None]) @ np.linalg.pinv(basis)
    standardized = offsets @ np.linalg.cholesky(held_out[0][2])
    yield check_close(f"{label}: moments of the nodes", [standardized.mean(), standardized.std()], [0, 1], MONTE_CARLO)
    yield check_equal(
        f"{label}: errors and unknown mass", [ratios.errors.any(), ratios.unknown_masses.any()], [False] * 2
    )


def _build_line(posterior: Any, direction: Any, node_count: int = 0) -> LineIntegrator:
    rng = np.random.default_rng(1)
    return LineIntegrator(posterior.target, lambda x, _: np.broadcast_to(direction, x.shape), rng, node_count)


def _check_lines() -> CaseResults:
    model = CountingModel(REGRESSION)
    posterior = bind_posterior(model)[0].leave_out(COLUMNS[0])
    points, direction = posterior.draws[:100], posterior.std * [1, -0.5, 2]
    line = _build_line(posterior, direction, 8)
    for label in ("first batch", "with the previous grid"):
        model.row_count = 0
        yield from _compare_integrals(label, line.compute_ratios(points, 0), points, direction[None], 0.01)
        yield check_budget(f"100 lines, {label}", model.row_count)
    yield check_equal(
        "normal: heavy tail, separate peaks", [line.is_heavy_tailed, line.scan_for_peaks(points[:2])], [False] * 2
    )

    # The posterior is a standard normal, and each held-out density integrates to 1.
    densities: dict[str, tuple[Any, bool, bool]] = {
        "wide t": (stats.t(6, 2, 5).logpdf, True, False),
        "narrow t": (stats.t(6, 0, 1).logpdf, False, False),
        "wide normal": (stats.norm(-9, 20).logpdf, False, False),
        "two peaks": (
            lambda x: np.logaddexp(stats.norm.logpdf(x), stats.norm.logpdf(x, 60, 6)) - np.log(2),
            False,
            True,
        ),
    }
    for name, (log_density, is_heavy_tailed, has_peaks) in densities.items():
        callbacks = build_normal_model(lambda x, i, f=log_density: stats.norm.logpdf(x[:, 0]) - f(x[:, 0]))
        posterior = bind_posterior(callbacks)[0].leave_out(COLUMNS[0])
        line, points = _build_line(posterior, np.ones(1)), posterior.draws[:20]
        line.compute_ratios(points, 0)
        yield check_equal(
            f"{name}: penalty, separate peaks",
            [line.penalty > 0, line.scan_for_peaks(points[:2])],
            [is_heavy_tailed, has_peaks],
        )
        yield check_equal(f"{name}: penalty on an axis", replace(line, is_on_axis=True).penalty, 0)
        yield check_close(f"{name}: log ratio", line.compute_ratios(points, 0).log_ratios.mean(), 0, Tolerance(0.02))


def _check_subspace() -> CaseResults:
    model, coordinates = CountingModel(REGRESSION), np.array([0, 2])
    posterior = bind_posterior(model)[0].leave_out(COLUMNS[0])
    points, integrator = posterior.draws[:300], SubspaceIntegrator(posterior, coordinates, np.random.default_rng(1), 8)
    yield from _compare_integrals(
        "two coordinates", integrator.compute_ratios(points, 0), points, np.eye(3)[coordinates], 0.2
    )
    yield check_budget("300 subspaces", model.row_count)


def _check_hard_lines() -> CaseResults:
    """The first held-out density has two peaks along the first of 9 axes, and the second is improper along it."""

    def compute_log_lik(x: Floats, i: int) -> Floats:
        peaks = np.logaddexp(stats.norm.logpdf(x[:, 0], 0, 2), stats.norm.logpdf(x[:, 0], 90, 9)) - np.log(2)
        return np.asarray(stats.norm.logpdf(x[:, 0]) - (-np.log1p(np.abs(x[:, 0])) if i else peaks))

    posterior, splits = bind_posterior(build_normal_model(compute_log_lik, draws=NORMALS[:, :9], gradient=np.negative))
    task = Task(0, COLUMNS[0], 1, 1)
    estimator = RatioIntegration.from_posterior(posterior, splits, [task], Precision(0.02))
    context = SplitContext(task, posterior.leave_out(task.columns), np.random.default_rng(1))
    estimate = estimator.estimate_split(context)
    assert isinstance(estimate, Estimate)
    yield check_close("two peaks: elpd and MCSE", estimate[:2], [0, 0], Tolerance(0.02))
    failure = replace(estimator, has_alternative=lambda: True).estimate_split(context)
    yield check_equal("two peaks are left to a cheaper estimator", isinstance(failure, Failure), True)
    ratios = _build_line(posterior.leave_out(COLUMNS[1]), np.eye(9)[0]).compute_ratios(posterior.draws[:4], 0)
    yield check_equal("an improper density has a quadrature error", ratios.errors > 0.03, [True] * 4)
    for count, method in ((1, "line"), (2, "subspace"), (12, "subspace"), (13, "line")):
        problem = KnownVariance(np.eye(count + 1), np.zeros(count + 1), prior_sd=3)
        posterior, splits = bind_posterior(CountingModel(problem))
        splits = replace(splits, observations=Observations((2,)), split_indices=np.arange(count + 1) // count)
        task = Task(0, np.arange(count), 1, 1)
        estimator = RatioIntegration.from_posterior(posterior, splits, [task], Precision(0.02))
        first = estimator._build_fixed_candidates(posterior, task, context.rng)[0]
        yield check_equal(f"the first candidate for {count} own coordinates", first.integrator.method, method)


def _check_line_bridge() -> CaseResults:
    """The held-out density is exp(2) times a skewed one along the line, and is shifted by 0.2 across it."""
    skewed = stats.loggamma(0.3, 9, 2)

    def compute_log_lik(x: Floats, i: int) -> Floats:
        return np.asarray(stats.norm.logpdf(x[:, 0]) - skewed.logpdf(x[:, 0]) - x[:, 1] / 5 + 0.02 - 2)

    posterior = bind_posterior(build_normal_model(compute_log_lik, draws=NORMALS[:, :2]))[0]
    posterior, rng = posterior.leave_out(COLUMNS[0]), np.random.default_rng(1)
    candidate = Candidate(_build_line(posterior, np.array([1.0, 0])), posterior.draws, posterior.order, COLUMNS[0])
    candidate.extend_sample(26)
    estimate = BridgeSampling().estimate_split(SplitContext(Task(0, COLUMNS[0], 1, 1), posterior, rng, candidate))
    assert isinstance(estimate, Estimate)
    assert estimate.sample is not None
    assert estimate.sample.extend is not None
    yield check_close("elpd", estimate.elpd, -2, Tolerance(0.02))
    yield check_at_most("MCSE", estimate.mcse, 0.01)
    overlap = 2 * special.expit(NORMALS[:, 1] / 5 - 0.02).mean()
    actual = [estimate.n_eff / 1000, estimate.r_eff, estimate.unknown_mass]
    yield check_close("ESS of each draw, r_eff and unknown mass", actual, [overlap, 1, 0], Tolerance(0.03))
    # With few cached directions and variable ratios, the bridge adds lines until they meet its target.
    posterior = bind_posterior(
        build_normal_model(lambda x, i: compute_log_lik(x, i) - x[:, 1] / 2, draws=NORMALS[:, :2])
    )[0].leave_out(COLUMNS[0])
    candidate = Candidate(_build_line(posterior, np.array([1.0, 0])), posterior.draws, posterior.order, COLUMNS[0], 26)
    candidate.extend_sample(26)
    with patch("loomatch.estimators.refinement.bridge_sampling._iter_warped_ratios", return_value=[]):
        extended = BridgeSampling().estimate_split(SplitContext(Task(0, COLUMNS[0], 1, 1), posterior, rng, candidate))
    assert isinstance(extended, Estimate)
    yield check_close("from 26 lines: elpd", extended.elpd, -2 + 0.02 - 0.7**2 / 2, Tolerance(0.1))
    yield check_at_most("from 26 lines: MCSE", extended.mcse, 0.035)
    yield check_at_most("from 26 lines: final number", len(candidate.log_ratios), 500)
    points = estimate.sample.extend(3 * len(estimate.sample.points)).points
    yield check_equal("size of the extended sample", points.size, 3 * estimate.sample.points.size)
    yield check_close(
        "its medians, standardized",
        np.median(points, axis=(0, 1)) / [5, 1],
        [skewed.median() / 5, 0.2],
        Tolerance(0.15),
    )


class _StoredRatios:
    """An integrator whose log ratio is a function of the point, with constant errors."""

    method = "line"

    def __init__(self, compute: Callable[[Floats], Floats], penalty: float = 0, error: float = 0, unknown: float = 0):
        self.compute, self.penalty, self.error, self.unknown = compute, penalty, error, unknown

    def compute_ratios(self, points: Floats, start: int | None) -> Ratios:
        ones = np.ones(len(points))
        return Ratios(self.compute(points[:, 0]), self.error * ones, self.unknown * ones, points[:, None])


def _build_candidate(*arguments: Any, dimension: int = 9, **options: Any) -> Candidate:
    draws = np.append(Random(3).normal(1, 400, correlation=0.5), 9)[:, None].repeat(dimension, axis=1)
    integrator: Any = _StoredRatios(*arguments, **options)
    return Candidate(integrator, draws, np.arange(400) * 247 % 400, np.array([0]))


def _check_pilot() -> CaseResults:
    """Exact ratios have a mean of 1, so log ratios of standard deviation s have the mean -s^2 / 2."""

    def build_candidate(sd: float, offset: float = 0, **options: Any) -> Candidate:
        return _build_candidate(lambda x: sd * x - sd**2 / 2 + offset, **options)

    for label, candidates, stop_early, index, sizes in (
        ("a good first candidate", [build_candidate(0.1), build_candidate(0)], True, 0, [26, 0]),
        ("without stopping early", [build_candidate(0.1), build_candidate(0)], False, 1, [26, 26]),
        ("a fair first candidate", [build_candidate(0.3), build_candidate(0.2)], True, 1, [26, 26]),
        ("a penalty", [build_candidate(0, penalty=0.03), build_candidate(0.12)], True, 1, [26, 26]),
        ("a small penalty", [build_candidate(0, penalty=0.03), build_candidate(0.3)], True, 0, [26, 26]),
        ("a missed tail", [build_candidate(0.3), build_candidate(0, -0.2)], True, 0, [26, 26]),
        ("poor candidates", [build_candidate(sd) for sd in (3, 1, 0.7, 1.5)], True, 2, [26, 60, 60, 60]),
        ("in 8 dimensions", [build_candidate(1, dimension=8)], True, 0, [26]),
        ("failed integrals", [build_candidate(np.nan), build_candidate(0.3)], True, 1, [26, 26]),
    ):
        selected = candidates.index(run_pilot(candidates, stop_early=stop_early))
        yield check_equal(label, [selected, *(len(each.log_ratios) for each in candidates)], [index, *sizes])
    candidate = _build_candidate(lambda x: x + 7)
    candidate.influential_rows = np.array([400])
    candidate.extend_sample(26)
    values = np.append(candidate.draws[candidate.order[:26], 0], 9)
    yield check_close(
        "sd with an influential draw",
        candidate.log_ratio_std,
        np.sqrt(np.mean((values - values[:-1].mean()) ** 2)),
        PRECISE,
    )
    for excess, deficit, is_missed in ((3.9, 0, False), (4.1, 5, True), (9, 5.1, False)):
        candidate.check_probes([Probe(np.zeros(9), 0), Probe(np.full(9, values[:-1].mean() + excess), deficit)])
        yield check_equal(f"probe {excess} higher, deficit {deficit}", np.isinf(candidate.log_ratio_std), is_missed)


def _check_ratio_summary() -> CaseResults:
    candidate = _build_candidate(lambda x: 3 + x / 4, error=0.02, unknown=0.01)
    candidate.extend_sample(400)
    estimate, ratios = summarize_ratios(candidate), np.exp(3 + candidate.draws[:400, 0] / 4)
    r_eff, weights = compute_efficiency(ratios, 1), ratios / ratios.sum()
    actual = [estimate.elpd, estimate.r_eff, estimate.n_eff, estimate.unknown_mass, estimate.pareto_k]
    exact = [-np.log(ratios.mean()), r_eff, r_eff / (weights @ weights), 0.01, loomatch.psis(np.log(ratios)).pareto_k]
    yield check_close("elpd, r_eff, ESS, unknown mass and k", actual, exact, Tolerance(relative=1e-8))
    # The MCSE may exceed the sampling error by the allowance for optional stopping, and includes the stated errors.
    sampling_error = ratios.std() / ratios.mean() / np.sqrt(400 * r_eff)
    yield check_close("quadrature error", estimate.quadrature_error, 0.031, Tolerance(0.0005))
    factor = np.sqrt(estimate.mcse**2 - estimate.quadrature_error**2) / sampling_error
    yield check_close("MCSE over the sampling error", factor, 1.15, Tolerance(0.1))
    for count, is_finite in ((19, True), (21, False)):
        candidate = _build_candidate(lambda x, n=count: np.where(np.arange(len(x)) < n, np.inf, 0))
        candidate.extend_sample(400)
        estimate = summarize_ratios(candidate)
        yield check_equal(
            f"{count} of 400 infinite ratios", np.isfinite([estimate.elpd, estimate.mcse]), [is_finite] * 2
        )
    candidate = _build_candidate(lambda x: np.log1p(25.0 * (np.arange(len(x)) == 5)))
    candidate.extend_sample(26)
    yield check_close("MCSE if one ratio has half the weight", summarize_ratios(candidate).mcse, 0.75, Tolerance(0.15))


def _check_stopping() -> CaseResults:
    """A sample grows to about the size that its target needs: (sd / MCSE)^2 / r_eff, where r_eff is at most 1."""
    for label, candidate, precision, (min_size, max_size) in (
        ("nearly constant ratios", _build_candidate(lambda x: np.sin(999 * x) / 99), Precision(0.02), (26, 26)),
        ("an sd of 0.2", _build_candidate(lambda x: np.sin(999 * x) * 0.28), Precision(0.02), (100, 250)),
        ("a target ESS", _build_candidate(lambda x: np.sin(999 * x) / 99), Precision(0.02, 100), (100, 250)),
        ("a quadrature error", _build_candidate(lambda x: x / 99, error=0.05), Precision(0.02), (26, 26)),
        ("an unreachable target", _build_candidate(np.sin), Precision(0.02), (400, 400)),
        ("a heavy tail", _build_candidate(lambda x: np.exp(9 * x) / 1e14), Precision(0.02), (150, 225)),
        ("failed integrals", _build_candidate(lambda x: x - np.inf), Precision(1), (26, 400)),
    ):
        candidate.extend_sample(26)
        list(iter_estimates(candidate, precision))
        yield check_equal(label, len(candidate.log_ratios), np.clip(len(candidate.log_ratios), min_size, max_size))


def _check_mixture_summary() -> CaseResults:
    """The posterior is a standard logistic, and the held-out density is exp(2) times Gumbel(3, 2)."""
    rng, sizes = np.random.default_rng(2), list[int]()
    proposal = Mixture(
        [StudentT(np.array([mean]), np.array([[sd]])) for mean, sd in ((0.0, 2.0), (4, 3))], np.array([0.4, 0.6])
    )

    def evaluate_sample(x: Floats, offset: float = 2) -> MixtureSample:
        sizes.append(len(x))
        log_held_out = offset + stats.gumbel_r.logpdf(x[:, 0], 3, 2)
        return MixtureSample(stats.logistic.logpdf(x[:, 0]), log_held_out, (x[:, 0] > 9).astype(float), x[:, None])

    sample = partial(sample_until_precise, evaluate_sample, proposal, (200, 30_000), rng=rng)
    estimates = [sample(Precision(1)) for _ in range(150)]
    z_scores = np.array([(estimate.elpd + 2) / estimate.mcse for estimate in estimates])
    yield check_close("mean and sd of the z-scores", [z_scores.mean(), z_scores.std()], [0, 0.9], Tolerance(0.2))
    yield check_equal("sizes without a target", sizes, [200] * 150)
    sizes.clear()
    estimate, needed_size = sample(Precision(target := np.median([each.mcse for each in estimates]) / 4)), 200 * 4**2
    yield check_close(
        "size that reaches a target MCSE", [sum(sizes) / needed_size, estimate.mcse / target], [1, 1], Tolerance(0.35)
    )
    assert estimate.sample is not None
    assert estimate.sample.extend is not None
    weights = special.softmax(estimate.sample.log_weights)
    yield check_close("ESS and r_eff", [estimate.n_eff * (weights @ weights), estimate.r_eff], [1, 1], PRECISE)
    yield check_close(
        "mean of the sample", weights @ estimate.sample.points[:, 0, 0], 3 + 2 * np.euler_gamma, MONTE_CARLO
    )
    yield check_close("unknown mass", estimate.unknown_mass, stats.gumbel_r.sf(3), Tolerance(0.012))
    yield check_equal("bounded weights have no tail", estimate.tail_index, 0)
    yield check_equal("size of an extended sample", len(estimate.sample.extend(1000).log_weights), 1000)
    yield check_close("target ESS", sample(Precision(1, 2000)).n_eff, 2200, Tolerance(200))
    failed = sample_until_precise(partial(evaluate_sample, offset=-np.inf), proposal, (200, 400), Precision(1), rng)
    yield check_equal("a zero density", [np.isnan(failed.elpd), failed.mcse, failed.n_eff], [True, np.inf, 0])


SUITE = Suite(
    "components",
    "The components of refinement",
    Reference("closed forms"),
    None,
    data="Normal regressions, latent effects, and one- to three-dimensional densities with known modes and supports.",
    method="Each component runs alone. A quadratic log density gives its integrals, modes and directions exactly. A "
    "budget bounds the model evaluations of those whose errors would only add cost.",
    cases=tuple(
        Case(name, title, partial(run_check, check))
        for name, title, check in (
            ("derivatives", "Gradients, scores and Hessians", _check_derivatives),
            ("directions", "Fixed directions", _check_fixed_directions),
            ("conditional_directions", "Directions given the scales", _check_conditional_directions),
            ("scale_detection", "Undeclared scales", _check_scale_detection),
            ("lines", "Integrals along lines", _check_lines),
            ("hard_lines", "Lines with two peaks or no integral", _check_hard_lines),
            ("subspace", "Integrals over a subspace", _check_subspace),
            ("line_bridge", "A bridge through line ratios", _check_line_bridge),
            ("effect_ratios", "Integrals over independent effects", effects.check_effect_ratios),
            ("effect_estimates", "Estimates from independent effects", effects.check_effect_estimates),
            ("stopping", "The number of lines", _check_stopping),
            ("pilot", "The choice among lines", _check_pilot),
            ("ratio_summary", "The estimate from integrated ratios", _check_ratio_summary),
            ("mixture_summary", "The estimate from a mixture sample", _check_mixture_summary),
            ("near_hazards", "Boundaries and steep decreases", hazards.check_near_hazards),
            ("mode_hazards", "The effect of other modes", hazards.check_mode_hazards),
            ("concavity", "The check of log-concavity", hazards.check_concavity_detection),
            ("mode_search", "The search for modes", hazards.check_mode_search),
        )
    ),
)

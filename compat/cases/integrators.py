"""The numerical methods of refinement, each against closed forms.

Refinement falls back from one estimator to the next, so its results alone can hide a defect in one of them.
"""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
lazy from scipy import interpolate, optimize, special, stats

from loomatch.arrays import Floats, Ints
from loomatch.numerics import (
    bridge_sampling,
    control_variates,
    derivatives,
    hmc,
    interpolation,
    laplace,
    mixture,
    optimization,
    predictive,
    quadrature,
    resampling,
)
from loomatch.reference.predictive.jackknife import compute_efficiency

from ..comparison import check_at_most, check_close, check_equal, check_pass_rate
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import PRECISE, Tolerance
from .budgets import check_budget

# Five times the target error of the quadrature rule, and its maximum error.
SMOOTH_INTEGRAL, ROUGH_INTEGRAL = Tolerance(relative=0.01, floor=1), Tolerance(absolute=0.05)
OPTIMUM = Tolerance(absolute=0.05)
LAPLACE_MOMENT = Tolerance(absolute=0.1)  # in standardized units; the Hessian is regularized
FINITE_DIFFERENCE = Tolerance(relative=1e-5, floor=1)
# At least four standard errors of each Monte Carlo estimate that it is applied to.
MONTE_CARLO = Tolerance(absolute=0.1)

MEAN = np.array([3.0, -40.0, 0.5])
AXES = np.array([[2.0, 6.0, 0.05], [0.0, 8.0, -0.06], [0.0, 0.0, 0.07]])
COVARIANCE = AXES.T @ AXES


def _standardize_points(points: Floats) -> Floats:
    return np.asarray((points - MEAN) @ np.linalg.inv(AXES))


def _compute_log_density(points: Floats) -> Floats:
    """The unnormalized normal(MEAN, COVARIANCE)."""
    return np.asarray(-(_standardize_points(points) ** 2).sum(axis=-1) / 2)


def _compute_gradient(points: Floats) -> Floats:
    return np.asarray((MEAN - points) @ np.linalg.inv(COVARIANCE))


def _check_normal_moments(label: str, points: Floats) -> CaseResults:
    standardized = _standardize_points(points.reshape(-1, 3))
    yield check_close(f"{label}: standardized mean", standardized.mean(axis=0), np.zeros(3), MONTE_CARLO)
    yield check_close(f"{label}: standardized covariance", np.cov(standardized.T), np.eye(3), MONTE_CARLO)


def _check_quadrature() -> CaseResults:
    locations, scales = np.array([0.3, -7.0, 40.0, 0.6, -2.0]), np.array([1.0, 0.3, 5.0, 0.02, 30.0])
    for name, distribution in {
        "normal": stats.norm,
        "Gumbel": stats.gumbel_r,
        "t": stats.t(5),
        "Laplace": stats.laplace,
    }.items():

        def compute_log_integrand(rows: Ints, nodes: Floats, distribution: Any = distribution) -> Floats:
            return np.asarray(
                distribution.logpdf((nodes - locations[rows]) / scales[rows]) - np.log(scales[rows]) + rows
            )

        result = quadrature.compute_log_integrals(compute_log_integrand, np.zeros(5), np.ones(5), np.full((5, 1), 0.9))
        tolerance = SMOOTH_INTEGRAL if name == "normal" else ROUGH_INTEGRAL
        yield check_close(f"{name}: log integral", result.log_value - np.arange(5), np.zeros(5), tolerance)
        yield check_equal(f"{name}: error estimate below 0.03", result.error < 0.03, [True] * 5)
        yield check_close(f"{name}: mean", (result.mean - locations) / scales, [distribution.mean()] * 5, MONTE_CARLO)
        yield check_equal(f"{name}: unknown mass", result.unknown_mass, np.zeros(5))
        if name == "normal":
            yield check_close("normal: std", result.std / scales, np.ones(5), ROUGH_INTEGRAL)
            yield check_close("normal: kurtosis", result.kurtosis[0] / 3, 1, MONTE_CARLO)
            distances = np.abs((result.quantiles[:, 0] - locations) / scales - special.ndtri(0.9))
            yield check_equal("normal: quantile within one standard deviation", distances < 1, [True] * 5)
            yield check_equal("normal: step is 0.5 to 3 std", 0.5 < result.step[0] < 3, True)

    def integrate_one(log_integrand: Callable[[Floats], Floats], **options: Any) -> Any:
        return quadrature.compute_log_integrals(
            lambda _, nodes: log_integrand(nodes), np.zeros(1), np.ones(1), **options
        )

    bimodal = integrate_one(lambda x: np.logaddexp(stats.norm.logpdf(x), stats.norm.logpdf(x, 30, 4)), truncate=False)
    yield check_close("two modes: log integral", bimodal.log_value, np.log(2), ROUGH_INTEGRAL)
    truncated = integrate_one(lambda x: np.where(x > 0.5, np.nan, -x * x / 2))
    yield check_equal("NaN next to the peak gives unknown mass", truncated.unknown_mass > 0.1, True)
    yield check_equal("a zero integrand", integrate_one(lambda x: x - np.inf).log_value, -np.inf)


def _check_bridge_sampling() -> CaseResults:
    """The source is normal(0, 1), and the target is exp(2.5) times normal(shift, 1)."""
    rng = np.random.default_rng(1)

    def draw_log_ratios(shift: float) -> tuple[Floats, Floats]:
        source, target = rng.normal(size=400), rng.normal(shift, size=(40, 10))
        return 2.5 + shift * (source - shift / 2), 2.5 + shift * (target - shift / 2)

    source, target = draw_log_ratios(2)
    root = optimize.brentq(
        lambda value: special.expit(source - value).mean() - special.expit(value - target).mean(), -9, 9
    )
    estimate = bridge_sampling.estimate_log_ratio(source, target)
    yield check_close("log ratio and overlap", estimate[::2], [root, 2 * special.expit(source - root).mean()], PRECISE)
    estimates = np.array([bridge_sampling.estimate_log_ratio(*draw_log_ratios(2))[:2] for _ in range(200)])
    z_scores = (estimates[:, 0] - 2.5) / estimates[:, 1]
    yield check_pass_rate("estimates within 2 MCSE", np.abs(z_scores) < 2, 0.9)
    yield check_close("standard deviation of the z-scores", z_scores.std(), 1, Tolerance(absolute=0.2))
    # Constant log ratios of -d and d have an overlap of 2 expit(-d), which must hold 10 of the 400 draws.
    errors = [bridge_sampling.estimate_log_ratio(np.full(400, -d), np.full((80, 10), d)).mcse for d in (4.3, 4.4)]
    mean = special.expit(-4.3)
    yield check_close("MCSE at the limit of overlap", errors, [np.sqrt((1 - 2 * mean) / mean / 800), np.inf], PRECISE)
    terms = special.expit(source - root)
    source_mcse = terms.std() / terms.mean() / np.sqrt(400 * compute_efficiency(terms, 1))
    yield check_close("the source's part of the MCSE", estimate.source_mcse, source_mcse, FINITE_DIFFERENCE)
    failures = [draw_log_ratios(9), (target.ravel(), source.reshape(40, 10))]  # disjoint, and swapped
    yield check_equal(
        "MCSE if a precondition fails",
        [bridge_sampling.estimate_log_ratio(*pair).mcse for pair in failures],
        [np.inf] * 2,
    )


def _check_laplace() -> CaseResults:
    for scale in (1e-3, 1e2):
        fit = laplace.fit_laplace(_compute_log_density, MEAN + np.array([3, -9, 0.1]), scale * np.eye(3))
        axes = _standardize_points(MEAN + fit.axes)
        moments = [*_standardize_points(fit.mean), *(axes.T @ axes).flat, fit.log_density, fit.log_mass]
        exact = [0, 0, 0, *np.eye(3).flat, 0, np.log(np.linalg.det(AXES))]
        yield check_close(f"normal, initial scale {scale:g}", moments, exact, LAPLACE_MOMENT)
    squared_norm = (fit.standardize_points(MEAN + AXES[:1]) ** 2).sum()
    yield check_close("standardized squared norm", squared_norm, 1, LAPLACE_MOMENT)

    # The log of a gamma variable has its mode at log(shape), with curvature `shape`.
    shapes, initial = (
        np.array([[30.0, 200.0], [90.0, 40.0], [500.0, 60.0]]),
        fit._replace(mean=np.full(2, 3.0), axes=0.1 * np.eye(2)),
    )
    for label, gradient in {"values": None, "gradients": lambda rows, x: shapes[rows, None] - np.exp(x)}.items():
        means, axes = laplace.fit_laplace_batch(
            lambda rows, x: (shapes[rows, None] * x - np.exp(x)).sum(axis=-1), gradient, initial, 3
        )
        yield check_close(f"log-gamma modes, from {label}", means, np.log(shapes), OPTIMUM)
        scaled_variances = (axes**2).sum(axis=1) * shapes
        yield check_close(
            f"log-gamma variances, from {label}", scaled_variances, np.ones((3, 2)), Tolerance(absolute=0.4)
        )


def _check_optimization() -> CaseResults:
    starts, is_free = (
        np.array([[50.0, 50, 3], [-9, -300, 0], [9, 0, 0]]),
        np.array([[True] * 3] * 2 + [[False, True, True]]),
    )
    points, values = optimization.maximize_log_density(
        _compute_log_density, _compute_gradient, starts, np.diag(COVARIANCE.diagonal()), is_free
    )
    # Fixing the first coordinate at 9 fixes the first standardized coordinate at 3.
    yield check_close(
        "maximizers, standardized", _standardize_points(points), [[0, 0, 0], [0, 0, 0], [3, 0, 0]], OPTIMUM
    )
    yield check_close("maxima", values, [0, 0, -4.5], OPTIMUM)
    ends = optimization.bisect_boundary(lambda x: np.log(0.3 - x[:, 0]), np.zeros((1, 1)), np.ones((1, 1)))
    yield check_close("boundary of a support", np.ravel(ends), [0.3] * 2, Tolerance(absolute=1e-3))
    yield check_equal("sides of the boundary", np.ravel(ends) < 0.3, [True, False])

    coordinates, scales = np.array([2, 0]), np.array([2.0, 1.0, 0.5])
    jacobian = derivatives.compute_jacobian(_compute_gradient, starts, coordinates, scales, 1e-3)
    exact = -np.linalg.inv(COVARIANCE)[coordinates] * scales[coordinates, None]
    yield check_close("Jacobian", jacobian, [exact] * 3, FINITE_DIFFERENCE)
    inverse = derivatives.invert_precision(np.diag([4.0, -2.0, 1e-9]))
    yield check_close("inverse of an indefinite precision", inverse, np.diag([0.25, 0.5, 3]), PRECISE)


def _check_mixture() -> CaseResults:
    rng, component = np.random.default_rng(2), mixture.StudentT(MEAN, AXES)
    distribution = stats.multivariate_t(MEAN, COVARIANCE, mixture.get_degrees_of_freedom(3))
    points = component.sample_points(4000, rng)
    offsets = component.log_density(points[:50]) - distribution.logpdf(points[:50])
    yield check_close("t log density, up to a constant", offsets - offsets[0], np.zeros(50), PRECISE)
    probabilities = stats.f.cdf(-2 * _compute_log_density(points) / 3, 3, distribution.df)
    yield check_close("t radii", np.quantile(probabilities, [0.1, 0.5, 0.9]), [0.1, 0.5, 0.9], OPTIMUM)

    def compute_log_target(x: Floats) -> Floats:
        return np.asarray(np.logaddexp(_compute_log_density(x), _compute_log_density(x - 4 * AXES[0]) - np.log(3)))

    proposal = mixture.adapt_mixture(
        compute_log_target, [mixture.StudentT(MEAN + AXES[1], 3 * np.diag(np.sqrt(COVARIANCE.diagonal())))], rng
    )
    assert proposal is not None
    points = proposal.sample_points(rng.multinomial(4000, proposal.proportions), rng)
    weights = np.exp(compute_log_target(points) - proposal.log_density(points) + offsets[0])
    log_mass = np.log(4 / 3 * (2 * np.pi) ** 1.5 * np.linalg.det(AXES))
    yield check_close("log mass of two modes", np.log(weights.mean()), log_mass, MONTE_CARLO)
    yield check_equal("efficiency above 0.5", weights.mean() ** 2 / (weights**2).mean() > 0.5, True)


def _check_hmc() -> CaseResults:
    rng, target = np.random.default_rng(3), hmc.Target(_compute_log_density, _compute_gradient)
    draws = MEAN + rng.normal(size=(4000, 3)) @ AXES
    axes = hmc.estimate_axes(draws)
    yield check_close("metric", axes.T @ axes, np.cov(draws.T, ddof=0), FINITE_DIFFERENCE)
    # A large step rejects many proposals, so an error in the Metropolis step changes the distribution.
    _, chains = hmc.run_hmc(target, hmc.ChainState(draws, axes, 1.6), rng, adapt=False)
    yield from _check_normal_moments("invariance", chains[:, -1])
    _, chains = hmc.run_hmc(target, hmc.ChainState(draws, axes, 0.1), rng, 1, adapt=False)
    yield check_equal("acceptance above 0.99 with a small step", (chains[:, 0] != draws).mean() > 0.99, True)
    warmup = hmc.run_warmup(target, hmc.ChainState(MEAN + (draws[:1000] - MEAN) / 5 + AXES[0], axes / 5), rng)
    assert warmup is not None
    yield from _check_normal_moments("warmup", warmup[1])

    def build_target(exponent: float) -> hmc.Target:
        factor = 1 + 99 * exponent
        return hmc.Target(lambda x: factor * _compute_log_density(x), lambda x: factor * _compute_gradient(x))

    initial = hmc.ChainState(MEAN + (draws - MEAN) / 10, axes / 10)
    final = hmc.run_tempered_smc(build_target, lambda x: 99 * _compute_log_density(x), initial, rng)
    assert final is not None
    yield from _check_normal_moments("tempering", final.points)


class _CountingDensity:
    def __init__(self, function: Callable[..., Floats]) -> None:
        self.function, self.count = function, 0

    def __call__(self, *arguments: Any) -> Floats:
        self.count += arguments[-1].size
        return self.function(*arguments)


def _check_quadrature_errors() -> CaseResults:
    offsets, ones = (np.arange(40) + 0.5) / 40, np.ones(40)

    def integrate_offsets(log_integrand: Callable[..., Floats], step: float) -> Any:
        return quadrature.compute_log_integrals(log_integrand, offsets * step, ones * step)

    for name, distribution in {
        "normal": stats.norm,
        "Cauchy": stats.cauchy,
        "Gumbel": stats.gumbel_l,
        "Laplace": stats.laplace,
    }.items():
        density = _CountingDensity(lambda _, x, distribution=distribution: distribution.logpdf(x))
        errors = np.expm1([integrate_offsets(density, step).log_value for step in (0.01, 0.7, 2.5, 60)])
        yield check_at_most(f"{name}: relative error at any step and offset", np.abs(errors), 0.04)
        yield check_at_most(f"{name}: mean error over the offsets", np.abs(errors.mean(axis=1)), 0.01)
        yield check_budget(f"quadrature of {name}", density.count)
    # The error of a uniform grid on a normal density is 2 exp(-2 (pi / step)^2), which is 0.002 at a step of 1.69.
    for step in (1.4, 1.8):
        result = integrate_offsets(lambda _, x: stats.norm.logpdf(x), step)
        log_error = np.log(2) - 2 * (np.pi / step) ** 2
        yield check_close(
            f"step {step}: log error estimate", np.log(result.error.mean()), log_error, Tolerance(relative=0.15)
        )
        yield check_close(f"step {step}: recommended step", result.step.mean(), 1.69, Tolerance(0.1))
    for sign in (1, -1):
        result = integrate_offsets(lambda _, x, sign=sign: np.where(sign * x > 1, np.nan, stats.norm.logpdf(x)), 0.5)
        # Half of the last term, relative to the largest, where that term lies within a step of the limit.
        yield check_close(
            f"unknown mass beyond {sign}", result.unknown_mass.mean(), np.exp(-(0.75**2) / 2) / 2, Tolerance(0.05)
        )
    result = integrate_offsets(lambda _, x: -np.log1p(np.abs(x)), 1)
    yield check_equal("a divergent integral has a large error", result.error > 0.03, [True] * 40)


def _check_hard_optima() -> CaseResults:
    densities: dict[str, tuple[Callable[[Floats], Floats], float, float, float]] = {  # with the start, mode and scale
        "kink": (lambda x: -np.abs(x[:, 0] - 2) * 100, 2.03, 2, 0.01),
        "boundary": (lambda x: np.where(x[:, 0] < 0, -np.inf, -x[:, 0] / 300), 50, 0, 300),
        "convex start": (lambda x: -5 * np.log1p(x[:, 0] ** 2), 6, 0, 10**-0.5),
        "log-gamma": (lambda x: 50 * x[:, 0] - np.exp(x[:, 0]), -3, np.log(50), 50**-0.5),
    }
    for name, (function, start, mode, scale) in densities.items():
        fit = laplace.fit_laplace(density := _CountingDensity(function), np.array([start], float), np.eye(1))
        actual = [(fit.mean[0] - mode) / scale, np.log(abs(fit.axes.item()) / scale)]
        yield check_close(
            f"{name}: standardized mode and log scale", actual, [0, 0], Tolerance(1.2 if name == "boundary" else 0.8)
        )
        yield check_budget(f"Laplace approximation, {name}", density.count)
    fits = [
        laplace.fit_laplace(function, np.zeros(1), np.eye(1)) for function in (lambda x: x[:, 0], densities["kink"][0])
    ]
    yield check_equal("convergence without and with a maximum", [fit.has_converged for fit in fits], [False, True])
    for has_gradient in (False, True):
        density, gradient = (
            _CountingDensity(lambda _, x: _compute_log_density(x)),
            _CountingDensity(lambda _, x: _compute_gradient(x)),
        )
        initial = laplace.Laplace(MEAN + AXES[1], np.diag(np.sqrt(COVARIANCE.diagonal())), 0, True)
        means, axes = laplace.fit_laplace_batch(density, gradient if has_gradient else None, initial, 1)
        roots = _standardize_points(MEAN + axes[0])
        yield check_close(
            f"normal, gradient {has_gradient}",
            [*_standardize_points(means), *roots.T @ roots],
            np.eye(4, 3, -1),
            Tolerance(0.01),
        )
        yield check_budget(f"batch of one normal, gradient {has_gradient}", density.count + gradient.count)
        # Each t density starts in its convex tail, and has the variance 0.1 at its mode.
        centres = np.array([[3.0, -2], [-6, 0.1], [0.5, 9]])
        density.function = lambda rows, x, c=centres: -5 * np.log1p((x - c[rows, None]) ** 2).sum(axis=-1)
        gradient.function = lambda rows, x, c=centres: -10 * (x - c[rows, None]) / (1 + (x - c[rows, None]) ** 2)
        initial = laplace.Laplace(np.zeros(2), 0.3 * np.eye(2), 0, True)
        means, _ = laplace.fit_laplace_batch(density, gradient if has_gradient else None, initial, 3)
        yield check_close(f"t modes, gradient {has_gradient}", means, centres, Tolerance(0.15))
        yield check_budget(f"batch of t densities, gradient {has_gradient}", density.count + gradient.count)

    density, starts = (
        _CountingDensity(lambda x: -optimize.rosen(x.T) * 100),
        np.array([[-1.2, 1], [3, -3], [np.nan, 0]]),
    )
    points, values = optimization.maximize_log_density(
        density, lambda x: -optimize.rosen_der(x.T).T * 100, starts, np.eye(2), np.ones((3, 2), bool)
    )
    yield check_close("Rosenbrock's function", [*points[:2].flat, values[2]], [1, 1, 1, 1, -np.inf], OPTIMUM)
    yield check_budget("L-BFGS", density.count)
    matrices, sides = (
        np.array([np.diag([1.0, 3, 9]), np.diag([1.0, -3, 9]), np.eye(3)]),
        np.array([[1.0, 2, 3], [0, 1, 0.1], [0, 0, 0]]),
    )
    solutions = optimization.solve_conjugate_gradients(lambda rows, x: np.matvec(matrices[rows], x), sides, 3)
    diagonal = np.geomspace(1, 100, 40)
    residuals = diagonal * optimization.solve_conjugate_gradients(lambda _, x: diagonal * x, np.ones((1, 40)), 40) - 1
    yield check_at_most("relative residual of 40 equations", np.sqrt(np.mean(residuals**2)), 0.01)
    yield check_close("conjugate gradients", solutions, [[1, 2 / 3, 1 / 3], [np.nan] * 3, [np.nan] * 3], PRECISE)


def _check_adaptation() -> CaseResults:
    rng, target = (
        np.random.default_rng(4),
        hmc.Target(_compute_log_density, gradient := _CountingDensity(_compute_gradient)),
    )
    state = hmc.ChainState(MEAN + rng.normal(size=(500, 3)) @ AXES, AXES, 0.05)
    _, chains = hmc.run_hmc(target, hmc.run_hmc(target, state, rng, 25, adapt=True)[0], rng, adapt=False)
    yield check_close("acceptance after adaptation", (np.diff(chains[..., 0]) != 0).mean(), 0.7, Tolerance(0.05))
    yield check_budget("HMC", gradient.count)
    yield check_equal(
        "warmup of mixing chains", len(hmc.run_warmup(target, state._replace(step_size=0.5), rng) or ()), 2
    )
    wells = hmc.Target(lambda x: -((np.abs(x) - 30) ** 2).sum(axis=1) / 2, lambda x: 30 * np.sign(x) - x)
    state = hmc.ChainState(np.resize([30.0, -30], (64, 1)) + rng.normal(size=(64, 1)), np.eye(1) / 99, 0.5)
    with patch.object(hmc, "estimate_axes", return_value=np.eye(1)):
        yield check_equal("warmup of chains in separate modes", hmc.run_warmup(wells, state, rng) is None, True)
    axes = hmc.estimate_axes(np.column_stack([np.full(3, 7.0), [1, 2, 3], [2, 4, 6]]))
    yield check_equal(
        "the metric of degenerate draws", [0 < np.linalg.norm(axes[:, 0]) < 1e-9, axes[2, 2] > 0.5], [True] * 2
    )

    # Exponent e gives normal(6 e, 1), so a step of d keeps exp(-(6 d)^2) of the effective sample size.
    exponents = [1.0]

    def build_target(exponent: float) -> hmc.Target:
        exponents.append(exponent)
        return hmc.Target(lambda x: -((x[:, 0] - 6 * exponent) ** 2) / 2, lambda x: 6 * exponent - x)

    hmc.run_tempered_smc(
        build_target, lambda x: 6 * x[:, 0], hmc.ChainState(rng.normal(6, size=(2000, 1)), np.eye(1)), rng
    )
    yield check_close(
        "ESS fraction of the first tempering steps",
        np.exp(-((6 * np.diff(exponents[:5])) ** 2)),
        [0.66] * 4,
        Tolerance(0.09),
    )
    yield check_at_most("temperatures", len(exponents), 15)

    density = _CountingDensity(lambda x: stats.norm.logpdf(x[:, 0]) + stats.norm.logpdf(x[:, 1], x[:, 0] ** 2, 0.7))
    proposal = mixture.adapt_mixture(density, [mixture.StudentT(np.array([2.0, -1]), np.eye(2))], rng)
    assert proposal is not None
    yield check_budget("mixture for a curved density", density.count)
    points = proposal.sample_points(rng.multinomial(4000, proposal.proportions), rng)
    weights = np.exp(density(points) - proposal.log_density(points))
    yield check_at_most("its inefficiency", (weights**2).mean() / weights.mean() ** 2, 3)
    narrow = mixture.adapt_mixture(
        lambda x: -((x - 1) ** 2).sum(axis=1) * 5e3, [mixture.StudentT(np.zeros(4), np.eye(4))], rng
    )
    assert narrow is not None
    main = narrow.components[int(narrow.proportions.argmax())]
    yield check_close(
        "a narrow target: mean and scales",
        [main.mean - 1, np.linalg.norm(main.axes, axis=0)],
        [[0] * 4, [0.01] * 4],
        Tolerance(0.004),
    )
    yield check_at_most("its components", len(narrow.components), 8)
    yield check_close("its proportions", proposal.proportions.sum(), 1, PRECISE)
    widths = [abs(np.linalg.det(proposal.components[index].axes)) for index in (int(proposal.proportions.argmax()), -1)]
    yield check_equal(
        "its defensive component", [widths[1] > 3 * widths[0], 0.01 < proposal.proportions[-1] < 0.1], [True] * 2
    )
    yield check_equal(
        "no mixture for a zero density",
        mixture.adapt_mixture(lambda x: x[:, 0] - np.inf, proposal.components, rng) is None,
        True,
    )


def _check_regressions() -> CaseResults:
    rng, strata = np.random.default_rng(5), np.arange(30) % 3
    knots, values, points = rng.normal(7, size=(12, 2)), rng.normal(size=(12, 3)), rng.normal(7, size=(5, 2))
    exact = interpolate.RBFInterpolator(knots, values, kernel="cubic", smoothing=1e-3)(points)
    yield check_close(
        "cubic interpolation", interpolation.fit_interpolant(knots, values)(points), exact, FINITE_DIFFERENCE
    )
    terms, controls = rng.normal(size=(2, 2, 30))
    design = np.column_stack([controls.T, np.eye(3)[strata]])
    coefficients = np.linalg.lstsq(design, terms.T)[0]
    totals, residuals = control_variates.apply_control_variates(terms, controls[[0, 1, 1]], strata)
    yield check_close("sums with control variates", totals, 10 * coefficients[2:].sum(axis=0), PRECISE)
    leverages = np.diag(design @ np.linalg.pinv(design)) - 1 / 10  # without that of the stratum's mean
    yield check_close("their residuals", residuals, (terms - (design @ coefficients).T) / (1 - leverages), PRECISE)
    component = mixture.StudentT(MEAN, AXES)
    log_t, log_normal = component.compute_controls(points := component.sample_points(5, rng))
    exact = stats.multivariate_normal.logpdf(points, MEAN, COVARIANCE) - stats.multivariate_t.logpdf(
        points, MEAN, COVARIANCE, mixture.get_degrees_of_freedom(3)
    )
    yield check_close(
        "the controls of a component", [log_t, log_normal - log_t], [component.log_density(points), exact], PRECISE
    )


def _check_resampling() -> CaseResults:
    counts = np.array([3, 0, 1, 4, 2])
    for count, multiple in ((10, 1), (30, 3)):
        indices = resampling.resample_systematic(np.log(counts + 1e-300) - 900, np.random.default_rng(count), count)
        yield check_equal(f"systematic resampling of {count}", indices, np.arange(5).repeat(multiple * counts))
    order = resampling.build_stratified_order(1000)
    yield check_equal("stratified order is a permutation", np.sort(order), np.arange(1000))
    yield check_close(
        "draws per chain in its first 40", np.bincount(order[:40] // 250), [10] * 4, Tolerance(absolute=1.5)
    )
    estimate = predictive.estimate_elpd(np.array([[0, -np.inf, 0]]), np.log([[1, np.inf, 3]]), np.ones(1))
    yield check_close("a draw without weight", estimate.elpd, np.log(2), PRECISE)
    farthest = resampling.select_farthest_points(np.array([[0.0], [1], [10], [4], [9]]), np.array([1]), 3)
    yield check_equal("farthest points", farthest, [1, 2, 3])


@np.errstate(all="ignore")  # as the estimators that call these methods do
def run_check(check: Callable[[], CaseResults], expected: ExpectedValues) -> CaseResults:
    return list(check())


SUITE = Suite(
    "integrators",
    "The numerical methods of refinement",
    Reference("closed forms"),
    None,
    data="Normal, Student t, Gumbel, Laplace and log-gamma densities and mixtures, with scales from 0.02 to 30.",
    method="Each method runs alone on a density whose integral, mode and moments are known.",
    cases=(
        Case("quadrature", "Adaptive trapezoid rule", partial(run_check, _check_quadrature)),
        Case("bridge_sampling", "Bridge sampling and its MCSE", partial(run_check, _check_bridge_sampling)),
        Case("laplace", "Laplace approximations", partial(run_check, _check_laplace)),
        Case("optimization", "L-BFGS and finite differences", partial(run_check, _check_optimization)),
        Case("mixture", "Adaptive mixture importance sampling", partial(run_check, _check_mixture)),
        Case("hmc", "HMC and tempered SMC", partial(run_check, _check_hmc)),
        Case("quadrature_errors", "The errors of the trapezoid rule", partial(run_check, _check_quadrature_errors)),
        Case("hard_optima", "Optima that are far from quadratic", partial(run_check, _check_hard_optima)),
        Case("adaptation", "Adaptation of HMC, tempering and mixtures", partial(run_check, _check_adaptation)),
        Case("regressions", "Interpolation and control variates", partial(run_check, _check_regressions)),
        Case("resampling", "Resampling", partial(run_check, _check_resampling)),
    ),
)

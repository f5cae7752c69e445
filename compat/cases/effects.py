"""The simultaneous integration of independent effects, for the suite `components`."""

from typing import Any

import numpy as np
lazy from scipy import stats

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.estimate import Precision, Probe, Task
from loomatch.estimators.refinement.context import SplitContext
from loomatch.estimators.refinement.effect_integration import EffectIntegration
from loomatch.estimators.refinement.effects import EffectIntegrator, iter_own_effects
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance

from ..comparison import check_at_most, check_close, check_equal
from ..suite import CaseResults
from ..tolerances import Tolerance
from .budgets import check_budget
from .small_problems import CountingModel, bind_posterior, enable_exclusion

PRIOR_AXES, WEIGHTS = np.array([[2.0, 1.0], [0.0, 0.5]]), np.array([1.0, -3.0])
PRIOR_COVARIANCE = PRIOR_AXES.T @ PRIOR_AXES
MARGINAL_VARIANCE = 1 + WEIGHTS @ PRIOR_COVARIANCE @ WEIGHTS


class PairedEffects:
    """`y[i] ~ normal(WEIGHTS @ b[i], 1)`, `b[i] ~ normal([mu, 0], PRIOR_COVARIANCE)` and `mu ~ normal(0, prior_sd)`.

    The coordinates are mu, then each b[i]. `quartic` adds a term that makes the prior of b non-normal.
    """

    def __init__(self, y: Floats, prior_sd: float = 0.3, quartic: float = 0) -> None:
        self.y, self.n_obs, self.quartic, self.unbounded = y, len(y), quartic, np.ones(1 + 2 * len(y), bool)
        self.design = np.hstack([np.zeros((len(y), 1)), np.kron(np.eye(len(y)), WEIGHTS)])
        axes = np.kron(np.eye(len(y) + 1), PRIOR_AXES)[1:, 1:]
        axes[0] = prior_sd * np.append(1, np.tile([1, 0], len(y)))
        self.prior = axes.T @ axes
        self.precision = np.linalg.inv(self.prior) + self.design.T @ self.design
        self.mean = np.linalg.solve(self.precision, self.design.T @ y)

    def draws(self, seed: int, correlation: float) -> Floats:
        noise = Random(seed).normal(4, 250, len(self.mean), correlation=correlation)
        return np.asarray(self.mean + noise @ np.linalg.inv(np.linalg.cholesky(self.precision)))

    def log_prob(self, x: Floats) -> Floats:
        return np.asarray(-np.vecdot(x - self.mean, (x - self.mean) @ self.precision) / 2 - self.quartic * x[:, 1] ** 4)

    def gradient(self, x: Floats) -> Floats:
        return np.asarray((self.mean - x) @ self.precision - 4 * self.quartic * x**3 * (np.arange(x.shape[1]) == 1))

    def log_lik_i(self, x: Floats, i: int) -> Floats:
        return np.asarray(-((self.y[i] - x @ self.design[i]) ** 2 + np.log(2 * np.pi)) / 2)

    def compute_exact_loo(self) -> Floats:
        inverse = np.linalg.inv(self.design @ self.prior @ self.design.T + np.eye(self.n_obs))
        return np.asarray(stats.norm.logpdf(inverse @ self.y / inverse.diagonal(), 0, inverse.diagonal() ** -0.5))


Y, COORDINATES = np.linspace(-3, 3, 9), 1 + np.arange(18).reshape(9, 2)
TASKS = [Task(index, np.array([index]), 1.0, 1.0) for index in range(9)]


def check_effect_ratios() -> CaseResults:
    def compute_ratios(problem: Any, coordinates: Any = COORDINATES) -> Any:
        posterior = bind_posterior(CountingModel(problem))[0].leave_out(np.arange(9))
        integrator = EffectIntegrator(
            posterior, [task.columns for task in TASKS], coordinates, np.random.default_rng(1)
        )
        return posterior.draws[:200, :1], *integrator.compute_ratios(posterior.draws[:200])

    posterior, splits = bind_posterior(CountingModel(PairedEffects(Y)))
    [effects] = iter_own_effects(posterior, splits, range(1, 9))
    yield check_equal("own coordinates", [effects[index] for index in range(1, 9)], COORDINATES[1:])
    yield check_equal("none for 7 splits", len(list(iter_own_effects(posterior, splits, range(7)))), 0)
    design = np.eye(17)[np.repeat(range(17), [1] * 8 + [2] * 8 + [13])].T
    posterior, splits = bind_posterior(CountingModel(KnownVariance(design, np.zeros(17), prior_sd=1)))
    batches = [list(each) for each in iter_own_effects(posterior, splits, range(17))]
    yield check_equal("splits with 1, 2 and 13 effects", batches, np.arange(16).reshape(2, 8))
    mu, log_ratios, means, axes = compute_ratios(PairedEffects(Y))
    factors = np.exp(log_ratios + stats.norm.logpdf(Y, mu, MARGINAL_VARIANCE**0.5))
    yield check_close("mean ratio times the marginal likelihood", factors.mean(), 1, Tolerance(0.012))
    yield check_at_most("its standard deviation", factors.std(), 0.12)
    yield check_close("prior means", means, np.tile(mu[..., None] * [1, 0], (1, 9, 1)), Tolerance(1e-5))
    yield check_close("prior covariances", axes.mT @ axes, np.tile(PRIOR_COVARIANCE, (200, 9, 1, 1)), Tolerance(1e-5))
    with enable_exclusion():
        yield check_close(
            "prior means, if the model omits terms", compute_ratios(PairedEffects(Y))[2], means, Tolerance(1e-5)
        )
    # With the terms omitted, the prior is still normal, so only the check of their independence can fail.
    with enable_exclusion():
        log_ratios = compute_ratios(PairedEffects(Y), np.roll(COORDINATES, 1, axis=0))[1]
    yield check_at_most("dependent terms: fraction of accepted draws", np.isfinite(log_ratios).mean(), 0.1)
    arguments: Any
    for label, arguments in {
        "a non-normal prior": [PairedEffects(Y, quartic=0.01)],
        "an improper prior": [PairedEffects(Y, quartic=-1)],
        "effects of other splits": [PairedEffects(Y), np.roll(COORDINATES, 1, axis=0)],
    }.items():
        yield check_at_most(
            f"{label}: fraction of accepted draws", np.isfinite(compute_ratios(*arguments)[1]).mean(), 0.1
        )


def check_effect_estimates() -> CaseResults:
    def build_estimator(problem: Any, tasks: list[Task] = TASKS, **options: Any) -> Any:
        posterior, splits = bind_posterior(CountingModel(problem, **options))
        return posterior, EffectIntegration.from_posterior(posterior, splits, tasks, Precision(0.02, 0, 8))

    far_probe = Probe(np.append(9, np.zeros(18)), 0)
    for label, (_, estimator), indices in (
        ("all", build_estimator(PairedEffects(Y)), range(9)),
        ("no gradient", build_estimator(PairedEffects(Y), has_gradient=False), []),
        ("a non-normal prior", build_estimator(PairedEffects(Y, quartic=0.01)), []),
        ("a hazard", build_estimator(PairedEffects(Y), [TASKS[0]._replace(hazard="cliff"), *TASKS[1:]]), range(1, 9)),
        (
            "a high ratio at a probe",
            build_estimator(PairedEffects(Y), [TASKS[0]._replace(probes=(far_probe,)), *TASKS[1:]]),
            range(1, 9),
        ),
        ("an outlier", build_estimator(PairedEffects(np.append(Y[:8], 25))), range(8)),
    ):
        yield check_equal(
            f"accepted splits: {label}", [estimator.accepts_task(task) for task in TASKS], np.isin(range(9), indices)
        )
    problem = PairedEffects(Y)
    posterior, estimator = build_estimator(problem)
    context = SplitContext(TASKS[2], posterior.leave_out(TASKS[2].columns), np.random.default_rng(1))
    points = np.concatenate(estimator.estimate_split(context).sample.points)
    standardized = (points[:, COORDINATES[2]] - points[:, :1] * [1, 0]) @ np.linalg.inv(PRIOR_AXES)
    moments = [standardized.mean(axis=0), *np.cov(standardized.T)]
    yield check_close("moments of the held-out effects", moments, np.eye(3, 2, -1), Tolerance(0.12))
    # Equal outcomes have equal ratios, so their errors add up linearly.
    for label, problem in {"different": PairedEffects(Y), "equal": PairedEffects(np.full(16, 2.0))}.items():
        result = loomatch.loo(model := CountingModel(problem))
        errors, mcse = result.pointwise.elpd_loo - problem.compute_exact_loo(), result.pointwise.mcse_elpd_loo
        yield check_at_most(
            f"{label} outcomes: errors in MCSE", np.abs([*errors / mcse, errors.sum() / result.mcse_elpd_loo]), 3
        )
        yield check_at_most(f"{label} outcomes: MCSE", mcse, 0.05)
        yield check_equal(f"{label} outcomes: method", result.diagnostics.method, ["subspace"] * problem.n_obs)
        yield check_budget(f"effects of {label} outcomes", model.row_count)

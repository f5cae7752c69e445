"""Splits with their own effects, which are integrated out together."""

import numpy as np
import pytest
from examples import LOG_SQRT_TWO_PI, run_loo
from scipy import stats

import loomatch
from loomatch.estimators.refinement.integration import RatioIntegration
from loomatch.parallel.tasks import DeadlineExceededError
from loomatch.reference.problems.latent import Centred, NonCentred


def simulate_latent_problem(problem_class, size):
    rng = np.random.default_rng(size)
    noise = rng.uniform(0.2, 0.5, size)
    return problem_class(1 + 2 * rng.normal(size=size) + noise * rng.normal(size=size), noise)


def compute_grid_loo(problem):
    """The reference's evidence underflows for hundreds of observations, so this sums over a grid of mu and tau."""
    mu, log_tau = np.linspace(-2, 4, 121)[:, None, None], np.linspace(-0.5, 2, 101)[:, None]
    log_lik = stats.norm.logpdf(problem.y, mu, np.hypot(np.exp(log_tau), problem.noise))
    log_posterior = log_lik.sum(axis=2, keepdims=True) - mu**2 / 50 - log_tau**2 / 2
    weights = np.exp(log_posterior - log_posterior.max())
    return -np.log((weights / np.exp(log_lik)).sum(axis=(0, 1)) / weights.sum())


def test_evaluation_count_does_not_grow_with_observations():
    row_counts = {}
    for size in (25, 150):
        problem, rows = simulate_latent_problem(Centred, size), []

        def log_prob(x, problem=problem, rows=rows):
            rows.append(len(x))
            return problem.log_prob(x)

        result, expected = run_loo(problem, overrides={"log_prob": log_prob}), compute_grid_loo(problem)
        assert result.pointwise.elpd_loo == pytest.approx(expected, abs=0.1)
        assert result.elpd_loo == pytest.approx(expected.sum(), abs=3 * result.compute_mcse())
        assert result.diagnostics.reliable.all()
        row_counts[size] = sum(rows)
    assert row_counts[150] < 2 * row_counts[25]


def test_non_centred_effects_match_grid():
    problem = simulate_latent_problem(NonCentred, 40)
    assert run_loo(problem).pointwise.elpd_loo == pytest.approx(compute_grid_loo(problem), abs=0.1)


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_effects_match_closed_form_whether_or_not_they_are_independent(correlation):
    rng, size, noise = np.random.default_rng(0), 12, 0.2
    prior = correlation ** np.abs(np.subtract.outer(range(size), range(size)))
    y = rng.multivariate_normal(np.zeros(size), prior) + noise * rng.normal(size=size)
    precision = np.linalg.inv(prior) + np.eye(size) / noise**2
    mean = np.linalg.solve(precision, y / noise**2)
    model = loomatch.CallbackModel(
        rng.multivariate_normal(mean, np.linalg.inv(precision), (4, 1000)),
        lambda x: -np.vecdot((x - mean) @ precision, x - mean) / 2,
        lambda x, i: stats.norm.logpdf(y[i], x[:, i], noise),
        lambda x: (mean - x) @ precision,
        n_obs=size,
    )
    marginal = np.linalg.inv(prior + noise**2 * np.eye(size))
    expected = stats.norm.logpdf(marginal @ y / marginal.diagonal(), 0, marginal.diagonal() ** -0.5)
    assert loomatch.loo(model).pointwise.elpd_loo == pytest.approx(expected, abs=0.06)


def test_effects_with_non_normal_prior_match_closed_form():
    """Each log rate has a log-gamma prior, so each count is negative binomial."""
    rng, shape, rate = np.random.default_rng(0), 2.0, 0.1
    y = rng.poisson(rng.gamma(shape, 1 / rate, 12))
    model = loomatch.CallbackModel(
        np.log(rng.gamma(shape + y, 1 / (rate + 1), (4, 1000, len(y)))),
        lambda x: ((shape + y) * x - (rate + 1) * np.exp(x)).sum(axis=1),
        lambda x, i: stats.poisson.logpmf(y[i], np.exp(x[:, i])),
        lambda x: shape + y - (rate + 1) * np.exp(x),
        n_obs=len(y),
    )
    expected = stats.nbinom.logpmf(y, shape, rate / (rate + 1))
    assert loomatch.loo(model).pointwise.elpd_loo == pytest.approx(expected, abs=0.03)


def test_groups_with_correlated_intercepts_and_slopes_match_closed_form():
    rng, group_count, design = np.random.default_rng(0), 10, np.column_stack([np.ones(4), np.arange(4.0)])
    prior = np.array([[4, 1.2], [1.2, 1]])
    y = rng.multivariate_normal([0, 0], prior, group_count) @ design.T + rng.normal(size=(group_count, 4))
    precision = np.linalg.inv(prior) + design.T @ design
    means = np.linalg.solve(precision, design.T @ y.T).T
    draws = means + rng.multivariate_normal([0, 0], np.linalg.inv(precision), (4, 1000, group_count))

    def compute_gradient(x):
        return ((means - x.reshape(len(x), -1, 2)) @ precision).reshape(x.shape)

    model = loomatch.CallbackModel(
        draws.reshape(4, 1000, -1),
        lambda x: np.vecdot(compute_gradient(x), x - means.ravel()) / 2,
        lambda x, i: -((y.flat[i] - x[:, 2 * (i // 4) :][:, :2] @ design[i % 4]) ** 2) / 2 - LOG_SQRT_TWO_PI,
        compute_gradient,
        n_obs=y.size,
    )
    result = loomatch.loo(model, groups=np.arange(y.size) // 4)
    expected = stats.multivariate_normal.logpdf(y, cov=design @ prior @ design.T + np.eye(4))
    assert result.pointwise.elpd_loo == pytest.approx(expected, abs=0.04)
    assert set(result.diagnostics.method) == {"subspace"}


def test_timeout_after_effects_keeps_their_values(monkeypatch):
    problem = simulate_latent_problem(Centred, 25)
    complete = run_loo(problem)

    def raise_timeout(*arguments):
        raise DeadlineExceededError

    monkeypatch.setattr(RatioIntegration, "from_posterior", raise_timeout)
    result = run_loo(problem)
    is_finished = result.diagnostics.reliable
    assert 20 <= is_finished.sum() < 25
    assert np.array_equal(result.pointwise.elpd_loo[is_finished], complete.pointwise.elpd_loo[is_finished])

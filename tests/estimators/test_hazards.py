"""Held-out mass that no posterior draw represents."""

import numpy as np
import pytest
import stanli
from examples import build_generated_model
from scipy import special, stats

import loomatch
from loomatch.reference.families import FAMILIES


def build_grid_model(grid, compute_log_prior, compute_terms):
    """Return a one-parameter model with draws from `grid`, and its exact leave-one-out values."""
    terms, rng = compute_terms(grid[:, None]), np.random.default_rng(0)
    log_joint = terms.sum(axis=1) + compute_log_prior(grid)
    expected = special.logsumexp(log_joint) - special.logsumexp(log_joint[:, None] - terms, axis=0)
    draws = rng.choice(grid, (4, 1000, 1), p=special.softmax(log_joint))
    model = loomatch.CallbackModel(
        draws + (grid[1] - grid[0]) * rng.uniform(-0.5, 0.5, draws.shape),
        lambda x: compute_terms(x).sum(axis=1) + compute_log_prior(x[:, 0]),
        lambda x, i: compute_terms(x)[:, i],
        n_obs=terms.shape[1],
    )
    return model, expected


def assert_correct_and_reliable(result, expected):
    assert result.pointwise.elpd_loo == pytest.approx(expected, abs=0.08)
    assert result.diagnostics.reliable.all()


def test_mode_with_negligible_posterior_mass_is_included():
    y = np.concatenate([np.linspace(-0.5, 0.5, 5), np.linspace(39.6, 40.4, 4)])
    model, expected = build_grid_model(
        np.linspace(-8, 48, 40_001), np.zeros_like, lambda x: stats.t.logpdf(y, 3, x, 0.4)
    )
    assert loomatch.loo(model, refine=False).elpd_loo > expected.sum() + 1
    assert_correct_and_reliable(loomatch.loo(model), expected)


def test_spike_of_mixture_prior_is_included():
    def compute_log_prior(x):
        return np.logaddexp(stats.norm.logpdf(x, 0, 0.01), stats.norm.logpdf(x, 0, 10))

    y = np.array([14.0, 0.2, -0.4])
    model, expected = build_grid_model(
        np.linspace(-8, 18, 52_001), compute_log_prior, lambda x: stats.norm.logpdf(y, x)
    )
    assert_correct_and_reliable(loomatch.loo(model), expected)


@pytest.mark.parametrize("prior_sd", [1e2, 1e4, 1e7])
def test_lone_logit_under_wide_prior_has_probability_one_half(prior_sd):
    rng, y = np.random.default_rng(0), np.array([0.3, -0.8, 1.1])
    logits = rng.normal(0, prior_sd, 20_000)
    logits = logits[rng.uniform(size=len(logits)) < special.expit(logits)][:4000]
    draws = np.column_stack([logits, rng.normal(y.mean(), 3**-0.5, 4000)])

    def compute_terms(x):
        return np.hstack([special.log_expit(x[:, :1]), stats.norm.logpdf(y, x[:, 1:])])

    model = loomatch.CallbackModel(
        draws,
        lambda x: compute_terms(x).sum(axis=1) - (x[:, 0] / prior_sd) ** 2 / 2,
        lambda x, i: compute_terms(x)[:, i],
        n_obs=4,
    )
    result = loomatch.loo(model)
    assert result.pointwise.elpd_loo[0] == pytest.approx(np.log(0.5), abs=0.06)
    assert result.diagnostics.reliable.all()


def test_mode_that_only_a_held_out_posterior_has_is_included():
    """PSIS is 1.4 too high for the first observation, at a low k."""
    problem = FAMILIES["heteroscedastic_regression"](np.random.default_rng([836906716, 7000001]))
    result = loomatch.loo(build_generated_model(problem, unbounded=problem.is_location))
    assert_correct_and_reliable(result, problem.compute_exact_loo())


UNIFORM_Y = np.append(np.linspace(0.05, 1, 14), 1.6)


def compute_uniform_loo(y):
    """The prior density of the upper bound is 1 / bound."""
    count, others = len(y), np.array([np.delete(y, index).max() for index in range(len(y))])
    return np.log((count - 1) / count) + (count - 1) * np.log(others) - count * np.log(y.max())


@pytest.mark.parametrize("outside", [-np.inf, np.nan])
def test_observation_that_bounds_support_is_flagged_if_its_term_cannot_be_excluded(outside):
    def compute_terms(x):
        return np.where(np.exp(x) >= UNIFORM_Y, -x, outside)

    draws = np.log(1.6) + np.random.default_rng(0).exponential(1 / 15, (4, 1000, 1))
    model = loomatch.CallbackModel(
        draws, lambda x: compute_terms(x).sum(axis=1), lambda x, i: compute_terms(x)[:, i], n_obs=15
    )
    result = loomatch.loo(model)
    assert np.flatnonzero(~result.diagnostics.reliable).tolist() == [14]
    assert result.pointwise.elpd_loo[:14] == pytest.approx(compute_uniform_loo(UNIFORM_Y)[:14], abs=0.02)
    assert "support depends on a parameter" in result.warnings[0]


def run_stan_uniform(lower_bound):
    program = f"""data {{ vector[15] y; }} parameters {{ real<lower={lower_bound}> bound; }}
    model {{ target += -log(bound); y ~ uniform(0, bound); }}"""
    data = {"y": UNIFORM_Y.tolist()}
    fit = stanli.Model(stan_code=program, data=data).sample(seed=1, samples=4000, refresh=0)
    return loomatch.loo(fit, model=loomatch.stan_model(program, data))


def test_observation_that_bounds_support_is_exact_if_its_term_can_be_excluded():
    assert_correct_and_reliable(run_stan_uniform(0), compute_uniform_loo(UNIFORM_Y))


def test_observation_that_sets_declared_bound_is_flagged():
    assert not run_stan_uniform("max(y)").diagnostics.reliable[14]


def test_likelihood_that_underflows_in_held_out_posterior_is_flagged():
    y = np.array([0.2, -0.3, 0.1, 0.4, 45.0])

    def compute_terms(x):
        with np.errstate(divide="ignore"):
            return np.log(stats.norm.pdf(y, x) / 2 + stats.norm.pdf(y, x + 1) / 2)

    grid = np.linspace(7.5, 11, 2001)
    result = loomatch.loo(build_grid_model(grid, np.zeros_like, compute_terms)[0])
    assert not result.diagnostics.reliable[4]


def test_terms_that_all_fall_at_one_reflected_draw_are_not_all_refined():
    """The log rate has a long left tail, whose reflection is a rate at which every count is impossible."""
    exposures = np.linspace(0.5, 1.5, 300)  # of counts that are all 0
    model = loomatch.CallbackModel(
        np.log(np.random.default_rng(0).gamma(0.3, 1 / 300, (4, 1000, 1))),
        lambda x: 0.3 * x[:, 0] - 300 * np.exp(x[:, 0]),
        lambda x, i: -exposures[i] * np.exp(x[:, 0]),
        n_obs=300,
    )
    result = loomatch.loo(model)
    assert np.count_nonzero(result.diagnostics.method != "psis") < 30
    assert result.pointwise.elpd_loo == pytest.approx(0.3 * np.log1p(-exposures / 300), abs=0.002)

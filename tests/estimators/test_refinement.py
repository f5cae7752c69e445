import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import polars as pl
import pytest
import stanli
from examples import (
    LOG_SQRT_TWO_PI,
    NORMAL_MEAN,
    build_callback_model,
    build_generated_model,
    build_normal_model,
    compute_normal_mean_loo,
    run_loo,
    sample_stan_fit,
)
from scipy import stats

import loomatch
from loomatch.reference.families import generate_problem
from loomatch.reference.problems.truth import TRUTH_PROBLEMS

DENSITIES_ONLY = {"gradient": None, "unbounded": None}


@pytest.mark.parametrize("overrides", [{}, DENSITIES_ONLY], ids=["with_gradient", "densities_alone"])
@pytest.mark.parametrize("name", TRUTH_PROBLEMS)
def test_refinement_matches_exact_values_where_psis_is_biased(name, overrides):
    problem = TRUTH_PROBLEMS[name]
    result, expected = run_loo(problem, seed=11, overrides=overrides), problem.compute_exact_loo()
    assert run_loo(problem, seed=11, refine=False).elpd_loo > expected.sum() + 2
    assert result.pointwise.elpd_loo == pytest.approx(expected, abs=0.15)
    assert result.elpd_loo == pytest.approx(expected.sum(), abs=0.6)
    assert result.diagnostics.reliable.all()
    assert not result.warnings


@pytest.mark.parametrize("outlier", [200.0, 999.0])
def test_gross_outlier_with_unknown_variance_matches_closed_form(outlier):
    model, expected = build_normal_model(np.append(np.random.default_rng(0).normal(size=20), outlier))
    result = loomatch.loo(model)
    assert result.pointwise.elpd_loo == pytest.approx(expected, abs=0.06)
    assert result.diagnostics.reliable.all()


@pytest.mark.parametrize(
    ("family", "seed", "method"),
    [
        ("normal_outlier", 0, "mixture"),
        ("varying_slopes", 0, "subspace"),
        ("varying_slopes", 1, "mixture"),  # a line serial is 0.39 too high, at an MCSE of 0.04
        ("centered_funnel", 1, "mixture"),
        ("spike_and_slab", 0, "mixture"),  # the modes matter only through the observation's leverage in them
        ("rotated_clusters", 5, "mixture"),  # a line through two visited modes is too low
        ("local_level", 8000013, "mixture"),  # a line with a heavy tail is 0.36 too high
        ("change_point", 3, "mixture"),
        ("measurement_error", 1, "line"),
    ],
)
@pytest.mark.parametrize("declares_scales", [True, False])
def test_generated_problem_matches_exact_values(family, seed, method, declares_scales):
    problem = generate_problem(family, seed)
    model = build_generated_model(problem, unbounded=problem.is_location if declares_scales else None)
    result = loomatch.loo(model, groups=problem.groups)
    assert result.pointwise.elpd_loo == pytest.approx(problem.compute_exact_loo(), abs=0.12)
    assert result.diagnostics.reliable.all()
    assert method in result.diagnostics.method


def test_bridge_estimate_above_a_precise_line_is_not_reliable():
    problem = generate_problem("beta_binomial_groups", 9000023)
    result = loomatch.loo(build_generated_model(problem, unbounded=problem.is_location), groups=problem.groups)
    errors = result.pointwise.elpd_loo - problem.compute_exact_loo()
    assert np.abs(errors[result.diagnostics.reliable]).max() < 0.12
    assert result.n_unreliable <= 1


def test_bridge_sampling_matches_closed_form_for_outlier_with_many_parameters():
    """With 120 coefficients and an unknown variance, mixture sampling does not apply."""
    rng, row_count, dimension = np.random.default_rng(3), 400, 120
    design = rng.normal(size=(row_count, dimension))
    y = rng.normal(size=row_count) + 25 * (np.arange(row_count) == 0)
    covariance = np.linalg.inv(gram := design.T @ design)
    mean = covariance @ design.T @ y
    residual_sum = ((y - design @ mean) ** 2).sum()
    variance = residual_sum / rng.chisquare(row_count - dimension, (4, 500, 1))
    coefficients = mean + np.sqrt(variance) * rng.multivariate_normal(0 * mean, covariance, (4, 500))

    def compute_log_prob(x):
        squares = residual_sum + np.vecdot((x[:, :-1] - mean) @ gram, x[:, :-1] - mean)
        return -row_count * x[:, -1] - squares * np.exp(-2 * x[:, -1]) / 2

    def compute_gradient(x):
        products, precision = (x[:, :-1] - mean) @ gram, np.exp(-2 * x[:, -1:])
        squares = residual_sum + np.vecdot(products, x[:, :-1] - mean)[:, None]
        return np.hstack([-products * precision, squares * precision - row_count])

    model = loomatch.CallbackModel(
        np.concatenate([coefficients, np.log(variance) / 2], axis=2),
        compute_log_prob,
        lambda x, i: -0.5 * ((y[i] - x[:, :-1] @ design[i]) * np.exp(-x[:, -1])) ** 2 - x[:, -1] - LOG_SQRT_TWO_PI,
        compute_gradient,
        n_obs=2,
    )
    leverage, residual, degrees_of_freedom = (
        design[0] @ covariance @ design[0],
        y[0] - design[0] @ mean,
        row_count - dimension - 1,
    )
    scale = np.sqrt((residual_sum - residual**2 / (1 - leverage)) / degrees_of_freedom / (1 - leverage))
    result = loomatch.loo(model)
    assert result.pointwise.elpd_loo[0] == pytest.approx(
        stats.t.logpdf(residual / (1 - leverage), degrees_of_freedom, 0, scale), abs=0.12
    )
    assert result.diagnostics.method[0] == "bridge"
    assert result.diagnostics.reliable.all()


def test_multivariate_outlier_matches_closed_form():
    program = """
    data { array[20] vector[4] y; } parameters { vector[4] mu; cov_matrix[4] Sigma; }
    model { Sigma ~ inv_wishart(6, identity_matrix(4)); mu ~ multi_normal(rep_vector(0, 4), Sigma);
            y ~ multi_normal(mu, Sigma); }
    generated quantities { vector[20] log_lik; for (n in 1:20) log_lik[n] = multi_normal_lpdf(y[n] | mu, Sigma); }"""
    y = np.random.default_rng(1).multivariate_normal(np.zeros(4), 0.8 + 0.2 * np.eye(4), 20, method="cholesky")
    y[0] = [4, -4, 4, -3]
    # The conjugate prior makes the predictive density a multivariate t.
    others, count = y[1:], len(y)
    mean, degrees_of_freedom = others.sum(axis=0) / count, 6 + len(others) - 3
    scatter = np.eye(4) + others.T @ others - count * np.outer(mean, mean)
    expected = stats.multivariate_t(
        mean, scatter * (count + 1) / count / degrees_of_freedom, degrees_of_freedom
    ).logpdf(y[0])

    data = {"y": y.tolist()}
    fit = stanli.Model(stan_code=program, data=data).sample(seed=1, refresh=0)
    result = loomatch.loo(fit, model=loomatch.stan_model(program, data))
    assert result.diagnostics.reliable.all()
    assert result.pointwise.elpd_loo[0] == pytest.approx(expected, abs=0.15)


def test_mcse_covers_error_under_autocorrelation():
    problem, scores = TRUTH_PROBLEMS["wide"], []
    for seed in range(6):
        draws = problem.draws(seed, correlation=0.95)
        pointwise = loomatch.loo(problem.log_lik(draws), model=build_callback_model(problem, draws)).pointwise
        scores.append((pointwise.elpd_loo - problem.compute_exact_loo()) / pointwise.mcse_elpd_loo)
    assert (np.abs(scores) < 2).mean() >= 0.9
    assert np.std(scores) > 0.5


def test_result_depends_on_seed_and_not_on_workers():
    problem, overrides = TRUTH_PROBLEMS["non_centred"], {"thread_safe": True}
    serial = run_loo(problem, workers=1)
    assert run_loo(problem, overrides=overrides, workers=3) == serial
    with ThreadPoolExecutor(2) as executor:
        assert run_loo(problem, overrides=overrides, executor=executor) == serial
    assert run_loo(problem, seed=1, overrides=overrides, workers=2, time_budget=1e6) == serial
    draws = problem.draws(1)
    assert loomatch.loo(problem.log_lik(draws), model=build_callback_model(problem, draws), seed=5) != serial


def test_callbacks_run_on_calling_thread_by_default():
    problem, threads = TRUTH_PROBLEMS["wide"], set()

    def log_prob(x):
        threads.add(threading.get_ident())
        return problem.log_prob(x)

    run_loo(problem, overrides={"log_prob": log_prob}, workers=4)
    assert threads == {threading.get_ident()}


def test_result_is_invariant_to_parameter_scales():
    problem = TRUTH_PROBLEMS["centred"]
    draws = problem.draws(1)
    scales = np.geomspace(1e-8, 1e8, draws.shape[2])
    model = loomatch.CallbackModel(
        draws * scales,
        lambda x: problem.log_prob(x / scales),
        lambda x, i: problem.log_lik_i(x / scales, i),
        lambda x: problem.gradient(x / scales) / scales,
        unbounded=problem.unbounded,
    )
    result = loomatch.loo(problem.log_lik(draws), model=model)
    assert result.pointwise.elpd_loo == pytest.approx(problem.compute_exact_loo(), abs=0.08)


def test_likelihood_that_raises_in_held_out_posterior_is_flagged():
    problem = TRUTH_PROBLEMS["centred"]

    def log_lik_i(x, i):
        values = problem.log_lik_i(x, i)
        if i == 3 and (values < -15).any():
            raise OverflowError("too far out")
        return values

    result = run_loo(problem, overrides={"log_lik_i": log_lik_i})
    assert np.flatnonzero(~result.diagnostics.reliable).tolist() == [3]
    assert np.delete(result.pointwise.elpd_loo - problem.compute_exact_loo(), 3) == pytest.approx(0, abs=0.1)
    assert "too far out" in result.warnings[0]


def test_model_defined_only_at_draws_keeps_psis_values():
    problem = TRUTH_PROBLEMS["outlier"]
    draw_sums = problem.draws(1).sum(axis=2)

    def log_prob(x):
        return np.where(np.isin(x.sum(axis=1), draw_sums), problem.log_prob(x), np.nan)

    result = run_loo(problem, overrides={"log_prob": log_prob})
    assert result.pointwise == run_loo(problem, refine=False).pointwise
    assert not result.diagnostics.reliable[29]


def test_model_that_rejects_outside_support_is_refined(tmp_path):
    program = NORMAL_MEAN.replace("model {", 'model { if (mu > 3.5) reject("too large");')
    fit, model = sample_stan_fit(tmp_path, program)
    result = loomatch.loo(fit, model=model)
    assert result.pointwise.elpd_loo == pytest.approx(compute_normal_mean_loo(), abs=0.05)


def test_callback_may_overwrite_its_argument():
    problem = TRUTH_PROBLEMS["wide"]

    def wrap_mutating(function):
        def evaluate_density(x, *others):
            values = function(x, *others)
            x[:] = 0
            return values

        return evaluate_density

    mutating = {name: wrap_mutating(getattr(problem, name)) for name in ("log_prob", "log_lik_i", "gradient")}
    assert run_loo(problem, overrides=mutating) == run_loo(problem)


@pytest.mark.parametrize("options", [{}, {"moment_match": True}])
def test_time_budget_keeps_finished_values_and_flags_others(options, monkeypatch):
    problem, calls = TRUTH_PROBLEMS["centred"], []

    def log_prob(x):
        calls.append(None)
        return problem.log_prob(x)

    overrides = {"log_prob": log_prob, "gradient": None}  # with a gradient, the effects are integrated all at once
    complete, psis = run_loo(problem, overrides=overrides, **options), run_loo(problem, refine=False)
    budget = len(calls) / 2
    calls.clear()
    monkeypatch.setattr(time, "time", lambda: len(calls))  # each call of the model takes a second
    partial = run_loo(problem, overrides=overrides, time_budget=budget, **options)

    is_refined = partial.diagnostics.method != "psis"
    is_unfinished = ~is_refined & (complete.diagnostics.method != "psis")
    assert is_refined.any()
    assert is_unfinished.any()
    assert np.array_equal(partial.pointwise.elpd_loo[is_refined], complete.pointwise.elpd_loo[is_refined])
    assert np.array_equal(partial.pointwise.elpd_loo[is_unfinished], psis.pointwise.elpd_loo[is_unfinished])
    assert psis.diagnostics.pareto_k[is_refined].min() >= psis.diagnostics.pareto_k[is_unfinished].max()
    assert not partial.diagnostics.reliable[is_unfinished].any()
    assert "time budget" in partial.warnings[0]


def test_interrupt_stops_every_thread_and_returns_result(request):
    # A shell starts a background job with SIGINT ignored.
    request.addfinalizer(
        partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    )
    problem, interrupted, later_calls = TRUTH_PROBLEMS["centred"], threading.Event(), []

    def log_prob(x):
        if interrupted.is_set():
            later_calls.append(None)
            time.sleep(0.01)
        elif threading.current_thread().name.endswith("_1"):
            interrupted.set()
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return problem.log_prob(x)

    result = run_loo(problem, overrides={"log_prob": log_prob, "thread_safe": True}, workers=2)
    assert "interrupted" in result.warnings[0]
    for thread in threading.enumerate():
        if thread.name.startswith("loomatch"):
            thread.join()
    assert len(later_calls) < 200  # of thousands


def test_identical_draws_of_callback_model_are_flagged():
    model = loomatch.CallbackModel(
        np.zeros((4, 200, 1)), lambda x: -(x[:, 0] ** 2), lambda x, i: -((x[:, 0] - i) ** 2), n_obs=6
    )
    result = loomatch.loo(model)
    assert not result.diagnostics.reliable.any()
    assert "every draw is the same point" in result.warnings[0]


def test_stan_loop_over_many_terms_has_exact_value_for_observation_that_bounds_support():
    """With a flat prior on the bound of n uniform values, its posterior is Pareto with shape n - 1."""
    y = np.append(np.random.default_rng(0).uniform(size=299), 1.02)
    program = """data { int N; vector[N] y; } parameters { real<lower=0> bound; }
    model { for (n in 1:N) y[n] ~ uniform(0, bound); }"""
    draws = 1.02 * np.random.default_rng(1).uniform(size=4000) ** (-1 / 299)
    fit = pl.DataFrame({".chain": np.repeat([1, 2, 3, 4], 1000), "lp__": -299 * np.log(draws), "bound": draws})
    result = loomatch.loo(fit, model=loomatch.stan_model(program, {"N": 300, "y": y}))
    expected = np.log(298 / 299) + 298 * np.log(y[:-1].max()) - 299 * np.log(1.02)
    assert result.pointwise.elpd_loo[-1] == pytest.approx(expected, abs=0.06)
    assert result.diagnostics.reliable[-1]

"""Predictive checks with a model. The harness compares each framework with exact values."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import loomatch
from loomatch.compat.cases.predictive_exact import NORMAL_PROGRAM, build_callback_model, sample_stan, simulate_outcome
from loomatch.estimators.refinement import chain
from loomatch.reference.predictive.latent import build_normal_effects

PROBLEM = build_normal_effects(6)
EXPECTED = PROBLEM.predict_outcomes()
DATA = {"N": 6, "y": PROBLEM.y, "noise": PROBLEM.noise}


def simulate_problem(x, i, rng):
    return simulate_outcome(x, i, rng, PROBLEM)


def predict_callbacks(**options):
    return loomatch.loo_predict(build_callback_model(PROBLEM), **{"y": PROBLEM.y, "y_rep": simulate_problem} | options)


def assert_accurate(result, expected=EXPECTED):
    assert_allclose(result.mean / expected.sd, expected.mean / expected.sd, atol=0.1)
    assert_allclose(result.sd, expected.sd, rtol=0.1)
    assert_allclose(result.pit, expected.cdf, atol=0.03)
    assert result.reliable.all()


class PicklingExecutor(ThreadPoolExecutor):
    def submit(self, function):
        return super().submit(pickle.loads(pickle.dumps(function)))


def test_executor_gives_same_result():
    with PicklingExecutor(1) as executor:
        assert predict_callbacks(executor=executor) == predict_callbacks()
        model = build_callback_model(PROBLEM)
        assert loomatch.loo_influence(model, executor=executor) == loomatch.loo_influence(model)


@pytest.mark.parametrize("method", ["mixture", "bridge"])
def test_samples_of_other_estimators_are_accurate(monkeypatch, method):
    disabled = [chain.RatioIntegration, chain.CollapsedSampling, *[chain.MixtureSampling] * (method == "bridge")]
    for estimator in disabled:
        monkeypatch.setattr(estimator, "accepts_task", lambda self, task: False)
    result = predict_callbacks()
    assert set(result.method) == {method}
    assert_accurate(result)


def test_values_that_cannot_be_refined_are_flagged():
    x, rng = np.concatenate(PROBLEM.draws(1)), np.random.default_rng(0)
    stored = predict_callbacks(y_rep=np.column_stack([simulate_problem(x, i, rng) for i in range(6)]))
    assert stored.loo.n_unreliable == 0
    for result, message in (
        (stored, "known only at the fit's draws"),
        (predict_callbacks(time_budget=0), "time budget"),
    ):
        assert not result.reliable.any()
        assert message in result.warnings[0]


def test_folds_give_kfold_result_and_flag_timeout(tmp_path):
    folds = [0, 1, 2] * 2
    result = predict_callbacks(folds=folds)
    assert result.kfold == loomatch.kfold(build_callback_model(PROBLEM), folds=folds)
    result.save(tmp_path / "result.json")
    assert loomatch.load(tmp_path / "result.json") == result
    assert not predict_callbacks(folds=folds, time_budget=0).reliable.any()
    with pytest.raises(loomatch.LoomatchError, match="not stored draws"):
        predict_callbacks(folds=folds, y_rep=np.zeros((4000, 6)))


def test_failed_simulations_are_flagged():
    def simulate_partly(x, i, rng):
        return np.where((i == 2) & (x[:, i] > 1), np.nan, simulate_problem(x, i, rng))

    assert np.flatnonzero(~predict_callbacks(y_rep=simulate_partly).reliable).tolist() == [2]


def test_expectation_is_refined_for_its_own_diagnostic():
    """The elpd needs no refinement, but exp(6 x) weights the tail that leaving out the last outcome extends."""
    y = np.append(np.zeros(19), -1.45)
    draws = np.random.default_rng(0).normal(y.mean(), 20**-0.5, (4, 400, 1))
    model = loomatch.CallbackModel(
        draws, lambda x: -((x - y) ** 2).sum(axis=1) / 2, lambda x, i: -((x[:, 0] - y[i]) ** 2) / 2, n_obs=20
    )
    result = loomatch.loo_expectation(model, lambda parameters: np.exp(6 * parameters["x"][:, 0]))
    assert loomatch.loo(model).diagnostics.method[-1] == "psis"
    assert result.method[-1] != "psis"
    assert result.mean[-1] == pytest.approx(np.exp(18 / 19), abs=3 * result.mcse[-1])


def test_stan_y_rep_is_refined_where_likelihood_has_no_generator():
    program = NORMAL_PROGRAM.replace(
        "y ~ normal(mu + tau * z, noise);",
        "for (n in 1:N) target += log_mix(0.5, normal_lpdf(y[n] | mu + tau * z[n], noise[n]), "
        "normal_lpdf(y[n] | mu + tau * z[n], noise[n]));",
    )
    fit, model = sample_stan(
        program + "generated quantities { array[N] real y_rep = normal_rng(mu + tau * z, noise); }", DATA
    )
    assert_accurate(loomatch.loo_predict(fit, model=model))
    assert_allclose(loomatch.loo_expectation(fit, "y_rep", model=model).mean, EXPECTED.mean, atol=0.15)


def test_multivariate_normal_elements_are_predicted_conditionally():
    y, covariance = np.array([0.5, 1.0, -0.3, 0.2]), 0.8 ** np.abs(np.subtract.outer(range(4), range(4)))
    program = """data { vector[4] y; matrix[4, 4] K; } parameters { real mu; }
    model { mu ~ std_normal(); y ~ multi_normal(rep_vector(mu, 4), K); }"""
    fit, model = sample_stan(program, {"y": y, "K": covariance})
    precision = np.linalg.inv(covariance + 1)
    mean, sd = y - precision @ y / precision.diagonal(), precision.diagonal() ** -0.5
    assert_accurate(
        loomatch.loo_predict(fit, model=model), EXPECTED._replace(mean=mean, sd=sd, cdf=stats.norm.cdf(y, mean, sd))
    )


def test_stan_categorical_probabilities_match_dirichlet_posterior():
    y, program = (
        np.array([1, 1, 1, 1, 2, 2, 3]),
        "data { array[7] int y; } parameters { simplex[4] p; } model { y ~ categorical(p); }",
    )
    fit, model = sample_stan(program, {"y": y})
    result = loomatch.loo_predict(fit, model=model)
    assert (result.outcome_type, list(result.metrics)) == ("categorical", ["accuracy", "balanced_accuracy", "brier"])
    assert_allclose(result.class_probabilities, ([5, 3, 2, 1] - np.eye(4)[y - 1]) / 10, atol=0.03)


def test_sd_of_parameter_that_split_does_not_inform_is_posterior_sd():
    y, rng = np.array([3.0, -2.0, 0.5]), np.random.default_rng(0)
    mean, variance = y / 1.04, 0.04 / 1.04
    model = loomatch.CallbackModel(
        rng.normal(mean, variance**0.5, (4, 1000, 3)),
        lambda x: -((x - mean) ** 2).sum(axis=1) / variance / 2,
        lambda x, i: stats.norm.logpdf(y[i], x[:, i], 0.2),
        n_obs=3,
    )
    result = loomatch.loo_expectation(model, lambda parameters: parameters["x"], pointwise=False)
    assert_allclose(result.sd, np.where(np.eye(3), 1, variance**0.5), rtol=0.05)


def test_constant_likelihood_has_reliable_expectation():
    values = np.random.default_rng(0).normal(size=(1000, 2))
    result = loomatch.loo_expectation(np.zeros((1000, 4)), values, pointwise=False)
    assert result.reliable.all()
    assert_allclose(result.mcse, 1000**-0.5, rtol=0.2)

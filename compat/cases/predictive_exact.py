"""Refined predictions, expectations and influence, against the exact values of latent effect models."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
lazy import stanli

import loomatch
from loomatch.arrays import Floats
from loomatch.errors import import_extra
from loomatch.reference.predictive.latent import PoissonEffects, Prediction, build_normal_effects
from loomatch.results.predictive import PredictiveResult
from loomatch.results.predictive_base import HeldOutResult

from ..comparison import check_close, check_equal, check_pass_rate
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite, get_installed_versions
from ..tolerances import MIN_MCSE_COVERAGE, TRUE_POINTWISE, Tolerance

PROBLEM, GROUPS = build_normal_effects(16), np.arange(16) // 2
STANDARDIZED_MEAN, SD = Tolerance(absolute=0.1), Tolerance(relative=0.1)
PIT, R2 = Tolerance(absolute=0.03), Tolerance(absolute=0.02)
SHIFT = Tolerance(absolute=0.1, relative=0.05)
NORMAL_PROGRAM = """
data { int N; vector[N] y, noise; }
parameters { vector[N] z; real mu; real<lower=0> tau; }
model { z ~ std_normal(); mu ~ normal(0, 5); tau ~ lognormal(0, 1); y ~ normal(mu + tau * z, noise); }
"""
POISSON_PROGRAM = """
data { int N; array[N] int y; vector[N] shift; }
parameters { vector[N] z; real mu; real<lower=0> tau; }
model { z ~ std_normal(); mu ~ normal(0, 5); tau ~ lognormal(-1, 0.3); y ~ poisson_log(mu + shift + tau * z); }
"""

type FitBuilder = Callable[[], tuple[object, object]]


def sample_stan(program: str, data: dict[str, Any]) -> tuple[object, object]:
    with tempfile.TemporaryDirectory() as directory:
        (path := Path(directory) / "model.stan").write_text(program)
        fit = stanli.Model(stan_file=str(path), data=data).sample(seed=1, refresh=0)
        return fit, loomatch.stan_model(path, data)


def build_stan_fit(problem: Any = PROBLEM) -> tuple[object, object]:
    return sample_stan(NORMAL_PROGRAM, {"N": problem.n_obs, "y": problem.y, "noise": problem.noise})


def build_pymc_fit(problem: Any = PROBLEM) -> tuple[object, object]:
    pm, arviz, draws = import_extra("pymc", "pymc"), import_extra("arviz", "arviz"), problem.draws(1)
    with pm.Model() as model:
        z, mu, tau = pm.Normal("z", shape=problem.n_obs), pm.Normal("mu", 0, 5), pm.LogNormal("tau", 0, 1)
        pm.Normal("y", mu + tau * z, problem.noise, observed=problem.y)
    posterior = {"z": draws[..., :-2], "mu": draws[..., -2], "tau": np.exp(draws[..., -1])}
    return arviz.from_dict({"posterior": posterior}), model


def build_numpyro_fit(problem: Any = PROBLEM) -> tuple[object, object]:
    numpyro, jax = import_extra("numpyro", "numpyro"), import_extra("jax", "numpyro")
    dist = numpyro.distributions

    def define_model() -> None:
        z = numpyro.sample("z", dist.Normal().expand([problem.n_obs]))
        mu, tau = numpyro.sample("mu", dist.Normal(0, 5)), numpyro.sample("tau", dist.LogNormal(0, 1))
        numpyro.sample("y", dist.Normal(mu + tau * z, problem.noise), obs=problem.y)

    mcmc = numpyro.infer.MCMC(numpyro.infer.NUTS(define_model), num_warmup=500, num_samples=4000, progress_bar=False)
    mcmc.run(jax.random.key(1))
    return mcmc, mcmc


def _compare_predictions(result: PredictiveResult, expected: Prediction, y: Floats) -> CaseResults:
    yield check_close(
        "mean, in predictive sd", result.mean / expected.sd, expected.mean / expected.sd, STANDARDIZED_MEAN
    )
    yield check_close("sd", result.sd, expected.sd, SD)
    yield check_close("pit", result.pit, result.pit.clip(expected.cdf_below, expected.cdf), PIT)
    yield check_close("r2", result.metrics["r2"].estimate, expected.compute_r2(y), R2)
    yield check_equal("reliable", result.reliable, np.ones(len(y), bool))


def _get_elpd(result: HeldOutResult) -> Floats:
    assert result.loo is not None
    return result.loo.pointwise_elpd


def _check_framework(build_fit: FitBuilder, expected_values: ExpectedValues) -> CaseResults:
    fit, model = build_fit()
    yield from _compare_predictions(loomatch.loo_predict(fit, model=model), PROBLEM.predict_outcomes(), PROBLEM.y)


def _check_counts(expected_values: ExpectedValues) -> CaseResults:
    problem = PoissonEffects(16)
    fit, model = sample_stan(POISSON_PROGRAM, {"N": 16, "y": problem.y, "shift": problem.offset})
    yield from _compare_predictions(loomatch.loo_predict(fit, model=model), problem.predict_outcomes(), problem.y)


def build_callback_model(problem: Any = PROBLEM) -> loomatch.CallbackModel:
    functions = problem.log_prob, problem.log_lik_i, problem.gradient
    return loomatch.CallbackModel(problem.draws(1), *functions, n_obs=problem.n_obs, unbounded=problem.unbounded)


def simulate_outcome(x: Floats, i: int, rng: np.random.Generator, problem: Any = PROBLEM) -> Floats:
    return rng.normal(x[:, -2] + np.exp(x[:, -1]) * x[:, i], problem.noise[i])


def _check_groups(expected_values: ExpectedValues) -> CaseResults:
    result = loomatch.loo_predict(build_callback_model(), y=PROBLEM.y, y_rep=simulate_outcome, groups=GROUPS)
    yield from _compare_predictions(result, PROBLEM.predict_outcomes(GROUPS), PROBLEM.y)


def _check_folds(expected_values: ExpectedValues) -> CaseResults:
    """A refit has fewer effective draws than a sample of lines, so its errors are held to their MCSE."""
    model, strata = build_callback_model(), PROBLEM.y > 1
    result = loomatch.loo_predict(model, y=PROBLEM.y, y_rep=simulate_outcome, folds=4, stratify=strata)
    assert result.kfold is not None
    folds = result.kfold.pointwise.fold
    yield check_close("folds are stratified", np.ptp(np.bincount(folds[strata], minlength=4)), 0, Tolerance(1))
    expected = PROBLEM.predict_outcomes(folds)
    for name, values in (("mean", expected.mean), ("sd", expected.sd), ("pit", expected.cdf)):
        yield check_close(
            f"{name}, in mcse", (getattr(result, name) - values) / getattr(result.mcse, name), 0 * values, Tolerance(4)
        )
    yield check_equal("reliable", result.reliable, np.ones(PROBLEM.n_obs, bool))


def _check_diagnostics(expected_values: ExpectedValues) -> CaseResults:
    model, expected = build_callback_model(), PROBLEM.predict_outcomes()
    result, other, plain = (
        loomatch.loo_predict(model, y=PROBLEM.y, y_rep=simulate_outcome, **options)
        for options in ({}, {"seed": 1}, {"refine": False})
    )
    errors = np.array([result.mean - expected.mean, result.sd - expected.sd, result.pit - expected.cdf])
    mcse = np.array([result.mcse.mean, result.mcse.sd, result.mcse.pit])
    yield check_pass_rate("mean, sd and pit within 2 mcse", np.abs(errors) <= 2 * mcse, MIN_MCSE_COVERAGE)
    differences = np.array([result.crps - other.crps, result.scrps - other.scrps])
    mcse = np.hypot([result.mcse.crps, result.mcse.scrps], [other.mcse.crps, other.mcse.scrps])
    yield check_pass_rate("scores of two seeds within 2 mcse", np.abs(differences) <= 2 * mcse, MIN_MCSE_COVERAGE)
    r2 = result.metrics["r2"]
    yield check_close("r2 within 3 mcse", (r2.estimate - expected.compute_r2(PROBLEM.y)) / r2.mcse, 0, Tolerance(3))
    yield check_close("loo", _get_elpd(result), PROBLEM.compute_exact_loo(), TRUE_POINTWISE)
    yield check_equal(
        "method, warnings and interrupted",
        ["psis" in result.method, bool(result.warnings), result.interrupted],
        [False] * 3,
    )
    codes = np.random.default_rng(0).integers(4, size=(4000, 8))
    classes = loomatch.loo_predict(np.zeros(codes.shape), y=codes[0], y_rep=codes, outcome_type="categorical")
    binomial_mcse = np.full((8, 4), np.sqrt(0.25 * 0.75 / 4000))
    yield check_close("mcse of class_probabilities", classes.mcse.class_probabilities, binomial_mcse, SD)
    is_wrong = np.abs(plain.mean - expected.mean) > 0.25 * expected.sd
    reliability = np.array(list(plain.reliability.to_dict().values()))
    yield check_pass_rate("wrong PSIS values are flagged", ~reliability[:, is_wrong], 1)


def _check_means(expected_values: ExpectedValues) -> CaseResults:
    (fit, model), indices = build_stan_fit(), np.arange(PROBLEM.n_obs)
    posterior_mean, posterior_sd = PROBLEM.compute_moments(indices >= 0)
    means = np.array([PROBLEM.compute_moments(indices != index)[0] for index in indices])
    influence = loomatch.loo_influence(fit, model=model, parameters=["z", "mu", "tau"], seed=1)
    yield check_close("shift", influence.shift, (means - posterior_mean) / posterior_sd, SHIFT)
    yield check_equal("parameters", influence.parameters[-3:], [f"z[{PROBLEM.n_obs}]", "mu", "tau"])
    tau = loomatch.loo_expectation(fit, lambda variables: 2 * variables["tau"], model=model)
    yield check_close("mean", tau.mean / 2 / posterior_sd[-1], means[:, -1] / posterior_sd[-1], SHIFT)
    yield check_pass_rate("mean within 3 mcse", np.abs(tau.mean - 2 * means[:, -1]) <= 3 * tau.mcse, MIN_MCSE_COVERAGE)
    for result in (influence, tau):
        is_valid = result.reliable.all() and (result.pareto_k < 0.7).all() and "psis" not in result.method
        yield check_equal(f"{result.kind}: reliable", is_valid and not (result.warnings or result.interrupted), True)
        yield check_close(f"{result.kind}: loo", _get_elpd(result), PROBLEM.compute_exact_loo(), TRUE_POINTWISE)
    yield check_equal("name and observations", [tau.name, tau.observations.label(0)], ["function", "y[1]"])


SUITE = Suite(
    "predictive_exact",
    "Refined predictions against exact values",
    Reference("grid quadrature", partial(get_installed_versions, "stanli", "pymc", "pytensor", "numpyro", "jax")),
    None,
    data="16 normal or Poisson outcomes, each with its own latent effect. The Stan programs have no log_lik or y_rep.",
    method="A held-out outcome is a mixture over a grid of the hyperparameters. The latent effects are integrated out.",
    cases=(
        Case("stan", "Stan", partial(_check_framework, build_stan_fit), "loo_predict(model)"),
        Case("pymc", "PyMC", partial(_check_framework, build_pymc_fit), is_slow=True),
        Case("numpyro", "NumPyro", partial(_check_framework, build_numpyro_fit), is_slow=True),
        Case("counts", "Stan: Poisson counts", _check_counts, is_slow=True),
        Case("groups", "Callbacks: groups", _check_groups),
        Case("folds", "Callbacks: folds", _check_folds, "loo_predict(folds) loo_predict(stratify)"),
        Case(
            "diagnostics",
            "Monte Carlo errors and flags",
            _check_diagnostics,
            "PredictiveResult.* PredictiveMcse.* PredictiveReliability.mean PredictiveReliability.sd "
            "PredictiveReliability.pit PredictiveReliability.crps PredictiveReliability.scrps",
        ),
        Case(
            "means",
            "Expectations and influence",
            _check_means,
            "loo_influence(source) loo_influence(*) loo_expectation(function) loo_expectation(model) "
            "InfluenceResult.* ExpectationResult.*",
            is_slow=True,
        ),
    ),
)

"""One model in Stan, PyMC and NumPyro: each adapter must give the same densities at the same points."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

import numpy as np

import loomatch
from loomatch.errors import import_extra
from loomatch.fit import Fit
from loomatch.models.binding import adapt_model
from loomatch.reference.problems.latent import NonCentred
from loomatch.reference.problems.regression import KnownVariance
from loomatch.reference.problems.truth import TRUTH_PROBLEMS

from ..comparison import check_close, check_equal
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite, get_installed_versions
from ..tolerances import ADAPTER, TRUE_POINTWISE

PROBLEM = cast(NonCentred, TRUTH_PROBLEMS["non_centred"])


def _build_stan_model() -> object:
    data = {"N": PROBLEM.n_obs, "y": PROBLEM.y, "noise": PROBLEM.noise}
    return loomatch.stan_model(Path(__file__).with_name("latent.stan"), data)


def _build_pymc_model() -> object:
    pm = import_extra("pymc", "pymc")
    with pm.Model() as model:
        z, mu, tau = pm.Normal("z", shape=PROBLEM.n_obs), pm.Normal("mu", 0, 5), pm.LogNormal("tau", 0, 1)
        pm.Normal("y", mu + tau * z, PROBLEM.noise, observed=PROBLEM.y)
    return model


def _build_numpyro_model() -> object:
    numpyro, jax = import_extra("numpyro", "numpyro"), import_extra("jax", "numpyro")
    dist = numpyro.distributions

    def define_model(y: object, noise: object) -> None:
        z = numpyro.sample("z", dist.Normal().expand([PROBLEM.n_obs]))
        mu, tau = numpyro.sample("mu", dist.Normal(0, 5)), numpyro.sample("tau", dist.LogNormal(0, 1))
        numpyro.sample("y", dist.Normal(mu + tau * z, noise), obs=y)

    # An MCMC object stores the model arguments only after a run. The draws are not used.
    mcmc = numpyro.infer.MCMC(numpyro.infer.HMC(define_model), num_warmup=0, num_samples=2, progress_bar=False)
    mcmc.run(jax.random.key(0), PROBLEM.y, PROBLEM.noise)
    return mcmc


def _check_adapter(build_model: Callable[[], object], expected_values: ExpectedValues) -> CaseResults:
    draws = PROBLEM.draws(1)[:, :25]
    fit = Fit(posterior={"z": draws[..., :-2], "mu": draws[..., -2], "tau": np.exp(draws[..., -1])})
    model = adapt_model(build_model(), fit)
    yield check_close("unconstrained draws", model.draws, draws, ADAPTER)

    # Transformed draws, as moment matching and refinement evaluate them.
    points = 1.3 * np.concatenate(draws) - 0.2
    actual, expected = model.log_prob(points).values, PROBLEM.log_prob(points)
    yield check_close("log density, up to a constant", actual[1:] - actual[0], expected[1:] - expected[0], ADAPTER)
    yield check_close("gradient", model.gradient(points).values, PROBLEM.gradient(points), ADAPTER)
    log_lik = model.log_lik(points, np.arange(PROBLEM.n_obs)).values
    yield check_close("pointwise log likelihood", log_lik, PROBLEM.log_lik(points), ADAPTER)


def _check_pymc_approximations(expected_values: ExpectedValues) -> CaseResults:
    """Each approximation is shifted and too wide, so only the importance correction gives the exact values."""
    pm, problem = import_extra("pymc", "pymc"), KnownVariance(np.vander([-1.0, 0, 1, 2], 2), np.arange(4.0), 1)
    with pm.Model():
        pm.Normal("y", problem.predictors @ pm.Normal("beta", shape=2), observed=problem.y)
        approximations = {"mean-field": pm.MeanField(), "full-rank": pm.FullRank()}
    approximations["full-rank"].params_dict["L_tril"].set_value(np.array([0.5, -0.4, 0.5]))
    for label, approximation in approximations.items():
        result = loomatch.loo(approximation)
        yield check_close(f"{label} elpd_loo", result.pointwise.elpd_loo, problem.compute_exact_loo(), TRUE_POINTWISE)
        yield check_equal(
            f"{label} approximation and n_unreliable", f"{result.approximation} {result.n_unreliable}", "advi 0"
        )


SUITE = Suite(
    "adapters",
    "Stan, PyMC and NumPyro adapters",
    Reference("closed-form densities", partial(get_installed_versions, "pymc", "pytensor", "numpyro", "jax")),
    None,
    data="The non-centred model with one latent effect an observation, written in each framework.",
    method="Each adapter unconstrains the same 100 draws and evaluates the same transformed points. All three "
    "are compared with the closed-form density in NumPy. PyMC's approximations of a conjugate regression "
    "must give its exact leave-one-out densities.",
    cases=(
        *(
            Case(name.lower(), f"{name} densities", partial(_check_adapter, build_model), is_slow=name != "Stan")
            for name, build_model in {
                "Stan": _build_stan_model,
                "PyMC": _build_pymc_model,
                "NumPyro": _build_numpyro_model,
            }.items()
        ),
        Case("pymc_approximations", "PyMC's ADVI approximations", _check_pymc_approximations, is_slow=True),
    ),
)

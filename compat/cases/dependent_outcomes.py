"""A likelihood that does not factorize, and discrete latent variables, in PyMC and NumPyro."""

import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

import loomatch
from loomatch.arrays import Floats
from loomatch.errors import import_extra
from loomatch.reference.dependent import GaussianProcess, NormalMixture

from ..comparison import check_close
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite, get_installed_versions
from ..tolerances import TRUE_POINTWISE

PROCESS, MIXTURE = GaussianProcess(37), NormalMixture(45)
PRIOR_LOCATIONS = {"amplitude": 0, "length_scale": 0, "noise": -1}

type FitBuilder = Callable[[], tuple[object, object]]


def _build_datatree(draws: dict[str, Any]) -> object:
    xarray = import_extra("xarray", "arviz")
    arrays = {name: (("chain", "draw", f"{name}_index")[: values.ndim], values) for name, values in draws.items()}
    return xarray.DataTree.from_dict({"posterior": xarray.Dataset(arrays)})


def _build_pymc_process() -> tuple[object, object]:
    pm = import_extra("pymc", "pymc")
    with pm.Model() as model:
        amplitude, length_scale, noise = (pm.LogNormal(name, mu, 0.5) for name, mu in PRIOR_LOCATIONS.items())
        process = pm.gp.Marginal(cov_func=amplitude**2 * pm.gp.cov.ExpQuad(1, length_scale))
        process.marginal_likelihood("y", PROCESS.x[:, None], PROCESS.y, sigma=noise, jitter=0)
    return _build_datatree(GaussianProcess().sample_posterior(1, (4, 500))), model


def _build_pymc_mixture() -> tuple[object, object]:
    pm = import_extra("pymc", "pymc")
    with pm.Model() as model:
        label = pm.Bernoulli("label", pm.Beta("weight", 2, 2), shape=len(MIXTURE.y))
        pm.Normal("y", pm.Normal("means", [-2, 2])[label], observed=MIXTURE.y)
    return _build_datatree(NormalMixture(81).sample_posterior(1, (4, 500))), model


def _run_numpyro(kernel: object) -> tuple[object, object]:
    numpyro, jax = import_extra("numpyro", "numpyro"), import_extra("jax", "numpyro")
    mcmc = numpyro.infer.MCMC(kernel, num_warmup=500, num_samples=4000, progress_bar=False)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # NumPyro requests int64 in 32-bit mode
        mcmc.run(jax.random.key(1))
    return mcmc, mcmc


def _build_numpyro_process() -> tuple[object, object]:
    numpyro, jnp = import_extra("numpyro", "numpyro"), import_extra("jax.numpy", "numpyro")
    dist, distances = numpyro.distributions, np.subtract.outer(PROCESS.x, PROCESS.x)

    def define_model() -> None:
        priors = PRIOR_LOCATIONS.items()
        amplitude, length_scale, noise = (numpyro.sample(name, dist.LogNormal(mu, 0.5)) for name, mu in priors)
        covariance = amplitude**2 * jnp.exp(-0.5 * (distances / length_scale) ** 2) + noise**2 * np.eye(len(distances))
        numpyro.sample("y", dist.MultivariateNormal(0, covariance), obs=PROCESS.y)

    return _run_numpyro(numpyro.infer.NUTS(define_model))


def _build_numpyro_mixture() -> tuple[object, object]:
    numpyro = import_extra("numpyro", "numpyro")
    dist = numpyro.distributions

    def define_model() -> None:
        weight = numpyro.sample("weight", dist.Beta(2, 2))
        means = numpyro.sample("means", dist.Normal(np.array([-2.0, 2.0])))
        with numpyro.plate("row", len(MIXTURE.y)):
            numpyro.sample("y", dist.Normal(means[numpyro.sample("label", dist.Bernoulli(weight))]), obs=MIXTURE.y)

    return _run_numpyro(numpyro.infer.DiscreteHMCGibbs(numpyro.infer.NUTS(define_model)))


@cache
def _compute_process_elpd() -> tuple[Floats, Floats]:
    return PROCESS.compute_elpd(), PROCESS.compute_elpd(PROCESS.blocks)


def _check_process(build_fit: FitBuilder, expected_values: ExpectedValues) -> CaseResults:
    (fit, model), (element_elpd, block_elpd) = build_fit(), _compute_process_elpd()
    by_element, by_block = (loomatch.loo(fit, model=model, groups=groups) for groups in (None, PROCESS.blocks))
    yield check_close("elpd_loo by element", by_element.pointwise.elpd_loo, element_elpd, TRUE_POINTWISE)
    yield check_close("elpd_loo by block", by_block.pointwise.elpd_loo, block_elpd, TRUE_POINTWISE)


def _check_mixture(build_fit: FitBuilder, expected_values: ExpectedValues) -> CaseResults:
    fit, model = build_fit()
    elpd = loomatch.loo(fit, model=model).pointwise.elpd_loo
    yield check_close("pointwise elpd_loo", elpd, MIXTURE.compute_elpd(), TRUE_POINTWISE)


SUITE = Suite(
    "dependent_outcomes",
    "Dependent outcomes and discrete latent variables",
    Reference("grid quadrature", partial(get_installed_versions, "pymc", "pytensor", "numpyro", "jax")),
    None,
    data="A marginal Gaussian process with three unknown hyperparameters and 20 outcomes, and a two-component normal "
    "mixture with 24 sampled labels. Each has one outlier. PyMC's models receive 2,000 independent draws from the "
    "grid, and NumPyro's are sampled with NUTS and DiscreteHMCGibbs.",
    method="Each expected value is a ratio of two marginal likelihoods, integrated on a three-dimensional grid.",
    cases=tuple(
        Case(name, title, partial(check, build_fit), is_slow=True)
        for name, title, check, build_fit in (
            ("pymc_process", "PyMC: gp.Marginal", _check_process, _build_pymc_process),
            ("pymc_mixture", "PyMC: mixture with labels", _check_mixture, _build_pymc_mixture),
            ("numpyro_process", "NumPyro: MultivariateNormal", _check_process, _build_numpyro_process),
            ("numpyro_mixture", "NumPyro: mixture with labels", _check_mixture, _build_numpyro_mixture),
        )
    ),
)

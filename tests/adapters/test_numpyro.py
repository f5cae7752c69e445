import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from types import ModuleType

import numpy as np
import pytest
from adapters.assertions import (
    N,
    X,
    Y,
    assert_densities_match,
    assert_exclusion_matches,
    assert_gradient_matches,
    compute_outlier_elpd,
    counts,
    group,
    is_observed,
    x,
    y,
    y_with_outlier,
)
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import loomatch
from loomatch.errors import InputError, ModelError
from loomatch.models.binding import adapt_model
from loomatch.sources.read import read_source

numpyro = pytest.importorskip("numpyro")
import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
from numpyro import distributions as dist  # noqa: E402
from numpyro import handlers, infer, plate, sample  # noqa: E402
from numpyro.contrib.control_flow import scan  # noqa: E402

from loomatch.models.numpyro.density import MIN_XLA_OBSERVATION_COUNT  # noqa: E402
from loomatch.models.numpyro.variational import sample_guide  # noqa: E402

pytestmark = [pytest.mark.filterwarnings("error::RuntimeWarning"), pytest.mark.usefixtures("unoptimized_jax")]

SINGLE_STEP_HMC = partial(infer.HMC, step_size=0.01, num_steps=1, trajectory_length=None, adapt_step_size=False)


def run_mcmc(define_model, *args, kernel=SINGLE_STEP_HMC, warmup=0, draws=4, options=(), **kwargs):
    mcmc = infer.MCMC(kernel(define_model), num_warmup=warmup, num_samples=draws, progress_bar=False, **dict(options))
    mcmc.run(jax.random.key(0), *args, extra_fields=("potential_energy",), **kwargs)
    return mcmc


def adapt_fit(mcmc, names=()):
    return adapt_model(mcmc, read_source(mcmc), names)


def get_draws(mcmc):
    return {name: np.asarray(draws, float) for name, draws in mcmc.get_samples().items()}


def assert_matches_sampler(mcmc, log_lik, names=()):
    """Compare with the sampler's stored density and a SciPy log likelihood, to float32 precision."""
    model = adapt_fit(mcmc, names)
    assert_densities_match(model, -np.asarray(mcmc.get_extra_fields()["potential_energy"]), log_lik, 1e-4)
    return model


def define_location_model(data):
    sample("y", dist.Normal(sample("mean", dist.Normal()), 1), obs=data)


def test_loo_matches_closed_form_for_outlier():
    def define_model(data):
        mean = sample("mean", dist.ImproperUniform(dist.constraints.real, (), ()))
        scale = sample("scale", dist.ImproperUniform(dist.constraints.positive, (), ()))
        numpyro.factor("prior", -jnp.log(scale))
        with plate("town", len(data)):
            sample("y", dist.Normal(mean, scale), obs=data)

    options = {"num_chains": 2, "thinning": 2, "chain_method": "vectorized"}
    mcmc = run_mcmc(define_model, data=y_with_outlier, kernel=infer.NUTS, warmup=500, draws=4000, options=options)
    result = loomatch.loo(mcmc)
    assert_allclose(result.pointwise.elpd_loo, compute_outlier_elpd(), atol=0.15)
    assert result.diagnostics.reliable.all()
    assert result.observations.dims == ("town",)
    assert adapt_fit(mcmc).draws.shape == (2, 2000, 2)
    assert jnp.ones(1).dtype == np.float32


def test_dependent_bounds_deterministic_sites_and_constrained_vectors():
    def define_model(X, group):
        upper_bound = sample("upper_bound", dist.HalfNormal())
        scale = sample("scale", dist.Uniform(0, upper_bound))
        effects = sample("effects", dist.ZeroSumNormal(scale, (4,)))
        slopes = sample("w", dist.Dirichlet(jnp.ones(3)))
        eta = numpyro.deterministic("eta", sample("a", dist.Normal()) + X @ slopes + effects[group])
        sample("y", dist.Poisson(jnp.exp(eta)), obs=counts)

    mcmc = run_mcmc(define_model, jnp.asarray(X), group=jnp.asarray(group))
    adapted = assert_matches_sampler(mcmc, stats.poisson.logpmf(counts, np.exp(get_draws(mcmc)["eta"])))
    assert_array_equal(adapted.is_location, [False] * 7 + [True])
    assert_exclusion_matches(adapted, [2, 5], adapted.log_lik(adapted.draws[0], np.array([2, 5])).values.sum(axis=1))


def test_masked_entries_are_not_observations_and_scales_are_weights():
    weights = np.array([1.0, 0.5, 2.5])

    def define_model():
        mean = sample("mean", dist.Normal().expand([3]))
        with (
            plate("row", N, dim=-2),
            plate("column", 3),
            handlers.mask(mask=is_observed[:, None]),
            handlers.scale(scale=weights),
        ):
            sample("y", dist.Normal(mean), obs=np.where(is_observed[:, None], Y, np.nan))
        sample("vectors", dist.Normal(mean).to_event(1).mask(is_observed), obs=Y)

    mcmc = run_mcmc(define_model)
    terms = stats.norm.logpdf(Y[is_observed], get_draws(mcmc)["mean"][:, None])
    adapted = assert_matches_sampler(mcmc, np.hstack([(terms * weights).reshape(4, -1), terms.sum(axis=2)]))
    first = np.flatnonzero(is_observed)[0]
    assert [variable.label(0) for variable in adapted.variables] == [f"y[{first}, 0]", f"vectors[{first}]"]


def test_imputed_entries_are_parameters_and_not_observations():
    def define_model():
        mean = sample("mean", dist.Normal())
        with plate("row", N):
            sample("y", dist.Normal(mean), obs=y, obs_mask=is_observed)
        imputed = sample("imputed", dist.Normal().expand([int((~is_observed).sum())]).mask(False))
        sample("x", dist.Normal(mean), obs=jnp.asarray(x).at[~is_observed].set(imputed))

    mcmc = run_mcmc(define_model)
    expected = stats.norm.logpdf(np.append(y[is_observed], x[is_observed]), get_draws(mcmc)["mean"][:, None])
    assert assert_matches_sampler(mcmc, expected, ("y", "x")).draws.shape[2] == 1 + 2 * (~is_observed).sum()


def test_sites_inside_scan():
    def define_model():
        def sample_step(last, outcome):
            level = sample("level", dist.LogNormal(jnp.log(last), 0.5))
            return level, sample("y", dist.Normal(level), obs=outcome)

        scan(sample_step, sample("start", dist.Exponential()), jnp.asarray(y[:10]))

    mcmc = run_mcmc(define_model)
    assert_matches_sampler(mcmc, stats.norm.logpdf(y[:10], get_draws(mcmc)["level"]))


def test_factor_is_likelihood_only_if_named():
    mcmc = run_mcmc(lambda: numpyro.factor("fit", -((y - sample("mean", dist.Normal())) ** 2)))
    with pytest.raises(ModelError, match="var_name: fit"):
        adapt_fit(mcmc)
    assert_matches_sampler(mcmc, -((y - get_draws(mcmc)["mean"][:, None]) ** 2), ("fit",))


@pytest.mark.parametrize("is_argument", [True, False])
def test_float32_data_is_evaluated_in_float64(is_argument):
    large_counts = jnp.asarray(counts + 10**6)

    def define_model(data=large_counts):
        sample("y", dist.Poisson(1e6 * jnp.exp(1e-4 * sample("mean", dist.Normal()))), obs=data)

    adapted = adapt_fit(run_mcmc(define_model, *[large_counts] * is_argument))
    values = adapted.log_lik(np.ones((1, 1)), np.arange(N)).values[0]
    assert_allclose(values, stats.poisson.logpmf(counts + 10**6, 1e6 * np.exp(1e-4)), atol=1e-6)


def test_new_run_invalidates_cache_and_changed_data_raises():
    mcmc = run_mcmc(define_location_model, y)
    assert adapt_fit(mcmc).variables[0].size == N
    data = x[:9].copy()
    mcmc.run(jax.random.key(1), data)
    assert adapt_fit(mcmc).variables[0].size == 9
    mcmc.run(jax.random.key(2), data)
    data += 1
    with pytest.raises(ModelError, match="changed since"):
        adapt_fit(mcmc)


def test_adapter_preserves_float32_sampling():
    data = y.copy()

    def define_model():
        sample("y", dist.Normal(data - sample("mean", dist.Normal())), obs=x)

    first = run_mcmc(define_model)
    adapted = assert_matches_sampler(first, stats.norm.logpdf(x, data - get_draws(first)["mean"][:, None]))
    assert adapted.log_lik(np.zeros((1, 1)), np.array([0])).values == pytest.approx(
        stats.norm.logpdf(x[0], y[0]), 1e-12
    )
    assert run_mcmc(define_model).get_samples()["mean"].dtype == np.float32


def test_unpickled_model_is_thread_safe_for_any_row_count():
    mcmc = run_mcmc(lambda data: define_location_model(data), y)
    adapted, points = pickle.loads(pickle.dumps(adapt_fit(mcmc))), np.linspace(-3, 3, 2001)[:, None]
    expected = stats.norm.logpdf(points[:, 0]) + stats.norm.logpdf(y, points).sum(axis=1)
    sizes = [1, 2, 700, 2001] * 3
    with ThreadPoolExecutor(3) as pool:
        for size, (values, _) in zip(sizes, pool.map(lambda size: adapted.log_prob(points[:size]), sizes), strict=True):
            assert_allclose(values, expected[:size], rtol=1e-12)


@pytest.mark.parametrize("size", [MIN_XLA_OBSERVATION_COUNT - 1, MIN_XLA_OBSERVATION_COUNT])
def test_densities_match_with_numpy_and_with_xla(size):
    data = np.resize(y, size)
    mcmc = run_mcmc(define_location_model, data)
    log_lik = stats.norm.logpdf(data, get_draws(mcmc)["mean"][:, None])
    assert_exclusion_matches(assert_matches_sampler(mcmc, log_lik), [3, 5], log_lik[:, [3, 5]].sum(axis=1))


def test_small_model_compiles_nothing_with_xla(caplog):
    def define_model():
        effects = sample("effects", dist.Normal().expand([4])) * sample("scale", dist.HalfNormal())
        sample("y", dist.Poisson(jnp.exp(X @ sample("beta", dist.Normal().expand([3])) + effects[group])), obs=counts)

    mcmc = run_mcmc(define_model)
    mcmc.get_samples(group_by_chain=True)  # NumPyro compiles a reshape
    with jax.log_compiles():
        adapted = adapt_fit(mcmc)
        for density in (adapted, adapted.exclude_columns(np.array([1]))):
            assert_gradient_matches(density, adapted.draws[0])
        assert adapted.log_lik(adapted.draws[0], np.array([1])).error is None
        assert "Compiling" not in caplog.text
        jax.jit(lambda x: x + 1)(0)
        assert "Compiling" in caplog.text


@pytest.mark.filterwarnings("error::UserWarning")
def test_run_in_float64_context_is_read_outside_it_without_warning():
    with jax.enable_x64(True):
        mcmc = run_mcmc(define_location_model, y.copy(), options={"num_chains": 2, "chain_method": "vectorized"})
    assert adapt_fit(mcmc).draws.shape == (2, 4, 1)


def test_subsampling_plate_raises():
    def define_model():
        mean = sample("mean", dist.Normal())
        with plate("row", N, subsample_size=5):
            sample("y", dist.Normal(mean), obs=numpyro.subsample(jnp.asarray(y), 0))

    mcmc = infer.MCMC(infer.HMCECS(SINGLE_STEP_HMC(define_model)), num_warmup=0, num_samples=4, progress_bar=False)
    mcmc.run(jax.random.key(0))
    with pytest.raises(ModelError, match="subsamples"):
        loomatch.loo(mcmc)


def test_mcmc_without_draws_or_model_raises():
    kernel = SINGLE_STEP_HMC(potential_fn=lambda point: point**2)
    mcmc = infer.MCMC(kernel, num_warmup=0, num_samples=4, progress_bar=False)
    with pytest.raises(InputError, match="no draws"):
        loomatch.loo(mcmc)
    mcmc.run(jax.random.key(0), init_params=jnp.ones(()))
    with pytest.raises(ModelError, match="potential function"):
        loomatch.loo(mcmc)


DATA_MODULE_SOURCE = """
import dataclasses, functools, types
import jax, numpy as np, pandas as pd

arrays = list(np.random.default_rng(0).normal(size=(13, 5)))
GLOBAL = arrays[0]
NESTED = {"slopes": [{"x": arrays[1]}]}
NAMESPACE = types.SimpleNamespace(x=arrays[2])
COLUMN = pd.DataFrame({"x": arrays[3]})["x"].to_numpy()
SUBCLASS = arrays[4].view(np.memmap)
INDICES = np.array([4, 0, 0, 2, 1])

@dataclasses.dataclass
class Predictors:
    field: np.ndarray
    class_attribute = arrays[5]

    def multiply_attributes(self, slope):
        return slope * self.field + slope * self.class_attribute

def build_closure(array):
    return lambda slope: slope * array

@functools.cache
def load_array():
    return arrays[7].copy()

def multiply_arrays(array, slope):
    return slope * array

@jax.jit
def multiply_jitted(slope):
    return slope * arrays[10]

def multiply_globals(slope):
    return sum(slope * x for x in (GLOBAL, NESTED["slopes"][0]["x"], NAMESPACE.x, COLUMN, SUBCLASS, load_array()))

FUNCTIONS = [
    multiply_globals,
    Predictors(arrays[6]).multiply_attributes,
    build_closure(arrays[8]),
    functools.partial(multiply_arrays, arrays[9]),
    multiply_jitted,
    lambda slope: jax.lax.map(lambda x: slope * x, arrays[11]),
    lambda slope: jax.grad(lambda x: (slope * x * x / 2).sum())(arrays[12]),
    lambda slope: slope * (jax.numpy.arange(5) * INDICES),
]

def compute_mean(slope):
    return sum(function(slope) for function in FUNCTIONS)
"""


@pytest.fixture
def data_module(monkeypatch):
    """An imported module, which a snapshot stores by reference, with new arrays for each test."""
    pytest.importorskip("pandas")
    module = ModuleType("numpyro_test_data")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(DATA_MODULE_SOURCE, vars(module))
    return module


def build_regression_model(data_module):
    return lambda: sample("y", dist.Normal(data_module.multiply_jitted(sample("slope", dist.Normal()))), obs=y[:5])


def assert_log_lik_matches_in_float64(adapted, predictor):
    slopes = np.array([[0.3], [-1.1]])
    expected = stats.norm.logpdf(y[:5], slopes * predictor)
    assert_allclose(adapted.log_lik(slopes, np.arange(5)).values, expected, rtol=1e-12)


@pytest.mark.parametrize("is_picklable", [True, False])
def test_arrays_shared_with_float32_run_are_evaluated_in_float64(data_module, is_picklable):
    context = nullcontext() if is_picklable else threading.Lock()

    def define_model():
        with context:
            sample("y", dist.Normal(data_module.compute_mean(sample("slope", dist.Normal()))), obs=y[:5])

    mcmc = run_mcmc(define_model)
    predictor = sum(data_module.arrays) + np.arange(5) * data_module.INDICES
    assert_log_lik_matches_in_float64(adapt_fit(mcmc), predictor)


def test_array_first_converted_by_adapter_remains_float32_for_next_run(data_module):
    define_model = build_regression_model(data_module)
    first = run_mcmc(define_model)
    # After a reload, the adapter converts the array first, and the jitted function's cache retains the conversion.
    exec(DATA_MODULE_SOURCE, vars(data_module))
    assert_log_lik_matches_in_float64(adapt_fit(first), data_module.arrays[10])
    assert_array_equal(run_mcmc(define_model).get_samples()["slope"], first.get_samples()["slope"], strict=True)


def test_guide_fitted_in_float64_context_is_sampled_in_float64(data_module):
    define_model = build_regression_model(data_module)

    def define_guide():
        sample("slope", dist.Normal(numpyro.param("location", 0.0), 0.5))

    with jax.enable_x64(True):
        svi = infer.SVI(define_model, define_guide, numpyro.optim.SGD(0.0), infer.Trace_ELBO())
        result = svi.run(jax.random.key(0), 20, progress_bar=False)
    fit = sample_guide(svi, read_source(result))
    slopes = fit.posterior["slope"][0]
    log_lik = stats.norm.logpdf(y[:5], slopes[:, None] * data_module.arrays[10]).sum(axis=1)
    expected = log_lik + stats.norm.logpdf(slopes) - stats.norm.logpdf(slopes, 0, 0.5)
    assert_allclose(fit.log_correction[0], expected, rtol=1e-12)

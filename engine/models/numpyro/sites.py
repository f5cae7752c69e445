"""Classify the entries of a NumPyro model's sites as parameters or observations."""

import math
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.interpreters.partial_eval import dce_jaxpr
from numpyro import distributions, handlers
from numpyro.distributions import constraints
from numpyro.distributions.transforms import biject_to

from ...arrays import Bools, Floats, Ints
from ...errors import ModelError
from ...observations import Observations, select_observed
from ..variables import ObservedVariable
from .interpreter import evaluate_function
lazy from ..enumeration import build_marginalization_error

ELLIPTICAL_DISTRIBUTIONS = (
    distributions.CAR,
    distributions.CirculantNormal,
    distributions.GaussianRandomWalk,
    distributions.GaussianStateSpace,
    distributions.LowRankMultivariateNormal,
    distributions.MatrixNormal,
    distributions.MultivariateNormal,
    distributions.MultivariateStudentT,
)
OUTCOME_KINDS: dict[type, Literal["categorical", "ordinal"]] = {
    distributions.CategoricalLogits: "categorical",
    distributions.CategoricalProbs: "categorical",
    distributions.OrderedLogistic: "ordinal",
}


class LatentSite(NamedTuple):
    shape: tuple[int, ...]  # constrained
    is_free: Bools  # in the unconstrained shape: the entries that the density depends on
    is_location: bool
    bounds: Ints | None = None  # (2, size), if the site is discrete


class ObservedSite(NamedTuple):
    variable: ObservedVariable
    term_shape: tuple[int, ...]
    data: Floats  # the value of `obs`, with NaN in the entries that depend on the parameters
    is_factor: bool
    is_dependent: bool


def trace_model(model: Any, values: Mapping[str, Any]) -> dict[str, Any]:
    """Trace a model whose latent sites take the constrained `values`."""

    def get_value(site: Any) -> Any:
        return values.get(site["name"]) if _is_latent(site) else None

    return dict(handlers.trace(handlers.substitute(model, substitute_fn=get_value)).get_trace())


def inspect_sites(
    model: Any, posterior: Mapping[str, Any]
) -> tuple[dict[str, LatentSite], dict[str, ObservedSite], list[str]]:
    """Trace the first and last draws.

    Return the latent sites (continuous ones first), the observed sites, and the latent and deterministic names.
    """
    trace: dict[str, Any] = {}  # contains tracers, of which only the shapes are read
    supports: dict[str, tuple[tuple[int, ...], bool]] = {}

    def evaluate_sites(draw: Mapping[str, Any]) -> dict[str, Any]:
        trace.update(trace_model(model, draw))
        _validate_trace(trace, posterior)
        for name, site in trace.items():
            if _is_latent(site) and not (support := site["fn"].support).is_discrete:
                is_real = _get_base_constraint(support) is constraints.real
                supports[name] = biject_to(support).inverse_shape(draw[name].shape), is_real
        return {name: (site["value"], _find_unmasked(site)) for name, site in trace.items() if site["type"] == "sample"}

    draws = [{name: _get_draw(values, index) for name, values in posterior.items()} for index in (0, -1)]
    first, last = evaluate_function(evaluate_sites, draws)
    latent = {}
    for name, (unconstrained_shape, is_real) in supports.items():
        is_free = np.ones(unconstrained_shape, bool)
        # `obs_mask` samples a full array and uses only its missing entries. The others have no density.
        if name.endswith("_unobserved") and name.removesuffix("unobserved") + "observed" in first:
            is_unmasked = first[name][1]
            is_free &= is_unmasked.reshape(is_unmasked.shape + (1,) * (is_free.ndim - is_unmasked.ndim))
        latent[name] = LatentSite(first[name][0].shape, is_free, is_real)
    for name in [name for name, site in trace.items() if _is_latent(site) and name not in latent]:
        shape = first[name][0].shape
        latent[name] = LatentSite(shape, np.ones(shape, bool), True, _evaluate_bounds(model, draws[0], name))

    parameters = [np.concatenate([[], *(np.ravel(values[name][0]) for name in supports)]) for values in (first, last)]
    observed = {}
    for name, site in trace.items():
        if name in first and site["is_observed"]:
            (value, is_unmasked), last_value = first[name], last[name][0]
            data = np.where(value == last_value, value, np.nan).astype(float)
            # Missing data is often imputed by substituting parameters for it.
            is_imputed = (value != last_value) & np.isin(value, parameters[0]) & np.isin(last_value, parameters[1])
            is_observed = is_unmasked & ~is_imputed.any(axis=tuple(range(-site["fn"].event_dim, 0)))
            observed[name] = _build_observed_site(site, data, is_observed)
    return latent, observed, [*latent, *(name for name, site in trace.items() if site["type"] == "deterministic")]


def _build_observed_site(site: Any, data: Floats, is_observed: Bools) -> ObservedSite:
    base = list_layers(site["fn"])[-1]
    is_factor, event_shape = isinstance(base, distributions.Unit), site["fn"].event_shape
    is_single_event = is_observed.size == 1 and 1 < data.size == math.prod(base.event_shape)
    is_dependent = bool(
        isinstance(base, ELLIPTICAL_DISTRIBUTIONS) and is_single_event and is_observed.all() and site["scale"] is None
    )
    if is_dependent:
        is_observed, event_shape = np.ones(data.shape, bool), ()
    is_observed = np.atleast_1d(is_observed)
    plates = {} if is_dependent else {frame.dim: frame.name for frame in site["cond_indep_stack"]}
    dims = tuple(plates.get(axis - is_observed.ndim, f"{site['name']}_dim_{axis}") for axis in range(is_observed.ndim))
    declared = Observations(is_observed.shape, site["name"], dims, (None,) * is_observed.ndim)
    outcomes = None if is_factor else np.broadcast_to(data, is_observed.shape + event_shape)[is_observed]
    variable = ObservedVariable(
        term_name=site["name"],
        indices=np.flatnonzero(is_observed),
        observations=select_observed(declared, is_observed),
        outcomes=None if outcomes is None or np.isnan(outcomes).any() else outcomes,
        is_observed=None if is_observed.all() else is_observed,
        is_derived=is_dependent or site["scale"] is not None or not is_observed.all(),
        outcome_kind=OUTCOME_KINDS.get(type(base)),
    )
    return ObservedSite(variable, is_observed.shape, data, is_factor, is_dependent)


def _evaluate_bounds(model: Any, draw: Mapping[str, Any], name: str) -> Ints:
    def compute_bounds(draw: Mapping[str, Any]) -> Any:
        site = trace_model(model, draw)[name]
        support = _get_base_constraint(site["fn"].support)
        if support is constraints.boolean:
            support = constraints.integer_interval(0, 1)
        if not isinstance(support, constraints.integer_interval):
            raise build_marginalization_error(name, "its support is not a finite range of integers")
        bounds = support.lower_bound, support.upper_bound
        return jnp.stack([jnp.broadcast_to(bound, jnp.shape(site["value"])).ravel() for bound in bounds])

    jitted = jax.jit(compute_bounds)
    jaxpr, is_input_used = dce_jaxpr(jitted.trace(draw).jaxpr.jaxpr, [True])
    # The jaxpr of an enumerated site, which has no draws, samples it.
    if any(is_input_used) or "random_" in str(jaxpr):
        raise build_marginalization_error(name, "its support depends on another random variable")
    return np.asarray(evaluate_function(jitted, [draw])[0], np.intp)


def _is_latent(site: Any) -> bool:
    return bool(site["type"] == "sample" and not site["is_observed"])


def _get_draw(draws: Any, index: int) -> Any:
    draw = np.asarray(draws)[index, index]
    return draw.astype(float) if draw.dtype.kind == "f" else draw


def _validate_trace(trace: Mapping[str, Any], posterior: Mapping[str, Any]) -> None:
    for name, site in trace.items():
        if _is_latent(site) and name not in posterior and not site["fn"].support.is_discrete:
            raise ModelError(f"The fit has no draws of the site {name!r}. Store every latent site when sampling.")
        if site["type"] == "plate" and site["args"][1] not in (None, site["args"][0]):
            raise ModelError(f"The plate {name!r} subsamples. Cross-validation requires the exact likelihood.")


def list_layers(distribution: Any) -> list[Any]:
    """List a distribution and its base distributions under the wrappers of plates, masks and `to_event`."""
    wrappers = distributions.MaskedDistribution, distributions.ExpandedDistribution, distributions.Independent
    return [distribution, *(list_layers(distribution.base_dist) if isinstance(distribution, wrappers) else [])]


def _find_unmasked(site: Any) -> Any:
    """Find the entries of a site's log density that are not masked."""
    is_unmasked = jnp.ones(jnp.shape(site["fn"].log_prob(site["value"])), bool)
    for layer in list_layers(site["fn"]):
        if isinstance(layer, distributions.MaskedDistribution):
            mask = jnp.broadcast_to(layer._mask, jnp.broadcast_shapes(jnp.shape(layer._mask), layer.batch_shape))
            is_unmasked &= mask.any(axis=tuple(range(layer.event_dim - site["fn"].event_dim, 0)))
    return is_unmasked


def _get_base_constraint(support: Any) -> Any:
    return _get_base_constraint(support.base_constraint) if hasattr(support, "base_constraint") else support

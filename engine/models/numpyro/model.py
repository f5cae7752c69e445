"""Bind the model of a NumPyro `MCMC` or `SVI` object to a fit."""

import weakref
from typing import Any

import jax
import numpy as np
from numpyro.infer import MCMC, DiscreteHMCGibbs

from ...errors import ModelError
from ...fit import Fit
from ..batched import BatchedDensity
from ..framework import FrameworkModel
from ..variables import select_variables, unconstrain_draws, validate_unchanged_data
from .density import NumPyroDensity
from .variational import get_svi_call
lazy from ..marginal import MarginalDensity

_densities: weakref.WeakKeyDictionary[Any, tuple[object, NumPyroDensity]] = weakref.WeakKeyDictionary()


def build_numpyro_model(inference: Any, fit: Fit, names: tuple[str, ...]) -> FrameworkModel:
    """`names` selects the likelihood sites. If it is empty, every observed site is selected."""
    if isinstance(inference, MCMC):
        density, kwargs = _get_density(inference), inference._kwargs
    else:
        model, _, args, kwargs = get_svi_call(inference, fit)
        density = NumPyroDensity(model, (args, kwargs), fit.posterior)
    sites = density.observed
    data = {name: site.data for name, site in sites.items() if not site.is_factor}
    validate_unchanged_data(fit.observed_data, data, "observed_data")
    observed = [name for name, site in sites.items() if site.variable.indices.size and not site.is_factor]
    selected = select_variables(names, observed, [name for name, site in sites.items() if site.is_factor])

    shapes = {name: site.shape for name, site in density.latent.items()}
    posterior = {name: fit.posterior[name] for name in shapes if name in fit.posterior}
    draw_shape = next(iter(posterior.values()), np.empty((1, 1))).shape[:2]
    for name, (lower, _) in density.discrete_bounds.items():
        # An enumerated site has no draws, and marginalization does not need them.
        posterior.setdefault(name, np.broadcast_to(lower.reshape(shapes[name]), draw_shape + shapes[name]))
    draws = unconstrain_draws(posterior, shapes, density.compile_transform(), density.is_location.size)
    return FrameworkModel(density, draws, [sites[name].variable for name in selected], kwargs)


def _get_density(mcmc: Any) -> NumPyroDensity:
    """Return the cached density of the latest run."""
    if mcmc.last_state is None:
        raise ModelError("The MCMC object has not been run.")
    if mcmc not in _densities or _densities[mcmc][0] is not mcmc.last_state:
        model = getattr(mcmc.sampler, "model", None)
        if model is None:
            raise ModelError(
                "The MCMC object was run on a potential function, which has no observations. "
                "Pass its draws and functions as a CallbackModel."
            )
        density = NumPyroDensity(model, (mcmc._args, mcmc._kwargs), mcmc.get_samples(group_by_chain=True))
        _check_last_state(density, mcmc)
        _densities[mcmc] = mcmc.last_state, density
    return _densities[mcmc][1]


def _check_last_state(joint: NumPyroDensity, mcmc: Any) -> None:
    """Detect changed data from the potential energy that the sampler stores for each chain's last draw."""
    values = jax.device_get(getattr(mcmc.last_state, "z", {}))  # JAX would compile each operation on its arrays
    state = mcmc.last_state.hmc_state if isinstance(mcmc.sampler, DiscreteHMCGibbs) else mcmc.last_state
    enumerated = {name: bounds[0] for name, bounds in joint.discrete_bounds.items() if name not in values}
    if not hasattr(state, "potential_energy") or 0 < len(enumerated) < len(joint.discrete_bounds):
        return
    expected = -np.atleast_1d(np.asarray(state.potential_energy))
    values = values | {name: np.tile(lower, len(expected)) for name, lower in enumerated.items()}
    arrays = [
        np.reshape(values[name], (len(expected), -1))[:, site.is_free.ravel()] for name, site in joint.latent.items()
    ]
    points = np.hstack(arrays, dtype=float)
    density: BatchedDensity = MarginalDensity(joint, points) if enumerated else joint
    actual = density.compile_log_prob(None).evaluate_points(points[:, : density.is_location.size]).values
    tolerance = 1e-3 + 1000 * np.finfo(expected.dtype).eps * np.abs(expected)
    if not (np.abs(actual - expected) <= tolerance).all():
        # Cancellation between large terms can exceed the tolerance, so measure the float32 rounding error.
        rounding_errors = joint.compute_float32_total(points) - joint.compile_total().evaluate_points(points).values
        if not (np.abs(actual - expected) <= tolerance + 10 * np.abs(rounding_errors).max()).all():
            raise ModelError(
                f"The model's log density at the last draw is {actual[0]:.6g}, but was {expected[0]:.6g} "
                "when it was sampled. The model or its data have changed since the run."
            )

"""Select the adapter for a user's model, and bind it to a fit."""

import reprlib
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Floats
from ..errors import InputError, ModelError
from ..fit import Fit, LogLik, compute_chunk_size
from .callback import BoundCallbacks, CallbackModel
from .consistency import check_model
from .framework import FrameworkModel
from .protocol import Model
lazy from .numpyro.model import build_numpyro_model
lazy from .numpyro.variational import sample_guide
lazy from .pymc.model import build_pymc_model
lazy from .stan.model import StanModel

SVI_CLASS_NAMES = {("numpyro", "SVI"), ("numpyro", "AutoGuide"), ("numpyro", "SVIRunResult")}
CHUNK_SIZE_FACTOR = 4  # a model repeats the part of its work that all observations share for each chunk


def bind_model(model: object, fit: Fit, names: tuple[str, ...]) -> tuple[Fit, Model]:
    """Adapt a user's model and check it against the fit. `names` is the user's `var_name`, and may be empty.

    The returned fit has the model's log likelihood if it stores none, or one that is invalid for cross-validation.
    """
    if _get_class_names(model) & SVI_CLASS_NAMES:
        fit = sample_guide(model, fit)
    stored_names = tuple(variable.observations.name for variable in fit.log_lik)
    adapted = adapt_model(model, fit, stored_names or names, is_explicit=bool(names))
    if isinstance(adapted, FrameworkModel):
        fit = adapted.convert_fit(fit)
    check_model(adapted, fit)
    log_lik = fit.log_lik or build_model_log_lik(adapted)
    if isinstance(adapted, FrameworkModel):
        log_lik = adapted.annotate_log_lik(log_lik)
    return replace(fit, log_lik=log_lik), adapted


def _get_class_names(model: object) -> set[tuple[str, str]]:
    return {(base.__module__.partition(".")[0], base.__name__) for base in type(model).__mro__}


def adapt_model(model: object, fit: Fit, names: tuple[str, ...] = (), *, is_explicit: bool = False) -> Model:
    """Bind a user's model to a fit and its likelihood variables. A framework is imported only if it is in use."""
    if isinstance(model, CallbackModel):
        return BoundCallbacks(model, tuple(variable.observations for variable in fit.log_lik))
    class_names = _get_class_names(model)
    if ("bridgestan", "StanModel") in class_names:
        return StanModel(model, fit, names, is_explicit=is_explicit)
    if class_names & {("pymc", "Model"), ("bambi", "Model")}:
        return build_pymc_model(model, fit, names)
    if class_names & {("numpyro", "MCMC"), *SVI_CLASS_NAMES}:
        return build_numpyro_model(model, fit, names)
    raise InputError(
        f"model={reprlib.repr(model)} is not a model. Pass loomatch.stan_model(program, data), a "
        "bridgestan.StanModel, a PyMC or Bambi model, a NumPyro MCMC or SVI object, or a loomatch.CallbackModel."
    )


def build_model_log_lik(model: Model) -> tuple[LogLik, ...]:
    """Compute the log likelihood at the model's draws on demand, for a fit that does not store one."""
    chain_count, draw_count, dimension = model.draws.shape

    complete: dict[int, Floats] = {}  # variables that were read whole, since refinement reads parts of them again

    def read_columns(offset: int, size: int, start: int, stop: int) -> Floats:
        if offset in complete:
            return complete[offset][..., start:stop]
        values, error = model.log_lik(model.draws.reshape(-1, dimension), np.arange(offset + start, offset + stop))
        if error is not None:
            raise ModelError(f"The model cannot compute the log likelihood at the fit's own draws: {error}")
        values = values.reshape(chain_count, draw_count, -1)
        return complete.setdefault(offset, values) if stop - start == size else values

    variables, offset, chunk_size = [], 0, CHUNK_SIZE_FACTOR * compute_chunk_size(chain_count * draw_count)
    for observations in model.variables:
        outcomes = None if model.outcomes is None else model.outcomes[offset : offset + observations.size]
        read = partial(read_columns, offset, observations.size)
        variables.append(LogLik(chain_count, draw_count, observations, read, chunk_size, outcomes=outcomes))
        offset += observations.size
    return tuple(variables)

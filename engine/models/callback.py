"""A model given as Python functions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from ..errors import InputError, ModelError, ShapeError
from ..observations import Observations
from ..validation import to_float_array, validate_finite, validate_integer
from .batched import CACHE_VALUE_COUNT
from .chunks import evaluate_in_chunks
from .protocol import Evaluation, Model, concatenate_evaluations


class CallbackModel:
    """A model given by its unconstrained draws and by functions of (rows, P) points.

    Parameters
    ----------
    draws : array_like
        Posterior draws on the unconstrained scale, as (draw, P) or (chain, draw, P).
    log_prob : callable
        ``log_prob(x)`` is the log posterior density with its Jacobian, up to a constant: one value a row.
    log_lik_i : callable
        ``log_lik_i(x, i)`` is the log likelihood of observation ``i``, counted from 0 in C order: one value a row.
    gradient : callable, optional
        ``gradient(x)`` is the (rows, P) gradient of `log_prob`. The default is finite differences.
    n_obs : int, optional
        The number of observations. With it, the model can be the source of its own log likelihood.
    unbounded : array_like of bool, optional
        Which coordinates are locations, as opposed to transformed scales. The default is all of them.
    thread_safe : bool, default False
        Whether several threads may call the functions concurrently.
    """

    def __init__(
        self,
        draws: ArrayLike,
        log_prob: Callable[[Floats], ArrayLike],
        log_lik_i: Callable[[Floats, int], ArrayLike],
        gradient: Callable[[Floats], ArrayLike] | None = None,
        *,
        n_obs: int | None = None,
        unbounded: ArrayLike | None = None,
        thread_safe: bool = False,
    ) -> None:
        self.draws = validate_finite(to_float_array(draws, "draws"), "draws")
        if self.draws.ndim not in (2, 3) or not self.draws.size:
            raise ShapeError(f"draws must be (draw, P) or (chain, draw, P), but has shape {self.draws.shape}.")
        if not (callable(log_prob) and callable(log_lik_i) and (gradient is None or callable(gradient))):
            raise InputError("log_prob, log_lik_i and gradient must be functions.")
        dimension = self.draws.shape[-1]
        self.unbounded = np.ones(dimension, bool) if unbounded is None else np.asarray(unbounded)
        if self.unbounded.shape != (dimension,) or self.unbounded.dtype != bool:
            raise ShapeError(f"unbounded must hold one Boolean for each of the {dimension} parameters.")
        self.log_prob, self.log_lik_i, self.gradient = log_prob, log_lik_i, gradient
        self.n_obs, self.thread_safe = None if n_obs is None else validate_integer(n_obs, "n_obs", 1), thread_safe


class BoundCallbacks(Model):
    """A `CallbackModel` bound to the likelihood variables that a fit stores."""

    def __init__(self, callbacks: CallbackModel, stored: tuple[Observations, ...]) -> None:
        if callbacks.n_obs is None and not stored:
            raise InputError("There is no log likelihood. Pass it as the source, or give CallbackModel its n_obs=.")
        self._callbacks = callbacks
        self.draws = callbacks.draws.reshape(-1, *callbacks.draws.shape[-2:])
        self.is_location, self.thread_safe = callbacks.unbounded, callbacks.thread_safe
        self.gains_from_threads = callbacks.thread_safe  # the user chose threads
        is_consistent = callbacks.n_obs in (None, sum(variable.size for variable in stored))
        self.variables = stored if is_consistent else (Observations((callbacks.n_obs or 0,)),)
        # A function of all the data makes (rows, N) temporaries, which are much faster if they stay in the cache.
        self._chunk_size = max(CACHE_VALUE_COUNT // sum(variable.size for variable in self.variables), 64)

    @property
    def has_gradient(self) -> bool:
        return self._callbacks.gradient is not None

    def log_prob(self, points: Floats) -> Evaluation:
        function = partial(_call_checked, "log_prob", self._callbacks.log_prob, ())
        return evaluate_in_chunks(function, points, (), self._chunk_size, "log_prob")

    def gradient(self, points: Floats) -> Evaluation:
        assert self._callbacks.gradient is not None
        function = partial(_call_checked, "gradient", self._callbacks.gradient, points.shape[1:])
        return evaluate_in_chunks(function, points, points.shape[1:], self._chunk_size, "gradient")

    def log_lik(self, points: Floats, columns: Ints) -> Evaluation:
        def evaluate_columns(source: Floats, *, copy: bool) -> Evaluation:
            call = partial(_call_checked, "log_lik_i", self._callbacks.log_lik_i, (), copy=copy)
            evaluations = [
                evaluate_in_chunks(partial(call, arguments=(column,)), source, (), len(source), "log_lik_i")
                for column in columns.tolist()
            ]
            return concatenate_evaluations(evaluations, np.column_stack)

        # A copy of the points for each of many columns could cost more than the calls, so they first share one.
        if len(columns) > 1:
            evaluation = evaluate_columns(shared := points.copy(), copy=False)
            if np.array_equal(shared, points, equal_nan=True):
                return evaluation
        return evaluate_columns(points, copy=True)


def _call_checked(
    name: str,
    function: Callable[..., Any],
    shape: tuple[int, ...],
    points: Floats,
    *,
    arguments: tuple[int, ...] = (),
    copy: bool = True,
) -> Floats:
    """The function may modify its argument, so by default it gets a copy."""
    values = function(points.copy() if copy else points, *arguments)
    if np.shape(values) != (len(points), *shape):
        raise ModelError(
            f"{name} must return shape {(len(points), *shape)} for points of shape {points.shape}, "
            f"but returned shape {np.shape(values)}."
        )
    return to_float_array(values, f"The result of {name}")

"""The values to average: stored at the fit's draws, or computed by the model at any point."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...arrays import AnyArray, Floats, Ints
from ...errors import InputError, ModelError, NonFiniteError, ShapeError
from ...fit import Fit, LogLik, compute_chunk_size
from ...models.callback import BoundCallbacks
from ...models.protocol import Model
from ...sources.variables import LazyArrays
from ...splits import get_chunk_size
from ...validation import to_float_array

# The name of the unconstrained parameters of a `CallbackModel`, which has no others.
CALLBACK_PARAMETER_NAME = "x"

type Variables = Mapping[str, Floats]


class Evaluator(NamedTuple):
    evaluate: Callable[..., Floats]  # (points, elements, rng) to (point, element)
    is_random: bool = True
    is_joint: bool = False  # whether the elements must be simulated in one call
    has_count: bool = False  # whether `evaluate` takes a `count` of consecutive draws for each point

    def simulate_replicates(self, points: Floats, elements: Ints, rng: np.random.Generator, count: int) -> Floats:
        if self.has_count:
            return self.evaluate(points, elements, rng, count)
        return self.evaluate(points.repeat(count, axis=0), elements, rng)


class Quantity(NamedTuple):
    name: str
    shape: tuple[int, ...]  # of one draw; elements are indexed in C order
    read: Callable[[Ints, np.random.Generator], AnyArray]  # (elements, rng) to (chain, draw, element)
    evaluator: Evaluator | None = None

    @property
    def size(self) -> int:
        return math.prod(self.shape)


def read_columns(array: LogLik, columns: Ints) -> AnyArray:
    """Read columns in any order as (chain, draw, column), holding at most one other chunk in memory."""
    if (np.diff(columns) == 1).all():
        return array.read(int(columns[0]), int(columns[-1]) + 1)
    values, chunk_indices = np.empty((array.chains, array.draws, len(columns))), columns // get_chunk_size(array)
    for chunk_index in np.unique(chunk_indices):
        selected = columns[is_selected := chunk_indices == chunk_index]
        values[..., is_selected] = array.read(int(selected.min()), int(selected.max()) + 1)[
            ..., selected - selected.min()
        ]
    return values


def build_stored_quantity(name: str, array: LogLik, draw_count: int, indices: Ints | None = None) -> Quantity:
    """`indices` has the stored column of each element, if they differ."""
    if array.n_draws != draw_count:
        raise ShapeError(f"{name} has {array.n_draws:,} draws, but the log likelihood has {draw_count:,}.")

    @np.errstate(invalid="ignore")
    def read_elements(elements: Ints, rng: np.random.Generator) -> AnyArray:
        columns = elements if indices is None else indices[elements]
        values = read_columns(array, columns)
        if values.dtype.kind == "f" and not (is_finite := np.isfinite(values.sum(axis=(0, 1), dtype=float))).all():
            index = array.observations.get_coordinates(columns[is_finite.argmin()])
            raise NonFiniteError(f"{name} contains NaN or an infinity{f' at {list(index)}' if index else ''}.")
        return values

    return Quantity(name, array.observations.shape if indices is None else indices.shape, read_elements)


def build_model_quantity(name: str, shape: tuple[int, ...], model: Model, evaluator: Evaluator) -> Quantity:
    def read_elements(elements: Ints, rng: np.random.Generator) -> AnyArray:
        values = evaluator.evaluate(model.draws.reshape(-1, model.draws.shape[2]), elements, rng)
        if not np.isfinite(values).any(axis=0).all():
            raise ModelError(f"The model gives no finite value of {name} at the fit's own draws.")
        return values.reshape(*model.draws.shape[:2], -1)

    return Quantity(name, shape, read_elements, evaluator)


def list_variable_names(fit: Fit, model: Model | None) -> list[str]:
    return [CALLBACK_PARAMETER_NAME] if isinstance(model, BoundCallbacks) else list(fit.posterior)


def compute_variables(model: Model, points: Floats, names: Sequence[str], rng: np.random.Generator) -> Variables:
    if isinstance(model, BoundCallbacks) and set(names) <= {CALLBACK_PARAMETER_NAME}:
        return {CALLBACK_PARAMETER_NAME: points.copy()}
    return model.constrain(points, names, rng)


def load_variables(fit: Fit, model: Model | None, names: Sequence[str], seed: int) -> LazyArrays:
    """Return the variables at the fit's draws as (S, *shape) arrays, each loaded when it is first used."""

    def load_variable(name: str) -> Floats:
        if name in fit.posterior:
            values = fit.posterior[name]
            return np.array(values).reshape(-1, *values.shape[2:])  # a copy, since a user's function may modify it
        if model is None:
            raise InputError(f"The fit has no variable {name!r}. It has {', '.join(fit.posterior) or 'none'}.")
        points = model.draws.reshape(-1, model.draws.shape[2])
        return compute_variables(model, points, (name,), np.random.default_rng(seed))[name]

    return LazyArrays({name: partial(load_variable, name) for name in names})


def call_function(function: Callable[[Variables], Any], variables: Variables, row_count: int) -> Floats:
    values = to_float_array(function(variables), "The result of function")
    if values.shape[:1] != (row_count,) or not values.size:
        raise ShapeError(
            f"function receives arrays whose first axis has {row_count} draws, and must return such an array, but "
            f"returned shape {values.shape}."
        )
    return values


def build_evaluator(
    function: Callable[[Variables], Any], names: Sequence[str], size: int, fit: Fit, model: Model | None
) -> Evaluator | None:
    """Evaluate a function of named variables through the model, if the model reproduces those that the fit stores."""
    if model is None or not names:
        return None
    with suppress(ModelError):
        points = model.draws[0, :8]
        first, second = (compute_variables(model, points, names, np.random.default_rng(seed)) for seed in (0, 1))
        fixed_names = [name for name in names if np.array_equal(first[name], second[name], equal_nan=True)]
        for name in fit.posterior.keys() & fixed_names:
            stored = fit.posterior[name][0, :8]
            tolerance = 1e-2 * np.abs(stored).max(initial=0)  # the stored draws may be rounded
            if stored.shape != first[name].shape or (np.abs(first[name] - stored) > tolerance).any():
                return None
        return Evaluator(
            partial(_evaluate_function, function, tuple(names), size, model), len(fixed_names) < len(names)
        )
    return None


def _evaluate_function(
    function: Callable[[Variables], Any],
    names: Sequence[str],
    size: int,
    model: Model,
    points: Floats,
    elements: Ints,
    rng: np.random.Generator,
) -> Floats:
    def evaluate_chunk(chunk: Floats) -> Floats:
        values = call_function(function, compute_variables(model, chunk, names, rng), len(chunk))
        return values.reshape(len(chunk), -1)[:, elements]

    chunk_size = compute_chunk_size(4 * size)
    return np.concatenate(list(map(evaluate_chunk, np.split(points, range(chunk_size, len(points), chunk_size)))))

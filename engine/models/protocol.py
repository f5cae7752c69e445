"""The interface between the estimators and a model."""

import timeit
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..errors import ModelError
from ..observations import Observations

TIMED_ROW_COUNT, MIN_THREADED_ROW_SECONDS = 64, 1e-5


class Evaluation(NamedTuple):
    """Values with one row a point. A row at which the model raised is NaN, and `error` is the first message."""

    values: Floats
    error: str | None = None


def concatenate_evaluations(
    evaluations: Sequence[Evaluation], concatenate: Callable[[list[Floats]], Floats] = np.concatenate
) -> Evaluation:
    errors = (error for _, error in evaluations if error is not None)
    return Evaluation(concatenate([values for values, _ in evaluations]), next(errors, None))


class Density(Protocol):
    """An unnormalized density on the unconstrained scale. Points are the rows of a float64 (rows, P) array."""

    def log_prob(self, points: Floats) -> Evaluation:
        """The log density with its Jacobian, up to a constant: (rows,)."""

    def gradient(self, points: Floats) -> Evaluation:
        """The gradient of `log_prob`: (rows, P)."""


class Model(Density, ABC):
    """The posterior density and the likelihood terms of one fit.

    A call may have any number of rows. A model pickles, so that it can be sent to an executor's workers.
    """

    # The fit's draws as (chain, draw, P).
    draws: Floats
    # For each coordinate, whether it is a parameter declared without a transform, as opposed to a scale.
    is_location: Bools
    # The selected likelihood variables. Their values, each in C order and concatenated, are the model's columns.
    variables: tuple[Observations, ...]
    # Whether threads may call the model concurrently.
    thread_safe: bool
    # Whether the columns' terms add up to the likelihood. If not, each is conditional on all the other outcomes.
    factorizes: bool = True
    # The outcome that each column predicts, as (columns, ...) values, if the model knows them.
    outcomes: Floats | None = None
    # The columns whose outcomes set a parameter's declared bound, which hides part of their held-out posterior.
    bounding_columns: Ints = np.empty(0, np.intp)
    # Sentences for the result's summary that say how the likelihood was derived, and sentences for its warnings.
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def has_gradient(self) -> bool:
        return True

    @cached_property
    def gains_from_threads(self) -> bool:
        """Whether many small calls finish sooner on several threads. A cheap model's only contend for the GIL."""
        if not self.thread_safe:
            return False
        points = self.draws[0, :TIMED_ROW_COUNT]
        seconds = min(timeit.repeat(lambda: self.log_prob(points), repeat=3, number=1))
        return seconds > MIN_THREADED_ROW_SECONDS * len(points)

    @abstractmethod
    def log_lik(self, points: Floats, columns: Ints) -> Evaluation:
        """The pointwise log likelihood, with all its constants: (rows, len(columns))."""

    def joint_log_lik(self, points: Floats, columns: Ints) -> Evaluation:
        """`log p(y_columns | the other outcomes, point)`: (rows,). A model that does not factorize overrides it."""
        values, error = self.log_lik(points, columns)
        return Evaluation(values.sum(axis=1), error)

    def exclude_columns(self, columns: Ints) -> Density | None:
        """The density `log_prob - joint_log_lik`, with exactly that constant, or None if the model cannot build it.

        It does not evaluate the excluded terms, so it is also defined outside their support.
        """
        return None

    def predict(self, points: Floats, columns: Ints, rng: np.random.Generator, count: int = 1) -> Evaluation:
        """`count` consecutive joint draws of the outcomes a point, given the others: (draws, *outcomes[columns].shape).

        Raises `ModelError`, with the cause, if the model cannot simulate these columns.
        """
        raise ModelError("The model cannot simulate its outcomes.")

    def constrain(self, points: Floats, names: Sequence[str], rng: np.random.Generator) -> Mapping[str, Floats]:
        """The named variables as (rows, *shape) arrays, NaN where the model raises. No `names` selects the parameters.

        A name may also be a transformed parameter, a generated quantity or a deterministic variable. Raises
        `ModelError`, with the available names, if one is unknown.
        """
        raise ModelError("The model cannot compute its named variables.")

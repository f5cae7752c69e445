"""Small problems with exact answers, bound to the engine's internal types, for the cases that run one component."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np
lazy from scipy import special

import loomatch
from loomatch.arrays import Floats, Ints
from loomatch.estimators.refinement.posterior import Posterior
from loomatch.models.binding import build_model_log_lik
from loomatch.models.callback import BoundCallbacks
from loomatch.models.protocol import Evaluation
from loomatch.parallel.tasks import Deadline
from loomatch.reference.problems.latent import Centred, NonCentred
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance, UnknownVariance
from loomatch.splits import Splits, combine_variables

# Correlated predictors on scales from 0.02 to 30.
_PREDICTORS = (Random(1).normal(7, 3) + Random(2).normal(7, 1)) * [0.02, 1, 30]
REGRESSION = KnownVariance(_PREDICTORS, 3 + 2 * Random(3).normal(7), prior_sd=100)
SCALED_REGRESSION = UnknownVariance(_PREDICTORS, REGRESSION.y, prior_sd=100)
WIDE_REGRESSION = KnownVariance(
    Random(4).normal(12, 14) * np.geomspace(0.2, 3, 14), 3 * Random(5).normal(12), prior_sd=1
)
_LATENT_DATA = np.array([-2, -1.5, -0.5, 0.5, 1, 2.5, 3.5, 4]), 0.3 + 0.4 * Random(7).uniform(8)
CENTRED, NON_CENTRED = Centred(*_LATENT_DATA), NonCentred(*_LATENT_DATA)
# Four groups of three observations, each with its own intercept and slope, and a common intercept.
GROUPS = np.arange(12) // 3
_GROUP_PREDICTORS = np.column_stack([np.kron(np.eye(4), np.vander([-1.0, 0.5, 2], 2)), np.ones(12)])
GROUPED_REGRESSION = KnownVariance(_GROUP_PREDICTORS.astype(float), 3 * Random(8).normal(12), prior_sd=3)
# Evenly spaced quantiles of a standard normal, in random order, for up to 12 coordinates.
NORMALS = special.ndtri((Random(1).uniform(1000, 12).argsort(axis=0) + 0.5) / 1000)


class CountingModel(loomatch.CallbackModel):
    """A reference problem as callbacks. `row_count` is the number of points at which its densities were evaluated."""

    def __init__(self, problem: Any, draws: Floats | None = None, *, has_gradient: bool = True) -> None:
        self.row_count = 0
        is_generated = hasattr(problem, "observation_count")
        if draws is None:
            draws = (problem.draws if is_generated else problem.draws(1, 0.2))[:, :250]
        super().__init__(
            draws,
            self._count_rows(problem.log_prob),
            problem.log_lik_i,
            self._count_rows(problem.gradient) if has_gradient and problem.gradient else None,
            n_obs=problem.observation_count if is_generated else problem.n_obs,
            unbounded=problem.is_location if is_generated else problem.unbounded,
        )

    def _count_rows(self, function: Callable[[Floats], Floats]) -> Callable[[Floats], Floats]:
        def evaluate_points(points: Floats) -> Floats:
            self.row_count += len(points)
            return function(points)

        return evaluate_points


def bind_posterior(callbacks: loomatch.CallbackModel) -> tuple[Posterior, Splits]:
    model = BoundCallbacks(callbacks, ())
    posterior = Posterior.from_model(model, np.arange(model.draws[..., 0].size), Deadline(), 0)
    return posterior, combine_variables(build_model_log_lik(model), None)


def exclude_terms(problem: Any, *indices: int) -> Callable[[Floats], Floats]:
    """Return the log density of the posterior without the observations at `indices`."""
    return lambda x: problem.log_prob(x) - sum(problem.log_lik_i(x, index) for index in indices)


def compute_normal_log_prob(x: Floats) -> Floats:
    return np.asarray(-(x**2 + np.log(2 * np.pi)).sum(axis=1) / 2)


def build_normal_model(
    log_lik: Any, log_prob: Any = compute_normal_log_prob, draws: Floats = NORMALS[:, :1], **options: Any
) -> Any:
    return loomatch.CallbackModel(draws, log_prob, log_lik, n_obs=2, **options)


def enable_exclusion(is_enabled: bool = True) -> AbstractContextManager[Any]:
    """Let callback models omit terms, as the frameworks' models can. Each term must be quadratic."""

    def exclude_columns(model: BoundCallbacks, columns: Ints) -> Any:
        def compute_log_prob(x: Floats) -> Evaluation:
            return Evaluation(model.log_prob(x).values - model.joint_log_lik(x, columns).values)

        def compute_gradient(x: Floats) -> Evaluation:
            nodes = x[:, None] + np.multiply.outer([1, -1], np.eye(x.shape[1]))[:, None]
            above, below = model.joint_log_lik(nodes.reshape(-1, x.shape[1]), columns).values.reshape(2, *x.shape)
            return Evaluation(model.gradient(x).values - (above - below) / 2)

        return SimpleNamespace(log_prob=compute_log_prob, gradient=compute_gradient)

    return patch.object(BoundCallbacks, "exclude_columns", exclude_columns) if is_enabled else nullcontext()

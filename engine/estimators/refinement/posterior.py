"""The posterior draws with their moments, and derivatives of the model in units of their standard deviations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...models.protocol import Model
from ...numerics.derivatives import compute_jacobian, zero_non_finite
from ...numerics.hmc import estimate_axes
from ...numerics.resampling import build_stratified_order
from ...parallel.tasks import Deadline
from .. import tuning
from ..target import NO_COLUMNS, LeaveOutTarget

COARSE_STEP, FINE_STEP = 1e-4, 1e-6  # for derivatives that are differentiated again, and for those that are not


@dataclass(frozen=True)
class Posterior:
    target: LeaveOutTarget
    draws: Floats  # (S, P)
    draw_indices: Ints  # of `draws` among the fit's, which differ if those were resampled
    order: Ints  # in which to use the draws
    mean: Floats
    std: Floats
    axes: Floats  # a square root of the covariance: (P, P), or (P,) if diagonal
    is_location: Bools
    seed: int
    is_log_concave: bool = False  # in the locations, and also without any one split

    @classmethod
    def from_model(cls, model: Model, draw_indices: Ints, deadline: Deadline, seed: int) -> Self:
        draws = model.draws.reshape(-1, model.draws.shape[2])[draw_indices]
        target, std = LeaveOutTarget(model, deadline, NO_COLUMNS), draws.std(axis=0)
        order, std = build_stratified_order(len(draws)), np.where(std > 0, std, 1)
        return cls(
            target, draws, draw_indices, order, draws.mean(axis=0), std, estimate_axes(draws), model.is_location, seed
        )

    def leave_out(self, columns: Ints) -> Self:
        return replace(self, target=replace(self.target, columns=columns))

    @property
    def dimension(self) -> int:
        return len(self.mean)

    @property
    def covariance(self) -> Floats:
        return self.axes**2 if self.axes.ndim == 1 else self.axes.T @ self.axes

    @property
    def reference_points(self) -> Floats:
        """A few draws at which derivatives are averaged."""
        return self.draws[self.order[-tuning.REFERENCE_POINT_COUNT :]]

    def compute_scaled_gradient(self, points: Floats, coordinates: Ints, step: float = COARSE_STEP) -> Floats:
        """The (point, coordinate) gradient of the log posterior density."""
        if not self.target.model.has_gradient:
            return compute_jacobian(self.target.log_prob, points, coordinates, self.std, step)[..., 0]
        gradient = self.target.evaluate_checked(self.target.model.gradient, points).values
        return zero_non_finite(gradient[:, coordinates] * self.std[coordinates])

    def compute_scaled_scores(self, points: Floats, coordinates: Ints, split_columns: Sequence[Ints]) -> Floats:
        """The (point, coordinate, split) gradient of the log likelihood."""
        return compute_jacobian(
            lambda x: self.target.compute_split_log_lik(x, split_columns), points, coordinates, self.std, COARSE_STEP
        )

    def compute_scaled_precision(self, points: Floats, coordinates: Ints) -> Floats:
        """The (point, coordinate, coordinate) negative Hessian of the log posterior density."""
        hessian = compute_jacobian(
            lambda x: self.compute_scaled_gradient(x, coordinates), points, coordinates, self.std, COARSE_STEP
        )
        hessian += hessian.mT.copy()
        hessian *= -0.5
        return hessian

    def compute_gradient(self, points: Floats) -> Floats:
        """The gradient of the log posterior density, in the model's own units."""
        if self.target.model.has_gradient:
            return zero_non_finite(self.target.evaluate_checked(self.target.model.gradient, points).values)
        return self.compute_scaled_gradient(points, np.arange(self.dimension), FINE_STEP) / self.std

    def compute_held_out_gradient(self, points: Floats, basis: Floats | None = None) -> Floats:
        """The gradient without the target's columns. `basis` has orthonormal rows that span their scaled scores."""
        target, coordinates = self.target, np.arange(self.dimension)
        if target.excluded is not None and target.model.has_gradient:
            return zero_non_finite(target.evaluate_checked(target.excluded.gradient, points).values)
        if basis is None:
            return (
                compute_jacobian(target.compute_held_out_log_prob, points, coordinates, self.std, FINE_STEP)[..., 0]
                / self.std
            )
        # Central differences, since the score of a precise observation dwarfs the gradient that remains without it.
        perturbations = COARSE_STEP * np.vstack([basis, -basis]) * self.std
        log_lik = target.log_lik((points[:, None] + perturbations).reshape(-1, self.dimension)).reshape(
            len(points), 2, -1
        )
        score = zero_non_finite(log_lik[:, 0] - log_lik[:, 1]) / (2 * COARSE_STEP) @ basis
        gradient: Floats = self.compute_gradient(points) - score / self.std
        return gradient

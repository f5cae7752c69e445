"""Directions in the locations that depend on each draw's scale parameters.

With non-centred effects, a latent process or a shrinkage prior, the direction that moves one prediction alone depends
on the scales. A line keeps the scales constant, so its direction may depend on them, but not on the draw's locations.
The precision is therefore computed near the conditional mode of the locations, which depends on the scales alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...numerics.derivatives import multiply_rows
from ...numerics.optimization import solve_conjugate_gradients
from .directions import Block
from .posterior import COARSE_STEP, Posterior

MAX_ITERATIONS, MAX_BACKTRACKS = 15, 8
CONVERGENCE_TOLERANCE = 0.1  # about twice the remaining increase of the log density
DIFFERENCE_STEP = 0.01
CHUNK_DRAWS = 12  # whose precision matrices are held at once


@dataclass(frozen=True)
class ConditionalDirections:
    posterior: Posterior
    locations: Block

    def compute_directions(self, points: Floats, split_columns: Sequence[Ints]) -> NDArray[np.float32]:
        """(split, point, location) directions in scaled units. Any direction is valid, so float32 suffices."""
        return self._solve_directly(self._find_conditional_modes(points), split_columns)

    def compute_split_directions(self, points: Floats, held_out: Posterior) -> NDArray[np.float32]:
        """The (point, location) directions of one split, for which conjugate gradients cost less than a Hessian."""
        coordinates, modes = self.locations.coordinates, self._find_conditional_modes(points)
        directions = np.full((len(points), len(coordinates)), np.nan, np.float32)
        if held_out.target.excluded is not None and held_out.target.model.has_gradient:
            gradients = self.posterior.compute_scaled_gradient(modes, coordinates)
            scores = gradients - (held_out.compute_held_out_gradient(modes) * self.posterior.std)[:, coordinates]

            def multiply_precision(rows: Ints, vectors: Floats) -> Floats:
                steps = COARSE_STEP / np.linalg.norm(vectors, axis=1, keepdims=True)
                shifted = modes[rows] + self.expand_directions(steps * vectors)
                products: Floats = (
                    gradients[rows] - self.posterior.compute_scaled_gradient(shifted, coordinates)
                ) / steps
                return products

            steps = solve_conjugate_gradients(multiply_precision, scores, len(coordinates) // 2)
            directions[:] = steps / np.sqrt(np.vecdot(steps, scores))[:, None]
        for rows in batched(np.flatnonzero(~np.isfinite(directions).all(axis=1)), CHUNK_DRAWS, strict=False):
            directions[[*rows]] = self._solve_directly(modes[[*rows]], [held_out.target.columns])[0]
        return directions

    def _solve_directly(self, modes: Floats, split_columns: Sequence[Ints]) -> NDArray[np.float32]:
        coordinates = self.locations.coordinates
        scores = self.posterior.compute_scaled_scores(modes, coordinates, split_columns)
        precision = self.posterior.compute_scaled_precision(modes, coordinates)
        precision += COARSE_STEP**2 * np.eye(len(coordinates))
        steps = np.linalg.solve(precision, scores)
        steps /= np.sqrt(np.abs((steps * scores).sum(axis=1, keepdims=True)))
        # Where the likelihood is flat, every direction is equally good.
        return np.where(np.isfinite(steps), steps, len(coordinates) ** -0.5).transpose(2, 0, 1).astype(np.float32)

    def expand_directions(self, directions: NDArray[np.floating]) -> Floats:
        """Convert scaled directions in the locations to the model's coordinates."""
        expanded = np.zeros((len(directions), self.posterior.dimension))
        expanded[:, self.locations.coordinates] = directions
        return expanded * self.posterior.std

    def _find_conditional_modes(self, points: Floats) -> Floats:
        """Nonlinear conjugate gradients from one fixed start. It need not converge, only ignore the locations."""
        coordinates, covariance = self.locations
        points = points.copy()
        points[:, coordinates] = self.posterior.mean[coordinates]
        log_densities = self.posterior.target.log_prob(points)
        search_direction, previous_gradient = np.zeros((2, len(points), len(coordinates)))
        modes, rows, previous_norm = points.copy(), np.arange(len(points)), np.full(len(points), np.inf)
        for _ in range(MAX_ITERATIONS):
            gradient = self.posterior.compute_scaled_gradient(points, coordinates)
            preconditioned = multiply_rows(gradient, covariance)
            polak_ribiere = np.fmax(np.vecdot(preconditioned, gradient - previous_gradient) / previous_norm, 0)
            search_direction = preconditioned + polak_ribiere[:, None] * search_direction
            norm = np.vecdot(preconditioned, gradient)
            if not (is_active := norm >= CONVERGENCE_TOLERANCE).any():
                break
            rows, points, log_densities, search_direction, previous_gradient, previous_norm = (
                each[is_active] for each in (rows, points, log_densities, search_direction, gradient, norm)
            )
            unit = np.nan_to_num(search_direction / np.linalg.norm(search_direction, axis=1, keepdims=True))
            self._run_line_search(points, log_densities, previous_gradient, unit)
            modes[rows] = points
        return modes

    def _run_line_search(self, points: Floats, log_densities: Floats, gradient: Floats, unit: Floats) -> None:
        """Take a Newton step along each `unit` vector, with backtracking. Updates `points` and `log_densities`."""
        steps = self.expand_directions(unit)
        shifted = self.posterior.compute_scaled_gradient(points + DIFFERENCE_STEP * steps, self.locations.coordinates)
        curvature = np.abs(np.vecdot(gradient - shifted, unit)) / DIFFERENCE_STEP
        steps *= np.nan_to_num(np.vecdot(gradient, unit) / curvature)[:, None]
        rows = np.arange(len(points))
        for backtrack in range(MAX_BACKTRACKS):
            trial = points[rows] + steps[rows] / 3**backtrack
            values = self.posterior.target.log_prob(trial)
            is_better = values >= log_densities[rows] - 1e-6
            points[rows[is_better]], log_densities[rows[is_better]] = trial[is_better], values[is_better]
            if not (rows := rows[~is_better]).size:
                break

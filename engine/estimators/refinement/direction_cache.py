"""Share the cost of conditional directions.

One precision matrix at a draw serves every split. With few scales, the directions are computed at a few dozen draws
and interpolated between them.
"""

import threading
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...numerics.interpolation import fit_interpolant
from ...numerics.resampling import select_farthest_points
from .. import tuning
from .conditional_directions import CHUNK_DRAWS, ConditionalDirections
from .directions import Geometry
from .lines import DirectionField
from .posterior import Posterior

MAX_CACHED_VALUES = 2**26


class DirectionCache:
    """The directions of all splits at the draws `rows`, computed on first use."""

    def __init__(
        self, conditional: ConditionalDirections, rows: Ints, split_columns: Sequence[Ints], scales: Ints | None
    ) -> None:
        self.conditional, self.rows, self.split_columns = conditional, rows, split_columns
        self.scales = scales  # the coordinates to interpolate in, if any
        self._chunks: dict[int, NDArray[np.float32]] = {}
        self._locks = [threading.Lock() for _ in range(0, len(rows), CHUNK_DRAWS)]

    def __reduce__(self) -> tuple[Any, ...]:
        return DirectionCache, (self.conditional, self.rows, self.split_columns, self.scales)

    def get_field(self, position: int, held_out: Posterior) -> DirectionField:
        """Return the directions of the split at `position` in `split_columns`, which `held_out` leaves out."""
        if self.scales is None:
            return partial(self._compute_exact, position, held_out)
        return self._build_interpolated(position)

    def _compute_exact(self, position: int, held_out: Posterior, points: Floats, start: int | None) -> Floats:
        if start is not None and start + len(points) <= len(self.rows):
            return self._read_cached(position, start, start + len(points))
        return self.conditional.expand_directions(self.conditional.compute_split_directions(points, held_out))

    def _build_interpolated(self, position: int) -> DirectionField:
        posterior, directions = self.conditional.posterior, self._read_cached(position, 0, len(self.rows))
        # The direction of increasing likelihood changes sign with the residual.
        directions *= np.where(directions / posterior.std @ (directions[0] / posterior.std) < 0, -1, 1)[:, None]
        knots = (posterior.draws[self.rows] / posterior.std)[:, self.scales]
        interpolate = fit_interpolant(knots, directions)
        return lambda points, start: interpolate((points / posterior.std)[:, self.scales])

    def _read_cached(self, position: int, start: int, stop: int) -> Floats:
        """Return the directions at the draws `rows[start:stop]`."""
        indices = range(start // CHUNK_DRAWS, -(-stop // CHUNK_DRAWS))
        for blocking in (False, True):  # first the chunks that no other thread is computing
            for index in indices:
                if index not in self._chunks and self._locks[index].acquire(blocking=blocking):
                    try:
                        if index not in self._chunks:
                            points = self.conditional.posterior.draws[self.rows[index * CHUNK_DRAWS :][:CHUNK_DRAWS]]
                            self._chunks[index] = self.conditional.compute_directions(points, self.split_columns)
                    finally:
                        self._locks[index].release()
        directions = np.concatenate([self._chunks[index][position] for index in indices])
        return self.conditional.expand_directions(directions[start % CHUNK_DRAWS :][: stop - start])


def build_direction_cache(geometry: Geometry, split_columns: Sequence[Ints]) -> DirectionCache | None:
    """Return None if the model has no scales, or if the directions would cost too much."""
    posterior, locations = geometry.posterior, geometry.blocks[0].coordinates
    scales = np.setdiff1d(np.flatnonzero(np.ptp(posterior.draws, axis=0)), locations)
    max_locations = tuning.MAX_CONDITIONAL_LOCATIONS_WITHOUT_GRADIENT
    if posterior.target.model.has_gradient:
        max_locations = tuning.MAX_CONDITIONAL_LOCATIONS
    max_draws = min(tuning.MAX_CONDITIONAL_GRADIENTS, MAX_CACHED_VALUES // len(split_columns)) // len(locations)
    is_interpolated, knot_count = len(scales) <= tuning.MAX_INTERPOLATED_SCALES, tuning.KNOTS_PER_SCALE * len(scales)
    min_draws = knot_count if is_interpolated else tuning.MIN_CONDITIONAL_DRAWS
    if not len(scales) or len(locations) > max_locations or max_draws < min_draws:
        return None
    conditional = ConditionalDirections(posterior, geometry.blocks[0])
    if is_interpolated and knot_count < len(posterior.draws):
        scaled = posterior.draws[:, scales] / posterior.std[scales]
        rows = select_farthest_points(scaled, posterior.order[: knot_count // 2], knot_count)
        return DirectionCache(conditional, rows, split_columns, scales)
    return DirectionCache(conditional, posterior.order[:max_draws], split_columns, None)

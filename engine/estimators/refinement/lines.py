"""The importance ratio integrated along a line through each draw, which is Rao-Blackwellization.

    1 / p(y_i | y_-i) = E[B(x) / A(x)],  A(x) = integral of p(x + t v | y) dt,
                                         B(x) = integral of p(x + t v | y) / p(y_i | x + t v) dt.

This holds for any direction v that is constant along its own line. With a good one, the ratio is nearly constant.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.quadrature import MAX_ERROR, compute_log_integrals
from ...results.loo import Method
from .. import tuning
from ..target import LeaveOutTarget

# Maps points to their directions. If the points are consecutive draws of the order, it also gets the first position.
type DirectionField = Callable[[Floats, int | None], Floats]


def repeat_direction(direction: Floats, points: Floats, start: int | None) -> Floats:
    return np.broadcast_to(direction, points.shape)


class Ratios(NamedTuple):
    """One entry for each draw."""

    log_ratios: Floats
    errors: Floats  # relative, of quadratures that did not converge
    unknown_masses: Floats
    nodes: Floats  # (draw, node, P): equally weighted points of the integrand of B, if requested


class Grid(NamedTuple):
    """The initial quadrature grids: the step for A, the offset of B from A, and the step for B."""

    step_a: float
    offset: float
    step_b: float


@dataclass
class LineIntegrator:
    target: LeaveOutTarget
    directions: DirectionField
    rng: np.random.Generator
    node_count: int = 0
    is_on_axis: bool = False
    method: Method = "line"
    grid: Grid | None = None  # from the previous lines; without it, each line finds its own
    has_separate_peaks: bool = False
    is_heavy_tailed: bool = False  # whether B is much wider than A, with heavier tails than a normal density

    @property
    def penalty(self) -> float:
        return tuning.OFF_AXIS_PENALTY if self.is_heavy_tailed and not self.is_on_axis else 0.0

    def compute_ratios(self, points: Floats, start: int | None) -> Ratios:
        count, directions, grid = len(points), self.directions(points, start), self.grid

        def locate_nodes(rows: Ints, distances: Floats) -> Floats:
            nodes = directions[rows]
            nodes *= distances[:, None]
            nodes += points[rows]
            return nodes

        # The grid for A passes through the draw, and the grid for B has a random offset. On uniform grids both choices
        # make the ratio unbiased, so the quadrature error becomes part of the Monte Carlo error.
        step_a = np.full(count, grid.step_a if grid else 1.5)
        a = compute_log_integrals(
            lambda *node: self.target.log_prob(locate_nodes(*node)),
            np.zeros(count),
            step_a,
            truncate=not self.has_separate_peaks,
        )
        step_b = np.full(count, grid.step_b) if grid else a.step
        centre = a.mean + (grid.offset if grid else 0) + step_b * self.rng.uniform(-0.5, 0.5, count)
        probabilities = (np.arange(self.node_count) + self.rng.uniform(size=(count, 1))) / max(self.node_count, 1)
        b = compute_log_integrals(
            lambda *node: self.target.compute_held_out_log_prob(locate_nodes(*node)),
            centre,
            step_b,
            probabilities,
            truncate=not self.has_separate_peaks,
        )

        # Extra nodes cost less than a second attempt, so the next steps come from the narrower lines.
        steps_a, offsets, steps_b = np.sort([a.step, b.mean - a.mean, b.step])
        self.grid = Grid(steps_a[count // 4], offsets[count // 2], steps_b[count // 4])
        self.is_heavy_tailed = bool(((b.std > 2 * a.std) & (b.kurtosis > 3.5)).mean() > 0.5)
        errors = sum(np.where(each.error > MAX_ERROR, each.error, 0) for each in (a, b)) + np.zeros(count)
        nodes = points[:, None] + b.quantiles[..., None] * directions[:, None]
        return Ratios(b.log_value - a.log_value, errors, b.unknown_mass, nodes)

    def scan_for_peaks(self, points: Floats) -> bool:
        """Evaluate whole lines on a geometric grid. If B has a separate peak, stop truncating and return True."""
        directions = self.directions(points, 0)
        assert self.grid is not None
        distances = self.grid.offset + self.grid.step_b * 5 * np.sinh(np.linspace(-8, 8, 81))
        nodes = points[:, None] + distances[:, None] * directions[:, None]
        values = np.fmax(self.target.compute_held_out_log_prob(nodes.reshape(-1, points.shape[1])), -np.inf)
        values = values.reshape(len(points), -1) + np.log(np.gradient(distances))
        # A valley lies well below significant terms on both of its sides.
        lower_side = np.minimum(np.maximum.accumulate(values, 1), np.maximum.accumulate(values[:, ::-1], 1)[:, ::-1])
        is_valley = (values < lower_side - 2) & (lower_side > values.max(axis=1, keepdims=True) - 7)
        self.has_separate_peaks = bool(is_valley.any())
        return self.has_separate_peaks

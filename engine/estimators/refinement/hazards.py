"""Evaluate the model away from the draws, once for each fit, to find held-out mass that no draw represents.

Every importance sampling diagnostic is computed from the draws, so none of them can reveal such mass.
"""

from typing import Self

import numpy as np

from ...arrays import Bools, Floats
from ...numerics.derivatives import multiply_rows
from ...numerics.optimization import bisect_boundary
from ...splits import Splits
from .. import tuning
from ..estimate import Hazard, Probe, Task
from .evidence import Evidence
from .mode_detection import ModeDetector
from .modes import (
    sample_far_points,
)
from .posterior import Posterior


class HazardDiagnostics(Evidence):
    @classmethod
    def detect_hazards(cls, posterior: Posterior, splits: Splits, elpd: Floats, is_selected: Bools) -> Self:
        """Add the splits with a hazard to `is_selected`."""
        diagnostics, rng = cls(posterior, splits, elpd, is_selected), np.random.default_rng(posterior.seed)
        draws = posterior.draws[posterior.order[: tuning.NEAR_PROBE_COUNT]]
        log_prob = posterior.target.log_prob(draws)
        points = [diagnostics._probe_near(draws[np.isfinite(log_prob)])]
        typical = log_prob.argsort()[len(draws) // 2]
        if posterior.dimension <= tuning.MAX_AXIS_PROBE_DIMENSION:
            axes = multiply_rows(np.diag(1 / posterior.std), posterior.covariance)
            points += [draws[typical] + distance * axes for distance in tuning.AXIS_PROBE_DISTANCES]
        far = sample_far_points(posterior, rng)
        points.append(far.points)
        far_log_prob = diagnostics.record_probes(np.vstack(points), log_prob[typical])[-len(far.points) :]
        if posterior.dimension <= tuning.MAX_MODE_SEARCH_DIMENSION:
            ModeDetector(diagnostics).search_all_modes(far, far_log_prob, log_prob[typical], rng)
        diagnostics.needs_refinement[list(diagnostics.hazards)] = True
        return diagnostics

    def build_task(self, index: int, r_eff: float, mcse: float) -> Task:
        probes = tuple(self.probes.get(index, ()))
        return Task(index, self.splits.get_columns(index), r_eff, mcse, self.hazards.get(index), probes)

    def _probe_near(self, draws: Floats) -> Floats:
        """Dilate and reflect draws, and find the likelihoods that vanish or fall abruptly there. Return the points."""
        target, mean = self.posterior.target, self.posterior.mean
        signs = np.where(np.arange(len(draws)) % 2, 1, -1)[:, None]
        inside = mean + tuning.NEAR_PROBE_SCALE * signs * (draws - mean)
        outside, rows = inside[:0], np.flatnonzero(np.isneginf(target.log_prob(inside)))
        if rows.size:
            inside[rows], outside = bisect_boundary(target.log_prob, draws[rows], inside[rows])
        for indices, log_ratios in self.iter_log_ratios(np.vstack([draws, inside, outside])):
            at_draws, at_inside, at_outside = np.split(log_ratios, [len(draws), 2 * len(draws)])
            at_inside = np.nan_to_num(at_inside, nan=np.inf, posinf=np.inf)
            # Where many terms that share parameters fall together, leaving out one of them frees no mass.
            rank = min(tuning.MIN_CLIFF_COUNT + len(mean) ** 2 // len(self.elpd), len(indices))
            is_steepest = at_inside >= np.partition(at_inside, -rank, axis=1)[:, -rank, None]
            at_steepest = np.where(is_steepest, at_inside, -np.inf)
            is_cliff = at_steepest.max(axis=0) > tuning.CLIFF_OFFSET + tuning.CLIFF_FACTOR * np.ptp(at_draws, axis=0)
            self.needs_refinement[indices] |= is_cliff
            for column in np.flatnonzero(is_cliff & (np.ptp(at_draws, axis=0) < tuning.MAX_FLAT_RANGE)):
                self._record_hazard(int(indices[column]), "cliff", inside[at_steepest[:, column].argmax()])
            # A boundary at which every term is NaN, without an exception, is that of the parameters' domain.
            is_domain = np.isnan(at_outside).all(axis=1, keepdims=True) & (len(indices) > 1) & (not target.errors)
            is_boundary = ~np.isfinite(at_outside) & ~is_domain & (at_inside[rows] < tuning.MAX_BOUNDARY_DECREASE)
            for column in np.flatnonzero(is_boundary.any(axis=0)):
                self._record_hazard(int(indices[column]), "boundary", inside[rows[is_boundary[:, column].argmax()]])
        return inside

    def _record_hazard(self, index: int, hazard: Hazard, point: Floats) -> None:
        self.hazards[index], self.probes[index] = hazard, [Probe(point, np.inf)]

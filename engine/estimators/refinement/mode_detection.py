"""Find the splits whose elpd depends on another mode, of the posterior or of their held-out posterior."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.derivatives import compute_jacobian, zero_non_finite
from ...numerics.hmc import Target
from ...numerics.laplace import Laplace
from .. import tuning
from .concavity import check_concavity
from .evidence import Evidence
from .modes import (
    Starts,
    build_axis_starts,
    build_reflected_starts,
    find_maxima,
    fit_modes,
    search_maxima,
    select_far_starts,
)
from .posterior import FINE_STEP, Posterior

MIN_MODE_VISITS = 30


@dataclass(frozen=True)
class ModeDetector:
    evidence: Evidence  # receives the results

    @property
    def posterior(self) -> Posterior:
        return self.evidence.posterior

    def search_all_modes(
        self, far: Starts, far_log_prob: Floats, typical_log_prob: float, rng: np.random.Generator
    ) -> None:
        """A density that is log-concave in the locations can have another mode only through its scales."""
        posterior, split_count = self.posterior, len(self.evidence.elpd)
        starts = Starts.from_parts(
            Starts.from_points(posterior.reference_points[: tuning.DRAW_START_COUNT]),
            select_far_starts(far, far_log_prob, tuning.STARTS_PER_RADIUS),
            build_axis_starts(posterior, np.array([posterior.mean, posterior.mean * ~posterior.is_location]), rng),
            build_reflected_starts(posterior),
            Starts.from_points((posterior.mean * ~posterior.is_location)[None]),
        )
        has_concave_terms, has_concave_ratios = check_concavity(self.evidence, starts.points)
        self.evidence.is_log_concave = bool(posterior.is_location.any()) and (has_concave_terms or has_concave_ratios)
        is_low_dimensional = posterior.dimension <= tuning.LOW_DIMENSION
        if self.evidence.is_log_concave and (posterior.is_location.all() or not is_low_dimensional):
            return  # with more parameters, the search keeps the scales constant
        self._search_modes(starts, rng)
        # A scale also collapses if the fit becomes exact, as it can without one of few splits.
        may_collapse = not has_concave_ratios and split_count < tuning.MIN_SPLITS_PER_PARAMETER * posterior.dimension
        is_regular = self.evidence.is_log_concave and not self.evidence.modes and not may_collapse
        if is_low_dimensional and split_count <= tuning.MAX_HELD_OUT_SEARCH_SPLITS and not is_regular:
            self._search_held_out_modes(far, typical_log_prob)

    def _search_modes(self, starts: Starts, rng: np.random.Generator) -> None:
        posterior = self.posterior
        target = Target(posterior.target.log_prob, posterior.compute_gradient)
        if len(maxima := search_maxima(target, posterior, starts, rng, self._rank_maxima)) > 1:
            reference, *others = fit_modes(target.log_density, posterior, maxima)
            if not reference.has_converged:  # the draws then stand for their own mode
                log_density = np.median(target.log_density(posterior.reference_points)) + posterior.dimension / 2
                reference = Laplace(posterior.mean, posterior.axes, float(log_density), has_converged=True)
            if others:
                self._assess_modes([reference, *others])

    def _search_held_out_modes(self, far: Starts, typical_log_prob: float) -> None:
        """The influential splits would dominate a common envelope, so they have their own."""
        was_selected = self.evidence.needs_refinement.copy()
        for is_included in (was_selected, ~was_selected):
            maxima = self._maximize_envelope(
                far, np.setdiff1d(np.flatnonzero(is_included), list(self.evidence.hazards))
            )
            if len(maxima):
                self.evidence.record_probes(maxima, typical_log_prob + tuning.NEGLIGIBLE_LOG_MASS)
        # A split without influence at the draws can have such a maximum only in another mode.
        for index in np.flatnonzero(self.evidence.needs_refinement & ~was_selected).tolist():
            self.evidence.hazards.setdefault(index, "mode")

    def _maximize_envelope(self, far: Starts, indices: Ints) -> Floats:
        """A held-out posterior can have a mode where the posterior has none. Maximizing their envelope searches all."""
        posterior = self.posterior
        if not indices.size:
            return far.points[:0]
        columns, coordinates = (
            list(map(self.evidence.splits.get_columns, indices.tolist())),
            np.arange(posterior.dimension),
        )

        def compute_envelope(points: Floats) -> Floats:
            log_ratios = self.evidence.elpd[indices] - posterior.target.compute_split_log_lik(points, columns)
            largest = np.fmax.reduce(log_ratios, axis=1)
            return np.where(
                np.abs(largest) < tuning.MAX_ABS_LOG_LIK, posterior.target.log_prob(points) + largest, -np.inf
            )

        def compute_gradient(points: Floats) -> Floats:
            return (
                compute_jacobian(compute_envelope, points, coordinates, posterior.std, FINE_STEP)[..., 0]
                / posterior.std
            )

        starts = Starts.from_parts(
            select_far_starts(far, compute_envelope(far.points), tuning.STARTS_PER_RADIUS),
            build_reflected_starts(posterior),
            Starts.from_points(np.array([posterior.mean, *(mode.mean for mode in self.evidence.modes)])),
        )
        return find_maxima(Target(compute_envelope, compute_gradient), posterior, starts)[0]

    def _rank_maxima(self, points: Floats, values: Floats) -> Ints:
        """Keep first the maximum that a draw led to. Rank the others by their highest held-out density."""
        ratios = [np.fmax.reduce(each, axis=1, initial=0) for _, each in self.evidence.iter_log_ratios(points)]
        relevance = np.fmax(values + np.minimum(np.max(ratios, axis=0), tuning.MAX_ABS_LOG_LIK), -np.inf)
        relevance[0] = np.inf
        order: Ints = (-relevance).argsort()
        return order[: int((relevance > values[0] + 3 * tuning.NEGLIGIBLE_LOG_MASS).sum())]

    def _assess_modes(self, modes: list[Laplace]) -> None:
        """Mark the splits whose elpd the modes other than the first would change."""
        log_masses = np.array([mode.log_mass for mode in modes])
        log_masses -= np.logaddexp.reduce(log_masses)
        is_hidden = np.array([not self._is_visited(*pair) for pair in zip(modes, np.exp(log_masses), strict=True)])
        is_relevant = log_masses > tuning.NEGLIGIBLE_LOG_MASS
        is_relevant[0] = True
        points = np.vstack([mode.mean + np.vstack([0 * mode.mean, mode.axes, -mode.axes]) for mode in modes])
        for indices, log_ratios in self.evidence.iter_log_ratios(points):
            log_means = _approximate_log_mean(log_ratios.reshape(len(modes), -1, len(indices)))
            # A symmetric copy of the first mode has the same likelihood, and so no effect.
            effects = np.exp(log_masses[:, None] + log_means - log_means[0]) - np.exp(log_masses[:, None])
            effects = np.nan_to_num(np.abs(effects))
            is_relevant |= (effects > np.exp(tuning.NEGLIGIBLE_LOG_MASS)).any(axis=1)
            # PSIS accounts for the modes that the draws visit, but a line does not.
            is_affected = effects[is_hidden].sum(axis=0) > tuning.MIN_MODE_EFFECT
            is_affected |= self.evidence.needs_refinement[indices] & (effects.sum(axis=0) > tuning.MIN_MODE_EFFECT)
            self.evidence.hazards |= dict.fromkeys(indices[is_affected].tolist(), "mode")
        self.evidence.modes = [mode for mode, is_kept in zip(modes, is_relevant, strict=True) if is_kept]

    def _is_visited(self, mode: Laplace, mass: float) -> bool:
        """Whether the draws are in the mode about as often as its `mass` implies."""
        standardized, dimension = mode.standardize_points(self.posterior.draws), self.posterior.dimension
        count = (np.vecdot(standardized, standardized) < 2 * dimension + 8).sum()
        return bool(count >= max(MIN_MODE_VISITS, mass * len(standardized) / 3))


def _approximate_log_mean(log_ratios: Floats) -> Floats:
    """The log mean ratio under each mode, from (mode, point, split) values at its mean and both ends of its axes.

    The log ratio is taken to be quadratic in one direction, with the leverage as its curvature.
    """
    forward, backward = np.split(zero_non_finite(log_ratios[:, 1:] - log_ratios[:, :1]), 2, axis=1)
    remaining_precision = np.clip(1 - (forward + backward).sum(axis=1), tuning.MIN_REMAINING_PRECISION, 1)
    squared_slope = ((forward - backward) ** 2).sum(axis=1) / 4
    log_means: Floats = log_ratios[:, 0] + (squared_slope / remaining_precision - np.log(remaining_precision)) / 2
    return log_means + tuning.HIGH_LEVERAGE_MARGIN * (remaining_precision < 2 * tuning.MIN_REMAINING_PRECISION)

"""Search a density for modes, by optimization from dispersed starting points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.derivatives import multiply_rows
from ...numerics.hmc import Target
from ...numerics.laplace import Laplace, fit_laplace
from ...numerics.optimization import PointFunction, maximize_log_density
from .. import tuning
from .posterior import Posterior

# Positions along the segment between two maxima, dense near the first, which may be a narrow spike.
SEGMENT_POSITIONS = np.array([1e-4, 1e-3, 0.01, 0.03, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85, 0.97, 0.997])


class Starts(NamedTuple):
    points: Floats
    is_free: Bools  # (start, P): the coordinates that move in the first of two optimizations

    @classmethod
    def from_points(cls, points: Floats) -> Starts:
        return cls(points, np.ones(points.shape, bool))

    @classmethod
    def from_parts(cls, *parts: Starts) -> Starts:
        return cls(np.vstack([part.points for part in parts]), np.vstack([part.is_free for part in parts]))


def sample_far_points(posterior: Posterior, rng: np.random.Generator) -> Starts:
    """Displace draws by each of FAR_PROBE_RADII, in random directions.

    Half of the points keep their scale parameters, since a distant point with a free scale explains the data as noise
    and returns to the main mode. If the scales are unknown, those points keep random coordinates.
    """
    radii = np.repeat(tuning.FAR_PROBE_RADII, tuning.FAR_PROBES_PER_RADIUS)
    shape, is_location = (len(radii), posterior.dimension), posterior.is_location
    is_free = np.broadcast_to(is_location, shape).copy() if not is_location.all() else rng.uniform(size=shape) < 0.7
    is_free[::2] = True
    is_free[~is_free.any(axis=1)] = True
    directions = rng.normal(size=shape)
    directions *= (radii * rng.uniform(0.5, 1.5, len(radii)) / np.linalg.norm(directions, axis=1))[:, None]
    draws = posterior.draws[rng.integers(len(posterior.draws), size=len(radii))]
    offsets = multiply_rows(directions, posterior.axes) * is_free
    # A scale is a logarithm, for which a large offset only overflows.
    limits = np.where(is_location, np.inf, tuning.MAX_SCALE_OFFSET * rng.uniform(size=shape) + 3 * posterior.std)
    return Starts(draws + offsets.clip(-limits, limits), is_free)


def select_far_starts(far: Starts, log_density: Floats, count: int) -> Starts:
    """Select `count` points of each radius: half with the highest density, and half regardless of it."""
    by_radius = np.fmax(log_density, -np.inf).reshape(len(tuning.FAR_PROBE_RADII), -1).copy()
    by_radius[:, 1 : 1 + count // 2] = np.inf
    indices = (
        (-by_radius).argsort(axis=1)[:, :count] + by_radius.shape[1] * np.arange(len(by_radius))[:, None]
    ).ravel()
    return Starts(far.points[indices], far.is_free[indices])


def build_axis_starts(posterior: Posterior, centres: Floats, rng: np.random.Generator) -> Starts:
    """Switch one location of each centre to 0, or from 0 to a distant value, as between a spike and a slab."""
    axes = np.eye(posterior.dimension, dtype=bool)[posterior.is_location]
    is_zero = _is_zero(posterior, centres)
    offsets = tuning.AXIS_START_RADIUS * posterior.std * rng.choice([-1, 1], (len(centres), *axes.shape))
    displaced = centres[:, None] + (axes & is_zero[:, None]) * offsets
    is_zero = (is_zero[:, None] ^ axes).reshape(-1, posterior.dimension)
    rows = slice(tuning.MAX_AXIS_STARTS)
    return Starts(np.where(is_zero, 0.0, displaced.reshape(is_zero.shape))[rows], ~is_zero[rows])


def build_reflected_starts(posterior: Posterior) -> Starts:
    """Negate each location, and hold it there at first. Modes often differ in the sign of one effect."""
    axes = np.eye(posterior.dimension, dtype=bool)[posterior.is_location]
    return Starts(np.where(axes, -posterior.mean, posterior.mean), ~axes)


def _is_zero(posterior: Posterior, points: Floats) -> Bools:
    return posterior.is_location & (np.abs(points) < tuning.ZERO_TOLERANCE * posterior.std)


def recombine_maxima(maxima: Floats, rng: np.random.Generator) -> Starts:
    """Modes tend to come in combinations of independent changes, so add their differences and mix their coordinates."""
    first, second, third = maxima[rng.integers(len(maxima), size=(3, tuning.RECOMBINED_START_COUNT))]
    points = first + second - third
    points[::4] = np.where(rng.uniform(size=first.shape) < 0.5, first, second)[::4]
    points[1::4] += (
        rng.normal(size=(len(points), len(maxima))) @ (maxima - maxima.mean(axis=0)) / np.sqrt(len(maxima))
    )[1::4]
    return Starts.from_points(np.unique(points, axis=0))


def find_maxima(target: Target, posterior: Posterior, starts: Starts) -> tuple[Floats, Floats]:
    """Return the maximum reached from each start, and its log density.

    With many parameters the scales are held at their mean, since the joint maxima of a hierarchical model lie in the
    neck of a funnel or along a curved ridge, and do not represent its mass.
    """
    is_free = np.ones(starts.points.shape, bool)
    if posterior.dimension > tuning.LOW_DIMENSION and posterior.is_location.any():
        is_free &= posterior.is_location
    points = np.where(is_free, starts.points, posterior.mean)
    if (is_partial := (is_free & ~starts.is_free).any(axis=1)).any():
        points[is_partial], _ = maximize_log_density(
            *target, points[is_partial], posterior.covariance, (is_free & starts.is_free)[is_partial]
        )
    points, values = maximize_log_density(*target, points, posterior.covariance, is_free)
    # The correlations of the main mode can stall the search elsewhere, so it resumes there without them.
    if (is_lower := np.isfinite(values) & (values < values.max() - tuning.MIN_BARRIER)).any():
        points[is_lower], values[is_lower] = maximize_log_density(
            *target, points[is_lower], np.diag(posterior.std**2), is_free[is_lower]
        )
    return points, values


def fit_modes(log_density: PointFunction, posterior: Posterior, maxima: Floats) -> list[Laplace]:
    """Return the Laplace approximation at the first maximum, and at each other one where it converges."""
    modes = [fit_laplace(log_density, point, posterior.axes) for point in maxima]
    return [
        mode
        for index, mode in enumerate(modes)
        if not index
        or (mode.has_converged and (np.abs(mode.mean[~posterior.is_location]) < tuning.MAX_ABS_LOG_SCALE).all())
    ]


def select_separate_maxima(log_density: PointFunction, points: Floats, values: Floats, order: Ints) -> list[int]:
    """Go through the maxima in `order`, and keep each one that a barrier separates from those kept before."""
    remaining = order[np.isfinite(values[order])]
    retained: list[int] = []
    while remaining.size and len(retained) < tuning.MAX_MODES:
        retained.append(index := int(remaining[0]))
        if (remaining := remaining[1:]).size:
            segments = points[remaining, None] + SEGMENT_POSITIONS[:, None] * (points[index] - points[remaining, None])
            lowest = np.fmax(log_density(segments.reshape(-1, points.shape[1])), -np.inf).reshape(len(remaining), -1)
            remaining = remaining[
                lowest.min(axis=1) < np.minimum(values[remaining], values[index]) - tuning.MIN_BARRIER
            ]
    return retained


def search_maxima(
    target: Target,
    posterior: Posterior,
    starts: Starts,
    rng: np.random.Generator,
    rank: Callable[[Floats, Floats], Ints],
    known_count: int = 1,
) -> Floats:
    """Return the separate maxima, searching again around them while new ones appear.

    `rank` maps maxima and their log densities to the indices of those that matter, in order of importance. Maxima are
    recombined only if there are more than `known_count`.
    """
    points, values, old_count = *find_maxima(target, posterior, starts), 0
    for round_index in range(tuning.MAX_SEARCH_ROUNDS):
        retained = np.array(select_separate_maxima(target.log_density, points, values, rank(points, values)), np.intp)
        # A maximum is new if none of the previous round has its density.
        is_new = ~(np.abs(values[retained, None] - values[:old_count]) < 0.01).any(axis=1)
        points, values = points[retained], values[retained]
        parts = [recombine_maxima(points, rng)] if len(retained) > known_count else []
        if len(retained) > 1 and _is_zero(posterior, points).any():
            parts.append(build_axis_starts(posterior, points[is_new], rng))
        if not parts or not is_new.any() or round_index == tuning.MAX_SEARCH_ROUNDS - 1:
            break
        starts = Starts.from_parts(*parts)
        new_points, new_values = find_maxima(target, posterior, starts)
        points, values, old_count = np.vstack([points, new_points]), np.append(values, new_values), len(retained)
    return points


def find_modes(
    target: Target, posterior: Posterior, starts: Starts, rng: np.random.Generator, known_count: int = 1
) -> list[Laplace]:
    """Return the Laplace approximations of the separate modes with non-negligible mass."""

    def rank_by_density(points: Floats, values: Floats) -> Ints:
        return (-values).argsort()[: (values > values.max() + 3 * tuning.NEGLIGIBLE_LOG_MASS).sum()]

    modes = fit_modes(
        target.log_density, posterior, search_maxima(target, posterior, starts, rng, rank_by_density, known_count)
    )
    max_log_mass = max((mode.log_mass for mode in modes if mode.has_converged), default=-np.inf)
    return [mode for mode in modes if mode.log_mass > max_log_mass + tuning.NEGLIGIBLE_LOG_MASS]

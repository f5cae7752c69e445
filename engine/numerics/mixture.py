"""Adaptive importance sampling with a mixture of Student t distributions.

Components are added where the weights are largest (Raftery and Bao, 2010), every sample is weighted against all the
components drawn from so far (Cornuet et al., 2012), and the proportions follow Cappé et al. (2008).
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .optimization import PointFunction
from .psis import compute_log_sum_exp

MAX_ROUNDS, PROPORTION_UPDATES = 12, 5
TARGET_EFFICIENCY = 0.6
MIN_PROPORTION = 1e-3
DEFENSIVE_PROPORTION, DEFENSIVE_SCALE = 0.04, 4.0


class StudentT:
    """Points are `mean + z @ axes`, for a spherical Student t `z`."""

    def __init__(self, mean: Floats, axes: Floats) -> None:
        self.mean, self.axes, self._inverse = mean, axes, np.linalg.inv(axes)
        self._log_determinant = np.linalg.slogdet(axes).logabsdet

    def sample_points(self, count: int, rng: np.random.Generator) -> Floats:
        return self.mean + sample_spherical_t((count, len(self.mean)), rng) @ self.axes

    def log_density(self, points: Floats) -> Floats:
        values: Floats = compute_spherical_t_log_density((points - self.mean) @ self._inverse) - self._log_determinant
        return values

    def compute_controls(self, points: Floats) -> Floats:
        """Return two normalized log densities: this one, and the normal one with the same `mean` and `axes`."""
        standardized = (points - self.mean) @ self._inverse
        log_normal = compute_log_normal_constant(len(self.mean)) - np.vecdot(standardized, standardized) / 2
        values: Floats = np.array([compute_spherical_t_log_density(standardized), log_normal]) - self._log_determinant
        return values


class Mixture(NamedTuple):
    components: Sequence[StudentT]
    proportions: Floats

    def sample_points(self, counts: Ints, rng: np.random.Generator) -> Floats:
        return np.vstack([each.sample_points(count, rng) for each, count in zip(self.components, counts, strict=True)])

    def log_density(self, points: Floats) -> Floats:
        return compute_log_sum_exp(_compute_log_densities(self.components, points) + np.log(self.proportions))


def get_degrees_of_freedom(dimension: int) -> float:
    """They grow with the dimension, or the radius of a sample would rarely match that of a normal target."""
    return 3 + dimension / 2


def sample_spherical_t(shape: tuple[int, ...], rng: np.random.Generator) -> Floats:
    freedom = get_degrees_of_freedom(shape[-1])
    return rng.normal(size=shape) * np.sqrt(freedom / rng.chisquare(freedom, (*shape[:-1], 1)))


def compute_spherical_t_log_density(points: Floats) -> Floats:
    """Up to a constant that depends only on the dimension."""
    freedom = get_degrees_of_freedom(points.shape[-1])
    values: Floats = -(freedom + points.shape[-1]) / 2 * np.log1p(np.vecdot(points, points) / freedom)
    return values


def compute_log_normal_constant(dimension: int) -> float:
    """The standard normal log density at 0, minus the constant that the Student t log density omits."""
    freedom = get_degrees_of_freedom(dimension)
    return math.lgamma(freedom / 2) - math.lgamma((freedom + dimension) / 2) + dimension / 2 * math.log(freedom / 2)


def adapt_mixture(
    log_density: PointFunction, initial: Sequence[StudentT], rng: np.random.Generator, base_count: int = 200
) -> Mixture | None:
    """Fit a proposal to an unnormalized density. Return None if no sample falls in its support."""
    dimension = len(initial[0].mean)
    sample_count = int(base_count * (1 + 0.15 * dimension))
    components: list[StudentT] = []
    points, values, log_densities = np.empty((0, dimension)), np.empty(0), np.empty((0, 0))
    added = [*initial]
    for round_index in range(MAX_ROUNDS):
        new_points = np.vstack([component.sample_points(sample_count, rng) for component in added])
        components += added
        log_densities = np.vstack(
            [
                np.hstack([log_densities, _compute_log_densities(added, points)]),
                _compute_log_densities(components, new_points),
            ]
        )
        points, values = np.vstack([points, new_points]), np.append(values, np.fmax(log_density(new_points), -np.inf))
        if not np.isfinite(values.max()):
            return None

        pooled = compute_log_sum_exp(log_densities)
        weights = normalize_weights(values - pooled)
        relative = np.exp(log_densities - pooled[:, None]) * len(components)
        proportions = _fit_proportions(relative, weights)
        proposal = relative @ proportions
        # Each point's share of E[w^2] / E[w]^2 under the fitted mixture, which is 1 / efficiency.
        residuals = len(points) * weights**2 / proposal
        if round_index and 1 / residuals.sum() > TARGET_EFFICIENCY:
            break
        memberships = relative * proportions / proposal[:, None]
        parent = int((residuals @ memberships).argmax())
        added = [
            _fit_component(points, each * memberships[:, parent], components[parent]) for each in (weights, residuals)
        ]
    return _add_defensive_component(components, proportions)


def normalize_weights(log_weights: Floats) -> Floats:
    weights: Floats = np.exp(log_weights - compute_log_sum_exp(log_weights[None]))
    return weights


def _compute_log_densities(components: Sequence[StudentT], points: Floats) -> Floats:
    return np.array([component.log_density(points) for component in components]).T


def _fit_proportions(densities: Floats, weights: Floats) -> Floats:
    """Expectation maximization, with a floor that keeps a small mode in the mixture."""
    proportions = np.full(densities.shape[1], 1 / densities.shape[1])
    for _ in range(PROPORTION_UPDATES):
        proportions = proportions * ((weights / (densities @ proportions)) @ densities) + 1e-12
    proportions /= proportions.sum()
    return proportions


def _fit_component(points: Floats, weights: Floats, parent: StudentT) -> StudentT:
    """Match weighted moments. The weights are tempered until enough points count, and the parent acts as a prior."""
    dimension = points.shape[1]
    points, log_weights = points[weights > 0], np.log(weights[weights > 0])
    for exponent in 0.7 ** np.arange(40):
        weights = normalize_weights(exponent * log_weights)
        if (effective_count := 1 / (weights @ weights)) >= 8 + 3 * dimension:
            break
    mean = weights @ points
    standardized = np.linalg.solve(parent.axes.T, (points - mean).T)
    covariance = (standardized * weights) @ standardized.T
    shrinkage = dimension / (dimension + effective_count / math.sqrt(dimension))
    scale = max(float(np.exp(np.log(covariance.diagonal() + 1e-12).mean())), 1e-6)
    covariance = (1 - shrinkage) * covariance + shrinkage * scale * np.eye(dimension)
    eigenvalues, eigenvectors = np.linalg.eigh(covariance)
    return StudentT(mean, (eigenvectors * np.sqrt(np.maximum(eigenvalues, 1e-8))).T @ parent.axes)


def _add_defensive_component(components: Sequence[StudentT], proportions: Floats) -> Mixture:
    """A wide component bounds the weights in tails that adaptation did not reach (Hesterberg, 1995)."""
    retained = np.flatnonzero(proportions > MIN_PROPORTION)
    largest = components[int(proportions.argmax())]
    defensive = StudentT(largest.mean, largest.axes * DEFENSIVE_SCALE ** (1 / math.sqrt(len(largest.mean))))
    proportions = np.append(proportions[retained], DEFENSIVE_PROPORTION)
    return Mixture([*(components[index] for index in retained.tolist()), defensive], proportions / proportions.sum())

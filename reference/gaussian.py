"""Closed forms for a log density that is quadratic in some directions."""

from collections.abc import Callable

import numpy as np

from .problems.portable_random import Array


def fit_quadratic(log_density: Callable[[Array], Array], point: Array, basis: Array) -> tuple[float, Array, Array]:
    """Return the log integral over `point + t @ basis` with respect to t, the mode, and the precision of t.

    Differences of any step are exact for a quadratic.
    """
    gradient = (log_density(point + basis) - log_density(point - basis)) / 2
    sums, differences = basis[:, None] + basis, basis[:, None] - basis
    precision = sum(log_density(point + sign * differences) - log_density(point + sign * sums) for sign in (1, -1)) / 4
    step = np.linalg.solve(precision, gradient)
    log_volume = -np.linalg.slogdet(precision / (2 * np.pi)).logabsdet / 2
    return float(log_density(point) + gradient @ step / 2 + log_volume), point + step @ basis, np.asarray(precision)

"""Finite differences of a vectorized function, and the positive definite inverse of a Hessian."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints

CHUNK_VALUES = 2**19


def compute_jacobian(
    function: Callable[[Floats], Floats], points: Floats, coordinates: Ints, scales: Floats, step: float
) -> Floats:
    """Forward differences as (point, coordinate, output), in units of `scales`. Non-finite entries are 0."""
    base = function(points).reshape(len(points), -1)
    jacobian = np.empty((len(points) * len(coordinates), base.shape[1]))
    chunk_size = max(CHUNK_VALUES // max(points.shape[1], base.shape[1]), 16)
    for start in range(0, len(jacobian), chunk_size):
        rows, indices = np.divmod(np.arange(start, min(start + chunk_size, len(jacobian))), len(coordinates))
        perturbed = points[rows]
        perturbed[np.arange(len(rows)), coordinates[indices]] += step * scales[coordinates[indices]]
        jacobian[start : start + chunk_size] = (function(perturbed).reshape(len(rows), -1) - base[rows]) / step
    return zero_non_finite(jacobian).reshape(len(points), len(coordinates), -1)


def zero_non_finite(values: Floats) -> Floats:
    """The result may be `values` itself."""
    is_finite = np.isfinite(values)
    return values if is_finite.all() else np.where(is_finite, values, 0)


def invert_precision(precision: Floats) -> Floats:
    """Invert with every eigenvalue made positive. In standardized units no variance exceeds the dimension."""
    eigenvalues, eigenvectors = np.linalg.eigh(precision)
    eigenvectors /= np.sqrt(np.maximum(np.abs(eigenvalues), 1 / len(eigenvalues)))
    covariance: Floats = eigenvectors @ eigenvectors.T
    return covariance


def multiply_rows(rows: Floats, matrix: Floats) -> Floats:
    """`rows @ matrix`, where a one-dimensional `matrix` holds a diagonal."""
    product: Floats = rows * matrix if matrix.ndim == 1 else rows @ matrix
    return product

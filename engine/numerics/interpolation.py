"""Interpolation by cubic radial basis functions. Importing SciPy's takes as long as most calls of `loo`."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats

SMOOTHING = 1e-3  # lets two knots coincide


def fit_interpolant(knots: Floats, values: Floats) -> Callable[[Floats], Floats]:
    """Return a function through the (knot, output) `values`. It is exact for affine ones."""
    centre = knots.mean(axis=0)

    def compute_basis(points: Floats) -> Floats:
        distances = np.linalg.norm(points[:, None] - knots, axis=2)
        return np.column_stack([distances**3, np.ones(len(points)), points - centre])

    basis, affine_count = compute_basis(knots), 1 + knots.shape[1]
    basis[np.diag_indices(len(knots))] += SMOOTHING
    constraints = np.pad(basis[:, len(knots) :].T, ((0, 0), (0, affine_count)))
    coefficients = np.linalg.solve(np.vstack([basis, constraints]), np.pad(values, ((0, affine_count), (0, 0))))
    return lambda points: compute_basis(points) @ coefficients

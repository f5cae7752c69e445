import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator

from loomatch.numerics.control_variates import apply_control_variates
from loomatch.numerics.interpolation import fit_interpolant
from loomatch.numerics.optimization import solve_conjugate_gradients


def test_conjugate_gradients_solve_definite_systems_and_decline_others():
    rng = np.random.default_rng(0)
    factors, right_sides = rng.normal(size=(3, 20, 4)), rng.normal(size=(3, 20))
    matrices = (factors @ factors.mT + np.eye(20)) * np.array([1, 1, -1])[:, None, None]
    solutions = solve_conjugate_gradients(lambda rows, vectors: np.matvec(matrices[rows], vectors), right_sides, 10)
    assert solutions[:2] == pytest.approx(np.linalg.solve(matrices, right_sides[..., None])[:2, :, 0], abs=0.01)
    assert np.isnan(solutions[2]).all()


def test_control_variates_reduce_error_and_residuals_estimate_it():
    """The integral of exp over (-1, 1), from two strata of equal size."""
    rng, strata = np.random.default_rng(0), np.arange(100) % 2
    errors, variances = [], []
    for x in strata - rng.uniform(size=(400, 100)):
        (total,), (residuals,) = apply_control_variates(
            np.exp(x)[None] / 50, np.array([x, x**2 - 1 / 3, 2 * x]), strata
        )
        errors.append(total - 2 * np.sinh(1))
        variances.append(residuals @ residuals)
    assert np.sqrt(np.mean(np.square(errors))) < 0.01  # 0.07 without the controls
    assert np.sqrt(np.mean(variances)) == pytest.approx(np.std(errors), rel=0.2)


def test_interpolant_matches_scipy():
    rng = np.random.default_rng(0)
    knots, values, points = rng.normal(5, 1, (30, 2)), rng.normal(size=(30, 3)), rng.normal(5, 1, (10, 2))
    expected = RBFInterpolator(knots, values, kernel="cubic", smoothing=1e-3)(points)
    assert fit_interpolant(knots, values)(points) == pytest.approx(expected)

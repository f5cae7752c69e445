"""The generalized Pareto distribution: the empirical Bayes fit of Zhang and Stephens (2009), and its quantiles.

The shape k has the sign used by Vehtari et al. (2024), so that `theta = -k / scale`.
"""

import math

import numpy as np

from ..arrays import Floats, Ints
from .buffers import acquire_buffer

MIN_TAIL_LENGTH = 5
POLYNOMIAL_DEGREE, POLYNOMIALS_PER_PRODUCT = 8, 16


def fit_generalized_pareto(excesses: Floats, lengths: Ints) -> tuple[Floats, Floats]:
    """Return the shape k and the scale of each row; k is infinite where the fit fails.

    A row holds its `length` excesses in ascending order, left-padded with zeros to the common width. All
    `lengths` must have the same integer square root, which sets the size of the grid of theta.
    """
    rows, first_index = np.arange(len(excesses)), excesses.shape[1] - lengths
    minimum, quartile = excesses[rows, first_index], excesses[rows, first_index + (lengths + 2) // 4 - 1]
    theta = _estimate_theta(excesses, lengths, quartile[:, None])
    shape = _compute_profile_shape(theta, excesses, lengths)
    scale = -shape / theta
    k = (lengths * shape + 5) / (lengths + 10)  # a weak prior at 0.5 (Vehtari et al., 2024)
    is_fitted = (lengths >= MIN_TAIL_LENGTH) & (quartile > minimum) & np.isfinite(k) & np.isfinite(scale)
    return np.where(is_fitted, k, np.inf), scale


def _compute_profile_shape(theta: Floats, excesses: Floats, lengths: Ints) -> Floats:
    """The maximum likelihood shape given theta: `k(theta) = mean(log(1 - theta x))`."""
    return np.asarray(np.log1p(-theta[:, None] * excesses).sum(axis=1) / lengths)


def _estimate_theta(excesses: Floats, lengths: Ints, quartile: Floats) -> Floats:
    """The posterior mean of theta: quantiles of its prior, weighted by the profile likelihood."""
    maximum, grid_size = excesses[:, -1:], 30 + math.isqrt(lengths[0])
    offsets = (np.sqrt(grid_size / (np.arange(grid_size) + 0.5)) - 1) / 3
    theta = 1 / maximum - offsets / quartile
    shapes = _sum_log_factors(excesses, quartile, offsets) / lengths[:, None]
    # A product near 1 loses precision, and one may overflow or underflow. Recompute those term by term.
    rows, columns = np.nonzero(~((np.abs(shapes) > 1e-3) & np.isfinite(shapes)))
    if rows.size:
        shapes[rows, columns] = _compute_profile_shape(theta[rows, columns], excesses[rows], lengths[rows])

    profile_log_lik = lengths[:, None] * (np.log(-theta / shapes) - shapes - 1)
    weights = np.exp(profile_log_lik - profile_log_lik.max(axis=1, keepdims=True))
    return np.asarray(np.vecdot(theta, weights) / weights.sum(axis=1))


def _sum_log_factors(excesses: Floats, quartile: Floats, offsets: Floats) -> Floats:
    """For each row and offset, sum `log(1 - theta x)` over the excesses x.

    To save logarithms, the factors are expanded into polynomials in the offset, and the polynomials' values are
    multiplied. A product outside the normal range gives NaN or an infinity.
    """
    row_count, polynomial_count = len(excesses), math.ceil(excesses.shape[1] / POLYNOMIAL_DEGREE)
    powers = offsets ** np.arange(POLYNOMIAL_DEGREE + 1)[:, None]
    total = np.zeros((row_count, len(offsets)))
    with acquire_buffer(POLYNOMIAL_DEGREE + 1, row_count, polynomial_count) as coefficients:
        _expand_factors(excesses, quartile, out=coefficients)
        for start in range(0, polynomial_count, POLYNOMIALS_PER_PRODUCT):
            batch = coefficients.transpose(1, 2, 0)[:, start : start + POLYNOMIALS_PER_PRODUCT]
            with acquire_buffer(batch.shape[1], *total.shape) as values:  # this layout vectorizes the product
                np.matmul(batch, powers, out=values.swapaxes(0, 1))
                product = values.prod(axis=0)
            total += np.log(np.where(product > 1e-300, product, np.nan))
    return total


def _expand_factors(excesses: Floats, quartile: Floats, out: Floats) -> None:
    """Write the (power, row, polynomial) coefficients of products of `(1 - x / max(x)) + (x / quartile) offset`.

    No coefficient is negative, so the polynomials are evaluated without cancellation.
    """
    coefficients, (_, row_count, polynomial_count) = out.reshape(len(out), -1), out.shape
    with acquire_buffer(3, POLYNOMIAL_DEGREE, row_count * polynomial_count) as (slopes, intercepts, terms):
        padded = terms.reshape(row_count, -1)
        padded[:, : excesses.shape[1]], padded[:, excesses.shape[1] :] = excesses, 0
        x = padded.reshape(row_count, POLYNOMIAL_DEGREE, -1).swapaxes(0, 1)
        np.divide(x, quartile, out=slopes.reshape(x.shape))
        np.divide(x, excesses[:, -1:], out=intercepts.reshape(x.shape))
        np.subtract(1, intercepts, out=intercepts)
        coefficients[0], coefficients[1], coefficients[2:] = intercepts[0], slopes[0], 0
        for degree in range(1, POLYNOMIAL_DEGREE):
            np.multiply(coefficients[: degree + 1], slopes[degree], out=terms[: degree + 1])
            coefficients[: degree + 1] *= intercepts[degree]
            coefficients[1 : degree + 2] += terms[: degree + 1]


def compute_pareto_quantiles(log_survival: Floats, k: Floats, scale: Floats) -> Floats:
    """The inverse CDF `scale ((1 - p)^-k - 1) / k`, at (rows, n) values of `log(1 - p)`."""
    k = np.where(k == 0, 1e-100, k)[:, None]  # the exponential limit
    return np.asarray(np.expm1(-k * log_survival) * (scale[:, None] / k))


def estimate_tail_scale(log_ratios: Floats) -> Floats:
    """Fit a gamma distribution to each row minus its minimum, by moments, and return its scale `variance / mean`.

    If the log ratios are gamma distributed, the scale is the ratios' tail index k. This estimate has a low variance.
    """
    draw_count = log_ratios.shape[1]
    means = np.einsum("rs->r", log_ratios) / draw_count
    with acquire_buffer(*log_ratios.shape) as centred:
        np.subtract(log_ratios, means[:, None], out=centred)
        return np.asarray(np.vecdot(centred, centred) / draw_count / (means - log_ratios.min(axis=1)))

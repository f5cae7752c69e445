"""Monte Carlo errors of weighted summaries by the infinitesimal jackknife, differentiating numerically."""

from collections.abc import Callable

import numpy as np

from ..precise.arithmetic import to_mpf
from ..precise.efficiency import compute_r_eff
from ..problems.portable_random import Array

STEP = 1e-5


def summarize_prediction(values: Array, y: float, weights: Array) -> Array:
    """Return the mean, sd, CDF at `y`, CRPS and scaled CRPS, for each row of normalized `weights`."""
    mean, error = weights @ values, weights @ np.abs(values - y)
    gini = np.vecdot(weights @ np.abs(values - values[:, None]), weights)
    sd = np.sqrt(weights @ values**2 - mean**2)
    return np.array([mean, sd, weights @ (values < y), error - gini / 2, error / gini + np.log(gini) / 2])


def compute_error_terms(summarize: Callable[[Array], Array], weights: Array) -> Array:
    """Return the derivative of each summary with respect to the log weight of each draw."""
    above, below = (weights * (1 + step * np.eye(len(weights))) for step in (STEP, -STEP))
    above, below = (each / each.sum(axis=1, keepdims=True) for each in (above, below))
    return (summarize(above) - summarize(below)) / (2 * STEP)


def compute_efficiency(values: Array, chain_count: int) -> float:
    """Return the relative efficiency of the mean of `values`, up to 1."""
    positive = 2 + values / np.abs(values).max()
    return min(float(compute_r_eff([to_mpf(chain) for chain in np.log(positive).reshape(chain_count, -1)])), 1)

"""PSIS-LOO and WAIC (Vehtari, Gelman and Gabry, 2017) for an (observation, S) block, as one record per observation.

Each function may overwrite its block. `exp` dominates their time, so each applies it to the block only once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..numerics.buffers import acquire_buffer
from ..numerics.ess import compute_relative_efficiency
from ..numerics.linear_psis import estimate_group_elpd, has_cancellation, iter_ratio_groups, smooth_group
from ..numerics.pareto import estimate_tail_scale
from ..numerics.predictive import estimate_elpd
from ..numerics.psis import smooth_log_ratios
from ..numerics.rounding import find_constant_rows
from .tuning import INFLUENTIAL_P_LOO

type EstimateArray = NDArray[Any]  # a structured array with one record per observation
LOO_FIELDS = np.dtype([(name, float) for name in ("elpd", "mcse", "n_eff", "pareto_k", "r_eff", "lpd", "tail_scale")])
WAIC_FIELDS = np.dtype([("lpd", float), ("variance", float)])
MAX_LOG_MAGNITUDE = 200  # within plus or minus this, the square of an exponential neither overflows nor underflows


def _compute_likelihood(log_lik: Floats, row_max: Floats, out: Floats) -> tuple[Floats, Floats]:
    """Return `exp(log_lik - offset)` and each row's offset, which is 0 if possible, to save a pass over the block."""
    # With its maximum as offset, a constant row is exactly 1, so centring leaves no rounding error in its ESS.
    may_be_constant = row_max - log_lik[:, :8].min(axis=1) < 1e-9
    offset = np.where(may_be_constant | (np.abs(row_max) > MAX_LOG_MAGNITUDE), row_max, 0)
    shifted = np.subtract(log_lik, offset[:, None], out=out) if offset.any() else log_lik
    return np.exp(shifted, out=out), offset


def compute_likelihood_efficiency(log_lik: Floats, chains: int) -> Floats:
    with acquire_buffer(*log_lik.shape) as buffer:
        return compute_relative_efficiency(_compute_likelihood(log_lik, log_lik.max(axis=1), buffer)[0], chains)


@np.errstate(all="ignore")
def estimate_loo_block(
    log_lik: Floats,
    r_eff: Floats | None,
    *,
    chains: int,
    log_correction: Floats | None,
    min_p_loo: float = INFLUENTIAL_P_LOO,
) -> EstimateArray:
    """Apply PSIS-LOO on the linear scale, and on the slower log scale to the rows that need its range or precision.

    `tail_scale` is 0 up to `min_p_loo`, which saves its cost on most rows.
    """
    table = np.zeros(len(log_lik), LOO_FIELDS)
    row_min, row_max = log_lik.min(axis=1), log_lik.max(axis=1)
    is_constant = find_constant_rows(log_lik, row_min, row_max)
    if (rows := np.flatnonzero(is_constant & (row_min < row_max))).size:  # remove the rounding error
        row_min[rows] = row_max[rows] = log_lik[rows].mean(axis=1)
        log_lik[rows] = row_max[rows, None]
    needs_log_scale = (row_max - row_min > MAX_LOG_MAGNITUDE) | (log_correction is not None)
    with acquire_buffer(*log_lik.shape) as buffer:
        likelihood, offset = _compute_likelihood(log_lik, row_max, buffer)
        table["lpd"] = offset + np.log(np.einsum("ns->n", likelihood) / log_lik.shape[1])  # twice as fast as `mean`
        table["r_eff"] = r_eff = compute_relative_efficiency(likelihood, chains) if r_eff is None else r_eff
        groups = list(iter_ratio_groups(likelihood, np.exp(row_min - offset), r_eff, np.flatnonzero(~needs_log_scale)))

    for group in groups:
        rows = group.rows
        smoothed, table["pareto_k"][rows] = smooth_group(group)
        elpd, table["mcse"][rows], table["n_eff"][rows] = estimate_group_elpd(group, smoothed, r_eff[rows])
        table["elpd"][rows] = row_min[rows] + elpd
        needs_log_scale[rows] = has_cancellation(group) & ~is_constant[rows]

    if (rows := np.flatnonzero(needs_log_scale)).size:
        log_ratios = -log_lik[rows] if log_correction is None else log_correction - log_lik[rows]
        log_weights, table["pareto_k"][rows] = smooth_log_ratios(log_ratios, r_eff[rows])
        estimate = estimate_elpd(log_weights, log_lik[rows], r_eff[rows])
        table["elpd"][rows], table["mcse"][rows], table["n_eff"][rows] = estimate

    # A constant likelihood equals its expectation under any weights.
    table["elpd"][is_constant] = table["lpd"][is_constant] = row_max[is_constant]
    table["mcse"][is_constant], table["pareto_k"][is_constant] = 0, -np.inf

    if (rows := np.flatnonzero(table["lpd"] - table["elpd"] > min_p_loo)).size:
        with acquire_buffer(len(rows), log_lik.shape[1]) as buffer:
            log_lik.take(rows, axis=0, out=buffer, mode="clip")  # the default mode copies `out`
            table["tail_scale"][rows] = estimate_tail_scale(np.negative(buffer, out=buffer))
    return table


def estimate_waic_block(log_lik: Floats) -> EstimateArray:
    table, mean = np.empty(len(log_lik), WAIC_FIELDS), log_lik.mean(axis=1)
    log_lik -= mean[:, None]
    table["variance"] = np.vecdot(log_lik, log_lik) / (log_lik.shape[1] - 1)  # p_waic
    likelihood, offset = _compute_likelihood(log_lik, log_lik.max(axis=1), log_lik)
    table["lpd"] = mean + offset + np.log(likelihood.mean(axis=1))
    return table

"""Which splits to refine, from their PSIS diagnostics."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...numerics.ess import compute_relative_efficiency
from ...splits import Splits
from .. import tuning
from ..reliability import compute_inflated_mcse
from ..table import EstimateTable

BIN_COUNT = 48


def select_splits(table: EstimateTable, splits: Splits) -> Bools:
    psis = table.psis
    p_loo, mcse, pareto_k = psis["lpd"] - psis["elpd"], psis["mcse"], psis["pareto_k"]
    is_selected: Bools = ~table.reliable | ((pareto_k > 0.5) & (p_loo > tuning.MIN_P_LOO_THRESHOLD))
    is_selected |= compute_inflated_mcse(mcse, pareto_k) > tuning.ERROR_TOLERANCE / 2
    # Influence with a light tail is a shift of the posterior, which the draws represent well.
    has_tail = (pareto_k > tuning.MAX_LIGHT_TAIL_K) | (psis["tail_scale"] > tuning.MAX_LIGHT_TAIL_SCALE)
    is_candidate = ~is_selected & has_tail & (mcse > 0)
    is_selected |= is_candidate & (p_loo > _choose_p_loo_threshold(p_loo[is_candidate], mcse[is_candidate]))

    # The errors that the draws' noisy mean causes cancel over all splits, but not over the unselected ones.
    remaining = np.flatnonzero(~is_selected & (mcse > 0))
    if min(mcse[remaining].sum(), mcse[is_selected].sum()) > tuning.MAX_JOINT_ERROR:
        remaining = remaining[(-p_loo[remaining]).argsort(kind="stable")]
        is_selected[remaining[: _count_extra_splits(remaining, splits)]] = True
    return is_selected


def _choose_p_loo_threshold(p_loo: Floats, mcse: Floats) -> float:
    """A split just below the threshold tends to be there because its elpd is too high.

    That bias adds up where many splits lie within their MCSE of the threshold, so the threshold is lowered past them.
    """
    threshold = tuning.P_LOO_THRESHOLD
    while threshold > tuning.MIN_P_LOO_THRESHOLD:
        bias = mcse @ np.exp(-(((p_loo - threshold) / mcse) ** 2) / 2) / np.sqrt(2 * np.pi)
        if bias <= tuning.MAX_SELECTION_BIAS:
            break
        threshold *= 0.8
    return threshold


def _count_extra_splits(indices: Ints, splits: Splits) -> int:
    """Return how many leading `indices` to refine, as a trade-off with the joint error of the others."""
    counts = np.unique(np.geomspace(1, len(indices), BIN_COUNT).astype(np.intp)) - 1
    bins = dict(zip(indices.tolist(), counts.searchsorted(np.arange(len(indices)), side="right") - 1, strict=True))
    sums = np.zeros((len(counts), splits.columns.n_draws))
    for index, log_lik in splits.iter_log_lik(list(bins)):
        sums[bins[index]] += log_lik
    sums = sums[::-1].cumsum(axis=0)[::-1]
    variances = sums.var(axis=1) / (sums.shape[1] * compute_relative_efficiency(sums, splits.columns.chains))
    losses = np.fmax(np.append(variances, 0), tuning.MAX_JOINT_ERROR**2)
    counts = np.append(counts, len(indices))
    return int(counts[(losses + tuning.VARIANCE_PER_REFINEMENT * counts).argmin()])

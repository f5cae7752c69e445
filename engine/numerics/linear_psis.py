"""PSIS-LOO on the linear scale, for ratios that are the reciprocal of the likelihood and far from underflow.

Smoothing changes only the largest ratios. The others, the bulk, enter every estimate through their mean and variance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .buffers import acquire_buffer
from .predictive import ElpdEstimate, compute_elpd_mcse
from .psis import get_cutoffs, iter_tail_groups, select_largest, smooth_excesses

MIN_RELATIVE_EXCESS = 1e-6  # above this, `ratio - cutoff` keeps 10 significant digits
MIN_RELATIVE_VARIANCE = 1e-5  # and above this, so does `sum(x^2) - sum(x) mean(x)`


class RatioGroup(NamedTuple):
    """The importance ratios of rows with similar tail lengths."""

    rows: Ints
    tail_lengths: Ints
    largest: Floats  # ascending: the cutoff and the tail are the last `tail_length + 1`
    bulk_size: int
    bulk_mean: Floats
    bulk_squared_deviations: Floats  # from `bulk_mean`, summed


def iter_ratio_groups(likelihood: Floats, row_min: Floats, r_eff: Floats, selected_rows: Ints) -> Iterator[RatioGroup]:
    """Summarize the ratios `row_min / likelihood` in the `selected_rows` of a (rows, S) likelihood."""
    draw_count = likelihood.shape[1]
    for indices, tail_lengths, width in iter_tail_groups(draw_count, r_eff[selected_rows]):
        rows = selected_rows[indices]
        with acquire_buffer(len(rows), draw_count) as ratios:
            likelihood.take(rows, axis=0, out=ratios, mode="clip")  # the default mode copies `out`
            np.divide(row_min[rows, None], ratios, out=ratios)
            # Positive floats have the order of their bit patterns, and integers are partitioned faster.
            largest = select_largest(ratios.view(np.int64), width).view(np.float64)
            yield RatioGroup(rows, tail_lengths, largest, draw_count - width, *_compute_moments(ratios[:, :-width]))


def _compute_moments(bulk: Floats) -> tuple[Floats, Floats]:
    """Return each row's mean and sum of squared deviations. If a row would lose precision, `bulk` is centred."""
    sums, squares = np.einsum("rs->r", bulk), np.vecdot(bulk, bulk)
    means = sums / max(bulk.shape[1], 1)
    squared_deviations = squares - sums * means
    if (is_imprecise := squared_deviations < MIN_RELATIVE_VARIANCE * squares).any():
        bulk -= means[:, None]
        squared_deviations = np.where(is_imprecise, np.vecdot(bulk, bulk), squared_deviations)
    return means, squared_deviations


def smooth_group(group: RatioGroup) -> tuple[Floats, Floats]:
    """Return the smoothed `group.largest`, truncated at the largest raw ratio, and Pareto k."""
    largest, cutoffs = group.largest, get_cutoffs(group.largest, group.tail_lengths)
    quantiles, is_replaced, pareto_k = smooth_excesses(np.maximum(largest - cutoffs, 0), group.tail_lengths)
    return np.where(is_replaced, np.minimum(cutoffs + quantiles, largest[:, -1:]), largest), pareto_k


def has_cancellation(group: RatioGroup) -> Bools:
    """Return the rows whose lower tail quartile is so near the cutoff that the excesses lose precision."""
    quartiles = get_cutoffs(group.largest, group.tail_lengths * 3 // 4)
    return (quartiles < get_cutoffs(group.largest, group.tail_lengths) * (1 + MIN_RELATIVE_EXCESS))[:, 0]


def estimate_group_elpd(group: RatioGroup, smoothed: Floats, r_eff: Floats) -> ElpdEstimate:
    """`estimate_elpd` for the likelihood `1 / ratio`. In the bulk, weight times likelihood is exactly 1."""
    terms, bulk_size = smoothed / group.largest, group.bulk_size
    numerator, denominator = terms.sum(axis=1) + bulk_size, smoothed.sum(axis=1) + bulk_size * group.bulk_mean
    weights, bulk_weight = smoothed / denominator[:, None], group.bulk_mean / denominator
    bulk_deviations = group.bulk_squared_deviations / denominator**2
    errors = terms / numerator[:, None] - weights
    relative_variance = np.vecdot(errors, errors) + bulk_size * (1 / numerator - bulk_weight) ** 2 + bulk_deviations
    n_eff = r_eff / (np.vecdot(weights, weights) + bulk_size * bulk_weight**2 + bulk_deviations)
    return ElpdEstimate(np.log(numerator / denominator), compute_elpd_mcse(relative_variance, r_eff), n_eff)

"""Pareto smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024), by row."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from .pareto import compute_pareto_quantiles, fit_generalized_pareto


class SmoothedWeights(NamedTuple):
    log_weights: Floats  # normalized
    pareto_k: Floats


def compute_k_threshold(draw_count: int) -> float:
    return min(1 - 1 / math.log10(draw_count), 0.7)


def compute_tail_lengths(draw_count: int, r_eff: Floats) -> Ints:
    """Compute `M = min(S / 5, 3 sqrt(S / r_eff))`, rounded up."""
    return np.asarray(np.ceil(np.minimum(draw_count / 5, 3 * math.sqrt(draw_count) / np.sqrt(r_eff))), np.intp)


def iter_tail_groups(draw_count: int, r_eff: Floats) -> Iterator[tuple[Ints, Ints, int]]:
    """Group the rows by the size of the Pareto fit's grid. Yield their indices, tail lengths and a larger width.

    The width depends only on the grid size, so a row's result is bitwise independent of the other rows.
    """
    lengths = compute_tail_lengths(draw_count, r_eff)
    roots = np.sqrt(lengths).astype(np.intp)
    for root in set(roots.tolist()):
        rows = np.flatnonzero(roots == root)
        yield rows, lengths[rows], min((root + 1) ** 2, draw_count)


def select_largest[T: np.generic](values: NDArray[T], width: int) -> NDArray[T]:
    """Move each row's `width` largest values to its end, in place, and return them in ascending order."""
    values.partition(-width, axis=1)
    return np.sort(values[:, -width:], axis=1)


def get_cutoffs(largest: Floats, lengths: Ints) -> Floats:
    """Return, as a column, the largest value of each row that is not in its tail."""
    return largest[np.arange(len(largest)), -lengths - 1][:, None]


def smooth_excesses(excesses: Floats, lengths: Ints) -> tuple[Floats, Bools, Floats]:
    """Return the fitted quantiles at `p = (z - 1/2) / M` for each rank z, the mask of replaced values, and k."""
    pareto_k, scale = fit_generalized_pareto(excesses, lengths)
    descending_ranks = np.arange(excesses.shape[1], 0, -1)
    log_survival = np.log(descending_ranks - 0.5) - np.log(lengths)[:, None]
    is_replaced = (descending_ranks <= lengths[:, None]) & np.isfinite(pareto_k)[:, None]
    return compute_pareto_quantiles(log_survival, pareto_k, scale), is_replaced, pareto_k


@np.errstate(all="ignore")
def smooth_log_ratios(log_ratios: Floats, r_eff: Floats) -> SmoothedWeights:
    """Apply PSIS to (rows, S) log ratios. A row may contain minus infinity, but its maximum must be finite."""
    log_weights = log_ratios - log_ratios.max(axis=1, keepdims=True)
    pareto_k = np.empty(len(log_weights))
    for rows, lengths, width in iter_tail_groups(log_weights.shape[1], r_eff):
        largest = select_largest(log_weights[rows], width)
        cutoffs = get_cutoffs(largest, lengths)
        # exp(largest) - exp(cutoffs), without cancellation when the ratios are nearly equal.
        excesses = np.exp(largest) * -np.expm1(np.fmin(cutoffs - largest, 0))
        quantiles, is_replaced, pareto_k[rows] = smooth_excesses(excesses, lengths)
        smoothed = np.minimum(np.log(np.exp(cutoffs) + quantiles), 0)  # truncated at the largest raw ratio
        draw_indices = _find_draw_indices(log_weights[rows], largest)
        log_weights[rows[:, None], draw_indices] = np.where(is_replaced & np.isfinite(largest), smoothed, largest)
    log_weights -= compute_log_sum_exp(log_weights)[:, None]
    return SmoothedWeights(log_weights, pareto_k)


def _find_draw_indices(values: Floats, largest: Floats) -> Ints:
    """Return the indices of each row's `largest` values, with ties in the order of a stable sort."""
    is_selected = values >= largest[:, :1]
    if (surplus_count := is_selected.sum(axis=1, keepdims=True) - largest.shape[1]).any():
        is_tied = values == largest[:, :1]
        is_selected &= ~(is_tied & (is_tied.cumsum(axis=1) <= surplus_count))
    flat_indices = np.flatnonzero(is_selected).reshape(largest.shape)
    order = values.take(flat_indices).argsort(axis=1, kind="stable")
    return np.asarray(np.take_along_axis(flat_indices, order, axis=1) % values.shape[1])


@np.errstate(all="ignore")
def compute_log_sum_exp(values: Floats, axis: int = -1) -> Floats:
    """Equivalent to `scipy.special.logsumexp`, without its overhead."""
    maximum = values.max(axis=axis, keepdims=True)
    maximum[~np.isfinite(maximum)] = 0
    terms = values - maximum
    total: Floats = np.log(np.exp(terms, out=terms).sum(axis=axis)) + maximum.squeeze(axis)
    return total

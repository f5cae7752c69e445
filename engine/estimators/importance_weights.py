"""Standalone PSIS: the smoothed importance weight of every draw."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..errors import NonFiniteError
from ..fit import LogLik
from ..numerics.psis import compute_tail_lengths, smooth_log_ratios
from ..parallel.blocks import BLOCK_VALUES, transpose_to_rows
from ..parallel.threads import count_available_cores, map_in_threads


class PsisResult(NamedTuple):
    """The result of `psis`. The diagnostics have the observations' shape, and are scalars for one vector of ratios.

    Attributes
    ----------
    log_weights : ndarray
        The smoothed log weights, in the shape of `log_ratios`. Each observation's weights sum to 1.
    pareto_k : ndarray
        The estimated shape of the generalized Pareto tail; infinite location the tail could not be fitted.
    n_eff : ndarray
        The effective sample size, `r_eff / sum(weights**2)`.
    tail_length : ndarray of int
        The number of largest ratios that form the tail.
    """

    log_weights: Floats
    pareto_k: Floats
    n_eff: Floats
    tail_length: Ints


def smooth_columns(log_ratios: LogLik, r_eff: Floats) -> PsisResult:
    """Apply PSIS to each column. `log_weights` is returned with shape (S, observation)."""
    column_count, shape = log_ratios.observations.size, log_ratios.observations.shape
    block_size = max(BLOCK_VALUES // log_ratios.n_draws, 1)
    log_weights, pareto_k, n_eff = (
        np.empty((column_count, log_ratios.n_draws)),
        np.empty(column_count),
        np.empty(column_count),
    )

    def smooth_block(start: int) -> None:
        columns = slice(start, min(start + block_size, column_count))
        block = transpose_to_rows(log_ratios.read(columns.start, columns.stop), out=log_weights[columns])
        for row in np.flatnonzero(~np.isfinite(block.max(axis=1)))[:1].tolist():
            location = f" of column {start + row}" if shape else ""
            raise NonFiniteError(f"The log ratios{location} contain NaN or plus infinity, or are all minus infinity.")
        log_weights[columns], pareto_k[columns] = smooth_log_ratios(block, r_eff[columns])
        n_eff[columns] = r_eff[columns] / np.exp(2 * log_weights[columns]).sum(axis=1)

    with map_in_threads(smooth_block, range(0, column_count, block_size), count_available_cores()) as results:
        list(results)
    lengths = compute_tail_lengths(log_ratios.n_draws, r_eff)
    return PsisResult(log_weights.T, pareto_k.reshape(shape)[()], n_eff.reshape(shape)[()], lengths.reshape(shape)[()])

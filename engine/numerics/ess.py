"""Relative efficiency from split chains (Vehtari, Gelman, Simpson, Carpenter and Bürkner, 2021)."""

import math

import numpy as np

from ..arrays import Bools, Floats
from .buffers import acquire_buffer

# Most autocorrelation sums are truncated within a few lags. One lag by dot product costs a fiftieth of an FFT.
INITIAL_LAG_COUNT, MAX_DIRECT_LAG_COUNT = 6, 18
FFT_AUTOCORRELATION = 0.15  # above this at the last initial lag, truncation is unlikely within MAX_DIRECT_LAG_COUNT
BATCH_VALUES = 2**18  # an FFT takes several times the memory of its input


@np.errstate(all="ignore")
def compute_relative_efficiency(values: Floats, chains: int) -> Floats:
    """Return ESS / S for the mean of each row of (rows, S) values in chain-major order."""
    row_count, draw_count = values.shape
    length = draw_count // chains // 2  # of a split chain
    if length < 3:
        return np.ones(row_count)

    with acquire_buffer(row_count, 2 * chains, length + MAX_DIRECT_LAG_COUNT) as centred:
        between_variance = _centre_split_chains(values.reshape(row_count, chains, -1), length, out=centred)
        products = _sum_lagged_products(centred, 0, INITIAL_LAG_COUNT)
        rho = _compute_autocorrelation(products, between_variance, chains, length)
        tau, is_truncated = _compute_autocorrelation_time(rho, length)
        is_constant, batch_size = np.isnan(rho[:, 1]), math.ceil(BATCH_VALUES / draw_count)
        for is_eligible, lag_count in ((rho[:, -1] < FFT_AUTOCORRELATION, MAX_DIRECT_LAG_COUNT), (True, length)):
            pending = np.flatnonzero(is_eligible & ~is_truncated & ~is_constant)
            for start in range(0, len(pending), batch_size):
                rows = pending[start : start + batch_size]
                if lag_count <= MAX_DIRECT_LAG_COUNT:
                    sums = np.hstack(
                        [products[rows], _sum_lagged_products(centred[rows], INITIAL_LAG_COUNT, MAX_DIRECT_LAG_COUNT)]
                    )
                else:
                    sums = _sum_all_lagged_products(centred[rows, :, :length])
                rho = _compute_autocorrelation(sums, between_variance[rows], chains, length)
                tau[rows], is_truncated[rows] = _compute_autocorrelation_time(rho, length)

    used_count = 2 * chains * length
    ess = used_count / np.maximum(tau, 1 / math.log10(used_count))
    return np.where(is_constant, 1.0, ess / draw_count)


def _centre_split_chains(values: Floats, length: int, out: Floats) -> Floats:
    """Write each split chain minus its mean to `out`, and return the variance of those means, B / N.

    Each split chain is padded with zeros, so that one dot product per lag covers all of them.
    """
    out[..., length:] = 0
    means = np.empty((*out.shape[:2], 1))
    for half_index, half in enumerate((values[..., :length], values[..., -length:])):
        means[:, half_index::2] = np.einsum("rcs->rc", half)[..., None] / length
        np.subtract(half, means[:, half_index::2], out=out[:, half_index::2, :length])
    return np.asarray(means[..., 0].var(axis=1, ddof=1))


def _sum_lagged_products(centred: Floats, start_lag: int, stop_lag: int) -> Floats:
    """Sum `x[t] x[t + lag]` over all split chains of each row."""
    flat = centred.reshape(len(centred), -1)
    shifted = np.lib.stride_tricks.sliding_window_view(flat, flat.shape[1] - MAX_DIRECT_LAG_COUNT, axis=1)
    return np.asarray(np.vecdot(shifted[:, start_lag:stop_lag], shifted[:, :1]))


def _sum_all_lagged_products(centred: Floats) -> Floats:
    lag_count = centred.shape[2]
    # The smallest power of two, or three quarters of one, that avoids circular wrap-around.
    fft_size = 1 << (2 * lag_count - 1).bit_length()
    fft_size = fft_size * 3 // 4 if fft_size * 3 // 4 >= 2 * lag_count else fft_size
    spectrum = np.fft.rfft(centred, fft_size).view(np.float64)
    squares = np.einsum("rsf,rsf->rf", spectrum, spectrum)
    return np.fft.irfft(squares[:, ::2] + squares[:, 1::2], fft_size)[:, :lag_count]


def _compute_autocorrelation(products: Floats, between_variance: Floats, chains: int, length: int) -> Floats:
    """Compute `rho_t = 1 - (W - mean autocovariance_t) / var_plus`."""
    autocovariance = products / (2 * chains * length)
    within_variance = autocovariance[:, :1] * length / (length - 1)
    rho: Floats = 1 - (within_variance - autocovariance) / (autocovariance[:, :1] + between_variance[:, None])
    rho[:, 0] = 1
    return rho


def _compute_autocorrelation_time(rho: Floats, length: int) -> tuple[Floats, Bools]:
    """Return `tau = -1 + 2 sum(P_t)` by Geyer's initial monotone sequence, and whether it truncates within `rho`."""
    pair_sums = rho[:, :-1:2] + rho[:, 1::2]
    is_terminal = ~(pair_sums > 0) | (2 * np.arange(pair_sums.shape[1]) >= length - 5)
    rows, end = np.arange(len(rho)), is_terminal.argmax(axis=1)
    monotone_sum = np.minimum.accumulate(pair_sums, axis=1).cumsum(axis=1)[rows, end - 1]
    last_term = rho[rows, 2 * end]
    last_term = np.where((pair_sums[rows, end] >= 0) | (last_term > 0), last_term, 0)
    return np.where(end == 0, 2.0, 2 * monotone_sum - 1 + last_term), is_terminal[rows, end]

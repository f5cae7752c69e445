"""Bridge sampling (Meng and Wong, 1996): the ratio of two normalizing constants, from draws of both densities."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .ess import compute_relative_efficiency

BISECTION_COUNT = 60
MIN_OVERLAP_DRAWS = 10  # with fewer draws where the densities overlap, the sample variance means nothing


class BridgeEstimate(NamedTuple):
    log_ratio: float
    mcse: float  # infinite if a precondition fails
    overlap: float  # from 0, for disjoint densities, to 1, for equal ones
    source_mcse: float  # the part of the MCSE that more draws of the target would not reduce


@np.errstate(all="ignore")
def estimate_log_ratio(at_source: Floats, at_target: Floats) -> BridgeEstimate:
    """Estimate the log ratio from `log(target / source)` at one series of source draws and (chain, draw) target draws.

    The target's chains are many and short, so the variance of their means gives their share of the error.
    """
    values = np.concatenate([at_source, at_target.ravel()])
    finite = values[np.isfinite(values)]
    low, high = finite.min(initial=np.inf), finite.max(initial=-np.inf)
    for _ in range(BISECTION_COUNT):
        log_ratio = (low + high) / 2
        forward, backward = 1 / (1 + np.exp(log_ratio - at_source)), 1 / (1 + np.exp(at_target - log_ratio))
        low, high = (log_ratio, high) if forward.mean() > backward.mean() else (low, log_ratio)
    mean = forward.mean()
    efficiency = min(compute_relative_efficiency(forward[None], 1)[0], 1)
    source_variance = forward.var() / forward.size / efficiency
    variance = source_variance + backward.mean(axis=1).var(ddof=1) / len(backward)

    # For draws of the two densities, var(forward) + var(backward) = mean (1 - 2 mean), so the mean is at most 1 / 2.
    min_variance = mean * (1 - 2 * mean) / max(forward.size, backward.size)
    has_overlap = 2 * mean * min(forward.size, backward.size) >= MIN_OVERLAP_DRAWS
    is_consistent = mean <= 0.5 + 4 * np.sqrt(variance) + 1e-9
    mcse = np.sqrt(max(variance, min_variance)) / mean if has_overlap and is_consistent else np.inf
    return BridgeEstimate(float(log_ratio), float(mcse), float(2 * mean), float(np.sqrt(source_variance) / mean))

"""Check whether the held-out densities are log-concave in the locations, and so have one mode given the scales."""

import numpy as np

from ...arrays import Floats
from .. import tuning
from .evidence import Evidence

POSITIONS = np.array([0.5, 0.95, 1.0])  # along a segment; the second reveals a spike at its end
TOLERANCE = 1e-6  # relative; absolute below 1


def check_concavity(evidence: Evidence, ends: Floats) -> tuple[bool, bool]:
    """Check two sufficient conditions, on the segments from the mean to the locations of `ends` and along each axis.

    Either the prior and each term are concave, or the posterior and each log ratio are, as in a refit.
    """
    posterior = evidence.posterior
    # In other directions, normal priors would hide one with heavy tails.
    axes = np.diag(tuning.AXIS_START_RADIUS * posterior.std)[posterior.is_location]
    offsets = np.vstack([(ends - posterior.mean) * posterior.is_location, axes, -axes])
    points = np.vstack([posterior.mean, *(posterior.mean + position * offsets for position in POSITIONS)])
    log_prior = log_prob = posterior.target.log_prob(points)[:, None]
    has_concave_terms, has_concave_ratios = True, not _has_convexity(log_prob, np.abs(log_prob))
    for _, log_ratios in evidence.iter_log_ratios(points):
        log_prior = log_prior + log_ratios.sum(axis=1, keepdims=True)
        has_concave_terms &= not _has_convexity(-log_ratios, np.abs(log_ratios))
        has_concave_ratios &= not _has_convexity(log_ratios, np.abs(log_ratios))
    return has_concave_terms and not _has_convexity(log_prior, np.abs(log_prob)), has_concave_ratios


def _has_convexity(values: Floats, magnitudes: Floats) -> bool:
    """Whether a column's slope increases along a segment. The rows are the origin, then each of POSITIONS."""
    shape, lengths = (len(POSITIONS), -1, values.shape[1]), np.diff(POSITIONS, prepend=0)[:, None, None]
    slopes = np.diff((values[1:] - values[0]).reshape(shape), axis=0, prepend=0) / lengths
    tolerances = TOLERANCE * (1 + magnitudes[1:].reshape(shape)[1:]) / lengths[1:]
    return bool((np.diff(slopes, axis=0) > tolerances).any())

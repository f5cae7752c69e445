"""Importance sampling of many densities at once, each from a Student t version of its Laplace approximation."""

import numpy as np

from ..arrays import Floats
from .laplace import BatchFunction
from .mixture import compute_spherical_t_log_density, sample_spherical_t


def sample_weighted_nodes(
    log_density: BatchFunction,
    means: Floats,
    axes: Floats,
    count: int,
    rng: np.random.Generator,
    included: Floats | None = None,
) -> tuple[Floats, Floats]:
    """Return `count` nodes of each density and their log weights, whose mean estimates its integral.

    If `included` has a draw of each density, it is the first node, and the reciprocal of the mean is unbiased instead.
    """
    standardized = sample_spherical_t((len(means), count, means.shape[1]), rng)
    log_determinants = np.linalg.slogdet(axes.mT).logabsdet
    if included is not None:
        is_regular = np.isfinite(log_determinants)
        deviations = (included - means)[is_regular, :, None]
        standardized[is_regular, 0] = np.linalg.solve(axes[is_regular].mT, deviations)[..., 0]
    nodes = means[:, None] + standardized @ axes
    log_proposal = compute_spherical_t_log_density(standardized) - log_determinants[:, None]
    return nodes, log_density(np.arange(len(means)), nodes) - log_proposal

"""Integrals over some of the coordinates, by importance sampling from a Laplace approximation at each point.

Over the coordinates that belong to one split, such as the effects of a group, they give the ratio `B / A` of
`lines.py` with a subspace in place of the line. The draw itself is then one of the nodes for A, which makes `1 / A`
unbiased, because the approximation does not depend on the draw's position in the subspace.
"""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.laplace import Laplace, fit_laplace, fit_laplace_batch
from ...numerics.laplace_sampling import sample_weighted_nodes
from ...numerics.optimization import PointFunction
from ...numerics.psis import compute_log_sum_exp
from ...results.loo import Method
from .lines import Ratios
from .posterior import Posterior

CHUNK_VALUES = 2**17  # the arrays of a chunk fit the CPU cache


class SubspaceIntegrals(NamedTuple):
    log_values: Floats
    unknown_masses: Floats
    nodes: Floats  # (point, node, P): equally weighted points of the integrand


@dataclass(frozen=True)
class SubspaceIntegrand:
    posterior: Posterior
    coordinates: Ints
    log_density: PointFunction
    gradient: PointFunction | None = None

    def compute_integrals(
        self, points: Floats, rng: np.random.Generator, count: int, node_count: int = 0, *, include_point: bool = False
    ) -> SubspaceIntegrals:
        """Use `count` importance samples at each point, and return `node_count` resampled ones."""
        dimension = len(self.coordinates)
        chunk_size = max(CHUNK_VALUES // (points.shape[1] * max(count, dimension ** (1 if self.gradient else 2))), 1)
        chunks = [
            self._integrate_chunk(
                points[start : start + chunk_size], rng, max(count, node_count), node_count, include_point
            )
            for start in range(0, len(points), chunk_size)
        ]
        return SubspaceIntegrals._make(map(np.concatenate, zip(*chunks, strict=True)))

    def approximate_log_integrals(self, points: Floats) -> Floats:
        """The Laplace approximation of the log integrals, up to a constant."""
        means, axes = self.fit_conditionals(points)
        values = self._evaluate_log_density(points, np.arange(len(points)), means[:, None])[:, 0]
        log_integrals: Floats = np.fmax(values + np.linalg.slogdet(axes).logabsdet, -np.inf)
        return log_integrals

    def _integrate_chunk(
        self, points: Floats, rng: np.random.Generator, count: int, node_count: int, include_point: bool
    ) -> SubspaceIntegrals:
        included = points[:, self.coordinates] if include_point else None
        log_density = partial(self._evaluate_log_density, points)
        nodes, log_weights = sample_weighted_nodes(log_density, *self.fit_conditionals(points), count, rng, included)
        unknown_masses, log_weights = np.isnan(log_weights).mean(axis=1), np.fmax(log_weights, -np.inf)
        # Resampling by the Gumbel-max trick.
        indices = (log_weights[:, None] + rng.gumbel(size=(len(points), node_count, count))).argmax(axis=2)
        resampled = self._embed_nodes(points, np.take_along_axis(nodes, indices[..., None], axis=1))
        return SubspaceIntegrals(compute_log_sum_exp(log_weights) - np.log(count), unknown_masses, resampled)

    def fit_conditionals(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the means and axes of the Laplace approximations."""
        gradient = partial(self._compute_gradient, points) if self.gradient else None
        return fit_laplace_batch(partial(self._evaluate_log_density, points), gradient, self._initial, len(points))

    @cached_property
    def _initial(self) -> Laplace:
        point, rows = self.posterior.reference_points[:1], np.arange(1)
        mean, std = self.posterior.mean[self.coordinates], self.posterior.std[self.coordinates]
        return fit_laplace(lambda nodes: self._evaluate_log_density(point, rows, nodes[None])[0], mean, np.diag(std))

    def _evaluate_log_density(self, points: Floats, rows: Ints, nodes: Floats) -> Floats:
        return self.log_density(self._embed_nodes(points[rows], nodes).reshape(-1, points.shape[1])).reshape(
            nodes.shape[:2]
        )

    def _compute_gradient(self, points: Floats, rows: Ints, nodes: Floats) -> Floats:
        assert self.gradient is not None
        gradients = self.gradient(self._embed_nodes(points[rows], nodes).reshape(-1, points.shape[1]))
        return gradients[:, self.coordinates].reshape(nodes.shape)

    def _embed_nodes(self, points: Floats, nodes: Floats) -> Floats:
        """Replace the coordinates of each point by each of its nodes."""
        embedded = np.repeat(points[:, None], nodes.shape[1], axis=1)
        embedded[..., self.coordinates] = nodes
        return embedded


class SubspaceIntegrator:
    method: Method = "subspace"
    penalty, has_separate_peaks = 0.0, False

    def __init__(self, posterior: Posterior, coordinates: Ints, rng: np.random.Generator, node_count: int) -> None:
        self._a = SubspaceIntegrand(posterior, coordinates, posterior.target.log_prob)
        self._b = SubspaceIntegrand(posterior, coordinates, posterior.target.compute_held_out_log_prob)
        self._rng, self._count, self._node_count = rng, 4 + 2 * len(coordinates), node_count

    def compute_ratios(self, points: Floats, start: int | None) -> Ratios:
        a = self._a.compute_integrals(points, self._rng, self._count, include_point=True)
        b = self._b.compute_integrals(points, self._rng, self._count, self._node_count)
        return Ratios(b.log_values - a.log_values, np.zeros(len(points)), b.unknown_masses, b.nodes)

"""Integrate out the own effects of many splits at once.

Suppose that each split has effects that no other split depends on, and that those are independent and normal given the
shared parameters. Then the ratio `B / A` of `lines.py` over a split's effects is the reciprocal of its marginal
likelihood. One evaluation of the model gives a node of every split's integral, so the cost is linear in their number.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...fit import compute_chunk_size
from ...numerics.derivatives import zero_non_finite
from ...numerics.laplace import Laplace, fit_laplace_batch
from ...numerics.laplace_sampling import sample_weighted_nodes
from ...numerics.mixture import compute_log_normal_constant
from ...numerics.psis import compute_log_sum_exp
from ...splits import Splits
from .. import tuning
from .posterior import COARSE_STEP, Posterior

CHUNK_VALUES = 2**14  # pairs of a point and a split
# A normal prior is verified at this many standard deviations, within these tolerances on its log density.
CHECK_SCALE, ABSOLUTE_TOLERANCE, RELATIVE_TOLERANCE = 3.0, 1e-3, 1e-7


class EffectRatios(NamedTuple):
    """One entry for each point and split. The prior of its effects is `mean + z @ axes`, for standard normal `z`."""

    log_ratios: Floats  # NaN where the model fails, or does not have the assumed form
    means: Floats
    axes: Floats


def iter_own_effects(posterior: Posterior, splits: Splits, indices: Sequence[int]) -> Iterator[Mapping[int, Ints]]:
    """Yield the coordinates on which only one of the splits `indices` depends, for each common number of them."""
    columns, point = list(map(splits.get_columns, range(splits.observations.size))), posterior.reference_points[:1]
    log_lik, owners = posterior.target.compute_split_log_lik(point, columns), np.full(posterior.dimension, -1)
    chunk_count = -(-posterior.dimension // compute_chunk_size(4 * max(len(columns), posterior.dimension)))
    for coordinates in np.array_split(np.arange(posterior.dimension), chunk_count):
        shifted = point + (coordinates[:, None] == np.arange(posterior.dimension)) * posterior.std
        has_changed = posterior.target.compute_split_log_lik(shifted, columns) != log_lik
        owners[coordinates] = np.where(has_changed.sum(axis=1) == 1, has_changed.argmax(axis=1), -1)
    order = owners.argsort(kind="stable")
    starts, stops = (owners[order].searchsorted(indices, side) for side in ("left", "right"))
    sizes = stops - starts
    for size in np.unique(sizes[(sizes > 0) & (sizes <= tuning.MAX_SUBSPACE_DIMENSION)]):
        if (rows := np.flatnonzero(sizes == size)).size >= tuning.MIN_SIMULTANEOUS_SPLITS:
            yield {indices[row]: order[starts[row] : stops[row]] for row in rows.tolist()}


@dataclass(frozen=True)
class EffectIntegrator:
    posterior: Posterior  # whose target leaves out all the splits
    split_columns: Sequence[Ints]
    coordinates: Ints  # (split, effect)
    rng: np.random.Generator

    def compute_ratios(self, points: Floats) -> EffectRatios:
        chunks = np.array_split(points, min(-(-len(points) * len(self.coordinates) // CHUNK_VALUES), len(points)))
        return EffectRatios._make(map(np.concatenate, zip(*map(self._integrate_chunk, chunks), strict=True)))

    def _integrate_chunk(self, points: Floats) -> EffectRatios:
        (split_count, dimension), std = self.coordinates.shape, self.posterior.std[self.coordinates]
        effects = (points[:, self.coordinates] - self.posterior.mean[self.coordinates]) / std
        means, roots = self._fit_priors(points, effects)
        is_valid = self._verify_form(points, effects, means, roots)
        log_density = partial(self._compute_log_density, points, means, roots)
        initial = Laplace(np.zeros(dimension), np.eye(dimension), 0.0, has_converged=True)
        _, log_weights = sample_weighted_nodes(
            log_density,
            *fit_laplace_batch(log_density, None, initial, len(points) * split_count),
            tuning.EFFECT_NODE_COUNT + 2 * dimension,
            self.rng,
            effects.reshape(-1, dimension),
        )
        log_means = compute_log_sum_exp(log_weights) - np.log(log_weights.shape[1])
        log_priors = np.linalg.slogdet(roots).logabsdet + compute_log_normal_constant(dimension)
        log_ratios = np.where(is_valid[:, None], -log_means.reshape(-1, split_count) - log_priors, np.nan)
        means = self.posterior.mean[self.coordinates] + means * std
        return EffectRatios(log_ratios, means, np.linalg.inv(roots) * std[:, None])

    def _fit_priors(self, points: Floats, effects: Floats) -> tuple[Floats, Floats]:
        """Return the means, and the Cholesky factors of the precisions. Differences of a linear gradient are exact."""
        dimension = effects.shape[2]
        nodes = effects[:, None] + np.eye(dimension + 1, dimension, -1)[:, None]
        gradients = self._differentiate_priors(points, nodes)
        precisions = zero_non_finite(gradients[:, :1] - gradients[:, 1:]).swapaxes(1, 2)
        try:
            roots = np.linalg.cholesky(precisions)
        except np.linalg.LinAlgError:  # any valid matrix will do, since the verification then fails
            eigenvalues = np.linalg.eigvalsh(precisions)
            is_definite = eigenvalues[..., :1] > np.maximum(1e-12 * eigenvalues[..., -1:], 0)
            roots = np.linalg.cholesky(np.where(is_definite[..., None], precisions, np.eye(dimension)))
        axes = np.linalg.inv(roots)
        return effects + np.vecmat(np.matvec(axes, gradients[:, 0]), axes), roots

    def _differentiate_priors(self, points: Floats, nodes: Floats) -> Floats:
        """If the model cannot omit the terms, central differences give the scores of all splits at once."""
        posterior, embedded = self.posterior, self._embed_effects(points, nodes)
        has_exclusion = posterior.target.excluded is not None
        gradients = (posterior.compute_held_out_gradient if has_exclusion else posterior.compute_gradient)(embedded)
        gradients = (gradients * posterior.std)[:, self.coordinates]
        for index, step in enumerate(() if has_exclusion else COARSE_STEP * np.eye(nodes.shape[3])):
            forward, backward = (
                posterior.target.compute_split_log_lik(self._embed_effects(points, shifted), self.split_columns)
                for shifted in (nodes + step, nodes - step)
            )
            gradients[..., index] -= (forward - backward) / (2 * COARSE_STEP)
        return gradients.reshape(nodes.shape)

    def _verify_form(self, points: Floats, effects: Floats, means: Floats, roots: Floats) -> Bools:
        """Whether the prior is normal at a distant value of the effects, and the terms are independent there."""
        target, standardized = self.posterior.target, CHECK_SCALE * self.rng.normal(size=effects.shape)
        distant = means + np.vecmat(standardized, np.linalg.inv(roots))
        log_priors = target.compute_held_out_log_prob(self._embed_effects(points, np.stack([effects, distant], axis=1)))
        expected = ((np.vecmat(effects - means, roots) ** 2 - standardized**2) / 2).sum(axis=(1, 2))
        is_normal = np.isclose(log_priors[::2] + expected, log_priors[1::2], RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE)

        is_moved = self.rng.uniform(size=effects.shape[:2]) < 0.5
        nodes = np.stack([effects, effects + is_moved[..., None]], axis=1)
        log_lik = target.compute_split_log_lik(self._embed_effects(points, nodes), self.split_columns)
        is_valid: Bools = is_normal & (is_moved | np.isclose(log_lik[::2], log_lik[1::2], RELATIVE_TOLERANCE)).all(
            axis=1
        )
        return is_valid

    def _compute_log_density(self, points: Floats, means: Floats, roots: Floats, rows: Ints, nodes: Floats) -> Floats:
        """The unnormalized prior times the likelihood. Each of `rows` is a pair of a point and a split."""
        point_rows, split_rows = np.divmod(rows, len(self.coordinates))
        used_rows, positions = np.unique(point_rows, return_inverse=True)
        effects = np.zeros((len(used_rows), nodes.shape[1], *self.coordinates.shape))
        effects[positions, :, split_rows] = nodes
        embedded = self._embed_effects(points[used_rows], effects)
        log_lik = self.posterior.target.compute_split_log_lik(embedded, self.split_columns).reshape(effects.shape[:3])
        standardized = (nodes - means[point_rows, split_rows, None]) @ roots[point_rows, split_rows]
        log_density: Floats = log_lik[positions, :, split_rows] - np.vecdot(standardized, standardized) / 2
        return log_density

    def _embed_effects(self, points: Floats, effects: Floats) -> Floats:
        """Give each point each of its (node, split, effect) values, which are in standardized units."""
        embedded = np.repeat(points[:, None], effects.shape[1], axis=1)
        embedded[..., self.coordinates] = (
            self.posterior.mean[self.coordinates] + effects * self.posterior.std[self.coordinates]
        )
        return embedded.reshape(-1, points.shape[1])

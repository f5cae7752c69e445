"""Mixture importance sampling of a few scale parameters, with the locations integrated out at each sample.

Given the scales, the locations of a hierarchical model or a latent process are close to normal, in the centred and the
non-centred form alike. Integrating them out removes the funnel (Rue, Martino and Chopin, 2009), and importance sampling
around their Laplace approximation keeps the integral unbiased.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.hmc import estimate_axes
from ...numerics.laplace import Laplace
from ...numerics.mixture import Mixture, StudentT, adapt_mixture
from .. import tuning
from ..estimate import Estimate, Failure, Precision, Task
from .context import SplitContext
from .held_out_sampling import build_held_out_target
from .mixture_sampling import MixtureSample, combine_proposals, sample_until_precise
from .modes import SEGMENT_POSITIONS
from .posterior import Posterior
from .subspace import SubspaceIntegrand

SCAN_POINTS_PER_SCALE, MAX_SCAN_MODES = 60, 4
NORMALITY_DRAW_COUNT = 32
SCAN_STD, SCAN_MODE_STD = 2.5, 0.5  # scales are on a logarithmic scale, so this needs no units


@dataclass(frozen=True)
class CollapsedSampling:
    posterior: Posterior
    precision: Precision
    modes: Sequence[Laplace] = ()  # of the posterior, if it has several

    @cached_property
    def scales(self) -> Ints:
        return np.flatnonzero(~self.posterior.is_location)

    def accepts_task(self, task: Task) -> bool:
        return task.hazard != "boundary" and self.is_applicable

    @property
    def is_applicable(self) -> bool:
        posterior, has_gradient = self.posterior, self.posterior.target.model.has_gradient
        max_locations = (
            tuning.MAX_COLLAPSED_LOCATIONS if has_gradient else tuning.MAX_COLLAPSED_LOCATIONS_WITHOUT_GRADIENT
        )
        is_affordable = 0 < len(self.scales) <= tuning.MAX_COLLAPSED_SCALES
        is_affordable &= 2 <= posterior.dimension - len(self.scales) <= max_locations
        return is_affordable and self._is_conditionally_normal and self._covers_modes

    def estimate_split(self, context: SplitContext) -> Estimate | Failure:
        posterior, rng = context.posterior, context.rng
        locations, gradient = self._full_integrand.coordinates, None
        if posterior.target.model.has_gradient:
            if (target := build_held_out_target(posterior, locations)) is None:
                return Failure("precision", "the gradient of the held-out density needs too many finite differences")
            gradient = target.gradient
        integrand = SubspaceIntegrand(posterior, locations, posterior.target.compute_held_out_log_prob, gradient)
        full, held_out = self._full_proposal, self._adapt_proposal(integrand, rng)
        if full is None or held_out is None:
            return Failure("precision", "the density of the scale parameters is zero away from the draws")

        sample_count = 4 + len(locations) // 2  # a fraction of the cost of the Laplace approximation

        def evaluate_sample(scales: Floats) -> MixtureSample:
            a = self._full_integrand.compute_integrals(self._embed_scales(scales), rng, sample_count)
            b = integrand.compute_integrals(self._embed_scales(scales), rng, sample_count, self.precision.node_count)
            return MixtureSample(a.log_values, b.log_values, b.unknown_masses, b.nodes)

        proposal = combine_proposals(full, held_out)
        return sample_until_precise(evaluate_sample, proposal, tuning.COLLAPSED_SAMPLE_SIZES, self.precision, rng)

    @cached_property
    def _full_integrand(self) -> SubspaceIntegrand:
        posterior, model = self.posterior, self.posterior.target.model
        gradient = posterior.compute_gradient if model.has_gradient else None
        return SubspaceIntegrand(posterior, np.flatnonzero(posterior.is_location), posterior.target.log_prob, gradient)

    @cached_property
    def _is_conditionally_normal(self) -> bool:
        """Whether the importance weights of the draws' own locations, under the Laplace approximation, vary little."""
        points, rng = self.posterior.draws[self.posterior.order[:NORMALITY_DRAW_COUNT]], np.random.default_rng(0)
        log_weights = self._full_integrand.compute_integrals(points, rng, 1, include_point=True).log_values
        return bool(
            np.std(log_weights - self._full_integrand.approximate_log_integrals(points))
            < tuning.MAX_LAPLACE_LOG_WEIGHT_STD
        )

    @cached_property
    def _covers_modes(self) -> bool:
        """Whether the posterior's modes differ through their scales, since one approximation serves the locations."""
        if not self.modes:
            return True
        integrand, means = self._full_integrand, np.array([mode.mean for mode in self.modes])
        points, at_modes = means.copy(), np.array([mode.log_density for mode in self.modes])
        points[:, integrand.coordinates] = integrand.fit_conditionals(means)[0]
        # The conditional maximum is that of the same mode if the density between the two has no barrier.
        segments = means + SEGMENT_POSITIONS[:, None, None] * (points - means)
        values = self.posterior.target.log_prob(segments.reshape(-1, self.posterior.dimension))
        return bool((values.reshape(len(segments), -1) > at_modes - tuning.MIN_BARRIER).all())

    @cached_property
    def _full_proposal(self) -> Mixture | None:
        return self._adapt_proposal(self._full_integrand, np.random.default_rng(self.posterior.seed))

    def _adapt_proposal(self, integrand: SubspaceIntegrand, rng: np.random.Generator) -> Mixture | None:
        draws = self.posterior.draws[:, self.scales]
        initial = StudentT(draws.mean(axis=0), estimate_axes(draws))

        def approximate_log_integrals(scales: Floats) -> Floats:
            return integrand.approximate_log_integrals(self._embed_scales(scales))

        maxima = _scan_for_maxima(approximate_log_integrals, draws, rng)
        components = [initial, *(StudentT(maximum, SCAN_MODE_STD * np.eye(len(maximum))) for maximum in maxima)]
        return adapt_mixture(approximate_log_integrals, components, rng, tuning.COLLAPSED_ADAPTATION_SIZE)

    def _embed_scales(self, scales: Floats) -> Floats:
        points = np.tile(self.posterior.mean, (len(scales), 1))
        points[:, self.scales] = scales
        return points


def _scan_for_maxima(log_density: Callable[[Floats], Floats], draws: Floats, rng: np.random.Generator) -> Floats:
    """Return the highest of the scattered points that are higher than all their nearest neighbours."""
    dimension = draws.shape[1]
    count = SCAN_POINTS_PER_SCALE * dimension
    offsets = (
        rng.uniform(0, 1.5, (count, 1)) * rng.normal(size=(count, dimension)) * np.hypot(SCAN_STD, draws.std(axis=0))
    )
    points = draws[rng.integers(len(draws), size=count)] + offsets
    values = log_density(points)
    neighbours = np.linalg.norm(points[:, None] - points, axis=2).argsort(axis=1)[:, : 4 + 3 * dimension]
    is_maximum = (values >= values[neighbours].max(axis=1)) & (values > values.max() + 2 * tuning.NEGLIGIBLE_LOG_MASS)
    maxima: Floats = points[is_maximum][(-values[is_maximum]).argsort()[:MAX_SCAN_MODES]]
    return maxima

"""Draws of the posterior without some columns, by the cheapest sampler that passes its convergence check."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.laplace import Laplace
from ...numerics.resampling import resample_systematic
from ..estimate import Failure, Hazard, Precision, Task
from ..refinement.collapsed_sampling import CollapsedSampling
from ..refinement.context import SplitContext
from ..refinement.mixture_sampling import MixtureSampling
from ..refinement.posterior import Posterior
from ..tuning import MAX_UNKNOWN_MASS, MIN_FUNNEL_LOCATIONS
from . import tuning
from .markov_chains import iter_chain_rounds
from .refit_model import HeldOutDensity


class Refit(NamedTuple):
    density: HeldOutDensity
    draws: Floats | None  # (chain, draw, P), equally weighted
    failure: Failure | None = None
    ess: float = 0.0


@dataclass(frozen=True)
class Refitter:
    posterior: Posterior
    mixture: MixtureSampling
    collapsed: CollapsedSampling
    boundary_columns: Ints  # those whose likelihood vanishes next to the draws

    @classmethod
    def from_posterior(cls, posterior: Posterior, modes: list[Laplace], boundary_columns: Ints) -> Self:
        node_count = tuning.NODES_PER_SCALE_POINT
        return cls(
            posterior,
            MixtureSampling(posterior, modes, Precision(np.inf, tuning.DRAW_COUNT)),
            CollapsedSampling(posterior, Precision(np.inf, tuning.DRAW_COUNT / node_count, node_count), modes),
            boundary_columns,
        )

    def refit_without(self, excluded: Ints, rng: np.random.Generator) -> Refit:
        """Return the first refit that converged, or else the one with the largest ESS."""
        density, attempts = HeldOutDensity(self.posterior.leave_out(excluded)), []
        for refit in self._iter_refits(density, rng):
            if np.isin(self.posterior.target.model.bounding_columns, excluded).any():
                return refit._replace(failure=Failure("support"))
            if refit.failure is None or refit.failure.reason == "support":
                return refit
            attempts.append(refit)
        return max(attempts, key=lambda refit: refit.ess, default=Refit(density, None, Failure("support")))

    def _iter_refits(self, density: HeldOutDensity, rng: np.random.Generator) -> Iterator[Refit]:
        target, hazard = density.posterior.target, self._find_hazard(density)
        task = Task(0, target.columns, 1.0, np.inf, hazard)
        context = SplitContext(task, density.posterior, rng)
        samplers: list[MixtureSampling | CollapsedSampling] = [self.collapsed, self.mixture]
        dimension, may_have_funnel = self.posterior.dimension, self.posterior.is_location.sum() >= MIN_FUNNEL_LOCATIONS
        if hazard is None and may_have_funnel and dimension <= tuning.MAX_COLLAPSED_FIRST_DIMENSION:
            # The other samplers can miss the neck of a funnel, with no sign of that in their diagnostics.
            yield from _iter_importance_refits([samplers.pop(0)], density, context)
        if hazard is not None or dimension <= tuning.MAX_MIXTURE_FIRST_DIMENSION:
            yield from _iter_importance_refits([samplers.pop()], density, context)
        # Chains would reject every point of unknown density, and so hide the mass beyond a boundary.
        if hazard == "boundary" and target.excluded is None:
            return
        # Short trajectories fail in a funnel, which importance sampling passes at a lower cost than long ones.
        chain_refits = iter_chain_refits(density, rng)
        yield from islice(chain_refits, 1 if dimension <= tuning.MAX_COLLAPSED_FIRST_DIMENSION else 2)
        yield from _iter_importance_refits(samplers, density, context)
        yield from chain_refits

    def _find_hazard(self, density: HeldOutDensity) -> Hazard | None:
        if np.isin(self.boundary_columns, density.posterior.target.columns).any():
            return "boundary"
        return "mode" if len(self.mixture.modes) > 1 else None


def iter_chain_refits(density: HeldOutDensity, rng: np.random.Generator) -> Iterator[Refit]:
    for draws, ess in iter_chain_rounds(density.target, density.posterior, rng):
        failure = _build_failure(f"the smallest ESS of its {len(draws)} chains is {ess:.0f}")
        yield Refit(density, draws, None if ess >= tuning.MIN_ESS else failure, ess)


def _iter_importance_refits(
    samplers: list[MixtureSampling | CollapsedSampling], density: HeldOutDensity, context: SplitContext
) -> Iterator[Refit]:
    return (_run_importance_sampler(each, density, context) for each in samplers if each.accepts_task(context.task))


def _run_importance_sampler(
    sampler: MixtureSampling | CollapsedSampling, density: HeldOutDensity, context: SplitContext
) -> Refit:
    estimate = sampler.estimate_split(context)
    if isinstance(estimate, Failure) or estimate.sample is None:
        return Refit(density, None, _build_failure("importance sampling found no adequate proposal"))
    points, log_weights = estimate.sample.points, estimate.sample.log_weights
    if estimate.unknown_mass > 0:
        log_weights = np.where(np.isnan(density.log_prob(points[:, 0]).values), -np.inf, log_weights)
    # The points are ordered by mixture component. After the shuffle, only copies and dependent points are adjacent.
    order = context.rng.permutation(len(points))
    indices = order[resample_systematic(log_weights[order], context.rng, tuning.DRAW_COUNT // points.shape[1])]
    failure = None
    if estimate.unknown_mass > MAX_UNKNOWN_MASS:
        failure = Failure("support")
    elif (
        estimate.n_eff < tuning.MIN_IMPORTANCE_ESS_FRACTION * len(indices)
        or estimate.tail_index > tuning.MAX_IMPORTANCE_K
    ):
        failure = _build_failure(f"its weights have ESS {estimate.n_eff:.0f} and Pareto k {estimate.pareto_k:.2f}")
    return Refit(density, points[indices].reshape(1, -1, points.shape[2]), failure, estimate.n_eff)


def _build_failure(evidence: str) -> Failure:
    return Failure("convergence", f"a refit failed ({evidence}), as it does if its posterior is improper")

"""Estimate the normalizing constants of the posterior and of a held-out posterior by importance sampling.

`p(y_i | y_-i)` is their ratio. The proposal is adapted from the modes of both densities, and not from the importance
ratios at the draws, so this estimator is independent of PSIS and of line integration.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.control_variates import apply_control_variates
from ...numerics.hmc import Target
from ...numerics.laplace import Laplace, fit_laplace
from ...numerics.mixture import Mixture, StudentT, adapt_mixture, normalize_weights
from ...numerics.optimization import bisect_boundary
from ...numerics.psis import compute_log_sum_exp, smooth_log_ratios
from .. import tuning
from ..estimate import Estimate, Failure, Precision, Task, WeightedSample
from ..reliability import compute_error_bound
from ..target import LeaveOutTarget
from .context import SplitContext
from .modes import Starts, find_modes, sample_far_points, select_far_starts
from .posterior import Posterior

COVERAGE_SAMPLE_SIZE, UNCOVERED_START_COUNT, WIDE_COMPONENT_SCALE = 400, 6, 5.0
MIN_CONTROL_POINTS = 24  # of a component, for its densities to serve as control variates


class MixtureSample(NamedTuple):
    """One entry for each point of the proposal."""

    log_full: Floats
    log_held_out: Floats
    unknown_masses: Floats  # the fraction of the held-out density that is imputed or missing
    nodes: Floats  # (point, node, P)


@dataclass(frozen=True)
class MixtureSampling:
    posterior: Posterior
    modes: Sequence[Laplace]
    precision: Precision

    def accepts_task(self, task: Task) -> bool:
        is_required = task.hazard in ("mode", "boundary")
        max_dimension = tuning.MAX_MODE_SEARCH_DIMENSION if is_required else tuning.MAX_MIXTURE_DIMENSION
        return self.posterior.dimension <= max_dimension

    def estimate_split(self, context: SplitContext) -> Estimate | Failure:
        starts = np.array([probe.point for probe in context.task.probes]).reshape(-1, self.posterior.dimension)
        for _ in range(tuning.MAX_MIXTURE_ATTEMPTS):
            result = self._estimate_from_starts(context.posterior, starts, context.rng)
            if (
                isinstance(result, Failure)
                or result.sample is None
                or compute_error_bound(result) <= tuning.ERROR_TOLERANCE
            ):
                break
            # The largest weights may lie in a mode that the search missed.
            starts = np.vstack([starts, result.sample.points[result.sample.log_weights.argsort()[-3:], 0]])
        return result

    def _estimate_from_starts(
        self, posterior: Posterior, starts: Floats, rng: np.random.Generator
    ) -> Estimate | Failure:
        target, modes = posterior.target, find_held_out_modes(posterior, self.modes, starts, rng)
        full = self._full_proposal
        if len(modes) > max(len(self.modes), 1):
            # Both proposals must cover the same symmetric copies of a mode, or the ratio counts them unequally.
            means = Starts.from_points(np.array([mode.mean for mode in modes]))
            additional_modes = find_modes(Target(target.log_prob, posterior.compute_gradient), posterior, means, rng)
            full = _adapt_full_proposal(posterior, [*self.modes, *additional_modes], rng)
        if full is None:
            return Failure("precision", "the mixture does not cover the draws")
        # Optimization cannot cross a discontinuity, so the starts and a widened posterior are components too.
        components = [*build_components(posterior, modes), *(StudentT(start, posterior.axes) for start in starts)]
        components.append(StudentT(posterior.mean, posterior.axes * WIDE_COMPONENT_SCALE))
        components += compress(full.components, full.proportions > tuning.MIN_SHARED_PROPORTION)
        held_out = adapt_mixture(target.compute_held_out_log_prob, components, rng)
        if held_out is None:
            return Failure("precision", "the held-out density is zero away from the draws")
        proposal = combine_proposals(full, held_out)

        def evaluate_sample(points: Floats) -> MixtureSample:
            log_held_out = target.compute_held_out_log_prob(points)
            log_held_out, unknown_masses = _impute_unknown(target, proposal, points, log_held_out, rng)
            return MixtureSample(target.log_prob(points), log_held_out, unknown_masses, points[:, None])

        return sample_until_precise(evaluate_sample, proposal, tuning.MIXTURE_SAMPLE_SIZES, self.precision, rng)

    @cached_property
    def _full_proposal(self) -> Mixture | None:
        return _adapt_full_proposal(self.posterior, self.modes, np.random.default_rng(self.posterior.seed))


def find_held_out_modes(
    posterior: Posterior, known: Sequence[Laplace], points: Floats | None, rng: np.random.Generator
) -> list[Laplace]:
    """Search from draws, from the `known` modes of the posterior, from any given `points`, and from distant points."""
    target, far = posterior.target, sample_far_points(posterior, rng)
    initial = [*posterior.reference_points[: tuning.DRAW_START_COUNT], *(mode.mean for mode in known)]
    starts = Starts.from_parts(
        Starts.from_points(np.vstack(initial if points is None else [*initial, points])),
        select_far_starts(far, target.compute_held_out_log_prob(far.points), 1),
    )
    return find_modes(
        Target(target.compute_held_out_log_prob, posterior.compute_held_out_gradient),
        posterior,
        starts,
        rng,
        max(len(known), 1),
    )


def build_components(posterior: Posterior, modes: Sequence[Laplace]) -> list[StudentT]:
    return [StudentT(posterior.mean, posterior.axes), *(StudentT(mode.mean, mode.axes) for mode in modes)]


def _adapt_full_proposal(posterior: Posterior, modes: Sequence[Laplace], rng: np.random.Generator) -> Mixture | None:
    """The draws are independent evidence of posterior mass that a proposal misses. Return None if it still does."""
    components, draws = build_components(posterior, modes), posterior.draws[posterior.order[:COVERAGE_SAMPLE_SIZE]]
    for _ in range(tuning.MAX_COVERAGE_ATTEMPTS):
        if (proposal := adapt_mixture(posterior.target.log_prob, components, rng)) is None:
            break
        sample = proposal.sample_points(rng.multinomial(len(draws), proposal.proportions), rng)
        at_draws, at_sample = (posterior.target.log_prob(each) - proposal.log_density(each) for each in (draws, sample))
        is_uncovered = at_draws > np.quantile(at_sample, 0.75, method="lower") + np.log(tuning.MAX_COVERED_WEIGHT)
        if is_uncovered.mean() <= tuning.MAX_UNCOVERED_FRACTION:
            return proposal
        # The uncovered draws may lie in several narrow regions, so each new component starts from one of them.
        for draw in rng.permutation(draws[is_uncovered])[:UNCOVERED_START_COUNT]:
            mode = fit_laplace(posterior.target.log_prob, draw, posterior.axes)
            components.append(StudentT(mode.mean, mode.axes))
    return None


def combine_proposals(full: Mixture, held_out: Mixture) -> Mixture:
    posterior_proportion = tuning.POSTERIOR_PROPORTION
    proportions = np.concatenate(
        [posterior_proportion * full.proportions, (1 - posterior_proportion) * held_out.proportions]
    )
    return Mixture([*full.components, *held_out.components], proportions)


def sample_until_precise(
    evaluate: Callable[[Floats], MixtureSample],
    proposal: Mixture,
    sample_sizes: tuple[int, int],
    precision: Precision,
    rng: np.random.Generator,
) -> Estimate:
    """Draw between the two `sample_sizes` of new points, stratified by component."""
    counts = np.maximum(np.round(sample_sizes[0] * proposal.proportions).astype(np.intp), 4)
    proposal = proposal._replace(proportions=counts / counts.sum())

    def sample_again(size: int) -> WeightedSample | None:
        return sample_until_precise(evaluate, proposal, (min(size, sample_sizes[1]), 0), precision, rng).sample

    batches, points, strata, multiple = [], proposal.sample_points(0 * counts, rng), np.empty(0, np.intp), 1
    while True:
        batches.append(evaluate(new_points := proposal.sample_points(multiple * counts, rng)))
        points, strata = (
            np.vstack([points, new_points]),
            np.append(strata, np.repeat(range(len(counts)), multiple * counts)),
        )
        sample = MixtureSample._make(map(np.concatenate, zip(*batches, strict=True)))
        estimate = _summarize_sample(sample, proposal, points, strata, has_controls=not precision.node_count)
        variance_ratio = max(
            (compute_error_bound(estimate) / precision.target_mcse) ** 2, precision.min_n_eff / max(estimate.n_eff, 1)
        )
        if not 1 < variance_ratio < np.inf or len(strata) >= sample_sizes[1] or estimate.unknown_mass > 0.2:
            return estimate._replace(sample=estimate.sample and estimate.sample._replace(extend=sample_again))
        multiple = int(np.ceil(min(variance_ratio - 1, 1) * len(strata) / counts.sum()))


def _summarize_sample(
    sample: MixtureSample, proposal: Mixture, points: Floats, strata: Ints, *, has_controls: bool
) -> Estimate:
    """Control variates improve only the constants, so they would stop a sample too early that has other uses."""
    log_proposal = proposal.log_density(points)
    log_weights = np.array([sample.log_full, sample.log_held_out]) - log_proposal
    log_totals = compute_log_sum_exp(log_weights)
    if not np.isfinite(log_totals).all():
        return Estimate(np.nan, np.inf, 0.0, np.inf, 1.0, "mixture")
    full, held_out = weights = np.exp(log_weights - log_totals[:, None])
    components = compress(proposal.components, has_controls & (np.bincount(strata) >= MIN_CONTROL_POINTS))
    log_controls = np.reshape([each.compute_controls(points) for each in components], (-1, len(points)))
    totals, residuals = apply_control_variates(weights, np.expm1(log_controls - log_proposal), strata)
    log_totals += np.log(totals)
    residuals = residuals[0] / totals[0] - residuals[1] / totals[1]  # the delta method
    pareto_k = float(smooth_log_ratios(log_weights, np.ones(2)).pareto_k.max())
    # A tail matters only if it has weight. Bounded weights with several plateaus can give any k.
    has_tail = max(full.max(), held_out.max()) * len(strata) > 10
    return Estimate(
        elpd=float(log_totals[0] - log_totals[1]),
        mcse=float(np.sqrt(tuning.OPTIONAL_STOPPING_FACTOR * residuals @ residuals + np.max(residuals**2))),
        n_eff=float(1 / (held_out @ held_out)),
        pareto_k=pareto_k,
        r_eff=1.0,
        method="mixture",
        tail_index=pareto_k if has_tail else 0.0,
        unknown_mass=float(held_out @ sample.unknown_masses),
        sample=WeightedSample(sample.nodes, log_weights[1]) if sample.nodes.size else None,
    )


def _impute_unknown(
    target: LeaveOutTarget, proposal: Mixture, points: Floats, log_density: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Give each point of unknown density the weight at the boundary between it and a point of known density."""
    is_unknown, log_density = np.isnan(log_density), np.fmax(log_density, -np.inf)
    if is_unknown.any() and np.isfinite(log_density.max()):
        log_proposal = proposal.log_density(points)
        known = rng.choice(len(points), is_unknown.sum(), p=normalize_weights(log_density - log_proposal))
        inside, outside = bisect_boundary(target.compute_held_out_log_prob, points[known], points[is_unknown])
        imputed = target.compute_held_out_log_prob(inside) - proposal.log_density(inside) + log_proposal[is_unknown]
        # Beyond the boundary of another term or of the prior, the density is known to be 0.
        log_density[is_unknown] = np.where(np.isnan(target.compute_held_out_log_prob(outside)), imputed, -np.inf)
    return log_density, is_unknown.astype(float)

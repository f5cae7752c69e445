"""The estimator that averages line or subspace ratios over as many draws as its target MCSE needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Ints
from ...numerics.ess import compute_relative_efficiency
from ...numerics.pareto import estimate_tail_scale
from ...numerics.psis import smooth_log_ratios
from ...numerics.quadrature import TARGET_ERROR
from ...splits import Splits
from .. import tuning
from ..estimate import Estimate, Failure, Precision, Task, WeightedSample
from ..reliability import compute_error_bound, needs_confirmation
from .context import SplitContext
from .direction_cache import DirectionCache, build_direction_cache
from .directions import Geometry, SplitGeometry
from .lines import LineIntegrator, Ratios, repeat_direction
from .pilot import Candidate, run_pilot, select_min_loss
from .posterior import Posterior
from .subspace import SubspaceIntegrator

MIN_FINITE_FRACTION = 0.95
SCANNED_LINE_COUNT = 2


class SplitPlan(NamedTuple):
    position: int  # among the splits of the direction cache
    geometry: SplitGeometry
    influential_rows: Ints


@dataclass(frozen=True)
class RatioIntegration:
    geometry: Geometry | None
    plans: Mapping[int, SplitPlan]
    direction_cache: DirectionCache | None
    precision: Precision
    # If a later estimator can confirm the result, it costs less than many lines with variable ratios.
    has_alternative: Callable[[], bool] = bool

    @classmethod
    def from_posterior(cls, posterior: Posterior, splits: Splits, tasks: Sequence[Task], precision: Precision) -> Self:
        """Compute the derivatives that the splits share."""
        tasks = [task for task in tasks if _is_integrable(posterior, task)]
        if not tasks:
            return cls(None, {}, None, precision)
        geometry, split_columns = Geometry.estimate_precision(posterior), [task.columns for task in tasks]
        influential_rows = {
            index: values[posterior.draw_indices].argsort()[: tuning.INFLUENTIAL_DRAW_COUNT].copy()
            for index, values in splits.iter_log_lik([task.split_index for task in tasks])
        }
        plans = {
            task.split_index: SplitPlan(position, split_geometry, influential_rows[task.split_index])
            for position, (task, split_geometry) in enumerate(
                zip(tasks, geometry.describe_splits(split_columns), strict=True)
            )
        }
        return cls(geometry, plans, build_direction_cache(geometry, split_columns), precision)

    def accepts_task(self, task: Task) -> bool:
        return task.split_index in self.plans

    def estimate_split(self, context: SplitContext) -> Estimate | Failure:
        posterior, task, rng = context.posterior, context.task, context.rng
        best, conditional = self._select_candidate(posterior, task, rng)
        context.candidate = best
        is_unconfirmed = needs_confirmation(best.integrator.method, best.log_ratio_std, posterior.dimension)
        if (is_unconfirmed or best.integrator.has_separate_peaks) and self.has_alternative():
            return Failure("precision")

        # Within limits, aim to be as precise as PSIS claimed to be.
        target_mcse = float(np.clip(task.mcse, self.precision.target_mcse / 2, self.precision.target_mcse))
        precision = self.precision._replace(target_mcse=target_mcse)
        if is_unconfirmed and best.integrator.method == "subspace":
            # A later estimator is needed in any case, and the bridge reuses only lines, so this one just checks it.
            precision = precision._replace(
                target_mcse=0.8 * tuning.MAX_CONFIRMATION_ERROR,
                min_n_eff=max(precision.min_n_eff, tuning.MIN_CONTRADICTING_ESS),
            )
        for estimate in iter_estimates(best, precision):
            if conditional not in (None, best) and len(best.log_ratios) >= tuning.DIRECTION_RETEST_DRAW_COUNT:
                alternative, conditional = conditional, None
                assert alternative is not None
                alternative.extend_sample(len(best.log_ratios))
                if select_min_loss([best, alternative]) is alternative:
                    context.candidate = alternative
                    *_, estimate = iter_estimates(alternative, precision)
                    break
        return estimate

    def _select_candidate(
        self, posterior: Posterior, task: Task, rng: np.random.Generator
    ) -> tuple[Candidate, Candidate | None]:
        """Return the pilot's choice, and the candidate with conditional directions if it was tried."""
        fixed, conditional = self._build_fixed_candidates(posterior, task, rng), None
        best = run_pilot(fixed, stop_early=task.hazard is None)
        if self.direction_cache is not None and not best.is_good and posterior.dimension > tuning.LOW_DIMENSION:
            field = self.direction_cache.get_field(self.plans[task.split_index].position, posterior)
            integrator = LineIntegrator(posterior.target, field, rng, self.precision.node_count)
            cached_count = len(self.direction_cache.rows) if self.direction_cache.scales is None else None
            conditional = Candidate(integrator, posterior.draws, best.order, best.order[:0], cached_count)
            best = run_pilot([*fixed, conditional], stop_early=False)
        points = posterior.draws[best.order[:SCANNED_LINE_COUNT]]
        if isinstance(line := best.integrator, LineIntegrator):
            has_one_peak = posterior.is_log_concave and not line.directions(points, 0)[:, ~posterior.is_location].any()
            if not has_one_peak and line.scan_for_peaks(points):
                best.reset_sample()
        best.check_probes(task.probes)
        return best, conditional

    def _build_fixed_candidates(self, posterior: Posterior, task: Task, rng: np.random.Generator) -> list[Candidate]:
        _, (directions, own_coordinates), influential_rows = self.plans[task.split_index]
        if task.hazard is not None and self.geometry is not None:
            directions = np.vstack(
                [self.geometry.compute_directions_at(task.probes[0].point, task.columns), directions]
            )
        integrators: list[LineIntegrator | SubspaceIntegrator] = [
            LineIntegrator(
                posterior.target,
                partial(repeat_direction, each),
                rng,
                self.precision.node_count,
                np.count_nonzero(each) == 1,
            )
            for each in directions
        ]
        if 2 <= len(own_coordinates) <= min(tuning.MAX_SUBSPACE_DIMENSION, posterior.dimension - 1):
            integrators.insert(0, SubspaceIntegrator(posterior, own_coordinates, rng, self.precision.node_count))
        # Each split starts at different draws, so that their errors are independent, unless a cache fixes the draws.
        order = posterior.order
        if self.direction_cache is None or self.direction_cache.scales is not None:
            order = np.roll(order, rng.integers(len(order)))
        return [Candidate(integrator, posterior.draws, order, influential_rows) for integrator in integrators]


def _is_integrable(posterior: Posterior, task: Task) -> bool:
    """A line need not pass through another mode, nor cross a boundary. In few dimensions it need not be tried."""
    if task.hazard is not None and posterior.dimension <= tuning.LOW_DIMENSION:
        return False
    return task.hazard != "mode" and (
        task.hazard != "boundary" or posterior.leave_out(task.columns).target.excluded is not None
    )


def iter_estimates(candidate: Candidate, precision: Precision) -> Iterator[Estimate]:
    """Yield estimates from ever more draws. The last one has met `precision`, or has used every draw."""
    target_mcse = precision.target_mcse
    # The influential draws set the first size, since a sample that missed the tail would stop too early.
    draw_count = int(min((candidate.log_ratio_std / target_mcse) ** 2, tuning.MAX_INITIAL_DRAWS))
    draw_count = max(draw_count, int(precision.min_n_eff))
    max_count = candidate.cached_count or len(candidate.order)
    while True:
        candidate.extend_sample(min(draw_count, max_count))
        draw_count = len(candidate.log_ratios)
        yield (estimate := summarize_ratios(candidate))
        error = compute_error_bound(estimate)
        # More draws do not reduce a quadrature error, nor one that the autocorrelation of the chains dominates.
        is_saturated = estimate.r_eff < tuning.SATURATED_R_EFF and draw_count >= tuning.MIN_SATURATED_DRAWS
        is_precise = error <= (tuning.MAX_SATURATED_ERROR if is_saturated else target_mcse)
        is_precise |= estimate.quadrature_error > 0.9 * estimate.mcse
        has_tail_fit = estimate.pareto_k <= 0.7 or draw_count >= tuning.MIN_TAIL_FIT_DRAWS
        if (
            (is_precise and has_tail_fit and estimate.n_eff >= precision.min_n_eff)
            or draw_count >= max_count
            or np.isnan(estimate.elpd)
        ):
            return
        draw_count = int(draw_count * np.clip(1.2 * (error / target_mcse) ** 2, 1.5, 3))


def summarize_ratios(candidate: Candidate) -> Estimate:
    """Average the ratios without smoothing, so that their mean is unbiased."""
    rows = candidate.order[: len(candidate.log_ratios)].argsort()  # the order of the chains, for the autocorrelation
    rows = rows[candidate.log_ratios[rows] < np.inf]  # a draw that was rounded onto a bound has no line
    log_ratios, errors, unknown_masses, nodes = Ratios._make(
        np.concatenate(field)[rows] for field in zip(*candidate.batches, strict=True)
    )
    method = candidate.integrator.method
    if len(rows) < MIN_FINITE_FRACTION * len(candidate.log_ratios) or not np.isfinite(maximum := log_ratios.max()):
        return Estimate(np.nan, np.inf, 0.0, np.inf, 1.0, method)
    ratios, sample = np.exp(log_ratios - maximum), None
    if nodes.size:
        origins = candidate.draws[candidate.order[rows]]
        sample = WeightedSample(nodes, log_ratios, origins, partial(_extend_sample, candidate))
    weights = ratios / ratios.sum()
    r_eff = min(float(compute_relative_efficiency(ratios[None], 1)[0]), 1.0)
    variance = tuning.OPTIONAL_STOPPING_FACTOR * ratios.var(ddof=1) / ratios.mean() ** 2 / len(ratios) / r_eff
    variance += (weights.max() - 1 / len(weights)) ** 2  # a ratio as large as the largest may be missing
    quadrature_error = weights @ (errors + unknown_masses) + TARGET_ERROR / 2
    pareto_k = float(smooth_log_ratios(log_ratios[None], np.ones(1)).pareto_k[0])
    return Estimate(
        elpd=float(-maximum - np.log(ratios.mean())),
        mcse=float(np.sqrt(variance + quadrature_error**2)),
        n_eff=float(r_eff / (weights @ weights)),
        pareto_k=pareto_k,
        r_eff=r_eff,
        method=method,
        log_ratio_std=candidate.log_ratio_std,
        tail_index=float(np.fmax(pareto_k, estimate_tail_scale(log_ratios[None])[0])),
        quadrature_error=float(quadrature_error),
        unknown_mass=float(weights @ unknown_masses),
        sample=sample,
    )


def _extend_sample(candidate: Candidate, draw_count: int) -> WeightedSample | None:
    candidate.extend_sample(draw_count)
    return summarize_ratios(candidate).sample

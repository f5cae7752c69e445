"""The estimator for splits with their own effects, whose ratios at the first draws are computed together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from ...arrays import Floats, Ints
from ...numerics.ess import compute_relative_efficiency
from ...results.loo import Method
from ...splits import Splits
from .. import tuning
from ..estimate import Estimate, Precision, Task
from ..reliability import needs_confirmation
from .context import SplitContext
from .effects import EffectIntegrator, EffectRatios, iter_own_effects
from .integration import iter_estimates
from .lines import LineIntegrator, Ratios, repeat_direction
from .pilot import Candidate
from .posterior import Posterior
from .subspace import SubspaceIntegrator


class EffectPlan(NamedTuple):
    coordinates: Ints
    ratios: EffectRatios  # at the first draws of the posterior's order
    mcse_factor: float  # the splits share their draws, so this makes the errors add up to that of their total


@dataclass(frozen=True)
class EffectIntegration:
    plans: Mapping[int, EffectPlan]
    precision: Precision

    @classmethod
    def from_posterior(cls, posterior: Posterior, splits: Splits, tasks: Sequence[Task], precision: Precision) -> Self:
        model, candidates = posterior.target.model, {task.split_index: task for task in tasks if task.hazard is None}
        is_applicable = model.has_gradient and model.factorizes
        if not is_applicable or min(len(candidates), posterior.dimension) < tuning.MIN_SIMULTANEOUS_SPLITS:
            return cls({}, precision)
        plans: dict[int, EffectPlan] = {}
        for effects in iter_own_effects(posterior, splits, sorted(candidates)):
            owners = [candidates[index] for index in effects]
            plans.update(_iter_plans(posterior, owners, np.array(list(effects.values())), precision))
        return cls(plans, precision)

    def accepts_task(self, task: Task) -> bool:
        return task.split_index in self.plans

    def estimate_split(self, context: SplitContext) -> Estimate:
        """A split that needs more draws than the others integrates those alone."""
        posterior, rng, node_count = context.posterior, context.rng, self.precision.node_count
        coordinates, (log_ratios, means, axes), mcse_factor = self.plans[context.task.split_index]
        integrator: LineIntegrator | SubspaceIntegrator = SubspaceIntegrator(posterior, coordinates, rng, node_count)
        if len(coordinates) == 1:
            axis = (np.arange(posterior.dimension) == coordinates) * posterior.std
            integrator = LineIntegrator(posterior.target, partial(repeat_direction, axis), rng, node_count)
        nodes = posterior.draws[posterior.order[: len(log_ratios), None].repeat(node_count, axis=1)]
        nodes[..., coordinates] = means[:, None] + rng.normal(size=(*nodes.shape[:2], len(coordinates))) @ axes
        batch = Ratios(log_ratios, np.zeros_like(log_ratios), np.zeros_like(log_ratios), nodes)
        candidate = Candidate(
            integrator, posterior.draws, posterior.order, posterior.order[:0], None, [batch], log_ratios
        )
        *_, estimate = iter_estimates(candidate, self.precision)
        return estimate._replace(mcse=mcse_factor * estimate.mcse)


def _iter_plans(
    posterior: Posterior, tasks: Sequence[Task], coordinates: Ints, precision: Precision
) -> Iterator[tuple[int, EffectPlan]]:
    """Yield the splits whose ratios are nearly constant. The others also move the shared parameters."""
    split_columns = [task.columns for task in tasks]
    held_out = posterior.leave_out(np.sort(np.concatenate(split_columns)))
    integrator = EffectIntegrator(held_out, split_columns, coordinates, np.random.default_rng(posterior.seed))
    if (ratios := _sample_ratios(integrator, precision)) is None:
        return
    method: Method = "subspace" if coordinates.shape[1] > 1 else "line"
    stds = ratios.log_ratios.std(axis=0)
    is_variable = np.array([needs_confirmation(method, std, posterior.dimension) for std in stds])
    excesses = _compute_max_log_ratios(integrator, tasks) - ratios.log_ratios.mean(axis=0)
    positions = np.flatnonzero(~is_variable & ~(excesses > tuning.MIN_PROBE_LOG_RATIO))
    totals = ratios.log_ratios[posterior.order[: len(ratios.log_ratios)].argsort()][:, positions].sum(axis=1)
    # If the shared parameters mix slowly, lines that also move them are more precise, up to hundreds of splits.
    total_mcse = totals.std() / np.sqrt(len(totals) * min(compute_relative_efficiency(totals[None], 1)[0], 1))
    if total_mcse <= max(tuning.MAX_JOINT_ERROR, tuning.POINTWISE_TARGET_RANGE[0] * np.sqrt(len(positions))):
        mcse_factor = float(np.fmax(totals.std() / np.linalg.norm(stds[positions]), 1))
        for position in positions.tolist():
            split_ratios = EffectRatios._make(each[:, position] for each in ratios)
            yield tasks[position].split_index, EffectPlan(coordinates[position], split_ratios, mcse_factor)


def _sample_ratios(integrator: EffectIntegrator, precision: Precision) -> EffectRatios | None:
    """Use as many draws as all but a few splits need. Return None if the model does not have the assumed form."""
    posterior, start = integrator.posterior, 0
    batches: list[EffectRatios] = []
    for stop in (*tuning.EFFECT_PILOT_SIZES, None):
        if stop is None:
            log_ratios = np.concatenate([batch.log_ratios for batch in batches])
            std = np.sort(log_ratios.std(axis=0))[-tuning.SEPARATE_SPLIT_COUNTS[integrator.coordinates.shape[1] > 1]]
            error_ratio = max(std / precision.target_mcse, log_ratios.sum(axis=1).std() / tuning.MAX_JOINT_ERROR)
            stop = int(max(tuning.EFFECT_SAMPLE_FACTOR * error_ratio**2, precision.min_n_eff))
        if (rows := posterior.order[start:stop]).size:
            batches.append(integrator.compute_ratios(posterior.draws[rows]))
            if not np.isfinite(batches[-1].log_ratios).all():
                return None
        start = stop
    return EffectRatios._make(map(np.concatenate, zip(*batches, strict=True)))


def _compute_max_log_ratios(integrator: EffectIntegrator, tasks: Sequence[Task]) -> Floats:
    """Return each split's largest log ratio at its probes, and at the extreme draws of the shared scales."""
    posterior, coordinates = integrator.posterior, integrator.coordinates
    shared_scales = np.setdiff1d(np.flatnonzero(~posterior.is_location), coordinates)
    scales = posterior.draws[:, shared_scales[: tuning.LOW_DIMENSION]]
    extremes = posterior.draws[np.concatenate([posterior.order[:1], scales.argmin(axis=0), scales.argmax(axis=0)])]
    maxima: Floats = np.fmax.reduce(integrator.compute_ratios(extremes).log_ratios)
    probes: dict[bytes, list[int]] = {}
    for position, task in enumerate(tasks):
        for point in (probe.point.copy() for probe in task.probes if probe.deficit <= tuning.MAX_PROBE_DEFICIT):
            point[coordinates] = posterior.mean[coordinates]  # no ratio depends on them, so many probes coincide
            probes.setdefault(point.tobytes(), []).append(position)
    if probes:
        at_probes = integrator.compute_ratios(np.array(list(map(np.frombuffer, probes)))).log_ratios
        for log_ratios, positions in zip(at_probes, probes.values(), strict=True):
            maxima[positions] = np.fmax(maxima[positions], log_ratios[positions])
    return maxima

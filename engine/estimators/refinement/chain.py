"""Pass each selected split along a chain of estimators, until one gives an estimate without a defect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import Any, Protocol

import numpy as np

from ...arrays import Bools
from ...numerics.laplace import Laplace
from ...parallel.tasks import TaskRunner
from ...splits import Splits
from .. import tuning
from ..estimate import Estimate, Failure, Outcome, Precision, SampleRequest, Task, WeightedSample
from ..reliability import compute_error_bound, find_defect
from ..table import EstimateTable
from ..target import ModelFailedError
from .bridge_sampling import BridgeSampling
from .collapsed_sampling import CollapsedSampling
from .context import SplitContext
from .effect_integration import EffectIntegration
from .hazards import HazardDiagnostics
from .integration import RatioIntegration
from .mixture_sampling import MixtureSampling
from .posterior import Posterior
from .scale_detection import detect_locations


class Estimator(Protocol):
    def accepts_task(self, task: Task) -> bool:
        """Whether the estimator's preconditions hold for this split."""

    def estimate_split(self, context: SplitContext) -> Estimate | Failure: ...


def refine_splits(
    table: EstimateTable,
    is_selected: Bools,
    splits: Splits,
    posterior: Posterior,
    runner: TaskRunner,
    request: SampleRequest | None,
    build_fallback: Callable[[Posterior, Sequence[Laplace]], Estimator] | None = None,
) -> None:
    """Refine the selected splits, and those with a hazard, in `table`."""
    posterior = replace(posterior, is_location=detect_locations(posterior))
    diagnostics = HazardDiagnostics.detect_hazards(posterior, splits, table.psis["elpd"], is_selected)
    posterior = replace(posterior, is_log_concave=diagnostics.is_log_concave)
    tasks = [
        diagnostics.build_task(index, *table.psis[["r_eff", "mcse"]][index])
        for index in table.sort_by_pareto_k(is_selected).tolist()
    ]
    if not tasks:
        return
    target_mcse = float(np.clip(tuning.TOTAL_TARGET_MCSE / np.sqrt(len(tasks)), *tuning.POINTWISE_TARGET_RANGE))
    precision = Precision(target_mcse)
    if request is not None:
        precision = Precision(target_mcse, request.min_n_eff, tuning.SAMPLE_POINTS_PER_DRAW)

    def run_chain(estimators: Sequence[Estimator], tasks: Sequence[Task]) -> list[Task]:
        """Update the table, and return the tasks whose estimate has a defect."""
        chain = EstimatorChain(posterior, estimators, request and request.reduce)
        outcomes = runner.run_tasks("Refining", chain, tasks, use_threads=posterior.target.model.gains_from_threads)
        for task, outcome in zip(tasks, outcomes, strict=True):
            table.update_row(
                task.split_index, outcome or Outcome(None, Failure(runner.stop_reason, runner.executor_error))
            )
        return [task for task, outcome in zip(tasks, outcomes, strict=True) if outcome and outcome.failure]

    # The other estimators share derivatives whose cost grows faster than the model, so these splits go first.
    effects = EffectIntegration.from_posterior(posterior, splits, tasks, precision)
    if effect_tasks := list(filter(effects.accepts_task, tasks)):
        tasks = [*filterfalse(effects.accepts_task, tasks), *run_chain([effects], effect_tasks)]
    if tasks:
        estimators = _build_estimators(posterior, splits, tasks, precision, diagnostics.modes)
        if build_fallback is not None:
            estimators.append(build_fallback(posterior, diagnostics.modes))
        run_chain(estimators, tasks)


def _build_estimators(
    posterior: Posterior, splits: Splits, tasks: Sequence[Task], precision: Precision, modes: Sequence[Laplace]
) -> list[Estimator]:
    integration = RatioIntegration.from_posterior(posterior, splits, tasks, precision)
    collapsed = CollapsedSampling(posterior, precision._replace(target_mcse=1.5 * precision.target_mcse), modes)
    mixtures: list[Estimator] = [MixtureSampling(posterior, modes, precision), collapsed]
    has_funnel = posterior.is_location.sum() >= tuning.MIN_FUNNEL_LOCATIONS
    if has_funnel:
        mixtures.reverse()
    has_alternative = partial(_has_cheap_mixture, collapsed if has_funnel else None, posterior)
    return [replace(integration, has_alternative=has_alternative), *mixtures, BridgeSampling()]


def _has_cheap_mixture(collapsed: CollapsedSampling | None, posterior: Posterior) -> bool:
    return posterior.dimension <= tuning.LOW_DIMENSION or (collapsed is not None and collapsed.is_applicable)


@dataclass(frozen=True)
class EstimatorChain:
    posterior: Posterior
    estimators: Sequence[Estimator]
    reduce: Callable[[Task, WeightedSample, np.random.Generator], Any] | None

    @np.errstate(all="ignore")
    def __call__(self, task: Task) -> Outcome:
        rng = np.random.default_rng([self.posterior.seed, task.split_index])
        context = SplitContext(task, self.posterior.leave_out(task.columns), rng)
        try:
            estimate, failure, reduction = self._run_estimators(context)
        except ModelFailedError as error:
            return Outcome(None, Failure("model_error", str(error)))
        if failure is not None and context.posterior.target.errors:
            failure = Failure(
                "support" if failure.reason == "support" else "model_error", context.posterior.target.errors[0]
            )
        if self.reduce is not None and estimate is not None and estimate.sample is not None:
            reduction = self.reduce(task, estimate.sample, rng)
        return Outcome(estimate and estimate._replace(sample=None), failure, reduction)

    def _run_estimators(self, context: SplitContext) -> Outcome:
        task, posterior = context.task, context.posterior
        estimates: list[Estimate] = []
        failure = Failure("hidden_mode" if task.hazard == "mode" else "support")
        for estimator in self.estimators:
            if not estimator.accepts_task(task):
                continue
            result = estimator.estimate_split(context)
            if isinstance(result, Failure):
                failure = result
                continue
            failure = find_defect(result, estimates, posterior.dimension) or failure
            if np.isfinite(result.elpd) and np.isfinite(result.mcse):
                estimates.append(result)
            for estimate in sorted(estimates, key=compute_error_bound):
                others = [other for other in estimates if other is not estimate]
                if find_defect(estimate, others, posterior.dimension) is None:
                    return Outcome(estimate)
            if failure.reason == "support" and result.method == "mixture":
                break  # no estimator can recover mass where the density is unknown
        if task.hazard == "mode" and failure.reason == "precision":
            failure = Failure("hidden_mode")
        return Outcome(min(estimates, key=compute_error_bound, default=None), failure)

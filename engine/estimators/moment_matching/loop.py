"""Importance weighted moment matching (Paananen et al., 2021) for each split, then the split proposal."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...models.protocol import Model
from ...numerics.affine import AffineMap
from ...numerics.predictive import estimate_elpd
from ...parallel.tasks import Deadline, TaskRunner
from ...results.loo import MatchRecord, Stop
from ...splits import Splits
from ..estimate import Estimate, Failure, Outcome
from ..pointwise import compute_likelihood_efficiency
from ..reliability import is_match_reliable
from ..table import EstimateTable
from ..target import LeaveOutTarget
from .sample import MATCHING_ERRORS, STOP_REASONS, Sample, Weights, compute_weights, require_values
from .split import evaluate_split_proposal
from .steps import select_steps


@dataclass(frozen=True)
class MatchOptions:
    max_iters: int
    k_threshold: float
    split: bool
    match_covariance: bool


def run_moment_matching(
    table: EstimateTable, is_selected: Bools, splits: Splits, model: Model, options: MatchOptions, runner: TaskRunner
) -> None:
    """Match the selected splits, in `table`."""
    if not (indices := table.sort_by_pareto_k(is_selected).tolist()):
        return
    log_lik, draws = dict(splits.iter_log_lik(indices)), model.draws.reshape(splits.columns.n_draws, -1)
    log_prob = runner.map_rows(lambda points: model.log_prob(points).values, draws, model.thread_safe)
    matcher = _MomentMatcher(model, splits.columns.chains, log_prob, options, runner.deadline)
    tasks = [
        _MatchTask(
            index,
            splits.observations.label(index),
            splits.get_columns(index),
            table.psis["r_eff"][index],
            log_lik[index],
        )
        for index in indices
    ]
    results = runner.run_tasks("Moment matching", matcher, tasks, use_threads=model.thread_safe)
    for index, result in sorted(zip(indices, results, strict=True)):
        if result is None:
            table.flag_rows([index], Failure(runner.stop_reason, runner.executor_error))
            continue
        estimate, record = result
        table.records.append(record)
        if record.transforms:
            table.update_row(index, Outcome(estimate))
            table.reliable[index] = is_match_reliable(
                record, table.rows[index], draws.shape[1], options.k_threshold, has_many_high_k=table.has_many_high_k
            )


class _MatchTask(NamedTuple):
    split_index: int
    label: str
    columns: Ints
    r_eff: float
    log_lik: Floats


@dataclass
class _Trace:
    transforms: list[str] = field(default_factory=list)
    fallback_reasons: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _MomentMatcher:
    model: Model
    chain_count: int
    log_prob: Floats  # at the posterior draws
    options: MatchOptions
    deadline: Deadline

    @np.errstate(all="ignore")
    def __call__(self, task: _MatchTask) -> tuple[Estimate, MatchRecord]:
        target, trace = LeaveOutTarget(self.model, self.deadline, task.columns), _Trace()
        points = self.model.draws.reshape(len(self.log_prob), -1)
        original = Sample(points, self.log_prob, task.log_lik, compute_weights(-task.log_lik, task.r_eff))
        matched, stop_reason = self._match_moments(target, original, task.r_eff, trace)

        log_lik, weights, is_split = matched.log_lik, matched.weights, False
        if self.options.split and trace.transforms:
            try:
                log_lik, weights = evaluate_split_proposal(target, original, matched, task.r_eff)
                is_split = True
            except MATCHING_ERRORS as error:
                trace.messages.append(f"The split failed, so the estimate is unsplit: {error}")

        # The same draws, weighted to the full posterior, must also estimate the normalizing constant.
        if trace.transforms:
            full_weights = compute_weights(matched.log_prob - original.log_prob, task.r_eff)
        else:
            full_weights = Weights(np.full(len(points), -np.log(len(points))), 0.0)
        pareto_kf = full_weights.pareto_k  # from before the split, like pareto_k
        if is_split:
            full_weights = compute_weights(weights.log_weights + log_lik, task.r_eff)

        r_eff = self._compute_final_r_eff(log_lik, is_split) if trace.transforms else task.r_eff
        estimate = estimate_elpd(weights.log_weights[None], log_lik[None], np.array([r_eff]))
        elpd, mcse, n_eff = (values.item() for values in estimate)
        n_eff = min(n_eff, r_eff / float(np.exp(2 * full_weights.log_weights).sum()))
        record = MatchRecord(
            index=task.split_index,
            observation=task.label,
            pareto_k_initial=original.weights.pareto_k,
            pareto_k=matched.weights.pareto_k,
            pareto_kf=pareto_kf,
            pareto_k_split=weights.pareto_k if is_split else None,
            transforms=tuple(trace.transforms),
            log_abs_det=matched.affine_map.log_abs_det if matched.affine_map else 0.0,
            split=is_split,
            stop=stop_reason,
            message=" ".join(trace.messages) or None,
            covariance_fallbacks=tuple(trace.fallback_reasons),
        )
        return Estimate(elpd, mcse, n_eff, record.pareto_k, r_eff, "moment_match"), record

    def _match_moments(
        self, target: LeaveOutTarget, sample: Sample, r_eff: float, trace: _Trace
    ) -> tuple[Sample, Stop]:
        """Accept the first step that lowers Pareto k, and repeat until k is at most `k_threshold`."""
        while sample.weights.pareto_k > self.options.k_threshold:
            if len(trace.transforms) == self.options.max_iters:
                return sample, "max_iters"
            try:
                for step_name, candidate in self._iter_candidates(target, sample, r_eff, trace):
                    if candidate.weights.pareto_k < sample.weights.pareto_k:
                        sample = candidate
                        trace.transforms.append(step_name)
                        break
                else:
                    return sample, "no_improvement"
            except MATCHING_ERRORS as error:
                trace.messages.append(str(error))
                return sample, STOP_REASONS[type(error)]
        return sample, "k_below_threshold"

    def _iter_candidates(
        self, target: LeaveOutTarget, sample: Sample, r_eff: float, trace: _Trace
    ) -> Iterator[tuple[str, Sample]]:
        weights, mean = np.exp(sample.weights.log_weights), sample.points.mean(axis=0)
        centred = sample.points - mean
        weighted_mean = mean + weights @ centred
        for step_name, step in select_steps(*centred.shape, allow_covariance=self.options.match_covariance).items():
            matrix, fallback_reason = step(centred, weights)
            if fallback_reason is not None:
                trace.fallback_reasons.append(fallback_reason)
            step_map = AffineMap.from_matrix(matrix, mean, weighted_mean)
            points = step_map(sample.points)
            total_map = sample.affine_map.compose_with(step_map) if sample.affine_map else step_map
            log_prob, log_lik = (
                require_values(target.evaluate_log_prob(points)),
                require_values(target.evaluate_log_lik(points)),
            )
            # The proposal density at T(x) is p(x) / |det T|.
            log_ratios = log_prob - log_lik - self.log_prob + total_map.log_abs_det
            yield step_name, Sample(points, log_prob, log_lik, compute_weights(log_ratios, r_eff), total_map)

    def _compute_final_r_eff(self, log_lik: Floats, is_split: bool) -> float:
        log_lik = np.where(np.isfinite(log_lik), log_lik, -np.inf)
        if not is_split:
            return float(compute_likelihood_efficiency(log_lik[None], self.chain_count)[0])
        halves = np.split(log_lik, [len(log_lik) // 2])
        return min(float(compute_likelihood_efficiency(half[None], 1)[0]) for half in halves)

"""Cross-validation by refitting. The schemes differ only in their blocks of `Split`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...fit import Fit
from ...models.protocol import Model
from ...parallel.tasks import DeadlineExceededError, TaskRunner
from ...parallel.threads import limit_blas_threads
from ...splits import Split, Splits
from ..convergence import check_parameter_convergence
from ..cross_validation import LooOptions, estimate_splits
from ..estimate import Failure, Outcome, SampleRequest, Task, WeightedSample
from ..pointwise import LOO_FIELDS
from ..refinement.hazards import HazardDiagnostics
from ..refinement.posterior import Posterior
from ..refinement.scale_detection import detect_locations
from ..score_check import check_score_identity
from ..table import EstimateTable
from ..target import ModelFailedError
from . import tuning
from .refit import Refitter
from .scoring import Score, score_splits

# One task: splits by the index of their row in the result. Each excludes a subset of what the previous one excludes.
type Block = Mapping[int, Split]


class SchemeEstimates(NamedTuple):
    table: EstimateTable  # `psis` has the Pareto k of the plain averages
    lpd: Floats  # of each observation, under the fit
    mcse: float  # of the total
    refit_count: int


def estimate_scheme(
    fit: Fit, splits: Splits, model: Model, blocks: Sequence[Block], options: LooOptions, runner: TaskRunner
) -> SchemeEstimates:
    """`splits` has the observations. A row that cannot be scored has their leave-one-out PSIS estimate, flagged."""
    loo_table = estimate_splits(fit, splits, None, options, runner)
    results: Sequence[tuple[list[Score], int] | None] = [None] * len(blocks)
    failure = next(iter(loo_table.failures.values()), None)
    try:
        if failure is None:
            with np.errstate(all="ignore"), limit_blas_threads():
                refitter = _prepare_refitter(fit, splits, model, loo_table, options, runner)
            job = BlockScorer(refitter, tuning.TOTAL_AVERAGE_ERROR / np.sqrt(len(blocks)), options.sample_request)
            results = runner.run_tasks("Refitting", job, blocks, use_threads=model.gains_from_threads)
    except (DeadlineExceededError, KeyboardInterrupt) as error:
        runner.interrupted |= isinstance(error, KeyboardInterrupt)
    except ModelFailedError as error:
        failure = Failure("model_error", str(error))

    stop_failure = Failure(runner.stop_reason, runner.executor_error)
    table = EstimateTable(np.zeros(sum(map(len, blocks)), LOO_FIELDS), options.k_threshold)
    covariance, observation_indices = 0.0, splits.get_split_indices()
    for block, result in zip(blocks, results, strict=True):
        scores = iter(result[0] if result else ())
        for index, split in block.items():
            score = next(scores, Score(Outcome(None, failure or stop_failure)))
            outcome, covariance = score.outcome, covariance + score.covariance
            if outcome.failure is not None and outcome.failure.reason == "timeout":
                outcome = outcome._replace(failure=stop_failure)
            if outcome.estimate is None or not np.isfinite(outcome.estimate.elpd):
                rows = loo_table.psis[np.unique(observation_indices[split.scored])]
                table.rows[index] = rows[rows["pareto_k"].argmax()]
                table.rows["elpd"][index] = rows["elpd"].sum()
                outcome = outcome._replace(estimate=None, failure=outcome.failure or Failure("precision"))
            table.update_row(index, outcome)
            table.psis["pareto_k"][index] = score.initial_k if outcome.estimate else table.rows["pareto_k"][index]
    mcse = np.sqrt(max(np.square(table.rows["mcse"]).sum() + covariance, 0))
    return SchemeEstimates(table, loo_table.psis["lpd"], float(mcse), sum(result[1] for result in results if result))


def _prepare_refitter(
    fit: Fit, splits: Splits, model: Model, loo_table: EstimateTable, options: LooOptions, runner: TaskRunner
) -> Refitter:
    # The likelihood has mixed. If the parameters have not, as under label switching, one chain represents them all.
    is_mixed = fit.approximation is not None or check_parameter_convergence(model) is None
    draw_indices = np.arange(splits.columns.n_draws if is_mixed else splits.columns.draws)
    posterior = Posterior.from_model(model, draw_indices, runner.deadline, options.seed)
    if fit.log_density is None and fit.approximation is None and is_mixed:
        check_score_identity(posterior)
    posterior = replace(posterior, is_location=detect_locations(posterior))
    diagnostics = HazardDiagnostics.detect_hazards(posterior, splits, loo_table.psis["elpd"], ~loo_table.reliable)
    bounded = [index for index, hazard in diagnostics.hazards.items() if hazard == "boundary"]
    return Refitter.from_posterior(
        posterior, diagnostics.modes, np.flatnonzero(np.isin(splits.get_split_indices(), bounded))
    )


@dataclass(frozen=True)
class BlockScorer:
    refitter: Refitter
    max_joint_error: float
    request: SampleRequest | None  # reduces each refit's draws; the value is stored with its first split

    @np.errstate(all="ignore")
    def __call__(self, block: Block) -> tuple[list[Score], int]:
        """Return the scores of the leading splits that finished in time, and the number of refits."""
        scores: list[Score] = []
        indices, splits, refit_count = list(block), list(block.values()), 0
        try:
            while pending := splits[len(scores) :]:
                scores += self._score_from_one_refit(indices[len(scores) :], pending)
                refit_count += 1
        except DeadlineExceededError:
            pass
        except ModelFailedError as error:
            scores += [Score(Outcome(None, Failure("model_error", str(error))))] * len(pending)
        return scores, refit_count

    def _score_from_one_refit(self, indices: list[int], splits: list[Split]) -> list[Score]:
        rng = np.random.default_rng([self.refitter.posterior.seed, indices[0]])
        refit = self.refitter.refit_without(splits[0].excluded, rng)
        if refit.draws is None:
            count = sum(split.excluded.size == splits[0].excluded.size for split in splits)
            return [Score(Outcome(None, refit.failure))] * count
        scores = score_splits(
            refit, splits, self.refitter.mixture.modes, self.max_joint_error, int(rng.integers(2**32))
        )
        if self.request is not None:
            points = refit.draws.reshape(tuning.CHAIN_COUNT, -1, refit.draws.shape[2])
            task = Task(indices[0], splits[0].excluded, 1.0, 0.0)
            reduction = self.request.reduce(task, WeightedSample(points, np.zeros(len(points))), rng)
            scores[0] = scores[0]._replace(outcome=scores[0].outcome._replace(reduction=reduction))
        return scores

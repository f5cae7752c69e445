"""Integrate the held-out densities of a refit with the estimators of `loo`."""

from collections.abc import Callable, Sequence

import numpy as np

from ...arrays import Bools, Ints
from ...models.binding import build_model_log_lik
from ...numerics.laplace import Laplace
from ...parallel.tasks import DeadlineExceededError, TaskRunner
from ...splits import Splits, combine_variables
from .. import tuning
from ..estimate import Failure, Outcome, Precision, Probe, Task
from ..pointwise import EstimateArray
from ..refinement.chain import EstimatorChain, refine_splits
from ..refinement.integration import RatioIntegration
from ..refinement.mixture_sampling import MixtureSampling
from ..refinement.posterior import Posterior
from ..reliability import compute_inflated_mcse
from ..table import EstimateTable
from .averaging import build_estimate, is_average_precise
from .outliers import iter_outlier_probes
from .refit_model import RefitModel
from .tuning import MAX_MIXTURE_FIRST_DIMENSION

PRECISION = Precision(tuning.POINTWISE_TARGET_RANGE[1])


class _InlineRunner(TaskRunner):
    """Runs tasks in the calling worker, without a progress bar of their own."""

    def run_tasks[T, R](
        self, description: str, job: Callable[[T], R], tasks: Sequence[T], *, use_threads: bool
    ) -> list[R | None]:
        results: list[R | None] = [None] * len(tasks)
        try:
            for index, task in enumerate(tasks):
                results[index] = job(task)
        except DeadlineExceededError:
            pass
        return results


def refine_terms(
    model: RefitModel, averages: EstimateArray, is_selected: Bools, modes: Sequence[Laplace], seed: int
) -> list[Outcome]:
    """Refine the selected terms and those with a hazard. `modes` are those of the fit's posterior.

    Terms beyond the length of `is_selected` need no estimate: it only matters whether their averages have a hazard.
    """
    scored_count, is_selected = len(is_selected), np.pad(is_selected, (0, len(averages) - len(is_selected)))
    deadline, negated = model.density.posterior.target.deadline, averages.copy()
    negated["elpd"] = -np.fmax(averages["elpd"], -tuning.MAX_ABS_LOG_LIK)
    table = EstimateTable(negated, np.inf)
    table.method[:] = "refit"
    posterior = Posterior.from_model(model, np.arange(model.draws[..., 0].size), deadline, seed)
    splits = combine_variables(build_model_log_lik(model), None)
    needs_refinement = is_selected & ~is_average_precise(averages, tuning.MAX_CONFIRMATION_ERROR)
    has_few_parameters = posterior.dimension <= MAX_MIXTURE_FIRST_DIMENSION
    try:
        probes = dict(iter_outlier_probes(posterior, -negated["elpd"], is_multimodal=len(modes) > 1))
        needs_refinement[list(probes)] |= not has_few_parameters  # a line is scanned for separate peaks
        refine_splits(table, needs_refinement, splits, posterior, _InlineRunner(1, None, deadline), None)
        _reduce_errors(table, np.flatnonzero(is_selected & ~needs_refinement), splits, posterior)
        # A term can also move the refit to where the fit has several modes, of which a line reaches only one.
        searched = np.flatnonzero(~np.isin(table.method, ("refit", "mixture")) & (len(modes) > 1)).tolist()
        chain = EstimatorChain(posterior, [MixtureSampling(posterior, modes, PRECISION)], None)
        fit_probe = Probe(model.density.posterior.mean, np.inf)
        for index in sorted({*searched, *(probes if has_few_parameters else ())}):
            task = Task(index, np.array([index]), 1.0, np.inf, "mode", (*probes.get(index, ()), fit_probe))
            table.update_row(index, chain(task) if index < scored_count else Outcome(None, Failure("hidden_mode")))
    except DeadlineExceededError:
        table.flag_rows(range(len(averages)), Failure("timeout"))
    table.rows["elpd"] = np.where(table.method == "refit", averages["elpd"], -table.rows["elpd"])
    return [
        Outcome(build_estimate(row)._replace(method=method), table.failures.get(index))
        for index, (row, method) in enumerate(zip(table.rows, table.method, strict=True))
    ]


def _reduce_errors(table: EstimateTable, indices: Ints, splits: Splits, posterior: Posterior) -> None:
    """These averages are precise enough to confirm an integral at no cost, and remain if it is less precise."""
    tasks = [Task(index, np.array([index]), 1.0, np.inf) for index in indices.tolist()]
    chain = EstimatorChain(posterior, [RatioIntegration.from_posterior(posterior, splits, tasks, PRECISION)], None)
    for task in tasks:
        estimate, average = chain(task).estimate, table.psis[task.split_index]
        if estimate is not None and estimate.mcse < average["mcse"]:
            margin = tuning.MAX_DISAGREEMENT * np.hypot(estimate.mcse, average["mcse"])
            failure = Failure("disagreement") if abs(estimate.elpd - average["elpd"]) > margin else None
            table.update_row(task.split_index, Outcome(estimate, failure))
    rows = table.rows[indices]
    is_imprecise = compute_inflated_mcse(rows["mcse"], rows["tail_scale"]) > tuning.ERROR_TOLERANCE
    table.flag_rows(indices[is_imprecise].tolist(), Failure("precision"))

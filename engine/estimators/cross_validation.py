"""Leave-one-out cross-validation: PSIS for every split, then a correction for those where it is inadequate."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..fit import Fit
from ..models.protocol import Model
from ..numerics.psis import smooth_log_ratios
from ..numerics.resampling import resample_systematic
from ..parallel.blocks import reduce_splits
from ..parallel.tasks import DeadlineExceededError, TaskRunner
from ..parallel.threads import limit_blas_threads
from ..results.loo import Diagnostics, LooPointwise, LooResult, MomentMatch
from ..splits import Splits
from . import tuning
from .convergence import check_log_lik_convergence, check_parameter_convergence
from .estimate import Failure, SampleRequest
from .moment_matching.loop import MatchOptions, run_moment_matching
from .pointwise import EstimateArray, estimate_loo_block
from .recommendations import CorrectionMethod, build_matching_warnings, build_warnings
from .refinement.chain import refine_splits
from .refinement.posterior import Posterior
from .refinement.selection import select_splits
from .schemes.refit_estimator import Refitting
from .score_check import check_score_identity
from .table import EstimateTable
from .target import ModelFailedError


@dataclass(frozen=True)
class LooOptions:
    r_eff: Floats | None
    k_threshold: float
    correction: CorrectionMethod
    matching: MatchOptions
    seed: int
    sample_request: SampleRequest | None = None


def estimate_loo(fit: Fit, splits: Splits, model: Model | None, options: LooOptions, runner: TaskRunner) -> LooResult:
    return build_loo_result(estimate_splits(fit, splits, model, options, runner), fit, splits, model, options)


def build_loo_result(
    table: EstimateTable, fit: Fit, splits: Splits, model: Model | None, options: LooOptions
) -> LooResult:
    rows, draw_count = table.rows, splits.columns.n_draws
    warnings = build_warnings(table, splits.observations, options.correction, draw_count, fit.approximation)
    matching_warnings = build_matching_warnings(table.records, options.matching, splits.observations)

    def reshape_all(*columns: NDArray[Any]) -> list[NDArray[Any]]:
        return [column.reshape(splits.observations.shape) for column in columns]

    elpd, p_loo = rows["elpd"] + splits.log_jacobian, rows["lpd"] - rows["elpd"]
    return LooResult(
        LooPointwise(*reshape_all(elpd, rows["mcse"], p_loo, table.psis["pareto_k"])),
        Diagnostics(
            *reshape_all(rows["pareto_k"], rows["n_eff"], rows["r_eff"], table.method.astype(str), table.reliable)
        ),
        splits.observations,
        draw_count,
        options.k_threshold,
        fit.approximation,
        MomentMatch(tuple(table.records)) if options.correction == "matching" else None,
        (*(() if model is None else model.warnings), *matching_warnings, *warnings),
    )


def estimate_splits(
    fit: Fit, splits: Splits, model: Model | None, options: LooOptions, runner: TaskRunner
) -> EstimateTable:
    log_correction = None if fit.log_correction is None else fit.log_correction.ravel()
    reducer = partial(_estimate_block, replace(options, sample_request=None), splits.columns.chains, log_correction)
    table = EstimateTable(reduce_splits(reducer, splits, runner.workers), options.k_threshold)
    failure = None
    if fit.approximation is None:
        failure = check_log_lik_convergence(fit, splits, table.psis, is_r_eff_given=options.r_eff is not None)
    if failure is not None:
        table.flag_rows(range(len(table.rows)), failure)
    correct_estimates(table, fit, splits, model, options, runner)
    return table


def correct_estimates(
    table: EstimateTable, fit: Fit, splits: Splits, model: Model | None, options: LooOptions, runner: TaskRunner
) -> None:
    """Apply `options.correction` to a table of PSIS estimates, unless the chains have not converged."""
    if model is not None and not table.failures and options.correction in ("matching", "refinement"):
        with np.errstate(all="ignore"), limit_blas_threads():
            _apply_correction(table, fit, splits, model, options, runner)


def _estimate_block(
    options: LooOptions, chain_count: int, log_correction: Floats | None, block: Floats, rows: slice
) -> EstimateArray:
    r_eff = None if options.r_eff is None else options.r_eff[rows]
    min_p_loo = tuning.MIN_P_LOO_THRESHOLD if options.correction == "refinement" else tuning.INFLUENTIAL_P_LOO
    return estimate_loo_block(block, r_eff, chains=chain_count, log_correction=log_correction, min_p_loo=min_p_loo)


def _apply_correction(
    table: EstimateTable, fit: Fit, splits: Splits, model: Model, options: LooOptions, runner: TaskRunner
) -> None:
    draw_indices = np.arange(splits.columns.n_draws)
    if fit.log_correction is not None:
        # The estimators need draws of the posterior, which an approximation gives only if it can be corrected.
        log_weights, pareto_k = smooth_log_ratios(fit.log_correction.reshape(1, -1), np.ones(1))
        if pareto_k[0] > options.k_threshold and np.ptp(fit.log_correction) > 1e-6:
            table.reliable &= table.method == "exact"
            return
        draw_indices = resample_systematic(log_weights[0], np.random.default_rng(options.seed))
    convergence_failure = None if fit.approximation else check_parameter_convergence(model)
    posterior = Posterior.from_model(model, draw_indices, runner.deadline, options.seed)
    if options.correction == "matching":
        is_selected = table.psis["pareto_k"] > options.k_threshold
    else:
        is_selected = select_splits(table, splits)
    if options.sample_request is not None:
        is_selected |= options.sample_request.is_required
    try:
        if fit.log_density is None and fit.approximation is None and convergence_failure is None:
            # Moment matching records the model's errors for each observation itself.
            with suppress(ModelFailedError) if options.correction == "matching" else nullcontext():
                check_score_identity(posterior)
        if options.correction == "matching":
            run_moment_matching(table, is_selected, splits, model, options.matching, runner)
        else:
            refine_splits(table, is_selected, splits, posterior, runner, options.sample_request, Refitting)
    except ModelFailedError as error:
        table.flag_rows(np.flatnonzero(is_selected).tolist(), Failure("model_error", str(error)))
    except (DeadlineExceededError, KeyboardInterrupt) as error:
        runner.interrupted |= isinstance(error, KeyboardInterrupt)
        is_unfinished = is_selected & np.isin(table.method, ("psis", "exact"))
        table.flag_rows(np.flatnonzero(is_unfinished).tolist(), Failure(runner.stop_reason))
    if model.bounding_columns.size:
        is_bounding = [
            np.isin(splits.get_columns(index), model.bounding_columns).any() for index in range(len(table.rows))
        ]
        table.flag_rows(np.flatnonzero(is_bounding).tolist(), Failure("support"))
    if convergence_failure is not None:
        # If the likelihood has mixed, as under label switching, only methods that rely on the parameters fail.
        is_affected = ~np.isin(table.method, ("psis", "exact", "mixture")) | (table.method == "exact").all()
        table.flag_rows(np.flatnonzero(is_affected).tolist(), convergence_failure)

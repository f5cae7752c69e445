"""The public estimators."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .errors import InputError, mark_option
from .estimators.cross_validation import estimate_loo
from .estimators.importance_weights import PsisResult, smooth_columns
from .estimators.pointwise import compute_likelihood_efficiency
from .estimators.schemes.subsampling import estimate_subsampled_loo
from .estimators.targets import build_target, select_target_rows
from .estimators.waic import estimate_waic
from .fit import Fit
from .grouping import build_splits
from .inputs import read_inputs, validate_draw_count
from .models.protocol import Model
from .options import (
    DEFAULT_MAX_ITERS,
    build_loo_options,
    build_runner,
    compute_log_correction,
    resolve_r_eff,
    select_subsample,
    validate_matching_options,
    validate_r_eff,
    validate_worker_count,
)
from .parallel.blocks import reduce_splits
from .results.base import emit_warnings
from .results.elpd import ElpdResult
from .results.loo import LooResult
from .results.waic import WaicResult
from .sources.arrays import compute_axis_order, read_array
from .splits import Combine, Splits, combine_variables
from .validation import validate_boolean, validate_integer, validate_real


def loo(
    source: object,
    *,
    model: object = None,
    var_name: str | Sequence[str] | None = None,
    combine: Combine | None = None,
    r_eff: ArrayLike | None = None,
    refine: bool = True,
    moment_match: bool = False,
    max_iters: int = DEFAULT_MAX_ITERS,
    k_threshold: float | None = None,
    split: bool = True,
    cov: bool = True,
    groups: ArrayLike | None = None,
    log_jacobian: ArrayLike | None = None,
    log_p: ArrayLike | None = None,
    log_g: ArrayLike | None = None,
    axes: tuple[str, ...] | None = None,
    encoding: str | None = None,
    drop_missing: bool = False,
    subsample: ArrayLike | None = None,
    time_budget: float | None = None,
    workers: int | None = None,
    executor: Any = None,
    seed: int = 0,
) -> LooResult:
    """Estimate out-of-sample predictive accuracy by leave-one-out cross-validation.

    Pareto-smoothed importance sampling (PSIS) estimates every observation. Given a model, the estimates for
    which PSIS is unreliable are then refined.

    Parameters
    ----------
    source : object
        A fit, its file or files, or a log likelihood of shape (draw, obs) or (chain, draw, *obs).
    model : object, optional
        The result of `stan_model`, a `bridgestan.StanModel`, a PyMC or Bambi model, or a `CallbackModel`.
        It is checked against the fit. A NumPyro `MCMC` source includes its model.
    var_name : str or list of str, optional
        The likelihood variable or variables. The default for Stan is "log_lik".
    combine : {"concatenate", "sum"}, optional
        For several variables: leave out each value separately, or sum the variables by observation.
    r_eff : float or array_like, optional
        The relative efficiency of the draws, per left-out unit. By default it is estimated from the chains.
    refine : bool, default True
        Whether to refine unreliable PSIS estimates with the model.
    moment_match : bool, default False
        Whether to run importance weighted moment matching instead of refinement. It requires a model.
    max_iters : int, default 30
        The maximum number of moment matching iterations per observation.
    k_threshold : float, optional
        The highest acceptable Pareto k. The default is `min(1 - 1 / log10(S), 0.7)` for S draws.
    split : bool, default True
        Whether moment matching ends with the split proposal.
    cov : bool, default True
        Whether moment matching also tries to match the covariance.
    groups : array_like or str, optional
        One label per observation, or the name of a dimension, coordinate or data variable that holds them.
        Each group is left out jointly, and the result is in sorted label order.
    log_jacobian : array_like, optional
        One value per observation, added to its elpd. For a model of `log(y)`, pass `-log(y)`.
    log_p, log_g : array_like, optional
        For draws from an approximation: the log density of the posterior and of the approximation at each draw.
    axes : tuple of str, optional
        The leading axes of an array, such as `("draw", "chain")` for R's layout.
    encoding : str, optional
        The encoding of a text table, such as "cp1252". The default is UTF-8.
    drop_missing : bool, default False
        Whether to drop observations that are NaN in every draw.
    subsample : int or array_like of int, optional
        The size of a random subsample, or its flat indices. Only those observations are computed in full, and the
        totals are estimated by the difference estimator (Magnusson et al., 2020).
    time_budget : float, optional
        A timeout in seconds from the call. PSIS always completes; unfinished refinements are flagged.
    workers : int, optional
        The number of threads, by default one per core. The result does not depend on it.
    executor : concurrent.futures.Executor or distributed.Client, optional
        Runs refinement or moment matching instead of the threads.
    seed : int, default 0
        The seed for refinement and for the subsample.

    Returns
    -------
    LooResult

    Warns
    -----
    LoomatchWarning
        If any estimate is unreliable.
    """
    runner = build_runner(time_budget, workers, executor)
    refine, seed = validate_boolean(refine, "refine"), validate_integer(seed, "seed", 0)
    validate_matching_options(moment_match, max_iters, split, cov)
    threshold = None if k_threshold is None else validate_real(k_threshold, "k_threshold")

    log_correction = compute_log_correction(log_p, log_g)
    fit, bound_model = read_inputs(source, model, var_name, axes, encoding, log_correction)
    if moment_match and bound_model is None:
        raise InputError(t"{mark_option('moment_match', True)} needs the model. Pass {mark_option('model', ...)}.")
    if moment_match and fit.approximation is not None:
        raise InputError(
            t"Moment matching needs draws from the posterior itself, but these are from {fit.approximation}. "
            t"Omit {mark_option('moment_match', True)}: the default method corrects for the approximation."
        )
    splits = build_splits(fit, bound_model, combine, groups, log_jacobian, drop_missing)
    options = build_loo_options(
        fit,
        seed,
        has_model=bound_model is not None,
        r_eff=resolve_r_eff(r_eff, fit, splits.observations),
        refine=refine,
        moment_match=moment_match,
        k_threshold=threshold,
        max_iters=max_iters,
        split=split,
        cov=cov,
    )
    if subsample is None:
        result = estimate_loo(fit, splits, bound_model, options, runner)
    else:
        indices = select_subsample(subsample, splits.observations.size, seed)
        result = estimate_subsampled_loo(fit, splits, indices, bound_model, options, runner)
    return finalize_result(replace(result, interrupted=runner.interrupted), fit, bound_model, splits)


def waic(
    source: object,
    *,
    model: object = None,
    var_name: str | Sequence[str] | None = None,
    combine: Combine | None = None,
    groups: ArrayLike | None = None,
    log_jacobian: ArrayLike | None = None,
    axes: tuple[str, ...] | None = None,
    encoding: str | None = None,
    drop_missing: bool = False,
    workers: int | None = None,
) -> WaicResult:
    """Compute the widely applicable information criterion.

    Parameters
    ----------
    source, var_name, combine, groups, log_jacobian, axes, encoding, drop_missing, workers
        As for `loo`.
    model : object, optional
        As for `loo`, but used only to check or compute the log likelihood.

    Returns
    -------
    WaicResult
    """
    fit, bound_model = read_inputs(source, model, var_name, axes, encoding)
    if fit.log_correction is not None:
        raise InputError(f"WAIC cannot correct draws from {fit.approximation} for the approximation. Use loo.")
    splits = build_splits(fit, bound_model, combine, groups, log_jacobian, drop_missing)
    result = estimate_waic(splits, validate_worker_count(workers))
    if bound_model is not None:
        result = replace(result, warnings=(*bound_model.warnings, *result.warnings))
    return finalize_result(result, fit, bound_model, splits)


def relative_eff(
    log_lik: object, *, var_name: str | None = None, axes: tuple[str, ...] | None = None, encoding: str | None = None
) -> Floats:
    """Estimate the relative efficiency of the draws for each observation's likelihood.

    Parameters
    ----------
    log_lik : object
        The log likelihood, in any form that `loo` accepts as its source.
    var_name, axes, encoding
        As for `loo`.

    Returns
    -------
    ndarray
        The effective sample size divided by the number of draws, in the shape of the observations.
    """
    splits = combine_variables(read_inputs(log_lik, None, var_name, axes, encoding)[0].log_lik, None)
    chain_count, worker_count = splits.columns.chains, validate_worker_count(None)
    r_eff = reduce_splits(lambda block, _: compute_likelihood_efficiency(block, chain_count), splits, worker_count)
    return r_eff.reshape(splits.observations.shape)


def psis(log_ratios: ArrayLike, r_eff: ArrayLike = 1.0, *, axes: tuple[str, ...] | None = None) -> PsisResult:
    """Pareto smooth log importance ratios.

    Parameters
    ----------
    log_ratios : array_like of shape (draw,), (draw, obs) or (chain, draw, *obs)
        The log ratios. Minus infinity gives a weight of 0.
    r_eff : float or array_like, default 1.0
        The relative efficiency of the draws, per observation.
    axes : tuple of str, optional
        The leading axes of `log_ratios`, if they are in another order.

    Returns
    -------
    PsisResult
        Normalized `log_weights` in the shape of `log_ratios`, and `pareto_k`, `n_eff` and `tail_length`.
    """
    ratios = validate_draw_count(read_array(log_ratios, axes))
    result = smooth_columns(ratios, validate_r_eff(r_eff, ratios.observations))
    order = compute_axis_order(np.shape(log_ratios), axes)
    # Not the input's shape, which is unknown for some Dask arrays. An input without a chain axis has one axis fewer.
    shape = (ratios.chains, ratios.draws, *ratios.observations.shape)[-len(order) :]
    return result._replace(log_weights=result.log_weights.reshape(shape).transpose(np.argsort(order)))


def finalize_result[ResultType: ElpdResult](
    result: ResultType, fit: Fit, model: Model | None, splits: Splits
) -> ResultType:
    """Record what was predicted, and emit the result's warnings."""
    emit_warnings(result, stacklevel=4)
    target = build_target(fit, model, splits)
    if isinstance(result, LooResult) and result.subsample is not None:
        target = select_target_rows(target, result.subsample.indices)
    return replace(result, notes=model.notes if model else (), target=target)

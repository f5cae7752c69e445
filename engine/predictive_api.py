"""The public functions for expectations and predictions under the held-out posteriors."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .errors import InputError, mark_option
from .estimators.predictive.analysis import Analysis
from .estimators.predictive.expectations import estimate_expectations, estimate_influence
from .estimators.predictive.predictions import estimate_predictions
from .grouping import build_splits
from .inputs import read_inputs
from .options import build_loo_options, build_runner, compute_log_correction, resolve_r_eff
from .results.base import emit_warnings
from .results.predictive import OutcomeType, PredictiveResult
from .results.predictive_means import ExpectationResult, InfluenceResult
from .scheme_inputs import assign_folds
from .sources.arrays import Axes
from .splits import Combine
from .validation import to_float_array, validate_boolean, validate_choice, validate_integer


def loo_predict(
    source: object,
    *,
    model: object = None,
    y: ArrayLike | str | None = None,
    y_rep: ArrayLike | str | Callable[[Floats, int, np.random.Generator], ArrayLike] | None = None,
    outcome_type: OutcomeType | None = None,
    probabilities: ArrayLike = (),
    folds: ArrayLike | None = None,
    stratify: ArrayLike | None = None,
    **options: Any,
) -> PredictiveResult:
    """Estimate each observation's leave-one-out predictive distribution, and how well it predicts.

    Parameters
    ----------
    source, model
        As for `loo`. A model supplies the outcomes, simulates them, and refines the estimates that need it.
    y : array_like or str, optional
        The observed outcomes, or the name of their data variable. By default, those of the model or the fit.
    y_rep : array_like, str or callable, optional
        Simulated outcomes, as (draw, *obs) or (chain, draw, *obs) values or the name of their variable. For binary
        outcomes they may be probabilities. For a `CallbackModel`, `y_rep(x, i, rng)` simulates observation `i` at
        each row of `x`. By default the model simulates them, or they are the fit's `y_rep` or `posterior_predictive`.
    outcome_type : {"continuous", "count", "binary", "categorical", "ordinal"}, optional
        Selects the metrics. By default it follows from the model and the values; the last two need a model.
    probabilities : array_like, optional
        Further probabilities at which `quantile` is not interpolated.
    folds, stratify : optional
        As for `kfold`. Each observation is then predicted from a refit without its fold, which needs a model.
    options
        Those of `loo`: `var_name`, `combine`, `r_eff`, `refine`, `groups`, `log_p`, `log_g`, `axes`, `encoding`,
        `drop_missing`, `time_budget`, `workers`, `executor` and `seed`. With `groups`, each observation is predicted
        without its group.

    Returns
    -------
    PredictiveResult

    Warns
    -----
    LoomatchWarning
        If any estimate is unreliable.
    """
    if outcome_type is not None:
        validate_choice(outcome_type, "outcome_type", get_args(OutcomeType))
    levels = to_float_array(probabilities, "probabilities").ravel()
    if not ((levels > 0) & (levels < 1)).all():
        raise InputError(t"{mark_option('probabilities')} must be strictly between 0 and 1, not {probabilities!r}.")
    return emit_warnings(
        estimate_predictions(_build_analysis(source, model, folds, stratify, **options), y, y_rep, outcome_type, levels)
    )


def loo_expectation(
    source: object,
    function: str | Callable[[Mapping[str, Floats]], ArrayLike] | ArrayLike,
    *,
    model: object = None,
    pointwise: bool | None = None,
    **options: Any,
) -> ExpectationResult:
    """Estimate the mean of a quantity under each leave-one-out posterior.

    Parameters
    ----------
    source, model
        As for `loo`.
    function : callable, str or array_like
        A function of a mapping from names to constrained values, whose first axis is the draw, as is that of its
        result. The parameters of a `CallbackModel` are named "x". Alternatively, the name of a variable, or an array
        of its draws, which cannot be refined.
    pointwise : bool, optional
        Whether each element belongs to one observation, and is averaged only without that one. By default, whether
        the quantity has the shape of the observations.
    options
        As for `loo_predict`.

    Returns
    -------
    ExpectationResult
    """
    pointwise = None if pointwise is None else validate_boolean(pointwise, "pointwise")
    return emit_warnings(estimate_expectations(_build_analysis(source, model, **options), function, pointwise))


def loo_influence(
    source: object, *, model: object = None, parameters: str | Sequence[str] = (), **options: Any
) -> InfluenceResult:
    """Estimate how far leaving out each observation shifts the posterior mean of each parameter.

    Parameters
    ----------
    source, model
        As for `loo`.
    parameters : str or list of str, optional
        The names of the variables. By default the model's parameters, or without a model those that the fit stores.
    options
        As for `loo_predict`.

    Returns
    -------
    InfluenceResult
    """
    names = [parameters] if isinstance(parameters, str) else parameters
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"parameters must be a name or a list of names, not {parameters!r}.")
    return emit_warnings(estimate_influence(_build_analysis(source, model, **options), list(dict.fromkeys(names))))


def _build_analysis(
    source: object,
    model: object,
    folds: ArrayLike | None = None,
    stratify: ArrayLike | None = None,
    /,
    *,
    var_name: str | Sequence[str] | None = None,
    combine: Combine | None = None,
    r_eff: ArrayLike | None = None,
    refine: bool = True,
    groups: ArrayLike | None = None,
    log_p: ArrayLike | None = None,
    log_g: ArrayLike | None = None,
    axes: Axes = None,
    encoding: str | None = None,
    drop_missing: bool = False,
    time_budget: float | None = None,
    workers: int | None = None,
    executor: Any = None,
    seed: int = 0,
    **unknown: Any,
) -> Analysis:
    if unknown:
        raise InputError(f"There is no option {', '.join(unknown)}. See help(loomatch.loo_predict).")
    runner = build_runner(time_budget, workers, executor)
    refine, seed = validate_boolean(refine, "refine"), validate_integer(seed, "seed", 0)
    fit, bound_model = read_inputs(source, model, var_name, axes, encoding, compute_log_correction(log_p, log_g))
    splits = build_splits(fit, bound_model, combine, groups, None, drop_missing)
    group_indices, fold_indices = None if groups is None else splits.split_indices, None
    if folds is not None:
        if bound_model is None or not refine:
            raise InputError(
                t"{mark_option('folds')} refits the model, so it needs {mark_option('model', ...)} and refinement."
            )
        splits, rng = build_splits(fit, bound_model, combine, None, None, drop_missing), np.random.default_rng(seed)
        fold_indices = assign_folds(folds, groups, stratify, fit, bound_model, splits, combine, rng)
    elif stratify is not None:
        raise InputError(t"{mark_option('stratify')} applies only with {mark_option('folds', ...)}.")
    r_eff = resolve_r_eff(r_eff, fit, splits.observations)
    options = build_loo_options(fit, seed, has_model=bound_model is not None, r_eff=r_eff, refine=refine)
    return Analysis(fit, splits, bound_model, options, runner, axes, group_indices, fold_indices)

"""The inputs of `kfold` and `lfo`, and the errors for splits that are impossible."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Ints
from .errors import InputError, mark_option
from .estimators.cross_validation import LooOptions
from .estimators.schemes.blocks import assign_grouped_folds, assign_stratified_folds
from .fit import Fit
from .grouping import index_labels
from .inputs import read_inputs
from .models.protocol import Model
from .options import build_loo_options
from .results.layout import format_count
from .splits import Combine, Splits
from .validation import validate_integer


def read_refit_inputs(
    source: object,
    model: object,
    var_name: str | Sequence[str] | None,
    axes: tuple[str, ...] | None,
    encoding: str | None,
    seed: int,
) -> tuple[Fit, Model, LooOptions]:
    fit, bound_model = read_inputs(source, model, var_name, axes, encoding)
    if bound_model is None:
        raise InputError(t"Refitting needs the model. Pass {mark_option('model', ...)}.")
    return fit, bound_model, build_loo_options(fit, seed, has_model=True)


def assign_folds(
    folds: ArrayLike,
    groups: ArrayLike | None,
    stratify: ArrayLike | None,
    fit: Fit,
    model: Model,
    splits: Splits,
    combine: Combine | None,
    rng: np.random.Generator,
) -> Ints:
    """Return each observation's fold index, from 0."""

    def read_labels(labels: ArrayLike, option_name: str) -> Ints:
        return index_labels(labels, option_name, splits, fit, model, combine)

    groups_option, stratify_option, folds_option = map(mark_option, ("groups", "stratify", "folds"))
    if isinstance(folds, str) or np.ndim(np.asarray(folds, object)):
        if groups is not None or stratify is not None:
            raise InputError(t"{groups_option} and {stratify_option} apply only if {folds_option} is a count.")
        if not (indices := read_labels(folds, "folds")).any():
            raise InputError(t"{folds_option} has only one distinct label, so leaving it out leaves no data.")
        return indices
    fold_count, size = validate_integer(folds, "folds", 2), splits.observations.size
    if groups is not None and stratify is not None:
        raise InputError(t"Pass {groups_option} or {stratify_option}, not both, or pass labels as {folds_option}.")
    group_indices = None if groups is None else read_labels(groups, "groups")
    unit_count, unit = (size, "observations") if group_indices is None else (group_indices.max() + 1, "groups")
    if fold_count > unit_count:
        raise InputError(t"{mark_option('folds', fold_count)} exceeds the number of {unit}, which is {unit_count}.")
    if group_indices is not None:
        return assign_grouped_folds(group_indices, fold_count, rng)
    strata = np.zeros(size, np.intp) if stratify is None else read_labels(stratify, "stratify")
    return assign_stratified_folds(strata, fold_count, rng)


def validate_series(fit: Fit, splits: Splits, combine: Combine | None, min_observations: int, horizon: int) -> None:
    observations, shapes = splits.observations, [variable.observations.shape for variable in fit.log_lik]
    has_several_series = (len(shapes) > 1 and combine != "sum") or sum(length > 1 for length in shapes[0]) > 1
    if has_several_series and splits.grouping is None:
        raise InputError(
            t"The log likelihood has the shape {' and '.join(map(str, shapes))}, so its time order is ambiguous. Pass "
            t"each observation's time, or the name of the time dimension, as {mark_option('groups')}."
        )
    if min_observations + horizon > observations.size:
        raise InputError(
            t"{mark_option('min_observations', min_observations)} and {mark_option('horizon', horizon)} need at least "
            t"{format_count(min_observations + horizon, observations)}, but there are {observations.size:,}."
        )

"""Validation of the options of the public functions."""

import math
import time
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Ints
from .errors import InputError, ShapeError, mark_option
from .estimators.cross_validation import LooOptions
from .estimators.moment_matching.loop import MatchOptions
from .fit import Fit
from .numerics.psis import compute_k_threshold
from .observations import Observations
from .parallel.tasks import Deadline, TaskRunner
from .parallel.threads import count_available_cores
from .validation import (
    to_float_array,
    validate_boolean,
    validate_finite,
    validate_integer,
    validate_real,
    validate_real_values,
)

DEFAULT_MAX_ITERS = 30


def validate_worker_count(workers: int | None) -> int:
    return count_available_cores() if workers is None else validate_integer(workers, "workers", 1)


def build_runner(time_budget: float | None, workers: int | None, executor: object) -> TaskRunner:
    """The timeout starts now."""
    timeout = math.inf if time_budget is None else validate_real(time_budget, "time_budget", 0)
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures executor or a Dask client, not {executor!r}.")
    return TaskRunner(validate_worker_count(workers), executor, Deadline(time.time() + timeout))


def build_loo_options(
    fit: Fit,
    seed: int,
    *,
    has_model: bool,
    r_eff: Floats | None = None,
    refine: bool = True,
    moment_match: bool = False,
    k_threshold: float | None = None,
    max_iters: int = DEFAULT_MAX_ITERS,
    split: bool = True,
    cov: bool = True,
) -> LooOptions:
    """Select the correction method and the default `k_threshold`. The arguments are already validated."""
    threshold = compute_k_threshold(fit.log_lik[0].n_draws) if k_threshold is None else k_threshold
    return LooOptions(
        r_eff=r_eff,
        k_threshold=threshold,
        correction="none" if not has_model else "matching" if moment_match else "refinement" if refine else "unused",
        matching=MatchOptions(max_iters, threshold, split, cov),
        seed=seed,
    )


def resolve_r_eff(r_eff: ArrayLike | None, fit: Fit, observations: Observations) -> Floats | None:
    """Return None if `r_eff` is to be estimated from the chains. The draws of an approximation are independent."""
    if r_eff is None and fit.approximation is None:
        return None
    return validate_r_eff(1.0 if r_eff is None else r_eff, observations)


def validate_variable_names(var_name: str | Sequence[str] | None) -> tuple[str, ...]:
    names = () if var_name is None else tuple(var_name) if isinstance(var_name, list | tuple) else (var_name,)
    if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
        raise InputError(t"{mark_option('var_name')} must be a name or a list of distinct names, not {var_name!r}.")
    return tuple(map(str, names))


def validate_r_eff(r_eff: ArrayLike, observations: Observations) -> Floats:
    values = validate_real_values(r_eff, "r_eff", observations)
    if not (is_valid := np.isfinite(values) & (values > 0)).all():
        raise InputError(t"{mark_option('r_eff')} must be positive and finite, not {values[is_valid.argmin()]}.")
    return values


def select_subsample(subsample: ArrayLike, size: int, seed: int) -> Ints:
    """Return sorted indices. With one seed, a larger subsample contains a smaller one."""
    if (indices := np.asarray(subsample, object)).ndim == 0:
        count = validate_integer(subsample, "subsample", 2, size)
        return np.sort(np.random.default_rng(seed).permutation(size)[:count])
    unique = np.unique([validate_integer(index, "subsample", 0, size - 1) for index in indices.ravel()])
    if not 2 <= len(unique) == indices.size:
        raise InputError(t"{mark_option('subsample')} must be a count, or two or more distinct indices.")
    return unique


def compute_log_correction(log_p: ArrayLike | None, log_g: ArrayLike | None) -> Floats | None:
    if log_p is None and log_g is None:
        return None
    if log_p is None or log_g is None:
        raise InputError("Pass both log_p= and log_g=: the log density of the posterior and of the approximation.")
    log_p, log_g = to_float_array(log_p, "log_p"), validate_finite(to_float_array(log_g, "log_g"), "log_g")
    if log_p.shape != log_g.shape:
        raise ShapeError(f"log_p has shape {log_p.shape}, but log_g has shape {log_g.shape}.")
    if not np.isfinite(log_p.max(initial=-np.inf)):
        raise InputError("log_p must be finite, or minus infinity at some of the draws.")
    return log_p - log_g


def validate_matching_options(moment_match: bool, max_iters: int, split: bool, cov: bool) -> None:
    """Reject invalid values, and values that would be ignored because moment matching is off."""
    is_enabled = validate_boolean(moment_match, "moment_match")
    for name, value, default in (
        ("max_iters", validate_integer(max_iters, "max_iters", 0), DEFAULT_MAX_ITERS),
        ("split", validate_boolean(split, "split"), True),
        ("cov", validate_boolean(cov, "cov"), True),
    ):
        if value != default and not is_enabled:
            raise InputError(t"{mark_option(name, value)} applies only with {mark_option('moment_match', True)}.")

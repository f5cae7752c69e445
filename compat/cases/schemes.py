"""`kfold` and `lfo` against exact held-out densities."""

import tempfile
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import loomatch
from loomatch.arrays import Floats
from loomatch.reference.families import GeneratedProblem, generate_problem
from loomatch.reference.schemes.exact import compute_exact_kfold, compute_exact_lfo
from loomatch.results.schemes import RefitResult

from ..comparison import check_close, check_equal, check_pass_rate
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import PRECISE, TRUE_POINTWISE, TRUE_TOTAL
from . import refits
from .integrators import run_check

SHARED_OPTIONS = (
    "source model var_name combine log_jacobian axes encoding drop_missing time_budget workers executor seed"
)
# The MCSE of one problem is checked loosely, since its values share draws. The benchmark pools many problems.
MAX_STANDARD_ERRORS = 4


def build_callback_model(problem: GeneratedProblem) -> loomatch.CallbackModel:
    functions = problem.log_prob, problem.log_lik_i, problem.gradient
    return loomatch.CallbackModel(
        problem.draws, *functions, n_obs=problem.observation_count, unbounded=problem.is_location
    )


def _evaluate_log_lik(problem: GeneratedProblem) -> Floats:
    points = problem.draws.reshape(-1, problem.draws.shape[2])
    return np.column_stack([problem.log_lik_i(points, index) for index in range(problem.observation_count)])


def _compare_with_exact(result: RefitResult, expected: Floats) -> CaseResults:
    name, errors = f"elpd_{result.kind}", np.abs(result.pointwise_elpd - expected)
    yield check_close(f"pointwise {name}", result.pointwise_elpd, expected, TRUE_POINTWISE)
    yield check_close(name, getattr(result, name), expected.sum(), TRUE_TOTAL)
    yield check_close(
        f"SE of {name}", result.estimates[name].se, expected.std(ddof=1) * len(expected) ** 0.5, TRUE_TOTAL
    )
    yield check_equal("unreliable values", [result.n_unreliable, len(result.warnings), result.interrupted], [0, 0, 0])
    errors = np.append(errors, abs(getattr(result, name) - expected.sum()))
    mcse = np.append(getattr(result.pointwise, f"mcse_{name}"), getattr(result, f"mcse_{name}"))
    yield check_pass_rate(
        f"values and total within {MAX_STANDARD_ERRORS} MCSE", errors <= MAX_STANDARD_ERRORS * mcse, 1
    )


def _check_kfold(family: str, seed: int, expected_values: ExpectedValues) -> CaseResults:
    problem = generate_problem(family, seed)
    strata = np.arange(problem.observation_count) % 2 if problem.groups is None else None
    result = loomatch.kfold(build_callback_model(problem), folds=3, groups=problem.groups, stratify=strata)
    folds = result.pointwise.fold
    yield from _compare_with_exact(result, expected := compute_exact_kfold(problem, folds))
    p_kfold = np.log(np.exp(_evaluate_log_lik(problem)).mean(axis=0)) - expected
    yield check_close("pointwise p_kfold", result.pointwise.p_kfold, p_kfold, TRUE_POINTWISE)
    totals = [p_kfold.sum(), p_kfold.std(ddof=1) * len(folds) ** 0.5]
    yield check_close("p_kfold and its SE", [result.p_kfold, result.se_p_kfold], totals, TRUE_TOTAL)
    yield check_equal("n_refits", result.n_refits, 3)
    if problem.groups is None:
        counts = np.array([np.bincount(folds[strata == stratum], minlength=3) for stratum in (0, 1)])
        yield check_equal("each class is balanced", np.ptp(counts, axis=1) <= 1, [True, True])
    else:
        pair_count = np.unique([problem.groups, folds], axis=1).shape[1]
        yield check_equal("each group is whole", pair_count, np.unique(problem.groups).size)


def _check_lfo(family: str, seed: int, step_count: int, horizon: int, expected_values: ExpectedValues) -> CaseResults:
    problem = generate_problem(family, seed)
    start = problem.observation_count - horizon + 1 - step_count
    times = 10 * np.arange(problem.observation_count)
    result = loomatch.lfo(build_callback_model(problem), min_observations=start, horizon=horizon, groups=times)
    yield from _compare_with_exact(result, compute_exact_lfo(problem, start, horizon))
    yield check_equal("labels", result.observations.coords[0] or (), times[start:][:step_count])
    yield check_equal("dimension", result.observations.dims, ["group"])
    yield check_equal("settings", [result.min_observations, result.horizon], [start, horizon])
    yield check_equal("at most one refit a step", 1 <= result.n_refits <= step_count, True)


def _check_options(estimate: Callable[..., Any], expected_values: ExpectedValues) -> CaseResults:
    """Each option that describes the input or the scheduling must give the default's values."""
    problem = generate_problem("poisson_regression", 0)
    model, log_lik = build_callback_model(problem), _evaluate_log_lik(problem).reshape(4, -1, problem.observation_count)
    default, jacobian = estimate(model, workers=1), np.linspace(0, 1, problem.observation_count)
    with ThreadPoolExecutor(1) as executor:
        options = {"combine": "sum", "encoding": "utf-8", "drop_missing": True, "time_budget": 1e6, "seed": 0}
        source = {"y": log_lik.transpose(1, 0, 2), "unused": log_lik.transpose(1, 0, 2) - 1}
        result = estimate(
            source,
            model=model,
            var_name="y",
            axes=("draw", "chain"),
            log_jacobian=jacobian,
            executor=executor,
            **options,
        )
    expected = default.pointwise_elpd + jacobian[-default.observations.size :]
    yield check_close("elpd with every option", result.pointwise_elpd, expected, PRECISE)
    yield check_close(
        "influence_pareto_k", result.pointwise.influence_pareto_k, default.pointwise.influence_pareto_k, PRECISE
    )
    metadata = [result.n_draws, result.k_threshold, result.approximation, result.moment_match, result.notes]
    yield check_equal("metadata", repr(metadata), repr([4000, 0.7, None, None, ()]))
    with tempfile.TemporaryDirectory() as directory:
        result.save(path := Path(directory, "result.json"))
        loaded = loomatch.load(path)
    yield check_equal("saved result and target", [loaded == result, loaded.target == result.target], [True, True])
    yield check_close("total_mcse", loaded.total_mcse, default.compute_mcse(), PRECISE)

    with warnings.catch_warnings(action="ignore", category=loomatch.LoomatchWarning):
        unfinished = estimate(model, time_budget=0)
    psis = loomatch.loo(model, refine=False).pointwise.elpd_loo[-default.observations.size :]
    yield check_close("elpd after a timeout", unfinished.pointwise_elpd, psis, PRECISE)
    yield check_equal("reliable after a timeout", unfinished.diagnostics.reliable.any(), False)


def _list_covered_names(function_name: str, result_name: str) -> str:
    options = [f"{function_name}({name})" for name in SHARED_OPTIONS.split()]
    return " ".join([*options, f"{result_name}Result.*", f"{result_name}Pointwise.*"])


SUITE = Suite(
    "schemes",
    "K-fold and leave-future-out",
    Reference("closed forms and cubature"),
    None,
    data="Generated problems, as callbacks: an outlier, two modes, groups with intercepts and slopes, observed lags "
    "and latent states.",
    method="Each expected value is a ratio of two exact marginal likelihoods.",
    cases=(
        Case(
            "kfold_outlier",
            "K-fold, stratified, with an outlier",
            partial(_check_kfold, "normal_outlier", 0),
            covers="kfold(folds) kfold(stratify) KfoldResult.elpd_kfold KfoldResult.mcse_elpd_kfold "
            "KfoldPointwise.elpd_kfold KfoldPointwise.mcse_elpd_kfold",
        ),
        Case("kfold_modes", "K-fold, with two modes", partial(_check_kfold, "student_t_clusters", 0)),
        Case(
            "kfold_groups",
            "K-fold, by group",
            partial(_check_kfold, "varying_slopes", 0),
            covers="kfold(groups)",
            is_slow=True,
        ),
        Case(
            "lfo_lags",
            "Leave-future-out, with lags and a horizon of 3",
            partial(_check_lfo, "autoregression", 0, 8, 3),
            covers="lfo(min_observations) lfo(horizon) lfo(groups) LfoResult.elpd_lfo LfoResult.se_elpd_lfo "
            "LfoResult.mcse_elpd_lfo LfoPointwise.elpd_lfo LfoPointwise.mcse_elpd_lfo",
        ),
        Case("lfo_states", "Leave-future-out, with latent states", partial(_check_lfo, "local_level", 0, 2, 1)),
        Case(
            "kfold_options",
            "The options of kfold",
            partial(_check_options, partial(loomatch.kfold, folds=2)),
            covers=_list_covered_names("kfold", "Kfold"),
        ),
        Case(
            "lfo_options",
            "The options of lfo",
            partial(_check_options, partial(loomatch.lfo, min_observations=17)),
            covers=_list_covered_names("lfo", "Lfo"),
        ),
        Case("averages", "Averages over a refit", partial(run_check, refits.check_averages)),
        Case("samplers", "The samplers of a refit", partial(run_check, refits.check_samplers)),
        *(
            Case(
                f"folds_{name}",
                f"Two folds: {name.replace('_', ' ')}",
                partial(run_check, partial(refits.check_folds, name)),
            )
            for name in refits.FOLD_PROBLEMS
        ),
        Case("chain_rounds", "Chains that do not mix", partial(run_check, refits.check_chain_rounds)),
        *(
            Case(
                f"outlier_mode_{count}",
                f"A held-out term with its own mode, P = {count}",
                partial(run_check, partial(refits.check_outlier_mode, count)),
            )
            for count in (1, 13)
        ),
        Case("total_error", "Correlated errors within a fold", partial(run_check, refits.check_total_error)),
        Case("improper", "An improper refit", partial(run_check, refits.check_improper_refit)),
        Case("reweighting", "Reuse of a refit", partial(run_check, refits.check_reweighting)),
        Case("outliers", "Terms that create a mode", partial(run_check, refits.check_outlier_probes)),
        Case("subsampling", "Subsampling with a model", partial(run_check, refits.check_subsampling)),
    ),
)

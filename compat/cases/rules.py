"""The rules of docs/refining.md for selection, reliability and warnings, on both sides of each threshold."""

from functools import partial
from itertools import count
from typing import Any

import numpy as np
lazy import polars
lazy from scipy import special

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.convergence import check_parameter_convergence
from loomatch.estimators.estimate import Failure
from loomatch.estimators.pointwise import LOO_FIELDS
from loomatch.estimators.recommendations import build_warnings
from loomatch.estimators.refinement.selection import select_splits
from loomatch.estimators.reliability import find_defect, is_match_reliable
from loomatch.estimators.table import EstimateTable
from loomatch.models.callback import BoundCallbacks
from loomatch.observations import Observations
from loomatch.reference.predictive.jackknife import compute_efficiency
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance
from loomatch.results.diagnostics import MatchRecord
from loomatch.sources.arrays import read_array
from loomatch.splits import combine_variables

from ..comparison import check_close, check_equal, check_raises, check_text
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import TRUE_POINTWISE
from . import decisions
from .integrators import run_check

OUTLIER = KnownVariance(np.ones((6, 1)), np.array([0.3, -0.2, 0.1, 0, -0.4, 6]), prior_sd=10)


def _check_refinement_rule(expected: ExpectedValues) -> CaseResults:
    """Each entry maps a value to the arguments of `find_defect`, and gives a value that passes and one that fails."""
    build, wide_line = decisions.build_estimate, decisions.build_estimate("line", log_ratio_std=1)
    limits: dict[str, tuple[Any, float, float]] = {
        "unknown mass": (lambda x: (build(unknown_mass=x), [], 1), 0.03, 0.031),
        "MCSE": (lambda x: (build(mcse=x), [], 1), 0.07, 0.071),
        "inflated MCSE": (lambda x: (build(mcse=0.02, tail_index=x), [], 1), 0.91, 0.92),
        "maximum inflation": (lambda x: (build(mcse=x, tail_index=9), [], 1), 0.0099, 0.0101),
        "MCSE of a bridge": (lambda x: (build("bridge", mcse=x), [], 1), 0.0435, 0.044),
        "MCSE of a line": (lambda x: (build("line", mcse=x), [], 1), 0.045, 0.046),
        "line, 8 parameters": (lambda x: (build("line", log_ratio_std=x), [], 8), 0.25, 0.26),
        "line, 9 parameters": (lambda x: (build("line", log_ratio_std=x), [], 9), 0.5, 0.51),
        "subspace, 2 parameters": (lambda x: (build("subspace", log_ratio_std=x), [], 2), 0.25, 0.26),
        "subspace, 9 parameters": (lambda x: (build("subspace", log_ratio_std=x), [], 9), 0.9, 0.91),
        "confirming difference": (lambda x: (wide_line._replace(elpd=1), [build(elpd=1 + x)], 9), 0.119, 0.121),
        "confirming MCSE": (lambda x: (wide_line, [build(mcse=x)], 9), 0.12, 0.121),
        "lower estimate": (lambda x: (build(elpd=2, mcse=0.03), [build(elpd=2 - x, mcse=0.04)], 1), 0.24, 0.25),
        "ESS of a lower estimate": (lambda x: (build(), [build(elpd=-1, n_eff=x)], 1), 99, 100),
        "bridge after a mixture": (lambda x: (build("bridge"), [build(elpd=1, tail_index=x)], 1), 0.7, 0.71),
    }
    for label, (build_arguments, passing, failing) in limits.items():
        reasons = [getattr(find_defect(*build_arguments(value)), "reason", "") for value in (passing, failing)]
        reason = {"unknown mass": "support"}.get(label, "precision" if label in list(limits)[:5] else "disagreement")
        yield check_equal(label, reasons, ["", reason])
    for method, other in (("mixture", "mixture"), ("refit", "line"), ("refit", "refit")):
        defect = find_defect(build(method), [build(other, elpd=1, tail_index=1)], 1)
        yield check_equal(f"{method} after a heavy-tailed {other}", defect is None, True)


def _build_rows(p_loo: Any, mcse: Any = 0.001, pareto_k: Any = 0, n_eff: Any = 1000) -> Any:
    rows = np.zeros(len(p_loo), LOO_FIELDS)
    rows["lpd"], rows["elpd"], rows["r_eff"] = np.subtract(p_loo, 1), -1, 1
    rows["mcse"], rows["pareto_k"], rows["n_eff"] = mcse, pareto_k, n_eff
    return rows


def _check_matching_rule(expected: ExpectedValues) -> CaseResults:
    cases = {  # p_loo, n_eff, k of the split proposal
        (0.3, 30, None): True,
        (0.3, 29, None): False,
        (0.25, 29, 0.7): True,
        (0.1, 1000, 0.71): False,
    }
    for (p_loo, n_eff, split_k), is_reliable in cases.items():
        record = MatchRecord(0, "", 1, 0.1, 0, split_k, ("shift",), 0, True, "k_below_threshold", None, ())
        actual = is_match_reliable(record, _build_rows([p_loo], n_eff=n_eff)[0], 3, 0.7, has_many_high_k=False)
        yield check_equal(f"p_loo {p_loo}, ESS {n_eff}, split k {split_k}", actual, is_reliable)


def _select_rows(rows: Any, log_lik: Floats | None = None) -> Any:
    log_lik = np.zeros((4, 100, len(rows))) if log_lik is None else log_lik
    return select_splits(EstimateTable(rows, 0.7), combine_variables((read_array(log_lik, None),), None))


def _check_selection(expected: ExpectedValues) -> CaseResults:
    cases = {  # p_loo, MCSE, k
        (0.099, 0.001, 0.41): False,
        (0.101, 0.001, 0.41): True,
        (0.101, 0.001, 0.4): False,
        (0.021, 0.001, 0.5): False,
        (0.021, 0.001, 0.51): True,
        (0.019, 0.001, 0.69): False,
        (0.0, 0.001, 0.71): True,
        (0.0, 0.034, 0.0): False,
        (0.0, 0.036, 0.0): True,
        (0.0, 0.0, -np.inf): False,
    }
    yield check_equal("thresholds", _select_rows(_build_rows(*zip(*cases, strict=True))), list(cases.values()))
    # Each split that is one MCSE below the threshold adds a bias of MCSE times the normal density at 1, or 0.00121.
    for size, is_selected in ((40, False), (43, True)):
        actual = _select_rows(_build_rows([0.095] * size + [0.05], 0.005, 0.45))
        yield check_equal(f"{size} splits just below the threshold", actual, [is_selected] * size + [False])
    rows = _build_rows([0.101] * 2)
    rows["tail_scale"] = 0.3, 0.31
    yield check_equal("tail scale", _select_rows(rows), [False, True])
    # With a common log likelihood of sd 0.7 at 400 draws, the joint error of n splits is about 0.035 n.
    log_lik = 0.7 * Random(3).normal(4, 100, 1)
    max_count = int(0.15 / (log_lik.std() / np.sqrt(400 * compute_efficiency(log_lik.ravel(), 4))))
    for label, scale, refined_mcse, added_count in (
        ("joint error", 1, 0.08, 8 - max_count),
        ("a large joint error", 9, 0.08, 8),
        ("a small joint error", 0.3, 0.08, 0),
        ("a joint error without refined errors", 1, 0.07, 0),
    ):
        rows = _build_rows([*np.linspace(0.001, 0.008, 8), 1, 1], [0.03] * 8 + [refined_mcse] * 2)
        yield check_equal(
            label, _select_rows(rows, scale * log_lik.repeat(10, axis=2)), np.arange(10) >= 8 - added_count
        )


def _check_warning_text(expected: ExpectedValues) -> CaseResults:
    table = EstimateTable(_build_rows([0] * 10, pareto_k=[1] * 2 + [0] * 8), 0.7)
    table.flag_rows([2, 3, 4], Failure("timeout"))
    table.flag_rows([5, 6, 7], Failure("model_error"))
    table.flag_rows([8], Failure("model_error", "a message."))
    yield check_text(
        "causes, labels and counts",
        " ".join(build_warnings(table, Observations((10,), "y"), "none", 100, None)),
        "3 observations (y[2], y[3], y[4]). The time budget ran out before they were refined. The",
        "4 observations (y[5], y[6], y[7], ...). The model failed during refinement: a message. The",
        "for 2 of 10 observations. Pass the model",
        absent=["likely biased"],
    )
    for correction, size, flagged_count, has_warning in (
        ("none", 2, 1, False),
        ("none", 3, 2, True),
        ("unused", 3, 2, True),
        ("refinement", 3, 2, False),
    ):
        table = EstimateTable(_build_rows([0] * size, pareto_k=np.arange(size) < flagged_count), 0.7)
        text = " ".join(build_warnings(table, Observations((size,)), correction, 99, None))  # type: ignore[arg-type]
        label = f"{correction}, {flagged_count} of {size} flagged: bias and few draws"
        yield check_equal(label, ["likely biased" in text, "99 draws are too few" in text], [has_warning, True])
    table = EstimateTable(_build_rows([0, 0, 0, 0], [0, 1, 0, 0], [0.1, 0.2, 0.9, 0.3]), 0.7)
    yield check_equal("order of refinement", table.sort_by_pareto_k(np.ones(4, bool)), [2, 1, 3, 0])


def _run_outlier(draws: Floats, log_prob: Any = OUTLIER.log_prob, **options: Any) -> Any:
    """Coordinates after the first do not enter the likelihood."""
    model = loomatch.CallbackModel(draws, log_prob, lambda x, i: OUTLIER.log_lik_i(x[:, :1], i), n_obs=6)
    return loomatch.loo(model, **options)


def _check_convergence(expected: ExpectedValues) -> CaseResults:
    draws, labels = OUTLIER.draws(1)[:, :200], Random(2).normal(4, 200, 1) + np.array([-9, -9, -9, 9])[:, None, None]

    def compute_log_prob(x: Floats) -> Floats:
        return np.asarray(OUTLIER.log_prob(x[:, :1]) - (np.abs(x[:, 1]) - 9) ** 2 / 2)

    result = _run_outlier(np.dstack([draws, labels]), compute_log_prob)
    yield check_equal("label switching: reliable", result.diagnostics.reliable, result.diagnostics.method != "line")
    yield check_close(
        "label switching: elpd_loo", result.pointwise.elpd_loo, OUTLIER.compute_exact_loo(), TRUE_POINTWISE
    )
    result = _run_outlier(np.dstack([draws, labels]), compute_log_prob, moment_match=True, k_threshold=0.4)
    yield check_equal("label switching: matching", result.diagnostics.reliable, result.diagnostics.method == "psis")
    yield check_text("label switching: warning", " ".join(result.warnings), "unconstrained parameter 1 has R-hat")
    result = loomatch.loo(polars.DataFrame({"mu": np.ones(50), "log_lik.1": -np.ones(50), "log_lik.2": np.zeros(50)}))
    yield check_equal("identical draws of callbacks", _run_outlier(0 * draws).diagnostics.reliable, [False] * 6)
    yield check_text("identical draws", " ".join(result.warnings), "for 2 observations", "every draw is the same point")
    result = _run_outlier(draws + np.arange(4)[:, None, None])
    yield check_equal("unmixed chains are not refined", result.diagnostics.method, ["psis"] * 6)
    many_draws = np.dstack([draws, Random(3).normal(4, 200, 10), labels])
    model = loomatch.CallbackModel(many_draws, np.sum, np.sum, n_obs=2)
    failure = check_parameter_convergence(BoundCallbacks(model, ()))
    yield check_text("one unmixed parameter of 12", str(failure), "unconstrained parameter 11 has R-hat")
    for index in (0, 7):
        log_lik = Random(4).normal(4, 50, 8) / 100 - np.multiply.outer(np.arange(4), np.arange(8) == index)[:, None]
        text = " ".join(loomatch.loo(log_lik, r_eff=1).warnings)
        yield check_text(f"one unmixed column of 8, at {index}", text, f"of log_lik[{index}] has R-hat")
    for chain_count, draw_count, is_checked in ((4, 25, True), (3, 33, False), (20, 6, True), (20, 5, False)):
        log_lik = Random(4).normal(chain_count, draw_count, 2) / 100 - np.arange(chain_count)[:, None, None] / 9
        text = " ".join(loomatch.loo(log_lik, r_eff=1, axes=("chain", "draw")).warnings)
        yield check_equal(f"R-hat of {chain_count} chains of {draw_count} draws", "R-hat" in text, is_checked)


def _check_approximations(expected: ExpectedValues) -> CaseResults:
    mean, sd = OUTLIER.y.sum() / 6.01, 6.01**-0.5
    noise = special.ndtri((Random(5).uniform(2000).argsort() + 0.5) / 2000)[None, :, None]
    for label, scale in (("wide", 1.5), ("narrow", 0.2)):
        draws = mean + sd * (0.5 + scale * noise)
        result = _run_outlier(draws, log_p=OUTLIER.log_prob(draws), log_g=-(noise[..., 0] ** 2) / 2, k_threshold=0.3)
        yield check_equal(f"{label}: reliable", result.diagnostics.reliable, [label == "wide"] * 6)
        yield check_equal(f"{label}: the outlier is refined", result.diagnostics.method[5] != "psis", label == "wide")
        if label == "wide":
            yield check_close("elpd_loo", result.pointwise.elpd_loo, OUTLIER.compute_exact_loo(), TRUE_POINTWISE)


def _check_model_failures(expected: ExpectedValues) -> CaseResults:
    draws, calls = OUTLIER.draws(1)[:, :100], count()

    def fail_once(x: Floats) -> Floats:
        return OUTLIER.log_prob(x) * (np.nan if not np.isin(x, draws).any() and next(calls) == 0 else 1)

    def fail_beside_draws(x: Floats) -> Floats:
        return np.where(np.isin(x[:, 0], draws), OUTLIER.log_prob(x), np.nan)

    for log_prob, fragment in (
        (fail_once, "and then a finite value"),
        (fail_beside_draws, "NaN next to its own draws"),
    ):
        result = _run_outlier(draws, log_prob)
        yield check_text(log_prob.__name__, " ".join(result.warnings), "The model failed during refinement", fragment)
        actual = [result.diagnostics.reliable[5], result.interrupted]
        yield check_equal(f"{log_prob.__name__}: reliable and interrupted", actual, [False, False])
    yield check_text("time_budget", " ".join(_run_outlier(draws, time_budget=0).warnings), "time budget ran out")


def _check_score_identity(expected: ExpectedValues) -> CaseResults:
    """A tilt of t standard deviations gives a z-score of about t sqrt(S), and the limit is 5.5."""
    scales = np.geomspace(0.01, 100, 12)

    def run_loo(shape: tuple[int, int], tilt: float, repeat_count: int = 1) -> Any:
        noise = Random(7).normal(*shape, 12)
        draws = (5 + scales * (noise - noise.mean(axis=(0, 1)))).repeat(repeat_count, axis=1)
        model = loomatch.CallbackModel(
            draws,
            lambda x: -(((x - 5) / scales) ** 2).sum(axis=1) / 2 + tilt * x[:, -1] / scales[-1],
            lambda x, i: x[:, 0] / 100,
            n_obs=2,
            unbounded=np.arange(12) < 11,
        )
        return loomatch.loo(model, moment_match=True)

    for label, arguments in {
        "z of 4": ((4, 100), 0.2),
        "99 draws": ((3, 33), 9),
        "repeats": ((4, 25), 0.35, 4),
    }.items():
        yield check_equal(f"{label}: accepted", run_loo(*arguments).observations.size, 2)  # type: ignore[arg-type]
    for label, shape, tilt in (("z of 7", (4, 100), -0.35), ("100 draws", (4, 25), 1), ("thinned", (4, 1000), 0.35)):
        yield check_raises(f"{label}: rejected", partial(run_loo, shape, tilt), "the mean of coordinate 11")


SUITE = Suite(
    "rules",
    "The rules of refinement",
    Reference("the documented rules"),
    None,
    data="Estimates and PSIS diagnostics on either side of each threshold, and a normal mean with an outlier.",
    method="Each decision must be the one that docs/refining.md states.",
    cases=(
        Case("refinement", "Reliability of a refined estimate", _check_refinement_rule),
        Case("matching", "Reliability of a matched estimate", _check_matching_rule),
        Case("selection", "Selection for refinement", _check_selection),
        Case("chain", "The chain of estimators", partial(run_check, decisions.check_chain)),
        Case("mixture_failures", "Failures of mixture sampling", partial(run_check, decisions.check_mixture_failures)),
        Case("limits", "Where each estimator applies", partial(run_check, decisions.check_limits)),
        Case("refit_samplers", "The samplers of a refit", partial(run_check, decisions.check_refit_samplers)),
        Case("targets", "Held-out densities where the model fails", partial(run_check, decisions.check_targets)),
        Case("scheme_failures", "Failures of kfold", partial(run_check, decisions.check_scheme_failures)),
        Case("warnings", "The text of warnings", _check_warning_text),
        Case("convergence", "Convergence of the parameters", _check_convergence),
        Case("approximations", "Refinement of draws from an approximation", _check_approximations),
        Case("model_failures", "Models that fail intermittently", _check_model_failures),
        Case("score_identity", "The check of log_prob against the draws", _check_score_identity),
    ),
)

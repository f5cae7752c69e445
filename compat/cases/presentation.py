"""The text, HTML, exports and value semantics of every kind of result, from chosen values."""

import re
from dataclasses import FrozenInstanceError, fields, is_dataclass, replace
from functools import partial
from typing import Any

import numpy as np
lazy from scipy import special

import loomatch
from loomatch.observations import Observations
from loomatch.results.diagnostics import MomentMatch
from loomatch.results.layout import choose_decimal_count, format_number

from ..comparison import check_close, check_equal, check_raises, check_text
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import PRECISE, Tolerance
from . import figures, saved_files
from .synthetic_results import (
    build_class_predictions,
    build_expectations,
    build_influence,
    build_kfold,
    build_lfo,
    build_loo,
    build_predictions,
    build_subsampled_loo,
)

GROUPS = Observations((2,), "group", ("group",))


def _check_loo_summaries(expected: ExpectedValues) -> CaseResults:
    methods = ["psis", "exact", "line", "line", "mixture", "psis"]
    refined = build_loo([0.7, -np.inf, 0.9, 1.5, 1.2, 1], [0.7, -np.inf, 0.1, 0.8, 0.3, 1], methods, np.arange(6) != 5)
    yield check_text(
        "refined",
        str(refined),
        "using Pareto-smoothed importance sampling for 2, exact evaluation (a constant likelihood) for 1, integration "
        "along a line for 2 and adaptive mixture importance sampling for 1.",
        "elpd_loo -21.0 4.6 p_loo 3.0 0.0 looic 42.0 9.2",
        "MCSE of elpd_loo is 0.10, but the error is likely larger: 1 of 6 observations failed",
        "above 0.7 for 4 of 6 observations before refinement, and for 2 after.",
        "(-Inf, 0.7] (good) 2 33.3% 100 0 (0.7, 1] (bad) 1 16.7% NA 1 (1, Inf) (very bad) 0 0.0% NA 0 "
        "refined (any k) 3 50.0% 300 0",
        "The most influential observations: k before k after elpd_loo method y[3] 1.50 0.80 -4.00 line "
        "y[4] 1.20 0.30 -5.00 mixture y[5] 1.00 1.00 -6.00 psis y[2] 0.90 0.10 -3.00 line Unreliable observations: "
        "k elpd_loo MCSE method y[5] 1.00 -6.00 0.06 psis",
    )
    yield check_text(
        "seven flagged",
        str(build_loo([0.8, 2, 2, 0.9, 3, 1.1, 0.75], reliable=False, approximation="laplace")),
        "matrix, on draws from laplace rather than MCMC, using Pareto-smoothed importance sampling.",
        "for 7 of 7 observations. Pareto",
        "The worst 5 of the unreliable observations: k elpd_loo MCSE method y[4] 3.00 -5.00 0.05 psis y[2] 2.00",
        "y[3] 0.90",
        absent=["y[0]", "refined", "influential"],
    )
    yield check_text("five flagged", str(build_loo([0] * 5, reliable=False)), "Unreliable observations:", "for 0 of 5")
    matched = build_loo([0.9, 0], [0.2, 0], "moment_match", moment_match=MomentMatch(()), observations=GROUPS)
    fragments = "All 2 groups passed", "before moment matching, and for 0 after.", "The most influential groups"
    yield check_text("matched groups", str(matched), *fragments, absent=["Count", "Unreliable"])
    yield check_text("high k, yet reliable", str(build_loo([0.9, 0])), "The most influential", "(bad) 1 50.0% 100 0")
    yield check_text("one observation", str(build_loo([0])), "elpd_loo -1.0 NA", "All 1 observation passed")
    # The total is -16 + 8 / 2, and the subsampling variance is 8^2 (1 - 2 / 8) var(1, 0) / 2.
    subsampled = build_subsampled_loo()
    fragments = "elpd_loo -12.0", "for 8 observations, estimated from a subsample of 2.", f"is {12**0.5:.1f}."
    yield check_text("subsample", str(subsampled), *fragments)
    yield check_close("subsample: mcse_elpd_loo", subsampled.mcse_elpd_loo, 2 * np.hypot(0.01, 0.02), PRECISE)
    yield check_equal("subsampling SE without a subsample", refined.subsampling_se_elpd_loo, 0)
    yield check_raises("subsample: to_arviz", subsampled.to_arviz)
    # These approximations overcorrect the sum of squares, so the SE is that of the subsample: sqrt(8 var(-1, -2)).
    poor = replace(subsampled.subsample, approximate_elpd=np.array([40.0, 0, 0, 0, 0, 0, 0, -40]))
    yield check_close("subsample: fallback SE", replace(subsampled, subsample=poor).se_elpd_loo, 2, PRECISE)


def _check_scheme_summaries(expected: ExpectedValues) -> CaseResults:
    kfold = build_kfold()
    fragments: tuple[str, ...] = (
        "from 3 folds of 4 observations, using refitting.",
        "kfoldic 20.0 5.2",
        "MCSE of elpd_kfold is 0.2.",
    )
    yield check_text("kfold", str(kfold), *fragments, absent=["Pareto"])
    fragment = "from 4 forecasts (min_observations=9, horizon=1) and 1 refit,"
    yield check_text("lfo", str(build_lfo()), fragment, absent=["overlap"])
    for refit_count in (0, 2):
        text = str(build_lfo(2, refit_count))
        yield check_text(f"lfo with {refit_count} refits", text, f"and {refit_count} refits,", "forecasts overlap")
    worse = replace(kfold, pointwise=replace(kfold.pointwise, elpd_kfold=2 * kfold.pointwise_elpd))
    fragments = "on 4 observations, with stacking weights.", "-10.0 2.6 1.00 0.000 -20.0 N < 100 Where N < 100, se_diff"
    yield check_text("comparison", str(loomatch.compare([kfold, worse])), *fragments, absent=["nreliable", "subsampl"])
    text = str(loomatch.compare([build_subsampled_loo()] * 2))
    yield check_text("comparison of subsamples", text, "on a subsample of 2 observations", "subsampling_se")
    yield check_raises("unknown model name", partial(loomatch.compare([kfold, worse]).row, "other"), "'model2'")


def _check_predictive_summaries(expected: ExpectedValues) -> CaseResults:
    y, zeros = 2 * special.ndtri((np.arange(40) + 0.5) / 40), np.zeros(40)
    result = build_predictions(y, zeros)
    rmse_se = (y**2).std(ddof=1) / 40**0.5 / (2 * np.sqrt((y**2).mean()))
    yield check_text(
        "calibrated",
        str(result),
        "continuous outcomes for 40 observations from 4000 draws, using Pareto-smoothed importance sampling for 40.",
        f"rmse {np.sqrt((y**2).mean()):.2f} {rmse_se:.2f} 0.00",
        "coverage_50 0.500 0.079",
        "are consistent with calibration (p = 1). The estimates for all 40 observations are reliable.",
    )
    yield check_equal("decimals of a metric's MCSE", bool(re.search(r"\nmae +\S+ +\S+ +0\.00\d\n", str(result))), True)
    yield check_text("miscalibrated", str(build_predictions(y, zeros + 3)), "is miscalibrated (p < 0.001).")
    biased = build_predictions(y, zeros + 1.3)
    yield check_text("biased", str(biased), f"is miscalibrated (p = {biased.pit_p_value:.2g}).")
    yield check_text("flagged", str(build_predictions(y, zeros, 3)), "rest on unreliable", absent=["are reliable"])
    grouped = replace(result, loo=build_loo([0, 0], observations=GROUPS))
    yield check_text("groups", str(grouped), "for 40 observations in 2 groups from")

    text = str(build_expectations(np.arange(10.0).reshape(5, 2) - 1))
    fragments: tuple[str, ...] = (
        "The first 8 of 10 values:",
        "y[0]: mu[0] -1.00 2.00 0.05 no y[0]: mu[1] 0.00 2.00 0.05 yes y[1]: mu[0]",
    )
    yield check_text("expectations of a vector", text, *fragments, "y[3]: mu[1] 6.00", absent=["y[4]"])
    yield check_text("expectations", str(build_expectations(np.ones(2))), "Reliable y[0] 1.00", absent=["first"])
    text = str(build_influence(np.array([[0.1, -9, 3], [4, 0.2, 0.3], [0, 0.5, 0.6]])))
    fragments = "on 3 parameters", "y[0] p1 -9.00 0.05 no y[1] p0 4.00 0.05 yes y[0] p2 3.00", "y[0] p0 0.10"
    yield check_text("influence", text, *fragments, absent=["y[2] p0"])


def _check_quantiles_and_metric_errors(expected: ExpectedValues) -> CaseResults:
    mean, levels = np.arange(6.0).reshape(2, 3), np.array([0.05, 0.325, 0.95])
    result, grid = build_predictions(mean, mean), np.arange(1, 20) / 20
    quantiles = mean + 2 * np.interp(levels, grid, special.ndtri(grid))[:, None, None]
    yield check_close("quantile", result.quantile(levels), quantiles, PRECISE)
    yield check_close("of counts", replace(result, outcome_type="count").quantile(levels), quantiles.round(), PRECISE)
    for level in (0.049, 0.951):
        yield check_raises(f"quantile({level})", partial(result.quantile, [0.5, level]), "from 0.05 to 0.95")
    # sqrt(p (1 - p) / ESS) over the density, with an ESS of (sd / mcse)^2.
    exact = np.sqrt(0.325 * 0.675) * 0.005 * 2 * np.sqrt(2 * np.pi) * np.exp(special.ndtri(0.325) ** 2 / 2)
    for probability, shape in ((0.325, (2, 3)), ([0.325], (1, 2, 3))):
        yield check_close(
            f"quantile_mcse({probability})",
            result.quantile_mcse(probability),
            np.full(shape, exact),
            Tolerance(relative=0.01),
        )
    narrow = replace(result, sd=result.sd / 4, mcse=replace(result.mcse, mean=result.mcse.mean / 4))
    yield check_close("quantile_mcse at the same ESS", narrow.quantile_mcse(0.3), result.quantile_mcse(0.3), PRECISE)
    # The MCSE of a metric comes from 40 perturbations, so its relative standard error is 0.11.
    binary = build_class_predictions(np.ones(25), np.full((25, 2), 0.5))
    errors = [result.metrics["crps"].mcse * 6**0.5, binary.metrics["brier"].mcse * 5]
    yield check_close("mcse of crps and brier", errors, [0.01] * 2, Tolerance(relative=0.25))
    yield check_equal("rmse of exact predictions", result.metrics["rmse"][:2], [0, 0])
    yield check_equal("r2 of a constant outcome", np.isnan(binary.metrics["r2"].estimate), True)
    names = ["accuracy", "balanced_accuracy", "brier", "r2", "rmse", "mae", "crps", "scrps", "coverage_50"]
    yield check_equal("metrics", [*binary.metrics, *result.metrics], [*names[:7], *names[3:], "coverage_90"])
    flags = np.arange(6).reshape(2, 3) != np.arange(5)[:, None, None]
    reliable = replace(result, reliability=type(result.reliability)(*flags)).reliable
    yield check_equal("reliable requires all but scrps", reliable.ravel(), np.arange(6) >= 4)


def _check_layout(expected: ExpectedValues) -> CaseResults:
    errors = [50, 1, 0.99, 0.05, 0.005, 1e-6, 1e-10, 0, np.inf, np.nan]
    yield check_equal("decimal counts", list(map(choose_decimal_count, errors)), [1, 1, 2, 3, 4, 4, 1, 1, 1, 1])
    numbers = [format_number(value, 1) for value in (-0.01, 9e9, -2e10, -np.inf, np.nan, None)]
    yield check_equal("numbers", numbers, ["0.0", "9000000000.0", "-2.000e+10", "-Inf", "NA", "NA"])
    words = "a" * 120, "b" * 60, "c" * 30 + "-" + "c" * 30
    result = build_loo([0.9, 0], reliable=[False, True], warnings=(" ".join(words),), notes=("A note.",))
    lines = str(result).splitlines()
    yield check_equal("wrapping keeps words whole", lines[-4:], ["Warning:", *words])
    yield check_equal("aligned table", lines[4:6], ["          Estimate   SE", "elpd_loo      -3.0  1.0"])
    yield check_text(
        "HTML",
        result._repr_html_(),
        "<p>A note.</p>",
        '<p class="warning">Warning: a',
        '<p>Unreliable observations:</p><div class="table"',
        '<th scope="row">elpd_loo</th><td data-label="Estimate">-3.0</td><td data-label="SE">1.0</td>',
        absent=["wide", "<p>:"],
    )
    yield check_text("HTML of six columns", loomatch.compare([result] * 2)._repr_html_(), '<table class="wide">')


def _check_exports(expected: ExpectedValues) -> CaseResults:
    for shape, index_names, last in (((), ["observation"], 1), ((3,), ["observation"], 3), ((2, 3), None, (2, 3))):
        index = build_loo(np.zeros(shape or 1), observations=Observations(shape, origin=1)).to_pandas().index
        names = index_names or ["observation_0", "observation_1"]
        yield check_equal(f"index of {shape}", str([list(index.names), index.tolist()[-1]]), str([names, last]))
    shift = np.arange(6.0).reshape(3, 2)
    yield check_equal("influence", build_influence(shift).to_pandas()[["p0", "p1"]], shift)
    frame = build_predictions([1, 2], [3, 4]).to_pandas()
    yield check_equal("predictions", frame[["y", "mean", "mcse_sd"]], [[1, 3, 0.01], [2, 4, 0.01]])


def _list_records(value: Any) -> list[Any]:
    """Return every dataclass instance in `value`, recursively."""
    if is_dataclass(value):
        return [value, *_list_records(tuple(getattr(value, field.name) for field in fields(value)))]
    return [record for item in value for record in _list_records(item)] if isinstance(value, tuple) else []


def _is_frozen(record: Any) -> bool:
    try:
        setattr(record, fields(record)[0].name, None)
    except FrozenInstanceError:
        return True
    return False


def _check_value_semantics(expected: ExpectedValues) -> CaseResults:
    results, copies = saved_files.build_results(), saved_files.build_results()
    yield check_equal("equality", [[a == b for b in copies] for a in results], np.eye(len(results), dtype=bool))
    yield check_equal(
        "repr is the summary",
        [str(result).startswith(type(result).__name__) for result in results],
        [False] * len(results),
    )
    loo, with_nan = results[0], build_loo([np.nan, 0])
    equalities = [replace(loo, target=None) == loo, with_nan == replace(with_nan), replace(loo, n_draws=1) == loo]
    yield check_equal("equality ignores target, and accepts NaN", equalities, [True, True, False])
    records = _list_records(tuple(results))
    yield check_equal("immutable", list(map(_is_frozen, records)), [True] * len(records))


SUITE = Suite(
    "presentation",
    "Summaries, figures and files of every result",
    Reference("the documented rules"),
    None,
    data="Results of each kind that are constructed from chosen values, and files that release 0.1.0 saved.",
    method="Each printed, plotted or loaded number is compared with the value that the result was given, or with its "
    "closed form. A corrupt file must raise a LoomatchError that names the cause.",
    cases=(
        Case("loo_summaries", "Summaries of loo", _check_loo_summaries),
        Case("scheme_summaries", "Summaries of kfold, lfo and compare", _check_scheme_summaries),
        Case("predictive_summaries", "Summaries of predictive checks", _check_predictive_summaries),
        Case("quantiles", "Quantiles, and the MCSE of metrics", _check_quantiles_and_metric_errors),
        Case("layout", "Numbers, tables and HTML", _check_layout),
        Case("exports", "Data frames", _check_exports),
        Case("value_semantics", "Equality and immutability", _check_value_semantics),
        Case("round_trip", "Saving and loading", saved_files.check_round_trip),
        Case("released_files", "Files of format versions 1 and 2", saved_files.check_released_files),
        Case("validation", "Validation of saved files", saved_files.check_validation),
        Case("pit_plot", "The PIT plot and its band", figures.check_pit_plot),
        Case("interval_plot", "The plot of predictive intervals", figures.check_interval_plot),
        Case("calibration_plot", "The calibration plot", figures.check_calibration_plot),
        Case("influence_plot", "The influence plot", figures.check_influence_plot),
        Case("axes", "Ticks, limits and label positions", figures.check_axes),
        Case("pages", "The figures of each page", figures.check_pages),
    ),
)

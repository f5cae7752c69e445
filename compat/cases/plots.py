"""The data of the plots, for the suite `results`."""

from collections.abc import Callable
from typing import Any

import numpy as np

import loomatch
from loomatch.errors import import_extra
from loomatch.reference.precise.arithmetic import to_float
from loomatch.reference.precise.comparison import compare_models
from loomatch.reference.problems.arrays import LOG_LIK_CASES
from loomatch.reference.problems.matching_cases import MATCHING_CASES
from loomatch.reference.problems.option_cases import build_variables

from ..comparison import check_close, check_equal
from ..implementations.native import build_exact_result
from ..suite import CaseResults, ExpectedValues
from ..tolerances import PRECISE


def draw_plot(plot: Callable[..., Any]) -> Any:
    return plot(ax=import_extra("matplotlib.figure", "plot").Figure().subplots())


def get_points(ax: Any) -> dict[str, Any]:
    """Return the (x, y) arrays of each line by its legend label."""
    return {line.get_label(): line.get_xydata().T for line in ax.lines}


def _get_annotations(ax: Any) -> dict[str, Any]:
    return {text.get_text(): text.xy for text in ax.texts}


def check_plots(expected: ExpectedValues) -> CaseResults:
    first, second = (loomatch.loo(log_lik) for log_lik in build_variables().values())
    table, reference, indices = loomatch.compare({"first": first, "second": second}), expected["default"], np.arange(6)
    ax, pareto_k = draw_plot(first.plot), reference["pareto_k"]
    points, is_good = get_points(ax), pareto_k <= reference["k_threshold"]
    for label, mask in (("reliable", is_good), ("unreliable", ~is_good)):
        yield check_close(f"{label} k", points[label], [indices[mask], pareto_k[mask]], PRECISE)
    yield check_close("threshold line", ax.lines[0].get_ydata(), [reference["k_threshold"]] * 2, PRECISE)
    annotations = _get_annotations(ax)
    yield check_equal("annotated observations", sorted(annotations), ["log_lik[0, 1]", "log_lik[1, 1]"])
    yield check_close("annotated point", annotations["log_lik[0, 1]"], [1, pareto_k[1]], PRECISE)

    pointwise = {"first": reference["elpd_loo"], "second": expected["var_name"]["elpd_loo"]}
    differences, points = pointwise["second"] - pointwise["first"], get_points(draw_plot(table.plot_differences))
    for name, mask in (("second", differences >= 0), ("first", differences < 0)):
        yield check_close(f"favours {name}", points[f"favours {name}"], [indices[mask], differences[mask]], PRECISE)
    columns, ax = to_float(compare_models(pointwise)), draw_plot(table.plot)
    bounds = columns["elpd_diff"][1] + columns["se_diff"][1] * np.array([[-1, 1], [-2, 2]])
    yield check_close("intervals", [item.get_segments()[1][:, 0] for item in ax.collections], bounds, PRECISE)
    yield check_close("unreliable model", get_points(ax)["unreliable"], [columns["elpd_diff"][1:], [1]], PRECISE)
    yield check_equal("model names", [label.get_text() for label in ax.get_yticklabels()], columns["name"])


def check_annotations(expected: ExpectedValues) -> CaseResults:
    case = MATCHING_CASES["two_observations"]
    model = loomatch.CallbackModel(case.draws, case.log_prob, case.log_lik_i)
    matched = loomatch.loo(case.log_lik, model=model, moment_match=True)
    initial_points = np.array([[1, 2], matched.pointwise.influence_pareto_k[1:]])
    yield check_close("k before matching", get_points(draw_plot(matched.plot))["before"], initial_points, PRECISE)

    ax = draw_plot(loomatch.loo(LOG_LIK_CASES["hard_columns"]()).plot)
    ticks = {label.get_text(): y for label, y in zip(ax.get_yticklabels(), ax.get_yticks(), strict=True)}
    points, (lower, upper) = get_points(ax), ax.get_ylim()
    yield check_close(
        "infinite k", [points["reliable"][1, 0], points["unreliable"][1, 0]], [ticks["-Inf"], ticks["Inf"]], PRECISE
    )
    is_ordered = lower < ticks["-Inf"] < ticks["0"] < ticks["1"] < ticks["Inf"] < upper
    yield check_equal("order of the ticks", is_ordered, True)

    name = "a model whose name is too long for a legend"
    for differences in ([5.0, 0, -1, 0, 2], [5.0, 1, -6, 4, 2, 0.5, -3]):
        results = {
            name: build_exact_result(np.array(differences) - 9),
            "b": build_exact_result(np.full(len(differences), -9.0)),
        }
        ax, largest = draw_plot(loomatch.compare(results).plot_differences), np.argsort(-np.abs(differences))[:5]
        labels = sorted(f"log_lik[{index}]" for index in largest if differences[index])
        yield check_equal(f"annotated differences of {len(differences)}", sorted(_get_annotations(ax)), labels)
    yield check_equal("shortened name", f"favours {name[:11]}…{name[-12:]}" in get_points(ax), True)

"""The data of the predictive plots, and the legibility of all plots, for the suite `presentation`."""

import base64
import re
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
lazy from scipy import special, stats

import loomatch
from loomatch.arrays import Floats
from loomatch.observations import Observations
from loomatch.reference.problems.portable_random import Random

from ..comparison import Comparison, check_at_most, check_close, check_equal, check_raises, check_text
from ..implementations.native import build_exact_result
from ..suite import CaseResults, ExpectedValues
from ..tolerances import PRECISE, Tolerance
from .plots import draw_plot, get_points
from .synthetic_results import build_class_predictions, build_influence, build_loo, build_predictions


def _get_band(ax: Any) -> Floats:
    """Return the x coordinates and the lower and upper limits of the area that `fill_between` drew."""
    x, y = ax.collections[0].get_paths()[0].vertices.T
    return np.array([[node, y[x == node].min(), y[x == node].max()] for node in np.unique(x)]).T


def _get_texts(texts: Any) -> list[str]:
    return [text.get_text() for text in texts]


def _check_visible(label: str, ax: Any) -> Comparison:
    points = np.vstack([line.get_xydata() for line in ax.lines if not line.get_label().startswith("_")])
    lower, upper = np.sort([ax.get_xlim(), ax.get_ylim()]).T
    return check_equal(f"{label}: points within the axes", ((lower <= points) & (points <= upper)).all(), True)


def check_pit_plot(expected: ExpectedValues) -> CaseResults:
    result = build_predictions(5 * Random(1).normal(50), np.zeros(50))
    ax, grid = draw_plot(result.plot), np.arange(51) / 50
    (x, lower, upper), difference = _get_band(ax), (result.pit <= grid[:, None]).mean(axis=1) - grid
    yield check_close("ECDF", [x, *get_points(ax)["observed"]], [grid, grid, difference], PRECISE)
    is_outside = (difference < lower - 1e-9) | (difference > upper + 1e-9)
    yield check_close("outside", get_points(ax)["outside"], [grid[is_outside], difference[is_outside]], PRECISE)
    yield check_equal("x limits and zero line", [*ax.get_xlim(), ax.lines[0].get_ydata()[0]], [0, 1, 0])
    # The test's statistic, for this sample and for 4,000 uniform ones.
    counts = (np.vstack([result.pit, Random(2).uniform(4000, 50)])[:, None] <= grid[1:-1, None]).sum(axis=2)
    is_inside = np.abs(counts[1:] / 50 - (grid + (lower + upper) / 2)[1:-1]) <= (upper - lower)[1:-1] / 2 + 1e-9
    yield check_close("simultaneous coverage", is_inside.all(axis=1).mean(), 0.95, Tolerance(absolute=0.015))
    extreme = build_predictions(np.full(50, 9), np.zeros(50)).pit_p_value
    yield check_equal("a simulated p-value is positive", 0 < extreme < 0.001, True)
    for shift in (-0.7, 0.5):
        result = build_predictions(2 * special.ndtri((np.arange(50) + 0.5) / 50), np.full(50, shift))
        counts[0] = (result.pit <= grid[1:-1, None]).sum(axis=1)
        masses = stats.binom.pmf(np.arange(51)[:, None], 50, grid[1:-1])
        tails = np.minimum(masses.cumsum(axis=0), masses[::-1].cumsum(axis=0)[::-1])[counts, np.arange(49)].min(axis=1)
        p_value = (tails <= tails[0]).mean()
        yield check_close(f"pit_p_value, shift {shift}", result.pit_p_value, p_value, Tolerance(absolute=0.04))


def check_interval_plot(expected: ExpectedValues) -> CaseResults:
    mean = np.array([3.0, 1, 4, 2, 0])
    ax = draw_plot(build_predictions(mean + np.array([-3, -3.5, 0, 3.5, 3]), mean, 2).plot_intervals)
    for collection, mass in zip(ax.collections, (0.9, 0.5), strict=True):
        ends = [[[rank + 1, rank + sign * 2 * special.ndtri(0.5 + mass / 2)] for sign in (-1, 1)] for rank in range(5)]
        yield check_close(f"{mass:.0%} intervals", collection.get_segments(), ends, PRECISE)
    for label, points in {
        "outcome": [[1, 4], [3, 0]],
        "outside": [[2, 3], [-2.5, 5.5]],
        "unreliable": [[5], [4]],
    }.items():
        yield check_close(label, get_points(ax)[label], np.array(points), PRECISE)
    yield check_equal("x label", ax.get_xlabel(), "rank of the predictive mean")
    yield check_equal("integer ticks", (ax.get_xticks() % 1).any(), False)
    ax = draw_plot(build_predictions(np.arange(599), np.arange(599)).plot_intervals)
    yield check_equal("300 of 599", get_points(ax)["outcome"], [np.arange(1, 600, 2), np.arange(0, 599, 2)])
    last = get_points(draw_plot(build_predictions(np.arange(8), np.arange(8)).plot_intervals))["outcome"]
    yield check_equal("8 of 8", last[1], np.arange(8))
    yield check_text("300 of 599: x label", ax.get_xlabel(), "(300 of 599 shown)")


def check_calibration_plot(expected: ExpectedValues) -> CaseResults:
    levels, y = np.array([0.41, 0.61, 0.91]), np.arange(400) % 100 < np.repeat([50, 20, 20, 90], 100)
    p = levels[[0, 1, 1, 2]].repeat(100)
    for label, result in {
        "binary": build_class_predictions(y, np.column_stack([1 - p, p])),
        "categorical": build_class_predictions(2 * y, np.column_stack([(1 - p) / 2, (1 - p) / 2, p])),
    }.items():
        ax = draw_plot(result.plot_calibration)
        x, frequency = get_points(ax)["observed"]
        # Isotonic regression pools the first two levels: (50 + 40) / 300.
        yield check_close(f"{label}: frequencies", frequency, np.interp(x, levels, [0.3, 0.3, 0.9]), PRECISE)
        yield check_close(f"{label}: range", x[[0, -1]], levels[[0, -1]], PRECISE)
    band = stats.binom.ppf([[0.025], [0.975]], 100, levels[[0, -1]]) / 100
    yield check_close("band", _get_band(ax)[1:, [0, -1]], band, Tolerance(absolute=0.03))
    yield check_equal("diagonal", ax.lines[0].get_xydata(), [[0, 0], [1, 1]])
    heights, edges, baseline = ax.patches[0].get_data()
    counts = np.histogram(p, edges)[0]
    yield check_close("histogram", (heights - baseline) / (heights - baseline).max(), counts / 200, PRECISE)
    is_below_zero = ax.get_ylim()[0] <= baseline < heights.max() < 0
    yield check_equal("histogram is visible below 0", [is_below_zero, edges[0] == 0, edges[-1] == 1], [True] * 3)
    margins = np.array([-ax.get_xlim()[0], ax.get_xlim()[1] - 1, -ax.get_ylim()[0], ax.get_ylim()[1] - 1])
    yield check_close("margins around the unit square", margins, margins.clip(0, 0.2), PRECISE)
    yield check_equal("range of the y ticks", ax.get_yticks()[[0, -1]], [0, 1])
    yield check_raises("continuous outcomes", build_predictions([1, 2], [1, 2]).plot_calibration, "Use plot_pit")


def check_influence_plot(expected: ExpectedValues) -> CaseResults:
    shift = np.outer(np.arange(1, 12), [3, 1, 2, 4, 5, 6, 7, 8, -9]) / 8
    ax, rows, columns = draw_plot(build_influence(shift).plot), np.arange(10, 0, -1), [0, *range(2, 9)]
    yield check_close("shifts", ax.images[0].get_array().data, shift[np.ix_(rows, columns)], PRECISE)
    yield check_close("colour limits", ax.images[0].get_clim(), [-99 / 8, 99 / 8], PRECISE)
    yield check_equal("observations", _get_texts(ax.get_yticklabels()), [f"y[{row}]" for row in rows])
    yield check_equal("parameters", _get_texts(ax.get_xticklabels()), [f"p{column}" for column in columns])
    cells = {text.get_position(): f"{text.get_text()} {text.get_color()}" for text in ax.texts}
    actual = [cells[position] for position in ((1, 0), (6, 0), (7, 0), (6, 1), (7, 9))]
    yield check_equal("cells", actual, ["2.75 black", "11 white", "(−12) white", "10 white", "−2.25 black"])


def check_axes(expected: ExpectedValues) -> CaseResults:
    initial_k = np.array([2, 2.1, 0.1, -0.5, 0.1, 0.1, 0.1, 0.9, 1.9, 0.5])
    final_k, labels = np.where(np.arange(10) < 2, 0.2, initial_k), Observations((10,), "y", origin=1)
    result = build_loo(initial_k, final_k, reliable=np.arange(10) < 8, observations=labels)
    ax = draw_plot(result.plot)
    yield check_equal("corrections", ax.collections[0].get_segments(), [[[1, 2], [1, 0.2]], [[2, 2.1], [2, 0.2]]])
    yield check_equal(
        "annotated", sorted(text.xy for text in ax.texts), [(1, 2), (2, 2.1), (8, 0.9), (9, 1.9), (10, 0.5)]
    )
    yield check_equal("legend", _get_texts(ax.get_legend().get_texts()), ["before", "reliable", "unreliable"])
    yield check_close("tick labels", list(map(float, _get_texts(ax.get_yticklabels()))), ax.get_yticks(), PRECISE)
    yield check_equal("range of the k axis", [-1 < ax.get_ylim()[0] < -0.5, 2.1 < ax.get_ylim()[1] < 3], [True] * 2)
    differences = np.array([3, 0.1, -3, 0, 0, 0, 2.9, -2.9, 2.8]) / 8
    table = loomatch.compare([build_exact_result(differences - 9), build_exact_result(np.full(9, -9.0))])
    for label, axes in {"k": ax, "differences": draw_plot(table.plot_differences)}.items():
        yield _check_visible(label, axes)
        points, positions = (np.array([getattr(text, name) for text in axes.texts]) for name in ("xy", "xyann"))
        (lower, upper), directions = axes.get_ylim(), np.where(points[:, 0] < 5, 1, -1)
        # In fractions of the axes, where a line of text is about 0.05 high.
        gaps = np.diff([lower, *np.sort(positions[:, 1]), upper]) / (upper - lower)
        yield check_equal(
            f"{label}: labels are inside and apart", np.append(gaps[1:-1] > 0.05, gaps > 0.02), [True] * 10
        )
        offsets = (positions - points) / [10, upper - lower] * np.column_stack([directions, np.sign(points[:, 1])])
        yield check_equal(f"{label}: labels are inwards and away from 0", offsets > 0, np.ones((5, 2), bool))
        yield check_at_most(f"{label}: distance of a label", offsets, 0.25)
        alignments = [text.get_horizontalalignment() for text in axes.texts]
        yield check_equal(f"{label}: alignment", alignments, np.where(directions > 0, "left", "right"))
    lines = get_points(draw_plot(partial(table.plot_differences, second="model1")))
    yield check_close(
        "differences from the best model", 8 * lines["favours model1"][1], [-3, -0.1, -2.9, -2.8], PRECISE
    )
    ax = draw_plot(table.plot)
    widths = [collection.get_linewidth()[0] for collection in ax.collections]
    yield check_equal("one SE is thicker than two", widths[0] > widths[1] > 0, True)
    yield check_equal("the best model is on top", [*ax.get_ylim(), ax.lines[0].get_xdata()[0]], [1.5, -0.5, 0])

    names = ("$a$", "b" * 24, *"cdefghijklm")
    for count in (12, 13):
        labels = Observations((count,), "y", ("name",), (names[:count],))
        ax = draw_plot(build_loo([0.9] + [0.1] * (count - 1), observations=labels).plot)
        has_names = _get_texts(ax.get_xticklabels()) == [r"\$a\$", *names[1:count]]
        actual = [has_names, not ax.texts, not ax.get_xlabel()]
        yield check_equal(f"named ticks for {count} observations", actual, [count == 12] * 3)
    axes = [draw_plot(build_loo(np.full(count, 0.2)).plot) for count in (3, 10_001)]
    yield check_equal("rasterized", [each.lines[1].get_rasterized() for each in axes], [False, True])
    yield check_equal("integer ticks", (axes[0].get_xticks() % 1).any(), False)
    yield check_equal("the k axis spans 0 to 1", axes[0].get_yticks()[[0, -1]], [0, 1])
    yield check_equal("marker sizes", [0 < each.lines[1].get_markersize() < 3 for each in axes], [False, True])


def check_pages(expected: ExpectedValues) -> CaseResults:
    draw_plot(lambda ax: ax)  # without matplotlib, a page has no figures
    page = build_loo([0, 1]).to_html()
    yield check_text("page", page, "<h1>Leave-one-out cross-validation</h1>", "<h2>Pareto k by observation</h2>")
    png = base64.b64decode(re.findall('base64,([^"]+)', page)[0])
    yield check_equal("image format", png[1:4], b"PNG")
    yield check_text("notebook view", build_influence(np.eye(2))._repr_html_(), "<table", '<img style="width: 100%')
    binary, pit = build_class_predictions([0, 1], np.eye(2)), "Probability integral transform"
    table = loomatch.compare({name: build_exact_result(np.full(2, -1.0 - rank)) for rank, name in enumerate("abcde")})
    for label, (result, headings) in {
        "continuous": (build_predictions([1, 2], [1, 2]), [pit, "Predictive intervals"]),
        "binary": (binary, ["Calibration", pit]),
        "ordinal": (replace(binary, outcome_type="ordinal"), ["Calibration", pit, "Predictive intervals"]),
        "comparison": (table, ["Differences from the best model", "a minus b", "a minus c", "a minus d"]),
    }.items():
        yield check_equal(f"{label}: figures", [figure.heading for figure in result._list_figures()], headings)
    heights = [loomatch.compare([build_loo([0, 0])] * count)._list_figures()[0].height for count in (2, 11)]
    yield check_equal(
        "inches for the axis, and for each model", [heights[0] > 1, 0.2 < np.diff(heights)[0] / 9 < 0.5], [True] * 2
    )

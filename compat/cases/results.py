"""The numbers in saved files, printed summaries, exports and plots, against 80-digit arithmetic."""

import json
import pickle
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any

import numpy as np

import loomatch
from loomatch.errors import import_extra
from loomatch.reference.precise.arithmetic import to_float
from loomatch.reference.precise.comparison import compare_models
from loomatch.reference.precise.option_values import compute_option_values
from loomatch.reference.problems.matching_cases import MATCHING_CASES
from loomatch.reference.problems.option_cases import GROUPS, build_variables

from ..comparison import Comparison, check_close, check_equal, check_raises
from ..implementations.native import extract_loo_quantities, extract_waic_quantities
from ..suite import Case, CaseResults, ExpectedValues, Quantities, Suite
from ..tolerances import PRECISE
from .options import DATA
from .plots import check_annotations, check_plots
from .quantities import LOO, PRECISE_ONLY, WAIC, check_quantities
from .references import MPMATH
from .saved_files import load_text


def _build_results() -> tuple[Any, Any, Any]:
    log_lik, other = build_variables().values()
    loo = loomatch.loo(log_lik)
    return loo, loomatch.waic(log_lik), loomatch.compare({"first": loo, "second": loomatch.loo(other)})


def _compare_references(expected: ExpectedValues) -> Any:
    return to_float(
        compare_models({"first": expected["default"]["elpd_loo"], "second": expected["var_name"]["elpd_loo"]})
    )


def _check_saved_files(expected: ExpectedValues) -> CaseResults:
    (loo, waic, table), reference = _build_results(), expected["default"]
    with tempfile.TemporaryDirectory() as directory:
        loo.save(path := Path(directory, "loo.json"))
        document, loaded = json.loads(path.read_text("utf-8")), loomatch.load(path)
    totals = [[document[name], document[f"se_{name}"]] for name in ("elpd_loo", "p_loo", "looic")]
    yield check_close("totals in the file", totals, reference["estimates"], PRECISE)
    yield check_close("looic in the file", document["pointwise"]["looic"], reference["looic"].reshape(2, 3), PRECISE)
    actual = extract_loo_quantities(loaded) | extract_waic_quantities(load_text(waic.to_json()))
    yield from check_quantities((*LOO, *PRECISE_ONLY, *WAIC), actual, reference, PRECISE, "loaded ")
    se_diff = [row.se_diff for row in load_text(table.to_json()).rows]
    yield check_close("loaded se_diff", se_diff, _compare_references(expected)["se_diff"], PRECISE)

    case = MATCHING_CASES["covariance_fallback"]  # has records and an infinite Pareto k
    matched = loomatch.loo(
        case.log_lik, model=loomatch.CallbackModel(case.draws, case.log_prob, case.log_lik_i), moment_match=True
    )
    results = [loo, waic, table, matched, loomatch.loo(build_variables()["log_lik"], groups=GROUPS)]
    reformatted = [load_text(json.dumps(json.loads(item.to_json()), indent=1, sort_keys=True)) for item in results]
    for label, copies in {"reformatted JSON": reformatted, "pickle": pickle.loads(pickle.dumps(results))}.items():
        yield check_equal(f"equality after {label}", [[a == b for b in results] for a in copies], np.eye(5, dtype=bool))
        yield check_equal(f"writeable after {label}", copies[0].pointwise.elpd_loo.flags.writeable, False)
    yield check_equal("infinite k in the file", json.loads(matched.to_json())["diagnostics"]["pareto_k"][1], "Infinity")


def _check_corrupt_files(expected: ExpectedValues) -> CaseResults:
    loo, _, table = _build_results()
    edits: dict[str, tuple[Any, Callable[[Any], object]]] = {
        "checksum": (loo, lambda document: document.update(checksum="0" * 64)),
        "schema_version": (loo, lambda document: document.update(schema_version=99)),
        "kind": (loo, lambda document: document.update(kind="other")),
        "missing key": (loo, lambda document: document.pop("n_draws")),
        "wrong type": (loo, lambda document: document.update(n_draws="many")),
        "wrong total": (loo, lambda document: document.update(elpd_loo=document["elpd_loo"] + 1e-4)),
        "wrong shape": (loo, lambda document: document["diagnostics"]["n_eff"].pop()),
        "wrong labels": (loo, lambda document: document["observations"].update(dims=["a", "b"], coords=[["x"], None])),
        "unknown method": (loo, lambda document: document["diagnostics"].update(method=[["other"] * 3] * 2)),
        "wrong row total": (table, lambda document: document["rows"][0].update(elpd=0.0)),
        "wrong row count": (table, lambda document: document["pointwise"].pop()),
    }
    for label, (result, edit) in edits.items():
        document = json.loads(result.to_json())
        del document["checksum"]
        edit(document)
        yield check_raises(label, partial(load_text, json.dumps(document)))


def _check_printed_row(text: str, pattern: str, values: Any, decimal_count: Any, label: str) -> Comparison:
    """Check that the first numbers after `pattern` are `values`, rounded to `decimal_count` decimals."""
    line = re.search(rf"(?m){pattern}(.*)", text)
    numbers = re.findall(r"-?\d+(?:\.\d+)?", line[1])[: len(values)] if line else []
    decimal_counts = np.broadcast_to(decimal_count, len(values))
    return check_equal(
        label, numbers, [f"{value:z.{count}f}" for value, count in zip(values, decimal_counts, strict=True)]
    )


def _check_loo_summary(text: str, reference: Quantities, prefix: str) -> Iterator[Comparison]:
    pareto_k, threshold = reference["pareto_k"], reference["k_threshold"]
    is_good, worst = pareto_k <= threshold, pareto_k.argmax()
    rows: dict[str, tuple[str, Any, Any]] = {
        "matrix size": ("^Computed from", [1000, 6], 0),
        **{
            name: (f"^{name} ", row, 1)
            for name, row in zip(("elpd_loo", "p_loo", "looic"), reference["estimates"], strict=True)
        },
        "MCSE": ("^MCSE of elpd_loo is", [reference["total_mcse"]], 1),
        "count of high k": ("^Pareto k is above", [threshold, (~is_good).sum(), 6], [2, 0, 0]),
        "good k": (
            r"\(good\)",
            [is_good.sum(), 100 * is_good.mean(), reference["n_eff"][is_good].min(), 0],
            [0, 1, 0, 0],
        ),
        "bad k": (r"\(bad\)", [(~is_good & (pareto_k <= 1)).sum(), 100 / 6, 1], [0, 1, 0]),
        "very bad k": (r"\(very bad\)", [(pareto_k > 1).sum(), 100 / 6, 1], [0, 1, 0]),
        "worst observation": (
            r"^log_lik\[",
            [*divmod(worst, 3), *(reference[name][worst] for name in ("pareto_k", "elpd_loo", "mcse_elpd_loo"))],
            [0, 0, 2, 2, 2],
        ),
    }
    for label, row in rows.items():
        yield _check_printed_row(text, *row, prefix + label)


def _check_summaries(expected: ExpectedValues) -> CaseResults:
    (loo, waic, table), reference = _build_results(), expected["default"]
    yield from _check_loo_summary(str(loo), reference, "")
    html_lines = re.sub(r"<(p|tr)\b[^>]*>", "\n", loo._repr_html_())
    yield from _check_loo_summary(
        re.sub(r"(?m)^ +", "", unescape(re.sub("<[^>]+>", " ", html_lines))), reference, "HTML "
    )
    yield check_equal("warnings", [str(item).count("Warning: ") for item in (loo, waic)], [len(loo.warnings), 1])
    yield _check_printed_row(str(waic), "^p_waic ", reference["waic_estimates"][1], 1, "p_waic")
    renamed = loomatch.compare({"a\x1b<b>": loo, "c": loo})
    is_escaped = ["a\\x1b<b> " in str(renamed), "a\\x1b&lt;b&gt;<" in renamed._repr_html_()]
    yield check_equal("escaped name in text and HTML", is_escaped, [True, True])
    other = expected["var_name"]
    text = str(loomatch.loo(build_variables()["other"]))
    yield _check_printed_row(text, "^elpd_loo ", other["estimates"][0], 2, "elpd_loo with a small SE")
    yield _check_printed_row(text, "^All Pareto k estimates are good", [other["k_threshold"]], 2, "k_threshold")
    columns = _compare_references(expected)
    values = [
        columns["elpd_diff"][1],
        columns["se_diff"][1],
        columns["p_worse"][1],
        table.rows[1].weight,
        columns["elpd"][1],
    ]
    yield _check_printed_row(str(table), "^first ", [*values, 100, 2], [1, 1, 2, 3, 1, 0, 0], "comparison row")


def _check_pandas(expected: ExpectedValues) -> CaseResults:
    (loo, waic, table), reference = _build_results(), expected["default"]
    frame = loo.to_pandas().join(waic.to_pandas())
    yield from check_quantities((*LOO[:-1], *WAIC[:-1]), frame.to_dict("list"), reference, PRECISE)
    yield check_equal("index", frame.index.tolist(), list(np.ndindex(2, 3)))
    frame, columns = table.to_pandas(), _compare_references(expected)
    yield from check_quantities(("elpd_diff", "se_diff", "p_worse"), frame.to_dict("list"), columns, PRECISE)
    yield check_equal("model names", frame.index.tolist(), columns["name"])


def _check_arviz(expected: ExpectedValues) -> CaseResults:
    converted, reference = _build_results()[0].to_arviz(), expected["default"]
    totals = [converted.elpd, converted.se, converted.p, converted.good_k, converted.n_samples, converted.n_data_points]
    yield check_close("totals", totals, [*reference["estimates"].flat[:3], reference["k_threshold"], 1000, 6], PRECISE)
    yield check_close("elpd_i", converted.elpd_i, reference["elpd_loo"].reshape(2, 3), PRECISE)
    yield check_close("pareto_k", converted.pareto_k, reference["pareto_k"].reshape(2, 3), PRECISE)
    other = loomatch.loo(build_variables()["other"]).to_arviz()
    yield check_equal("warning", [converted.warning, other.warning], [True, False])


def _check_labels(expected: ExpectedValues) -> CaseResults:
    xarray, coords = import_extra("xarray", "arviz"), {"city": ["Oslo", "Lima"], "year": [2021, 2020, 2022]}
    result = loomatch.loo(xarray.DataArray(build_variables()["log_lik"], coords, ("chain", "draw", *coords), "y"))
    labels = load_text(result.to_json()).observations
    actual = [labels.name, labels.dims, labels.coords, labels.origin]
    yield check_equal(
        "observations", repr(actual), repr(["y", tuple(coords), (("Oslo", "Lima"), (2021, 2020, 2022)), 0])
    )
    elpd = result.to_pandas().loc[("Lima", 2020), "elpd_loo"]
    yield check_close("elpd_loo by label", elpd, expected["default"]["elpd_loo"][4], PRECISE)


SUITE = Suite(
    "results",
    "Saved, printed and exported results at 80 digits",
    MPMATH,
    compute_option_values,
    data=DATA,
    method="The numbers are read back from each output and compared with the reference, rounded where the output "
    "rounds. A corrupt file must raise a LoomatchError.",
    cases=(
        Case("saved_files", "Saved files", _check_saved_files, "load(path)"),
        Case("corrupt_files", "Corrupt files", _check_corrupt_files),
        Case("summaries", "Printed and HTML summaries", _check_summaries),
        Case("pandas", "to_pandas", _check_pandas),
        Case("arviz", "to_arviz", _check_arviz),
        Case("plots", "Plotted values", check_plots),
        Case("annotations", "Plot annotations and infinite k", check_annotations),
        Case("labels", "Labels", _check_labels, "Observations.*"),
    ),
)

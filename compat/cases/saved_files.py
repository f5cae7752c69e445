"""Saving, loading and validating results of every kind, for the suite `presentation`."""

import json
import tempfile
from dataclasses import replace
from functools import partial, reduce
from operator import getitem
from pathlib import Path
from typing import Any

import numpy as np

import loomatch
from loomatch.observations import Observations
from loomatch.results.diagnostics import MatchRecord, MomentMatch
from loomatch.results.target import PredictionTarget

from ..comparison import check_close, check_equal, check_raises
from ..fixture_store import FIXTURE_DIRECTORY
from ..suite import CaseResults, ExpectedValues
from ..tolerances import PRECISE
from . import synthetic_results as synthetic


def build_results() -> list[Any]:
    record = MatchRecord(0, "y[0]", np.inf, 0.1, 0.2, None, ("shift",), 0.0, False, "max_iters", None, ())
    loo = synthetic.build_loo(
        [np.inf, -np.inf, -0.0],
        observations=Observations((3,), "y", ("city",), (("Oslo", 10**400, 2.5),)),
        moment_match=MomentMatch((record,)),
        target=PredictionTarget(np.arange(3)),
    )
    return [
        loo,
        synthetic.build_subsampled_loo(),
        loomatch.compare([synthetic.build_subsampled_loo()] * 2),
        loomatch.compare([synthetic.build_kfold()] * 2),
        synthetic.build_predictions([1, 2], [3, 4]),
        synthetic.build_expectations(np.ones((2, 3))),
        synthetic.build_influence(np.ones((2, 3))),
        synthetic.build_kfold(),
        synthetic.build_lfo(),
        loomatch.waic(np.eye(3)),
    ]


def load_text(text: str) -> Any:
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "result.json").write_text(text, "utf-8", "surrogateescape")
        return loomatch.load(Path(directory, "result.json"))


def check_round_trip(expected: ExpectedValues) -> CaseResults:
    results = build_results()
    results.append(replace(results[0], observations=Observations((3,), coords=((10**400, 1, 2),), origin=2**31 - 1)))
    results.append(synthetic.build_loo(np.zeros((1,) * 32)))
    yield check_equal("loaded", [load_text(result.to_json()) == result for result in results], [True] * len(results))
    # Another JSON writer may drop the sign of zero and a fraction of zero.
    texts = [results[index].to_json().replace("-0.0]", "0]").replace(".0,", ",") for index in (0, 3)]
    yield check_equal("in another notation", [load_text(text).kind for text in texts], ["loo", "comparison"])
    document = json.loads(results[0].to_json())
    yield check_equal("header", [document["schema_version"], document["kind"]], ["2", "loo"])
    for key in ("checksum", "interrupted", "notes", "elpd_loo"):
        del document[key]
    yield check_equal("optional and unknown keys", load_text(json.dumps(document | {"new": 1})) == results[0], True)
    yield check_equal("the default of has_log_jacobian", document["target"]["has_log_jacobian"], False)
    yield check_equal("the default of interrupted", load_text(json.dumps(document)).interrupted, False)


def check_released_files(expected: ExpectedValues) -> CaseResults:
    """Each file has a checksum, so it loads only if the checksum's definition is unchanged."""
    for name, document in json.loads((FIXTURE_DIRECTORY / "saved_results.json").read_text("utf-8")).items():
        result = load_text(json.dumps(document))
        if result.kind == "comparison":
            yield check_close(name, result.pointwise, document["pointwise"], PRECISE)
        else:
            yield check_close(name, result.elpd_loo, document["elpd_loo"], PRECISE)
        yield check_raises(f"{name}, edited", partial(load_text, json.dumps(document | {"checksum": "0"})), "changed")


# Each edit is the index of a result, the path of a key, its new value, and a fragment of the error message.
EDITS: list[tuple[int, str, Any, str]] = [
    (0, "schema_version", 0, "schema_version"),
    (0, "observations.shape", [1] * 33, "32 axes"),
    (0, "observations.origin", -(2**31), "origin"),
    (0, "observations.shape", [0], "no observations"),
    (0, "observations.dims", ["a", "b"], "labels"),
    (0, "observations.coords", [["a", "b"]], "labels"),
    (0, "observations.coords", [["a", "b", "c", "d"]], "labels"),
    (0, "observations.coords", [[[], "b", "c"]], "coords[0][0] has an invalid"),
    (0, "diagnostics.method", ["a" * 32] * 3, "unknown method"),
    (0, "diagnostics.method", ["a" * 33] * 3, "more than 32 characters"),
    (0, "diagnostics.reliable", [1, 1, 1], "invalid type"),
    (0, "diagnostics.n_eff", [1, 1, 1, 1], "shape"),
    (0, "pointwise.elpd_loo", [1, 1, "NaN"], "not finite"),
    (0, "pointwise.elpd_loo", [1, 1, 10**400], "Cannot load"),
    (0, "k_threshold", "high", "invalid type"),
    (0, "warnings", "text", "invalid type"),
    (0, "pointwise", [], "invalid type"),
    (0, "target.outcome_digests", [1, 2], "one value per observation"),
    (0, "target.outcome_digests", [1, 2, 3, 4], "one value per observation"),
    *((1, "subsample.indices", indices, "subsample") for indices in ([-1, 7], [0, 8], [0, 9], [0], [0, 1, 2])),
    *((1, "subsample.approximate_elpd", [0] * count, "subsample") for count in (7, 9)),
    *((2, "subsampling_se_diff", [0] * count, "one value per model") for count in (1, 3)),
    (3, "weighting", "other", "invalid type"),
    (3, "rows", [], "two or more"),
    (3, "pointwise", [[-2] * 5] * 2, "shape"),
    (4, "quantiles", [[0], [0]], "shape"),
    (4, "class_probabilities", [[0], [0]], "shape"),
    (5, "sd", [1, 1], "shape"),
    (6, "parameters", ["a"], "shape"),
]


def check_validation(expected: ExpectedValues) -> CaseResults:
    texts = [result.to_json() for result in build_results()]
    for number, (index, path, value, fragment) in enumerate(EDITS):
        document, (*parents, key) = json.loads(texts[index]), path.split(".")
        del document["checksum"]
        reduce(getitem, parents, document)[key] = value
        yield check_raises(f"edit {number}: {path}", partial(load_text, json.dumps(document)), fragment)
    table = json.loads(texts[3])
    for label, text, fragment in (
        ("duplicate names", texts[3].replace("model2", "model1"), "distinct names"),
        ("one model", json.dumps(table | {"rows": table["rows"][:1]}), "two or more"),
        ("missing key", texts[0].replace('"n_draws"', '"other"'), "n_draws is missing"),
        ("not an object", "[1]", "which is a JSON object"),
        ("a list of objects", "[{}]", "not a result saved by loomatch"),
        ("truncated", texts[0][:50], "which is JSON"),
        ("not UTF-8", '{"\udcff', "which is JSON"),
    ):
        yield check_raises(label, partial(load_text, text), fragment)
    with tempfile.TemporaryDirectory() as directory:
        yield check_raises("missing file", partial(loomatch.load, Path(directory, "missing.json")), "Cannot load")

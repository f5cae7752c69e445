"""Every column of `compare`, its pairing of observations and its warnings, against 80-digit arithmetic."""

import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
lazy import polars

import loomatch
from loomatch.arrays import Floats
from loomatch.errors import import_extra
from loomatch.observations import Observations
from loomatch.reference.precise.arithmetic import mp, to_float
from loomatch.reference.precise.comparison import compare_models, compute_stacking_gradient
from loomatch.reference.precise.option_values import compute_option_values
from loomatch.reference.problems.option_cases import build_variables
from loomatch.reference.problems.portable_random import Random

from ..comparison import Comparison, check_close, check_equal, check_raises, check_text
from ..implementations.native import build_exact_result
from ..suite import Case, CaseResults, ExpectedValues, Suite
from ..tolerances import BOOTSTRAP, PRECISE, STACKING_OPTIMUM
from .references import MPMATH
from .synthetic_results import build_kfold, build_lfo, build_loo, build_subsampled_loo

COVERS = "compare(results) Comparison.* ComparisonRow.* ComparisonRow.elpd_diff"


def _build_pointwise(observation_count: int, elpd_diffs: Mapping[str, float], scale: float = 0.3) -> dict[str, Floats]:
    """Return pointwise values whose totals differ from a common one by `elpd_diffs`."""
    noise = Random(observation_count).normal(len(elpd_diffs), observation_count) * scale
    noise -= noise.mean(axis=1, keepdims=True)
    return {
        name: row - 2 + diff / observation_count for (name, diff), row in zip(elpd_diffs.items(), noise, strict=True)
    }


def _check_rows(table: Any, pointwise: Mapping[str, Floats], prefix: str = "") -> Iterator[Comparison]:
    reference = to_float(compare_models({name: values.tolist() for name, values in pointwise.items()}))
    for name in ("name", "flag"):
        yield check_equal(prefix + name, [getattr(row, name) for row in table.rows], reference[name])
    for name in ("elpd", "se_elpd", "elpd_diff", "se_diff"):
        yield check_close(prefix + name, [getattr(row, name) for row in table.rows], reference[name], PRECISE)
    p_worse = [-1 if row.p_worse is None else row.p_worse for row in table.rows]
    yield check_close(f"{prefix}p_worse", p_worse, np.nan_to_num(reference["p_worse"], nan=-1), PRECISE)


def _check_table(pointwise: Mapping[Any, Any], expected: ExpectedValues) -> CaseResults:
    results = {name: build_exact_result(values) for name, values in pointwise.items()}
    table = loomatch.compare(results)
    yield from _check_rows(table, pointwise)
    ranked, weights = [pointwise[name].tolist() for name in table.names], [row.weight for row in table.rows]
    yield check_close("pointwise", table.pointwise, ranked, PRECISE)
    gradient = to_float(compute_stacking_gradient(ranked, weights))
    yield check_close(
        "stacking optimality: maximum gradient, sum", [max(gradient), sum(weights)], [1, 1], STACKING_OPTIMUM
    )
    yield check_equal("stacking weights are nonnegative", min(weights) >= 0, True)
    pseudo_bma, reference = loomatch.compare(results, "pseudo_bma"), to_float(compare_models(pointwise))
    actual = [[pseudo_bma.weights[name], pseudo_bma.row(name).weight] for name in reference["name"]]
    yield check_close("pseudo_bma weights", np.transpose(actual), [reference["pseudo_bma"]] * 2, PRECISE)
    yield check_equal("weighting", [table.weighting, pseudo_bma.weighting], ["stacking", "pseudo_bma"])
    yield check_equal("observation count", table.observations.size, len(ranked[0]))


def _check_criterion(criterion: str, expected: ExpectedValues) -> CaseResults:
    results = [getattr(loomatch, criterion)(log_lik) for log_lik in build_variables().values()]
    table, references = loomatch.compare(results), {"model1": expected["default"], "model2": expected["var_name"]}
    yield from _check_rows(table, {name: values[f"elpd_{criterion}"] for name, values in references.items()})
    p = [references[str(name)][f"p_{criterion}"].sum() for name in table.names]
    yield check_close("p", np.array([row.p for row in table.rows], float), p, PRECISE)
    yield check_equal("n_unreliable", [row.n_unreliable for row in table.rows], [0, 2])
    yield check_equal("criterion", table.criterion, criterion)


def _check_bootstrap_seed(expected: ExpectedValues) -> CaseResults:
    """With two observations, a Bayesian bootstrap weight is uniform, so the pseudo-BMA+ weight is a 1-D integral."""
    results = {"a": build_exact_result(np.array([-1.0, -3.0])), "b": build_exact_result(np.array([-3.5, -2.0]))}
    exact = float(mp.quad(lambda u: 1 / (1 + mp.exp(-2 * (2.5 * u - (1 - u)))), [0, 1]))
    first, repeated, second = (
        loomatch.compare(results, "pseudo_bma_plus", seed=seed).weights["a"] for seed in (1, 1, 2)
    )
    yield check_close("pseudo_bma_plus weight, by seed", [first, second], [exact] * 2, BOOTSTRAP)
    default, zero = (loomatch.compare(results, "pseudo_bma_plus", **options) for options in ({}, {"seed": 0}))
    yield check_equal("the default seed is 0", default == zero, True)
    yield check_equal("equal for the same seed and for another", [repeated == first, second == first], [True, False])


def _check_selection_warning(expected: ExpectedValues) -> CaseResults:
    """McLatchie and Vehtari (2024): warn if the lead over the median is at most the expected maximum."""
    for model_count, best in ((11, 3.0), (12, 3.0), (12, 9.0), (13, 3.5), (13, 6.0)):
        totals = [best, *np.linspace(2.5, -3, model_count - 1)]
        results = [build_exact_result(np.full(2, total / 2)) for total in totals]
        leads = [lead for lead in np.array(totals) - np.median(totals) if lead >= 0]
        quantile = mp.sqrt(2) * mp.erfinv(1 - 1 / mp.mpf(model_count - 1))
        is_chance = model_count >= 12 and leads[0] <= math.hypot(*leads) / math.sqrt(len(leads)) * quantile
        label = f"warning count, {model_count} models, best {best}"
        with warnings.catch_warnings(record=True, action="always", category=loomatch.LoomatchWarning) as caught:
            messages = loomatch.compare(results).warnings
        yield check_equal(label, [len(messages), len(caught)], [int(is_chance)] * 2)
    # With an even count, the baseline is the better of the two middle models.
    totals = [1.0, 0.9, 0.8, 0.7, 0.6, 0, -1, -2, -3, -4, -5, -6]
    messages = loomatch.compare([build_exact_result(np.full(2, total / 2)) for total in totals]).warnings
    maximum = math.hypot(*totals[:6]) / math.sqrt(6) * float(mp.sqrt(2) * mp.erfinv(1 - mp.mpf(1) / 11))
    yield check_text(
        "text", " ".join(messages), "12 models may lead by chance: its elpd is 1.00", f"about {maximum:.2f}"
    )


def _check_schemes(expected: ExpectedValues) -> CaseResults:
    """Results are comparable only with the same folds, forecast settings or subsample."""
    kfold, subsampled = build_kfold(), build_subsampled_loo()

    def compare_folds(*folds: int) -> Any:
        return loomatch.compare([kfold, replace(kfold, pointwise=replace(kfold.pointwise, fold=np.array(folds)))])

    def compare_subsamples(first: Any = subsampled, weights: Any = "stacking", **fields: Any) -> Any:
        return loomatch.compare([first, replace(first, subsample=replace(first.subsample, **fields))], weights)

    yield check_equal("renumbered folds", compare_folds(2, 0, 1, 2).criterion, "kfold")
    for folds in ((0, 1, 1, 0), (0, 1, 2, 3), (0, 0, 1, 2)):
        yield check_raises(f"folds {folds}", partial(compare_folds, *folds), "folds differ")
    yield check_equal("equal horizons", loomatch.compare([build_lfo(), build_lfo()]).criterion, "lfo")
    for horizons in ((1, 2), (2, 1)):
        yield check_raises(f"horizons {horizons}", partial(loomatch.compare, list(map(build_lfo, horizons))), "horizon")
    names = Observations((8,), coords=(tuple("abcdefgh"),))
    labelled = replace(subsampled, subsample=replace(subsampled.subsample, observations=names))
    for label, call in {
        "other indices": partial(compare_subsamples, indices=np.array([0, 6])),
        "another row order": partial(
            compare_subsamples, labelled, observations=replace(names, coords=(tuple("bacdefgh"),))
        ),
        "no subsample": partial(loomatch.compare, [build_loo([0, 0]), subsampled]),
    }.items():
        yield check_raises(label, call, "same subsample")
    # The second total is higher by 1.5, and its paired differences are all 0, so the bootstrap changes nothing.
    for weighting in ("pseudo_bma", "pseudo_bma_plus"):
        table = compare_subsamples(weights=weighting, approximate_elpd=np.array([-2, *[-1.75] * 6, -2]))
        actual = [table.weights["model2"], table.rows[1].elpd_diff]
        yield check_close(f"subsamples: {weighting}", actual, [1 / (1 + math.exp(-1.5)), -1.5], PRECISE)
    for label, results in {
        "not a result": [kfold, 1],
        "a tuple as a name": {"a": kfold, (): kfold},
        "one observation": [build_loo([0])] * 2,
        "a negative seed": None,
    }.items():
        yield check_raises(label, partial(loomatch.compare, results or [kfold] * 2, seed=0 if results else -1))  # type: ignore[arg-type]


def _check_label_forms(expected: ExpectedValues) -> CaseResults:
    """Each entry has the labels of two results, and the indices that pair the second with the first, or an error."""
    text, grid = ("b", "c", "a", "d"), (("a", "b"), ("x", "y"))
    cases: dict[str, tuple[Observations, Observations, Any]] = {
        "digits": (
            Observations((4,), coords=(("3", "2", "1", "0"),)),
            Observations((4,), coords=((0, 1, 2, 3),)),
            [3, 2, 1, 0],
        ),
        "integers": (
            Observations((4,), coords=((3, 2, 1, 0),)),
            Observations((4,), coords=((0, 1, 2, 3),)),
            [3, 2, 1, 0],
        ),
        "axes of length 1": (Observations((1, 4)), Observations((4, 1), coords=(text, None)), [0, 1, 2, 3]),
        "transposed by name": (
            Observations((2, 2), dims=("a", "b")),
            Observations((2, 2), dims=("b", "a")),
            [0, 2, 1, 3],
        ),
        "unnamed axes": (Observations((2, 2), dims=("a", "b")), Observations((2, 2)), [0, 1, 2, 3]),
        "equal repeats": (
            Observations((4,), "a", coords=(tuple("abab"),)),
            Observations((4,), coords=(tuple("abab"),)),
            [0, 1, 2, 3],
        ),
        "reordered repeats": (
            Observations((4,), coords=(tuple("aaab"),)),
            Observations((4,), coords=(tuple("baaa"),)),
            "'a' is used more",
        ),
        "unrelated shapes": (Observations((2, 2)), Observations((4,)), "no labels relate"),
        "partly labelled": (
            Observations((2, 2), coords=(grid[0], None)),
            Observations((4,), coords=(text,)),
            "no labels relate",
        ),
        "more observations": (Observations((4,)), Observations((5,)), "one has 4 and the other 5"),
        "fewer observations": (Observations((4,)), Observations((3,)), "one has 4 and the other 3"),
    }
    for label, (first, second, order) in cases.items():
        results = [build_loo(np.zeros(each.shape), observations=each) for each in (first, second)]
        if isinstance(order, str):
            yield check_raises(label, partial(loomatch.compare, results), order)
        else:
            yield check_equal(label, loomatch.compare(results).pointwise[1], -1 - np.array(order))


def _check_pairing_by_label(expected: ExpectedValues) -> CaseResults:
    pointwise, labels = _build_pointwise(5, {"a": 0, "b": -1}), np.array(["Oslo", "Lima", "Rome", "Kyiv", "Bern"])

    def build_result(name: str, order: list[int], names: Any = labels) -> Any:
        table = polars.DataFrame(np.tile(pointwise[name][order], (30, 1)), names[order].tolist(), orient="row")
        return loomatch.loo(table, axes=("draw", "obs"))

    first, permuted = build_result("a", [0, 1, 2, 3, 4]), build_result("b", [3, 0, 4, 2, 1])
    unlabelled = build_exact_result(pointwise["b"])
    yield from _check_rows(loomatch.compare({"a": first, "b": permuted}), pointwise, "permuted: ")
    table = loomatch.compare({"b": unlabelled, "a": first})
    yield from _check_rows(table, pointwise, "unlabelled: ")
    yield check_equal("labels of the table", table.observations.get_coordinates(1), ["Lima"])
    for label, others in {
        "different labels": [build_result("b", [0, 1, 2, 3, 4], np.array([*labels[:4], "Riga"]))],
        "different counts": [build_result("b", [0, 1, 2, 3])],
        "ambiguous order": [permuted, unlabelled],
        "LOO and WAIC": [loomatch.waic(np.tile(pointwise["b"], (2, 1)))],
        "one result": [],
    }.items():
        yield check_raises(label, partial(loomatch.compare, [first, *others]))


def _check_pairing_by_axis(expected: ExpectedValues) -> CaseResults:
    xarray, pointwise = import_extra("xarray", "arviz"), _build_pointwise(9, {"a": 0, "b": -1})
    coords = {"city": ["Oslo", "Lima", "Rome"], "year": ["x", "z", "y"]}
    first, second = (
        xarray.DataArray(np.tile(values.reshape(3, 3), (1, 2, 1, 1)), coords, ("chain", "draw", *coords))
        for values in pointwise.values()
    )
    for label, array in {
        "transposed": second.isel(city=[2, 0, 1]).transpose("chain", "draw", "year", "city"),
        "renamed": second.rename(city="town", year="season").transpose("chain", "draw", "season", "town"),
        "stacked": second.stack(observation=("city", "year")).isel(observation=slice(None, None, -1)),
        "default labels": second.assign_coords(city=range(3), year=range(3)),
    }.items():
        table = loomatch.compare({"a": loomatch.loo(first), "b": loomatch.loo(array)})
        yield from _check_rows(table, pointwise, f"{label}: ")
    padded = (
        array.rename(name).where(array.city != "Lima") for name, array in (("y", first), ("z", second.sortby("year")))
    )
    table = loomatch.compare(
        {name: loomatch.loo(array, drop_missing=True) for name, array in zip("ab", padded, strict=True)}
    )
    retained = {name: np.delete(values, [3, 4, 5]) for name, values in pointwise.items()}
    yield from _check_rows(table, retained, "drop_missing: ")
    integers, floats = first.assign_coords(year=[7, 5, 6]), second.assign_coords(year=[7.0, 5.0, 6.0]).sortby("year")
    table = loomatch.compare({"a": loomatch.loo(integers), "b": loomatch.loo(floats)})
    yield from _check_rows(table, pointwise, "float labels: ")


def _check_targets(expected: ExpectedValues) -> CaseResults:
    """Results are comparable only if they leave out the same groups and predict the same outcomes."""
    pointwise = _build_pointwise(4, {"a": 0, "b": -1})
    first, second = (np.tile(values, (1, 2, 1)) for values in pointwise.values())
    grouped = loomatch.loo(first, groups=[0, 0, 1, 1])
    table = loomatch.compare({"a": grouped, "b": loomatch.loo(second, groups=[0, 0, 1, 1])})
    yield from _check_rows(table, {name: values.reshape(2, 2).sum(axis=1) for name, values in pointwise.items()})
    for label, other in {
        "groups": loomatch.loo(second, groups=[0, 1, 0, 1]),
        "units": loomatch.loo(second[..., :2]),
    }.items():
        yield check_raises(f"different {label}", partial(loomatch.compare, [grouped, other]))

    def build_result(log_lik: Floats, y: list[float], **options: Any) -> Any:
        xarray = import_extra("xarray", "arviz")
        groups = {
            "log_likelihood": xarray.Dataset({"y": (("chain", "draw", "row"), log_lik)}),
            "observed_data": xarray.Dataset({"y": ("row", y)}),
        }
        return loomatch.loo(xarray.DataTree.from_dict(groups), **options)

    result = build_result(first, [1, 2, 3, 4])
    for label, other in {
        "equal outcomes": build_result(second, [1, 2, 3, 4]),
        "log_jacobian": build_result(second, [0, 1, 2, 3], log_jacobian=np.zeros(4)),
    }.items():
        yield from _check_rows(loomatch.compare({"a": result, "b": other}), pointwise, f"{label}: ")
    for label, y in {"different outcomes": [1.0, 2, 3, 5], "reordered outcomes": [2.0, 1, 3, 4]}.items():
        fragment = "outcomes differ" if label == "different outcomes" else "different orders"
        yield check_raises(label, partial(loomatch.compare, [result, build_result(second, y)]), fragment)
    results = [
        build_result(first, [0.0, 0.1, 3, 4]),
        build_result(second, [-0.0, 0.1 + 1e-10, 3, 4]),
        loomatch.loo(first),
    ]
    yield check_equal("outcomes in single precision, or unknown", len(loomatch.compare(results).rows), 3)
    results = [
        build_result(first, [1, 1, 0, 0], groups=[0, 0, 1, 1]),
        build_result(first, [1, 0, 1, 0], groups=[0, 1, 0, 1]),
    ]
    yield check_equal("groups with equal outcomes", len(loomatch.compare(results).rows), 2)
    coords, xarray = {"row": list("abcd")}, import_extra("xarray", "arviz")
    array = xarray.DataArray(first, coords, ("chain", "draw", "row"))
    results = [loomatch.loo(array, groups=[0, 0, 1, 1]), loomatch.loo(array[..., [0, 2, 1, 3]], groups=[0, 1, 0, 1])]
    yield check_equal("groups with equal labels", loomatch.compare(results).rows[1].se_diff, 0)


TABLES = {
    "99_observations": _build_pointwise(99, {"worst": -9, "best": 0, "second": -2}),
    "100_observations": _build_pointwise(100, {"near": -3.9, "best": 0, "far": -4.1, "close": -0.5}),
    "several_blocks": _build_pointwise(2100, {"best": 0, "second": -30}, scale=0.5),
    "difference_of_4": {"best": np.full(128, -1.0), "second": -1 - np.arange(128) % 2 / 16},
    "zero_se": {"best": np.array([-1.0, -2.0]), "tied": np.array([-2.0, -1.0]), "shifted": np.array([-1.5, -2.5])},
    "tiny_densities": {name: row - 900 for name, row in _build_pointwise(20, {"a": 0, "b": -1}, scale=2).items()},
}
SUITE = Suite(
    "compare",
    "The comparison table at 80 digits",
    MPMATH,
    compute_option_values,
    data="Pointwise values of 2 to 13 models and 2 to 2,100 observations, on either side of each flag's threshold, "
    "with permuted labels and transposed axes.",
    method="mpmath recomputes every column from the correctly paired values, and evaluates the optimality condition "
    "of stacking at the returned weights.",
    cases=(
        *(
            Case(name, f"Table: {name.replace('_', ' ')}", partial(_check_table, table))
            for name, table in TABLES.items()
        ),
        *(Case(kind, f"Results of {kind}", partial(_check_criterion, kind), COVERS) for kind in ("loo", "waic")),
        Case("seed", "Option: seed", _check_bootstrap_seed, "compare(seed)"),
        Case("selection_warning", "The warning of selection bias", _check_selection_warning),
        Case("pairing_by_label", "Pairing by label", _check_pairing_by_label),
        Case("pairing_by_axis", "Pairing of labelled axes", _check_pairing_by_axis),
        Case("label_forms", "Pairing of other forms of labels", _check_label_forms),
        Case("schemes", "Folds, forecasts and subsamples must match", _check_schemes),
        Case("targets", "Groups and outcomes must match", _check_targets, "LooResult.target WaicResult.target"),
    ),
)

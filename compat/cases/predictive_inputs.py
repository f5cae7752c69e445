"""The sources of `y`, `y_rep` and other quantities, for the suite `predictive_errors`.

The log likelihood is constant unless there is a model, so each held-out mean is the plain mean of its draws.
"""

from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np

import loomatch
from loomatch.arrays import Floats, Ints
from loomatch.errors import import_extra
from loomatch.models.callback import BoundCallbacks
from loomatch.models.protocol import Evaluation
from loomatch.reference.problems.portable_random import Random

from ..comparison import check_close, check_equal, check_raises, check_text
from ..suite import CaseResults, ExpectedValues
from ..tolerances import PRECISE, Tolerance
from .rules import OUTLIER
from .small_problems import CountingModel

DRAWS, Y = Random(1).normal(2, 60, 2, 3) + np.arange(6).reshape(2, 3), np.arange(6.0).reshape(2, 3) / 2
LOG_LIK, MEANS = np.zeros(DRAWS.shape), DRAWS.mean(axis=(0, 1))


def check_outcome_types(expected: ExpectedValues) -> CaseResults:
    def predict(y: Any, values: Any, **options: Any) -> Any:
        return loomatch.loo_predict(np.zeros((40, 2)), y=y, y_rep=np.tile(np.resize(values, 40), (2, 1)).T, **options)

    for y, values, outcome_type in (
        ([0, 1], [0, 1], "binary"),
        ([0, 1], [False, True], "binary"),
        ([0, 1], [0, 0.5, 1], "binary"),
        ([0, 1], [0.2, 0.5], "binary"),
        ([0, 1], [0, 1, 2], "count"),
        ([0, 1], [-1, 0, 1], "count"),
        ([0, 2], [0, 1], "count"),
        ([0, 1], [-0.5, 0.5], "continuous"),
        ([0, 1], [0.5, 1.5], "continuous"),
        ([0, 1.5], [2, 4], "continuous"),
        ([0, 2], [3] * 39 + [0.5], "continuous"),
    ):
        result, label = predict(y, values), f"y {y}, y_rep {values[-3:]}"
        yield check_equal(label, result.outcome_type, outcome_type)
        yield check_close(f"{label}: mean", result.mean, [np.resize(values, 40).mean()] * 2, PRECISE)
    result = predict([1, 1], [0.25], outcome_type="categorical")
    yield check_close(
        "classes from probabilities", [result.classes, result.class_probabilities[0]], [[0, 1], [0.75, 0.25]], PRECISE
    )
    yield check_equal("classes from y and y_rep", predict([2, 7], [2, 4], outcome_type="ordinal").classes, [2, 4, 7])
    yield check_close("as continuous", predict([0, 1], [0.25], outcome_type="continuous").sd, [0, 0], PRECISE)
    yield check_raises("binary with y of 2", partial(predict, [0, 2], [0], outcome_type="binary"), "0 and 1")
    yield check_raises("fractional classes", partial(predict, [0, 2], [0.5], outcome_type="ordinal"), "integer codes")
    for value in (-0.1, 1.1):
        y_rep = np.tile([0.5] * 19 + [value], (40, 1))
        call = partial(loomatch.loo_predict, 0 * y_rep, y=np.ones(20), y_rep=y_rep)
        yield check_raises(f"a probability of {value}", call, "outside [0, 1]")
    probabilities = predict([0, 1], [0, 1]).probabilities
    ends = [(1 + sign * mass) / 2 for mass in (0.89, 0.95, 0.99, 0.998) for sign in (-1, 1)]
    yield check_close("stored probabilities", probabilities, sorted([*np.linspace(0.01, 0.99, 99), *ends]), PRECISE)


def check_arrays(expected: ExpectedValues) -> CaseResults:
    predict, flat = partial(loomatch.loo_predict, LOG_LIK, y=Y), np.concatenate(DRAWS)
    for label, result in {
        "without a chain axis": predict(y_rep=flat),
        "in the axes of the source": loomatch.loo_predict(
            LOG_LIK.swapaxes(0, 1), y=Y, y_rep=DRAWS.swapaxes(0, 1), axes=("draw", "chain")
        ),
        "expectation": loomatch.loo_expectation(LOG_LIK, flat),
    }.items():
        yield check_close(label, result.mean, MEANS, PRECISE)  # type: ignore[attr-defined]
    for label, values in {"by chain": DRAWS[..., 0], "flat": flat[..., 0], "one chain": flat[None, ..., 0]}.items():
        mean = loomatch.loo_expectation(LOG_LIK, values).mean
        yield check_close(f"shared values, {label}", mean, np.tile(MEANS[:, 0], (2, 3, 1)), PRECISE)
    padded = np.where(Y == 1, np.nan, LOG_LIK)
    result = loomatch.loo_predict(padded, y=np.where(Y == 1, np.nan, Y), y_rep=DRAWS + padded, drop_missing=True)
    yield check_close("drop_missing", [result.y, result.mean], [Y[Y != 1], MEANS[Y != 1]], PRECISE)
    yield check_equal("drop_missing: label", result.observations.label(2), "log_lik[1, 0]")

    model = loomatch.CallbackModel(OUTLIER.draws(1)[:, :50], OUTLIER.log_prob, OUTLIER.log_lik_i, n_obs=6)
    predict_model = partial(loomatch.loo_predict, model, y=OUTLIER.y)
    for label, (call, fragment) in {
        "no y": (partial(predict, y=None, y_rep=DRAWS), "outcomes are unknown"),
        "no y_rep": (predict, "Or pass model"),
        "no y_rep from callbacks": (predict_model, "cannot simulate its outcomes. Pass y_rep"),
        "unknown y": (partial(predict, y="a", y_rep=DRAWS), "There are: none"),
        "unknown y_rep": (partial(predict, y_rep="a"), "The fit has: none"),
        "scalar y": (partial(predict, y=1, y_rep=DRAWS), "one value for each"),
        "NaN in y": (partial(predict, y=np.where(Y == 1, np.nan, Y), y_rep=DRAWS), "nan for log_lik[0, 2]"),
        "NaN in y_rep": (partial(predict, y_rep=DRAWS + padded), "an infinity at [0, 2]"),
        "fewer draws": (partial(predict, y_rep=DRAWS[:, :9]), "has 18 draws"),
        "more draws": (partial(predict, y_rep=DRAWS.repeat(2, axis=1)), "has 240 draws"),
        "function without a model": (partial(predict, y_rep=print), "needs model="),
        "short simulation": (partial(predict_model, y_rep=lambda x, i, rng: x[1:, 0]), "must return shape"),
        "long simulation": (partial(predict_model, y_rep=lambda x, i, rng: x), "must return shape"),
        "NaN simulation": (partial(predict_model, y_rep=lambda x, i, rng: x[:, 0] * np.nan), "no finite value"),
        "folds of stored draws": (partial(predict_model, y_rep=np.zeros((200, 6)), folds=2), "not stored draws"),
        "pointwise of another shape": (
            partial(loomatch.loo_expectation, LOG_LIK, DRAWS[..., 0], pointwise=True),
            "needs (2, 3)",
        ),
        "unknown variable": (partial(loomatch.loo_expectation, model, lambda draws: draws["a"]), "there are: x"),
        "unknown name": (partial(loomatch.loo_expectation, LOG_LIK, "a"), "It has none"),
        "fewer rows": (partial(loomatch.loo_expectation, model, lambda draws: draws["x"][1:]), "returned shape"),
        "more rows": (partial(loomatch.loo_expectation, model, lambda draws: draws["x"].repeat(2)), "returned shape"),
        "no parameters": (partial(loomatch.loo_influence, LOG_LIK), "no parameter draws"),
        "over 20 million values": (
            partial(loomatch.loo_expectation, np.zeros((2, 4000)), np.zeros((2, 5001))),
            "20,000,000",
        ),
    }.items():
        yield check_raises(label, call, fragment)  # type: ignore[arg-type]
    result = predict_model(y_rep=lambda x, i, rng: x[:, 0], folds=2, time_budget=0)
    yield check_equal("folds after a timeout", [*result.reliable, *(result.method != "psis")], [False] * 12)
    yield check_equal("folds after a timeout: warning", "time budget" in " ".join(result.warnings), True)


def check_data_tree(expected: ExpectedValues) -> CaseResults:
    xarray, coords = import_extra("xarray", "arviz"), {"city": ["Oslo", "Lima"], "year": [7, 5, 6]}
    draws, y = xarray.DataArray(DRAWS, coords, ("chain", "draw", *coords)), xarray.DataArray(Y, coords)
    shuffled = draws.sortby("city", "year").transpose("year", "draw", "city", "chain")

    def build_fit(name: str = "y", **groups: Any) -> Any:
        groups = {
            "log_likelihood": {name: 0 * draws},
            "observed_data": {name: y},
            "constant_data": {"x": y + 1},
        } | groups
        return xarray.DataTree.from_dict({key: xarray.Dataset(variables) for key, variables in groups.items()})

    for label, fit in {
        "the outcome's name": build_fit(posterior_predictive={"other": draws + 1, "y": shuffled}),
        "the name y_rep": build_fit(posterior_predictive={"y": draws + 1, "y_rep": shuffled}),
        "the only variable": build_fit("log_lik", posterior_predictive={"other": shuffled}),
        "posterior": build_fit(posterior={"y_rep": draws}, posterior_predictive={"y": draws + 1}),
    }.items():
        result = loomatch.loo_predict(fit)
        yield check_close(label, [result.y, result.mean], [Y, MEANS], PRECISE)
    fit = build_fit(posterior_predictive={"other": shuffled, "event": shuffled > 2})
    result = loomatch.loo_predict(fit, y="x", y_rep="other")
    yield check_close("by name", [result.y, result.mean], [Y + 1, MEANS], PRECISE)
    yield check_close(
        "Boolean draws", loomatch.loo_expectation(fit, "event").mean, (DRAWS > 2).mean(axis=(0, 1)), PRECISE
    )
    yield check_raises(
        "another outcome's draws",
        partial(loomatch.loo_predict, build_fit(posterior_predictive={"other": draws})),
        "no simulated",
    )
    posterior = {"mu": draws.isel(city=0, year=0, drop=True), "y_rep": draws, "y": draws}
    posterior["lp__"] = posterior["z_"] = posterior["mu"]
    yield check_equal(
        "default parameters", loomatch.loo_influence(build_fit(posterior=posterior)).parameters, ["mu", "z_"]
    )


def check_stan_variables(expected: ExpectedValues) -> CaseResults:
    """The mixture has no `_rng` function. Its components are equal, so the exact values are those of `OUTLIER`."""
    program = """
    data { vector[6] y; }
    parameters { real mu; }
    transformed parameters { real doubled = 2 * mu; }
    model {
      mu ~ normal(0, 10);
      for (n in 1:6) target += log_mix(0.5, normal_lpdf(y[n] | mu, 1), normal_lpdf(y[n] | mu, 1));
    }
    generated quantities { array[6] real y_rep = normal_rng(rep_vector(mu, 6), 1); }
    """
    mu, model = OUTLIER.draws(1)[0, :, 0], loomatch.stan_model(program, {"y": OUTLIER.y})
    exact, columns = (OUTLIER.y.sum() - OUTLIER.y) / 5.01, {"mu": mu}
    stored, xarray = {"y_rep": mu[:, None] + Random(2).normal(1000, 6)}, import_extra("xarray", "arviz")

    def build_fit(variables: dict[str, Any]) -> Any:
        arrays = {name: (("chain", "draw", "row")[: 1 + each.ndim], each[None]) for name, each in variables.items()}
        return xarray.DataTree.from_dict({"posterior": xarray.Dataset(arrays)})

    for label, table in {"computed": columns, "stored": columns | stored}.items():
        result = loomatch.loo_predict(build_fit(table), model=model)
        yield check_close(f"{label} y_rep", [result.mean, result.sd], [exact, [1.2**0.5] * 6], Tolerance(0.15))
        yield check_equal(f"{label} y_rep: reliable, with notes", [*result.reliable, "mix" in str(result)], [True] * 7)
    for label, values in {"rounded": (2 * mu).round(3), "different": 2.2 * mu}.items():
        means = loomatch.loo_expectation(build_fit(columns | {"doubled": values}), "doubled", model=model)
        yield check_equal(f"{label} stored variable is refined", means.method[5] != "psis", label == "rounded")
    influence = loomatch.loo_influence(build_fit(columns | {"doubled": 2 * mu}), model=model)
    yield check_close("influence", influence.shift, (exact[:, None] - mu.mean()) / mu.std(), Tolerance(0.15))


def check_model_simulation(expected: ExpectedValues) -> CaseResults:
    """A model that does not factorize simulates each split jointly, given all the other outcomes."""
    groups, calls = np.array([0, 1, 0, 2, 2, 1]), list[tuple[int, ...]]()

    def predict(model: Any, points: Floats, columns: Ints, rng: np.random.Generator, count: int = 1) -> Evaluation:
        calls.append(tuple(columns.tolist()))
        return Evaluation(rng.normal(points.repeat(count, axis=0), size=(count * len(points), len(columns))) + columns)

    exact = np.array([OUTLIER.y[groups != group].sum() / 4.01 for group in groups]) + np.arange(6)
    for factorizes in (True, False):
        calls.clear()
        with patch.multiple(BoundCallbacks, predict=predict, factorizes=factorizes, outcomes=OUTLIER.y):
            result = loomatch.loo_predict(CountingModel(OUTLIER), groups=groups)
        yield check_close(
            f"factorizes={factorizes}", [result.mean, result.sd], [exact, [1.25**0.5] * 6], Tolerance(0.1)
        )
        yield check_equal(f"factorizes={factorizes}: y and flags", [result.y, result.reliable], [OUTLIER.y, [1] * 6])
    yield check_equal("columns of the joint simulations", sorted(set(calls[1:])), [(0, 2), (1, 5), (3, 4)])
    with patch.multiple(BoundCallbacks, predict=predict, outcomes=np.zeros((6, 2))):
        yield check_raises("vector outcomes", partial(loomatch.loo_predict, CountingModel(OUTLIER)), "is a vector")
    model, folds = CountingModel(OUTLIER), np.arange(6) % 2
    result = loomatch.loo_predict(model, y=OUTLIER.y, y_rep=lambda x, i, rng: rng.pareto(0.5, len(x)), folds=folds)
    yield check_text("folds, without a mean", " ".join(result.warnings), "mean for 6", "may have no finite mean")
    yield check_equal(
        "folds, without a mean: PIT and method", result.reliability.pit & (result.method == "refit"), [1] * 6
    )

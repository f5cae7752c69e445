"""The Monte Carlo errors, flags and samples of the predictive checks."""

from functools import partial
from typing import Any

import numpy as np
lazy import polars
lazy from scipy import special

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.estimate import Task, WeightedSample
from loomatch.estimators.predictive.monte_carlo import Records, build_records, find_improvable
from loomatch.estimators.predictive.samples import reduce_until_precise, select_points
from loomatch.reference.predictive.jackknife import compute_efficiency, compute_error_terms, summarize_prediction
from loomatch.reference.problems.portable_random import Random
from loomatch.reference.problems.regression import KnownVariance

from ..comparison import check_at_most, check_close, check_equal, check_pass_rate, check_text
from ..suite import Case, CaseResults, ExpectedValues, Reference, Suite
from ..tolerances import PRECISE, Tolerance
from . import predictive_inputs
from .budgets import check_budget

DERIVATIVE, STANDARD_DEVIATION = Tolerance(relative=1e-5), Tolerance(relative=0.25)
NAMES = ("mean", "sd", "pit", "crps", "scrps")


def _compute_weights(log_ratios: Floats) -> Floats:
    """Return (observation, draw) PSIS weights, which other suites verify."""
    return np.concatenate(np.exp(loomatch.psis(log_ratios).log_weights)).T


def _check_prediction_errors(expected: ExpectedValues) -> CaseResults:
    noise, y = Random(1).normal(2, 100, 3, correlation=0.5), np.array([3.0, 8, -1])
    log_lik, y_rep, log_p = -0.3 * noise, 4 + 3 * noise + noise**2, noise[..., 0] / 5
    variants: dict[str, dict[str, Any]] = {"MCMC": {}, "approximation": {"log_p": log_p, "log_g": 0 * log_p}}
    for label, options in variants.items():
        result = loomatch.loo_predict(log_lik, y=y, y_rep=y_rep, r_eff=1, **options)
        values, errors = [], []
        for index, weights in enumerate(_compute_weights(bool(options) * log_p[..., None] - log_lik)):
            summarize = partial(summarize_prediction, y_rep[..., index].ravel(), y[index])
            terms, correction = compute_error_terms(summarize, weights), np.ones(5)
            correction[1] = (1 - weights @ weights) ** -0.5  # Bessel's, for the sd
            values.append(summarize(weights) * correction)
            errors.append(np.linalg.norm(terms, axis=1) / correction / compute_efficiency(terms[0], 2) ** 0.5)
        yield check_close(f"{label}: values", np.transpose([getattr(result, name) for name in NAMES]), values, PRECISE)
        mcse = np.transpose([getattr(result.mcse, name) for name in NAMES])
        yield check_close(f"{label}: mcse", mcse, errors, DERIVATIVE)
    probabilities = special.expit(noise)
    result = loomatch.loo_predict(log_lik, y=[0, 1, 1], y_rep=probabilities, r_eff=1)
    means = loomatch.loo_expectation(log_lik, probabilities, r_eff=1)
    yield check_close("from probabilities: mcse", result.mcse.class_probabilities.T, [means.mcse] * 2, PRECISE)
    yield check_close("from probabilities: crps", result.crps, (means.mean - result.y) ** 2, PRECISE)


def _check_shared_errors(expected: ExpectedValues) -> CaseResults:
    """Every observation weights the same values, of which the last is constant."""
    noise = Random(2).normal(2, 100, 5, correlation=0.4)
    draws = np.dstack([7 + 3 * noise[..., :2], np.full((2, 100), 0.1)])
    log_lik, values = -0.4 * (noise[..., 2:4] + noise[..., :2]), np.concatenate(draws)[:, :2].T
    means = loomatch.loo_expectation(log_lik, draws, r_eff=1)
    table = {".chain": np.repeat([1, 2], 100), "a": values[0], "b": values[1]}
    table |= {f"log_lik[{index + 1}]": log_lik[..., index].ravel() for index in range(2)}
    influence = loomatch.loo_influence(polars.DataFrame(table), r_eff=1)
    weights, sd = _compute_weights(-log_lik), values.std(axis=1, ddof=1)
    terms = weights[:, None] * (values - (mean := weights @ values.T)[..., None])
    r_eff = np.minimum.outer(*([compute_efficiency(row, 2) for row in rows] for rows in (weights, values)))
    yield check_close("mean", means.mean, np.column_stack([mean, [0.1] * 2]), PRECISE)
    mcse = np.sqrt((terms**2).sum(axis=2) / r_eff)
    yield check_close("mcse", means.mcse, np.column_stack([mcse, [0] * 2]), DERIVATIVE)
    yield check_equal("a constant is reliable", means.reliable[:, 2], [True] * 2)
    yield check_close("shift", influence.shift, (mean - values.mean(axis=1)) / sd, PRECISE)
    terms -= (values - values.mean(axis=1, keepdims=True)) / 200
    yield check_close("mcse of shift", influence.mcse, np.sqrt((terms**2).sum(axis=2) / r_eff) / sd, DERIVATIVE)


def _check_flags(expected: ExpectedValues) -> CaseResults:
    uniforms = (Random(3).uniform(1000).argsort() + 0.5) / 1000
    shapes, log_lik = np.array([-1, 0.55, 0.6, 1.2]), np.zeros((1000, 4))
    values = np.column_stack([*(uniforms ** -shapes[:, None])]) * [1, 1, -1, 1]
    deviations = values - values.mean(axis=0)
    has_tail = (deviations**2).max(axis=0) > 0.1 * (deviations**2).sum(axis=0)
    pareto_k = np.where(has_tail, loomatch.psis(np.log(np.abs(deviations))).pareto_k, -np.inf)
    for pointwise in (True, False):
        means = loomatch.loo_expectation(log_lik, values, pointwise=pointwise)
        actual_k, reliable = (each if pointwise else each[0] for each in (means.pareto_k, means.reliable))
        yield check_close(f"pointwise={pointwise}: pareto_k", actual_k, pareto_k, Tolerance(absolute=1e-6))
        yield check_equal(f"pointwise={pointwise}: reliable", reliable, pareto_k <= 2 / 3)
    result = loomatch.loo_predict(log_lik, y=[0.4, 1.5, -1.5, 2], y_rep=values)
    flags = [result.reliability.to_dict()[name] for name in NAMES]
    has_mean, has_variance = [True, True, True, False], [True, False, False, False]
    yield check_equal("Pareto predictions", flags, [has_mean, has_variance, [True] * 4, [True] * 4, has_mean])
    yield check_text("warning", " ".join(result.warnings), "3 of 4 observations (mean for 1, sd for 3). Pass the model")

    # The MCSE crosses a tenth of the scale as the autocorrelation grows. The last column is a rare event.
    columns = [Random(index).normal(4, 100, correlation=0.04 * index) for index in range(20)]
    draws = np.dstack([*columns, columns[-1] > 2.2])
    result = loomatch.loo_predict(0 * draws, y=np.zeros(21), y_rep=draws)
    for name, scale in (("mean", np.append(result.sd[:-1], 0.5)), ("pit", 12**-0.5)):
        is_precise = getattr(result.mcse, name) <= 0.1 * scale
        yield check_equal(f"{name} is reliable if its MCSE is", getattr(result.reliability, name), is_precise)
    means = loomatch.loo_expectation(0 * draws[..., :2], draws)
    yield check_equal("shared values are reliable if their MCSE is", means.reliable[0], result.reliability.mean)
    high_k = loomatch.loo_expectation(np.log(uniforms[:, None]) * [0.9, 0.01], np.ones((1000, 2)))
    yield check_equal("a constant under weights with a high k", high_k.reliable, [False, True])

    cases = {  # the MCSE, Pareto k, and the inflation of the variance
        (0.027, 0, 9): False,
        (0.029, 0, 1.31): True,
        (0.099, 0, 1.29): False,
        (0.101, 0.49, 1): True,
        (0.101, 0.51, 1): False,
        (0.001, 0.71, 1.31): True,
        (0.001, 0.69, 1.31): False,
    }
    records = build_records(len(cases), 1)
    records["mcse"], records["pareto_k"], records["inflation"] = np.transpose(list(cases))[..., None]
    records["mcse"], records["scale"] = 3 * records["mcse"], 3
    yield check_equal("selection for refinement", find_improvable(records, 0.7), list(cases.values()))


def _check_discrete_outcomes(expected: ExpectedValues) -> CaseResults:
    y_rep = np.tile(np.repeat([0, 1, 5], [41, 120, 39])[:, None], 400)
    result = loomatch.loo_predict(np.zeros(y_rep.shape), y=np.ones(400), y_rep=y_rep)
    yield check_equal("quantiles of counts", result.quantile([0.01, 0.2, 0.21, 0.8, 0.81])[:, 0], [0, 0, 1, 1, 5])
    quantiles = np.quantile((result.pit - 0.205) / 0.6, [0, 0.25, 0.5, 0.75, 1])
    yield check_close("the PIT is uniform on the point mass", quantiles, np.arange(5) / 4, Tolerance(absolute=0.08))
    # Equal integers count as a distribution with E|X - X'| = 1 / S.
    result = loomatch.loo_predict(np.zeros((200, 2)), y=[3, 4], y_rep=np.full((200, 2), 3))
    values = [result.sd, result.mcse.sd, result.crps, result.scrps + np.log(200) / 2]
    yield check_close("constant predictions", values, [[0, 0], [0, 0], [0, 1], [0, 200]], PRECISE)
    result = loomatch.loo_predict(np.zeros((5, 2)), y=[0, 0], y_rep=np.arange(10).reshape(5, 2) + 0.5)
    yield check_close("quantiles of five draws", result.quantile([0.1, 0.3, 0.9])[:, 0], [0.5, 1.5, 7.5], PRECISE)


def _check_blocks(expected: ExpectedValues) -> CaseResults:
    """Repeating the observations and their groups gives several blocks, and must not change any value."""
    log_lik, y_rep = Random(4).normal(2, 4, 1000, 4) / 3
    y, groups, indices = np.arange(4) / 9, np.array([0, 1, 0, 2]), np.arange(140) % 4
    small = loomatch.loo_predict(log_lik, y=y, y_rep=y_rep, groups=groups)
    groups = groups[indices] + 3 * (np.arange(140) // 4)
    large = loomatch.loo_predict(log_lik[..., indices], y=y[indices], y_rep=y_rep[..., indices], groups=groups)
    for name in ("mean", "crps", "quantiles"):
        yield check_close(name, getattr(large, name), getattr(small, name)[indices], PRECISE)


def _check_samples(expected: ExpectedValues) -> CaseResults:
    rng, task = np.random.default_rng(1), Task(0, np.arange(1), 1.0, 0.0)
    points = rng.normal(size=(30, 4, 2))[:, [0, 0, 0, 1, 2, 2, 3]]
    points[-1], log_weights = np.nan, np.append(rng.normal(size=29), -99)
    selection = select_points(WeightedSample(points, log_weights), 5000, rng)
    selected, weights = np.vstack(list(selection.iter_chunks())), selection.weights
    mean = weights.values[0] @ selected.repeat(selection.repeat_count, axis=0)
    yield check_close("weighted mean", mean, special.softmax(log_weights[:-1]) @ points[:-1].mean(axis=1), PRECISE)
    yield check_close("group weights", weights.sum_groups(weights.values)[0], special.softmax(log_weights), PRECISE)
    yield check_equal("distinct points", len(selected), 120)
    yield check_close("effective simulations", 1 / (weights.values**2).sum(), 5050, Tolerance(absolute=50))
    order = rng.permutation(weights.values.size)[None]
    sums = weights.sum_groups(weights.values.take(order), order)
    yield check_close("group weights of permuted terms", sums[0], special.softmax(log_weights), PRECISE)

    def build_sample(size: int) -> WeightedSample:
        return WeightedSample(np.zeros((size, 1, 1)), np.zeros(size), extend=build_sample)

    def reduce_sample(sizes: list[int], needed: int, task: Task, sample: WeightedSample, *arguments: Any) -> Records:
        sizes.append(len(sample.points))
        records = build_records(1, 1)
        records["mcse"], records["scale"] = 3 * 0.028 * np.sqrt(needed / sizes[-1]), 3
        return records

    for label, extend in {
        "no larger sample": lambda _: None,
        "an exhausted sample": lambda _: build_sample(100),
    }.items():
        calls: list[int] = []
        reduce_until_precise(partial(reduce_sample, calls, 500), task, build_sample(100)._replace(extend=extend), rng)
        yield check_equal(f"rounds with {label}", len(calls), 1)
    for needed_size, round_count in ((90, 1), (110, 2), (500, 2), (2000, 3), (10**6, 3)):
        sizes: list[int] = []
        reduce_until_precise(partial(reduce_sample, sizes, needed_size), task, build_sample(100), rng)
        yield check_equal(f"rounds to reach {needed_size} from 100", len(sizes), round_count)
        yield check_at_most(f"final size over {needed_size}", sizes[-1] / needed_size, 4 if round_count > 2 else 2)


def _check_refined_means(expected: ExpectedValues) -> CaseResults:
    """Each of 16 means has one observation, and without it has its normal(0, 3) prior."""
    problem = KnownVariance(np.eye(16), 3 * Random(5).normal(16), prior_sd=3)
    draws, point_counts = problem.draws(1)[:, :250], list[int]()
    model = loomatch.CallbackModel(draws, problem.log_prob, problem.log_lik_i, problem.gradient, n_obs=16)
    influence, is_own = loomatch.loo_influence(model), np.eye(16, dtype=bool)
    z_scores = (influence.shift + np.diag(draws.mean(axis=(0, 1)) / draws.std(axis=(0, 1)))) / influence.mcse
    yield check_pass_rate("shift within 3 mcse", np.abs(z_scores) < 3, 0.97)
    yield check_close("sd of the other parameters' z-scores", z_scores[~is_own].std(), 1, STANDARD_DEVIATION)
    yield check_at_most("mcse of shift, in held-out sd", influence.mcse / np.where(is_own, 10**0.5, 1), 0.04)
    means = loomatch.loo_expectation(model, lambda variables: 5 + 2 * variables["x"][:, :2], pointwise=False)
    exact_mean, exact_sd = np.where(is_own, 0, 0.9 * problem.y)[:, :2], np.where(is_own, 3, 0.9**0.5)[:, :2]
    yield check_close("mean, in mcse", (means.mean - 5 - 2 * exact_mean) / means.mcse, 0 * exact_sd, Tolerance(4))
    ratios = means.sd / (2 * exact_sd)
    yield check_close("sd over its exact value", ratios, np.ones((16, 2)), Tolerance(0.1))
    yield check_close(
        "mcse from the fit's 1,000 draws", means.mcse[2:] / means.sd[2:] * 1000**0.5, np.ones((14, 2)), Tolerance(0.5)
    )

    def simulate_outcome(x: Floats, i: int, rng: np.random.Generator) -> Floats:
        """The first outcome is undefined in 5% of its distribution, and the second in a negligible part."""
        point_counts.append(len(x))
        values = rng.normal(x[:, i])
        values[: (len(x) // 20, 1, 0)[min(i, 2)]] = np.nan
        return values

    result = loomatch.loo_predict(model, y=problem.y, y_rep=simulate_outcome)
    yield check_equal("reliable with undefined simulations", result.reliable, np.arange(16) > 0)
    yield check_text("warning", " ".join(result.warnings), "1 of 16 observations", "may have no finite mean")
    errors = [result.mean, result.sd - 10**0.5, result.pit - special.ndtr(problem.y / 10**0.5)]
    z_scores = (np.array(errors) / [result.mcse.mean, result.mcse.sd, result.mcse.pit])[:, 1:]
    yield check_close("root mean square of the z-scores", np.sqrt((z_scores**2).mean()), 1, Tolerance(0.4))
    yield check_at_most("mcse of the mean, in sd", result.mcse.mean[1:] / result.sd[1:], 0.028)
    yield check_budget("simulations of 16 outcomes", sum(point_counts))
    stored = loomatch.loo_expectation(model, draws)
    yield check_text("stored values", " ".join(stored.warnings), "for 16 of 16 observations. The values are known only")


SUITE = Suite(
    "predictive_errors",
    "Errors, flags and inputs of predictive checks",
    Reference("the jackknife and closed forms"),
    None,
    data="Autocorrelated, Pareto and discrete draws, in each input format, and normal means with one observation each.",
    method="Each MCSE is compared with the numerical derivatives of its estimate with respect to the draws' log "
    "weights. Flags and errors must follow docs/predictive.md.",
    cases=(
        Case("predictions", "The MCSE of each prediction", _check_prediction_errors),
        Case("shared", "The MCSE of expectations and influence", _check_shared_errors),
        Case("flags", "Reliability and selection", _check_flags),
        Case("discrete", "Discrete and constant predictions", _check_discrete_outcomes),
        Case("blocks", "Several blocks", _check_blocks),
        Case("samples", "Selecting and extending a weighted sample", _check_samples),
        Case("refined", "Calibration of refined expectations", _check_refined_means),
        Case("outcome_types", "Detection of the outcome type", predictive_inputs.check_outcome_types),
        Case("arrays", "Inputs: arrays and functions", predictive_inputs.check_arrays),
        Case("data_tree", "Inputs: DataTree", predictive_inputs.check_data_tree),
        Case("simulation", "Inputs: outcomes that the model simulates", predictive_inputs.check_model_simulation),
        Case("stan", "Inputs: Stan variables", predictive_inputs.check_stan_variables),
    ),
)

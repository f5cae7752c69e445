import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from examples import Y, build_generated_model, build_normal_model, sample_stan_fit
from scipy import stats

import loomatch
from loomatch.estimators.schemes.blocks import assign_grouped_folds, assign_stratified_folds
from loomatch.reference.families import generate_problem
from loomatch.reference.schemes.exact import compute_exact_kfold

FOLDS = np.arange(len(Y)) % 2
MODEL, _ = build_normal_model(np.random.default_rng(0).normal(size=20))


def compute_normal_mean_kfold(y, folds):
    training = [y[folds != fold] for fold in folds]
    return stats.norm.logpdf(y, [each.mean() for each in training], [np.sqrt(1 + 1 / len(each)) for each in training])


@pytest.fixture(scope="module")
def stan_fit(tmp_path_factory):
    return sample_stan_fit(tmp_path_factory.mktemp("fit"), y=3 * Y)


def test_outlier_is_integrated_where_plain_average_is_too_low(stan_fit):
    result = loomatch.kfold(stan_fit[0], model=stan_fit[1], folds=FOLDS)
    np.testing.assert_allclose(result.pointwise.elpd_kfold, compute_normal_mean_kfold(3 * Y, FOLDS), atol=0.1)
    assert result.diagnostics.reliable.all()
    assert result.pointwise.influence_pareto_k[0] > 1
    assert "2 folds of 8 observations" in str(result)


def test_result_does_not_depend_on_workers_or_process_pool(stan_fit):
    options = {"source": stan_fit[0], "model": stan_fit[1], "folds": 2}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert loomatch.kfold(**options, workers=1) == loomatch.kfold(**options, executor=pool)


def test_dask_result_equals_threaded_result(stan_fit):
    distributed = pytest.importorskip("distributed")
    options = {"source": stan_fit[0], "model": stan_fit[1], "folds": 2}
    settings = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**settings) as cluster, distributed.Client(cluster) as client:
        assert loomatch.kfold(**options, workers=2) == loomatch.kfold(**options, executor=client)


def test_stan_likelihood_is_zero_beyond_bound_of_refit(tmp_path):
    program = """
        data { int N; vector[N] y; } parameters { real<lower=0> bound; }
        model { bound ~ gamma(2, 0.5); y ~ uniform(0, bound); }"""
    y, grid = np.array([0.2, 0.5, 0.9, 0.4, 1.8, 0.7]), np.linspace(1e-3, 60, 200_000)
    fit, model = sample_stan_fit(tmp_path, program, y)
    result, folds = loomatch.kfold(fit, model=model, folds=FOLDS[:6]), FOLDS[:6]
    weights = [stats.gamma.pdf(grid, 2, scale=2) * (grid > y[folds != fold].max()) / grid**3 for fold in folds]
    expected = np.log(np.average((grid > y[:, None]) / grid, axis=1, weights=weights))
    np.testing.assert_allclose(result.pointwise.elpd_kfold, expected, atol=0.1)
    assert result.diagnostics.reliable.all()


def test_improper_refit_is_flagged(tmp_path):
    program = """
        data { int N; vector[N] y; } parameters { vector[2] mu; }
        model { mu[1] ~ normal(0, 3); for (n in 1:N) y[n] ~ normal(mu[1 + (n > 3)], 1); }"""
    fit, model = sample_stan_fit(tmp_path, program, Y[1:7])
    with pytest.warns(loomatch.LoomatchWarning, match="improper"):
        result = loomatch.kfold(fit, model=model, folds=2, groups=np.repeat([0, 1], 3))
    assert result.diagnostics.reliable.tolist() == [True] * 3 + [False] * 3


@pytest.mark.parametrize("family", ["spike_and_slab", "uniform_bound", "unmixed_chains"])
def test_estimate_is_within_tolerance_or_flagged(family):
    problem = generate_problem(family, 0)
    result = loomatch.kfold(build_generated_model(problem), folds=4)
    errors = result.pointwise.elpd_kfold - compute_exact_kfold(problem, result.pointwise.fold)
    assert (np.abs(errors[result.diagnostics.reliable]) < 0.15).all()
    assert result.diagnostics.reliable.any() == problem.is_converged


def test_interrupt_keeps_finished_folds():
    def interrupt_later(log_prob):
        def wrapper(x):
            sizes.append(len(x))
            if len(sizes) == limit:
                raise KeyboardInterrupt
            return log_prob(x)

        return wrapper

    sizes, limit = [], 0
    model, _ = build_normal_model(np.random.default_rng(0).normal(size=20), interrupt_later)
    complete = loomatch.kfold(model, folds=2)
    sizes, limit = [], len(sizes) - 1
    result = loomatch.kfold(model, folds=2)
    is_finished = result.pointwise.fold == 0
    assert result.interrupted
    assert "interrupted" in result.warnings[0]
    np.testing.assert_array_equal(result.diagnostics.reliable, is_finished)
    np.testing.assert_array_equal(result.pointwise_elpd[is_finished], complete.pointwise_elpd[is_finished])


def test_compare_requires_equal_folds_under_any_numbering():
    first = loomatch.kfold(MODEL, folds=2)
    renumbered = loomatch.kfold(MODEL, folds=np.array(["b", "a"])[first.pointwise.fold])
    assert abs(loomatch.compare([first, renumbered]).rows[1].elpd_diff) < 0.2
    with pytest.raises(loomatch.LoomatchError, match="their folds differ"):
        loomatch.compare([first, loomatch.kfold(MODEL, folds=2, seed=1)])
    pytest.importorskip("matplotlib")
    assert "<img" in first.to_html()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 1}, "at least 2"),
        ({"folds": 2.5}, "must be an integer"),
        ({"folds": 21}, "exceeds the number of observations, which is 20"),
        ({"folds": 3, "groups": np.arange(20) % 2}, "exceeds the number of groups, which is 2"),
        ({"folds": [1] * 20}, "only one distinct label"),
        ({"folds": [1, 2]}, "folds has shape"),
        ({"folds": [np.nan, *range(19)]}, "none missing"),
        ({"folds": "site"}, "names no dimension"),
        ({"folds": range(20), "groups": range(20)}, "only if folds is a count"),
        ({"stratify": range(20), "groups": range(20)}, "not both"),
        ({"source": np.random.default_rng(0).normal(size=(100, 4))}, "needs the model"),
    ],
)
def test_impossible_split_raises(options, message):
    with pytest.raises(loomatch.LoomatchError, match=message):
        loomatch.kfold(**{"source": MODEL} | options)


@pytest.mark.parametrize("seed", range(20))
def test_random_folds_are_balanced(seed):
    rng = np.random.default_rng(seed)
    labels, fold_count = np.unique(rng.integers(8, size=60), return_inverse=True)[1], int(rng.integers(2, 7))
    folds = assign_stratified_folds(labels, fold_count, rng)
    counts = np.array([np.bincount(folds[labels == label], minlength=fold_count) for label in set(labels)])
    assert np.ptp(counts, axis=1).max() <= 1
    assert np.ptp(counts.sum(axis=0)) <= 1
    folds = assign_grouped_folds(labels, fold_count, rng)
    assert len(set(zip(labels, folds, strict=True))) == len(set(labels))
    assert np.ptp(np.bincount(folds, minlength=fold_count)) <= np.bincount(labels).max()


def test_refit_covers_neck_of_funnel():
    problem = generate_problem("gaussian_process", 2000)
    model = build_generated_model(problem, unbounded=problem.is_location)
    result = loomatch.kfold(model, folds=3, groups=problem.groups)
    errors = result.pointwise.elpd_kfold - compute_exact_kfold(problem, result.pointwise.fold)
    assert result.diagnostics.reliable.all()
    assert np.abs(errors).max() < 0.08

from functools import partial

import numpy as np
import pytest
from adapters.assertions import counts, group, x, y
from numpy.testing import assert_allclose
from scipy import stats
from scipy.special import logsumexp

import loomatch
from loomatch.models.binding import adapt_model
from loomatch.sources.read import read_source

bambi = pytest.importorskip("bambi")
pd = pytest.importorskip("pandas")

DATA = pd.DataFrame({"x": x + 5, "y": y, "g": np.array(list("abcd"))[group], "k": np.array(list("pqr"))[counts % 3]})


@pytest.mark.usefixtures("python_backend")
@pytest.mark.parametrize(
    ("formula", "family"),
    [(("y ~ x + k + (k | g)", "sigma ~ x"), "gaussian"), (("k ~ x + (1 | g)",), "categorical")],
)
def test_omitted_offsets_and_centered_intercept_are_restored(formula, family):
    model = bambi.Model(bambi.Formula(*formula), DATA, family=family)
    fit = model.fit(draws=12, tune=10, chains=1, random_seed=1, progressbar=False, nuts={"max_treedepth": 2})
    adapted = adapt_model(model, read_source(fit), ())
    assert_allclose(adapted.log_prob(adapted.draws[0]).values, fit.sample_stats["lp"][0])
    intercepts = adapted.constrain(adapted.draws[0], ("Intercept",), np.random.default_rng(0))["Intercept"]
    assert_allclose(intercepts, fit.posterior["Intercept"][0])
    assert adapted.predict(adapted.draws[0], np.arange(3), np.random.default_rng(0)).error is None

    computed = loomatch.loo(fit, model=model, refine=False)
    model.compute_log_likelihood(fit)
    assert_allclose(computed.pointwise.elpd_loo, loomatch.loo(fit).pointwise.elpd_loo)


class TestSchemes:
    """A model with varying intercepts, whose marginal likelihood is a normal density averaged over `group_std`."""

    LABELS = np.arange(24) % 6
    X = x[:24] + 5
    Y = 1 + 0.5 * X + np.linspace(-2, 2, 6)[LABELS] + 0.5 * y[:24]

    @pytest.fixture(scope="class")
    @classmethod
    def inputs(cls):
        normal = partial(bambi.Prior, "Normal", mu=0)
        priors = {"Intercept": normal(sigma=5), "x": normal(sigma=2), "sigma": 0.5}
        priors["1|g"] = normal(sigma=bambi.Prior("HalfNormal", sigma=2))
        data = pd.DataFrame({"x": cls.X, "y": cls.Y, "g": pd.Categorical(cls.LABELS), "fold": np.arange(24) // 8})
        model = bambi.Model("y ~ x + (1 | g)", data, priors=priors)
        fit = model.fit(chains=2, cores=1, draws=2000, target_accept=0.95, random_seed=1, progressbar=False)
        return {"source": fit, "model": model}

    def compute_log_evidence(self, is_included):
        centered, y = self.X - self.X.mean(), self.Y[is_included]
        fixed = (25 + 4 * np.outer(centered, centered) + 0.25 * np.eye(24))[is_included][:, is_included]
        group_stds, is_same = np.arange(0.025, 10, 0.05), np.equal.outer(*[self.LABELS[is_included]] * 2)
        covariances = fixed + group_stds[:, None, None] ** 2 * is_same
        deviances = np.linalg.slogdet(2 * np.pi * covariances)[1] + np.linalg.solve(covariances, y) @ y
        return logsumexp(stats.halfnorm.logpdf(group_stds, scale=2) - deviances / 2)

    def compute_elpd(self, is_scored, is_training):
        return self.compute_log_evidence(is_training | is_scored) - self.compute_log_evidence(is_training)

    def test_leave_group_out_matches_quadrature(self, inputs):
        result = loomatch.loo(**inputs, groups="g")
        expected = [self.compute_elpd(label == self.LABELS, label != self.LABELS) for label in range(6)]
        assert_allclose(result.pointwise_elpd, expected, atol=0.15)
        assert result.n_unreliable == 0

    @pytest.mark.parametrize("options", [{"folds": "fold"}, {"folds": 3, "groups": "g"}])
    def test_kfold_matches_quadrature(self, inputs, options):
        result = loomatch.kfold(**inputs, **options)
        folds = result.pointwise.fold
        expected = [self.compute_elpd(np.arange(24) == index, folds != folds[index]) for index in range(24)]
        assert_allclose(result.pointwise_elpd, expected, atol=0.15)
        assert result.n_unreliable == 0
        labels = self.LABELS if "groups" in options else np.arange(24) // 8
        assert len(set(zip(labels, folds, strict=True))) == len(set(labels))

    def test_lfo_matches_quadrature(self, inputs):
        result, times = loomatch.lfo(**inputs, min_observations=8, horizon=2), np.arange(24)
        expected = [self.compute_elpd(times < start + 2, times < start) for start in range(8, 23)]
        assert_allclose(result.pointwise_elpd, expected, atol=0.15)
        assert result.n_unreliable == 0

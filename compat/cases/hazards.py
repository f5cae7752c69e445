"""The detection of hazards and the search for modes, for the suite `components`."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
lazy from scipy import special, stats

import loomatch
from loomatch.arrays import Floats
from loomatch.estimators.refinement.hazards import HazardDiagnostics
from loomatch.estimators.refinement.modes import Starts, find_modes, sample_far_points
from loomatch.numerics.hmc import Target

from ..comparison import check_at_most, check_close, check_equal, check_pass_rate
from ..suite import CaseResults
from ..tolerances import Tolerance
from .budgets import check_budget
from .small_problems import (
    NON_CENTRED,
    NORMALS,
    WIDE_REGRESSION,
    CountingModel,
    bind_posterior,
    build_normal_model,
    compute_normal_log_prob,
)


def _detect_hazards(model: Any, is_selected: Any = False) -> Any:
    posterior, splits = bind_posterior(model)
    elpd = loomatch.loo(splits.log_lik.read(0, model.n_obs), r_eff=1).pointwise.elpd_loo
    return HazardDiagnostics.detect_hazards(posterior, splits, elpd, np.broadcast_to(is_selected, model.n_obs).copy())


def _describe_hazards(diagnostics: Any) -> list[str]:
    return [
        diagnostics.hazards.get(index, "refine" * int(each)) for index, each in enumerate(diagnostics.needs_refinement)
    ]


def check_near_hazards() -> CaseResults:
    """The posterior is a standard normal up to where the first term changes it. The second term is nearly flat."""
    terms: dict[str, tuple[Callable[[Floats], Floats], str]] = {
        "flat": (lambda x: x / 100, ""),
        "boundary above": (lambda x: np.where(x > 3.5, -np.inf, 0), "boundary"),
        "boundary below": (lambda x: np.where(x < -3.5, -np.inf, 0), "boundary"),
        "NaN below": (lambda x: np.where(x < -3.5, np.nan, 0), "boundary"),
        "steep decrease": (lambda x: -20 * np.maximum(x - 3.5, 0), "cliff"),
        "shallow decrease": (lambda x: -3 * np.clip(x - 3.5, 0, 1), ""),
        "underflow": (lambda x: np.where(x > 3.6, -np.inf, -400 * np.maximum(x - 3.5, 0)), "cliff"),
    }
    for label, (term, hazard) in terms.items():
        model = build_normal_model(
            lambda x, i, term=term: (x[:, 1] / 100 if i else term(x[:, 0])) - 2,
            lambda x, term=term: compute_normal_log_prob(x) + term(x[:, 0]),
            NORMALS[:, :9].clip(-3.2, 3.2),
        )
        diagnostics = _detect_hazards(model)
        yield check_equal(label, _describe_hazards(diagnostics), [hazard, ""])
        if hazard in ("boundary", "cliff"):
            probe = diagnostics.build_task(0, 1, 0).probes[0]
            yield check_equal(f"{label}: the probe is beyond the draws", abs(probe.point[0]) > 3.49, True)
    model = build_normal_model(
        lambda x, i: np.sqrt(3.5 - x[:, 0]) / 100, lambda x: compute_normal_log_prob(x) + 0 * np.sqrt(3.5 - x[:, 0])
    )
    yield check_equal("the boundary of the parameters' domain", _describe_hazards(_detect_hazards(model)), ["", ""])
    # Only a reflection about the mean leaves the support of these skewed draws.
    model = build_normal_model(
        lambda x, i: np.where((x[:, 0] < -2.5) & (i == 0), -np.inf, x[:, 0] / 100),
        lambda x: np.where(x[:, 0] < -2.5, -np.inf, -np.abs(x[:, 0])),
        NORMALS[:, :1] ** 2,
    )
    yield check_equal("a boundary opposite the tail", _describe_hazards(_detect_hazards(model)), ["boundary", ""])
    # The held-out density is higher by `gain` beyond three standard deviations along any axis.
    for gain, hazard in ((5.5, "refine"), (3.9, "")):
        model = build_normal_model(
            lambda x, i, gain=gain: (
                x[:, 0] / 100 - 2 - gain * (i == 0) * (np.abs(x[:, 0]) > 3.3) * (np.abs(x[:, 1:]).max(axis=1) < 2.5)
            ),
            draws=NORMALS[:, :9],
        )
        yield check_equal(
            f"a log ratio of {gain} along an axis", _describe_hazards(_detect_hazards(model)), [hazard, ""]
        )


def check_mode_hazards() -> CaseResults:
    """A second mode has the relative mass `mass`, and the first term is `gain` lower there.

    It changes that term's elpd by about `mass (exp(gain) - 1)`, and the limit is 0.003.
    """

    def build_model(mass: float, gain: float, visit_count: int = 0, slope: float = 0, leverage: float = 0) -> Any:
        def compute_log_prob(x: Floats) -> Floats:
            first = np.logaddexp(stats.norm.logpdf(x[:, 0]), np.log(mass) + stats.norm.logpdf(x[:, 0], 40, 3))
            return np.asarray(first + compute_normal_log_prob(x[:, 1:]))

        draws = NORMALS[:, :9].copy()
        draws[:visit_count, 0] = 40 + 3 * draws[:visit_count, 0]
        return build_normal_model(
            lambda x, i: (
                -1 - (x[:, 0] > 20) * (i == 0) * (gain + slope * x[:, 1] + leverage * x[:, 1] ** 2 / 2) + x[:, 0] / 1e6
            ),
            compute_log_prob,
            draws,
        )

    for label, model, is_selected, hazard in (
        ("an effect of 0.0034", build_model(0.002, 1), False, "mode"),
        ("an effect of 0.0026", build_model(0.0015, 1), False, ""),
        ("an effect of 0.0034 through the slope", build_model(0.002, 0, slope=2**0.5), False, "mode"),
        ("an effect of 0.0026 through the slope", build_model(0.0015, 0, slope=2**0.5), False, ""),
        ("an effect of 0.0034 through the leverage", build_model(0.0034, 0, leverage=0.75), False, "mode"),
        ("an effect of 0.0026 through the leverage", build_model(0.0026, 0, leverage=0.75), False, ""),
        ("a leverage of 1", build_model(2e-5, 0, leverage=1), False, "mode"),
        ("a negative effect", build_model(0.01, -2), False, "mode"),
        ("a symmetric copy", build_model(1, 0), True, "refine"),
        ("a visited mode", build_model(0.1, 0.5, 90), False, ""),
        ("a visited mode, for a selected split", build_model(0.1, 0.5, 90), [True, False], "mode"),
        ("too few visits", build_model(0.02, 0.5, 20), False, "mode"),
        ("too few visits for its mass", build_model(0.25, 0.5, 50), False, "mode"),
        ("a light mode with a large gain", build_model(1e-9, 19), False, "mode"),
    ):
        diagnostics = _detect_hazards(model, is_selected)
        yield check_equal(label, _describe_hazards(diagnostics), [hazard, "refine" * (is_selected is True)])
        means = sorted(mode.mean[0] for mode in diagnostics.modes)
        yield check_close(f"{label}: modes", means, [0, 40], Tolerance(0.3))
    yield check_equal("a negligible mode is dropped", len(_detect_hazards(build_model(1e-7, 0)).modes), 1)

    # Only the held-out density has the second mode, which is too narrow for a random point to hit.
    def compute_log_lik(x: Floats, i: int) -> Floats:
        distant = -np.linalg.norm(x - 12, axis=1) * 3
        return np.asarray(x[:, 0] / 100 if i else -np.logaddexp(0, distant - compute_normal_log_prob(x) - 5))

    diagnostics = _detect_hazards(build_normal_model(compute_log_lik, draws=NORMALS[:, :4]))
    yield check_equal("a mode of the held-out density alone", _describe_hazards(diagnostics)[0] != "", True)
    distances = [np.linalg.norm(probe.point - 12) for probe in diagnostics.build_task(0, 1, 0).probes]
    yield check_at_most("distance from it to the nearest probe", min(distances), 0.1)


def check_mode_search() -> CaseResults:
    def find_means(compute_term: Callable[[Floats], Floats], draws: Floats) -> list[tuple[float, ...]]:
        model = build_normal_model(lambda x, i: x[:, 0] / 1e6, lambda x: compute_term(x).sum(axis=1), draws)
        return sorted(tuple(mode.mean.round() + 0) for mode in _detect_hazards(model).modes)

    means = find_means(lambda x: np.logaddexp(-((x - 1) ** 2) * 50, -((x - 5) ** 2) * 50), 1 + NORMALS[:, :4] / 10)
    yield check_pass_rate(
        "16 combinations of two wells", np.array([each in means for each in product([1, 5], repeat=4)]), 0.8
    )
    means = find_means(lambda x: np.logaddexp(-((x - 9) ** 2) / 2, 4 - (x * 100) ** 2 / 2), 9 + NORMALS[:, :4])
    yield check_equal("16 combinations of a spike and a slab", means, list(product([0, 9], repeat=4)))
    means = find_means(lambda x: np.logaddexp(-((x - 9) ** 2) / 2, 4 - (x * 100) ** 2 / 2), NORMALS[:, :2] / 100)
    yield check_equal("slabs from the spike", means, list(product([0, 9], repeat=2)))
    means = find_means(lambda x: np.logaddexp(-((x - 30) ** 2) / 2, 2 - ((x + 30) * 10) ** 2 / 2), 30 + NORMALS[:, :1])
    yield check_equal("a narrow mode at the opposite sign", means, [[-30], [30]])
    model = build_normal_model(
        lambda x, i: x[:, 0] / 1e6,
        lambda x: np.logaddexp(compute_normal_log_prob(x - 9), compute_normal_log_prob(x * 1e3) + 40),
        9 + NORMALS[:, :6],
    )
    yield check_close(
        "a spike where every location is 0",
        [mode.mean[0] for mode in _detect_hazards(model).modes],
        [9, 0],
        Tolerance(0.1),
    )
    for name, problem in (("regression", WIDE_REGRESSION), ("latent effects", NON_CENTRED)):
        diagnostics = _detect_hazards(model := CountingModel(problem), True)
        yield check_equal(f"{name}: modes and hazards", [len(diagnostics.modes), len(diagnostics.hazards)], [0, 0])
        yield check_budget(f"hazards of {name}", model.row_count)

    # These modes are 0, 11, 13 and 50 nats below the highest, and those beyond 12 are negligible.
    depths, centres = np.array([13, 0, 50, 11]), np.array([[-40.0], [0], [40], [80]])
    model = build_normal_model(np.sum, lambda x: special.logsumexp(-depths - (x - centres.T) ** 2 / 2, axis=1))
    posterior, rng = bind_posterior(model)[0], np.random.default_rng(1)
    modes = find_modes(
        Target(model.log_prob, posterior.compute_gradient), posterior, Starts.from_points(centres + 1), rng
    )
    yield check_close("modes with mass", [mode.mean[0] for mode in modes], [0, 80], Tolerance(0.01))

    posterior = bind_posterior(build_normal_model(np.sum, draws=5 + 3 * NORMALS[:, :4], unbounded=np.arange(4) < 3))[0]
    far = sample_far_points(posterior, np.random.default_rng(1))
    distances = np.abs(far.points - 5) / 3
    yield check_close(
        "log10 of the largest distance of a location", np.log10(distances[:, :3].max()), 4, Tolerance(0.25)
    )
    yield check_close(
        "log10 of the median distance", np.log10(np.median(distances[:, :3].max(axis=1))), 1.65, Tolerance(0.3)
    )
    yield check_equal(
        "a fixed scale keeps a draw's value", np.isin(far.points[~far.is_free], posterior.draws).all(), True
    )
    yield check_close("the largest distance of a scale", distances[:, 3].max(), 6.5, Tolerance(2))
    yield check_equal("the fraction of starts that move each coordinate", far.is_free.mean(axis=0), [1, 1, 1, 0.5])


def check_concavity_detection() -> CaseResults:
    """Each entry has the prior and the first term, of the first of 9 coordinates, and whether the search is skipped."""
    normal, heavy = stats.norm(0, 2**0.5).logpdf, stats.t(9, 0, 2**0.5).logpdf
    cases: dict[str, tuple[Any, Any, bool]] = {
        "normal": (normal, normal, True),
        "linear pieces": (normal, lambda x: 1e4 - np.abs(x), True),
        "a heavy-tailed term": (normal, heavy, False),
        "a heavy-tailed prior": (heavy, normal, False),
        "a term with one heavy tail": (normal, lambda x: np.where(x < 0, heavy(x), normal(x)), False),
        "a slightly convex term": (normal, lambda x: 1e-3 * np.sin(x) + 1e-3 * x, False),
        "a convex term, as in a refit": (lambda x: 3 * normal(x), lambda x: -normal(x), True),
        "a convex term and a heavy-tailed density": (lambda x: heavy(x) + normal(x), lambda x: -normal(x), False),
    }
    for label, (prior, term, is_concave) in cases.items():
        model = build_normal_model(
            lambda x, i, term=term: term(x[:, 0]) * (i == 0),
            lambda x, prior=prior, term=term: prior(x[:, 0]) + term(x[:, 0]) + compute_normal_log_prob(x[:, 1:] - 5),
            NORMALS[:, :9] + 5 * (np.arange(9) > 0),
        )
        yield check_equal(label, _detect_hazards(model).is_log_concave, is_concave)
    # The location is normal given the scale, whose own density has a second mode.
    model = build_normal_model(
        lambda x, i: x[:, 1] / 9,
        lambda x: np.logaddexp(-8 * x[:, 1] ** 2, -8 * (x[:, 1] - 4) ** 2) - x[:, 0] ** 2 / 2,
        NORMALS[:, :2] / [1, 4],
        unbounded=[True, False],
    )
    yield check_equal("a second mode of a scale", _describe_hazards(_detect_hazards(model)), ["mode"] * 2)

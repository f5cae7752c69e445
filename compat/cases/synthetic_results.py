"""Results of every kind with chosen values, for the cases that check how they are printed, plotted and saved."""

from dataclasses import replace
from typing import Any

import numpy as np
lazy from scipy import special

from loomatch.observations import Observations
from loomatch.results.diagnostics import Diagnostics
from loomatch.results.loo import LooPointwise, LooResult
from loomatch.results.predictive import PredictiveResult
from loomatch.results.predictive_diagnostics import PredictiveMcse, PredictiveReliability
from loomatch.results.predictive_means import ExpectationResult, InfluenceResult
from loomatch.results.schemes import KfoldPointwise, KfoldResult, LfoPointwise, LfoResult
from loomatch.results.subsample import Subsample


def build_loo(pareto_k: Any, final_k: Any = None, method: Any = "psis", reliable: Any = True, **fields: Any) -> Any:
    """Observation i has the elpd -(i + 1), the MCSE 0.01 (i + 1), a p_loo of 0.5 and an ESS of 100 (i + 1)."""
    pareto_k = np.array(pareto_k, float)
    ones, numbers = np.ones(pareto_k.shape), 1.0 + np.arange(pareto_k.size).reshape(pareto_k.shape)
    method, reliable = (np.broadcast_to(values, ones.shape) for values in (method, reliable))
    diagnostics = Diagnostics(pareto_k if final_k is None else np.array(final_k), 100 * numbers, ones, method, reliable)
    pointwise = LooPointwise(-numbers, numbers / 100, ones / 2, pareto_k)
    return replace(LooResult(pointwise, diagnostics, Observations(ones.shape, "y"), 4000, 0.7), **fields)


def build_subsampled_loo() -> Any:
    """Two of eight observations, whose approximations of -2 have the errors 1 and 0."""
    return build_loo([0, 0], subsample=Subsample(np.array([0, 7]), np.full(8, -2.0), Observations((8,))))


def build_kfold() -> Any:
    loo = build_loo([0.9] * 4, method="refit")
    elpd, mcse, p_loo, pareto_k, _ = loo.pointwise.to_dict().values()
    pointwise = KfoldPointwise(elpd, mcse, p_loo, pareto_k, np.array([0, 2, 1, 0]))
    return KfoldResult(pointwise, loo.diagnostics, loo.observations, 4000, 0.7, total_mcse=0.25, n_refits=3)


def build_lfo(horizon: int = 1, refit_count: int = 1) -> Any:
    kfold = build_kfold()
    pointwise = LfoPointwise(kfold.pointwise_elpd, kfold.pointwise.mcse_elpd_kfold, kfold.diagnostics.pareto_k)
    fields = {name: getattr(kfold, name) for name in ("diagnostics", "observations", "n_draws", "k_threshold")}
    return LfoResult(
        **fields, pointwise=pointwise, total_mcse=0.25, n_refits=refit_count, min_observations=9, horizon=horizon
    )


def _build_held_out_fields(shape: tuple[int, ...]) -> dict[str, Any]:
    loo = build_loo(np.zeros(shape))
    return {"observations": loo.observations, "method": loo.diagnostics.method, "loo": loo}


def build_predictions(y: Any, mean: Any, unreliable_index: int | None = None, **fields: Any) -> Any:
    """Each prediction is normal with an sd of 2, and each MCSE is 0.01."""
    y, mean, probabilities = np.array(y, float), np.array(mean, float), np.arange(1, 20) / 20
    ones, no_classes = np.ones(y.shape), np.empty((*y.shape, 0))
    fields = {"outcome_type": "continuous", "classes": np.empty(0), "class_probabilities": no_classes} | fields
    reliable = np.arange(y.size).reshape(y.shape) != unreliable_index
    return PredictiveResult(
        y=y,
        mean=mean,
        sd=2 * ones,
        pit=special.ndtr((y - mean) / 2),
        crps=np.abs(y - mean),
        scrps=ones,
        probabilities=probabilities,
        quantiles=mean[..., None] + 2 * special.ndtri(probabilities),
        mcse=PredictiveMcse(*[ones / 100] * 5, np.full(fields["class_probabilities"].shape, 0.01)),  # type: ignore[call-arg]
        reliability=PredictiveReliability(*[reliable] * 5),
        pareto_k=0 * ones,
        **_build_held_out_fields(y.shape) | fields,
    )


def build_class_predictions(y: Any, probabilities: Any) -> Any:
    classes = np.arange(float(probabilities.shape[1]))
    outcome_type = "binary" if len(classes) == 2 else "categorical"
    return build_predictions(
        y, probabilities @ classes, outcome_type=outcome_type, classes=classes, class_probabilities=probabilities
    )


def build_expectations(mean: Any) -> Any:
    """`mean` is (observation, ...). The sd is 2 and the MCSE 0.05, and negative means are unreliable."""
    ones = np.ones(mean.shape)
    return ExpectationResult(
        name="mu",
        mean=mean,
        sd=2 * ones,
        mcse=ones / 20,
        reliable=mean >= 0,
        pareto_k=0 * ones,
        **_build_held_out_fields(mean.shape[:1]),
    )


def build_influence(shift: Any) -> Any:
    """`shift` is (observation, parameter). The MCSE is 0.05, and shifts below -5 are unreliable."""
    return InfluenceResult(
        parameters=tuple(f"p{index}" for index in range(shift.shape[1])),
        shift=shift,
        mcse=np.full(shift.shape, 0.05),
        reliable=shift >= -5,
        pareto_k=0 * shift,
        **_build_held_out_fields(shift.shape[:1]),
    )

"""Compare lines and subspaces on a few draws, and select the one whose ratios vary least."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Ints
from .. import tuning
from ..estimate import Probe
from .lines import LineIntegrator, Ratios
from .subspace import SubspaceIntegrator

CHUNK_VALUES = 2**18


@dataclass(eq=False)
class Candidate:
    """An integrator, with its ratios at the first draws of `order`."""

    integrator: LineIntegrator | SubspaceIntegrator
    draws: Floats
    order: Ints
    # The draws with the largest plain importance ratios. A poor direction leaves their ratios large.
    influential_rows: Ints
    cached_count: int | None = None  # if only that many draws have a direction, and any other point needs its own
    batches: list[Ratios] = field(default_factory=list)
    log_ratios: Floats = field(default_factory=lambda: np.empty(0))
    influential_log_ratios: Floats = field(default_factory=lambda: np.empty(0))
    misses_probe: bool = False

    @property
    def log_ratio_std(self) -> float:
        if self.misses_probe:
            return np.inf
        deviations = np.concatenate([self.log_ratios, self.influential_log_ratios]) - self.log_ratios.mean()
        return float(np.fmin(np.sqrt(np.mean(deviations**2)), np.inf))

    @property
    def is_good(self) -> bool:
        return self.log_ratio_std <= tuning.GOOD_LOG_RATIO_STD and not self.integrator.penalty

    def extend_sample(self, draw_count: int) -> None:
        """Integrate at further draws, until there are `draw_count` or none is left."""
        order, chunk_size = self.order[:draw_count], max(CHUNK_VALUES // self.draws.shape[1], tuning.LARGE_PILOT)
        for start in range(len(self.log_ratios), len(order), chunk_size):
            rows = order[start : start + chunk_size]
            ratios = self.integrator.compute_ratios(
                self.draws[rows if start else np.append(rows, self.influential_rows)], start
            )
            if not start:
                self.influential_log_ratios = ratios.log_ratios[len(rows) :]
            self.batches.append(Ratios._make(values[: len(rows)] for values in ratios))
            self.log_ratios = np.append(self.log_ratios, self.batches[-1].log_ratios)

    def check_probes(self, probes: Sequence[Probe]) -> None:
        """An integral that covers the held-out mass at a probe has about the same ratio there as at the draws."""
        if points := [probe.point for probe in probes if probe.deficit <= tuning.MAX_PROBE_DEFICIT]:
            log_ratios = copy(self.integrator).compute_ratios(np.array(points), None).log_ratios
            self.misses_probe = bool((log_ratios > self.log_ratios.mean() + tuning.MIN_PROBE_LOG_RATIO).any())

    def reset_sample(self) -> None:
        self.batches, self.log_ratios = [], np.empty(0)
        self.extend_sample(tuning.SMALL_PILOT)


def run_pilot(candidates: Sequence[Candidate], *, stop_early: bool) -> Candidate:
    """Try the candidates in turn, and with `stop_early` until one is good. Their orders start with the same draws."""
    for count, candidate in enumerate(candidates, 1):
        candidate.extend_sample(tuning.SMALL_PILOT)
        if stop_early and candidate.is_good and select_min_loss(candidates[:count]) is candidate:
            return candidate
    top_candidates = sorted(candidates, key=lambda candidate: _compute_loss(candidate, candidates))[:3]
    if (
        top_candidates[0].log_ratio_std > tuning.FAIR_LOG_RATIO_STD
        and top_candidates[0].draws.shape[1] > tuning.LOW_DIMENSION
    ):
        for candidate in top_candidates:
            candidate.extend_sample(tuning.LARGE_PILOT)
    return select_min_loss(top_candidates)


def select_min_loss(candidates: Sequence[Candidate]) -> Candidate:
    return min(candidates, key=lambda candidate: _compute_loss(candidate, candidates))


def _compute_loss(candidate: Candidate, alternatives: Sequence[Candidate]) -> float:
    """Approximate the divergence between the two posteriors that remains after integration.

    All candidates' ratios have the same mean, so one with clearly lower log ratios has a tail that the pilot missed.
    """
    deficit = 0.0
    for alternative in alternatives:
        count = min(len(alternative.log_ratios), len(candidate.log_ratios))
        differences = alternative.log_ratios[:count] - candidate.log_ratios[:count]
        if np.isfinite(differences).all():
            deficit = max(deficit, differences.mean() - differences.std() / np.sqrt(count))
    return candidate.log_ratio_std**2 / 2 + deficit + candidate.integrator.penalty

"""Estimate `log p(y_i | y_-i)` by bridge sampling between the fit's draws and new draws of the held-out posterior."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...numerics.affine import AffineMap
from ...numerics.bridge_sampling import BridgeEstimate, estimate_log_ratio
from ...numerics.covariance_map import draws_covariance_map
from ...numerics.hmc import ChainState, Target, run_hmc
from ...numerics.moments import draws_moments
from ...numerics.optimization import PointFunction
from ...numerics.psis import smooth_log_ratios
from .. import tuning
from ..estimate import Estimate, Failure, Task, WeightedSample
from .context import SplitContext
from .held_out_sampling import build_held_out_target, start_chains
from .integration import summarize_ratios
from .lines import LineIntegrator
from .pilot import Candidate
from .posterior import Posterior


class LogDensityRatio(NamedTuple):
    """The log ratio of the held-out density to a density with the posterior's normalizing constant."""

    at_draws: Floats  # of the latter, in the order of the chains
    evaluate: PointFunction
    stride: int = 1  # thins the chains if an evaluation costs more than a transition
    extend: Callable[[int], LogDensityRatio] | None = None  # returns the ratio with up to that many draws

    def estimate_from(self, chain_draws: Floats) -> tuple[BridgeEstimate, Floats]:
        values = self.evaluate(chain_draws[:, self.stride - 1 :: self.stride].reshape(-1, chain_draws.shape[2]))
        values = values.reshape(len(chain_draws), -1)
        return estimate_log_ratio(self.at_draws, values), values


class BridgeSampling:
    def accepts_task(self, task: Task) -> bool:
        """The chains cannot be relied on to reach another mode, nor to cross a boundary of the likelihood."""
        return task.hazard not in ("mode", "boundary")

    def estimate_split(self, context: SplitContext) -> Estimate | Failure:
        posterior, rng = context.posterior, context.rng
        if (target := build_held_out_target(posterior)) is None:
            return Failure("precision", "the gradient of the held-out density needs too many finite differences")
        if (warmup := start_chains(posterior, target, rng)) is None:
            return Failure("precision", "the chains of the held-out posterior did not converge")
        state, warmup_draws = warmup
        ratios = list(_iter_warped_ratios(posterior, warmup_draws))
        unknown_mass = 0.0
        if (candidate := context.candidate) is not None:
            unknown_mass = summarize_ratios(candidate).unknown_mass  # HMC rejects the points of unknown density
            if isinstance(integrator := candidate.integrator, LineIntegrator):
                integrator.node_count = 0  # the chains give the sample
                draw_count = candidate.cached_count or tuning.BRIDGE_LINE_COUNT
                ratios.append(_build_line_ratio(candidate, integrator, draw_count))
        if not ratios:
            return Failure("precision", "the chains of the held-out posterior did not move")

        # The pilot draws are not reused: they are the closest to those that the affine maps were fitted to.
        state, draws = run_hmc(target, state, rng, adapt=False)
        ratio = min(ratios, key=lambda ratio: ratio.estimate_from(draws)[0].mcse)
        batches, values = [], np.empty((len(draws), 0))
        for batch_index in range(tuning.MAX_BRIDGE_BATCHES):
            state, draws = run_hmc(target, state, rng, adapt=False)
            batches.append(draws)
            values = np.hstack([values, ratio.estimate_from(draws)[1]])
            result = estimate_log_ratio(ratio.at_draws, values)
            if ratio.extend is not None and result.source_mcse > tuning.BRIDGE_TARGET_MCSE / np.sqrt(2):
                ratio = ratio.extend(2 * len(ratio.at_draws))
                result = estimate_log_ratio(ratio.at_draws, values)
            if batch_index and not tuning.BRIDGE_TARGET_MCSE < result.mcse < np.inf:
                break
        return Estimate(
            elpd=-result.log_ratio,
            mcse=result.mcse,
            n_eff=min(result.overlap, 1) * len(ratio.at_draws),
            pareto_k=float(smooth_log_ratios(np.fmax(ratio.at_draws, -np.inf)[None], np.ones(1)).pareto_k[0]),
            r_eff=1.0,
            method="bridge",
            unknown_mass=unknown_mass,
            sample=_extend_chains(target, state, batches, rng, len(draws)),
        )


def _build_line_ratio(candidate: Candidate, integrator: LineIntegrator, draw_count: int) -> LogDensityRatio:
    candidate.extend_sample(min(draw_count, tuning.BRIDGE_LINE_COUNT))
    at_draws = candidate.log_ratios[candidate.order[: len(candidate.log_ratios)].argsort()]
    has_more_draws = len(at_draws) < min(len(candidate.order), tuning.BRIDGE_LINE_COUNT)
    return LogDensityRatio(
        at_draws,
        partial(_compute_line_ratios, integrator, at_draws.max()),
        tuning.COSTLY_LINE_STRIDE if candidate.cached_count else 1,
        partial(_build_line_ratio, candidate, integrator) if has_more_draws else None,
    )


def _compute_line_ratios(integrator: LineIntegrator, max_at_draws: float, points: Floats) -> Floats:
    """Held-out draws can be far from the peak of A, so a ratio beyond those at the fit's draws needs the whole line."""
    log_ratios = integrator.compute_ratios(points, None).log_ratios
    if (rows := np.flatnonzero(log_ratios > max_at_draws + 1)).size:
        log_ratios[rows] = replace(integrator, has_separate_peaks=True).compute_ratios(points[rows], None).log_ratios
    return log_ratios


def _extend_chains(
    target: Target, state: ChainState, batches: list[Floats], rng: np.random.Generator, size: int
) -> WeightedSample:
    """The chains are the groups, so a `size` above their number lengthens them in proportion."""
    batches = list(batches)
    for _ in range(len(batches) * size // len(state.points) - len(batches)):
        state, draws = run_hmc(target, state, rng, adapt=False)
        batches.append(draws)
    extend = partial(_extend_chains, target, state, batches, rng)
    return WeightedSample(np.hstack(batches), np.zeros(len(state.points)), extend=extend)


def _iter_warped_ratios(posterior: Posterior, held_out_draws: Floats) -> Iterator[LogDensityRatio]:
    """Warp the fit's draws to the moments of the held-out draws (Meng and Schilling, 2002).

    Each map is fitted to one half of the draws and applied to the other, or the estimate would be biased. The
    covariance map is the more accurate in few dimensions, and the diagonal one the less noisy in many.
    """
    target, (training, draws) = posterior.target, np.array_split(posterior.draws, 2)
    means = training.mean(axis=0), held_out_draws.mean(axis=0)

    def compute_log_ratio(warp: AffineMap, points: Floats) -> Floats:
        held_out = np.fmax(target.compute_held_out_log_prob(points), -np.inf)
        return held_out + warp.log_abs_det - target.log_prob(warp.apply_inverse(points))

    warps = []
    with suppress(InputError):
        warps.append(AffineMap.from_matrix(held_out_draws.std(axis=0) / training.std(axis=0), *means))
        if 5 * posterior.dimension <= min(len(training), len(held_out_draws)):
            linear = draws_covariance_map(draws_moments(training).covariance, draws_moments(held_out_draws).covariance)
            warps.append(AffineMap(linear.matrix, *means, linear.log_abs_det))
    for warp in warps:
        yield LogDensityRatio(compute_log_ratio(warp, warp(draws)), partial(compute_log_ratio, warp))

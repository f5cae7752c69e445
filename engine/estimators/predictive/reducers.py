"""Reduce PSIS weights at the fit's draws, or a refined split's weighted sample, to records."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, Self

import numpy as np

from ...arrays import AnyArray, Floats, Ints
from ...fit import compute_chunk_size
from ...numerics.buffers import acquire_buffer
from ...parallel.blocks import transpose_to_rows
from ..estimate import Task, WeightedSample
from .monte_carlo import (
    MIN_TAIL_VARIANCE_FRACTION,
    Records,
    Weights,
    build_records,
    compute_scale,
    estimate_tail_shape,
    find_integer_rows,
    remove_missing,
)
from .quantities import Evaluator, Quantity
from .samples import reduce_until_precise, select_points
from .summaries import summarize_means

CACHE_VALUES = 2**16  # a summary makes many passes over its values

# Takes the weights of some consecutive rows of a chunk, and their position in it.
type BlockReducer = Callable[[Weights, slice], Records]
type SampleReducer = Callable[[Task, WeightedSample, np.random.Generator], Records]


class Reducer(Protocol):
    def read_chunk(self, rows: Ints, rng: np.random.Generator) -> BlockReducer:
        """Load what the `rows` need at the fit's draws. A row is a column of the likelihood, or a split."""

    def build_sample_reducer(self) -> SampleReducer | None:
        """Return a picklable function, or None if the values are known only at the fit's draws."""


@dataclass(frozen=True)
class PointwiseReducer:
    """Each column has its own values, such as simulations of its outcome."""

    quantity: Quantity
    summarize: Callable[[Floats, Weights, Ints], Records]

    def read_chunk(self, rows: Ints, rng: np.random.Generator) -> BlockReducer:
        return partial(self._reduce_block, self.quantity.read(rows, rng), rows)

    def _reduce_block(self, chunk: AnyArray, columns: Ints, weights: Weights, block: slice) -> Records:
        row_count, draw_count = weights.values.shape
        step, records = max(CACHE_VALUES // draw_count, 1), []
        with acquire_buffer(row_count, draw_count) as values:
            transpose_to_rows(chunk[:, :, block], out=values)
            for rows in (slice(start, start + step) for start in range(0, row_count, step)):
                part = weights._replace(values=weights.values[rows])
                records.append(_summarize_finite(self.summarize, values[rows], part, columns[block][rows]))
        return np.concatenate(records)

    def build_sample_reducer(self) -> SampleReducer | None:
        evaluator = self.quantity.evaluator
        return evaluator and partial(reduce_until_precise, partial(_reduce_pointwise, evaluator, self.summarize))


def _summarize_finite(
    summarize: Callable[[Floats, Weights, Ints], Records], values: Floats, weights: Weights, columns: Ints
) -> Records:
    values, weights, is_incomplete = remove_missing(values, weights)
    records = summarize(values, weights, columns)
    records["mcse"][is_incomplete] = np.inf
    return records


def _reduce_pointwise(
    evaluator: Evaluator,
    summarize: Callable[[Floats, Weights, Ints], Records],
    task: Task,
    sample: WeightedSample,
    rng: np.random.Generator,
    simulation_count: int,
) -> Records:
    selection = select_points(sample, simulation_count * evaluator.is_random, rng)
    weights, count = selection.weights, selection.repeat_count
    batch_size = len(task.columns) if evaluator.is_joint else compute_chunk_size(8 * weights.values.size)
    batches = []
    for columns in np.split(task.columns, range(batch_size, len(task.columns), batch_size)):
        values = np.concatenate(
            [evaluator.simulate_replicates(chunk, columns, rng, count) for chunk in selection.iter_chunks()]
        ).T.copy()
        repeated = weights._replace(values=np.broadcast_to(weights.values, values.shape))
        batches.append(_summarize_finite(summarize, values, repeated, columns))
    return np.concatenate(batches)


@dataclass(frozen=True)
class SharedReducer:
    """Every split weights the same values, such as the parameters. They are standardized under the posterior."""

    evaluator: Evaluator | None
    standardized: Floats  # (S, quantity)
    posterior_weights: Floats
    mean: Floats
    sd: Floats  # 0 for a constant
    min_scale: Floats
    r_eff: Floats
    # Whether the estimate is the difference from the posterior mean, with which it shares most of its error.
    is_difference: bool

    @classmethod
    def from_quantity(cls, quantity: Quantity, posterior: Weights, *, is_difference: bool) -> Self:
        values = quantity.read(np.arange(quantity.size), np.random.default_rng(0)).reshape(-1, quantity.size)
        rows = np.array(values.T, float, order="C")
        records = summarize_means(rows, posterior, np.arange(len(rows)))
        mean, sd = records["value"][:, 0], records["sd"][:, 0]
        sd = np.where(sd > 1e-12 * np.abs(mean), sd, 0)
        min_scale = np.fmax(compute_scale(sd, find_integer_rows(rows)) / sd, 1)
        standardized, weights = _standardize_values(values, mean, sd), posterior.values[0]
        return cls(
            quantity.evaluator, standardized, weights, mean, sd, min_scale, records["r_eff"][:, 0], is_difference
        )

    def read_chunk(self, rows: Ints, rng: np.random.Generator) -> BlockReducer:
        return partial(self._reduce_block, self.standardized**2, self.standardized**4)

    def _reduce_block(self, squares: Floats, fourth_powers: Floats, weights: Weights, block: slice) -> Records:
        w, z = weights.values, self.standardized
        records = build_records(len(w), z.shape[1], sd=z.shape[1])
        records["value"] = mean = w @ z
        squared_sum = np.vecdot(w, w)[:, None]
        records["sd"] = np.sqrt(np.maximum(w @ squares - mean**2, 0) / (1 - squared_sum))
        records["scale"] = scale = np.maximum(records["sd"], self.min_scale)
        # The terms are `contrast * z - w * mean`.
        contrast = w - self.is_difference * self.posterior_weights
        variance = contrast**2 @ squares - 2 * mean * ((contrast * w) @ z) + mean**2 * squared_sum
        r_eff = np.minimum(self.r_eff, weights.estimate_efficiency(w - w[:, :1])[:, None])  # constant weights are 0
        records["mcse"] = np.sqrt(np.maximum(variance, 0) / r_eff)
        records["inflation"] = w.shape[1] * variance / scale**2
        # The fourth moment bounds the largest term, so most pairs of a split and a quantity need no pass of their own.
        is_suspect = (
            np.sqrt(np.square(contrast**2) @ fourth_powers) > MIN_TAIL_VARIANCE_FRACTION * scale**2 / w.shape[1]
        )
        for row in np.flatnonzero(is_suspect.any(axis=1)):
            indices = np.flatnonzero(is_suspect[row])
            terms = contrast[row] * z.T[indices] - w[row] * mean[row, indices, None]
            records["pareto_k"][row, indices] = estimate_tail_shape(terms, scale[row, indices])
        return records

    def build_sample_reducer(self) -> SampleReducer | None:
        reduce = replace(self, standardized=self.standardized[:0])._reduce_sample
        return self.evaluator and partial(reduce_until_precise, reduce)

    def _reduce_sample(
        self, task: Task, sample: WeightedSample, rng: np.random.Generator, simulation_count: int
    ) -> Records:
        def evaluate_points(points: Floats) -> Floats:
            assert self.evaluator is not None
            values = self.evaluator.evaluate(points, np.arange(len(self.mean)), rng)
            return _standardize_values(values, self.mean, self.sd).T

        selection = select_points(sample, 0, rng)
        values = np.hstack(list(map(evaluate_points, selection.iter_chunks())))
        values, weights, is_incomplete = remove_missing(values, selection.weights)
        mean = np.vecdot(weights.values, values)
        values -= mean[:, None]
        terms = weights.values * values
        records = build_records(1, len(mean), sd=len(mean))
        variance, sums, slope = np.vecdot(terms, values), weights.sum_groups(terms), np.zeros(len(mean))
        if sample.origins is not None:
            # The values at the groups' own draws are control variates, with posterior mean 0 and variance 1.
            controls = np.nan_to_num(evaluate_points(sample.origins))
            squares = (controls - controls.mean(axis=1, keepdims=True)) ** 2
            square_sums = weights.sum_groups(terms * values - weights.values * variance[:, None])
            variance -= _fit_slopes(square_sums, squares) * (squares.mean(axis=1) - 1)
            slope = _fit_slopes(sums, controls)
            mean -= slope * controls.mean(axis=1)
            sums -= slope[:, None] * (controls - controls.mean(axis=1, keepdims=True)) / controls.shape[1]
        records["sd"] = sd = np.sqrt(np.maximum(variance, 0))
        records["scale"] = scale = np.maximum(sd, self.min_scale)
        records["pareto_k"] = estimate_tail_shape(terms, scale)
        posterior_variance = (self.sd > 0) / (self.r_eff * len(self.posterior_weights))
        variance = np.vecdot(sums, sums) / weights.estimate_efficiency(sums)
        mcse = np.sqrt(variance + (slope - self.is_difference) ** 2 * posterior_variance)
        records["value"], records["mcse"] = mean, np.where(is_incomplete, np.inf, mcse)
        return records


def _fit_slopes(sums: Floats, controls: Floats) -> Floats:
    """Regress each group's share of a mean on its value of a control variate."""
    centred = controls - controls.mean(axis=1, keepdims=True)
    slopes: Floats = controls.shape[1] * np.nan_to_num(np.vecdot(sums, centred) / np.vecdot(centred, centred))
    return slopes


def _standardize_values(values: AnyArray, mean: Floats, sd: Floats) -> Floats:
    return np.where(sd > 0, (values - mean) / sd, 0)

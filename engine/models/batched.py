"""Vectorized functions of many points, as the PyMC and NumPyro adapters build them."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .chunks import evaluate_in_chunks
from .protocol import Evaluation

CACHE_VALUE_COUNT = 2**16  # a few arrays of this size fit in the CPU cache
MAX_VALUE_COUNT = 2**21  # larger arrays no longer amortize the overhead of a call
MIN_CHUNK_SIZE = 16
# PyTensor's configuration and NumPyro's stack of effect handlers are global.
COMPILE_LOCK = threading.RLock()


class Kernel(NamedTuple):
    """A function of a (rows, P) array, and the maximum row count of one call."""

    function: Callable[[Floats], Floats]
    chunk_size: int

    def evaluate_points(self, points: Floats, shape: tuple[int, ...] = ()) -> Evaluation:
        return evaluate_in_chunks(self.function, points, shape, self.chunk_size, "the model")

    def map_input(self, transform: Callable[[Floats], Floats]) -> Kernel:
        return Kernel(lambda points: self.function(transform(points)), self.chunk_size)

    def map_output(self, transform: Callable[[Floats], Floats]) -> Kernel:
        return Kernel(lambda points: transform(self.function(points)), self.chunk_size)

    def select_columns(self, columns: Ints | slice | int) -> Kernel:
        return self.map_output(lambda values: values[:, columns])

    def call_in_chunks(self, points: Floats) -> Floats:
        """Call `function` on any number of rows. Exceptions propagate."""
        starts = range(0, len(points), self.chunk_size)
        return np.concatenate([self.function(points[start : start + self.chunk_size]) for start in starts])


class BatchedDensity(ABC):
    """A thread-safe density that compiles each kernel on first use.

    Its log is a sum of terms. A `mask` has one entry for each term, and is false for the excluded ones.
    """

    is_location: Bools

    @property
    @abstractmethod
    def has_gradient(self) -> bool: ...

    @abstractmethod
    def compile_log_prob(self, mask: Bools | None) -> Kernel: ...

    @abstractmethod
    def compile_gradient(self, mask: Bools | None) -> Kernel: ...

    @abstractmethod
    def compile_log_lik(self, name: str, indices: Ints) -> Kernel:
        """Compile the log density of each of a variable's flat `indices`, given all other outcomes."""

    def sample_joint_points(self, points: Floats, mask: Bools | None, rng: np.random.Generator) -> Floats:
        """Map points to the framework's coordinates, drawing marginalized ones given the terms in `mask`."""
        return points


def compute_row_chunk_size(row_size: int) -> int:
    """Return the row count of one call, given the values for each row of the largest intermediate array."""
    return max(CACHE_VALUE_COUNT // row_size, min(MIN_CHUNK_SIZE, MAX_VALUE_COUNT // row_size), 1)


def build_entry_kernel(build_slice_kernel: Callable[[Ints], Kernel], shape: tuple[int, ...], indices: Ints) -> Kernel:
    """Build a kernel for the flat `indices` of an array from a kernel for slices along its first axis."""
    if len(shape) == 1:
        return build_slice_kernel(indices)
    stride = math.prod(shape[1:])
    slice_indices, inverse = np.unique(indices // stride, return_inverse=True)
    kernel = build_slice_kernel(slice_indices).map_output(lambda values: values.reshape(len(values), -1))
    return kernel.select_columns(inverse * stride + indices % stride)


def unflatten_points(points: Any, shapes: Sequence[tuple[int, ...]]) -> list[Any]:
    """Split the last axis of a NumPy or JAX array into one array for each shape."""
    arrays, start = [], 0
    for shape in shapes:
        stop = start + math.prod(shape)
        arrays.append(points[..., start:stop].reshape(points.shape[:-1] + shape))
        start = stop
    return arrays


def flatten_arrays(arrays: Sequence[Any], batch_ndim: int) -> Floats:
    """Invert `unflatten_points` for arrays that share their first `batch_ndim` axes."""
    return np.concatenate([np.reshape(array, (*array.shape[:batch_ndim], -1)) for array in arrays], -1, dtype=float)


def select_branch(condition: Any, if_true: Any, if_false: Any) -> Any:
    """Equivalent to `np.where`, without a copy when `condition` is uniform, as most support checks are."""
    true_count = np.count_nonzero(condition)
    if 0 < true_count < np.size(condition):
        return np.where(condition, if_true, if_false)
    branch, shape = if_true if true_count else if_false, np.broadcast(condition, if_true, if_false).shape
    return branch if np.shape(branch) == shape else np.broadcast_to(branch, shape)


def add_entries(array: Any, indices: Any, updates: Any) -> Any:
    """Add `updates` to each row of `array` at its flat `indices`, except at -1. It is faster than `np.add.at`."""
    row_count, bin_count = max(len(indices), len(updates)), array[0].size + 1  # bin 0 of a row collects index -1
    bins = indices.reshape(len(indices), -1) + np.arange(1, row_count * bin_count + 1, bin_count)[:, None]
    weights = np.broadcast_to(updates.reshape(len(updates), -1), bins.shape)
    sums = np.bincount(bins.ravel(), weights.ravel(), row_count * bin_count).reshape(row_count, bin_count)
    return array + sums[:, 1:].reshape(row_count, *array.shape[1:])

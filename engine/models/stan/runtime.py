"""Build and evaluate BridgeStan models: the user's, and the programs derived from its source."""

import ctypes
import json
import threading
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import starmap
from typing import Any

import numpy as np
lazy import bridgestan
lazy import stanli

from ...arrays import Floats, Ints
from ...errors import ModelError
from ..protocol import Evaluation

_AUTODIFF_LOCK = threading.Lock()  # without STAN_THREADS, all models of a library share one autodiff stack
_COMPILER_LOCK = threading.Lock()
_MANIFEST_KEY = "__stanli"  # the entry of the data that contains the program
_MAX_CHUNK_ROWS, _MAX_CHUNK_VALUES = 128, 2**15


@dataclass(frozen=True)
class ProgramSource:
    """A program with its includes expanded, its data as a JSON object, and the arguments that build it."""

    code: str = field(repr=False)
    data: str = field(repr=False)
    library_path: str
    seed: int

    def parse_data(self) -> dict[str, Any]:
        return dict(json.loads(self.data))

    def build_program(self, code: str, extra_data: Mapping[str, object] | None = None) -> Program:
        """Build another program on the same data. Raise `ModelError` if stanli rejects it."""
        try:
            # stanli.bridgestan_model would parse and encode all the data again to add this manifest.
            manifest = {"build_id": stanli.build_id(), "mir": _compile_program(code), "name": "derived"}
            additions = json.dumps({**(extra_data or {}), _MANIFEST_KEY: manifest})
            data = additions if self.data == "{}" else f"{self.data[:-1]}, {additions[1:]}"
            return Program(self.library_path, data, self.seed)
        except RuntimeError as error:
            raise ModelError(f"stanli cannot build the derived program: {str(error).strip()}") from error


@lru_cache(maxsize=32)
def _compile_program(code: str) -> str:
    with _COMPILER_LOCK:
        return str(stanli.stan_to_mir(code))


def _construct_model(library_path: str, data: str, seed: int) -> bridgestan.StanModel:
    if is_stanli := f'"{_MANIFEST_KEY}"' in data:
        ctypes.CDLL(library_path).bs_set_print_callback(_print_stan_message, None)
    return bridgestan.StanModel(library_path, data or None, seed=seed, capture_stan_prints=not is_stanli, warn=False)


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int)  # type: ignore[untyped-decorator]
def _print_stan_message(address: int, size: int) -> None:
    """Print as BridgeStan does, except stanli's request to report a slow program, which the user did not write."""
    message = ctypes.string_at(address, size).decode(errors="replace")
    if not message.startswith("stanli: parts of this model have no compiled path"):
        print(message, end="")


class Program:
    """A BridgeStan model that evaluates many points per call, from any thread. It pickles as its arguments."""

    def __init__(self, library_path: str, data: str, seed: int, model: Any = None) -> None:
        self._constructor_arguments = (library_path, data, seed)
        self.model = model or _construct_model(library_path, data, seed)
        self.thread_safe = "STAN_THREADS=true" in self.model.model_info()

    def __reduce__(self) -> tuple[Any, ...]:
        return Program, self._constructor_arguments

    @cached_property
    def _state(self) -> _ThreadState:
        return _ThreadState(self.model)

    def log_prob(self, points: Floats) -> Evaluation:
        values, error = self._evaluate_rows(self._state.log_density, points, slice(None), self.model.log_density)
        return Evaluation(values[:, 0], error)

    def gradient(self, points: Floats) -> Evaluation:
        return self._evaluate_rows(self._state.gradient, points, slice(None), self.model.log_density_gradient)

    def evaluate_outputs(self, points: Floats, output_indices: Ints | slice) -> Evaluation:
        """Select from the parameters, transformed parameters and generated quantities at each point."""
        return self._evaluate_rows(self._state.constrain, points, output_indices, self._state.constrain_with_client)

    def simulate_outputs(self, points: Floats, output_indices: Ints, rng: np.random.Generator) -> Evaluation:
        """Like `evaluate_outputs`, but seeded from `rng`, and without the blocks that no index refers to."""
        last_index = output_indices.max()
        flags = last_index >= self.model.param_num(), last_index >= self.model.param_num(include_tp=True)
        state = _ThreadState(self.model, int(rng.integers(2**32)), *map(bool, flags))
        return self._evaluate_rows(state.constrain, points, output_indices, state.constrain_with_client)

    def evaluate_generated(self, points: Floats, indices: Ints | None = None) -> Evaluation:
        """Select from the generated quantities at each point, or return all of them."""
        start = self.model.param_num(include_tp=True)
        return self.evaluate_outputs(points, slice(start, None) if indices is None else start + indices)

    def compute_outputs(self, points: Floats) -> Floats:
        """Return the generated quantities at each point, or raise `ModelError`."""
        values, error = self.evaluate_generated(points)
        if error is not None or not values.size:
            raise ModelError(f"stanli cannot evaluate the derived program: {error or 'it has no output.'}")
        return values

    def _evaluate_rows(
        self, caller: RowCaller, points: Floats, output_indices: Ints | slice, call_client: Callable[[Floats], object]
    ) -> Evaluation:
        with nullcontext() if self.thread_safe else _AUTODIFF_LOCK:
            values, failed_row = caller(points, output_indices)
            if failed_row is None:
                return Evaluation(values)
            try:
                call_client(np.ascontiguousarray(points[failed_row]))  # the Python client retrieves the message
            except RuntimeError as error:
                return Evaluation(values, str(error).strip())
            return Evaluation(values, "A random number in generated quantities could not be drawn.")


class _ThreadState(threading.local):
    """The buffers and the random number generator. Each thread runs `__init__` for its own."""

    def __init__(self, model: Any, seed: int = 1, include_tp: bool = True, include_gq: bool = True) -> None:
        library, dimension = ctypes.CDLL(model.lib_path), model.param_unc_num()
        self._model, self._rng, self._log_density = model, model.new_rng(seed), ctypes.c_double()
        self._flags = {"include_tp": include_tp, "include_gq": include_gq}
        leading = (ctypes.c_void_p(model.model), 1, 1)  # the flags are propto and jacobian
        self.log_density = RowCaller(library.bs_log_density, leading, (dimension, 1))
        self.constrain = RowCaller(
            library.bs_param_constrain,
            (leading[0], include_tp, include_gq),
            (dimension, model.param_num(**self._flags)),
            trailing=(ctypes.c_void_p(self._rng.ptr),),
        )
        self.gradient = RowCaller(
            library.bs_log_density_gradient, leading, (dimension, dimension), middle=(ctypes.byref(self._log_density),)
        )

    def constrain_with_client(self, point: Floats) -> object:
        return self._model.param_constrain(point, **self._flags, rng=self._rng)


class RowCaller:
    """Calls the C `function(*leading, input row, *middle, output row, *trailing, NULL)`. Not thread-safe.

    The Python client's validation costs more than a small model.
    """

    def __init__(
        self,
        function: Any,
        leading: tuple[Any, ...],
        widths: tuple[int, int],
        *,
        middle: tuple[Any, ...] = (),
        trailing: tuple[Any, ...] = (),
    ) -> None:
        row_count = min(max(_MAX_CHUNK_VALUES // max(widths), 1), _MAX_CHUNK_ROWS)
        self._function, self._parts = function, (leading, middle, trailing)
        self._input, self._output = (np.empty((row_count, width)) for width in widths)

    @cached_property
    def _arguments(self) -> list[tuple[Any, ...]]:
        leading, middle, trailing = self._parts
        pointers = zip(_list_row_pointers(self._input), _list_row_pointers(self._output), strict=True)
        return [(*leading, source, *middle, target, *trailing, None) for source, target in pointers]

    def __call__(self, points: Floats, output_indices: Ints | slice = slice(None)) -> tuple[Floats, int | None]:
        """Return each row's selected outputs (NaN if its call failed), and the index of the first failed row."""
        results = np.empty((len(points), self._output[0, output_indices].size))
        first_failure = None
        for start in range(0, len(points), step := len(self._input)):
            row_count = min(step, len(points) - start)
            self._input[:row_count] = points[start : start + row_count]
            statuses = list(starmap(self._function, self._arguments[:row_count]))
            results[start : start + row_count] = self._output[:row_count, output_indices]
            if any(statuses):
                failed_rows = start + np.flatnonzero(statuses)
                results[failed_rows] = np.nan
                first_failure = int(failed_rows[0]) if first_failure is None else first_failure
        return results, first_failure


def _list_row_pointers(array: Floats) -> list[ctypes.c_void_p]:
    address, row_bytes = array.ctypes.data, array[0].nbytes
    return [ctypes.c_void_p(address + row_bytes * row) for row in range(len(array))]

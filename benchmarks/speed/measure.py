"""Run a benchmark's two implementations in new processes, check that their results agree, and then time them."""

import multiprocessing
import resource
import timeit
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

MAX_REPEATS, MAX_TOTAL_SECONDS, MIN_TIMING_SECONDS = 5, 2.0, 0.1
LONG_CALL_SECONDS = 15.0  # above this, warm-up is negligible, so only the first call is timed


class Implementation(NamedTuple):
    """`run` is timed, and `extract_values` converts its result to an array. `timer(n)` times n runs outside Python."""

    run: Callable[[], Any]
    extract_values: Callable[[Any], Any]
    timer: Callable[[int], float] | None = None
    is_command: bool = False


@dataclass(frozen=True)
class Benchmark:
    """Each function takes the `Inputs`. The expected result comes from `compute_exact`, or else the baseline."""

    workload: str
    build_loomatch: Callable[..., Implementation]
    build_baseline: Callable[..., Implementation] | None = None
    baseline_name: str = ""
    tolerance: float = 0.0
    compute_exact: Callable[..., np.ndarray] | None = None
    prepare: Callable[..., Any] | None = None  # fills the cache, in a separate process
    has_first_call_row: bool = False


class FirstCall(NamedTuple):
    values: np.ndarray
    seconds: float
    extra_mb: float
    peak_mb: float


class Measurement(NamedTuple):
    difference: float
    first_calls: dict[str, FirstCall]
    min_seconds: dict[str, float]


class ResultMismatchError(Exception):
    pass


def run_benchmark(benchmark: Benchmark, inputs: Any) -> Measurement:
    if benchmark.prepare:
        with _start_process() as process:
            process.submit(benchmark.prepare, inputs).result()
    with _start_process() as baseline_process, _start_process() as loomatch_process:
        # The baseline runs first: cmdstanr creates the fit that both implementations use.
        builders = {"baseline": (baseline_process, benchmark.build_baseline)} if benchmark.build_baseline else {}
        builders["loomatch"] = (loomatch_process, benchmark.build_loomatch)
        first_calls = {
            name: process.submit(_measure_first_call, build, inputs).result()
            for name, (process, build) in builders.items()
        }
        expected = benchmark.compute_exact(inputs) if benchmark.compute_exact else first_calls["baseline"].values
        difference = float(np.abs(first_calls["loomatch"].values - expected).max())
        if not difference <= benchmark.tolerance:
            raise ResultMismatchError(
                f"the results differ by {difference:.2g}, above the tolerance {benchmark.tolerance:g}"
            )
        min_seconds = {
            name: first_calls[name].seconds
            if first_calls[name].seconds > LONG_CALL_SECONDS and not benchmark.has_first_call_row
            else process.submit(_measure_min_time).result()
            for name, (process, _) in builders.items()
        }
    return Measurement(difference, first_calls, min_seconds)


def _start_process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


_implementation: Implementation  # global in each worker, so that it persists from the check to the timing


def _measure_first_call(build: Callable[..., Implementation], inputs: Any) -> FirstCall:
    global _implementation
    warnings.simplefilter("ignore")  # every implementation warns of high Pareto k
    _implementation = build(inputs)
    before, start = _read_memory_mb("VmRSS"), timeit.default_timer()
    result = _implementation.run()
    seconds, peak = timeit.default_timer() - start, _read_memory_mb("VmHWM")
    if _implementation.is_command:
        before, peak = 0.0, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e6
    return FirstCall(_implementation.extract_values(result), seconds, peak - before, peak)


def _read_memory_mb(field: str) -> float:
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def _measure_min_time() -> float:
    timer, call_count = _implementation.timer or timeit.Timer(_implementation.run).timeit, 1
    while (seconds := timer(call_count)) < MIN_TIMING_SECONDS:
        call_count *= 4
    timings = [seconds]
    while len(timings) < MAX_REPEATS and sum(timings) < MAX_TOTAL_SECONDS:
        timings.append(timer(call_count))
    return min(timings) / call_count

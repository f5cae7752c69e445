"""Run one job for each task, on threads or on any executor, until a deadline or an interrupt."""

import math
import pickle
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np
lazy from distributed.protocol.pickle import dumps

from ..arrays import Floats
from ..errors import LoomatchError
from .progress import track_progress
from .threads import limit_blas_threads, map_in_threads

CHUNK_ROWS = 1000
BATCHES_PER_WORKER = 4  # each batch carries the model, so they are few, but enough to balance the load


class DeadlineExceededError(Exception):
    pass


@dataclass
class Deadline:
    """Jobs check it between model calls. It is wall-clock time, which other machines share."""

    timestamp: float = math.inf

    def raise_if_expired(self) -> None:
        if time.time() >= self.timestamp:
            raise DeadlineExceededError

    def mark_expired(self) -> None:
        self.timestamp = -math.inf


@dataclass
class TaskRunner:
    workers: int
    executor: Any = None
    deadline: Deadline = field(default_factory=Deadline)
    interrupted: bool = False
    executor_error: str = ""

    @property
    def stop_reason(self) -> Literal["interrupt", "executor", "timeout"]:
        """Why a task has no result."""
        return "interrupt" if self.interrupted else "executor" if self.executor_error else "timeout"

    def run_tasks[T, R](
        self, description: str, job: Callable[[T], R], tasks: Sequence[T], *, use_threads: bool
    ) -> list[R | None]:
        """Return the result of each task, or None if it did not finish. Earlier tasks start first."""
        results: list[R | None] = [None] * len(tasks)
        run_task = partial(_run_task, job, self.deadline)
        with track_progress(description, len(tasks)) as advance, limit_blas_threads():
            try:
                if self.executor is None:
                    self._run_on_threads(run_task, tasks, results, self.workers if use_threads else 1, advance)
                elif not self.executor_error:  # a broken executor accepts no more tasks
                    self._run_on_executor(run_task, tasks, results, advance)
            except KeyboardInterrupt:
                self.interrupted = True
                self.deadline.mark_expired()
        return results

    def map_rows(self, function: Callable[[Floats], Floats], points: Floats, thread_safe: bool) -> Floats:
        """Divide one large model call among the threads, in chunks that do not depend on their number."""
        chunks = np.array_split(points, -(-len(points) // CHUNK_ROWS))
        with map_in_threads(function, chunks, self.workers if thread_safe else 1) as values:
            return np.concatenate(list(values))

    def _run_on_threads[T, R](
        self,
        run_task: Callable[[T], R],
        tasks: Sequence[T],
        results: list[R],
        workers: int,
        advance: Callable[[int], object],
    ) -> None:
        def store_result(index: int) -> None:
            results[index] = run_task(tasks[index])

        with map_in_threads(store_result, range(len(tasks)), workers) as completions:
            try:
                for _ in completions:
                    advance(1)
            except BaseException:
                self.deadline.mark_expired()  # stops the running jobs, which leaving the block waits for
                raise

    def _run_on_executor[T, R](
        self, run_task: Callable[[T], R], tasks: Sequence[T], results: list[R], advance: Callable[[int], object]
    ) -> None:
        executor, workers = self.executor, self.workers
        if hasattr(executor, "get_executor"):  # a Dask client
            executor, workers = executor.get_executor(pure=False), max(sum(executor.nthreads().values()), 1)
        # A Dask worker crashes on a task that it cannot unpickle, so the task unpickles its own job.
        is_dask = type(executor).__module__.startswith("distributed.")
        run_batch = partial(_run_batch, dumps(run_task) if is_dask else run_task)
        batch_count = min(len(tasks), BATCHES_PER_WORKER * workers)
        offsets: dict[futures.Future[Any], int] = {}
        try:
            for offset in range(batch_count):
                offsets[executor.submit(partial(run_batch, tasks[offset::batch_count]))] = offset
            for future in futures.as_completed(offsets):
                try:
                    results[offsets[future] :: batch_count] = batch = future.result()
                    advance(len(batch))
                except futures.BrokenExecutor as error:
                    self.executor_error = str(error) or repr(error)
        except LoomatchError:
            raise
        except Exception as error:
            raise LoomatchError(f"The executor could not run the model: {error!r}") from error
        finally:
            for future in offsets:
                if not future.done():
                    self.deadline.mark_expired()
                    future.cancel()


def _run_task[T, R](job: Callable[[T], R], deadline: Deadline, task: T) -> R | None:
    with suppress(DeadlineExceededError):
        deadline.raise_if_expired()
        return job(task)
    return None


def _run_batch[T, R](run_task: Callable[[T], R] | bytes, tasks: Sequence[T]) -> list[R]:
    function = pickle.loads(run_task) if isinstance(run_task, bytes) else run_task
    with limit_blas_threads():
        return [function(task) for task in tasks]

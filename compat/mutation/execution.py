"""Runs cases on a mutant in a forked process, which inherits the imported libraries and reloads only loomatch."""

import importlib
import multiprocessing
import os
import resource
import signal
import sys
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.machinery import SourceFileLoader
from multiprocessing.connection import Connection
from pathlib import Path
from types import CodeType
from unittest.mock import patch

from .coverage import CaseProfile

MAX_MEMORY_BYTES = 6 * 2**30
# A case times out after MIN_TIMEOUT_SECONDS plus this multiple of its unmutated CPU time.
MIN_TIMEOUT_SECONDS, TIMEOUT_FACTOR = 5, 5


def iter_case_outcomes(path: Path, source: str, profiles: Sequence[CaseProfile]) -> Iterator[tuple[CaseProfile, str]]:
    """Yield each profile with its new CPU time, and "survived", "mismatch", "exception" or "timeout".

    The cases run with `source` in place of the module at `path`, up to the first that fails.
    """
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=_run_cases, args=(path, source, profiles, sender))
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # the parent's threads are idle
        process.start()
    sender.close()
    outcome = "survived"
    try:
        for profile in profiles:
            if outcome != "survived":
                return
            try:  # the wall-clock limit ends a deadlock
                has_result = receiver.poll(10 * _compute_timeout(profile))
                outcome, seconds = receiver.recv() if has_result else ("timeout", 0)
            except EOFError:
                process.join()
                outcome, seconds = "timeout" if process.exitcode == -signal.SIGPROF else "exception", 0
            yield profile._replace(cpu_seconds=seconds), outcome
    finally:
        process.kill()
        process.join()


def _compute_timeout(profile: CaseProfile) -> float:
    return MIN_TIMEOUT_SECONDS + TIMEOUT_FACTOR * profile.cpu_seconds


def _run_cases(path: Path, source: str, profiles: Sequence[CaseProfile], sender: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    signal.setitimer(signal.ITIMER_PROF, MIN_TIMEOUT_SECONDS)
    get_original_code = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        return compile(source, path, "exec") if Path(loader.path) == path else get_original_code(loader, name)

    # The references never import the engine, so they need no reload.
    for name in [name for name in sys.modules if name.split(".")[0] == "loomatch" and ".reference" not in name]:
        del sys.modules[name]
    with patch.object(SourceFileLoader, "get_code", get_code):
        suites = importlib.import_module("loomatch.compat.cases").SUITES
        runner = importlib.import_module("loomatch.compat.runner").Runner("never", str)
        by_id = {suite.get_case_id(case): replace(suite, cases=(case,)) for suite in suites for case in suite.cases}
        for profile in profiles:
            signal.setitimer(signal.ITIMER_PROF, _compute_timeout(profile))
            start_time = time.process_time()
            runner.run_suites([by_id[profile.case_id]])
            failed = [row["quantity"] for row in runner.case_records[-1]["comparisons"] if row["status"] == "fail"]
            outcome = "survived" if not failed else "exception" if failed == ["the case"] else "mismatch"
            sender.send((outcome, time.process_time() - start_time))

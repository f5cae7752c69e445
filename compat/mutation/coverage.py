"""Records the CPU time of each case and the lines that it executes, to select the cases that reach a mutant."""

import ast
import importlib
import multiprocessing
import sys
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from tqdm import tqdm

from loomatch.errors import InputError

from ..cases import SUITES
from ..runner import Runner
from ..suite import Suite

ENGINE_DIRECTORY = Path(__file__).resolve().parents[2] / "engine"


class CaseProfile(NamedTuple):
    case_id: str
    cpu_seconds: float
    lines: set[tuple[str, int]]  # file names and line numbers


def profile_cases(suites: Sequence[Suite]) -> list[CaseProfile]:
    """Run each case on the unmutated engine in a child process, then import the libraries that it used.

    This process runs no case itself, because the thread pools of those libraries would deadlock after a fork.
    """
    case_ids = {suite.get_case_id(case) for suite in suites for case in suite.cases}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        profiles, module_names = executor.submit(_record_coverage, case_ids).result()
    for name in module_names:
        with suppress(ImportError), warnings.catch_warnings(action="ignore"):  # some are aliases without a file
            importlib.import_module(name)
    return profiles


def _record_coverage(case_ids: set[str]) -> tuple[list[CaseProfile], list[str]]:
    monitoring, lines, profiles = sys.monitoring, set[tuple[str, int]](), []
    pairs = [(suite, case) for suite in SUITES for case in suite.cases if suite.get_case_id(case) in case_ids]

    def record_line(code: CodeType, line: int) -> object:
        if code.co_filename.startswith(str(ENGINE_DIRECTORY)):
            lines.add((code.co_filename, line))
        return monitoring.DISABLE

    monitoring.use_tool_id(monitoring.COVERAGE_ID, __name__)
    monitoring.register_callback(monitoring.COVERAGE_ID, monitoring.events.LINE, record_line)
    monitoring.set_events(monitoring.COVERAGE_ID, monitoring.events.LINE)
    try:
        for suite, case in tqdm(pairs, "profiling", disable=None):
            lines.clear()
            monitoring.restart_events()
            runner, start_time = Runner("never", str), time.process_time()
            runner.run_suites([replace(suite, cases=(case,))])
            [record] = runner.case_records
            if record["status"] == "fail":
                raise InputError(f"The case {record['id']} fails without a mutation, so it would kill every mutant.")
            profiles.append(CaseProfile(record["id"], time.process_time() - start_time, set(lines)))
    finally:
        monitoring.free_tool_id(monitoring.COVERAGE_ID)
    return profiles, [name for name in sys.modules if not name.endswith("main__")]


def select_covering_cases(profiles: Sequence[CaseProfile], path: Path, line: int) -> list[CaseProfile]:
    keys = _find_dependent_lines(path, line)
    return [profile for profile in profiles if keys is None or not keys.isdisjoint(profile.lines)]


def _find_dependent_lines(path: Path, line: int) -> set[tuple[str, int]] | None:
    """Return the lines of the statement or function at `line`, or of those that read the constants which it assigns.

    Return None for any other code that runs on import, since that may affect every case.
    """
    tree = _parse_module(path)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    statements = [node for function in functions for node in ast.walk(function)]
    if spans := [span for node in statements if isinstance(node, ast.stmt) and line in (span := _get_span(node))]:
        return {(str(path), number) for number in min(spans, key=len)}
    if not isinstance(statement := next(node for node in tree.body if line < _get_span(node).stop), ast.Assign):
        return None
    names = {node.id for target in statement.targets for node in ast.walk(target) if isinstance(node, ast.Name)}
    keys: set[tuple[str, int]] = set()
    for other in ENGINE_DIRECTORY.rglob("*.py"):
        for name, number in _list_loaded_names(other):
            if name in names and (other, number) != (path, line):
                if (dependent := _find_dependent_lines(other, number)) is None:
                    return None
                keys |= dependent
    return keys or None


def _get_span(node: ast.stmt) -> range:
    return range(min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))), (node.end_lineno or 0) + 1)


@cache
def _parse_module(path: Path) -> ast.Module:
    return ast.parse(path.read_text("utf-8"))


@cache
def _list_loaded_names(path: Path) -> list[tuple[str, int]]:
    return [
        (node.id if isinstance(node, ast.Name) else node.attr, node.lineno)
        for node in ast.walk(_parse_module(path))
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    ]

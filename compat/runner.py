"""Runs cases, and builds the record that compat.json holds."""

import platform
import subprocess
import time
import warnings
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from tqdm import tqdm

from loomatch.errors import LoomatchWarning, MissingExtraError

from .comparison import Comparison, Status
from .fixture_store import get_recorded_versions, load_fixture
from .suite import Case, ExpectedValues, Suite, get_installed_versions

SCHEMA_VERSION = 1
# When a reference is evaluated instead of read from the fixtures. With "required", a missing one is a failure.
type LiveMode = Literal["if_installed", "required", "never"]
type Json = dict[str, Any]
SLOW_CASE = Comparison("slow case", "is selected", "skipped", message="It runs only with --require-live or --case.")


class _Source(NamedTuple):
    kind: Literal["live", "recorded"]
    versions: dict[str, str]
    get_expected: Callable[[], ExpectedValues]
    fallback_reason: str | None = None


@dataclass
class Runner:
    """Accumulates the records of suites and cases. `build_rerun_command` takes a case id."""

    live_mode: LiveMode
    build_rerun_command: Callable[[str], str]
    skip_slow: bool = False
    suite_records: list[Json] = field(default_factory=list)
    case_records: list[Json] = field(default_factory=list)
    start_time: float = field(default_factory=time.perf_counter)

    def run_suites(self, suites: Sequence[Suite], *, fail_fast: bool = False) -> None:
        case_count = sum(len(suite.cases) for suite in suites)
        with tqdm(total=case_count, unit="case", disable=None, leave=False) as progress:
            for suite in suites:
                progress.set_description(suite.name)
                source = self._select_source(suite)
                self.suite_records.append(_serialize_suite(suite, source))
                for case in suite.cases:
                    self.case_records.append(self._run_case(suite, case, source))
                    if fail_fast and self.case_records[-1]["status"] == "fail":
                        return
                    progress.update()

    def build_record(
        self, title: str, command: str, implementation: str = "loomatch", versions: Mapping[str, str] | None = None
    ) -> Json:
        counts = Counter(row["status"] for case in self.case_records for row in case["comparisons"])
        return {
            "schema_version": SCHEMA_VERSION,
            "summary": {
                "comparisons": counts.total(),
                "passed": counts["pass"],
                "failed": counts["fail"],
                "skipped": counts["skipped"],
            },
            "run": {
                "title": title,
                "implementation": implementation,
                "command": command,
                "date": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
                "seconds": round(time.perf_counter() - self.start_time, 1),
                "commit": _get_commit(),
                "platform": f"{platform.system()} {platform.machine()}",
                "versions": {
                    **(versions or {}),
                    "Python": platform.python_version(),
                    **get_installed_versions("loomatch", "numpy", "scipy", "bridgestan", "stanli"),
                },
            },
            "suites": self.suite_records,
            "cases": self.case_records,
        }

    def _select_source(self, suite: Suite) -> _Source:
        fallback_reason = None
        if not suite.generate or (not suite.reference.refresh_only and self.live_mode != "never"):
            try:
                return _Source("live", suite.reference.get_versions(), cache(suite.generate or dict))
            except ImportError as error:
                if self.live_mode == "required" or not suite.generate:
                    return _Source("live", {}, partial(_raise_unavailable, str(error)))
                fallback_reason = str(error)
        return _Source("recorded", get_recorded_versions(suite), cache(partial(load_fixture, suite)), fallback_reason)

    def _run_case(self, suite: Suite, case: Case, source: _Source) -> Json:
        start_time = time.perf_counter()
        comparisons, info_rows = [], []
        is_skipped = case.is_slow and self.skip_slow
        try:
            with warnings.catch_warnings(action="ignore", category=LoomatchWarning):
                for result in [SLOW_CASE] if is_skipped else case.check(source.get_expected()):
                    if isinstance(result, Comparison):
                        comparisons.append(result)
                    else:
                        info_rows.append(result)
            if not comparisons:
                raise ValueError("The case yielded no comparison.")
        except MissingExtraError as error:
            status: Status = "fail" if self.live_mode == "required" else "skipped"
            comparisons.append(Comparison("dependencies", "are installed", status, message=str(error)))
        except Exception as error:
            message = f"{type(error).__name__}: {error}"
            comparisons.append(Comparison("the case", "raises no exception", "fail", message=message))
        statuses = {comparison.status for comparison in comparisons}
        return {
            "id": suite.get_case_id(case),
            "title": case.title,
            "suite": suite.name,
            "reference": suite.reference.name,
            "source": source.kind,
            "status": next(status for status in ("fail", "skipped", "pass") if status in statuses),
            "seconds": round(time.perf_counter() - start_time, 2),
            "command": self.build_rerun_command(suite.get_case_id(case)),
            "comparisons": [_serialize_comparison(comparison) for comparison in comparisons],
            "facts": info_rows,
        }


def _raise_unavailable(reason: str) -> ExpectedValues:
    raise MissingExtraError(reason)


def _serialize_comparison(comparison: Comparison) -> Json:
    row, schema_keys = asdict(comparison), {"actual": "ours", "expected": "reference"}
    worst = [{schema_keys.get(key, key): value for key, value in mismatch.items()} for mismatch in row["worst"]]
    return row | {"worst": worst}


def _serialize_suite(suite: Suite, source: _Source) -> Json:
    return {key: getattr(suite, key) for key in ("name", "title", "data", "method")} | {
        "facts_title": suite.info_title,
        "reference": suite.reference.name,
        "source": source.kind,
        "versions": source.versions,
        "fallback_reason": source.fallback_reason,
    }


def _get_commit() -> str | None:
    """Return None for an installed package, which may be inside an unrelated repository."""
    root = Path(__file__).resolve().parents[1]
    if not (root / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty= with uncommitted changes"]
    try:
        return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout.strip() or None
    except OSError:
        return None

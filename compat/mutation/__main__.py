"""Runs the offline cases that cover each sampled mutant of the engine, until one fails."""

import argparse
import json
import math
import os
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice
from pathlib import Path

from loomatch.errors import InputError

from ..cases import SUITES
from ..cli import select_suites
from ..command import run_command
from ..runner import Json
from .coverage import ENGINE_DIRECTORY, CaseProfile, profile_cases, select_covering_cases
from .execution import iter_case_outcomes
from .mutants import Mutant, sample_mutants

ROOT = ENGINE_DIRECTORY.parent
DEFAULT_PATHS = ("engine/numerics", "engine/estimators", "engine/results")
LABELS_PATH = Path(__file__).with_name("survivors.json")
KILLED_OUTCOMES = ("mismatch", "exception", "timeout")
PRIOR_KILL_RATE = 0.3  # of a case that has not yet run on a mutant of the file


def main() -> int:
    parser = argparse.ArgumentParser("python -m loomatch.compat.mutation", description=__doc__)
    add_argument = parser.add_argument
    add_argument("paths", nargs="*", default=DEFAULT_PATHS, metavar="PATH", help="files or directories under engine/")
    add_argument("--count", type=int, default=300, help="the number of mutants (default: 300)")
    add_argument("--seed", type=int, default=0, help="selects the sample (default: 0)")
    add_argument("--case", nargs="+", default=["*"], metavar="NAME", help="the cases that judge (default: all)")
    add_argument("--max-seconds", type=float, default=math.inf, metavar="S", help="limits the cases run on one mutant")
    add_argument("--out", type=Path, default="compat-out/mutants.jsonl", metavar="FILE", help="one line per mutant")
    add_argument("--resume", action="store_true", help="keep the outcomes in FILE, and run only the remaining cases")
    return run_command(partial(_measure_kill_rate, parser.parse_args()))


def _measure_kill_rate(arguments: argparse.Namespace) -> int:
    paths = [file for name in arguments.paths for file in _list_source_files(ROOT / name)]
    mutants = dict(islice(sample_mutants(paths, arguments.seed).items(), max(arguments.count, 1)))
    lines = arguments.out.read_text("utf-8").splitlines() if arguments.resume and arguments.out.exists() else []
    records = {record["id"]: record for record in map(json.loads, lines)}
    suites = select_suites(SUITES, arguments.case)
    profiles = profile_cases(
        [replace(each, cases=tuple(case for case in each.cases if not case.is_slow)) for each in suites]
    )
    for index, (profile, outcome) in enumerate(iter_case_outcomes(paths[0], paths[0].read_text("utf-8"), profiles)):
        if outcome != "survived":
            raise InputError(f"The case {profile.case_id} fails in a forked process without a mutation ({outcome}).")
        profiles[index] = profile  # its CPU time no longer includes imports
    arguments.out.parent.mkdir(parents=True, exist_ok=True)
    with arguments.out.open("a" if records else "w", encoding="utf-8") as log:
        for mutant_id, mutant in mutants.items():
            record = records.get(mutant_id) or {"id": mutant_id, "outcome": "unfinished", "passed": [], "seconds": 0}
            if record["outcome"] == "unfinished":
                cases = _order_cases(mutant, profiles, records.values())
                records[mutant_id] = record = _run_mutant(mutant, record, cases, arguments.max_seconds)
                print(json.dumps(record), file=log, flush=True)
                print(f"{record['outcome']:11}{mutant_id} {record['path']}:{record['line']}", flush=True)
    print(_format_summary([records[key] for key in mutants], json.loads(LABELS_PATH.read_text("utf-8"))))
    return 0


def _list_source_files(path: Path) -> list[Path]:
    files = [path] if path.is_file() else sorted(path.rglob("*.py"))
    if not files or not path.resolve().is_relative_to(ENGINE_DIRECTORY):
        raise InputError(f"{path} has no source file of the engine. Run this command from a clone.")
    return [file.resolve() for file in files]


def _order_cases(mutant: Mutant, profiles: Sequence[CaseProfile], records: Collection[Json]) -> list[CaseProfile]:
    """Sort the covering cases by their kill rate per CPU second on the earlier mutants of the same file."""
    records = [record for record in records if ROOT / record["path"] == mutant.path and record["case"]]
    kills = Counter(record["case"] for record in records)
    runs = kills + Counter(case_id for record in records for case_id in record["passed"])
    return sorted(
        select_covering_cases(profiles, mutant.path, mutant.position[0]),
        key=lambda each: each.cpu_seconds * (runs[each.case_id] + 1) / (kills[each.case_id] + PRIOR_KILL_RATE),
    )


def _run_mutant(mutant: Mutant, previous: Json, profiles: Sequence[CaseProfile], max_seconds: float) -> Json:
    """Run those of `profiles` that the `previous` record has not passed, and return the new record."""
    line, source, start_seconds = mutant.position[0], mutant.apply_to_source(), sum(os.times()[:4])
    passed, outcome, failed_id = list(previous["passed"]), "survived" if profiles else "uncovered", None
    pending = [profile for profile in profiles if profile.case_id not in passed]
    count = sum(total <= max_seconds for total in accumulate(profile.cpu_seconds for profile in pending))
    for (case_id, _, _), outcome in iter_case_outcomes(mutant.path, source, pending[:count]):
        if outcome == "survived":
            passed.append(case_id)
        else:
            failed_id = case_id
    return previous | {
        "outcome": "unfinished" if failed_id is None and count < len(pending) else outcome,
        "case": failed_id,
        "path": str(mutant.path.relative_to(ROOT)),
        "line": line,
        "original": mutant.path.read_text("utf-8").splitlines()[line - 1].strip(),
        "mutated": "" if "RemoveDecorator" in mutant.operator_name else source.splitlines()[line - 1].strip(),
        "seconds": round(previous["seconds"] + sum(os.times()[:4]) - start_seconds, 1),
        "passed": passed,
    }


def _format_summary(records: Sequence[Json], labels: Json) -> str:
    """List the survivors without a label, and give the kill rate without each class of `labels`, cumulatively."""
    survivors = [record for record in records if record["outcome"] not in KILLED_OUTCOMES]
    lines = [
        "{outcome} {id} {path}:{line}\n  - {original}\n  + {mutated}".format_map(record)
        for record in sorted(survivors, key=lambda record: (record["path"], record["line"]))
        if not any(record["id"] in labels.get(name, ()) for name in ("equivalent", "tuning"))
    ]
    killed_count, total = len(records) - len(survivors), len(records)
    counts = ", ".join(f"{count} {outcome}" for outcome, count in Counter(item["outcome"] for item in records).items())
    lines.append(f"Killed {killed_count} of {total} ({killed_count / total:.1%}): {counts}.")
    for name in ("equivalent", "tuning"):
        total -= (count := sum(record["id"] in labels.get(name, ()) for record in survivors))
        lines.append(f"Without {count} labelled {name}: {killed_count} of {total} ({killed_count / (total or 1):.1%}).")
    return "\n".join(lines)


if __name__ == "__main__":
    sys.exit(main())

"""The command line of the harness: `python run_compat.py` and `loomatch compat`."""

import argparse
import shlex
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from loomatch.errors import InputError
from loomatch.validation import validate_integer

from .audit import build_audit_suites, detect_definitions
from .baseline import read_baseline
from .cases import SUITES, generated
from .command import EXIT_STATUS_HELP, add_output_arguments, run_command
from .implementations.loading import load_implementation
from .report.files import create_output_directories, write_reports
from .runner import Runner
from .safeguards import SUITE_NAME, build_safeguard_suite, refresh_fixtures
from .suite import Suite


def main(argv: list[str] | None = None) -> int:
    """Return 0 if no comparison fails, 1 if one does, and 2 for invalid input."""
    program = "python run_compat.py" if argv is None else "loomatch compat"
    return run_command(partial(_run_harness, program, _build_parser(program).parse_args(argv)))


def _build_parser(program: str) -> argparse.ArgumentParser:
    description = "Check loomatch against 80-digit arithmetic, R's loo and exact results."
    parser = argparse.ArgumentParser(program, description=description, epilog=EXIT_STATUS_HELP)
    add_output_arguments(parser)
    add_argument = parser.add_argument
    add_argument("--case", action="extend", nargs="+", default=[], metavar="NAME", help="a suite, a case or a pattern")
    add_argument("--list", action="store_true", help="list the cases without running them")
    add_argument("--baseline", type=Path, metavar="OLD.json", help="fail on a regression from an earlier compat.json")
    add_argument("--refresh", action="store_true", help="regenerate the fixtures first, and print the changes")
    add_argument("--fail-fast", action="store_true", help="stop after the first case that fails")
    add_argument(
        "--implementation", default="loomatch", metavar="NAME", help="audit arviz, r-loo or module:object instead"
    )
    add_argument(
        "--generated", type=int, metavar="COUNT", help="the number of generated problems (default: a quick sample)"
    )
    add_argument("--generated-seed", type=int, default=0, metavar="SEED", help="selects the generated problems")
    add_argument("--validation-families", action="store_true", help="also generate problems of the held-out families")
    group = parser.add_mutually_exclusive_group()
    for flag, mode, help_text in (
        ("--require-live", "required", "run the slow cases, and fail if R, CmdStan or a library is missing"),
        ("--recorded", "never", "use R's recorded results even if R is installed"),
    ):
        group.add_argument(
            flag, dest="live_mode", action="store_const", const=mode, default="if_installed", help=help_text
        )
    return parser


def _run_harness(program: str, arguments: argparse.Namespace) -> int:
    patterns, is_audit = arguments.case or ["*"], arguments.implementation != "loomatch"
    suites = select_suites(_build_suites(arguments), patterns, is_audit)
    if arguments.list:
        print("\n".join(f"{suite.get_case_id(case):55} {case.title}" for suite in suites for case in suite.cases))
        return 0

    baseline = None
    if arguments.baseline:
        entries = read_baseline(arguments.baseline, arguments.implementation)
        baseline = {key: entry for key, entry in entries.items() if _is_selected(key[0], patterns)}
    implementation = load_implementation(arguments.implementation) if is_audit else None
    create_output_directories(arguments.output_directory, arguments.junit)
    refresh_results = refresh_fixtures(suites, arguments.live_mode) if arguments.refresh else []

    skip_slow = arguments.live_mode != "required" and patterns == ["*"]
    runner = Runner(arguments.live_mode, partial(_build_command, program, arguments), skip_slow)
    definitions = detect_definitions(implementation) if implementation else frozenset()
    if implementation:
        suites = build_audit_suites(suites, implementation, definitions)
    runner.run_suites(suites, fail_fast=arguments.fail_fast)
    if arguments.fail_fast and runner.case_records[-1]["status"] == "fail":
        baseline = None  # the cases that did not run would count as removed
    runner.run_suites([build_safeguard_suite(suites, runner.case_records, refresh_results, baseline)])
    record = runner.build_record(
        f"Audit of {arguments.implementation}" if is_audit else "loomatch compatibility report",
        _build_command(program, arguments),
        arguments.implementation,
        implementation.versions if implementation else None,
    )
    record["run"]["definitions"] = sorted(definition.value for definition in definitions)
    return write_reports(record, arguments.output_directory, arguments.junit)


def _is_selected(case_id: str, patterns: Sequence[str]) -> bool:
    suite_name, _, case_name = case_id.partition("/")
    return any(fnmatchcase(name, pattern) for name in (case_id, suite_name, case_name) for pattern in patterns)


def _build_suites(arguments: argparse.Namespace) -> list[Suite]:
    count = None if arguments.generated is None else validate_integer(arguments.generated, "--generated", 1)
    seed = validate_integer(arguments.generated_seed, "--generated-seed", 0)
    configured = generated.build_suite(count, seed, include_validation=arguments.validation_families)
    return [configured if suite is generated.SUITE else suite for suite in SUITES]


def select_suites(all_suites: Sequence[Suite], patterns: Sequence[str], is_audit: bool = False) -> list[Suite]:
    cases = {
        suite.get_case_id(case): case
        for suite in all_suites
        for case in suite.cases
        if case.accepts_implementation or not is_audit
    }
    selected_ids: set[str] = set()
    for pattern in patterns:
        if not (case_ids := {case_id for case_id in cases if _is_selected(case_id, [pattern])}):
            scope = "case of an audit" if is_audit else "case"
            raise InputError(f"No {scope} matches --case {pattern!r}. --list prints the case ids.")
        selected_ids |= case_ids
    suites = (
        replace(suite, cases=tuple(case for case in suite.cases if suite.get_case_id(case) in selected_ids))
        for suite in all_suites
    )
    return [suite for suite in suites if suite.cases]


def _build_command(program: str, arguments: argparse.Namespace, case_id: str | None = None) -> str:
    """Return the command that reruns one case or the whole run, without absolute paths."""
    words = {"required": ["--require-live"], "never": ["--recorded"]}.get(arguments.live_mode, [])
    if arguments.implementation != "loomatch":
        words += ["--implementation", arguments.implementation]
    if case_id is None or case_id.startswith((f"{generated.SUITE.name}/", f"{SUITE_NAME}/")):
        for flag, value in (("--generated", arguments.generated), ("--generated-seed", arguments.generated_seed)):
            words += [flag, str(value)] if value else []
        words += ["--validation-families"] if arguments.validation_families else []
    if case_id and not case_id.startswith(f"{SUITE_NAME}/"):
        return f"{program} {shlex.join([*words, '--case', case_id])}"
    if case_id == f"{SUITE_NAME}/refresh":
        words.append("--refresh")
    if path := arguments.baseline:
        words += ["--baseline", path.name if path.is_absolute() else path.as_posix()]
    if arguments.case:
        words += ["--case", *arguments.case]
    return f"{program} {shlex.join(words)}".rstrip()

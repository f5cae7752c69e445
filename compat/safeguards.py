"""Checks of the run itself: the manifest, the selection, the refresh and the baseline."""

from collections.abc import Iterator, Sequence

from tqdm import tqdm

from loomatch.errors import InputError

from .baseline import Entries, collect_entries, compare_with_baseline
from .comparison import Comparison, Status
from .fixture_store import check_manifest, save_fixture, save_tolerances
from .runner import SLOW_CASE, Json, LiveMode
from .suite import Case, Reference, Suite

SUITE_NAME = "safeguards"


def build_safeguard_suite(
    suites: Sequence[Suite], case_records: Sequence[Json], refresh_results: list[Comparison], baseline: Entries | None
) -> Suite:
    cases = [
        Case("selection", "Selected cases", lambda _: [_check_selection(case_records)]),
        Case("manifest", "Fixtures and tolerances", lambda _: check_manifest(suites)),
    ]
    if refresh_results:
        cases.append(Case("refresh", "Refresh", lambda _: refresh_results))
    if baseline is not None:
        cases.append(Case("baseline", "Baseline", lambda _: _check_baseline(baseline, case_records)))
    return Suite(
        SUITE_NAME,
        "Safeguards",
        Reference("the manifest"),
        None,
        data="The fixtures, their generators and the tolerances; also the baseline, if one is given.",
        method="At least one comparison must run, each hash and tolerance must equal the manifest's, and no "
        "comparison may regress from the baseline.",
        cases=tuple(cases),
    )


def refresh_fixtures(suites: Sequence[Suite], live_mode: LiveMode) -> list[Comparison]:
    """Regenerate the fixture of each suite whose reference is installed, and print the changes."""
    results, refreshed_count = [], 0
    for suite in tqdm(suites, desc="refreshing", unit="suite", disable=None, leave=False):
        if not suite.generate:
            continue
        try:
            if live_mode == "never" and not suite.reference.refresh_only:
                raise ImportError("--recorded disables R.")
            versions = suite.reference.get_versions()
            changes = save_fixture(suite, suite.generate(), versions) or ["unchanged"]
            refreshed_count += 1
        except ImportError as error:
            changes = [f"kept as recorded. {error}"]
        except InputError:
            raise
        except Exception as error:
            changes = [f"FAILED, and kept as recorded. {type(error).__name__}: {error}"]
            results.append(Comparison(f"generator of {suite.name}", "raises no exception", "fail", message=changes[0]))
        tqdm.write("\n".join(f"{suite.name}: {change}" for change in changes))
    for change in save_tolerances():
        refreshed_count += 1
        print(f"tolerances: {change}")
    message = "Nothing was refreshed: no selected suite has both a fixture and an installed reference."
    return [*results, _check_nonzero("refreshed fixtures and tolerances", refreshed_count, message)]


def _check_selection(case_records: Sequence[Json]) -> Comparison:
    cases = (case for case in case_records if case["suite"] != SUITE_NAME)
    executed_count = sum(row["status"] != "skipped" for case in cases for row in case["comparisons"])
    return _check_nonzero("executed comparisons", executed_count, "Every selected comparison was skipped.")


def _check_nonzero(quantity: str, count: int, failure_message: str) -> Comparison:
    status: Status = "pass" if count else "fail"
    return Comparison(quantity, "at least 1", status, count, message=None if count else failure_message)


def _check_baseline(baseline: Entries, case_records: Sequence[Json]) -> Iterator[Comparison]:
    # A case that is slow or lacks a dependency is reported as skipped, so its comparisons do not count as removed.
    skipped_ids = {
        case["id"]
        for case in case_records
        if case["status"] == "skipped" and case["comparisons"][-1]["quantity"] in ("dependencies", SLOW_CASE.quantity)
    }
    current = collect_entries(case_records)
    applicable = {
        key: entry
        for key, entry in baseline.items()
        if (key in current or key[0] not in skipped_ids) and not key[0].startswith(f"{SUITE_NAME}/")
    }
    return compare_with_baseline(applicable, current)

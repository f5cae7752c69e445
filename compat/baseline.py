"""Regression checks against the compat.json of an earlier run."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from loomatch.errors import InputError

from .comparison import Comparison, Mismatch, Status

MAX_GROWTH_FACTOR = 10
# Relative errors below this vary with the processor and the BLAS.
ROUNDING_LEVEL = 1e-12
# A statistical comparison covers the values that were refined or called reliable, so its count varies with rounding.
MIN_STATISTICAL_ERROR, MIN_STATISTICAL_COUNT_FRACTION = 1e-3, 0.9
MAX_LISTED_REGRESSIONS = 30
NUMBER_PATTERN = re.compile(r"\d+(?:\.\d+)?(?:e[-+]?\d+)?")


class Entry(NamedTuple):
    criterion: str
    values: int  # compared or excluded
    max_abs_error: float
    max_rel_error: float
    has_defect_probe: bool


# Keyed by case id and quantity.
type Entries = dict[tuple[str, str], Entry]


def read_baseline(path: Path, implementation_name: str) -> Entries:
    try:
        record = json.loads(path.read_bytes())
        entries, recorded_name = collect_entries(record["cases"]), record.get("run", {}).get("implementation")
    except OSError as error:
        raise InputError(f"Cannot read the baseline {path}: {error.strerror}.") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"The baseline {path} is not a compat.json: {error!r}.") from error
    if (recorded_name := recorded_name or "loomatch") != implementation_name:
        raise InputError(f"The baseline {path} is a run of {recorded_name}, but this run checks {implementation_name}.")
    return entries


def collect_entries(cases: Any) -> Entries:
    return {
        (str(case["id"]), str(row["quantity"])): Entry(
            str(row["criterion"]),
            int(row["values"]) + int(row.get("excluded", 0)),
            float(row["max_abs_error"] or 0),
            float(row["max_rel_error"] or 0),
            row.get("known_defect") is not None,
        )
        for case in cases
        for row in case["comparisons"]
        if int(row["values"])
    }


def compare_with_baseline(baseline: Entries, current: Entries) -> Iterator[Comparison]:
    pairs = {key: (old, current.get(key, old._replace(values=0))) for key, old in baseline.items()}

    def check_rule(quantity: str, criterion: str, field: str, is_broken: Callable[[Entry, Entry], bool]) -> Comparison:
        regressions = tuple(
            Mismatch(": ".join(key), str(getattr(new, field)), str(getattr(old, field)))
            for key, (old, new) in pairs.items()
            if is_broken(old, new) and not _has_defect_status_changed(old, new)
        )
        message = f"Violated by {len(regressions)} of the baseline's {len(pairs)} comparisons for the selected cases."
        status: Status = "fail" if regressions or not pairs else "pass"
        worst = regressions[:MAX_LISTED_REGRESSIONS]
        return Comparison(quantity, criterion, status, len(pairs), message=message, worst=worst)

    yield check_rule("comparisons", "none was removed or has fewer values", "values", _has_fewer_values)
    yield check_rule("tolerances", "none was loosened", "criterion", _is_tolerance_looser)
    growth_criterion = f"none grew {MAX_GROWTH_FACTOR}-fold and past {ROUNDING_LEVEL:g} relative"
    yield check_rule("errors", growth_criterion, "max_abs_error", _has_error_increased)


def _has_defect_status_changed(old: Entry, new: Entry) -> bool:
    """Whether the two runs used versions of R's loo of which only one has the defect that this comparison probes."""
    return new.has_defect_probe and old.criterion.startswith("differs") != new.criterion.startswith("differs")


def _has_fewer_values(old: Entry, new: Entry) -> bool:
    is_statistical = old.criterion.startswith(("at least", "at most")) or old.max_abs_error > MIN_STATISTICAL_ERROR
    return new.values < old.values * (MIN_STATISTICAL_COUNT_FRACTION if is_statistical else 1)


def _is_tolerance_looser(old: Entry, new: Entry) -> bool:
    """A criterion of a different form counts as looser, because the two cannot be ordered."""
    if NUMBER_PATTERN.sub("", old.criterion) != NUMBER_PATTERN.sub("", new.criterion):
        return True
    bounds = zip(NUMBER_PATTERN.findall(old.criterion), NUMBER_PATTERN.findall(new.criterion), strict=False)
    sign = 1 if "≤" in new.criterion or "at most" in new.criterion else -1
    return any(sign * (float(new_bound) - float(old_bound)) > 0 for old_bound, new_bound in bounds)


def _has_error_increased(old: Entry, new: Entry) -> bool:
    """A Monte Carlo error can be arbitrarily small by chance, so only its tolerance limits it."""
    if (bound := NUMBER_PATTERN.search(old.criterion)) and float(bound[0]) > MIN_STATISTICAL_ERROR:
        return False
    return new.max_rel_error > ROUNDING_LEVEL and (
        new.max_abs_error > MAX_GROWTH_FACTOR * old.max_abs_error
        or new.max_rel_error > MAX_GROWTH_FACTOR * old.max_rel_error
    )

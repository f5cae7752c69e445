"""The types that define a case, a suite of cases, and a suite's reference implementation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import distributions
from typing import Any

from .comparison import Comparison

# Arrays by quantity name.
type Quantities = Mapping[str, Any]
# The reference's quantities for a whole suite, by problem name.
type ExpectedValues = Mapping[str, Quantities]
# A row of the suite's informational table in the report: column heading to text. It never affects the verdict.
type InfoRow = dict[str, str]
type CaseResults = Iterable[Comparison | InfoRow]


@dataclass(frozen=True)
class Case:
    """A named check. An exception in `check` fails the case, except `MissingExtraError`, which skips it."""

    name: str
    title: str
    check: Callable[..., CaseResults]  # takes the ExpectedValues of the suite
    # The public options and result fields that `check` compares, separated by spaces. `*` is a wildcard:
    # "kfold(folds) kfold(groups) KfoldPointwise.*".
    covers: str = ""
    # True if `check` takes an `implementation` keyword, and so can audit another library.
    accepts_implementation: bool = False
    # True if it is skipped unless the run has --require-live, or --case selects it.
    is_slow: bool = False


def get_installed_versions(*packages: str) -> dict[str, str]:
    """Return the version of each of `packages` that is installed."""
    return {name: package.version for name in packages if (package := next(iter(distributions(name=name)), None))}


@dataclass(frozen=True)
class Reference:
    """An independent implementation that supplies expected values."""

    name: str
    # Returns the versions of its dependencies, or raises an ImportError with installation instructions.
    get_versions: Callable[[], dict[str, str]] = dict
    # Glob patterns, relative to reference/, of the source files that determine its values.
    sources: tuple[str, ...] = ()
    # True if it is too slow for a normal run, so that only --refresh evaluates it.
    refresh_only: bool = False


@dataclass(frozen=True)
class Suite:
    """Cases that share a reference. `data` and `method` are paragraphs of the report."""

    name: str
    title: str
    reference: Reference
    # Computes the expected values that fixtures/ records. None if the cases compute their own.
    generate: Callable[[], ExpectedValues] | None
    data: str
    method: str
    cases: tuple[Case, ...]
    # The title of the table of the cases' InfoRows.
    info_title: str | None = None
    # The input options of `generate`, as JSON values, for the manifest.
    options: Mapping[str, Any] = field(default_factory=dict)
    # Computes the same values as `generate` at 80 digits. An audit calls it under alternative definitions.
    recompute: Callable[[], ExpectedValues] | None = None

    def get_case_id(self, case: Case) -> str:
        return f"{self.name}/{case.name}"

"""Checks that compare an actual quantity with its expected value."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from loomatch.errors import LoomatchError

from .tolerances import KNOWN_DIFFERENCE, Tolerance, format_bound

MAX_MISMATCHES = 5
type Values = ArrayLike | Sequence[Any]
type Status = Literal["pass", "fail", "skipped"]


@dataclass(frozen=True)
class Mismatch:
    """One element that failed. The values are strings, because JSON has no NaN and some values are names."""

    index: str
    actual: str
    expected: str
    error: float | None = None
    tolerance_used: float | None = None


@dataclass(frozen=True)
class Comparison:
    """The outcome of one check. The field names are the keys of a comparison in compat.json."""

    quantity: str
    criterion: str
    status: Status
    values: int = 0
    max_abs_error: float | None = None
    max_rel_error: float | None = None
    tolerance_used: float | None = None
    message: str | None = None
    worst: tuple[Mismatch, ...] = ()
    excluded: int = 0
    exclusion: str | None = None
    # For a comparison with a known defect of R: whether the probe found the defect in this version of loo.
    known_defect: Literal["present", "absent"] | None = None
    # In an audit: whether an alternative definition explains the difference from the reference.
    difference: Literal["definition", "numerical"] | None = None


def check_close(
    quantity: str,
    actual: Values,
    expected: Values,
    tolerance: Tolerance,
    *,
    nan_exclusion_reason: str | None = None,
) -> Comparison:
    """Check shapes, then the positions of non-finite values, then `tolerance`.

    With `nan_exclusion_reason`, the elements where `expected` is NaN are excluded, and `actual` must be finite there.
    """
    actual, expected = np.atleast_1d(np.asarray(actual, float), np.asarray(expected, float))
    failure = Comparison(quantity, str(tolerance), "fail", values=int((~np.isnan(expected)).sum()))
    if message := _get_shape_error(actual, expected, failure.values):
        return replace(failure, message=message)

    excluded = np.isnan(expected) & (nan_exclusion_reason is not None)
    finite = np.isfinite(actual) & np.isfinite(expected)
    identical = (actual == expected) | (np.isnan(actual) & np.isnan(expected))
    mismatched = np.where(excluded, ~np.isfinite(actual), ~(finite | identical))
    if mismatched.any():
        message = "The positions of NaN or infinite values differ."
        return replace(failure, message=message, worst=_select_mismatches(actual, expected, mismatched))

    magnitude = np.where(finite, np.abs(expected), 0)
    bound = tolerance.absolute + tolerance.relative * np.maximum(magnitude, tolerance.floor)
    with np.errstate(all="ignore"):
        error = np.where(finite, np.abs(actual - expected), 0)
        error_ratio = np.where(error > 0, error / bound, 0)
    exceeded = error > bound
    return replace(
        failure,
        status="fail" if exceeded.any() else "pass",
        max_abs_error=_get_finite_max(error),
        max_rel_error=_get_finite_max(error / np.maximum(magnitude, 1)),
        tolerance_used=_get_finite_max(error_ratio),
        message=f"{exceeded.sum()} of {failure.values} values are out of tolerance." if exceeded.any() else None,
        worst=_select_mismatches(actual, expected, np.where(exceeded, error_ratio, 0), error),
        excluded=int(excluded.sum()),
        exclusion=nan_exclusion_reason if excluded.any() else None,
    )


def check_equal(
    quantity: str, actual: Values, expected: Values, failure_message: str = "The values differ."
) -> Comparison:
    """Check exact equality, for names, counts and flags."""
    actual, expected = np.atleast_1d(actual, expected)
    failure = Comparison(quantity, "equal", "fail", values=expected.size)
    if message := _get_shape_error(actual, expected, expected.size):
        return replace(failure, message=message)
    if (mismatched := actual != expected).any():
        return replace(failure, message=failure_message, worst=_select_mismatches(actual, expected, mismatched))
    return replace(failure, status="pass")


def check_different(quantity: str, actual: Values, expected: Values) -> Comparison:
    """Check that a known difference is present in every element, and that `actual` is not NaN."""
    actual, expected = np.atleast_1d(np.asarray(actual, float), np.asarray(expected, float))
    criterion = f"differs by more than {format_bound(KNOWN_DIFFERENCE)}, as documented"
    failure = Comparison(quantity, criterion, "fail", values=expected.size)
    if message := _get_shape_error(actual, expected, expected.size):
        return replace(failure, message=message)
    if (is_nan := np.isnan(actual)).any():
        return replace(failure, message="The actual value is NaN.", worst=_select_mismatches(actual, expected, is_nan))
    with np.errstate(invalid="ignore"):
        difference = np.where(actual == expected, 0, np.abs(actual - expected))
    failure = replace(failure, max_abs_error=_get_finite_max(difference))
    if (absent := difference <= KNOWN_DIFFERENCE).any():
        return replace(failure, message="The difference is absent.", worst=_select_mismatches(actual, expected, absent))
    return replace(failure, status="pass")


def check_known_defect(
    quantity: str, actual: Values, expected: Values, tolerance: Tolerance, *, is_present: bool
) -> Comparison:
    """Check that `actual` differs from R's value if R has the defect, and agrees with it otherwise."""
    if is_present:
        return replace(check_different(quantity, actual, expected), known_defect="present")
    return replace(check_close(quantity, actual, expected, tolerance), known_defect="absent")


def check_raises(quantity: str, function: Callable[[], object], fragment: str = "") -> Comparison:
    """Check that `function` rejects its input with a `LoomatchError` whose message contains `fragment`."""
    try:
        function()
    except LoomatchError as error:
        return check_text(quantity, str(error), fragment)
    return check_equal(quantity, "no error", f"LoomatchError {fragment}".strip(), "The invalid input was accepted.")


def check_text(quantity: str, text: str, *fragments: str, absent: Sequence[str] = ()) -> Comparison:
    """Check that `text` contains each of `fragments` and none of `absent`, with each run of whitespace as one space."""
    text = " ".join(text.split())
    actual = [each if each in text else text for each in fragments] + [each * (each in text) for each in absent]
    return check_equal(quantity, actual, [*fragments, *[""] * len(absent)], "The text differs.")


def check_at_most(quantity: str, actual: Values, limit: float) -> Comparison:
    """Check an upper bound, such as a budget of model evaluations."""
    values = np.atleast_1d(np.asarray(actual, float))
    status: Status = "pass" if values.size and (values <= limit).all() else "fail"
    message = f"The maximum is {values.max(initial=-np.inf):.7g}."
    return Comparison(quantity, f"at most {limit:g}", status, values.size, message=message)


def check_pass_rate(quantity: str, successes: NDArray[np.bool_], min_fraction: float) -> Comparison:
    """Check a statistical condition, which must hold for at least `min_fraction` of the elements."""
    success_count, total = int(successes.sum()), successes.size
    status: Status = "pass" if total and success_count >= min_fraction * total else "fail"
    message = f"True for {success_count} of {total} values."
    return Comparison(quantity, f"at least {min_fraction:.0%}", status, total, message=message)


def _get_shape_error(actual: NDArray[Any], expected: NDArray[Any], value_count: int) -> str | None:
    if actual.shape != expected.shape:
        return f"The shapes differ: actual {actual.shape}, expected {expected.shape}."
    return None if value_count else "There are no values to compare."


def _get_finite_max(values: NDArray[Any]) -> float | None:
    return float(values.max()) if np.isfinite(values).all() else None


def _select_mismatches(
    actual: NDArray[Any], expected: NDArray[Any], severity: NDArray[Any], error: NDArray[Any] | None = None
) -> tuple[Mismatch, ...]:
    """Return the elements of highest nonzero `severity`, which with `error` is the error over its bound."""
    order = np.argsort(-severity.astype(float), axis=None, kind="stable")[:MAX_MISMATCHES]
    indices = [np.unravel_index(flat_index, actual.shape) for flat_index in order if severity.flat[flat_index]]
    return tuple(
        Mismatch(
            ", ".join(map(str, index)),
            str(actual[index]),
            str(expected[index]),
            None if error is None else _get_finite_max(error[index]),
            None if error is None else _get_finite_max(severity[index]),
        )
        for index in indices
    )

"""Evaluate derived likelihood terms, and the posterior density without some of them."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ModelError
from ..protocol import Density, Evaluation
from .layout import Layout
from .runtime import Program, ProgramSource

# A subset program costs one build, which is repaid only if it omits many terms.
_MIN_OMITTED_TERMS, _MAX_SUBSET_FRACTION = 32, 0.25
_MIN_LARGE_BATCH_ROWS = 1024  # from this many points, twice that fraction repays it
_CACHED_PROGRAM_COUNT = 16
# From this many statement executions, unrolling them takes longer than evaluating a few terms separately.
_MIN_SLOW_BUILD_CALLS, _MAX_SUBTRACTED_TERMS = 256, 16
_MAX_SUBTRACTED_MAGNITUDE = 1e10  # beyond it, a difference has lost its precision
# Solvers adapt their steps to the sensitivities too, so the model block and generated quantities differ slightly.
_SOLVER_CALL = re.compile(r"\b(integrate_|ode_|dae|algebra_solver|solve_)\w*\s*\(")
_ABSOLUTE_TOLERANCE, _RELATIVE_TOLERANCE, _SOLVER_RELATIVE_TOLERANCE = 1e-6, 1e-9, 1e-3


@dataclass(frozen=True)
class ShiftedDensity:
    program: Program
    offset: float

    def log_prob(self, points: Floats) -> Evaluation:
        values, error = self.program.log_prob(points)
        return Evaluation(values + self.offset, error)

    def gradient(self, points: Floats) -> Evaluation:
        return self.program.gradient(points)


@dataclass(frozen=True)
class SubtractedDensity:
    """The posterior density minus a few terms. The program without them is built only if a point needs it."""

    terms: Terms
    excluded: Ints
    joint: Program
    constant: float

    def log_prob(self, points: Floats) -> Evaluation:
        values, rows = _subtract_rows(self.terms.original.log_prob(points), self.joint.log_prob(points))
        values -= self.constant
        return self._repair_rows(values, rows, lambda density: density.log_prob(points[rows]))

    def gradient(self, points: Floats) -> Evaluation:
        values, rows = _subtract_rows(self.terms.original.gradient(points), self.joint.gradient(points))
        return self._repair_rows(values, rows, lambda density: density.gradient(points[rows]))

    @cached_property
    def _exact(self) -> ShiftedDensity:
        return self.terms.build_excluded_density(self.excluded, self.constant)

    def _repair_rows(self, values: Floats, rows: Ints, evaluate: Callable[[ShiftedDensity], Evaluation]) -> Evaluation:
        error = None
        if rows.size:
            try:
                values[rows], error = evaluate(self._exact)
            except ModelError as build_error:
                values[rows], error = np.nan, str(build_error)
        return Evaluation(values, error)


@np.errstate(invalid="ignore")
def _subtract_rows(total: Evaluation, part: Evaluation) -> tuple[Floats, Ints]:
    """Return the difference, and the rows at which it is undefined or imprecise."""
    is_valid = (np.abs(part.values) < _MAX_SUBTRACTED_MAGNITUDE) & ~np.isnan(total.values)
    return total.values - part.values, np.flatnonzero(~is_valid.reshape(len(is_valid), -1).all(axis=1))


@dataclass
class Terms:
    """The derived terms. Each program built for a subset is verified at the reference `points`.

    Each of the `_codes` fields lists equivalent programs, the fastest first.
    """

    source: ProgramSource
    layout: Layout
    original: Program
    program: Program  # computes all the terms
    subset_codes: tuple[str, ...]
    joint_codes: tuple[str, ...]
    density_codes: tuple[str, ...]
    is_conditional: Bools
    points: Floats
    reference_terms: Floats
    reference_log_prob: Floats

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_call_cached"}

    @cached_property
    def _call_cached(self) -> Callable[..., Any]:
        """Call an unbound method on term indices, which are passed as bytes to be hashable."""
        return lru_cache(_CACHED_PROGRAM_COUNT)(
            lambda method, key, *options: method(self, np.frombuffer(key, np.intp), *options)
        )

    def is_small_subset(self, term_count: int, row_count: int) -> bool:
        total, max_fraction = (
            len(self.is_conditional),
            _MAX_SUBSET_FRACTION * (1 + (row_count >= _MIN_LARGE_BATCH_ROWS)),
        )
        return total - term_count >= _MIN_OMITTED_TERMS and term_count <= max_fraction * total

    def evaluate_terms(self, points: Floats, terms: Ints) -> Evaluation:
        """Evaluate the sorted `terms` at each point."""
        program = (
            self._get_subset_program(terms, is_joint=False) if self.is_small_subset(terms.size, len(points)) else None
        )
        return program.evaluate_generated(points) if program else self.program.evaluate_generated(points, terms)

    def evaluate_joint(self, points: Floats, terms: Ints) -> Evaluation:
        """Evaluate the log density of the sorted `terms`' outcomes, conditional on all the others."""
        block = terms[self.is_conditional[terms]]
        if block.size < 2:
            is_small = terms.size <= _MAX_SUBSET_FRACTION * len(self.is_conditional)
            if is_small and (program := self._get_subset_program(terms, is_joint=True)):
                return program.log_prob(points)
            values, error = self.evaluate_terms(points, terms)
            return Evaluation(values.sum(axis=1), error)
        total, error = self._get_density_program(block[:0]).log_prob(points)
        marginal, marginal_error = self._get_density_program(block).log_prob(points)
        others = np.setdiff1d(terms, block)
        remainder = self.evaluate_joint(points, others) if others.size else Evaluation(np.zeros(len(points)))
        with np.errstate(invalid="ignore"):
            return Evaluation(total - marginal + remainder.values, error or marginal_error or remainder.error)

    def exclude_terms(self, terms: Ints, constant: float) -> Density:
        """Return `log_prob - joint - constant`, defined wherever the other terms are, or raise `ModelError`."""
        is_build_slow = self.layout.call_count >= _MIN_SLOW_BUILD_CALLS and terms.size <= _MAX_SUBTRACTED_TERMS
        if is_build_slow and (joint := self._get_subset_program(terms, is_joint=True)):
            return SubtractedDensity(self, terms, joint, constant)
        return self.build_excluded_density(terms, constant)

    def build_excluded_density(self, terms: Ints, constant: float = 0.0) -> ShiftedDensity:
        """Build and verify the program without the sorted `terms`."""
        if self.is_conditional[terms].sum() < 2:
            joint = self.reference_terms[:, terms].sum(axis=1)
        else:
            joint = self.evaluate_joint(self.points, terms).values
        expected = self.reference_log_prob - joint - constant
        for code in self.density_codes:
            try:
                program = self._build_density_program(terms, code)
            except ModelError:
                if code == self.density_codes[-1]:
                    raise
                continue
            differences = expected - program.log_prob(self.points).values
            if self.is_within_tolerance(differences - differences[0]):
                return ShiftedDensity(program, float(differences[0]))
        raise ModelError("The derived terms and the remaining statements do not add up to the program's log density.")

    def is_within_tolerance(self, differences: Floats) -> bool:
        magnitude = np.abs(self.reference_log_prob).max() + np.abs(self.reference_terms).sum(axis=1).max()
        tolerance = _SOLVER_RELATIVE_TOLERANCE if _SOLVER_CALL.search(self.source.code) else _RELATIVE_TOLERANCE
        return bool((np.abs(differences) <= _ABSOLUTE_TOLERANCE + tolerance * magnitude).all())

    def _get_subset_program(self, terms: Ints, *, is_joint: bool) -> Program | None:
        # Conditionals share a matrix inversion, which dominates their cost.
        if not terms.size or self.is_conditional[terms].any():
            return None
        program: Program | None = self._call_cached(Terms._build_subset_program, terms.tobytes(), is_joint)
        return program

    def _build_subset_program(self, terms: Ints, is_joint: bool) -> Program | None:
        expected = self.reference_terms[:, terms].sum(axis=1) if is_joint else self.reference_terms[:, terms]
        for code in self.joint_codes if is_joint else self.subset_codes:
            with suppress(ModelError):
                program = self.source.build_program(code, self.layout.build_selection(terms))
                actual = program.log_prob(self.points).values if is_joint else program.compute_outputs(self.points)
                if np.allclose(actual, expected, rtol=1e-9, atol=1e-11):
                    return program
        return None

    def _build_density_program(self, excluded: Ints, code: str) -> Program:
        retained = np.delete(np.arange(len(self.is_conditional)), excluded)
        return self.source.build_program(code, self.layout.build_selection(retained))

    def _get_density_program(self, excluded: Ints) -> Program:
        program: Program = self._call_cached(Terms._build_density_program, excluded.tobytes(), self.density_codes[-1])
        return program

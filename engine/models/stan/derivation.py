"""Derive the pointwise likelihood from a program's model block, and verify it against the program's density."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Floats, Ints
from ...errors import ModelError
from .dataflow import Dataflow
from .generation import DensityGenerator, JointGenerator, SubsetGenerator, TermGenerator
from .increments import Analysis, collect_increments
from .layout import compute_layout
from .runtime import Program, ProgramSource
from .sites import Site, build_sites
from .syntax import parse_program
from .terms import Terms

_REFERENCE_POINT_COUNT = 8


@dataclass(frozen=True)
class Derivation:
    analysis: Analysis
    sites: list[Site]
    terms: Terms

    def generate_program(self, padding_count: int = 0) -> str:
        """Return the program with the terms, followed by `padding_count` zeros, as its generated quantity."""
        return TermGenerator(self.analysis, self.sites).generate_program(len(self.terms.layout.sites) + padding_count)

    def get_sites(self, terms: Ints) -> list[Site]:
        """Return the sites that produce `terms`, in execution order."""
        return [self.sites[index] for index in dict.fromkeys(self.terms.layout.sites[terms].tolist())]

    @property
    def observed_terms(self) -> Ints:
        return np.flatnonzero(self.terms.layout.is_observed)

    @cached_property
    def outcome_terms(self) -> dict[str, Ints]:
        """The observed terms of each outcome, by name and in execution order."""
        terms = self.observed_terms
        names = np.array([site.name for site in self.sites])[self.terms.layout.sites[terms]]
        return {name: terms[names == name] for name in dict.fromkeys(names.tolist())}

    def get_error_message(self, terms: Ints) -> str | None:
        return next((site.error_message for site in self.get_sites(terms) if site.error_message), None)


@contextmanager
def convert_analysis_errors() -> Iterator[None]:
    """Report code that the analysis does not model as a `ModelError`, from which callers can recover."""
    try:
        yield
    except (LookupError, ValueError, RecursionError) as error:
        raise ModelError(f"The program uses a construct that the analysis does not support ({error!r}).") from error


@convert_analysis_errors()
def analyze_program(source: ProgramSource) -> Analysis:
    blocks = parse_program(source.code)
    # Derived programs replace this block, so its names must not count as used.
    flow = Dataflow({name: statements for name, statements in blocks.items() if name != "generated quantities"})
    return Analysis(source, blocks, flow, collect_increments(blocks.get("model", ()), flow))


@convert_analysis_errors()
def derive_terms(analysis: Analysis, program: Program, candidates: Floats) -> Derivation:
    """Derive the terms of `program`, and verify them at those `candidates` where its density is finite."""
    candidates = select_evenly_spaced(candidates, 4 * _REFERENCE_POINT_COUNT)
    log_prob, error = program.log_prob(candidates)
    rows = select_evenly_spaced(np.flatnonzero(np.isfinite(log_prob)), _REFERENCE_POINT_COUNT)
    if rows.size < 2:
        raise ModelError(f"The program's log density is not finite at the points that verify the terms. {error or ''}")
    points, log_prob = candidates[rows], log_prob[rows]

    sites = build_sites(analysis.increments, analysis.flow, slice_functions=False)
    derivation = _derive_from_sites(analysis, sites, program, points, log_prob)
    sliced_sites = build_sites(analysis.increments, analysis.flow, slice_functions=True)
    if not any(site.vector_form and site.vector_form.is_sliced for site in sliced_sites):
        return derivation
    try:
        sliced = _derive_from_sites(analysis, sliced_sites, program, points, log_prob)
    except ModelError:
        return derivation
    # The slices must also reproduce the constants, which the verification against the density cannot detect.
    differences = sliced.terms.reference_terms.sum(axis=1) - derivation.terms.reference_terms.sum(axis=1)
    return sliced if sliced.terms.is_within_tolerance(differences) else derivation


def select_evenly_spaced[T: np.generic](rows: NDArray[T], count: int) -> NDArray[T]:
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(np.intp)]


def _derive_from_sites(
    analysis: Analysis, sites: list[Site], original: Program, points: Floats, log_prob: Floats
) -> Derivation:
    layout = compute_layout(analysis, sites, points[[0, -1]])
    program = analysis.source.build_program(TermGenerator(analysis, sites).generate_program(len(layout.sites)))
    # In the model block, stanli does not unroll a loop that branches on parameters.
    has_joint_program = not any(site.branches_on_parameters for site in sites)
    is_conditional = np.array([bool(site.vector_form and site.vector_form.is_conditional) for site in sites])
    terms = Terms(
        analysis.source,
        layout,
        original,
        program,
        SubsetGenerator(analysis, sites).generate_variants(),
        JointGenerator(analysis, sites).generate_variants() if has_joint_program else (),
        DensityGenerator(analysis, sites).generate_variants(),
        is_conditional[layout.sites],
        points,
        program.compute_outputs(points),
        log_prob,
    )
    # Conditionals do not add up, so only one of them can be verified along with all the other terms.
    verified = np.union1d(np.flatnonzero(~terms.is_conditional), np.flatnonzero(terms.is_conditional)[-1:])
    try:
        terms.build_excluded_density(verified)
    except ModelError as error:
        raise ModelError(f"The likelihood appears to be {sites[0].primary.quotation}. {error}") from error
    return Derivation(analysis, sites, terms)


def build_derivation_error(reason: str, outcome: str = "y") -> ModelError:
    return ModelError(
        f"The Stan program has no log_lik, and none can be derived from its model block. {reason} Add the log density "
        f"of each observation given the parameters and all the other observations, with its constants:\n"
        f"  generated quantities {{\n"
        f"    vector[size({outcome})] log_lik;\n"
        f"    for (n in 1:size({outcome})) log_lik[n] = normal_lpdf({outcome}[n] | mu[n], sigma);  // your density\n"
        f"  }}\n"
        "For a hidden Markov model, those conditionals come from the forward-backward algorithm. Pass the new program "
        "to stan_model: there is no need to refit."
    )


def derive_program(source: ProgramSource) -> str:
    """Return the Stan program with the derived terms as its only generated quantity."""
    program = source.build_program(source.code)
    points = np.random.default_rng(0).normal(0, 0.3, (4 * _REFERENCE_POINT_COUNT, program.model.param_unc_num()))
    try:
        derivation = derive_terms(analyze_program(source), program, points)
    except ModelError as error:
        raise build_derivation_error(str(error)) from error
    if reason := derivation.get_error_message(derivation.observed_terms):
        raise build_derivation_error(reason, next(iter(derivation.outcome_terms)))
    return derivation.generate_program()

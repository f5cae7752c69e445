"""Find out at run time how many terms there are, and each term's site, outcome value and indices."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Ints
from ...errors import ModelError
from .generation import COUNTERS, TermGenerator
from .increments import Analysis, Increment, Role
from .rewriting import format_braces, format_program
from .sites import Site
from .syntax import Node, strip_parentheses
from .vectorization import VectorForm

_MAX_LABEL_INDICES = 4
_FIELD_COUNT = 3 + _MAX_LABEL_INDICES
_UNKNOWN = "not_a_number()"


@dataclass(frozen=True)
class Layout:
    """Arrays with one row per term, in execution order."""

    call_count: int
    sites: Ints  # indices into the list of sites
    calls: Ints  # the site execution that produces the term, from 0
    outcomes: Floats  # NaN if the outcome is not a known scalar
    indices: Ints  # the outcome's Stan indices, padded with 0
    is_observed: Bools  # False for an imputed element, whose density is a prior

    def build_selection(self, terms: Ints) -> dict[str, object]:
        """Return the data that selects the sorted `terms` in a subset program."""
        calls = self.calls[terms]
        return {
            "loomatch_call_count": self.call_count,
            "loomatch_size": len(terms),
            "loomatch_counts": np.bincount(calls, minlength=self.call_count).tolist(),
            "loomatch_calls": calls.tolist(),
            "loomatch_elements": (terms - self.calls.searchsorted(calls) + 1).tolist(),
        }


def compute_layout(analysis: Analysis, sites: list[Site], points: Floats) -> Layout:
    source, code = analysis.source, LayoutGenerator(analysis, sites).generate_layout_program()
    counts = source.build_program(code, {"loomatch_size": 0}).compute_outputs(points)
    call_count, term_count = counts[0].astype(int).tolist()
    if (counts != counts[0]).any():
        raise ModelError("The number of likelihood terms depends on the parameters.")
    if not term_count:
        raise ModelError("With this data, the model block executes no likelihood statement.")
    outputs = source.build_program(code, {"loomatch_size": term_count}).compute_outputs(points)
    fields = outputs[:, 2:].reshape(len(points), term_count, _FIELD_COUNT).mT
    site_indices, calls, outcomes, *indices = fields[0]
    is_constant = (fields[:, 2] == outcomes).all(axis=0)
    is_imputed = np.array([site.primary.role is Role.IMPUTED for site in sites])[site_indices.astype(int)]
    return Layout(
        call_count,
        site_indices.astype(np.intp),
        calls.astype(np.intp) - 1,
        np.where(is_constant, outcomes, np.nan),
        np.column_stack(indices).astype(np.intp),
        is_constant | ~is_imputed,
    )


class LayoutGenerator(TermGenerator):
    """Outputs the numbers of calls and terms and, unless `loomatch_size` is 0, the fields of each term."""

    def generate_layout_program(self) -> str:
        # stanli's build is quadratic in the number of assignments if the vector is constant, or if there are several.
        size = f"{_FIELD_COUNT} * loomatch_size"
        lines = [*COUNTERS, f"vector[{size}] loomatch_fields = rep_vector(0 * uniform_rng(0, 1), {size});"]
        lines += format_braces("", self.format_model_block())
        return format_program(self.blocks, {"model": [], "generated quantities": lines}, ["int loomatch_size;"])

    def format_vector_site(self, site: Site, form: VectorForm) -> list[str]:
        return ["loomatch_call += 1;", *super().format_vector_site(site, form)]

    def format_elements(self, site: Site, form: VectorForm) -> list[str]:
        primary = site.primary
        has_variate = primary.density is not None
        value = primary.variate.text if has_variate and self.flow.get_rank(primary.variate) == 1 else _UNKNOWN
        fields = self._format_fields(site, primary, value, has_indices=has_variate)
        rows = ", ".join(f"loomatch_gather({field}, loomatch_index)'" for field in fields)
        return _assign_fields("loomatch_offset", "loomatch_offset + loomatch_count", f"to_vector([{rows}])")

    def format_scalar_site(self, site: Site, body: list[str]) -> list[str]:
        lines = ["loomatch_call += 1;", *super().format_scalar_site(site, [])]
        if site.branches_on_parameters:
            lines += self._format_scalar_fields(site, site.increments[0])
        return lines + body

    def format_accumulation(self, site: Site, increment: Increment) -> list[str]:
        return [] if site.branches_on_parameters else self._format_scalar_fields(site, increment)

    def _format_scalar_fields(self, site: Site, increment: Increment) -> list[str]:
        primary, scope = site.primary, self.flow.scopes[increment.statement]
        has_locals = increment is primary and not site.branches_on_parameters

        def is_visible(expression: Node) -> bool:
            """Whether `expression`, which `primary` depends on, has the same value where the fields are assigned."""
            variables = [self.flow.variables[node] for node in expression.iter_nodes("reference")]
            return all(scope.get(item.name) is item and (has_locals or item.block != "model") for item in variables)

        has_value = primary.role is not Role.RESIDUAL and self.flow.is_scalar(primary.variate)
        value = primary.variate.text if has_value and is_visible(primary.variate) else _UNKNOWN
        fields = self._format_fields(site, primary, value, has_indices=is_visible(self._get_label_reference(primary)))
        return _assign_fields("loomatch_offset - 1", "loomatch_offset", f"[{', '.join(fields)}]'")

    def _get_label_reference(self, primary: Increment) -> Node:
        variate = strip_parentheses(primary.variate)
        is_mixed = primary.role is not Role.OBSERVED and variate.kind == "reference"
        return variate if is_mixed else primary.outcome

    def _format_fields(self, site: Site, primary: Increment, value: str, *, has_indices: bool) -> list[str]:
        indices = self._format_indices(self._get_label_reference(primary), site) if has_indices else []
        return [str(self.sites.index(site)), "loomatch_call", value, *indices, *"0" * _MAX_LABEL_INDICES][:_FIELD_COUNT]

    def _format_indices(self, reference: Node, site: Site) -> list[str]:
        """Return the indices of the term in the referenced variable, or none if they are not known."""
        indices = [index for bracket in reference.children[1:] for index in bracket.children]
        sliced = [index for index in indices if not self.flow.is_scalar(index)]
        form = site.vector_form
        if form is None:
            return [] if sliced else [index.text for index in indices]
        is_direct = reference is strip_parentheses(site.primary.variate)
        if not is_direct or len(sliced) > 1 or (sliced and sliced[0] not in reference.children[-1].children):
            return []
        elements = f"linspaced_vector({form.size}, 1, {form.size})"

        def format_index(index: Node) -> str:
            if index.kind == "range":
                return f"({index.children[0] or 1}) - 1 + {elements}"
            return index.text or elements

        return [*map(format_index, indices), *([] if sliced else [elements])]


def _assign_fields(start: str, stop: str, value: str) -> list[str]:
    """Assign the fields of the terms `start + 1` to `stop`."""
    assignment = f"loomatch_fields[{_FIELD_COUNT} * ({start}) + 1:{_FIELD_COUNT} * ({stop})] = {value};"
    return format_braces("if (loomatch_size > 0)", [assignment])

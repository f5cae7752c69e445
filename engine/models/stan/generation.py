"""Generate the derived Stan programs.

All of them run the model block and number the executions of its sites in `loomatch_call`. Those that evaluate a
subset read it as data: the number of selected terms of each execution, and the execution and element of each.
stanli unrolls loops and resolves conditions on data when it builds a model, so unselected terms cost nothing later.
"""

from abc import ABC, abstractmethod

from .increments import Analysis, Increment
from .rewriting import (
    format_body,
    format_braces,
    format_loop_header,
    format_program,
    format_statements,
    normalize_densities,
)
from .sites import Site
from .syntax import Node
from .vectorization import FOR_EACH_SELECTED, VectorForm

# stanli fails to unroll some loops if stanc has propagated a literal 0 into them.
COUNTERS = ["int loomatch_call = min(0, loomatch_size);", "int loomatch_offset = min(0, loomatch_size);"]
SELECTION_DATA = [
    "int loomatch_call_count, loomatch_size;",
    "array[loomatch_call_count] int loomatch_counts;",
    "array[loomatch_size] int loomatch_calls, loomatch_elements;",
]


class Generator(ABC):
    """Rewrites the model block. Subclasses define the code of each kind of site."""

    output_name = "loomatch_terms"

    def __init__(self, analysis: Analysis, sites: list[Site]) -> None:
        self.blocks, self.flow, self.increments, self.sites = analysis.blocks, analysis.flow, analysis.increments, sites
        self.site_by_increment = {increment: site for site in sites for increment in site.increments}

    def format_model_block(self) -> list[str]:
        return format_statements(self.blocks.get("model", ()), self._replace_statement)

    def _replace_statement(self, statement: Node) -> list[str] | None:
        for site in self.sites:
            if site.root is statement:
                return self.format_loop_site(
                    site, statement, format_body(statement.children[-1], self._replace_statement)
                )
        increments = [increment for increment in self.increments if increment.statement is statement]
        return [line for increment in increments for line in self._replace_increment(increment)] if increments else None

    def _replace_increment(self, increment: Increment) -> list[str]:
        site = self.site_by_increment.get(increment)
        if site is None:
            return self.format_prior(increment)
        if site.vector_form:
            is_first = site.root is increment
            return format_braces("", self.format_vector_site(site, site.vector_form)) if is_first else []
        lines = self.format_member(site, increment)
        return format_braces("", self.format_scalar_site(site, lines)) if site.root is increment else lines

    def format_loop_site(self, site: Site, loop: Node, body: list[str]) -> list[str]:
        return format_braces(format_loop_header(loop), self.format_scalar_site(site, body))

    def format_prior(self, increment: Increment) -> list[str]:
        return []

    def format_elements(self, site: Site, form: VectorForm) -> list[str]:
        """Return the code for the selected elements of a vector site."""
        assignment = f"{self.output_name}[loomatch_offset + loomatch_k] = {form.term};"
        return [*form.declarations, f"{FOR_EACH_SELECTED} {assignment}"]

    def format_accumulation(self, site: Site, increment: Increment) -> list[str]:
        """Return the code that adds `increment` to the current term."""
        operator = "=" if _has_one_summand(site) else "+="  # stanli evaluates plain assignment twice as fast
        return [f"{self.output_name}[loomatch_offset] {operator} {increment.format_value()};"]

    @abstractmethod
    def format_vector_site(self, site: Site, form: VectorForm) -> list[str]: ...

    @abstractmethod
    def format_scalar_site(self, site: Site, body: list[str]) -> list[str]:
        """Wrap the `body` that computes one term."""

    @abstractmethod
    def format_member(self, site: Site, increment: Increment) -> list[str]:
        """Return the code for one increment of a scalar site."""


class TermGenerator(Generator):
    """Computes every term in generated quantities, with the original data."""

    def generate_program(self, term_count: int) -> str:
        if not any(variable.name == "log_lik" for variable in self.flow.variables.values()):
            self.output_name = "log_lik"
        counter = f"int loomatch_offset = min(0, rows({self.output_name}));"  # not a literal, like COUNTERS
        lines = format_output(self.output_name, term_count, [counter, *self.format_model_block()])
        return format_program(self.blocks, {"generated quantities": lines})

    def format_vector_site(self, site: Site, form: VectorForm) -> list[str]:
        lines = ["array[loomatch_count] int loomatch_index = linspaced_int_array(loomatch_count, 1, loomatch_count);"]
        lines += [*self.format_elements(site, form), "loomatch_offset += loomatch_count;"]
        return [f"int loomatch_count = {form.size};", *format_braces("if (loomatch_count > 0)", lines)]

    def format_scalar_site(self, site: Site, body: list[str]) -> list[str]:
        # An iteration that executes no increment has no term. If a parameter decides that, every iteration has one.
        if site.branches_on_parameters:
            return ["loomatch_offset += 1;", *body]
        return body if _has_one_summand(site) else ["int loomatch_is_new = 1;", *body]

    def format_member(self, site: Site, increment: Increment) -> list[str]:
        lines = self.format_accumulation(site, increment)
        if site.branches_on_parameters:
            return lines
        if _has_one_summand(site):
            return ["loomatch_offset += 1;", *lines]
        return ["loomatch_offset += loomatch_is_new; loomatch_is_new = 0;", *lines]


class SubsetGenerator(Generator):
    """Computes the selected terms in generated quantities.

    With `skip_iterations`, it omits the whole loop body of an unselected term. That is valid unless later code reads
    a variable that the body assigns, so the caller must verify the result.
    """

    skip_iterations = False

    def generate_program(self) -> str:
        lines = format_output(self.output_name, "loomatch_size", COUNTERS + self.format_model_block())
        return format_program(self.blocks, {"model": [], "generated quantities": lines}, SELECTION_DATA)

    def generate_variants(self) -> tuple[str, ...]:
        """Return the program with `skip_iterations`, if that has an effect, followed by the exact program."""
        exact_code = self.generate_program()
        self.skip_iterations = True
        has_loop_site = any(site.root is not site.increments[0] for site in self.sites)
        return (self.generate_program(), exact_code) if has_loop_site else (exact_code,)

    def format_vector_site(self, site: Site, form: VectorForm) -> list[str]:
        lines = [
            "array[loomatch_count] int loomatch_index =",
            "  segment(loomatch_elements, loomatch_offset + 1, loomatch_count);",
            *self.format_elements(site, form),
            "loomatch_offset += loomatch_count;",
        ]
        prologue = ["int loomatch_count = loomatch_counts[loomatch_call + 1];", "loomatch_call += 1;"]
        return prologue + format_braces("if (loomatch_count > 0)", lines)

    def can_skip_body(self, site: Site) -> bool:
        return self.skip_iterations

    def format_loop_site(self, site: Site, loop: Node, body: list[str]) -> list[str]:
        """Iterate over the selected terms alone, because unrolling the others would dominate the build time."""
        if not self.can_skip_body(site) or loop.kind != "for" or loop.children[1].kind != "range":
            return super().format_loop_site(site, loop, body)
        name, (first, last) = loop.children[0], loop.children[1].children
        prologue = [
            f"int loomatch_length = max(({last}) - ({first}) + 1, 0);",
            "int loomatch_count = sum(segment(loomatch_counts, loomatch_call + 1, loomatch_length));",
        ]
        # stanli compiles generated quantities only if a counter indexes data before it is incremented.
        index = f"int {name} = ({first}) + loomatch_calls[loomatch_offset + 1] - loomatch_call;"
        lines = format_braces("for (loomatch_iteration in 1:loomatch_count)", [index, "loomatch_offset += 1;", *body])
        return format_braces("", [*prologue, *lines, "loomatch_call += loomatch_length;"])

    def format_scalar_site(self, site: Site, body: list[str]) -> list[str]:
        prologue = ["int loomatch_is_selected = loomatch_counts[loomatch_call + 1];", "loomatch_call += 1;"]
        prologue.append("loomatch_offset += loomatch_is_selected;")
        return prologue + (_guard_by_selection(body) if self.can_skip_body(site) else body)

    def format_member(self, site: Site, increment: Increment) -> list[str]:
        lines = self.format_accumulation(site, increment)
        return lines if self.can_skip_body(site) else _guard_by_selection(lines)


class JointGenerator(SubsetGenerator):
    """Defines the sum of the selected terms as the log density, which stanli calls 4 times as fast as an output."""

    def generate_program(self) -> str:
        lines = ["target += -target();", *COUNTERS, *self.format_model_block()]  # the first line cancels the Jacobian
        lines = normalize_densities(lines)
        return format_program(self.blocks, {"model": lines, "generated quantities": []}, SELECTION_DATA)

    def format_elements(self, site: Site, form: VectorForm) -> list[str]:
        return [*form.declarations, f"{FOR_EACH_SELECTED} target += {form.term};"]

    def format_accumulation(self, site: Site, increment: Increment) -> list[str]:
        return [f"target += {increment.format_value()};"]


class DensityGenerator(SubsetGenerator):
    """Defines the density of the prior and the selected terms, up to a constant."""

    def generate_program(self) -> str:
        lines = COUNTERS + self.format_model_block()
        return format_program(self.blocks, {"model": lines, "generated quantities": []}, SELECTION_DATA)

    def format_prior(self, increment: Increment) -> list[str]:
        if increment.statement.kind != "assignment":
            return [increment.statement.text]
        return [f"target += {'-' * increment.is_negative}({increment.expression});"]

    def format_elements(self, site: Site, form: VectorForm) -> list[str]:
        return [form.statement]

    def can_skip_body(self, site: Site) -> bool:
        has_prior = any(site.root in other.loops and other not in site.increments for other in self.increments)
        return self.skip_iterations and not has_prior

    def format_accumulation(self, site: Site, increment: Increment) -> list[str]:
        return self.format_prior(increment)


def generate_total_program(analysis: Analysis) -> str:
    """Return a program that computes the total of each increment in generated quantities."""

    def accumulate_totals(statement: Node) -> list[str] | None:
        lines = [
            "" if increment.has_side_effect else f"loomatch_terms[{number}] += {increment.format_value()};"
            for number, increment in enumerate(analysis.increments, 1)
            if increment.statement is statement
        ]
        return lines or None

    body = format_statements(analysis.blocks.get("model", ()), accumulate_totals)
    lines = format_output("loomatch_terms", len(analysis.increments), body)
    return format_program(analysis.blocks, {"model": [], "generated quantities": lines})


def format_output(name: str, size: int | str, body: list[str]) -> list[str]:
    """Declare a vector of zeros, followed by the `body` that fills it."""
    return [f"vector[{size}] {name} = rep_vector(0, {size});", *format_braces("", body)]


def _has_one_summand(site: Site) -> bool:
    first, *others = site.increments
    return not others and (site.root is first or site.root is first.loops[-1])


def _guard_by_selection(lines: list[str]) -> list[str]:
    return format_braces("if (loomatch_is_selected > 0)", lines)

"""Every public option, result field and stop reason must be declared in the `covers` of a harness case."""

import inspect
import re
from dataclasses import fields, is_dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import get_args, get_type_hints

import loomatch
from loomatch.compat.cases import SUITES
from loomatch.results.loo import Stop

# The contents of `target` are opaque digests. compare/targets checks what `compare` concludes from them.
OPAQUE_TYPES = {"PredictionTarget"}


def iter_result_types(annotation, visited):
    if annotation in visited:
        return
    visited.append(annotation)
    for argument in get_args(annotation):
        yield from iter_result_types(argument, visited)
    is_record = isinstance(annotation, type) and (is_dataclass(annotation) or hasattr(annotation, "_fields"))
    if is_record and annotation.__module__.startswith("loomatch.") and annotation.__name__ not in OPAQUE_TYPES:
        yield annotation
        getters = [member.fget for _, member in inspect.getmembers(annotation) if isinstance(member, property)]
        hints = [*get_type_hints(annotation).values(), *(get_type_hints(getter).get("return") for getter in getters)]
        for hint in hints:
            yield from iter_result_types(hint, visited)


def list_public_surface():
    names, visited = {f"MatchRecord.stop={stop}" for stop in get_args(getattr(Stop, "__value__", Stop))}, []
    for name in loomatch.__all__:
        member = getattr(loomatch, name)
        if not callable(member) or (isinstance(member, type) and issubclass(member, Exception)):
            continue
        names |= {f"{name}({parameter})" for parameter in inspect.signature(member).parameters}
        if name != "load" and inspect.isfunction(member) and name != "stan_model":
            for result_type in iter_result_types(get_type_hints(member).get("return"), visited):
                stored = (
                    [field.name for field in fields(result_type)] if is_dataclass(result_type) else result_type._fields
                )
                derived = inspect.getmembers(result_type, lambda value: isinstance(value, property | cached_property))
                attributes = [*stored, *dict(derived)]
                names |= {f"{result_type.__name__}.{attribute}" for attribute in attributes if attribute[0] != "_"}
    return names


def find_covered_names(case, surface):
    """A wildcard covers only the fields that the case's module names, so that a new field is not covered silently."""
    source = inspect.getsource(inspect.getmodule(getattr(case.check, "func", case.check)))
    words = set(re.findall(r"\w+", source))
    for pattern in case.covers.split():
        matches = {name for name in surface if fnmatchcase(name, pattern)}
        assert matches, f"The case {case.name} covers {pattern}, which is not a public option or field."
        yield from (name for name in matches if "*" not in pattern or re.findall(r"\w+", name)[-1] in words)


def find_uncovered_names(cases):
    surface = list_public_surface()
    return sorted(surface - {name for case in cases if case.covers for name in find_covered_names(case, surface)})


CASES = [case for suite in SUITES for case in suite.cases]


def test_every_public_option_and_field_has_a_comparison():
    assert not find_uncovered_names(CASES), "Compare each in a case of compat/cases/, and add it to its covers=."


def test_missing_declaration_is_detected():
    removed = ["ComparisonRow.p_worse", "MatchRecord.stop=model_error", "loo(cov)"]
    patterns = {"ComparisonRow.*", *removed}
    cases = [replace(case, covers=" ".join(set(case.covers.split()) - patterns)) for case in CASES]
    assert set(removed) <= set(find_uncovered_names(cases))

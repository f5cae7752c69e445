"""Samples mutants of the engine with cosmic-ray's operators."""

import ast
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from loomatch.errors import import_extra

type Position = tuple[int, int]  # line and column


class Mutant(NamedTuple):
    path: Path
    position: Position
    operator_name: str
    occurrence: int

    def apply_to_source(self) -> str:
        mutate_code = import_extra("cosmic_ray.mutating", "mutation").mutate_code
        return str(mutate_code(self.path.read_text("utf-8"), _load_operator(self.operator_name)(), self.occurrence))


def sample_mutants(paths: Iterable[Path], seed: int) -> dict[str, Mutant]:
    """Return one random mutant for each mutable position, by id, in random order.

    An id is a hash of `seed` and the line's text, so an edit elsewhere changes neither the id nor its rank. Sampling
    all mutants uniformly would favour binary operators, whose 11 replacements mostly raise a TypeError.
    """
    mutants = {}
    for path in paths:
        lines, by_position = path.read_text("utf-8").splitlines(), defaultdict[Position, list[Mutant]](list)
        for mutant in _iter_mutants(path):
            by_position[mutant.position].append(mutant)
        for (line, column), group in by_position.items():
            duplicate_count = lines[: line - 1].count(lines[line - 1])
            key = f"{seed} {path.parent.name}/{path.name} {lines[line - 1]} {duplicate_count} {column}"
            digest = hashlib.sha256(key.encode()).hexdigest()
            mutants[digest[:12]] = group[int(digest[12:], 16) % len(group)]
    return dict(sorted(mutants.items()))


def _load_operator(name: str) -> Any:
    return import_extra("cosmic_ray.plugins", "mutation").get_operator(name)


def _iter_mutants(path: Path) -> Iterator[Mutant]:
    source, cosmic_ast = path.read_text("utf-8"), import_extra("cosmic_ray.ast", "mutation")
    nodes, annotation_spans = list(cosmic_ast.ast_nodes(cosmic_ast.get_ast(source))), _list_annotation_spans(source)
    occurrences: Counter[str] = Counter()
    for name in sorted(import_extra("cosmic_ray.plugins", "mutation").operator_names()):
        if (operator_type := _load_operator(name)).arguments():
            continue  # these operators need per-project configuration
        operator = operator_type()
        for start, _ in (span for node in nodes for span in operator.mutation_positions(node)):
            if not any(first <= start < last for first, last in annotation_spans):
                yield Mutant(path, start, name, occurrences[name])
            occurrences[name] += 1


def _list_annotation_spans(source: str) -> list[tuple[Position, Position]]:
    """Return the spans of type annotations and aliases, in which a mutation has no effect."""
    nodes: list[Any] = []
    for node in ast.walk(ast.parse(source)):
        nodes += [getattr(node, "annotation", None), getattr(node, "returns", None)]
        nodes += [node] if isinstance(node, ast.TypeAlias) else []
    return [((node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)) for node in nodes if node]

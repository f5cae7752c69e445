"""Rewrite the PyTensor graph of one point into a kernel over many points, or over a few observations."""

import contextlib
import copy
import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pytensor
import pytensor.tensor as pt
from pytensor.compile import SharedVariable, optdb
from pytensor.compile.builders import OpFromGraph
from pytensor.graph import FunctionGraph, ancestors, clone_replace, vectorize_graph
from pytensor.graph.rewriting.db import RewriteDatabaseQuery
from pytensor.tensor.elemwise import CAReduce, DimShuffle, Elemwise
from pytensor.tensor.random.type import RandomType
lazy from pytensor.xtensor import as_xtensor

from ...errors import ModelError
from ..batched import Kernel, compute_row_chunk_size, flatten_arrays, unflatten_points
from .backend import generate_function

# These rewrites target compiled backends, and introduce operations that NumPy lacks.
EXCLUDED_REWRITES = (
    "fusion",
    "inplace",
    "BlasOpt",
    "cxx_only",
    "scan",
    "local_pow_to_nested_squaring",
    "reuse_decomposition_multiple_solves",
)
# Positions in PyTensor's rewrite sequence. Rewrites after STABILIZED introduce operations without gradients.
CANONICAL, STABILIZED, SPECIALIZED = 1.1, 1.505, 49.05


class VectorizedGraph:
    """A function from flattened rows of `inputs` to flattened rows of `outputs`. The rows share `shared`."""

    def __init__(self, inputs: Sequence[Any], outputs: Sequence[Any], *shared: Any) -> None:
        self._shapes = [variable.type.shape for variable in inputs]
        self._chunk_sizes: dict[tuple[int, ...], int] = {}
        batches = {variable: pt.tensor(shape=(None, *variable.type.shape), dtype=variable.dtype) for variable in inputs}
        arguments, batch_arguments = [*inputs, *shared], [*batches.values(), *shared]
        try:
            vectorized = vectorize_graph(inline_operations(arguments, outputs), batches)
        except NotImplementedError:  # an operation has no vectorized form, so PyTensor loops over the rows
            vectorized = vectorize_graph(OpFromGraph(arguments, list(outputs))(*arguments, return_list=True), batches)
        row_count = batch_arguments[0].shape[0]
        vectorized = [
            batch if batch.ndim > output.ndim else pt.alloc(batch, row_count, *batch.shape)  # constant across rows
            for output, batch in zip(outputs, vectorized, strict=True)
        ]
        vectorized = inline_operations(batch_arguments, simplify_graph(batch_arguments, vectorized))
        self._function = generate_function(batch_arguments, vectorized)

    def build_kernel(self, *shared: Any) -> Kernel:
        key = tuple(map(np.size, shared))
        if key not in self._chunk_sizes:
            row_size = sum(map(math.prod, self._shapes))

            def create_inputs(row_count: int, size: int = row_size) -> list[Any]:
                return [*unflatten_points(np.zeros((row_count, size)), self._shapes), *copy.deepcopy(shared)]

            with contextlib.suppress(Exception):  # the model may raise at the origin
                row_size = max(row_size, self._function.measure_row_size(create_inputs))
            self._chunk_sizes[key] = compute_row_chunk_size(row_size)
        return Kernel(
            lambda points: flatten_arrays(self._function(*unflatten_points(points, self._shapes), *shared), 1),
            self._chunk_sizes[key],
        )


def simplify_graph(
    inputs: Sequence[Any], outputs: Sequence[Any], *rewrites: str, until: float = SPECIALIZED
) -> list[Any]:
    """Return a numerically stable and cheaper copy of a graph. For example, `log(exp(x))` becomes `x`."""
    graph = FunctionGraph(inputs, outputs, copy_inputs=False)
    query = RewriteDatabaseQuery(["fast_run", *rewrites], exclude=EXCLUDED_REWRITES, position_cutoff=until)
    # With `cxx` set, PyTensor builds a C module for each constant that it folds.
    with pytensor.config.change_flags(cxx=""):
        optdb.query(query).rewrite(graph)
    return list(graph.outputs)


def inline_operations(inputs: Sequence[Any], outputs: Sequence[Any]) -> list[Any]:
    """Inline each `OpFromGraph`, such as `softmax`, which would otherwise run one row at a time."""
    graph, is_changed = FunctionGraph(inputs, outputs, copy_inputs=False), False
    while node := next((node for node in graph.toposort() if isinstance(node.op, OpFromGraph)), None):
        inner = node.op.fgraph.unfreeze()
        inlined = clone_replace(inner.outputs, dict(zip(inner.inputs, node.inputs, strict=True)))
        graph.replace_all(zip(node.outputs, inlined, strict=True), import_missing=True)
        is_changed = True
    return simplify_graph(inputs, graph.outputs, until=CANONICAL) if is_changed else list(outputs)


def push_down_index(output: Any, index: Any) -> Any:
    """Return `output[index]`, with the indexing moved toward the inputs so that other entries are not computed."""

    @functools.cache
    def index_variable(variable: Any) -> Any:
        node = variable.owner
        if aligned := node and len(node.outputs) == 1 and _find_aligned_inputs(node):
            return node.op(
                *(
                    index_variable(operand) if position in aligned else operand
                    for position, operand in enumerate(node.inputs)
                )
            )
        return variable[index]

    return index_variable(output)


def _find_aligned_inputs(node: Any) -> list[int]:
    """Find the inputs of which slice `i` alone contributes to slice `i` of the output. Empty if unknown."""
    op, inputs = node.op, node.inputs
    name = type(op).__name__
    if isinstance(op, Elemwise):
        return [index for index, variable in enumerate(inputs) if not variable.broadcastable[0]]
    if isinstance(op, DimShuffle):
        return [0] if op.new_order[0] == 0 else []
    if isinstance(op, CAReduce) or name in ("Softmax", "LogSoftmax"):
        return [0] if op.axis is not None and 0 not in op.axis else []
    if name == "Dot":
        return [0] if inputs[0].ndim == 2 else []
    if name == "AdvancedSubtensor" and len(inputs) == 2:  # effects[group]
        return [1] if len(op.idx_list) == 1 and inputs[1].dtype != "bool" else []
    return []


def freeze_graphs(graphs: list[Any], replacements: dict[Any, Any], *, allow_random: bool = False) -> list[Any]:
    """Copy graphs with their inputs replaced, and with the current values of `pm.Data` as constants."""
    graphs = [graph.values if _has_dims(graph) else graph for graph in graphs]
    replacements = {
        old: as_xtensor(new, dims=old.type.dims) if _has_dims(old) and not _has_dims(new) else new
        for old, new in replacements.items()
    }
    graphs = clone_replace(graphs, replacements, rebuild_strict=False)
    inputs = list(ancestors(graphs))
    if not allow_random and any(isinstance(variable.type, RandomType) for variable in inputs):
        raise ModelError(
            "The model's density is stochastic, as with `pm.Minibatch` or `pm.Simulator`. "
            "Cross-validation requires the exact likelihood of all observations."
        )
    constants = {variable: variable.type.make_constant(variable.get_value()) for variable in filter(is_data, inputs)}
    return list(clone_replace(graphs, constants, rebuild_strict=False))


def is_data(variable: Any) -> bool:
    return isinstance(variable, SharedVariable) and not isinstance(variable.type, RandomType)


def _has_dims(variable: Any) -> bool:
    """Whether a variable has the named axes of `pymc.dims`."""
    return hasattr(variable.type, "dims")

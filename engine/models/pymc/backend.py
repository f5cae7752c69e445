"""A NumPy backend for PyTensor's graphs, in float64 for any `floatX`.

`pytensor.function` is not used: it compiles for seconds with Numba, has a high overhead for each operation
without it, and is not thread-safe. It compiles only the operations that NumPy lacks.
"""

import functools
import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pytensor
from pytensor.graph import Apply, Constant, FunctionGraph
from pytensor.graph.op import HasInnerGraph
from pytensor.tensor.blockwise import Blockwise
from pytensor.tensor.elemwise import CAReduce, DimShuffle, Elemwise
from pytensor.tensor.random.op import RandomVariable
from pytensor.tensor.utils import import_func_from_string
from scipy import special

from ..batched import COMPILE_LOCK, add_entries, select_branch
from ..program import Node, Program

type Function = Callable[..., Any]


def generate_function(inputs: Sequence[Any], outputs: Sequence[Any]) -> Program:
    nodes = {variable: Node() for variable in inputs}

    def get_node(variable: Any) -> Node:
        if variable in nodes:
            return nodes[variable]
        return Node(lambda: None) if variable.data is None else Node(value=_cast_to_float64(variable.data))

    graph = FunctionGraph(inputs, outputs, copy_inputs=False)
    for node in graph.toposort():
        result = Node(_convert_operation(node.op, node), list(map(get_node, node.inputs)))
        for index, output in enumerate(node.outputs):
            nodes[output] = result if len(node.outputs) == 1 else Node(operator.itemgetter(index), [result])
    return Program([nodes[variable] for variable in inputs], list(map(get_node, graph.outputs)))


def _convert_operation(op: Any, node: Any) -> Function:
    if isinstance(op, Elemwise):
        return _convert_elementwise(node) or _compile_node(node)
    if isinstance(op, DimShuffle):
        axes = [*op.shuffle, *op.drop]
        index = (*(None if axis == "x" else slice(None) for axis in op.new_order), *[0] * len(op.drop))
        return lambda array: np.asarray(array).transpose(axes)[index]
    if isinstance(op, CAReduce) and (ufunc := _get_ufunc(op.scalar_op)):
        return functools.partial(ufunc.reduce, axis=op.axis, dtype=_get_output_dtype(node))
    if isinstance(op, RandomVariable):
        return lambda rng, size, *parameters: (rng, op.rng_fn(rng, *parameters, None if size is None else tuple(size)))
    if isinstance(op, Blockwise):
        return _convert_batched(node, op.core_op, op.batch_ndim(node)) or _compile_node(node)
    if isinstance(op, HasInnerGraph):
        return _compile_node(node)
    return _convert_column_indexing(node) or _convert_batched(node, op, 0) or _wrap_perform(node)


def _convert_column_indexing(node: Any) -> Function | None:
    """Convert `effects[:, group]` and its gradient. Indexing gives a slow memory layout, and `np.add.at` is slow."""
    op, inputs = node.op, node.inputs
    if getattr(op, "idx_list", None) != (slice(None), 0) or inputs[-1].ndim != 1 or inputs[-1].dtype == "bool":
        return None
    if type(op).__name__ == "AdvancedSubtensor":
        return lambda array, index: array.take(index, axis=1)
    is_sum = type(op).__name__ == "AdvancedIncSubtensor" and not (op.set_instead_of_inc or op.ignore_duplicates)
    if is_sum and inputs[0].ndim == inputs[1].ndim == 2 and _get_output_dtype(node).kind == "f":
        return lambda array, values, index: add_entries(array, index[None] % array.shape[1], values)
    return None


def _cast_to_float64(value: Any) -> Any:
    return value.astype(float) if getattr(value, "dtype", None) in (np.float16, np.float32) else value


def _get_output_dtype(node: Any) -> Any:
    dtype = np.dtype(node.outputs[0].dtype)
    return np.dtype(float) if dtype.kind == "f" else dtype


def _get_ufunc(scalar_op: Any) -> Any:
    return import_func_from_string(scalar_op.nfunc_spec[0]) if getattr(scalar_op, "nfunc_spec", None) else None


def _wrap_perform(node: Any) -> Function:
    """Call the operation's Python implementation."""
    types = [
        output.type.clone(dtype="float64") if getattr(output, "dtype", None) == "float32" else output.type
        for output in node.outputs
    ]
    float64_node = Apply(node.op, node.inputs, [output_type() for output_type in types])

    def call_perform(*inputs: Any) -> Any:
        storage: list[list[Any]] = [[None] for _ in types]
        node.op.perform(
            float64_node, [np.asarray(value) if isinstance(value, np.generic) else value for value in inputs], storage
        )
        outputs = [_cast_to_float64(value) for (value,) in storage]
        return outputs[0] if len(outputs) == 1 else outputs

    return call_perform


def _compile_node(node: Any) -> Function:
    """Compile one operation, such as a `scan`, with PyTensor's default backend."""
    inputs = [variable if isinstance(variable, Constant) else variable.type() for variable in node.inputs]
    indices = [index for index, variable in enumerate(inputs) if not isinstance(variable, Constant)]
    with warnings.catch_warnings(action="ignore"):  # the warnings concern backends that the user did not select
        function = pytensor.function([inputs[index] for index in indices], node.op(*inputs), allow_input_downcast=True)

    def call_with_lock(*values: Any) -> Any:
        with COMPILE_LOCK:
            return function(*[np.array(values[index]) for index in indices])

    return call_with_lock


def _convert_elementwise(node: Any) -> Function | None:
    name, dtype = type(node.op.scalar_op).__name__, _get_output_dtype(node)
    function: Any = _ELEMENTWISE_FUNCTIONS.get(name) or _get_ufunc(node.op.scalar_op)
    if isinstance(function, np.ufunc) and len(node.inputs) > function.nin:
        function = functools.partial(_reduce_operands, function)
    # NumPy computes log(int8) in float16, and overflows when it adds int8 operands first.
    needs_cast = [(dtype.kind != "b" or name == "Cast") and operand.dtype != dtype for operand in node.inputs]
    needs_cast[0] &= name not in ("Switch", "PolyGamma")
    if function is None or not any(needs_cast):
        return function  # type: ignore[no-any-return]
    return lambda *inputs: function(
        *[np.asarray(operand, dtype) if cast else operand for operand, cast in zip(inputs, needs_cast, strict=True)]
    )


def _reduce_operands(ufunc: Function, *operands: Any) -> Any:
    first, second, *others = sorted(operands, key=operator.attrgetter("size"))
    result = ufunc(first, second)
    for operand in others:
        is_reusable = result.ndim and (result.shape, result.dtype) == (operand.shape, operand.dtype)
        result = ufunc(result, operand, out=result if is_reusable else None)
    return result


_ELEMENTWISE_FUNCTIONS: dict[str, Function] = {
    "Switch": select_branch,
    "Cast": np.asarray,
    "Identity": np.asarray,
    "Second": lambda template, value: np.broadcast_arrays(template, value)[1],
    # Unlike in `np.clip`, `lower` takes precedence over `upper`.
    "Clip": lambda x, lower, upper: np.where(x < lower, lower, np.minimum(x, upper)),
    "Softplus": lambda x: np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x))),
    "Log1mexp": lambda x: np.where(x < -np.log(2), np.log1p(-np.exp(x)), np.log(-np.expm1(x))),
    "TriGamma": functools.partial(special.polygamma, 1),
}


def _convert_batched(node: Any, op: Any, batch_ndim: int) -> Function | None:
    """Vectorize an operation that PyTensor would repeat in a loop over the first `batch_ndim` axes."""

    def broadcast_batches(*arrays: Any) -> list[Any]:
        batch_shape = np.broadcast_shapes(*(array.shape[:batch_ndim] for array in arrays))
        return [np.broadcast_to(array, batch_shape + array.shape[batch_ndim:]) for array in arrays]

    def update_entries(array: Any, values: Any, *indices: Any) -> Any:
        # With the batch axes last, indexing and broadcasting behave as they do for a single array.
        leading_axes, trailing_axes = range(batch_ndim), range(-batch_ndim, 0)
        array, values = (
            np.moveaxis(operand, leading_axes, trailing_axes) for operand in broadcast_batches(array, values)
        )
        result, entries = array.astype(_get_output_dtype(node)), tuple(index[(0,) * batch_ndim] for index in indices)
        if op.set_instead_of_inc:
            result[entries] = values
        else:
            np.add.at(result, entries, values)
        return np.moveaxis(result, trailing_axes, leading_axes)

    def select_entries(array: Any, *indices: Any) -> Any:
        array, *broadcast = broadcast_batches(array, *indices)
        ndim = max(index.ndim for index in indices)
        grids = [
            grid[(..., *[None] * (ndim - batch_ndim))] for grid in np.indices(array.shape[:batch_ndim], sparse=True)
        ]
        padded = [
            np.expand_dims(index, tuple(range(batch_ndim, batch_ndim + ndim - index.ndim))) for index in broadcast
        ]
        return array[(*grids, *padded)]

    match type(op).__name__:
        case "AdvancedSubtensor" if batch_ndim and not any(isinstance(entry, slice) for entry in op.idx_list):
            return None if any(index.dtype == "bool" for index in node.inputs[1:]) else select_entries
        case "MatrixInverse":
            return np.linalg.inv
        case "Solve" if op.b_ndim == 2:
            return np.linalg.solve
        case "Join" if batch_ndim:
            return lambda *arrays: np.concatenate(broadcast_batches(*arrays), op.axis + batch_ndim * (op.axis >= 0))
        case "AllocDiag" if node.inputs[0].ndim == batch_ndim + 1 and op.offset == 0:
            return lambda diagonal: np.where(np.eye(diagonal.shape[-1], dtype=bool), diagonal[..., None], 0)
        case "AdvancedIncSubtensor" if batch_ndim and not any(isinstance(entry, slice) for entry in op.idx_list):
            return update_entries if all(all(index.broadcastable[:batch_ndim]) for index in node.inputs[2:]) else None
        case "Dot" if all(operand.ndim == batch_ndim + 2 for operand in node.inputs):
            return np.matmul
        case "Cholesky":
            return functools.partial(_compute_cholesky, upper=not op.lower)
        case "SolveTriangular" if not op.unit_diagonal:
            solve = functools.partial(_solve_triangular, lower=op.lower)
            return solve if op.b_ndim == 2 else lambda matrix, vector: solve(matrix, vector[..., None])[..., 0]
    return None


def _compute_cholesky(matrices: Any, upper: bool) -> Any:
    """Factorize a batch of matrices. The factor of one that is not positive definite is NaN."""
    try:
        return np.linalg.cholesky(matrices, upper=upper)
    except np.linalg.LinAlgError:
        if matrices.ndim == 2:
            return np.full(matrices.shape, np.nan)
        return np.array([_compute_cholesky(matrix, upper) for matrix in matrices])


def _solve_triangular(matrices: Any, right_sides: Any, lower: bool) -> Any:
    """Substitute across the whole batch. SciPy loops over it, which is slower for small matrices."""
    size = matrices.shape[-1]
    solution = np.empty(np.broadcast_shapes(matrices.shape[:-2], right_sides.shape[:-2]) + right_sides.shape[-2:])
    for index in range(size) if lower else reversed(range(size)):
        row, solved = slice(index, index + 1), slice(index) if lower else slice(index + 1, size)
        partial_sum = matrices[..., row, solved] @ solution[..., solved, :]
        solution[..., row, :] = (right_sides[..., row, :] - partial_sum) / matrices[..., row, row]
    return solution

"""NumPy implementations of JAX's primitives. Each array has an extra first axis, with one entry or one for each row."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from jax.lax import GatherScatterMode, RoundingMethod
from scipy import special

from ..batched import add_entries, select_branch

type Function = Callable[..., Any]

NUMPY_NAMES = "abs add atan2 ceil cos cosh exp expm1 floor log log1p pow sign sin sinh sqrt square tan tanh"
ELEMENTWISE_FUNCTIONS: dict[str, Function] = {name: getattr(np, name) for name in NUMPY_NAMES.split()} | {
    "add_any": np.add,
    "and": np.bitwise_and,
    "bessel_i0e": special.i0e,
    "bessel_i1e": special.i1e,
    "clamp": lambda lower, x, upper: np.clip(x, lower, upper),
    "digamma": special.digamma,
    "div": np.divide,
    "eq": np.equal,
    "erf": special.erf,
    "erf_inv": special.erfinv,
    "erfc": special.erfc,
    "ge": np.greater_equal,
    "gt": np.greater,
    "is_finite": np.isfinite,
    "le": np.less_equal,
    "lgamma": special.gammaln,
    "logistic": special.expit,
    "lt": np.less,
    "max": np.maximum,
    "min": np.minimum,
    "mul": np.multiply,
    "ne": np.not_equal,
    "neg": np.negative,
    "not": np.invert,
    "or": np.bitwise_or,
    "rem": np.fmod,
    "round": np.rint,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "select_n": lambda condition, if_false, if_true: select_branch(condition, if_true, if_false),
    "sub": np.subtract,
    "xor": np.bitwise_xor,
}
REDUCTION_UFUNCS = {
    "reduce_and": np.bitwise_and,
    "reduce_max": np.maximum,
    "reduce_min": np.minimum,
    "reduce_or": np.bitwise_or,
    "reduce_prod": np.multiply,
    "reduce_sum": np.add,
}
CUMULATIVE_UFUNCS = {"cumsum": np.add, "cumprod": np.multiply}


def convert_primitive(equation: Any, output_index: int) -> Function | None:
    """Return the function that computes one output of `equation`, or None if it is not implemented.

    The operands of an elementwise function must have equal ranks. The indices of a gather or scatter must be the
    result of `build_index_flattener`.
    """
    name, parameters, output = equation.primitive.name, equation.params, equation.outvars[output_index].aval
    if not all(isinstance(getattr(item.aval, "dtype", None), np.dtype) for item in equation.invars + equation.outvars):
        return None  # a random key or a token
    if not all(item.aval.size for item in equation.invars) and name != "concatenate":
        return None  # an empty array has no maximum, and its row count cannot be inferred by `reshape`
    shape, dtype = output.shape, output.dtype
    match name:
        case "div" if dtype.kind in "iu":  # rounds toward zero
            return lambda x, y: (x - np.fmod(x, y)) // y
        case "select_n" if len(equation.invars) != 3:
            return None
        case "round" if parameters["rounding_method"] != RoundingMethod.TO_NEAREST_EVEN:
            return None
        case _ if name in ELEMENTWISE_FUNCTIONS:
            return ELEMENTWISE_FUNCTIONS[name]
        case _ if name in REDUCTION_UFUNCS:
            return partial(REDUCTION_UFUNCS[name].reduce, axis=_shift_axes(parameters["axes"]), dtype=dtype)
        case _ if name in CUMULATIVE_UFUNCS:
            axis, step = parameters["axis"] + 1, -1 if parameters["reverse"] else 1
            order = (*[slice(None)] * axis, slice(None, None, step))
            return lambda x: CUMULATIVE_UFUNCS[name].accumulate(x[order], axis, dtype)[order]
        case "integer_pow":
            return lambda x: x ** parameters["y"]
        case "convert_element_type":
            return lambda x: x.astype(dtype)
        case "iota":
            return lambda: np.broadcast_to(np.indices(shape, dtype, sparse=True)[parameters["dimension"]], (1, *shape))
        case "reshape" | "squeeze" if name == "squeeze" or parameters["dimensions"] is None:
            return lambda x: x.reshape(len(x), *shape)
        case "broadcast_in_dim":
            sizes = dict(zip(parameters["broadcast_dimensions"], equation.invars[0].aval.shape, strict=True))
            expanded = tuple(sizes.get(axis, 1) for axis in range(len(shape)))
            if expanded == shape:
                return lambda x: x.reshape(-1, *shape)
            return lambda x: np.broadcast_to(x.reshape(-1, *expanded), (len(x), *shape))
        case "transpose":
            return partial(np.transpose, axes=(0, *_shift_axes(parameters["permutation"])))
        case "rev":
            return partial(np.flip, axis=_shift_axes(parameters["dimensions"]))
        case "slice":
            strides = parameters["strides"] or [1] * len(shape)
            index = (
                slice(None),
                *map(slice, parameters["start_indices"], parameters["limit_indices"], strides, strict=True),
            )
            return lambda x: x[index]
        case "split":
            start, size = sum(parameters["sizes"][:output_index]), parameters["sizes"][output_index]
            index = (*[slice(None)] * (parameters["axis"] + 1), slice(start, start + size))
            return lambda x: x[index]
        case "unstack":
            return lambda x: x.take(output_index, parameters["axis"] + 1)
        case "concatenate":
            return lambda *arrays: np.concatenate(_broadcast_rows(arrays), parameters["dimension"] + 1)
        case "stack":
            return lambda *arrays: np.stack(_broadcast_rows(arrays), parameters["axis"] + 1)
        case "pad" if np.min(parameters["padding_config"], initial=0) >= 0:
            bounds = zip(parameters["padding_config"], shape, strict=True)
            return partial(_pad_array, shape, [slice(low, size - high, gap + 1) for (low, high, gap), size in bounds])
        case "dot_general":
            return _convert_dot_product(equation)
        case "gather" if not parameters["dimension_numbers"].operand_batching_dims:
            return partial(_gather_entries, parameters["fill_value"])
        case "scatter-add" if dtype == np.float64 and not parameters["dimension_numbers"].operand_batching_dims:
            return add_entries
    return None


def _shift_axes(axes: Sequence[int]) -> tuple[int, ...]:
    return tuple(axis + 1 for axis in axes)


def _broadcast_rows(arrays: Sequence[Any]) -> list[Any]:
    row_count = max(map(len, arrays))
    return [array if len(array) == row_count else array.repeat(row_count, axis=0) for array in arrays]


def _pad_array(shape: tuple[int, ...], interior: Sequence[slice], array: Any, padding: Any) -> Any:
    padded = np.empty((max(len(array), len(padding)), *shape), array.dtype)
    padded.T[...] = padding
    padded[:, *interior] = array
    return padded


def _convert_dot_product(equation: Any) -> Function:
    """Arrange each operand as (row, batch, free, contracted)."""
    layouts, output = [], equation.outvars[0].aval
    for operand, contracted, batch in zip(equation.invars, *equation.params["dimension_numbers"], strict=True):
        free = [axis for axis in range(operand.aval.ndim) if axis not in (*contracted, *batch)]
        sizes = [math.prod(operand.aval.shape[axis] for axis in axes) for axes in (batch, free, contracted)]
        layouts.append(((0, *_shift_axes([*batch, *free, *contracted])), (-1, *sizes)))
    (left_axes, left_shape), (right_axes, right_shape) = layouts

    def multiply_operands(left: Any, right: Any) -> Any:
        left, right = left.transpose(left_axes).reshape(left_shape), right.transpose(right_axes).reshape(right_shape)
        # A matrix that all rows share takes one BLAS call, and `matmul` would make one for each row.
        if left.shape[:2] == right.shape[1:3] == (1, 1):
            left, right = right, left
        if right.shape[:2] == (1, 1):
            left, right = left.reshape(-1, left.shape[3]), right[0, 0]
        return np.matmul(left, right.mT, dtype=output.dtype).reshape(-1, *output.shape)

    return multiply_operands


def build_index_flattener(equation: Any) -> Function:
    """Map the start indices of a gather or scatter to the operand's flat index of each entry, or -1 if it has none."""
    window_axes, collapsed_axes, indexed_axes = map(list, equation.params["dimension_numbers"][:3])
    shape, mode = np.array(equation.invars[0].aval.shape), equation.params["mode"]
    is_gather, window_shape = equation.primitive.name == "gather", np.ones_like(shape)
    entries = (equation.outvars[0] if is_gather else equation.invars[2]).aval
    window_shape[np.setdiff1d(range(len(shape)), collapsed_axes)] = [entries.shape[axis] for axis in window_axes]
    is_clipped = mode != GatherScatterMode.FILL_OR_DROP if is_gather else mode == GatherScatterMode.CLIP
    strides, limits = shape.prod() // shape.cumprod(), (shape - window_shape)[indexed_axes]
    offsets = np.tensordot(strides, np.indices(window_shape.tolist()), 1)
    offsets = offsets.reshape([size if axis in window_axes else 1 for axis, size in enumerate(entries.shape)])
    start_shape = [1 if axis in window_axes else size for axis, size in enumerate(entries.shape)]

    def flatten_indices(starts: Any) -> Any:
        clipped = np.minimum(np.maximum(starts, 0), limits).astype(np.intp)
        indices = (clipped @ strides[indexed_axes]).reshape(-1, *start_shape) + offsets
        return indices if is_clipped else np.where((clipped == starts).all(-1).reshape(-1, *start_shape), indices, -1)

    return flatten_indices


def _gather_entries(fill_value: Any, array: Any, indices: Any) -> Any:
    flat = array.reshape(len(array), -1)
    if len(indices) == 1:
        entries = flat.take(indices[0], axis=1)
    else:
        entries = np.take_along_axis(flat, indices.reshape(len(indices), -1), axis=1).reshape(indices.shape)
    return entries if fill_value is None else select_branch(indices < 0, np.array(fill_value, array.dtype), entries)

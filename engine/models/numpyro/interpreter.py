"""Run a jaxpr on many rows with NumPy, which is about as fast as XLA on a CPU and needs no compilation."""

from collections.abc import Sequence
from typing import Any

import jax
import numpy as np
from jax.extend.core import Literal

from ..program import Node, Program
from .graph import CALL_PRIMITIVES
from .primitives import ELEMENTWISE_FUNCTIONS, REDUCTION_UFUNCS, Function, build_index_flattener, convert_primitive

# For each binary primitive, its identity element and the operand positions at which it is one.
IDENTITY_ELEMENTS = {"add": (0, (0, 1)), "sub": (0, (1,)), "mul": (1, (0, 1)), "div": (1, (1,))}
NO_OP_PRIMITIVES = {"broadcast_in_dim", "convert_element_type", "copy", "reshape", "stop_gradient", *REDUCTION_UFUNCS}


@np.errstate(all="ignore")
def convert_jaxpr(closed_jaxpr: Any) -> Program | None:
    """Return None if an output needs a primitive that is not implemented, such as a loop or a factorization.

    Each input and output of the program has an extra first axis, with one entry or one for each row.
    """
    inputs = [Node() for _ in closed_jaxpr.jaxpr.invars]
    try:
        return Program(inputs, _convert_equations(closed_jaxpr, inputs))
    except NotImplementedError:
        return None


@np.errstate(all="ignore")
def evaluate_function(function: Function, arguments: Sequence[Any]) -> list[Any]:
    """Call a JAX function on each of `arguments`, which are pytrees of equal shapes. The results have NumPy arrays."""
    jitted = jax.jit(function)  # in eager mode, JAX compiles each operation separately
    traced = jitted.trace(arguments[0])
    if (program := convert_jaxpr(traced.jaxpr)) is None:
        return [jax.device_get(jitted(argument)) for argument in arguments]
    outputs = [program(*(np.asarray(leaf)[None] for leaf in jax.tree.leaves(argument))) for argument in arguments]
    return [jax.tree.structure(traced.out_info).unflatten([leaf[0] for leaf in leaves]) for leaves in outputs]


def _convert_equations(closed_jaxpr: Any, inputs: Sequence[Node]) -> list[Node]:
    jaxpr = closed_jaxpr.jaxpr
    constants = map(_create_constant, jaxpr.constvars, closed_jaxpr.consts, strict=True)
    nodes = dict(zip([*jaxpr.constvars, *jaxpr.invars], [*constants, *inputs], strict=True))

    def get_nodes(variables: Sequence[Any]) -> list[Node]:
        return [_create_constant(item, item.val) if isinstance(item, Literal) else nodes[item] for item in variables]

    for equation in jaxpr.eqns:
        operands = get_nodes(equation.invars)
        if parameter := CALL_PRIMITIVES.get(equation.primitive.name):
            outputs = _convert_equations(equation.params[parameter], operands)
        elif equivalent := _find_equivalent_node(equation, operands):
            outputs = [equivalent]
        else:
            outputs = [_convert_output(equation, index, operands) for index in range(len(equation.outvars))]
        nodes.update(zip(equation.outvars, outputs, strict=True))
    return get_nodes(jaxpr.outvars)


def _create_constant(variable: Any, value: Any) -> Node:
    dtype = getattr(variable.aval, "dtype", None)
    return Node(value=np.array(value, dtype)[None]) if isinstance(dtype, np.dtype) else Node()


def _find_equivalent_node(equation: Any, operands: Sequence[Node]) -> Node | None:
    """Simplify `x + 0`, `log(exp(x))`, a selection with a constant condition, and the like."""
    name, node = equation.primitive.name, None
    if name in NO_OP_PRIMITIVES and equation.params.get("dimensions") is None:
        position = 0
    elif name == "log" and operands[0].function is np.exp:
        position, node = 0, operands[0].operands[0]
    elif name == "select_n" and (condition := operands[0].value) is not None and np.unique(condition).size == 1:
        position = 1 + int(condition.flat[0])
    elif name in IDENTITY_ELEMENTS:
        element, positions = IDENTITY_ELEMENTS[name]
        matches = [1 - each for each in positions if np.all(operands[each].value == element)]
        if not matches:
            return None
        position = matches[0]
    else:
        return None
    source, target = equation.invars[position].aval, equation.outvars[0].aval
    return node or operands[position] if (source.shape, source.dtype) == (target.shape, target.dtype) else None


def _convert_output(equation: Any, index: int, operands: Sequence[Node]) -> Node:
    function, operands = convert_primitive(equation, index), list(operands)
    if function is None:
        return Node()
    if equation.primitive.name in ("gather", "scatter-add"):
        operands[1] = _apply_function(build_index_flattener(equation), operands[1])
    if equation.primitive.name in ELEMENTWISE_FUNCTIONS and (ndim := equation.outvars[0].aval.ndim):
        operands = [
            node if variable.aval.ndim else _apply_function(lambda x: x.reshape(-1, *[1] * ndim), node)
            for node, variable in zip(operands, equation.invars, strict=True)
        ]
    return _apply_function(function, *operands)


def _apply_function(function: Function, *operands: Node) -> Node:
    if all(node.value is not None for node in operands):
        return Node(value=function(*(node.value for node in operands)))
    return Node(function, operands)

"""Evaluate a graph of array functions, and free each intermediate array after its last use."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, cast

import numpy as np

ARITHMETIC_UFUNCS = np.add, np.subtract, np.multiply, np.divide, np.negative, np.square, np.exp, np.log
MIN_REUSED_SIZE = 4096


@dataclass(frozen=True, eq=False)
class Node:
    """A function of other nodes, a constant `value`, or else an input."""

    function: Callable[..., Any] | None = None
    operands: Sequence[Node] = ()
    value: Any = None
    sequence_number: int = field(default_factory=count().__next__)  # greater than those of the operands


class Program:
    """A thread-safe function. Raises `NotImplementedError` if `outputs` depend on an input that is not in `inputs`."""

    def __init__(self, inputs: Sequence[Node], outputs: Sequence[Node]) -> None:
        required, pending = set(inputs), list(outputs)
        while pending:
            if (node := pending.pop()) not in required:
                if node.function is None and node.value is None:
                    raise NotImplementedError("A node has no function and no value, and is not an input.")
                required.add(node)
                pending += node.operands
        nodes = [*inputs, *sorted(required.difference(inputs), key=lambda node: node.sequence_number)]
        slots = {node: slot for slot, node in enumerate(nodes)}
        last_users = {operand: node for node in nodes for operand in node.operands if operand not in outputs}
        self._constants = [node.value for node in nodes[len(inputs) :]]
        self._output_slots = [slots[node] for node in outputs]
        # The result of a ufunc shares no memory with another array, unless another kind of function receives it.
        exposed = {operand for node in nodes if not isinstance(node.function, np.ufunc) for operand in node.operands}
        reusable = {node for node in last_users if isinstance(node.function, np.ufunc)} - exposed
        self._steps = [
            (
                _reuse_operand(node, [each in reusable and last_users[each] is node for each in node.operands]),
                [slots[operand] for operand in node.operands],
                slots[node],
                [slots[operand] for operand in node.operands if last_users.get(operand) is node],
            )
            for node in nodes
            if node.function is not None
        ]

    def __call__(self, *inputs: Any, inspect_value: Callable[[Any], object] | None = None) -> list[Any]:
        values = [*inputs, *self._constants]
        for function, operand_slots, slot, freed_slots in self._steps:
            values[slot] = function(*[values[operand] for operand in operand_slots])
            if inspect_value:
                inspect_value(values[slot])
            # The next result reuses this memory, which is in the CPU cache and needs no page faults.
            for freed in freed_slots:
                values[freed] = None
        return [values[slot] for slot in self._output_slots]

    @np.errstate(all="ignore")
    def measure_row_size(self, create_inputs: Callable[[int], Sequence[Any]]) -> int:
        """Return the most values that one row adds to an array. `create_inputs` takes a row count."""

        def list_sizes(inputs: Sequence[Any]) -> list[int]:
            sizes = list(map(np.size, inputs))
            self(*inputs, inspect_value=lambda value: sizes.append(getattr(value, "size", 1)))
            return sizes

        return int(np.subtract(list_sizes(create_inputs(2)), list_sizes(create_inputs(1))).max(initial=1))


def _reuse_operand(node: Node, is_reusable: Sequence[bool]) -> Callable[..., Any]:
    """Return the node's function, which overwrites a reusable operand that has the result's shape and type."""
    function: Any = node.function
    if not any(is_reusable) or function not in ARITHMETIC_UFUNCS:
        return cast(Callable[..., Any], function)
    positions = np.flatnonzero(is_reusable).tolist()

    def call_in_place(*operands: Any) -> Any:
        for position in positions:
            out = operands[position]
            if out.size >= MIN_REUSED_SIZE and out.dtype == float and np.broadcast(*operands).shape == out.shape:
                return function(*operands, out=out)
        return function(*operands)

    return call_in_place

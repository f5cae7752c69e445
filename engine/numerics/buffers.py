"""A pool of scratch arrays. A newly allocated array of several megabytes costs thousands of page faults."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ..arrays import Floats

MAX_POOLED_VALUES = 3 * 2**19  # 12 MiB
_pool: deque[Floats] = deque(maxlen=8)  # pop and append are atomic


@contextmanager
def acquire_buffer(*shape: int) -> Iterator[Floats]:
    """Provide an uninitialized float64 array. No view of it may outlive the `with` block."""
    size = math.prod(shape)
    try:
        buffer = _pool.pop()
    except IndexError:
        buffer = np.empty(0)
    if buffer.size < size:
        del buffer  # so that the two never exist together
        buffer = np.empty(size)
    yield buffer[:size].reshape(shape)
    if buffer.size <= MAX_POOLED_VALUES:
        _pool.append(buffer)

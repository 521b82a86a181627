"""Memory: trainers that need a weights × weights matrix ask here before they take it."""

from typing import Any

import attrs
import numpy as np

from neuralobj.validation import positive

MAX_MEMORY = 4e9  # bytes
_LARGEST_WORTH_FREEING = 24_000_000  # glibc ignores any above 32 MB
_largest_freed = 0
# To broadcast, numpy copies short columns into a buffer of 8192 numbers. With a smaller buffer it
# multiplies them where they lie, which writes a Jacobian about a quarter sooner.
BUFFER_SIZE = 256


def memory_limit() -> Any:
    """The `max_memory` setting, in bytes."""
    return attrs.field(default=MAX_MEMORY, validator=positive)


def require_memory(n_numbers: float, what: str, limit: float) -> None:
    if 8 * n_numbers > limit:
        raise MemoryError(
            f"{what} needs about {8 * n_numbers / 1e9:,.3g} GB, over the limit of "
            f"{limit / 1e9:.3g} GB: use a smaller network, or LBFGS or ScaledConjugateGradient, "
            "which need no matrix, or raise max_memory"
        )


def keep_freed_memory(n_numbers: int) -> None:
    """Have the C allocator reuse a job's temporary arrays, which makes an epoch much faster.

    glibc hands large freed blocks back to the system, and each new one must then be paged in. It
    raises its idea of "large" to the biggest block that it has seen freed (see `man mallopt`).
    This block is never touched, so it takes no real memory.
    """
    global _largest_freed
    size = min(4 * 8 * n_numbers, _LARGEST_WORTH_FREEING)  # a few arrays of that many float64
    if size > _largest_freed:
        _largest_freed = size
        np.empty(size, dtype=np.uint8)

"""Memory: trainers that need a weights × weights matrix ask here before they take it."""

from typing import Any

import attrs
import numpy as np

from neuralobj.validation import positive

MAX_MEMORY = 4e9  # bytes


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


def keep_freed_memory() -> None:
    """Have the C allocator reuse our temporary arrays, which makes an epoch up to 4 times faster.

    glibc hands large freed blocks back to the system, and each new one must then be paged in. It
    raises its idea of "large" to the biggest block that it has seen freed (see `man mallopt`).
    This block is never touched, so it takes no real memory.
    """
    np.empty(30_000_000, dtype=np.uint8)

"""Trainers that need a weights × weights matrix ask here before they take the memory."""

from typing import Any

import attrs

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

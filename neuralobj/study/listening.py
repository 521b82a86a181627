"""Watching a trainer's hooks without changing what they do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuralobj.runs.trainer import Trainer


def listen(trainer: Trainer, hook: str, listener: Callable[..., None]) -> None:
    """Call `listener(result, *arguments)` after each call of the hook."""
    original = getattr(trainer, hook)

    def overheard(*arguments: Any, **named: Any) -> Any:
        # A hook may change an array in place, and the listener wants it as it went in.
        given = [one.copy() if isinstance(one, np.ndarray) else one for one in arguments]
        result = original(*arguments, **named)
        listener(result, *given, *named.values())
        return result

    setattr(trainer, hook, overheard)

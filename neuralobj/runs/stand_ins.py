"""`compare`, `fit` and `Surface` train copies of a trainer, and leave the user's own alone.

A callback that changes the user's own would then change nothing, so that is refused.
"""

import copy
from typing import Any

import attrs

from neuralobj.runs.trainer import Trainer


def stand_in[T: Trainer](trainer: T) -> T:
    twin = copy.copy(trainer)
    if twin.callbacks:
        twin.callbacks = (*twin.callbacks, _Unchanged(trainer))
    return twin


class _Unchanged:
    """A last callback, which finds out whether the others changed the original."""

    def __init__(self, original: Trainer) -> None:
        names = [field.name for field in attrs.fields(type(original)) if field.init]
        self.original = original
        self.settings = {name: getattr(original, name) for name in [*names, *vars(original)]}

    def __call__(self, *_: Any) -> None:
        for name, value in self.settings.items():
            now = getattr(self.original, name)
            if now is not value and not (isinstance(value, int | float | str) and now == value):
                object.__setattr__(self.original, name, value)
                raise ValueError(
                    f"a callback changed the trainer's {name}, but a copy is being trained: make "
                    "learning_rate a function of the epoch, or make the callback a method, "
                    "`def callbacks(self, network, history)`, and change `self`"
                )

    def __deepcopy__(self, _: Any) -> _Unchanged:
        return self

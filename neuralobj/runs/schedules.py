"""Settings that are functions of the epoch.

During a run each is replaced by its value for the epoch, so that every hook can use it as a number.
"""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import attrs


class Schedules:
    def __init__(self, trainer: Any) -> None:
        self._trainer = trainer
        self._names = [f.name for f in attrs.fields(type(trainer)) if "scheduled" in f.metadata]
        self._scheduled: dict[str, tuple[Callable[[int], Any], float]] = {}  # function, value

    @property
    def functions(self) -> dict[str, Callable[[int], Any]]:
        """The schedules in force. A setting that has since been assigned is the user's again."""
        return {
            name: function
            for name, (function, value) in self._scheduled.items()
            if getattr(self._trainer, name) is value
        }

    def apply(self, epoch: int) -> dict[str, float]:
        """Set each scheduled setting for this epoch, and return them for the history."""
        values = {}
        for name in self._names:
            function = self.functions.get(name, getattr(self._trainer, name))
            if not callable(function):
                continue
            value = function(epoch)
            if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
                raise ValueError(f"{name}({epoch}) must be a number of 0 or more, not {value!r}")
            values[name] = float(value) + 0.0  # a new object, to be known again
            self._scheduled[name] = function, values[name]
            object.__setattr__(self._trainer, name, values[name])
        return values

    def put_back(self) -> None:
        for name, function in self.functions.items():
            setattr(self._trainer, name, function)

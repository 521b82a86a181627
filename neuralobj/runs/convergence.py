"""When is a gradient small? These tests compare like with like, so no unit of the data matters."""

import math

import numpy as np

from neuralobj.runs.history import StopReason
from neuralobj.runs.objective import Objective
from neuralobj.validation import Array

_NEGLIGIBLE = 1e-10
# Near a minimum a step lowers the value by about gradient², which rounding hides once the gradient
# is some 1e-8 of its usual size. A badly conditioned problem gets stuck a little sooner.
_LOST_IN_ROUNDING = 1e-6
_STUCK = (StopReason.MAX_DAMPING, StopReason.OVERSHOT, StopReason.NO_DESCENT)


class Slope:
    """The value and the gradient at the end of the last epoch."""

    def __init__(self, objective: Objective) -> None:
        self._objective = objective
        self._first_value: float | None = None

    def observe(self, weights: Array, value: float, gradient: Array) -> None:
        self._weights, self._value, self._gradient = weights, abs(value), gradient
        self._first_value = self._value if self._first_value is None else self._first_value

    def has_vanished(self) -> bool:
        """Whether moving the weights by their whole length would change next to none of the value.

        Weights near 0 have no length to go by; a linear fit would then move about √value.
        A cross-entropy has no units, and only tends to 0 where classes separate, so it is set
        against 1.
        """
        reach = math.sqrt(max(float(self._weights.dot(self._weights)), self._value))
        yardstick = 1.0 if self._objective.loss.reads_net_input else self._value
        return math.sqrt(self._gradient.dot(self._gradient)) * reach <= _NEGLIGIBLE * yardstick

    def explained(self, reason: StopReason | str) -> StopReason | str:
        """A trainer that finds no lower point has converged, if the gradient agrees with it."""
        if reason not in _STUCK or self._first_value is None:
            return reason
        sizes = np.where(self._weights == 0, 1.0, np.abs(self._weights))
        usual = max(self._blank_value() or self._first_value, self._value)
        is_level = np.abs(self._gradient) @ sizes <= _LOST_IN_ROUNDING * usual
        return StopReason.CONVERGED if is_level else reason

    def _blank_value(self) -> float:
        """The value for a network that says nothing, which is the scale of the whole problem."""
        objective, scaler = self._objective, self._objective.network.target_scaler
        targets = objective.rows.sample(256).targets
        blank = np.zeros_like(targets) + (scaler.mean if scaler else 0.0)
        value = abs(float(np.mean(objective.loss.value(blank, targets)))) / objective.unit
        return value if math.isfinite(value) else 0.0

"""Derivatives without calculus:  f'(w) ≈ (f(w + h) − f(w − h)) / 2h."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuralobj.validation import Array

_STEP = 1e-6  # a longer one would feel the curve, and a shorter one the rounding


def differences(function: Callable[[Array], Any], weights: Array) -> Array:
    """The function's derivative for each weight, along a new last axis."""
    columns = []
    for index in range(len(weights)):
        nudge = np.zeros_like(weights)
        nudge[index] = _STEP
        columns.append((function(weights + nudge) - function(weights - nudge)) / (2 * _STEP))
    return np.stack(columns, axis=-1)

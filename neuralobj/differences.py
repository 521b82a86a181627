"""Derivatives without calculus:  f'(w) ≈ (f(w + h) − f(w − h)) / 2h."""

from collections.abc import Callable
from typing import Any

import numpy as np

from neuralobj.validation import Array


def differences(function: Callable[[Array], Any], weights: Array, nudges: Array) -> Array:
    """The function's derivative for each weight, along a new last axis. Each has its own h."""
    columns = []
    for index, nudge in enumerate(nudges):
        above, below = weights.copy(), weights.copy()
        above[index] += nudge
        below[index] -= nudge
        columns.append((function(above) - function(below)) / (above[index] - below[index]))
    return np.stack(columns, axis=-1)

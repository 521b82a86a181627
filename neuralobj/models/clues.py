"""Which inputs does a network still need? Those that its errors follow."""

import numpy as np
from numpy.typing import NDArray

from neuralobj.validation import Array

_CLEAR_SIGNAL = 4  # standard errors, which chance passes once in 16,000 tries


def followed_inputs(features: Array, errors: Array) -> NDArray[np.bool_]:
    """The inputs that any column of the errors clearly follows, in a line or a parabola."""
    errors = _unit_columns(errors)
    correlations = [_unit_columns(features**power).T @ errors for power in (1, 2)]
    return np.abs(correlations).max(axis=(0, 2)) * np.sqrt(len(errors)) > _CLEAR_SIGNAL


def _unit_columns(table: Array) -> Array:
    centred = table - table.mean(axis=0)
    return centred / (np.linalg.norm(centred, axis=0) + 1e-100)

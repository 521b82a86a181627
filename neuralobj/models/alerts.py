"""What `fit` cannot put right by itself, and so tells the user."""

import warnings

import numpy as np

from neuralobj.models.committee import Committee
from neuralobj.models.training import Pair
from neuralobj.validation import Array

TOO_FEW_TO_JUDGE = 20  # rows


def is_flat(committee: Committee, rows: Pair) -> bool:
    """Whether the predictions hardly vary, though the targets do."""
    scaler = committee.target_scaler
    predicted, targets = scaler.transform(committee.predict(rows[0])), scaler.transform(rows[1])
    return bool(predicted.var(axis=0).sum() < 0.002 * targets.var(axis=0).sum())


def warn_if_unproven(committee: Committee, rows: Pair) -> None:
    """For a fit whose first try came out flat."""
    if is_flat(committee, rows):
        outcome = "so the model is nearly constant: try more rows, neurons or inputs"
    elif len(rows[1]) <= TOO_FEW_TO_JUDGE:
        outcome = "as the rows are so few, and only reproduces them: do not trust it on others"
    else:
        return
    warnings.warn(f"fit could tell no pattern from noise, {outcome}", stacklevel=3)


def warn_of_outliers(values: Array, names: list[str]) -> None:
    """A code such as -9999 would set the scale of its whole column."""
    low, high = np.percentile(values, [5, 95], axis=0)
    beyond = np.maximum(values - high, low - values)
    for column in np.flatnonzero((high > low) & (beyond.max(axis=0) > 20 * (high - low)))[:3]:
        warnings.warn(
            f"{names[column]!r} holds {values[beyond[:, column].argmax(), column]:g}, far from its "
            f"usual {low[column]:g} to {high[column]:g}: if that is a mistake or stands for a "
            "missing value, remove it; if not, consider taking logarithms",
            stacklevel=3,
        )

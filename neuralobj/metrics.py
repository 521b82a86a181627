"""Scores for judging a fit. Unlike losses, they are not trained on."""

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.validation import Array, as_rows, require_same_order


def rmse(predictions: ArrayLike, targets: ArrayLike) -> float:
    """The root of the mean squared error over rows and outputs."""
    predictions, targets = as_pair(predictions, targets)
    return float(np.sqrt(np.mean((predictions - targets) ** 2)))


def r_squared(predictions: ArrayLike, targets: ArrayLike) -> float:
    """The share of each output's variance that is explained, averaged over outputs.

    A constant target has no variance: it scores 1 if it is matched exactly, and 0 otherwise.
    """
    predictions, targets = as_pair(predictions, targets)
    unexplained = np.mean((predictions - targets) ** 2, axis=0)
    varies = np.ptp(targets, axis=0) > 0
    variance = np.where(varies, targets.var(axis=0), 1)
    return float(np.mean(np.where(varies, 1 - unexplained / variance, unexplained == 0)))


def as_pair(predictions: ArrayLike, targets: ArrayLike) -> tuple[Array, Array]:
    """Both as (rows, outputs), so that (n,) is never broadcast against (n, 1)."""
    require_same_order(predictions=predictions, targets=targets)
    first, second = as_rows(predictions, "predictions"), as_rows(targets, "targets")
    if first.shape != second.shape:
        raise ValueError(f"predictions has shape {first.shape} but targets has {second.shape}")
    return first.astype(float), second.astype(float)

"""A time series as rows: each value is the target of the values that came before it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from neuralobj.validation import Array, as_numbers, require_count, require_same_order


def lagged_rows(
    series: ArrayLike, lags: int, outside: ArrayLike | None = None
) -> tuple[Array, Array]:
    """Return (inputs, targets), with a row for each time t that has `lags` times before it.

    The target is series[t]. The inputs are series[t − 1] ... series[t − lags], then the outside
    inputs at the same earlier times, so nothing from time t or later gets in. A NaN is passed on
    to the rows that it touches, which `fit` leaves out: never close the gaps in a series yourself.
    """
    require_count(lags, "lags")
    require_same_order(series=series, outside=outside)
    values = np.array(as_numbers(series, "series"), dtype=float, ndmin=1)
    if len(values) <= lags:
        raise ValueError(f"series has {len(values)} values, too few for {lags} lags")
    sources = [values] if outside is None else [values, as_numbers(outside, "outside")]
    if len(sources[-1]) != len(values):
        raise ValueError(f"series has {len(values)} rows but outside has {len(sources[-1])}")
    table = np.column_stack(sources)
    windows = sliding_window_view(table[:-1], lags, axis=0)  # (rows, columns, lags), oldest first
    return windows[..., ::-1].reshape(len(windows), -1).copy(), values[lags:]


def is_lagged(features: Array, targets: Array) -> bool:
    """Whether a feature repeats a target, or its neighbour, one row later: the mark of a series."""
    pairs = [(features[:, :-1], features[:, 1:]), (features[:, 1:], features[:, :-1])]
    pairs += [(target[:, np.newaxis], features) for target in targets.T]
    for earlier, later in pairs:
        changes = later[1:] != later[:-1]  # or any sorted categories would seem to repeat
        repeats = np.sum(changes & (later[1:] == earlier[:-1]), axis=0)
        # Most of them, since rows may have been dropped; and too many to be chance
        if np.any((repeats > 0.6 * changes.sum(axis=0)) & (repeats > len(later) / 2)):
            return True
    return False


def own_lags(features: Array, targets: Array) -> int:
    """How many of the first features hold the targets' own values, in whatever order of rows."""
    seen = np.unique(targets)
    for count, column in enumerate(features.T):
        if np.isin(column, seen).mean() <= 0.5:
            return count
        seen = np.union1d(seen, column)
    return features.shape[1]

"""A time series as rows: each value is the target of the values that came before it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from neuralobj.validation import Array, as_numbers, require_count


def lagged_rows(
    series: ArrayLike, lags: int, outside: ArrayLike | None = None
) -> tuple[Array, Array]:
    """Return (inputs, targets), with a row for each time t that has `lags` times before it.

    The target is series[t]. The inputs are series[t − 1] ... series[t − lags], then the outside
    inputs at the same earlier times, so nothing from time t or later gets in. A NaN is passed on
    to the rows that it touches: drop those afterwards, never gaps in the series beforehand.
    """
    require_count(lags, "lags")
    values = np.array(as_numbers(series, "series"), dtype=float, ndmin=1)
    if len(values) <= lags:
        raise ValueError(f"series has {len(values)} values, too few for {lags} lags")
    sources = [values] if outside is None else [values, as_numbers(outside, "outside")]
    if len(sources[-1]) != len(values):
        raise ValueError(f"series has {len(values)} rows but outside has {len(sources[-1])}")
    table = np.column_stack(sources)
    windows = sliding_window_view(table[:-1], lags, axis=0)  # (rows, columns, lags), oldest first
    return windows[..., ::-1].reshape(len(windows), -1).copy(), values[lags:]

"""A time series as rows: each value is the target of the values that came before it."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from neuralobj.applied.model import Model
from neuralobj.validation import Array, as_numbers, as_rows, require_count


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


def forecast(model: Model, series: ArrayLike, steps: int, outside: Any = None) -> Array:
    """Continue a series with a model fitted on its `lagged_rows`, feeding each prediction back.

    `outside` starts where the series does, and must run on for `steps` − 1 rows past its end.
    """
    require_count(steps, "steps")
    n_known, n_series = len(np.atleast_1d(series)), len(model.target_names)
    ahead = np.empty((n_known + steps, 0)) if outside is None else np.asarray(outside)
    if len(ahead) < n_known + steps - 1:
        raise ValueError(f"outside needs {n_known + steps - 1} rows, but has {len(ahead)}")
    ahead = ahead.reshape(len(ahead), -1)
    lags, left_over = divmod(len(model.input_names), n_series + ahead.shape[1])
    if left_over or not 0 < lags <= n_known:
        raise ValueError(
            f"the model's {len(model.input_names)} inputs are not lags of this series: give enough "
            "values, and the outside inputs that it was fitted with"
        )

    values = np.zeros((lags + steps, n_series))
    values[:lags] = as_rows(np.asarray(series)[-lags:], "the end of series", n_series)
    ahead = np.vstack([ahead[n_known - lags :], np.zeros((1, ahead.shape[1]))])
    for step in range(steps):
        window = slice(step, step + lags + 1)  # its last row is the target, not yet known
        inputs, _ = lagged_rows(values[window], lags, ahead[window])
        values[lags + step] = model.predict(inputs)[0]
    return values[lags:].reshape(steps, *np.shape(series)[1:])

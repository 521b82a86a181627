"""Several steps ahead, from a model that predicts one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.data.series import lagged_rows
from neuralobj.models.model import Model
from neuralobj.validation import Array, as_numbers, as_rows, require_count


def forecast(model: Model, series: ArrayLike, steps: int, outside: Any = None) -> Array:
    """Continue a series with a model fitted on its `lagged_rows`, feeding each prediction back.

    `outside` starts where the series does, and must run on for `steps` − 1 rows past its end.
    """
    require_count(steps, "steps")
    if model.classes is not None:
        raise ValueError("forecast needs a model of amounts, not a classifier")
    series = as_numbers(series, "series")
    n_known, n_series = len(np.atleast_1d(series)), len(model.target_names)
    ahead = np.empty((n_known + steps, 0)) if outside is None else as_numbers(outside, "outside")
    if len(ahead) < n_known + steps - 1:
        raise ValueError(f"outside needs {n_known + steps - 1} rows, but has {len(ahead)}")
    ahead = ahead.reshape(len(ahead), -1)
    lags, left_over = divmod(len(model.input_names), n_series + ahead.shape[1])
    own = model.survey.own_lags if model.survey else 0  # 0 if it cannot be told
    if left_over or not 0 < lags <= n_known or 0 < own < lags * n_series:
        raise ValueError(
            f"the model's {len(model.input_names)} inputs are not lags of this series: give enough "
            "values, and as outside= the other inputs that it was fitted with"
        )

    values = np.zeros((lags + steps, n_series))
    values[:lags] = as_rows(series[-lags:], "the end of series", n_series)
    ahead = np.vstack([ahead[n_known - lags :], np.zeros((1, ahead.shape[1]))])
    if outside is not None:
        as_rows(ahead[: lags + steps - 1], "the part of outside that is needed")
    for step in range(steps):
        window = slice(step, step + lags + 1)  # its last row is the target, not yet known
        inputs, _ = lagged_rows(values[window], lags, ahead[window])
        values[lags + step] = model.committee.predict(model.encoder.encode(inputs))[0]
    if model.survey:
        inputs, _ = lagged_rows(values, lags, ahead[: len(values)])
        model.survey.warn_if_far(model.encoder.encode(inputs), model.encoder)
    return values[lags:].reshape(steps, *series.shape[1:])

"""Which of a user's rows a model can learn from. Each that is left out is accounted for."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.columns import as_columns
from neuralobj.data.encoding import Encoder
from neuralobj.data.sample import Sample
from neuralobj.data.series import own_lags
from neuralobj.data.targets import Targets
from neuralobj.validation import (
    Array,
    as_row_weights,
    require_same_length,
    require_same_order,
    warn,
)

_ENOUGH_TO_SHOW_A_RANGE = 20  # rows


def usable_rows(
    inputs: Any,
    targets: Any,
    row_weights: Any,
    kind: Targets,
    encoder: Encoder | None = None,
    in_time_order: bool | None = None,
) -> tuple[Sample, Encoder]:
    """The rows as features and targets; and the encoder, which is made if none is given."""
    require_same_order(inputs=inputs, targets=targets, row_weights=row_weights)
    wanted = kind.encode(targets)
    _require_rows(inputs, wanted, encoder)
    weights = (
        np.ones(len(wanted)) if row_weights is None else as_row_weights(row_weights, wanted)[:, 0]
    )
    has_target = ~np.isnan(wanted).any(axis=1)
    _say_left_out(~has_target & (weights > 0), "whose target is missing")
    kept = np.flatnonzero(has_target & (weights > 0))
    if not kept.size:
        raise ValueError("no row has a target, and a weight above 0")

    reader = encoder or Encoder.fit(inputs, kept)
    if in_time_order is None and _is_dated(inputs):
        in_time_order = True
    rows = Sample.of(reader.read(inputs, rows=kept), wanted[kept], weights[kept], in_time_order)
    rows = attrs.evolve(rows, places=kept[rows.places])
    is_wild = _wild_rows(rows.features, [name for name, _ in reader.features])
    rows = rows.take(~(is_wild | _wild_rows(rows.targets, kind.names)))
    if rows.is_ordered:  # the mean is no stand-in for a moment of a trend
        lags = rows.features[:, : own_lags(rows.features, rows.targets)]
        _say_left_out(has_gap := np.isnan(lags).sum(axis=1) > 0, "with a gap in the lags")
        rows = rows.take(~has_gap)

    encoder = encoder or reader.with_fills(rows.features)
    return attrs.evolve(rows, features=encoder.fill(rows.features)), encoder


def _require_rows(inputs: Any, wanted: Array, encoder: Encoder | None) -> None:
    columns = as_columns(inputs, "inputs", len(encoder.categories) if encoder else None)[0]
    shape = len(next(iter(columns.values()))), len(columns)
    require_same_length(np.broadcast_to(0, shape), wanted, "targets")
    if shape == wanted.shape and shape[1] > 5 * shape[0]:
        raise ValueError(
            f"inputs and targets both have the shape {shape}: if each example is a column, "
            "transpose them"
        )


def _is_dated(inputs: Any) -> bool:
    index = getattr(inputs, "index", None)
    return hasattr(index, "year") and bool(getattr(index, "is_monotonic_increasing", False))


def _say_left_out(rows: NDArray[np.bool_], why: str) -> None:
    if count := int(rows.sum()):
        warn(f"left out {count} row{'s' * (count > 1)} {why}")


def _wild_rows(table: Array, names: list[str]) -> NDArray[np.bool_]:
    """Rows with a value that lies twice its column's range beyond all the others.

    Such a value would set the scale of the column. If it comes again it is a level of the column's,
    and stays, unless it is written in nines, as codes for "missing" are.
    """
    is_wild = np.zeros(len(table), dtype=bool)
    for name, column in zip(names, table.T, strict=False):
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        for end, rest in [(0, values[1:]), (-1, values[:-1])] if len(values) > 2 else []:
            value, low, high = values[end], rest[0], rest[-1]
            is_code = abs(value) >= 99 and set(f"{abs(value):g}") <= set("9.")
            is_far = max(low - value, value - high) > 2 * (high - low)
            is_known = counts.sum() - counts[end] >= _ENOUGH_TO_SHOW_A_RANGE
            if is_far and is_known and (counts[end] == 1 or is_code):
                is_wild |= column == value
                why = (
                    f"in which {name!r} is {value:g}, far from the other rows' {low:g} to {high:g}"
                )
                _say_left_out(column == value, f"{why}; if that is real, take logarithms")
    return is_wild

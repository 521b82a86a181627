"""Turn the columns that a user has into the numbers that a network takes, the same way each time.

A column of numbers stays one feature. A column of text becomes an indicator for each category. A
gap is filled with the training rows' mean, and a column that had gaps gets one more indicator,
since being missing may itself say something.
"""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.categories import input_categories, places, texts
from neuralobj.data.columns import (
    as_columns,
    declared_categories,
    is_missing,
    is_text,
    matching_columns,
)
from neuralobj.validation import Array, as_numbers, listed, require_finite, warn

MISSING = ""  # the category of the indicator for a gap


@attrs.frozen(eq=False)
class Encoder:
    categories: dict[str, list[str] | None]  # for each column: its texts, or None for numbers
    is_named: bool
    fills: Array = attrs.Factory(lambda: np.zeros(0))  # for each feature that `read` gives
    gappy: list[str] = attrs.Factory(list)  # the columns with an indicator for a gap

    @classmethod
    def fit(cls, inputs: Any, rows: Any = slice(None)) -> Encoder:
        """Find the columns and their categories in these rows. `with_fills` completes it."""
        columns, is_named = as_columns(inputs, "inputs")
        declared = set(declared_categories(inputs))
        categories = {
            name: input_categories(name, values[rows], name in declared) or None
            if name in declared or is_text(values)
            else None
            for name, values in columns.items()
        }
        return cls(categories, is_named)

    def with_fills(self, features: Array) -> Encoder:
        """Learn from what `read` gave for the training rows."""
        is_gap = np.isnan(features)
        counts = np.maximum(np.sum(~is_gap, axis=0), 1)
        first = np.nan_to_num(features[is_gap.argmin(axis=0), np.arange(features.shape[1])])
        means = first + np.nansum((features - first) / counts, axis=0)  # exact for a constant
        gappy = [name for name, place in self._starts.items() if is_gap[:, place].any()]
        return attrs.evolve(self, fills=means, gappy=gappy)

    @property
    def features(self) -> list[tuple[str, str | None]]:
        """For each of the network's inputs: its column, and its category if it is an indicator."""
        features: list[tuple[str, str | None]] = []
        for name, categories in self.categories.items():
            features += [(name, text) for text in categories] if categories else [(name, None)]
        return features + [(name, MISSING) for name in self.gappy]

    @property
    def is_indicator(self) -> NDArray[np.bool_]:
        return np.array([category is not None for _, category in self.features])

    def encode(self, inputs: Any) -> Array:
        """(rows, features)"""
        return self.fill(self.read(inputs))

    def read(self, inputs: Any, what: str = "inputs", rows: Any = slice(None)) -> Array:
        """The features, with NaN for what is missing or unknown."""
        is_plain = type(inputs) is np.ndarray and inputs.dtype.kind in "fiub" and inputs.ndim == 2
        if (
            is_plain
            and inputs.shape[1] == len(self.categories)
            and not any(self.categories.values())
        ):
            return _numbers(what, inputs)[rows]  # the same, without taking it apart
        columns = matching_columns(inputs, what, list(self.categories), self.is_named)
        return np.hstack(
            [
                _indicators(name, values[rows], categories)
                if categories
                else _numbers(f"{what}[{name!r}]", values)[rows]
                for (name, categories), values in zip(self.categories.items(), columns, strict=True)
            ]
        )

    def fill(self, features: Array) -> Array:
        is_gap = np.isnan(features)
        if not self.gappy and not is_gap.any():
            return features
        starts, has_gap = self._starts, is_gap.sum(axis=0)
        numeric = [name for name, texts in self.categories.items() if not texts]
        if new := [name for name in numeric if has_gap[starts[name]] and name not in self.gappy]:
            warn(f"{listed(new)} had no gaps in training; each gap is taken as the column's mean")
        indicators = is_gap[:, [starts[name] for name in self.gappy]]
        return np.hstack([np.where(is_gap, self.fills, features), indicators])

    @property
    def _starts(self) -> dict[str, int]:
        """Each column's first feature."""
        widths = [len(categories or [None]) for categories in self.categories.values()]
        return dict(zip(self.categories, np.cumsum([0, *widths]).tolist(), strict=False))


def _numbers(what: str, values: NDArray[Any]) -> Array:
    if values.dtype.kind in "OU":
        values = np.where(is_missing(values), np.array(np.nan, object), values)
    numbers = np.asarray(as_numbers(values, what), float).reshape(len(values), -1)
    require_finite(numbers, what, allow_nan=True)
    return numbers


def _indicators(name: str, values: NDArray[Any], categories: list[str]) -> Array:
    cells = texts(name, values)
    found = places(cells, categories)
    if unseen := list(dict.fromkeys(cells[row] for row in np.flatnonzero(found < 0) if cells[row])):
        warn(
            f"column {name!r} holds {listed(unseen)}, which the model has never seen and takes as "
            f"unknown: it knows {listed(categories)}"
        )
    return np.vstack([np.eye(len(categories)), np.full(len(categories), np.nan)])[found]

"""Turn the columns that a user has into the numbers that a network takes, the same way each time.

A column of numbers stays one column. A column of text becomes an indicator for each category.
"""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.table_cells import looks_like_number
from neuralobj.data.tables import Table
from neuralobj.validation import Array, as_numbers, as_rows, is_number

MAX_CATEGORIES = 100

Columns = dict[str, NDArray[Any]]


@attrs.frozen
class Encoder:
    """`categories` has an entry for each input column: its texts, or None if it holds numbers."""

    categories: dict[str, list[str] | None]
    is_named: bool

    @classmethod
    def fit(cls, inputs: Any) -> "Encoder":
        columns, is_named = as_columns(inputs, "inputs")
        declared = declared_categories(inputs)
        categories = {
            name: _categories(name, values, name in declared)
            if name in declared or is_text(values)
            else None
            for name, values in columns.items()
        }
        return cls(categories, is_named)

    @property
    def features(self) -> list[tuple[str, str | None]]:
        """For each of the network's inputs: its column, and its category if it is an indicator."""
        features: list[tuple[str, str | None]] = []
        for name, categories in self.categories.items():
            features += [(name, text) for text in categories] if categories else [(name, None)]
        return features

    @property
    def is_indicator(self) -> NDArray[np.bool_]:
        return np.array([category is not None for _, category in self.features])

    def encode(self, inputs: Any, what: str = "inputs") -> Array:
        """(rows, features). Named columns are matched by name, and others by position."""
        if isinstance(inputs, np.ndarray) and not (
            inputs.dtype.names or any(self.categories.values())
        ):
            return as_rows(inputs, what, len(self.categories))
        blocks = [
            _indicators(name, values, categories) if categories else _numbers(what, name, values)
            for (name, categories), values in zip(
                self.categories.items(), self._match(inputs, what), strict=True
            )
        ]
        return np.hstack(blocks)

    def _match(self, inputs: Any, what: str) -> list[NDArray[Any]]:
        wanted = list(self.categories)
        if self.is_named and _is_series(inputs) and set(wanted) & set(inputs.index):
            inputs = inputs.to_dict()  # one row of a DataFrame
        columns, is_named = as_columns(inputs, what, len(wanted))
        if is_named and self.is_named:
            if missing := [name for name in wanted if name not in columns]:
                raise ValueError(
                    f"{what} has no column {missing[0]!r}: the model needs {', '.join(wanted)}"
                )
            return [columns[name] for name in wanted]
        if len(columns) != len(wanted):
            raise ValueError(
                f"{what} has {len(columns)} columns, but the model needs {len(wanted)}"
            )
        return list(columns.values())


def as_columns(data: Any, what: str, width: int | None = None) -> tuple[Columns, bool]:
    """Split a table, DataFrame, dict or array into columns, and say whether they had names."""
    if isinstance(data, list) and data and all(isinstance(row, Mapping) for row in data):
        data = {name: [row.get(name) for row in data] for name in data[0]}
    if isinstance(data, Table):
        columns, is_named = data.columns, data.has_header
    elif _is_series(data):
        is_named = isinstance(data.name, str)
        columns = {data.name if is_named else "x1": np.asarray(data)}
    elif names := _names(data):
        if len(set(map(str, names))) < len(names):
            raise ValueError(f"{what} has two columns of the same name: rename one")
        columns = {str(name): np.atleast_1d(_as_array(data[name])) for name in names}
        is_named = names != list(range(len(names)))
    else:
        array = _as_array(data)
        if array.ndim < 2:
            array = (
                array.reshape(1, -1) if width != 1 and array.size == width else array.reshape(-1, 1)
            )
        columns = {f"x{place + 1}": array[:, place] for place in range(array.shape[1])}
        is_named = False

    shapes = {values.shape for values in columns.values()}
    if len(shapes) > 1 or any(len(shape) != 1 for shape in shapes):
        raise ValueError(f"{what} must be rows and equally long columns, not of shapes {shapes}")
    if not shapes or shapes == {(0,)}:
        raise ValueError(f"{what} is empty: give at least one row and one column")
    return columns, is_named


def is_text(values: NDArray[Any]) -> bool:
    if values.dtype == object:
        return any(isinstance(cell, str) for cell in values)
    return values.dtype.kind in "UT"


def declared_categories(data: Any) -> list[str]:
    """The columns that are categories whatever they look like: a table's text, or pandas' own."""
    if isinstance(data, Table):
        return [name for name, values in data.columns.items() if values.dtype == object]
    if str(getattr(data, "dtype", "")) == "category":
        return list(as_columns(data, "data")[0])
    dtypes = data.dtypes.items() if hasattr(data, "columns") and hasattr(data, "iloc") else []
    return [str(name) for name, dtype in dtypes if str(dtype) == "category"]


def texts(name: str, values: NDArray[Any]) -> list[str]:
    """A column of categories as text, refusing missing cells and a mix of numbers and words."""
    cells, has_words = values.tolist(), is_text(values)
    for row, cell in enumerate(cells):
        if isinstance(cell, str) and cell:
            continue
        if cell is None or str(cell) in ("", "nan", "<NA>", "NaT"):
            raise ValueError(
                f"column {name!r} needs text in row {row}, not {cell!r}: fill it or drop it"
            )
        if has_words:
            word = next(place for place, other in enumerate(cells) if isinstance(other, str))
            raise ValueError(
                f"column {name!r} mixes numbers ({cell!r} in row {row}) with text "
                f"({cells[word]!r} in row {word}): make it all one or the other"
            )
    return cells if has_words else [str(cell).removesuffix(".0") for cell in cells]


def _categories(name: str, values: NDArray[Any], is_declared: bool) -> list[str]:
    categories = sorted(set(texts(name, values)))
    words = [category for category in categories if not looks_like_number(category)]
    if not is_declared and 2 * len(words) < len(categories):
        stray = f", and also {words[0]!r}" if words else ""
        raise ValueError(
            f"column {name!r} holds numbers as text{stray}: convert it to numbers or, if they are "
            "categories, declare them with astype('category') or with text_columns"
        )
    if len(categories) > MAX_CATEGORIES or len(categories) == len(values) > 20:
        raise ValueError(
            f"column {name!r} has {len(categories)} different texts, like an identifier or a date: "
            f"leave it out, or group them into at most {MAX_CATEGORIES} categories"
        )
    return categories


def _numbers(what: str, name: str, values: NDArray[Any]) -> Array:
    return np.asarray(as_rows(values, f"{what}[{name!r}]", 1), float)


def _indicators(name: str, values: NDArray[Any], categories: list[str]) -> Array:
    places = {category: place for place, category in enumerate(categories)}
    cells = texts(name, values)
    if unseen := [row for row, cell in enumerate(cells) if cell not in places]:
        raise ValueError(
            f"column {name!r} holds {cells[unseen[0]]!r} in row {unseen[0]}, which the model has "
            f"never seen: it knows {', '.join(map(repr, categories))}"
        )
    return np.eye(len(categories))[[places[cell] for cell in cells]]


def _as_array(data: Any) -> NDArray[Any]:
    if hasattr(data, "filled"):
        return as_numbers(data, "a masked array")
    if hasattr(data, "__array__"):
        return np.asarray(data)
    array = np.array(data, dtype=object)  # so that numbers beside text do not turn into text
    if any(isinstance(cell, list | tuple | np.ndarray) for cell in array.flat):
        raise ValueError("the rows have different lengths: make them equally long")
    return np.array(data) if all(map(is_number, array.flat)) else array


def _names(data: Any) -> list[Any]:
    if isinstance(data, np.ndarray):
        return list(data.dtype.names or ())
    return list(data if isinstance(data, Mapping) else getattr(data, "columns", ()))


def _is_series(data: Any) -> bool:
    return hasattr(data, "to_dict") and getattr(data, "ndim", None) == 1

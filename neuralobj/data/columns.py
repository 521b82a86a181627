"""A user's data as named columns, from a table, a DataFrame, a dict, records or an array."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.data.tables import Table
from neuralobj.validation import is_number, require_same_order

Columns = dict[str, NDArray[Any]]


def as_columns(data: Any, what: str, width: int | None = None) -> tuple[Columns, bool]:
    """The columns, and whether they had names. A flat list of `width` values is one row."""
    data = _records_as_columns(data)
    if isinstance(data, Table):
        columns, is_named = data.columns, data.has_header
    elif is_series(data):
        is_named = isinstance(data.name, str)
        columns = {data.name if is_named else "x1": np.asarray(data)}
    elif names := _names(data):
        if len(set(map(str, names))) < len(names):
            raise ValueError(f"{what} has two columns of the same name: rename one")
        if isinstance(data, Mapping):
            require_same_order(**{f"{what}[{name!r}]": data[name] for name in names})
        columns = {str(name): np.atleast_1d(_as_array(data[name])) for name in names}
        is_named = names != list(range(len(names)))
    else:
        array = _as_array(data)
        if array.ndim < 2:
            is_one_row = width != 1 and array.size == width
            array = array.reshape(1, -1) if is_one_row else array.reshape(-1, 1)
        columns = {f"x{place + 1}": array[:, place] for place in range(array.shape[1])}
        is_named = False

    shapes = {values.shape for values in columns.values()}
    if len(shapes) > 1 or any(len(shape) != 1 for shape in shapes):
        raise ValueError(f"{what} must be rows and equally long columns, not of shapes {shapes}")
    if not shapes or shapes == {(0,)}:
        raise ValueError(f"{what} is empty: give at least one row and one column")
    return columns, is_named


def matching_columns(data: Any, what: str, wanted: list[str], by_name: bool) -> list[NDArray[Any]]:
    """The wanted columns: by name where both sides have names, and otherwise by position."""
    if is_series(data) and (len(wanted) > 1 or wanted[0] in data.index):  # a DataFrame's row
        data = data.to_dict()
    columns, is_named = as_columns(data, what, len(wanted))
    if (is_named and by_name) or set(columns) == set(wanted):
        if missing := [name for name in wanted if name not in columns]:
            raise ValueError(
                f"{what} has no column {missing[0]!r}: the model needs {', '.join(wanted)}"
            )
        return [columns[name] for name in wanted]
    if len(columns) != len(wanted):
        is_sideways = len(next(iter(columns.values()))) == len(wanted)
        hint = ". If each example is a column, transpose it" * is_sideways
        raise ValueError(
            f"{what} has {len(columns)} columns, but the model needs {len(wanted)}{hint}"
        )
    if is_named and set(columns) == set(map(str, range(len(wanted)))):
        raise ValueError(
            f"{what} has columns labelled {', '.join(columns)}, out of order: sort them, or pass "
            "an array to take them as they stand"
        )
    return list(columns.values())


def declared_categories(data: Any) -> list[str]:
    """The columns that are categories whatever they look like: a table's text, or pandas' own."""
    if isinstance(data, Table):
        return [name for name, values in data.columns.items() if values.dtype == object]
    if _is_category(data):
        return list(as_columns(data, "data")[0])
    return [str(name) for name in _names(data) if _is_category(data[name])]


def is_missing(values: NDArray[Any]) -> NDArray[np.bool_]:
    """None, NaN, empty text, or pandas' own marks."""
    if values.dtype.kind in "fiub":
        return np.isnan(values)
    return np.array([_is_missing(cell) for cell in values.tolist()], dtype=bool)


def is_text(values: NDArray[Any]) -> bool:
    if values.dtype == object:
        return any(isinstance(cell, str) and cell.strip() for cell in values)
    return values.dtype.kind in "UT"


def is_series(data: Any) -> bool:
    return hasattr(data, "to_dict") and getattr(type(data), "name", None) is not None


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip()
    return cell is None or str(cell).lower() in ("nan", "<na>", "nat")


def _is_category(data: Any) -> bool:
    return hasattr(type(data), "dtype") and str(data.dtype) == "category"


def _records_as_columns(data: Any) -> Any:
    """Dicts and named tuples are rows, alone or in a list."""
    if hasattr(type(data), "_asdict"):
        return data._asdict()
    if not (isinstance(data, list | tuple) and data):
        return data
    rows = [row._asdict() if hasattr(type(row), "_asdict") else row for row in data]
    if not all(isinstance(row, Mapping) for row in rows):
        return data
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: [row.get(name) for row in rows] for name in names}


def _as_array(data: Any) -> NDArray[Any]:
    if isinstance(data, np.ma.MaskedArray):  # what it hides is missing
        return np.where(np.ma.getmaskarray(data), np.array(None), data.data)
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

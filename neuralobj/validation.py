"""Checks on what callers hand us, kept here so that they stay out of the lines that teach.

Every error names the argument, the place and the remedy.
"""

import math
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of float64, once the checks below have been through it
Validator = Callable[[Any, Any, Any], None]

_NUMBERS_CHECKED_AT_ONCE = 2**18


def as_rows(values: Any, name: str, width: int | None = None) -> Array:
    """Return finite numbers shaped (rows, width).

    A 1-D array is one column, or one row where only that fits `width`. An array of numbers is
    neither copied nor converted, so a memory map stays on disk; blocks become float64 when used.
    """
    array = as_numbers(values, name)
    given_shape = array.shape
    if array.ndim < 2:
        is_one_row = width != 1 and array.size == width
        array = array.reshape(1, -1) if is_one_row else array.reshape(array.size, 1)
    if array.size == 0:
        raise ValueError(f"{name} is empty (shape {given_shape}): give at least one row of numbers")
    if array.ndim > 2 or width not in (None, array.shape[1]):
        raise ValueError(
            f"{name} has shape {given_shape}, but (rows, {width or 'columns'}) is needed: "
            "give one row per example and one column per input or output"
            + (", as its transpose does" if given_shape[0] == width else "")
        )
    require_finite(array, name)
    return array


def as_numbers(values: Any, name: str) -> Array:
    """Return an array of real numbers, of any shape."""
    if type(values).__module__.startswith("numpy.ma"):  # what a mask hides is missing
        values = values.astype(float).filled(np.nan)
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths: make them equally long") from None
    if array.dtype.kind in "fiub":
        return array
    cells = np.atleast_1d(np.asarray(values, dtype=object))
    for place, cell in np.ndenumerate(cells):
        if array.dtype.kind in "mM" or not is_number(cell):
            raise ValueError(
                f"{name} holds {cell!r} in row {place[0]}, which is not a real number: "
                "convert its column to numbers, or leave it out"
            )
    return array.astype(float)


def is_number(cell: Any) -> bool:
    """Whether this is a real number of any type, Decimal and booleans included."""
    return hasattr(cell, "__float__") and not isinstance(cell, str | bytes | complex | np.ndarray)


def all_finite(array: Array) -> bool:
    """On a short array, counting takes half the time of `.all()`."""
    return np.count_nonzero(np.isfinite(array)) == array.size


def require_finite(array: Array, name: str, allow_nan: bool = False) -> None:
    """Refuse NaN and infinity in a 2-D array, without a temporary as large as the array."""
    size = max(1, _NUMBERS_CHECKED_AT_ONCE // array.shape[1])
    for start in range(0, len(array), size):
        block = array[start : start + size]
        finite = ~np.isinf(block) if allow_nan else np.isfinite(block)
        if not finite.all():
            row, column = np.argwhere(~finite)[0] + (start, 0)
            place = f"row {row}" + (f", column {column}" if array.shape[1] > 1 else "")
            raise ValueError(
                f"{name} holds {array[row, column]} in {place}: "
                "drop the row or fill in a finite value"
            )


def require_same_length(inputs: Any, other: Any, name: str) -> None:
    if len(other) != len(inputs):
        width, other_width = np.shape(inputs)[-1], np.shape(other)[-1]
        is_sideways = width == len(other) or other_width == len(inputs) or width == other_width > 5
        raise ValueError(
            f"inputs has {len(inputs)} rows but {name} has {len(other)}: give one row of {name} "
            "for each row of inputs" + ". If each example is a column, transpose it" * is_sideways
        )


def require_same_order(**data: Any) -> None:
    """Rows are paired by position, so pandas labels that pair them otherwise are refused."""
    labels = [(name, one.index) for name, one in data.items() if hasattr(type(one), "iloc")]
    for name, index in labels[1:]:
        first, wanted = labels[0]
        if len(index) == len(wanted) and not index.equals(wanted) and set(index) == set(wanted):
            raise ValueError(
                f"{name} has the row labels of {first} in another order: align it with "
                f".loc[{first}.index], or use .to_numpy() to pair the rows as they stand"
            )


def as_row_weights(row_weights: Any, inputs: Any) -> Array:
    """(rows, 1)"""
    weights = np.asarray(as_rows(row_weights, "row_weights", 1), float)
    require_same_length(inputs, weights, "row_weights")
    if weights.min() < 0:
        raise ValueError(f"row_weights is negative in row {weights.argmin()}: use 0 or more")
    if not weights.any():
        raise ValueError("row_weights is zero in every row: give at least one row a weight")
    return weights


def warn(message: str) -> None:
    """A warning that points at the user's own line."""
    frame: Any = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("neuralobj."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def listed(items: Sequence[Any], most: int = 10) -> str:
    return ", ".join(map(repr, items[:most])) + ", ..." * (len(items) > most)


def exactly_shaped(values: Any, shape: tuple[int, ...], name: str) -> Array:
    """Return a new float64 array, refusing anything that numpy would have broadcast."""
    array = np.array(values, dtype=float)
    if array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    return array


def look_up[T](name: Any, known: Mapping[str, T], kind: str) -> T:
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"unknown {kind} {name!r}: choose one of {', '.join(known)}")
    return known[name]


def require_count(value: Any, name: str, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


def count(least: int = 1) -> Validator:
    """An attrs validator for a whole number."""
    return lambda _, field, value: require_count(value, field.name, least)


def number(wording: str, is_allowed: Callable[[float], bool]) -> Validator:
    """An attrs validator for a finite number."""

    def validate(_: Any, field: Any, value: Any) -> None:
        if not (isinstance(value, Real) and math.isfinite(value) and is_allowed(float(value))):
            raise ValueError(f"{field.name} must be a number {wording}, not {value!r}")

    return validate


def optional(validator: Validator) -> Validator:
    """The same validator, with None allowed too."""
    return lambda owner, field, value: None if value is None else validator(owner, field, value)


def flag(_: Any, field: Any, value: Any) -> None:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{field.name} must be True or False, not {value!r}")


positive = number("above 0", lambda value: value > 0)
non_negative = number("of 0 or more", lambda value: value >= 0)
above_one = number("above 1", lambda value: value > 1)
fraction = number("from 0 up to, but not including, 1", lambda value: 0 <= value < 1)
proper_fraction = number("between 0 and 1", lambda value: 0 < value < 1)

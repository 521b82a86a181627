"""Find a table's dates, to put its rows in order of time."""

import re
from datetime import datetime, timezone
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.applied.tables import Table
from neuralobj.validation import Array

# Every separator is read as a space. Formats in one group can be mistaken for one another.
_DAYS = [
    ["%Y %m %d"],
    ["%d %m %Y", "%m %d %Y"],
    ["%d %m %y", "%m %d %y", "%y %m %d"],
    *([form] for form in ["%Y %m", "%m %Y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"]),
    *([form] for form in ["%d %B %Y", "%B %d %Y", "%B %Y", "%Y Q%m", "Q%m %Y"]),
]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]


def is_date(values: NDArray[Any]) -> bool:
    """Whether most of a text column reads as dates."""
    present = [cell for cell in values[:: max(1, len(values) // 20)] if cell]
    return 2 * sum(bool(_iso(cell) or _formats(cell)) for cell in present) > len(present)


def time_order(table: Table) -> tuple[str, NDArray[Any]] | None:
    """The column that dates the rows, if one does, and the rows' order from oldest to latest."""
    for name, values in table.columns.items():
        if values.dtype == object and is_date(values):
            return name, _order(_moments(name, values))
    for name, values in table.columns.items():
        if (numbers := _as_times(name.lower(), values)) is not None:
            return name, _order(numbers)
    return None


def _as_times(name: str, values: NDArray[Any]) -> Array | None:
    """Numbers date the rows if they are called dates, or are called years and are in order."""
    is_stamp = name in ("date", "datetime", "timestamp")
    if not is_stamp and name not in ("year", "month", "week", "day", "time", "period"):
        return None
    try:  # an ignored column is read as text
        numbers = np.array([np.nan if cell == "" else float(cell) for cell in values])
    except ValueError:
        return None
    return numbers if is_stamp or _is_sorted(numbers) else None


def _is_sorted(moments: Array) -> bool:
    steps = np.diff(moments[~np.isnan(moments)])
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def _order(moments: Array) -> NDArray[Any]:
    """An undated row stays beside the row above it. A newest-first file is turned over whole."""
    known = np.where(np.isnan(moments), np.argmax(~np.isnan(moments)), np.arange(len(moments)))
    moments = moments[np.maximum.accumulate(known)]
    if _is_sorted(moments) and moments[0] > moments[-1]:
        return np.arange(len(moments))[::-1]
    return np.argsort(moments, kind="stable")


def _moments(name: str, values: NDArray[Any]) -> Array:
    cells = [cell for cell in dict.fromkeys(values) if cell]
    readings = []
    for form in ["iso"] if _iso(cells[0]) else _formats(cells[0]):
        seconds = {}
        for cell in cells:
            moment = _iso(cell) if form == "iso" else _parsed(cell, form)
            if moment is None:
                break
            seconds[cell] = moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        else:
            readings.append(np.array([seconds.get(cell, np.nan) for cell in values]))
    readings = [reading for reading in readings if _is_sorted(reading)] or readings
    if len({_order(reading).tobytes() for reading in readings}) != 1:
        raise ValueError(
            f"the dates in {name!r}, such as {cells[0]!r}, are mixed or can be read in two ways: "
            "write them all as 2024-01-31"
        )
    return readings[0]


def _iso(cell: str) -> datetime | None:
    try:
        return datetime.fromisoformat(cell.replace("Z", "+00:00")) if "-" in cell else None
    except ValueError:
        return None


def _formats(cell: str) -> list[str]:
    if not re.search(r"\d[-/., Q]|[-/., ]\d\d", cell):
        return []
    groups = ([day + time for day in days] for days in _DAYS for time in _TIMES)
    return next(filter(None, ([f for f in group if _parsed(cell, f)] for group in groups)), [])


def _parsed(cell: str, form: str) -> datetime | None:
    try:
        return datetime.strptime(re.sub(r"[-/., ]+|(?<=\d)(?=Q)", " ", cell), form)
    except ValueError:
        return None

"""Find a table's dates, to put its rows in order of time."""

import re
from datetime import datetime, timezone
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.data.tables import Table
from neuralobj.validation import Array

# Every separator is read as a space. Formats in one group can be mistaken for one another.
_DAYS = [
    ["%Y %m %d"],
    ["%d %m %Y", "%m %d %Y"],
    ["%d %m %y", "%m %d %y", "%y %m %d"],
    *([form] for form in ["%Y %m", "%m %Y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%b %y"]),
    *([form] for form in ["%d %B %Y", "%B %d %Y", "%B %Y", "%Y Q%m", "Q%m %Y"]),
]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p"]
_TRIMMINGS = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | (utc|gmt)$", re.IGNORECASE)
_UNITS = ("year", "month", "week", "day", "hour", "time", "period")
_REMEDY = "--time COLUMN, or --time rows if the file is oldest first"


def is_date(values: NDArray[Any]) -> bool:
    """Whether most of a text column reads as dates."""
    present = [cell for cell in values[:: max(1, len(values) // 20)] if cell]
    return 2 * sum(bool(_iso(cell) or _formats(cell)) for cell in present) > len(present)


def time_order(table: Table, chosen: str | None) -> tuple[str, NDArray[Any]] | None:
    """The column that dates the rows, if one does, and the rows' order from oldest to latest."""
    if chosen:
        return chosen, _order(_moments(chosen, table[chosen]))
    columns = {name.lower(): name for name in table.columns}
    dated = [columns[name] for name in ("date", "datetime", "timestamp") if name in columns][:1]
    dated = dated or [
        n for n, values in table.columns.items() if values.dtype == object and is_date(values)
    ]
    if dated:
        orders = [_order(_moments(name, table[name])) for name in dated]
        if any(not np.array_equal(order, orders[0]) for order in orders):
            raise ValueError(f"{' and '.join(dated)} all hold dates: choose one with {_REMEDY}")
        return dated[0], orders[0]

    units = {n: _as_numbers(table[columns[n]]) for n in _UNITS if n in columns}
    counts = {name: numbers for name, numbers in units.items() if numbers is not None}
    if "year" in counts and "month" in counts:
        parts = [name for name in ("year", "month", "day", "hour") if name in counts]
        moments: Any = np.polyval([counts[name] for name in parts], 100)
        return ", ".join(columns[name] for name in parts), _order(moments)
    # A year that is in no order is a property of the row, like the year in which a car was built.
    return next(((columns[n], _order(v)) for n, v in counts.items() if _is_sorted(v)), None)


def _as_numbers(values: NDArray[Any]) -> Array | None:
    try:  # an ignored column is read as text
        return np.array([np.nan if cell == "" else float(cell) for cell in values])
    except ValueError:
        return None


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
    """A number for each row that grows with time."""
    if (numbers := _as_numbers(values)) is not None:
        return numbers
    cells = [cell for cell in dict.fromkeys(values) if cell]
    readings, stray = [], cells[0]
    for form in ["iso"] if _iso(cells[0]) else _formats(cells[0]):
        seconds = {}
        for cell in cells:
            moment = _iso(cell) if form == "iso" else _parsed(cell, form)
            if moment is None:
                stray = max(stray, cell, key=cells.index)  # where the likeliest format gave up
                break
            seconds[cell] = (moment.replace(tzinfo=moment.tzinfo or timezone.utc)).timestamp()
        else:
            readings.append(np.array([seconds.get(cell, np.nan) for cell in values]))
    readings = [reading for reading in readings if _is_sorted(reading)] or readings
    if len({_order(reading).tobytes() for reading in readings}) != 1:
        trouble = "could have the day or the month first" if readings else "cannot be read as one"
        raise ValueError(
            f"{name!r} holds dates, but {stray!r} in data row {list(values).index(stray) + 1} "
            f"{trouble}: write dates as 2024-01-31, or use {_REMEDY}"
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
        return datetime.strptime(
            re.sub(r"[-/., ]+|(?<=\d)(?=Q)", " ", _TRIMMINGS.sub("", cell)), form
        )
    except ValueError:
        return None

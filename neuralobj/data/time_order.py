"""Put a table's rows in order of time. Rows are never moved on a doubtful reading."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuralobj.data.dates import Reading, date_readings, is_date
from neuralobj.data.table_cells import is_missing
from neuralobj.data.tables import Table
from neuralobj.validation import Array

_UNITS = ("year", "month", "week", "day", "hour", "time", "period")


class DoubtfulTime(ValueError):
    def __init__(self, trouble: str) -> None:
        super().__init__(
            f"{trouble}: use --time COLUMN, or --time rows if the file is oldest first"
        )
        self.trouble = trouble


class Dating(NamedTuple):
    name: str
    moments: Array

    @property
    def order(self) -> NDArray[Any]:
        """An undated row stays beside the row above it. A newest-first file is turned over."""
        places, is_known = np.arange(len(self.moments)), ~np.isnan(self.moments)
        known = np.where(is_known, places, np.argmax(is_known))
        moments = self.moments[np.maximum.accumulate(known)]
        return places[::-1] if direction(moments) < 0 else np.argsort(moments, kind="stable")


def direction(values: Array) -> int:
    """1 if they only rise, −1 if they only fall, and otherwise 0."""
    steps = np.diff(values[~np.isnan(values)])
    return int((steps >= 0).all()) - int((steps <= 0).all())


def find_dating(table: Table, written: dict[str, list[str]], chosen: str | None) -> Dating | None:
    """What dates the rows, if anything does. `written` has the cells as they stand in the file."""
    columns = {name.lower(): name for name in table.columns}
    dated = [columns[name] for name in ("date", "datetime", "timestamp") if name in columns][:1]
    texts = (name for name, values in table.columns.items() if values.dtype == object)
    dated = [chosen] if chosen else dated or [n for n in texts if is_date(table[n].tolist())]
    if datings := [_read(name, table[name], written[name]) for name in dated]:
        if any(not np.array_equal(dating.order, datings[0].order) for dating in datings):
            raise DoubtfulTime(f"{' and '.join(dated)} all hold dates")
        return datings[0]

    units = {name: _as_numbers(table[columns[name]]) for name in _UNITS if name in columns}
    counts = {name: numbers for name, numbers in units.items() if numbers is not None}
    if "year" in counts and "month" in counts:
        parts = [name for name in ("year", "month", "day", "hour") if name in counts]
        moments: Any = np.polyval([counts[name] for name in parts], 100)
        return Dating(", ".join(columns[name] for name in parts), moments)
    # A year that is in no order is a property of the row, like the year in which a car was built.
    return next((Dating(columns[n], v) for n, v in counts.items() if direction(v)), None)


def _as_numbers(values: NDArray[Any]) -> Array | None:
    try:  # an unused column is read as text
        return np.array([np.nan if cell == "" else float(cell) for cell in values])
    except ValueError:
        return None


def _read(name: str, values: NDArray[Any], written: list[str]) -> Dating:
    """A reading under which the file is in order is the right one. Otherwise all must agree."""
    cells = ["" if is_missing(cell) else cell.strip() for cell in written]
    readings, stray = date_readings(cells)
    if (numbers := _as_numbers(values)) is not None:  # 2020.10 may be a number, or October
        readings.append(Reading(numbers))
    if not readings:
        raise DoubtfulTime(f"{stray!r} in data row {cells.index(stray) + 1} of {name!r} is no date")
    best = max(readings, key=lambda reading: [0, 2, 1][direction(reading.moments)])
    orders = {Dating(name, reading.moments).order.tobytes() for reading in readings}
    is_sure = len(orders) == 1 and all(reading.has_year for reading in readings)
    if not (direction(best.moments) or is_sure):
        raise DoubtfulTime(f"the dates in {name!r} could be ordered in two ways, unlike 2024-01-31")
    return Dating(name, best.moments)

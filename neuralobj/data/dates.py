"""Read a column as dates, in every way that it can be read. A reading has a number for each row."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from neuralobj.validation import Array

# Every separator is read as a space. Formats in one group can be mistaken for one another.
_DAYS = [
    ["%Y %m %d"],
    ["%d %m %Y", "%m %d %Y"],
    ["%d %m %y", "%m %d %y", "%y %m %d"],
    ["%b %y", "%b %d"],
    ["%y %b", "%d %b"],
    *([form] for form in ["%Y %m", "%m %Y", "%d %b %Y", "%d %b %y", "%b %d %Y", "%b %Y", "%Y %b"]),
    *([form] for form in ["%Y %b %d", "%Y Q%m", "Q%m %Y"]),
]
_TIMES = ["", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p"]
_WEEKDAY = re.compile(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_MONTH = re.compile(r"(?i)\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*")
_ZONE = re.compile(r"(?i)(:\d\d(?:\.\d+)?(?: [ap]m)?) ?(?:utc|gmt)?(?:([-+]\d\d):?(\d\d))?$")
_CENTURY = 36525 * 86400  # seconds


class Reading(NamedTuple):
    moments: Array  # they grow with time, and are NaN where a cell is empty
    has_year: bool = True


def is_date(cells: Sequence[str]) -> bool:
    """Whether most of a text column reads as dates."""
    present = [cell for cell in cells[:: max(1, len(cells) // 20)] if cell]
    return 2 * sum(bool(_formats(cell)) for cell in present) > len(present)


def date_readings(cells: Sequence[str]) -> tuple[list[Reading], str]:
    """Those that take in every cell; and the cell at which the likeliest other one gave up."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell]
    readings, furthest = [], 0
    for form in _formats(distinct[0]) if distinct else []:
        seconds: dict[str, float] = {}
        for cell in distinct:
            if (moment := _seconds(cell, form)) is None:
                furthest = max(furthest, len(seconds))
                break
            seconds[cell] = moment
        else:
            moments = np.array([seconds.get(cell, np.nan) for cell in cells])
            moments = _in_the_shortest_span(moments) if "%y" in form else moments
            readings.append(Reading(moments, form == "iso" or "%y" in form.lower()))
    return readings, distinct[furthest] if distinct else ""


def _in_the_shortest_span(moments: Array) -> Array:
    """Years of two digits lie on a circle. Cut it at its widest gap, so that 60 comes before 74."""
    known = np.sort(moments[~np.isnan(moments)])
    last = known[np.argmax(np.diff(known, append=known[0] + _CENTURY))]
    return moments - _CENTURY * (moments > last)


def _formats(cell: str) -> list[str]:
    if _seconds(cell, "iso") is not None:
        return ["iso"]
    if not re.search(r"\d[-/., Q]|[-/., ]\d", cell):
        return []
    groups = ([day + time for day in days] for days in _DAYS for time in _TIMES)
    fitting = ([form for form in group if _seconds(cell, form) is not None] for group in groups)
    return next(filter(None, fitting), [])


def _seconds(cell: str, form: str) -> float | None:
    try:
        if form == "iso" and "-" in cell:
            moment = datetime.fromisoformat(cell.replace("Z", "+00:00"))
        else:
            zone = _ZONE.search(cell)
            plain = _MONTH.sub(r"\1", _WEEKDAY.sub("", _ZONE.sub(r"\1", cell)))
            plain = re.sub(r"[-/., ]+|(?<=\d)(?=Q)", " ", plain)
            if "%y" not in form.lower():  # a leap year has every day
                plain, form = f"{plain} 2000", f"{form} %Y"
            if zone and zone[2]:
                plain, form = f"{plain} {zone[2]}{zone[3]}", f"{form} %z"
            moment = datetime.strptime(plain, form)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

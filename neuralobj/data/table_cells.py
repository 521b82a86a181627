"""Turn a table's cells into numbers or text, column by column.

1,234 is a thousand and more in one country, and a little over one in another. The other cells
usually settle it: 1,5 can only have a decimal comma. Where none does, the reader asks.
"""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.validation import Array

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ \xa0\u202f]\d{{3}})+|\d+"
    return re.compile(rf"[-+−]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_GROUPING: dict[str, Any] = dict.fromkeys("'’ \xa0\u202f")
_TO_PYTHON = {
    ".": str.maketrans({**_GROUPING, "−": "-", ",": None}),
    ",": str.maketrans({**_GROUPING, "−": "-", ".": None, ",": "."}),
}


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def looks_like_number(cell: str) -> bool:
    """In either convention, and even with a currency or per cent sign."""
    bare = re.sub("[$€£¥%]", "", cell).strip()
    return any(pattern.fullmatch(bare) for pattern in _NUMBER.values())


def parse_columns(
    cells: dict[str, list[str]],
    lines: list[int],
    decimal: str | None,
    delimiter: str,
    text_columns: Collection[str],
    na_is_text: bool,
) -> dict[str, NDArray[Any]]:
    numeric = [n for n, column in cells.items() if n not in text_columns and _is_numeric(column)]
    marks = {name: decimal or _proven_mark(cells[name]) for name in numeric}
    in_file = set(marks.values()) - {None}

    columns: dict[str, NDArray[Any]] = {}
    for name, column in cells.items():
        if name in marks:
            mark = marks[name] or _assumed_mark(column, lines, in_file, delimiter)
            columns[name] = _numbers(name, column, lines, mark)
        else:
            clean = {cell: cell.strip() for cell in set(column)}
            if not na_is_text:
                clean.update(dict.fromkeys(filter(is_missing, clean), ""))
            columns[name] = np.array([clean[cell] for cell in column], dtype=object)
    return columns


def _is_numeric(column: list[str]) -> bool:
    """At least half numbers, judged on cells from all the way down. The rest are then mistakes."""
    present = [cell for cell in column[:: max(1, len(column) // 1000)] if not is_missing(cell)]
    present = present or [cell for cell in column if not is_missing(cell)]
    numbers = list(filter(looks_like_number, present))
    # A placeholder such as "-" may fill most rows, but it is still only one of the values.
    return 2 * len(numbers) >= len(present) or 2 * len(set(numbers)) > len(set(present))


def _proven_mark(column: list[str]) -> str | None:
    """The decimal mark of the first cell that can be read in only one way."""
    for cell in column:
        if "." in cell or "," in cell:
            fitting = [mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(cell.strip())]
            if len(fitting) == 1:
                return fitting[0]
    return None


def _assumed_mark(column: list[str], lines: list[int], in_file: set[Any], delimiter: str) -> str:
    if len(in_file) == 1:
        return next(iter(in_file))
    # Semicolons come from the countries in which 1.234 is a thousand and more.
    doubtful = ",." if delimiter == ";" or in_file else ","
    for line, cell in zip(lines, column, strict=True):
        if (doubtful[0] in cell or doubtful[-1] in cell) and _NUMBER["."].fullmatch(cell.strip()):
            raise ValueError(
                f"line {line}: {cell.strip()!r} could hold a decimal mark or a thousands "
                'separator: set the decimal option to "." or ","'
            )
    return "."


def _numbers(name: str, column: list[str], lines: list[int], mark: str) -> Array:
    written = "\0".join(column)
    if not re.search("[_,]" if mark == "." else "[_.]", written):  # float() would misread those
        plain = column if mark == "." else written.replace(",", ".").split("\0")
        try:
            values = np.array([np.nan if c in ("", "NA", "?") else float(c) for c in plain])
            if len(values) == len(column) and not np.isinf(values).any():
                return values
        except ValueError:
            pass  # the slow way below reads more forms, and names the line
    return np.array([_number(name, *place, mark) for place in zip(column, lines, strict=True)])


def _number(name: str, cell: str, line: int, mark: str) -> float:
    cell = cell.strip()
    if is_missing(cell):
        return np.nan
    if _NUMBER[mark].fullmatch(cell) and np.isfinite(
        value := float(cell.translate(_TO_PYTHON[mark]))
    ):
        return value
    raise ValueError(
        f"line {line}: {cell[:40]!r} is not a plain number with {mark!r} as its decimal mark, in "
        f"the numeric column {name!r}: mend it, leave it empty, or name the column in the "
        "text_columns option"
    )

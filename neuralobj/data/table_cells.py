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
_POWERS = {"k": "e3", "K": "e3", "M": "e6", "B": "e9"}
_SIGN = r"(?:[$€£¥%]\s?|\s[$€£¥%])"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{thousands}'’ \xa0\u202f]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    power = r"[eE][-+]?\d+|[dD][-+]\d+|[kKMB]"  # Fortran writes D for E
    return re.compile(rf"(?:[-+−]?{_SIGN}?|{_SIGN}[-+−])(?:{digits})(?:{power})?{_SIGN}?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_SPELLINGS: dict[str, Any] = dict.fromkeys("'’ \xa0\u202f$€£¥%") | _POWERS
_SPELLINGS |= {"−": "-", "d": "e", "D": "e"}
_TO_PYTHON = {
    ".": str.maketrans({**_SPELLINGS, ",": None}),
    ",": str.maketrans({**_SPELLINGS, ".": None, ",": "."}),
}


def is_missing(cell: str) -> bool:
    """A spreadsheet or a Fortran program may write stars."""
    cell = cell.strip()
    return cell.lower() in _MISSING or (len(cell) > 2 and not cell.strip("*"))


def looks_like_number(cell: str) -> bool:
    """In either convention."""
    return bool(_NUMBER["."].fullmatch(cell := cell.strip()) or _NUMBER[","].fullmatch(cell))


def holds_several_numbers(cell: str) -> bool:
    """As a cell does that was split at the wrong mark."""
    splits = re.split(r"[\s;|]+", cell.strip(), maxsplit=2), cell.split(",", 2)
    starts = (len(parts) > 1 and all(map(looks_like_number, parts[:2])) for parts in splits)
    return any(starts) and not looks_like_number(cell)


def without_codes(column: list[str], codes: list[str]) -> list[str]:
    """Empty the cells that hold a code for "missing", which −200.0 does if the code is -200."""

    def meaning(cell: str) -> float | str:
        is_plain = re.fullmatch(r"[-+−]?\d+([.,]\d*)?([eE][-+]?\d+)?", cell := cell.strip())
        return float(cell.translate({ord(","): ".", ord("−"): "-"})) if is_plain else cell

    meanings = set(map(meaning, codes))
    gaps = {cell for cell in set(column) if meaning(cell) in meanings}
    return ["" if cell in gaps else cell for cell in column]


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
            continue
        is_crowded = list(map(holds_several_numbers, column[:100]))
        if name not in text_columns and 2 * sum(is_crowded) > len(is_crowded):
            row = is_crowded.index(True)
            raise ValueError(
                f"line {lines[row]}: {column[row][:40]!r} is several numbers in one cell: use one "
                f"separator throughout or, if {name!r} is text, name it in the text_columns option"
            )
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
    if len(numbers) < len(present):  # beside 2A, 2B is a seat and not two billion
        numbers = [cell for cell in numbers if not re.fullmatch(r"\s*\d+[kKMB]\s*", cell)]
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
    _require_one_unit(name, column, lines)
    return np.array([_number(name, *place, mark) for place in zip(column, lines, strict=True)])


def _require_one_unit(name: str, column: list[str], lines: list[int]) -> None:
    """Dollars are not euros, and beside 15% a bare 0.15 could mean either."""
    first: dict[str, int] = {}
    for line, cell in zip(lines, column, strict=True):
        if re.search("[1-9]", cell):
            first.setdefault(re.sub("[^$€£¥%]", "", cell), line)
    if len(first) > 1 + ("" in first and "%" not in first):
        one, *_, other = first.values()
        raise ValueError(f"lines {one} and {other} give {name!r} in different units: use one")


def _number(name: str, cell: str, line: int, mark: str) -> float:
    cell = cell.strip()
    if is_missing(cell):
        return np.nan
    if _NUMBER[mark].fullmatch(cell) and np.isfinite(
        value := float(cell.translate(_TO_PYTHON[mark]))
    ):
        return value
    raise ValueError(
        f"line {line}: {cell[:40]!r} is not a number with {mark!r} as its decimal mark, in the "
        f"numeric column {name!r}: mend it or, if it marks a gap, name it in the missing option"
    )

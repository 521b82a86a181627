"""Split a table's text into rows of cells, and find what separates them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice

from neuralobj.data.table_cells import holds_several_numbers, is_missing, looks_like_number

Row = tuple[int, list[str]]  # a line number and its cells

SAMPLE_ROWS = 1000
_NO_DELIMITER = "\x1f"  # for a table of one column


def split_rows(text: str, delimiter: str, skip_lines: int, strict: bool = True) -> Iterator[Row]:
    """Every row, empty or not. Prose above a table may have any quotes, so a sample is lenient."""
    lines: Iterable[str] = islice(io.StringIO(text, newline=None), skip_lines, None)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif '" ' in text:  # strict would refuse spaces after a closing quote
        lines = (re.sub(f'" +(?=[{re.escape(delimiter)}\n]|$)', '"', line) for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = skip_lines + 1
    try:
        for row in reader:
            breaks = skip_lines + reader.line_num - line
            if strict and breaks and "".join(row).count(delimiter) == breaks * (len(row) - 1) > 0:
                raise csv.Error("a cell holds whole rows")
            yield line, row
            line += breaks + 1
    except csv.Error as error:
        raise ValueError(f"line {line} seems to have a stray quote ({error}): mend it") from None


def sample_rows(text: str, delimiter: str, skip_lines: int) -> list[Row]:
    """The first rows that are not empty. Any fault is reported when the table is read."""
    rows: list[Row] = []
    with suppress(ValueError):
        every = split_rows(text, delimiter, skip_lines, strict=False)
        rows.extend(islice((row for row in every if "".join(row[1]).strip()), SAMPLE_ROWS))
    return rows


def even_run(rows: list[Row]) -> list[list[str]]:
    """The table: of the runs of rows of one width, the longest and fullest of numbers."""
    runs = [list(run) for _, run in groupby((row for _, row in rows), len)]
    return max(reversed(runs), key=lambda run: (len(run) * _share(run), len(run)), default=[])


def _share(run: list[list[str]]) -> float:
    """Of numbers, among the cells that are not missing."""
    cells = [cell for row in later_rows(run) for cell in row[:100] if not is_missing(cell)]
    return sum(map(looks_like_number, cells)) / max(len(cells), 1)


def later_rows(run: list[list[str]]) -> list[list[str]]:
    """Enough rows to judge by, and none of them a header."""
    return run[len(run) // 2 :][-100:]


def find_delimiter(text: str, decimal: str | None, skip_lines: int) -> str:
    """Of those that split many rows evenly, the one that leaves the most numbers."""
    found = {_NO_DELIMITER: (0, 0.0)}
    for delimiter in filter(text.__contains__, "\t;,| "):
        rows = sample_rows(text, delimiter, skip_lines)
        run = even_run(rows)
        if not run or len(run[0]) == 1:
            continue
        share, cells = _share(run), (cell for row in later_rows(run) for cell in row[:100])
        # 1,5;2,5;a splits evenly at its commas too, but that leaves cells with ; in them.
        is_sure = delimiter in "\t;" and not any(map(holds_several_numbers, cells))
        count = sum(len(row) == len(run[0]) for _, row in rows)
        # Any text has spaces, so they must find numbers, and split as many rows as their rivals.
        rivals = [found[other][0] for other in found if other in "".join(run[-1])]
        if delimiter != " " or (share > 0 and count >= max(rivals, default=0)):
            found[delimiter] = count, share + is_sure
    most = max(count for count, _ in found.values())
    best = max(found, key=lambda one: (found[one][0] >= most / 2, found[one][::-1]))
    return _commas_or_decimals(text, decimal, skip_lines) if best == "," else best


def _commas_or_decimals(text: str, decimal: str | None, skip_lines: int) -> str:
    """Lines like 1,5 are two columns, or one with decimal commas."""
    lines = {line: ",".join(row).strip() for line, row in sample_rows(text, ",", skip_lines)}
    first, *rest = lines.values()
    if not all(is_missing(cell) or re.fullmatch(r"[-+]?\d+(,\d+)?", cell) for cell in rest):
        return ","
    if decimal == "," and ("," not in first or looks_like_number(first)):
        return _NO_DELIMITER
    if decimal is None and "," not in first:
        line = next(line for line in lines if "," in lines[line])
        raise ValueError(
            f"line {line}: {lines[line]!r} could be one number or two: "
            'set the decimal option to "," for one, or the delimiter option to "," for two'
        )
    return ","

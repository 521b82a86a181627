"""Read a table as people really save one. Where a file can be read two ways, say so and stop."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from neuralobj.data.dates import is_date
from neuralobj.data.table_cells import parse_columns, without_codes
from neuralobj.data.table_files import file_text, is_workbook, sheet_text
from neuralobj.data.table_layout import Layout, find_layout, is_comment
from neuralobj.data.table_rows import Row, find_delimiter, split_rows
from neuralobj.data.tables import Table
from neuralobj.validation import warn

_SUMMARIES = ("total", "totals", "grand total", "sum")
_LONGEST_FOOTER = 200  # lines
_SAMPLE = 2_000_000  # characters that the layout is judged on


def read_table(
    path: str | os.PathLike[str],
    *,
    delimiter: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip_lines: int = 0,
    text_columns: Collection[str] | Callable[[str], bool] = (),
    na_is_text: bool = False,
    keep_gaps: bool = False,
    missing: Any = (),
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a text table or a workbook. The options are for files that leave room for doubt.

    delimiter     one character; " " stands for any run of spaces and tabs
    decimal       "." or ","
    header        whether the first row holds names; without them, columns are x1, x2, ...
    skip_lines    lines to pass over at the top
    text_columns  columns to keep as text, however they look: names, or a test of the name
    na_is_text    in text columns, only an empty cell is missing: NA may be North America
    keep_gaps     keep an empty row above the last as a row of missing values, as a series needs
    missing       more codes for a missing value, such as -200
    encoding      of a text file that is neither Unicode nor Windows-1252
    sheet         the name of one of a workbook's sheets
    """
    options = delimiter, decimal, header, skip_lines, keep_gaps, missing, encoding, sheet
    cells = read_cells(Path(path), *options)
    kept = list(filter(text_columns, cells.columns)) if callable(text_columns) else text_columns
    return cells.parsed([kept] if isinstance(kept, str) else kept, (), na_is_text)


@attrs.frozen
class Cells:
    """A table as it was written, for the command to choose columns from before any can fail."""

    path: Path
    columns: dict[str, list[str]]
    repeated: list[str]  # names that a later column has too
    lines: list[int]  # each row's, in the file
    layout: Layout
    decimal: str | None

    def parsed(
        self, text_columns: Collection[str], unused: Iterable[str], na_is_text: bool
    ) -> Table:
        unused = set(unused)
        try:
            for name in set(self.repeated) - unused:
                raise ValueError(f"two columns are called {name!r}: rename one")
            for name in set(text_columns) - set(self.columns):
                raise ValueError(f"text_columns names {name!r}, but there is no such column")
            rules = self.decimal, self.layout.delimiter, unused.union(text_columns), na_is_text
            return Table(parse_columns(self.columns, self.lines, *rules), self.layout.has_header)
        except ValueError as error:
            raise ValueError(f"{self.path}: {error}") from None


def read_cells(
    path: Path,
    delimiter: str | None,
    decimal: str | None,
    header: bool | None,
    skip_lines: int,
    keep_gaps: bool,
    missing: Any,
    encoding: str | None,
    sheet: str | None,
) -> Cells:
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise ValueError(f"delimiter must be one character, and no quote, not {delimiter!r}")
    try:
        if is_workbook(path) and (delimiter or encoding):
            raise ValueError("a workbook has no delimiter and no encoding: leave them out")
        if is_workbook(path):
            text, delimiter = sheet_text(path, sheet, decimal or "."), "\t"
        elif sheet is None:
            text = file_text(path, encoding)
        else:
            raise ValueError("only a workbook has sheets: leave out the sheet option")
        delimiter = delimiter or find_delimiter(text[:_SAMPLE], decimal, skip_lines)
        layout = find_layout(text[:_SAMPLE], delimiter, header, skip_lines)
        cells, lines = _rows(text, layout, keep_gaps)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None

    codes = [str(code) for code in np.atleast_1d(np.array(missing, object))]
    columns: dict[str, list[str]] = {}
    repeated = []
    for place, name in enumerate(layout.names):
        column = cells[place :: len(layout.names)]
        if not name and not "".join(column).strip():  # only separators
            continue
        if place == 0 and layout.has_header and name in ("", "Unnamed: 0") and _is_index(column):
            continue
        if (name := name or f"x{len(columns) + 1}") in columns:
            repeated.append(name)
        columns[name] = without_codes(column, codes) if codes else column
    return Cells(path, columns, repeated, lines, layout, decimal)


def _is_index(column: list[str]) -> bool:
    """Row numbers or row names, but not dates or measurements."""
    if all(cell.strip().removesuffix(".0").isdecimal() for cell in column):
        return True
    is_text = any(character.isalpha() for character in column[0])
    return is_text and len(set(column)) == len(column) and not is_date(column)


def _rows(text: str, layout: Layout, keep_gaps: bool) -> tuple[list[str], list[int]]:
    """All the cells, row after row, and each row's line in the file."""
    width = len(layout.names)
    rows = _without_footer(split_rows(text, layout.delimiter, layout.first_line - 1), layout)
    cells: list[str] = []
    lines: list[int] = []
    for line, row in rows:
        if not "".join(row).strip():
            if not (keep_gaps and (len(row) > 1 or width == 1)):  # a blank line is no wide row
                continue
            row = [""] * width
        elif len(row) < width or "".join(row[width:]).strip():
            raise ValueError(
                f"line {line} has {len(row)} cells where the table has {width}: mend or "
                "remove it, or name the separator with the delimiter option"
            )
        cells += row[:width]
        lines.append(line)
    if not lines:
        raise ValueError("there are no rows of data")
    label = cells[-width].strip(" :").lower()
    if label in _SUMMARIES and cells[::width].count(cells[-width]) == 1 < len(lines):
        raise ValueError(f"line {lines[-1]} is a {label} row, not an observation: remove it")
    return cells, lines


def _without_footer(every: Iterable[Row], layout: Layout) -> Iterator[Row]:
    """A row as wide as the table, with words for numbers, stays to be reported as a fault."""
    rows, notes = [], []
    for latest in every:  # only the last few hundred are held back, which saves time and memory
        rows.append(latest)
        if len(rows) > 2 * _LONGEST_FOOTER and any(latest[1]):
            yield from rows[:-_LONGEST_FOOTER]
            del rows[:-_LONGEST_FOOTER]
    while rows:
        line, row = rows[-1]
        if "".join(row).strip() and not (is_comment(row) and not layout.is_sound(row)):
            is_full = len(row) == len(layout.names) and layout.could_be_header(row)
            if not layout.is_prose(row) or (is_full and layout.delimiter != " "):
                break
            notes.append(line)
        rows.pop()
    if len(notes) > len(rows):
        raise ValueError(f"from line {notes[-1]} on, most of the file is no part of its table")
    if notes:
        warn(f"passed over line {notes[-1]}, below the table" + ", and the rest" * (len(notes) > 1))
    yield from rows

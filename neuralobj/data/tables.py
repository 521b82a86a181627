"""Read a table as people really save one. Where a file can be read two ways, say so and stop."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.table_cells import parse_columns
from neuralobj.data.table_layout import Layout, find_layout, split_rows

_SUMMARIES = ("total", "totals", "grand total", "sum")


@attrs.frozen(eq=False, repr=False)
class Table:
    """`columns` maps each name to an array: floats, NaN if missing, or text, "" if missing."""

    columns: dict[str, NDArray[Any]]
    has_header: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            raise KeyError(f"no column {name!r}: the table has {', '.join(self.columns)}")
        return self.columns[name]

    def select(self, names: Iterable[str]) -> "Table":
        return attrs.evolve(self, columns={name: self[name] for name in names})

    def without(self, *names: str) -> "Table":
        unwanted = self.select(names).columns
        return self.select(name for name in self.columns if name not in unwanted)

    def take(self, rows: Any) -> "Table":
        """The rows picked by a slice, a mask or an array of indices."""
        return attrs.evolve(self, columns={n: values[rows] for n, values in self.columns.items()})

    def is_complete(self) -> NDArray[np.bool_]:
        """For each row, whether it has no missing value: `table.take(table.is_complete())`."""
        missing = [v == "" if v.dtype == object else np.isnan(v) for v in self.columns.values()]
        return ~np.any(missing, axis=0)

    def __repr__(self) -> str:
        return f"Table({len(self)} rows; {', '.join(self.columns)})"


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
) -> Table:
    """Read a text table. The options are for files that leave room for doubt.

    delimiter     one character; " " stands for any run of spaces and tabs
    decimal       "." or ","
    header        whether the first row holds names; without them, columns are x1, x2, ...
    skip_lines    lines to pass over at the top
    text_columns  columns to keep as text, however they look: names, or a test of the name
    na_is_text    in text columns, only an empty cell is missing: NA may be North America
    keep_gaps     keep an empty row above the last as a row of missing values, as a series needs
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}')
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise ValueError(f"delimiter must be one character, and no quote, not {delimiter!r}")
    try:
        text = _decode(Path(path).read_bytes())
        layout = find_layout(text, delimiter, decimal, header, skip_lines)
        cells, lines = _read_cells(text, layout, keep_gaps)
        kept = list(filter(text_columns, cells)) if callable(text_columns) else text_columns
        kept = [kept] if isinstance(kept, str) else kept
        if unknown := [name for name in kept if name not in cells]:
            raise ValueError(f"text_columns names {unknown[0]!r}, but there is no such column")
        columns = parse_columns(cells, lines, decimal, layout.delimiter, kept, na_is_text)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return Table(columns, layout.has_header)


def _decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False)
    if not matches:
        raise ValueError("this is not text in UTF-8, UTF-16 or Windows-1252: save it as CSV")
    # Any bytes pass for Windows-1252, but none are valid UTF-8 by accident.
    return str(min(matches, key=lambda match: match.encoding != "utf_8"))


def _read_cells(
    text: str, layout: Layout, keep_gaps: bool
) -> tuple[dict[str, list[str]], list[int]]:
    """Each column's cells, and each row's line in the file."""
    width = len(layout.names)
    cells: list[str] = []
    lines: list[int] = []
    gaps: list[int] = []
    for line, row in split_rows(text, layout.delimiter, skip_lines=layout.first_line - 1):
        if not "".join(row).strip():
            if keep_gaps and (len(row) > 1 or width == 1):  # a blank line is no row of a wide table
                gaps.append(line)
            continue
        if gaps:
            cells += [""] * (width * len(gaps))
            lines += gaps
            gaps = []
        if len(row) != width:
            if len(row) < width or "".join(row[width:]).strip():
                raise ValueError(
                    f"line {line} has {len(row)} cells where the table has {width}: mend or "
                    "remove it, or name the separator with the delimiter option"
                )
            row = row[:width]
        cells += row
        lines.append(line)
    if not lines:
        raise ValueError("there are no rows of data")
    label = cells[-width].strip(" :").lower()
    if label in _SUMMARIES and cells[::width].count(cells[-width]) == 1 < len(lines):
        raise ValueError(f"line {lines[-1]} is a {label} row, not an observation: remove it")

    columns: dict[str, list[str]] = {}
    for place, name in enumerate(layout.names):
        column = cells[place::width]
        if not name and not "".join(column).strip():  # only separators
            continue
        name = name or f"x{len(columns) + 1}"
        if name in columns:
            raise ValueError(f"two columns are called {name!r}: rename one")
        columns[name] = column
    return columns, lines

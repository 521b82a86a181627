"""Work out from a table's first rows what separates its cells, and where its names and data are."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from neuralobj.data.table_cells import is_missing, looks_like_number

Row = tuple[int, list[str]]  # a line number and its cells

_SAMPLE_ROWS = 200
_END = "\uffff"  # no text holds this; it ends up inside a quote that is never closed
_NO_DELIMITER = "\x1f"  # for a table of one column


class Layout(NamedTuple):
    delimiter: str
    names: list[str]  # "" where a column has none
    has_header: bool
    first_line: int  # of the data


def split_rows(text: str, delimiter: str, skip_lines: int = 0) -> Iterator[Row]:
    """Every row, empty or not."""
    lines: Iterable[str] = islice(io.StringIO(text, newline=None), skip_lines, None)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    line = skip_lines + 1
    try:
        for row in reader:
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                raise csv.Error("a quote is never closed")
            yield line, row
            line = skip_lines + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line} cannot be read: {error}") from None


def find_layout(
    text: str, delimiter: str | None, decimal: str | None, header: bool | None, skip_lines: int
) -> Layout:
    text = text[:2_000_000]
    delimiter = delimiter or _find_delimiter(text, decimal, skip_lines)
    rows = list(_sample(text, delimiter, skip_lines))
    if not rows:
        raise ValueError("there are no rows of data")
    width = _usual_width(rows)
    numeric = _numeric_places(rows, width)

    # Above the data there may be titles, which are short, and a header, which is not.
    n_above = next((i for i, (_, row) in enumerate(rows) if _is_data(row, numeric)), None)
    if n_above is None:  # no numbers to go by
        n_above = 1 + next(i for i, (_, row) in enumerate(rows) if _filled(row) >= width)
    above = rows[:n_above]
    if delimiter == " " and above:
        above[-1] = _aligned_header(text, above[-1], width)
    candidates = [(line, row) for line, row in above if _could_be_header(row, width)]

    if header is False:
        first = candidates[0] if candidates else rows[min(n_above, len(rows) - 1)]
        return Layout(delimiter, [""] * _widest(rows[n_above:], width), False, first[0])
    if not candidates and header is None:
        _refuse_doubtful_start(rows, n_above, numeric, width)
        return Layout(delimiter, [""] * _widest(rows[n_above:], width), False, rows[n_above][0])

    line, names = _pick_header(candidates) if candidates else rows[min(n_above, len(rows) - 1)]
    if delimiter == " " and names[0] == "#":
        names = names[1:]
    names = [" ".join(name.split()) for name in names[: max(_filled(names), width)]]
    end = line + sum(cell.count("\n") for cell in dict(rows)[line])
    return Layout(delimiter, [names[0].removeprefix("# "), *names[1:]], True, end + 1)


def _find_delimiter(text: str, decimal: str | None, skip_lines: int) -> str:
    """The one that splits the rows evenly and, among those, leaves the most numbers."""
    scores = {_NO_DELIMITER: (False, 0.0)}
    for delimiter in "\t;,| ":
        rows: list[Row] = []
        with suppress(ValueError):  # if this delimiter wins, the fault is reported later
            rows.extend(_sample(text, delimiter, skip_lines))
        body = [row for _, row in rows[len(rows) // 2 :]]
        cells = [cell for row in body for cell in row if not is_missing(cell)]
        if not cells or 2 * sum(len(row) > 1 for row in body) <= len(body):
            continue
        is_even = Counter(map(len, body)).most_common(1)[0][1] >= 0.9 * len(body)
        share = sum(map(looks_like_number, cells)) / len(cells)
        # 1,5;2,5;a splits evenly at its commas too, but that leaves cells with ; in them.
        if delimiter in "\t;" and is_even and all(len(row) > 1 for row in body):
            share += 1
        if delimiter != " " or share > 0:
            scores[delimiter] = (is_even, share + 1e-9)
    best = max(scores, key=scores.__getitem__)
    return _commas_or_decimals(text, decimal, skip_lines) if best == "," else best


def _commas_or_decimals(text: str, decimal: str | None, skip_lines: int) -> str:
    """Lines like 1,5 are two columns, or one with decimal commas."""
    lines = {line: ",".join(row).strip() for line, row in _sample(text, ",", skip_lines)}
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


def _sample(text: str, delimiter: str, skip_lines: int) -> Iterator[Row]:
    rows = split_rows(text, delimiter, skip_lines)
    return islice((row for row in rows if "".join(row[1]).strip()), _SAMPLE_ROWS)


def _filled(row: list[str]) -> int:
    """The row's length without trailing empty cells."""
    return max((place + 1 for place, cell in enumerate(row) if cell.strip()), default=1)


def _usual_width(rows: list[Row]) -> int:
    return Counter(_filled(row) for _, row in rows[len(rows) // 2 :]).most_common(1)[0][0]


def _widest(rows: list[Row], width: int) -> int:
    """With no header to go by, empty last columns count as long as every row has them."""
    return max(width, min((len(row) for _, row in rows), default=0))


def _numeric_places(rows: list[Row], width: int) -> list[int]:
    body = [row for _, row in rows[len(rows) // 2 :] if len(row) >= width]
    columns = [[row[place] for row in body if not is_missing(row[place])] for place in range(width)]
    return [
        place
        for place, cells in enumerate(columns)
        if cells and 2 * sum(map(looks_like_number, cells)) >= len(cells)
    ]


def _is_data(row: list[str], numeric: list[int]) -> bool:
    """A number where numbers belong. A title such as "Results, 2024" is too short to count."""
    reaches = bool(numeric) and len(row) > numeric[-1]
    return reaches and any(looks_like_number(row[place]) for place in numeric)


def _could_be_header(row: list[str], width: int) -> bool:
    names = [cell for cell in row if not is_missing(cell)]
    return bool(names) and (
        _filled(row) >= width or (len(row) >= width > 2 and len(names) >= width - 1)
    )


def _pick_header(candidates: list[Row]) -> Row:
    """The first of the last unbroken run: a gap follows a title, but not a header with units."""
    place = len(candidates) - 1
    while place > 0 and candidates[place - 1][0] == candidates[place][0] - 1:
        place -= 1
    return candidates[place]


def _aligned_header(text: str, header: Row, width: int) -> Row:
    """Names with a space in them can be told apart where wider gaps part the columns."""
    line, names = header
    written = next(islice(io.StringIO(text, newline=None), line - 1, None))
    by_gaps = re.split(r"\s{2,}|\t", written.strip())
    return (line, by_gaps) if len(names) > width == len(by_gaps) else header


def _refuse_doubtful_start(rows: list[Row], n_above: int, numeric: list[int], width: int) -> None:
    """No header was found. Make sure that the first row is not one, and that no data is skipped."""
    line, first = rows[n_above]
    has_words = any(not (looks_like_number(first[p]) or is_missing(first[p])) for p in numeric)
    counts_up = width > 2 and [c.strip() for c in first if c] == list(map(str, range(width)))
    if has_words or (counts_up and any("." in cell for cell in rows[-1][1])):
        raise ValueError(
            f"line {line} could be names or data: set the header option to say whether it is names"
        )
    for line, row in rows[:n_above]:
        if (
            all(map(is_missing, row))
            or _filled(row) > max(1, width // 2)
            or looks_like_number(row[0])
        ):
            raise ValueError(
                f"line {line} is neither a full header nor a full row of data: "
                "mend it, or pass over it with the skip_lines option"
            )

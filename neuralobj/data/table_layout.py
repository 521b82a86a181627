"""Find where a table starts, and what its columns are called.

The table is the long, even run of rows. Its header is the first of the full rows just above its
numbers, and any rows between the two are units.
"""

import io
import re
from itertools import islice
from statistics import mode

import attrs

from neuralobj.data.table_cells import is_missing, looks_like_number
from neuralobj.data.table_rows import SAMPLE_ROWS, Row, even_run, later_rows, sample_rows
from neuralobj.validation import warn

MAX_COLUMNS = 20_000
_MOST_UNIT_ROWS = 3


@attrs.define
class Layout:
    delimiter: str
    width: int  # of a usual row, without empty cells at its end
    numeric: list[int]  # the places of the columns that mostly hold numbers
    names: list[str] = attrs.Factory(list)  # "" where a column has none
    has_header: bool = False
    first_line: int = 1  # of the data

    def count_numbers(self, row: list[str]) -> int:
        return sum(looks_like_number(row[place]) for place in self.numeric if place < len(row))

    def is_sound(self, row: list[str]) -> bool:
        """As wide as the table, and with only numbers or gaps where numbers belong."""
        is_even = _filled(row) <= len(self.names) and len(row) >= self.width
        cells = (row[place] for place in self.numeric)
        return is_even and all(looks_like_number(cell) or is_missing(cell) for cell in cells)

    def is_prose(self, row: list[str]) -> bool:
        """Neither a row of data nor a damaged one. Spaces split a sentence anywhere, though."""
        reached = sum(place < len(row) for place in self.numeric)
        least = max(reached / 2, 1) if self.delimiter == " " else 1
        return is_comment(row) or not (self.is_sound(row) or self.count_numbers(row) >= least)

    def could_be_header(self, row: list[str]) -> bool:
        names = [cell for cell in row if not is_missing(cell)]
        is_full = _filled(row) >= self.width or len(row) > len(names) >= self.width - 1 > 1
        return bool(names) and is_full


def is_comment(row: list[str]) -> bool:
    return re.match(r"#(?!\w)|%|//", row[0]) is not None


def find_layout(text: str, delimiter: str, header: bool | None, skip_lines: int) -> Layout:
    rows = sample_rows(text, delimiter, skip_lines)
    if not rows:
        raise ValueError("there are no rows of data")
    _refuse_paired_lines(sample_rows(text, " ", skip_lines))
    layout = _shape(delimiter, later_rows(even_run(rows)))

    def is_data(row: list[str]) -> bool:
        return layout.is_sound(row) and (not layout.numeric or layout.count_numbers(row) > 0)

    start = next((place for place, (_, row) in enumerate(rows) if is_data(row)), 0)
    above = [(line, _as_names(text, line, row, layout)) for line, row in rows[:start]]
    place = _header_place(above, layout)
    declared = re.findall(r"(?im)^@attribute\s+('.*?'|\S+)", text)
    if declared and header is not False:  # an ARFF file names a column on each line
        names = [name.strip("'") for name in declared]
        return attrs.evolve(layout, names=names, has_header=True, first_line=rows[start][0])
    if header is False or (place is None and header is None and layout.numeric):
        if header is None:
            _refuse_doubtful_start(rows, start, layout)
        return attrs.evolve(layout, first_line=rows[start if place is None else place][0])

    place = start if place is None else place
    line, names = (above + rows[start:])[place]
    units = above[place + 1 :]
    layout.first_line = line + 1 + "".join(names).count("\n")
    if units and len(units) <= _MOST_UNIT_ROWS and all(layout.is_prose(row) for _, row in units):
        layout.first_line = units[-1][0] + 1
        warn(
            f"took line {line} for the names, and what follows up to line {units[-1][0]} for units"
        )
    elif header is None and layout.count_numbers(names):
        raise _names_or_data(line)
    layout.names = [" ".join(name.split()) for name in names[: max(_filled(names), layout.width)]]
    layout.has_header = True
    return layout


def _shape(delimiter: str, body: list[list[str]]) -> Layout:
    if len(body[0]) > MAX_COLUMNS:
        raise ValueError(
            f"it has {len(body[0]):,} columns, and the limit is {MAX_COLUMNS:,}: "
            "if each example is a column, transpose it"
        )
    columns = [
        [cell for cell in cells if not is_missing(cell)] for cells in zip(*body, strict=True)
    ]
    numeric = [
        place
        for place, cells in enumerate(columns)
        if cells and 2 * sum(map(looks_like_number, cells)) >= len(cells)
    ]
    width = max(mode(map(_filled, body)), numeric[-1] + 1 if numeric else 0)
    return Layout(delimiter, width, numeric, [""] * len(body[0]))


def _filled(row: list[str]) -> int:
    """The row's length without trailing empty cells."""
    return max((place + 1 for place, cell in enumerate(row) if cell.strip()), default=1)


def _as_names(text: str, line: int, row: list[str], layout: Layout) -> list[str]:
    """A row above the data as it would be meant, if it is the header."""
    if layout.delimiter == " " and len(row) > layout.width:
        if len(row) == layout.width + 1 and (row[0] in "#%" or row[0].endswith(":")):
            return row[1:]
        # Names with a space in them can be told apart where wider gaps part the columns.
        written = next(islice(io.StringIO(text, newline=None), line - 1, None))
        by_gaps = re.split(r"\s{2,}|\t", written.strip())
        return by_gaps if len(by_gaps) == layout.width else row
    # R gives no name to its row names, and quotes all the others.
    if line == 1 and len(row) == layout.width - 1 and re.match(r'"[^\n]*"\s+"', text):
        return ["", *row]
    return [row[0].removeprefix("# "), *row[1:]]


def _header_place(above: list[Row], layout: Layout) -> int | None:
    """The first of the last unbroken run: a gap follows a title, but not a header with units."""
    full = [place for place, (_, row) in enumerate(above) if layout.could_be_header(row)]
    fitting = [place for place in full if _filled(above[place][1]) <= len(layout.names)]
    if not (places := fitting or (full if layout.delimiter != " " else [])):
        return None
    run = [places[-1]]
    while run[0] - 1 in places and above[run[0] - 1][0] == above[run[0]][0] - 1:
        run.insert(0, run[0] - 1)
    # Headings for groups of columns may stand over the names, but they leave cells empty.
    return min(run, key=lambda place: above[place][1][1 : layout.width].count(""))


def _names_or_data(line: int) -> ValueError:
    return ValueError(
        f"line {line} could be names or data: set the header option to say whether it is names"
    )


def _refuse_doubtful_start(rows: list[Row], start: int, layout: Layout) -> None:
    """No header was found. Make sure that the first row is not one, and that no data is skipped."""
    line, first = rows[start]
    counts_up = [cell.strip() for cell in first if cell] == list(map(str, range(layout.width)))
    if layout.width > 2 and counts_up and any("." in cell for cell in rows[-1][1]):
        raise _names_or_data(line)
    for line, row in rows[:start][-1:]:
        is_wide = layout.delimiter != " " and _filled(row) > max(1, layout.width // 2)
        if not is_comment(row) and (is_wide or not layout.is_prose(row)):
            raise ValueError(
                f"line {line} is neither a full header nor a full row of data: "
                f"mend it, or set the skip_lines option to {line}"
            )


def _refuse_paired_lines(rows: list[Row]) -> None:
    """FANN's files start with the numbers of examples, inputs and outputs."""
    first = rows[0][1] if rows else []
    if len(first) == 3 and all(cell.isdecimal() for cell in first):
        count, *widths = map(int, first)
        is_paired = all(len(row) == widths[place % 2] for place, (_, row) in enumerate(rows[1:]))
        if is_paired and count and len(rows) == min(2 * count + 1, SAMPLE_ROWS):
            raise ValueError(
                f"line {rows[0][0]} announces {count} examples, and each example takes two lines: "
                "remove that line, and join each pair"
            )

"""From a file to the text of a table."""

import csv
import io
from pathlib import Path
from typing import Any

lazy from charset_normalizer import from_bytes
lazy from python_calamine import CalamineError, CalamineWorkbook

from neuralobj.validation import listed, warn

MAX_BYTES = 500_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # any bytes pass for the last, so it comes last


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in _WORKBOOKS


def read_bytes(path: Path) -> bytes:
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(
            f"it has {size / 1e6:,.0f} MB, and the limit is {MAX_BYTES / 1e6:.0f}: "
            "save a sample of its rows"
        )
    with path.open("rb") as file:
        return file.read(size or MAX_BYTES)  # a pipe has no size


def file_text(path: Path, encoding: str | None) -> str:
    data = read_bytes(path)
    try:
        if encoding is None:
            matches = from_bytes(
                data, threshold=float("inf"), cp_isolation=_ENCODINGS, preemptive_behaviour=False
            )
            encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="")
            if encoding == "cp1252":
                warn(f"{path} is not Unicode, so Windows-1252 is assumed: see the encoding option")
        text = data.decode(encoding).removeprefix("\ufeff")
    except LookupError, UnicodeError:
        text = "\0"
    if "\0" in text:
        raise ValueError(
            f"this is not text in {encoding or 'Unicode or Windows-1252'}: "
            "set the encoding option to the right one, such as gbk, cp1250 or utf-16-le"
        )
    return text


def sheet_text(path: Path, sheet: str | None, decimal: str) -> str:
    """One sheet of a workbook, with tabs between its cells."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in book.sheet_names}
        filled = [name for name in sheets if sheets[name].end]
        if sheet not in filled and (sheet is not None or len(filled) > 1):
            raise ValueError(f"choose one of the sheets {listed(filled)} with the sheet option")
        rows = sheets[sheet or filled[0]].to_python(skip_empty_area=False) if filled else []
    except CalamineError as error:
        raise ValueError(f"this is no workbook that can be read ({error})") from None

    def written(cell: Any) -> str:
        is_number = isinstance(cell, float)
        return str(cell).removesuffix(".0").replace(".", decimal) if is_number else str(cell)

    text = io.StringIO()
    csv.writer(text, delimiter="\t").writerows(map(written, row) for row in rows)
    return text.getvalue()

"""Text as categories, in which letter case, outer spaces and Unicode form do not count."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.data.columns import is_missing, is_text
from neuralobj.data.table_cells import looks_like_number

MAX_CATEGORIES = 100


def essence(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().casefold()


def texts(name: str, values: NDArray[Any]) -> list[str]:
    """A column of categories as plain text, "" where missing. Numbers among words are refused."""
    cells = [
        "" if gap else cell for cell, gap in zip(values.tolist(), is_missing(values), strict=True)
    ]
    numbers = [row for row, cell in enumerate(cells) if not isinstance(cell, str)]
    if numbers and is_text(values):
        word = next(row for row, cell in enumerate(cells) if isinstance(cell, str) and cell)
        raise ValueError(
            f"column {name!r} mixes numbers ({cells[numbers[0]]!r} in row {numbers[0]}) with text "
            f"({cells[word]!r} in row {word}): make it all one or the other"
        )
    return [str(cell).removesuffix(".0") if numbers else str(cell) for cell in cells]


def distinct(cells: Iterable[str]) -> list[str]:
    """The categories, each in its commonest spelling."""
    counts, spellings = Counter(filter(None, cells)), {}
    for cell in sorted(counts, key=lambda cell: (counts[cell], cell == cell.strip(), cell)):
        spellings[essence(cell)] = cell
    return sorted(spellings.values())


def places(cells: list[str], categories: list[str]) -> NDArray[np.intp]:
    """Each cell's place among the categories; −1 if it has none."""
    known = {essence(category): place for place, category in enumerate(categories)}
    found = {cell: known.get(essence(cell), -1) for cell in set(cells)}
    found.update({category: place for place, category in enumerate(categories)})
    return np.array([found[cell] for cell in cells], dtype=np.intp)


def input_categories(name: str, values: NDArray[Any], is_declared: bool) -> list[str]:
    categories = distinct(texts(name, values))
    words = [category for category in categories if not looks_like_number(category)]
    if not is_declared and 2 * len(words) < len(categories):
        stray = f", and also {words[0]!r}" if words else ""
        raise ValueError(
            f"column {name!r} holds numbers as text{stray}: convert it to numbers or, if they are "
            "categories, declare them with astype('category') or with text_columns"
        )
    if len(categories) > MAX_CATEGORIES or len(categories) == len(values) > 20:
        raise ValueError(
            f"column {name!r} has {len(categories)} different texts, like an identifier or a date: "
            f"leave it out, or group them into at most {MAX_CATEGORIES} categories"
        )
    return categories

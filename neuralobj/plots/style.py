"""One look for every picture. The colours are Okabe and Ito's, chosen for colour-blind readers."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY, BLACK, GREY = "#CC79A7", "#56B4E9", "#000000", "#777777"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, BLACK)

SIGNED = LinearSegmentedColormap.from_list("signed", [RED, "#F7F7F7", BLUE])
AMOUNT = LinearSegmentedColormap.from_list("amount", ["white", BLUE])

_MOST_POINTS = 5000  # more only blot one another out


def panel(ax: Axes | None, xlabel: str = "", ylabel: str = "", title: str = "") -> Axes:
    """The axes given, or new ones, labelled."""
    if ax is None:
        _, ax = plt.subplots(figsize=(6.4, 4.4), layout="constrained")
    ax.set(xlabel=xlabel, ylabel=ylabel, title=ax.get_title() or title)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


class _ShownOnce(Figure):
    """A notebook shows a cell's value, and then every figure that is still open."""

    def _repr_mimebundle_(self, **_: Any) -> None:
        if is_in_notebook():
            plt.close(self)


def is_in_notebook() -> bool:
    return "inline" in plt.get_backend()


def panels(figure: Figure | None, n_rows: int, n_columns: int) -> tuple[Figure, Any]:
    if figure is None:
        size = 4.4 * n_columns, 3.6 * n_rows
        figure = plt.figure(figsize=size, layout="constrained", FigureClass=_ShownOnce)
    return figure, figure.subplots(n_rows, n_columns, squeeze=False)


def line_style(index: int) -> dict[str, Any]:
    """A colour for each line, with dashes once the colours run out."""
    turn, place = divmod(index, len(PALETTE))
    return {"color": PALETTE[place], "linestyle": ("-", "--", ":")[turn % 3]}


def plain(text: Any) -> str:
    """A user's text, kept from being read as mathematics or hidden from a legend."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def thinned(names: Sequence[Any], most: int = 20) -> tuple[list[int], list[str]]:
    """Tick places and labels, few enough not to overlap."""
    places = list(range(0, len(names), -(-len(names) // most)))
    return places, [plain(names[place]) for place in places]


def chosen(outputs: Any) -> Any:
    """Each row's class: the largest output or, with one output, whether it is above a half."""
    return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(int)


def some_rows(rows: Any) -> Any:
    return rows[:: 1 + len(rows) // _MOST_POINTS]

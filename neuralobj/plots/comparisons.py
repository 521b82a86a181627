"""The results of `compare`."""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from neuralobj.plots.style import GREY, line_style, panel, plain
from neuralobj.runs.history import History
from neuralobj.study.comparison import Comparison
from neuralobj.validation import Array, look_up

_BESIDE = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
_MEASURES: dict[str, Callable[[History], Array]] = {
    "seconds": lambda history: history.seconds,
    "epochs": lambda history: np.arange(history.epochs + 1),
    "passes": lambda history: history.passes,
}


def plot_race(comparison: Comparison, ax: Axes | None = None, against: str = "seconds") -> Axes:
    """Loss against "seconds", "epochs" or "passes", for each trainer's run of median length.

    Epochs and passes repeat exactly, but take no account of what each one costs.
    """
    measure = look_up(against, _MEASURES, "against")
    ax = panel(ax, against, "loss")
    for index, name in enumerate(comparison.goals):
        runs = sorted(comparison.histories(name), key=lambda history: measure(history)[-1])
        if runs:
            history = runs[len(runs) // 2]
            ax.loglog(measure(history), history.loss, label=plain(name), **line_style(index))
    if against == "epochs":
        ax.set_xscale("symlog", linthresh=1, linscale=0.3)  # so that epoch 0 has a place
        ax.set_xlim(left=0)
    for goal in filter(None, set(comparison.goals.values())):
        ax.axhline(goal, color=GREY, ls=":", label="goal")
    ax.legend(**_BESIDE)
    return ax


def plot_speed_and_memory(comparison: Comparison, ax: Axes | None = None) -> Axes:
    """Each trainer's time against its memory. A hollow mark missed the goal in the time shown."""
    ax = panel(ax, "peak memory (kB)", "median seconds")
    for index, (name, row) in enumerate(comparison.summary().items()):
        runs = comparison.histories(name)
        if not runs:
            continue
        missed = math.isinf(row["seconds"])
        ax.loglog(
            row["peak_bytes"] / 1000,
            max(history.seconds[-1] for history in runs) if missed else row["seconds"],
            "o^sDv"[index % 5],
            color=line_style(index)["color"],
            fillstyle="none" if missed else "full",
            markersize=9,
            label=plain(name) + " (missed)" * missed,
        )
    ax.legend(**_BESIDE)
    return ax

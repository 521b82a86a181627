"""A history, epoch by epoch."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neuralobj.plots.style import BLUE, GREY, RED, line_style, panel, panels, plain
from neuralobj.runs.history import History
from neuralobj.validation import Array


def plot_loss(
    history: History,
    ax: Axes | None = None,
    noise_floor: float | None = None,
    label: str | None = None,
) -> Axes:
    """The loss, and any validation loss. Each history drawn on one `ax` gets its own colour."""
    earlier = [] if ax is None else [line for line in ax.lines if line.get_gid() == "loss"]
    label, style = plain(label or history.trainer_name), line_style(len(earlier))
    if label in [line.get_label() for line in earlier]:
        label += f" ({len(earlier) + 1})"
    ax = _by_epoch(ax, history.loss, "loss", style["color"], label)
    ax.lines[-1].set(gid="loss", linestyle=style["linestyle"])
    if history.best_epoch is not None:
        words = f"validation, best at epoch {history.best_epoch}"
        best: Any = {"marker": "o", "markevery": [history.best_epoch]}
        ax.plot(history.validation_loss, "-.", color=style["color"], label=words, **best)
    if noise_floor:
        is_named = any(line.get_label() == "noise floor" for line in ax.lines)
        ax.axhline(noise_floor, color=GREY, ls="--", label=None if is_named else "noise floor")
    ax.legend()
    return ax


def plot_gradient_norm(history: History, ax: Axes | None = None) -> Axes:
    """The gradient's length after each epoch."""
    return _by_epoch(ax, history.gradient_norm, "gradient norm", BLUE, "gradient norm")


def plot_damping(history: History, ax: Axes | None = None) -> Axes:
    """The damping of each accepted step, marked where steps were rejected before it."""
    if not history.damping.size and history.epochs:
        raise ValueError(f"{history.trainer_name} has no damping to plot")
    ax = _by_epoch(ax, history.damping, "damping μ", BLUE, "accepted step")
    epochs = np.flatnonzero(history.rejected_steps > 0)
    if epochs.size:
        sizes = 35 * np.sqrt(history.rejected_steps[epochs])
        label = f"after rejected steps ({np.nansum(history.rejected_steps):.0f} in all)"
        ax.scatter(epochs, history.damping[epochs], sizes, RED, marker="x", zorder=3, label=label)
        ax.legend()
    return ax


def plot_training(
    history: History, figure: Figure | None = None, noise_floor: float | None = None
) -> Figure:
    """Loss, gradient norm and, where the trainer has one, damping, side by side."""
    figure, (axes,) = panels(figure, 1, 3 if history.damping.size else 2)
    plot_loss(history, axes[0], noise_floor)
    plot_gradient_norm(history, axes[1])
    if history.damping.size:
        plot_damping(history, axes[2])
    return figure


def _by_epoch(ax: Axes | None, values: Array, ylabel: str, colour: str, label: str) -> Axes:
    ax = panel(ax, "epoch", ylabel)
    ax.plot(values, color=colour, marker="." if len(values) <= 40 else None, label=label)
    if np.any(values > 0):
        ax.set_yscale("log")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    return ax

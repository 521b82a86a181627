"""A history, epoch by epoch."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from neuralobj.plots.style import BLUE, GREEN, GREY, ORANGE, RED, panel, panels
from neuralobj.runs.history import History
from neuralobj.validation import Array


def plot_loss(history: History, ax: Axes | None = None, noise_floor: float | None = None) -> Axes:
    """The loss, with the validation loss and its best epoch if there were validation rows."""
    ax = _by_epoch(ax, history.loss, "loss", BLUE, "training")
    if history.best_epoch is not None:
        ax.plot(history.validation_loss, color=ORANGE, label="validation")
        ax.axvline(
            history.best_epoch, color=GREEN, ls=":", label=f"best epoch, {history.best_epoch}"
        )
    if noise_floor:
        ax.axhline(noise_floor, color=GREY, ls="--", label="noise floor")
    ax.legend()
    return ax


def plot_gradient_norm(history: History, ax: Axes | None = None) -> Axes:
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

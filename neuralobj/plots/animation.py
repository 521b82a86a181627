"""Trainers side by side, epoch by epoch."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.animation import FuncAnimation
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.plots.style import is_in_notebook, line_style, panel, plain
from neuralobj.plots.views import FitView, Grid, SharesView
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.stand_ins import stand_in
from neuralobj.runs.trainer import Trainer
from neuralobj.study.comparison import named_trainers
from neuralobj.validation import as_rows, require_count


class Film(FuncAnimation):
    """`save("film.gif")` writes it, and `plt.show()` or a notebook plays it."""

    histories: dict[str, History]

    def _repr_html_(self) -> str:
        return self.to_jshtml()


def animate(
    trainers: Trainer | Sequence[Trainer] | Mapping[str, Trainer],
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    frames: int = 50,
) -> Film:
    """Each trainer's fit, its neurons and the loss so far. Every one trains a copy of the network.

    It draws a curve for one input, and classes for two. With more epochs than `frames`, the later
    ones go by faster and faster.
    """
    require_count(frames, "frames", 2)
    if not isinstance(network, Network):
        raise TypeError(f"animate takes a Network, such as Network([1, 10, 1]), not {network!r}")
    named = named_trainers([trainers] if isinstance(trainers, Trainer) else trainers)
    x, y = (
        as_rows(inputs, "inputs", network.n_inputs),
        as_rows(targets, "targets", network.n_outputs),
    )
    is_curve = (network.n_inputs, network.n_outputs) == (1, 1)
    if not (is_curve or (network.n_inputs == 2 and np.isin(y, [0, 1]).all())):
        raise ValueError("animate needs one input and one output, or two inputs and 0-or-1 targets")
    runs = {name: _train(trainer, network, x, y) for name, trainer in named.items()}

    has_shares = len(network.layers) > 1 and network.layers[-1].is_plain
    n_rows = 2 + has_shares
    figure = plt.figure(figsize=(max(4 * len(runs), 6), 2 * n_rows), layout="constrained")
    cells, grid = figure.add_gridspec(n_rows, len(runs)), Grid(x)
    losses = panel(figure.add_subplot(cells[-1, :]), "epoch", "loss")
    columns = []
    for index, (name, (twin, history)) in enumerate(runs.items()):
        style = line_style(index)
        views: list[Any] = [
            FitView(figure.add_subplot(cells[0, index]), grid, x, y, style["color"])
        ]
        views[0].ax.set_title(plain(name))
        if has_shares:
            ax = figure.add_subplot(cells[1, index])
            views.append(SharesView(ax, grid, 1.2 * float(np.ptp(y)) or 1))
            ax.set_ylabel("neurons' shares" if is_curve else "neurons' boundaries")
        (line,) = losses.semilogy(history.loss, marker="o", markevery=[-1], **style)
        columns.append((name, twin, history.weights, history, views, line))
    last = max(history.epochs for _, history in runs.values())
    if last > frames:
        losses.set_xscale("symlog", linthresh=10)
    losses.set(xlim=(0, max(last, 1) * 1.05), ylim=losses.get_ylim())
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # or the panels would jitter, and each frame be slow

    def draw(epoch: int) -> list[Any]:
        for name, twin, weights, history, views, line in columns:
            shown = min(epoch, history.epochs)
            twin.weights = weights[shown]
            for view in views:
                view.show(twin)
            line.set_data(np.arange(shown + 1), history.loss[: shown + 1])
            is_done = shown == history.epochs and history.stop_reason is not StopReason.MAX_EPOCHS
            views[0].ax.set_title(f"{plain(name)}: {'stopped at ' * is_done}epoch {shown}")
        return []

    film = Film(figure, draw, _epochs(last, frames), interval=300)
    film.histories = {name: history for name, (_, history) in runs.items()}
    if is_in_notebook():
        plt.close(figure)  # or a still picture would show beside the film
    return film


def _train(trainer: Trainer, start: Network, inputs: Any, targets: Any) -> tuple[Network, History]:
    trainer, network = stand_in(trainer), start.copy()
    trainer.keep_weights = True
    history = trainer.train(network, inputs, targets)
    if history.stop_reason is StopReason.INTERRUPTED:
        raise KeyboardInterrupt
    return network, history


def _epochs(last: int, frames: int) -> list[int]:
    """Every one at first, and then ever longer strides."""
    evenly, faster = np.arange(min(last + 1, frames)), np.geomspace(1, last + 1, frames) - 1
    return np.maximum(evenly, faster.round()[: len(evenly)]).astype(int).tolist()

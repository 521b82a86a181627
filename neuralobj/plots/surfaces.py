"""The loss over two weights, with the rest held still, and the paths that trainers take on it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.plots.style import BLACK, line_style, panel, plain
from neuralobj.runs.history import History
from neuralobj.runs.objective import Objective
from neuralobj.runs.stand_ins import stand_in
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array, exactly_shaped

Limits = tuple[tuple[float, float], tuple[float, float]]


class Surface:
    """`columns` are the two weights' places in the flat vector, and `limits` their ranges."""

    def __init__(
        self,
        network: Network,
        inputs: ArrayLike,
        targets: ArrayLike,
        columns: tuple[int, int] = (0, 1),
        limits: Limits = ((-3, 3), (-3, 3)),
        loss: str | Loss = "mse",
    ) -> None:
        if len(set(columns) & set(range(network.n_weights))) != 2 or len(columns) != 2:
            raise ValueError(f"columns must be two different weights below {network.n_weights}")
        self.network, self.rows = network.copy(), (inputs, targets)
        self.network.scale = False  # new scalers would move the surface under the paths
        self.columns, self.limits = list(columns), limits
        self.frozen = ~np.isin(np.arange(network.n_weights), columns)
        self.objective = Objective(self.network, inputs, targets, loss)

    def weights_at(self, point: ArrayLike) -> Array:
        weights = self.network.weights.copy()
        weights[self.columns] = exactly_shaped(point, (2,), "a point")
        return weights

    def network_at(self, point: ArrayLike) -> Network:
        network = self.network.copy()
        network.weights = self.weights_at(point)
        return network

    @cached_property
    def grid(self) -> tuple[Array, Array, Array]:
        x, y = (np.linspace(low, high, 70) for low, high in self.limits)
        with np.errstate(all="ignore"):
            losses = [[self.objective.value(self.weights_at((a, b))) for a in x] for b in y]
        return x, y, np.array(losses)

    def train(self, trainer: Trainer, start: ArrayLike) -> tuple[Array, History]:
        """Train only the two weights, from `start`. Return the (epochs + 1, 2) path, too."""
        trainer = stand_in(trainer)
        trainer.keep_weights, trainer.loss = True, self.objective.loss
        history = trainer.train(self.network_at(start), *self.rows, frozen=self.frozen)
        return history.weights[:, self.columns], history


def plot_surface(surface: Surface, ax: Axes | None = None) -> Axes:
    """Contours, darker where the loss is higher, and crowded near the bottom to show its shape."""
    names = surface.network.weight_names()
    ax = panel(ax, *(f"weight {names[column]}" for column in surface.columns))
    x, y, losses = surface.grid
    losses = np.ma.masked_invalid(losses)  # where a formula has no value
    levels = losses.min() + (losses.max() - losses.min() or 1) * np.linspace(0, 1, 16) ** 3
    ax.contourf(x, y, losses, levels, colors=[str(1 - step / 55) for step in range(15)])
    ax.contour(x, y, losses, levels[1:], colors="0.65", linewidths=0.5)
    ax.set(xlim=surface.limits[0], ylim=surface.limits[1])
    return ax


def plot_paths(
    surface: Surface, trainers: Mapping[str, Trainer], start: ArrayLike, ax: Axes | None = None
) -> Axes:
    """Each named trainer's path from the same start, with a dot for each epoch."""
    ax = plot_surface(surface, ax)
    for index, (name, trainer) in enumerate(trainers.items()):
        path, history = surface.train(trainer, start)
        label = f"{plain(name)}: {history.epochs} epoch{'s' * (history.epochs != 1)}"
        ax.plot(*path.T, marker="o", markersize=3, lw=1.4, label=label, **line_style(index))
    ax.plot(*np.asarray(start), "*", color=BLACK, markersize=12, label="start")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2, frameon=False)
    return ax

"""Pictures that follow a network as it learns. `show` returns what moved."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
lazy from contourpy import contour_generator

from neuralobj.network import Network
from neuralobj.plots.networks import NetworkLayout
from neuralobj.plots.style import BLUE, GREY, PALETTE, RED, SIGNED, chosen, panel
from neuralobj.validation import Array

_CLASS_COLOURS = to_rgba_array([RED, BLUE, *PALETTE[2:]])


class Grid:
    """Evenly spaced inputs, along a line or over a plane, a little wider than the data."""

    def __init__(self, inputs: Array) -> None:
        margin = 0.08 * np.where(np.ptp(inputs, axis=0) > 0, np.ptp(inputs, axis=0), 10)
        self.limits = np.column_stack([inputs.min(axis=0) - margin, inputs.max(axis=0) + margin])
        self.is_line = inputs.shape[1] == 1
        count = 300 if self.is_line else 70
        axes = np.meshgrid(*(np.linspace(low, high, count) for low, high in self.limits))
        self.shape, self.points = axes[0].shape, np.column_stack([axis.ravel() for axis in axes])

    def canvas(self, ax: Axes, colour: str) -> Any:
        """An empty curve or image."""
        ax.set_xlim(*self.limits[0])
        if self.is_line:
            return ax.plot(self.points, np.zeros(self.shape), color=colour, lw=2.5)[0]
        looks: Any = {"extent": self.limits.ravel(), "origin": "lower", "aspect": "auto"}
        return ax.imshow(
            np.zeros(self.shape), SIGNED, vmin=-1, vmax=1, interpolation="nearest", **looks
        )


class FitView:
    """The curve over data with one input, or the decision regions under data with two."""

    def __init__(self, ax: Axes, grid: Grid, inputs: Array, targets: Array, colour: str) -> None:
        self.ax, self.grid, self.fit = panel(ax), grid, grid.canvas(ax, colour)
        self.dots = ax.scatter([], [], 16, GREY, edgecolors="white", linewidths=0.4, zorder=1.5)
        self.set_data(inputs, targets)
        if grid.is_line:
            margin = 0.4 * np.ptp(targets) or 1
            ax.set_ylim(targets.min() - margin, targets.max() + margin)

    def set_data(self, inputs: Array, targets: Array) -> None:
        self.dots.set_offsets(np.hstack([inputs, targets]) if self.grid.is_line else inputs)
        if not self.grid.is_line:
            self.dots.set_facecolor(_colours(chosen(targets)))

    def show(self, network: Network) -> list[Artist]:
        outputs = network.predict(self.grid.points)
        if self.grid.is_line:
            self.fit.set_ydata(outputs[:, 0])
        else:  # paler where the network is less sure
            sureness = (
                np.abs(2 * outputs[:, 0] - 1) if outputs.shape[1] == 1 else outputs.max(axis=1)
            )
            shades = 1 - (1 - _colours(chosen(outputs))) * 0.4 * sureness.clip(0, 1)[:, np.newaxis]
            self.fit.set_data(shades.reshape(*self.grid.shape, 4))
        return [self.fit, self.dots]


class SharesView:
    """Each neuron's share of a curve or, on a plane, the line where its net input is 0."""

    def __init__(self, ax: Axes, grid: Grid, reach: float) -> None:
        self.grid, self.lines = grid, LineCollection([], colors=PALETTE, linewidths=1.2)
        panel(ax).add_collection(self.lines)
        ax.set(xlim=grid.limits[0], ylim=(-reach, reach) if grid.is_line else grid.limits[1])

    def show(self, network: Network) -> list[Artist]:
        network, points = network.copy(), self.grid.points
        network.forward(points)
        if self.grid.is_line:
            last, scaler = network.layers[-1], network.target_scaler
            shares = (last.inputs * last.weights)[:, :-1] * (scaler.scale if scaler else 1)
            shares -= shares.mean(axis=0)  # a constant is the bias's business
            self.lines.set_segments([np.column_stack([points, share]) for share in shares.T])
        else:
            x, y = points.T.reshape(2, *self.grid.shape)
            nets = network.layers[0].net_input.T.reshape(-1, *self.grid.shape)
            found: Any = [contour_generator(x, y, net).lines(0) for net in nets]
            self.lines.set_segments([max(one, key=len, default=np.zeros((0, 2))) for one in found])
        return [self.lines]


class NetworkView:
    """The weights as edges, on a fixed scale so that their growth shows."""

    def __init__(self, ax: Axes, network: Network) -> None:
        self.ax, self.layout = ax, NetworkLayout(network)
        segments: Any = np.concatenate(self.layout.edges)
        self.edges = LineCollection(segments, zorder=1)
        ax.add_collection(self.edges)
        area = min(200, 4000 / max(network.sizes) ** 1.6)
        (x, y), (left, up) = self.layout.neurons.T, self.layout.inputs.T
        ax.scatter(left, up, area / 2, GREY, marker="s")
        self.dots = ax.scatter(x, y, area, "white", edgecolors="black", zorder=2)
        ax.set(xlim=(-0.15, len(network.layers) + 0.15), ylim=(-1, 1))
        ax.set_axis_off()

    def neuron_at(self, pixel: tuple[float, float]) -> int | None:
        """The place, among all the neurons, of the one under the pointer."""
        gaps = np.linalg.norm(self.ax.transData.transform(self.layout.neurons) - pixel, axis=1)
        return int(gaps.argmin()) if gaps.min() < 15 else None

    def show(self, network: Network, marked: int | None) -> list[Artist]:
        weights = np.concatenate([layer.weights[:, :-1].ravel() for layer in network.layers])
        self.edges.set_color(_colours((weights >= 0).astype(int)))
        self.edges.set_linewidth(0.15 + 4 * np.tanh(np.abs(weights) / 6))
        places = range(len(self.layout.neurons))
        self.dots.set_facecolor(["black" if place == marked else "white" for place in places])
        return [self.edges, self.dots]


def _colours(classes: Any) -> Any:
    return _CLASS_COLOURS[classes % len(_CLASS_COLOURS)]

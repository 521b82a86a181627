"""What a network or a model computes, drawn over its data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from neuralobj.models.model import Model
from neuralobj.network import Network
from neuralobj.plots.style import (
    BLUE,
    GREY,
    PALETTE,
    chosen,
    line_style,
    panel,
    plain,
    some_rows,
)
from neuralobj.validation import Array, as_rows, require_same_length


def plot_fit(
    fitted: Network | Model, inputs: Any, targets: Any, ax: Axes | None = None, margin: float = 0.0
) -> Axes:
    """The curve over data with one input; for a model, with its 95% interval. With two, a map.

    `margin` carries the fit past the data, by that share of their width on each side.
    """
    if _shape(fitted) not in [(1, 1), (2, 1)]:
        raise ValueError(
            "plot_fit needs one or two inputs and one output: use plot_predicted_against_actual"
        )
    names = ["input", "output"] if _shape(fitted)[0] == 1 else ["input 0", "input 1", "output"]
    if isinstance(fitted, Model):
        if fitted.classes is not None:
            raise ValueError("a classifier has no curve of amounts: use plot_decision_regions")
        if any(fitted.encoder.categories.values()):
            raise ValueError("plot_fit needs inputs of numbers: use plot_predicted_against_actual")
        inputs, targets = _complete_rows(fitted, inputs, targets)
        names = list(map(plain, fitted.input_names + fitted.target_names))
    ax = panel(ax, names[0], names[1])
    if len(names) == 3:
        return _plot_map(fitted, as_rows(inputs, "inputs", 2), targets, ax, margin, names[2])
    x, y = as_rows(inputs, "inputs", 1), as_rows(targets, "targets", 1)
    grid = _grid(x, margin, 400)
    ax.scatter(some_rows(x), some_rows(y), 12, GREY, linewidths=0, label="data")
    ax.plot(grid, fitted.predict(grid), color=BLUE, lw=2, label="fit")
    if isinstance(fitted, Model) and fitted.uncertainty is not None:
        low, high = map(np.ravel, fitted.predict_interval(grid))
        ax.fill_between(grid, low, high, color=BLUE, alpha=0.15, lw=0, label="95% interval")
    ax.legend()
    return ax


def _plot_map(fitted: Any, points: Array, targets: Any, ax: Axes, margin: float, name: str) -> Axes:
    """Each row is a dot in its target's colour, so it blends in where the fit is good."""
    targets = as_rows(targets, "targets", 1)
    require_same_length(points, targets, "targets")
    x, y = np.meshgrid(_grid(points[:, 0], margin, 120), _grid(points[:, 1], margin, 120))
    heights = fitted.predict(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    shades: Any = {"cmap": "viridis", "vmin": targets.min(), "vmax": targets.max()}
    ax.figure.colorbar(ax.pcolormesh(x, y, heights, rasterized=True, **shades), ax=ax, label=name)
    rims: Any = {"edgecolors": "white", "linewidths": 0.4}
    points = some_rows(points)
    ax.scatter(points[:, 0], points[:, 1], 16, some_rows(targets), **rims, **shades)
    return ax


def plot_neuron_shares(network: Network, inputs: ArrayLike, ax: Axes | None = None) -> Axes:
    """What each neuron of the last hidden layer adds to the output's net input, for one input."""
    if len(network.layers) < 2 or (network.n_inputs, network.n_outputs) != (1, 1):
        raise ValueError(f"shares need one input, a hidden layer and one output, not {network}")
    if not network.layers[-1].is_plain:
        raise ValueError(
            "shares need a plain output neuron, which adds up its inputs: use plot_fit"
        )
    ax = panel(ax, "input", "weight × hidden output")
    grid, network = _grid(as_rows(inputs, "inputs", 1), 0, 400), network.copy()
    network.forward(grid)
    last, scaler = network.layers[-1], network.target_scaler
    mean, scale = (scaler.mean, scaler.scale) if scaler else (0, 1)
    for index, share in enumerate((last.inputs * last.weights)[:, :-1].T):
        ax.plot(grid, scale * share, lw=1, **line_style(index))
    ax.plot(grid, scale * last.net_input + mean, color=GREY, lw=3, label="their sum, plus the bias")
    ax.margins(y=0.2)  # room for the legend
    ax.legend()
    return ax


def plot_decision_regions(
    fitted: Network | Model, inputs: Any, targets: Any, ax: Axes | None = None
) -> Axes:
    """The class chosen at each point of a plane of two inputs, under the labelled rows."""
    names: Any = ["input 0", "input 1"]
    if isinstance(fitted, Model):
        if fitted.classes is None:
            raise ValueError("decision regions need a classifier")
        inputs, targets = _complete_rows(fitted, inputs, targets)
        names, classes, outputs = fitted.input_names, list(fitted.classes), fitted.predict_proba
    else:
        classes, outputs = list(range(max(2, fitted.n_outputs))), fitted.predict
    points, actual = as_rows(inputs, "inputs", 2), chosen(as_rows(targets, "targets"))
    ax = panel(ax, plain(names[0]), plain(names[1]))

    x, y = np.meshgrid(_grid(points[:, 0], 0.05, 250), _grid(points[:, 1], 0.05, 250))
    regions = chosen(outputs(np.column_stack([x.ravel(), y.ravel()]))).reshape(x.shape)
    colours = [PALETTE[place % len(PALETTE)] for place in range(len(classes))]
    shades: Any = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(classes) - 0.5}
    ax.pcolorfast(x[0, [0, -1]], y[[0, -1], 0], regions, alpha=0.2, **shades)
    for place, label in enumerate(classes):
        own = some_rows(points[actual == place])
        marker = "o^sDv"[place % 5]
        ax.scatter(own[:, 0], own[:, 1], 14, colours[place], marker=marker, label=plain(label))
    ax.legend(title="class", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _shape(fitted: Network | Model) -> tuple[int, int]:
    """The numbers of inputs and outputs. An indicator for a gap is no input to draw."""
    if isinstance(fitted, Model):
        return len(fitted.encoder.fills), fitted.networks[0].n_outputs
    return fitted.n_inputs, fitted.n_outputs


def _complete_rows(model: Model, inputs: Any, targets: Any) -> tuple[Array, Array]:
    """A row with a gap has no place in a picture."""
    inputs, targets = model.encoder.read(inputs), model.targets.encode(targets)
    require_same_length(inputs, targets, "targets")
    is_complete = ~np.isnan(np.hstack([inputs, targets])).any(axis=1)
    return inputs[is_complete], targets[is_complete]


def _grid(values: Array, margin: float, count: int) -> Array:
    reach = margin * np.ptp(values)
    return np.linspace(values.min() - reach, values.max() + reach, count)

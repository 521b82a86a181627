"""The inside of a network, and of its Jacobian."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from neuralobj.cascade import CascadeLayer
from neuralobj.network import Network
from neuralobj.plots.style import BLUE, GREY, RED, SIGNED, panel, thinned
from neuralobj.runs.model_checks import require_plain_gradient
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array, as_rows, look_up

_MOST_EDGES = 2000  # per layer; the strongest are drawn
_MOST_ROWS = 500
_MOST_WRITTEN = 5  # neurons in a layer


class NetworkLayout:
    """Where a network's parts are drawn: the inputs at x = 0, and layer d at x = d + 1."""

    def __init__(self, network: Network) -> None:
        sources = _sources(network)
        heights = [np.linspace(1, -1, size + 2)[1:-1] for size in network.sizes]
        if any(place[0] < depth for depth, places in enumerate(sources) for place in places):
            for depth in range(1, len(heights) - 1):  # on an arch, so that edges can pass beneath
                arch = 0.8 * np.sin(np.pi * depth / (len(heights) - 1))
                heights[depth] = arch - 0.1 + heights[depth] / 4
            heights[-1] = 0.5 * heights[-1] - 0.45
        points = [np.column_stack([np.full_like(y, x), y]) for x, y in enumerate(heights)]
        self.inputs, self.neurons = points[0], np.concatenate(points[1:])
        self.edges = []  # for each layer, (weights, 2 ends, 2), in the order of its weights
        for ends, places in zip(points[1:], sources, strict=True):
            starts = np.array([points[column][place] for column, place in places])
            pairs = np.broadcast_arrays(starts, ends[:, np.newaxis])
            self.edges.append(np.stack(pairs, axis=2).reshape(-1, 2, 2))


def plot_network(
    network: Network, ax: Axes | None = None, colour_by: str | None = None, numbers: bool = False
) -> Axes:
    """Weights as edges, wider where larger.

    `colour_by` is "output" after `network.forward(row)`, or "sensibility" after `backpropagate`.
    After a block of rows, the last row is shown. `numbers` writes the weights and biases, and the
    inputs and net inputs of the last pass.
    """
    if not isinstance(network, Network):
        raise TypeError("plot_network takes a Network, such as model.networks[0]")
    if numbers and max(network.sizes) > _MOST_WRITTEN:
        raise ValueError(
            f"there is room for the numbers of only {_MOST_WRITTEN} neurons in a layer"
        )
    states = None if colour_by is None else _states(network, colour_by)
    ax, layout = panel(ax), NetworkLayout(network)
    largest = max(np.abs(layer.weights[:, :-1]).max() for layer in network.layers) or 1.0
    for layer, edges in zip(network.layers, layout.edges, strict=True):
        weights = layer.weights[:, :-1].ravel() / largest
        drawn = np.argsort(np.abs(weights))[-_MOST_EDGES:]
        colours = [BLUE if weight >= 0 else RED for weight in weights[drawn]]
        widths = 0.2 + 4 * np.abs(weights[drawn])
        lines = LineCollection(list(edges[drawn]), colors=colours, linewidths=widths, zorder=1)
        ax.add_collection(lines)
    if numbers:
        _write_numbers(network, layout, ax)

    area = min(500, 16000 / max(network.sizes) ** 2)
    ax.scatter(layout.inputs[:, 0], layout.inputs[:, 1], area / 2, GREY, marker="s", zorder=2)
    x, y = layout.neurons.T
    if states is None:
        ax.scatter(x, y, area, "white", edgecolors="black", zorder=2)
    else:
        reach = np.abs(states).max() or 1.0
        dots = ax.scatter(x, y, area, states, cmap=SIGNED, edgecolors="black", zorder=2)
        dots.set_clim(-reach, reach)
        if max(network.sizes) <= _MOST_WRITTEN:
            for state, point in zip(states, layout.neurons, strict=True):
                _write(ax, f"{state:.3g}", point, 19)
        ax.figure.colorbar(dots, ax=ax, label=f"neuron's {colour_by}", shrink=0.8)

    ax.set_xticks(
        range(len(network.sizes)), ["inputs", *(f"L{d}" for d in range(len(network.layers)))]
    )
    ax.set(yticks=[], xlim=(-0.3, len(network.sizes) - 0.7), ylim=(-1, 1.15))
    ax.spines[:].set_visible(False)
    key = [Line2D([], [], color=colour, lw=3) for colour in (BLUE, RED)]
    ax.legend(
        key, ["positive weight", "negative weight"], loc="upper center", ncols=2, frameon=False
    )
    return ax


def _write_numbers(network: Network, layout: NetworkLayout, ax: Axes) -> None:
    for layer, edges in zip(network.layers, layout.edges, strict=True):
        along = 0.7 if min(layer.n_neurons, layer.n_inputs) > 1 else 0.5  # edges cross halfway
        for weight, (start, end) in zip(layer.weights[:, :-1].flat, edges, strict=True):
            _write(ax, f"{weight:.3g}", start + along * (end - start), 0)
    neurons = [neuron for layer in network.layers for neuron in layer.neurons]
    for neuron, point in zip(neurons, layout.neurons, strict=True):
        net_input = np.ravel(neuron.net_input)[-1]
        words = f"b = {neuron.bias:.3g}" + f"\nn = {net_input:.3g}" * bool(np.isfinite(net_input))
        _write(ax, words, point, -25)
    row = np.atleast_2d(network.layers[0].inputs)[-1, :-1]
    for value, point in zip(row, layout.inputs, strict=True):
        if np.isfinite(value):
            _write(ax, f"{value:.3g}", point, 16)


def _write(ax: Axes, words: str, point: Any, rise: int) -> None:
    tag = {"facecolor": "white", "edgecolor": "none", "pad": 1}
    place: Any = {
        "xytext": (0, rise),
        "textcoords": "offset points",
        "ha": "center",
        "va": "center",
    }
    ax.annotate(words, point, bbox=tag, fontsize=9, **place)


def plot_jacobian(network: Network, inputs: ArrayLike, ax: Axes | None = None) -> Axes:
    """J for the first 500 of these rows, with its columns grouped by neuron."""
    rows = np.asarray(as_rows(inputs, "inputs", network.n_inputs)[:_MOST_ROWS], float)
    require_plain_gradient(network)
    jacobian = LevenbergMarquardt().build_jacobian(network.copy(), rows)
    ax = panel(ax, "columns: each neuron's weights, bias last", "row × outputs + output")
    reach = np.abs(jacobian).max()
    image = ax.imshow(
        jacobian, cmap=SIGNED, vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest"
    )
    ax.figure.colorbar(image, ax=ax, label="∂output / ∂weight")
    ax.yaxis.set_major_locator(MaxNLocator(6, integer=True))

    owners = {}
    for depth, layer in enumerate(network.layers):
        owners.update({f"L{depth}.N{neuron.index}": neuron.columns for neuron in layer.neurons})
        if layer.shared.size:
            owners[f"L{depth}.shared"] = layer.shared_columns
    _, names = thinned(list(owners))
    spans = [owners[name] for name in names]
    ax.set_xticks([(span.start + span.stop - 1) / 2 for span in spans], names, rotation=90)
    for span in spans[1:]:
        ax.axvline(span.start - 0.5, color="black", lw=0.5)
    return ax


def _sources(network: Network) -> list[list[tuple[int, int]]]:
    """For each layer, where each of its inputs is drawn: the column, and the place in it."""
    sources, signal = [], [(0, place) for place in range(network.sizes[0])]
    for depth, layer in enumerate(network.layers):
        if layer.n_inputs != len(signal) or layer.n_neurons != network.sizes[depth + 1]:
            raise ValueError(
                f"plot_network draws neurons in a chain or a cascade, and cannot draw {network}: "
                "plot_jacobian shows any network"
            )
        sources.append(signal)
        neurons = [(depth + 1, place) for place in range(layer.n_neurons)]
        signal = signal + neurons if isinstance(layer, CascadeLayer) else neurons
    return sources


def _states(network: Network, name: str) -> Array:
    first = look_up(
        name, {"output": "network.forward", "sensibility": "backpropagate"}, "colour_by"
    )
    states = np.concatenate([np.atleast_2d(getattr(layer, name))[-1] for layer in network.layers])
    if np.isnan(states).any():
        raise ValueError(f"the neurons have no {name} yet: call {first} first")
    return states

"""How well a network or a model fits its data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neuralobj.data.categories import MAX_CATEGORIES
from neuralobj.metrics import as_pair, r_squared, rmse
from neuralobj.models.model import Model
from neuralobj.network import Network
from neuralobj.plots.style import (
    AMOUNT,
    BLUE,
    GREY,
    PALETTE,
    line_style,
    panel,
    panels,
    plain,
    thinned,
)
from neuralobj.validation import Array, as_rows, require_same_length

_MOST_POINTS = 5000  # more only blot one another out


def plot_fit(
    fitted: Network | Model, inputs: Any, targets: Any, ax: Axes | None = None, margin: float = 0.0
) -> Axes:
    """The curve over data with one input and one output; for a model, with its 95% interval.

    `margin` carries the curve past the data, by that share of their width on each side.
    """
    if _shape(fitted) != (1, 1):
        raise ValueError(
            "a curve needs one input and one output: use plot_predicted_against_actual"
        )
    if isinstance(fitted, Model):
        if fitted.classes is not None:
            raise ValueError("a classifier has no curve of amounts: use plot_confusion")
        inputs, targets = _complete_rows(fitted, inputs, targets)
        ax = panel(ax, plain(fitted.input_names[0]), plain(fitted.target_names[0]))
    else:
        ax = panel(ax, "input", "output")
    x, y = as_rows(inputs, "inputs", 1), as_rows(targets, "targets", 1)
    grid = _grid(x, margin, 400)
    ax.scatter(_sample(x), _sample(y), 12, GREY, linewidths=0, label="data")
    ax.plot(grid, fitted.predict(grid), color=BLUE, lw=2, label="fit")
    if isinstance(fitted, Model) and fitted.uncertainty is not None:
        low, high = map(np.ravel, fitted.predict_interval(grid))
        ax.fill_between(grid, low, high, color=BLUE, alpha=0.15, lw=0, label="95% interval")
    ax.legend()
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


def plot_predicted_against_actual(
    predictions: ArrayLike, targets: ArrayLike, ax: Axes | None = None
) -> Axes:
    predictions, targets = as_pair(predictions, targets)
    ax = panel(ax, "actual", "predicted", f"R² = {r_squared(predictions, targets):.3f}")
    ax.scatter(_sample(targets), _sample(predictions), 12, BLUE, alpha=0.6, linewidths=0)
    ax.plot(*[[targets.min(), targets.max()]] * 2, color=GREY, ls="--", label="perfect")
    ax.legend(loc="upper left")
    return ax


def plot_errors(predictions: ArrayLike, targets: ArrayLike, ax: Axes | None = None) -> Axes:
    predictions, targets = as_pair(predictions, targets)
    ax = panel(ax, "predicted − actual", "rows", f"RMSE = {rmse(predictions, targets):.4g}")
    ax.hist((predictions - targets).ravel(), bins=min(40, 5 + targets.size // 8), color=BLUE)
    ax.axvline(0, color=GREY, ls="--")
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
    points, actual = as_rows(inputs, "inputs", 2), _chosen(as_rows(targets, "targets"))
    ax = panel(ax, plain(names[0]), plain(names[1]))

    x, y = np.meshgrid(_grid(points[:, 0], 0.05, 250), _grid(points[:, 1], 0.05, 250))
    chosen = _chosen(outputs(np.column_stack([x.ravel(), y.ravel()]))).reshape(x.shape)
    colours = [PALETTE[place % len(PALETTE)] for place in range(len(classes))]
    shades: Any = {"cmap": ListedColormap(colours), "vmin": -0.5, "vmax": len(classes) - 0.5}
    ax.pcolorfast(x[0, [0, -1]], y[[0, -1], 0], chosen, alpha=0.2, **shades)
    for place, label in enumerate(classes):
        own = _sample(points[actual == place])
        marker = "o^sDv"[place % 5]
        ax.scatter(own[:, 0], own[:, 1], 14, colours[place], marker=marker, label=plain(label))
    ax.legend(title="class", loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def plot_confusion(predictions: ArrayLike, targets: ArrayLike, ax: Axes | None = None) -> Axes:
    """Count the rows for each pair of actual and predicted label."""
    predicted, actual = np.ravel(predictions), np.ravel(targets)
    require_same_length(predicted, actual, "targets")
    labels, codes = np.unique(np.concatenate([actual, predicted]), return_inverse=True)
    if len(labels) > MAX_CATEGORIES:
        raise ValueError(
            f"there are {len(labels)} different labels, and the limit is {MAX_CATEGORIES}: "
            "for amounts, use plot_predicted_against_actual"
        )
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)

    ax = panel(ax, "predicted", "actual", f"{counts.trace() / counts.sum():.1%} right")
    ax.imshow(counts, cmap=AMOUNT, vmin=0)
    ax.set_xticks(*thinned(list(labels)), rotation=30, ha="right")
    ax.set_yticks(*thinned(list(labels)))
    if len(labels) <= 12:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > 0.6 * counts.max() else "black"
            ax.text(column, row, str(count), color=colour, ha="center", va="center")
    return ax


def plot_report(model: Model, inputs: Any, targets: Any, figure: Figure | None = None) -> Figure:
    """A model on rows it has not seen, with what drives it: one row of panels for each target."""
    figure, axes = panels(figure, len(model.target_names), 3)
    actual = model.targets.encode(targets)
    is_known = ~np.isnan(actual).any(axis=1)
    actual, predicted = actual[is_known], model.predict(inputs)[is_known]
    predicted = predicted.reshape(len(actual), -1)
    features = _sample(model.encoder.encode(inputs))
    influence = np.abs(model.committee.sensitivities(features)).mean(axis=0)
    influence *= model.committee.input_scaler.scale

    for place, (name, row) in enumerate(zip(model.target_names, axes, strict=True)):
        if model.classes is None:
            plot_predicted_against_actual(predicted[:, place], actual[:, place], row[0])
            row[0].set(xlabel=f"actual {plain(name)}", ylabel=f"predicted {plain(name)}")
            plot_errors(predicted[:, place], actual[:, place], row[1])
            _plot_influence(model.feature_names, influence[place], plain(name), row[2])
        else:
            plot_confusion(predicted, model.classes[_chosen(actual)], row[0])
            sureness = model.predict_proba(inputs)[np.flatnonzero(is_known), _chosen(actual)]
            panel(row[1], "probability given to the actual class", "rows")
            row[1].hist(sureness, bins=20, range=(0, 1), color=BLUE)
            _plot_influence(model.feature_names, influence.mean(axis=0), "probability", row[2])
    return figure


def _plot_influence(names: list[str], influence: Array, target: str, ax: Axes) -> None:
    panel(ax, f"mean change in {target}\nper standard deviation of input", "", "What matters most")
    top = np.argsort(influence)[-12:]
    ax.barh(range(len(top)), influence[top], color=BLUE)
    ax.set_yticks(range(len(top)), [plain(names[place][:30]) for place in top])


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


def _chosen(outputs: Array) -> Any:
    return outputs.argmax(axis=1) if outputs.shape[1] > 1 else (outputs[:, 0] > 0.5).astype(int)


def _grid(values: Array, margin: float, count: int) -> Array:
    reach = margin * np.ptp(values)
    return np.linspace(values.min() - reach, values.max() + reach, count)


def _sample(rows: Array) -> Array:
    return rows[:: 1 + len(rows) // _MOST_POINTS]

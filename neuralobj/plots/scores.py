"""Predictions set against what was actual."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from neuralobj.data.categories import MAX_CATEGORIES
from neuralobj.metrics import as_pair, r_squared, rmse
from neuralobj.models.model import Model
from neuralobj.plots.style import (
    AMOUNT,
    BLUE,
    GREY,
    chosen,
    panel,
    panels,
    plain,
    some_rows,
    thinned,
)
from neuralobj.validation import Array, require_same_length


def plot_predicted_against_actual(
    predictions: ArrayLike, targets: ArrayLike, ax: Axes | None = None
) -> Axes:
    """A dot for each row, beside the line of perfect predictions."""
    predictions, targets = as_pair(predictions, targets)
    ax = panel(ax, "actual", "predicted", f"R² = {r_squared(predictions, targets):.3f}")
    ax.scatter(some_rows(targets), some_rows(predictions), 12, BLUE, alpha=0.6, linewidths=0)
    ax.plot(*[[targets.min(), targets.max()]] * 2, color=GREY, ls="--", label="perfect")
    ax.legend(loc="upper left")
    return ax


def plot_errors(predictions: ArrayLike, targets: ArrayLike, ax: Axes | None = None) -> Axes:
    """A histogram of prediction − target."""
    predictions, targets = as_pair(predictions, targets)
    ax = panel(ax, "predicted − actual", "rows", f"RMSE = {rmse(predictions, targets):.4g}")
    ax.hist((predictions - targets).ravel(), bins=min(40, 5 + targets.size // 8), color=BLUE)
    ax.axvline(0, color=GREY, ls="--")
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
    features = some_rows(model.encoder.encode(inputs))
    influence = np.abs(model.committee.sensitivities(features)).mean(axis=0)
    influence *= model.committee.input_scaler.scale

    for place, (name, row) in enumerate(zip(model.target_names, axes, strict=True)):
        if model.classes is None:
            plot_predicted_against_actual(predicted[:, place], actual[:, place], row[0])
            row[0].set(xlabel=f"actual {plain(name)}", ylabel=f"predicted {plain(name)}")
            plot_errors(predicted[:, place], actual[:, place], row[1])
            _plot_influence(model.feature_names, influence[place], plain(name), row[2])
        else:
            plot_confusion(predicted, model.classes[chosen(actual)], row[0])
            sureness = model.predict_proba(inputs)[np.flatnonzero(is_known), chosen(actual)]
            panel(row[1], "probability given to the actual class", "rows")
            row[1].hist(sureness, bins=20, range=(0, 1), color=BLUE)
            _plot_influence(model.feature_names, influence.mean(axis=0), "probability", row[2])
    return figure


def _plot_influence(names: list[str], influence: Array, target: str, ax: Axes) -> None:
    panel(ax, f"mean change in {target}\nper standard deviation of input", "", "What matters most")
    top = np.argsort(influence)[-12:]
    ax.barh(range(len(top)), influence[top], color=BLUE)
    ax.set_yticks(range(len(top)), [plain(names[place][:30]) for place in top])

"""What the lessons share: a way to lay out a figure, a way to show it, and two small valleys."""

import sys
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

from neuralobj.network import Network
from neuralobj.plots.style import is_in_notebook
from neuralobj.plots.surfaces import Limits, Surface

START = (-1.0, 1.0)  # a weight and a bias, far up the valley


def new_figure(n_rows: int, n_columns: int, width: float = 5.0, height: float = 3.9) -> Any:
    return plt.subplots(
        n_rows, n_columns, figsize=(width * n_columns, height * n_rows), layout="constrained"
    )


def show(figure: Any, always_save: bool = False) -> None:
    """Open a window or, where there is no screen, save a picture named after the lesson."""
    has_screen = is_in_notebook() or figure.canvas.required_interactive_framework is not None
    if always_save or not has_screen:
        path = Path(sys.argv[0]).stem + ".png"
        figure.savefig(path, dpi=90)
        print(f"Saved {path}")
    if has_screen:
        plt.show()


def given_path() -> str | None:
    """The file named on the command line, if any. A notebook's arguments are not the lesson's."""
    return sys.argv[1] if sys.argv[1:] and "ipykernel" not in sys.modules else None


def valley(limits: Limits = ((-2, 2), (-2, 2))) -> Surface:
    """One tanh neuron. Its inputs are off centre, which makes the loss a slanting valley."""
    inputs = np.linspace(-0.2, 1.6, 20)
    targets = np.tanh(0.8 * inputs - 0.6)
    neuron = Network([1, 1], output_activation="tanh", seed=0)
    return Surface(neuron, inputs, targets, limits=limits)


def bowl() -> Surface:
    """The same idea with a linear neuron, so the loss is exactly quadratic."""
    inputs = np.linspace(0, 2.6, 20)
    return Surface(Network([1, 1], seed=0), inputs, 1.5 * inputs - 1.5)

"""Where training starts. An initialiser returns one layer's weights, a row per neuron, bias last.

Any function with the same arguments can be passed to `Network` as its `initializer`.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from neuralobj.validation import Array, look_up

Initializer = Callable[[int, int, bool, Generator], Array]


def spread(n_inputs: int, n_neurons: int, is_output: bool, random: Generator) -> Array:
    """The default, for standardised inputs: each hidden neuron bends somewhere else in the data.

    With few inputs the neurons can tile the data, so they start steep. With many they cannot, and
    gentle ones turn more easily to face the right way. The output starts near 0. The constants
    were chosen by counting epochs on some fifteen tasks.
    """
    if is_output:
        return uniform(n_inputs, n_neurons, is_output, random) / 2
    directions = _directions(n_inputs, n_neurons, random)
    places = 1.5 * np.arange(1 - n_neurons, n_neurons, 2) / n_neurons  # evenly over ±1.5
    crowding = max(1, n_neurons / 20) ** (0.5 / n_inputs)  # more neurons can each cover less
    steepness = (0.3 + 3.3 / n_inputs) * crowding
    return steepness * np.column_stack([directions, places * np.sign(directions[:, 0])])


def uniform(n_inputs: int, n_neurons: int, is_output: bool, random: Generator) -> Array:
    """Uniform in ±0.1. Every neuron starts almost linear, and almost like its neighbours."""
    return random.uniform(-0.1, 0.1, (n_neurons, n_inputs + 1))


def glorot(n_inputs: int, n_neurons: int, is_output: bool, random: Generator) -> Array:
    """Keeps the variance steady through tanh layers (Glorot and Bengio 2010)."""
    limit = np.sqrt(6 / (n_inputs + n_neurons))
    weights = random.uniform(-limit, limit, (n_neurons, n_inputs))
    return np.column_stack([weights, np.zeros(n_neurons)])


def he(n_inputs: int, n_neurons: int, is_output: bool, random: Generator) -> Array:
    """Keeps the variance steady through ReLU layers (He, Zhang, Ren and Sun 2015)."""
    weights = random.normal(0, np.sqrt(2 / n_inputs), (n_neurons, n_inputs))
    return np.column_stack([weights, np.zeros(n_neurons)])


def nguyen_widrow(n_inputs: int, n_neurons: int, is_output: bool, random: Generator) -> Array:
    """Gives each hidden neuron its own slice of inputs in ±1 (Nguyen and Widrow 1990)."""
    if is_output:
        return random.uniform(-0.5, 0.5, (n_neurons, n_inputs + 1))
    length = 0.7 * n_neurons ** (1 / n_inputs)
    places = random.uniform(-1, 1, n_neurons)
    return length * np.column_stack([_directions(n_inputs, n_neurons, random), places])


def _directions(n_inputs: int, n_neurons: int, random: Generator) -> Array:
    """Random rows of length 1, in sets at right angles, so that they cannot bunch by chance."""
    per_set = min(n_inputs, n_neurons)
    sets, _ = np.linalg.qr(random.standard_normal((-(-n_neurons // per_set), n_inputs, per_set)))
    rows = sets.swapaxes(1, 2).reshape(-1, n_inputs)[:n_neurons]
    return np.where(random.random((n_neurons, 1)) < 0.5, rows, -rows)


INITIALIZERS: dict[str, Initializer] = {
    "spread": spread,
    "uniform": uniform,
    "glorot": glorot,
    "he": he,
    "nguyen_widrow": nguyen_widrow,
}


def as_initializer(initializer: str | Initializer) -> Initializer:
    if callable(initializer):
        return initializer
    return look_up(initializer, INITIALIZERS, "initializer")

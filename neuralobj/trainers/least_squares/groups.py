"""Bayesian regularisation in groups: an α for each input, and a β for each target.

Both follow one rule, as α = γ / 2Σw² and β = (N − γ) / 2Σe² do: a group's constant goes as one over
its sum of squares. So an input whose weights are small is shrunk further, until it is switched off,
and a target whose errors are large counts for less.

The first is MacKay's automatic relevance determination (1994), but with the same γ for each input.
Giving each its own γ lets about a third of the useless inputs stay on, by chance.
"""

import math

import numpy as np

from neuralobj.network import Network
from neuralobj.runs.objective import Objective
from neuralobj.trainers.least_squares.reweighting import LEAST_CURVATURE
from neuralobj.validation import Array

SWITCHED_OFF = 1e6  # the largest ratio between two groups; more would only cost digits


def input_factors(network: Network) -> Array:
    """Each input's α, as a multiple of the smallest."""
    if not network.layers[0].n_neurons:
        raise ValueError(f"decay_per_input needs neurons in the first layer, unlike {network}")
    squares = np.sum(network.layers[0].weights[:, :-1] ** 2, axis=0) + 1e-300
    return np.minimum(squares.max() / squares, SWITCHED_OFF)


def weight_factors(network: Network, inputs: Array | None) -> Array:
    """The same for every weight. It is 1 for all but the first layer's weights on the inputs."""
    factors, first = np.ones(network.n_weights), network.layers[0].weights
    if inputs is not None:
        factors[: first.size].reshape(first.shape)[:, :-1] = inputs
    return factors


def target_factors(squares: Array) -> Array:
    """Each target's β, as a multiple of the largest, from its Σe². A perfect fit gets 1."""
    least = squares.min(where=squares > 0, initial=squares.max()) + 1e-300
    return np.maximum(least / np.maximum(squares, least), 1 / SWITCHED_OFF)


def has_noise(objective: Objective) -> bool:
    """For classes a cross-entropy is a likelihood already. Amounts and shares have a noise."""
    return not objective.loss.reads_net_input or bool(
        np.any(objective.rows.sample(256).targets % 1)
    )


def squared_errors(objective: Objective, most: float | Array = math.inf) -> Array:
    """Σe² for each target, with e reweighted to suit the loss and no e² counted beyond `most`."""
    network, loss = objective.network.copy(), objective.loss
    total = np.zeros(network.n_outputs)
    objective.count("loss")
    for block in objective.rows.blocks(network.rows_per_block):
        outputs = network.forward(block.inputs)
        reading = network.layers[-1].net_input if loss.reads_net_input else outputs
        curvature = np.maximum(loss.curvature(reading, block.targets), LEAST_CURVATURE)
        squares = loss.derivative(reading, block.targets) ** 2 / (2 * curvature * objective.unit)
        squares = np.minimum(squares, most)
        total += np.sum(squares if block.weights is None else squares * block.weights, axis=0)
    return total

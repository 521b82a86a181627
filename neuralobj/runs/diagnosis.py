"""When a fit has gone badly, look at the network and the data for the likely cause."""

import numpy as np

from neuralobj.metrics import r_squared
from neuralobj.network import Network
from neuralobj.overrides import has_own_forward
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.objective import Objective
from neuralobj.validation import Array

_GOOD_FIT = 0.9  # R²
_FAR_FROM_STANDARD = 10  # standardised numbers seldom pass 3


def likely_causes(history: History, objective: Objective) -> list[str]:
    """Sentences for the printed history; none if the fit is good, or no cause is found."""
    if history.stop_reason in (StopReason.GOAL, StopReason.INTERRUPTED):
        return []
    inputs, targets, _ = objective.rows.sample(256)
    network = objective.network.copy()
    outputs = network.forward(inputs)
    diverged = history.stop_reason is StopReason.DIVERGED
    if not diverged and r_squared(outputs, targets) > _GOOD_FIT:
        return []

    causes = []
    losses = history.loss
    if diverged or (objective.decay is None and losses[-1] > losses[0]):
        causes.append("The loss rose: the learning rate is probably too large. Try a tenth of it.")
    is_large = np.abs(inputs).mean(axis=0).max() > _FAR_FROM_STANDARD
    is_unscaled = is_large and network.input_scaler is None and network.layers[0].n_neurons > 0
    if _saturated_share(network) > 0.7:
        remedy = "Standardise the inputs" if is_unscaled else "Try smaller weights or steps"
        causes.append(f"The hidden neurons are saturated on most rows. {remedy}.")
    elif is_unscaled:
        causes.append("The inputs are large. Standardise them, or use neuralobj.fit, which does.")
    return causes + _target_causes(network, targets) + _symmetry_causes(network)


def _saturated_share(network: Network) -> float:
    """In the worst hidden layer: how often a neuron's slope is too flat to learn through."""
    slopes = [
        layer.activation.derivative(layer.net_input, layer.output)
        for layer in network.layers[:-1]
        if layer.activation.is_elementwise and layer.n_neurons
    ]
    return max((float(np.mean(np.abs(slope) < 1e-3)) for slope in slopes), default=0.0)


def _target_causes(network: Network, targets: Array) -> list[str]:
    activation = network.layers[-1].activation
    low, high = activation.bounds
    if network.target_scaler or has_own_forward(network):
        return []
    if targets.min() < low or targets.max() > high:
        return [f"{activation} outputs stay between {low} and {high}, but the targets do not."]
    if np.abs(targets).mean() > _FAR_FROM_STANDARD:
        return ["The targets are large. Standardise them, or use neuralobj.fit, which does."]
    return []


def _symmetry_causes(network: Network) -> list[str]:
    for layer in network.layers[:-1]:
        if layer.n_neurons > 1 and np.all(layer.weights == layer.weights[0]):
            return ["The hidden neurons are all alike, and stay so. Start from random weights."]
    return []

"""The exact Hessian, by differentiating backpropagation itself (Pearlmutter 1994).

Nudge one weight, and follow the change Δ through the forward and the backward equations with the
product rule. The change in the gradient is that weight's row of the Hessian.

    forward    Δn = ΔW x + W Δx          Δa = f'(n) Δn
    backward   Δs = f'(n) Δerror + f''(n) Δn error          Δerror below = ΔWᵀ s + Wᵀ Δs
    gradient   Δ(s xᵀ) = Δs xᵀ + s Δxᵀ

Every weight is nudged at once, along a leading axis: each Δ is (weights, rows, neurons).

That covers plain layers in a row. Any other model, and any activation or loss without a
`second_derivative`, gets its Hessian by differencing the gradient: two passes for each weight.
"""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.differences import differences
from neuralobj.layer import Layer
from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.overrides import own_parts
from neuralobj.runs.memory import MAX_MEMORY, require_memory
from neuralobj.runs.objective import Objective
from neuralobj.runs.rows import Block
from neuralobj.validation import Array

_NUMBERS_AT_ONCE = 2**18  # in each Δ


def hessian(
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    loss: str | Loss = "mse",
    *,
    weight_decay: float = 0.0,
    row_weights: ArrayLike | None = None,
    max_memory: float = MAX_MEMORY,
) -> Array:
    """The second derivatives of the objective, (n_weights, n_weights)."""
    options: Any = {"weight_decay": weight_decay, "row_weights": row_weights}
    objective = Objective(network, inputs, targets, loss, **options)
    require_hessian_memory(network, max_memory)
    return objective_hessian(objective)


def objective_hessian(objective: Objective) -> Array:
    network, total = objective.network, None
    if not own_parts(network) and all(type(layer) is Layer for layer in network.layers):
        with contextlib.suppress(NotImplementedError):
            total = objective.passes.trying(network.weights, _exact, objective)
    if total is None:
        total = differences(objective.gradient, network.weights, network.nudges)
    return (total + total.T) / 2  # symmetric, but for rounding


def _exact(objective: Objective) -> Array:
    network = objective.network
    total = np.zeros((network.n_weights, network.n_weights))
    size = max(4, _NUMBERS_AT_ONCE // (network.n_weights * max(network.sizes[1:])))
    for block in objective.rows.blocks(size):
        outputs = network.forward(block.inputs)
        objective.backward(objective.error(outputs, block))
        _add_block(total, objective, outputs, block)
    objective.count("hessian")
    total /= objective.divisor * objective.unit
    return total if objective.decay is None else total + np.diag(2 * objective.decay)


def require_hessian_memory(network: Network, limit: float) -> None:
    size = network.n_weights
    numbers = 5 * size**2 + 32 * size * sum(network.sizes[1:])
    require_memory(numbers, f"working with the {size} × {size} Hessian", limit)


def _add_block(total: Array, objective: Objective, outputs: Array, block: Block) -> None:
    network = objective.network
    layers, n_rows = network.layers, len(block.inputs)
    net_changes: list[Array] = []
    output_changes: list[Array] = []
    for layer in layers:
        if output_changes:
            change = output_changes[-1] @ layer.weights[:, :-1].T
        else:
            change = np.zeros((network.n_weights, n_rows, layer.n_neurons))
        for neuron in layer.neurons:
            change[neuron.columns, :, neuron.index] += layer.inputs.T
        net_changes.append(change)
        output_changes.append(layer.activation.backward(layer.net_input, layer.output, change))

    row_weights = 1.0 if block.weights is None else block.weights
    layer, loss = layers[-1], objective.loss
    if loss.reads_net_input:  # s = a − target
        change = row_weights * output_changes[-1]
    else:
        scale = network.target_scaler.scale if network.target_scaler else 1.0
        bend = row_weights * loss.second_derivative(outputs, block.targets) * scale**2
        error = objective.error(outputs, block) * scale
        change = _sensibility_change(layer, error, bend * output_changes[-1], net_changes[-1])

    for depth in reversed(range(len(layers))):
        layer = layers[depth]
        gradient_change = change.swapaxes(1, 2) @ layer.inputs
        if depth > 0:
            gradient_change[..., :-1] += layer.sensibility.T @ output_changes[depth - 1]
            error = layer.sensibility @ layer.weights[:, :-1]
            error_change = change @ layer.weights[:, :-1]
            each = np.arange(layer.n_inputs)
            for neuron in layer.neurons:
                error_change[neuron.columns][each, :, each] += neuron.sensibility
            below = layers[depth - 1]
            change = _sensibility_change(below, error, error_change, net_changes[depth - 1])
        total[:, layer.columns] += gradient_change.reshape(network.n_weights, -1)


def _sensibility_change(layer: Layer, error: Array, error_change: Array, move: Array) -> Array:
    activation, state = layer.activation, (layer.net_input, layer.output)
    through_error = activation.backward(*state, error_change)
    return through_error + activation.backward_change(*state, error, move)

"""Passes through a network that leave no trace, and that are not made twice.

This only saves time and keeps trials tidy. It changes no number, and a reader can skip it.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np

from neuralobj.network import Network
from neuralobj.overrides import is_built_in, own_parts
from neuralobj.validation import Array

_ACTIVATION = attrgetter("activation")


class Passes:
    def __init__(self, network: Network) -> None:
        self.network = network
        self._is_replayable = not own_parts(network)  # a user's class may keep any state
        self._changes = 0
        self._inputs: Array | None = None
        self._kept: Any = None

    def identity(self, weights: Array) -> Any:
        """Equal whenever the network is sure to compute the same function."""
        network = self.network
        identity = [weights.tobytes(), network.input_scaler, network.target_scaler, self._changes]
        identity += map(_ACTIVATION, network.layers)
        return identity

    def allow_for_changes(self) -> None:
        """Users' code has run, and may have changed a class of their own from within."""
        activations = [layer.activation for layer in self.network.layers]
        activations += [one for mixed in activations for one in getattr(mixed, "activations", ())]
        if not (self._is_replayable and all(map(is_built_in, activations))):
            self._changes += 1

    def forward(self, inputs: Any) -> Array:
        """`network.forward(inputs)`. If that was the last pass too, its results are put back."""
        network = self.network
        if not isinstance(inputs, np.ndarray) or inputs.flags.writeable or inputs.ndim != 2:
            return network.forward(inputs)  # not one of the objective's blocks, which never change
        if not self._is_replayable:
            return network.as_outputs(network.forward(inputs), len(inputs))
        identity = self.identity(network.weights)
        if inputs is self._inputs and identity == self._kept[0]:
            _, outputs, states = self._kept
            network.tally.rows += len(inputs)
            for layer, state in zip(network.layers, states, strict=True):
                layer.inputs, layer.net_input, layer.output = state
            return outputs
        self._inputs = self._kept = None
        outputs = network.forward(inputs)
        states = [(layer.inputs, layer.net_input, layer.output) for layer in network.layers]
        self._kept, self._inputs = (identity, outputs, states), inputs
        return outputs

    def trying[T](self, weights: Array, action: Callable[..., T], *arguments: Any) -> T:
        """`action(*arguments)` with these weights in the network, which is then put back."""
        network = self.network
        before = [(vars(part), vars(part).copy()) for part in (network, *network.layers)]
        try:
            if weights is not network.weights:
                network.weights = weights
            return action(*arguments)
        finally:
            for now, then in before:
                now.update(then)

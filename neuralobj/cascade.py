"""A cascade: each layer sees the network's inputs and the outputs of every layer before it.

A later neuron can then build on all that the earlier ones have found, so a few neurons do the work
of many (Fahlman and Lebiere 1990; Hunter, Yu, Pukish, Kolbusz and Wilamowski 2012). All it takes is
a layer that hands its inputs on. No trainer knows the difference.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neuralobj.layer import Layer
from neuralobj.network import Network
from neuralobj.validation import Array


class CascadeLayer(Layer):
    """Passes on its inputs, followed by its neurons' outputs."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.n_outputs = self.n_inputs + self.n_neurons

    def forward(self, inputs: Array) -> Array:
        return np.concatenate([inputs, super().forward(inputs)], axis=-1)

    def backward(self, error: Array) -> Array:
        # An input reaches the layers above both directly and through the neurons.
        direct, through_neurons = error[..., : self.n_inputs], error[..., self.n_inputs :]
        return direct + super().backward(through_neurons)


class CascadeNetwork(Network):
    """`CascadeNetwork([7, 1, 1, 1, 1])` has 7 inputs, 3 hidden layers of 1 neuron, and 1 output."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not all(isinstance(layer, CascadeLayer) for layer in self.layers[:-1]):
            raise TypeError("a CascadeNetwork takes sizes, or hidden layers that are CascadeLayers")

    def make_layers(self, sizes: Sequence[int], activations: Sequence[Any]) -> list[Layer]:
        kinds = [CascadeLayer] * (len(sizes) - 2) + [Layer]
        return [
            kind(sum(sizes[: depth + 1]), sizes[depth + 1], activations[depth])
            for depth, kind in enumerate(kinds)
        ]

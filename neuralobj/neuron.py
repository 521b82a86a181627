"""A neuron combines its inputs into one number, and applies an activation to it.

    net input    n = w · x + b
    output       a = f(n)
    sensibility  s = the derivative of the loss, or of one output, with respect to n

A weight or an input reaches the loss only through n. So by the chain rule, the derivative for
either is  s × its slope,  where its slope is how fast n changes with it.

For another kind of neuron, override `combine` and the two slopes, and pass the class to a `Layer`.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.activations import Activation
from neuralobj.overrides import LayerPart, NeuronBase
from neuralobj.per_neuron import neuron_activations
from neuralobj.validation import Array, exactly_shaped


class Neuron(NeuronBase, LayerPart):
    """Its methods take one row, shaped (n_inputs,), or a block of rows, (rows, n_inputs).

    Shapes below write `...` for those rows. Its layer stores its numbers, side by side with those
    of its neighbours, and the neuron reads and writes them there.
    """

    def __init__(self, layer: Any, index: int) -> None:
        self.layer = layer
        self.index = index

    def combine(self, inputs: Array) -> Array:
        """The net input, (...)."""
        # n = w · x + b
        return inputs @ self.weights + self.bias

    def weight_slopes(self, inputs: Array) -> Array:
        """The net input's derivative for each weight, bias last: (..., n_inputs + 1)."""
        # ∂n/∂w = x,  ∂n/∂b = 1
        return with_constant_one(inputs)

    def input_slopes(self, inputs: Array) -> Array:
        """The net input's derivative for each input: (..., n_inputs)."""
        # ∂n/∂x = w
        return np.broadcast_to(self.weights, inputs.shape)

    @property
    def columns(self) -> slice:
        """Where its weights, then its bias, stand in the flat vector, the gradient and J."""
        width = self.layer.n_inputs + 1
        first = self.layer.offset + self.index * width
        return slice(first, first + width)

    @property
    def weights(self) -> Array:
        """One per input, without the bias."""
        return self.layer.weights[self.index, :-1]

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self.weights[:] = exactly_shaped(values, self.weights.shape, "a neuron's weights")

    @property
    def bias(self) -> float:
        return float(self.layer.weights[self.index, -1])

    @bias.setter
    def bias(self, value: float) -> None:
        self.layer.weights[self.index, -1] = value

    @property
    def activation(self) -> Activation:
        return neuron_activations(self.layer)[self.index]

    @activation.setter
    def activation(self, activation: str | Activation) -> None:
        each: list[Any] = neuron_activations(self.layer)
        each[self.index] = activation
        self.layer.activation = each

    # After a pass, each of these holds one number for each row.

    @property
    def net_input(self) -> Array:
        return self.layer.net_input.T[self.index]

    @property
    def output(self) -> Array:
        return self.layer.output.T[self.index]

    @property
    def sensibility(self) -> Array:
        return self.layer.sensibility.T[self.index]

    @sensibility.setter
    def sensibility(self, value: ArrayLike) -> None:
        sensibilities = np.array(np.broadcast_to(self.layer.sensibility, self.layer.output.shape))
        sensibilities[..., self.index] = value
        self.layer.sensibility = sensibilities

    def __repr__(self) -> str:
        weights = ", ".join(f"{weight:.4g}" for weight in self.weights[:8])
        more = ", ..." if self.layer.n_inputs > 8 else ""
        kind = type(self).__name__
        return f"{kind}(weights=[{weights}{more}], bias={self.bias:.4g}, {self.activation})"


def with_constant_one(inputs: Array) -> Array:
    """Append the bias's input. Column-major order lets numpy run down the rows in long strides."""
    extended = np.empty(inputs.shape[:-1] + (inputs.shape[-1] + 1,), order="F")
    extended[..., :-1] = inputs
    extended[..., -1] = 1.0
    return extended

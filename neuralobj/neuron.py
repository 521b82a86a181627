"""A neuron weighs its inputs, adds a bias and applies an activation.

    net input    n = w · x + b
    output       a = f(n)
    sensibility  s = the derivative of the loss, or of one output, with respect to n

Its layer does this arithmetic for all its neurons in one product. The neuron is the live owner of
its share: one row of the layer's weights, and one stretch of the Jacobian's columns.
"""

from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from neuralobj.validation import Array, exactly_shaped

if TYPE_CHECKING:
    from neuralobj.layer import Layer


class Neuron:
    """Its state is one number after a pass over one row, and one number per row after a block."""

    def __init__(self, layer: "Layer", index: int) -> None:
        self.layer = layer
        self.index = index
        # The weight order: weight j of neuron i is column  offset + i · (n_inputs + 1) + j,
        # and the bias comes last. The flat vector, gradient, Jacobian and delta all follow it.
        first = layer.offset + index * (layer.n_inputs + 1)
        self.columns = slice(first, first + layer.n_inputs + 1)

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
    def net_input(self) -> Array:
        return self.layer.net_input.T[self.index]

    @property
    def output(self) -> Array:
        return self.layer.output.T[self.index]

    @property
    def sensibility(self) -> Array:
        return self.layer.sensibility.T[self.index]

    def __repr__(self) -> str:
        weights = ", ".join(f"{weight:.4g}" for weight in self.weights[:8])
        more = ", ..." if self.layer.n_inputs > 8 else ""
        return f"Neuron(weights=[{weights}{more}], bias={self.bias:.4g}, {self.layer.activation})"

"""A network is layers in a row: each one's output is the next one's input.

It stores every weight once, in a flat vector of which the layers and neurons are views. A trainer
can therefore treat the network as a point in weight space while a reader looks at one neuron.

The default starting weights suit standardised numbers. So when they are first trained on other
numbers, the network takes an `input_scaler` and a `target_scaler` from the rows, and keeps them.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.activations import Activation
from neuralobj.initializers import Initializer
from neuralobj.layer import Layer
from neuralobj.network_store import NetworkStore, activations_for, is_layers
from neuralobj.validation import Array, as_rows


class Network(NetworkStore):
    """`Network([2, 20, 1])` has 2 inputs, one hidden layer of 20 neurons, and 1 output.

    sizes              from the inputs to the outputs; or a list of `Layer`s
    activation         of the hidden layers, "tanh" by default; or a list with one for each
    output_activation  "linear" by default
    initializer        how the starting weights are drawn; see initializers.py
    seed               fixes them
    scale              False for no scalers; True for scalers even with weights of your choice

    `NetworkStore` keeps its `layers` and flat `weights`, and makes a `copy`.
    """

    def __init__(
        self,
        sizes: Sequence[int] | Sequence[Layer],
        activation: str | Activation | Sequence[str | Activation] | None = None,
        output_activation: str | Activation | None = None,
        initializer: str | Initializer | None = None,
        seed: int | np.random.Generator | None = None,
        scale: bool | None = None,
    ) -> None:
        given: Any = sizes
        if not is_layers(given, activation, output_activation):
            given = self.make_layers(given, activations_for(given, activation, output_activation))
        super().__init__(given, initializer, seed, scale)

    def make_layers(self, sizes: Sequence[int], activations: Sequence[Any]) -> list[Layer]:
        return [Layer(sizes[i], sizes[i + 1], kind) for i, kind in enumerate(activations)]

    def forward(self, inputs: ArrayLike) -> Array:
        """Run one row or a block of rows, keeping each neuron's state for a trainer or a reader."""
        signal = self.as_signal(inputs)
        if self.input_scaler:
            signal = self.input_scaler.standardise(signal)  # (x − mean) / scale
        for layer in self.layers:
            signal = layer.forward(signal)
        if self.target_scaler:
            signal = self.target_scaler.restore(signal)  # a × scale + mean
        return signal

    def backward(self, error: Array) -> None:
        """The chain rule. After a forward pass, set every neuron's sensibility; move no weight.

        `error` is the derivative of the loss, or of one output, with respect to each output.
        """
        if self.target_scaler:
            error = error * self.target_scaler.scale
        for layer in self.layers[:0:-1]:  # from the last to the second
            error = layer.backward(error)
        first = self.layers[0]
        if type(first) is Layer:
            first.set_sensibilities(error)  # there is no layer below to hand an error to
        else:
            first.backward(error)

    def gradient(self) -> Array:
        """After a backward pass: the derivative for every weight, summed over the rows."""
        parts = []
        for layer in self.layers:
            parts.append(layer.gradient().ravel())
            if layer.shared.size:
                parts.append(np.atleast_2d(layer.shared_gradients()).sum(axis=0))
        return np.concatenate(parts)

    def predict(self, inputs: ArrayLike) -> Array:
        """Return (rows, outputs), in bounded memory and without disturbing any neuron's state."""
        inputs = as_rows(inputs, "inputs", self.n_inputs)
        twin, size = self.copy(), self.rows_per_block
        outputs = np.empty((len(inputs), self.n_outputs))
        for start in range(0, len(inputs), size):
            block = np.asarray(inputs[start : start + size], float)
            outputs[start : start + size] = self.as_outputs(twin.forward(block), len(block))
        return outputs

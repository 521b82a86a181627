"""A layer is neurons that share their inputs, so one matrix product serves them all.

    n = W x        a = f(n)

W has a row per neuron. x ends in a constant 1, which makes the bias the last weight of each row,
with no equations of its own. The same lines take one row, shaped (inputs,), or a block of rows,
shaped (rows, inputs).
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.activations import Activation, as_activation
from neuralobj.neuron import Neuron
from neuralobj.validation import Array, exactly_shaped


class Layer:
    # The state of the last pass
    inputs: Array
    net_input: Array
    output: Array
    sensibility: Array

    def __init__(
        self, n_inputs: int, n_neurons: int, activation: str | Activation = "tanh", offset: int = 0
    ) -> None:
        self.n_inputs = n_inputs
        self.n_neurons = n_neurons
        self.activation = as_activation(activation)
        self._weights = np.zeros((n_neurons, n_inputs + 1))
        self.offset = offset  # how many of the network's weights come before this layer's
        self.columns = slice(offset, offset + self._weights.size)
        self.forget()

    @cached_property
    def neurons(self) -> tuple[Neuron, ...]:
        return tuple(Neuron(self, index) for index in range(self.n_neurons))

    @property
    def weights(self) -> Array:
        """(n_neurons, n_inputs + 1), bias last: a live view of the network's flat vector."""
        return self._weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self._weights[:] = exactly_shaped(values, self._weights.shape, "a layer's weights")

    def respond(self, inputs: Array) -> tuple[Array, Array, Array]:
        """Return x, n and a, and keep nothing."""
        inputs = with_constant_one(inputs)
        net_input = self._weights.dot(inputs.T).T
        return inputs, net_input, self.activation.value(net_input)

    def forward(self, inputs: Array) -> Array:
        """Return the output, and keep what a backward pass will need."""
        self.inputs, self.net_input, self.output = self.respond(inputs)
        return self.output

    def gradient(self) -> Array:
        """Sensibility × input for each weight, summed over the rows of the last pass."""
        if self.inputs.ndim == 1:
            return np.outer(self.sensibility, self.inputs)
        return self.sensibility.T.dot(self.inputs)

    def forget(self) -> None:
        """Drop the last pass. Until the next one, the state is NaN."""
        self.inputs = np.full(self.n_inputs + 1, np.nan)
        self.net_input = np.full(self.n_neurons, np.nan)
        self.output = self.net_input
        self.sensibility = self.net_input

    def view(self, flat_weights: Array) -> None:
        """Use this layer's stretch of a network's flat vector as its weights."""
        self._weights = flat_weights[self.columns].reshape(self._weights.shape)

    def __copy__(self) -> "Layer":
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _weights=self._weights.copy())
        vars(twin).pop("neurons", None)
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The last pass holds someone's data, so it stays out of pickles."""
        blank = self.__copy__()
        blank.forget()
        return {**vars(self), **vars(blank)}

    def __repr__(self) -> str:
        return f"Layer({self.n_inputs} inputs, {self.n_neurons} neurons, {self.activation})"


def with_constant_one(inputs: Array) -> Array:
    """Append the bias's input. Column-major order lets numpy run down the rows in long strides."""
    extended = np.empty(inputs.shape[:-1] + (inputs.shape[-1] + 1,), order="F")
    extended[..., :-1] = inputs
    extended[..., -1] = 1.0
    return extended

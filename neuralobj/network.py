"""A network is layers in a row: each one's output is the next one's input.

It stores every weight once, in a flat vector of which the layers and neurons are views. A trainer
can therefore treat the network as a point in weight space while a reader looks at one neuron.
It holds no scaling, no data and no trainer settings.
"""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.activations import Activation, Softmax
from neuralobj.initializers import Initializer, as_initializer
from neuralobj.layer import Layer
from neuralobj.validation import Array, as_rows, exactly_shaped, require_count

_OUTPUTS_IN_CACHE = 2**15  # per layer, in one block of rows


class Network:
    """`Network([2, 20, 1])` has 2 inputs, one hidden layer of 20 neurons, and 1 output.

    `activation` is one activation for all hidden layers, or a list with one for each.
    """

    def __init__(
        self,
        sizes: Sequence[int],
        activation: str | Activation | Sequence[str | Activation] = "tanh",
        output_activation: str | Activation = "linear",
        initializer: str | Initializer = "spread",
        seed: int | np.random.Generator | None = None,
    ) -> None:
        self.sizes = _checked_sizes(sizes)
        self.n_inputs, self.n_outputs = self.sizes[0], self.sizes[-1]
        activations = [*_per_hidden_layer(activation, len(self.sizes) - 2), output_activation]

        self.layers: list[Layer] = []
        self.n_weights = 0
        for n_inputs, n_neurons, kind in zip(self.sizes, self.sizes[1:], activations, strict=False):
            self.layers.append(Layer(n_inputs, n_neurons, kind, offset=self.n_weights))
            self.n_weights += self.layers[-1].weights.size
        _check_softmax(self.layers)

        self.weights = np.zeros(self.n_weights)
        initialize, random = as_initializer(initializer), np.random.default_rng(seed)
        for layer in self.layers:
            is_output = layer is self.layers[-1]
            layer.weights = initialize(layer.n_inputs, layer.n_neurons, is_output, random)

    @property
    def weights(self) -> Array:
        """The live flat vector. Assigning makes a new one, so the old one can undo a step."""
        return self._weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self._weights = exactly_shaped(values, (self.n_weights,), "the network's weights")
        for layer in self.layers:
            layer.view(self._weights)

    def forward(self, inputs: ArrayLike) -> Array:
        """Run one row or a block of rows, keeping each neuron's state for a trainer or a reader."""
        signal = np.asarray(inputs)
        if signal.shape[-1:] != (self.n_inputs,) or signal.ndim > 2:
            signal = as_rows(inputs, "inputs", self.n_inputs)
        for layer in self.layers:
            signal = layer.forward(signal)
        return signal

    def predict(self, inputs: ArrayLike) -> Array:
        """Return (rows, outputs), in bounded memory and without disturbing any neuron's state."""
        inputs = as_rows(inputs, "inputs", self.n_inputs)
        outputs = np.empty((len(inputs), self.n_outputs))
        size = self.rows_per_block
        for start in range(0, len(inputs), size):
            signal = inputs[start : start + size]
            for layer in self.layers:
                _, _, signal = layer.respond(signal)
            outputs[start : start + size] = signal
        return outputs

    def gradient(self) -> Array:
        """After a backward pass: sensibility × input for every weight, summed over the rows."""
        return np.concatenate([layer.gradient().ravel() for layer in self.layers])

    @property
    def rows_per_block(self) -> int:
        """How many rows pass through at once with their state still in the processor's cache."""
        return max(64, _OUTPUTS_IN_CACHE // max(self.sizes))

    @property
    def is_bias(self) -> NDArray[np.bool_]:
        """A mask over the flat vector; `frozen=network.is_bias` trains all but the biases."""
        mask = np.zeros(self.n_weights, dtype=bool)
        for layer in self.layers:
            mask[layer.columns].reshape(layer.weights.shape)[:, -1] = True
        return mask

    def weight_names(self) -> list[str]:
        """A label for each column: L0.N3.w1 is weight 1 of `layers[0].neurons[3]`."""
        return [
            f"L{depth}.N{neuron.index}.{name}"
            for depth, layer in enumerate(self.layers)
            for neuron in layer.neurons
            for name in [*(f"w{j}" for j in range(layer.n_inputs)), "b"]
        ]

    def copy(self) -> "Network":
        """An independent network with the same weights."""
        twin = object.__new__(type(self))
        twin.__setstate__({**vars(self), "layers": [copy.copy(layer) for layer in self.layers]})
        return twin

    __copy__ = copy

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copying and pickling turn numpy views into separate arrays, so join them up again."""
        vars(self).update(state)
        self.weights = self._weights

    def __repr__(self) -> str:
        shape = "-".join(map(str, self.sizes))
        activations = ", ".join(str(layer.activation) for layer in self.layers)
        return f"Network({shape}, {activations}, {self.n_weights} weights)"


def _checked_sizes(sizes: Sequence[int]) -> tuple[int, ...]:
    if np.ndim(sizes) != 1 or len(sizes) < 2:
        raise ValueError(f"sizes must run from inputs to outputs, like [2, 20, 1], not {sizes!r}")
    for size in sizes:
        require_count(size, "each of sizes")
    return tuple(map(int, sizes))


def _per_hidden_layer(activation: Any, n_hidden: int) -> Sequence[str | Activation]:
    if not isinstance(activation, list | tuple):
        return [activation] * n_hidden
    if len(activation) != n_hidden:
        raise ValueError(
            f"activation lists {len(activation)} for {n_hidden} hidden layers: "
            "give one for each, and the last layer's as output_activation"
        )
    return activation


def _check_softmax(layers: list[Layer]) -> None:
    for layer in layers:
        is_misplaced = layer is not layers[-1] or layer.n_neurons < 2
        if isinstance(layer.activation, Softmax) and is_misplaced:
            raise ValueError("softmax needs an output layer of two or more neurons: use logistic")

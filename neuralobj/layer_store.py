"""Where a layer's numbers are kept. There is no learning here: the equations are in layer.py.

A network stores every weight once, in a flat vector, and each layer's weights are a view of their
stretch of it: neuron by neuron with the bias last, and then any shared weights.
"""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.activations import Activation
from neuralobj.neuron import Neuron
from neuralobj.overrides import LayerPart, checked, overrides
from neuralobj.per_neuron import layer_activation
from neuralobj.validation import Array, exactly_shaped, require_count


class LayerStore(LayerPart):
    activation: Activation = checked(layer_activation)

    # The state of the last pass
    inputs: Array
    net_input: Array
    output: Array
    sensibility: Array

    def __init__(
        self,
        n_inputs: int,
        n_neurons: int,
        activation: Any = "tanh",
        neuron: type[Neuron] = Neuron,
        shared: ArrayLike = (),
    ) -> None:
        self._shared = np.array(shared, dtype=float).ravel()
        require_count(n_inputs, "n_inputs")
        require_count(n_neurons, "n_neurons", 0 if self._shared.size else 1)
        if not (isinstance(neuron, type) and issubclass(neuron, Neuron)):
            raise TypeError(f"neuron must be the class Neuron or a subclass, not {neuron!r}")
        self.n_inputs, self.n_neurons = int(n_inputs), int(n_neurons)
        self.n_outputs = self.n_neurons  # how many numbers `forward` returns for a row
        self.activation = activation
        self._weights = np.zeros((self.n_neurons, self.n_inputs + 1))
        self.n_weights = self._weights.size + self._shared.size
        self.is_plain = neuron is Neuron and not overrides(self, "weight_slopes")
        self.is_in_network = False
        self.place(0)
        self.forget()
        self._neurons = () if self.is_plain else self._new_neurons(neuron)

    @property
    def neurons(self) -> tuple[Neuron, ...]:
        if not self._neurons:  # plain ones are made when first needed, which keeps a copy cheap
            self._neurons = self._new_neurons(Neuron)
        return self._neurons

    def _new_neurons(self, kind: type[Neuron]) -> tuple[Neuron, ...]:
        return tuple(kind(self, index) for index in range(self.n_neurons))

    @property
    def weights(self) -> Array:
        """(n_neurons, n_inputs + 1), bias last: a live view of the network's flat vector."""
        return self._weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self._weights[:] = exactly_shaped(values, self._weights.shape, "a layer's weights")

    @property
    def shared(self) -> Array:
        """The weights that belong to no one neuron: a live view, too."""
        return self._shared

    @shared.setter
    def shared(self, values: ArrayLike) -> None:
        self._shared[:] = exactly_shaped(values, self._shared.shape, "a layer's shared weights")

    @property
    def is_bias(self) -> NDArray[np.bool_]:
        """Which of its weights escape weight decay, in their flat order."""
        mask = np.zeros(self.n_weights, dtype=bool)
        mask[self.n_inputs : self._weights.size : self.n_inputs + 1] = True
        return mask

    def weight_names(self) -> list[str]:
        names = [*(f"w{j}" for j in range(self.n_inputs)), "b"]
        of_neurons = [f"N{index}.{name}" for index in range(self.n_neurons) for name in names]
        return of_neurons + [f"shared{j}" for j in range(self._shared.size)]

    def place(self, offset: int) -> None:
        """`offset` of the network's weights come before this layer's."""
        self.offset = offset
        self.columns = slice(offset, offset + self.n_weights)
        self.shared_columns = slice(offset + self._weights.size, self.columns.stop)

    def view(self, flat_weights: Array) -> None:
        """Use this layer's stretch of a network's flat vector as its weights."""
        own = flat_weights[self.offset : self.shared_columns.start]
        self._weights = own.reshape(self._weights.shape)
        self._shared = flat_weights[self.shared_columns]
        self.is_in_network = True

    def forget(self) -> None:
        """Drop the last pass. Until the next one, the state is NaN."""
        vars(self).update(self._no_pass())

    def _no_pass(self) -> dict[str, Array]:
        inputs, blank = np.full(self.n_inputs + 1, np.nan), np.full(self.n_neurons, np.nan)
        return {"inputs": inputs, "net_input": blank, "output": blank, "sensibility": blank}

    def __getstate__(self) -> dict[str, Any]:
        """The last pass holds someone's data, so it stays out of copies and pickles."""
        return {**vars(self), **self._no_pass(), "is_in_network": False}

    def __copy__(self) -> Any:
        if not self.is_plain:  # its neurons may hold anything
            return copy.deepcopy(self)
        twin = object.__new__(type(self))
        own = {"_weights": self._weights.copy(), "_shared": self._shared.copy(), "_neurons": ()}
        vars(twin).update(self.__getstate__(), **own)
        return twin

    def __repr__(self) -> str:
        neurons = "neurons" if self.is_plain else f"× {type(self.neurons[0]).__name__}"
        contents = f"{self.n_inputs} inputs, {self.n_neurons} {neurons}, {self.activation}"
        return f"{type(self).__name__}({contents})"

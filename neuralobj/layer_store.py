"""Where a layer's numbers are kept. There is no learning here: the equations are in layer.py.

A network stores every weight once, in a flat vector, and each layer's weights are a view of their
stretch of it: neuron by neuron with the bias last, and then any shared weights.
"""

import copy
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.activations import Activation
from neuralobj.neuron import Neuron
from neuralobj.overrides import LayerPart, checked, overrides
from neuralobj.per_neuron import layer_activation
from neuralobj.validation import Array, exactly_shaped, require_count


@lru_cache(maxsize=64)
def _not_numbers(count: int) -> Array:
    return np.broadcast_to(np.nan, count)


def written_through(name: str) -> Any:
    def write(layer: LayerStore, values: ArrayLike) -> Array:
        view = getattr(layer, name)
        view[:] = exactly_shaped(values, view.shape, f"a layer's {name}")
        return view

    return checked(write)


class LayerStore(LayerPart):
    activation: Activation = checked(layer_activation)
    # Live views of the network's flat vector, so assigning to one writes into it.
    weights: Array = written_through("weights")  # (n_neurons, n_inputs + 1), bias last
    shared: Array = written_through("shared")  # those that belong to no one neuron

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
        vars(self)["shared"] = np.array(shared, dtype=float).ravel()
        require_count(n_inputs, "n_inputs")
        require_count(n_neurons, "n_neurons", 0 if self.shared.size else 1)
        if not (isinstance(neuron, type) and issubclass(neuron, Neuron)):
            raise TypeError(f"neuron must be the class Neuron or a subclass, not {neuron!r}")
        self.n_inputs, self.n_neurons = int(n_inputs), int(n_neurons)
        self.n_outputs = self.n_neurons  # how many numbers `forward` returns for a row
        self.activation = activation
        vars(self)["weights"] = np.zeros((self.n_neurons, self.n_inputs + 1))
        self.n_weights = self.weights.size + self.shared.size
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
    def is_bias(self) -> NDArray[np.bool_]:
        """Which of its weights escape weight decay, in their flat order."""
        mask = np.zeros(self.n_weights, dtype=bool)
        mask[self.n_inputs : self.weights.size : self.n_inputs + 1] = True
        return mask

    @property
    def typical_sizes(self) -> Array:
        """A neuron works on numbers of about unit size, so its weights are of that size too."""
        return np.ones(self.n_weights)

    @property
    def nudges(self) -> Array:
        """A longer one would feel the curve, and a shorter one the rounding."""
        return np.full(self.n_weights, 1e-6)

    def weight_names(self) -> list[str]:
        names = [*(f"w{j}" for j in range(self.n_inputs)), "b"]
        of_neurons = [f"N{index}.{name}" for index in range(self.n_neurons) for name in names]
        return of_neurons + [f"shared{j}" for j in range(self.shared.size)]

    def place(self, offset: int) -> None:
        """`offset` of the network's weights come before this layer's."""
        self.offset = offset
        self.columns = slice(offset, offset + self.n_weights)
        self._neuron_columns = slice(offset, offset + self.weights.size)
        self.shared_columns = slice(self._neuron_columns.stop, self.columns.stop)

    def view(self, flat_weights: Array) -> None:
        """Use this layer's stretch of a network's flat vector as its weights."""
        own = vars(self)  # assigning to `weights` would write into the old view
        own["weights"] = flat_weights[self._neuron_columns].reshape(own["weights"].shape)
        own["shared"] = flat_weights[self.shared_columns]
        own["is_in_network"] = True

    def forget(self) -> None:
        """Drop the last pass. Until the next one, the state is NaN."""
        vars(self).update(self._no_pass())

    def _no_pass(self) -> dict[str, Array]:
        inputs, blank = _not_numbers(self.n_inputs + 1), _not_numbers(self.n_neurons)
        return {"inputs": inputs, "net_input": blank, "output": blank, "sensibility": blank}

    def __getstate__(self) -> dict[str, Any]:
        """The last pass holds someone's data, so it stays out of copies and pickles."""
        return {**vars(self), **self._no_pass(), "is_in_network": False}

    def __copy__(self) -> Any:
        if not self.is_plain:  # its neurons may hold anything
            return copy.deepcopy(self)
        twin = object.__new__(type(self))
        own = {"weights": self.weights.copy(), "shared": self.shared.copy(), "_neurons": ()}
        vars(twin).update(self.__getstate__(), **own)
        return twin

    def __repr__(self) -> str:
        neurons = "neurons" if self.is_plain else f"× {type(self.neurons[0]).__name__}"
        contents = f"{self.n_inputs} inputs, {self.n_neurons} {neurons}, {self.activation}"
        return f"{type(self).__name__}({contents})"

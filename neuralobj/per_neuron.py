"""The activation of a layer whose neurons do not all have the same one."""

from typing import Any

import attrs
import numpy as np

from neuralobj.activations import Activation, as_activation
from neuralobj.validation import Array


@attrs.frozen(slots=False, repr=False)
class PerNeuron(Activation):
    """Gives each neuron's net input to that neuron's activation."""

    activations: tuple[Activation, ...]

    @property
    def bounds(self) -> tuple[float, float]:  # type: ignore[override]
        lows, highs = zip(*(activation.bounds for activation in self.activations), strict=True)
        return min(lows), max(highs)

    def value(self, net_input: Array) -> Array:
        return self._each("value", net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return self._each("derivative", net_input, output)

    def backward(self, net_input: Array, output: Array, error: Array) -> Array:
        return self._each("backward", net_input, output, error)

    def backward_change(self, net_input: Array, output: Array, error: Array, move: Array) -> Array:
        return self._each("backward_change", net_input, output, error, move)

    def _each(self, method: str, *arrays: Array) -> Array:
        columns = [
            getattr(activation, method)(*(array[..., index : index + 1] for array in arrays))
            for index, activation in enumerate(self.activations)
        ]
        return np.concatenate(columns, axis=-1)

    def __repr__(self) -> str:
        return " and ".join(dict.fromkeys(map(repr, self.activations)))


def layer_activation(layer: Any, choice: Any) -> Activation:
    """One activation from a name, an object, or a list with one for each neuron."""
    if isinstance(choice, PerNeuron):
        choice = choice.activations
    if not isinstance(choice, list | tuple):
        return as_activation(choice)
    each = tuple(map(as_activation, choice))
    if len(each) != layer.n_neurons:
        raise ValueError(f"activation lists {len(each)} for {layer.n_neurons} neurons")
    if all(type(one) is type(each[0]) and _is_like(one, each[0]) for one in each):
        return each[0]
    for one in each:
        if not one.is_elementwise:
            raise ValueError(f"{one} ties a layer's neurons together: use it for all or for none")
    return PerNeuron(each)


def neuron_activations(layer: Any) -> list[Activation]:
    if isinstance(layer.activation, PerNeuron):
        return list(layer.activation.activations)
    return [layer.activation] * layer.n_neurons


def _is_like(one: Activation, other: Activation) -> bool:
    return one == other or not (vars(one) or attrs.has(type(one)))

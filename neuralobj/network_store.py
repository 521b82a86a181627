"""How a network is put together, kept and copied. Its equations are in network.py."""

import copy
import zlib
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.activations import Softmax
from neuralobj.initializers import as_initializer
from neuralobj.layer import Layer
from neuralobj.notebook import html_table, weight_rows
from neuralobj.overrides import (
    checked,
    has_own_forward,
    is_built_in,
    overrides,
    own_parts,
    refuse_assigned_methods,
)
from neuralobj.scaling import StandardScaler, as_scaler
from neuralobj.validation import Array, as_rows, exactly_shaped, require_count

_OUTPUTS_IN_CACHE = 2**15  # per layer, in one block of rows


def _as_choice(_: Any, scale: Any) -> bool | None:
    if scale is not None and not isinstance(scale, bool | np.bool_):
        raise ValueError(f"scale must be True, False or None, not {scale!r}")
    return None if scale is None else bool(scale)


def _refuse_layers(*_: Any) -> None:
    raise AttributeError("a network's layers are fixed: build another, as Network([Layer(...)])")


class Tally:
    """How many rows have gone forward, for `History.evaluations`. Copies of a network share it."""

    rows = 0

    def __deepcopy__(self, _: Any) -> Tally:
        return self


class NetworkStore:
    layers: tuple[Layer, ...] = checked(_refuse_layers)
    input_scaler: StandardScaler | None = checked(lambda own, new: as_scaler(new, own.sizes[0]))
    target_scaler: StandardScaler | None = checked(lambda own, new: as_scaler(new, own.sizes[-1]))
    scale: bool | None = checked(_as_choice)  # False once the first training has decided

    def __init__(self, layers: Sequence[Layer], initializer: Any, seed: Any, scale: Any) -> None:
        vars(self)["layers"] = tuple(layers)
        self._check_layers()
        self.n_inputs, self.n_outputs = layers[0].n_inputs, layers[-1].n_outputs
        self.sizes = (self.n_inputs, *(layer.n_neurons for layer in layers[:-1]), self.n_outputs)
        self.input_scaler = self.target_scaler = None
        self.scale, self.tally = scale, Tally()

        # Weights that a layer was given beforehand are kept.
        blank = [layer for layer in layers if layer.n_neurons and not layer.weights.any()]
        initialize = as_initializer("spread" if initializer is None else initializer)
        random = np.random.default_rng(seed)
        for layer in blank:
            layer.weights = initialize(layer.n_inputs, layer.n_neurons, layer is layers[-1], random)

        self.n_weights = 0
        for layer in layers:
            layer.place(self.n_weights)
            self.n_weights += layer.n_weights
        self.weights = np.concatenate(
            [w for one in layers for w in (one.weights.ravel(), one.shared)]
        )
        self.has_default_weights = initializer is None and len(blank) == len(layers)

    @property
    def weights(self) -> Array:
        """The live flat vector. Assigning makes a new one, so the old one can undo a step."""
        return self._weights

    @weights.setter
    def weights(self, values: ArrayLike) -> None:
        self._view(exactly_shaped(values, (self.n_weights,), "the network's weights"))
        self._default_checksum: int | None = None

    def _view(self, weights: Array) -> None:
        self._weights = weights
        for layer in self.layers:
            layer.view(weights)

    @property
    def has_default_weights(self) -> bool:
        """Whether the weights are still as the default initialiser drew them."""
        checksum = self._default_checksum
        return checksum is not None and checksum == zlib.crc32(self._weights.data)

    @has_default_weights.setter
    def has_default_weights(self, is_so: bool) -> None:
        self._default_checksum = zlib.crc32(self._weights.data) if is_so else None

    @property
    def will_scale(self) -> bool:
        """Whether the next training may give it scalers."""
        if self.scale is None:
            return self.has_default_weights and not has_own_forward(self)
        return self.scale

    @property
    def is_bias(self) -> NDArray[np.bool_]:
        """A mask over the flat vector; `frozen=network.is_bias` trains all but the biases."""
        return np.concatenate([layer.is_bias for layer in self.layers])

    def weight_names(self) -> list[str]:
        """A label for each column: L0.N3.w1 is weight 1 of `layers[0].neurons[3]`."""
        return [f"L{d}.{name}" for d, one in enumerate(self.layers) for name in one.weight_names()]

    @cached_property
    def typical_sizes(self) -> Array:
        """What counts as a large change in each weight."""
        return np.concatenate([layer.typical_sizes for layer in self.layers])

    @property
    def nudges(self) -> Array:
        """How far to move each weight to find a derivative by differences."""
        return np.concatenate([layer.nudges for layer in self.layers])

    @property
    def rows_per_block(self) -> int:
        """How many rows pass through at once with their state still in the processor's cache."""
        return max(64, _OUTPUTS_IN_CACHE // max(self.sizes))

    def as_signal(self, inputs: ArrayLike) -> Array:
        """One row or a block of rows, as the first layer takes them."""
        signal, width = np.asarray(inputs), self.sizes[0]
        if signal.shape[-1:] != (width,) or signal.ndim > 2:
            signal = as_rows(inputs, "inputs", width)
        self.tally.rows += signal.size // width
        return signal

    def as_outputs(self, outputs: Array, n_rows: int) -> Array:
        """What `forward` returned, unless numpy would have to broadcast it."""
        if np.shape(outputs) != (n_rows, self.n_outputs):
            raise ValueError(
                f"forward returned shape {np.shape(outputs)} for {n_rows} rows, but "
                f"{(n_rows, self.n_outputs)} is needed; if the width is meant, set n_outputs to it"
            )
        return outputs

    def copy(self) -> Self:
        """An independent network with the same weights and scalers."""
        refuse_assigned_methods(self)
        if own_parts(self):  # which may hold anything
            return copy.deepcopy(self)
        twin = object.__new__(type(self))
        layers = tuple(layer.__copy__() for layer in self.layers)
        twin.__setstate__({**vars(self), "layers": layers})
        return twin

    __copy__ = copy

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Copying and pickling turn numpy views into separate arrays, so join them up again."""
        if "scale" not in state:  # a pickle from version 0.1.0, which had only plain layers
            layers = [Layer(old.n_inputs, old.n_neurons, old.activation) for old in state["layers"]]
            NetworkStore.__init__(self, layers, None, 0, False)
            state = {name: value for name, value in state.items() if name != "layers"}
        vars(self).update(state)
        self._view(self._weights.copy())

    def __repr__(self) -> str:
        parts = ["-".join(map(str, self.sizes))]
        for layer in self.layers:
            is_usual = is_built_in(layer) and layer.is_plain
            parts.append(str(layer.activation if is_usual else layer))
        parts.append(f"{self.n_weights} weights")
        if self.scaled:
            parts.append(f"scales its {self.scaled}")
        return f"{type(self).__name__}({', '.join(parts)})"

    def _repr_html_(self) -> str:
        return html_table(
            repr(self), ["", "activation", "weights", "bias"], weight_rows(self.layers)
        )

    @property
    def scaled(self) -> str:
        """What it scales, in words; empty if nothing."""
        scalers = {"inputs": self.input_scaler, "targets": self.target_scaler}
        return " and ".join(name for name, scaler in scalers.items() if scaler)

    def _check_layers(self) -> None:
        layers = self.layers
        if len(set(map(id, layers))) < len(layers) or any(one.is_in_network for one in layers):
            raise ValueError(
                "a layer can stand in only one place of one network: use copy.deepcopy(layer)"
            )
        for layer in layers:
            is_misplaced = layer is not layers[-1] or layer.n_neurons < 2
            if isinstance(layer.activation, Softmax) and is_misplaced:
                raise ValueError(
                    "softmax needs an output layer of two or more neurons: use logistic"
                )
        for depth, (below, above) in enumerate(pairwise(layers)):
            is_chained = not (overrides(self, "forward") or overrides(below, "forward"))
            if is_chained and below.n_outputs != above.n_inputs:
                raise ValueError(
                    f"layer {depth} gives {below.n_outputs} outputs, "
                    f"but layer {depth + 1} takes {above.n_inputs} inputs"
                )


def is_layers(sizes: Any, *activations: Any) -> bool:
    """True for a list of layers and False for a list of sizes. Anything else is refused."""
    if isinstance(sizes, list | tuple) and sizes and all(isinstance(one, Layer) for one in sizes):
        if any(activation is not None for activation in activations):
            raise ValueError("layers have their own activations: give each to its Layer")
        return True
    if not (isinstance(sizes, list) or np.ndim(sizes) == 1) or len(sizes) < 2:
        raise ValueError(f"sizes must run from inputs to outputs, like [2, 20, 1], not {sizes!r}")
    for size in sizes:
        require_count(size, "each of sizes")
    return False


def activations_for(sizes: Sequence[int], hidden: Any, output: Any) -> list[Any]:
    """One for each layer."""
    n_hidden = len(sizes) - 2
    if not isinstance(hidden, list | tuple):
        hidden = ["tanh" if hidden is None else hidden] * n_hidden
    if len(hidden) != n_hidden:
        raise ValueError(
            f"activation lists {len(hidden)} for {n_hidden} hidden layers: "
            "give one for each, and the last layer's as output_activation"
        )
    return [*hidden, "linear" if output is None else output]

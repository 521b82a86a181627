"""Several networks that share their scaling, and whose outputs are averaged.

Each start leads to a different minimum with different mistakes, so the mean beats the members.
This is the numeric core of a `Model`: rows of numbers in, rows of numbers out.
"""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.activations import Linear
from neuralobj.network import Network
from neuralobj.scaling import StandardScaler, is_constant
from neuralobj.validation import Array


@attrs.frozen(eq=False)
class Committee:
    networks: list[Network]
    input_scaler: StandardScaler
    target_scaler: StandardScaler

    def member_outputs(self, features: Array) -> Array:
        """(networks, rows, outputs), in the targets' units."""
        inputs = self.input_scaler.transform(features)
        outputs = np.array([network.predict(inputs) for network in self.networks])
        return outputs * self.target_scaler.scale + self.target_scaler.mean

    def predict(self, features: Array) -> Array:
        return self.member_outputs(features).mean(axis=0)

    def sensitivities(self, features: Array) -> Array:
        """(rows, outputs, features): each output's derivative for each input, in their units."""
        inputs = self.input_scaler.transform(features)
        total = np.zeros((len(inputs), len(self.target_scaler.scale), inputs.shape[1]))
        for network in map(Network.copy, self.networks):
            size = network.rows_per_block
            for start in range(0, len(inputs), size):
                outputs = network.forward(inputs[start : start + size])
                for output, unit in enumerate(np.eye(network.n_outputs)):
                    network.backward(np.broadcast_to(unit, outputs.shape))
                    total[start : start + size, output] += network.layers[0].error_below()
        units = np.outer(self.target_scaler.scale, 1 / self.input_scaler.scale)
        return total * units / len(self.networks)

    def rescaled(self, features: Array, targets: Array, is_indicator: NDArray[Any]) -> "Committee":
        """A copy that computes the same function, but scaled to suit these rows."""
        inputs = _refitted(self.input_scaler, features, keeps_scale=is_indicator)
        is_linear = isinstance(self.networks[0].layers[-1].activation, Linear)
        outputs = _refitted(self.target_scaler, targets) if is_linear else self.target_scaler
        networks = [network.copy() for network in self.networks]
        for network in networks:
            # old scaled input = (new scaled input × new scale + new mean − old mean) / old scale
            first, old = network.layers[0].weights, self.input_scaler
            first[:, -1] += first[:, :-1] @ ((inputs.mean - old.mean) / old.scale)
            first[:, :-1] *= inputs.scale / old.scale
            # new scaled output = (old scaled output × old scale + old mean − new mean) / new scale
            last, old = network.layers[-1].weights, self.target_scaler
            last *= (old.scale / outputs.scale)[:, np.newaxis]
            last[:, -1] += (old.mean - outputs.mean) / outputs.scale
        return Committee(networks, inputs, outputs)

    def scaled(self, features: Array, targets: Array) -> tuple[Array, Array]:
        return self.input_scaler.transform(features), self.target_scaler.transform(targets)


def _refitted(old: StandardScaler, rows: Array, keeps_scale: Any = False) -> StandardScaler:
    """A column that is constant in these rows says nothing about its scale, so it keeps the old."""
    new = StandardScaler.fit(rows)
    return StandardScaler(new.mean, np.where(keeps_scale | is_constant(rows), old.scale, new.scale))

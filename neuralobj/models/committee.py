"""Several networks that share their scaling, and whose outputs are averaged.

Each start leads to a different minimum with different mistakes, so the mean beats the members.
This is the numeric core of a `Model`: rows of numbers in, rows of numbers out.
"""

import attrs
import numpy as np

from neuralobj.models.trend import Trend
from neuralobj.network import Network
from neuralobj.scaling import StandardScaler
from neuralobj.validation import Array


@attrs.frozen(eq=False)
class Committee:
    networks: list[Network]
    input_scaler: StandardScaler
    target_scaler: StandardScaler
    trend: Trend | None = None  # for a series: the line that the networks add to

    def member_outputs(self, inputs: Array) -> Array:
        """(networks, rows, outputs), from standardised numbers to standardised numbers."""
        outputs = np.array([network.predict(inputs) for network in self.networks])
        return self.trend.added_to(outputs, inputs) if self.trend else outputs

    def predict(self, features: Array) -> Array:
        outputs = self.member_outputs(self.input_scaler.transform(features))
        return self.target_scaler.restore(outputs.mean(axis=0))

    def sensitivities(self, features: Array) -> Array:
        """(rows, outputs, features): each output's derivative for each input, in their units."""
        units = np.outer(self.target_scaler.scale, 1 / self.input_scaler.scale)
        return self.slopes(self.input_scaler.transform(features)) * units

    def slopes(self, inputs: Array) -> Array:
        """The same, between standardised numbers."""
        total = np.zeros((len(inputs), len(self.target_scaler.scale), inputs.shape[1]))
        for network in map(Network.copy, self.networks):
            size = network.rows_per_block
            for start in range(0, len(inputs), size):
                outputs = network.forward(inputs[start : start + size])
                for output, unit in enumerate(np.eye(network.n_outputs)):
                    network.backward(np.broadcast_to(unit, outputs.shape))
                    total[start : start + size, output] += network.layers[0].error_below()
        total /= len(self.networks)
        if trend := self.trend:
            total *= (trend.share * trend.scale)[:, np.newaxis]
            total += trend.line.layers[0].weights[:, :-1]
        return total

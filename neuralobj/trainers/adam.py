"""Adam (Kingma and Ba 2015): momentum, with each weight's step scaled by its typical gradient.

    m ← β₁ m + (1 − β₁) g        v ← β₂ v + (1 − β₂) g²
    change = −learning_rate × m̂ / (√v̂ + ε)

m̂ and v̂ undo the pull of starting both averages at 0. It costs two more vectors than
backpropagation. Choose it for large networks, many rows, or a loss with kinks.
"""

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.validation import Array, count, fraction, optional, positive


@attrs.define(kw_only=True, slots=False, eq=False)
class Adam(Backpropagation):
    """`beta1` and `beta2` are how much of each average survives an update."""

    batch_size: int | None = attrs.field(default=32, validator=optional(count()))
    beta1: float = attrs.field(default=0.9, validator=fraction)
    beta2: float = attrs.field(default=0.999, validator=fraction)
    epsilon: float = attrs.field(default=1e-8, validator=positive)

    def reset(self, network: Network) -> None:
        self.mean = np.zeros(network.n_weights)
        self.mean_square = np.zeros(network.n_weights)
        self.updates = 0

    def step(self, gradient: Array) -> Array:
        self.updates += 1
        self.mean = self.beta1 * self.mean + (1 - self.beta1) * gradient
        self.mean_square = self.beta2 * self.mean_square + (1 - self.beta2) * gradient**2
        mean = self.mean / (1 - self.beta1**self.updates)
        mean_square = self.mean_square / (1 - self.beta2**self.updates)
        return -self.learning_rate * mean / (np.sqrt(mean_square) + self.epsilon)

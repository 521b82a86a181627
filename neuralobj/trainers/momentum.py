"""Momentum: step along a running average of the recent steps.

    velocity ← momentum × velocity + (1 − momentum) × (−learning_rate × gradient)

Across a narrow valley successive gradients cancel, and along it they agree, so the zigzag dies out
and a larger rate becomes safe. It costs one more vector than backpropagation.
"""

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.validation import Array, flag, fraction


@attrs.define(kw_only=True, slots=False, eq=False)
class Momentum(Backpropagation):
    """Backpropagation with averaged steps.

    momentum  how much of the velocity survives each update
    nesterov  look ahead: take the step that the next update would, if the gradient stayed
    """

    momentum: float = attrs.field(default=0.9, validator=fraction)
    nesterov: bool = attrs.field(default=False, validator=flag)

    def reset(self, network: Network) -> None:
        self.velocity = np.zeros(network.n_weights)

    def step(self, gradient: Array) -> Array:
        push = (1 - self.momentum) * super().step(gradient)
        self.velocity = self.momentum * self.velocity + push
        return self.momentum * self.velocity + push if self.nesterov else self.velocity

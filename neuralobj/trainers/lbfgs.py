"""Limited-memory BFGS (Nocedal 1980): the BFGS direction from the last few steps, with no matrix.

Two loops over the remembered pairs (s, y) apply their corrections straight to the gradient. Time
and memory are `memory` × weights. Choose it when a network is too large for Levenberg-Marquardt.
"""

from collections import deque
from typing import ClassVar

import attrs

from neuralobj.network import Network
from neuralobj.trainers.descent.secant import Secants, first_direction
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.validation import Array, count


@attrs.define(kw_only=True, slots=False, eq=False)
class LBFGS(GradientDescent):
    """`memory` is how many steps are remembered."""

    memory: int = attrs.field(default=10, validator=count())

    direction_is_step: ClassVar[bool] = True

    def reset(self, network: Network) -> None:
        self.secants = Secants()
        self.restart()

    def restart(self) -> None:
        self.pairs: deque[tuple[Array, Array, float]] = deque(maxlen=int(self.memory))

    def direction(self, gradient: Array) -> Array:
        if pair := self.secants.observe(self.objective.network.weights, gradient):
            step, change = pair
            self.pairs.append((step, change, float(step @ change)))
        if not self.pairs:
            return first_direction(gradient)

        direction, shares = -gradient, []
        for step, change, overlap in reversed(self.pairs):
            shares.append(step.dot(direction) / overlap)
            direction -= shares[-1] * change
        # Where the pairs say nothing, assume the curvature of the latest step: B = (sᵀy / yᵀy) I
        _, change, overlap = self.pairs[-1]
        direction *= overlap / change.dot(change)
        for step, change, overlap in self.pairs:
            direction += (shares.pop() - change.dot(direction) / overlap) * step
        return direction

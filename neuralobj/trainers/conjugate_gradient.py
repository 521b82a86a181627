"""Conjugate gradient: mix in the last direction, so that this step does not undo the last one.

    direction = −gradient + c × last direction

On a quadratic, with exact line searches, it ends in at most as many steps as there are weights.
It costs two more vectors than gradient descent. Choose it where a matrix would not fit.
"""

from collections.abc import Callable
from typing import ClassVar

import attrs

from neuralobj.network import Network
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.validation import Array, count, look_up, optional

ConjugacyRule = Callable[[Array, Array], float]


def fletcher_reeves(gradient: Array, last_gradient: Array) -> float:
    return float((gradient @ gradient) / (last_gradient @ last_gradient))


def polak_ribiere(gradient: Array, last_gradient: Array) -> float:
    """Near 0 when the gradient has hardly changed, so a stalled search restarts by itself."""
    return max(0.0, float(gradient @ (gradient - last_gradient) / (last_gradient @ last_gradient)))


def _as_rule(rule: str | ConjugacyRule) -> ConjugacyRule:
    known = {"polak_ribiere": polak_ribiere, "fletcher_reeves": fletcher_reeves}
    return rule if callable(rule) else look_up(rule, known, "rule")


@attrs.define(kw_only=True, slots=False, eq=False)
class ConjugateGradient(GradientDescent):
    """Descent along conjugate directions.

    rule           c: "polak_ribiere", "fletcher_reeves", or a function like them
    restart_every  epochs between returns to the steepest direction; None for the number of weights
    """

    rule: ConjugacyRule = attrs.field(default=polak_ribiere, converter=_as_rule)
    restart_every: int | None = attrs.field(default=None, validator=optional(count()))

    wolfe_flatness: ClassVar[float] = 0.1  # conjugacy relies on an accurate search

    def reset(self, network: Network) -> None:
        self.restart()

    def restart(self) -> None:
        self.last: tuple[Array, Array] | None = None
        self.steps = 0

    def direction(self, gradient: Array) -> Array:
        if self.steps >= (self.restart_every or gradient.size):
            self.restart()
        direction = -gradient
        if self.last is not None:
            last_gradient, last_direction = self.last
            direction += self.rule(gradient, last_gradient) * last_direction
        self.last = gradient, direction
        self.steps += 1
        return direction

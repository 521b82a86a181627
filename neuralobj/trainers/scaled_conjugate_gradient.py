"""Scaled conjugate gradient (Møller 1993): conjugate directions without a line search.

One more gradient, a tiny way along the direction p, gives the curvature pᵀHp along it. The step
goes to the bottom of that parabola, held back by a damping λ as in Levenberg-Marquardt:

    distance = −gᵀp / (pᵀHp + λ pᵀp)

An epoch costs two passes over the rows and a few vectors. Choose it for large networks.
"""

import math
import sys
from typing import Any

import attrs
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.runs.history import History, Stop, StopReason
from neuralobj.runs.run import Run
from neuralobj.runs.settings import state
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.conjugate_gradient import polak_ribiere
from neuralobj.validation import Array, positive

_ROUNDING = sys.float_info.epsilon


@attrs.define(kw_only=True, slots=False, eq=False)
class ScaledConjugateGradient(Trainer):
    """`damping` is the first λ, and `probe` the length of the step that measures the curvature."""

    damping: float = attrs.field(default=1e-4, validator=positive)
    probe: float = attrs.field(default=1e-5, validator=positive)

    next_damping: float = state(lambda self: self.damping)
    last: tuple[Array, Array] | None = state(lambda _: None)  # gradient and direction
    steps: int = state(lambda _: 0)

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        with Run(self, network, inputs, targets, **options) as run:
            self.record(rejected_steps=0)
            for _ in run.epochs():
                value, gradient = run.objective.value_and_gradient()
                direction = self._conjugate(gradient)
                unit = direction / math.sqrt(direction @ direction)
                nearby = run.objective.gradient(network.weights + self.probe * unit)
                curvature = float(unit @ (nearby - gradient)) / self.probe
                self._step(network, unit, value, float(gradient @ unit), curvature)
        return run.history

    def _conjugate(self, gradient: Array) -> Array:
        direction = -gradient
        if self.last is not None and self.steps % gradient.size:
            last_gradient, last_direction = self.last
            mixed = direction + polak_ribiere(gradient, last_gradient) * last_direction
            if mixed @ gradient < 0:
                direction = self.objective.mask(mixed)
        self.last = gradient, direction
        self.steps += 1
        return direction

    def _step(
        self, network: Network, unit: Array, value: float, slope: float, curvature: float
    ) -> None:
        damping = max(self.next_damping, -2 * curvature)  # a parabola with no bottom is given one
        rejected = 0
        while True:
            distance = -slope / (curvature + damping)
            trial = network.weights + distance * unit
            fall = value - self.objective.value_and_gradient(trial)[0]
            if fall > 0:
                break
            if not -slope * distance > _ROUNDING * abs(value):  # too small a fall to be seen
                raise Stop(StopReason.NO_DESCENT)
            damping = 4 * damping + max(curvature, 0)
            rejected += 1

        network.weights = trial
        self.record(damping=damping, rejected_steps=rejected)
        gain = fall / max(-slope * distance / 2, 1e-300)  # actual fall / predicted fall
        if gain > 0.75:
            damping = max(damping / 4, _ROUNDING * abs(curvature), sys.float_info.min)
        elif gain < 0.25:
            damping += (curvature + damping) * (1 - gain)
        self.next_damping = damping

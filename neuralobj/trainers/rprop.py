"""Resilient backpropagation: use only the sign of the gradient, and learn a step for each weight.

    same sign as last time   the step grows
    the sign flipped         the step shrinks, and this weight rests for an epoch

This is iRprop⁻ (Riedmiller and Braun 1993; Igel and Hüsken 2000). It costs two more vectors than
backpropagation, and has no rate to tune. Signs are too noisy in small batches, so it always uses
the whole set.
"""

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.settings import unused
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.validation import Array, above_one, positive, proper_fraction


@attrs.define(kw_only=True, slots=False, eq=False)
class Rprop(Backpropagation):
    """Steps start at `first_step`, and change by `increase` or `decrease`, up to `max_step`."""

    first_step: float = attrs.field(default=0.01, validator=positive)
    max_step: float = attrs.field(default=1.0, validator=positive)
    increase: float = attrs.field(default=1.2, validator=above_one)
    decrease: float = attrs.field(default=0.5, validator=proper_fraction)

    learning_rate: float = unused()
    batch_size: int | None = unused()
    shuffle: bool = unused()
    seed: int | None = unused()

    def reset(self, network: Network) -> None:
        self.steps = np.full(network.n_weights, float(self.first_step))
        self.signs = np.zeros(network.n_weights)

    def step(self, gradient: Array) -> Array:
        signs = np.sign(gradient)
        agreement = signs * self.signs
        self.steps[agreement > 0] *= self.increase
        self.steps[agreement < 0] *= self.decrease
        self.steps = np.clip(self.steps, 1e-12, self.max_step)  # a step of 0 could never grow
        self.signs = np.where(agreement < 0, 0.0, signs)
        return -self.signs * self.steps

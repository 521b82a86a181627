"""Backpropagation: after each row, move every weight a little way down that row's gradient.

    forward    n = W x,  a = f(n)                        from the first layer to the last
    backward   s = f'(n) × error,  error below = Wᵀ s    from the last layer to the first
    update     W ← W − learning_rate × s xᵀ

Time and memory per row are proportional to the number of weights. It needs many epochs and a
well-chosen rate, but it is the simplest trainer, and every other one uses the same two passes.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.runs.rows import Block
from neuralobj.runs.run import Run
from neuralobj.runs.settings import scheduled, state
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array, count, flag, optional, positive


@attrs.define(kw_only=True, slots=False, eq=False)
class Backpropagation(Trainer):
    """Gradient descent, a row at a time. Subclass it and override `step` for a new rule.

    learning_rate  the step, as a multiple of the gradient; or a function of the epoch
    batch_size     rows per update; None for the whole set
    shuffle        visit the rows in a new order each epoch
    seed           fixes those orders
    """

    learning_rate: float = scheduled(0.01, positive)
    batch_size: int | None = attrs.field(default=1, validator=optional(count()))
    shuffle: bool = attrs.field(default=True, validator=flag)
    seed: int | None = attrs.field(default=0, validator=optional(count(0)))

    random: np.random.Generator = state(lambda self: np.random.default_rng(self.seed))
    hook_names: ClassVar = "step take_step batches"

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        with Run(self, network, inputs, targets, **options) as run:
            objective = run.objective
            for _ in run.epochs():
                if self.batch_size is None:
                    # The same passes over every row, which the run has made for its history.
                    self.take_step(network, objective.gradient())
                    continue
                for row in self.batches(self.batch_size):  # one row, or a mini-batch
                    outputs = network.forward(row.inputs)
                    self.backpropagate(network, objective.error(outputs, row))  # ∂loss/∂output
                    gradient = network.gradient()  # sensibility × input, for every weight
                    self.take_step(network, objective.batch_gradient(gradient, row))
        return run.history

    def backpropagate(self, network: Network, error: Array) -> None:
        """Hook: after a forward pass, set every neuron's sensibility; move no weight.

        `error` is the derivative of something with respect to each output: of the loss, to get a
        gradient, or of one output, to get a row of the Jacobian. Under a cross-entropy it is with
        respect to each output's net input, and is marked as such.
        """
        network.backward(self.loss.marked(error))

    def step(self, gradient: Array) -> Array:
        """Hook: turn a gradient into a change of the weights."""
        return -self.learning_rate * gradient

    def take_step(self, network: Network, gradient: Array) -> None:
        change = self.objective.mask(self.step(gradient))
        weights = network.weights
        weights += change

    def batches(self, size: int) -> Iterator[Block]:
        """One epoch's rows, `size` at a time."""
        self.objective.count("gradient")
        return self.objective.rows.blocks(size, self.random if self.shuffle else None)

"""Backpropagation: after each row, move every weight a little way down that row's gradient.

    forward    n = W x,  a = f(n)                        from the first layer to the last
    backward   s = f'(n) × error,  error below = Wᵀ s    from the last layer to the first
    update     W ← W − learning_rate × s xᵀ

Time and memory per row are proportional to the number of weights. It needs many epochs and a
well-chosen rate, but it is the simplest trainer, and every other one uses its backward pass.
"""

from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.trainers.history import History
from neuralobj.trainers.rows import Block
from neuralobj.trainers.run import Run
from neuralobj.trainers.trainer import Trainer
from neuralobj.validation import Array, count, flag, optional, positive


@attrs.define(kw_only=True, slots=False, eq=False)
class Backpropagation(Trainer):
    """Gradient descent, a row at a time. Subclass it and override `step` for a new rule.

    learning_rate  the step, as a multiple of the gradient
    batch_size     rows per update; None for the whole set
    shuffle        visit the rows in a new order each epoch
    seed           fixes those orders
    """

    learning_rate: float = attrs.field(default=0.01, validator=positive)
    batch_size: int | None = attrs.field(default=1, validator=optional(count()))
    shuffle: bool = attrs.field(default=True, validator=flag)
    seed: int | None = attrs.field(default=0, validator=optional(count(0)))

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
                    network.forward(row.inputs)
                    self.backpropagate(network, objective.error(network, row))
                    self.take_step(network, objective.batch_gradient(network, row))
        return run.history

    def backpropagate(self: Trainer, network: Network, error: Array) -> None:
        """The chain rule. After a forward pass, set every neuron's sensibility; move no weight.

        `error` is the derivative of something with respect to each output: of the loss, to get a
        gradient, or of one output, to get a row of the Jacobian.
        """
        layer = network.layers[-1]
        if self.loss.reads_net_input:  # the loss has been through the activation itself
            layer.sensibility = error
        else:
            # s = f'(n) × error
            layer.sensibility = layer.activation.backward(layer.net_input, layer.output, error)

        for below in network.layers[-2::-1]:
            # error below = Wᵀ s, without the biases, which lead to no neuron
            error = layer.weights[:, :-1].T.dot(layer.sensibility.T).T
            below.sensibility = below.activation.backward(below.net_input, below.output, error)
            layer = below

    def step(self, gradient: Array) -> Array:
        """Hook: turn a gradient into a change of the weights."""
        return -self.learning_rate * gradient

    def take_step(self, network: Network, gradient: Array) -> None:
        weights = network.weights
        weights += self.objective.mask(self.step(gradient))

    def batches(self, size: int) -> Iterator[Block]:
        """One epoch's rows, `size` at a time."""
        self.objective.evaluations.gradient += 1
        return self.objective.rows.blocks(size, self.random if self.shuffle else None)

    def start(self, network: Network) -> None:
        self.random = np.random.default_rng(self.seed)
        self.reset(network)

"""Levenberg-Marquardt: treat the network as linear in its weights, and solve for the best step.

The errors are e = output − target. The Jacobian J holds their derivatives: a row for each data row
and output, and a column for each weight. If the errors changed linearly, a step would turn them
into e + J delta, and the step with the least squared error would solve

    (JᵀJ + μI) delta = −Jᵀe

with μ = 0: the Gauss-Newton step. They do not, so the damping μ holds the step back. A large μ
gives a short step down the gradient. μ rises when a step fails and falls when it works well.

An epoch takes rows × weights² operations and weights² memory, and a few dozen epochs often do.
Choose it for up to a few thousand weights.
"""

from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.runs.memory import memory_limit
from neuralobj.runs.objective import Objective
from neuralobj.runs.run import Run
from neuralobj.runs.settings import state, unused
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.least_squares.damping import Damping, DampingRule, GainRatioRule, as_rule
from neuralobj.trainers.least_squares.equations import Equations, plus_diagonal, rows_per_jacobian
from neuralobj.trainers.least_squares.reweighting import as_least_squares
from neuralobj.trainers.least_squares.wide_system import quickest_form
from neuralobj.validation import Array, count, non_negative, optional, positive


class System(Equations):
    """JᵀJ and Jᵀe. Both are sums over the rows, so J is never needed whole."""

    def __init__(self, objective: Objective, max_memory: float) -> None:
        super().__init__(objective, max_memory)
        self.jtj = np.zeros((self.n_weights, self.n_weights))
        self.jte = np.zeros(self.n_weights)

    def add(self, jacobian: Array, errors: Array) -> None:
        self.jtj += jacobian.T @ jacobian
        self.jte += jacobian.T @ errors

    def solve(self, damping: float | Array) -> Array:
        self.require_solvable(damping)
        # (JᵀJ + μI) delta = −Jᵀe
        return np.linalg.solve(plus_diagonal(self.jtj, damping), -self.jte)


@attrs.define(kw_only=True, slots=False, eq=False)
class LevenbergMarquardt(Backpropagation):
    """One update per epoch, from a linear system built row by row.

    damping       the first μ; None leaves it to the rule, and 0 runs plain Gauss-Newton
    damping_rule  "gain_ratio", "classic", or a function as described in damping.py
    min_damping   μ never falls below this; None for as low as makes any difference
    max_damping   training stops if a step fails even at this μ; None likewise
    rows_at_once  rows per block: 1 is the textbook's loop, and None the same step, sooner
    max_memory    the most bytes that the system may take
    """

    damping: float | None = attrs.field(default=None, validator=optional(non_negative))
    damping_rule: DampingRule = attrs.field(default=GainRatioRule(), converter=as_rule)
    min_damping: float | None = attrs.field(default=None, validator=optional(positive))
    max_damping: float | None = attrs.field(default=None, validator=optional(positive))
    rows_at_once: int | None = attrs.field(default=None, validator=optional(count()))
    max_memory: float = memory_limit()
    next_damping: float | None = state(Damping.first_given)

    learning_rate: float = unused()
    batch_size: int | None = unused()
    shuffle: bool = unused()
    seed: int | None = unused()
    random: Any = unused()
    unused_hooks: ClassVar = {"step": "solve(system, damping) or update_weights(network, system)"}

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        with Run(self, network, inputs, targets, **options) as run:
            self.record(rejected_steps=0)
            for _ in run.epochs():
                self.update_weights(network, self.build_system(run.objective))
        return run.history

    def build_system(self, objective: Objective) -> Equations:
        """Add every row's share to JᵀJ and Jᵀe, at the network's present weights."""
        network = objective.network
        system = quickest_form(System, objective, self.damping)(objective, self.max_memory)
        rows_at_once = self.rows_at_once or rows_per_jacobian(network)
        for row in objective.rows.blocks(rows_at_once):  # one row, or a block of them
            outputs = self.forward(network, row.inputs)
            errors = (outputs - row.targets).ravel()
            jacobian = self.build_jacobian(network, row.inputs)
            # Another loss, or row weights, would rescale these. The plain method has neither.
            system.add(*as_least_squares(jacobian, errors, objective, outputs, row))
        system.finish()
        return system

    def build_jacobian(self, network: Network, inputs: ArrayLike) -> Array:
        """Hook: J[row * n_outputs + output, column] is that output's derivative for that weight."""
        outputs = self.forward(network, inputs)
        jacobian = np.empty((outputs.size, network.n_weights), order="F")

        for output in range(network.n_outputs):
            # A unit vector in place of the error gives the sensibilities of this output alone.
            unit = np.zeros(outputs.shape)
            unit[..., output] = 1.0
            self.backpropagate(network, unit)

            rows = jacobian[output :: network.n_outputs]
            for layer in network.layers:
                for neuron in layer.neurons:
                    # J[row, neuron.columns] = sensibility × the inputs that its weights carry
                    sensibility = neuron.sensibility[..., np.newaxis]
                    slopes = layer.weight_slopes(neuron)
                    np.multiply(sensibility, slopes, out=rows[:, neuron.columns])
                if layer.shared.size:
                    rows[:, layer.shared_columns] = layer.shared_gradients()
        return jacobian

    def update_weights(self, network: Network, system: Equations) -> None:
        """Hook: try steps, with more damping each time, and take the first that goes downhill."""
        objective, limits = self.objective, (self.min_damping, self.max_damping)
        damping = Damping(self.next_damping, self.damping_rule, limits, system)
        before = objective.value()
        while True:
            try:
                delta = objective.mask(self.solve(system, damping.value))
            except np.linalg.LinAlgError:
                damping.rise(was_singular=True)
                continue
            # The gradient is for the history, should these weights be accepted.
            after, _ = objective.value_and_gradient(network.weights + delta)
            if after < before and np.isfinite(delta).all():
                break
            damping.rise(was_singular=False)

        network.weights = network.weights + delta
        gain = (before - after) / max(system.predicted_fall(delta), 1e-300)
        self.next_damping = damping.after_success(gain)
        self.record(damping=damping.value, rejected_steps=damping.failures)

    def solve(self, system: Equations, damping: float) -> Array:
        """Hook: the delta for this damping."""
        return system.solve(damping)

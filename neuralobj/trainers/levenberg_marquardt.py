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

from collections.abc import Iterator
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

    def clear(self) -> None:
        self.jtj = np.zeros((self.n_weights, self.n_weights))
        self.jte = np.zeros(self.n_weights)

    def add(self, jacobian: Array, errors: Array) -> None:
        self.jtj += jacobian.T @ jacobian
        self.jte += jacobian.T @ errors

    def solve(self, damping: float | Array, right_side: Array | None = None) -> Array:
        # (JᵀJ + μI) delta = −Jᵀe, unless another right side is given
        right_side = -self.jte if right_side is None else self.objective.mask(right_side)
        return np.linalg.solve(plus_diagonal(self.jtj, self.per_weight(damping)), right_side)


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
    hook_names: ClassVar = "build_jacobian update_weights solve damping_rule choose_rows judge"

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        with Run(self, network, inputs, targets, **options) as run:
            self.record(rejected_steps=0)
            for _ in run.epochs():
                objective = run.objective.on_rows(self.choose_rows(len(run.objective.rows.inputs)))
                self.update_weights(network, self.build_system(objective))
        return run.history

    def build_system(self, objective: Objective) -> Equations:
        """Add every row's share to JᵀJ and Jᵀe, at the network's present weights."""
        form = quickest_form(System, objective, self.damping)  # `System`, unless rows are few
        system = form(objective, self.max_memory, self.linearise)
        for jacobian, errors in self.linearise(objective):
            system.add(jacobian, errors)
        system.finish()
        return system

    def linearise(self, objective: Objective) -> Iterator[tuple[Array, Array]]:
        """J and e for each row, or for each block of rows."""
        network = objective.network
        for row in objective.rows.blocks(self.rows_at_once or rows_per_jacobian(network)):
            outputs = self.forward(network, row.inputs)
            errors = (outputs - row.targets).ravel()
            jacobian = self.build_jacobian(network, row.inputs)
            # Another loss, or row weights, would rescale these. The plain method has neither.
            yield as_least_squares(jacobian, errors, objective, outputs, row)

    def build_jacobian(self, network: Network, inputs: ArrayLike) -> Array:
        """Hook: J[row * n_outputs + output, column] is that output's derivative for that weight."""
        outputs = self.forward(network, inputs)
        jacobian = np.empty((outputs.size, network.n_weights), order="F")

        for output in range(network.n_outputs):
            # Targets are constant, so ∂e/∂w = ∂output/∂w. Backpropagate this output's derivative
            # with respect to each output: 1 for itself, and 0 for the others.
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
        objective, limits = self.judge(system), (self.min_damping, self.max_damping)
        mu = Damping(self.next_damping, self.damping_rule, limits, system)
        before = objective.value()  # the mean squared error, in the plain method
        while True:
            try:
                delta = objective.mask(self.solve(system, mu.value))  # frozen weights stay
            except np.linalg.LinAlgError:
                mu.rise(was_singular=True)
                continue
            after = objective.trial(network.weights + delta)
            if after < before:
                break
            mu.rise()  # by default × 2, then × 4, × 8...; at its limit, this stops the training

        network.weights = network.weights + delta
        # gain = the fall that came / the fall that e + J delta promised, which is above 0
        gain = (before - after) / max(system.predicted_fall(delta), 1e-300)
        self.next_damping = mu.after_success(gain)  # by default from × 2 at gain 0 to × ⅓ at 1
        self.record(damping=mu.value, rejected_steps=mu.failures)

    def solve(self, system: Equations, damping: float) -> Array:
        """Hook: the delta for this damping."""
        return system.solve(damping)

    def choose_rows(self, n_rows: int) -> ArrayLike | None:
        """Hook: the places of the rows that feed this epoch, or None for all."""
        return None

    def judge(self, system: Equations) -> Objective:
        """Hook: what a step must lower. By default, the objective on the rows that fed it."""
        return system.objective

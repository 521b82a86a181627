"""Levenberg-Marquardt: treat the network as linear in its weights, and solve for the best step.

The Jacobian J has a column per weight, and a row per data row and output. If the errors e changed
linearly, a step would turn them into e + J delta, and the best step would solve

    (JᵀJ + μI) delta = −Jᵀe

with μ = 0: the Gauss-Newton step. They do not, so the damping μ holds the step back. A large μ
gives a short step down the gradient. μ rises when a step fails and falls when it works.

An epoch takes rows × weights² operations and weights² memory, and a few dozen epochs often do.
Choose it for up to a few thousand weights.
"""

from typing import Any, ClassVar

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.damping import DampingRule, GainRatioRule, as_damping_rule, first_damping
from neuralobj.trainers.history import History, Stop, StopReason
from neuralobj.trainers.memory import memory_limit
from neuralobj.trainers.run import Run
from neuralobj.trainers.settings import unused
from neuralobj.trainers.system import System, rows_per_jacobian
from neuralobj.trainers.wide_system import smaller_system
from neuralobj.validation import Array, as_rows, count, non_negative, optional, positive


@attrs.define(kw_only=True, slots=False, eq=False)
class LevenbergMarquardt(Backpropagation):
    """One update per epoch, from a linear system built row by row.

    damping       the first μ; None leaves it to the rule, and 0 runs plain Gauss-Newton
    damping_rule  "gain_ratio", "classic", or a function as described in damping.py
    min_damping   μ never falls below this
    max_damping   training stops if a step fails even at this μ
    rows_at_once  rows per block: 1 is the textbook's loop, and None the same step, sooner
    max_memory    the most bytes that the system may take
    """

    damping: float | None = attrs.field(default=None, validator=optional(non_negative))
    damping_rule: DampingRule = attrs.field(default=GainRatioRule(), converter=as_damping_rule)
    min_damping: float = attrs.field(default=1e-20, validator=positive)
    max_damping: float = attrs.field(default=1e10, validator=positive)
    rows_at_once: int | None = attrs.field(default=None, validator=optional(count()))
    max_memory: float = memory_limit()

    learning_rate: float = unused()
    batch_size: int | None = unused()
    shuffle: bool = unused()
    seed: int | None = unused()
    unused_hooks: ClassVar = {"step": "solve(system, damping) or update_weights(network, system)"}

    def start(self, network: Network) -> None:
        if not self.min_damping <= (self.damping or self.min_damping) <= self.max_damping:
            raise ValueError("the settings must obey min_damping <= damping <= max_damping")
        self.next_damping: float | None = self.damping
        self.record(rejected_steps=0)
        self.reset(network)

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        with Run(self, network, inputs, targets, **options) as run:
            rows_at_once = self.rows_at_once or rows_per_jacobian(network)
            for _ in run.epochs():
                system = smaller_system(run.objective, self.max_memory, damped=self.damping != 0)
                for row in run.objective.rows.blocks(rows_at_once):  # one row, or a block of them
                    jacobian = self.build_jacobian(network, row.inputs)  # forward, then backward
                    system.add(jacobian, row)  # to JᵀJ and Jᵀe
                self.update_weights(network, system)
        return run.history

    def build_jacobian(self, network: Network, inputs: ArrayLike) -> Array:
        """Hook: run these inputs forward and return their rows of J.

        J[row * n_outputs + output, column] is the derivative of that output for that weight.
        (Of its net input, under a cross-entropy, which reads that instead.)
        """
        outputs = network.forward(as_rows(inputs, "inputs", network.n_inputs))
        jacobian = np.empty((outputs.size, network.n_weights), order="F")

        for output in range(network.n_outputs):
            # A unit vector in place of the error gives the sensibilities of this output alone.
            unit = np.zeros_like(outputs)
            unit[..., output] = 1.0
            self.backpropagate(network, unit)

            rows = jacobian[output :: network.n_outputs]
            for layer in network.layers:
                for neuron in layer.neurons:
                    # ∂output/∂weight = sensibility × the input that the weight carries
                    sensibility = neuron.sensibility[..., np.newaxis]
                    np.multiply(sensibility, layer.inputs, out=rows[..., neuron.columns])
        return jacobian

    def update_weights(self, network: Network, system: System) -> None:
        """Hook: try steps, with more damping each time, and take the first that goes downhill."""
        before = self.objective.value()
        damping = self.next_damping
        if damping is None:
            damping = self._within_limits(first_damping(self.damping_rule, system))

        rejected = 0
        while True:
            delta, gain = self._try_step(network, system, damping, before)
            if gain > 0:
                break
            if damping == 0:
                raise Stop(StopReason.SINGULAR if delta is None else StopReason.OVERSHOT)
            if damping >= self.max_damping:
                raise Stop(StopReason.MAX_DAMPING)
            rejected += 1
            damping = self._raised(damping, self.damping_rule(damping, gain, rejected))

        network.weights = network.weights + delta
        self.record(damping=damping, rejected_steps=rejected)
        if damping > 0:
            self.next_damping = self._within_limits(self.damping_rule(damping, gain, 0))

    def solve(self, system: System, damping: float) -> Array:
        """Hook: the delta for this damping."""
        # (JᵀJ + μI) delta = −Jᵀe
        return system.solve(damping)

    def _try_step(
        self, network: Network, system: System, damping: float, before: float
    ) -> tuple[Any, float]:
        """Return the delta and its gain: actual fall / predicted fall, or 0 for any failure."""
        try:
            delta = self.objective.mask(self.solve(system, damping))
        except np.linalg.LinAlgError:
            return None, 0.0
        after, _ = self.objective.value_and_gradient(network.weights + delta)
        if not (after < before and np.isfinite(delta).all()):
            return delta, 0.0
        return delta, (before - after) / max(system.predicted_fall(delta), 1e-300)

    def _within_limits(self, damping: float) -> float:
        return min(max(damping, self.min_damping), self.max_damping)

    def _raised(self, old: float, new: float) -> float:
        if not new > old:  # the same step would fail for ever
            raise ValueError(f"damping_rule must raise the damping after a failure: {old} -> {new}")
        return self._within_limits(new)

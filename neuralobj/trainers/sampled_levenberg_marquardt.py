"""Levenberg-Marquardt with a cheap estimate of JᵀJ, which is most of an epoch's cost.

    (estimate of JᵀJ + μI) delta = −Jᵀe

Jᵀe is the gradient, which one backward pass gives exactly, and each step is still tested on every
row. So the minimum is the same, and a rough JᵀJ only makes the way there less direct.

JᵀJ is summed over a sample. A row that is drawn with chance p counts 1/p times, so the estimate is
right on average. When a step fails, the sample may have missed the rows that it upset, like those
of a rare category. So they become likelier to be drawn, and the sample grows a little. The sum is
in single precision for as long as the damping hides that rounding.

An epoch takes weights³ + rows × weights operations. Choose it from a few thousand rows.
"""

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.objective import Objective
from neuralobj.runs.settings import state
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.trainers.least_squares.sampling import Sampler
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt, System
from neuralobj.validation import Array, count, optional, positive

_ROUNDING = 1e-6  # in a sum in single precision, as a share of its largest entry
# With fewer weights, or fewer terms in JᵀJ, an estimate costs more than it saves.
_FEWEST_WEIGHTS, _FEWEST_TERMS = 40, 3e6
_FEWEST_ROWS = 1000  # a smaller sample saves little time, and costs epochs


class RoughSystem(System):
    """JᵀJ in single precision, which takes half the time."""

    def add(self, jacobian: Array, errors: Array) -> None:
        unit = self.objective.unit  # the targets' own units might not fit in single precision
        single = (jacobian if unit == 1 else jacobian * unit**-0.5).astype(np.float32)
        product = (single.T @ single).astype(float)
        self.jtj += product if unit == 1 else product * unit

    @property
    def least_decay(self) -> float:
        return 10 * _ROUNDING * float(self.diagonal.max())


@attrs.define(kw_only=True, slots=False, eq=False)
class SampledLevenbergMarquardt(LevenbergMarquardt):
    """The history gains the column "sampled_rows".

    rows_per_weight  rows of J in the first sample, for each weight; None for 2, or for as
                     many as make 1000 rows
    seed             fixes the samples
    """

    rows_per_weight: float | None = attrs.field(default=None, validator=optional(positive))
    seed: int | None = attrs.field(default=0, validator=optional(count(0)))

    sampler: Sampler = state(lambda self: Sampler(self.seed))
    largest_entry: float = state(lambda _: 0.0)  # of the last epoch's JᵀJ
    tried: list[Array] = state(lambda _: [])  # this epoch's deltas

    def build_system(self, objective: Objective) -> Equations:
        network = objective.network
        height, n_weights = len(objective.rows) * network.n_outputs, network.n_weights
        if not _FEWEST_WEIGHTS <= n_weights <= height or height * n_weights**2 < _FEWEST_TERMS:
            self.record(sampled_rows=len(objective.rows))
            return super().build_system(objective)

        rows_per_weight = self.rows_per_weight or max(2, _FEWEST_ROWS / n_weights)
        sample = self.sampler.draw(objective, rows_per_weight * n_weights / network.n_outputs)
        is_hidden = self.added_to_diagonal() > _ROUNDING * self.largest_entry
        system = (RoughSystem if is_hidden else System)(objective, self.max_memory, self.linearise)
        for jacobian, errors in self.linearise(sample):
            system.add(jacobian, errors)
        system.finish()
        # The objective is a mean of e², so its gradient is 2 Jᵀe / divisor.
        system.jte = objective.gradient() * objective.divisor / 2
        self.largest_entry = system.damping_scales.max(initial=0)
        self.record(sampled_rows=len(sample.rows))
        return system

    def added_to_diagonal(self) -> float:
        """What the rounding of single precision must be small beside: the damping."""
        return np.inf if self.next_damping is None else self.next_damping

    def update_weights(self, network: Network, system: Equations) -> None:
        start, self.tried = network.weights, []
        super().update_weights(network, system)
        if len(self.tried) > 1:
            self.sampler.learn_from(system.objective, start, start + self.tried[0])

    def solve(self, system: Equations, damping: float) -> Array:
        self.tried.append(super().solve(system, damping))
        return self.tried[-1]

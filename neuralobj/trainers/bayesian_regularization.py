"""Levenberg-Marquardt that chooses its own weight decay (MacKay 1992; Foresee and Hagan 1997).

It minimises  β Σe² + α Σw²,  biases included, and keeps re-estimating α and β as the values that
make the data most probable:

    γ = Σ βλ / (βλ + α)      the effective number of weights, over the eigenvalues λ of JᵀJ
    α = γ / (2 Σw²)
    β = (N − γ) / (2 Σe²)    for N errors; the noise level is 1 / √(2β)

Only the ratio α/β matters to a step, and it acts as a weight decay. An epoch costs about twice a
plain one. Choose it when rows are too few to spare some for validation.
"""

import math

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.settings import state, unused
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.trainers.least_squares.reweighting import LEAST_CURVATURE
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array, count, non_negative, optional, positive

# A network that has not learnt yet makes the data look like noise, and a decay to match would
# flatten it for good. So the decay starts small, and may grow only this much in an epoch.
_GROWTH = 2.0


@attrs.define(kw_only=True, slots=False, eq=False)
class BayesianRegularization(LevenbergMarquardt):
    """The history gains the columns "effective_weights", "noise", "alpha" and "beta".

    first_decay     α/β at the start
    estimate_every  epochs between estimates of γ, which is the dear part
    caution         multiplies α by 1 + caution × γ/N. The formulas assume far more rows than
                    effective weights, and overfit without them; `fit` uses 4, or 1 for classes
    """

    # Bold first steps get a nearly linear network off its plateau before the decay can grow.
    damping: float | None = attrs.field(default=0.001, validator=optional(non_negative))
    first_decay: float = attrs.field(default=1e-5, validator=positive)
    estimate_every: int = attrs.field(default=1, validator=count())
    caution: float = attrs.field(default=0.0, validator=non_negative)

    weight_decay: float = unused(0.0)

    decay: float = state(lambda self: self.first_decay)  # α/β
    effective_weights: float = state(lambda _: 0.0)
    variance: float = state(lambda _: math.inf)
    epochs_done: int = state(lambda _: 0)

    def decay_per_weight(self) -> Array:
        """α/β suits sums over the rows, and the objective is a mean."""
        objective = self.objective
        return np.full(objective.network.n_weights, self.decay / objective.divisor)

    def update_weights(self, network: Network, system: Equations) -> None:
        if self.epochs_done % self.estimate_every == 0:
            self.effective_weights = system.posterior().effective_weights()
        super().update_weights(network, system)
        self.epochs_done += 1
        self._reestimate(network, system)
        self.objective.decay = self.decay_per_weight()

    def _reestimate(self, network: Network, system: Equations) -> None:
        objective, gamma = self.objective, max(self.effective_weights, 1e-3)
        n_errors = objective.divisor
        if self.loss.reads_net_input:
            variance = 0.5  # β = 1: a cross-entropy is a likelihood already, with no noise to find
        else:
            variance = max(self._squared_errors() / max(n_errors - gamma, 1e-6), 1e-300)
        self.variance = variance
        free = objective.mask(network.weights)

        # α/β = γ × noise² / Σw²
        wanted = gamma * variance / max(float(free @ free), 1e-300)
        wanted *= 1 + self.caution * gamma / n_errors
        # On noise-free data the decay heads for 0, but JᵀJ + decay must stay positive definite.
        self.decay = max(min(wanted, _GROWTH * self.decay), system.least_decay)

        scale = objective.target_scale
        unit = objective.unit * (1.0 if scale is None else float(np.mean(scale**2)))
        self.record(
            effective_weights=gamma,
            noise=math.nan if self.loss.reads_net_input else math.sqrt(unit * variance),
            alpha=self.decay / (2 * variance),
            beta=1 / (2 * variance * objective.unit),
        )

    def _squared_errors(self) -> float:
        """Σe². Under a robust loss, no error counts for more than five times the noise."""
        objective, network = self.objective, self.objective.network
        if objective.is_squared_error:
            return objective.mean_loss() * objective.divisor / objective.unit
        total = 0.0
        objective.count("loss")
        for block in objective.rows.blocks(network.rows_per_block):
            outputs = network.predict(block.inputs)
            slope = self.loss.derivative(outputs, block.targets)
            curvature = np.maximum(self.loss.curvature(outputs, block.targets), LEAST_CURVATURE)
            squares = np.minimum(slope**2 / (2 * curvature * objective.unit), 25 * self.variance)
            total += float(np.sum(squares if block.weights is None else squares * block.weights))
        return total

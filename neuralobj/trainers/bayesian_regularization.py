"""Levenberg-Marquardt that chooses its own weight decay (MacKay 1992; Foresee and Hagan 1997).

It minimises  β Σe² + α Σw²,  biases included, and keeps re-estimating α and β as the values that
make the data most probable:

    γ = Σ βλ / (βλ + α)      the effective number of weights, over the eigenvalues λ of JᵀJ
    α = γ / (2 Σw²)
    β = (N − γ) / (2 Σe²)    for N errors; the noise level is 1 / √(2β)

Only the ratio α/β matters to a step, and it acts as a weight decay. An epoch costs about twice a
plain one. Choose it when rows are too few to spare some for validation.

Each input may have its own α, which switches useless ones off, and each target its own β, so that
a noisy one does not spoil the others. least_squares/groups.py finds those.
"""

import math

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.settings import state, unused
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.trainers.least_squares.groups import (
    has_noise,
    input_factors,
    squared_errors,
    target_factors,
    weight_factors,
)
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array, count, flag, non_negative, optional, positive

# A network that has not learnt yet makes the data look like noise, and a decay to match would
# flatten it for good. So the decay starts small, and may grow only this much in an epoch.
_GROWTH = 2.0


@attrs.define(kw_only=True, slots=False, eq=False)
class BayesianRegularization(LevenbergMarquardt):
    """The history gains the columns "effective_weights", "noise", "alpha" and "beta".

    first_decay       α/β at the start
    estimate_every    epochs between estimates of γ, which is the dear part
    caution           multiplies α by 1 + caution × γ/N. The formulas assume far more rows than
                      effective weights, and overfit without them; `fit` uses 4, or 1 for classes
    decay_per_input   an α for the first layer's weights on each input: see `input_factors`
    noise_per_target  a β for each target: the history gains "noise_0", "noise_1"...
    """

    # Bold first steps get a nearly linear network off its plateau before the decay can grow.
    damping: float | None = attrs.field(default=0.001, validator=optional(non_negative))
    first_decay: float = attrs.field(default=1e-5, validator=positive)
    estimate_every: int = attrs.field(default=1, validator=count())
    caution: float = attrs.field(default=0.0, validator=non_negative)
    decay_per_input: bool = attrs.field(default=False, validator=flag)
    noise_per_target: bool = attrs.field(default=False, validator=flag)

    weight_decay: float = unused(0.0)

    decay: float = state(lambda self: self.first_decay)  # α/β
    effective_weights: float = state(lambda _: 0.0)
    variance: float = state(lambda _: math.inf)
    epochs_done: int = state(lambda _: 0)
    # Each input's α and each target's β, as multiples of the common one
    input_factors: Array | None = state(lambda _: None)
    target_factors: Array = state(lambda self: np.ones(self.objective.network.n_outputs))

    def decay_per_weight(self) -> Array:
        """α/β suits sums over the rows, and the objective is a mean."""
        objective = self.objective
        if self.noise_per_target and objective.network.n_outputs > 1:
            if not has_noise(objective):
                raise ValueError("classes have no noise level: leave out noise_per_target")
            if self.epochs_done == 0:  # a network that is trained already shows them at once
                self.target_factors = target_factors(squared_errors(objective))
            objective.weigh_targets(self.target_factors)
        factors = weight_factors(objective.network, self.input_factors)
        return self.decay * factors / objective.divisor

    def update_weights(self, network: Network, system: Equations) -> None:
        is_due = self.epochs_done % self.estimate_every == 0
        if is_due:
            self.effective_weights = system.posterior().effective_weights()
        if self.noise_per_target:  # or the others' damping would hold a noisy target's neuron still
            for neuron in network.layers[-1].neurons:
                system.damping_shares[neuron.columns] *= self.target_factors[neuron.index]
        super().update_weights(network, system)
        self.epochs_done += 1
        self._reestimate(network, system)
        if self.decay_per_input and is_due:
            self.input_factors = input_factors(network)
        self.objective.decay = self.decay_per_weight()

    def _reestimate(self, network: Network, system: Equations) -> None:
        objective, gamma = self.objective, max(self.effective_weights, 1e-3)
        n_errors, variance = objective.divisor, 0.5  # β = 1, where there is no noise to find
        if is_noisy := has_noise(objective):
            variance = max(self._squared_errors() / max(n_errors - gamma, 1e-6), 1e-300)
        self.variance = variance
        squares = weight_factors(network, self.input_factors) @ objective.mask(network.weights) ** 2

        # α/β = γ × noise² / Σw²
        wanted = gamma * variance / max(float(squares), 1e-300)
        wanted *= 1 + self.caution * gamma / n_errors
        # On noise-free data the decay heads for 0, but JᵀJ + decay must stay positive definite.
        self.decay = max(min(wanted, _GROWTH * self.decay), system.least_decay)

        scale = 1.0 if objective.target_scale is None else objective.target_scale
        variances = objective.unit * scale**2 * variance / self.target_factors
        self.record(
            effective_weights=gamma,
            noise=math.sqrt(variances.mean()) if is_noisy else math.nan,
            alpha=self.decay / (2 * variance),
            beta=1 / (2 * variance * objective.unit),
        )
        if self.noise_per_target and is_noisy:
            self.record(**{f"noise_{k}": math.sqrt(one) for k, one in enumerate(variances)})

    def _squared_errors(self) -> float:
        """Σe². Under a robust loss, no error counts for more than five times the noise."""
        objective = self.objective
        if objective.is_squared_error and objective.target_weights is None:
            return objective.mean_loss() * objective.divisor / objective.unit
        most = math.inf if objective.is_squared_error else 25 * self.variance / self.target_factors
        squares = squared_errors(objective, most)
        if self.noise_per_target:
            self.target_factors = target_factors(squares)
        return float(self.target_factors @ squares)

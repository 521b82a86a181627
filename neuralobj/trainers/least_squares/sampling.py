"""Drawing the rows from which JᵀJ is estimated, and learning which of them matter."""

import numpy as np

from neuralobj.runs.objective import Objective
from neuralobj.runs.rows import Rows
from neuralobj.validation import Array

# Both were chosen on a spike, a rare category, separable classes and three smooth tasks.
_GROWTH = 1.1  # of the sample at each failure, so that at worst it becomes all the rows
_SHIFT = 0.5  # the part of the draw that each failure hands to the rows that it upset


class Sampler:
    def __init__(self, seed: int | None) -> None:
        self.random, self.growth = np.random.default_rng(seed), 1.0
        self.upset: Array = np.zeros(0)  # each row's share of the draw, beyond an even one
        self.is_sampling = False

    def draw(self, objective: Objective, size: float) -> Objective:
        """The objective on about `size` rows, each weighted by 1 / its chance."""
        rows, size = objective.rows, size * self.growth
        self.is_sampling = size < len(rows) / 2
        if not self.is_sampling:
            return objective
        weights = np.ones(len(rows.inputs)) if rows.weights is None else rows.weights[:, 0]
        if len(self.upset) != len(weights):
            self.upset = np.zeros(len(weights))
        # Half of the draw always stays even.
        shares = weights / rows.total_weight * (1 - self.upset.sum() / 2) + self.upset / 2
        chances = np.minimum(size * shares, 1) * (weights > 0)
        is_drawn = self.random.random(len(chances)) < chances
        places = np.flatnonzero(is_drawn if is_drawn.any() else chances)
        part = objective.on_rows(places)
        counts = weights[places] / chances[places]
        part.rows = Rows(part.rows.inputs, part.rows.targets, counts[:, np.newaxis])
        return part

    def learn_from(self, objective: Objective, start: Array, failed: Array) -> None:
        """A step between these weights has failed. Favour the rows whose loss it changed most."""
        if not self.is_sampling:
            return
        self.growth *= _GROWTH
        change = np.abs(_row_losses(objective, failed) - _row_losses(objective, start))
        if 0 < change.sum() < np.inf:
            self.upset += _SHIFT * (change / change.sum() - self.upset)


def _row_losses(objective: Objective, weights: Array) -> Array:
    network, rows, loss = objective.network.copy(), objective.rows, objective.loss
    network.weights, parts = weights, []
    for block in Rows(rows.inputs, rows.targets).blocks(network.rows_per_block):
        outputs = network.forward(block.inputs)
        reading = network.layers[-1].net_input if loss.reads_net_input else outputs
        parts.append(loss.value(reading, block.targets).reshape(len(outputs), -1).sum(axis=1))
    return np.concatenate(parts) * (1.0 if rows.weights is None else rows.weights[:, 0])

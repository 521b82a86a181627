"""Quickprop: fit a parabola to each weight's last two slopes, and jump to its bottom.

Fahlman (1988), "An empirical study of learning speed in back-propagation networks". His claim, on
the 10-5-10 encoder: it needs several times fewer epochs than backpropagation at its best.
"""

from functools import partial

import numpy as np

import neuralobj as nn


class Quickprop(nn.Backpropagation):
    batch_size = None
    most_growth = 1.75

    def reset(self, network):
        self.last_step = self.last_gradient = np.zeros(network.n_weights)

    def step(self, gradient):
        flattening = self.last_gradient - gradient
        # Where the slope has not flattened, the parabola has no bottom: grow by the most allowed.
        has_bottom = flattening * self.last_step < 0
        ratio = np.where(has_bottom, gradient / flattening, self.most_growth)
        step = np.clip(ratio, -self.most_growth, self.most_growth) * self.last_step
        goes_on = gradient * self.last_step <= 0  # or has yet to start
        step -= np.where(goes_on, self.learning_rate * gradient, 0)
        self.last_step, self.last_gradient = step, gradient
        return step


patterns = np.eye(10)  # each must be squeezed through 5 neurons, and come out the same
encoder = partial(nn.Network, [10, 5, 10], "tanh", "logistic", "uniform")
shared = {"loss": "binary_cross_entropy", "batch_size": None, "max_epochs": 400}
rates = (1, 3, 10, 30, 100, 300)
trainers = [kind(learning_rate=r, **shared) for kind in (nn.Momentum, Quickprop) for r in rates]
results = nn.compare(trainers, encoder, patterns, patterns, goal=0.01)
print(nn.check_trainer(Quickprop()), results, sep="\n")

epochs = [row["epochs"] for row in results.summary().values()]
momentum, quickprop = min(epochs[: len(rates)]), min(epochs[len(rates) :])
held = quickprop < momentum / 2
verdict = "held" if held else "not held"
print(f"Under half the epochs, each at its best rate: {verdict}, {quickprop} against {momentum}.")

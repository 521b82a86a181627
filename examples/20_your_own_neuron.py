"""What if a neuron measured how near its inputs are to a point, and did not weigh them?"""

import numpy as np

from neuralobj import Layer, LevenbergMarquardt, Network, Neuron, check_gradient, rmse
from neuralobj.plots.course import new_figure, show


class Radial(Neuron):
    """n = −eᵇ |x − w|²: the weights are a centre, and the bias says how sharply n falls from it."""

    def combine(self, inputs):
        return -np.exp(self.bias) * np.sum((inputs - self.weights) ** 2, axis=-1)

    def weight_slopes(self, inputs):
        for_bias = self.combine(inputs)[..., np.newaxis]
        return np.concatenate([-self.input_slopes(inputs), for_bias], axis=-1)

    def input_slopes(self, inputs):
        return -2 * np.exp(self.bias) * (inputs - self.weights)


# Three narrow bumps on a plain
random = np.random.default_rng(0)
centres = np.array([[-1.0, -0.8], [0.9, -0.5], [0.0, 1.0]])
points = random.uniform(-1.73, 1.73, (1400, 2))
heights = 3 * np.exp(-3 * np.sum((points[:, np.newaxis] - centres) ** 2, axis=-1)).sum(axis=1)
inputs, targets, fresh, fresh_targets = points[:400], heights[:400], points[400:], heights[400:]

figure, axes = new_figure(1, 2, width=4.8, height=4.4)
x, y = np.meshgrid(*[np.linspace(-1.73, 1.73, 80)] * 2)
errors = {}
for kind, ax in zip([Neuron, Radial], axes, strict=True):
    network = Network([Layer(2, 8, "logistic", neuron=kind), Layer(8, 1, "linear")], seed=0)
    print(network, check_gradient(network, inputs, targets), sep="\n")
    LevenbergMarquardt(max_epochs=100).train(network, inputs, targets)
    errors[kind.__name__] = rmse(network.predict(fresh), fresh_targets)

    surface = network.predict(np.column_stack([x.ravel(), y.ravel()])).reshape(x.shape)
    colours = ax.contourf(x, y, surface, np.linspace(-0.25, 3.25, 15), cmap="Blues", extend="both")
    ax.plot(*centres.T, "k+", markersize=12, label="top of a bump")
    ax.set(xlabel="input 0", ylabel="input 1", aspect="equal")
    ax.set_title(f"8 × {kind.__name__}: RMSE {errors[kind.__name__]:.2g}")
axes[0].legend(loc="upper left")
figure.colorbar(colours, ax=axes, label="output", shrink=0.8)

print("Look for: a plain neuron makes a ridge that crosses the whole plane, so bumps take many.")
print("A radial one makes a bump. No trainer was told: each asks the neuron for its slopes.")
show(figure)

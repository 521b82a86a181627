"""How little does it take to try a new idea? Override one hook, and inherit the rest."""

import attrs
import numpy as np

from neuralobj import Backpropagation, GradientDescent, LevenbergMarquardt, compare, noisy_sine
from neuralobj.plots import plot_race
from neuralobj.plots.course import new_figure, show


@attrs.define(kw_only=True)  # needed only because it has a setting of its own
class RMSProp(Backpropagation):
    """A new first-order rule: divide each weight's step by the size of its recent gradients."""

    memory: float = 0.9

    def reset(self, network):
        self.mean_square = np.zeros(network.n_weights)

    def step(self, gradient):
        self.mean_square = self.memory * self.mean_square + (1 - self.memory) * gradient**2
        return -self.learning_rate * gradient / (np.sqrt(self.mean_square) + 1e-8)


class AveragedDescent(GradientDescent):
    """A new direction: add half of the last one."""

    def reset(self, network):
        self.last = np.zeros(network.n_weights)

    def direction(self, gradient):
        self.last = -gradient + 0.5 * self.last
        return self.last


class ScaledDamping(LevenbergMarquardt):
    """A new solve: damp each weight in proportion to its own curvature, as Marquardt did."""

    def solve(self, system, damping):
        delta = system.solve(damping * (system.diagonal / system.diagonal.mean() + 0.01))
        self.record(step_length=np.linalg.norm(delta))
        return delta


if __name__ == "__main__":
    sine = noisy_sine(periods=2)
    trainers = [
        RMSProp(memory=0.99, learning_rate=0.003, batch_size=16),
        GradientDescent(),
        AveragedDescent(),
        LevenbergMarquardt(),
        ScaledDamping(),
    ]
    results = compare(trainers, [1, 20, 1], sine.inputs, sine.targets, goal=sine.noise_floor)
    print(results)
    print("ScaledDamping's own column:", results.histories("ScaledDamping")[0]["step_length"][1:5])

    figure, ax = new_figure(1, 1, width=8, height=4.4)
    plot_race(results, ax, "passes").set_title("Three new trainers, and two of their parents")
    print("Look for: history, stop rules, compare and the plots all work on the new trainers.")
    show(figure)

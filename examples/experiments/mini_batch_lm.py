"""Mini-batch Levenberg-Marquardt: build each epoch's system from a random sample of the rows.

Ren and Goldfarb (2019), "Efficient subsampled Gauss-Newton and natural gradient methods for
training neural networks". Their claim: a sample holds enough of the curvature to save most of the
work. The gradient is sampled too, so the batch grows, or its noise would soon block every step.
"""

import numpy as np

import neuralobj as nn


class MiniBatch(nn.LevenbergMarquardt):
    def reset(self, network):
        self.chance = np.random.default_rng(0)

    def choose_rows(self, n_rows):
        size = 300 * 1.25 ** min(self.epoch, 100)
        return self.chance.permutation(n_rows)[: int(size)]


class JudgedOnAll(MiniBatch):
    """Safer: a step must lower the objective on every row, and not only on its own."""

    def judge(self, system):
        return self.objective

    def update_weights(self, network, system):
        try:
            super().update_weights(network, system)
        except nn.Stop:  # no step suited this batch, but one may suit the next
            self.remark("Some batches gave no step.")


data = nn.friedman(20_000)
trainers = [kind(max_epochs=40) for kind in (nn.LevenbergMarquardt, MiniBatch, JudgedOnAll)]
goal = 1.1 * data.noise_floor
results = nn.compare(trainers, [8, 10, 1], data.inputs, data.targets, goal=goal, seeds=3)
print(nn.check_trainer(MiniBatch()), results, sep="\n")

work = {
    name: np.median([run.evaluations.jacobian for run in results.histories(name)])
    for name in results.summary()
}
print("Rows of J built, in whole sets:", ", ".join(f"{k} {v:.1f}" for k, v in work.items()))
held = results.summary()["MiniBatch"]["success_rate"] == 1
held = held and work["MiniBatch"] < work["LevenbergMarquardt"] / 2
print(f"The same loss from under half the rows of J: {'held' if held else 'not held'}.")
print("The history still takes one pass over every row in each epoch.")

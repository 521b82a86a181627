"""The extended Kalman filter: Levenberg-Marquardt's cousin, which updates after every row.

It keeps P = (JᵀJ + μI)⁻¹ up to date as each row of J arrives, and steps at once.
Singhal and Wu (1989), "Training multilayer perceptrons with the extended Kalman algorithm".
Their claim: it needs orders of magnitude fewer passes over the rows than backpropagation.
"""

import numpy as np

import neuralobj as nn


class Kalman(nn.LevenbergMarquardt):  # for its build_jacobian
    def reset(self, network):
        self.inverse = np.eye(network.n_weights)
        self.chance = np.random.default_rng(0)

    def train(self, network, inputs, targets, **options):
        with nn.Run(self, network, inputs, targets, **options) as run:
            for _ in run.epochs():
                for row in run.objective.rows.blocks(1, self.chance):
                    self.learn(network, row)
        return run.history

    def learn(self, network, row):
        errors = (network.forward(row.inputs) - row.targets).ravel()
        jacobian = self.build_jacobian(network, row.inputs)
        reach = self.inverse @ jacobian.T
        noise = 0.1 * self.objective.unit * np.eye(len(errors))
        gain = np.linalg.solve(jacobian @ reach + noise, reach.T).T
        network.weights = network.weights - gain @ errors
        # Old rows of J were taken at old weights, so a little doubt is added back.
        self.inverse += 1e-5 * np.eye(network.n_weights) - gain @ reach.T


data = nn.peaks(200)
trainers = [nn.Backpropagation(max_epochs=150), Kalman(max_epochs=150), nn.LevenbergMarquardt()]
results = nn.compare(trainers, [2, 15, 1], data.inputs, data.targets, goal=0.3, seeds=3)
print(nn.check_trainer(Kalman()), results, sep="\n")

epochs = {name: row["epochs"] for name, row in results.summary().items()}
held = 10 * epochs["Kalman"] <= min(epochs["Backpropagation"], 150)
print(f"A tenth of backpropagation's epochs, or fewer: {'held' if held else 'not held'}.")
print("But each row costs weights² on its own, so in seconds LM is far ahead.")

"""Optimal Brain Surgeon: cut the weight whose loss the others can best make up for.

Hassibi and Stork (1993), "Second order derivatives for network pruning". Their claim: it removes
more weights for the same error than cutting the smallest does, with no retraining.
"""

import numpy as np

import neuralobj as nn


def surgeon(network, data, cut):
    trainer = nn.LevenbergMarquardt(weight_decay=1e-4)
    objective = trainer.objective_for(network, data.inputs, data.targets, frozen=cut)
    curvature = trainer.build_system(objective).curvature
    inverse = np.linalg.inv(curvature + 1e-6 * np.eye(network.n_weights))
    # Setting weight q to 0, and the rest to suit, costs  w² / H⁻¹[q, q].
    q = np.argmin(np.where(cut, np.inf, network.weights**2 / inverse.diagonal()))
    network.weights = network.weights - network.weights[q] / inverse[q, q] * inverse[:, q]
    return q


def smallest(network, data, cut):
    return np.argmin(np.where(cut, np.inf, np.abs(network.weights)))


def weights_removed(network, data, choose):
    """How many can go before the error on fresh rows is a fifth larger."""
    cut = np.zeros(network.n_weights, dtype=bool)
    limit = 1.2 * nn.rmse(network.predict(data.test_inputs), data.test_targets)
    while nn.rmse(network.predict(data.test_inputs), data.test_targets) <= limit:
        cut[choose(network, data, cut)] = True
        network.weights[cut] = 0
    return cut.sum() - 1


removed = {surgeon: [], smallest: []}
for seed in range(5):
    data, network = nn.friedman(500, seed=seed), nn.Network([8, 10, 1], seed=seed)
    trainer = nn.LevenbergMarquardt(weight_decay=1e-4, max_epochs=200)
    trainer.train(network, data.inputs, data.targets)
    for choose, counts in removed.items():
        counts.append(int(weights_removed(network.copy(), data, choose)))

for choose, counts in removed.items():
    print(f"{choose.__name__:9} removes {counts} of {network.n_weights} weights")
held = np.median(removed[surgeon]) > np.median(removed[smallest])
print(f"More weights removed for the same error: {'held' if held else 'not held'}.")

"""Cosine annealing: let the learning rate fall along half a cosine.

Loshchilov and Hutter (2017), "SGDR: stochastic gradient descent with warm restarts". A large rate
travels far, but the batches' noise keeps it from settling. The claim tested here, for one cycle:
falling from a large rate ends lower than keeping any rate fixed.
"""

import math

import neuralobj as nn

EPOCHS = 60


def cosine(epoch):
    return 0.1 * (1 + math.cos(math.pi * (epoch - 1) / EPOCHS)) / 2


data = nn.peaks(300, noise=0.1)
trainers = [nn.Adam(learning_rate=rate, max_epochs=EPOCHS) for rate in (0.01, 0.03, 0.1, cosine)]
results = nn.compare(trainers, [2, 20, 1], data.inputs, data.targets)
print(nn.check_trainer(trainers[-1]), results, sep="\n")

*fixed, annealed = (row["loss"] for row in results.summary().values())
held = annealed < min(fixed)
print(f"A lower loss than at every fixed rate: {'held' if held else 'not held'}.")

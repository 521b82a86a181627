"""The answer to exercise 5: momentum."""

import numpy as np


def momentum(gradient_at, weights, rate, keep, steps):
    velocity = np.zeros_like(weights)
    for _ in range(steps):
        velocity = keep * velocity + (1 - keep) * (-rate * gradient_at(weights))
        weights = weights + velocity
    return weights

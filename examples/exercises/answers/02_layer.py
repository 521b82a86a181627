"""The answer to exercise 2: a layer."""

import numpy as np


def layer(weights, inputs):
    return np.tanh(weights @ np.append(inputs, 1))

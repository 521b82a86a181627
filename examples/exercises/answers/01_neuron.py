"""The answer to exercise 1: a neuron."""

import numpy as np


def neuron(weights, inputs):
    net_input = weights[:-1] @ inputs + weights[-1]
    return np.tanh(net_input)

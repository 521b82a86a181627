"""The answer to exercise 3: the sensibilities."""

import numpy as np


def sensibilities(hidden, output, inputs, targets):
    a = np.tanh(hidden @ np.append(inputs, 1))
    errors = output @ np.append(a, 1) - targets
    output_s = 2 * errors
    hidden_s = (1 - a**2) * (output[:, :-1].T @ output_s)
    return hidden_s, output_s

"""The answer to exercise 7: a row of the Jacobian."""

import numpy as np


def jacobian_row(hidden, output, inputs):
    x = np.append(inputs, 1)
    a = np.tanh(hidden @ x)
    hidden_s = (1 - a**2) * output[0, :-1]
    return np.concatenate([np.outer(hidden_s, x).ravel(), np.append(a, 1)])

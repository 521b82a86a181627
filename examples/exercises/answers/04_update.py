"""The answer to exercise 4: learning from one row."""

import numpy as np


def update(hidden, output, inputs, targets, rate):
    x = np.append(inputs, 1)
    a = np.append(np.tanh(hidden @ x), 1)
    output_s = 2 * (output @ a - targets)
    hidden_s = (1 - a[:-1] ** 2) * (output[:, :-1].T @ output_s)
    # Only now, with every sensibility known, may a weight change.
    return hidden - rate * np.outer(hidden_s, x), output - rate * np.outer(output_s, a)

"""Exercise 4: learning from one example.

hidden   (neurons, inputs + 1): a row of weights for each tanh neuron, with its bias last
output   (outputs, neurons + 1): the same for the output neurons, which are linear

The derivative of the loss for a weight is its neuron's sensibility times the input that it carries.
A hidden neuron's inputs are `inputs`, an output neuron's are the hidden outputs a, and a bias
carries a 1. Move every weight a little way against its derivative:

    W[j, i] ← W[j, i] - rate × s[j] × input[i]

Paste in your lines from exercise 3. `np.outer(s, x)` is the matrix of every s[j] × x[i].
"""

import numpy as np  # noqa: F401
from marking import mark


def update(hidden, output, inputs, targets, rate):
    """Return the two new matrices: hidden, then output."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(update)

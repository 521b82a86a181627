"""Exercise 3: the sensibilities.

From here on a network has two layers. The hidden layer's outputs a are the output layer's inputs.

hidden   (neurons, inputs + 1): a row of weights for each tanh neuron, with its bias last
output   (outputs, neurons + 1): the same for the output neurons, which are linear

A linear neuron's output is its net input. The errors are e = outputs - targets, and the loss is the
sum of their squares. A neuron's sensibility s is the derivative of the loss for its net input.

    output neuron k    s[k] = 2 e[k]
    hidden neuron j    s[j] = f'(n[j]) × the sum over k of output[k, j] × s[k]

The second line is the chain rule: n[j] moves a[j], which moves every output. The slope of tanh is
f'(n) = 1 - tanh(n)², which is 1 - a². The output layer's biases take no part in the sum.
"""

import numpy as np  # noqa: F401
from marking import mark


def sensibilities(hidden, output, inputs, targets):
    """Return two arrays: the hidden neurons' sensibilities, and the output neurons'."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(sensibilities)

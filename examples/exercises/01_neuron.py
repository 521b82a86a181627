"""Exercise 1: a neuron.

A neuron multiplies each input by a weight, adds the products up, and adds one more weight, its
bias. That sum is its net input n. Its output is f(n), where the activation f is tanh.

    n = w[0] x[0] + w[1] x[1] + ... + bias
    output = tanh(n)

`weights` is one longer than `inputs`: the bias comes last, here and in every exercise.
"""

import numpy as np  # noqa: F401
from marking import mark


def neuron(weights, inputs):
    """Return the neuron's output, one number."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(neuron)

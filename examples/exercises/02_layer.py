"""Exercise 2: a layer.

A layer is several neurons that share their inputs. Its weights are a matrix W with a row for each
neuron. If you append a constant 1 to the inputs x, the bias becomes a weight like any other, and
one matrix product gives every net input:

    outputs = tanh(W x)

`np.append(inputs, 1)` appends it, and `@` is the matrix product.
"""

import numpy as np  # noqa: F401
from marking import mark


def layer(weights, inputs):
    """Return an array with each neuron's output."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(layer)

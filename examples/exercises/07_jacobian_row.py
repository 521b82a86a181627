"""Exercise 7: a row of the Jacobian.

hidden   (neurons, inputs + 1): a row of weights for each tanh neuron, with its bias last
output   (outputs, neurons + 1): the same for the output neurons, which are linear

This network has one output, so `output` has one row. Levenberg-Marquardt needs the derivative of
each example's error, e = output - target, for each weight. One example's make one row of the
Jacobian J.

It is exercise 4's sensibility × input again, but for e in place of the loss. So the output neuron's
sensibility is 1 in place of 2e, and the target is not needed.

The columns go neuron by neuron, hidden layer first, and each neuron's bias comes after its other
weights. `matrix.ravel()` lays a matrix out in that order, and `np.concatenate` joins arrays.
"""

import numpy as np  # noqa: F401
from marking import mark


def jacobian_row(hidden, output, inputs):
    """Return one flat array, with a derivative for each weight."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(jacobian_row)

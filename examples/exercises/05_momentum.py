"""Exercise 5: momentum.

From here on the weights are often one flat array, and the gradient is the array of the loss's
derivatives for them. In a narrow valley, steps against the gradient zigzag from wall to wall.
Momentum steps along a running average of them, the velocity, in which the zigzag cancels:

    velocity ← keep × velocity + (1 - keep) × (-rate × gradient)
    weights ← weights + velocity

The velocity starts at 0. Find each gradient at the weights of that moment.
"""

import numpy as np  # noqa: F401
from marking import mark


def momentum(gradient_at, weights, rate, keep, steps):
    """Return the weights after this many steps. `gradient_at(weights)` gives the gradient."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(momentum)

"""Exercise 6: a line search.

A fixed rate is too long in some places and too short in others. A line search tries distances along
a direction until one is good enough. The loss starts with the slope gradient · direction, which is
negative, so a straight line promises a change of distance × slope. Ask for a quarter of that:

    loss(weights + distance × direction) ≤ loss(weights) + 0.25 × distance × slope

This is Armijo's rule. Try the distances 1, 1/2, 1/4 and so on.
"""

import numpy as np  # noqa: F401
from marking import mark


def line_search(loss_at, weights, gradient, direction):
    """Return the first distance that is good enough. `loss_at(weights)` gives the loss."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(line_search)

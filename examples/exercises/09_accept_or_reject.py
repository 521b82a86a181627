"""Exercise 9: accept or reject.

The errors are not linear, so a step may raise the loss. An epoch is one round of training. In
Levenberg-Marquardt it goes:

    1. Find the step for the present damping.
    2. If it lowers the loss, take it, divide the damping by 10, and finish.
    3. If not, stay where you were, multiply the damping by 10, and go back to 1.

`loss_at(weights)` gives the loss. `step_for(damping)` gives exercise 8's delta, from the weights
that you were given.
"""

import numpy as np  # noqa: F401
from marking import mark


def epoch(loss_at, step_for, weights, damping):
    """Return the new weights, and the damping for the next epoch."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(epoch)

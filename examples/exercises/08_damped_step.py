"""Exercise 8: the damped step.

J has a row for each error and a column for each weight. If the errors e were linear in the weights,
a step delta would turn them into e + J delta. The step that leaves the least
|e + J delta|² + damping × |delta|² solves

    (J.T J + damping × I) delta = -J.T e

J.T is the transpose and I the identity matrix. The damping keeps the step short, where linear is
nearly true. `np.linalg.solve(A, b)` solves A x = b, and `np.eye(n)` is I.
"""

import numpy as np  # noqa: F401
from marking import mark


def damped_step(jacobian, errors, damping):
    """Return delta, with a number for each weight."""
    raise NotImplementedError  # your lines go here


if __name__ == "__main__":
    mark(damped_step)

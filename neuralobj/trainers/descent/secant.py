"""What quasi-Newton methods learn from: a step s, and the change y that it made to the gradient.

On a quadratic y = H s, so each pair shows the Hessian along one direction.
"""

import math

from neuralobj.validation import Array


class Secants:
    def __init__(self) -> None:
        self._last: tuple[Array, Array] | None = None

    def observe(self, weights: Array, gradient: Array) -> tuple[Array, Array] | None:
        """Return (δ, y) since the last call, unless the objective curved downwards between.

        Such a pair would make the estimate indefinite, and its directions could lead uphill.
        """
        last, self._last = self._last, (weights.copy(), gradient)
        if last is None:
            return None
        step, change = weights - last[0], gradient - last[1]
        least = 1e-10 * math.sqrt(step.dot(step)) * math.sqrt(change.dot(change))
        return (step, change) if step.dot(change) > least > 0 else None


def first_direction(gradient: Array) -> Array:
    """With no curvature known yet: downhill, and no longer than 1."""
    return -gradient / max(1.0, math.sqrt(gradient @ gradient))

"""When is a gradient small? These tests compare like with like, so no unit of the data matters."""

import math

from neuralobj.runs.objective import Objective
from neuralobj.validation import Array

_NEGLIGIBLE = 1e-10


def has_vanished(objective: Objective, value: float, gradient_norm: float) -> bool:
    """Whether moving the weights by their whole size would change a negligible share of the value.

    Weights near 0 have no size to go by; √value is then the distance that a linear fit would need.
    A cross-entropy has no units, and only tends to 0 where classes separate, so its yardstick is 1.
    """
    weights: Array = objective.network.weights
    reach = math.sqrt(max(float(weights.dot(weights)), abs(value)))
    yardstick = 1.0 if objective.loss.reads_net_input else abs(value)
    return gradient_norm * reach <= _NEGLIGIBLE * yardstick

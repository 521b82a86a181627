"""Any loss as a least-squares problem, so that Levenberg-Marquardt can minimise it.

Near the present output, stand a parabola in for the loss, with the loss's own slope g and a
curvature c. Up to a constant, that parabola is the squared error of a rescaled row:

    J ← √(c/2) J        e ← g / √(2c)

Then Jᵀe is exactly half the gradient of the real loss, and JᵀJ is half its generalised
Gauss-Newton matrix. For the squared error g = 2e and c = 2, and nothing changes. A row weight
multiplies both g and c. Steps are still accepted or rejected on the real loss.
"""

import numpy as np

from neuralobj.runs.objective import Objective
from neuralobj.runs.rows import Block
from neuralobj.validation import Array

LEAST_CURVATURE = 1e-14  # a saturated output has none, but its slope must still count


def as_least_squares(
    jacobian: Array, errors: Array, objective: Objective, outputs: Array, block: Block
) -> tuple[Array, Array]:
    """The block's J and e, rescaled to suit the loss, the row weights and any frozen weights."""
    loss, weights = objective.loss, objective.weights_of(block)
    if np.shape(jacobian) != (errors.size, objective.network.n_weights):
        raise ValueError(
            f"build_jacobian must return a row for each data row and output, and a column for each "
            f"weight: {(errors.size, objective.network.n_weights)}, not {np.shape(jacobian)}"
        )
    if objective.frozen is not None:
        jacobian = jacobian * ~objective.frozen
    if objective.is_squared_error and weights is None:
        return jacobian, errors

    reading = objective.reading(outputs)
    slope = loss.derivative(reading, block.targets)
    curvature = np.broadcast_to(loss.curvature(reading, block.targets), reading.shape)
    curvature = np.maximum(curvature, LEAST_CURVATURE)
    if weights is not None:
        slope, curvature = slope * weights, curvature * weights

    root = np.sqrt(curvature / 2).ravel()
    return loss.decoupled(jacobian, reading) * root[:, np.newaxis], slope.ravel() / (2 * root)

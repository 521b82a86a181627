"""Any loss as a least-squares problem, so that Levenberg-Marquardt can minimise it.

Near the present output, stand a parabola in for the loss, with the loss's own slope g and a
curvature c. Up to a constant, that parabola is the squared error of a rescaled row:

    J ← √(c/2) J        e ← g / √(2c)

Then Jᵀe is exactly half the gradient of the real loss, and JᵀJ is half its generalised
Gauss-Newton matrix. For the squared error g = 2e and c = 2, and nothing changes. A row weight
multiplies both g and c. Steps are still accepted or rejected on the real loss.
"""

import numpy as np

from neuralobj.losses import CrossEntropy, MeanSquaredError
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.rows import Block
from neuralobj.validation import Array

LEAST_CURVATURE = 1e-14  # a saturated output has none, but its slope must still count


def as_least_squares(objective: Objective, jacobian: Array, block: Block) -> tuple[Array, Array]:
    """Return the block's J and e, for the forward pass that the network holds."""
    loss = objective.loss
    reading = loss.reading(objective.network.layers[-1])
    if objective.frozen is not None:
        jacobian = jacobian * ~objective.frozen
    if type(loss) is MeanSquaredError and block.weights is None:
        return jacobian, (reading - block.targets).ravel()

    slope = loss.derivative(reading, block.targets)
    curvature = np.broadcast_to(loss.curvature(reading, block.targets), reading.shape)
    if isinstance(loss, CrossEntropy):
        jacobian = _centred(jacobian, probabilities=curvature)
    curvature = np.maximum(curvature, LEAST_CURVATURE)
    if block.weights is not None:
        slope, curvature = slope * block.weights, curvature * block.weights

    root = np.sqrt(curvature / 2).ravel()
    return jacobian * root[:, np.newaxis], slope.ravel() / (2 * root)


def _centred(jacobian: Array, probabilities: Array) -> Array:
    """Softmax ties a row's outputs together: its curvature is the matrix diag(a) − aaᵀ.

    Subtracting from each output's row of J their mean under a leaves only diag(a) to apply.
    """
    by_output = jacobian.reshape(*probabilities.shape, -1)
    mean = np.einsum("ro,row->rw", probabilities, by_output)
    return (by_output - mean[:, np.newaxis]).reshape(jacobian.shape)

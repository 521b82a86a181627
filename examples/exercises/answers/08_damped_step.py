"""The answer to exercise 8: the damped step."""

import numpy as np


def damped_step(jacobian, errors, damping):
    matrix = jacobian.T @ jacobian + damping * np.eye(jacobian.shape[1])
    return np.linalg.solve(matrix, -jacobian.T @ errors)

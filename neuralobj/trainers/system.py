"""The equations of one Levenberg-Marquardt epoch, summed as the rows go by.

    (JᵀJ + decay + μI) delta = −(Jᵀe + decay × w)

Each block of rows adds its share to JᵀJ and Jᵀe and is then dropped, so memory does not grow with
the rows. These are plain sums where the objective is a mean, so the objective's weight decay is
multiplied by its divisor.
"""

from functools import cached_property
from typing import Any

import numpy as np

from neuralobj.network import Network
from neuralobj.trainers.memory import MAX_MEMORY, require_memory
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.reweighting import as_least_squares
from neuralobj.trainers.rows import Block
from neuralobj.validation import Array

_JACOBIAN_NUMBERS = 2**20  # in one block of rows


class System:
    """For a `solve` hook, `curvature`, `gradient` and `diagonal` are the equations undamped."""

    def __init__(self, objective: Objective, max_memory: float = MAX_MEMORY) -> None:
        self.objective, self.max_memory = objective, max_memory
        self.n_weights = objective.network.n_weights
        self.weights = objective.mask(objective.network.weights)
        self.decay: Array = np.zeros(self.n_weights)
        if objective.decay is not None:
            self.decay += objective.decay * objective.divisor
        if objective.frozen is not None:
            self.decay[objective.frozen] = 1.0  # its equation reads 1 × delta = 0
        self.jte: Array = np.zeros(self.n_weights)
        self._jtj: Array | None = None
        self.check_memory()
        objective.evaluations.jacobian += 1

    def add(self, jacobian: Array, block: Block) -> None:
        """Take in the block's rows of J. The network must still hold their forward pass."""
        jacobian, errors = as_least_squares(self.objective, jacobian, block)
        self.jte += jacobian.T @ errors
        self._absorb(jacobian, errors)

    def _absorb(self, jacobian: Array, errors: Array) -> None:
        share = jacobian.T @ jacobian  # numpy sees the symmetry, and does half the work
        if self._jtj is None:
            self._jtj = share
        else:
            self._jtj += share

    @property
    def jtj(self) -> Array:
        if self._jtj is None:
            raise ValueError("the system has no rows yet")
        return self._jtj

    @cached_property
    def gradient(self) -> Array:
        """Jᵀe + decay × w"""
        return self.jte + self.decay * self.weights

    @property
    def curvature(self) -> Array:
        """JᵀJ + decay, as a new matrix."""
        return self.jtj + np.diag(self.decay)

    @property
    def diagonal(self) -> Array:
        """The diagonal of `curvature`."""
        return self.jtj.diagonal() + self.decay

    def solve(self, damping: float | Array) -> Array:
        """The delta for one damping, or for a damping per weight."""
        if not np.count_nonzero(damping):
            _require_full_rank(self.curvature)
        return solve_shifted(self.jtj, self.decay + damping, -self.gradient)

    def predicted_fall(self, delta: Array) -> float:
        """How far the objective would fall if the errors were linear in the weights."""
        # |e|² − |e + J delta|² = −2 deltaᵀJᵀe − |J delta|², and likewise for the decay
        bend = self._squared_change(delta) + self.decay @ delta**2
        return float(-2 * (self.gradient @ delta) - bend) / self.objective.divisor

    def _squared_change(self, delta: Array) -> float:
        """|J delta|²"""
        return float(delta @ self.jtj @ delta)

    def check_memory(self) -> None:
        size = self.n_weights
        # JᵀJ, a block's share of it, and the solver's copy
        require_memory(3 * size**2, f"solving with the {size} × {size} JᵀJ", self.max_memory)


def rows_per_jacobian(network: Network) -> int:
    """Enough rows to keep the matrix product busy, in some 8 MB unless JᵀJ is larger still."""
    jacobian_rows = max(_JACOBIAN_NUMBERS // network.n_weights, min(network.n_weights, 1024))
    return max(1, jacobian_rows // network.n_outputs)


def solve_shifted(matrix: Array, shift: float | Array, vector: Array) -> Array:
    """Solve (matrix + diag(shift)) x = vector for a symmetric matrix, without copying it."""
    diagonal = np.einsum("ii->i", matrix)  # a view
    before = diagonal.copy()
    diagonal += shift
    try:
        solution: Any = np.linalg.solve(matrix.T, vector)  # the same, in LAPACK's order
        return solution
    finally:
        diagonal[:] = before


def _require_full_rank(matrix: Array) -> None:
    """Rounding hides most singular matrices from the solver, which then returns noise."""
    scale = np.sqrt(matrix.diagonal())
    if not scale.all() or np.linalg.matrix_rank(matrix / np.outer(scale, scale)) < len(matrix):
        raise np.linalg.LinAlgError("JᵀJ is singular")

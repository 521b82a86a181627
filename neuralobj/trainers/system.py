"""The equations of one Levenberg-Marquardt epoch, summed as the rows go by.

    (JᵀJ + decay + μI) delta = −(Jᵀe + decay × w)

Each block of rows adds its share to JᵀJ and Jᵀe and is then dropped, so memory does not grow with
the rows. These are plain sums where the objective is a mean, so the objective's weight decay is
multiplied by its divisor.
"""

from functools import cached_property

import numpy as np

from neuralobj.network import Network
from neuralobj.trainers.memory import MAX_MEMORY, require_memory
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.reweighting import as_least_squares
from neuralobj.trainers.rows import Block
from neuralobj.validation import Array

_JACOBIAN_NUMBERS = 2**19  # in one block of rows


class System:
    """For a `solve` hook, `curvature`, `gradient` and `diagonal` are the equations undamped."""

    def __init__(self, objective: Objective, max_memory: float = MAX_MEMORY) -> None:
        self.objective, self.max_memory = objective, max_memory
        self.n_weights = objective.network.n_weights
        self.weights = objective.mask(objective.network.weights)
        self.decay = np.zeros(self.n_weights)
        if objective.decay is not None:
            self.decay += objective.decay * objective.divisor
        if objective.frozen is not None:
            self.decay[objective.frozen] = 1.0  # its equation reads 1 × delta = 0
        self.jte = np.zeros(self.n_weights)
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
        return np.add(self.jte, self.decay * self.weights)

    @property
    def curvature(self) -> Array:
        """JᵀJ + decay, as a new matrix."""
        return plus_diagonal(self.jtj, self.decay)

    @property
    def diagonal(self) -> Array:
        """The diagonal of `curvature`."""
        return self.jtj.diagonal() + self.decay

    def solve(self, damping: float | Array) -> Array:
        """The delta for one damping, or for a damping per weight."""
        matrix = plus_diagonal(self.jtj, self.decay + damping)
        if not np.any(damping):
            _require_full_rank(matrix)
        return np.linalg.solve(matrix.T, -self.gradient)  # the same matrix, in LAPACK's order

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
        # JᵀJ, its damped copy, and the solver's
        require_memory(3 * size**2, f"solving with the {size} × {size} JᵀJ", self.max_memory)


def rows_per_jacobian(network: Network) -> int:
    """Enough rows to keep the matrix product busy, and few enough to stay in the cache."""
    jacobian_rows = max(_JACOBIAN_NUMBERS // network.n_weights, min(network.n_weights, 1024))
    return max(1, jacobian_rows // network.n_outputs)


def plus_diagonal(matrix: Array, diagonal: float | Array) -> Array:
    result = matrix.copy()
    result.reshape(-1)[:: len(matrix) + 1] += diagonal
    return result


def _require_full_rank(matrix: Array) -> None:
    """Rounding hides most singular matrices from the solver, which then returns noise."""
    scale = np.sqrt(matrix.diagonal())
    if not scale.all() or np.linalg.matrix_rank(matrix / np.outer(scale, scale)) < len(matrix):
        raise np.linalg.LinAlgError("JᵀJ is singular")

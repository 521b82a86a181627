"""With fewer Jacobian rows than weights, the same step comes from a smaller system.

With D the diagonal of damping plus decay, and b = decay × w / D, the Woodbury identity gives

    delta = −b − D⁻¹Jᵀ (J D⁻¹ Jᵀ + I)⁻¹ (e − J b)

The matrix to solve is rows × rows, and the weights × weights JᵀJ is never formed.
"""

from functools import cached_property

import numpy as np

from neuralobj.trainers.memory import MAX_MEMORY, require_memory
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.system import System, solve_shifted
from neuralobj.validation import Array


class WideSystem(System):
    def __init__(self, objective: Objective, max_memory: float = MAX_MEMORY) -> None:
        super().__init__(objective, max_memory)
        self._jacobians: list[Array] = []
        self._errors: list[Array] = []

    def _absorb(self, jacobian: Array, errors: Array) -> None:
        self._jacobians.append(jacobian)
        self._errors.append(errors)

    @property
    def jacobian(self) -> Array:
        if len(self._jacobians) > 1:
            self._jacobians = [np.concatenate(self._jacobians)]
        return self._jacobians[0]

    def solve(self, damping: float | Array) -> Array:
        diagonal = self.decay + damping
        if not diagonal.all():  # D has no inverse
            return super().solve(damping)
        jacobian, pull = self.jacobian, self.decay * self.weights / diagonal
        errors = np.concatenate(self._errors) - jacobian @ pull
        if diagonal.min() == diagonal.max():  # D = μI, so every trial can share one JJᵀ
            return -pull - jacobian.T @ solve_shifted(self._jjt, diagonal[0], errors)
        scaled = jacobian / np.sqrt(diagonal)
        return -pull - jacobian.T @ solve_shifted(scaled @ scaled.T, 1.0, errors) / diagonal

    @cached_property
    def _jjt(self) -> Array:
        return self.jacobian @ self.jacobian.T

    @property
    def jtj(self) -> Array:
        """Formed only if a hook asks for it."""
        if self._jtj is None:
            super().check_memory()
            self._jtj = self.jacobian.T @ self.jacobian
        return self._jtj

    @property
    def diagonal(self) -> Array:
        return np.einsum("ij,ij->j", self.jacobian, self.jacobian) + self.decay

    def _squared_change(self, delta: Array) -> float:
        return float(np.sum((self.jacobian @ delta) ** 2))

    def check_memory(self) -> None:
        height = _height(self.objective)
        what = f"solving with the {height} × {self.n_weights} Jacobian"
        require_memory(2 * height * self.n_weights + 4 * height**2, what, self.max_memory)


def smaller_system(
    objective: Objective, max_memory: float = MAX_MEMORY, damped: bool = True
) -> System:
    """An empty system, in whichever form is smaller."""
    is_wide = damped and _height(objective) < objective.network.n_weights
    return (WideSystem if is_wide else System)(objective, max_memory)


def _height(objective: Objective) -> int:
    return len(objective.rows) * objective.network.n_outputs

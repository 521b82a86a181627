"""With fewer Jacobian rows than weights, the same step comes from a smaller system.

With D the diagonal of damping plus decay, and b = decay × w / D, the Woodbury identity gives

    delta = −b − D⁻¹Jᵀ (J D⁻¹ Jᵀ + I)⁻¹ (e − J b)

The matrix to solve is rows × rows, and the weights × weights JᵀJ is never formed.
"""

from functools import cached_property

import numpy as np

from neuralobj.runs.memory import require_memory
from neuralobj.runs.objective import Objective
from neuralobj.trainers.least_squares.equations import Equations, plus_diagonal
from neuralobj.trainers.least_squares.posterior import Posterior, WidePosterior
from neuralobj.validation import Array

_FEWEST_WEIGHTS = 50  # with fewer, JᵀJ is solved in less time than the extra steps here take


class WideSystem(Equations):
    def clear(self) -> None:
        self._blocks: list[tuple[Array, Array]] = []

    def add(self, jacobian: Array, errors: Array) -> None:
        self._blocks.append((jacobian, errors))

    def finish(self) -> None:
        self._rows = self._joined(self._blocks)
        self._blocks.clear()
        self.jte = self.jacobian.T @ self.errors + self.decay * self.weights

    def solve(self, damping: float | Array, right_side: Array | None = None) -> Array:
        # The right side as −(Jᵀ errors + rest). Keeping Jᵀe apart saves digits at a small damping.
        errors, rest = self.errors, self.decay * self.weights
        if right_side is not None:
            errors, rest = np.zeros_like(errors), -self.objective.mask(right_side)
        damping = self.per_weight(damping)
        jacobian, diagonal = self.jacobian, self.decay + damping
        if not diagonal.all():  # D has no inverse
            return np.linalg.solve(plus_diagonal(self.jtj, damping), -(jacobian.T @ errors) - rest)
        pull = rest / diagonal
        errors = errors - jacobian @ pull
        if diagonal.min() == diagonal.max():  # D = μI, so every trial can share one JJᵀ
            matrix = plus_diagonal(self._jjt, diagonal[0])
            return -pull - jacobian.T @ np.linalg.solve(matrix, errors)
        scaled = jacobian / np.sqrt(diagonal)
        matrix = plus_diagonal(scaled @ scaled.T, 1.0)
        return -pull - jacobian.T @ np.linalg.solve(matrix, errors) / diagonal

    @cached_property
    def _jjt(self) -> Array:
        return self.jacobian @ self.jacobian.T

    @cached_property
    def jtj(self) -> Array:  # type: ignore[override]
        """Formed only if a hook asks for it."""
        super().check_memory()
        return plus_diagonal(self.jacobian.T @ self.jacobian, self.decay)

    @cached_property
    def _diagonal(self) -> Array:
        return np.einsum("ij,ij->j", self.jacobian, self.jacobian) + self.decay

    @property
    def diagonal(self) -> Array:
        return self._diagonal.copy()

    def bend(self, delta: Array) -> float:
        return float(np.sum((self.jacobian @ delta) ** 2) + self.decay @ delta**2)

    def posterior(self) -> Posterior:
        return WidePosterior(self.jacobian, np.maximum(self.decay, self.least_decay))

    def check_memory(self) -> None:
        height = _height(self.objective)
        what = f"solving with the {height} × {self.n_weights} Jacobian"
        require_memory(2 * height * self.n_weights + 4 * height**2, what, self.max_memory)


def quickest_form(
    plain: type[Equations], objective: Objective, damping: float | None
) -> type[Equations]:
    """The plain form, unless the wide one pays. That needs a damping, which it inverts."""
    is_wide = objective.network.n_weights > max(_height(objective), _FEWEST_WEIGHTS)
    return WideSystem if is_wide and damping != 0 else plain


def _height(objective: Objective) -> int:
    return len(objective.rows) * objective.network.n_outputs

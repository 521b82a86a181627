"""How sure the data make us of the weights.

Around a minimum, plausible weights form a Gaussian with covariance  noise² × (JᵀJ + decay)⁻¹.
Bayesian regularisation needs its trace, and prediction intervals need draws from it. Both come
from the inverse of a Cholesky factor, of whichever matrix is smaller.
"""

import numpy as np

from neuralobj.trainers.system import System
from neuralobj.trainers.wide_system import WideSystem
from neuralobj.validation import Array


class Posterior:
    """For a system that has all its rows, and a decay above 0 for every weight."""

    def __init__(self, system: System) -> None:
        self.system = system
        self._decay = np.maximum(system.decay, least_decay(system))
        if isinstance(system, WideSystem):
            # With K = J / √decay, (KᵀK + I)⁻¹ = I − Kᵀ (KKᵀ + I)⁻¹ K, and KKᵀ is rows × rows.
            self._scaled = system.jacobian / np.sqrt(self._decay)
            self._root = inverse_root(self._scaled @ self._scaled.T + np.eye(len(self._scaled)))
        else:
            self._root = inverse_root(system.jtj + np.diag(self._decay))

    def effective_weights(self) -> float:
        """How many weights the data fix, and not the decay: Σ λ / (λ + decay) over JᵀJ's λ."""
        # The trace of a matrix is the sum of its eigenvalues, so they need not be found.
        inverse_diagonal = np.einsum("ij,ij->j", self._root, self._root)
        decay = 1.0 if isinstance(self.system, WideSystem) else self._decay
        return max(float(np.sum(1 - decay * inverse_diagonal)), 0.0)

    def draws(self, count: int, random: np.random.Generator) -> Array:
        """(count, n_weights) departures from the weights, with covariance (JᵀJ + decay)⁻¹."""
        normal = random.standard_normal((count, self.system.n_weights))
        if not isinstance(self.system, WideSystem):
            return normal @ self._root
        # Draw from the prior, and take back what noisy rows would have revealed of the draw.
        seen = normal @ self._scaled.T + random.standard_normal((count, len(self._scaled)))
        return (normal - seen @ self._root.T @ self._root @ self._scaled) / np.sqrt(self._decay)


def least_decay(system: System) -> float:
    """Below this, rounding could make JᵀJ + decay indefinite."""
    return 1e-12 * float(system.diagonal.max())


def inverse_root(matrix: Array) -> Array:
    """The lower triangular R with RᵀR = matrix⁻¹.

    numpy cannot invert a triangle as a triangle. Halving turns the work into matrix products,
    which is several times faster than its general inverse.
    """
    half = len(matrix) // 2
    if half < 24:
        return np.linalg.inv(np.linalg.cholesky(matrix))
    root = np.zeros_like(matrix)
    root[:half, :half] = top = inverse_root(matrix[:half, :half])
    side = matrix[half:, :half] @ top.T
    root[half:, half:] = bottom = inverse_root(matrix[half:, half:] - side @ side.T)
    root[half:, :half] = -bottom @ (side @ top)
    return root

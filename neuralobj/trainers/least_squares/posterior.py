"""How sure the data make us of the weights.

Around a minimum, plausible weights form a Gaussian with covariance  noise² × (JᵀJ + decay)⁻¹.
Bayesian regularisation needs its trace, and prediction intervals need draws from it. Both come
from the inverse of a Cholesky factor, of whichever matrix is smaller.
"""

import numpy as np

from neuralobj.validation import Array


class Posterior:
    """From the matrix JᵀJ + decay. The decay must be above 0 for every weight."""

    def __init__(self, matrix: Array, decay: float | Array) -> None:
        self._root, self._decay = inverse_root(matrix), decay

    def effective_weights(self) -> float:
        """How many weights the data fix, and not the decay: Σ λ / (λ + decay) over JᵀJ's λ."""
        # The trace of a matrix is the sum of its eigenvalues, so they need not be found.
        inverse_diagonal = np.einsum("ij,ij->j", self._root, self._root)
        return max(float(np.sum(1 - self._decay * inverse_diagonal)), 0.0)

    def draws(self, count: int, random: np.random.Generator) -> Array:
        """(count, n_weights) departures from the weights, with covariance (JᵀJ + decay)⁻¹."""
        return random.standard_normal((count, len(self._root))) @ self._root


class WidePosterior(Posterior):
    """From J itself. With K = J / √decay,  (KᵀK + I)⁻¹ = I − Kᵀ (KKᵀ + I)⁻¹ K."""

    def __init__(self, jacobian: Array, decay: Array) -> None:
        self._prior = 1 / np.sqrt(decay)
        self._scaled = jacobian * self._prior
        super().__init__(self._scaled @ self._scaled.T + np.eye(len(jacobian)), 1.0)

    def draws(self, count: int, random: np.random.Generator) -> Array:
        # Draw from the prior, and take back what noisy rows would have revealed of the draw.
        normal = random.standard_normal((count, len(self._prior)))
        seen = normal @ self._scaled.T + random.standard_normal((count, len(self._scaled)))
        return (normal - seen @ self._root.T @ self._root @ self._scaled) * self._prior


def inverse_root(matrix: Array) -> Array:
    """The lower triangular R with RᵀR = matrix⁻¹."""
    return _inverse_triangle(np.linalg.cholesky(matrix))


def _inverse_triangle(lower: Array) -> Array:
    """numpy has only a general inverse. Halving turns the work into faster matrix products."""
    half = len(lower) // 2
    if half < 24:
        return np.linalg.inv(lower)
    inverse = np.zeros_like(lower)
    inverse[:half, :half] = top = _inverse_triangle(lower[:half, :half])
    inverse[half:, half:] = bottom = _inverse_triangle(lower[half:, half:])
    inverse[half:, :half] = -bottom @ (lower[half:, :half] @ top)
    return inverse

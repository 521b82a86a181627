"""What the two forms of Levenberg-Marquardt's equations share. The plain form is `System`.

Weight decay acts as one more row of J for each weight, which turns the equations into

    (JᵀJ + decay + μI) delta = −(Jᵀe + decay × w)

These are plain sums where the objective is a mean, so the objective's weight decay is multiplied
by its divisor. Like the objective, JᵀJ and Jᵀe are divided by its `unit`.
"""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from neuralobj.network import Network
from neuralobj.runs.memory import require_memory
from neuralobj.runs.model_checks import require_plain_gradient
from neuralobj.runs.objective import Objective
from neuralobj.trainers.least_squares.posterior import Posterior
from neuralobj.validation import Array

_JACOBIAN_NUMBERS = 2**18  # in one block of rows: 2 MB, which stays in the cache

Linearise = Callable[[Objective], Iterator[tuple[Array, Array]]]


class Equations:
    """For a hook, `curvature`, `gradient` and `diagonal` are the equations undamped."""

    jtj: Array
    jte: Array

    def __init__(self, objective: Objective, max_memory: float, linearise: Linearise) -> None:
        require_plain_gradient(objective.network)
        self.objective, self.max_memory = objective, max_memory
        self._linearise, self._start = linearise, objective.network.weights.copy()
        self.n_weights = objective.network.n_weights
        self.weights = objective.mask(objective.network.weights)
        self.decay: Array = np.zeros(self.n_weights)
        if objective.decay is not None:
            self.decay += objective.decay * objective.divisor
        if objective.frozen is not None:
            self.decay[objective.frozen] = 1.0  # its equation reads 1 × delta = 0
        self.damping_shares = 1 / np.square(objective.network.typical_sizes)  # 1 in a neuron
        self.check_memory()
        objective.count("jacobian", forward_passes=2)
        self.clear()

    def clear(self) -> None:
        """Start with no rows."""
        raise NotImplementedError

    def add(self, jacobian: Array, errors: Array) -> None:
        """Take in some rows of J, and their errors."""
        raise NotImplementedError

    def solve(self, damping: float | Array, right_side: Array | None = None) -> Array:
        """(curvature + damping)⁻¹ × the right side, which by default is −gradient: the delta.

        The damping is one number, or one per weight; see `per_weight`.
        """
        raise NotImplementedError

    def finish(self) -> None:
        """After the last row: bring in the unit and the decay."""
        if self.objective.unit != 1:
            self.jtj /= self.objective.unit
            self.jte /= self.objective.unit
        if np.count_nonzero(self.decay):
            self.jtj.flat[:: self.n_weights + 1] += self.decay
            self.jte += self.decay * self.weights

    @property
    def jacobian(self) -> Array:
        """All of J, as it went into the sums. The plain form must build it again."""
        return self._rows[0]

    @property
    def errors(self) -> Array:
        """All of e, likewise."""
        return self._rows[1]

    @cached_property
    def _rows(self) -> tuple[Array, Array]:
        height = len(self.objective.rows) * self.objective.network.n_outputs
        what = f"the {height} × {self.n_weights} Jacobian"
        require_memory(2 * height * self.n_weights, what, self.max_memory)
        self.objective.count("jacobian", forward_passes=2)
        blocks = self._linearise(self.objective)  # which are worked out only as they are read
        return self._joined(self.objective.passes.trying(self._start, list, blocks))

    def _joined(self, blocks: list[Any]) -> tuple[Array, Array]:
        jacobian, errors = (
            parts[0] if len(parts) == 1 else np.concatenate(parts)
            for parts in zip(*blocks, strict=True)
        )
        root = math.sqrt(self.objective.unit)
        return (jacobian, errors) if root == 1 else (jacobian / root, errors / root)

    @property
    def gradient(self) -> Array:
        """Jᵀe + decay × w"""
        return self.jte.copy()

    @property
    def curvature(self) -> Array:
        """JᵀJ + decay, as a new matrix."""
        return self.jtj.copy()

    @property
    def diagonal(self) -> Array:
        """The diagonal of `curvature`."""
        return self.jtj.diagonal().copy()

    @property
    def damping_scales(self) -> Array:
        """For each weight that is not frozen, the damping that would equal its own curvature."""
        return self._free(self.diagonal / self.damping_shares)

    def _free(self, values: Array) -> Array:
        frozen = self.objective.frozen
        return values if frozen is None else values[~frozen]

    def predicted_fall(self, delta: Array) -> float:
        """How far `objective.value` would fall if the errors were linear in the weights."""
        # |e|² − |e + J delta|² = −2 deltaᵀJᵀe − |J delta|², and likewise for the decay
        return (-2 * float(self.jte.dot(delta)) - self.bend(delta)) / self.objective.divisor

    def bend(self, delta: Array) -> float:
        """deltaᵀ (JᵀJ + decay) delta"""
        return float(self.jtj.dot(delta).dot(delta))

    @property
    def least_decay(self) -> float:
        """Below this, rounding could make JᵀJ + decay indefinite."""
        return 1e-12 * float(self._free(self.diagonal).max(initial=0))

    def posterior(self) -> Posterior:
        """The inverse of `curvature`, as a spread of plausible weights."""
        decay = np.maximum(self.decay, self.least_decay)
        return Posterior(plus_diagonal(self.jtj, decay - self.decay), decay)

    def per_weight(self, damping: float | Array) -> Array:
        """The diagonal of μI. One μ charges for each change as a share of that weight's size.

        With no damping at all, rounding would hide most singular matrices from the solver, which
        would return noise. So that case is looked into here.
        """
        if isinstance(damping, float) and damping:
            return damping * self.damping_shares
        if not np.count_nonzero(damping):
            scale = np.sqrt(self.diagonal)
            rank = np.linalg.matrix_rank(self.jtj / np.outer(scale, scale)) if scale.all() else 0
            if rank < self.n_weights:
                raise np.linalg.LinAlgError("JᵀJ is singular")
        return np.asarray(damping) if np.ndim(damping) else damping * self.damping_shares

    def check_memory(self) -> None:
        size = self.n_weights
        # JᵀJ, JᵀJ + μI, and the solver's copy
        require_memory(3 * size**2, f"solving with the {size} × {size} J'J", self.max_memory)


def plus_diagonal(matrix: Array, diagonal: float | Array) -> Array:
    """A symmetric matrix + diagonal × I, without building I."""
    total = matrix.copy()
    total.ravel()[:: len(total) + 1] += diagonal
    return total.T  # the same matrix, in the order that the solver reads fastest


def rows_per_jacobian(network: Network) -> int:
    """Enough rows of J to keep the matrix product busy: at least 1024."""
    return max(1, max(_JACOBIAN_NUMBERS // network.n_weights, 1024) // network.n_outputs)

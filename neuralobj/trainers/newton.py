"""Newton's method: step to the bottom of the quadratic that matches the objective here.

    H direction = −gradient

H is the exact Hessian. Near a minimum each step doubles the correct digits. Elsewhere H usually
curves downwards in some directions, and the plain step would head for a saddle, so it is repaired.
An epoch costs several of Levenberg-Marquardt's. Choose it to study curvature.
"""

from typing import ClassVar

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.memory import memory_limit
from neuralobj.trainers.descent.hessian import objective_hessian, require_hessian_memory
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.validation import Array


@attrs.define(kw_only=True, slots=False, eq=False)
class Newton(GradientDescent):
    """`history["repaired"]` is 1 in the epochs whose Hessian was not positive definite."""

    max_memory: float = memory_limit()

    direction_is_step: ClassVar[bool] = True

    def reset(self, network: Network) -> None:
        require_hessian_memory(network, self.max_memory)
        self.record(repaired=False)

    def direction(self, gradient: Array) -> Array:
        frozen = self.objective.frozen
        free = np.ones(gradient.size, dtype=bool) if frozen is None else ~frozen
        hessian = objective_hessian(self.objective)[np.ix_(free, free)]
        curvatures, axes = np.linalg.eigh(np.nan_to_num(hessian))

        is_definite = curvatures[0] > 1e-14 * curvatures[-1]
        self.record(repaired=not is_definite)
        if not is_definite:
            # Turn the downward curves upwards, and keep flat ones from giving an endless step.
            curvatures = np.abs(curvatures) + 0.1 * np.linalg.norm(gradient)
            self.remark("The Hessian was not always positive definite, and had to be repaired.")

        direction = np.zeros_like(gradient)
        direction[free] = -axes @ (axes.T @ gradient[free] / curvatures)
        return direction

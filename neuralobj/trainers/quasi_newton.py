"""Quasi-Newton: learn the inverse Hessian from the gradients seen so far.

    direction = −B gradient

After each step δ, which changed the gradient by y, B is corrected so that B y = δ. DFP and BFGS
are two ways to do that. An epoch costs weights² time and memory on top of its passes over the
rows. Choose it for up to a few thousand weights, where the loss does not suit Levenberg-Marquardt.
"""

from collections.abc import Callable
from typing import ClassVar

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.memory import memory_limit, require_memory
from neuralobj.trainers.descent.secant import Secants, first_direction
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.validation import Array, look_up

UpdateRule = Callable[[Array, Array, Array], Array]


def dfp(inverse: Array, step: Array, change: Array) -> Array:
    # B + δδᵀ / δᵀy − (By)(By)ᵀ / yᵀBy
    image = inverse @ change
    left = np.column_stack([step / (step @ change), -image / (change @ image)])
    return inverse + left @ np.array([step, image])


def bfgs(inverse: Array, step: Array, change: Array) -> Array:
    # B + (1 + yᵀBy / δᵀy) δδᵀ / δᵀy − (δ (By)ᵀ + (By) δᵀ) / δᵀy
    image, overlap = inverse @ change, step @ change
    left = np.column_stack([(1 + change @ image / overlap) * step - image, -step]) / overlap
    return inverse + left @ np.array([step, image])


def _as_rule(rule: str | UpdateRule) -> UpdateRule:
    return rule if callable(rule) else look_up(rule, {"bfgs": bfgs, "dfp": dfp}, "rule")


@attrs.define(kw_only=True, slots=False, eq=False)
class QuasiNewton(GradientDescent):
    """`rule` is "bfgs", "dfp", or a function like them; `max_memory` is in bytes."""

    rule: UpdateRule = attrs.field(default=bfgs, converter=_as_rule)
    max_memory: float = memory_limit()

    direction_is_step: ClassVar[bool] = True
    wolfe_flatness: ClassVar[float] = 0.5  # DFP recovers badly from rough searches

    def reset(self, network: Network) -> None:
        size = network.n_weights
        require_memory(3 * size**2, f"updating a {size} × {size} matrix", self.max_memory)
        self.secants = Secants()
        self.restart()

    def restart(self) -> None:
        self.inverse_hessian: Array | None = None

    def direction(self, gradient: Array) -> Array:
        if pair := self.secants.observe(self.objective.network.weights, gradient):
            known = np.eye(gradient.size) if self.inverse_hessian is None else self.inverse_hessian
            self.inverse_hessian = self.rule(known, *pair)
        if self.inverse_hessian is None:
            return first_direction(gradient)
        return -(self.inverse_hessian @ gradient)

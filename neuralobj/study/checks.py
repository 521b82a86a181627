"""Compare derivatives with finite differences. A falling loss proves little; these prove a lot.

    derivative ≈ (f(w + h) − f(w − h)) / 2h

Each check returns a report that is true if all is well, and that prints the worst weight. At a
kink, such as a ReLU's net input of exactly 0, there is no derivative to agree with.
"""

from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.hessian import objective_hessian, require_hessian_memory
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.trainers.memory import MAX_MEMORY
from neuralobj.trainers.objective import Objective
from neuralobj.validation import Array, as_rows

_STEP = 1e-6


@attrs.frozen(eq=False, repr=False)
class DerivativeCheck:
    """`computed` and `estimated` have one weight per column. `error` is relative to the largest."""

    what: str
    computed: Array
    estimated: Array
    weight_names: list[str]
    tolerance: float

    @property
    def errors(self) -> Array:
        size = max(float(np.abs(self.estimated).max()), 1e-3)
        return np.nan_to_num(np.abs(self.computed - self.estimated) / size, nan=np.inf)

    @property
    def error(self) -> float:
        return float(self.errors.max())

    @property
    def worst_weight(self) -> int:
        return int(self.errors.argmax()) % len(self.weight_names)

    def __bool__(self) -> bool:
        return self.error <= self.tolerance

    def __repr__(self) -> str:
        if self:
            return f"The {self.what} matches finite differences, to {self.error:.1e}."
        worst, weight = self.errors.argmax(), self.worst_weight
        wrong = (np.atleast_2d(self.errors) > self.tolerance).any(axis=0).sum()
        return (
            f"The {self.what} is wrong for {wrong} of {len(self.weight_names)} weights. The worst "
            f"is weight {weight} ({self.weight_names[weight]}): {self.computed.flat[worst]:.6g} "
            f"where finite differences give {self.estimated.flat[worst]:.6g}."
        )


def check_gradient(
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    loss: str | Loss = "mse",
    *,
    weight_decay: float = 0.0,
    row_weights: ArrayLike | None = None,
    tolerance: float = 1e-5,
) -> DerivativeCheck:
    """Check backpropagation, and with it each activation's and the loss's `derivative`."""
    objective = _objective(network, inputs, targets, loss, weight_decay, row_weights)
    estimated = _differences(objective.value, network.weights)
    names = network.weight_names()
    return DerivativeCheck("gradient", objective.gradient(), estimated, names, tolerance)


def check_jacobian(
    network: Network,
    inputs: ArrayLike,
    trainer: LevenbergMarquardt | None = None,
    *,
    tolerance: float = 1e-5,
) -> DerivativeCheck:
    """Check `build_jacobian`: the plain one, or that of the trainer given."""
    trainer, twin = trainer or LevenbergMarquardt(), network.copy()
    if not isinstance(trainer, LevenbergMarquardt):
        raise TypeError("trainer must be a LevenbergMarquardt; a Jacobian needs no targets")
    rows = as_rows(inputs, "inputs", network.n_inputs)
    computed = trainer.build_jacobian(twin, rows)

    def outputs(weights: Array) -> Array:
        twin.weights = weights
        twin.forward(rows)
        return trainer.loss.reading(twin.layers[-1]).ravel()

    estimated = _differences(outputs, network.weights)
    return DerivativeCheck("Jacobian", computed, estimated, network.weight_names(), tolerance)


def check_hessian(
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    loss: str | Loss = "mse",
    *,
    weight_decay: float = 0.0,
    row_weights: ArrayLike | None = None,
    tolerance: float = 1e-5,
) -> DerivativeCheck:
    """Check the exact Hessian against differences of the gradient, so check that first."""
    objective = _objective(network, inputs, targets, loss, weight_decay, row_weights)
    require_hessian_memory(network, MAX_MEMORY)
    computed = objective_hessian(objective)
    estimated = _differences(objective.gradient, network.weights)
    return DerivativeCheck("Hessian", computed, estimated, network.weight_names(), tolerance)


def _objective(
    network: Network, inputs: Any, targets: Any, loss: Any, weight_decay: float, row_weights: Any
) -> Objective:
    trainer = Backpropagation(loss=loss, weight_decay=weight_decay)
    return trainer.objective_for(network, inputs, targets, row_weights)


def _differences(function: Callable[[Array], Any], weights: Array) -> Array:
    columns = []
    for index in range(len(weights)):
        nudge = np.zeros_like(weights)
        nudge[index] = _STEP
        columns.append((function(weights + nudge) - function(weights - nudge)) / (2 * _STEP))
    return np.stack(columns, axis=-1)

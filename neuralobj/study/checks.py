"""Compare derivatives with finite differences. A falling loss proves little; these prove a lot.

    derivative ≈ (f(w + h) − f(w − h)) / 2h

Each check returns a report that is true if all is well, and that prints the worst weight. At a
kink, such as a ReLU's net input of exactly 0, there is no derivative to agree with.
"""

import attrs
import numpy as np
from numpy.typing import ArrayLike

from neuralobj.differences import differences
from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.runs.memory import MAX_MEMORY
from neuralobj.runs.model_checks import require_plain_gradient
from neuralobj.runs.objective import Objective
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.descent.hessian import objective_hessian, require_hessian_memory
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array, as_rows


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
    loss: str | Loss | None = None,
    *,
    trainer: Trainer | None = None,
    weight_decay: float = 0.0,
    row_weights: ArrayLike | None = None,
    tolerance: float = 1e-5,
) -> DerivativeCheck:
    """Check the backward pass, and with it each activation's and the loss's `derivative`.

    Given a trainer, it checks that trainer's own `backpropagate`, with its loss and weight decay.
    """
    if trainer is None:
        trainer = Trainer(loss="mse" if loss is None else loss, weight_decay=weight_decay)
    elif loss is not None or weight_decay:
        raise ValueError("a trainer has its own loss and weight_decay: set them there")
    objective = trainer.objective_for(network, inputs, targets, row_weights)
    estimated = differences(objective.value, network.weights, network.nudges)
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
    rows = np.asarray(as_rows(inputs, "inputs", network.n_inputs), float)
    require_plain_gradient(network)
    computed = trainer.build_jacobian(twin, rows)

    def outputs(weights: Array) -> Array:
        twin.weights = weights
        outputs = twin.forward(rows)
        return (twin.layers[-1].net_input if trainer.loss.reads_net_input else outputs).ravel()

    estimated = differences(outputs, network.weights, network.nudges)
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
    """Check the Hessian against differences of the gradient, so check that first."""
    objective = Objective(
        network, inputs, targets, loss, weight_decay=weight_decay, row_weights=row_weights
    )
    require_hessian_memory(network, MAX_MEMORY)
    computed = objective_hessian(objective)
    estimated = differences(objective.gradient, network.weights, network.nudges)
    return DerivativeCheck("Hessian", computed, estimated, network.weight_names(), tolerance)

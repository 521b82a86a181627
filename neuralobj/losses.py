"""A loss scores each output against its target; training minimises the mean score.

To add one, subclass `Loss` and write `value` and `derivative`, element by element. Add
`curvature` to train it with Levenberg-Marquardt, and `second_derivative` for an exact Hessian.
"""

import math

import attrs
import numpy as np

from neuralobj.activations import Activation, AtNetInput, log_softmax, logistic, softplus
from neuralobj.overrides import overrides
from neuralobj.validation import Array, look_up, positive


class Loss:
    """How bad an output is, given its target. A subclass defines `value` and `derivative`.

    Levenberg-Marquardt also needs `curvature`, and Newton `second_derivative`.
    """

    # The cross-entropies take in the output activation and read the net input in place of the
    # output. A probability that has rounded to 0 cannot say how wrong it is; its net input can.
    reads_net_input = False
    output_activation = "linear"  # the one that suits it, which `fit` uses
    is_robust = False  # outliers pull little, so they must not set the targets' scale either

    @property
    def is_squared_error(self) -> bool:
        """Whether Levenberg-Marquardt can take the errors as they are."""
        return False

    def value(self, output: Array, target: Array) -> Array:
        raise NotImplementedError(f"{self} must define value(output, target)")

    def derivative(self, output: Array, target: Array) -> Array:
        raise NotImplementedError(f"{self} must define derivative(output, target)")

    def second_derivative(self, output: Array, target: Array) -> Array:
        raise NotImplementedError(
            f"the exact Hessian needs {self} to define second_derivative(output, target)"
        )

    def curvature(self, output: Array, target: Array) -> Array:
        """The second derivative of a parabola that stands in for the loss. Never negative.

        For a likelihood it is the expected second derivative. For a function of the error e it
        is derivative / e, which puts the bottom of the parabola at the target.
        """
        raise NotImplementedError(
            f"Levenberg-Marquardt needs {self} to define curvature(output, target); "
            "LBFGS can train without it"
        )

    def decoupled(self, jacobian: Array, output: Array) -> Array:
        """Rows of J for which `curvature`, one number per output, is the whole curvature."""
        return jacobian

    def terms_per_row(self, n_outputs: int) -> int:
        """What one row adds to the divisor of the mean."""
        return n_outputs

    def check(self, activation: Activation, targets: Array) -> None:
        """Refuse an output activation or targets for which this loss means nothing."""

    def marked(self, error: Array) -> Array:
        """A derivative for whatever this loss reads, as `Network.backward` takes it."""
        error = np.asarray(error)
        return error.view(AtNetInput) if self.reads_net_input else error

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class MeanSquaredError(Loss):
    """e²"""

    @property
    def is_squared_error(self) -> bool:
        methods = ("value", "derivative", "second_derivative", "curvature", "decoupled")
        return not any(overrides(self, method) for method in methods)

    def value(self, output: Array, target: Array) -> Array:
        return (output - target) ** 2

    def derivative(self, output: Array, target: Array) -> Array:
        return 2.0 * (output - target)

    def second_derivative(self, output: Array, target: Array) -> Array:
        return np.full_like(output, 2.0)

    def curvature(self, output: Array, target: Array) -> Array:
        return self.second_derivative(output, target)


class MeanAbsoluteError(Loss):
    """abs(e)"""

    is_robust = True

    def value(self, output: Array, target: Array) -> Array:
        return np.abs(output - target)

    def derivative(self, output: Array, target: Array) -> Array:
        return np.sign(output - target)

    def second_derivative(self, output: Array, target: Array) -> Array:
        return np.zeros_like(output)

    def curvature(self, output: Array, target: Array) -> Array:
        return 1 / np.maximum(np.abs(output - target), 1e-9)


@attrs.frozen(slots=False)
class Huber(Loss):
    """e²/2 for errors up to `threshold`, and a straight line beyond, so outliers pull less."""

    threshold: float = attrs.field(default=1.0, validator=positive)
    is_robust = True

    def value(self, output: Array, target: Array) -> Array:
        size = np.abs(output - target)
        inside = np.minimum(size, self.threshold)
        return inside * (size - inside / 2)

    def derivative(self, output: Array, target: Array) -> Array:
        return np.clip(output - target, -self.threshold, self.threshold)

    def second_derivative(self, output: Array, target: Array) -> Array:
        return (np.abs(output - target) <= self.threshold).astype(float)

    def curvature(self, output: Array, target: Array) -> Array:
        return self.threshold / np.maximum(np.abs(output - target), self.threshold)


class LogCosh(Loss):
    """log cosh(e): a square for small errors, and a straight line for large ones."""

    is_robust = True

    def value(self, output: Array, target: Array) -> Array:
        size = np.abs(output - target)
        return size + np.log1p(np.expm1(-2 * size) / 2)  # cosh itself would overflow

    def derivative(self, output: Array, target: Array) -> Array:
        return np.tanh(output - target)

    def second_derivative(self, output: Array, target: Array) -> Array:
        return 1 - np.tanh(output - target) ** 2

    def curvature(self, output: Array, target: Array) -> Array:
        size = np.maximum(np.abs(output - target), 1e-9)
        return np.tanh(size) / size


class Poisson(Loss):
    """For counts: a − t + t log(t / a), half the deviance, which is 0 at a perfect fit."""

    output_activation = "softplus"

    def value(self, output: Array, target: Array) -> Array:
        return output - target + target * np.log(_above_zero(target) / _above_zero(output))

    def derivative(self, output: Array, target: Array) -> Array:
        return 1 - target / _above_zero(output)

    def second_derivative(self, output: Array, target: Array) -> Array:
        return target / _above_zero(output) ** 2

    def curvature(self, output: Array, target: Array) -> Array:
        return 1 / _above_zero(output)

    def check(self, activation: Activation, targets: Array) -> None:
        is_positive = activation.bounds[0] >= 0 and activation.value(_probe(targets)).min() > 0
        _require_activation(self, activation, is_positive)
        _require_range(self, targets, 0, math.inf)


class BinaryCrossEntropy(Loss):
    """−t log a − (1 − t) log(1 − a) for a logistic output a, written in its net input."""

    reads_net_input = True
    output_activation = "logistic"

    def value(self, net_input: Array, target: Array) -> Array:
        return target * softplus(-net_input) + (1 - target) * softplus(net_input)

    def derivative(self, net_input: Array, target: Array) -> Array:
        return logistic(net_input) - target

    def curvature(self, net_input: Array, target: Array) -> Array:
        return logistic(net_input) * logistic(-net_input)

    def check(self, activation: Activation, targets: Array) -> None:
        probe = _probe(targets)
        _require_activation(self, activation, np.allclose(activation.value(probe), logistic(probe)))
        _require_range(self, targets, 0, 1)


class CrossEntropy(Loss):
    """−Σ t log a for softmax outputs a, written in their net inputs. A mean over rows only."""

    reads_net_input = True
    output_activation = "softmax"

    def value(self, net_input: Array, target: Array) -> Array:
        return -target * log_softmax(net_input)

    def derivative(self, net_input: Array, target: Array) -> Array:
        return np.exp(log_softmax(net_input)) - target

    def curvature(self, net_input: Array, target: Array) -> Array:
        """The diagonal part of diag(a) − aaᵀ; `decoupled` supplies the rest."""
        return np.exp(log_softmax(net_input))

    def decoupled(self, jacobian: Array, net_input: Array) -> Array:
        """Subtracting from each output's row of J their mean under a leaves only diag(a)."""
        by_output = jacobian.reshape(*net_input.shape, -1)
        mean = np.einsum("ro,row->rw", np.exp(log_softmax(net_input)), by_output)
        return (by_output - mean[:, np.newaxis]).reshape(jacobian.shape)

    def terms_per_row(self, n_outputs: int) -> int:
        return 1

    def check(self, activation: Activation, targets: Array) -> None:
        probe = _probe(targets)
        is_softmax = np.allclose(activation.value(probe), np.exp(log_softmax(probe)))
        _require_activation(self, activation, is_softmax)
        _require_range(self, targets, 0, 1)
        wrong = np.flatnonzero(np.abs(targets.sum(axis=1) - 1) > 1e-5)
        if wrong.size:
            raise ValueError(
                f"{self} needs each row of targets to sum to 1, but row {wrong[0]} sums to "
                f"{targets[wrong[0]].sum():g}: put a 1 in the column of the row's class"
            )


def _above_zero(x: Array) -> Array:
    return np.maximum(x, 1e-150)


def _probe(targets: Array) -> Array:
    """Net inputs on which to see what an activation does."""
    return np.linspace(-5, 5, 4 * targets.shape[1]).reshape(4, -1)


def _require_activation(loss: Loss, activation: Activation, suits: bool) -> None:
    if not suits:
        raise ValueError(
            f"{loss} makes no sense for {activation} outputs: "
            f"build the network with output_activation={loss.output_activation!r}"
        )


def _require_range(loss: Loss, targets: Array, low: float, high: float) -> None:
    if targets.min() < low or targets.max() > high:
        row, column = np.argwhere((targets < low) | (targets > high))[0]
        raise ValueError(
            f"{loss} needs targets from {low} to {high}, but row {row} holds "
            f"{targets[row, column]}: recode the targets or choose another loss"
        )


LOSSES: dict[str, type[Loss]] = {
    "mse": MeanSquaredError,
    "mae": MeanAbsoluteError,
    "huber": Huber,
    "log_cosh": LogCosh,
    "poisson": Poisson,
    "binary_cross_entropy": BinaryCrossEntropy,
    "cross_entropy": CrossEntropy,
}


def as_loss(loss: str | Loss) -> Loss:
    return loss if isinstance(loss, Loss) else look_up(loss, LOSSES, "loss")()

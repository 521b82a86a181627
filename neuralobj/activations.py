"""Activations turn a neuron's net input n into its output a = f(n).

Each keeps its derivatives beside its value. They are given the output as well as the net input,
because many are cheaper that way: tanh' = 1 − a². To add one, subclass `Activation` and write
`value` and `derivative`; only the exact Hessian uses `second_derivative`.
"""

import math

import attrs
import numpy as np

from neuralobj.validation import Array, fraction, look_up


class AtNetInput(np.ndarray):
    """Marks an error that is a derivative with respect to n already, as a cross-entropy's is."""


class Activation:
    """The function from a neuron's net input to its output.

    A subclass defines `value` and `derivative` and, for Newton, `second_derivative`.
    """

    bounds = (-math.inf, math.inf)  # of the output
    is_elementwise = True  # each output depends on its own net input alone

    def value(self, net_input: Array) -> Array:
        raise NotImplementedError(f"{self} must define value(net_input)")

    def derivative(self, net_input: Array, output: Array) -> Array:
        raise NotImplementedError(f"{self} must define derivative(net_input, output)")

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        raise NotImplementedError(
            f"the exact Hessian needs {self} to define second_derivative(net_input, output)"
        )

    def backward(self, net_input: Array, output: Array, error: Array) -> Array:
        """Turn a derivative with respect to the output into one with respect to the net input."""
        return self.derivative(net_input, output) * error

    def backward_change(self, net_input: Array, output: Array, error: Array, move: Array) -> Array:
        """How `backward` changes when the net input moves by `move` and the error stays."""
        return self.second_derivative(net_input, output) * error * move

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Linear(Activation):
    """n itself."""

    def value(self, net_input: Array) -> Array:
        return net_input

    def derivative(self, net_input: Array, output: Array) -> Array:
        return np.ones_like(output)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return np.zeros_like(output)

    def backward(self, net_input: Array, output: Array, error: Array) -> Array:
        return error


class Tanh(Activation):
    """tanh(n), from −1 to 1."""

    bounds = (-1.0, 1.0)

    def value(self, net_input: Array) -> Array:
        return np.tanh(net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return 1.0 - np.square(output)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return -2 * output * (1 - output * output)


class Logistic(Activation):
    """1 / (1 + exp(−n)), from 0 to 1."""

    bounds = (0.0, 1.0)

    def value(self, net_input: Array) -> Array:
        return logistic(net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return output * (1 - output)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return output * (1 - output) * (1 - 2 * output)


class ReLU(Activation):
    """max(n, 0)"""

    bounds = (0.0, math.inf)

    def value(self, net_input: Array) -> Array:
        return np.maximum(net_input, 0.0)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return (net_input > 0).astype(float)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return np.zeros_like(output)


@attrs.frozen(slots=False)
class LeakyReLU(Activation):
    """n above 0, and slope × n below."""

    slope: float = attrs.field(default=0.01, validator=fraction)

    def value(self, net_input: Array) -> Array:
        return np.maximum(net_input, self.slope * net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return np.where(net_input > 0, 1.0, self.slope)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return np.zeros_like(output)


class ELU(Activation):
    """n above 0, and exp(n) − 1 below."""

    bounds = (-1.0, math.inf)

    def value(self, net_input: Array) -> Array:
        return np.maximum(net_input, 0) + np.expm1(np.minimum(net_input, 0))

    def derivative(self, net_input: Array, output: Array) -> Array:
        return np.minimum(output, 0) + 1

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return np.where(net_input > 0, 0.0, output + 1)


class Softplus(Activation):
    """log(1 + exp(n)): a smooth ReLU."""

    bounds = (0.0, math.inf)

    def value(self, net_input: Array) -> Array:
        return softplus(net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        return logistic(net_input)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return logistic(net_input) * logistic(-net_input)


class Softsign(Activation):
    """n / (1 + abs(n)), from −1 to 1."""

    bounds = (-1.0, 1.0)

    def value(self, net_input: Array) -> Array:
        return net_input / (1 + np.abs(net_input))

    def derivative(self, net_input: Array, output: Array) -> Array:
        return (1 - np.abs(output)) ** 2

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        return -2 * np.sign(output) * (1 - np.abs(output)) ** 3


class Swish(Activation):
    """n × logistic(n)"""

    bounds = (-0.2785, math.inf)

    def value(self, net_input: Array) -> Array:
        return net_input * logistic(net_input)

    def derivative(self, net_input: Array, output: Array) -> Array:
        gate = logistic(net_input)
        return gate + output * (1 - gate)

    def second_derivative(self, net_input: Array, output: Array) -> Array:
        gate = logistic(net_input)
        return gate * (1 - gate) * (2 + net_input * (1 - 2 * gate))


class Softmax(Activation):
    """Outputs that sum to 1. Each depends on every net input, so it has a `backward` of its own."""

    bounds = (0.0, 1.0)
    is_elementwise = False

    def value(self, net_input: Array) -> Array:
        return np.exp(log_softmax(net_input))

    def backward(self, net_input: Array, output: Array, error: Array) -> Array:
        # ∂aᵢ/∂nⱼ = aᵢ (δᵢⱼ − aⱼ)
        return output * (error - _total(output * error))

    def backward_change(self, net_input: Array, output: Array, error: Array, move: Array) -> Array:
        shift = self.backward(net_input, output, move)
        return shift * (error - _total(output * error)) - output * _total(shift * error)


def logistic(x: Array) -> Array:
    return 1 / (1 + np.exp(-np.maximum(x, -700)))  # exp overflows a little above 700


def softplus(x: Array) -> Array:
    """log(1 + eˣ), arranged so that the exponent is never positive."""
    return np.maximum(x, 0) + np.log1p(np.exp(-np.abs(x)))


def log_softmax(x: Array) -> Array:
    shifted = x - np.max(x, axis=-1, keepdims=True)
    return shifted - np.log(_total(np.exp(shifted)))


def _total(x: Array) -> Array:
    return x.sum(axis=-1, keepdims=True)


ACTIVATIONS: dict[str, type[Activation]] = {
    "linear": Linear,
    "tanh": Tanh,
    "logistic": Logistic,
    "relu": ReLU,
    "leaky_relu": LeakyReLU,
    "elu": ELU,
    "softplus": Softplus,
    "softsign": Softsign,
    "swish": Swish,
    "softmax": Softmax,
}


def as_activation(activation: str | Activation) -> Activation:
    if isinstance(activation, Activation):
        return activation
    return look_up(activation, ACTIVATIONS, "activation")()

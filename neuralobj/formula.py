"""Any formula as a network, so that the trainers can fit a curve or descend a test function.

It is one layer with no neurons, whose shared weights are the formula's parameters. No trainer knows
the difference.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.differences import differences
from neuralobj.layer import Layer
from neuralobj.network import Network
from neuralobj.neuron import with_constant_one
from neuralobj.validation import Array, as_numbers, require_count

Function = Callable[[Array, Array], ArrayLike]


class Formula(Network):
    """`Formula(lambda x, w: w[0] * np.exp(-w[1] * x), [1.0, 0.5])` is a decay, with two weights.

    function  takes inputs (rows, n_inputs) and the weights, and returns (rows, n_outputs)
    weights   where training starts. Give each about its true size, or else 0
    jacobian  takes the same, and returns (rows, n_outputs, n_weights); None for differences

    With one output, that axis may be left out of either result. A formula is never scaled.
    """

    def __init__(
        self,
        function: Function,
        weights: ArrayLike,
        n_inputs: int = 1,
        n_outputs: int = 1,
        jacobian: Function | None = None,
    ) -> None:
        if not callable(function) or not (jacobian is None or callable(jacobian)):
            raise TypeError("a formula and its jacobian must be functions of (inputs, weights)")
        start = as_numbers(weights, "weights")
        if start.ndim != 1 or not start.size or not np.isfinite(start).all():
            raise ValueError(f"weights must be a list of finite numbers, not {weights!r}")
        require_count(n_outputs, "n_outputs")
        super().__init__([FormulaLayer(function, jacobian, start, n_inputs, n_outputs)])

    def weight_names(self) -> list[str]:
        return [f"w{index}" for index in range(self.n_weights)]

    def __repr__(self) -> str:
        weights = ", ".join(f"{weight:.6g}" for weight in self.weights[:8])
        return f"{type(self).__name__}(weights=[{weights}{', ...' * (self.n_weights > 8)}])"


class FormulaLayer(Layer):
    def __init__(
        self, function: Function, jacobian: Function | None, start: Array, n_in: int, n_out: int
    ) -> None:
        super().__init__(n_in, 0, "linear", shared=start)
        self.function, self.jacobian, self.n_outputs = function, jacobian, n_out
        self.users_halves = {"the formula": "its jacobian" if jacobian else ""}
        self._start_sizes = np.where(start == 0, 1.0, np.abs(start))

    @property
    def typical_sizes(self) -> Array:
        """The weights may be in any units, and only their starts say which."""
        return self._start_sizes

    @property
    def nudges(self) -> Array:
        """In proportion to each weight, whatever its units; but not vanishing as it passes 0."""
        return 1e-5 * np.maximum(np.abs(self.shared), 1e-3 * self._start_sizes)

    def forward(self, inputs: Array) -> Array:
        self.inputs = with_constant_one(inputs)
        self._slopes: Array | None = None  # ∂output/∂weight, once a backward pass needs them
        self.net_input = self.output = self._outputs(self.shared)
        return self.output

    def backward(self, error: Array) -> Array:
        self.sensibility = error
        return np.full_like(self.inputs[..., :-1], np.nan)  # there is no layer below

    def gradient(self) -> Array:
        return np.zeros_like(self.weights)  # of no neurons

    def shared_gradients(self) -> Array:
        if self._slopes is None and self.jacobian is not None:
            self._slopes = self._call("jacobian", self.jacobian, self.shared, self.n_weights)
        elif self._slopes is None:
            self._slopes = differences(self._outputs, self.shared, self.nudges)
        return np.einsum("...o,...ow->...w", self.sensibility, self._slopes)

    def _outputs(self, weights: Array) -> Array:
        return self._call("function", self.function, weights)

    def _call(self, name: str, function: Function, weights: Array, *last_axis: int) -> Array:
        """The user's function sees rows always, and copies, which it is free to change."""
        rows = np.atleast_2d(self.inputs)[:, :-1].copy()
        result = np.array(as_numbers(function(rows, weights.copy()), f"the {name}'s result"), float)
        shape = (len(rows), self.n_outputs, *last_axis)
        if [n for n in result.shape if n != 1] != [n for n in shape if n != 1]:
            raise ValueError(
                f"the formula's {name} returned shape {result.shape} for inputs of shape "
                f"{rows.shape}, but {shape} is needed: x[:, 0] is the first input of each row"
            )
        return result.reshape(self.inputs.shape[:-1] + shape[1:])

    def _no_pass(self) -> dict[str, Array]:
        return {**super()._no_pass(), "_slopes": np.array(np.nan)}

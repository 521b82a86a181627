"""What a trainer minimises: the mean loss over the rows, plus weight decay.

    F(w) = Σ row weight × loss / (divisor × unit)  +  Σ decay × w²

`divisor` counts the terms of the sum. `unit` is 1 unless the network scales its targets; then it is
the loss of an error of one scale, so that F is as large as it would be on standardised targets.

A trial leaves the network as it found it. The last one is remembered, because the accepted trial
is the next epoch's start.
"""

import copy
import math
from collections.abc import Callable
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.losses import Loss, as_loss
from neuralobj.network import Network
from neuralobj.runs.history import Evaluations
from neuralobj.runs.model_checks import require_readable
from neuralobj.runs.passes import Passes
from neuralobj.runs.rows import Block, checked_rows
from neuralobj.runs.units import loss_unit
from neuralobj.validation import Array, all_finite


@attrs.define
class _Measurement:
    of: Any = None  # what `Passes.identity` was
    loss: float = 0.0
    shown_loss: float = 0.0
    loss_gradient: Any = None


class Objective:
    """Wherever `weights` is left out, the network's own are meant."""

    def __init__(
        self,
        network: Network,
        inputs: ArrayLike,
        targets: ArrayLike,
        loss: str | Loss = "mse",
        *,
        weight_decay: float = 0.0,
        row_weights: ArrayLike | None = None,
        frozen: ArrayLike | None = None,
        backpropagate: Callable[[Network, Array], None] | None = None,
    ) -> None:
        if not 0 <= weight_decay < math.inf:
            raise ValueError(f"weight_decay must be a number of 0 or more, not {weight_decay!r}")
        self.network, self.loss = network, as_loss(loss)
        self.rows = checked_rows(network, self.loss, inputs, targets, row_weights)
        require_readable(network, self.loss, self.rows)
        self.is_squared_error = self.loss.is_squared_error
        self.divisor = self.rows.total_weight * self.loss.terms_per_row(network.n_outputs)
        self.unit = loss_unit(self.loss, network.target_scaler)
        self.decay = weight_decay * ~network.is_bias if weight_decay else None  # one per weight
        self.frozen = _checked_mask(frozen, network.n_weights)
        self.target_scale: Array | None = None
        self.target_weights: Array | None = None  # see `weigh_targets`
        self.evaluations = Evaluations()
        self.passes = Passes(network)
        self._backpropagate, self._rows_per_block = backpropagate, network.rows_per_block
        self._last = _Measurement()
        self._share_of_rows: float = 1

    def value(self, weights: Array | None = None) -> float:
        weights = self.network.weights if weights is None else weights
        return self._value(self._measure(weights), weights)

    def gradient(self, weights: Array | None = None) -> Array:
        """The derivative of `value` for each weight; 0 for frozen ones."""
        return self.value_and_gradient(weights)[1]

    def value_and_gradient(self, weights: Array | None = None) -> tuple[float, Array]:
        """Both from one pass over the rows."""
        weights = self.network.weights if weights is None else weights
        measurement = self._measure(weights, with_gradient=True)
        gradient = self._add_decay(measurement.loss_gradient.copy(), weights)
        return self._value(measurement, weights), gradient

    def trial(self, weights: Array) -> float:
        """`value` at weights that may be accepted; infinite if they are not finite.

        It finds the gradient in the same pass, which the history will then want.
        """
        if not all_finite(weights):
            return math.inf
        return self._value(self._measure(weights, with_gradient=self._share_of_rows == 1), weights)

    def errors(self, weights: Array | None = None) -> Array:
        """Output − target, ordered and weighted as J's rows are under a squared error."""
        self.count("loss")
        return self.passes.trying(
            self.network.weights if weights is None else weights, self._errors
        )

    def on_rows(self, places: ArrayLike | None) -> Objective:
        """The same objective, as a mean over only these of the rows; None for all."""
        if places is None:
            return self
        part = copy.copy(self)
        part.rows, part._last = self.rows.chosen(places), _Measurement()
        part.divisor = self.divisor * part.rows.total_weight / self.rows.total_weight
        part._share_of_rows = self._share_of_rows * len(part.rows) / len(self.rows)
        return part

    def weigh_targets(self, weights: Array) -> None:
        """Multiply each target's loss by its weight, in all but the history."""
        self.target_weights, self._last = weights, _Measurement()

    def weights_of(self, block: Block) -> Array | None:
        """How much each of the block's terms counts; None if they all count once."""
        if self.target_weights is None:
            return block.weights
        return self.target_weights * (1.0 if block.weights is None else block.weights)

    def count(self, kind: str, forward_passes: int = 1) -> None:
        """Enter a pass in `evaluations`. Its rows then do not count as other passes too."""
        setattr(self.evaluations, kind, getattr(self.evaluations, kind) + self._share_of_rows)
        self.network.tally.rows -= forward_passes * len(self.rows)

    def mean_loss(self) -> float:
        """Without the penalty, and in the targets' units."""
        return self._measure(self.network.weights).loss

    def shown_loss(self) -> float:
        """The mean loss for the history: in the caller's units, if there is a `target_scale`."""
        measurement = self._measure(self.network.weights)
        return measurement.shown_loss if self._shows_another_loss else measurement.loss

    @property
    def _shows_another_loss(self) -> bool:
        return self.target_scale is not None or self.target_weights is not None

    def reading(self, outputs: Array) -> Array:
        """What the loss reads from the forward pass that has just given these outputs."""
        return self.network.layers[-1].net_input if self.loss.reads_net_input else outputs

    def error(self, outputs: Array, block: Block) -> Array:
        """The derivative of the block's summed loss for each output."""
        error = self.loss.derivative(self.reading(outputs), block.targets)
        return error if (weights := self.weights_of(block)) is None else error * weights

    def backward(self, error: Array) -> None:
        """The network's backward pass, through the trainer's `backpropagate` if it has one."""
        if self._backpropagate is None:
            self.network.backward(self.loss.marked(error))
        else:
            self._backpropagate(self.network, error)

    def batch_gradient(self, gradient: Array, block: Block) -> Array:
        """From the gradient of a block's summed loss to `gradient` as that block estimates it."""
        share = self.rows.count / (len(block.inputs) * self.divisor * self.unit)
        return self._add_decay(gradient if share == 1 else gradient * share, self.network.weights)

    def mask(self, change: Array) -> Array:
        """Check the shape of what a hook returned, and zero it for the frozen weights."""
        if getattr(change, "shape", None) != (self.network.n_weights,):
            raise ValueError(
                f"a hook must return an array with one number for each of the "
                f"{self.network.n_weights} weights, not {change!r}"
            )
        return change if self.frozen is None else np.where(self.frozen, 0.0, change)

    def _value(self, measurement: _Measurement, weights: Array) -> float:
        penalty = 0.0 if self.decay is None else float(self.decay @ np.square(weights))
        return measurement.loss / self.unit + penalty

    def _add_decay(self, gradient: Array, weights: Array) -> Array:
        if self.decay is not None:
            gradient += 2 * self.decay * weights
        if self.frozen is not None:
            gradient[self.frozen] = 0.0
        return gradient

    def _measure(self, weights: Array, with_gradient: bool = False) -> _Measurement:
        weights = np.asarray(weights, float)
        identity, last = self.passes.identity(weights), self._last
        if identity == last.of and (last.loss_gradient is not None or not with_gradient):
            return last
        self._last = self.passes.trying(weights, self._sum_over_rows, with_gradient)
        self._last.of = identity
        return self._last

    def _sum_over_rows(self, with_gradient: bool) -> _Measurement:
        network, result = self.network, _Measurement()
        gradient = np.zeros(network.n_weights)
        for block in self.rows.blocks(self._rows_per_block):
            outputs = self.passes.forward(block.inputs)
            reading = self.reading(outputs)
            losses = self.loss.value(reading, block.targets)
            result.loss += self._share(losses, self.weights_of(block))
            if (scale := self.target_scale) is not None:
                losses = self.loss.value(reading * scale, block.targets * scale)
            if self._shows_another_loss:
                result.shown_loss += self._share(losses, block.weights)
            if with_gradient:
                self.backward(self.error(outputs, block))
                gradient += network.gradient()

        if with_gradient:
            result.loss_gradient = gradient / (self.divisor * self.unit)
        self.count("gradient" if with_gradient else "loss")
        return result

    def _errors(self) -> Array:
        parts = []
        for block in self.rows.blocks(self._rows_per_block):
            weights = 1.0 if (given := self.weights_of(block)) is None else given
            errors = self.passes.forward(block.inputs) - block.targets
            parts.append((errors * np.sqrt(weights / self.unit)).ravel())
        return np.concatenate(parts)

    def _share(self, losses: Array, weights: Array | None) -> float:
        return float((losses if weights is None else losses * weights).sum()) / self.divisor


def _checked_mask(frozen: ArrayLike | None, n_weights: int) -> NDArray[np.bool_] | None:
    if frozen is None:
        return None
    mask = np.array(frozen)
    if mask.dtype != bool or mask.shape != (n_weights,):
        raise ValueError(
            f"frozen must hold True or False for each of the {n_weights} weights, "
            f"not {mask.dtype} values of shape {mask.shape}"
        )
    return mask

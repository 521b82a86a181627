"""What a trainer minimises: the mean loss over the rows, plus weight decay.

    F(w) = Σ row weight × loss / divisor  +  Σ decay × w²

Trial weights are tried on a private twin of the network, so a half-tried step never reaches the
real one. The last evaluation is remembered, because the accepted trial is the next epoch's start.
"""

from collections.abc import Callable

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.trainers.history import Evaluations
from neuralobj.trainers.rows import Block, Rows
from neuralobj.validation import Array


@attrs.define
class _Measurement:
    weights: bytes
    loss: float = 0.0
    shown_loss: float = 0.0
    loss_gradient: Array | None = None


class Objective:
    """Wherever `weights` is left out, the network's own are meant."""

    def __init__(
        self,
        network: Network,
        rows: Rows,
        loss: Loss,
        backpropagate: Callable[[Network, Array], None],
        weight_decay: float = 0.0,
        frozen: ArrayLike | None = None,
    ) -> None:
        self.network, self.rows, self.loss = network, rows, loss
        self.divisor = rows.total_weight * loss.terms_per_row(network.n_outputs)
        self.decay = weight_decay * ~network.is_bias if weight_decay else None  # one per weight
        self.frozen = _checked_mask(frozen, network.n_weights)
        self.target_scale: Array | None = None
        self.evaluations = Evaluations()
        self.backpropagate = backpropagate
        self._twin = network.copy()
        self._last = _Measurement(b"")

    def value(self, weights: Array | None = None) -> float:
        weights = self.network.weights if weights is None else weights
        penalty = 0.0 if self.decay is None else float(self.decay @ weights**2)
        return self._measure(weights).loss + penalty

    def gradient(self, weights: Array | None = None) -> Array:
        """The derivative of `value` for each weight; 0 for frozen ones."""
        weights = self.network.weights if weights is None else weights
        loss_gradient = self._measure(weights, with_gradient=True).loss_gradient
        return self._add_decay(np.array(loss_gradient), weights)

    def value_and_gradient(self, weights: Array | None = None) -> tuple[float, Array]:
        """Both from one pass over the rows."""
        gradient = self.gradient(weights)
        return self.value(weights), gradient

    def mean_loss(self) -> float:
        """The value without the penalty."""
        return self._measure(self.network.weights).loss

    def shown_loss(self) -> float:
        """The mean loss for the history: in the caller's units, if there is a `target_scale`."""
        measurement = self._measure(self.network.weights)
        return measurement.loss if self.target_scale is None else measurement.shown_loss

    def error(self, network: Network, block: Block) -> Array:
        """After a forward pass: the derivative of the block's summed loss for each output."""
        error = self.loss.derivative(self.loss.reading(network.layers[-1]), block.targets)
        return error if block.weights is None else error * block.weights

    def batch_gradient(self, network: Network, block: Block) -> Array:
        """After a backward pass: `gradient` as this block alone would estimate it."""
        gradient = network.gradient()
        gradient *= len(self.rows) / (len(block.inputs) * self.divisor)
        return self._add_decay(gradient, network.weights)

    def mask(self, change: Array) -> Array:
        """Check the shape of what a hook returned, and zero it for the frozen weights."""
        if getattr(change, "shape", None) != (self.network.n_weights,):
            raise ValueError(
                f"a hook must return an array with one number for each of the "
                f"{self.network.n_weights} weights, not {change!r}"
            )
        return change if self.frozen is None else np.where(self.frozen, 0.0, change)

    def _add_decay(self, gradient: Array, weights: Array) -> Array:
        if self.decay is not None:
            gradient += 2 * self.decay * weights
        if self.frozen is not None:
            gradient[self.frozen] = 0.0
        return gradient

    def _measure(self, weights: Array, with_gradient: bool = False) -> _Measurement:
        key = np.asarray(weights, float).tobytes()
        if key == self._last.weights and (
            self._last.loss_gradient is not None or not with_gradient
        ):
            return self._last

        twin, result = self._twin, _Measurement(key)
        twin.weights = weights
        gradient = np.zeros(twin.n_weights)
        for block in self.rows.blocks(twin.rows_per_block):
            twin.forward(block.inputs)
            reading = self.loss.reading(twin.layers[-1])
            result.loss += self._share(self.loss.value(reading, block.targets), block)
            if (scale := self.target_scale) is not None:
                shown = self.loss.value(reading * scale, block.targets * scale)
                result.shown_loss += self._share(shown, block)
            if with_gradient:
                self.backpropagate(twin, self.error(twin, block))
                gradient += twin.gradient()

        if with_gradient:
            result.loss_gradient = gradient / self.divisor
            self.evaluations.gradient += 1
        else:
            self.evaluations.loss += 1
        self._last = result
        return result

    def _share(self, losses: Array, block: Block) -> float:
        weighted = losses if block.weights is None else losses * block.weights
        return float(weighted.sum()) / self.divisor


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

"""The data of one training, checked once and then handed out in blocks."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.validation import Array, as_rows, require_same_length


class Block(NamedTuple):
    inputs: Array  # (rows, n_inputs)
    targets: Array  # (rows, n_outputs)
    weights: Array | None  # (rows, 1), or None where every row counts once


class Rows:
    """The rows that count. A row of weight 0 is never handed out."""

    def __init__(self, inputs: Array, targets: Array, weights: Array | None = None) -> None:
        self.inputs, self.targets, self.weights = inputs, targets, weights
        self._kept = None if weights is None or weights.all() else np.flatnonzero(weights)
        self.total_weight = float(len(inputs) if weights is None else weights.sum())

    def __len__(self) -> int:
        return len(self.inputs if self._kept is None else self._kept)

    def blocks(self, size: int, random: np.random.Generator | None = None) -> Iterator[Block]:
        """Walk the rows `size` at a time: in order, or shuffled if given a generator."""
        if random is None and self._kept is None:
            yield from _split(Block(self.inputs, self.targets, self.weights), size)
            return
        order = np.arange(len(self)) if self._kept is None else self._kept
        if random is not None:
            order = random.permutation(order)
        stride = size * max(1, 1024 // size)  # gathering rows one at a time is slow
        for start in range(0, len(order), stride):
            yield from _split(self._take(order[start : start + stride]), size)

    def sample(self, size: int) -> Block:
        """At most `size` rows, evenly spaced."""
        places = np.arange(0, len(self), -(-len(self) // size))
        return self._take(places if self._kept is None else self._kept[places])

    def _take(self, places: NDArray[Any]) -> Block:
        weights = None if self.weights is None else self.weights[places]
        return Block(self.inputs[places], self.targets[places].astype(float), weights)


def _split(block: Block, size: int) -> Iterator[Block]:
    inputs, targets, weights = block
    for start in range(0, len(inputs), size):
        part = slice(start, start + size)
        yield Block(
            inputs[part],
            np.asarray(targets[part], float),
            None if weights is None else weights[part],
        )


def checked_rows(
    network: Network,
    loss: Loss,
    inputs: ArrayLike,
    targets: ArrayLike,
    row_weights: ArrayLike | None = None,
) -> Rows:
    if not isinstance(network, Network):
        raise TypeError(f"network must be a Network, not {type(network).__name__}")
    if not np.isfinite(network.weights).all():
        raise ValueError("network has weights that are NaN or infinite: start from finite ones")
    inputs = as_rows(inputs, "inputs", network.n_inputs)
    targets = as_rows(targets, "targets", network.n_outputs)
    require_same_length(inputs, targets, "targets")
    loss.check(network.layers[-1].activation, targets)
    if row_weights is None:
        return Rows(inputs, targets)

    weights = np.asarray(as_rows(row_weights, "row_weights", 1), float)
    require_same_length(inputs, weights, "row_weights")
    if weights.min() < 0:
        raise ValueError(f"row_weights is negative in row {weights.argmin()}: use 0 or more")
    if not weights.any():
        raise ValueError("row_weights is 0 in every row: give at least one row a weight")
    return Rows(inputs, targets, weights)

"""The data of one training, checked once and then handed out in blocks."""

from collections.abc import Iterator
from functools import cached_property
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.validation import (
    Array,
    all_finite,
    as_row_weights,
    as_rows,
    require_same_length,
    require_same_order,
)

_NUMBERS_WORTH_COPYING = 2**20  # inputs up to 8 MB are put in a layer's order once, not every pass


class Block(NamedTuple):
    inputs: Array  # (rows, n_inputs)
    targets: Array  # (rows, n_outputs)
    weights: Array | None  # (rows, 1), or None where every row counts once


class Rows:
    """The rows that count. A row of weight 0 is never handed out."""

    def __init__(self, inputs: Array, targets: Array, weights: Array | None = None) -> None:
        self.inputs, self.targets, self.weights = inputs, targets, weights
        self._kept = None if weights is None or weights.all() else np.flatnonzero(weights)
        self.count = len(inputs if self._kept is None else self._kept)
        self.total_weight = float(len(inputs) if weights is None else weights.sum())

    def __len__(self) -> int:
        return self.count

    def blocks(self, size: int, random: np.random.Generator | None = None) -> Iterator[Block]:
        """Walk the rows `size` at a time: in order, or shuffled if given a generator."""
        if random is None and size >= self.count:
            yield self._whole
            return
        if random is None and size > 1 and self.inputs.size <= _NUMBERS_WORTH_COPYING:
            inputs, targets, weights = self._whole
            for start in range(0, self.count, size):
                part = slice(start, start + size)
                yield Block(inputs[part], targets[part], None if weights is None else weights[part])
            return
        order = self._kept
        if random is not None:
            order = random.permutation(self.count if order is None else order)
        stride = size * max(1, 1024 // size)  # gathering rows one at a time is slow
        for start in range(0, self.count, stride):
            places = slice(start, start + stride)
            gathered = self._take(places if order is None else order[places])
            yield from [gathered] if size >= len(gathered.inputs) else _split(gathered, size)

    def chosen(self, places: Any) -> Rows:
        """Some of the rows as they were given: by their places, a mask or a slice."""
        try:
            places = np.arange(len(self.inputs))[places]
        except IndexError as error:
            raise ValueError(f"these are not places among the rows: {error}") from None
        weights = None if self.weights is None else self.weights[places]
        if places.ndim != 1 or not (places.size if weights is None else weights.any()):
            raise ValueError("choose rows by a list of places, with at least one row that counts")
        return Rows(self.inputs[places], self.targets[places], weights)

    def sample(self, size: int) -> Block:
        """At most `size` rows, evenly spaced."""
        places = np.arange(0, self.count, -(-self.count // size))
        return self._take(places if self._kept is None else self._kept[places])

    @cached_property
    def _whole(self) -> Block:
        """Always the same arrays, so that a pass over them can be recognised."""
        block = self._take(slice(None) if self._kept is None else self._kept)
        inputs = np.array(block.inputs, order="F")  # as a layer keeps them
        inputs.setflags(write=False)
        return block._replace(inputs=inputs)

    def _take(self, places: slice | NDArray[Any]) -> Block:
        inputs = np.asarray(self.inputs[places], float)
        inputs.setflags(write=False)  # a view or a copy: the caller's own array is unaffected
        targets = np.asarray(self.targets[places], float)
        return Block(inputs, targets, None if self.weights is None else self.weights[places])


def _split(block: Block, size: int) -> Iterator[Block]:
    """Stepping along a first axis is far quicker than slicing, which tells at a row a time."""
    even = len(block.inputs) // size * size
    stacks = [repeat(None) if a is None else a[:even].reshape(-1, size, a.shape[1]) for a in block]
    yield from map(Block._make, zip(*stacks, strict=False))
    if even < len(block.inputs):
        yield Block._make(None if array is None else array[even:] for array in block)


def checked_rows(
    network: Network,
    loss: Loss,
    inputs: ArrayLike,
    targets: ArrayLike,
    row_weights: ArrayLike | None = None,
) -> Rows:
    if not isinstance(network, Network):
        raise TypeError(f"network must be a Network, not {type(network).__name__}")
    if not all_finite(network.weights):
        raise ValueError("network has weights that are NaN or infinite: start from finite ones")
    require_same_order(inputs=inputs, targets=targets, row_weights=row_weights)
    inputs = as_rows(inputs, "inputs", network.n_inputs)
    targets = as_rows(targets, "targets", network.n_outputs)
    require_same_length(inputs, targets, "targets")
    loss.check(network.layers[-1].activation, targets)
    return Rows(
        inputs, targets, None if row_weights is None else as_row_weights(row_weights, inputs)
    )

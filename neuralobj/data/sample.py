"""The rows that a model learns from: each different row once, with a weight.

A row that is given twice has twice the weight, but a copy is no new evidence, and must never be
tested on its twin. So identical rows are merged, and all weights are scaled to add up to the number
of independent rows that the data are worth.
"""

import math

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.series import is_lagged
from neuralobj.validation import Array

_MOST_PIECES = 1000  # for one row: enough to share it out evenly


@attrs.frozen(eq=False)
class Sample:
    features: Array
    targets: Array
    weights: Array
    pieces: NDArray[np.intp]  # how many independent rows each stands for
    places: NDArray[np.intp]  # where each first came among the rows given
    is_ordered: bool  # in time, so that the future is what a test should resemble

    @classmethod
    def of(cls, features: Array, targets: Array, weights: Array, is_ordered: bool | None) -> Sample:
        """With `is_ordered` None, the rows are in order of time if they look lagged."""
        table = np.ascontiguousarray(
            np.nan_to_num(np.hstack([targets, features]) + 0.0, nan=np.inf)
        )
        whole_rows = table.view(np.dtype((np.void, table[0].nbytes)))[:, 0]
        _, first, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
        totals = np.bincount(kinds, weights)

        worth = _worth(table[first], targets.shape[1], totals.sum())
        by_time = np.argsort(first)
        if is_ordered is None:
            is_ordered = is_lagged(features[first[by_time]], targets[first[by_time]])
        # Once most rows are chance repeats, merging has lost their order.
        is_ordered = is_ordered and worth < 2 * len(first)
        if is_ordered:  # otherwise they stay sorted, so that the order given changes nothing
            first, totals = first[by_time], totals[by_time]
        shares = totals / totals.sum()
        pieces = 1 + np.minimum((worth - len(first)) * shares, _MOST_PIECES).astype(np.intp)
        weights = np.full(len(first), worth / len(first)) if np.ptp(totals) == 0 else worth * shares
        return cls(features[first], targets[first], weights, pieces, first, is_ordered)

    def __len__(self) -> int:
        return len(self.weights)

    def take(self, rows: NDArray[np.bool_]) -> Sample:
        *arrays, is_ordered = attrs.astuple(self, recurse=False)
        return Sample(*(array[rows] for array in arrays), is_ordered)  # type: ignore[call-arg]

    def splits(self, share: float, random: np.random.Generator) -> list[tuple[Sample, Sample]]:
        """Pairs (known, held out), each with another such share; in time, only the latest."""
        owners = np.repeat(np.arange(len(self)), self.pieces)
        owners = owners[::-1] if self.is_ordered else random.permutation(owners)
        count = 1 if self.is_ordered else int(1 / share)
        ends = np.round(np.arange(1, count + 1) * share * len(owners)).astype(int)
        ends = np.unique(np.maximum(ends, 1))
        parts = [np.bincount(part, minlength=len(self)) for part in np.split(owners, ends)[:-1]]
        return [(self._part(self.pieces - held), self._part(held)) for held in parts]

    def mean(self, values: Array) -> Array:
        """Over the rows, by their weights."""
        return self.weights @ values / self.weights.sum()

    def _part(self, pieces: NDArray[np.intp]) -> Sample:
        weights = self.weights * (pieces / self.pieces)
        return attrs.evolve(self, weights=weights, pieces=pieces).take(pieces > 0)


def _worth(table: Array, n_targets: int, n_given: float) -> int:
    """How many independent rows these are worth, from one for each different row to all given.

    Where the columns take few values, independent rows repeat by chance. Rows drawn among K kinds
    leave K (1 − exp(−rows / K)) different ones; only a shortfall from that is put down to copying.
    """
    n_different = len(table)
    if n_given <= n_different or n_different == 1:
        return n_different
    agreement = 1.0  # 1 / K: the chance that two rows agree in every column
    for place, column in enumerate(table.T):
        counts = np.unique(column, return_counts=True)[1]
        # An input that no two rows share is a measurement, which cannot repeat by chance. A target
        # can, if it follows from the inputs.
        itself = place >= n_targets
        agreement *= int(counts @ (counts - itself)) / (n_different * (n_different - itself))
    expected = -math.expm1(-n_given * agreement) / agreement if agreement else n_given
    return round(min(n_given * n_different / expected, n_given))

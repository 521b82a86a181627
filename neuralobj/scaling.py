"""Networks train best on numbers of about unit size, centred on 0."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.validation import Array, as_rows


def _as_floats(values: ArrayLike) -> Array:
    return np.array(values, dtype=float)


@attrs.frozen(eq=False)
class StandardScaler:
    """(value − mean) / scale, column by column. Make one with `StandardScaler.fit(rows)`."""

    mean: Array = attrs.field(converter=_as_floats)
    scale: Array = attrs.field(converter=_as_floats)

    @classmethod
    def fit(cls, rows: ArrayLike) -> StandardScaler:
        """Measure the training rows. A constant column gets the scale 1, and so becomes 0."""
        values = np.asarray(as_rows(rows, "rows"), float)
        mean, deviation = moments([(values, None)])
        return cls(mean, np.where(deviation > 0, deviation, 1))

    def transform(self, rows: ArrayLike) -> Array:
        """The scaled values, in the shape that they came in."""
        return self.standardise(self._checked(rows)).reshape(np.shape(rows))

    def inverse_transform(self, rows: ArrayLike) -> Array:
        return self.restore(self._checked(rows)).reshape(np.shape(rows))

    def standardise(self, signal: Array) -> Array:
        """`transform` for one row or a block, without the checks."""
        mean, scale = self._by_axes[signal.ndim]
        return (signal - mean) / scale

    def restore(self, signal: Array) -> Array:
        mean, scale = self._by_axes[signal.ndim]
        return signal * scale + mean

    @cached_property
    def _by_axes(self) -> dict[int, tuple[Array, Array]]:
        """numpy is much quicker on one row if it need not add an axis."""
        return {1: (self.mean, self.scale), 2: (self.mean[np.newaxis], self.scale[np.newaxis])}

    def _checked(self, rows: ArrayLike) -> Array:
        return as_rows(rows, "rows", len(self.mean))


def moments(blocks: Iterable[tuple[Array, Array | None]]) -> tuple[Array, Array]:
    """Each column's mean and deviation, over blocks of rows with their weights, if any.

    The deviation of a constant column is exactly 0.
    """
    count = 0.0
    first: Any = None
    mean: Any = 0.0
    squares: Any = 0.0
    for rows, weights in blocks:
        rows = np.asfortranarray(rows)  # numpy runs down a column far faster in this order
        if first is None:
            # Measured in units of a large value, so that squares neither overflow nor vanish.
            size = np.abs(rows).max(axis=0)
            size[size == 0] = 1.0
            first = rows[0] / size
        shrunk = rows / size - first
        shares = np.ones(len(rows)) if weights is None else weights[:, 0]
        added = float(shares.sum())
        own_mean = shares @ shrunk / added
        # Pooling two groups adds the spread between their means (Chan, Golub and LeVeque 1979).
        gap, count = own_mean - mean, count + added
        squares += shares @ (shrunk - own_mean) ** 2 + gap**2 * (added * (count - added) / count)
        mean += gap * (added / count)
    deviation = np.sqrt(squares / count)
    deviation[deviation <= 2 * np.finfo(float).eps] = 0.0  # no more than rounding
    return (first + mean) * size, deviation * size


def is_constant(rows: Array) -> NDArray[np.bool_]:
    """For each column, whether it varies by no more than rounding."""
    low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
    return high / 2 - low / 2 <= 2 * np.finfo(float).eps * np.abs(high)


def as_scaler(scaler: Any, width: int) -> StandardScaler | None:
    """Check a scaler that is being given to a network."""
    if scaler is None:
        return None
    if type(scaler) is not StandardScaler:  # a network reads its numbers, and calls no method
        raise TypeError(f"a network's scaler must be a StandardScaler or None, not {scaler!r}")
    for name, values in attrs.asdict(scaler).items():
        if values.shape != (width,) or not np.isfinite(values).all():
            raise ValueError(f"the scaler's {name} must be {width} finite numbers, not {values}")
    if not scaler.scale.min() > 0:
        raise ValueError(f"the scaler's scale must be above 0, not {scaler.scale}")
    return scaler

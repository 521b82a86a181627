"""Networks train best on numbers of about unit size, centred on 0."""

from collections.abc import Callable, Iterable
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
    def fit(cls, rows: ArrayLike) -> "StandardScaler":
        """Measure the training rows. A constant column gets the scale 1, and so becomes 0."""
        values = np.asarray(as_rows(rows, "rows"), float)
        mean, deviation = moments(lambda: [(values, None)])
        return cls(mean, np.where(deviation > 0, deviation, 1))

    def transform(self, rows: ArrayLike) -> Array:
        """The scaled values, in the shape that they came in."""
        return ((self._checked(rows) - self.mean) / self.scale).reshape(np.shape(rows))

    def inverse_transform(self, rows: ArrayLike) -> Array:
        return (self._checked(rows) * self.scale + self.mean).reshape(np.shape(rows))

    def _checked(self, rows: ArrayLike) -> Array:
        return as_rows(rows, "rows", len(self.mean))


def moments(blocks: Callable[[], Iterable[tuple[Array, Array | None]]]) -> tuple[Array, Array]:
    """Each column's mean and deviation, over blocks of rows with their weights, if any.

    The deviation of a constant column is exactly 0.
    """
    ends = np.array([end for rows, _ in blocks() for end in (rows.min(axis=0), rows.max(axis=0))])
    # Measured in units of the largest value, so that squares neither overflow nor vanish.
    size = np.maximum(np.abs(ends).max(axis=0), 1e-300)

    def average(of: Callable[[Array], Array]) -> Array:
        total: Any = 0.0
        count = 0.0
        for rows, weights in blocks():
            shares = np.ones(len(rows)) if weights is None else weights[:, 0]
            total, count = total + shares @ of(rows / size), count + shares.sum()
        return total / count

    mean = average(lambda rows: rows)
    deviation = np.sqrt(average(lambda rows: (rows - mean) ** 2))
    constant = is_constant(ends)
    return np.where(constant, ends[0], mean * size), np.where(constant, 0.0, deviation * size)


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

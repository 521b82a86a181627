"""Networks train best on numbers of about unit size, centred on 0."""

import attrs
import numpy as np
from numpy.typing import ArrayLike, NDArray

from neuralobj.validation import Array, as_rows


@attrs.frozen(eq=False)
class StandardScaler:
    """(value − mean) / scale, column by column. Make one with `StandardScaler.fit(rows)`."""

    mean: Array
    scale: Array

    @classmethod
    def fit(cls, rows: ArrayLike) -> "StandardScaler":
        """Measure the training rows. A constant column gets the scale 1, and so becomes 0."""
        values = np.asarray(as_rows(rows, "rows"), float)
        # Measured in units of the largest value, so that squares neither overflow nor vanish.
        size = np.maximum(np.maximum(values.max(axis=0), -values.min(axis=0)), 1e-300)
        shrunk = values / size
        mean, deviation = shrunk.mean(axis=0), shrunk.std(axis=0)
        varies = ~is_constant(values)
        return cls(np.where(varies, mean * size, values[0]), np.where(varies, deviation * size, 1))

    def transform(self, rows: ArrayLike) -> Array:
        """The scaled values, in the shape that they came in."""
        return ((self._checked(rows) - self.mean) / self.scale).reshape(np.shape(rows))

    def inverse_transform(self, rows: ArrayLike) -> Array:
        return (self._checked(rows) * self.scale + self.mean).reshape(np.shape(rows))

    def _checked(self, rows: ArrayLike) -> Array:
        return as_rows(rows, "rows", len(self.mean))


def is_constant(rows: Array) -> NDArray[np.bool_]:
    """For each column, whether it varies by no more than rounding."""
    low, high = rows.min(axis=0).astype(float), rows.max(axis=0).astype(float)
    return high / 2 - low / 2 <= 2 * np.finfo(float).eps * np.abs(high)

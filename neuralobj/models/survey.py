"""What a model remembers of its training rows: their number, their range, and what mattered."""

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.encoding import Encoder
from neuralobj.data.sample import Sample
from neuralobj.data.series import own_lags
from neuralobj.models.committee import Committee
from neuralobj.validation import Array, warn

_SLOPES = 2**21  # the most that relevance is averaged from


@attrs.frozen(eq=False)
class Survey:
    n_rows: int  # independent ones
    limits: Array  # (2, features): the least and the greatest values
    relevance: Array  # for each input column
    own_lags: int  # how many of the first features are earlier targets

    @classmethod
    def of(cls, committee: Committee, encoder: Encoder, rows: Sample) -> Survey:
        """An input's relevance goes as the RMS of the prediction's slope × its own deviation."""
        inputs = committee.input_scaler.transform(rows.features)
        some = np.arange(len(rows)) % (1 + inputs.size * rows.targets.shape[1] // _SLOPES) == 0
        squares = rows.take(some).mean(np.sum(committee.slopes(inputs[some]) ** 2, axis=1))
        squares *= rows.mean((inputs - rows.mean(inputs)) ** 2)
        places = {name: place for place, name in enumerate(encoder.categories)}
        effects = np.sqrt(np.bincount([places[name] for name, _ in encoder.features], squares))
        return cls(
            round(rows.weights.sum()),
            np.array([rows.features.min(axis=0), rows.features.max(axis=0)]),
            effects / (effects.sum() or 1),
            own_lags(rows.features, rows.targets),
        )

    @property
    def was_constant(self) -> NDArray[np.bool_]:
        return self.limits[0] == self.limits[1]

    def warn_if_far(self, features: Array, encoder: Encoder) -> None:
        """Far is beyond the training range by more than half its width."""
        low, high = self.limits
        margin = np.where(self.was_constant, np.inf, high / 2 - low / 2)
        is_far = (features.min(axis=0) < low - margin) | (features.max(axis=0) > high + margin)
        for place in np.flatnonzero(is_far)[:1]:
            warn(
                f"{encoder.features[place][0]!r} goes far outside {low[place]:g} to "
                f"{high[place]:g}, the range of the training rows: predictions there are a guess"
            )

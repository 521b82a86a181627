"""How well a model did on rows that it had not trained on, beside a linear fit."""

import math

import attrs
import numpy as np

from neuralobj.data.sample import Sample
from neuralobj.data.targets import per_class
from neuralobj.validation import Array

Test = tuple[Sample, Array, Array]  # held-out rows; the networks' outputs; the linear fit's


@attrs.frozen(repr=False)
class HeldOut:
    """For amounts, each list has an RMSE for each target. For classes, it has one log loss."""

    errors: list[float]
    linear_errors: list[float]
    measure: str
    is_latest: bool  # the rows were the latest, and not a random part

    @classmethod
    def of(cls, tests: list[Test], scale: Array | None) -> HeldOut:
        """`scale` restores the amounts' units, and is None for classes."""
        parts, *guesses = zip(*tests, strict=True)
        targets = np.concatenate([part.targets for part in parts])
        weights = np.concatenate([part.weights for part in parts])

        def errors(outputs: Array) -> list[float]:
            if scale is None:
                return [log_loss(outputs, targets, weights)]
            return (scale * np.average((outputs - targets) ** 2, 0, weights) ** 0.5).tolist()

        ours, linear = (errors(np.concatenate(outputs)) for outputs in guesses)
        return cls(ours, linear, "log loss" if scale is None else "RMSE", parts[0].is_ordered)

    @property
    def error(self) -> float:
        """Over all the targets."""
        return _pooled(self.errors)

    @property
    def linear_error(self) -> float:
        return _pooled(self.linear_errors)

    def __repr__(self) -> str:
        ours, linear = (
            " and ".join(f"{e:.4g}" for e in one) for one in (self.errors, self.linear_errors)
        )
        rows = "the latest rows, held out" if self.is_latest else "held-out rows"
        return f"{self.measure} on {rows}: {ours}, against a linear fit's {linear}"


def log_loss(outputs: Array, targets: Array, weights: Array | None = None) -> float:
    """The mean of −log(the probability given to the actual class). One column is two classes."""
    given = np.sum(per_class(outputs) * per_class(targets), axis=1)
    return float(np.average(-np.log(np.maximum(given, 1e-15)), weights=weights))


def _pooled(errors: list[float]) -> float:
    return math.hypot(*errors) / math.sqrt(len(errors))

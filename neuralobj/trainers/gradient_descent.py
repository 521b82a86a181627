"""Gradient descent on the whole set: choose a direction, then a distance along it.

    w ← w + distance × direction        direction = −gradient

Subclasses choose better directions, and a line search chooses the distance. An epoch costs a few
passes over the rows. The steepest direction zigzags in narrow valleys, so plain descent is for
study; its subclasses are for use.
"""

from typing import Any, ClassVar

import attrs
import numpy as np
from attrs.converters import optional as optional_converter
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.runs.history import History, Stop, StopReason
from neuralobj.runs.run import Run
from neuralobj.runs.settings import scheduled, state
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.descent.line_searches import (
    FixedRate,
    Line,
    LineSearch,
    StrongWolfe,
    as_line_search,
)
from neuralobj.validation import Array, optional, positive


@attrs.define(kw_only=True, slots=False, eq=False)
class GradientDescent(Trainer):
    """Steepest descent. Subclass it and override `direction` for a new method.

    line_search    "wolfe" (the default), "brent", "golden_section", or a `LineSearch`
    learning_rate  short for `line_search=FixedRate(learning_rate)`; or a function of the epoch
    """

    line_search: LineSearch | None = attrs.field(
        default=None, converter=optional_converter(as_line_search)
    )
    learning_rate: float | None = scheduled(None, optional(positive))

    # True where the direction is a whole step, as Newton's is, so that distance 1 is tried first.
    direction_is_step: ClassVar[bool] = False
    wolfe_flatness: ClassVar[float] = 0.9

    expected_fall: float = state(lambda _: 0.0)
    hook_names: ClassVar = "direction restart line_search"

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        if self.learning_rate is not None and self.line_search is not None:
            raise ValueError("learning_rate and line_search both set the distance: give only one")
        with Run(self, network, inputs, targets, **options) as run:
            for _ in run.epochs():
                if self.learning_rate == 0:  # as a schedule may say
                    continue
                search, gradient = self.chosen_search(), run.objective.gradient()
                line = Line(run.objective, self.direction(gradient.copy()))
                distance = search.search(line, self._first_guess(line))
                if distance == 0:
                    line, distance = self._try_steepest(search, line, gradient)
                network.weights = line.weights_at(distance)
                self.expected_fall = -distance * line.start_slope
                self.record(distance=distance)
        return run.history

    def direction(self, gradient: Array) -> Array:
        """Hook: which way to go from the present weights."""
        return -gradient

    def restart(self) -> None:
        """Hook: the last direction led nowhere, so forget whatever produced it."""

    def _try_steepest(
        self, search: LineSearch, failed: Line, gradient: Array
    ) -> tuple[Line, float]:
        self.restart()
        line = Line(self.objective, -gradient)
        distance = search.search(line, _cautious_guess(line))
        if distance == 0:
            raise Stop(StopReason.NO_DESCENT)
        if not np.array_equal(line.direction, failed.direction):
            self.remark("Where its direction did not lead downhill, it followed the gradient.")
        return line, distance

    def _first_guess(self, line: Line) -> float:
        """Expect the objective to fall as it did last time."""
        if self.direction_is_step:
            return 1.0
        if self.expected_fall > 0 and line.start_slope < 0:
            return self.expected_fall / -line.start_slope
        return _cautious_guess(line)

    def chosen_search(self) -> LineSearch:
        if self.learning_rate is None:
            return self.line_search or StrongWolfe(flatness=self.wolfe_flatness)
        return FixedRate(self.learning_rate)


def _cautious_guess(line: Line) -> float:
    """A distance that moves the weights by at most 1."""
    return 1 / max(1.0, float(np.linalg.norm(line.direction)))

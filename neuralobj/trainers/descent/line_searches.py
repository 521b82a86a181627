"""Line searches: given a direction, how far to go.

Along a line the objective is a function of one number, the distance. Golden section and Brent
bracket its minimum and close in on it, using values only. The strong Wolfe search uses slopes as
well and settles for a good enough point, usually its first or second; it is the one to choose.
"""

import math
from typing import NamedTuple

import attrs

from neuralobj.runs.objective import Objective
from neuralobj.validation import Array, look_up, positive, proper_fraction

_GOLDEN = (3 - math.sqrt(5)) / 2  # 0.382
_MAX_TRIALS = 60  # in each stage of a search


class Trial(NamedTuple):
    distance: float
    value: float
    slope: float = math.nan


class Line:
    """The objective along one direction from the present weights. It keeps every trial."""

    def __init__(self, objective: Objective, direction: Array) -> None:
        self.objective = objective
        self.origin = objective.network.weights
        self.direction = objective.mask(direction)
        self.trials: list[Trial] = []
        self.start_slope = self.at(0.0, with_slope=True).slope

    def weights_at(self, distance: float) -> Array:
        return self.origin + distance * self.direction if distance else self.origin

    def at(self, distance: float, with_slope: bool = False) -> Trial:
        weights = self.weights_at(distance)
        if with_slope:
            value, gradient = self.objective.value_and_gradient(weights)
            slope = float(gradient.dot(self.direction))
        else:
            value, slope = self.objective.value(weights), math.nan
        self.trials.append(Trial(distance, value if math.isfinite(value) else math.inf, slope))
        return self.trials[-1]


class LineSearch:
    """Subclasses write `find`. The last search stays on show, for `plots.plot_line_search`."""

    trials: tuple[Trial, ...] = ()
    bracket: tuple[float, float] | None = None
    distance = 0.0
    needs_descent = True

    def search(self, line: Line, guess: float) -> float:
        self.bracket = None
        is_hopeless = self.needs_descent and not line.start_slope < 0
        distance = 0.0 if is_hopeless else self.find(line, guess)
        self.distance, self.trials = distance, tuple(line.trials)
        return distance

    def find(self, line: Line, guess: float) -> float:
        """Hook: a distance that lowers the objective, or 0 if there is none."""
        raise NotImplementedError


@attrs.define(slots=False)
class FixedRate(LineSearch):
    """No search at all: always the same distance, even if it goes uphill."""

    rate: float = attrs.field(default=0.05, validator=positive)
    needs_descent = False

    def find(self, line: Line, guess: float) -> float:
        return line.at(self.rate, with_slope=True).distance


@attrs.define(slots=False)
class GoldenSection(LineSearch):
    """Keep three points with the middle one lowest, and probe the wider gap.

    It ends when the bracket is narrower than `tolerance` × the distance.
    """

    tolerance: float = attrs.field(default=0.01, validator=proper_fraction)

    def find(self, line: Line, guess: float) -> float:
        left, best, right = _bracket(line, guess)
        if not best.value < line.trials[0].value:
            return 0.0
        self.bracket = (left.distance, right.distance)
        for _ in range(_MAX_TRIALS):
            if right.distance - left.distance <= self.tolerance * best.distance:
                break
            probe = line.at(self.next_distance(line, left, best, right))
            near, far = sorted([best, probe])
            if near.value < far.value:
                best, right = near, far
            else:
                left, best = near, far
        return best.distance

    def next_distance(self, line: Line, left: Trial, best: Trial, right: Trial) -> float:
        return best.distance + _GOLDEN * _wider_gap(left, best, right)


class Brent(GoldenSection):
    """Jump to the bottom of the parabola through the three lowest trials (Brent 1973).

    A jump that leaves the bracket, or is not closing in, gives way to a golden-section probe.
    """

    def next_distance(self, line: Line, left: Trial, best: Trial, right: Trial) -> float:
        bottom = _parabola_bottom(*sorted(line.trials, key=lambda trial: trial.value)[:3])
        jump, least = bottom - best.distance, self.tolerance * best.distance / 3
        if abs(jump) < least:  # arrived: probe close by, to pull the far end in
            return best.distance + math.copysign(least, _wider_gap(left, best, right))
        jump_before_last = line.trials[-2].distance - line.trials[-3].distance
        if left.distance < bottom < right.distance and abs(jump) < abs(jump_before_last) / 2:
            return bottom
        return super().next_distance(line, left, best, right)


@attrs.define(slots=False)
class StrongWolfe(LineSearch):
    """Accept the first point that is low enough and flat enough (Nocedal and Wright, chapter 3).

    low enough    value ≤ start value + sufficiency × distance × start slope
    flat enough   |slope| ≤ flatness × |start slope|
    """

    flatness: float = attrs.field(default=0.9, validator=proper_fraction)
    sufficiency: float = attrs.field(default=1e-4, validator=proper_fraction)

    def find(self, line: Line, guess: float) -> float:
        start = best = line.trials[0]
        beyond = None  # once known, a minimum lies between `best` and this
        distance = guess
        for _ in range(_MAX_TRIALS):
            trial = line.at(distance, with_slope=True)
            ceiling = start.value + self.sufficiency * distance * start.slope
            if trial.value > ceiling or trial.value >= best.value:
                beyond = trial
            elif abs(trial.slope) <= self.flatness * -start.slope:
                return distance
            else:
                if trial.slope * (distance - best.distance) > 0:  # it passed over the minimum
                    beyond = best
                best = trial

            if beyond is None:
                distance *= 3
                continue
            low, high = sorted([best.distance, beyond.distance])
            self.bracket = self.bracket or (low, high)
            if high - low <= 1e-6 * high:  # at a kink, no point is ever flat enough
                break
            distance = _interpolate(best, beyond)
        return best.distance


def _bracket(line: Line, guess: float) -> tuple[Trial, Trial, Trial]:
    """Three points with the middle one lowest: shrink the guess, or stride on from it."""
    left, middle = line.trials[0], line.at(guess)
    if middle.value >= left.value:
        for _ in range(_MAX_TRIALS):
            right, middle = middle, line.at(_GOLDEN * middle.distance)
            if middle.value < left.value:
                break
        return left, middle, right
    for _ in range(_MAX_TRIALS):
        right = line.at(left.distance + (middle.distance - left.distance) / _GOLDEN)
        if right.value >= middle.value:
            break
        left, middle = middle, right
    return left, middle, right


def _wider_gap(left: Trial, best: Trial, right: Trial) -> float:
    return max(left.distance - best.distance, right.distance - best.distance, key=abs)


def _parabola_bottom(a: Trial, b: Trial, c: Trial) -> float:
    to_b, to_c = a.distance - b.distance, a.distance - c.distance
    p, q = to_b * (a.value - c.value), to_c * (a.value - b.value)
    return a.distance - (to_b * p - to_c * q) / (2 * (p - q)) if p != q else math.nan


def _interpolate(best: Trial, beyond: Trial) -> float:
    """The bottom of the parabola with `best`'s value and slope and `beyond`'s value."""
    width = beyond.distance - best.distance
    fall = -best.slope * width
    bend = beyond.value - best.value + fall
    share = fall / (2 * bend) if bend > 0 else 0.5
    return best.distance + width * min(max(0.1, share), 0.9)  # kept off the ends, to make progress


def as_line_search(search: str | LineSearch) -> LineSearch:
    if isinstance(search, LineSearch):
        return search
    known = {
        "wolfe": StrongWolfe,
        "brent": Brent,
        "golden_section": GoldenSection,
        "fixed_rate": FixedRate,
    }
    return look_up(search, known, "line_search")()

"""How Levenberg-Marquardt changes its damping after each step that it tries.

A rule is any function (damping, gain, failures) -> new damping.

    gain      the fall in the objective / the fall that the linear model predicted; 0 on failure
    failures  how many steps in a row have now failed; 0 after a success

If it has a method `first(system)`, that gives the first damping.
"""

import sys
from collections.abc import Callable
from typing import Any

import attrs

from neuralobj.runs.history import Stop, StopReason
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.validation import above_one, look_up, proper_fraction

DampingRule = Callable[[float, float, int], float]


@attrs.frozen(kw_only=True)
class ClassicRule:
    """Marquardt's rule (1963). It asks only whether the step worked, so it often overshoots."""

    increase: float = attrs.field(default=10.0, validator=above_one)
    decrease: float = attrs.field(default=0.1, validator=proper_fraction)

    def first(self, system: Equations) -> float:
        return 0.001

    def __call__(self, damping: float, gain: float, failures: int) -> float:
        return damping * (self.increase if failures else self.decrease)


@attrs.frozen(kw_only=True)
class GainRatioRule:
    """Nielsen's rule (1999). It asks how well the step worked, and so wastes fewer solves."""

    decrease: float = attrs.field(default=1 / 3, validator=proper_fraction)  # at the most

    def first(self, system: Equations) -> float:
        return 0.1 * float(system.damping_scales.mean())

    def __call__(self, damping: float, gain: float, failures: int) -> float:
        if failures:
            return damping * 2**failures
        # × 2 at gain 0, unchanged at gain ½, and falling as the gain nears 1
        return damping * max(self.decrease, 1 - (2 * min(gain, 1) - 1) ** 3)


class Damping:
    """One epoch's μ: it follows the rule, and stays within the limits.

    By default those are where rounding takes over: μ is lost beside even the smallest entry of
    JᵀJ's diagonal, or the largest entry is lost beside μ.
    """

    def __init__(
        self,
        start: float | None,
        rule: DampingRule,
        limits: tuple[float | None, float | None],
        system: Equations,
    ) -> None:
        diagonal, (least, most) = system.damping_scales, limits
        largest = float(diagonal.max(initial=1e-280))
        smallest = float(diagonal.min(where=diagonal > 0, initial=largest))
        self.most = most or max(largest / sys.float_info.epsilon, least or 0)
        self.least = least or min(max(smallest * sys.float_info.epsilon, 1e-300), self.most)
        self.rule, self.failures = rule, 0
        if start is None:
            start = self._within_limits(getattr(rule, "first", GainRatioRule().first)(system))
        self.value = self._start = start
        self._ceiling, self._in_a_row = self.most, 0

    @staticmethod
    def first_given(trainer: Any) -> float | None:
        """The trainer's `damping`, provided that it lies within the trainer's limits."""
        given = list(filter(None, [trainer.min_damping, trainer.damping, trainer.max_damping]))
        if given != sorted(given):
            raise ValueError("the settings must obey min_damping <= damping <= max_damping")
        return trainer.damping

    def rise(self, was_singular: bool = False) -> None:
        """The step failed. If every allowed damping has now failed, that ends the training."""
        if self.value == 0:
            raise Stop(StopReason.SINGULAR if was_singular else StopReason.OVERSHOT)
        self.failures += 1
        if not self.value < self._ceiling:
            if not self.least < self._start:
                raise Stop(StopReason.MAX_DAMPING)
            # A weight that barely affects the outputs may have been held still by every μ so far.
            # So before giving up, go through the lower ones too.
            self.value, self._ceiling, self._start = self.least, self._start, self.least
            self._in_a_row = 0
            return
        self._in_a_row += 1
        old, new = self.value, self.rule(self.value, 0.0, self._in_a_row)
        if not new > old:  # the same step would fail for ever
            raise ValueError(f"damping_rule must raise the damping after a failure: {old} -> {new}")
        self.value = self._within_limits(new)

    def after_success(self, gain: float) -> float:
        """Where the next epoch starts. Gauss-Newton's 0 stays 0."""
        return self.value and self._within_limits(self.rule(self.value, gain, 0))

    def _within_limits(self, damping: float) -> float:
        return min(max(damping, self.least), self.most)


def as_rule(rule: str | DampingRule) -> DampingRule:
    if callable(rule):
        return rule
    known: dict[str, DampingRule] = {"gain_ratio": GainRatioRule(), "classic": ClassicRule()}
    return look_up(rule, known, "damping_rule")

"""How Levenberg-Marquardt changes its damping after each step that it tries.

A rule is any function (damping, gain, failures) -> new damping.

    gain      the fall in the objective / the fall that the linear model predicted; 0 on failure
    failures  how many steps in a row have now failed; 0 after a success
"""

from collections.abc import Callable

import attrs

from neuralobj.trainers.system import System
from neuralobj.validation import above_one, look_up, proper_fraction

DampingRule = Callable[[float, float, int], float]


@attrs.frozen(kw_only=True)
class ClassicRule:
    """Marquardt's rule (1963). It asks only whether the step worked, so it often overshoots."""

    increase: float = attrs.field(default=10.0, validator=above_one)
    decrease: float = attrs.field(default=0.1, validator=proper_fraction)

    def __call__(self, damping: float, gain: float, failures: int) -> float:
        return damping * (self.increase if failures else self.decrease)


@attrs.frozen(kw_only=True)
class GainRatioRule:
    """Nielsen's rule (1999). It asks how well the step worked, and so wastes fewer solves."""

    decrease: float = attrs.field(default=1 / 3, validator=proper_fraction)  # at the most

    def __call__(self, damping: float, gain: float, failures: int) -> float:
        if failures:
            return damping * 2**failures
        # × 2 at gain 0, unchanged at gain ½, and falling as the gain nears 1
        return damping * max(self.decrease, 1 - (2 * min(gain, 1) - 1) ** 3)


def first_damping(rule: DampingRule, system: System) -> float:
    """The textbook's 0.001 for the classic rule; otherwise in scale with JᵀJ."""
    if isinstance(rule, ClassicRule):
        return 0.001
    return 0.1 * float(system.diagonal.mean())


def as_damping_rule(rule: str | DampingRule) -> DampingRule:
    if callable(rule):
        return rule
    known: dict[str, DampingRule] = {"gain_ratio": GainRatioRule(), "classic": ClassicRule()}
    return look_up(rule, known, "damping_rule")

"""From standardised rows to trained networks: by contest, or with one given trainer."""

import copy
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

import attrs
import numpy as np

from neuralobj.data.sample import Sample
from neuralobj.models.contest import Contest
from neuralobj.models.members import Member
from neuralobj.models.scores import Test
from neuralobj.models.trend import Trend, linear_fit
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array

_HELD_OUT = 0.25


@attrs.frozen(eq=False)
class Trained:
    members: list[Member]
    rows: Sample  # those that they last learnt from
    tests: list[Test] = attrs.Factory(list)
    trend: Trend | None = None
    line: Member | None = None  # the trend's

    def outputs(self, rows: Sample) -> Array:
        """(members, rows, targets)"""
        outputs = np.array([member.predict(rows) for member in self.members])
        return self.trend.added_to(outputs, rows.features) if self.trend else outputs


def by_contest(contest: Contest, n_networks: int) -> Trained:
    """Each network wins its place on another quarter of the rows, and then learns from them all."""
    rows = contest.rows
    quarters = rows.splits(_HELD_OUT, contest.random)
    if rows.is_ordered and contest.loss.output_activation == "linear":
        return _for_a_series(rows, *quarters[0], contest, n_networks)
    baselines = [
        linear_fit(known, contest.loss).predict(held) for known, held in quarters[:n_networks]
    ]
    members, tests = [], []
    for (known, held), baseline in islice(
        cycle(zip(quarters, baselines, strict=False)), n_networks
    ):
        winner = contest.winner(known, held)
        tests.append((held, winner.predict(held), baseline))
        members.append(contest.finished(winner, rows))
    return Trained(members, rows, tests)


def _for_a_series(
    rows: Sample, early: Sample, late: Sample, contest: Contest, count: int
) -> Trained:
    """The same, on what a line leaves over, with the latest quarter as every network's judge."""
    trend = Trend.along(linear_fit(early, contest.loss).network, early)
    members = [contest.winner(trend.left_over(early), trend.left_over(late)) for _ in range(count)]
    outputs = np.mean([member.predict(late) for member in members], axis=0)
    trend = trend.supported_by(late, outputs)
    test = late, trend.added_to(outputs, late.features), trend.line.predict(late.features)

    line = linear_fit(rows, contest.loss)
    trend = Trend.along(line.network, rows, trend.share)
    for member in members:
        contest.finished(member, trend.left_over(rows))
    return Trained(members, rows, [test], trend, line)


def by_trainer(
    rows: Sample,
    trainer: Trainer,
    hidden: Sequence[int],
    activations: Sequence[Any],
    fraction: float,
    random: np.random.Generator,
    target_scale: Array | None,
) -> Trained:
    """One network for each activation, stopped early on a fraction of the rows."""
    options: dict[str, Any] = {"target_scale": target_scale}
    known, held = rows, None
    if fraction * len(rows) >= 1:
        known, held = rows.splits(min(fraction, 1 - 1 / len(rows)), random)[0]
        options["validation"] = held.features, held.targets, held.weights
    members = [
        Member.new(known, hidden, activation, copy.copy(trainer), random).train(known, **options)
        for activation in activations
    ]
    if held is None:
        return Trained(members, known)
    outputs = Trained(members, known).outputs(held).mean(axis=0)
    baseline = linear_fit(known, trainer.loss).predict(held)
    return Trained(members, known, [(held, outputs, baseline)])

"""How `fit` finds one network: a few candidates, judged on rows that they did not train on.

Each candidate is a different guess about the data. Bayesian regularisation guards each against
overfitting, but cannot choose among them: it calls any pattern noise until it has learnt it.
"""

import os
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.sample import Sample
from neuralobj.losses import Loss
from neuralobj.models.members import Member
from neuralobj.models.training import bayesian_trainer
from neuralobj.trainers.least_squares.groups import SWITCHED_OFF, input_factors

P = eval(os.environ.get("P", "{}"))
HEAT_EPOCHS = P.get("heat", 25)  # for each candidate
WINNER_EPOCHS = P.get("win", 35)  # more for the winner, before it is scored
FINAL_EPOCHS = P.get("fin", 25)  # and then on all the rows
_STEEPNESS = P.get("steep", 3)


@attrs.frozen
class Contest:
    hidden: Sequence[int]
    activation: Any  # None leaves it to each candidate
    loss: Loss
    random: np.random.Generator

    def winner(self, known: Sample, held: Sample) -> Member:
        candidates = [self.smooth(known), self.sharp(known)]
        sees = self.useful_inputs(known)
        if not sees.all():
            candidates.append(self.smooth(known, sees))
        for candidate in candidates:
            candidate.train(known, HEAT_EPOCHS)
        winner = min(candidates, key=lambda candidate: self.error(candidate, held))
        return winner.train(known, WINNER_EPOCHS)

    def smooth(self, rows: Sample, sees: NDArray[np.bool_] | None = None) -> Member:
        """Swish is nearly a line far out and a parabola close in, as most data are."""
        trainer = bayesian_trainer(self.loss, rows)
        return Member.new(rows, self.hidden, self.activation or "swish", trainer, self.random, sees)

    def sharp(self, rows: Sample) -> Member:
        """Steep tanh neurons can follow steps and many waves from the first epoch."""
        trainer = bayesian_trainer(self.loss, rows, first_decay=P.get("fd", 0.01))
        member = Member.new(rows, self.hidden, self.activation or "tanh", trainer, self.random)
        member.network.layers[0].weights *= _STEEPNESS
        return member

    def useful_inputs(self, rows: Sample) -> NDArray[np.bool_]:
        """Those that a network with a decay for each input does not switch off."""
        if rows.features.shape[1] == 1:
            return np.array([True])
        trainer = bayesian_trainer(self.loss, rows, first_decay=0.001, decay_per_input=True)
        scout = Member.new(rows, self.hidden, self.activation or "swish", trainer, self.random)
        return input_factors(scout.train(rows, P.get("scout", HEAT_EPOCHS)).network) < SWITCHED_OFF

    def error(self, member: Member, rows: Sample) -> float:
        """Summed as logarithms, so that a noisy target does not drown a clean one.

        Probabilities are judged by their squared error, or one confident slip would decide it all.
        """
        outputs = member.predict(rows)
        if self.loss.reads_net_input:
            return float(rows.mean((outputs - rows.targets) ** 2).sum())
        return float(np.log(rows.mean(self.loss.value(outputs, rows.targets)) + 1e-300).sum())

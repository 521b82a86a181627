"""How `fit` finds one network: a few candidates, judged on rows that they did not train on.

Each candidate is a different guess about the data. Bayesian regularisation guards each against
overfitting, but cannot choose among them: it calls any pattern noise until it has learnt it.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.sample import Sample
from neuralobj.losses import Loss
from neuralobj.models.clues import followed_inputs
from neuralobj.models.members import Member
from neuralobj.models.training import (
    FIXED_DECAYS,
    DecayedLBFGS,
    affordable_inputs,
    bayesian_trainer,
    large_trainer,
)
from neuralobj.runs.progress import Progress
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.least_squares.groups import SWITCHED_OFF, input_factors

# Chosen on half of R's data sets: see docs/benchmarks.md
_HEAT_EPOCHS = 25  # for each candidate
_WINNER_EPOCHS = 20  # more for the winner, before it is scored
_FINAL_EPOCHS = 45  # and then on all the rows
_STEEPNESS = 3
_DECAYED_EPOCHS = 200
_DECAYED_WEIGHTS = 10_000  # with more, the epochs shrink in proportion

Mask = NDArray[np.bool_]


@attrs.frozen
class Contest:
    rows: Sample  # all of them
    hidden: Sequence[int]
    activation: Any  # None leaves it to each candidate
    loss: Loss
    random: np.random.Generator
    progress: Progress
    # Networks that differ make different mistakes, which the mean cancels.
    turns: Iterator[str] = attrs.Factory(lambda: cycle(["swish", "tanh"]))

    def winner(self, known: Sample, held: Sample) -> Member:
        candidates, sees = [], np.ones(known.features.shape[1], dtype=bool)
        if (most := affordable_inputs(self.hidden, self.loss, self.rows)) < sees.size:
            # One candidate does without JᵀJ. The others get the most promising inputs.
            large, promise = self.large(known, held)
            candidates, sees = [large], np.argsort(np.argsort(-promise)) < most
            if self.loss.reads_net_input:
                candidates += [self.decayed(known, *guess) for guess in FIXED_DECAYS]
        if sees.any():
            candidates += [self.smooth(known, sees, next(self.turns)), self.sharp(known, sees)]
            if not np.array_equal(useful := self.useful_inputs(known, sees), sees):
                candidates.append(self.smooth(known, useful))
        winner = min(candidates, key=lambda candidate: self.error(candidate, held))
        return winner.train(known, _WINNER_EPOCHS) if winner.decay else winner

    def finished(self, winner: Member, rows: Sample) -> Member:
        """One that was stopped early has no decay to guard it on other rows, and stays as it is."""
        self.progress.advance()
        if isinstance(winner.trainer, DecayedLBFGS):
            return winner.train(rows, _decayed_epochs(winner))
        return winner.train(rows, _FINAL_EPOCHS) if winner.decay else winner

    def smooth(
        self, rows: Sample, sees: Mask, activation: str = "swish", **settings: Any
    ) -> Member:
        """Swish is nearly a line far out and a parabola close in, as most data are."""
        trainer = bayesian_trainer(self.loss, rows, **settings)
        return self._new(rows, activation, trainer, sees).train(rows, _HEAT_EPOCHS)

    def sharp(self, rows: Sample, sees: Mask) -> Member:
        """Steep tanh neurons can follow steps and many waves from the first epoch."""
        member = self._new(rows, "tanh", bayesian_trainer(self.loss, rows), sees)
        member.network.layers[0].weights *= _STEEPNESS
        return member.train(rows, _HEAT_EPOCHS)

    def useful_inputs(self, rows: Sample, sees: Mask) -> Mask:
        """Those that a network with a decay for each input does not switch off."""
        useful = sees.copy()
        if sees.sum() > 1:
            scout = self.smooth(rows, sees, first_decay=0.001, decay_per_input=True)
            useful[sees] = input_factors(scout.network) < SWITCHED_OFF
        return useful

    def large(self, known: Sample, held: Sample) -> tuple[Member, Any]:
        """L-BFGS, stopped early; and each input's promise: how far it moved the weights on it.

        It often stops before it finds a product of two inputs. But then the size of its errors
        follows those two, so such inputs come first.
        """
        member = self._new(known, "tanh", large_trainer(self.loss, known), None)
        start = member.network.layers[0].weights.copy()
        member.train(known, validation=(held.features, held.targets, held.weights))
        movement = np.linalg.norm(member.network.layers[0].weights - start, axis=0)[:-1]
        is_missed = followed_inputs(known.features, np.abs(member.predict(known) - known.targets))
        return member, movement + movement.max() * is_missed

    def decayed(self, rows: Sample, activation: str, decay: float) -> Member:
        """L-BFGS under a fixed decay. Classes have no noise level, so a few decays cover them."""
        member = self._new(rows, activation, large_trainer(self.loss, rows, decay=decay), None)
        return member.train(rows, _decayed_epochs(member))

    def error(self, member: Member, rows: Sample) -> float:
        """Summed as logarithms, so that a noisy target does not drown a clean one.

        Probabilities are judged by their squared error, or one confident slip would decide it all.
        """
        outputs = member.predict(rows)
        if self.loss.reads_net_input:
            return float(rows.mean((outputs - rows.targets) ** 2).sum())
        return float(np.log(rows.mean(self.loss.value(outputs, rows.targets)) + 1e-300).sum())

    def _new(self, rows: Sample, activation: str, trainer: Trainer, sees: Mask | None) -> Member:
        trainer.callbacks = (*trainer.callbacks, lambda *_: self.progress.advance(0))
        return Member.new(
            rows, self.hidden, self.activation or activation, trainer, self.random, sees
        )


def _decayed_epochs(member: Member) -> int:
    return round(_DECAYED_EPOCHS * min(1, _DECAYED_WEIGHTS / member.network.n_weights))

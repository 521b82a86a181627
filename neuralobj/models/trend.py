"""A linear fit: the baseline that a model must beat and, for a series, its backbone.

A series leaves the range that it has been in, and there a network levels off. A line does not. So
the networks learn only what the line leaves over, and count for as much as the latest rows support.
"""

import attrs
import numpy as np

from neuralobj.data.sample import Sample
from neuralobj.losses import Loss
from neuralobj.models.members import Member
from neuralobj.models.training import bayesian_trainer, is_affordable, large_trainer
from neuralobj.network import Network
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array


def linear_fit(rows: Sample, loss: Loss) -> Member:
    """A network with no hidden layer. Next to no damping is needed, so a few epochs do."""
    trainer: Trainer = large_trainer(loss, rows, 100)
    if is_affordable([], loss, rows):
        settings = {"damping": 1e-9, "first_decay": 1.0, "estimate_every": 1, "caution": 0}
        trainer = bayesian_trainer(loss, rows, max_epochs=10, **settings)
    return Member.new(rows, [], None, trainer, np.random.default_rng(0)).train(rows)


@attrs.frozen(eq=False)
class Trend:
    """output = line + share × scale × the networks' output, all on standardised numbers"""

    line: Network
    scale: Array  # for each target: the size of what the line leaves over
    share: Array  # for each target, from 0 to 1

    @classmethod
    def along(cls, line: Network, rows: Sample, share: Array | None = None) -> Trend:
        scale = np.sqrt(rows.mean((rows.targets - line.predict(rows.features)) ** 2))
        return cls(line, np.maximum(scale, 1e-100), np.ones_like(scale) if share is None else share)

    def left_over(self, rows: Sample) -> Sample:
        """The rows as the networks learn them."""
        residuals = rows.targets - self.line.predict(rows.features)
        return attrs.evolve(rows, targets=residuals / self.scale)

    def supported_by(self, rows: Sample, outputs: Array) -> Trend:
        """With the share of these outputs that leaves the least squared error on the rows."""
        overlap = rows.mean(outputs * self.left_over(rows).targets)
        share = np.clip(overlap / (rows.mean(outputs**2) + 1e-100), 0, 1)
        return attrs.evolve(self, share=share)

    def added_to(self, outputs: Array, inputs: Array) -> Array:
        return self.line.predict(inputs) + self.share * self.scale * outputs

"""Which trainer and loss a model's networks get."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import attrs

from neuralobj.data.sample import Sample
from neuralobj.data.targets import Targets
from neuralobj.losses import BinaryCrossEntropy, CrossEntropy, Loss, MeanSquaredError
from neuralobj.network import Network
from neuralobj.overrides import is_built_in
from neuralobj.runs.history import History, Stop
from neuralobj.runs.stand_ins import stand_in
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.lbfgs import LBFGS
from neuralobj.trainers.sampled_levenberg_marquardt import SampledLevenbergMarquardt
from neuralobj.validation import Array

_ROWS_PER_WEIGHT = 8
# The multiplications that an epoch may spend on JᵀJ: so many for each row, counting at least 1000
_WORK_PER_ROW = 7e5
_WORK_TO_WRITE = 300  # one entry of J takes as long as this many of them
_SETTLED = 0.003  # three epochs that move the loss by less than this share of it end a training
# Past the budget, from classes with sharp borders to classes that overlap
FIXED_DECAYS = [("swish", 0.02), ("tanh", 0.1), ("tanh", 0.5), ("swish", 1.0), ("swish", 3.0)]


@attrs.define(kw_only=True, slots=False, eq=False)
class SampledBayesianRegularization(BayesianRegularization, SampledLevenbergMarquardt):
    def added_to_diagonal(self) -> float:
        """γ is found with no damping, and from the small entries, so it needs a wide margin."""
        return self.decay / 20 if self.epochs_done else 0.0


def bayesian_trainer(loss: Loss, rows: Sample, **settings: Any) -> BayesianRegularization:
    """The settings were chosen by measuring; docs/benchmarks.md has the figures."""
    usual = {
        "max_epochs": 80,
        "damping": None,
        "first_decay": 0.01,
        "caution": 1 if loss.reads_net_input else 4,
        "estimate_every": 3,
        "noise_per_target": rows.targets.shape[1] > 1 and not loss.reads_net_input,
        "rows_per_weight": _ROWS_PER_WEIGHT,
        "progress": False,
        "callbacks": _stop_if_settled,
    }
    return SampledBayesianRegularization(loss=loss, **{**usual, **settings})


def _stop_if_settled(_: Network, history: History) -> None:
    losses = history.loss[-4:].tolist()
    if len(losses) == 4 and max(losses) - min(losses) < _SETTLED * abs(losses[-1]):
        raise Stop("the loss had settled")


@attrs.define(kw_only=True, slots=False, eq=False)
class DecayedLBFGS(LBFGS):
    """`decay` is α/β: it is set against the summed loss, and so suits any number of rows."""

    decay: float

    def decay_per_weight(self) -> Array:
        return self.decay / self.objective.divisor * ~self.objective.network.is_bias


def large_trainer(loss: Loss, rows: Sample, epochs: int = 500, decay: float | None = None) -> LBFGS:
    """For networks whose JᵀJ is not affordable. With no `decay`, it must be stopped early."""
    if decay:
        return DecayedLBFGS(loss=loss, decay=decay, max_epochs=epochs, progress=False)
    slight = 0.1 / (rows.weights.sum() * rows.targets.shape[1])
    return LBFGS(loss=loss, weight_decay=slight, max_epochs=epochs, patience=50, progress=False)


def count_weights(n_inputs: int, hidden: Sequence[int], rows: Sample) -> int:
    sizes = [n_inputs, *map(int, hidden), rows.targets.shape[1]]
    return sum((below + 1) * size for below, size in pairwise(sizes))


def affordable_inputs(hidden: Sequence[int], loss: Loss, rows: Sample) -> int:
    """With how many of the inputs Bayesian regularisation takes seconds, and not minutes."""

    def work(n_inputs: int) -> float:
        n_weights = count_weights(n_inputs, hidden, rows)
        height = min(rows.targets.size, _ROWS_PER_WEIGHT * n_weights)
        return height * n_weights * (min(height, n_weights) + _WORK_TO_WRITE)

    # Many classes do as well under the fixed decays. Amounts with little noise do need JᵀJ.
    n_rows = len(rows) / (rows.targets.shape[1] if loss.reads_net_input else 1)
    counts = range(1, rows.features.shape[1] + 1)
    return bisect(counts, _WORK_PER_ROW * max(n_rows, 1000), key=work)


def is_affordable(hidden: Sequence[int], loss: Loss, rows: Sample) -> bool:
    return affordable_inputs(hidden, loss, rows) == rows.features.shape[1]


def suitable_loss(loss: Loss, targets: Targets) -> Loss:
    """Amounts train on any loss. Classes get the cross-entropy that suits their number."""
    if targets.classes is None:
        return loss
    natural = BinaryCrossEntropy() if len(targets.classes) == 2 else CrossEntropy()
    if loss.is_squared_error or (loss.reads_net_input and is_built_in(loss)):
        return natural
    if not (loss.reads_net_input and loss.output_activation == natural.output_activation):
        raise ValueError(f"these classes train on {natural} or a subclass: leave out loss={loss}")
    return loss


def own_trainer(trainer: Trainer, targets: Targets, loss: Loss | None = None) -> Trainer:
    """A copy of the user's trainer, with a loss that suits the targets."""
    if not isinstance(trainer, Trainer):
        raise TypeError(f"trainer must be an object such as LevenbergMarquardt(), not {trainer!r}")
    if loss is not None and type(trainer.loss) is not MeanSquaredError:
        raise ValueError(f"the trainer has a loss of its own, {trainer.loss}: leave out loss=")
    trainer = stand_in(trainer)
    trainer.loss, trainer.last_trained = suitable_loss(loss or trainer.loss, targets), None
    return trainer

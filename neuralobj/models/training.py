"""Which trainer and loss a model's networks get."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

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

# Multiplications for JᵀJ that are affordable: so many for each row, or so many in all
_WORK_PER_ROW, _WORK = 2e6, 1e9
import os

_SETTLED = float(os.environ.get("S", 1e-3))


def bayesian_trainer(loss: Loss, rows: Sample, **settings: Any) -> BayesianRegularization:
    """The settings were chosen by measuring; docs/benchmarks.md has the figures."""
    usual = {
        "max_epochs": 80,
        "damping": None,
        "first_decay": 0.01,
        "caution": 1 if loss.reads_net_input else 4,
        "estimate_every": 3,
        "noise_per_target": rows.targets.shape[1] > 1 and not loss.reads_net_input,
        "progress": False,
        "callbacks": _stop_if_settled,
    }
    return BayesianRegularization(loss=loss, **{**usual, **settings})


def _stop_if_settled(_: Network, history: History) -> None:
    losses = history.loss[-4:].tolist()
    if len(losses) == 4 and max(losses) - min(losses) < _SETTLED * abs(losses[-1]):
        raise Stop("the loss had settled")


def large_trainer(loss: Loss, rows: Sample, epochs: int = 500) -> LBFGS:
    """For networks whose JᵀJ is not affordable."""
    decay = 0.1 / (rows.weights.sum() * rows.targets.shape[1])
    return LBFGS(loss=loss, weight_decay=decay, max_epochs=epochs, patience=50)


def count_weights(hidden: Sequence[int], rows: Sample) -> int:
    sizes = [rows.features.shape[1], *map(int, hidden), rows.targets.shape[1]]
    return sum((below + 1) * size for below, size in pairwise(sizes))


def is_affordable(hidden: Sequence[int], rows: Sample) -> bool:
    """Whether Bayesian regularisation takes seconds, and not minutes."""
    n_weights, height = count_weights(hidden, rows), rows.targets.size
    return height * n_weights * min(n_weights, height) <= max(_WORK_PER_ROW * len(rows), _WORK)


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

"""How a committee is trained, at its first fit and at each update."""

import copy
import zlib
from typing import Any

import numpy as np

from neuralobj.activations import Linear
from neuralobj.data.targets import Targets
from neuralobj.losses import BinaryCrossEntropy, CrossEntropy, Loss, MeanSquaredError
from neuralobj.models.committee import Committee
from neuralobj.models.uncertainty import Uncertainty
from neuralobj.network import Network
from neuralobj.overrides import is_built_in
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.stand_ins import stand_in
from neuralobj.runs.trainer import Trainer
from neuralobj.scaling import is_constant
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.validation import Array

Pair = tuple[Array, Array]  # features and targets, not yet scaled
Trained = tuple[list[History], list[float | None], Uncertainty | None]  # the middle one is α/β


def default_trainer(loss: Loss, epochs: int, decay: float | None = None) -> Trainer:
    """The settings were chosen by measuring; docs/benchmarks.md has the figures."""
    return BayesianRegularization(
        loss=loss,
        max_epochs=epochs,
        damping=None,
        first_decay=decay or 0.01,
        caution=1 if loss.reads_net_input else 4,
        estimate_every=3,
    )


def update_trainer(loss: Loss, epochs: int, last_decay: float | None) -> Trainer:
    """A window of pure noise leaves a huge decay, under which the next could teach nothing."""
    return default_trainer(loss, epochs, last_decay and min(last_decay, 1.0))


def typical(targets: Array, loss: Loss) -> Array:
    """The targets to scale by. A robust loss ignores outliers, so its scaling must too."""
    if not loss.is_robust:
        return targets
    clipped = np.clip(targets, *np.percentile(targets, [5, 95], axis=0))
    return np.where(is_constant(clipped), targets, clipped)


def revive(network: Network) -> None:
    """Give fresh weights to the hidden neurons that decay has switched off.

    With no weights in or out, such a neuron has no gradient, and could never learn again. Its
    outgoing weights stay 0, so the function is kept.
    """
    fresh = Network(network.sizes, seed=zlib.crc32(network.weights.tobytes()))
    is_off = [np.abs(above.weights[:, :-1]).max(axis=0) < 1e-3 for above in network.layers[1:]]
    for above, off in zip(network.layers[1:], is_off, strict=True):
        above.weights[:, :-1][:, off] = 0
    for layer, new, off in zip(network.layers, fresh.layers, is_off, strict=False):
        layer.weights[off] = new.weights[off]


def natural_loss(targets: Targets) -> Loss:
    if targets.classes is None:
        return MeanSquaredError()
    return BinaryCrossEntropy() if len(targets.classes) == 2 else CrossEntropy()


def with_loss(trainer: Trainer, targets: Targets) -> Trainer:
    """A copy of the user's trainer. A classifier's is given the cross-entropy that suits it."""
    if not isinstance(trainer, Trainer):
        raise TypeError(f"trainer must be an object such as LevenbergMarquardt(), not {trainer!r}")
    trainer = stand_in(trainer)
    loss, natural = trainer.loss, natural_loss(targets)
    if targets.classes is None:
        if loss.reads_net_input:
            raise ValueError(f'{loss} is for classes: set task to "classification"')
    elif loss.is_squared_error or (loss.reads_net_input and is_built_in(loss)):
        trainer.loss = natural
    elif not (loss.reads_net_input and loss.output_activation == natural.output_activation):
        raise ValueError(f"these classes train on {natural} or a subclass: leave out loss={loss}")
    return trainer


def train_committee(
    committee: Committee, trainers: list[Trainer], rows: Pair, validation: Pair | None = None
) -> Trained:
    """Train each network with a copy of its trainer. Anything short of success raises."""
    scaled = committee.scaled(*rows)
    options: dict[str, Any] = {
        "validation": validation and committee.scaled(*validation),
        "target_scale": None if trainers[0].loss.reads_net_input else committee.target_scaler.scale,
    }
    histories, decays = [], []
    for trainer, network in zip(map(copy.copy, trainers), committee.networks, strict=True):
        history = trainer.train(network, *scaled, **options)
        if history.stop_reason is StopReason.INTERRUPTED:
            raise KeyboardInterrupt
        if history.stop_reason is StopReason.DIVERGED:
            raise ValueError(f"training failed. {history}")
        histories.append(history)
        decays.append(trainer.decay if isinstance(trainer, BayesianRegularization) else None)

    if not isinstance(committee.networks[0].layers[-1].activation, Linear):
        return histories, decays, None
    best, stuck = _stuck_networks(histories, len(rows[0]))
    for place in stuck:
        committee.networks[place] = committee.networks[best].copy()
        histories[place], decays[place] = histories[best], decays[best]
    uncertainty = Uncertainty.estimate(committee, *rows, decays)
    if validation:
        uncertainty = uncertainty.at_least(committee.predict(validation[0]) - validation[1])
    return histories, decays, uncertainty


def _stuck_networks(histories: list[History], n_rows: int) -> tuple[int, list[int]]:
    """The best network, and those in a far worse minimum, which would only spoil the mean.

    A low loss counts only if it took few effective weights; otherwise it may be overfitting.
    """
    losses = np.array([history.loss[-1] for history in histories])
    best = int(losses.argmin())
    is_trusted = histories[best].columns.get("effective_weights", [n_rows])[-1] < n_rows / 2
    return best, np.flatnonzero(is_trusted & (losses > 100 * losses[best])).tolist()

"""`fit`: from raw data to a model, with the scaling and the guard against overfitting seen to."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neuralobj.activations import Activation
from neuralobj.applied.committee import Committee
from neuralobj.applied.encoding import Encoder
from neuralobj.applied.model import Model
from neuralobj.applied.scaling import StandardScaler, is_constant
from neuralobj.applied.targets import Targets
from neuralobj.applied.training import (
    Pair,
    default_trainer,
    natural_loss,
    train_committee,
    with_loss,
)
from neuralobj.losses import BinaryCrossEntropy, CrossEntropy, Loss, Poisson
from neuralobj.network import Network
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.trainer import Trainer
from neuralobj.validation import Array, require_count, require_same_length

_OUTPUT_ACTIVATIONS: dict[type, str] = {
    BinaryCrossEntropy: "logistic",
    CrossEntropy: "softmax",
    Poisson: "softplus",
}


def fit(
    inputs: Any,
    targets: Any,
    *,
    hidden: int | Sequence[int] = (20,),
    activation: str | Activation = "tanh",
    task: str | None = None,
    trainer: Trainer | None = None,
    n_networks: int | None = None,
    validation_fraction: float | None = None,
    seed: int | None = 0,
) -> Model:
    """Fit the mean of four networks, each under Bayesian regularisation.

    inputs, targets      arrays, lists, dicts of columns, DataFrames or Tables
    hidden               the neurons in each hidden layer
    task                 "regression" or "classification"; needed where the targets leave doubt
    trainer              any other; its goal and history are in the targets' units
    n_networks           4 by default, or 1 with a trainer of your own
    validation_fraction  rows held out to stop early: none under Bayesian regularisation, else 0.15
    seed                 fixes everything
    """
    encoder, kind = Encoder.fit(inputs), Targets.fit(targets, task)
    features, wanted = encoder.encode(inputs), kind.encode(targets)
    require_same_length(features, wanted, "targets")
    if len(features) < 2:
        raise ValueError("inputs has one sample, and a fit needs at least two rows")
    if n_networks is None:
        n_networks = 4 if trainer is None else 1
    require_count(n_networks, "n_networks")
    trainer = with_loss(trainer or default_trainer(natural_loss(kind), 80), kind)

    random = np.random.default_rng(seed)
    if validation_fraction is None:
        validation_fraction = 0 if isinstance(trainer, BayesianRegularization) else 0.15
    rows, validation = _hold_out(features, wanted, validation_fraction, random)

    sizes = [features.shape[1], *np.atleast_1d(np.array(hidden, object)), wanted.shape[1]]
    output = _OUTPUT_ACTIVATIONS.get(type(trainer.loss), "linear")
    networks = [Network(sizes, activation, output, seed=random) for _ in range(n_networks)]
    for network in networks:  # what never varied can teach nothing, and must not matter later
        network.layers[0].weights[:, :-1][:, is_constant(rows[0])] = 0
        network.layers[-1].weights[is_constant(rows[1])] = 0
    committee = Committee(
        networks, _input_scaler(rows[0], encoder), _target_scaler(rows[1], trainer.loss)
    )
    histories, decays, uncertainty = train_committee(
        committee, [trainer] * n_networks, rows, validation
    )
    return Model(encoder, kind, committee, trainer.loss, decays, uncertainty, histories=histories)


def _hold_out(
    features: Array, targets: Array, fraction: float, random: np.random.Generator
) -> tuple[Pair, Pair | None]:
    if not 0 <= fraction < 1:
        raise ValueError(f"validation_fraction must be from 0 to below 1, not {fraction!r}")
    n_held = int(fraction * len(features))
    if n_held == 0:
        return (features, targets), None
    held, kept = np.split(random.permutation(len(features)), [n_held])
    return (features[kept], targets[kept]), (features[held], targets[held])


def _input_scaler(features: Array, encoder: Encoder) -> StandardScaler:
    """Indicators are only centred: standardising would make a rare category's enormous."""
    scaler = StandardScaler.fit(features)
    return StandardScaler(scaler.mean, np.where(encoder.is_indicator, 1.0, scaler.scale))


def _target_scaler(targets: Array, loss: Loss) -> StandardScaler:
    zeros = np.zeros(targets.shape[1])
    if loss.reads_net_input:
        return StandardScaler(zeros, zeros + 1)
    if isinstance(loss, Poisson):  # counts must stay positive, so they are not centred
        return StandardScaler(zeros, np.where(targets.any(axis=0), np.abs(targets).mean(axis=0), 1))
    return StandardScaler.fit(targets)

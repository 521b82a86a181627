"""`fit`: from raw data to a model, with the scaling and the guard against overfitting seen to."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np

from neuralobj.activations import Activation
from neuralobj.data.encoding import Encoder
from neuralobj.data.targets import Targets
from neuralobj.losses import Loss
from neuralobj.models.alerts import TOO_FEW_TO_JUDGE, is_flat, warn_if_unproven, warn_of_outliers
from neuralobj.models.committee import Committee
from neuralobj.models.model import Model
from neuralobj.models.training import (
    Pair,
    Trained,
    default_trainer,
    natural_loss,
    train_committee,
    typical,
    with_loss,
)
from neuralobj.network import Network
from neuralobj.runs.trainer import Trainer
from neuralobj.scaling import StandardScaler, is_constant
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.lbfgs import LBFGS
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array, require_count, require_same_length

_FEW_ROWS = 500
_MOST_WORK_PER_ROW = 2e6  # multiplications for JᵀJ: about 1400 weights, with one output


def fit(
    inputs: Any,
    targets: Any,
    *,
    hidden: int | Sequence[int] = (20,),
    activation: str | Activation | None = None,
    task: str | None = None,
    trainer: Trainer | None = None,
    n_networks: int | None = None,
    validation_fraction: float | None = None,
    seed: int | None = 0,
) -> Model:
    """Fit the mean of four networks, each under Bayesian regularisation.

    inputs, targets      arrays, lists, dicts of columns, DataFrames or Tables
    hidden               the neurons in each hidden layer
    activation           by default tanh, with swish in every second network if rows are few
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
    n_networks = (4 if trainer is None else 1) if n_networks is None else n_networks
    require_count(n_networks, "n_networks")
    layers = np.atleast_1d(np.array(hidden, object))
    for size in layers:
        require_count(size, "each layer of hidden")
    sizes = [features.shape[1], *layers, wanted.shape[1]]

    is_default = trainer is None
    trainer = with_loss(trainer or _default_for(sizes, len(wanted), natural_loss(kind)), kind)
    if validation_fraction is None:
        validation_fraction = 0 if isinstance(trainer, BayesianRegularization) else 0.15
    random = np.random.default_rng(seed)
    rows, validation = _hold_out(features, wanted, validation_fraction, random)
    warn_of_outliers(features, [name for name, _ in encoder.features])
    if trainer.loss.is_squared_error:
        warn_of_outliers(wanted, kind.names)

    # Few rows leave much to the activation's own shape, so hedge between two unlike ones.
    kinds = ["tanh", "swish"] if len(features) <= _FEW_ROWS else ["tanh"]
    activations = list(islice(cycle([activation] if activation else kinds), n_networks))
    start = partial(_new_committee, sizes, activations, encoder, trainer.loss, rows, random)
    committee = start()
    trained = train_committee(committee, [trainer] * n_networks, rows, validation)
    if is_default and is_flat(committee, rows):
        if isinstance(trainer, BayesianRegularization):
            committee = start()
            trained = _second_try(committee, trainer, rows, validation)
        warn_if_unproven(committee, rows)
    histories, decays, uncertainty = trained
    return Model(encoder, kind, committee, trainer.loss, decays, uncertainty, histories=histories)


def _default_for(sizes: list[int], n_rows: int, loss: Loss) -> Trainer:
    """Bayesian regularisation, unless many inputs or classes would make it take minutes."""
    n_weights, height = Network(sizes, seed=0).n_weights, n_rows * sizes[-1]
    if sizes[-1] * n_weights * min(n_weights, height) <= _MOST_WORK_PER_ROW or height <= _FEW_ROWS:
        return default_trainer(loss, 80)
    return LBFGS(loss=loss, weight_decay=0.1 / height, max_epochs=500, patience=50)


def _second_try(
    committee: Committee, trainer: BayesianRegularization, rows: Pair, validation: Pair | None
) -> Trained:
    """A pattern that shows only once it is nearly learnt, such as a spiral, passes for noise.

    So learn first, and only then ask the evidence, which flattens real noise again.
    """
    targets, count = rows[1], len(committee.networks)
    trainer.first_decay = 1e-4
    decay = trainer.first_decay / len(targets)
    learner = LevenbergMarquardt(loss=trainer.loss, weight_decay=decay, max_epochs=200)
    histories, decays, uncertainty = train_committee(committee, [learner] * count, rows)
    if len(targets) > TOO_FEW_TO_JUDGE:
        return train_committee(committee, [trainer] * count, rows, validation)
    # The evidence would call even XOR noise. Keep the fit, with intervals as wide as the targets.
    return histories, decays, uncertainty and uncertainty.at_least(targets - targets.mean(axis=0))


def _new_committee(
    sizes: list[int],
    activations: Sequence[str | Activation],
    encoder: Encoder,
    loss: Loss,
    rows: Pair,
    random: np.random.Generator,
) -> Committee:
    features, targets = rows
    networks = [
        Network(sizes, activation, loss.output_activation, seed=random, scale=False)
        for activation in activations
    ]
    for network in networks:  # what never varied can teach nothing, and must not matter later
        network.layers[0].weights[:, :-1][:, is_constant(features)] = 0
        network.layers[-1].weights[is_constant(targets)] = 0
    return Committee(networks, _input_scaler(features, encoder), _target_scaler(targets, loss))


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
    if loss.output_activation != "linear":  # counts, say, must stay positive: do not centre them
        return StandardScaler(zeros, np.where(targets.any(axis=0), np.abs(targets).mean(axis=0), 1))
    return StandardScaler.fit(typical(targets, loss))

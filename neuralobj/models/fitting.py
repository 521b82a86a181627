"""`fit`: from raw data to a model, with the scaling and the guard against overfitting seen to."""

from collections.abc import Sequence
from contextlib import closing
from itertools import cycle, islice
from typing import Any

import numpy as np

from neuralobj.activations import Activation
from neuralobj.data.sample import Sample
from neuralobj.data.targets import Targets
from neuralobj.data.usable import usable_rows
from neuralobj.losses import Loss, MeanSquaredError, as_loss
from neuralobj.models.contest import Contest
from neuralobj.models.model import Model
from neuralobj.models.recipes import Trained, by_contest, by_trainer
from neuralobj.models.scalers import Scalers
from neuralobj.models.training import (
    bayesian_trainer,
    count_weights,
    is_affordable,
    large_trainer,
    own_trainer,
    suitable_loss,
)
from neuralobj.runs.progress import Progress
from neuralobj.runs.threads import one_thread
from neuralobj.runs.trainer import Trainer
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import require_count, warn

MAX_WEIGHTS = 250_000
_TOO_FEW_TO_JUDGE = 20  # rows


@one_thread()
def fit(
    inputs: Any,
    targets: Any,
    *,
    hidden: int | Sequence[int] = (20,),
    activation: str | Activation | None = None,
    task: str | None = None,
    loss: str | Loss | None = None,
    row_weights: Any = None,
    in_time_order: bool | None = None,
    trainer: Trainer | None = None,
    n_networks: int | None = None,
    validation_fraction: float | None = None,
    seed: int | None = 0,
) -> Model:
    """Fit the mean of four networks, each the best of a few candidates on unseen rows.

    inputs, targets      arrays, lists, dicts of columns, DataFrames or Tables
    hidden               the neurons in each hidden layer
    activation           by default, each candidate has its own
    task                 "regression" or "classification"; needed where the targets leave doubt
    loss                 "poisson" keeps amounts positive, "binary_cross_entropy" within 0 and 1
    row_weights          how much each row counts: 2 is that row twice, 0 is no row
    in_time_order        whether to judge on the latest rows; by default, if lagged or dated
    trainer              in place of the candidates; its goal and history are in the targets' units
    n_networks           4 by default, or 1 with a trainer of your own
    validation_fraction  in place of the candidates, rows held out to stop early; 0.15 with a
                         trainer that is not Bayesian
    seed                 fixes everything
    """
    n_networks = (4 if trainer is None else 1) if n_networks is None else n_networks
    layers = _checked_settings(hidden, n_networks, validation_fraction, in_time_order)
    given_loss = None if loss is None else as_loss(loss)
    if (
        task is None
        and given_loss
        and not (given_loss.reads_net_input or given_loss.is_squared_error)
    ):
        task = "regression"
    kind = Targets.fit(targets, task)
    trainer = None if trainer is None else own_trainer(trainer, kind, given_loss)
    loss = trainer.loss if trainer else suitable_loss(given_loss or MeanSquaredError(), kind)

    raw_rows, encoder = usable_rows(inputs, targets, row_weights, kind, None, in_time_order)
    if len(raw_rows) < 2:
        raise ValueError("inputs has one sample, and a fit needs at least two different rows")
    if (n_weights := count_weights(len(encoder.features), layers, raw_rows)) > MAX_WEIGHTS:
        raise ValueError(
            f"each network would have {n_weights:,} weights, and fit's limit is {MAX_WEIGHTS:,}: "
            "use fewer hidden neurons or inputs"
        )
    scalers = Scalers.fit(raw_rows, encoder.is_indicator, loss)
    rows, random = scalers.standardise(raw_rows), np.random.default_rng(seed)

    def train_with(trainer: Trainer, fraction: float | None) -> Trained:
        if fraction is None:
            fraction = 0 if isinstance(trainer, BayesianRegularization) else 0.15
        kinds = list(islice(cycle([activation or "tanh", activation or "swish"]), n_networks))
        scale = None if loss.reads_net_input else scalers.targets.scale
        return by_trainer(rows, trainer, layers, kinds, fraction, random, scale)

    if trainer is not None:
        trained = train_with(trainer, validation_fraction)
    elif validation_fraction:
        usual = bayesian_trainer if is_affordable(layers, loss, rows) else large_trainer
        trained = train_with(usual(loss, rows), validation_fraction)
    else:
        with closing(Progress(None, n_networks, "fit", "network")) as progress:
            contest = Contest(rows, layers, activation, loss, random, progress)
            trained = by_contest(contest, n_networks)

    least_noise = 0.0
    if trainer is None and _is_flat(trained, rows):
        outcome = "so the model is nearly constant: try more rows, neurons or inputs"
        if len(rows) <= _TOO_FEW_TO_JUDGE:  # nothing held out of XOR could ever be predicted
            learner = LevenbergMarquardt(loss=loss, weight_decay=1e-4 / len(rows), max_epochs=200)
            trained, least_noise = train_with(learner, 0), 1.0
            outcome = "as the rows are so few, and only reproduces them: do not trust it on others"
        warn(f"fit could tell no pattern from noise, {outcome}")
    return Model.of(encoder, kind, scalers, trained, raw_rows, least_noise)


def _checked_settings(
    hidden: Any, n_networks: int, fraction: float | None, is_ordered: Any
) -> list[int]:
    require_count(n_networks, "n_networks")
    if fraction is not None and not 0 <= fraction < 1:
        raise ValueError(f"validation_fraction must be from 0 to below 1, not {fraction!r}")
    if is_ordered not in (None, True, False):
        raise ValueError(f"in_time_order must be True, False or None, not {is_ordered!r}")
    layers = list(np.atleast_1d(np.array(hidden, object)))
    for size in layers:
        require_count(size, "each layer of hidden")
    return layers


def _is_flat(trained: Trained, rows: Sample) -> bool:
    """Whether the predictions hardly vary, though the targets do."""
    spread = trained.outputs(rows).mean(axis=0).var(axis=0).sum()
    return bool(spread < 0.002 * rows.targets.var(axis=0).sum())

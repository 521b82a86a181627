"""Training a model's networks further, on a new window of rows, with no new contest."""

import copy
import zlib

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.sample import Sample
from neuralobj.losses import Loss
from neuralobj.models.clues import followed_inputs
from neuralobj.models.committee import Committee
from neuralobj.models.members import Member
from neuralobj.models.recipes import Trained
from neuralobj.models.scalers import Scalers
from neuralobj.models.training import (
    FIXED_DECAYS,
    affordable_inputs,
    bayesian_trainer,
    large_trainer,
)
from neuralobj.models.trend import Trend, linear_fit
from neuralobj.network import Network
from neuralobj.runs.trainer import Trainer

_SLACK = 0.7  # on the budget, so that a slightly longer window does not change the method
_STRONGEST_DECAY = max(decay for _, decay in FIXED_DECAYS)


def update_trainer(
    loss: Loss, rows: Sample, epochs: int, network: Network, decay: float | None
) -> Trainer:
    """The decay is capped: pure noise leaves a huge one, under which nothing could be learnt."""
    n_seen = network.layers[0].weights[:, :-1].any(axis=0).sum()
    if affordable_inputs(network.sizes[1:-1], loss, rows) < max(n_seen * _SLACK, 1):
        return large_trainer(loss, rows, epochs, decay and min(decay, _STRONGEST_DECAY))
    first_decay = min(decay or 0.01, 1.0)
    return bayesian_trainer(loss, rows, max_epochs=epochs, first_decay=first_decay, callbacks=())


def retrained(
    committee: Committee,
    scalers: Scalers,
    rows: Sample,
    trainers: list[Trainer],
    was_constant: NDArray[np.bool_],
) -> Trained:
    """Copies of the networks, trained on rows that the new scalers have standardised."""
    old, trend, line = (
        Scalers(committee.input_scaler, committee.target_scaler),
        committee.trend,
        None,
    )
    loss, is_training = trainers[0].loss, trainers[0].max_epochs > 0
    target_scale = None if loss.reads_net_input else scalers.targets.scale
    learnt = rows
    if trend:
        line = linear_fit(rows, loss)
        scale = trend.scale * old.targets.scale / scalers.targets.scale
        trend = Trend(scalers.adapted(trend.line, old), scale, trend.share)
        trend = Trend.along(line.network, rows, trend.share) if is_training else trend
        learnt, target_scale = trend.left_over(rows), scalers.targets.scale * trend.scale
        old = attrs.evolve(
            old, targets=scalers.targets
        )  # the networks' outputs are not the targets

    members = []
    for network, trainer in zip(committee.networks, trainers, strict=True):
        network = scalers.adapted(network, old)
        sees = network.layers[0].weights[:, :-1].any(axis=0) | was_constant
        if not sees.all():
            sees |= followed_inputs(
                learnt.features, network.predict(learnt.features) - learnt.targets
            )
        member = Member.of(network, sees if sees.any() else ~sees, copy.copy(trainer))
        if is_training:
            _revive(member.network)
        members.append(member.train(learnt, target_scale=target_scale))
    return Trained(members, rows, [], trend, line)


def _revive(network: Network) -> None:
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

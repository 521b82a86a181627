"""How a network comes by its scalers, so that training does not depend on the data's units.

Starting weights, learning rates and dampings all assume numbers of about unit size. Data that is
so already is left alone, and then the weights are in the data's own units.
"""

import math
from collections.abc import Callable

import numpy as np

from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.runs.history import History, Stop
from neuralobj.runs.rows import Block, Rows
from neuralobj.scaling import StandardScaler, moments
from neuralobj.validation import Array

# Inputs count as standardised this close to mean 0 and deviation 1. It is strict because an offset
# makes the loss a narrow valley, which slows every first-order trainer.
_INPUT_TOLERANCE = 0.1
# Targets only set the size of the last layer's weights, so "about unit size" is looser: it takes in
# 0-or-1 targets, and 1 + sin(x).
_TARGET_DEVIATIONS = (0.4, 2.5)
_TARGET_MEAN = 1.25
_NUMBERS_AT_ONCE = 2**17


def take_scalers(network: Network, rows: Rows, loss: Loss) -> None:
    """Give the network the scalers that these rows need, unless it has them."""
    mean, deviation = _moments(rows, loss)
    split = rows.inputs.shape[1]
    if network.input_scaler is None:
        network.input_scaler = _input_scaler(mean[:split], deviation[:split])
    if network.target_scaler:
        return
    scaler = _target_scaler(mean[split:], deviation[split:], loss)
    if scaler and _has_linear_output(network):
        network.target_scaler = scaler


def scaling_undone_on_error(network: Network, history: History) -> Callable[..., None]:
    """An `__exit__` for a run: a call that is refused must not settle the next one's scaling."""
    names = ("input_scaler", "target_scaler", "scale", "has_default_weights")
    before = {name: getattr(network, name) for name in names}

    def undo(kind: type[BaseException] | None, *_: object) -> None:
        if kind not in (None, Stop) and history.epochs == 0:
            for name, value in before.items():
                setattr(network, name, value)

    return undo


def loss_unit(loss: Loss, scaler: StandardScaler | None) -> float:
    """The loss of an error of one scale; 1 if there is no scaler, or no such loss."""
    if scaler is None:
        return 1.0
    errors = scaler.scale[np.newaxis]
    with np.errstate(all="ignore"):
        unit = float(np.mean(loss.value(errors, np.zeros_like(errors))))
    return unit if 0 < unit < math.inf else 1.0


def _input_scaler(mean: Array, deviation: Array) -> StandardScaler | None:
    varies = deviation > 0
    is_standard = np.where(
        varies,
        np.maximum(np.abs(mean), np.abs(deviation - 1)) <= _INPUT_TOLERANCE,
        np.abs(mean) <= 1,  # a constant column is one more bias
    )
    if is_standard.all() or not varies.any():
        return None
    return StandardScaler(mean, np.where(varies, deviation, 1))


def _target_scaler(mean: Array, deviation: Array, loss: Loss) -> StandardScaler | None:
    """One scale for all targets, so that each counts in the loss as much as it did."""
    scale = math.hypot(*deviation) / math.sqrt(len(deviation))
    is_unit = _TARGET_DEVIATIONS[0] <= scale <= _TARGET_DEVIATIONS[1]
    if scale == 0 or (is_unit and np.abs(mean).max() <= _TARGET_MEAN):
        return None
    if not _reads_only_errors(loss, scale, len(mean)):
        return None
    return StandardScaler(mean, np.full_like(mean, scale))


def _moments(rows: Rows, loss: Loss) -> tuple[Array, Array]:
    """Of the inputs, and then the targets."""
    blocks = rows.blocks(max(1, _NUMBERS_AT_ONCE // (rows.inputs.shape[1] + rows.targets.shape[1])))
    if loss.is_robust:
        low, high = _bulk(rows.sample(4096))
        blocks = (block._replace(targets=np.clip(block.targets, low, high)) for block in blocks)
    return moments(
        (np.concatenate([inputs, targets], axis=1), weights) for inputs, targets, weights in blocks
    )


def _bulk(sample: Block) -> tuple[Array, Array]:
    """The 5th and 95th percentiles of each target; no limits where they are the same."""
    low, high = np.percentile(sample.targets, [5, 95], axis=0)
    return np.where(low < high, low, -math.inf), np.where(low < high, high, math.inf)


def _has_linear_output(network: Network) -> bool:
    last = network.layers[-1]
    probe = np.outer([-3.0, 0.5, 20.0], np.ones(last.n_neurons))
    return np.array_equal(last.activation.value(probe), probe)


def _reads_only_errors(loss: Loss, scale: float, n_outputs: int) -> bool:
    """Whether moving outputs and targets together leaves the loss as it is."""
    errors, shift = scale * np.outer([-1.0, 0.5], np.ones(n_outputs)), 2 * scale
    with np.errstate(all="ignore"):
        here, there = (loss.value(errors + at, np.full_like(errors, at)) for at in (0.0, shift))
    return bool(np.isfinite(here).all()) and np.allclose(here, there, rtol=1e-3, atol=0)

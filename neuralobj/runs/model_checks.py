"""Before training a model of a user's own, make sure that its two halves agree.

A wrong derivative raises no error by itself: the loss just falls slowly, or not at all.
"""

import numpy as np

from neuralobj.activations import Linear
from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.overrides import overrides, own_parts, refuse_assigned_methods
from neuralobj.runs.rows import Rows
from neuralobj.validation import Array

_ROWS = 6
# Any one step may straddle a kink or drown in rounding, but a wrong derivative is wrong at all.
_STEPS = (1e-5, 1e-7, 1e-3)
_TOLERANCE = 1e-4
_BACKWARD_HALVES = {"forward": "backward", "combine": "weight_slopes and input_slopes"}


def require_readable(network: Network, loss: Loss, rows: Rows) -> None:
    """A cross-entropy reads the last net inputs, and so would miss whatever comes after them."""
    refuse_assigned_methods(network)
    if not loss.reads_net_input or not (own_parts(network) or network.target_scaler):
        return
    twin = network.copy()
    outputs, last = twin.forward(rows.sample(_ROWS).inputs), twin.layers[-1]
    if not np.array_equal(outputs, last.activation.value(last.net_input)):
        raise ValueError(
            f"{loss} reads the last layer's net inputs, but this network's forward or "
            "target_scaler alters that layer's output: make the change below it, or use "
            'loss="mse"'
        )
    error = np.full_like(outputs, 0.5)
    twin.backward(loss.marked(error))
    marked, last.activation = last.sensibility, Linear()
    twin.backward(loss.marked(error))
    if not np.allclose(marked, last.sensibility):
        raise ValueError(
            f"{loss} applies the last activation's slope itself, but this network's backward "
            "applies it again: pass the last layer's error on to super().backward"
        )


def require_matching_halves(network: Network, rows: Rows) -> None:
    """Check one directional derivative, if any forward half is a user's own."""
    halves = {
        f"{type(part).__name__}.{forward}": f"{type(part).__name__}.{backward}"
        for part in own_parts(network)
        for forward, backward in _BACKWARD_HALVES.items()
        if hasattr(part, forward) and overrides(part, forward)
    }
    for layer in network.layers:
        halves.update(getattr(layer, "users_halves", {}))
    if not halves:
        return
    random, inputs, probe = np.random.default_rng(0), rows.sample(_ROWS).inputs, network.copy()
    probe.target_scaler = None  # a large mean would hide small changes
    # Nearby weights, because a 0 could hide a mistake. Each moves in proportion to its size.
    sizes = np.where(probe.weights == 0, 1.0, np.abs(probe.weights))
    probe.weights = probe.weights + 0.01 * sizes * random.standard_normal(probe.n_weights)
    direction = sizes * random.standard_normal(probe.n_weights)

    def outputs(step: float, inputs: Array = inputs) -> Array:
        twin = probe.copy()  # each time, so that any random numbers of its own repeat
        twin.weights = probe.weights + step * direction
        return twin.as_outputs(twin.forward(inputs), len(inputs))

    together, alone = outputs(0)[:1], outputs(0, inputs[:1])
    if not np.allclose(alone, together, atol=1e-9 * np.abs(together).max(), equal_nan=True):
        raise ValueError(
            f"{' or '.join(halves)} mixes rows: a row's output must not depend on the others in "
            "its block, so work along the last axis, with axis=-1"
        )

    if not any(halves.values()):  # its derivatives are finite differences already
        return
    twin = probe.copy()
    error = random.standard_normal(twin.forward(inputs).shape)
    twin.backward(error)
    terms = twin.gradient() * direction
    slopes = [np.sum(error * (outputs(step) - outputs(-step))) / (2 * step) for step in _STEPS]
    gaps = np.abs(np.subtract(slopes, terms.sum()))
    if np.isfinite(slopes).all() and not gaps.min() <= _TOLERANCE * np.abs(terms).sum():
        has_shared = any(overrides(layer, "shared_gradients") for layer in network.layers)
        raise ValueError(
            f"the backward pass does not match {' and '.join(halves)}: it gives a slope of "
            f"{terms.sum():.6g} where finite differences give {slopes[0]:.6g}. Write or mend "
            f"{' or '.join(halves.values())}{' or shared_gradients' * has_shared}; "
            "check_gradient names the weights that are wrong"
        )


def require_plain_gradient(network: Network) -> None:
    """J has a row for each data row, so it cannot come from a gradient summed over them."""
    for part in (network, *network.layers):
        if overrides(part, "gradient"):
            raise TypeError(
                f"{type(part).__name__}.gradient would never reach the Jacobian: override "
                "weight_slopes or backward, which serve both, or use a trainer such as LBFGS"
            )

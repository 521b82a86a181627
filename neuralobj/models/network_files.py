"""Save and load a bare network: its sizes, its activations, its flat weights and its scalers."""

from itertools import accumulate
from typing import Any

import attrs

from neuralobj.activations import ACTIVATIONS, Activation
from neuralobj.cascade import CascadeLayer, CascadeNetwork
from neuralobj.layer import Layer
from neuralobj.models.files import (
    FilePath,
    describe,
    read_file,
    read_numbers,
    rebuild,
    require,
    write_file,
)
from neuralobj.network import Network
from neuralobj.overrides import own_parts, refuse_assigned_methods
from neuralobj.per_neuron import PerNeuron
from neuralobj.scaling import StandardScaler
from neuralobj.validation import look_up, require_count

_KINDS = {"chain": Network, "cascade": CascadeNetwork}
_USE_PICKLE = "a file holds no code: use pickle instead"


def save_network(network: Network, path: FilePath) -> None:
    """Write the network as JSON, whole or not at all."""
    write_file(path, "network", describe_network(network))


def load_network(path: FilePath) -> Network:
    """Read a file that `save_network` wrote."""
    return read_file(path, "network", rebuild_network)


def describe_network(network: Network) -> dict[str, Any]:
    return {
        "kind": _kind(network),
        "sizes": network.sizes,
        "activations": [_describe_activation(layer.activation) for layer in network.layers],
        "weights": read_numbers(network.weights, (network.n_weights,), "the weights"),
        "input_scaler": network.input_scaler and attrs.asdict(network.input_scaler),
        "target_scaler": network.target_scaler and attrs.asdict(network.target_scaler),
        "scale": network.scale if network.will_scale else False,
    }


def rebuild_network(description: dict[str, Any]) -> Network:
    """Format 1 has only the sizes, the activations and the weights."""
    kind, sizes = look_up(description.get("kind", "chain"), _KINDS, "kind"), description["sizes"]
    for size in sizes:
        require_count(size, "each of sizes")
    # The weights are checked first, so a file cannot claim more memory than it fills.
    widths = accumulate(sizes) if kind is CascadeNetwork else sizes
    n_weights = sum((width + 1) * size for width, size in zip(widths, sizes[1:], strict=False))
    weights = read_numbers(description["weights"], (n_weights,), "the weights")
    *hidden, output = map(_rebuild_activation, description["activations"])

    network = kind(sizes, hidden, output, seed=0, scale=description.get("scale", False))
    network.weights = weights
    network.has_default_weights = network.scale is None
    for name, width in [("input_scaler", sizes[0]), ("target_scaler", sizes[-1])]:
        if description.get(name) is not None:
            setattr(network, name, rebuild_scaler(width, **description[name]))
    return network


def rebuild_scaler(width: int, mean: Any, scale: Any) -> StandardScaler:
    scale = read_numbers(scale, (width,), "a scale")
    require(scale.min() > 0, "a scale is not above 0")
    return StandardScaler(read_numbers(mean, (width,), "a mean"), scale)


def _kind(network: Network) -> str:
    refuse_assigned_methods(network)
    for part in own_parts(network):
        raise ValueError(f"{type(part).__name__} is a class of your own, and {_USE_PICKLE}")
    *hidden, last = map(type, network.layers)
    has_shared = any(layer.shared.size for layer in network.layers)
    is_usual = last is Layer and len(set(hidden)) <= 1 and not has_shared
    require(is_usual, f"{network} is neither a chain nor a cascade, and {_USE_PICKLE}")
    return "cascade" if CascadeLayer in hidden or type(network) is CascadeNetwork else "chain"


def _describe_activation(activation: Activation) -> Any:
    if isinstance(activation, PerNeuron):
        return list(map(_describe_activation, activation.activations))
    description = describe(activation, ACTIVATIONS)
    require(description, f"{activation} is an activation of your own, and {_USE_PICKLE}")
    return description


def _rebuild_activation(description: Any) -> Any:
    if isinstance(description, list):
        return [rebuild(one, ACTIVATIONS, "activation") for one in description]
    return rebuild(description, ACTIVATIONS, "activation")

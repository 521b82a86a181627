"""Save and load a bare network: its sizes, its activations and its flat weights."""

from itertools import pairwise
from typing import Any

from neuralobj.activations import ACTIVATIONS
from neuralobj.applied.files import (
    FilePath,
    describe,
    read_file,
    read_numbers,
    rebuild,
    require,
    write_file,
)
from neuralobj.network import Network
from neuralobj.validation import require_count


def save_network(network: Network, path: FilePath) -> None:
    write_file(path, "network", describe_network(network))


def load_network(path: FilePath) -> Network:
    return read_file(path, "network", rebuild_network)


def describe_network(network: Network) -> dict[str, Any]:
    activations = [describe(layer.activation, ACTIVATIONS) for layer in network.layers]
    require(
        all(activations),
        f"{network} has an activation of your own, and a file holds no code: use pickle instead",
    )
    weights = read_numbers(network.weights, (network.n_weights,), "the weights")
    return {"sizes": network.sizes, "activations": activations, "weights": weights}


def rebuild_network(description: dict[str, Any]) -> Network:
    sizes = description["sizes"]
    for size in sizes:
        require_count(size, "each of sizes")
    # The weights are checked first, so a file cannot claim more memory than it fills.
    n_weights = sum((n_inputs + 1) * n_neurons for n_inputs, n_neurons in pairwise(sizes))
    weights = read_numbers(description["weights"], (n_weights,), "the weights")
    *hidden, output = (
        rebuild(one, ACTIVATIONS, "activation") for one in description["activations"]
    )
    network = Network(sizes, hidden, output, seed=0)
    network.weights = weights
    return network

"""A model as JSON, and back. docs/model-files.md describes the format."""

from typing import Any

import attrs
import numpy as np

from neuralobj.data.encoding import Encoder
from neuralobj.data.targets import Targets
from neuralobj.losses import LOSSES
from neuralobj.models.committee import Committee
from neuralobj.models.files import describe, read_numbers, rebuild, require
from neuralobj.models.network_files import describe_network, rebuild_network, rebuild_scaler
from neuralobj.models.uncertainty import Uncertainty
from neuralobj.validation import require_count


def describe_parts(parts: dict[str, Any]) -> dict[str, Any]:
    """From `Model`'s arguments to the file's contents."""
    committee, uncertainty = parts["committee"], parts["uncertainty"]
    return {
        "inputs": attrs.asdict(parts["encoder"]),
        "targets": attrs.asdict(parts["targets"]),
        "lags": parts["lags"],
        "loss": describe(parts["loss"], LOSSES),
        "input_scaler": attrs.asdict(committee.input_scaler),
        "target_scaler": attrs.asdict(committee.target_scaler),
        "networks": [describe_network(network) for network in committee.networks],
        "decays": parts["decays"],
        "uncertainty": uncertainty and attrs.asdict(uncertainty),
    }


def rebuild_parts(document: dict[str, Any]) -> dict[str, Any]:
    """`Model`'s arguments, checked against one another."""
    encoder, targets = _encoder(**document["inputs"]), _targets(**document["targets"])
    n_features, n_outputs = len(encoder.features), len(targets.names)
    if targets.classes is not None and len(targets.classes) > 2:
        n_outputs = len(targets.classes)

    networks = [rebuild_network(description) for description in document["networks"]]
    require(len({network.sizes for network in networks}) == 1, "it needs networks of one shape")
    first = networks[0]
    require((first.n_inputs, first.n_outputs) == (n_features, n_outputs), "its parts do not match")
    scalers = (
        rebuild_scaler(n_features, **document["input_scaler"]),
        rebuild_scaler(n_outputs, **document["target_scaler"]),
    )

    decays = document["decays"]
    filled = [1 if decay is None else decay for decay in decays]
    require(read_numbers(filled, (len(networks),), "decays").min() > 0, "a decay is not above 0")
    require_count(document["lags"], "lags", 0)
    loss, uncertainty = document["loss"], document["uncertainty"]
    if uncertainty is not None:
        require(targets.classes is None, "a classifier has no intervals")
        uncertainty = _uncertainty(n_outputs, len(networks), first.n_weights, **uncertainty)
    return {
        "encoder": encoder,
        "targets": targets,
        "committee": Committee(networks, *scalers),
        "loss": None if loss is None else rebuild(loss, LOSSES, "loss"),
        "decays": decays,
        "uncertainty": uncertainty,
        "lags": document["lags"],
    }


def _encoder(categories: dict[str, Any], is_named: bool) -> Encoder:
    for texts in categories.values():
        require(texts is None or _is_distinct(texts, str), "categories must be different texts")
    return Encoder(categories, bool(is_named))


def _targets(names: list[str], is_named: bool, is_flat: bool, classes: Any) -> Targets:
    require(_is_distinct(names, str), "the targets' names must be different texts")
    require(len(names) == 1 or (classes is None and not is_flat), "it has too many targets")
    if classes is not None:
        is_uniform = any(_is_distinct(classes, kind) for kind in (str, bool, int, float))
        require(is_uniform and len(classes) > 1, "classes must be different labels of one type")
        classes = np.array(classes)
        require(classes.dtype.kind != "f" or np.isfinite(classes).all(), "a class is not finite")
    return Targets(names, bool(is_named), bool(is_flat), classes)


def _uncertainty(
    n_outputs: int, n_networks: int, n_weights: int, noise: Any, freedom: Any, draws: Any
) -> Uncertainty:
    noise = read_numbers(noise, (n_outputs,), "the noise")
    freedom = float(read_numbers(freedom, (), "the freedom"))
    require(noise.min() >= 0 and 1 <= freedom < 1e18, "the noise is out of range")
    return Uncertainty(
        noise, freedom, read_numbers(draws, (n_networks, len(draws[0]), n_weights), "the draws")
    )


def _is_distinct(values: Any, kind: type) -> bool:
    is_typed = isinstance(values, list) and all(type(value) is kind for value in values)
    return is_typed and 0 < len(set(values)) == len(values)

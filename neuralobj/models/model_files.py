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
from neuralobj.models.scores import HeldOut
from neuralobj.models.survey import Survey
from neuralobj.models.trend import Trend
from neuralobj.models.uncertainty import Uncertainty
from neuralobj.validation import require_count


def describe_parts(parts: dict[str, Any]) -> dict[str, Any]:
    """From `Model`'s arguments to the file's contents."""
    committee, trend = parts["committee"], parts["committee"].trend
    optional = {name: parts[name] for name in ("uncertainty", "survey", "held_out")}
    return {
        "inputs": attrs.asdict(parts["encoder"]),
        "targets": attrs.asdict(parts["targets"]),
        "lags": parts["lags"],
        "loss": describe(parts["loss"], LOSSES),
        "input_scaler": attrs.asdict(committee.input_scaler),
        "target_scaler": attrs.asdict(committee.target_scaler),
        "networks": [describe_network(network) for network in committee.networks],
        "trend": trend
        and {"line": describe_network(trend.line), "scale": trend.scale, "share": trend.share},
        "decays": parts["decays"],
        **{name: part and attrs.asdict(part) for name, part in optional.items()},
    }


def rebuild_parts(document: dict[str, Any]) -> dict[str, Any]:
    """`Model`'s arguments, checked against one another."""
    if document["version"] == 1:
        document = _as_format_2(document)
    encoder, targets = _encoder(**document["inputs"]), _targets(**document["targets"])
    n_outputs = len(targets.names)
    if targets.classes is not None and len(targets.classes) > 2:
        n_outputs = len(targets.classes)
    committee = _committee(document, len(encoder.features), n_outputs)

    decays = document["decays"]
    filled = [1 if decay is None else decay for decay in decays]
    shape = (len(committee.networks),)
    require(read_numbers(filled, shape, "decays").min() > 0, "a decay is not above 0")
    require_count(document["lags"], "lags", 0)
    loss, uncertainty, survey, held_out = (
        document[name] for name in ("loss", "uncertainty", "survey", "held_out")
    )
    require(uncertainty is None or targets.classes is None, "a classifier has no intervals")
    return {
        "encoder": encoder,
        "targets": targets,
        "committee": committee,
        "loss": None if loss is None else rebuild(loss, LOSSES, "loss"),
        "decays": decays,
        "uncertainty": None if uncertainty is None else _uncertainty(committee, **uncertainty),
        "survey": None if survey is None else _survey(encoder, **survey),
        "held_out": None if held_out is None else _held_out(len(targets.names), **held_out),
        "lags": document["lags"],
    }


def _as_format_2(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 had no gaps, no trend and the same noise everywhere."""
    ones, uncertainty = [1] * len(old["target_scaler"]["mean"]), old["uncertainty"]
    level = {"tilt": [[0] * len(ones), ones], "reach": ones, "line_draws": None}
    return {
        **old,
        "inputs": {**old["inputs"], "fills": old["input_scaler"]["mean"], "gappy": []},
        "uncertainty": uncertainty and {**uncertainty, **level, "is_format_1": True},
        **dict.fromkeys(["trend", "survey", "held_out"]),
    }


def _committee(document: dict[str, Any], n_features: int, n_outputs: int) -> Committee:
    networks = [rebuild_network(description) for description in document["networks"]]
    require(len({network.sizes for network in networks}) == 1, "it needs networks of one shape")
    ends = networks[0].n_inputs, networks[0].n_outputs
    require(ends == (n_features, n_outputs), "its parts do not match")
    trend = document["trend"]
    if trend is not None:
        sizes = [read_numbers(trend[key], (n_outputs,), key) for key in ("scale", "share")]
        trend = Trend(rebuild_network(trend["line"]), *sizes)
        require(trend.line.sizes == ends, "its trend does not match")
    return Committee(
        networks,
        rebuild_scaler(n_features, **document["input_scaler"]),
        rebuild_scaler(n_outputs, **document["target_scaler"]),
        trend,
    )


def _encoder(categories: dict[str, Any], is_named: bool, fills: Any, gappy: list[str]) -> Encoder:
    for texts in categories.values():
        require(texts is None or _is_distinct(texts, str), "categories must be different texts")
    require(gappy == [name for name in categories if name in gappy], "a gap has no column")
    shape = (len(Encoder(categories, True).features),)
    return Encoder(categories, bool(is_named), read_numbers(fills, shape, "the fills"), gappy)


def _targets(names: list[str], is_named: bool, is_flat: bool, classes: Any) -> Targets:
    require(_is_distinct(names, str), "the targets' names must be different texts")
    require(len(names) == 1 or (classes is None and not is_flat), "it has too many targets")
    if classes is not None:
        is_uniform = any(_is_distinct(classes, kind) for kind in (str, bool, int, float))
        require(is_uniform and len(classes) > 1, "classes must be different labels of one type")
        classes = np.array(classes)
        require(classes.dtype.kind != "f" or np.isfinite(classes).all(), "a class is not finite")
    return Targets(names, bool(is_named), bool(is_flat), classes)


def _uncertainty(committee: Committee, is_format_1: bool, **parts: Any) -> Uncertainty:
    first, trend = committee.networks[0], committee.trend
    shapes = {
        "noise": (first.n_outputs,),
        "freedom": (),
        "draws": (len(committee.networks), len(parts["draws"][0]), first.n_weights),
        "tilt": (2, first.n_outputs),
        "reach": (first.n_outputs,),
    }
    if trend:
        shapes["line_draws"] = (len(parts["line_draws"]), trend.line.n_weights)
    read: Any = {key: read_numbers(parts[key], shape, key) for key, shape in shapes.items()}
    read["freedom"] = float(read["freedom"])
    is_positive = min(read["noise"].min(), read["reach"].min()) >= 0
    require(is_positive and 1 <= read["freedom"] < 1e18, "the noise is out of range")
    return Uncertainty(**read, is_format_1=bool(is_format_1))


def _survey(encoder: Encoder, n_rows: int, limits: Any, relevance: Any, own_lags: int) -> Survey:
    require_count(n_rows, "n_rows")
    require_count(own_lags, "own_lags", 0)
    limits = read_numbers(limits, (2, len(encoder.features)), "the limits")
    relevance = read_numbers(relevance, (len(encoder.categories),), "the relevance")
    return Survey(n_rows, limits, relevance, own_lags)


def _held_out(
    n_targets: int, errors: Any, linear_errors: Any, measure: str, is_latest: bool
) -> HeldOut:
    both = read_numbers([errors, linear_errors], (2, n_targets), "the held-out errors").tolist()
    return HeldOut(both[0], both[1], str(measure), bool(is_latest))


def _is_distinct(values: Any, kind: type) -> bool:
    is_typed = isinstance(values, list) and all(type(value) is kind for value in values)
    return is_typed and 0 < len(set(values)) == len(values)

"""Names for the trainers of a comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from neuralobj.runs.trainer import Trainer


def named_trainers(trainers: Sequence[Trainer] | Mapping[str, Trainer]) -> Mapping[str, Trainer]:
    """Each by its class and, where a class comes twice, by the settings that tell them apart."""
    for trainer in trainers.values() if isinstance(trainers, Mapping) else trainers:
        if not isinstance(trainer, Trainer):
            raise TypeError(f"trainers must hold objects such as Adam(), not {trainer!r}")
    if isinstance(trainers, Mapping):
        return trainers
    labels = [_label(trainer, trainers) for trainer in trainers]
    names = [
        label if labels.count(label) == 1 else f"{label} {labels[: place + 1].count(label)}"
        for place, label in enumerate(labels)
    ]
    return dict(zip(names, trainers, strict=True))


def _label(trainer: Trainer, everyone: Sequence[Trainer]) -> str:
    others = [_settings(other) for other in everyone if type(other) is type(trainer)]
    differing = [
        f"{name}={shown}"
        for name, shown in _settings(trainer).items()
        if any(other[name] != shown for other in others)
    ]
    return type(trainer).__name__ + (f"({', '.join(differing)})" if differing else "")


def _settings(trainer: Trainer) -> dict[str, str]:
    fields = attrs.fields(type(trainer))
    return {field.name: _shown(getattr(trainer, field.name)) for field in fields if field.init}


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_shown, value))})"
    if hasattr(value, "__name__"):
        return value.__name__
    return type(value).__name__ if " at 0x" in repr(value) else str(value)

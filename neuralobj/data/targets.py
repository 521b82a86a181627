"""What a model predicts: amounts, or classes. It turns targets into rows of numbers."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.encoding import (
    MAX_CATEGORIES,
    Columns,
    Encoder,
    as_columns,
    declared_categories,
    is_text,
    texts,
)
from neuralobj.data.tables import Table
from neuralobj.validation import Array, as_rows, is_number, look_up

_MOST_CLASS_CODES = 10


@attrs.frozen(eq=False)
class Targets:
    names: list[str]
    is_named: bool
    is_flat: bool  # they came as (rows,), and so predictions go back as (rows,)
    classes: NDArray[Any] | None = None

    @classmethod
    def fit(cls, targets: Any, task: str | None) -> "Targets":
        columns, is_named = as_columns(targets, "targets")
        names = list(columns)
        if not is_named and not isinstance(targets, Table):
            names = [f"y{place + 1}" for place in range(len(columns))]
        is_flat = not hasattr(targets, "columns") and np.ndim(targets) == 1
        if task is None:
            task = "classification" if declared_categories(targets) else _obvious_task(columns)
        if not look_up(task, {"regression": False, "classification": True}, "task"):
            return cls(names, is_named, is_flat)

        classes = np.unique(_labels(columns))
        if not 2 <= len(classes) <= MAX_CATEGORIES:
            found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
            raise ValueError(f"targets has {found}: a classifier needs 2 to {MAX_CATEGORIES}")
        return cls(names, is_named, is_flat, classes)

    def encode(self, targets: Any) -> Array:
        """Amounts as they are. Two classes as one column of 0 and 1; more as a column each."""
        if self.classes is None:
            return Encoder(dict.fromkeys(self.names), self.is_named).encode(targets, "targets")
        labels = _labels(as_columns(targets, "targets")[0]).tolist()
        places = {label: place for place, label in enumerate(self.classes.tolist())}
        if unseen := [label for label in labels if label not in places]:
            raise ValueError(f"targets holds the new class {unseen[0]!r}: fit a new model")
        indicators = np.eye(len(places))[[places[label] for label in labels]]
        return indicators[:, 1:] if len(places) == 2 else indicators

    def shaped(self, values: NDArray[Any]) -> NDArray[Any]:
        """From (rows, targets) to the shape that the targets came in."""
        return values[:, 0] if self.is_flat else values


def _obvious_task(columns: Columns) -> str:
    if any(is_text(values) or _is_boolean(values) for values in columns.values()):
        return "classification"
    for values in columns.values():
        numbers = as_rows(values, "targets", 1)
        distinct = np.unique(numbers)
        repeats = 1 < len(distinct) <= _MOST_CLASS_CODES and len(distinct) < len(numbers)
        if repeats and not np.any(distinct % 1):
            raise ValueError(
                f"targets repeats the whole numbers {', '.join(f'{n:g}' for n in distinct)}, which "
                'could be classes or amounts: set task to "classification" or "regression"'
            )
    return "regression"


def _is_boolean(values: NDArray[Any]) -> bool:
    return all(isinstance(cell, bool | np.bool_) for cell in values)


def _labels(columns: Columns) -> NDArray[Any]:
    if len(columns) > 1:
        raise ValueError("a classifier takes one column of labels: fit a model for each target")
    ((name, values),) = columns.items()
    if not all(map(is_number, values.tolist())):
        return np.array(texts(name, values))
    as_rows(values, "targets", 1)
    return np.array(values.tolist())

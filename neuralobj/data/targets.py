"""What a model predicts: amounts, or classes. It turns targets into rows of numbers."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.categories import MAX_CATEGORIES, distinct, places, texts
from neuralobj.data.columns import Columns, as_columns, declared_categories, is_missing, is_text
from neuralobj.data.encoding import Encoder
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
    def fit(cls, targets: Any, task: str | None) -> Targets:
        columns, is_named = as_columns(targets, "targets")
        names = list(columns)
        if not is_named and not isinstance(targets, Table):
            names = [f"y{place + 1}" for place in range(len(columns))]
        if task is None:
            task = "classification" if declared_categories(targets) else _obvious_task(columns)
        is_flat = not hasattr(targets, "columns") and np.ndim(targets) == 1
        if not look_up(task, {"regression": False, "classification": True}, "task"):
            return cls(names, is_named, is_flat)
        if _is_one_hot(columns):  # each column is a class, known by its name or its place
            return cls(["class"], False, True, np.array(names if is_named else range(len(names))))

        name, values = _only_column(columns)
        values = values[~is_missing(values)]
        if all(map(is_number, values.tolist())):
            as_rows(values, "targets", 1)
            classes = np.unique(values.tolist())
        else:
            classes = np.array(distinct(texts(name, values)))
        if not 2 <= len(classes) <= MAX_CATEGORIES:
            found = "only one class" if len(classes) == 1 else f"{len(classes)} classes"
            raise ValueError(f"targets has {found}: a classifier needs 2 to {MAX_CATEGORIES}")
        return cls(names, is_named, is_flat, classes)

    def encode(self, targets: Any) -> Array:
        """Amounts as they are. Two classes as one column of 0 and 1; more as a column each.

        What is missing is NaN.
        """
        if self.classes is None:
            return Encoder(dict.fromkeys(self.names), self.is_named).read(targets, "targets")
        columns, classes = as_columns(targets, "targets")[0], self.classes.tolist()
        if _is_one_hot(columns):
            as_amounts = Encoder(dict.fromkeys(map(str, classes)), isinstance(classes[0], str))
            indicators = as_amounts.read(targets, "targets")
        else:
            choices = np.vstack([np.eye(len(classes)), np.full(len(classes), np.nan)])
            indicators = choices[_places(*_only_column(columns), classes)]
        return indicators[:, 1:] if len(classes) == 2 else indicators

    def shaped(self, values: NDArray[Any]) -> NDArray[Any]:
        """From (rows, targets) to the shape that the targets came in."""
        return values[:, 0] if self.is_flat else values


def per_class(columns: Array) -> Array:
    """A column for each class. Two classes are kept as one column, which is the second's."""
    return columns if columns.shape[1] > 1 else np.hstack([1 - columns, columns])


def _places(name: str, values: NDArray[Any], classes: list[Any]) -> NDArray[np.intp]:
    labels = values.tolist()
    if isinstance(classes[0], str):
        found = places(texts(name, values), classes)
    else:
        known = {label: place for place, label in enumerate(classes)}
        found = np.array([known.get(label, -1) for label in labels])
    for row in np.flatnonzero((found < 0) & ~is_missing(values)):
        raise ValueError(f"targets holds the new class {labels[row]!r}: fit a new model")
    return found


def _obvious_task(columns: Columns) -> str:
    present = [values[~is_missing(values)] for values in columns.values()]
    if not all(map(len, present)):
        raise ValueError("targets is missing in every row")
    if _is_one_hot(columns) or any(is_text(values) or _is_boolean(values) for values in present):
        return "classification"
    for values in present:
        numbers = as_rows(values, "targets", 1)
        kinds = np.unique(numbers)
        repeats = 1 < len(kinds) <= _MOST_CLASS_CODES and len(kinds) < len(numbers)
        if repeats and not np.any(kinds % 1):
            raise ValueError(
                f"targets repeats the whole numbers {', '.join(f'{n:g}' for n in kinds)}, which "
                'could be classes or amounts: set task to "classification" or "regression"'
            )
    return "regression"


def _is_boolean(values: NDArray[Any]) -> bool:
    return all(isinstance(cell, bool | np.bool_) for cell in values)


def _is_one_hot(columns: Columns) -> bool:
    if len(columns) < 2 or any(is_missing(values).any() for values in columns.values()):
        return False
    cells = np.column_stack([values.astype(object) for values in columns.values()])
    return bool(np.all((cells == 0) | (cells == 1)) and np.all(cells.sum(axis=1) == 1))


def _only_column(columns: Columns) -> tuple[str, NDArray[Any]]:
    if len(columns) > 1:
        raise ValueError(
            "a classifier takes one column of labels, or a column for each class with one 1 in "
            "each row: fit a model for each target"
        )
    return next(iter(columns.items()))

"""`neuralobj predict` and `neuralobj update`: the commands that start from a saved model."""

import csv
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from typing import Any

import numpy as np

from neuralobj.command import columns
from neuralobj.command.fit import check_destinations
from neuralobj.data.tables import Table
from neuralobj.models.model import Model


def run_predict(options: Namespace) -> None:
    model = Model.load(options.model)
    if options.probabilities and model.classes is None:
        raise ValueError("--probabilities is for classifiers: use --interval")
    table = columns.read(options.data, options, _text_test(model), keep_gaps=True)
    order = columns.in_time_order(table, options.time)[1] if model.lags else np.arange(len(table))
    inputs, _ = _model_columns(model, table.take(order), with_targets=False)
    is_complete = inputs.is_complete()

    names = list(model.target_names)
    if options.interval is not None:
        names += [f"{name}_{end}" for end in ("low", "high") for name in model.target_names]
    if options.probabilities and model.classes is not None:
        names += [f"p({_cell(label)})" for label in model.classes.tolist()]
    cells = np.full((len(table), len(names)), "", dtype=object)
    if is_complete.any():
        cells[order[is_complete]] = _answers(model, inputs.take(is_complete), options)

    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows([_cell(value) for value in row] for row in [names, *cells.tolist()])


def run_update(options: Namespace) -> None:
    model, destination = Model.load(options.model), options.save or options.model
    check_destinations([destination], [options.data, options.targets])
    table, _ = columns.read_training_table(options, _text_test(model), model.lags)
    order = columns.in_time_order(table, options.time)[1] if model.lags else np.arange(len(table))
    inputs, targets = _model_columns(model, table.take(order), with_targets=True)
    inputs, targets = columns.complete_rows(inputs, targets, order, model.lags)
    model.update(inputs, targets, epochs=options.epochs)
    model.save(destination)
    print(f"Updated on {len(inputs)} rows, and saved {destination}")


def _answers(model: Model, inputs: Table, options: Namespace) -> Any:
    parts = [model.predict(inputs)]
    if options.interval is not None:
        parts += model.predict_interval(inputs, options.interval)
    if options.probabilities:
        parts.append(model.predict_proba(inputs))
    return np.column_stack([part.astype(object) for part in parts])


def _source_names(model: Model) -> list[str]:
    """The table's input columns, from which the model's own were lagged."""
    if not model.lags:
        return model.input_names
    names = dict.fromkeys(re.sub(r"\[t-\d+\]$", "", name) for name in model.input_names)
    return [name for name in names if name not in model.target_names]


def _text_test(model: Model) -> Callable[[str], bool]:
    """Read as text all but the columns that the model takes as numbers, and unnamed ones."""
    texts = [name for name, categories in model.encoder.categories.items() if categories]
    numbers = [name for name in _source_names(model) if name not in texts]
    if model.classes is None or model.classes.dtype.kind in "fiu":
        numbers += model.target_names
    return lambda name: (
        name in texts
        or not (
            columns.is_among(name, numbers)
            or re.fullmatch(r"x\d+", name)
            or not model.encoder.is_named
        )
    )


def _model_columns(model: Model, table: Table, with_targets: bool) -> tuple[Table, Table]:
    """The table's inputs and targets, under the model's names."""
    inputs = _source_names(model)
    targets = model.target_names if with_targets or model.lags else []
    names = [*inputs, *targets]
    by_place = not (table.has_header and model.encoder.is_named)
    if by_place and len(table.columns) == len(names) and set(names) != set(table.columns):
        found = list(table.columns)
    elif missing := [name for name in names if not columns.is_among(name, table.columns)]:
        raise ValueError(f"there is no column {missing[0]!r}: the model needs {', '.join(names)}")
    else:
        found = columns.find(table, names)
    named = Table({name: table[column] for name, column in zip(names, found, strict=True)})
    return columns.model_inputs(named, inputs, targets, model.lags), named.select(targets)


def _cell(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value
    return str(value).removesuffix(".0")

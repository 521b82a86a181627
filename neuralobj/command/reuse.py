"""`neuralobj predict` and `neuralobj update`: the commands that start from a saved model."""

import csv
import io
import re
import warnings
from argparse import Namespace
from typing import Any

import numpy as np

from neuralobj.command import columns
from neuralobj.command.output import check_destinations, say
from neuralobj.data.table_reading import Cells
from neuralobj.data.tables import Table
from neuralobj.models.model import Model

_LEAST_WINDOW = 0.25  # of the rows that the model last learnt from


def run_predict(options: Namespace) -> None:
    model = Model.load(options.model)
    if options.probabilities and model.classes is None:
        raise ValueError("--probabilities is for classifiers: use --interval")
    files = [columns.read(options.data, options, keep_gaps=True)]
    found = _find_columns(model, files, model.target_names if model.lags else [])
    inputs, _, order = _rows(model, files, found, options)
    is_usable = columns.can_predict(inputs, model.lags * len(model.target_names))

    names = list(model.target_names)
    if options.interval is not None:
        names += [f"{name}_{end}" for end in ("low", "high") for name in model.target_names]
    if options.probabilities and model.classes is not None:
        names += [f"p({_cell(label)})" for label in model.classes.tolist()]
    cells = np.full((len(inputs), len(names)), "", dtype=object)
    if is_usable.any():
        cells[order[is_usable]] = _answers(model, inputs.take(is_usable), options)

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([_cell(value) for value in row] for row in [names, *cells.tolist()])
    say(text.getvalue(), end="")


def run_update(options: Namespace) -> None:
    model, destination = Model.load(options.model), options.save or options.model
    check_destinations([destination], [options.data, options.targets])
    files = columns.read_training_files(options, model.lags)
    found = _find_columns(model, files, model.target_names)
    if len(files) == 1 and not files[0].layout.has_header and set(found) != set(found.values()):
        _require_targets_last(model, files, found, options)
    inputs, targets = columns.learnable_rows(*_rows(model, files, found, options), model.lags)

    # Format 1 has no count of rows, but its degrees of freedom are nearly that.
    before = model.survey.n_rows if model.survey else getattr(model.uncertainty, "freedom", 0)
    if len(inputs) < _LEAST_WINDOW * before:
        raise ValueError(
            f"the model learnt from {before:.0f} rows, and would know only these {len(inputs)}:"
            " give the old rows with the new, at least a quarter as many, or fit a new model"
        )
    model.update(inputs, targets, epochs=options.epochs)
    model.save(destination)
    say(f"Updated on {len(inputs)} rows, and saved {destination}")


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


def _find_columns(model: Model, files: list[Cells], targets: list[str]) -> dict[str, str]:
    """The table's column for each of the model's: by place, if either has no names."""
    names, given = [*_source_names(model), *targets], columns.written(files)
    by_place = not (files[0].layout.has_header and model.encoder.is_named)
    if by_place and len(given) == len(names) and set(names) != set(given):
        return dict(zip(names, given, strict=True))
    alike = set(map(str.casefold, given))
    if missing := [name for name in names if name.casefold() not in alike]:
        raise ValueError(
            f"there is no column {missing[0]!r}: the model needs {columns.shortly(names)}"
        )
    return dict(zip(names, columns.find(given, names), strict=True))


def _rows(
    model: Model, files: list[Cells], found: dict[str, str], options: Namespace
) -> tuple[Table, Table, Any]:
    """The inputs and any targets, under the model's names; and the order that they were put in."""
    targets = [name for name in model.target_names if name in found]
    texts = [name for name, categories in model.encoder.categories.items() if categories]
    if model.classes is not None and model.classes.dtype.kind not in "fiu":
        texts += targets
    table = columns.parse(files, found.values(), map(found.__getitem__, texts), options)
    order = np.arange(len(table))
    if model.lags:
        undated = table.without(*map(found.__getitem__, targets))
        order = columns.in_time_order(undated, files, options, model.lags)[1]
    named = Table({name: table[column][order] for name, column in found.items()})
    inputs = columns.model_inputs(named, _source_names(model), targets, model.lags)
    return inputs, named.select(targets), order


def _require_targets_last(
    model: Model, files: list[Cells], found: dict[str, str], options: Namespace
) -> None:
    """With no header, only the model can tell: it must predict the last columns, and those best."""
    given, count = list(found.values()), len(model.target_names)
    starts = range(len(given) - count + 1) if len(given) <= 100 else [0, len(given) - count]
    orders = [given[:k] + given[k + count :] + given[k : k + count] for k in starts]
    misses = [_miss(model, files, dict(zip(found, one, strict=True)), options) for one in orders]
    if not misses[-1] < min([1.0, *misses[:-1]]):
        raise ValueError(
            f"{options.data} has no header, and its last column does not look like the target: "
            f"add a header that names {columns.shortly(found)}"
        )


def _miss(model: Model, files: list[Cells], found: dict[str, str], options: Namespace) -> float:
    """The squared error, as a share of the mean's."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        try:
            inputs, targets, _ = _rows(model, files, found, options)
            actual = model.targets.encode(targets)
            errors = model.committee.predict(model.encoder.encode(inputs)) - actual
        except ValueError:  # such as text where numbers belong
            return np.inf
        return float(np.nanmean(errors[model.lags :] ** 2) / np.nanvar(actual, axis=0).mean())


def _cell(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value
    return str(value).removesuffix(".0")

"""`neuralobj fit`: choose the columns, score a model on held-out rows, then refit on all."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from neuralobj.command import columns
from neuralobj.data.categories import MAX_CATEGORIES
from neuralobj.data.dates import is_date
from neuralobj.data.tables import Table
from neuralobj.data.targets import Targets
from neuralobj.metrics import r_squared, rmse
from neuralobj.models.fitting import fit
from neuralobj.models.model import Model

_HELD_OUT = 0.2


def run_fit(options: Namespace) -> None:
    check_destinations([options.save, options.plot], [options.data, options.targets])
    if options.plot and Path(options.plot).suffix.lower() not in (".png", ".pdf", ".svg"):
        raise ValueError(f"--plot {options.plot} must end in .png, .pdf or .svg")
    inputs, targets, is_ordered = _rows(options)
    task = "regression" if Targets.fit(targets, options.task).classes is None else "classification"
    hidden = [size for size in options.hidden if size]
    fit_to = partial(fit, hidden=hidden, task=task, seed=options.seed)

    n_rows, random = len(inputs), np.random.default_rng(options.seed)
    order = np.arange(n_rows) if is_ordered else random.permutation(n_rows)
    known, held = np.split(order, [n_rows - round(_HELD_OUT * n_rows)])
    print(f"Holding out {'the latest' if is_ordered else 'a random'} {len(held)} of {n_rows} rows")
    trial = fit_to(inputs.take(known), targets.take(known))
    held = _with_known_categories(trial, inputs, held)
    _report(trial, inputs, targets, known, held, options.lags)

    model = fit_to(inputs, targets)
    model.lags = options.lags
    print(f"Refitted on all {n_rows} rows: {model}")
    if options.save:
        model.save(options.save)
        print(f"Saved {options.save}")
    if options.plot:
        from neuralobj.plots import plot_report

        plot_report(trial, inputs.take(held), targets.take(held)).savefig(options.plot, dpi=120)
        print(f"Drew {options.plot}")


def check_destinations(destinations: list[str | None], sources: list[str | None]) -> None:
    """Before any work: nothing may overwrite the data, or fail for want of a folder."""
    taken = [Path(source).resolve() for source in sources if source]
    for destination in filter(None, destinations):
        path = Path(destination).resolve()
        if path in taken:
            raise ValueError(
                f"{destination} would be overwritten, and is in use: choose a new name"
            )
        if path.is_dir() or not path.parent.is_dir():
            raise ValueError(f"cannot write {destination}: name a file in a folder that exists")
        taken.append(path)


def _rows(options: Namespace) -> tuple[Table, Table, bool]:
    """The complete rows' inputs and targets, and whether they are in order of time."""

    def is_text(name: str) -> bool:
        """Unused columns are read as text, so that a stray word in one does no harm."""
        return columns.is_among(name, options.text_columns + options.ignore)

    table, from_second = columns.read_training_table(options, is_text, options.lags)
    if not options.target and not from_second and len(table.columns) > 1:
        raise ValueError(f"say what to predict with --target: one of {', '.join(table.columns)}")
    targets = columns.find(table, options.target) or from_second or list(table.columns)
    inputs = _choose_inputs(table, targets, from_second, options)
    for name in columns.find(table, options.text_columns):
        if table[name].dtype != object:
            raise ValueError(f"--text-columns takes names, not numbers: write {name}")

    dated_by, order = columns.in_time_order(table.without(*targets), options.time)
    if dated_by:
        print(f"Rows are taken in order of {dated_by}")
    table = table.take(order)
    lagged = columns.model_inputs(table, inputs, targets, options.lags)
    print(f"Predicting {', '.join(targets)} from {', '.join(lagged.columns)}")
    rows = columns.complete_rows(lagged, table.select(targets), order, options.lags)
    return *rows, bool(dated_by or options.lags)


def _choose_inputs(
    table: Table, targets: list[str], from_second: list[str], options: Namespace
) -> list[str]:
    chosen, ignored = columns.find(table, options.inputs), columns.find(table, options.ignore)
    if both := [name for name in targets if name in chosen + ignored]:
        raise ValueError(f"{both[0]!r} is a target, so it cannot be in --inputs or --ignore")
    inputs = []
    for name in chosen or table.columns:
        values = table[name]
        if name in targets + ignored or (name in from_second and not chosen):
            continue
        if values.dtype == object and not chosen and (reason := _why_unusable(values)):
            print(f"Left out {name}: {reason}")
            continue
        if values.dtype != object and len(values) > 20 and np.all(np.diff(values) == 1):
            print(f"Kept {name}, though it only counts up; to leave it out, add --ignore {name}")
        inputs.append(name)
    if not inputs and not options.lags:
        raise ValueError("no column is left to predict from; for a time series, add --lags")
    return inputs


def _why_unusable(texts: Any) -> str | None:
    if is_date(texts):
        return "it holds dates"
    n_kinds = len(set(texts) - {""})
    if n_kinds > min(MAX_CATEGORIES, np.sum(texts != "") / 2):
        return f"its {n_kinds} different texts look like identifiers"
    return None


def _with_known_categories(model: Model, inputs: Table, held: Any) -> Any:
    is_known = np.ones(len(held), dtype=bool)
    for name, categories in model.encoder.categories.items():
        if categories:
            is_known &= [cell in categories for cell in inputs[name][held]]
    if not is_known.any():
        raise ValueError("every held-out row has a category that no other has: --ignore its column")
    if not is_known.all():
        print(f"Not scoring {np.sum(~is_known)} of them, whose category occurs nowhere else")
    return held[is_known]


def _report(model: Model, inputs: Table, targets: Table, known: Any, held: Any, lags: int) -> None:
    predictions = model.predict(inputs.take(held))
    features = model.committee.input_scaler.transform(model.encoder.encode(inputs))
    features = np.column_stack([features, np.ones(len(features))])
    for place, (name, values) in enumerate(targets.columns.items()):
        predicted, actual = predictions[:, place], values[held]
        if model.classes is None:
            line = np.linalg.lstsq(features[known], values[known], rcond=None)[0]
            guesses = {"network": predicted, "linear fit": features[held] @ line}
        else:
            labels, counts = np.unique(values[known], return_counts=True)
            guesses = {"network": predicted, "majority class": labels[counts.argmax()]}
        if lags:
            guesses["last value"] = inputs[f"{name}[t-1]"][held]

        print(f"{name}, on the held-out rows:")
        for label, guess in guesses.items():
            if model.classes is None:
                error, explained = rmse(guess, actual), r_squared(guess, actual)
                print(f"  {label:16}RMSE {error:<11.4g} R2 {explained:.3f}")
            else:
                print(f"  {label:16}accuracy {np.mean(guess == actual):.1%}")

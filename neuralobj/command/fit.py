"""`neuralobj fit`: choose the columns, score a model on held-out rows, then refit on all."""

import io
from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from neuralobj.command import columns
from neuralobj.command.output import check_destinations, say
from neuralobj.command.scoring import score
from neuralobj.data.categories import MAX_CATEGORIES
from neuralobj.data.dates import is_date
from neuralobj.data.tables import Table
from neuralobj.data.targets import Targets
from neuralobj.data.time_order import direction
from neuralobj.models.files import write_whole
from neuralobj.models.fitting import fit
lazy from neuralobj.plots import plot_report


def run_fit(options: Namespace) -> None:
    check_destinations([options.save, options.plot], [options.data, options.targets])
    picture = Path(options.plot or "").suffix.lower()[1:]
    if options.plot and picture not in ("png", "pdf", "svg"):
        raise ValueError(f"--plot {options.plot} must end in .png, .pdf or .svg")
    inputs, targets, is_dated = _rows(options)
    kind = Targets.fit(targets, options.task)
    fit_to = partial(
        fit,
        hidden=[size for size in options.hidden if size],
        task="regression" if kind.classes is None else "classification",
        in_time_order=is_dated or None,
        seed=options.seed,
    )
    trial, held = score(fit_to, inputs, targets, kind, is_dated, options)

    model = fit_to(inputs, targets)
    model.lags = options.lags
    say(f"Refitted on all {len(inputs)} rows")
    if options.save:
        model.save(options.save)
        say(f"Saved {options.save}")
    if options.plot:
        figure, drawn = plot_report(trial, inputs.take(held), targets.take(held)), io.BytesIO()
        figure.savefig(drawn, format=picture, dpi=120)
        write_whole(options.plot, drawn.getvalue())
        say(f"Drew {options.plot}")


def _rows(options: Namespace) -> tuple[Table, Table, bool]:
    """The inputs and targets, and whether they are in order of time."""
    files = columns.read_training_files(options, options.lags)
    names = columns.written(files)
    from_second = list(columns.written(files[1:]))
    if not options.target and not from_second and len(names) > 1:
        raise ValueError(f"say what to predict with --target: one of {columns.shortly(names)}")
    targets = columns.find(names, options.target) or from_second or list(names)
    chosen, ignored = columns.find(names, options.inputs), columns.find(names, options.ignore)
    if both := [name for name in targets if name in chosen + ignored]:
        raise ValueError(f"{both[0]!r} is a target, so it cannot be in --inputs or --ignore")
    unwanted = {*targets, *ignored}
    inputs = [name for name in chosen or files[0].columns if name not in unwanted]
    table = columns.parse(
        files, inputs + targets, columns.find(names, options.text_columns), options
    )

    inputs = [name for name in inputs if chosen or _is_usable(name, table[name])]
    if not inputs and not options.lags:
        raise ValueError("no column is left to predict from; for a time series, add --lags")
    dated_by, order = columns.in_time_order(table.without(*targets), files, options, options.lags)
    if dated_by:
        say(f"Rows are taken in order of {dated_by}")
    table = table.take(order)
    lagged = columns.model_inputs(table, inputs, targets, options.lags)
    say(f"Predicting {columns.shortly(targets)} from {columns.shortly(lagged.columns)}")
    rows = columns.learnable_rows(lagged, table.select(targets), order, options.lags)
    return *rows, bool(dated_by or options.lags)


def _is_usable(name: str, values: Any) -> bool:
    """Dates and identifiers are left out. A column of numbers never is, but may get a remark."""
    if values.dtype != object:
        if direction(values) and len(np.unique(values)) > max(20, len(values) / 2):
            say(f"Kept {name}, though it follows the rows' order: consider --ignore {name}")
        return True
    n_kinds = len(set(values) - {""})
    if is_date(values.tolist()):
        say(f"Left out {name}: it holds dates")
    elif n_kinds > min(MAX_CATEGORIES, np.sum(values != "") / 2):
        say(f"Left out {name}: its {n_kinds} different texts look like identifiers")
    else:
        return True
    return False

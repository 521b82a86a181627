"""From the command's files to a model's rows: read, name, order, lag and drop."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

import attrs
import numpy as np

from neuralobj.data.dates import time_order
from neuralobj.data.series import lagged_rows
from neuralobj.data.tables import Table, read_table


def read(path: str, options: Namespace, is_text: Callable[[str], bool], keep_gaps: bool) -> Table:
    return read_table(
        path,
        delimiter={"tab": "\t", "\\t": "\t"}.get(options.delimiter, options.delimiter),
        decimal=options.decimal,
        header={"yes": True, "no": False}.get(options.header),
        skip_lines=options.skip_lines,
        text_columns=is_text,
        na_is_text=options.na_is_text,
        keep_gaps=keep_gaps,
    )


def read_training_table(
    options: Namespace, is_text: Callable[[str], bool], lags: int
) -> tuple[Table, list[str]]:
    """One table from one file or two, and the names of the columns from the second."""
    table = read(options.data, options, is_text, keep_gaps=bool(lags or options.targets))
    print(f"Read {options.data}: {len(table)} rows of {', '.join(table.columns)}")
    if options.targets is None:
        return table, []

    second = read(options.targets, options, is_text, keep_gaps=True)
    names = list(second.columns) if second.has_header else [f"y{n[1:]}" for n in second.columns]
    print(f"Read {options.targets}: {len(second)} rows of {', '.join(names)}")
    if len(second) != len(table):
        raise ValueError(
            f"{options.data} has {len(table)} rows but {options.targets} has {len(second)}"
        )
    added = dict(zip(names, second.columns.values(), strict=True))
    for name in [name for name in names if name in table.columns]:
        if table[name].astype(str).tolist() != added.pop(name).astype(str).tolist():
            raise ValueError(f"both files have a column {name!r}, and they differ: rename one")
    if not added:
        raise ValueError(f"{options.targets} has no column that {options.data} lacks")
    return attrs.evolve(table, columns={**table.columns, **added}), list(added)


def find(table: Table, typed: Iterable[str]) -> list[str]:
    """The columns meant by names in any letter case, numbers from 1, or lists with commas."""
    names, found = list(table.columns), []
    for word in typed:
        matches = [word] if word in names else [name for name in names if is_among(name, [word])]
        if "," in word and not any(name.casefold() == word.casefold() for name in names):
            matches = find(table, word.split(","))
        elif not matches and word.isdecimal() and 1 <= int(word) <= len(names):
            matches = [names[int(word) - 1]]
        elif len(matches) != 1:
            trouble = "more than one column" if matches else "no column"
            raise ValueError(f"{word!r} names {trouble}: the table has {', '.join(names)}")
        found += matches
    return list(dict.fromkeys(found))


def is_among(name: str, typed: Iterable[str]) -> bool:
    words = [part for word in typed for part in [word, *word.split(",")]]
    return name.casefold() in [word.strip().casefold() for word in words]


def in_time_order(table: Table, time: str | None) -> tuple[str | None, Any]:
    """What dates the rows, if anything does, and their order. `time` is --time."""
    if time == "rows":
        return "the file", np.arange(len(table))
    chosen = find(table, [time])[0] if time else None
    return time_order(table, chosen) or (None, np.arange(len(table)))


def model_inputs(table: Table, inputs: list[str], targets: list[str], lags: int) -> Table:
    """The input columns. With lags: the targets and numeric inputs of the rows before each row."""
    if not lags:
        return table.select(inputs)
    if lags >= len(table):
        raise ValueError(f"{len(table)} rows are too few for {lags} lags")
    columns = {}
    for name in [*targets, *inputs]:
        values = table[name]
        if values.dtype != object:
            earlier, _ = lagged_rows(np.concatenate([np.full(lags, np.nan), values]), lags)
            columns.update({f"{name}[t-{lag + 1}]": earlier[:, lag] for lag in range(lags)})
        elif name in targets:
            raise ValueError(f"--lags needs numbers to predict, but {name!r} holds text")
        else:
            columns[name] = values
    return Table(columns)


def complete_rows(inputs: Table, targets: Table, order: Any, lags: int) -> tuple[Table, Table]:
    """Drop the rows with a missing value, and say which they were."""
    is_kept = inputs.is_complete() & targets.is_complete()
    if lags:
        print(f"The first {lags} rows serve only as lags")
    dropped = sorted(order[lags:][~is_kept[lags:]] + 1)
    if dropped:
        listed = ", ".join(map(str, dropped[:20])) + (", ..." if len(dropped) > 20 else "")
        print(f"Dropped {len(dropped)} rows for missing values: data rows {listed}")
    if is_kept.sum() < 10:
        gaps = {
            n: (~t.select([n]).is_complete()).sum() for t in (inputs, targets) for n in t.columns
        }
        worst = max(gaps, key=gaps.__getitem__)
        cause = f"; {worst!r} is missing in {gaps[worst]} rows" if dropped else ""
        raise ValueError(f"only {is_kept.sum()} rows are complete, and 10 are needed{cause}")
    return inputs.take(is_kept), targets.take(is_kept)

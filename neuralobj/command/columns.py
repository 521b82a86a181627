"""From the command's files to a model's rows: read, name, order, lag and drop."""

from argparse import Namespace
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from neuralobj.command.output import say
from neuralobj.data.series import lagged_rows
from neuralobj.data.table_reading import Cells, read_cells
from neuralobj.data.tables import Table
from neuralobj.data.time_order import DoubtfulTime, find_dating
from neuralobj.validation import listed


def read(path: str, options: Namespace, keep_gaps: bool) -> Cells:
    delimiter = {"tab": "\t", "\\t": "\t"}.get(options.delimiter, options.delimiter)
    header = {"yes": True, "no": False}.get(options.header)
    layout = delimiter, options.decimal, header, options.skip_lines, keep_gaps
    return read_cells(Path(path), *layout, options.missing, options.encoding, options.sheet)


def read_training_files(options: Namespace, lags: int) -> list[Cells]:
    """One file; or two, the second with only the columns that it adds."""
    first = read(options.data, options, keep_gaps=bool(lags or options.targets))
    say(f"Read {options.data}: {len(first.lines)} rows of {shortly(first.columns)}")
    if options.targets is None:
        return [first]

    second = read(options.targets, options, keep_gaps=True)
    added = {n if second.layout.has_header else f"y{n[1:]}": c for n, c in second.columns.items()}
    say(f"Read {options.targets}: {len(second.lines)} rows of {shortly(added)}")
    if (counts := [len(first.lines), len(second.lines)])[0] != counts[1]:
        raise ValueError(
            f"{options.data} has {counts[0]} rows but {options.targets} has {counts[1]}"
        )
    for name in added.keys() & first.columns:
        if first.columns[name] != added.pop(name):
            raise ValueError(f"both files have a column {name!r}, and they differ: rename one")
    if not added:
        raise ValueError(f"{options.targets} has no column that {options.data} lacks")
    return [first, attrs.evolve(second, columns=added)]


def written(files: list[Cells]) -> dict[str, list[str]]:
    return {name: column for cells in files for name, column in cells.columns.items()}


def parse(
    files: list[Cells], used: Iterable[str], texts: Iterable[str], options: Namespace
) -> Table:
    """Columns that are not used stay text, so that nothing in them can stop the run."""
    used, texts = {*used, *find_time(written(files), options)}, set(texts)
    columns: dict[str, Any] = {}
    for cells in files:
        names = cells.columns.keys()
        columns |= cells.parsed(names & texts, names - used, options.na_is_text).columns
    return Table(columns, files[0].layout.has_header)


def shortly(names: Collection[str]) -> str:
    return ", ".join(list(names)[:30]) + f" and {len(names) - 30} more" * (len(names) > 30)


def find(names: Collection[str], typed: Iterable[str]) -> list[str]:
    """The columns meant by names in any letter case, numbers from 1, or lists with commas."""
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(name.casefold(), []).append(name)
    found = []
    for word in typed:
        matches = [word] if word in names else alike.get(word.strip().casefold(), [])
        if not matches and "," in word:
            matches = find(names, word.split(","))
        elif not matches and word.isdecimal() and 1 <= int(word) <= len(names):
            matches = [list(names)[int(word) - 1]]
        elif len(matches) != 1:
            trouble = "more than one column" if matches else "no column"
            raise ValueError(f"{word!r} names {trouble}: the table has {shortly(names)}")
        found += matches
    return list(dict.fromkeys(found))


def find_time(names: Collection[str], options: Namespace) -> list[str]:
    return [] if options.time in (None, "rows") else find(names, [options.time])[:1]


def in_time_order(
    table: Table, files: list[Cells], options: Namespace, lags: int
) -> tuple[str | None, Any]:
    """What dates the rows, if anything does, and their order. Lags need that to be certain."""
    as_filed = np.arange(len(table))
    if options.time == "rows":
        return "the file", as_filed
    chosen = next(iter(find_time(table.columns, options)), None)
    try:
        dating = find_dating(table, written(files), chosen)
    except DoubtfulTime as doubt:
        if lags or chosen:
            raise
        say(f"The rows keep the file's order, since {doubt.trouble}")
        return None, as_filed
    if dating is None:
        return None, as_filed
    order = dating.order
    for place in np.flatnonzero(np.diff(dating.moments[order]) == 0)[: bool(lags)]:
        one, other = sorted(order[place : place + 2] + 1)
        raise ValueError(
            f"data rows {one} and {other} have the same {dating.name}, but --lags needs one row "
            "for each time: give each series a column or a file of its own or, if this is one "
            "series in order, add --time rows"
        )
    return dating.name, order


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


def can_predict(inputs: Table, n_own_lags: int) -> Any:
    """A row needs some input, and all the earlier values of what it predicts."""
    is_given = [inputs.select([name]).is_complete() for name in inputs.columns]
    return np.all(is_given[:n_own_lags], axis=0) & np.any(is_given, axis=0)


def learnable_rows(inputs: Table, targets: Table, order: Any, lags: int) -> tuple[Table, Table]:
    """Drop the rows that have nothing to learn from, and say which they were."""
    is_kept = can_predict(inputs, lags * len(targets.columns)) & targets.is_complete()
    if lags:
        say(f"The first {lags} rows serve only as lags")
    if dropped := np.sort(order[lags:][~is_kept[lags:]] + 1).tolist():
        lacking = "a target or a lag" if lags else "a target, or all inputs"
        say(f"Dropped {len(dropped)} rows that lack {lacking}: data rows {listed(dropped, 20)}")
    if is_kept.sum() < 10:
        raise ValueError(f"only {is_kept.sum()} rows can be learnt from, and 10 are needed")
    return inputs.take(is_kept), targets.take(is_kept)

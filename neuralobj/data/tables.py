"""Named columns of numbers or text, as `read_table` gives them."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray


@attrs.frozen(eq=False, repr=False)
class Table:
    """`columns` maps each name to an array: floats, NaN if missing, or text, "" if missing."""

    columns: dict[str, NDArray[Any]]
    has_header: bool = True

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.columns:
            raise KeyError(f"no column {name!r}: the table has {', '.join(self.columns)}")
        return self.columns[name]

    def select(self, names: Iterable[str]) -> Table:
        return attrs.evolve(self, columns={name: self[name] for name in names})

    def without(self, *names: str) -> Table:
        unwanted = self.select(names).columns
        return self.select(name for name in self.columns if name not in unwanted)

    def take(self, rows: Any) -> Table:
        """The rows picked by a slice, a mask or an array of indices."""
        return attrs.evolve(self, columns={n: values[rows] for n, values in self.columns.items()})

    def is_complete(self) -> NDArray[np.bool_]:
        """For each row, whether it has no missing value: `table.take(table.is_complete())`."""
        missing = [v == "" if v.dtype == object else np.isnan(v) for v in self.columns.values()]
        return ~np.any(missing, axis=0)

    def __repr__(self) -> str:
        return f"Table({len(self)} rows; {', '.join(self.columns)})"

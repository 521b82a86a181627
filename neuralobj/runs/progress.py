"""A progress bar for long jobs. Short jobs, and jobs that nobody is watching, print nothing."""

import sys
import time
from typing import Any

lazy from tqdm import tqdm

_LONG_SECONDS = 2.0


class Progress:
    def __init__(self, wanted: bool | None, total: int, label: str, unit: str = "epoch") -> None:
        self._wanted = wanted
        self._looks: dict[str, Any] = {"desc": label, "total": total, "unit": unit}
        self._started, self._done = time.perf_counter(), 0
        self._bar: Any = None

    def advance(self, steps: int = 1, loss: float | None = None) -> None:
        """With no steps, it only shows that time has passed."""
        self._done += steps
        if self._wanted is None and time.perf_counter() - self._started >= _LONG_SECONDS:
            self._wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if not self._wanted:
            return
        if self._bar is None:
            self._bar = tqdm(initial=self._done, leave=False, miniters=0, **self._looks)
        if loss is not None:
            self._bar.set_postfix_str(f"loss {loss:.4g}", refresh=False)
        self._bar.update(self._done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

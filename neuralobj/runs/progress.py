"""A progress bar for long runs. Short runs, and runs that nobody is watching, print nothing."""

import sys
from typing import Any

_LONG_RUN_SECONDS = 2.0


class Progress:
    def __init__(self, wanted: bool | None, max_epochs: int, label: str) -> None:
        self._wanted, self._max_epochs, self._label = wanted, max_epochs, label
        self._bar: Any = None

    def show(self, epoch: int, loss: float, seconds: float) -> None:
        if self._wanted is None and seconds >= _LONG_RUN_SECONDS:
            self._wanted = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        if not self._wanted:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(
                desc=self._label, total=self._max_epochs, initial=epoch, unit="epoch", leave=False
            )
        self._bar.set_postfix_str(f"loss {loss:.4g}", refresh=False)
        self._bar.update(epoch - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

"""Where the command writes: to a reader who may have left, and to files that are checked first."""

import os
import sys
from pathlib import Path

from neuralobj.models.files import require_writable


def say(text: str, end: str = "\n", is_complaint: bool = False) -> None:
    """If nobody is reading any more, as after `| head -1`, the work still goes on."""
    if (stream := sys.stderr if is_complaint else sys.stdout) is None:
        return
    try:
        print(text, end=end, file=stream, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def check_destinations(destinations: list[str | None], sources: list[str | None]) -> None:
    """Before any work: nothing may overwrite the data, or turn out to be unwritable."""
    taken = [Path(source).resolve() for source in sources if source]
    for destination in filter(None, destinations):
        if (path := Path(destination).resolve()) in taken:
            raise ValueError(
                f"{destination} would be overwritten, and is in use: choose a new name"
            )
        require_writable(destination)
        taken.append(path)

"""Small networks train on one thread of numpy's matrix library.

Its threads gain little on small matrices, and they spin while they wait. So two programs at once,
each with a thread for every core, run several times slower than with one thread each.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

_THREADS_PAY_FROM = 700  # weights
_LOCK = threading.Lock()


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def threads_for(n_weights: int) -> AbstractContextManager[None]:
    return one_thread() if n_weights < _THREADS_PAY_FROM else nullcontext()


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the whole process's, so only the first job in changes it, and restores it."""
    if not _LOCK.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1):
            yield
    finally:
        _LOCK.release()

"""Small networks train on one thread of numpy's matrix library.

Its threads gain little on small matrices, and they spin while they wait. So two programs at once,
each with a thread for every core, run several times slower than with one thread each.
"""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any

lazy from threadpoolctl import ThreadpoolController

_THREADS_PAY_FROM = 700  # weights
_LOCK = threading.Lock()


@cache
def _libraries() -> Any:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def threads_for(n_weights: int) -> AbstractContextManager[None]:
    return one_thread() if n_weights < _THREADS_PAY_FROM else nullcontext()


@contextmanager
def one_thread() -> Iterator[None]:
    """The setting is the whole process's, so only the first job in changes it, and restores it."""
    if not _LOCK.acquire(blocking=False):
        yield
        return
    before = {}
    try:
        for library in _libraries():
            before[library] = library.get_num_threads()
            library.set_num_threads(1)
        yield
    finally:
        for library, threads in before.items():
            library.set_num_threads(threads)
        _LOCK.release()

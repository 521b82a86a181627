"""A trainer keeps the state of one training, so it can serve only one at a time."""

import threading

from neuralobj.network import Network

_LOCK = threading.Lock()
_CLAIMS: dict[int, tuple[Network, int]] = {}  # id(trainer) -> its network and its thread


def claim(trainer: object, network: Network) -> None:
    """Within one thread, a hook or a callback may lend the network to another trainer."""
    thread = threading.get_ident()
    with _LOCK:
        if id(trainer) in _CLAIMS:
            raise RuntimeError(
                f"this {type(trainer).__name__} is already training: give each thread or "
                "callback a trainer of its own, such as copy.deepcopy(trainer)"
            )
        if any(used is network and by != thread for used, by in _CLAIMS.values()):
            raise RuntimeError(
                "another thread is already training this network: give each its own network.copy()"
            )
        _CLAIMS[id(trainer)] = network, thread


def release(trainer: object) -> None:
    with _LOCK:
        del _CLAIMS[id(trainer)]

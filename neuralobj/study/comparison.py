"""Which trainer, for my problem? Run each from the same starting weights, over several seeds."""

import copy
import math
import statistics
import threading
import tracemalloc
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

import attrs
from numpy.typing import ArrayLike

from neuralobj.formula import Formula
from neuralobj.layer import Layer
from neuralobj.network import Network
from neuralobj.notebook import html_table
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.objective import Objective
from neuralobj.runs.stand_ins import stand_in
from neuralobj.runs.threads import one_thread
from neuralobj.runs.trainer import Trainer
from neuralobj.study.labels import named_trainers
from neuralobj.validation import require_count

_MEMORY_EPOCHS = 12  # enough to fill L-BFGS's memory
_HEADINGS = ["trainer", "success", "epochs", "passes", "seconds", "peak kB", "loss", "test loss"]
_FORMATS = [".0%", ".0f", ".0f", ".4f", ",.0f", ".4g", ".4g"]
_TRACING = threading.Lock()  # a process has only one tracemalloc


@attrs.frozen(eq=False)
class Result:
    """One trainer on one seed. If it raised, `error` says what, and there is no history."""

    trainer: str
    seed: int
    history: History | None = None
    test_loss: float = math.nan
    peak_bytes: float = math.nan
    error: str | None = None

    @property
    def reached_goal(self) -> bool:
        return self.history is not None and self.history.stop_reason is StopReason.GOAL


@attrs.frozen(eq=False, repr=False)
class Comparison:
    """Print it for a table. With a goal, a run that misses it counts as infinitely slow."""

    results: list[Result]
    goals: dict[str, float | None]

    def histories(self, trainer: str) -> list[History]:
        return [r.history for r in self.results if r.trainer == trainer and r.history is not None]

    def summary(self) -> dict[str, dict[str, float]]:
        """For each trainer, its success rate and its medians over the seeds."""
        return {name: self._summarise(name) for name in self.goals}

    def remarks(self) -> dict[str, list[str]]:
        """What the histories remark, such as a fallback to the gradient, and of which trainers."""
        found: dict[str, list[str]] = {}
        for name in self.goals:
            for remark in dict.fromkeys(r for run in self.histories(name) for r in run.remarks):
                found.setdefault(remark, []).append(name)
        return found

    def to_dataframe(self) -> Any:
        import pandas

        return pandas.DataFrame.from_dict(self.summary(), orient="index")

    def _summarise(self, name: str) -> dict[str, float]:
        results = [result for result in self.results if result.trainer == name]
        has_goal = self.goals[name] is not None

        def cost(measure: Callable[[History], float]) -> float:
            return statistics.median(
                measure(r.history) if r.history and (r.reached_goal or not has_goal) else math.inf
                for r in results
            )

        return {
            "success_rate": statistics.fmean(r.reached_goal for r in results)
            if has_goal
            else math.nan,
            "epochs": cost(lambda history: history.epochs),
            "evaluations": cost(lambda history: history.evaluations.total),
            "seconds": cost(lambda history: float(history.seconds[-1])),
            "peak_bytes": _median_known(r.peak_bytes for r in results),
            "loss": _median_known(r.history.final_loss for r in results if r.history),
            "test_loss": _median_known(r.test_loss for r in results),
        }

    def __repr__(self) -> str:
        width = max(map(len, [*self.goals, "trainer"]))
        rows = [_HEADINGS, *self._rows()]
        lines = [name.ljust(width) + "".join(f"{c:>11}" for c in cells) for name, *cells in rows]
        return "\n".join(lines + self._notes())

    def _repr_html_(self) -> str:
        return html_table("\n".join(self._notes()), _HEADINGS, self._rows())

    def _rows(self) -> Iterator[list[str]]:
        for name, row in self.summary().items():
            row["peak_bytes"] /= 1000
            yield [name, *map(_cell, row.values(), _FORMATS, strict=True)]

    def _notes(self) -> list[str]:
        lines = [
            f"{'All' if len(names) == len(self.goals) else ', '.join(names)}: {remark}"
            for remark, names in self.remarks().items()
        ]
        failed = [result for result in self.results if result.error]
        return lines + [f"{r.trainer}, seed {r.seed}, failed: {r.error}" for r in failed]


def compare(
    trainers: Sequence[Trainer] | Mapping[str, Trainer],
    network: Sequence[int] | Sequence[Layer] | Formula | Callable[..., Network],
    inputs: ArrayLike,
    targets: ArrayLike,
    *,
    goal: float | None = None,
    seeds: int | Iterable[int] = 5,
    test: tuple[ArrayLike, ArrayLike] | None = None,
    executor: Executor | None = None,
    **options: Any,
) -> Comparison:
    """Train a copy of each trainer on each seed's network.

    trainers  a list, or a dict that names them
    network   sizes such as [1, 20, 1], a list of layers, or a function called as
              network(seed=seed); or a `Formula`, which starts from its own weights every time
    goal      replaces every trainer's own
    seeds     how many, or which
    test      (inputs, targets) on which to measure each trainer's loss afterwards
    executor  runs the jobs: a process pool, say, or a Dask client's `get_executor()`
    options   passed on to `train`
    """
    if isinstance(network, Network) and not isinstance(network, Formula):
        raise TypeError("each seed needs its own network: give sizes, or partial(Network, sizes)")
    make = network if callable(network) else partial(_new_network, network)
    if not isinstance(seeds, Iterable):
        require_count(seeds, "seeds")
        seeds = range(seeds)
    starts = {seed: make(seed=seed) for seed in seeds}
    named = {name: stand_in(trainer) for name, trainer in named_trainers(trainers).items()}
    if not named or not starts:
        raise ValueError("compare needs at least one trainer and one seed")
    for trainer in named.values():
        trainer.goal = trainer.goal if goal is None else goal
    for rows in filter(None, [(inputs, targets), test]):  # bad rows would fail every run alike
        Objective(next(iter(starts.values())), *rows)

    jobs = [(name, seed) for seed in starts for name in named]
    run = partial(_run, rows=(inputs, targets), test=test, options=options)
    calls: list[Callable[[], Result]] = []
    for name, seed in jobs:
        job = partial(run, name, seed, named[name], starts[seed], seed == jobs[0][1])
        calls.append(job if executor is None else executor.submit(_sharing_cores, job).result)

    results = []
    for (name, seed), call in zip(jobs, calls, strict=True):
        try:
            results.append(call())
        except Exception as error:
            results.append(Result(name, seed, error=f"{type(error).__name__}: {error}"))
    return Comparison(results, {name: trainer.goal for name, trainer in named.items()})


def _sharing_cores(job: Callable[[], Result]) -> Result:
    with one_thread():
        return job()


def _new_network(sizes: Any, seed: int) -> Network:
    if isinstance(sizes, Formula):
        return sizes
    return Network(copy.deepcopy(sizes), seed=seed)  # a layer can serve only one network


def _run(
    name: str,
    seed: int,
    trainer: Trainer,
    start: Network,
    measures_memory: bool,
    *,
    rows: Any,
    test: Any,
    options: dict[str, Any],
) -> Result:
    network = start.copy()
    history = _train(copy.deepcopy(trainer), network, rows, options)
    test_loss = math.nan if test is None else trainer.objective_for(network, *test).mean_loss()
    peak = _peak_bytes(trainer, start, rows, options) if measures_memory else math.nan
    return Result(name, seed, history, test_loss, peak)


def _peak_bytes(trainer: Trainer, start: Network, rows: Any, options: dict[str, Any]) -> float:
    """From a short run of its own, because tracing memory would spoil the timing."""
    trainer = copy.deepcopy(trainer)
    trainer.max_epochs, trainer.callbacks = min(trainer.max_epochs, _MEMORY_EPOCHS), ()
    with _TRACING:
        was_tracing = tracemalloc.is_tracing()
        tracemalloc.start()
        tracemalloc.reset_peak()
        try:
            before, _ = tracemalloc.get_traced_memory()
            _train(trainer, start.copy(), rows, options)
            return tracemalloc.get_traced_memory()[1] - before
        finally:
            if not was_tracing:
                tracemalloc.stop()


def _train(trainer: Trainer, network: Network, rows: Any, options: dict[str, Any]) -> History:
    history = trainer.train(network, *rows, **options)
    if history.stop_reason is StopReason.INTERRUPTED:
        raise KeyboardInterrupt  # meant for the whole comparison
    return history


def _median_known(values: Iterable[float]) -> float:
    known = [float(value) for value in values if not math.isnan(value)]
    return statistics.median(known) if known else math.nan


def _cell(value: float, form: str) -> str:
    return "-" if math.isnan(value) else "missed" if math.isinf(value) else format(value, form)

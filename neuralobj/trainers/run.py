"""The bookkeeping of one call of `train`, so that each trainer can read like its pseudocode.

    with Run(trainer, network, inputs, targets) as run:
        for _ in run.epochs():
            ...change the weights...

Between epochs the run writes the history and applies the stop rules. However the block ends, by a
stop rule, an exception or Ctrl-C, the network is left with the weights of a finished epoch.
"""

import math
import time
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.trainers.diagnosis import likely_causes
from neuralobj.trainers.history import History, Stop, StopReason
from neuralobj.trainers.objective import Objective
from neuralobj.trainers.progress import Progress
from neuralobj.trainers.trainer import Trainer
from neuralobj.validation import Array, exactly_shaped

_BLOW_UP = 1e8  # a loss this many times its start has diverged, though it is still finite


class Run:
    def __init__(
        self,
        trainer: Trainer,
        network: Network,
        inputs: ArrayLike,
        targets: ArrayLike,
        *,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
        row_weights: ArrayLike | None = None,
        frozen: ArrayLike | None = None,
        resume: bool = False,
        target_scale: ArrayLike | None = None,
    ) -> None:
        self._started = time.perf_counter()
        self.trainer, self.network = trainer, network
        self.objective = trainer.objective_for(network, inputs, targets, row_weights, frozen)
        self._validation = _validation_objective(trainer, network, validation)
        if target_scale is not None:
            scale = exactly_shaped(target_scale, (network.n_outputs,), "target_scale")
            for objective in filter(None, (self.objective, self._validation)):
                objective.target_scale = scale
        self._resumes = resume and _can_resume(trainer.last_trained, network)

        self.history = History(type(trainer).__name__)
        self.history.evaluations = self.objective.evaluations
        self.pending: dict[str, float] = {}  # what hooks have recorded during this epoch
        self._progress = Progress(trainer.progress, trainer.max_epochs, type(trainer).__name__)
        # Overflow in a trial step is expected, and is caught by checking the result.
        self._quiet = np.errstate(all="ignore")
        self._finished = {0: network.weights.copy()}  # epoch -> weights that a stop may need
        self._best_epoch, self._best_loss = 0, math.inf
        self._ceiling = math.inf

    def __enter__(self) -> "Run":
        self._quiet.__enter__()
        self.trainer.run = self
        return self

    def epochs(self) -> Iterator[int]:
        """Count epochs from 1 until a stop rule fires."""
        if not self._resumes:
            self.trainer.last_trained = None
            self.trainer.start(self.network)
        self.trainer.last_trained = self.network
        self.trainer.prepare()
        epoch = 0
        while (reason := self._finish_epoch(epoch)) is None:
            epoch += 1
            self.network.weights = (
                self.network.weights
            )  # a new array: earlier ones stay as they are
            yield epoch
        self.history.stop_reason = reason

    def __exit__(self, kind: Any, exception: BaseException | None, traceback: Any) -> bool:
        history = self.history
        try:
            epoch = history.epochs
            if self._validation is not None and history.loss.size:
                epoch = history.best_epoch = self._best_epoch
            self.network.weights = self._finished[epoch]

            if isinstance(exception, Stop):
                history.stop_reason = exception.reason
            elif isinstance(exception, KeyboardInterrupt):
                history.stop_reason = StopReason.INTERRUPTED
            elif exception is not None:
                return False
            if history.stop_reason is StopReason.DIVERGED:
                self.trainer.last_trained = None  # its state is not worth resuming
            history.remarks += likely_causes(history, self.objective)
            return True
        finally:
            self.trainer.run = None
            self._progress.close()
            self._quiet.__exit__(None, None, None)

    def _finish_epoch(self, epoch: int) -> StopReason | None:
        """Measure the weights, write their line of the history, and say whether to stop."""
        value, gradient = self.objective.value_and_gradient()
        gradient_norm = math.sqrt(gradient @ gradient)
        is_finite = math.isfinite(value + gradient_norm) and np.isfinite(self.network.weights).all()
        if epoch == 0:
            if not is_finite:
                raise ValueError("the loss overflows before training: scale the inputs and targets")
            self._ceiling = _BLOW_UP * (abs(value) + 1)
        if not is_finite or value > self._ceiling:
            return StopReason.DIVERGED

        line, self.pending = self.pending, {}
        line.update(loss=self.objective.shown_loss(), gradient_norm=gradient_norm)
        is_best = False
        if self._validation is not None:
            line["validation_loss"] = self._validation.shown_loss()
            is_best = self._validation.mean_loss() < self._best_loss
        line["seconds"] = time.perf_counter() - self._started

        weights = self._keep_weights(epoch)
        self.history.append(line, weights if self.trainer.keep_weights else None)
        if is_best and self._validation is not None:
            self._best_epoch, self._best_loss = epoch, self._validation.mean_loss()
        self._progress.show(epoch, line["loss"], line["seconds"])
        return self._stop_reason(epoch, line)

    def _keep_weights(self, epoch: int) -> Array:
        """Keep this epoch's weights, and the last's in case Ctrl-C comes before its line is in."""
        weights = self.network.weights.copy()
        needed = (self._best_epoch, max(epoch - 1, 0))
        self._finished = {**{kept: self._finished[kept] for kept in needed}, epoch: weights}
        return weights

    def _stop_reason(self, epoch: int, line: dict[str, float]) -> StopReason | None:
        trainer = self.trainer
        callbacks = trainer.callbacks if epoch else ()
        answers = [callback(self.network, self.history) for callback in callbacks]
        if trainer.goal is not None and line["loss"] <= trainer.goal:
            return StopReason.GOAL
        if any(answer is True or answer is np.True_ for answer in answers):
            return StopReason.CALLBACK
        if line["gradient_norm"] <= trainer.min_gradient:
            return StopReason.MIN_GRADIENT
        if self._validation and epoch - self._best_epoch >= (trainer.patience or math.inf):
            return StopReason.PATIENCE
        if epoch >= trainer.max_epochs:
            return StopReason.MAX_EPOCHS
        if line["seconds"] >= (trainer.max_seconds or math.inf):
            return StopReason.MAX_SECONDS
        return None


def _validation_objective(trainer: Trainer, network: Network, pair: Any) -> Objective | None:
    if pair is None:
        return None
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise ValueError("validation must be a pair: (inputs, targets)")
    try:
        return trainer.objective_for(network, *pair)
    except ValueError as error:
        raise ValueError(f"validation: {error}") from None


def _can_resume(last: Network | None, network: Network) -> bool:
    """False if there is nothing to resume. An exact copy, as from a pickle, is the same network."""
    if last is None:
        return False
    if last.sizes != network.sizes or not np.array_equal(last.weights, network.weights):
        raise ValueError(
            "resume=True needs the network that this trainer last trained: "
            "leave it out to start afresh on a different network"
        )
    return True

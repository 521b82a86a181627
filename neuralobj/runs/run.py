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
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.network_store import Tally
from neuralobj.runs.claims import claim, release
from neuralobj.runs.convergence import Slope
from neuralobj.runs.diagnosis import likely_causes
from neuralobj.runs.history import History, Stop, StopReason
from neuralobj.runs.hooks import refuse_stray_hooks
from neuralobj.runs.memory import BUFFER_SIZE, keep_freed_memory
from neuralobj.runs.model_checks import require_matching_halves
from neuralobj.runs.objective import Objective
from neuralobj.runs.progress import Progress
from neuralobj.runs.schedules import Schedules
from neuralobj.runs.settings import reset_state
from neuralobj.runs.threads import threads_for
from neuralobj.runs.trainer import Trainer
from neuralobj.runs.units import loss_unit, scaling_undone_on_error, take_scalers
from neuralobj.validation import Array, all_finite, exactly_shaped

_BLOW_UP = 1e8  # a loss this many times its start has diverged, though it is still finite


class Run:
    """One call of `train`, as a `with` block. Inside it are the `objective` and the `history`."""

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
        self._rows = inputs, targets, row_weights, frozen
        self._options = validation, resume, target_scale
        self.history = History(type(trainer).__name__)
        self.pending: dict[str, float] = {}  # what hooks have recorded during this epoch
        self._progress = Progress(trainer.progress, trainer.max_epochs, type(trainer).__name__)
        self._best_epoch, self._best_loss = 0, math.inf
        self._ceiling = math.inf
        self._epochs_before: int | None = None  # those of the calls that this one resumes

    def __enter__(self) -> Run:
        trainer, network = self.trainer, self.network
        with ExitStack() as cleanup:
            claim(trainer, network)
            cleanup.callback(release, trainer)
            cleanup.callback(self._progress.close)
            # Overflow in a trial step is expected, and is caught by checking the result.
            cleanup.enter_context(np.errstate(all="ignore"))
            cleanup.callback(np.setbufsize, np.setbufsize(BUFFER_SIZE))

            self.objective = trainer.objective_for(network, *self._rows)
            refuse_stray_hooks(type(trainer), vars(trainer))
            cleanup.enter_context(threads_for(network.n_weights))
            self._slope = Slope(self.objective)
            self.history.evaluations = self.objective.evaluations
            self._finished = {0: network.weights.copy()}  # epoch -> weights that a stop may need
            if network.will_scale:
                cleanup.push(scaling_undone_on_error(network, self.history))
                take_scalers(network, self.objective.rows, trainer.loss)
                self.objective.unit = loss_unit(trainer.loss, network.target_scaler)
            self._take_options(*self._options)
            require_matching_halves(network, self.objective.rows)
            keep_freed_memory(len(self.objective.rows) * network.n_outputs * network.n_weights)
            network.scale = False  # settled

            cleanup.callback(setattr, network, "tally", network.tally)
            network.tally = Tally()  # one that no other thread's copy shares
            self.schedules = Schedules(trainer)
            cleanup.callback(setattr, trainer, "run", None)
            cleanup.callback(self.schedules.put_back)
            trainer.run = self
            self._cleanup = cleanup.pop_all()
        return self

    def epochs(self) -> Iterator[int]:
        """Count epochs from 1 until a stop rule fires."""
        trainer, network, frozen = self.trainer, self.network, self.objective.frozen
        if not self._resumes:
            trainer.last_trained = None
            reset_state(trainer)
        self._epochs_before = trainer.epochs_begun
        self.schedules.apply(trainer.epochs_begun + 1)  # so that these two hooks see a number
        if not self._resumes:
            trainer.reset(network)
        trainer.last_trained = network
        self.objective.decay = trainer.decay_per_weight()
        trainer.prepare()
        epoch = 0
        while (reason := self._finish_epoch(epoch)) is None:
            epoch += 1
            trainer.epochs_begun = self._epochs_before + epoch
            self.pending.update(self.schedules.apply(trainer.epochs_begun))
            before = network.weights
            network.weights = before  # a new array: earlier ones stay as they are
            network.tally.rows = 0
            yield epoch
            self.history.evaluations.other += max(network.tally.rows, 0) / len(self.objective.rows)
            if frozen is not None:  # even if the loop took no notice
                network.weights = np.where(frozen, before, network.weights)
        self.history.stop_reason = reason

    def __exit__(self, kind: Any, exception: BaseException | None, traceback: Any) -> bool:
        history = self.history
        try:
            epoch = history.epochs
            if self._epochs_before is not None:
                self.trainer.epochs_begun = self._epochs_before + epoch
            if self._validation is not None and history.loss.size:
                epoch = history.best_epoch = self._best_epoch
            self.network.weights = self._finished[epoch]

            if isinstance(exception, Stop):
                history.stop_reason = self._slope.explained(exception.reason)
            elif isinstance(exception, KeyboardInterrupt):
                history.stop_reason = StopReason.INTERRUPTED
            elif exception is not None:
                return False
            if history.stop_reason is StopReason.DIVERGED:
                self.trainer.last_trained = None  # its state is not worth resuming
            if scaled := self.network.scaled:
                history.remark(f"The network scales its {scaled}; the loss is in your units.")
            history.remarks += likely_causes(history, self.objective)
            return True
        finally:
            self._cleanup.__exit__(kind, exception, traceback)

    def _take_options(self, validation: Any, resume: bool, target_scale: Any) -> None:
        self._validation = _validation_objective(self.trainer, self.network, validation)
        if target_scale is not None:
            scale = exactly_shaped(target_scale, (self.network.n_outputs,), "target_scale")
            for objective in filter(None, (self.objective, self._validation)):
                objective.target_scale = scale
        self._resumes = resume and _can_resume(self.trainer.last_trained, self.network)

    def _finish_epoch(self, epoch: int) -> StopReason | None:
        """Measure the weights, write their line of the history, and say whether to stop."""
        objective = self.objective
        value, gradient = objective.value_and_gradient()
        gradient_norm = math.sqrt(gradient.dot(gradient))
        is_finite = math.isfinite(value + gradient_norm) and all_finite(self.network.weights)
        if epoch == 0:
            if not is_finite:
                raise ValueError(
                    "the loss or its gradient overflows, or is NaN, before training: scale the "
                    "inputs and targets, or start from other weights"
                )
            self._ceiling = _BLOW_UP * (abs(value) + 1)
        if not is_finite or value > self._ceiling:
            return StopReason.DIVERGED

        line, self.pending = self.pending, {}
        line.update(loss=objective.shown_loss(), gradient_norm=gradient_norm * objective.unit)
        is_best = False
        if self._validation is not None:
            line["validation_loss"] = self._validation.shown_loss()
            is_best = self._validation.mean_loss() < self._best_loss
        line["passes"] = self.history.evaluations.total
        line["seconds"] = time.perf_counter() - self._started

        weights = self._keep_weights(epoch)
        self.history.append(line, weights if self.trainer.keep_weights else None)
        if is_best and self._validation is not None:
            self._best_epoch, self._best_loss = epoch, self._validation.mean_loss()
        self._progress.advance(min(epoch, 1), line["loss"])
        self._slope.observe(weights, value, gradient)
        return self._stop_reason(epoch, line)

    def _keep_weights(self, epoch: int) -> Array:
        """Keep this epoch's weights, and the last's in case Ctrl-C comes before its line is in."""
        weights = self.network.weights.copy()
        needed = (self._best_epoch, max(epoch - 1, 0))
        self._finished = {**{kept: self._finished[kept] for kept in needed}, epoch: weights}
        return weights

    def _stop_reason(self, epoch: int, line: dict[str, float]) -> StopReason | None:
        trainer = self.trainer
        answers = self._call_back() if epoch and trainer.callbacks else []
        if trainer.goal is not None and line["loss"] <= trainer.goal:
            return StopReason.GOAL
        if any(answer is True or answer is np.True_ for answer in answers):
            return StopReason.CALLBACK
        if trainer.min_gradient is None and self._slope.has_vanished():
            return StopReason.CONVERGED
        if trainer.min_gradient is not None and line["gradient_norm"] <= trainer.min_gradient:
            return StopReason.MIN_GRADIENT
        if self._validation and epoch - self._best_epoch >= (trainer.patience or math.inf):
            return StopReason.PATIENCE
        if epoch >= trainer.max_epochs:
            return StopReason.MAX_EPOCHS
        if line["seconds"] >= (trainer.max_seconds or math.inf):
            return StopReason.MAX_SECONDS
        return None

    def _call_back(self) -> list[Any]:
        answers = [callback(self.network, self.history) for callback in self.trainer.callbacks]
        self.objective.passes.allow_for_changes()
        return answers


def _validation_objective(trainer: Trainer, network: Network, pair: Any) -> Objective | None:
    if pair is None:
        return None
    if not isinstance(pair, tuple | list) or len(pair) not in (2, 3):
        raise ValueError("validation must be a pair, (inputs, targets), or that with row weights")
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

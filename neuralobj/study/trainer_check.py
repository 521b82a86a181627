"""Put a trainer through the mistakes that a falling loss would hide.

A wrong direction falls back on the gradient, and a wrong Jacobian is rescued by more damping, so a
faulty trainer often still learns. Each check here trains copies on one small problem, and looks at
one promise.
"""

import io
import pickle
from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.hooks import misspelt_hooks
from neuralobj.runs.trainer import Trainer
from neuralobj.study.checks import check_gradient, check_jacobian
from neuralobj.study.listening import listen
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array

_EPOCHS = 8


@attrs.frozen(repr=False)
class TrainerCheck:
    """True if there are no `problems`. Each of them names the hook and the likely mistake."""

    trainer: str
    problems: list[str]

    def __bool__(self) -> bool:
        return not self.problems

    def __repr__(self) -> str:
        if self:
            return f"{self.trainer} passes every check."
        return "\n".join([f"{self.trainer} fails:", *(f"- {one}" for one in self.problems)])


def check_trainer(trainer: Trainer) -> TrainerCheck:
    """Check a trainer's derivatives, its steps and its state. The trainer itself is left alone."""
    if not isinstance(trainer, Trainer):
        raise TypeError(f"trainer must be an object such as Adam(), not {trainer!r}")
    trial = _Trial(trainer)
    problems: list[str] = []
    for check in (_names, _derivatives, _steps, _state):  # each relies on those before it
        try:
            problems += check(trial)
        except Exception as error:
            problems.append(_describe(error))
        if problems:
            break
    return TrainerCheck(type(trainer).__name__, problems)


class _Trial:
    """Unequal widths, two hidden layers and two outputs, so that no mixed-up index goes unseen."""

    def __init__(self, trainer: Trainer) -> None:
        self._original, output = trainer, trainer.loss.output_activation
        self.start = Network([2, 4, 3, 2], output_activation=output, seed=0, scale=False)
        inputs = np.random.default_rng(0).standard_normal((60, 2))
        teacher = Network([2, 3, 2], "tanh", output, initializer="he", seed=1)
        self.rows = inputs, teacher.predict(inputs)

    def trainer(self) -> Any:
        trainer = _repickled(self._original)
        trainer.goal, trainer.max_seconds, trainer.progress = None, None, False
        trainer.max_epochs = max(trainer.max_epochs, _EPOCHS)  # a schedule may depend on it
        # Callbacks that are methods are part of the algorithm. Any others are the user's business.
        trainer.callbacks = [c for c in trainer.callbacks if getattr(c, "__self__", 0) is trainer]
        if isinstance(trainer, Backpropagation) and trainer.batch_size and trainer.seed is None:
            trainer.seed = 0
        return trainer

    def train(self, trainer: Trainer, network: Network, epochs: int, **options: Any) -> History:
        own = trainer.callbacks
        trainer.callbacks = (*own, lambda _, history: history.epochs >= epochs)
        history = trainer.train(network, *self.rows, **options)
        trainer.callbacks = own
        if history.stop_reason is StopReason.INTERRUPTED:
            raise KeyboardInterrupt
        return history

    def result(self, trainer: Trainer, between: Callable[[Any], Any] | None = None) -> Array:
        """The weights after a training; in two calls, if there is something to do `between`."""
        network = self.start.copy()
        history = self.train(trainer, network, _EPOCHS if between is None else 3)
        if between is not None and history.stop_reason is StopReason.CALLBACK:
            self.train(between(trainer), network, _EPOCHS - 3, resume=True)
        return network.weights


def _names(trial: _Trial) -> Iterator[str]:
    for name, hook in misspelt_hooks(type(trial.trainer())):
        yield f"{name}: it is never called. Is it meant to be {hook}?"


def _derivatives(trial: _Trial) -> Iterator[str]:
    trainer, network, reports = trial.trainer(), trial.start.copy(), {}

    def check(*_: Any) -> None:  # within a run, because the hooks may need their state
        reports["gradient"] = check_gradient(network.copy(), *trial.rows, trainer=trainer)
        if isinstance(trainer, LevenbergMarquardt):
            reports["jacobian"] = check_jacobian(network, trial.rows[0], trainer)

    listen(trainer, "prepare", check)
    trainer.max_epochs = 0
    trainer.train(network, *trial.rows)
    if not reports:
        yield "train: it never looped over run.epochs(), which applies the stop rules."
    elif not check_gradient(network, *trial.rows, trainer.loss):
        yield f"loss: {trainer.loss}.derivative is not the derivative of its value."
    elif not reports["gradient"]:
        yield f"backpropagate: {reports['gradient']} Is a sign, a slope f'(n) or a layer missing?"
    elif not reports.get("jacobian", True):
        yield (
            f"build_jacobian: {reports['jacobian']} J is +d output / d weight, with row "
            "`row * n_outputs + output`, and each neuron's bias in the last of its columns."
        )


def _steps(trial: _Trial) -> Iterator[str]:
    trainer, network = trial.trainer(), trial.start.copy()
    cosines: list[float] = []
    moved, start = [], trial.start.weights

    def note(change: Array, gradient: Array) -> None:
        lengths = np.linalg.norm(change) * np.linalg.norm(gradient)
        if lengths > 0:
            cosines.append(float(change @ gradient / lengths))

    hook, hint = "train", ""
    if isinstance(trainer, LevenbergMarquardt):
        hook, hint = "solve", "The right side is -system.gradient, and the damping is added."
        listen(trainer, hook, lambda delta, system, _: note(delta, system.gradient))
        listen(trainer, hook, lambda *_: moved.append(np.any(network.weights != start)))
    elif isinstance(trainer, GradientDescent):
        hook, hint = "direction", "Downhill is -gradient; the trainer only learns by falling back."
        listen(trainer, hook, lambda direction, _: note(direction, trainer.objective.gradient()))
    elif isinstance(trainer, Backpropagation):
        hook, hint = "step", "It is added to the weights, so it needs its own minus sign."
        listen(trainer, hook, note)

    history = trial.train(trainer, network, _EPOCHS)
    uphill = sum(cosine > 0 for cosine in cosines)
    if moved and moved[0]:
        yield "solve: it moves the weights, but its step may yet be rejected. Only return a delta."
    elif cosines and (uphill >= len(cosines) / 2 or (hook != "step" and cosines[0] > 0)):
        yield f"{hook}: it goes uphill, in {uphill} of {len(cosines)} calls. {hint}"
    elif history.stop_reason is StopReason.DIVERGED or not history.loss[-1] < history.loss[0]:
        hook = "update_weights" if hook == "solve" and not cosines else hook
        yield (
            f"{hook}: the loss does not fall. Is a sign wrong, a step too long, or the result "
            f"never assigned to network.weights? {' '.join(str(history).splitlines()[:2])}"
        )


def _state(trial: _Trial) -> Iterator[str]:
    first, trainer, other = trial.result(trial.trainer()), trial.trainer(), trial.start.copy()
    other.weights = other.weights[::-1]
    trial.train(trainer, other, _EPOCHS)

    def differs(*arguments: Any) -> bool:
        return not np.allclose(trial.result(*arguments), first, rtol=1e-9, atol=1e-12)

    if differs(trial.trainer()):
        yield (
            "reset: state leaks, or random numbers have no seed: two new trainers train "
            "differently. Make state and generators in reset, not in the class or the module."
        )
        return
    if differs(trainer):
        yield (
            "reset: state leaks from one train into the next. Set up all that a run changes in "
            "reset, not in __init__, and do not overwrite a setting."
        )
    if differs(trial.trainer(), lambda same: same):
        yield (
            "prepare: resuming changes the run. Keep state on self and set it up in reset, not in "
            "prepare or train; count with self.epoch, since the history starts anew."
        )
    elif differs(trial.trainer(), _repickled):
        yield "pickling changes the run: keep all state in attributes that __getstate__ returns."


def _repickled(trainer: Trainer) -> Any:
    """Classes and functions go by reference, so that those made in a notebook or a function can."""
    code: list[Any] = []

    class Writer(pickle.Pickler):
        def persistent_id(self, thing: Any) -> int | None:
            if isinstance(thing, type | FunctionType | ModuleType):
                code.append(thing)
                return len(code) - 1
            return None

    class Reader(pickle.Unpickler):
        def persistent_load(self, place: int) -> Any:
            return code[place]

    file = io.BytesIO()
    try:
        Writer(file).dump(trainer)
    except (TypeError, pickle.PicklingError) as error:
        raise pickle.PicklingError(f"{error}; keep only numbers and arrays as state") from None
    return Reader(io.BytesIO(file.getvalue())).load()


def _describe(error: Exception) -> str:
    """The error, under the name of the innermost function of the user's that it came through."""
    place, step = (
        "pickling" if isinstance(error, pickle.PickleError) else "train",
        error.__traceback__,
    )
    while step is not None:
        frame = step.tb_frame
        is_method = isinstance(frame.f_locals.get("self"), Trainer)
        if is_method and not frame.f_globals.get("__name__", "").startswith("neuralobj."):
            place = frame.f_code.co_name
        step = step.tb_next
    hint = " Does reset set it up, and call super().reset?" * isinstance(error, AttributeError)
    return f"{place}: it raised {type(error).__name__}: {error}.{hint}"

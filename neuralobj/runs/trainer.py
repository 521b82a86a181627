"""What every trainer shares: the settings that say what to minimise and when to stop."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import attrs
from numpy.typing import ArrayLike

from neuralobj.losses import Loss, MeanSquaredError, as_loss
from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.runs.objective import Objective
from neuralobj.runs.schedules import Schedules
from neuralobj.runs.settings import ForHooks, Subclassable, state
from neuralobj.validation import Array, count, flag, non_negative, optional, positive

Callback = Callable[[Network, History], Any]


class RunInProgress(Protocol):
    """What a trainer's hooks need of its `Run`."""

    objective: Objective
    history: History
    pending: dict[str, float]
    schedules: Schedules


def _as_callbacks(callbacks: Callback | Sequence[Callback]) -> tuple[Callback, ...]:
    listed: Any = callbacks if isinstance(callbacks, list | tuple) else [callbacks]
    if not all(map(callable, listed)):
        raise ValueError(f"callbacks must be functions of (network, history), not {callbacks!r}")
    return tuple(listed)


@attrs.define(kw_only=True, slots=False, eq=False)
class Trainer(Subclassable):
    """The base of all trainers.

    loss          a name or a `Loss`
    weight_decay  adds weight_decay × Σw², biases aside, to what is minimised
    max_epochs    stop after this many passes over the rows
    goal          stop once the loss is this low
    min_gradient  stop once the gradient is this short; None for once it is negligible
    patience      with validation rows, stop after this many epochs without a new best
    max_seconds   stop at the end of the epoch in which this time runs out
    callbacks     functions of (network, history), called after each epoch; True stops the run
    progress      whether to show a bar; by default, only for long runs in a terminal or notebook
    keep_weights  keep every epoch's weights in the history
    """

    loss: Loss = attrs.field(default=MeanSquaredError(), converter=as_loss)
    weight_decay: float = attrs.field(default=0.0, validator=non_negative)
    max_epochs: int = attrs.field(default=1000, validator=count(0))
    goal: float | None = attrs.field(default=None, validator=optional(non_negative))
    min_gradient: float | None = attrs.field(default=None, validator=optional(non_negative))
    patience: int | None = attrs.field(default=20, validator=optional(count()))
    max_seconds: float | None = attrs.field(default=None, validator=optional(positive))
    callbacks: tuple[Callback, ...] = attrs.field(default=(), converter=_as_callbacks)
    progress: bool | None = attrs.field(default=None, validator=optional(flag))
    keep_weights: bool = attrs.field(default=False, validator=flag)

    epochs_begun: int = state(lambda _: 0)

    def __attrs_pre_init__(self) -> None:
        self.run: RunInProgress | None = None
        self.last_trained: Network | None = None

    def train(
        self, network: Network, inputs: ArrayLike, targets: ArrayLike, **options: Any
    ) -> History:
        """Change the network's weights so that its outputs approach the targets.

        inputs        (rows, network.n_inputs)
        targets       (rows, network.n_outputs)
        validation    (inputs, targets) not trained on; every stop restores their best weights
        row_weights   how much each row counts: 2 is that row twice, 0 is no row
        frozen        a boolean mask of the weights to leave alone
        resume        go on from the last call, without `reset`
        target_scale  what each target was divided by; the history and goal are in the old units
        """
        raise NotImplementedError("choose a trainer, such as LevenbergMarquardt")

    def reset(self, network: Network) -> None:
        """Hook: set up the state that one training keeps from epoch to epoch."""

    def prepare(self) -> None:
        """Hook: adjust the objective before the first epoch of every call, resumed or not."""

    def decay_per_weight(self) -> Array | None:
        """The decay that the objective starts with. By default it comes from `weight_decay`."""
        return self.objective.decay

    def objective_for(
        self,
        network: Network,
        inputs: ArrayLike,
        targets: ArrayLike,
        row_weights: ArrayLike | None = None,
        frozen: ArrayLike | None = None,
    ) -> Objective:
        """The function of the weights that this trainer would minimise on these rows."""
        return Objective(
            network,
            inputs,
            targets,
            self.loss,
            weight_decay=self.weight_decay,
            row_weights=row_weights,
            frozen=frozen,
            backpropagate=getattr(self, "backpropagate", None),
        )

    @property
    def objective(self) -> Objective:
        """For hooks: what is being minimised, with its value and gradient at any weights."""
        return self._current_run().objective

    @ForHooks
    def epoch(self) -> int:
        """For hooks: the epoch under way. The first is 1, and a resumed call counts on."""
        return getattr(self, "epochs_begun", 0)

    @ForHooks
    def history(self) -> History:
        """For hooks: this call's finished epochs."""
        return self._current_run().history

    def forward(self, network: Network, inputs: ArrayLike) -> Array:
        """For hooks: `network.forward(inputs)`, at no cost if that very pass has just been made."""
        if self.run is None or network is not self.run.objective.network:
            return network.forward(inputs)
        return self.run.objective.passes.forward(inputs)

    def record(self, **columns: float) -> None:
        """For hooks: add numbers to this epoch's line of the history, as `history[name]`."""
        self._current_run().pending.update(columns)

    def remark(self, sentence: str) -> None:
        """For hooks: add a sentence, once, to the printed history."""
        self._current_run().history.remark(sentence)

    def _current_run(self) -> RunInProgress:
        if self.run is None:
            raise RuntimeError("the objective and the history exist only while train is running")
        return self.run

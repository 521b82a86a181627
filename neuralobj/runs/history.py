"""The record of one call of `train`: a line per epoch, and the reason why it stopped."""

import enum
import math
from array import array

import attrs
import numpy as np

from neuralobj.notebook import abridged, html_table
from neuralobj.validation import Array


class StopReason(enum.Enum):
    """Why a training ended."""

    GOAL = "the loss reached the goal"
    CONVERGED = "it converged: no nearby weights have a lower loss"
    MIN_GRADIENT = "the gradient fell to min_gradient"
    MAX_EPOCHS = "it reached the epoch limit"
    MAX_SECONDS = "it reached the time limit"
    MAX_DAMPING = "no step lowered the loss, even at the damping limit"
    SINGULAR = "J'J is singular, so Gauss-Newton has no step; a damping above 0 would have one"
    OVERSHOT = "the Gauss-Newton step did not lower the loss; a damping above 0 would shorten it"
    NO_DESCENT = (
        "no step along the gradient lowered the loss: it has a kink here, or a derivative is "
        "wrong, which check_gradient would show"
    )
    PATIENCE = "the validation loss had stopped improving"
    DIVERGED = "the loss blew up, so the last epoch was undone"
    CALLBACK = "a callback asked it to"
    INTERRUPTED = "it was interrupted"


class Stop(Exception):
    """Raised inside an epoch to end the run. The weights go back to the last finished epoch's.

    The reason is a `StopReason`, or words of your own that can follow "because".
    """

    def __init__(self, reason: StopReason | str = "a hook asked it to") -> None:
        super().__init__(reason)
        self.reason = reason if isinstance(reason, StopReason) else str(reason)


@attrs.define
class Evaluations:
    """Passes over the training rows, each counted under the dearest thing that it computed.

    A pass over some of the rows counts as that share of one. `other` is the rows that a subclass
    sent through the network by itself.
    """

    loss: float = 0
    gradient: float = 0
    jacobian: float = 0
    hessian: float = 0
    other: float = 0

    @property
    def total(self) -> float:
        return self.loss + self.gradient + self.jacobian + self.hessian + self.other


class History:
    """Entry 0 of each column is from before training, and entry k from after epoch k.

    A column is empty if the run never wrote to it, and NaN in the epochs that did not.
    """

    def __init__(self, trainer_name: str) -> None:
        self.trainer_name = trainer_name
        self.stop_reason: StopReason | str | None = None
        self.best_epoch: int | None = None  # with validation: whose weights the network holds
        self.evaluations = Evaluations()
        self.remarks: list[str] = []
        self._columns: dict[str, array] = {}
        self._weights: list[Array] = []
        self._length = 0

    @property
    def epochs(self) -> int:
        return max(self._length - 1, 0)

    @property
    def loss(self) -> Array:
        return self._column("loss")

    @property
    def final_loss(self) -> float:
        """The loss of the weights that the network was left with: with validation, the best."""
        return float(self.loss[-1 if self.best_epoch is None else self.best_epoch])

    @property
    def validation_loss(self) -> Array:
        return self._column("validation_loss")

    @property
    def gradient_norm(self) -> Array:
        return self._column("gradient_norm")

    @property
    def damping(self) -> Array:
        """The damping of each epoch's accepted step."""
        return self._column("damping")

    @property
    def rejected_steps(self) -> Array:
        """How many steps each epoch tried before the accepted one."""
        return self._column("rejected_steps")

    @property
    def seconds(self) -> Array:
        """Since the start of the run."""
        return self._column("seconds")

    @property
    def passes(self) -> Array:
        """`evaluations.total` so far. Unlike the seconds, it is the same in every repeat."""
        return self._column("passes")

    @property
    def weights(self) -> Array:
        """(epochs + 1, n_weights) from a trainer with `keep_weights=True`."""
        return np.array(self._weights[: self._length])

    @property
    def columns(self) -> dict[str, Array]:
        """Every column by name, those added by hooks included."""
        return {name: self._column(name) for name in self._columns}

    def __getitem__(self, name: str) -> Array:
        if name not in self._columns:
            raise KeyError(f"the history has no {name!r}, only {', '.join(self._columns)}")
        return self._column(name)

    def append(self, line: dict[str, float], weights: Array | None = None) -> None:
        for name in line:
            if name not in self._columns:
                self._columns[name] = array("d", [math.nan] * self._length)
        for name, column in self._columns.items():
            column.append(line.get(name, math.nan))
        if weights is not None:
            self._weights.append(weights)
        self._length += 1  # last, so that a line cut short by Ctrl-C is never seen

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    def _column(self, name: str) -> Array:
        return np.array(self._columns.get(name, ()), dtype=float)[: self._length]

    def _repr_html_(self) -> str:
        columns = self.columns
        rows = [
            ["..."] if epoch is None else [epoch, *(values[epoch] for values in columns.values())]
            for epoch in abridged(self._length, 12)
        ]
        return html_table(repr(self), ["epoch", *columns], rows)

    def __repr__(self) -> str:
        epochs = f"{self.epochs} epoch{'' if self.epochs == 1 else 's'}"
        if self.stop_reason is None:
            return f"{self.trainer_name} has run for {epochs}."
        reason = getattr(self.stop_reason, "value", self.stop_reason)
        lines = [f"{self.trainer_name} stopped after {epochs} because {reason}."]
        if self._length:
            first, last, seconds = self.loss[0], self.loss[-1], self.seconds[-1]
            lines.append(f"The loss went from {first:.4g} to {last:.4g} in {seconds:.2g} s.")
        if self.best_epoch is not None:
            lines.append(
                f"The network holds the weights of epoch {self.best_epoch}, where the validation "
                f"loss was lowest: {self.validation_loss[self.best_epoch]:.4g}."
            )
        return "\n".join(lines + self.remarks)

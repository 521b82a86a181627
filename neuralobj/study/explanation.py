"""One real training step, worked with its numbers as a textbook would.

Nothing is recomputed here. A copy of the trainer takes a step on a copy of the network, and this
module listens in on its hooks.
"""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.overrides import has_own_forward
from neuralobj.runs.history import History
from neuralobj.runs.objective import Objective
from neuralobj.runs.trainer import Trainer
from neuralobj.study.listening import listen
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.trainers.least_squares.wide_system import WideSystem
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array

_MOST_LINES, _MOST_COLUMNS = 14, 7  # in a table; the middle of a larger one is left out


def explain(
    trainer: Trainer,
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    *,
    digits: int = 6,
    **options: Any,
) -> None:
    """Print the first step that `trainer.train` would take. Neither trainer nor network changes."""
    if not isinstance(trainer, Backpropagation):
        raise TypeError(
            "explain works through Backpropagation, LevenbergMarquardt and their subclasses; "
            "for a line search, see plots.plot_line_search"
        )
    trainer, network = copy.deepcopy(trainer), network.copy()
    trainer.max_epochs, trainer.goal, trainer.min_gradient, trainer.callbacks = 1, None, 0, ()
    page = _Page(network, digits)
    page.say(f"One step of {type(trainer).__name__} on {network}")
    if page.has_neurons:
        page.say("L0.N1.w0 is weight 0 of neuron 1 in layer 0, and b is a bias.")
    if page.has_neurons and has_own_forward(network):
        page.say("The numbers come from your own forward and backward; the formulas are the usual.")
    if isinstance(trainer, LevenbergMarquardt):
        _explain_lm(page, trainer, network, inputs, targets, options)
    else:
        _explain_backpropagation(page, trainer, network, inputs, targets, options)
    print("\n".join(page.lines))


def _explain_backpropagation(
    page: "_Page", trainer: Any, network: Network, inputs: Any, targets: Any, options: Any
) -> None:
    before = network.weights.copy()
    if trainer.batch_size is None:  # the same step, but through the network that we can see
        object.__setattr__(trainer, "batch_size", np.size(inputs))  # Rprop has no such setting

    def after_step(_: None, network: Network, gradient: Array) -> None:
        _say_scaling(page, trainer.objective)
        first = network.layers[0].inputs[:, :-1]
        batch = f" (the first of {len(first)} in this step)" if len(first) > 1 else ""
        page.say(f"\nThe row{batch} has inputs {page.listed(first[0])}.")
        if page.has_neurons:
            _show_neurons(page, trainer, network)
        else:
            page.say(f"Its outputs are {page.listed(network.layers[-1].output[0])}.")
        page.say(f"\nUpdate: gradient = {page.gradient}, averaged over the step's rows.")
        after = network.weights
        columns = np.column_stack([before, gradient, after - before, after])
        page.table(["before", "gradient", "change", "after"], page.names, columns)
        losses = [trainer.objective.value(weights) for weights in (before, after)]
        page.say(f"\nThe objective over all rows goes from {page.listed(losses, ' to ')}.")
        raise _Explained

    listen(trainer, "take_step", after_step)
    try:
        page.say(f"\nNo step was taken. {_train(trainer, network, inputs, targets, options)}")
    except _Explained:
        return


def _show_neurons(page: "_Page", trainer: Trainer, network: Network) -> None:
    page.say(f"\nForward: net input = {page.net_input}; output = f(net input).")
    page.say("Backward: sensibility = the derivative of the row's loss for the net input.")
    divisor = trainer.loss.terms_per_row(network.n_outputs) * trainer.objective.unit
    page.table(
        ["net input", "output", "sensibility"],
        [f"L{d}.N{n.index}" for d, layer in enumerate(network.layers) for n in layer.neurons],
        [
            [neuron.net_input[0], neuron.output[0], neuron.sensibility[0] / divisor]
            for layer in network.layers
            for neuron in layer.neurons
        ],
    )


def _explain_lm(
    page: "_Page", trainer: Any, network: Network, inputs: Any, targets: Any, options: Any
) -> None:
    before = network.weights.copy()
    jacobian_rows: list[Array] = []
    dampings: list[float] = []

    def after_rows(jacobian: Array, *_: Any) -> None:
        if not dampings and len(jacobian_rows) < _MOST_LINES:
            jacobian_rows.extend(jacobian[: _MOST_LINES - len(jacobian_rows)].copy())

    def after_solve(delta: Array, system: Equations, damping: float) -> None:
        if not dampings:
            _show_system(page, system, jacobian_rows)
        dampings.append(damping)
        judge = trainer.judge(system)
        old, new = judge.value(), judge.value(before + judge.mask(delta))
        verdict = "lower, so accepted" if new < old else "not lower, so rejected"
        page.say(f"  mu = {damping:g}: objective {page.listed([old, new], ' -> ')}, {verdict}")

    listen(trainer, "build_jacobian", after_rows)
    listen(trainer, "solve", after_solve)
    history = _train(trainer, network, inputs, targets, options)
    if history.epochs == 0:
        page.say(f"\nNo step was taken. {history}")
        return
    page.say("\nThe one update of the epoch:")
    columns = np.column_stack([before, network.weights - before, network.weights])
    page.table(["before", "delta", "after"], page.names, columns)


def _show_system(page: "_Page", system: Equations, jacobian_rows: list[Array]) -> None:
    network, rows = system.objective.network, system.objective.rows
    places = [divmod(index, network.n_outputs) for index in range(len(jacobian_rows))]
    labels = [f"row {row}" + f", out {out}" * (network.n_outputs > 1) for row, out in places]
    block = next(rows.blocks(_MOST_LINES))
    errors = (network.predict(block.inputs) - block.targets).ravel()[: len(labels)]
    labels, jacobian_rows = labels[: len(errors)], jacobian_rows[: len(errors)]

    _say_scaling(page, system.objective)
    page.say(f"\nJ grows by a row for each data row and output: {page.jacobian}.")
    page.table([*page.names, "error"], labels, np.column_stack([jacobian_rows, errors]))
    if more := len(rows) * network.n_outputs - len(labels):
        page.say(f"  ... and {more} more rows")
    if not system.objective.is_squared_error or rows.weights is not None:
        page.say("Each row and its error are then rescaled to suit the loss and the row weights.")
    if np.any(system.damping_shares != 1):
        page.say(
            f"In place of I, each weight has 1 / start²: {page.listed(system.damping_shares)}."
        )
    if isinstance(system, WideSystem):
        page.say("\nJ has fewer rows than columns, so J'J is never formed. The delta that solves")
        page.say("(J'J + mu I) delta = -J'e comes from a rows × rows system. Try the step:")
        return
    decay = ", with the weight decay" * (system.objective.decay is not None)
    page.say(f"\nEach row is added to J'J and J'e{decay}:")
    page.table([*page.names, "J'e"], page.names, np.column_stack([system.jtj, system.jte]))
    page.say("\nSolve (J'J + mu I) delta = -J'e, and try the step:")


def _say_scaling(page: "_Page", objective: Objective) -> None:
    network = objective.network
    if network.scaled:
        page.say(f"The network scales its {network.scaled}, and its layers work on those numbers.")
        page.say("Build it with scale=False to work the step on your own.")
    if objective.unit != 1:
        page.say(f"The objective, and all sums for it, are divided by {objective.unit:.6g}.")


class _Explained(Exception):
    """Ends the epoch after its first step."""


def _train(trainer: Trainer, network: Network, inputs: Any, targets: Any, options: Any) -> History:
    return trainer.train(network, inputs, targets, **{**options, "validation": None})


class _Page:
    def __init__(self, network: Network, digits: int) -> None:
        self.names, self.digits = network.weight_names(), digits
        self.lines: list[str] = []
        is_plain = all(layer.is_plain for layer in network.layers)
        self.net_input = "weights · inputs + bias" if is_plain else "combine(inputs)"
        self.has_neurons = any(layer.n_neurons for layer in network.layers)
        self.gradient = self.jacobian = f"sensibility × {'input' if is_plain else 'weight slope'}"
        if not self.has_neurons:
            self.jacobian, self.gradient = (
                "d output / d weight",
                "d loss / d output × d output / d weight",
            )

    def say(self, text: str) -> None:
        self.lines.append(text)

    def number(self, value: float) -> str:
        return f"{value + 0.0:.{self.digits}g}"  # adding 0 turns −0 into 0

    def listed(self, values: Any, joint: str = ", ") -> str:
        shown = _abridged(len(values), _MOST_COLUMNS)
        return joint.join("..." if i is None else self.number(values[i]) for i in shown)

    def table(self, headings: Sequence[str], labels: Sequence[str], values: Any) -> None:
        columns = _abridged(len(headings), _MOST_COLUMNS + 1)
        cells = [["", *("..." if j is None else headings[j] for j in columns)]]
        for i in _abridged(len(labels), _MOST_LINES):
            numbers = ("..." if None in (i, j) else self.number(values[i][j]) for j in columns)
            cells.append(["..." if i is None else labels[i], *numbers])
        widths = [max(map(len, column)) + 2 for column in zip(*cells, strict=True)]
        self.lines += ["".join(map(str.rjust, line, widths)) for line in cells]


def _abridged(count: int, most: int) -> list[int | None]:
    """The indices to show, with None for the gap."""
    if count <= most:
        return list(range(count))
    return [*range(most - 4), None, *range(count - 3, count)]

"""One real training step, worked with its numbers as a textbook would.

Nothing is recomputed here. A copy of the trainer takes a step on a copy of the network, and this
module listens in on its hooks.
"""

import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neuralobj.network import Network
from neuralobj.overrides import has_own_forward
from neuralobj.runs.history import History
from neuralobj.runs.trainer import Trainer
from neuralobj.study.descent_explanation import explain_descent
from neuralobj.study.listening import listen
from neuralobj.study.page import MOST_LINES, Page
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.trainers.least_squares.equations import Equations
from neuralobj.trainers.least_squares.wide_system import WideSystem
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array


def explain(
    trainer: Trainer,
    network: Network,
    inputs: ArrayLike,
    targets: ArrayLike,
    *,
    digits: int = 6,
    **options: Any,
) -> None:
    """Print the first step that `trainer.train` would take. Neither trainer nor network changes.

    A trainer that builds on its last step, as conjugate gradient does, gets two.
    """
    if not isinstance(trainer, Backpropagation | GradientDescent):
        raise TypeError(
            "explain works through Backpropagation, GradientDescent and their subclasses"
        )
    trainer, network = copy.deepcopy(trainer), network.copy()
    trainer.max_epochs, trainer.goal, trainer.min_gradient, trainer.callbacks = 1, None, 0, ()
    page = Page(network, digits)
    page.say(f"One step of {type(trainer).__name__} on {network}")
    if page.has_neurons:
        page.say("L0.N1.w0 is weight 0 of neuron 1 in layer 0, and b is a bias.")
    if page.has_neurons and has_own_forward(network):
        page.say("The numbers come from your own forward and backward; the formulas are the usual.")
    if isinstance(trainer, LevenbergMarquardt):
        _explain_lm(page, trainer, network, inputs, targets, options)
    elif isinstance(trainer, GradientDescent):
        explain_descent(page, trainer, network, inputs, targets, **{**options, "validation": None})
    else:
        _explain_backpropagation(page, trainer, network, inputs, targets, options)
    print("\n".join(page.lines))


def _explain_backpropagation(
    page: Page, trainer: Any, network: Network, inputs: Any, targets: Any, options: Any
) -> None:
    before = network.weights.copy()
    if trainer.batch_size is None:  # the same step, but through the network that we can see
        object.__setattr__(trainer, "batch_size", np.size(inputs))  # Rprop has no such setting

    def after_step(_: None, network: Network, gradient: Array) -> None:
        page.say_scaling(trainer.objective)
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


def _show_neurons(page: Page, trainer: Trainer, network: Network) -> None:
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
    page: Page, trainer: Any, network: Network, inputs: Any, targets: Any, options: Any
) -> None:
    before = network.weights.copy()
    jacobian_rows: list[Array] = []
    dampings: list[float] = []

    def after_rows(jacobian: Array, *_: Any) -> None:
        if not dampings and len(jacobian_rows) < MOST_LINES:
            jacobian_rows.extend(jacobian[: MOST_LINES - len(jacobian_rows)].copy())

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


def _show_system(page: Page, system: Equations, jacobian_rows: list[Array]) -> None:
    network, rows = system.objective.network, system.objective.rows
    places = [divmod(index, network.n_outputs) for index in range(len(jacobian_rows))]
    labels = [f"row {row}" + f", out {out}" * (network.n_outputs > 1) for row, out in places]
    block = next(rows.blocks(MOST_LINES))
    errors = (network.predict(block.inputs) - block.targets).ravel()[: len(labels)]
    labels, jacobian_rows = labels[: len(errors)], jacobian_rows[: len(errors)]

    page.say_scaling(system.objective)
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


class _Explained(Exception):
    """Ends the epoch after its first step."""


def _train(trainer: Trainer, network: Network, inputs: Any, targets: Any, options: Any) -> History:
    return trainer.train(network, inputs, targets, **{**options, "validation": None})

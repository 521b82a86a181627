"""Gradient descent and its subclasses, worked in numbers: a direction, then a distance."""

from typing import Any

import numpy as np

from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.study.listening import listen
from neuralobj.study.page import Page
from neuralobj.trainers.conjugate_gradient import ConjugateGradient
from neuralobj.trainers.descent.hessian import objective_hessian
from neuralobj.trainers.descent.line_searches import Line
from neuralobj.trainers.gradient_descent import GradientDescent
from neuralobj.trainers.newton import Newton
from neuralobj.trainers.quasi_newton import QuasiNewton
from neuralobj.validation import Array


def explain_descent(page: Page, trainer: Any, network: Network, *rows: Any, **options: Any) -> None:
    has_memory = type(trainer).direction not in (GradientDescent.direction, Newton.direction)
    trainer.max_epochs, search = 1 + has_memory, trainer.chosen_search
    before = [network.weights.copy()]

    def after_rule(result: Any, *arguments: Array) -> None:
        is_conjugate = isinstance(trainer, ConjugateGradient)
        (_show_mixing if is_conjugate else _show_correction)(page, result, *arguments)

    def after_direction(direction: Array, gradient: Array) -> None:
        if trainer.epoch == 1:
            page.say_scaling(trainer.objective)
        if isinstance(trainer, Newton):
            _show_hessian(page, trainer)
        elif not has_memory:
            page.say("\nThe steepest way down: direction = -gradient.")
        elif trainer.epoch == 1:
            page.say("\nThere is no last step to build on yet.")
        columns = np.column_stack([network.weights, gradient, direction])
        page.table(["weight", "gradient", "direction"], page.names, columns)

    def watched_search() -> Any:
        one = search()
        if "search" not in vars(one):
            listen(one, "search", lambda distance, line, _: _show_search(page, one, line, distance))
        return one

    def after_epoch(network: Network, history: History) -> None:
        page.say("\nThe update: change = distance × direction.")
        columns = np.column_stack([before[-1], network.weights - before[-1], network.weights])
        page.table(["before", "change", "after"], page.names, columns)
        before.append(network.weights.copy())
        if history.epochs < trainer.max_epochs:
            page.say("\nThe second step, which builds on the first:")

    if isinstance(trainer, ConjugateGradient | QuasiNewton):
        listen(trainer, "rule", after_rule)
    listen(trainer, "direction", after_direction)
    trainer.chosen_search, trainer.callbacks = watched_search, after_epoch
    history = trainer.train(network, *rows, **options)
    if history.epochs < trainer.max_epochs:
        page.say(f"\nNo {'further ' * bool(history.epochs)}step was taken. {history}")
    page.lines += history.remarks if history.epochs == trainer.max_epochs else []


def _show_mixing(page: Page, share: float, gradient: Array, last: Array) -> None:
    products = page.listed([gradient @ gradient, gradient @ last, last @ last])
    page.say(f"\nWith g the gradient and h the last one, g·g, g·h and h·h are {products}.")
    page.say(f"The rule gives c = {page.number(share)}: direction = -g + c × last direction.")


def _show_correction(page: Page, new: Array, _: Array, step: Array, change: Array) -> None:
    page.say("\nThe step changed the gradient by y. B, at first I, is mended so that B y = step:")
    page.table(["step", "y", "B y"], page.names, np.column_stack([step, change, new @ change]))
    page.say("\nB estimates the inverse Hessian, and direction = -B gradient:")
    page.table(page.names, page.names, new)
    page.say("")


def _show_hessian(page: Page, trainer: Any) -> None:
    hessian = objective_hessian(trainer.objective)
    page.say("\nThe Hessian H holds the objective's second derivatives:")
    page.table(page.names, page.names, hessian)
    page.say(f"Its eigenvalues are {page.listed(np.linalg.eigvalsh(np.nan_to_num(hessian)))}.")
    if trainer.run.pending["repaired"]:
        page.say("Not all are above 0, so each becomes its size plus a tenth of |gradient|.")
    page.say("\nSolve H direction = -gradient:")


def _show_search(page: Page, search: Any, line: Line, distance: float) -> None:
    name, slope = type(search).__name__, page.number(line.start_slope)
    page.say(f"\nAlong the direction, the slope starts at gradient · direction = {slope}.")
    page.say(f"{name} looks at these distances:")
    labels = ["start", *(f"trial {count}" for count in range(1, len(line.trials)))]
    has_slopes = np.isfinite([trial.slope for trial in line.trials]).all()
    page.table(["distance", "objective", "slope"][: 2 + has_slopes], labels, line.trials)
    page.say(f"It chooses the distance {page.number(distance)}.")

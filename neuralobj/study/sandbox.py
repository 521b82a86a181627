"""The playground without its window: a small problem, and two trainers that take turns on it."""

from collections.abc import Callable
from functools import partial

import attrs
import numpy as np

from neuralobj.network import Network
from neuralobj.runs.history import StopReason
from neuralobj.runs.trainer import Trainer
from neuralobj.study.problems import two_spirals
from neuralobj.trainers.adam import Adam
from neuralobj.trainers.backpropagation import Backpropagation
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.trainers.conjugate_gradient import ConjugateGradient
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.trainers.momentum import Momentum
from neuralobj.trainers.quasi_newton import QuasiNewton
from neuralobj.trainers.rprop import Rprop
from neuralobj.validation import Array

Rows = tuple[Array, Array]


def _curve(shape: Callable[[Array], Array], noise: float, random: np.random.Generator) -> Rows:
    inputs = np.linspace(-2, 2, 40)[:, np.newaxis]
    return inputs, shape(inputs) + random.normal(0, noise, inputs.shape)


def _classes(rule: Callable[..., Array], noise: float, random: np.random.Generator) -> Rows:
    points = random.uniform(-2, 2, (160, 2))
    return points + random.normal(0, noise, points.shape), 1.0 * rule(*points.T)[:, np.newaxis]


def _spirals(noise: float, random: np.random.Generator) -> Rows:
    spirals = two_spirals(160, 1.5, noise, int(random.integers(2**31)))
    return spirals.inputs, spirals.targets


PROBLEMS: dict[str, Callable[..., Rows]] = {
    "sine": partial(_curve, lambda x: np.sin(3 * x)),
    "steps": partial(_curve, lambda x: np.round(0.7 * x)),
    "circle": partial(_classes, lambda x, y: x**2 + y**2 < 2),
    "xor": partial(_classes, lambda x, y: x * y > 0),
    "spirals": _spirals,
}
LAYERS = {"3": [3], "8": [8], "20": [20], "6, 6": [6, 6], "8, 6, 4": [8, 6, 4]}
ACTIVATIONS = ["tanh", "logistic", "relu", "swish"]
TRAINERS: dict[str, Callable[..., Trainer]] = {
    "backprop": Backpropagation,
    "momentum": Momentum,
    "Adam": Adam,
    "Rprop": Rprop,
    "conj. gradient": ConjugateGradient,
    "BFGS": QuasiNewton,
    "LM": LevenbergMarquardt,
    "Bayesian LM": BayesianRegularization,
}


@attrs.define(eq=False)
class Learner:
    name: str
    trainer: Trainer
    network: Network
    losses: list[tuple[float, float]] = attrs.Factory(list)  # on the rows, and on fresh ones
    has_stopped: bool = False


class Sandbox:
    def __init__(
        self, problem: str, noise: float, layers: str, activation: str, trainers: list[str]
    ) -> None:
        random = np.random.default_rng(0)
        self.inputs, self.targets = PROBLEMS[problem](noise, random)
        self.fresh = PROBLEMS[problem](noise, random)
        self.is_curve = self.inputs.shape[1] == 1
        output, loss = ("linear", "mse") if self.is_curve else ("logistic", "binary_cross_entropy")
        sizes = [self.inputs.shape[1], *LAYERS[layers], 1]
        start = Network(sizes, activation, output, seed=0, scale=False)
        self.learners = [
            Learner(name, TRAINERS[name](loss=loss, max_epochs=1), start.copy())
            for name in trainers
        ]
        for learner in self.learners:
            self._measure(learner)

    def step(self) -> None:
        """One more epoch for each trainer that has not stopped."""
        for learner in self.learners:
            if not learner.has_stopped:
                history = learner.trainer.train(
                    learner.network, self.inputs, self.targets, resume=True
                )
                learner.has_stopped = history.stop_reason is not StopReason.MAX_EPOCHS
                if history.epochs:
                    self._measure(learner)

    def add_row(self, inputs: list[float], target: float) -> None:
        """The networks keep their weights, and the trainers start afresh from there."""
        self.inputs = np.vstack([self.inputs, inputs])
        self.targets = np.vstack([self.targets, [target]])
        for learner in self.learners:
            learner.has_stopped, learner.trainer.last_trained = False, None

    def _measure(self, learner: Learner) -> None:
        known, fresh = (
            learner.trainer.objective_for(learner.network, *rows).mean_loss()
            for rows in [(self.inputs, self.targets), self.fresh]
        )
        learner.losses.append((known, fresh))

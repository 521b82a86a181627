"""`check_trainer` passes sound trainers, and names each planted mistake."""

import numpy as np
import pytest
from helpers import TRAINERS, random_case

import neuralobj as nn


class UphillDirection(nn.GradientDescent):
    def direction(self, gradient):
        return gradient


class UphillStep(nn.Backpropagation):
    def step(self, gradient):
        return -super().step(gradient)


class UphillSolve(nn.LevenbergMarquardt):
    def solve(self, system, damping):
        return system.solve(damping, system.gradient)


class NeverAssigns(nn.LevenbergMarquardt):
    def update_weights(self, network, system):
        network.weights + system.solve(1.0)


class MovesInSolve(nn.LevenbergMarquardt):
    def solve(self, system, damping):
        self.objective.network.weights += system.solve(damping)
        return system.solve(damping) / 10


class Misspelt(nn.GradientDescent):
    def directon(self, gradient):
        return -gradient


class KeepsItsFirstGradient(nn.GradientDescent):
    first = None

    def direction(self, gradient):
        self.first = gradient if self.first is None else self.first
        return -gradient - self.first / 100


class NoBiasColumns(nn.LevenbergMarquardt):
    def build_jacobian(self, network, inputs):
        return super().build_jacobian(network, inputs) * ~network.is_bias


class NoSlope(nn.Backpropagation):
    def backpropagate(self, network, error):
        for layer in reversed(network.layers):
            layer.sensibility = error
            error = layer.error_below()


class Leaks(nn.Backpropagation):
    steps = 0

    def step(self, gradient):
        self.steps += 1
        return super().step(gradient) / self.steps**0.1


class Unseeded(nn.Backpropagation):
    def step(self, gradient):
        return super().step(gradient) * np.random.default_rng().uniform(0.5, 1)


class ForgetsOnResume(Leaks):
    def prepare(self):
        self.steps = 0


class ForgetsOnPickling(Leaks):
    def reset(self, network):
        self.steps = 0

    def __getstate__(self):
        return {**super().__getstate__(), "steps": 0}


class SkipsItsParentsReset(nn.Adam):
    def reset(self, network):
        pass

    def step(self, gradient):
        return super().step(gradient)


class WrongLoss(nn.MeanSquaredError):
    def derivative(self, output, target):
        return output - target


@pytest.mark.parametrize(
    "trainer, start",
    [
        (UphillDirection(), "direction: it goes uphill"),
        (UphillStep(), "step: it goes uphill"),
        (UphillSolve(), "solve: it goes uphill"),
        (NeverAssigns(), "update_weights: the loss does not fall"),
        (MovesInSolve(), "solve: it moves the weights"),
        (Misspelt(), "directon: it is never called. Is it meant to be direction?"),
        (KeepsItsFirstGradient(), "reset: state leaks from one train into the next"),
        (NoBiasColumns(), "build_jacobian: The Jacobian is wrong for 9 of 35"),
        (NoSlope(), "backpropagate: The gradient is wrong"),
        (Leaks(), "reset: state leaks from one train into the next"),
        (Unseeded(), "reset: state leaks, or random numbers have no seed"),
        (ForgetsOnResume(), "prepare: resuming changes the run"),
        (ForgetsOnPickling(), "pickling changes the run"),
        (SkipsItsParentsReset(), "step: it raised AttributeError"),
        (nn.Adam(loss=WrongLoss()), "loss: "),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_planted_mistake_is_named(trainer, start):
    report = nn.check_trainer(trainer)
    assert not report and report.problems[0].startswith(start) and start in str(report)


@pytest.mark.parametrize("name", TRAINERS)
@pytest.mark.parametrize("loss", ["mse", "cross_entropy"])
def test_every_built_in_trainer_passes(name, loss):
    assert nn.check_trainer(TRAINERS[name](loss=loss)).problems == []


def test_a_sound_class_made_in_a_function_passes_and_is_left_alone():
    class Local(nn.Momentum):
        def step(self, gradient):
            return super().step(np.clip(gradient, -1, 1))

    trainer = Local(learning_rate=lambda epoch: 0.1 / epoch, goal=99, max_epochs=1)
    assert str(nn.check_trainer(trainer)) == "Local passes every check."
    assert (trainer.goal, trainer.max_epochs, trainer.last_trained) == (99, 1, None)


def test_check_gradient_tests_a_trainers_own_backward_pass():
    _, inputs, targets = random_case(0)
    case = nn.Network([inputs.shape[1], 3, targets.shape[1]], seed=0), inputs, targets
    assert nn.check_gradient(*case, trainer=nn.Adam(loss="huber", weight_decay=0.1))
    assert not nn.check_gradient(*case, trainer=NoSlope())
    with pytest.raises(ValueError, match="its own loss"):
        nn.check_gradient(*case, "mae", trainer=nn.Adam())

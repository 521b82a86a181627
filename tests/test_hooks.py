"""What a paper's idea needs of the library."""

import numpy as np
import pytest
from helpers import linear_case, trained
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn
from neuralobj import plots

SINE = nn.noisy_sine(30)
ROWS = SINE.inputs, SINE.targets


def test_epoch_counts_from_one_and_on_through_a_resume():
    class Counting(nn.Rprop):
        def step(self, gradient):
            self.record(epoch=self.epoch, finished=self.history.epochs)
            return super().step(gradient)

    trainer, case = Counting(max_epochs=2), linear_case()[:3]
    histories = [trainer.train(*case, resume=resume) for resume in (False, True, False)]
    assert [h["epoch"][1:].tolist() for h in histories] == [[1, 2], [3, 4], [1, 2]]
    assert histories[1]["finished"][1:].tolist() == [0, 1]


@pytest.mark.parametrize("kind", [nn.Backpropagation, nn.GradientDescent])
def test_a_schedule_sets_each_epochs_rate(kind):
    network, inputs, targets, design = linear_case()
    rates, expected = [0.01, 0, 0.03], network.weights.copy()
    for rate in rates:
        expected -= rate * 2 * design.T @ (design @ expected - targets) / 40
    whole = {"batch_size": None} if kind is nn.Backpropagation else {}
    trainer = kind(learning_rate=lambda epoch: rates[epoch - 1], max_epochs=3, **whole)
    assert trainer.train(network, inputs, targets)["learning_rate"][1:].tolist() == rates
    assert_allclose(network.weights, expected)
    assert callable(trainer.learning_rate)


def test_a_step_that_also_assigns_weights_is_still_taken():
    class Shrinking(nn.Backpropagation):
        def step(self, gradient):
            self.objective.network.weights = self.objective.network.weights / 2
            return np.ones_like(gradient)

    case = linear_case()[:3]
    assert_allclose(
        trained(Shrinking(batch_size=None, max_epochs=1), *case), case[0].weights / 2 + 1
    )


def test_a_bad_schedule_is_named():
    with pytest.raises(ValueError, match=r"learning_rate\(2\) must be"):
        nn.Adam(learning_rate=lambda epoch: 1.5 - epoch).train(*linear_case()[:3])


def test_under_compare_a_callback_is_honoured_or_refused():
    class Stopping(nn.Adam):
        def callbacks(self, network, history):
            self.max_epochs = 3

    outside = nn.Adam(callbacks=lambda *_: setattr(outside, "learning_rate", 0.5))
    own, refused = nn.compare([Stopping(), outside], [1, 3, 1], *ROWS, seeds=1).results
    assert own.history.epochs == 3
    assert "a copy is being trained" in refused.error and outside.learning_rate == 0.01


@pytest.mark.parametrize("n_rows, n_inputs", [(40, 4), (10, 60)])
@pytest.mark.parametrize("decay", [0, 0.3])
def test_the_systems_parts(n_rows, n_inputs, decay):
    network, inputs, targets, design = linear_case(n_rows, n_inputs)
    trainer = nn.LevenbergMarquardt(weight_decay=decay)
    objective = trainer.objective_for(network, inputs, targets)
    system, side = trainer.build_system(objective), np.cos(np.arange(n_inputs + 1))
    assert_allclose(system.jacobian, design)
    assert_allclose(system.errors, design @ network.weights - targets)
    assert_allclose(objective.errors(side), design @ side - targets)
    assert_allclose(system.gradient, objective.gradient() * objective.divisor / 2)
    for damping in (0.7, 1.5 + side):
        matrix = system.curvature + damping * np.eye(n_inputs + 1)
        assert_allclose(matrix @ system.solve(damping, side), side)
        assert_allclose(matrix @ system.solve(damping), -system.gradient)


def test_the_systems_parts_agree_under_scaled_targets_and_row_weights():
    network, rows, weights = nn.Network([1, 3, 1], seed=0), (ROWS[0], 900 * ROWS[1]), range(30)
    trainer = nn.LevenbergMarquardt(max_epochs=1)
    trainer.train(network, *rows)
    objective = trainer.objective_for(network, *rows, weights)
    system = trainer.build_system(objective)
    assert_allclose(system.jacobian.T @ system.errors, system.gradient)
    assert_allclose(objective.errors(), system.errors)
    assert system.errors @ system.errors / objective.divisor == pytest.approx(objective.value())


def test_chosen_rows_feed_the_epoch_and_judge_it():
    class Odd(nn.LevenbergMarquardt):
        def choose_rows(self, n_rows):
            return np.arange(1, n_rows, 2)

    class JudgedOnEven(Odd):
        def judge(self, system):
            return self.objective.on_rows(slice(0, None, 2))

    network, inputs, targets, _ = linear_case()
    half = trained(nn.LevenbergMarquardt(max_epochs=2), network, inputs[1::2], targets[1::2])
    assert_allclose(trained(Odd(max_epochs=2), network, inputs, targets), half)
    assert Odd(max_epochs=2).train(network.copy(), inputs, targets).evaluations.jacobian == 1
    targets[::2] = network.predict(inputs[::2])[:, 0]  # which any step must make worse
    assert JudgedOnEven().train(network, inputs, targets).epochs == 0


@pytest.mark.parametrize("places", [[], [99], [0.5]])
def test_impossible_rows_are_refused(places):
    with pytest.raises(ValueError, match="rows"):
        nn.Trainer().objective_for(*linear_case()[:3]).on_rows(places)


def test_a_loop_of_ones_own_keeps_frozen_weights_and_stops_for_any_reason():
    class Own(nn.Trainer):
        def train(self, network, inputs, targets, **options):
            with nn.Run(self, network, inputs, targets, **options) as run:
                for epoch in run.epochs():
                    network.weights += 1
                    if epoch == 3:
                        raise nn.Stop("it was tired")
            return run.history

    network, *rows, _ = linear_case()
    expected = network.weights + [2, 2, 2, 2, 0]
    history = Own().train(network, *rows, frozen=network.is_bias)
    assert "after 2 epochs because it was tired." in str(history)
    assert_allclose(network.weights, expected)


@pytest.mark.parametrize(
    "parent, hook",
    [
        (nn.GradientDescent, "step"),
        (nn.Newton, "solve"),
        (nn.LevenbergMarquardt, "direction"),
        (nn.Adam, "build_jacobian"),
        (nn.ScaledConjugateGradient, "restart"),
    ],
)
def test_another_familys_hook_is_refused(parent, hook):
    with pytest.raises(TypeError, match=f"{hook} would never be called"):
        type("Mine", (parent,), {hook: lambda self, *_: None})
    trainer = parent()
    setattr(trainer, hook, lambda *_: None)
    with pytest.raises(TypeError, match=f"{hook} would never be called"):
        trainer.train(*linear_case()[:3])


def test_unless_the_subclass_calls_it():
    class Mine(nn.GradientDescent):
        def direction(self, gradient):
            return self.step(gradient)

        def step(self, gradient):
            return -2 * gradient

    case = linear_case()[:3]
    expected = trained(nn.GradientDescent(learning_rate=0.02, max_epochs=2), *case)
    assert_allclose(trained(Mine(learning_rate=0.01, max_epochs=2), *case), expected)


def test_compare_reports_the_weights_that_were_kept():
    network, held_out = nn.Network([1, 20, 1], seed=0), (SINE.test_inputs, SINE.test_targets)
    history = nn.LevenbergMarquardt().train(network, *ROWS, validation=held_out)
    results = nn.compare([nn.LevenbergMarquardt()], [1, 20, 1], *ROWS, seeds=1, validation=held_out)
    kept = nn.rmse(network.predict(ROWS[0]), ROWS[1]) ** 2
    assert results.summary()["LevenbergMarquardt"]["loss"] == pytest.approx(kept)
    assert kept > 1.1 * history.loss[-1]


def test_compare_counts_extra_passes_and_shows_remarks():
    class Curious(nn.Rprop):
        def step(self, gradient):
            self.objective.network.predict(ROWS[0])
            self.objective.network.forward(ROWS[0][:15])
            self.objective.value(-self.objective.network.weights)
            return super().step(gradient)

    class Uphill(nn.GradientDescent):
        def direction(self, gradient):
            return gradient

    trainers = [kind(max_epochs=4) for kind in (nn.Rprop, Curious, Uphill)]
    results = nn.compare(trainers, [1, 3, 1], *ROWS, seeds=1)
    assert [results.summary()[name]["evaluations"] for name in ("Rprop", "Curious")] == [5, 15]
    assert "Uphill: Where its direction did not lead downhill" in str(results)
    for against, expected in [("epochs", [0, 1, 2, 3, 4]), ("passes", [1, 4.5, 8, 11.5, 15])]:
        ax = plots.plot_race(results, Figure().subplots(), against)
        assert_array_equal(ax.lines[1].get_xdata(), expected)


def test_trainers_of_one_class_are_named_by_what_differs():
    def warm(epoch):
        return 0.01

    rates = [nn.Adam(learning_rate=rate, beta1=0.5) for rate in (0.1, warm)]
    results = nn.compare([*rates, nn.Rprop(), nn.Rprop()], [1, 1], *ROWS, goal=9, seeds=1)
    names = ["Adam(learning_rate=0.1)", "Adam(learning_rate=warm)", "Rprop 1", "Rprop 2"]
    assert list(results.summary()) == names

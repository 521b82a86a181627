"""Defaults, limits and counts are those that the manual states."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import HIDDEN, linear_case
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.scaling import moments

REFERENCE = (Path(__file__).parent.parent / "docs" / "reference.md").read_text("utf-8")
ROWS = re.findall(r"^\| `([A-Z]\w+)` \| (.*=.*) \|$", REFERENCE, re.M)


@pytest.mark.parametrize("name, text", ROWS, ids=[name for name, _ in ROWS])
def test_each_trainers_own_defaults(name, text):
    kind = getattr(nn, name)
    for setting, value in re.findall(r"`(\w+)=([^`]+)`", text):
        assert getattr(kind(), setting) == getattr(kind(**{setting: eval(value)}), setting)


def test_the_shared_defaults():
    rows = re.findall(r"^\| `(\w+)` \| (\d+|None|False|\(\)) \|", REFERENCE, re.M)
    assert len(rows) == 9 and len(ROWS) >= 10
    assert {name: getattr(nn.Adam(), name) for name, _ in rows} == {n: eval(v) for n, v in rows}


@pytest.mark.parametrize(
    "kind, sizes, n_rows, numbers",
    [
        (nn.LevenbergMarquardt, [4, 1], 40, 3 * 5**2),
        (nn.LevenbergMarquardt, [60, 2], 10, 2 * 20 * 122 + 4 * 20**2),
        (nn.QuasiNewton, [4, 1], 40, 3 * 5**2),
        (nn.Newton, [4, 2, 1], 40, 5 * 13**2 + 32 * 13 * 3),
    ],
)
def test_the_memory_limit_is_exact(kind, sizes, n_rows, numbers):
    rows = linear_case(n_rows, sizes[0])[1], np.ones((n_rows, sizes[-1]))
    kind(max_memory=8 * numbers, max_epochs=1).train(nn.Network(sizes, seed=0), *rows)
    with pytest.raises(MemoryError, match=f"{8 * numbers / 1e9:.3g} GB"):
        kind(max_memory=8 * numbers - 1, max_epochs=1).train(nn.Network(sizes, seed=0), *rows)


@pytest.mark.parametrize(
    "trainer, expected",
    [
        (nn.LevenbergMarquardt(), {"gradient": 3, "jacobian": 2}),
        (nn.Backpropagation(learning_rate=0.001), {"gradient": 5}),
        (nn.Rprop(), {"gradient": 3}),
        (nn.Newton(learning_rate=0.5), {"gradient": 3, "hessian": 2}),
        (nn.ScaledConjugateGradient(), {"gradient": 5}),
        (nn.BayesianRegularization(loss="huber"), {"gradient": 3, "jacobian": 2, "loss": 2}),
    ],
)
def test_the_passes_of_two_epochs(trainer, expected):
    trainer.max_epochs = 2
    history = trainer.train(*linear_case()[:3])
    assert history.evaluations == type(history.evaluations)(**expected)
    assert history.passes[-1] == sum(expected.values())


def test_the_noise_is_in_the_units_of_target_scale():
    noises = [
        nn.BayesianRegularization(max_epochs=3).train(*linear_case()[:3], **options)["noise"][-1]
        for options in ({}, {"target_scale": [7]})
    ]
    assert noises[1] == pytest.approx(7 * noises[0])


def test_a_fixed_rate_goes_uphill_until_the_loss_is_1e8_times_its_start():
    network = nn.Network([1, 1])
    network.weights = [0, 1]  # the bias is multiplied by 1 − 2 × 2 in each epoch
    history = nn.GradientDescent(learning_rate=2).train(network, [0], [0])
    assert history.stop_reason is nn.StopReason.DIVERGED
    assert_allclose(history.loss, 9.0 ** np.arange(9))


def test_how_the_model_prints():
    network = nn.Network([9, 2, 1], initializer=lambda i, n, *_: np.full((n, i + 1), 0.5))
    first, last = (layer.neurons[0] for layer in network.layers)
    assert repr(last) == "Neuron(weights=[0.5, 0.5], bias=0.5, Linear())"
    assert repr(first) == f"Neuron(weights=[{'0.5, ' * 8}...], bias=0.5, Tanh())"


def test_moments_of_a_column_that_starts_with_zeros():
    mean, deviation = moments([(np.zeros((2, 1)), None), (np.full((2, 1), 6.0), None)])
    assert_allclose([mean, deviation], [[3], [3]])


def test_the_spread_initialiser():
    hidden, output = nn.Network([3, 80, 1], seed=0).layers
    steepness = (0.3 + 3.3 / 3) * 4 ** (1 / 6)
    assert_allclose(np.linalg.norm(hidden.weights[:, :-1], axis=1), steepness)
    places = hidden.weights[:, -1] * np.sign(hidden.weights[:, 0]) / steepness
    assert_allclose(places, np.linspace(-1.5, 1.5, 161)[1::2])
    assert 0.045 < output.weights.max() < 0.05 and -0.05 < output.weights.min() < -0.045


@pytest.mark.parametrize("name", [*HIDDEN, "softmax"])
def test_an_activations_bounds_are_its_range(name):
    activation = nn.Network([1, 2], output_activation=name).layers[0].activation
    grid = np.r_[-1e9, np.linspace(-9, 9, 1801), 1e9]
    values = activation.value(np.column_stack([grid, 0 * grid]))[:, 0]
    assert_allclose(
        np.clip(activation.bounds, -9, 9), np.clip([min(values), max(values)], -9, 9), atol=1e-3
    )


def test_the_settings_of_activations_and_line_searches():
    assert nn.LeakyReLU().value(np.array([-100.0])) == -1 and nn.Huber().threshold == 1
    assert (nn.FixedRate().rate, nn.GoldenSection().tolerance) == (0.05, 0.01)
    assert (nn.StrongWolfe().flatness, nn.StrongWolfe().sufficiency) == (0.9, 1e-4)


@pytest.mark.parametrize("kind", [nn.LevenbergMarquardt, nn.ScaledConjugateGradient])
def test_a_bowl_needs_no_rejected_step_and_no_other_pass(kind):
    history = kind(max_epochs=2).train(*linear_case()[:3])
    assert history.rejected_steps.tolist() == [0, 0, 0]


def test_lms_own_passes_do_not_hide_a_subclasss():
    class Curious(nn.LevenbergMarquardt):
        def solve(self, system, damping):
            self.objective.network.predict(self.objective.rows.inputs)
            return super().solve(system, damping)

    assert Curious(max_epochs=2).train(*linear_case()[:3]).evaluations.other == 2


def test_gauss_newton_stops_on_a_matrix_that_is_singular_but_for_rounding():
    x = np.linspace(0.1, 1, 20)
    network, inputs = nn.Network([3, 1], scale=False, seed=0), np.c_[x, x**2, x / 3 + x**2 / 7]
    history = nn.LevenbergMarquardt(damping=0).train(network, inputs, x)
    assert (history.stop_reason, history.epochs) == (nn.StopReason.SINGULAR, 0)


@pytest.mark.parametrize("targets, row", [([1, 0.5, -2], 2), ([0, 3, 1], 1)])
def test_a_target_out_of_range_is_named(targets, row):
    network = nn.Network([1, 1], output_activation="logistic")
    with pytest.raises(ValueError, match=f"row {row} holds"):
        nn.LBFGS(loss="binary_cross_entropy").train(network, [1, 2, 3], targets)


def test_starting_neurons_face_either_way():
    for name in ("spread", "nguyen_widrow"):
        signs = np.sign(nn.Network([1, 200, 1], initializer=name, seed=0).layers[0].weights[:, 0])
        assert abs(signs.mean()) < 0.2


def test_a_constant_column_keeps_its_units():
    assert nn.StandardScaler.fit([[5, 0], [5, 4]]).scale.tolist() == [1, 2]


def test_a_formulas_weights_are_as_large_as_their_starts_or_else_one():
    assert nn.Formula(lambda x, w: w[0] * x, [-3, 0]).typical_sizes.tolist() == [3, 1]


def test_the_seconds_are_those_of_the_call(monkeypatch):
    clock = [100.0]
    monkeypatch.setattr("time.perf_counter", lambda: clock[0])
    trainer = nn.Adam(max_epochs=2, callbacks=lambda *_: clock.insert(0, clock[0] + 3))
    assert trainer.train(*linear_case()[:3]).seconds.tolist() == [0, 0, 3]


def test_the_bar_counts_epochs(monkeypatch):
    steps = []
    monkeypatch.setattr("neuralobj.runs.run.Progress.advance", lambda _, n, loss: steps.append(n))
    nn.Adam(max_epochs=3).train(*linear_case()[:3])
    assert steps == [0, 1, 1, 1]


def test_reset_sees_the_first_epochs_rate():
    class Watched(nn.Backpropagation):
        def reset(self, network):
            self.first = self.learning_rate

    trainer = Watched(learning_rate=lambda epoch: epoch / 1000, max_epochs=1)
    assert trainer.epoch == 0
    trainer.train(*linear_case()[:3])
    assert trainer.first == 0.001


def test_gauss_newton_says_when_it_overshoots():
    network = nn.Formula(lambda x, w: np.arctan(w[0]) + 0 * x, [2.0])
    history = nn.LevenbergMarquardt(damping=0).train(network, [0], [0])
    assert history.stop_reason is nn.StopReason.OVERSHOT


@pytest.mark.parametrize(
    "kind, flatness, is_step",
    [(nn.ConjugateGradient, 0.1, False), (nn.QuasiNewton, 0.5, True), (nn.Newton, 0.9, True)],
)
def test_each_trainers_line_search(kind, flatness, is_step):
    search = kind().chosen_search()
    assert search.flatness == flatness
    kind(line_search=search, max_epochs=2).train(*linear_case()[:3])
    assert (search.trials[1].distance == 1) == is_step


def test_scaled_conjugate_gradient_restarts_after_a_step_for_each_weight(monkeypatch):
    trainer, mixed_in = nn.ScaledConjugateGradient(max_epochs=6), []
    monkeypatch.setattr(
        "neuralobj.trainers.scaled_conjugate_gradient.polak_ribiere",
        lambda *_: mixed_in.append(trainer.epoch) or 0,
    )
    trainer.train(*linear_case(n_inputs=2)[:3])
    assert mixed_in == [2, 3, 5, 6]

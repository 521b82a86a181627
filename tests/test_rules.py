"""Each rule, pinned by numbers worked by hand or from theory."""

import numpy as np
import pytest
from helpers import linear_case, trained
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.trainers import conjugate_gradient, quasi_newton
from neuralobj.trainers.descent.secant import Secants, first_direction

SINE = nn.noisy_sine(20)


def steps(trainer, *gradients):
    trainer.reset(nn.Network([1, 1]))
    return [trainer.step(np.array([gradient, 0.0]))[0] for gradient in gradients]


def test_nesterov_looks_ahead():
    # pushes −1, −1; velocities −1, −1.75; steps 0.75 × velocity + push
    trainer = nn.Momentum(learning_rate=1, momentum=0.75, nesterov=True)
    assert_allclose(steps(trainer, 4, 4), [-1.75, -2.3125])


def test_adams_second_step():
    # m = 1, 2.5 and v = 1, 4.75; corrected by 1 − 0.5² and 1 − 0.75²
    trainer = nn.Adam(learning_rate=0.1, beta1=0.5, beta2=0.75, epsilon=1)
    second = -0.1 * (2.5 / 0.75) / (np.sqrt(4.75 / 0.4375) + 1)
    assert_allclose(steps(trainer, 2, 4), [-0.2 / 3, second])


def test_rprop_grows_rests_and_shrinks():
    trainer = nn.Rprop(first_step=1, max_step=1.3)
    assert_allclose(steps(trainer, 5, 0.1, 9, -2, -2, -2), [-1, -1.2, -1.3, 0, 0.65, 0.78])


@pytest.mark.parametrize(
    "gain, failures, factor",
    [(1e-9, 0, 2), (0.25, 0, 1.125), (0.5, 0, 1), (0.75, 0, 0.875), (1, 0, 1 / 3), (9, 0, 1 / 3)]
    + [(0, 1, 2), (0, 2, 4), (0, 3, 8)],
)
def test_the_gain_ratio_rule(gain, failures, factor):
    assert nn.GainRatioRule()(6, gain, failures) == pytest.approx(6 * factor)


@pytest.mark.parametrize("n_rows, n_inputs", [(40, 4), (10, 60)])
@pytest.mark.parametrize("decay", [0, 0.3])
def test_on_a_linear_network_the_predicted_fall_comes_true(n_rows, n_inputs, decay):
    network, inputs, targets, design = linear_case(n_rows, n_inputs)
    trainer = nn.LevenbergMarquardt(weight_decay=decay, max_epochs=3)
    objective = trainer.objective_for(network, inputs, targets)
    system, delta = trainer.build_system(objective), np.cos(np.arange(n_inputs + 1))
    fall = objective.value() - objective.value(network.weights + delta)
    assert system.predicted_fall(delta) == pytest.approx(fall)

    curvature = design.T @ design + np.diag(decay * n_rows * ~network.is_bias)
    assert_allclose(system.curvature, curvature, atol=1e-10)
    first = 0.1 * curvature.diagonal().mean()  # and the gain is 1, so each is a third of the last
    assert_allclose(trainer.train(network, inputs, targets).damping[1:], first / [1, 3, 9])


def test_the_rule_hears_the_gain_and_the_failures():
    # One tanh weight from 2 towards 0. J = 1 − tanh²(2), and the step is −J e / (J² + μ).
    heard = []

    def rule(damping, gain, failures):
        heard.append((damping, gain, failures))
        return 3 * damping

    network = nn.Network([1, 1], output_activation="tanh")
    network.weights = [2, 0]
    trainer = nn.LevenbergMarquardt(damping=0.003, damping_rule=rule, max_epochs=1)
    trainer.train(network, [1], [0], frozen=network.is_bias)
    e, slope = np.tanh(2), 1 - np.tanh(2) ** 2
    delta = -slope * e / (slope**2 + 0.027)
    gain = (e**2 - np.tanh(2 + delta) ** 2) / (e**2 - (e + slope * delta) ** 2)
    assert_allclose(heard, [(0.003, 0, 1), (0.009, 0, 2), (0.027, gain, 0)])


def test_a_rule_gives_its_own_first_damping_and_the_limits_hold():
    class Own(nn.GainRatioRule):
        def first(self, system):
            return 81

    case = linear_case()[:3]
    history = nn.LevenbergMarquardt(damping_rule=Own(), min_damping=5, max_epochs=5).train(*case)
    assert_allclose(history.damping[1:], [81, 27, 9, 5, 5])
    history = nn.LevenbergMarquardt(damping_rule=Own(), max_damping=2, max_epochs=1).train(*case)
    assert history.damping[1] == 2
    with pytest.raises(ValueError, match="min_damping <= damping"):
        nn.LevenbergMarquardt(damping=1, min_damping=2).train(*case)


def test_the_conjugacy_rules():
    new, old = np.array([3.0, 1]), np.array([1.0, 1])
    assert conjugate_gradient.fletcher_reeves(new, old) == 5
    assert conjugate_gradient.polak_ribiere(new, old) == 3
    assert conjugate_gradient.polak_ribiere(old, new) == 0  # −0.2, which restarts
    for name in ("fletcher_reeves", "polak_ribiere"):
        assert nn.ConjugateGradient(rule=name).rule is getattr(conjugate_gradient, name)


@pytest.mark.parametrize("restart_every, third", [(None, [-1, 0]), (3, [-5, -1])])
def test_conjugate_gradient_restarts(restart_every, third):
    trainer = nn.ConjugateGradient(rule=lambda *_: 2.0, restart_every=restart_every)
    trainer.reset(None)
    directions = [trainer.direction(np.array(g)) for g in ([1.0, 0], [0, 0.5], [1.0, 0])]
    assert_allclose(directions, [[-1, 0], [-2, -0.5], third])


def test_scaled_conjugate_gradient_is_conjugate():
    network, inputs, targets, design = linear_case()
    trainer = nn.ScaledConjugateGradient(damping=1e-12, max_epochs=5, keep_weights=True)
    moves = np.diff(trainer.train(network, inputs, targets).weights, axis=0)
    overlaps = moves @ design.T @ design @ moves.T
    sizes = np.sqrt(overlaps.diagonal())
    assert_allclose(overlaps / np.outer(sizes, sizes), np.eye(5), atol=1e-4)
    assert_allclose(network.weights, np.linalg.lstsq(design, targets, rcond=None)[0], atol=1e-6)


@pytest.mark.parametrize("start", [0.3, 0.45, 0.46, 0.47, 0.48, 0.5, 0.53, 0.6, 0.7, 0.9, 1.5])
@pytest.mark.parametrize("first", [1e-4, 0.05, 0.2])
def test_scaled_conjugate_gradient_follows_moller_on_one_weight(start, first):
    def f(w):
        return np.tanh(w) ** 2

    w, damping, expected, rejected = start, first, [], [0]
    for _ in range(2):
        t = np.tanh(w)
        slope, bend = 2 * t * (1 - t**2), 2 * (1 - t**2) * (1 - 3 * t**2)
        damping = max(damping, -2 * bend)
        rejected.append(0)
        while f(w - slope / (bend + damping)) >= f(w):
            damping = 4 * damping + max(bend, 0)
            rejected[-1] += 1
        expected.append(damping)
        step = -slope / (bend + damping)
        gain, w = (f(w) - f(w + step)) / (-slope * step / 2), w + step
        damping = damping / 4 if gain > 0.75 else damping
        damping += (bend + damping) * (1 - gain) if gain < 0.25 else 0

    network = nn.Network([1, 1], output_activation="tanh")
    network.weights = [start, 0]
    trainer = nn.ScaledConjugateGradient(max_epochs=2, probe=1e-8, damping=first)
    history = trainer.train(network, [1], [0], frozen=network.is_bias)
    assert_allclose([*history.damping[1:], network.weights[0]], [*expected, w], rtol=1e-4)
    assert history.rejected_steps.tolist() == rejected


@pytest.mark.parametrize(
    "name, expected",
    [("dfp", [[0.7, -0.4], [-0.4, 0.8]]), ("bfgs", [[0.75, -0.5], [-0.5, 1]])],
)
def test_the_quasi_newton_updates(name, expected):
    rule = nn.QuasiNewton(rule=name).rule
    assert_allclose(rule(np.eye(2), np.array([1.0, 0]), np.array([2.0, 1])), expected)


def directions_along_a_path(parent, **settings):
    seen = []

    class Watched(parent):
        def direction(self, gradient):
            weights = self.objective.network.weights
            seen.append((weights, gradient.copy(), super().direction(gradient)))
            return seen[-1][2]

    Watched(max_epochs=6, **settings).train(
        nn.Network([1, 2, 1], seed=0), SINE.inputs, SINE.targets
    )
    weights, gradients, directions = map(np.array, zip(*seen, strict=True))
    return np.diff(weights, axis=0), np.diff(gradients, axis=0), gradients[-1], directions[-1]


@pytest.mark.parametrize("name", ["dfp", "bfgs"])
def test_quasi_newton_applies_its_rule_from_the_identity(name):
    moves, changes, gradient, direction = directions_along_a_path(nn.QuasiNewton, rule=name)
    inverse = np.eye(7)
    for pair in zip(moves, changes, strict=True):
        inverse = getattr(quasi_newton, name)(inverse, *pair)
    assert_allclose(direction, -inverse @ gradient)


def test_lbfgs_is_bfgs_on_its_last_pairs():
    moves, changes, gradient, direction = directions_along_a_path(nn.LBFGS, memory=3)
    inverse = np.eye(7) * (moves[-1] @ changes[-1]) / (changes[-1] @ changes[-1])
    for pair in zip(moves[-3:], changes[-3:], strict=True):
        inverse = quasi_newton.bfgs(inverse, *pair)
    assert_allclose(direction, -inverse @ gradient)


def test_a_pair_that_curves_downwards_is_dropped():
    secants = Secants()
    pairs = [secants.observe(np.array([w]), np.array([g])) for w, g in [(0, 1.0), (1, 0.5), (3, 2)]]
    assert pairs[:2] == [None, None] and np.ravel(pairs[2]).tolist() == [2, 1.5]
    assert_allclose(first_direction(np.array([3.0, 4])), [-0.6, -0.8])
    assert_allclose(first_direction(np.array([0.3, 0.4])), [-0.3, -0.4])


def test_newton_turns_downward_curves_upwards():
    network, rows = nn.Network([1, 2, 1], seed=0, scale=False), (SINE.inputs, SINE.targets)
    curvatures, axes = np.linalg.eigh(nn.hessian(network, *rows))
    gradient = nn.Newton().objective_for(network, *rows).gradient()
    repaired = axes * (np.abs(curvatures) + np.linalg.norm(gradient) / 10) @ axes.T
    step = trained(nn.Newton(learning_rate=1, max_epochs=1), network, *rows) - network.weights
    assert curvatures[0] < 0
    assert_allclose(repaired @ step, -gradient)


def test_bayesian_regularisation_follows_mackay():
    network, inputs, targets, design = linear_case()
    trainer = nn.BayesianRegularization(
        first_decay=0.5, caution=2, damping=0, max_epochs=2, estimate_every=2
    )
    history = trainer.train(network, inputs, targets)
    eigenvalues, decay = np.linalg.eigvalsh(design.T @ design), 0.5
    gamma = np.sum(eigenvalues / (eigenvalues + decay))
    for epoch in (1, 2):
        weights = np.linalg.solve(design.T @ design + decay * np.eye(5), design.T @ targets)
        variance = np.sum((design @ weights - targets) ** 2) / (40 - gamma)
        decay = min(gamma * variance / (weights @ weights) * (1 + 2 * gamma / 40), 2 * decay)
        found = [history[name][epoch] for name in ("effective_weights", "noise", "alpha")]
        assert_allclose(found, [gamma, variance**0.5, decay / (2 * variance)])


def test_bayesian_decay_at_most_doubles_and_outlives_overridden_hooks():
    class Mine(nn.BayesianRegularization):
        def reset(self, network):
            pass

        def prepare(self):
            pass

    history = Mine(first_decay=1e-6, max_epochs=3).train(*linear_case()[:3])
    assert_allclose((history["alpha"] / history["beta"])[1:], [2e-6, 4e-6, 8e-6])
    weights = [
        trained(kind(first_decay=9, max_epochs=3), *linear_case()[:3])
        for kind in (Mine, nn.BayesianRegularization)
    ]
    assert_allclose(*weights)


@pytest.mark.parametrize(
    "loss, curvatures",
    [
        (nn.MeanAbsoluteError(), [2, 0.25]),
        (nn.Huber(2), [1, 0.5]),
        (nn.LogCosh(), np.tanh([0.5, 4]) / [0.5, 4]),
        (nn.Poisson(), [2 / 3, 0.2]),
        (nn.BinaryCrossEntropy(), 1 / (2 + 2 * np.cosh([1.5, 5]))),
    ],
)
def test_the_curvature_of_each_loss(loss, curvatures):
    assert_allclose(loss.curvature(np.array([1.5, 5]), np.ones(2)), curvatures)


@pytest.mark.parametrize(
    "loss, output", [("cross_entropy", "softmax"), ("binary_cross_entropy", "logistic")]
)
def test_without_a_hidden_layer_a_cross_entropys_system_is_its_hessian(loss, output):
    network = nn.Network([1, 3], output_activation=output, initializer="he", seed=0)
    rows, weights = (SINE.inputs, np.eye(3)[np.arange(20) % 3]), np.arange(20) % 4
    trainer = nn.LevenbergMarquardt(loss=loss)
    system = trainer.build_system(trainer.objective_for(network, *rows, weights))
    expected = nn.hessian(network, *rows, loss, row_weights=weights)
    assert_allclose(2 * system.curvature / system.objective.divisor, expected, atol=1e-12)

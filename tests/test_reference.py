"""Published worked examples: Hagan et al., Neural Network Design, and Mazur's step-by-step one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neuralobj as nn


class Square(nn.Activation):
    def value(self, net_input):
        return net_input**2

    def derivative(self, net_input, output):
        return 2 * net_input

    def second_derivative(self, net_input, output):
        return np.full_like(net_input, 2.0)


def hagan():
    network = nn.Network([1, 2, 1], activation="logistic")
    network.weights = [-0.27, -0.48, -0.41, -0.13, 0.09, -0.17, 0.48]
    return network, [1], [1 + np.sin(np.pi / 4)]


def problem_12_5():
    network = nn.Network([1, 1, 1], activation=Square())
    network.weights = [1, 0, 2, 1]
    return network, [1, 2], [1, 2]


def test_hagan_backpropagation_step():
    network, row, target = hagan()
    trainer = nn.Backpropagation(learning_rate=0.1, max_epochs=1)
    output = network.forward(row)
    trainer.backpropagate(network, 2 * (output - target))
    sensibilities = [neuron.sensibility for layer in network.layers for neuron in layer.neurons]
    assert_allclose(output, [0.446282028089], atol=1e-11)
    assert_allclose(sensibilities, [-0.049450932308, 0.099721990350, -2.521649506194], atol=1e-11)

    trainer.train(network, row, target)
    hidden = [-0.265054906769, -0.475054906769, -0.419972199035, -0.139972199035]
    last = [0.170899887480, -0.077155996500, 0.732164950619]
    assert_allclose(network.weights, hidden + last, atol=1e-11)


def test_mazur_step_with_frozen_biases():
    network = nn.Network([2, 2, 2], "logistic", "logistic")
    network.weights = [0.15, 0.2, 0.35, 0.25, 0.3, 0.35, 0.4, 0.45, 0.6, 0.5, 0.55, 0.6]
    trainer = nn.Backpropagation(learning_rate=0.5, max_epochs=1)
    history = trainer.train(network, [0.05, 0.1], [0.01, 0.99], frozen=network.is_bias)
    hidden = [0.149780716133, 0.199561432266, 0.35, 0.249751143632, 0.299502287265, 0.35]
    last = [0.358916479718, 0.408666186076, 0.6, 0.511301270239, 0.561370121108, 0.6]
    assert_allclose(network.weights, hidden + last, atol=1e-11)
    assert_allclose(history.loss, [0.298371108760, 0.291027773694], atol=1e-11)


@pytest.mark.parametrize("rows_at_once", [1, None])
def test_jacobian_and_damped_step(rows_at_once):
    network, inputs, targets = problem_12_5()
    trainer = nn.LevenbergMarquardt(damping=0.01, max_epochs=1, rows_at_once=rows_at_once)
    assert_allclose(trainer.build_jacobian(network, inputs), [[4, 4, 1, 1], [16, 8, 4, 1]])
    trainer.train(network, inputs, targets)
    delta = [-0.353134316922, -0.124247438011, -0.088283579231, -0.002450999639]
    assert_allclose(network.weights - [1, 0, 2, 1], delta, atol=1e-11)


def test_exact_hessian():
    expected = [[392, 208, 128, 20], [208, 116, 68, 12], [128, 68, 17, 5], [20, 12, 5, 2]]
    assert_allclose(nn.hessian(*problem_12_5()), expected)


def test_gauss_newton_stops_where_singular():
    network, inputs, targets = problem_12_5()
    history = nn.LevenbergMarquardt(damping=0).train(network, inputs, targets)
    assert history.stop_reason is nn.StopReason.SINGULAR
    assert network.weights.tolist() == [1, 0, 2, 1]


def test_newton_goes_downhill_where_indefinite_and_says_so():
    history = nn.Newton(max_epochs=1).train(*problem_12_5())
    assert history.loss[1] < history.loss[0]
    assert history["repaired"].tolist() == [0, 1]
    assert "not always positive definite" in str(history)


def test_explain_prints_the_same_numbers_and_changes_nothing(capsys):
    network, row, target = hagan()
    nn.explain(nn.Backpropagation(learning_rate=0.1), network, row, target)
    nn.explain(nn.LevenbergMarquardt(damping=0.01), *problem_12_5())
    words = capsys.readouterr().out.split()
    assert {"0.446282", "-0.0494509", "-2.52165", "0.732165", "-0.353134", "272"} <= set(words)
    assert network.weights[0] == -0.27


@pytest.mark.parametrize("trainer", [nn.Adam(), nn.Rprop(), nn.LevenbergMarquardt()])
def test_explain_abridges_a_large_network(trainer, capsys):
    data = nn.friedman(500)
    nn.explain(trainer, nn.Network([8, 40, 1], seed=0), data.inputs, data.targets)
    lines = capsys.readouterr().out.splitlines()
    assert 20 < len(lines) < 80 and max(map(len, lines)) < 130
    assert any("..." in line for line in lines)

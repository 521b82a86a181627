"""Bayesian regularisation with a decay for each input, and a noise for each target."""

import numpy as np
import pytest
from helpers import linear_case
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.trainers.least_squares.groups import squared_errors


def test_each_inputs_decay_goes_as_one_over_its_squared_weights():
    network, inputs, targets, design = linear_case()
    trainer = nn.BayesianRegularization(
        decay_per_input=True, first_decay=2, damping=0, max_epochs=1
    )
    trainer.train(network, inputs, targets)
    squares, decay = network.weights[:4] ** 2, trainer.decay
    factors = np.r_[squares.max() / squares, 1]
    assert_allclose(trainer.input_factors, factors[:4])

    history = trainer.train(network, inputs, targets, resume=True)
    matrix = design.T @ design + np.diag(decay * factors)
    weights = np.linalg.solve(matrix, design.T @ targets)
    gamma = np.trace(np.linalg.solve(matrix, design.T @ design))
    assert_allclose(network.weights, weights)
    assert history["alpha"][1] == pytest.approx(gamma / (2 * factors @ weights**2))


def test_useless_inputs_are_switched_off():
    problem, network = nn.friedman(300, n_inputs=15), nn.Network([15, 10, 1], "swish", seed=0)
    trainer = nn.BayesianRegularization(decay_per_input=True, max_epochs=60, caution=4)
    trainer.train(network, problem.inputs, problem.targets)
    assert np.flatnonzero(trainer.input_factors < 1e6).tolist() == [0, 1, 2, 3, 4]


def test_each_target_gets_its_own_noise_and_the_history_the_plain_loss():
    random = np.random.default_rng(0)
    inputs = random.uniform(-2, 2, (400, 1))
    targets = 50 * np.hstack([np.sin(2 * inputs), inputs**2]) + random.normal(
        0, [0.1, 20], (400, 2)
    )
    network = nn.Network([1, 10, 2], seed=0)
    trainer = nn.BayesianRegularization(noise_per_target=True, max_epochs=60)
    history = trainer.train(network, inputs, targets)
    assert_allclose([history["noise_0"][-1], history["noise_1"][-1]], [0.1, 20], rtol=0.1)
    assert history.loss[-1] == pytest.approx(nn.rmse(network.predict(inputs), targets) ** 2)


def test_a_step_weighs_each_target_by_one_over_its_squared_errors():
    _, inputs, first, design = linear_case()
    network, targets = nn.Network([4, 2], seed=0, scale=False), np.c_[first, 5 * first[::-1]]
    squares = np.sum((network.predict(inputs) - targets) ** 2, axis=0)
    trainer = nn.BayesianRegularization(
        noise_per_target=True, first_decay=2, damping=3, max_epochs=1
    )
    expected = []
    for start, target, factor in zip(
        network.layers[0].weights, targets.T, squares[0] / squares, strict=True
    ):
        matrix = factor * (design.T @ design + 3 * np.eye(5)) + 2 * np.eye(5)
        slope = factor * design.T @ (design @ start - target) + 2 * start
        expected.append(start - np.linalg.solve(matrix, slope))
    trainer.train(network, inputs, targets)
    assert_allclose(network.layers[0].weights, expected)


def test_shares_have_a_noise_and_classes_do_not():
    inputs, network = (
        np.linspace(-2, 2, 50),
        nn.Network([1, 2], output_activation="softmax", seed=0),
    )
    trainer = nn.BayesianRegularization(loss="cross_entropy", max_epochs=20)
    shares = 1 / (1 + np.exp(np.outer(inputs, [-1, 1])))
    assert trainer.train(network.copy(), inputs, shares)["noise"][-1] < 1e-4
    assert np.isnan(trainer.train(network.copy(), inputs, shares.round())["noise"][-1])
    trainer.noise_per_target = True
    with pytest.raises(ValueError, match="no noise level"):
        trainer.train(network, inputs, shares.round())


def test_both_settings_pass_check_trainer():
    assert nn.check_trainer(nn.BayesianRegularization(decay_per_input=True, noise_per_target=True))


def test_effective_weights_with_fewer_rows_than_weights():
    sine, network = nn.noisy_sine(12), nn.Network([1, 20, 1], seed=0, scale=False)
    jacobian = nn.LevenbergMarquardt().build_jacobian(network.copy(), sine.inputs)
    curvatures = np.linalg.eigvalsh(jacobian.T @ jacobian)
    trainer = nn.BayesianRegularization(first_decay=0.5, max_epochs=1)
    found = trainer.train(network, sine.inputs, sine.targets)["effective_weights"][1]
    assert found == pytest.approx(np.sum(curvatures / (curvatures + 0.5)))


def test_squared_errors_count_row_weights_and_stop_at_the_cap():
    network = nn.Network([1, 1])
    network.weights = [0, 0]
    objective = nn.Objective(network, [0, 0], [1, 5], row_weights=[3, 2])
    assert squared_errors(objective, most=9) == 3 * 1 + 2 * 9


def test_under_a_robust_loss_no_error_counts_beyond_five_times_the_noise():
    network, inputs, targets, design = linear_case(400)
    targets[0] += 1000
    history = nn.BayesianRegularization(loss="huber", max_epochs=12).train(network, inputs, targets)
    objective = nn.Objective(network, inputs, targets, "huber")
    total = squared_errors(objective, most=(5 * history["noise"][-2]) ** 2)
    assert history["noise"][-1] ** 2 == pytest.approx(
        total[0] / (400 - history["effective_weights"][-1])
    )


def test_classes_keep_a_beta_of_one():
    network = nn.Network([1, 1], output_activation="logistic", seed=0)
    trainer = nn.BayesianRegularization(loss="binary_cross_entropy", max_epochs=2)
    assert trainer.train(network, [0, 1, 2, 3], [0, 1, 0, 1])["beta"][-1] == 1


def test_a_noisy_target_has_a_wider_cap_on_its_errors():
    random = np.random.default_rng(0)
    inputs, noise = random.normal(size=400), random.normal(0, [0.01, 0.3], (400, 2))
    network = nn.Network([1, 2], seed=0, scale=False)
    trainer = nn.BayesianRegularization(loss="huber", noise_per_target=True, max_epochs=8)
    history = trainer.train(network, inputs, inputs[:, np.newaxis] + noise)
    assert history["noise_1"][-1] / history["noise_0"][-1] == pytest.approx(30, rel=0.1)


def test_one_noise_for_all_targets_gives_one_column():
    history = nn.BayesianRegularization(max_epochs=1).train(*linear_case()[:3])
    assert "noise" in history.columns and "noise_0" not in history.columns

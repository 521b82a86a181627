import tracemalloc

import numpy as np
import pytest
from helpers import OUTPUTS, linear_case, random_case, trained
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression

import neuralobj as nn
from neuralobj import BayesianRegularization, LevenbergMarquardt
from neuralobj.initializers import INITIALIZERS
from neuralobj.trainers.least_squares.posterior import inverse_root
from neuralobj.trainers.least_squares.wide_system import WideSystem


def filled(kind, trainer, network, inputs, targets, decay=None, **options):
    system = kind(trainer.objective_for(network, inputs, targets, **options), 1e9, None)
    trainer.rows_at_once = 2
    for rows in trainer.linearise(system.objective):
        system.add(*rows)
    system.decay[:] = system.decay if decay is None else decay
    system.finish()
    return system


def peak_megabytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_reaches_the_two_period_noise_floor_in_few_epochs():
    epochs = []
    for seed in range(10):
        sine, network = nn.noisy_sine(periods=2, seed=seed), nn.Network([1, 20, 1], seed=seed)
        history = LevenbergMarquardt(goal=sine.noise_floor).train(
            network, sine.inputs, sine.targets
        )
        assert history.stop_reason is nn.StopReason.GOAL
        epochs.append(history.epochs)
    assert np.median(epochs) <= 10


@pytest.mark.parametrize("loss", OUTPUTS)
@pytest.mark.parametrize("seed", range(6))
def test_block_size_changes_nothing_and_no_step_goes_uphill(loss, seed):
    network, *rows = random_case(seed, loss)
    settings = {"loss": loss, "weight_decay": 0.01}
    results = [
        trained(LevenbergMarquardt(rows_at_once=size, max_epochs=3, **settings), network, *rows)
        for size in (1, 5, None)
    ]
    assert_allclose(results[:2], [results[2]] * 2, atol=1e-8)

    trainer = LevenbergMarquardt(max_epochs=30, keep_weights=True, **settings)
    objective = trainer.objective_for(network, *rows)
    values = [objective.value(weights) for weights in trainer.train(network, *rows).weights]
    assert np.all(np.diff(values) < 0)


@pytest.mark.parametrize("loss", OUTPUTS)
@pytest.mark.parametrize("decay", [0, 0.02])
def test_both_forms_hold_the_true_gradient_and_take_the_same_step(loss, decay):
    for seed in range(4):
        case = random_case(seed, loss, n_rows=5)
        frozen = np.arange(case[0].n_weights) % 4 == 1 if seed % 2 else None
        trainer = LevenbergMarquardt(loss=loss, weight_decay=decay)
        tall, wide = (
            filled(kind, trainer, *case, row_weights=[1, 2, 0, 3, 0.5], frozen=frozen)
            for kind in (nn.System, WideSystem)
        )
        objective = tall.objective
        assert_allclose(2 * tall.gradient / objective.divisor, objective.gradient(), atol=1e-12)
        delta = tall.solve(0.1)
        assert_allclose(wide.solve(0.1), delta, atol=1e-9)
        assert wide.predicted_fall(delta) == pytest.approx(tall.predicted_fall(delta))


def test_large_damping_gives_a_small_step_down_the_gradient():
    network, *rows = random_case(1)
    trainer = LevenbergMarquardt(damping=1e7, max_epochs=1)
    objective = trainer.objective_for(network, *rows)
    step = trained(trainer, network, *rows) - network.weights
    assert_allclose(step * 1e7, -objective.gradient() * objective.divisor / 2, atol=1e-3)


def test_one_undamped_step_with_decay_is_ridge_regression():
    network, inputs, targets, design = linear_case()
    ridge = np.linalg.solve(design.T @ design + np.diag([20, 20, 20, 20, 0]), design.T @ targets)
    trainer = LevenbergMarquardt(damping=0, weight_decay=0.5, max_epochs=1)
    assert_allclose(trained(trainer, network, inputs, targets), ridge)


def test_the_classic_rule_and_the_rejected_steps_are_recorded():
    sine, trainer = (
        nn.noisy_sine(periods=2),
        LevenbergMarquardt(damping_rule="classic", max_epochs=9),
    )
    history = trainer.train(nn.Network([1, 20, 1], seed=0), sine.inputs, sine.targets)
    powers = np.cumsum(history.rejected_steps[1:]) - np.arange(9)
    assert history.rejected_steps.any()
    assert_allclose(history.damping[1:], 0.001 * 10.0**powers)
    assert history.evaluations.jacobian == 9


@pytest.mark.parametrize("failure", ["singular", "nan"])
def test_a_failed_solve_is_a_rejected_step(failure):
    class Fragile(LevenbergMarquardt):
        def solve(self, system, damping):
            if damping < 5 and failure == "singular":
                raise np.linalg.LinAlgError
            return system.solve(damping) * (np.nan if damping < 5 else 1)

    network, *rows, _ = linear_case()
    stuck = Fragile(damping_rule="classic", max_damping=1).train(network, *rows)
    assert (stuck.stop_reason, stuck.epochs) == (nn.StopReason.MAX_DAMPING, 0)
    history = Fragile(damping_rule="classic", max_epochs=1).train(network, *rows)
    assert history.rejected_steps[1] == 4


@pytest.mark.parametrize("n_classes", [2, 3])
def test_without_a_hidden_layer_it_is_logistic_regression(n_classes):
    random = np.random.default_rng(0)
    labels = np.arange(90) % n_classes
    inputs = random.normal(size=(90, 2)) + labels[:, None]
    loss, output, targets = "cross_entropy", "softmax", np.eye(3)[labels]
    if n_classes == 2:
        loss, output, targets = "binary_cross_entropy", "logistic", labels[:, None]
    network = nn.Network([2, targets.shape[1]], output_activation=output, seed=0, scale=False)
    LevenbergMarquardt(loss=loss, weight_decay=1 / 180, max_epochs=15).train(
        network, inputs, targets
    )
    theirs = LogisticRegression(tol=1e-12, max_iter=1000).fit(inputs, labels).predict_proba(inputs)
    assert_allclose(network.predict(inputs), theirs[:, -targets.shape[1] :], atol=1e-5)


def test_absolute_error_reaches_the_linear_programs_minimum():
    network, inputs, targets, design = linear_case()
    costs, eye = np.r_[np.zeros(5), np.ones(80) / 40], np.eye(40)
    bounds = [(None, None)] * 5 + [(0, None)] * 80
    best = linprog(costs, A_eq=np.hstack([design, eye, -eye]), b_eq=targets, bounds=bounds).fun
    history = LevenbergMarquardt(loss="mae").train(network, inputs, targets)
    assert history.loss[-1] == pytest.approx(best, rel=1e-4)


def test_a_saturated_wrong_output_is_not_mistaken_for_convergence():
    network = nn.Network([1, 1], output_activation="logistic")
    network.weights = [-900, 0]
    trainer = LevenbergMarquardt(loss="binary_cross_entropy", goal=0.01)
    history = trainer.train(network, [-1, 1], [0, 1])
    assert history.loss[0] == 900 and history.stop_reason is nn.StopReason.GOAL


def test_huber_ignores_an_outlier():
    inputs = np.linspace(-1, 1, 30)
    targets, network = np.r_[2 * inputs[:-1], 50], nn.Network([1, 1], seed=0, scale=False)
    assert trained(LevenbergMarquardt(), network, inputs, targets)[0] > 5
    robust = trained(LevenbergMarquardt(loss=nn.Huber(0.1)), network, inputs, targets)
    assert robust[0] == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("problem, hidden", [(nn.parity(7), 14), (nn.two_spirals(), 40)])
def test_hard_classification_problems(problem, hidden):
    network = nn.Network([problem.inputs.shape[1], hidden, 1], output_activation="logistic", seed=0)
    trainer = LevenbergMarquardt(loss="binary_cross_entropy", goal=0.003, max_epochs=3000)
    trainer.train(network, problem.inputs, problem.targets)
    assert np.array_equal(network.predict(problem.inputs).round(), problem.targets)


def test_a_loss_without_curvature_is_refused_and_not_replaced():
    class Quartic(nn.Loss):
        def value(self, output, target):
            return (output - target) ** 4

        def derivative(self, output, target):
            return 4 * (output - target) ** 3

    network, *rows, _ = linear_case()
    with pytest.raises(NotImplementedError, match="curvature"):
        LevenbergMarquardt(loss=Quartic()).train(network, *rows)
    assert nn.LBFGS(loss=Quartic()).train(network, *rows).loss[-1] < 0.1


def test_a_wide_network_trains_in_little_memory_and_through_a_subclass():
    class Counting(LevenbergMarquardt):
        solves = 0

        def solve(self, system, damping):
            self.solves += 1
            return super().solve(system, damping)

    inputs = np.random.default_rng(0).normal(size=(20, 957))
    network, trainer = nn.Network([957, 100, 1], seed=0), Counting(goal=1e-6, weight_decay=1e-9)
    assert peak_megabytes(lambda: trainer.train(network, inputs, inputs[:, 0])) < 100
    assert trainer.solves and nn.rmse(network.predict(inputs), inputs[:, 0]) <= 1e-3


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_memory_map_is_not_copied(tmp_path, dtype):
    data = np.memmap(tmp_path / "rows", dtype, "w+", shape=(1_000_000, 9))
    data[:] = np.random.default_rng(0).normal(size=(1000, 9)).repeat(1000, axis=0)
    network, trainer = nn.Network([8, 3, 1], seed=0), LevenbergMarquardt(max_epochs=1)
    assert peak_megabytes(lambda: trainer.train(network, data[:, :8], data[:, 8])) < 30


@pytest.mark.parametrize("n_rows, n_inputs", [(40, 4), (12, 20)])
def test_effective_weights_on_a_linear_network(n_rows, n_inputs):
    network, inputs, targets, design = linear_case(n_rows, n_inputs)
    history = BayesianRegularization(max_epochs=60).train(network, inputs, targets)
    alpha, beta = history["alpha"][-2], history["beta"][-2]  # those in force in the last epoch
    eigenvalues = np.linalg.eigvalsh(design.T @ design)
    gamma = np.sum(beta * eigenvalues / (beta * eigenvalues + alpha))
    assert history["effective_weights"][-1] == pytest.approx(gamma, rel=1e-4)


def test_alpha_and_beta_settle_where_the_evidence_is_highest():
    network, inputs, targets, design = linear_case()
    history = BayesianRegularization(max_epochs=60).train(network, inputs, targets)

    def evidence(alpha, beta):
        covariance = design @ design.T / (2 * alpha) + np.eye(40) / (2 * beta)
        return -np.linalg.slogdet(covariance)[1] - targets @ np.linalg.solve(covariance, targets)

    alpha, beta = history["alpha"][-1], history["beta"][-1]
    for factor in (0.98, 1.02):
        assert evidence(alpha, beta) > evidence(factor * alpha, beta)
        assert evidence(alpha, beta) > evidence(alpha, factor * beta)


@pytest.mark.parametrize("initializer", INITIALIZERS)
@pytest.mark.parametrize("periods", [1, 2])
def test_bayesian_regularisation_neither_overfits_nor_collapses(initializer, periods):
    errors, noises = [], []
    for seed in range(20):
        sine = nn.noisy_sine(noise=0.2, periods=periods, seed=seed)
        network = nn.Network([1, 20, 1], initializer=initializer, seed=seed)
        history = BayesianRegularization(max_epochs=100).train(network, sine.inputs, sine.targets)
        errors.append(nn.rmse(network.predict(sine.test_inputs), sine.test_targets))
        noises.append(history["noise"][-1])
    assert np.median(errors) < 0.23 and max(errors) < 0.3
    assert np.median(noises) == pytest.approx(0.2, rel=0.1)


@pytest.mark.parametrize("n_rows", [15, 81])
def test_bayesian_regularisation_on_noise_free_rows(n_rows):
    sine, network = nn.noisy_sine(n_rows, noise=0), nn.Network([1, 20, 1], seed=0)
    BayesianRegularization(max_epochs=400).train(network, sine.inputs, sine.targets)
    assert nn.rmse(network.predict(sine.test_inputs), sine.test_targets) < 0.01


@pytest.mark.parametrize("kind", [nn.System, WideSystem])
def test_posterior_draws_have_the_right_covariance(kind):
    network, inputs, targets, design = linear_case(3)
    system = filled(kind, LevenbergMarquardt(), network, inputs, targets, decay=2.0)
    draws = system.posterior().draws(100_000, np.random.default_rng(0))
    assert_allclose(np.cov(draws.T), np.linalg.inv(design.T @ design + 2 * np.eye(5)), atol=0.01)


def test_inverse_root_by_halves():
    rows = np.random.default_rng(0).normal(size=(300, 131))
    root = inverse_root(rows.T @ rows)
    assert_allclose(root.T @ root, np.linalg.inv(rows.T @ rows), atol=1e-12)

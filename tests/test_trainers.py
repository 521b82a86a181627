"""Every trainer, on every problem and with every option."""

import pickle

import numpy as np
import pytest
from helpers import OUTPUTS, TRAINERS, linear_case, random_case, trained
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn

SINE = nn.noisy_sine()


@pytest.fixture(params=TRAINERS)
def make(request):
    return TRAINERS[request.param]


def test_defaults_fit_the_sine(make):
    goal = 1.2 * SINE.noise_floor
    history = make(goal=goal).train(nn.Network([1, 20, 1], seed=0), SINE.inputs, SINE.targets)
    assert history.stop_reason is nn.StopReason.GOAL


def test_xor(make):
    network, xor = nn.Network([2, 6, 1], output_activation="logistic", seed=0), nn.xor()
    make(loss="binary_cross_entropy", goal=0.2).train(network, xor.inputs, xor.targets)
    assert_array_equal(network.predict(xor.inputs).round(), xor.targets)


@pytest.mark.parametrize("problem", [nn.peaks(100), nn.friedman(100)], ids=["peaks", "friedman"])
def test_surfaces(make, problem):
    targets = nn.StandardScaler.fit(problem.targets).transform(problem.targets)
    network = nn.Network([problem.inputs.shape[1], 12, 1], seed=0)
    history = make(goal=0.3, max_epochs=3000).train(network, problem.inputs, targets)
    assert history.stop_reason is nn.StopReason.GOAL
    assert history.loss[-1] == pytest.approx(nn.rmse(network.predict(problem.inputs), targets) ** 2)


@pytest.mark.parametrize("loss", OUTPUTS)
def test_every_loss_with_every_option(make, loss):
    for seed in range(3):
        network, inputs, targets = random_case(seed, loss)
        frozen, before = np.arange(network.n_weights) % 3 == 0, network.weights.copy()
        trainer = make(loss=loss, max_epochs=15)
        if make is not nn.BayesianRegularization:
            trainer.weight_decay = 1e-3
        history = trainer.train(
            network, inputs, targets, frozen=frozen, row_weights=np.arange(12) % 3
        )
        assert_array_equal(network.weights[frozen], before[frozen])
        objective = trainer.objective_for(network, inputs, targets, np.arange(12) % 3)
        assert objective.mean_loss() == pytest.approx(history.loss[-1])
        if make is not nn.BayesianRegularization:  # whose objective moves
            assert objective.value() < objective.value(before)


def test_resuming_equals_not_stopping_even_across_a_pickle(make):
    for seed in range(3):
        network, *rows = random_case(seed)
        whole = trained(make(max_epochs=8), network, *rows)
        trainer = make(max_epochs=1)
        for _ in range(8):
            trainer.train(network, *rows, resume=True)
            trainer, network = pickle.loads(pickle.dumps(trainer)), network.copy()
        assert_array_equal(network.weights, whole)


def test_train_starts_afresh(make):
    trainer, (network, *rows) = make(max_epochs=4), random_case(1)
    assert_array_equal(trained(trainer, network, *rows), trained(trainer, network, *rows))


def test_row_weights_count_rows(make):
    network, inputs, targets = random_case(1, output="linear")
    per_row = getattr(make(), "batch_size", None) is not None
    counts = np.arange(12) % (2 if per_row else 3)  # for these, a row twice is two updates
    repeated = np.repeat(inputs, counts, axis=0), np.repeat(targets, counts, axis=0)
    assert_allclose(
        trained(make(max_epochs=3), network, inputs, targets, row_weights=counts),
        trained(make(max_epochs=3), network, *repeated),
        atol=1e-6,
    )


def test_validation_restores_the_best_weights(make):
    network, spare = nn.Network([1, 8, 1], seed=0), (SINE.inputs[::4], 0.5 * SINE.targets[::4])
    trainer = make(max_epochs=15, keep_weights=True, patience=5)
    history = trainer.train(network, SINE.inputs, SINE.targets, validation=spare)
    assert history.best_epoch == history.validation_loss.argmin() < history.epochs
    assert_array_equal(network.weights, history.weights[history.best_epoch])


def test_stays_finite_far_past_convergence(make):
    network = nn.Network([1, 2, 1], seed=0)
    history = make(min_gradient=0, max_epochs=1500).train(network, [-1, 1], [0.5, -0.5])
    assert np.isfinite(network.weights).all() and np.isfinite(history.loss).all()
    if make is not nn.BayesianRegularization:  # to which two rows may well be noise
        assert history.loss[-1] < 1e-3


@pytest.mark.parametrize("case", ["one row", "identical", "exact", "zeros", "saturated", "frozen"])
def test_degenerate_cases_end_in_a_result(make, case):
    network, inputs, targets = nn.Network([1, 3, 1], seed=0), SINE.inputs[:9], SINE.targets[:9]
    if case == "one row":
        inputs, targets = inputs[:1], targets[:1]
    if case == "identical":
        inputs = np.ones(9)
    if case == "exact":
        targets = network.predict(inputs)
    network.weights = network.weights * {"zeros": 0, "saturated": 100}.get(case, 1)
    frozen = np.full(10, case == "frozen")
    history = make(max_epochs=60).train(network, inputs, targets, frozen=frozen)
    assert np.isfinite(network.weights).all() and np.isfinite(history.loss).all()
    assert history.loss[-1] <= history.loss[0] + 1e-9  # Bayesian decay moves even an exact fit


def exact_search():
    return nn.Brent(tolerance=1e-7)


@pytest.mark.parametrize(
    "trainer",
    [
        nn.Newton(max_epochs=1),
        nn.LevenbergMarquardt(damping=0, max_epochs=1),
        nn.ConjugateGradient(max_epochs=5, line_search=exact_search()),
        nn.ConjugateGradient(max_epochs=5, line_search=exact_search(), rule="fletcher_reeves"),
        nn.QuasiNewton(max_epochs=5, line_search=exact_search()),
        nn.QuasiNewton(max_epochs=5, line_search=exact_search(), rule="dfp"),
        nn.LBFGS(max_epochs=5, line_search=exact_search()),
    ],
)
def test_a_linear_network_is_solved_in_the_steps_that_theory_allows(trainer):
    network, inputs, targets, design = linear_case()
    solution = np.linalg.lstsq(design, targets, rcond=None)[0]
    assert_allclose(trained(trainer, network, inputs, targets), solution, atol=1e-5)


def test_momentum_averages_its_steps():
    trainer = nn.Momentum(learning_rate=1, momentum=0.75)
    trainer.reset(nn.Network([1, 1]))
    assert_allclose([trainer.step(np.array([4.0, 0]))[0] for _ in range(2)], [-1, -1.75])


def test_adams_first_step_is_the_rate_times_the_sign():
    trainer = nn.Adam(learning_rate=0.1)
    trainer.reset(nn.Network([1, 1]))
    assert_allclose(trainer.step(np.array([40.0, -0.2])), [-0.1, 0.1], rtol=1e-6)


def test_shuffling_follows_the_seed_and_can_be_turned_off():
    network, *rows = random_case(1)

    def after(**settings):
        return trained(nn.Backpropagation(max_epochs=1, **settings), network, *rows)

    assert not np.array_equal(after(seed=1), after(seed=2))
    assert_array_equal(after(seed=1, shuffle=False), after(seed=2, shuffle=False))
    assert_allclose(after(batch_size=12), after(batch_size=None))


@pytest.mark.parametrize("guess", [1e-4, 0.1, 50])
@pytest.mark.parametrize("search", [nn.GoldenSection(), nn.Brent(), nn.StrongWolfe(flatness=0.01)])
def test_line_searches_find_the_bottom_of_a_parabola(search, guess):
    network, inputs, targets, _ = linear_case()
    objective = nn.GradientDescent().objective_for(network, inputs, targets)
    gradient = objective.gradient()
    bottom = gradient @ gradient / (gradient @ nn.hessian(network, inputs, targets) @ gradient)
    assert search.search(nn.Line(objective, -gradient), guess) == pytest.approx(bottom, rel=0.011)
    assert search.distance in [trial.distance for trial in search.trials]


@pytest.mark.parametrize("name", ["descent", "golden", "scg", "lbfgs"])
def test_a_wrong_derivative_points_to_check_gradient(name):
    class Backwards(nn.MeanSquaredError):
        def derivative(self, output, target):
            return target - output

    history = TRAINERS[name](loss=Backwards()).train(*linear_case()[:3])
    assert history.stop_reason is nn.StopReason.NO_DESCENT and "check_gradient" in str(history)


@pytest.mark.parametrize("kind", [nn.Newton, nn.QuasiNewton, nn.LevenbergMarquardt])
def test_what_cannot_fit_is_refused_with_its_size(kind):
    rows = np.ones(40_000)
    with pytest.raises(MemoryError, match=r"GB.*LBFGS"):
        kind().train(nn.Network([1, 10, 3000, 1], seed=0), rows, rows)

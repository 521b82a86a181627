"""When sampled Levenberg-Marquardt samples, which rows it draws, and in what precision."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.trainers.least_squares.sampling import Sampler
from neuralobj.trainers.sampled_levenberg_marquardt import RoughSystem

Sampled = nn.SampledLevenbergMarquardt


def one_rare_row(**options):
    """100 rows, of which only the first feels the weight on the input."""
    return nn.Objective(nn.Network([1, 1]), np.eye(100)[0], np.zeros(100), **options)


def random_rows(n_rows, sizes):
    random = np.random.default_rng(0)
    return random.normal(size=(n_rows, sizes[0])), random.normal(size=(n_rows, sizes[-1]))


def test_a_sample_of_half_the_rows_gives_way_to_them_all():
    objective, sampler = one_rare_row(), Sampler(0)
    assert sampler.draw(objective, 50) is objective
    assert_allclose(sampler.draw(objective, 49).rows.weights, 100 / 49)


def test_a_failure_grows_the_sample_and_favours_the_rows_that_it_upset():
    objective, sampler = one_rare_row(), Sampler(0)
    sampler.draw(objective, 20)
    sampler.learn_from(objective, np.array([0, 0.1]), np.array([0.1, 0.1]))
    assert_allclose(sampler.upset, 0.5 * np.eye(100)[0])
    # Of 22 draws, a quarter go to the rare row, which makes it certain.
    rare, *others = sampler.draw(objective, 20).rows.weights[:, 0]
    assert rare == 1
    assert_allclose(others, 100 / (22 * 0.75))


def test_rows_are_upset_by_the_weighted_loss_that_is_trained_on():
    network, targets = nn.Network([1, 2, 2, 1], "linear", "logistic"), [0, 1, 1, 0, 1, 0]
    inputs, weights = np.arange(6.0), np.arange(1.0, 7)
    objective = nn.Objective(network, inputs, targets, "binary_cross_entropy", row_weights=weights)
    sampler, failed = Sampler(0), np.full(network.n_weights, 0.3)
    sampler.draw(objective, 1)
    sampler.learn_from(objective, 0 * failed, failed)
    network.weights = failed
    chance = network.predict(inputs).ravel()
    change = weights * np.abs(np.log(2 * np.where(targets, chance, 1 - chance)))
    assert_allclose(sampler.upset, 0.5 * change / change.sum())


@pytest.mark.parametrize("failures", [0, 1, 2])
def test_it_learns_from_the_first_step_that_failed(failures):
    lessons, deltas = [], []

    class Failing(Sampled):
        def reset(self, network):
            self.sampler.learn_from = lambda _, start, failed: lessons.append(failed - start)

        def build_system(self, objective):
            system = super().build_system(objective)
            deltas.extend([*(np.full(2, 50.0 + n) for n in range(failures)), system.solve(1.0)])
            system.solve = lambda _: deltas.pop(0)
            return system

    Failing(max_epochs=1).train(nn.Network([1, 1], seed=0, scale=False), [1, 2], [3, 5])
    assert_allclose(lessons, [[50, 50]] if failures else [])


@pytest.mark.parametrize(
    "sizes, n_rows, is_sampled",
    [
        ([39, 1], 1875, True),  # 40 weights, and 1875 × 40² is three million terms
        ([39, 1], 1874, False),
        ([38, 1], 5000, False),
        ([19, 2], 938, True),
        ([19, 2], 937, False),
    ],
)
def test_it_samples_from_forty_weights_and_three_million_terms(sizes, n_rows, is_sampled):
    trainer = Sampled(max_epochs=1, rows_per_weight=2)
    history = trainer.train(nn.Network(sizes, seed=0), *random_rows(n_rows, sizes))
    assert (history["sampled_rows"][1] < n_rows) == is_sampled


@pytest.mark.parametrize("damping, is_rough", [(1e-2, True), (1e-3, False)])
def test_single_precision_needs_a_damping_above_its_rounding(damping, is_rough):
    seen = []

    class Watched(Sampled):
        def update_weights(self, network, system):
            seen.append(isinstance(system, RoughSystem))

    # JᵀJ's diagonal is near 3000, which the first epoch does not know yet.
    network = nn.Network([39, 1], seed=0, scale=False)
    Watched(damping=damping, max_epochs=2).train(network, *random_rows(3000, [39, 1]))
    assert seen == [True, is_rough]


@pytest.mark.parametrize("scale", [1e-30, 1, 1e30])
def test_single_precision_works_in_any_units(scale):
    network = nn.Network([1, 1])
    network.target_scaler = nn.StandardScaler([0], [scale])
    system = RoughSystem(nn.Objective(network, [0], [0]), 1e9, None)
    system.add(scale * np.array([[-3.0, 1], [2, 1]]), np.zeros(2))
    system.finish()
    assert_allclose(system.jtj, [[13, -1], [-1, 2]], rtol=1e-6)

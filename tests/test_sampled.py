import pickle
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import neuralobj as nn
from neuralobj.runs.threads import one_thread

Sampled = nn.SampledLevenbergMarquardt


def rows(n_rows, n_inputs, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(size=(n_rows, n_inputs)), random


@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_the_gradient_is_exact_and_the_curvature_right_on_average(loss):
    inputs, random = rows(4000, 4)
    targets, weights = 1e30 * random.normal(size=(4000, 2)), random.integers(0, 3, 4000)
    targets /= 1 if loss == "mse" else 1e30
    systems = {}

    class Watched(Sampled):
        def update_weights(self, network, system):
            systems.setdefault("exact", nn.LevenbergMarquardt().build_system(system.objective))
            systems.setdefault("rough", []).append(system)
            self.sampler.learn_from(system.objective, network.weights, network.weights + 0.1)
            self.sampler.growth = 1.0

    trainer = Watched(max_epochs=200, rows_per_weight=8, loss=loss, weight_decay=0.01)
    history = trainer.train(nn.Network([4, 6, 2], seed=0), inputs, targets, row_weights=weights)
    exact, rough = systems["exact"], systems["rough"]
    assert np.nanmean(history["sampled_rows"]) == pytest.approx(8 * 44 / 2, rel=0.05)
    assert_allclose(rough[0].gradient, exact.gradient, rtol=1e-9)
    misses = [system.curvature - exact.curvature for system in rough]
    size = np.linalg.norm(exact.curvature)
    assert np.linalg.norm(np.mean(misses, axis=0)) < 0.02 * size < np.linalg.norm(misses[0])


def test_it_finds_the_exact_least_squares_solution():
    inputs, random = rows(6000, 50)
    targets, network = inputs[:, 0] + random.normal(size=6000), nn.Network([50, 1], scale=False)
    history = Sampled(rows_per_weight=8).train(network, inputs, targets)
    exact = np.linalg.lstsq(np.column_stack([inputs, np.ones(6000)]), targets)[0]
    assert history["sampled_rows"][1] < 600 and history.stop_reason is nn.StopReason.CONVERGED
    assert_allclose(network.weights, exact, atol=1e-7)


@pytest.mark.parametrize(
    "sizes, expected", [([4, 8, 1], 1000), ([4, 8, 2], 500), ([30, 25, 1], 1602)]
)
def test_the_first_sample_is_two_rows_of_j_per_weight_or_a_thousand(sizes, expected):
    inputs, _ = rows(5000, sizes[0])
    network = nn.Network(sizes, seed=0)
    history = Sampled(max_epochs=1).train(network, inputs, np.sin(inputs[:, : sizes[-1]]))
    assert history["sampled_rows"][1] == pytest.approx(expected, rel=0.1)


def test_it_reaches_a_goal_far_below_single_precision():
    inputs, _ = rows(5000, 10)
    teacher = nn.Network([10, 4, 1], initializer="glorot", seed=1)
    student = teacher.copy()
    student.weights = teacher.weights + np.random.default_rng(2).normal(0, 0.1, 49)
    history = Sampled(goal=1e-25, max_epochs=80).train(student, inputs, teacher.predict(inputs))
    assert history.stop_reason is nn.StopReason.GOAL


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_category_is_learnt(seed):
    inputs, random = rows(20_000, 4, seed)
    inputs[:, 3] = np.arange(20_000) < 3
    targets = np.where(inputs[:, 3], 5, np.tanh(inputs[:, :3].sum(axis=1)))
    network = nn.Network([4, 8, 1], seed=seed)
    history = Sampled(goal=3e-7, max_epochs=200).train(network, inputs, targets)
    assert history.stop_reason is nn.StopReason.GOAL  # the three rows alone would leave 4e-3
    assert_allclose(network.predict(inputs[:3])[:, 0], targets[:3], atol=0.05)


def test_it_resumes_and_pickles_mid_run():
    inputs, _ = rows(3000, 4)
    targets, networks = np.sin(inputs).sum(axis=1), [nn.Network([4, 8, 1], seed=0) for _ in "ab"]
    Sampled(max_epochs=20).train(networks[0], inputs, targets)
    trainer = Sampled(max_epochs=10)
    trainer.train(networks[1], inputs, targets)
    pickle.loads(pickle.dumps(trainer)).train(networks[1], inputs, targets, resume=True)
    assert_array_equal(networks[0].weights, networks[1].weights)
    assert nn.check_trainer(Sampled())


def test_a_small_problem_gets_the_plain_steps():
    sine = nn.noisy_sine()
    histories = [
        kind(max_epochs=5).train(nn.Network([1, 5, 1], seed=0), sine.inputs, sine.targets)
        for kind in (Sampled, nn.LevenbergMarquardt)
    ]
    assert_array_equal(*(history.loss for history in histories))


def blas_threads():
    return {one["num_threads"] for one in threadpool_info() if "numpy" in one["filepath"]}


@pytest.mark.parametrize("n_hidden, expected", [(5, 1), (300, 2)])
def test_small_networks_train_on_one_thread_and_the_setting_comes_back(n_hidden, expected):
    seen, sine = [], nn.noisy_sine()
    trainer = nn.LBFGS(max_epochs=1, callbacks=lambda *_: seen.append(blas_threads()))
    with threadpool_limits(2):
        if blas_threads() != {2}:
            pytest.skip("numpy's matrix library has no threads to set")
        trainer.train(nn.Network([1, n_hidden, 1]), sine.inputs, sine.targets)
        assert seen == [{expected}] and blas_threads() == {2}


def test_numpys_buffer_size_comes_back_even_after_an_error():
    seen, sine, before = [], nn.noisy_sine(), np.getbufsize()
    trainer = nn.LBFGS(callbacks=lambda *_: seen.append(np.getbufsize()) or 1 / 0)
    with pytest.raises(ZeroDivisionError):
        trainer.train(nn.Network([1, 2, 1]), sine.inputs, sine.targets)
    assert seen[0] < before == np.getbufsize()


def test_overlapping_jobs_leave_the_threads_as_they_were():
    entered, may_leave = threading.Event(), threading.Event()

    def job():
        with one_thread():
            entered.set()
            may_leave.wait()

    with threadpool_limits(2):
        before, other = blas_threads(), threading.Thread(target=job)
        with one_thread():
            other.start()
            entered.wait()
        may_leave.set()
        other.join()
        assert blas_threads() == before

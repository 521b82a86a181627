"""Subclasses, and `compare`."""

import copy
import pickle
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import attrs
import numpy as np
import pytest
from helpers import random_case, trained
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn

SINE = nn.noisy_sine()


@attrs.define(kw_only=True)
class Signed(nn.Backpropagation):
    size: float = 0.01

    def reset(self, network):
        self.steps = 0

    def step(self, gradient):
        self.steps += 1
        return -self.size * np.sign(gradient) + 1e-6


class Plain(nn.Adam):
    learning_rate = 0.5

    def __init__(self, extra=1, **settings):
        super().__init__(**settings)
        self.extra = extra


class Halving(nn.LevenbergMarquardt):
    damping = 64.0

    def damping_rule(self, damping, gain, failures):
        return damping * (2 if failures else 0.5)


class Broken(nn.Adam):
    def step(self, gradient):
        raise RuntimeError("no luck")


@pytest.mark.parametrize(
    "copier", [copy.copy, copy.deepcopy, lambda t: pickle.loads(pickle.dumps(t))]
)
def test_settings_and_state_survive_copying(copier):
    trainer = Signed(size=0.5, max_epochs=1)
    trainer.train(*random_case(0))
    twin = copier(trainer)
    assert (twin.size, twin.steps, twin.max_epochs) == (0.5, 12, 1)
    assert copier(Plain(extra=7)).extra == 7


def test_class_level_defaults_are_honoured():
    assert (Plain().learning_rate, Plain(learning_rate=0.01).learning_rate) == (0.5, 0.01)
    history = pickle.loads(pickle.dumps(Halving(max_epochs=3))).train(*random_case(0))
    assert history.damping[1:].tolist() == [64, 32, 16]


def test_what_would_be_ignored_is_refused():
    with pytest.raises(TypeError, match="step would never be called"):
        type("Mine", (nn.LevenbergMarquardt,), {"step": lambda self, gradient: gradient})
    for kind, name in [
        (nn.LevenbergMarquardt, "learning_rate"),
        (nn.Rprop, "batch_size"),
        (nn.BayesianRegularization, "weight_decay"),
    ]:
        with pytest.raises(TypeError, match=name):
            kind(**{name: 1})
        with pytest.raises(AttributeError, match=name):
            setattr(kind(), name, 1)


def test_a_damping_rule_that_would_loop_for_ever_is_refused():
    trainer = nn.LevenbergMarquardt(damping=1e-9, damping_rule=lambda damping, *_: damping)
    with pytest.raises(ValueError, match="must raise the damping"):
        trainer.train(nn.Network([1, 20, 1], seed=0), SINE.inputs, SINE.targets)


def test_frozen_weights_are_masked_after_the_hook():
    network, *rows = random_case(0)
    after = trained(Signed(max_epochs=1), network, *rows, frozen=network.is_bias)
    assert_array_equal(after == network.weights, network.is_bias)


@pytest.mark.parametrize("n_rows", [2, 80])
def test_a_solve_hook_can_use_the_matrix_in_either_form(n_rows):
    class ByHand(nn.LevenbergMarquardt):
        def solve(self, system, damping):
            matrix = system.curvature + damping * np.eye(system.n_weights)
            delta = np.linalg.solve(matrix, -system.gradient)
            self.record(promise=self.objective.value(system.objective.network.weights + delta))
            return delta

    network = nn.Network([1, 17, 1], seed=0, scale=False)  # 52 weights
    rows = SINE.inputs[:n_rows], SINE.targets[:n_rows]
    expected = trained(nn.LevenbergMarquardt(max_epochs=2), network, *rows)
    history = ByHand(max_epochs=2).train(network, *rows)
    assert_allclose(network.weights, expected)
    assert_allclose(history["promise"][1:], history.loss[1:])


def comparison(executor=None):
    trainers = [
        Signed(size=0.003, max_epochs=2),
        Broken(),
        nn.LBFGS(),
        nn.LBFGS(memory=2),
        Halving(),
    ]
    test = SINE.test_inputs, SINE.test_targets
    return nn.compare(
        trainers,
        [1, 8, 1],
        SINE.inputs,
        SINE.targets,
        goal=0.012,
        seeds=2,
        test=test,
        executor=executor,
    )


def outcomes(results):
    return [(r.trainer, r.error, r.history and r.history.loss.tolist()) for r in results.results]


def test_compare():
    results = comparison()
    table = results.to_dataframe()
    assert list(table.index) == [
        "Signed",
        "Broken",
        "LBFGS(memory=10)",
        "LBFGS(memory=2)",
        "Halving",
    ]
    assert table["success_rate"].tolist() == [0, 0, 1, 1, 1]
    assert table.loc["Signed", "seconds"] == np.inf
    assert table.loc["Halving", "peak_bytes"] > 0 and table.loc["Halving", "test_loss"] < 0.02
    assert len({r.history.loss[0] for r in results.results if r.history}) == 2  # one start a seed
    assert "Broken, seed 1, failed: RuntimeError: no luck" in str(results)


def test_compare_on_a_process_pool():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert outcomes(comparison(pool)) == outcomes(comparison())


def test_compare_on_a_dask_cluster():
    from distributed import Client

    local = {"host": "127.0.0.1", "dashboard_address": None, "n_workers": 2}
    with Client(threads_per_worker=1, **local) as client:
        assert outcomes(comparison(client.get_executor())) == outcomes(comparison())

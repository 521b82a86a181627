"""`Formula`, and what it means to have converged."""

import copy
import pickle

import numpy as np
import pytest
from helpers import TRAINERS, linear_case
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.plots import Surface

TIME = np.linspace(0, 2, 25)
DECAY = 2 * np.exp(-1.2 * TIME)


def decay(x, w):
    return w[0] * np.exp(-w[1] * x)


def decay_slopes(x, w):
    return np.hstack([np.exp(-w[1] * x), -x * decay(x, w)])


@pytest.mark.parametrize("name", TRAINERS)
def test_every_trainer_finds_the_parameters(name):
    formula = nn.Formula(decay, [1.0, 0.5])
    TRAINERS[name](max_epochs=3000, goal=1e-7).train(formula, TIME, DECAY)
    assert_allclose(formula.weights, [2, 1.2], rtol=0.01)


@pytest.mark.parametrize("jacobian, tolerance", [(None, 1e-8), (decay_slopes, 0)])
def test_the_jacobian(jacobian, tolerance):
    formula, rows = nn.Formula(decay, [1.5, 0.5], jacobian=jacobian), TIME[:, np.newaxis]
    found = nn.LevenbergMarquardt().build_jacobian(formula, rows)
    assert_allclose(found, decay_slopes(rows, [1.5, 0.5]), rtol=tolerance)


def test_a_wrong_jacobian_is_refused():
    formula = nn.Formula(decay, [1.0, 0.5], jacobian=lambda x, w: -decay_slopes(x, w))
    with pytest.raises(ValueError, match="its jacobian"):
        nn.LevenbergMarquardt().train(formula, TIME, DECAY)


def test_several_inputs_and_outputs():
    def pair(x, w):
        return np.column_stack([w[0] * x[:, 0] + w[1], np.sin(w[2] * x[:, 1]) * w[0]])

    formula, inputs = nn.Formula(pair, [1, 0, 1], 2, 2), np.column_stack([TIME, TIME**2 / 4])
    targets = pair(inputs, [2, -1, 1.5])
    assert nn.check_jacobian(formula, inputs) and nn.check_hessian(formula, inputs, targets)
    nn.LevenbergMarquardt(rows_at_once=1).train(formula, inputs, targets)
    assert_allclose(formula.weights, [2, -1, 1.5])
    assert_allclose(formula.forward(inputs[3]), targets[3])


def test_the_weights_units_do_not_change_lms_path():
    units = np.array([1e7, 1e-6])
    paths = [
        nn.LevenbergMarquardt(max_epochs=4, keep_weights=True).train(formula, TIME, DECAY).weights
        for formula in (
            nn.Formula(decay, [1, 0.5]),
            nn.Formula(lambda x, w: decay(x, w / units), [1, 0.5] * units),
        )
    ]
    assert_allclose(paths[1] / units, paths[0], rtol=1e-7)


def test_a_weight_that_starts_with_next_to_no_effect_is_still_found():
    time = np.array([1, 2, 3, 5, 7, 10.0])
    formula = nn.Formula(lambda x, w: w[0] * (1 - np.exp(-w[1] * x)), [1, 1])
    nn.LevenbergMarquardt().train(formula, time, 210 * (1 - np.exp(-0.55 * time)))
    assert_allclose(formula.weights, [210, 0.55])


def test_before_giving_up_lm_tries_the_dampings_below_its_start():
    class OnlyBold(nn.LevenbergMarquardt):
        def solve(self, system, damping):
            return system.solve(damping) * (1 if damping < 0.5 else -1)

    history = OnlyBold(damping=1, min_damping=0.25, max_damping=8, max_epochs=1).train(
        *linear_case()[:3]
    )
    assert (history.damping[1], history.rejected_steps[1]) == (0.25, 3)  # after 1, 2 and 8


@pytest.mark.parametrize(
    "copier", [copy.copy, nn.Formula.copy, lambda f: pickle.loads(pickle.dumps(f))]
)
def test_copies(copier):
    formula = nn.Formula(decay, [2, 1.2])
    twin = copier(formula)
    formula.weights[:] = 0
    assert_allclose(twin.predict(TIME)[:, 0], DECAY)
    assert repr(twin) == "Formula(weights=[2, 1.2])"


@pytest.mark.parametrize(
    "arguments, message",
    [
        (("x", [1]), "functions of"),
        ((decay, []), "finite numbers"),
        ((decay, [1, np.nan]), "finite numbers"),
        ((lambda x, w: w[0] * x + x[:, 0], [1]), r"shape \(25, 25\)"),
        ((lambda x, w: w[0], [1]), r"\(25, 1\) is needed"),
    ],
)
def test_bad_formulas_are_named(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        nn.Formula(*arguments).predict(TIME)


def test_a_json_file_cannot_hold_a_formula(tmp_path):
    with pytest.raises((TypeError, ValueError), match="pickle"):
        nn.save_network(nn.Formula(decay, [1, 1]), tmp_path / "formula.json")


def test_rosenbrock_in_compare_explain_and_surface(capsys):
    valley = nn.rosenbrock()
    case = valley.network, valley.inputs, valley.targets
    assert_allclose(nn.hessian(*case), [[1330, 480], [480, 200]], rtol=1e-5)
    results = nn.compare([nn.LevenbergMarquardt(), nn.QuasiNewton()], *case, goal=1e-15, seeds=1)
    assert [r.history.loss[0] for r in results.results] == pytest.approx([24.2, 24.2])
    assert all(result.reached_goal for result in results.results)
    nn.explain(nn.LevenbergMarquardt(), *case)
    assert "24.2" in capsys.readouterr().out
    assert_allclose(Surface(*case).train(nn.Newton(), (0, 0))[0][-1], [1, 1])
    assert valley.network.weights.tolist() == [-1.2, 1]


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("name", ["lm", "lm-classic", "newton", "bfgs", "lbfgs", "scg", "golden"])
def test_a_minimum_is_called_converged(name, noise):
    targets = DECAY + noise * np.sin(40 * TIME)
    history = TRAINERS[name]().train(nn.Formula(decay, [1.0, 0.5]), TIME, targets)
    assert history.stop_reason is nn.StopReason.CONVERGED


def test_being_stuck_on_a_slope_is_not():
    class Backwards(nn.LevenbergMarquardt):
        def solve(self, system, damping):
            return -system.solve(damping)

    assert Backwards().train(*linear_case()[:3]).stop_reason is nn.StopReason.MAX_DAMPING

"""The small thresholds that guard against rounding, each on both sides of its edge."""

import sys

import numpy as np
import pytest
from helpers import linear_case
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj.scaling import is_constant
from neuralobj.trainers.descent.secant import Secants
from neuralobj.trainers.least_squares.damping import Damping, GainRatioRule
from neuralobj.trainers.least_squares.groups import target_factors
from neuralobj.trainers.least_squares.wide_system import WideSystem
from neuralobj.trainers.sampled_levenberg_marquardt import RoughSystem

EPSILON = sys.float_info.epsilon


@pytest.mark.parametrize("size", [1e-200, -3.0, 1e200])
def test_a_column_is_constant_only_within_rounding(size):
    columns = size * np.array([[1, 1, 1], [1 + 2 * EPSILON, 1 + 16 * EPSILON, 2]])
    assert is_constant(columns).tolist() == [True, False, False]


def test_the_dampings_limits_follow_the_diagonal():
    objective = nn.Objective(nn.Network([2, 1]), [[-3, 0], [3, 0]], [0, 0])  # diagonal 18, 0, 2
    mu = Damping(
        None, GainRatioRule(), (None, None), nn.LevenbergMarquardt().build_system(objective)
    )
    assert (mu.least, mu.most) == (2 * EPSILON, 18 / EPSILON)


def test_single_precision_keeps_a_decay_above_its_rounding():
    system = RoughSystem(nn.Objective(nn.Network([1, 1]), [0], [0]), 1e9, None)
    system.add(np.array([[-3.0, 1], [3, 1]]), np.zeros(2))
    assert system.least_decay == pytest.approx(18e-5)


@pytest.mark.parametrize("size", [1e-8, 1e8])
@pytest.mark.parametrize("cosine, is_used", [(1e-9, True), (1e-11, False)])
def test_a_secant_is_judged_by_its_angle_alone(size, cosine, is_used):
    secants = Secants()
    secants.observe(np.zeros(2), np.zeros(2))
    assert bool(secants.observe(np.array([1.0, 0]), size * np.array([cosine, 1]))) is is_used


@pytest.mark.parametrize("size", [1e-9, 3])
def test_double_precision_keeps_a_decay_above_its_rounding(size):
    objective = nn.Objective(nn.Network([1, 1]), [size, -size], [0, 0], frozen=[False, True])
    system = nn.LevenbergMarquardt().build_system(objective)
    assert system.least_decay == pytest.approx(1e-12 * 2 * size**2, abs=0)


def test_a_matrix_is_not_called_singular_for_its_units():
    objective = nn.Objective(nn.Network([1, 1]), [1e9, -1e9], [1, 3])
    system = nn.LevenbergMarquardt().build_system(objective)
    assert objective.network.weights + system.solve(0) == pytest.approx([-1e-9, 2], rel=1e-5, abs=0)


def test_groups_differ_by_a_factor_of_a_million_at_most():
    assert target_factors(np.array([0, 2, 8, 1e9])).tolist() == [1, 1, 0.25, 1e-6]
    assert target_factors(np.zeros(2)).tolist() == [1, 1]


@pytest.mark.parametrize(
    "sizes, n_rows, damping, is_wide",
    [
        ([50, 1], 50, None, True),
        ([50, 1], 51, None, False),
        ([49, 1], 10, None, False),
        ([29, 2], 30, None, False),
        ([50, 1], 10, 1, True),
        ([50, 1], 10, 0, False),
    ],
)
def test_the_wide_form_is_used_only_where_it_pays(sizes, n_rows, damping, is_wide):
    rows = np.ones((n_rows, sizes[0])), np.ones((n_rows, sizes[1]))
    objective = nn.Objective(nn.Network(sizes), *rows)
    system = nn.LevenbergMarquardt(damping=damping).build_system(objective)
    assert isinstance(system, WideSystem) is is_wide


def test_the_wide_form_takes_a_weight_with_no_damping():
    network, inputs, targets, design = linear_case(10, 60)
    system = nn.LevenbergMarquardt().build_system(nn.Objective(network, inputs, targets))
    damping = np.arange(61.0)
    matrix = design.T @ design + np.diag(damping)
    slope = design.T @ (design @ network.weights - targets)
    assert_allclose(matrix @ system.solve(damping), -slope)
    assert_allclose(matrix @ system.solve(damping, slope), slope)


def test_the_whole_jacobian_is_built_only_within_the_memory_limit():
    objective = nn.Objective(nn.Network([1, 2]), np.ones(50), np.ones((50, 2)))
    limit = 8 * 2 * 100 * 4  # its blocks, and the same joined
    system = nn.LevenbergMarquardt(max_memory=limit).build_system(objective)
    assert system.jacobian.shape == (100, 4)
    with pytest.raises(MemoryError, match="100 × 4 Jacobian"):
        _ = nn.LevenbergMarquardt(max_memory=limit - 1).build_system(objective).jacobian


def test_past_its_ceiling_the_damping_starts_again_from_its_floor():
    system = nn.LevenbergMarquardt().build_system(nn.Objective(nn.Network([1, 1]), [1], [0]))
    mu, values = Damping(50, GainRatioRule(), (1, 100), system), []
    for _ in range(4):
        mu.rise()
        values.append(mu.value)
    assert values == [100, 1, 2, 8]


@pytest.mark.parametrize("size, is_repaired", [(1e6, False), (1e8, True)])
def test_newton_repairs_a_curvature_that_is_lost_beside_the_largest(size, is_repaired):
    network = nn.Network([1, 1], seed=0, scale=False)  # the curvatures are 2 size² and 2
    history = nn.Newton(max_epochs=1).train(network, [size, -size], [0, 1])
    assert history["repaired"][1] == is_repaired

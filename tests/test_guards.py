"""The small thresholds that guard against rounding, each on both sides of its edge."""

import sys

import numpy as np
import pytest

import neuralobj as nn
from neuralobj.scaling import is_constant
from neuralobj.trainers.descent.secant import Secants
from neuralobj.trainers.least_squares.damping import Damping, GainRatioRule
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

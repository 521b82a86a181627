"""The losses, and the objective that sums them over rows and targets."""

import numpy as np
import pytest
from helpers import linear_case
from numpy.testing import assert_allclose

import neuralobj as nn


def zero_network(n_outputs):
    network = nn.Network([1, n_outputs])
    network.weights = np.zeros(network.n_weights)
    return network


def test_which_losses_are_robust_and_which_a_plain_square():
    class Doubled(nn.MeanSquaredError):
        def value(self, output, target):
            return 2 * super().value(output, target)

    losses = [nn.MeanSquaredError(), Doubled(), nn.MeanAbsoluteError(), nn.Huber(), nn.LogCosh()]
    assert [loss.is_robust for loss in losses] == [False, False, True, True, True]
    assert [loss.is_squared_error for loss in losses] == [True, False, False, False, False]


@pytest.mark.parametrize(
    "loss, output, targets, message",
    [
        ("poisson", "relu", [1, 2], "ReLU"),
        ("binary_cross_entropy", "logistic", [0, 1.5], "holds"),
        ("cross_entropy", "softmax", [0, 1.5], "holds"),
    ],
)
def test_a_loss_names_what_is_outside_its_range(loss, output, targets, message):
    with pytest.raises(ValueError, match=message):
        nn.Objective(nn.Network([1, 2], output_activation=output), [0], [targets], loss)


def test_some_of_the_rows_give_their_own_weighted_mean():
    objective = nn.Objective(zero_network(1), [0, 0, 0], [1, 2, 3], row_weights=[1, 2, 4])
    assert objective.on_rows([0, 2]).value() == pytest.approx((1 + 4 * 9) / 5)


def test_target_weights_multiply_row_weights_and_stay_out_of_the_history():
    objective = nn.Objective(zero_network(2), [0, 0], [[1, 2], [3, 4]], row_weights=[1, 3])
    objective.weigh_targets(np.array([1, 0.5]))
    assert objective.value() == pytest.approx((1 + 2 + 3 * (9 + 8)) / 8)
    assert objective.shown_loss() == pytest.approx((1 + 4 + 3 * (9 + 16)) / 8)


def test_the_history_is_in_the_units_of_target_scale():
    plain, scaled = (
        nn.LBFGS(max_epochs=2).train(*linear_case()[:3], **options).loss
        for options in ({}, {"target_scale": [7]})
    )
    assert_allclose(scaled, 49 * plain)


def test_a_value_costs_no_gradient():
    objective = nn.Objective(zero_network(1), [0], [1])
    objective.value()
    assert (objective.evaluations.loss, objective.evaluations.gradient) == (1, 0)


@pytest.mark.parametrize("frozen", [[0, 1], [True]])
def test_a_mask_needs_both_the_right_type_and_the_right_length(frozen):
    with pytest.raises(ValueError, match="True or False for each of the 2"):
        nn.Objective(zero_network(1), [0], [1], frozen=frozen)


def test_validation_rows_may_have_weights_and_nothing_more():
    trainer, rows = nn.LBFGS(max_epochs=0), ([0, 0], [1, 2])
    history = trainer.train(zero_network(1), *rows, validation=(*rows, [3, 1]))
    assert history.validation_loss[0] == pytest.approx(7 / 4)
    for wrong in (rows[:1], rows * 2, np.ones((2, 2))):
        with pytest.raises(ValueError, match="must be a pair"):
            trainer.train(zero_network(1), *rows, validation=wrong)

import copy
import pickle

import numpy as np
import pytest
from helpers import HIDDEN, OUTPUTS, random_case
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn
from neuralobj.initializers import INITIALIZERS

COPIERS = [lambda n: n, copy.copy, copy.deepcopy, lambda n: pickle.loads(pickle.dumps(n))]


@pytest.mark.parametrize("copier", COPIERS)
def test_neurons_are_live(copier):
    original = nn.Network([2, 3, 2], seed=0)
    assert original.layers[0].neurons[1].columns == slice(3, 6)
    before, network = original.weights.copy(), copier(original)
    neuron = network.layers[1].neurons[1]
    neuron.weights, neuron.bias = [1, 2, 3], 4
    assert network.weights[neuron.columns].tolist() == [1, 2, 3, 4]
    network.weights[-1] += 1
    assert neuron.bias == 5
    network.weights = np.arange(17)
    assert neuron.weights.tolist() == [13, 14, 15]
    assert network is original or np.array_equal(original.weights, before)


@pytest.mark.parametrize("copier", COPIERS[2:])
def test_a_neuron_copied_with_its_network_stays_in_it(copier):
    network = nn.Network([2, 3, 1], seed=0)
    neuron, network = copier((network.layers[0].neurons[0], network))
    neuron.bias = 9
    assert network.weights[2] == 9 and network.layers[0].neurons[0] is neuron


def test_a_pickle_holds_no_rows():
    network = nn.Network([1, 2, 1], seed=0)
    network.forward([[1234.5]])
    assert np.float64(1234.5).tobytes() not in pickle.dumps(network)


def test_kept_weights_undo_a_step_or_a_training():
    network = nn.Network([1, 2, 1], seed=0)
    kept, values = network.weights, network.weights.copy()
    nn.Backpropagation(max_epochs=2).train(network, [0, 1], [1, 0])
    assert_array_equal(kept, values)
    assert not np.array_equal(network.weights, values)


def test_predict_matches_forward_and_disturbs_nothing():
    network, inputs, _ = random_case(3, n_rows=20_000)
    output = network.forward(inputs[-1])
    state = network.layers[0].neurons[0].output
    assert_allclose(network.predict(inputs)[-1], output)
    assert network.layers[0].neurons[0].output == state


def test_one_dimensional_inputs():
    assert nn.Network([1, 2]).predict([1, 2, 3]).shape == (3, 2)
    assert nn.Network([3, 2]).predict([1, 2, 3]).shape == (1, 2)
    with pytest.raises(ValueError, match=r"shape \(3,\).*\(rows, 2\)"):
        nn.Network([2, 2]).predict([1, 2, 3])


@pytest.mark.parametrize("name", [*HIDDEN, "softmax"])
def test_no_activation_overflows(name):
    activation = nn.Layer(1, 2, name).activation
    net = np.array([[-1e300, 1e300], [-800.0, 800.0], [0.0, 0.0]])
    output, ones = activation.value(net), np.ones_like(net)
    assert np.isfinite(output).all()
    assert np.isfinite(activation.backward(net, output, ones)).all()
    assert np.isfinite(activation.backward_change(net, output, ones, ones)).all()


@pytest.mark.parametrize("name", INITIALIZERS)
def test_a_seed_fixes_the_weights(name):
    first, again, other = (nn.Network([3, 4, 2], initializer=name, seed=s) for s in (1, 1, 2))
    assert_array_equal(first.weights, again.weights)
    assert not np.array_equal(first.weights, other.weights)


def test_initialiser_scales():
    def hidden(name):
        return nn.Network([50, 200, 1], initializer=name, seed=0).layers[0].weights[:, :-1]

    assert np.abs(hidden("uniform")).max() == pytest.approx(0.1, rel=0.01)
    assert hidden("glorot").var() == pytest.approx(2 / 250, rel=0.05)
    assert hidden("he").var() == pytest.approx(2 / 50, rel=0.05)
    assert_allclose(np.linalg.norm(hidden("nguyen_widrow"), axis=1), 0.7 * 200 ** (1 / 50))


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([3],), "sizes"),
        (([3, 0, 1],), "whole number"),
        (([3, 2, 1], "tan"), "unknown activation 'tan'.*tanh"),
        (([3, 2, 1], ["tanh", "relu"]), "lists 2 for 1"),
        (([3, 2, 2], "softmax"), "softmax"),
        (([3, 1], "tanh", "softmax"), "softmax"),
    ],
)
def test_bad_networks_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        nn.Network(*arguments)


def test_weights_never_broadcast():
    network = nn.Network([2, 2, 1])
    for owner in (network, network.layers[0], network.layers[0].neurons[0]):
        with pytest.raises(ValueError, match="must have shape"):
            owner.weights = 0.0


@pytest.mark.parametrize("loss, output", [(loss, a) for loss in OUTPUTS for a in OUTPUTS[loss]])
def test_derivatives_match_finite_differences(loss, output):
    for seed in range(6):
        network, inputs, targets = random_case(seed, loss, output)
        options = {"weight_decay": 0.01, "row_weights": np.arange(12) % 3}
        assert nn.check_gradient(network, inputs, targets, loss, **options)
        assert nn.check_hessian(network, inputs, targets, loss, **options)
        assert nn.check_jacobian(network, inputs, nn.LevenbergMarquardt(loss=loss))


def test_checks_name_the_wrong_weight():
    class WrongSlope(nn.Tanh):
        def derivative(self, net_input, output):
            return 1 - output

    class WrongColumn(nn.LevenbergMarquardt):
        def build_jacobian(self, network, inputs):
            return super().build_jacobian(network, inputs) * np.where(np.arange(7) == 3, 2, 1)

    network = nn.Network([1, 2, 1], WrongSlope(), seed=0)
    for check in (nn.check_gradient, nn.check_hessian):
        assert not check(network, [0.1, 0.5], [1, 2])
    assert "(L0." in str(nn.check_gradient(network, [0.1, 0.5], [1, 2]))
    report = nn.check_jacobian(nn.Network([1, 2, 1], seed=0), [0.1, 0.5], WrongColumn())
    assert not report and "weight 3 (L0.N1.b)" in str(report)


@pytest.mark.parametrize(
    "loss, output, targets, expected",
    [
        ("mse", "linear", [3, 0.5], (9 + 0.25) / 2),
        ("mae", "linear", [3, 0.5], 1.75),
        ("huber", "linear", [3, 0.5], (2.5 + 0.125) / 2),
        ("log_cosh", "linear", [3, 0.5], np.log(np.cosh([3, 0.5])).mean()),
        ("poisson", "logistic", [0, 2], (0.5 + 0.5 - 2 + 2 * np.log(4)) / 2),
        ("binary_cross_entropy", "logistic", [0, 1], np.log(2)),
        ("cross_entropy", "softmax", [0, 1], np.log(2)),
    ],
)
def test_loss_values(loss, output, targets, expected):
    network = nn.Network([1, 2], output_activation=output)
    network.weights = np.zeros(4)
    history = nn.Adam(loss=loss, max_epochs=0).train(network, [1], targets)
    assert history.loss[0] == pytest.approx(expected)


def test_metrics_and_scaler():
    assert nn.rmse([[1], [2]], [1, 4]) == pytest.approx(2**0.5)
    assert nn.r_squared([1, 2, 4], [1, 2, 3]) == pytest.approx(0.5)
    rows = np.array([[0.1, 1e200, 1e-200], [0.1, 3e200, 3e-200], [0.1, 2e200, 2e-200]])
    scaler = nn.StandardScaler.fit(rows)
    assert_allclose(scaler.transform(rows).std(axis=0), [0, 1, 1])
    assert_allclose(scaler.inverse_transform(scaler.transform(rows)), rows)

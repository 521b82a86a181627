"""Raw data trains as standardised data does, and the scaling is on show."""

import pickle

import numpy as np
import pytest
from helpers import TRAINERS
from numpy.testing import assert_allclose, assert_array_equal
from own_models import Skip

import neuralobj as nn
from neuralobj.scaling import moments

DATA = nn.friedman(40, 5)
X, Y = (nn.StandardScaler.fit(rows).transform(rows) for rows in (DATA.inputs, DATA.targets))
RAW = X * [1e-6, 1, 300, 2, 1e7] + [0, 5, 1000, -3, 1e8]


def new(**options):
    return nn.Network([5, 4, 1], seed=0, **options)


def once(network, inputs=RAW, targets=100 * Y, **options):
    nn.LevenbergMarquardt(max_epochs=1).train(network, inputs, targets, **options)
    return network


@pytest.mark.parametrize("name", TRAINERS)
@pytest.mark.parametrize("unit", [1e-9, 1e6])
def test_raw_data_takes_the_steps_of_standardised_data(name, unit):
    networks, histories = [new(), new()], []
    for network, rows in zip(networks, [(X, Y), (RAW, unit * (Y + 7))], strict=True):
        validation = tuple(part[:9] for part in rows)
        histories.append(TRAINERS[name](max_epochs=6).train(network, *rows, validation=validation))
    standard, raw = histories
    assert_allclose(networks[1].weights, networks[0].weights, atol=1e-6)
    assert_allclose(networks[1].predict(RAW) / unit - 7, networks[0].predict(X), atol=1e-5)
    for column in ("loss", "validation_loss", "gradient_norm"):
        assert_allclose(raw[column] / unit**2, standard[column], rtol=1e-4)
    if name == "bayesian":
        assert_allclose(raw["noise"] / unit, standard["noise"], rtol=1e-4)
        assert_allclose(raw["beta"], 1 / (2 * raw["noise"] ** 2))


def test_the_wide_form_and_decay_act_on_the_stored_weights():
    weights = []
    for rows in [(X, Y), (RAW, 50 * Y)]:
        network = nn.Network([5, 9, 1], seed=0)
        nn.LevenbergMarquardt(max_epochs=3, weight_decay=0.01).train(network, *rows)
        weights.append(network.weights)
    assert_allclose(*weights, atol=1e-8)


@pytest.mark.parametrize("seed", range(10))
def test_a_first_program(seed):
    x, network = np.linspace(0, 10, 100), nn.Network([1, 10, 1], seed=seed)
    history = nn.LevenbergMarquardt(goal=1e-5).train(network, x, np.sin(x))
    assert nn.rmse(network.predict(x), np.sin(x)) ** 2 <= 1e-5
    assert "scales its inputs" in repr(network) and "scales its inputs" in str(history)


@pytest.mark.parametrize(
    "inputs, targets, scaled",
    [
        (0.91 * X + 0.09, 2.4 * Y - 1.2, ""),
        (X, Y > 0, ""),
        (X + 0.11, Y, "inputs"),
        (1.11 * X, Y, "inputs"),
        (0.89 * X, Y, "inputs"),
        (X * [1, 1, 1, 1, 0] + [0, 0, 0, 0, 1], Y, ""),
        (X * [1, 1, 1, 1, 0] + [0, 0, 0, 0, 50], Y, "inputs"),
        (X, 0.3 * Y, "targets"),
        (X, 3 * Y, "targets"),
        (X, Y - 2, "targets"),
        (RAW[:1], [9], ""),
    ],
)
def test_what_is_left_alone(inputs, targets, scaled):
    assert once(new(), inputs, targets).scaled == scaled


def test_weights_of_the_users_choice_are_not_scaled():
    assigned, edited = new(), new()
    assigned.weights = assigned.weights
    edited.layers[0].neurons[0].bias = 1
    for network in (assigned, edited, new(initializer="spread"), new(scale=False)):
        assert not once(network).scaled
    assert not once(Skip([5, 5], seed=0), RAW, RAW).scaled
    assert once(new(initializer="he", scale=True)).scaled == "inputs and targets"


def test_looking_at_a_network_does_not_settle_its_scaling(tmp_path):
    network, path = new(), tmp_path / "network.json"
    nn.check_gradient(network, X, Y), nn.hessian(network, X, Y), network.predict(X)
    nn.explain(nn.Adam(), network, RAW, Y)
    with pytest.raises(ValueError, match="validation"):
        once(network, 9 * RAW, validation=(X, Y[:3]))
    with pytest.raises(MemoryError):
        nn.Newton(max_memory=1).train(network, 9 * RAW, Y)
    nn.save_network(network, path)
    expected = once(new()).predict(RAW)
    for twin in (network.copy(), pickle.loads(pickle.dumps(network)), nn.load_network(path)):
        assert_array_equal(once(twin).predict(RAW), expected)


def test_scalers_never_change_after_the_first_training():
    network = once(new(), RAW, Y)
    scaler = network.input_scaler
    once(network, 2 * RAW, 100 * Y)
    assert network.input_scaler is scaler and network.target_scaler is None


def test_a_scaler_of_the_users_is_kept_or_refused():
    network = new()
    network.input_scaler = own = nn.StandardScaler.fit(2 * RAW)
    assert once(network).input_scaler is own
    for wrong in (own, nn.StandardScaler([0], [0]), "standard"):
        with pytest.raises((TypeError, ValueError), match="scaler"):
            network.target_scaler = wrong


def test_targets_share_one_scale():
    scaler = once(nn.Network([5, 2], seed=0), X, Y * [10, 70] + [3, 4]).target_scaler
    assert_allclose([scaler.mean, scaler.scale], [[3, 4], [50, 50]])


def test_targets_are_scaled_only_under_a_linear_output_and_a_loss_of_the_error():
    class Relative(nn.MeanSquaredError):
        def value(self, output, target):
            return (output - target) ** 2 / (1 + target**2)

    for network, loss in [(new(output_activation="softplus"), "mse"), (new(), Relative())]:
        nn.Adam(loss=loss, max_epochs=0).train(network, RAW, 100 * Y)
        assert network.scaled == "inputs"


def test_a_robust_loss_keeps_its_threshold_and_is_not_scaled_by_an_outlier():
    targets, network = np.r_[100 * Y[:-1], [[1e9]]], new()
    history = nn.LevenbergMarquardt(loss=nn.Huber(5), max_epochs=3).train(network, X, targets)
    assert network.target_scaler.scale == pytest.approx(100, rel=0.2)
    assert history.loss[-1] == pytest.approx(nn.Huber(5).value(network.predict(X), targets).mean())


def test_row_weights_count_in_the_scalers():
    counts = np.arange(40) % 3
    weighted = once(new(), row_weights=counts)
    repeated = once(new(), np.repeat(RAW, counts, axis=0), np.repeat(100 * Y, counts, axis=0))
    assert_allclose(weighted.predict(RAW), repeated.predict(RAW))


def test_moments_pool_over_blocks():
    blocks = [(RAW[:3], None), (RAW[3:25], None), (RAW[25:], None)]
    assert_allclose(moments(blocks), [RAW.mean(axis=0), RAW.std(axis=0)], atol=1e-20)


@pytest.mark.parametrize("kind", [nn.LevenbergMarquardt, nn.ScaledConjugateGradient])
@pytest.mark.parametrize("inputs, unit", [(X, 1e-12), (1e9 * X, 1e9)])
def test_default_limits_do_not_depend_on_units_even_without_scalers(kind, inputs, unit):
    network = nn.Network([5, 1])
    network.weights = np.zeros(6)
    kind().train(network, inputs, unit * X.sum(axis=1))
    assert_allclose(network.weights[:5], unit * X[0, 0] / inputs[0, 0], rtol=1e-6)


def test_limits_that_are_passed_stay_absolute():
    history = nn.LevenbergMarquardt(min_gradient=1e-10).train(new(), X, 1e-9 * Y)
    assert (history.stop_reason, history.epochs) == (nn.StopReason.MIN_GRADIENT, 0)

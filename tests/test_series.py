import numpy as np
import pytest
from helpers import frame
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn

SINE = nn.noisy_sine()


def test_an_update_rescales_without_changing_the_function():
    data, price = frame()
    model = nn.fit(data, price)
    before = model.predict(data)
    window = data[data["kind"] == "flat"].assign(age=1.0, size=lambda d: 3 * d["size"])
    model.update(window, 2 * price[window.index], epochs=0)
    assert model.committee.input_scaler.mean[0] == pytest.approx(window["size"].mean())
    assert_allclose(model.predict(data), before)


def test_a_failed_update_changes_nothing():
    def interrupt(network, history):
        raise KeyboardInterrupt

    model = nn.fit(SINE.inputs, SINE.targets)
    before = model.predict_interval([0, 1])
    with pytest.raises(ValueError, match="too small"):
        model.update([1], [2])
    with pytest.raises(ValueError, match="learning rate"):
        model.update(SINE.inputs, -SINE.targets, trainer=nn.Backpropagation(learning_rate=1000))
    with pytest.raises(KeyboardInterrupt):
        model.update(SINE.inputs, -SINE.targets, trainer=nn.Adam(callbacks=interrupt))
    assert_array_equal(model.predict_interval([0, 1]), before)


def test_1000_updates_on_a_trend_across_a_save_and_a_load(tmp_path):
    time = np.arange(1064)
    series = 0.5 * time + 5 * np.sin(time / 2) + np.random.default_rng(0).normal(0, 0.3, 1064)
    inputs, targets = nn.lagged_rows(series, 4)
    model, errors, covered = nn.fit(inputs[:60], targets[:60], hidden=4, n_networks=2), [], []
    for now in range(60, 1060):
        errors.append(model.predict(inputs[now])[0] - targets[now])
        low, high = model.predict_interval(inputs[now])
        covered.append(low[0] < targets[now] < high[0])
        window = inputs[now - 59 : now + 1], targets[now - 59 : now + 1]
        if now == 500:
            model.save(tmp_path / "model.json")
            kept, model = model.update(*window), nn.Model.load(tmp_path / "model.json")
        model.update(*window)
        if now == 500:
            assert_array_equal(model.predict(inputs), kept.predict(inputs))

    def afresh(now):
        window = slice(now - 60, now)
        fresh = nn.fit(inputs[window], targets[window], hidden=4, n_networks=2)
        return fresh.predict(inputs[now])[0] - targets[now]

    fresh_errors = [afresh(now) for now in range(1000, 1060)]
    assert np.linalg.norm(errors[-60:]) < 1.15 * np.linalg.norm(fresh_errors)
    assert np.sqrt(np.mean(np.square(errors))) < np.diff(series).std()  # the last-value guess
    assert np.mean(covered) > 0.88


def test_lagged_rows_hold_only_the_past():
    inputs, targets = nn.lagged_rows([1, 2, 3, 4], 2, outside=[10, 20, 30, 40])
    assert inputs.tolist() == [[2, 1, 20, 10], [3, 2, 30, 20]] and targets.tolist() == [3, 4]


def test_forecasts_feed_back_their_own_predictions():
    push = np.random.default_rng(0).normal(size=110)
    series = np.zeros(110)
    for t in range(2, 110):
        series[t] = 0.9 * series[t - 1] - 0.5 * series[t - 2] + push[t - 1]
    model = nn.fit(*nn.lagged_rows(series[:100], 2, push[:100]), hidden=())
    assert_allclose(nn.forecast(model, series[:100], 10, push[:109]), series[100:], atol=1e-4)
    with pytest.raises(ValueError, match="outside needs 109 rows"):
        nn.forecast(model, series[:100], 10, push[:100])

    wave = np.sin(np.arange(70) / 3)
    model = nn.fit(*nn.lagged_rows(wave[:60], 2), hidden=())
    assert_allclose(nn.forecast(model, wave[:60], 10), wave[60:], atol=1e-4)


def test_an_update_recovers_from_a_window_of_pure_noise():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(200, 3))
    with pytest.warns(UserWarning, match="no pattern"):
        model = nn.fit(inputs, random.normal(size=200), n_networks=2)
    targets = np.sin(2 * inputs[:, 0]) * inputs[:, 1]
    for _ in range(8):
        model.update(inputs, targets)
    assert nn.r_squared(model.predict(inputs), targets) > 0.98

"""Ordinary data on which a default fit could be silently wrong. None of it was used in tuning."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes

import neuralobj as nn

pytestmark = pytest.mark.parametrize("seed", [101, 102, 103])


def coverage(model, inputs, targets):
    low, high = model.predict_interval(inputs)
    return np.mean((low <= targets) & (targets <= high))


def smooth_rows(random, n_rows, n_inputs=3, noise=0.1):
    inputs = random.normal(size=(n_rows, n_inputs))
    clean = np.tanh(2 * inputs[:, 0]) + 0.5 * inputs[:, 1] * inputs[:, 2]
    return inputs, clean + random.normal(0, noise, n_rows)


def errors_on_the_latest_fifth(series, lags):
    """Of the model, the last value and a linear fit."""
    inputs, targets = nn.lagged_rows(series, lags)
    end, with_ones = int(0.8 * len(targets)), np.column_stack([inputs, np.ones(len(inputs))])
    line = with_ones[end:] @ np.linalg.lstsq(with_ones[:end], targets[:end])[0]
    ours = nn.fit(inputs[:end], targets[:end]).predict(inputs[end:])
    return [nn.rmse(guess, targets[end:]) for guess in (ours, inputs[end:, 0], line)]


def test_copies_add_no_evidence(seed):
    inputs, targets = load_diabetes(return_X_y=True)
    known, held = np.split(np.random.default_rng(seed).permutation(442), [200])
    once, twice = (nn.fit(inputs[rows], targets[rows]) for rows in (known, np.tile(known, 2)))
    assert_array_equal(twice.predict_interval(inputs[held]), once.predict_interval(inputs[held]))
    assert nn.rmse(twice.predict(inputs[held]), targets[held]) < 61
    assert coverage(twice, inputs[held], targets[held]) > 0.9


def test_a_repeat_is_a_weight(seed):
    random = np.random.default_rng(seed)
    (inputs, targets), counts = smooth_rows(random, 40), random.integers(0, 4, 40)
    repeated = nn.fit(inputs.repeat(counts, axis=0), targets.repeat(counts), hidden=4)
    weighted = nn.fit(inputs, targets, row_weights=counts, hidden=4)
    assert_allclose(weighted.predict(inputs), repeated.predict(inputs))


def test_repeats_by_chance_are_evidence(seed):
    random = np.random.default_rng(seed)
    inputs = random.integers(0, 2, (3000, 2))
    chances = np.array([0.2, 0.7, 0.6, 0.4])
    model = nn.fit(inputs, random.random(3000) < chances[inputs @ [2, 1]])
    assert_allclose(model.predict_proba([[0, 0], [0, 1], [1, 0], [1, 1]])[:, 1], chances, atol=0.05)


@pytest.mark.filterwarnings("ignore:.*far outside")
def test_a_growing_series(seed):
    series = 50 * np.exp(np.cumsum(np.random.default_rng(seed).normal(0.003, 0.004, 700)))
    ours, last_value, line = errors_on_the_latest_fifth(series, 5)
    assert ours < 1.15 * min(last_value, line)


def test_a_nonlinear_series(seed):
    random, series = np.random.default_rng(seed), np.zeros(500)
    for t in range(2, 500):
        series[t] = 2 * np.sin(2 * series[t - 1]) - 0.3 * series[t - 2] + random.normal(0, 0.1)
    ours, _, line = errors_on_the_latest_fifth(series, 3)
    assert ours < 0.125 < line / 3  # the noise is 0.1


def test_counting_goes_on(seed):
    series = np.arange(1, 501)
    model = nn.fit(*nn.lagged_rows(series, seed - 99), seed=seed)
    with pytest.warns(UserWarning, match="far outside"):
        assert nn.forecast(model, series, 500)[-1] == pytest.approx(1000, abs=0.1)


@pytest.mark.parametrize("is_sorted", [True, False])
def test_many_waves(seed, is_sorted):
    x, between = np.random.default_rng(seed).uniform(0, 60, 480), np.linspace(0.5, 59.5, 300)
    x = np.sort(x) if is_sorted else x
    assert nn.r_squared(nn.fit(x, np.sin(x), seed=seed).predict(between), np.sin(between)) > 0.99


def test_a_clean_target_beside_a_noisy_one(seed):
    random = np.random.default_rng(seed)
    inputs, clean = smooth_rows(random, 900, noise=0.01)
    inputs = inputs[keep := np.abs(inputs).max(axis=1) < 2]
    both = np.column_stack([clean[keep], inputs[:, 0] + random.normal(size=len(inputs))])
    alone, beside = (
        nn.rmse(nn.fit(inputs[:300], some[:300]).predict(inputs[300:])[:, 0], both[300:, 0])
        for some in (both[:, :1], both)
    )
    assert beside < 2 * alone


def test_four_useful_inputs_among_68(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(1400, 68))
    targets = np.sin(2 * x[:, 5]) + x[:, 20] * x[:, 33] + x[:, 60] + random.normal(0, 0.3, 1400)
    model = nn.fit(x[:400], targets[:400])
    assert nn.rmse(model.predict(x[400:]), targets[400:]) < 0.5
    assert sum(model.relevance[f"x{place + 1}"] for place in (5, 20, 33, 60)) > 0.8


def test_noise_that_grows_with_the_target(seed):
    random = np.random.default_rng(seed)
    inputs = random.normal(size=(5600, 3))
    expected = 200 * np.exp(inputs @ [0.4, 0.25, 0.1])
    prices = expected * random.lognormal(0, 0.15, 5600)
    model = nn.fit(inputs[:600], prices[:600])
    fifths = np.split(600 + np.argsort(expected[600:]), 5)
    assert min(coverage(model, inputs[fifth], prices[fifth]) for fifth in fifths) >= 0.9
    widths = [np.ptp(model.predict_interval(inputs[fifth]), axis=0).mean() for fifth in fifths]
    assert widths[-1] > 2.5 * widths[0]  # the noise itself is 3.8 times as large


@pytest.mark.parametrize("column, name", [(1, "x2"), (3, "y1")])
def test_a_code_for_missing_is_named_and_does_no_harm(seed, column, name):
    table = np.column_stack(smooth_rows(np.random.default_rng(seed), 700))
    spoilt, test = table[:200].copy(), table[200:]
    spoilt[17, column] = -9999

    def score(model):
        return nn.r_squared(model.predict(test[:, :3]), test[:, 3])

    model = nn.fit(table[:200, :3], table[:200, 3], hidden=8)
    clean = score(model)
    for learn in (model.update, lambda *rows: nn.fit(*rows, hidden=8)):
        with pytest.warns(UserWarning, match=f"'{name}' is -9999"):
            assert score(learn(spoilt[:, :3], spoilt[:, 3])) > clean - 0.02


@pytest.mark.parametrize("settings", [{}, {"hidden": (50,), "trainer": nn.LevenbergMarquardt()}])
def test_rows_without_noise(seed, settings):
    series = [np.random.default_rng(seed).uniform(0.2, 0.8)]
    for _ in range(300):
        series.append(3.9 * series[-1] * (1 - series[-1]))
    inputs, targets = nn.lagged_rows(series, 2)
    model = nn.fit(inputs[:250], targets[:250], **settings)
    assert nn.rmse(model.predict(inputs[250:]), targets[250:]) < 1e-3
    assert np.ptp(model.predict_interval(inputs[250:]), axis=0).max() < 0.05


def test_the_model_knows_its_error_on_unseen_rows(seed):
    inputs, targets = smooth_rows(np.random.default_rng(seed), 2400, noise=0.3)
    model = nn.fit(
        {"c": inputs[:400, 0], "a": inputs[:400, 1], "b": inputs[:400, 2]}, targets[:400]
    )
    actual = nn.rmse(model.predict(inputs[400:]), targets[400:])
    assert model.held_out.error == pytest.approx(actual, rel=0.2)
    assert model.held_out.linear_error == pytest.approx(0.67, rel=0.2)  # √(0.3² + 0.5² + 0.33²)
    assert list(model.relevance) == ["c", "a", "b"] and "against a linear fit" in repr(model)
    assert sum(model.relevance.values()) == pytest.approx(1)

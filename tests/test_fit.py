import io
import sys

import numpy as np
import pandas as pd
import pytest
import tqdm
from helpers import frame
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn

SINE = nn.noisy_sine()


@pytest.mark.parametrize("scale, shift, unit", [(1, 0, 1), (1, 1e9, 1e-9), (1e-150, 0, 1e150)])
def test_any_units_and_constant_or_duplicate_columns(scale, shift, unit):
    def widened(x):
        return np.hstack([x, x, 0 * x + 0.1]) * scale + shift

    model = nn.fit(widened(SINE.inputs), SINE.targets * unit)
    assert nn.rmse(model.predict(widened(SINE.test_inputs)) / unit, SINE.test_targets) < 0.115


def test_constant_targets_are_predicted_exactly():
    model = nn.fit(SINE.inputs, np.full(81, 1e-9))
    assert_allclose(model.predict([0.3]), [1e-9], rtol=1e-9)
    assert_allclose(model.predict_interval([0.3]), [[1e-9], [1e-9]], rtol=1e-9)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("n_rows", [2, 3, 5])
@pytest.mark.parametrize("in_time_order", [True, False])
def test_very_few_rows(n_rows, in_time_order):
    x = np.arange(n_rows) + 0.5
    assert_allclose(nn.fit(x, 2 * x, in_time_order=in_time_order).predict(x), 2 * x, atol=1)


def test_shapes_and_seeds():
    flat, column = nn.fit(SINE.inputs, SINE.targets[:, 0]), nn.fit(SINE.inputs, SINE.targets)
    assert flat.predict([0, 1]).shape == (2,) and column.predict([0, 1]).shape == (2, 1)
    assert_array_equal(flat.predict([0, 1]), column.predict([0, 1])[:, 0])
    assert nn.fit(SINE.inputs, SINE.targets, seed=1).predict([0]) != column.predict([0])


def test_several_targets_and_a_goal_in_their_units():
    targets = np.hstack([1000 * SINE.targets, np.cos(SINE.inputs) / 1000])
    trainer = nn.LevenbergMarquardt(goal=6000)
    model = nn.fit(SINE.inputs, targets, trainer=trainer, validation_fraction=0)
    predicted = model.predict(SINE.inputs)
    assert model.history.stop_reason is nn.StopReason.GOAL and trainer.last_trained is None
    assert model.history.loss[-1] == pytest.approx(nn.rmse(predicted, targets) ** 2)
    assert nn.r_squared(predicted, targets) > 0.95


@pytest.mark.parametrize("trainer", [nn.Adam(), nn.LBFGS(loss="huber"), nn.LevenbergMarquardt()])
def test_another_trainer_stops_early(trainer):
    model = nn.fit(SINE.inputs, SINE.targets, trainer=trainer)
    low, high = model.predict_interval(SINE.test_inputs)
    assert model.history.best_epoch is not None
    assert np.mean((low < SINE.test_targets) & (SINE.test_targets < high)) > 0.88


def test_counts():
    inputs = np.linspace(0, 3, 200)
    counts = np.random.default_rng(0).poisson(50 * np.exp(inputs))
    model = nn.fit(inputs, counts, trainer=nn.BayesianRegularization(loss="poisson", max_epochs=50))
    assert_allclose(model.update(inputs, counts).predict([1, 2]), 50 * np.exp([1, 2]), rtol=0.05)


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [7, -1, 3], ["a", "b", "c"]])
def test_classifiers_return_the_original_labels(labels):
    targets = np.array(labels)[np.arange(60) % len(labels)]
    inputs = np.arange(60) % len(labels) + np.random.default_rng(0).normal(0, 0.1, 60)
    model = nn.fit(inputs, targets, task="classification" if labels[0] == 7 else None)
    assert_array_equal(model.predict(inputs), targets, strict=True)
    probabilities = model.predict_proba(inputs)
    assert_allclose(probabilities.sum(axis=1), 1)
    assert probabilities.max(axis=1).mean() > 0.9


@pytest.mark.parametrize(
    "inputs, targets, message",
    [
        ([1, 2, 3], [0, 1, 1], "classes or amounts"),
        ([1, 2, 3], ["a", "a", "a"], "one class"),
        ([1], [0.5], "two different rows"),
        ([], [], "empty"),
        ([1, 2], [0.5], "2 rows but targets has 1"),
        ({"a": [1, np.inf]}, [0.5, 1], r"inputs\['a'\] holds inf in row 1"),
        ({"a": [1, "oops"]}, [0.5, 1], "mixes numbers"),
        ([1, 2], [np.nan, None], "missing in every row"),
        (np.eye(2, 30), np.ones((2, 30)) / 3, "transpose"),
        (np.eye(2, 30), np.arange(30) / 7, "transpose"),
        ({"a": [*map(str, range(12)), "oops"]}, np.arange(13), "numbers as text.*oops"),
        ({"a": ["1", "2", "3", "oops"]}, [0.5, 1, 2, 3], "numbers as text.*oops"),
        ({"a": [f"id{n}" for n in range(30)]}, np.arange(30), "identifier"),
        ({"a": pd.date_range("2020", periods=2)}, [0.5, 1], "not a real number"),
    ],
)
def test_refusals(inputs, targets, message):
    with pytest.raises(ValueError, match=message):
        nn.fit(inputs, targets)


def test_columns_are_matched_by_name():
    data, price = frame()
    model = nn.fit(data, price)
    expected = model.predict(data)
    assert nn.rmse(expected, price) < 6
    assert_array_equal(model.predict(data[["kind", "age", "size"]].assign(extra="x")), expected)
    assert_allclose(model.predict(data.iloc[3]), expected[[3]])
    assert_allclose(model.predict(data.iloc[3].to_dict()), expected[[3]])
    with pytest.raises(ValueError, match="no column 'age'"):
        model.predict(data[["size", "kind"]])


@pytest.mark.parametrize("n_rows", [81, 30])
def test_intervals_cover_and_widen(n_rows):
    covered = []
    for seed in range(10):
        sine = nn.noisy_sine(n_rows, seed=seed)
        model = nn.fit(sine.inputs, sine.targets)
        low, high = model.predict_interval(sine.test_inputs, 0.95)
        covered.append(np.mean((low <= sine.test_targets) & (sine.test_targets <= high)))
        near, far = np.ptp(model.predict_interval([0, 4]), axis=0)
        assert far > 2 * near
    assert 0.90 <= np.mean(covered) <= 0.98


def test_sensitivities_are_derivatives_in_the_users_units():
    data, price = frame()
    model = nn.fit(data, pd.DataFrame({"price": price, "half": price / 2}))
    nudged = (model.predict(data.assign(size=data["size"] + 1e-4)) - model.predict(data)) / 1e-4
    assert model.feature_names[0] == "size"
    assert_allclose(model.sensitivities(data)[..., 0], nudged, rtol=1e-4)
    assert_allclose(nudged.mean(axis=0), [3, 1.5], rtol=0.05)


def test_xor_is_not_taken_for_noise():
    xor = nn.xor()
    with pytest.warns(UserWarning, match="only reproduces"):
        model = nn.fit(xor.inputs, xor.targets, task="classification")
    assert model.predict_proba(xor.inputs)[range(4), [0, 1, 1, 0]].min() > 0.9


def test_many_classes_and_inputs_get_a_trainer_without_a_matrix():
    random, labels = np.random.default_rng(0), np.arange(900) % 20
    inputs = random.normal(size=(20, 40))[labels] + random.normal(size=(900, 40))
    model = nn.fit(inputs[:600], pd.Series(labels[:600], dtype="category"))
    assert model.history.trainer_name.endswith("LBFGS")
    assert np.mean(model.predict(inputs[600:]) == labels[600:]) > 0.95
    assert model.update(inputs, labels).history.trainer_name.endswith("LBFGS")


def test_many_overlapping_classes_come_near_the_best_possible_and_stay_there():
    random, labels = np.random.default_rng(7), np.arange(5000) % 30
    centres = random.normal(size=(30, 10))
    inputs = centres[labels] + random.normal(size=(5000, 10))
    nearest = np.linalg.norm(inputs[1000:, np.newaxis] - centres, axis=2).argmin(axis=1)
    best = np.mean(nearest == labels[1000:])
    model = nn.fit(inputs[:1000], labels[:1000], task="classification")
    assert model.decays == [3.0] * 4
    assert np.mean(model.predict(inputs[1000:]) == labels[1000:]) > best - 0.04
    model.update(inputs[:1000], labels[:1000])
    assert model.decays == [3.0] * 4
    assert np.mean(model.predict(inputs[1000:]) == labels[1000:]) > best - 0.04


def test_long_data_with_sharp_borders_between_many_classes_gets_the_weakest_decay():
    inputs = np.random.default_rng(7).normal(size=(6000, 12))
    labels = np.digitize(np.hypot(inputs[:, :6].sum(1), inputs[:, 6:].sum(1)), np.arange(1, 8))
    model = nn.fit(inputs[:4000], labels[:4000], task="classification", n_networks=1)
    assert model.decays == [0.02] and model.history.epochs == 200
    assert np.mean(model.predict(inputs[4000:]) == labels[4000:]) > 0.93


def test_a_product_is_found_among_too_many_inputs_for_a_matrix():
    random = np.random.default_rng(7)
    inputs = random.normal(size=(2000, 200))
    targets = inputs[:, 50] * inputs[:, 150] + inputs[:, 9] + random.normal(0, 0.3, 2000)
    model = nn.fit(inputs[:1000], targets[:1000], n_networks=1)
    assert nn.rmse(model.predict(inputs[1000:]), targets[1000:]) < 0.35  # 1.04 without it


def test_a_few_useful_inputs_are_found_among_too_many_for_a_matrix():
    random = np.random.default_rng(0)
    inputs = random.normal(size=(1000, 400))
    targets = inputs[:, 7] + np.tanh(2 * inputs[:, 300]) + random.normal(0, 0.1, 1000)
    model = nn.fit(inputs[:400], targets[:400], n_networks=1)
    assert nn.rmse(model.predict(inputs[400:]), targets[400:]) < 0.15
    assert "Bayesian" in model.update(inputs[:400], targets[:400]).history.trainer_name


def test_one_progress_bar_for_a_whole_fit(monkeypatch):
    bars = []

    class Bar(tqdm.tqdm):
        def __init__(self, **looks):
            super().__init__(file=io.StringIO(), **looks)
            bars.append(self)

    monkeypatch.setattr("neuralobj.runs.progress.tqdm", Bar)
    monkeypatch.setattr("neuralobj.runs.progress._LONG_SECONDS", 0)
    monkeypatch.setitem(sys.modules, "ipykernel", None)  # as in a notebook
    nn.fit(SINE.inputs, SINE.targets)
    assert [(bar.n, bar.total) for bar in bars] == [(4, 4)]


def test_pandas_categories_are_categories():
    data = pd.DataFrame({"code": pd.Categorical([1, 2, 30] * 10)})
    model = nn.fit(data, [0.5, 9.5, 2.5] * 10, hidden=())
    assert model.feature_names == ["code=1", "code=2", "code=30"]
    assert_allclose(model.predict([{"code": 2}, {"code": 30}]), [9.5, 2.5], atol=1e-3)


@pytest.mark.parametrize("parent", [nn.Poisson, nn.Huber, nn.BinaryCrossEntropy])
def test_a_subclass_of_a_loss_is_treated_as_its_parent(parent):
    inputs = np.linspace(0, 3, 40)
    targets = inputs > 1 if parent.reads_net_input else np.exp(inputs)
    losses = parent(), type("Mine", (parent,), {})()
    models = [nn.fit(inputs, targets, trainer=nn.LBFGS(loss=one, max_epochs=9)) for one in losses]
    assert models[1].loss is losses[1]
    assert np.array_equal(*(model.networks[0].weights for model in models))


def test_a_robust_loss_survives_many_outliers():
    inputs = np.random.default_rng(0).normal(size=(300, 2))
    targets = inputs.sum(axis=1) + np.r_[np.linspace(50, 90, 9), np.zeros(291)]
    model = nn.fit(inputs, targets, hidden=(), loss="huber")  # hidden neurons could isolate them
    # Each outlier pulls by one deviation of 1.4, so 3% of them leave a bias of 0.04, and not 2.1.
    assert np.median(model.predict(inputs) - inputs.sum(axis=1)) == pytest.approx(0.04, abs=0.01)

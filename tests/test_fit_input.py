"""What people pass to `fit` is honoured or refused, and never ignored."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from helpers import frame
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn
from neuralobj.models.student import student_quantile

DATA, PRICE = frame()


def quick(inputs, targets, **settings):
    return nn.fit(inputs, targets, hidden=3, n_networks=1, **settings)


def test_gaps_in_inputs_are_filled_and_may_say_something():
    is_gap = np.arange(90) % 5 == 0
    model = quick(DATA.assign(age=DATA["age"].mask(is_gap)), PRICE + 200 * is_gap)
    assert model.feature_names[-1] == "age is missing"
    rows = [{"size": 100, "age": age, "kind": "flat"} for age in (0, None, np.nan, pd.NA)]
    assert_allclose(model.predict(rows), [300, 500, 500, 500], atol=8)
    with pytest.warns(UserWarning, match="'size' had no gaps"):
        mean = model.predict({**rows[0], "size": None})
    assert_allclose(mean, model.predict({**rows[0], "size": DATA["size"].mean()}))


def test_a_row_with_no_target_is_left_out_and_counted():
    with pytest.warns(UserWarning, match="left out 3 rows whose target is missing"):
        model = quick(DATA, PRICE.mask(PRICE.index < 3))
    assert_array_equal(model.predict(DATA), quick(DATA[3:], PRICE[3:]).predict(DATA))


def test_an_unseen_category_is_unknown_with_one_warning():
    model = quick(DATA, PRICE)
    with pytest.warns(UserWarning, match="'tent'.*'barn'") as caught:
        predicted = model.predict(DATA.assign(kind="tent"))
    assert len(caught) == 1
    assert_array_equal(predicted, model.predict(DATA.assign(kind=None)))


def test_spellings_of_one_category_are_one():
    spellings = ["café", " Café ", "CAFE\u0301", "café", "bar"]
    model = quick({"place": spellings * 6}, np.tile([1.5] * 4 + [9.5], 6) + np.arange(30) / 1e3)
    assert model.feature_names == ["place=bar", "place=café"]
    assert np.ptp(model.predict({"place": spellings[:4]})) == 0


def test_a_loss_keeps_amounts_positive_and_shares_in_range():
    x, far = np.linspace(0, 4, 60), np.linspace(-1.9, 5.9, 50)
    amounts = quick(x, np.exp(-2 * x), loss="poisson")
    shares = quick(x, 1 / (1 + np.exp(8 - 4 * x)), loss="binary_cross_entropy")
    assert amounts.predict(far).min() > 0 and shares.classes is None
    assert shares.predict(far).min() >= 0 and shares.predict(far).max() <= 1
    assert_allclose([amounts.predict(1), shares.predict(2)], [[np.exp(-2)], [0.5]], atol=0.03)


def test_row_weights_pull_the_fit():
    x = np.linspace(0, 1, 80)
    model = quick(np.r_[x, x], np.r_[x, x + 1], row_weights=np.repeat([3, 1], 80))
    assert model.predict(0.5) == pytest.approx(0.75, abs=0.08)


@pytest.mark.parametrize("holder", [np.array, pd.DataFrame, np.ndarray.tolist])
def test_boolean_inputs(holder):
    inputs = np.random.default_rng(0).random((60, 3)) < 0.5
    targets = inputs @ [1.5, 2.5, 0.25]
    assert_allclose(quick(holder(inputs), targets).predict(holder(inputs)), targets, atol=0.1)


def test_one_hot_targets_are_classes():
    model = quick(DATA[["kind", "age"]], pd.get_dummies(DATA["kind"]))
    assert model.predict(DATA).tolist() == DATA["kind"].tolist()
    assert quick(DATA, pd.get_dummies(DATA["kind"]).to_numpy(int)).classes.tolist() == [0, 1, 2]


def test_labels_in_another_order():
    with pytest.raises(ValueError, match="order"):
        quick(DATA, PRICE.sort_values())
    numbers = DATA[["size", "age"]]
    numbered = numbers.set_axis([0, 1], axis=1)
    with pytest.raises(ValueError, match="out of order"):
        quick(numbers.to_numpy(), PRICE).predict(numbered[[1, 0]])
    model = quick(numbered, PRICE)
    assert_array_equal(model.predict(numbered[[1, 0]]), model.predict(numbered))
    model, Row = quick(numbers, PRICE), namedtuple("Row", "age size")
    assert_array_equal(model.predict([Row(0.5, 80)]), model.predict([[80, 0.5]]))


def test_a_category_series_inside_a_dict():
    model = quick({"code": pd.Series([1, 2, 30] * 10, dtype="category")}, [0.5, 9.5, 2.5] * 10)
    assert model.feature_names == ["code=1", "code=2", "code=30"]


def test_a_column_called_filled():
    inputs = pd.DataFrame({"filled": [0.0, 1, 2]})
    history = nn.LevenbergMarquardt().train(nn.Network([1, 1]), inputs, [1, 3, 5])
    assert history.loss[-1] < 1e-12


def test_forecast_refuses_a_masked_value_and_a_forgotten_outside():
    series, push = np.random.default_rng(0).normal(size=(2, 60)).cumsum(axis=1)
    with pytest.raises(ValueError, match="outside="):
        nn.forecast(quick(*nn.lagged_rows(series, 2, push)), series, 3)
    with pytest.raises(ValueError, match="end of series"):
        masked = np.ma.masked_array(series, np.arange(60) == 59)
        nn.forecast(quick(*nn.lagged_rows(series, 2)), masked, 3)


def test_dated_rows_are_judged_on_the_latest():
    days = pd.date_range("2020", periods=90)
    assert quick(DATA.set_axis(days), PRICE.set_axis(days)).held_out.is_latest
    assert quick(DATA, PRICE, in_time_order=True).held_out.is_latest
    assert not quick(DATA, PRICE).held_out.is_latest


@pytest.mark.parametrize(
    "level, freedom, tabled",
    [(0.95, 1, 12.7062), (0.95, 2, 4.30265), (0.99, 5, 4.03214), (0.9, 30, 1.69726)]
    + [(0.95, 1e7, 1.95996), (0.999, 1, 636.619)],
)
def test_students_t(level, freedom, tabled):
    assert student_quantile(level, freedom) == pytest.approx(tabled, rel=1e-5)


def test_a_prediction_far_outside_says_so(recwarn):
    model = quick(DATA, PRICE)
    model.predict(DATA.assign(size=160))
    assert not recwarn
    with pytest.warns(UserWarning, match="'size' goes far outside"):
        model.predict(DATA.assign(size=1000))

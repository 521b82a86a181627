import numpy as np
import pytest
from helpers import frame
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import neuralobj as nn
from neuralobj.sklearn import Classifier, Regressor


@parametrize_with_checks([Regressor((3,), n_networks=1), Classifier((3,), n_networks=1)])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_parallel_grid_search_over_a_pipeline():
    sine = nn.noisy_sine()
    pipeline = make_pipeline(
        MinMaxScaler(), Regressor(trainer=nn.LevenbergMarquardt(max_epochs=20))
    )
    folds = KFold(3, shuffle=True, random_state=0)
    search = GridSearchCV(pipeline, {"regressor__hidden": [(), (5,)]}, cv=folds, n_jobs=2)
    search.fit(sine.inputs, sine.targets[:, 0])
    assert search.best_params_ == {"regressor__hidden": (5,)} and search.best_score_ > 0.9


def test_the_model_keeps_the_labels_and_the_names():
    data, _ = frame()
    labels = data["kind"].map({"flat": 1, "house": 2, "barn": 3})
    model, module = Classifier(2, n_networks=1).fit(data, labels).model_, {}
    exec(model.to_python(), module)
    assert model.input_names == ["size", "age", "kind"]
    assert model.predict(data).tolist() == labels.tolist()
    assert list(map(module["predict"], data.to_dict("records"))) == labels.tolist()


@pytest.mark.filterwarnings("ignore:.*(never seen|no gaps)")
def test_cross_validation_with_a_gap_and_a_rare_category():
    data, price = frame()
    data.loc[0, "kind"], data.loc[50, "age"] = "tent", np.nan
    assert cross_val_score(Regressor(3, n_networks=1), data, price, cv=3).min() > 0.9


def test_a_grid_search_reaches_the_trainers_settings():
    (data, price), trainer = frame(), nn.LBFGS()
    search = GridSearchCV(Regressor(3, trainer=trainer), {"trainer__max_epochs": [1, 40]}, cv=2)
    assert search.fit(data, price).best_params_ == {"trainer__max_epochs": 40}
    assert trainer.max_epochs == nn.LBFGS().max_epochs

from sklearn.model_selection import GridSearchCV, KFold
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

"""`fit` as scikit-learn estimators, for pipelines, cross-validation and grid searches."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuralobj.models.fitting import fit
from neuralobj.models.model import Model
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'neuralobj.sklearn needs scikit-learn 1.6 or newer: pip install "scikit-learn>=1.6"'
    ) from error


class _Estimator(BaseEstimator):
    """The settings are `neuralobj.fit`'s, with `random_state` for its seed. It sets `model_`."""

    def __init__(
        self,
        hidden: int | Sequence[int] = (20,),
        *,
        activation: str | None = None,
        trainer: Trainer | None = None,
        n_networks: int | None = None,
        validation_fraction: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.trainer = trainer
        self.n_networks = n_networks
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def _fit(self, inputs: Array, targets: NDArray[Any], task: str) -> Model:
        settings = self.get_params(deep=False)
        seed = settings.pop("random_state")
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31 - 1)
        return fit(inputs, targets, task=task, seed=seed, **settings)

    def _checked(self, X: Any) -> Array:
        check_is_fitted(self)
        return validate_data(self, X, reset=False)


class Regressor(RegressorMixin, _Estimator):
    def fit(self, X: Any, y: Any) -> "Regressor":
        X, y = validate_data(self, X, y, multi_output=True, y_numeric=True, ensure_min_samples=2)
        self.model_ = self._fit(X, y, "regression")
        return self

    def predict(self, X: Any) -> Array:
        inputs = self._checked(X)
        return self.model_.predict(inputs)

    def predict_interval(self, X: Any, level: float = 0.95) -> tuple[Array, Array]:
        inputs = self._checked(X)
        return self.model_.predict_interval(inputs, level)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class Classifier(ClassifierMixin, _Estimator):
    def fit(self, X: Any, y: Any) -> "Classifier":
        X, y = validate_data(self, X, y, ensure_min_samples=2)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.model_ = self._fit(X, codes, "classification")
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        inputs = self._checked(X)
        return self.classes_[self.model_.predict(inputs)]

    def predict_proba(self, X: Any) -> Array:
        inputs = self._checked(X)
        return self.model_.predict_proba(inputs)

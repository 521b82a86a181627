"""`fit` as scikit-learn estimators, for pipelines, cross-validation and grid searches."""

import copy
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.columns import is_text
from neuralobj.losses import Loss
from neuralobj.models.fitting import fit
from neuralobj.models.model import Model
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array, look_up, require_same_order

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
        loss: str | Loss | None = None,
        in_time_order: bool | None = None,
        trainer: Trainer | None = None,
        n_networks: int | None = None,
        validation_fraction: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.hidden = hidden
        self.activation = activation
        self.loss = loss
        self.in_time_order = in_time_order
        self.trainer = trainer
        self.n_networks = n_networks
        self.validation_fraction = validation_fraction
        self.random_state = random_state

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """A trainer's settings are `trainer__max_epochs` and so on."""
        params = super().get_params(deep)
        if deep and isinstance(self.trainer, Trainer):
            params |= {f"trainer__{key}": value for key, value in _settings(self.trainer).items()}
        return params

    def set_params(self, **params: Any) -> Any:
        nested = [name for name in params if name.startswith("trainer__")]
        changes = {name.removeprefix("trainer__"): params.pop(name) for name in nested}
        super().set_params(**params)
        if changes:
            if self.trainer is None:
                raise ValueError(f"{nested[0]} needs a trainer: pass one as trainer=")
            self.trainer = copy.copy(self.trainer)  # another estimator may have the same one
        for name, value in changes.items():
            look_up(name, _settings(self.trainer), "trainer setting")
            setattr(self.trainer, name, value)
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _fit(self, X: Any, y: Any, sample_weight: Any, task: str, **checks: Any) -> Model:
        require_same_order(X=X, y=y, sample_weight=sample_weight)
        inputs = self._inputs(X, reset=True, ensure_min_samples=2)
        targets = validate_data(self, y=y, reset=False, **checks)
        if task == "classification":
            check_classification_targets(targets)
        settings = self.get_params(deep=False)
        seed = settings.pop("random_state")
        if isinstance(seed, np.random.RandomState):
            seed = seed.randint(2**31 - 1)
        targets = y if hasattr(y, "iloc") and y.ndim == targets.ndim else targets  # with its name
        return fit(inputs, targets, task=task, row_weights=sample_weight, seed=seed, **settings)

    def _inputs(self, X: Any, **checks: Any) -> Any:
        """scikit-learn checks them; but a DataFrame goes on whole, with its names and types."""
        if hasattr(X, "columns"):
            return validate_data(self, X, skip_check_array=True, reset=checks["reset"])
        if isinstance(X, list):
            X = np.array(X, dtype=object)  # so that numbers beside text stay numbers
        kind = None if is_text(np.ravel(np.asarray(X))) else "numeric"
        return validate_data(self, X, dtype=kind, ensure_all_finite="allow-nan", **checks)

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self)
        return self._inputs(X, reset=False)


class Regressor(RegressorMixin, _Estimator):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Regressor:
        checks = {"multi_output": True, "y_numeric": True}
        self.model_ = self._fit(X, y, sample_weight, "regression", **checks)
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
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Classifier:
        self.model_ = self._fit(X, y, sample_weight, "classification")
        self.classes_ = self.model_.classes
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        inputs = self._checked(X)
        return self.model_.predict(inputs)

    def predict_proba(self, X: Any) -> Array:
        inputs = self._checked(X)
        return self.model_.predict_proba(inputs)


def _settings(trainer: Any) -> dict[str, Any]:
    names = [field.name for field in attrs.fields(type(trainer)) if field.init]
    return {name: getattr(trainer, name) for name in names}

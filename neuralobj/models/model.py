"""A fitted model: raw inputs in, predictions in the targets' units out. `fit` makes one."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.encoding import Encoder
from neuralobj.data.targets import Targets
from neuralobj.losses import Loss
from neuralobj.models.committee import Committee
from neuralobj.models.export import python_source
from neuralobj.models.files import FilePath, read_file, write_file
from neuralobj.models.model_files import describe_parts, rebuild_parts
from neuralobj.models.training import revive, train_committee, typical, update_trainer, with_loss
from neuralobj.models.uncertainty import Uncertainty
from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array, require_count, require_same_length


@attrs.define(eq=False, repr=False)
class Model:
    """It stores no rows. `histories` are from the last fit or update, and are not saved."""

    encoder: Encoder
    targets: Targets
    committee: Committee
    loss: Loss | None  # None if it was a user's own, which a file cannot hold
    decays: list[float | None]  # each network's α/β, from which an update goes on
    uncertainty: Uncertainty | None
    lags: int = 0  # the command's --lags
    histories: list[History] = attrs.Factory(list)

    @property
    def networks(self) -> list[Network]:
        """They work on scaled numbers; `committee` has the scalers."""
        return self.committee.networks

    @property
    def history(self) -> History:
        """The first network's, in the targets' units."""
        if not self.histories:
            raise AttributeError("a model file keeps no history: fit or update to get one")
        return self.histories[0]

    @property
    def input_names(self) -> list[str]:
        return list(self.encoder.categories)

    @property
    def feature_names(self) -> list[str]:
        """The input columns, with each text column spread into `name=category`."""
        return [name if text is None else f"{name}={text}" for name, text in self.encoder.features]

    @property
    def target_names(self) -> list[str]:
        return self.targets.names

    @property
    def classes(self) -> NDArray[Any] | None:
        """A classifier's labels, in the order of `predict_proba`'s columns."""
        return self.targets.classes

    def predict(self, inputs: Any) -> NDArray[Any]:
        """Amounts or labels, shaped as the targets were."""
        if self.classes is None:
            return self.targets.shaped(self.committee.predict(self.encoder.encode(inputs)))
        choices = self.predict_proba(inputs).argmax(axis=1, keepdims=True)
        return self.targets.shaped(self.classes[choices])

    def predict_proba(self, inputs: Any) -> Array:
        """(rows, classes)"""
        if self.classes is None:
            raise ValueError("this model predicts amounts: use predict or predict_interval")
        outputs = self.committee.predict(self.encoder.encode(inputs))
        return np.hstack([1 - outputs, outputs]) if len(self.classes) == 2 else outputs

    def predict_interval(self, inputs: Any, level: float = 0.95) -> tuple[Array, Array]:
        """(low, high), between which a fresh target lies with probability `level`."""
        if self.uncertainty is None:
            raise ValueError("there are no intervals for classes (use predict_proba) or for counts")
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, like 0.95, not {level!r}")
        features = self.encoder.encode(inputs)
        middle = self.committee.predict(features)
        half = self.uncertainty.half_width(self.committee, features, level)
        return self.targets.shaped(middle - half), self.targets.shaped(middle + half)

    def sensitivities(self, inputs: Any) -> Array:
        """The derivative of each prediction for each of `feature_names`, in their own units.

        Shaped like `predict` (or, for a classifier, `predict_proba`) with one more axis.
        """
        slopes = self.committee.sensitivities(self.encoder.encode(inputs))
        if self.classes is None:
            return self.targets.shaped(slopes)
        return np.hstack([-slopes, slopes]) if len(self.classes) == 2 else slopes

    def update(
        self, inputs: Any, targets: Any, *, epochs: int = 5, trainer: Trainer | None = None
    ) -> "Model":
        """Go on from the present weights, on the whole current window. A failure changes nothing.

        It runs `epochs` of Bayesian regularisation with the model's loss, or else `trainer`.
        """
        require_count(epochs, "epochs", 0)
        features, wanted = self.encoder.encode(inputs), self.targets.encode(targets)
        require_same_length(features, wanted, "targets")
        least = max(10, features.shape[1] + 2)
        if len(features) < least:
            raise ValueError(
                f"a window of {len(features)} rows is too small: a model stores no rows, so pass "
                f"all that it should know, old and new, and at least {least}"
            )
        if trainer is not None:
            trainers = [with_loss(trainer, self.targets)] * len(self.networks)
        elif self.loss is not None:
            trainers = [update_trainer(self.loss, epochs, decay) for decay in self.decays]
        else:
            raise ValueError(
                "this model was fitted with a loss of your own: pass a trainer with it"
            )

        usual = typical(wanted, trainers[0].loss)
        committee = self.committee.rescaled(features, usual, self.encoder.is_indicator)
        if trainers[0].max_epochs:
            for network in committee.networks:
                revive(network)
        trained = train_committee(committee, trainers, (features, wanted))
        self.committee, (self.histories, self.decays, self.uncertainty) = committee, trained
        return self

    def to_python(self) -> str:
        """The source of a module with a function `predict(row)` that needs only `math`."""
        return python_source(self.encoder, self.committee, self.classes)

    def save(self, path: FilePath) -> None:
        write_file(path, "model", describe_parts(attrs.asdict(self, recurse=False)))

    @classmethod
    def load(cls, path: FilePath) -> "Model":
        return cls(**read_file(path, "model", rebuild_parts))

    def __repr__(self) -> str:
        task = "regression" if self.classes is None else f"{len(self.classes)} classes"
        shape = "-".join(map(str, self.networks[0].sizes))
        return f"Model({task}, the mean of {len(self.networks)} × {shape})"

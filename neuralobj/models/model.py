"""A fitted model: raw inputs in, predictions in the targets' units out. `fit` makes one."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.activations import Linear
from neuralobj.data.encoding import MISSING, Encoder
from neuralobj.data.sample import Sample
from neuralobj.data.targets import Targets, per_class
from neuralobj.data.usable import usable_rows
from neuralobj.losses import Loss
from neuralobj.models.committee import Committee
from neuralobj.models.export import python_source
from neuralobj.models.files import FilePath, read_file, write_file
from neuralobj.models.model_files import describe_parts, rebuild_parts
from neuralobj.models.recipes import Trained
from neuralobj.models.scalers import Scalers
from neuralobj.models.scores import HeldOut
from neuralobj.models.survey import Survey
from neuralobj.models.training import own_trainer
from neuralobj.models.uncertainty import Uncertainty
from neuralobj.models.updating import retrained, update_trainer
from neuralobj.network import Network
from neuralobj.runs.history import History
from neuralobj.runs.threads import one_thread
from neuralobj.runs.trainer import Trainer
from neuralobj.validation import Array, require_count


@attrs.define(eq=False, repr=False)
class Model:
    """It stores no rows. `histories` are from the last fit or update, and are not saved."""

    encoder: Encoder
    targets: Targets
    committee: Committee
    loss: Loss | None  # None if it was a user's own, which a file cannot hold
    decays: list[float | None]  # each network's α/β, from which an update goes on
    uncertainty: Uncertainty | None
    survey: Survey | None = None  # of the training rows; files of format 1 have none
    held_out: HeldOut | None = None  # the error on unseen rows, if any were held out
    lags: int = 0  # the command's --lags
    histories: list[History] = attrs.Factory(list)

    @classmethod
    def of(
        cls,
        encoder: Encoder,
        targets: Targets,
        scalers: Scalers,
        trained: Trained,
        rows: Sample,
        least_noise: float = 0.0,
    ) -> Model:
        """From networks that have just been trained on these rows, once standardised."""
        members, scale = trained.members, scalers.targets.scale
        networks, loss = [member.widened() for member in members], members[0].trainer.loss
        committee = Committee(networks, scalers.inputs, scalers.targets, trained.trend)
        model = cls(encoder, targets, committee, loss, [one.decay for one in members], None)
        model.survey = Survey.of(committee, encoder, rows)
        model.histories = [member.history for member in members]
        if isinstance(networks[0].layers[-1].activation, Linear):
            model.uncertainty = Uncertainty.estimate(trained, scale, least_noise)
        if trained.tests:
            model.held_out = HeldOut.of(trained.tests, scale if targets.classes is None else None)
        return model

    @property
    def relevance(self) -> dict[str, float]:
        """Each input's share in moving the prediction, in the inputs' order. They add up to 1."""
        if self.survey is None:
            raise AttributeError(
                "a file of format 1 keeps no relevance: update the model to get it"
            )
        return dict(zip(self.input_names, self.survey.relevance.tolist(), strict=True))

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
        endings = {None: "", MISSING: " is missing"}
        return [name + endings.get(text, f"={text}") for name, text in self.encoder.features]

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
            return self.targets.shaped(self.committee.predict(self._features(inputs)))
        choices = self.predict_proba(inputs).argmax(axis=1, keepdims=True)
        return self.targets.shaped(self.classes[choices])

    def predict_proba(self, inputs: Any) -> Array:
        """(rows, classes)"""
        if self.classes is None:
            raise ValueError("this model predicts amounts: use predict or predict_interval")
        return per_class(self.committee.predict(self._features(inputs)))

    def predict_interval(self, inputs: Any, level: float = 0.95) -> tuple[Array, Array]:
        """(low, high), between which a fresh target lies with probability `level`."""
        if self.uncertainty is None:
            raise ValueError(
                "there are no intervals for classes (use predict_proba), counts or shares"
            )
        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, like 0.95, not {level!r}")
        features = self._features(inputs)
        middle = self.committee.predict(features)
        half = self.uncertainty.half_width(self.committee, features, level)
        return self.targets.shaped(middle - half), self.targets.shaped(middle + half)

    def sensitivities(self, inputs: Any) -> Array:
        """The derivative of each prediction for each of `feature_names`, in their own units.

        Shaped like `predict` (or, for a classifier, `predict_proba`) with one more axis.
        """
        slopes = self.committee.sensitivities(self._features(inputs))
        if self.classes is None:
            return self.targets.shaped(slopes)
        return np.hstack([-slopes, slopes]) if len(self.classes) == 2 else slopes

    @one_thread()
    def update(
        self,
        inputs: Any,
        targets: Any,
        *,
        epochs: int = 5,
        trainer: Trainer | None = None,
        row_weights: Any = None,
    ) -> Model:
        """Go on from the present weights, on the whole current window. A failure changes nothing.

        It runs `epochs` of Bayesian regularisation with the model's loss, or else `trainer`.
        """
        require_count(epochs, "epochs", 0)
        old, encoder = self.committee, self.encoder
        window, _ = usable_rows(
            inputs, targets, row_weights, self.targets, encoder, bool(old.trend)
        )
        least = max(
            10, min(len(encoder.features) + 2, self.survey.n_rows if self.survey else 10**9)
        )
        if (n_rows := round(window.weights.sum())) < least:
            raise ValueError(
                f"a window of {n_rows} rows is too small: a model stores no rows, so pass "
                f"all that it should know, old and new, and at least {least}"
            )
        if trainer is not None:
            trainers = [own_trainer(trainer, self.targets)] * len(self.networks)
        elif self.loss is not None:
            pairs = zip(self.networks, self.decays, strict=True)
            trainers = [update_trainer(self.loss, window, epochs, *pair) for pair in pairs]
        else:
            raise ValueError(
                "this model was fitted with a loss of your own: pass a trainer with it"
            )

        scalers = Scalers(old.input_scaler, old.target_scaler)
        scalers = scalers.refitted(window, encoder.is_indicator, old.networks[0], trainers[0].loss)
        was_constant = (
            self.survey.was_constant if self.survey else np.ones(len(encoder.features), bool)
        )
        trained = retrained(old, scalers, scalers.standardise(window), trainers, was_constant)
        if trainers[0].max_epochs:  # a gap stands for the mean of the rows last learnt from
            encoder = attrs.evolve(encoder, fills=scalers.inputs.mean[: len(encoder.fills)])
        new = Model.of(encoder, self.targets, scalers, trained, window)
        for name, value in attrs.asdict(new, recurse=False).items():
            if name not in ("loss", "lags"):
                setattr(self, name, value)
        return self

    def to_python(self) -> str:
        """The source of a module with a function `predict(row)`, on the standard library alone."""
        return python_source(self.encoder, self.committee, self.classes)

    def save(self, path: FilePath) -> None:
        write_file(path, "model", describe_parts(attrs.asdict(self, recurse=False)))

    @classmethod
    def load(cls, path: FilePath) -> Model:
        return cls(**read_file(path, "model", rebuild_parts))

    def __repr__(self) -> str:
        task = "regression" if self.classes is None else f"{len(self.classes)} classes"
        shape = "-".join(map(str, self.networks[0].sizes))
        line = "a line plus a share of " * bool(self.committee.trend)
        score = f"; {self.held_out}" if self.held_out else ""
        return f"Model({task}, {line}the mean of {len(self.networks)} × {shape}{score})"

    def _features(self, inputs: Any) -> Array:
        features = self.encoder.encode(inputs)
        if self.survey:
            self.survey.warn_if_far(features, self.encoder)
        return features

"""One network of a model while it is being trained, with the inputs that it sees."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.data.sample import Sample
from neuralobj.models.training import DecayedLBFGS
from neuralobj.network import Network
from neuralobj.runs.history import History, StopReason
from neuralobj.runs.trainer import Trainer
from neuralobj.scaling import is_constant
from neuralobj.trainers.bayesian_regularization import BayesianRegularization
from neuralobj.validation import Array


@attrs.define(eq=False)
class Member:
    """Its rows are standardised. `network` has only the inputs that `sees` marks."""

    network: Network
    sees: NDArray[np.bool_]
    trainer: Trainer
    history: History = attrs.field(init=False)

    @classmethod
    def new(
        cls,
        rows: Sample,
        hidden: Sequence[int],
        activation: Any,
        trainer: Trainer,
        random: np.random.Generator,
        sees: NDArray[np.bool_] | None = None,
    ) -> Member:
        """What never varied can teach nothing, and must not matter later."""
        is_still = is_constant(rows.features)
        sees = np.ones_like(is_still) if sees is None else sees
        sizes = [int(sees.sum()), *hidden, rows.targets.shape[1]]
        network = Network(
            sizes, activation, trainer.loss.output_activation, seed=random, scale=False
        )
        network.layers[0].weights[:, :-1][:, is_still[sees]] = 0
        network.layers[-1].weights[is_constant(rows.targets)] = 0
        return cls(network, sees, trainer)

    @classmethod
    def of(cls, network: Network, sees: NDArray[np.bool_], trainer: Trainer) -> Member:
        """The opposite of `widened`."""
        weights = network.weights[_seen_weights(network, sees)]
        return cls(_like(network, int(sees.sum()), weights), sees, trainer)

    def widened(self) -> Network:
        """The same function of all the inputs, with weights of 0 on those that it does not see."""
        return _like(self.network, self.sees.size, self.spread_out(self.network.weights))

    def spread_out(self, weights: Array) -> Array:
        """From this network's flat weights, along the last axis, to those of the widened one."""
        is_seen = _seen_weights(self.network, self.sees)
        wide = np.zeros((*weights.shape[:-1], is_seen.size))
        wide[..., is_seen] = weights
        return wide

    def train(self, rows: Sample, epochs: int | None = None, **options: Any) -> Member:
        """Go on from the last call. Anything short of success raises."""
        if epochs is not None:
            self.trainer.max_epochs = epochs
        weights = None if np.all(rows.weights == 1) else rows.weights
        self.history = history = self.trainer.train(
            self.network,
            self.inputs(rows),
            rows.targets,
            row_weights=weights,
            resume=True,
            **options,
        )
        if history.stop_reason is StopReason.INTERRUPTED:
            raise KeyboardInterrupt
        if history.stop_reason is StopReason.DIVERGED:
            raise ValueError(f"training failed. {history}")
        return self

    def inputs(self, rows: Sample) -> Array:
        return rows.features if self.sees.all() else rows.features[:, self.sees]

    def predict(self, rows: Sample) -> Array:
        return self.network.predict(self.inputs(rows))

    @property
    def decay(self) -> float | None:
        """α/β, if the trainer has one."""
        trainer = self.trainer
        return trainer.decay if isinstance(trainer, BayesianRegularization | DecayedLBFGS) else None


def _seen_weights(network: Network, sees: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A mask over the flat weights of such a network with every input."""
    first = network.layers[0]
    later = np.ones(network.n_weights - first.weights.size, dtype=bool)
    return np.concatenate([np.tile(np.append(sees, True), first.n_neurons), later])


def _like(network: Network, n_inputs: int, weights: Array) -> Network:
    twin = network.copy()
    if n_inputs != network.n_inputs:
        *hidden, output = (layer.activation for layer in network.layers)
        twin = Network([n_inputs, *network.sizes[1:]], hidden, output, "uniform", 0, scale=False)
    twin.weights = weights
    return twin

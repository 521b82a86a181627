"""How a model standardises its rows, and how its networks follow when that changes."""

from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from neuralobj.activations import Linear
from neuralobj.data.sample import Sample
from neuralobj.losses import Loss
from neuralobj.network import Network
from neuralobj.scaling import StandardScaler, is_constant
from neuralobj.validation import Array


@attrs.frozen(eq=False)
class Scalers:
    inputs: StandardScaler
    targets: StandardScaler

    @classmethod
    def fit(cls, rows: Sample, is_indicator: NDArray[np.bool_], loss: Loss) -> Scalers:
        """Indicators are only centred: standardising would make a rare category's enormous."""
        inputs = _refitted(rows.features, is_indicator, 1.0)
        zeros = np.zeros(rows.targets.shape[1])
        if loss.reads_net_input:
            return cls(inputs, StandardScaler(zeros, zeros + 1))
        if (
            loss.output_activation != "linear"
        ):  # counts, say, must stay positive: do not centre them
            sizes = np.abs(rows.targets).mean(axis=0)
            return cls(inputs, StandardScaler(zeros, np.where(sizes > 0, sizes, 1)))
        return cls(inputs, StandardScaler.fit(_typical(rows.targets, loss)))

    def refitted(
        self, rows: Sample, is_indicator: NDArray[np.bool_], network: Network, loss: Loss
    ) -> Scalers:
        inputs = _refitted(rows.features, is_indicator, self.inputs.scale)
        if not isinstance(network.layers[-1].activation, Linear):  # the network could not follow
            return Scalers(inputs, self.targets)
        return Scalers(inputs, _refitted(_typical(rows.targets, loss), False, self.targets.scale))

    def standardise(self, rows: Sample) -> Sample:
        features, targets = (
            self.inputs.transform(rows.features),
            self.targets.transform(rows.targets),
        )
        return attrs.evolve(rows, features=features, targets=targets)

    def adapted(self, network: Network, old: Scalers) -> Network:
        """A copy that computes under these scalers what it did under the old ones."""
        network = network.copy()
        # old scaled input = (new scaled input × new scale + new mean − old mean) / old scale
        first = network.layers[0].weights
        first[:, -1] += first[:, :-1] @ ((self.inputs.mean - old.inputs.mean) / old.inputs.scale)
        first[:, :-1] *= self.inputs.scale / old.inputs.scale
        # new scaled output = (old scaled output × old scale + old mean − new mean) / new scale
        last = network.layers[-1].weights
        last *= (old.targets.scale / self.targets.scale)[:, np.newaxis]
        last[:, -1] += (old.targets.mean - self.targets.mean) / self.targets.scale
        return network


def _refitted(columns: Array, keeps_scale: Any, old_scale: Any) -> StandardScaler:
    """A column that is constant in these rows says nothing about its scale, so it keeps the old."""
    new = StandardScaler.fit(columns)
    return StandardScaler(
        new.mean, np.where(keeps_scale | is_constant(columns), old_scale, new.scale)
    )


def _typical(targets: Array, loss: Loss) -> Array:
    """The targets to scale by. A robust loss ignores outliers, so its scaling must too."""
    if not loss.is_robust:
        return targets
    clipped = np.clip(targets, *np.percentile(targets, [5, 95], axis=0))
    return np.where(is_constant(clipped), targets, clipped)

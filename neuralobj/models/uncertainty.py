"""How far a fresh target may lie from the prediction.

    variance = noise² + the spread of the plausible networks' outputs

Networks are plausible in two ways. The committee's members are different minima. Around each, a
Gaussian of weights fits nearly as well; a few draws from it are kept, and the Jacobian carries
them to the output. Both spreads grow away from the data.
"""

import math
import sys
from statistics import NormalDist

import attrs
import numpy as np

from neuralobj.models.committee import Committee
from neuralobj.network import Network
from neuralobj.runs.objective import Objective
from neuralobj.trainers.least_squares.equations import rows_per_jacobian
from neuralobj.trainers.least_squares.posterior import Posterior
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array

_DRAWS = 64  # over the whole committee
_LARGEST_MATRIX = 2500  # with more weights than this, a sample of the rows gives wider intervals


@attrs.frozen(eq=False)
class Uncertainty:
    noise: Array  # for each target, in its units
    freedom: float  # rows − effective weights: how well the noise is known
    draws: Array  # (networks, draws, weights), for a noise of 1

    @classmethod
    def estimate(
        cls, committee: Committee, features: Array, targets: Array, decays: list[float | None]
    ) -> "Uncertainty":
        """From the training rows, and each network's decay α/β if its trainer found one."""
        inputs, targets = committee.scaled(features, targets)
        random, count = np.random.default_rng(0), math.ceil(_DRAWS / len(committee.networks))
        squares, effective, draws = [], [], []
        for network, decay in zip(committee.networks, decays, strict=True):
            squares.append(np.mean((network.predict(inputs) - targets) ** 2, axis=0))
            # Without a decay, assume the prior that weights of this size would have come from.
            decay = decay or float(squares[-1].mean() / (np.mean(network.weights**2) + 1e-12))
            posterior = _posterior(network.copy(), inputs, targets, decay)
            effective.append(posterior.effective_weights() / network.n_outputs)
            draws.append(posterior.draws(count, random))

        # Training errors understate the noise, as each effective weight has absorbed one of them.
        freedom = max(len(inputs) - float(np.mean(effective)), 1.0)
        noise = np.sqrt(np.mean(squares, axis=0) * len(inputs) / freedom)
        return cls(noise * committee.target_scaler.scale, freedom, np.array(draws))

    def at_least(self, errors: Array) -> "Uncertainty":
        """Raise the noise to the size of these errors on unseen rows, if they are larger."""
        unseen = np.sqrt(np.mean(errors**2, axis=0))
        return attrs.evolve(self, noise=np.maximum(self.noise, unseen))

    def half_width(self, committee: Committee, features: Array, level: float) -> Array:
        inputs = committee.input_scaler.transform(features)
        leverage = np.mean(
            [_leverage(n, d, inputs) for n, d in zip(committee.networks, self.draws, strict=True)],
            axis=0,
        )
        scale = committee.target_scaler.scale  # squares of the targets' own units could overflow
        between = (committee.member_outputs(features) / scale).var(axis=0)
        deviation = scale * np.sqrt((self.noise / scale) ** 2 * (1 + leverage) + between)
        return _student_quantile((1 + level) / 2, self.freedom) * deviation


def _posterior(network: Network, inputs: Array, targets: Array, decay: float) -> Posterior:
    if network.n_weights > _LARGEST_MATRIX:
        stride = math.ceil(targets.size / _LARGEST_MATRIX)
        inputs, targets = inputs[::stride], targets[::stride]
    objective = Objective(network, inputs, targets)
    objective.decay = np.full(network.n_weights, decay / objective.divisor)
    return LevenbergMarquardt(max_memory=sys.maxsize).build_system(objective).posterior()


def _leverage(network: Network, draws: Array, inputs: Array) -> Array:
    """(rows, outputs): the variance of J × draw, which is j (JᵀJ + decay)⁻¹ jᵀ for each row j."""
    trainer, network, size = LevenbergMarquardt(), network.copy(), rows_per_jacobian(network)
    parts = [
        np.mean((trainer.build_jacobian(network, inputs[start : start + size]) @ draws.T) ** 2, 1)
        for start in range(0, len(inputs), size)
    ]
    return np.concatenate(parts).reshape(len(inputs), -1)


def _student_quantile(probability: float, freedom: float) -> float:
    """The Cornish-Fisher series for Student's t: the normal quantile, widened for few rows."""
    z = NormalDist().inv_cdf(probability)
    terms = [z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))

"""How far a fresh target may lie from the prediction.

    variance = noise² + the spread of the plausible networks' outputs

The noise may grow or shrink in a straight line with the prediction, as that of prices does.
Networks are plausible in two ways. The committee's members are different minima. Around each, a
Gaussian of weights fits nearly as well; a few draws from it are kept, and the Jacobian carries
them to the output. Both spreads grow away from the data.
"""

import math
import sys

import attrs
import numpy as np

from neuralobj.data.sample import Sample
from neuralobj.models.committee import Committee
from neuralobj.models.members import Member
from neuralobj.models.recipes import Trained
from neuralobj.models.student import format_1_quantile, student_quantile
from neuralobj.network import Network
from neuralobj.runs.objective import Objective
from neuralobj.trainers.least_squares.equations import rows_per_jacobian
from neuralobj.trainers.levenberg_marquardt import LevenbergMarquardt
from neuralobj.validation import Array

_DRAWS = 64  # over the whole committee
_WORK = 2e10  # multiplications for JᵀJ or JJᵀ; beyond that, a sample of rows gives wider intervals
_CHARGE_FOR_A_TILT = 2  # in log likelihood: about what chance reaches once in twenty


@attrs.frozen(eq=False)
class Uncertainty:
    noise: Array  # for each target, in its units, at a standardised prediction of 0
    freedom: float  # rows − effective weights: how well the noise is known
    draws: Array  # (networks, draws, weights), for a noise of 1
    tilt: Array  # (2, targets): the noise is multiplied by max(1 + tilt[0] × prediction, tilt[1])
    reach: Array  # for each target: what the draws' variance is multiplied by
    line_draws: Array | None = None  # of the trend's line
    is_format_1: bool = False

    @classmethod
    def estimate(cls, trained: Trained, scale: Array, least_noise: float) -> Uncertainty:
        """`scale` is what the targets were divided by, and `least_noise` a multiple of it."""
        rows = trained.rows
        outputs, random = trained.outputs(rows), np.random.default_rng(0)
        squares = np.mean((outputs - rows.targets) ** 2, axis=0)
        tilt = np.array(
            [_tilt(rows, *pair) for pair in zip(outputs.mean(axis=0).T, squares.T, strict=True)]
        ).T
        variance = rows.mean(squares / _shape(tilt, outputs.mean(axis=0)) ** 2)

        count, trend = math.ceil(_DRAWS / len(trained.members)), trained.trend
        learnt = trend.left_over(rows) if trend else rows
        effective, draws = zip(
            *(_posterior(one, learnt, count, random) for one in trained.members), strict=True
        )
        used, line_draws = float(np.mean(effective)), None
        reach = np.mean([_target_factors(member) for member in trained.members], axis=0)
        if trend and trained.line:
            in_line, line_draws = _posterior(trained.line, rows, _DRAWS, random)
            used, reach = in_line + used * float(trend.share.mean()), reach * trend.share**2

        # Training errors understate the noise, as each effective weight has absorbed one of them.
        n_rows = float(rows.weights.sum())
        freedom = max(n_rows - used, 1.0)
        noise = np.maximum(np.sqrt(variance * n_rows / freedom), least_noise)
        is_stopped_early = any(one.history.best_epoch is not None for one in trained.members)
        for held, guesses, _ in trained.tests if is_stopped_early else []:
            noise = np.maximum(
                noise, np.sqrt(held.mean(((guesses - held.targets) / _shape(tilt, guesses)) ** 2))
            )
        return cls(noise * scale, freedom, np.array(draws), tilt, reach, line_draws)

    def half_width(self, committee: Committee, features: Array, level: float) -> Array:
        inputs = committee.input_scaler.transform(features)
        pairs = zip(committee.networks, self.draws, strict=True)
        leverage = self.reach * np.mean([_leverage(*pair, inputs) for pair in pairs], axis=0)
        if committee.trend and self.line_draws is not None:
            leverage += _leverage(committee.trend.line, self.line_draws, inputs)
        outputs, scale = committee.member_outputs(inputs), committee.target_scaler.scale
        shape = _shape(self.tilt, outputs.mean(axis=0))
        # Standardised, because squares of the targets' own units could overflow
        variance = (self.noise / scale) ** 2 * (shape**2 + leverage) + outputs.var(axis=0)
        quantile = format_1_quantile if self.is_format_1 else student_quantile
        return quantile(level, self.freedom) * scale * np.sqrt(variance)


def _shape(tilt: Array, predictions: Array) -> Array:
    return np.maximum(1 + tilt[0] * predictions, tilt[1])


def _tilt(rows: Sample, predictions: Array, squares: Array) -> tuple[float, float]:
    """The likeliest slope of the errors' size against the prediction; and its value at the low end.

    The likelihood is Laplace's, in which a few large errors cannot decide the matter.
    """
    low, high = min(predictions.min(), -1e-3), max(predictions.max(), 1e-3)
    steps = 1 - np.geomspace(0.95, 0.01, 30)  # towards the slopes at which the noise would reach 0
    slopes, sizes, scores = np.r_[0, -steps / low, -steps / high], np.sqrt(squares) + 1e-100, []
    for slope in slopes:
        shape = 1 + slope * predictions
        fit = -rows.weights.sum() * (np.log(rows.mean(sizes / shape)) + rows.mean(np.log(shape)))
        scores.append(fit - _CHARGE_FOR_A_TILT * (slope != 0))
    slope = slopes[np.argmax(scores)]
    return slope, 1 + min(slope * low, slope * high)


def _target_factors(member: Member) -> Array:
    return getattr(member.trainer, "target_factors", np.ones(member.network.n_outputs))


def _posterior(
    member: Member, rows: Sample, count: int, random: np.random.Generator
) -> tuple[float, Array]:
    """The effective weights for each target, and draws for the widened network."""
    network = member.network.copy()
    # Without a decay, assume the prior that weights of this size would have come from.
    error = rows.mean((member.predict(rows) - rows.targets) ** 2).mean()
    decay = member.decay or float(error / (np.mean(network.weights**2) + 1e-12))
    height = max(_WORK / network.n_weights**2, math.sqrt(_WORK / network.n_weights))
    rows = rows.take(np.arange(len(rows)) % math.ceil(rows.targets.size / height) == 0)
    objective = Objective(network, member.inputs(rows), rows.targets, row_weights=rows.weights)
    objective.weigh_targets(_target_factors(member))
    objective.decay = np.full(network.n_weights, decay / objective.divisor)
    posterior = LevenbergMarquardt(max_memory=sys.maxsize).build_system(objective).posterior()
    return posterior.effective_weights() / network.n_outputs, member.spread_out(
        posterior.draws(count, random)
    )


def _leverage(network: Network, draws: Array, inputs: Array) -> Array:
    """(rows, outputs): the variance of J × draw, which is j (JᵀJ + decay)⁻¹ jᵀ for each row j."""
    trainer, network, size = LevenbergMarquardt(), network.copy(), rows_per_jacobian(network)
    parts = [
        np.mean((trainer.build_jacobian(network, inputs[start : start + size]) @ draws.T) ** 2, 1)
        for start in range(0, len(inputs), size)
    ]
    return np.concatenate(parts).reshape(len(inputs), -1)

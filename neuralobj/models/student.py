"""Student's t: how many deviations an interval needs, when the deviation is itself an estimate."""

import math
from functools import lru_cache
from statistics import NormalDist

import numpy as np


@lru_cache
def student_quantile(level: float, freedom: float) -> float:
    """The t for which ±t holds this share of the distribution.

    With t = √freedom × tan θ, the density goes as cos θ to the power freedom − 1, which is easily
    added up. It is added from the far end, so that a small tail keeps its digits.
    """
    end = min(math.pi / 2, 12 / math.sqrt(freedom))  # beyond this, there is nothing to add
    angles = end * (1 - np.linspace(0, 1, 20_001) ** 2)
    middles = (angles[1:] + angles[:-1]) / 2
    density = np.exp(-(freedom - 1) / 2 * np.log1p(np.tan(middles) ** 2))
    tails = np.r_[0, np.cumsum(density * -np.diff(angles))]
    return math.sqrt(freedom) * math.tan(np.interp((1 - level) * tails[-1], tails, angles))


def format_1_quantile(level: float, freedom: float) -> float:
    """The Cornish-Fisher series, by which the intervals in files of format 1 are defined."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    terms = [z, (z**3 + z) / 4, (5 * z**5 + 16 * z**3 + 3 * z) / 96]
    terms.append((3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384)
    return sum(term / freedom**power for power, term in enumerate(terms))

"""Small problems on which trainers differ. Each comes with fresh rows to test on.

Inputs are centred and of about unit size, ready for a network.
"""

import itertools

import attrs
import numpy as np

from neuralobj.formula import Formula
from neuralobj.validation import Array, exactly_shaped, require_count


@attrs.frozen(eq=False, repr=False)
class Problem:
    """`noise_floor` is the mean square of the noise in `targets`: a lower loss is overfitting.

    `network` is the model to train, for a problem that has one of its own.
    """

    inputs: Array
    targets: Array
    test_inputs: Array
    test_targets: Array
    noise_floor: float = 0.0
    network: Formula | None = None

    def __repr__(self) -> str:
        rows, width = self.inputs.shape
        return f"Problem({rows} rows, {width} inputs, noise floor {self.noise_floor:.4g})"


def noisy_sine(n_rows: int = 81, noise: float = 0.1, periods: float = 1, seed: int = 0) -> Problem:
    """1 + sin(π/4 × time) at evenly spaced times, 8 to a period."""
    require_count(n_rows, "n_rows", 2)
    random = np.random.default_rng(seed)
    time = np.linspace(-4 * periods, 4 * periods, n_rows)[:, np.newaxis]
    drawn = random.normal(0, noise, time.shape)
    test_time = random.uniform(-4 * periods, 4 * periods, (1000, 1))
    return Problem(
        time / time.std(),
        1 + np.sin(np.pi / 4 * time) + drawn,
        test_time / time.std(),
        1 + np.sin(np.pi / 4 * test_time) + random.normal(0, noise, test_time.shape),
        float(np.mean(drawn**2)),
    )


def parity(n_bits: int = 3) -> Problem:
    """Is the number of +1s odd? All 2ⁿ rows of ±1 are trained on, so they are the test rows too."""
    require_count(n_bits, "n_bits")
    if n_bits > 20:
        raise ValueError(f"n_bits must be 20 or less: {n_bits} would make 2^{n_bits} rows")
    inputs = np.array(list(itertools.product([-1.0, 1.0], repeat=n_bits)))
    targets = ((inputs > 0).sum(axis=1, keepdims=True) % 2).astype(float)
    return Problem(inputs, targets, inputs, targets)


def xor() -> Problem:
    """The smallest problem that needs a hidden layer."""
    return parity(2)


def two_spirals(n_rows: int = 194, turns: float = 3, noise: float = 0.0, seed: int = 0) -> Problem:
    """Which of two interlocked spirals is a point on? The test rows lie between the others."""
    require_count(n_rows, "n_rows", 4)
    random = np.random.default_rng(seed)
    arm, place = np.arange(n_rows) % 2, np.arange(n_rows) // 2

    def points(along: Array) -> Array:
        angle = 2 * np.pi * turns * along + np.pi * arm
        radius = 2.5 * (1 - 12 / 13 * along)
        exact = np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
        return exact + random.normal(0, noise, exact.shape)

    along = place / place.max()
    between = np.minimum(place + 0.5, place.max()) / place.max()
    targets = arm[:, np.newaxis].astype(float)
    return Problem(points(along), targets, points(between), targets)


def peaks(n_rows: int = 1000, noise: float = 0.0, seed: int = 0) -> Problem:
    """The surface of MATLAB's `peaks`, three hills and three hollows, at random points in ±3."""
    require_count(n_rows, "n_rows")
    random = np.random.default_rng(seed)
    points = random.uniform(-3, 3, (n_rows + 1000, 2))
    x, y = points.T
    height = (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )
    return _split(points / np.sqrt(3), height, random.normal(0, noise, len(points)), n_rows)


def friedman(n_rows: int = 1000, n_inputs: int = 8, noise: float = 1.0, seed: int = 0) -> Problem:
    """Friedman's first function (1991). Only its first five inputs matter."""
    require_count(n_rows, "n_rows")
    require_count(n_inputs, "n_inputs", 5)
    random = np.random.default_rng(seed)
    points = random.uniform(0, 1, (n_rows + 1000, n_inputs))
    x = points.T
    clean = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    return _split((points - 0.5) * np.sqrt(12), clean, random.normal(0, noise, len(clean)), n_rows)


def rosenbrock(start: tuple[float, float] = (-1.2, 1.0)) -> Problem:
    """Rosenbrock's curved valley (1960): the loss is 100 (w₁ − w₀²)² + (1 − w₀)², and 0 at (1, 1).

    Its `network` has the two terms as outputs. It needs no data, so there is one row, of zeros.
    """
    network = Formula(_valley, exactly_shaped(start, (2,), "start"), n_outputs=2)
    inputs, targets = np.zeros((1, 1)), np.zeros((1, 2))
    return Problem(inputs, targets, inputs, targets, network=network)


def _valley(inputs: Array, w: Array) -> Array:
    terms = np.sqrt(2) * np.array([10 * (w[1] - w[0] ** 2), 1 - w[0]])  # the loss is their mean
    return np.tile(terms, (len(inputs), 1))


def _split(inputs: Array, clean: Array, drawn: Array, n_rows: int) -> Problem:
    targets = (clean + drawn)[:, np.newaxis]
    floor = float(np.mean(drawn[:n_rows] ** 2))
    return Problem(inputs[:n_rows], targets[:n_rows], inputs[n_rows:], targets[n_rows:], floor)

"""Eight tasks that were written, goals and all, before any tuning. Never tune on them."""

import numpy as np
from tasks import Task, standardised

from neuralobj import lagged_rows


def noisy(name, inputs, clean, hidden, noise, margin, random) -> Task:
    """`noise` is a share of the clean deviation, and the goal is `margin` times its variance."""
    targets = clean + random.normal(0, noise * clean.std(), clean.shape)
    return standardised(name, inputs, targets, hidden, margin * noise**2 / (1 + noise**2))


def arm(random) -> Task:
    angles = random.uniform(-1.5, 1.5, (1500, 3))
    turned, lengths = angles.cumsum(axis=1), [1.0, 0.7, 0.4]
    hand = np.column_stack([np.cos(turned) @ lengths, np.sin(turned) @ lengths])
    return standardised("robot arm", angles, hand, (20,), 0.001)


def ishigami(random) -> Task:
    """Ishigami and Homma (1990)."""
    a, b, c = (inputs := random.uniform(-np.pi, np.pi, (2000, 3))).T
    clean = np.sin(a) * (1 + 0.1 * c**4) + 7 * np.sin(b) ** 2
    return noisy("Ishigami", inputs, clean, (15, 15), 0.1, 1.5, random)


def power_law(random) -> Task:
    """A product of powers, as in many formulas of engineering."""
    inputs = random.uniform(1, 2, (500, 7))
    amounts = np.prod(inputs ** [0.5, -1, 0.5, -0.5, 1.5, -0.25, 0.25], axis=1)
    return standardised("power law", inputs, amounts, (12,), 0.0005)


def teacher(random) -> Task:
    inputs = random.normal(size=(5000, 30))
    clean = np.tanh(inputs @ random.normal(0, 0.3, (30, 6))) @ random.normal(size=6)
    return noisy("teacher", inputs, clean, (10,), 0.1, 1.1, random)


def shells(random) -> Task:
    """Three classes, as a column each under the squared error, which every peer can minimise."""
    labels, points = np.arange(1200) % 3, random.normal(size=(1200, 4))
    radii = 1 + labels + random.normal(0, 0.12, 1200)
    points *= (radii / np.linalg.norm(points, axis=1))[:, np.newaxis]
    return standardised("three shells", points, np.eye(3)[labels], (16,), 0.2)


def delay(random) -> Task:
    """Mackey and Glass (1977)."""
    x = list(random.uniform(0.9, 1.3, 18))
    for _ in range(3300):
        x.append(0.9 * x[-1] + 0.2 * x[-18] / (1 + x[-18] ** 10))
    return standardised("Mackey-Glass", *lagged_rows(x[300::3], 6), (10, 10), 0.0002)


def products(random) -> Task:
    inputs = random.normal(size=(8000, 20))
    clean = np.sum(inputs[:, 0:8:2] * inputs[:, 1:8:2], axis=1) + np.sin(inputs[:, 8:12]).sum(1)
    return noisy("products", inputs, clean, (25,), 0.2, 1.2, random)


def lorenz(random) -> Task:
    """The state of Lorenz's (1963) system, a tenth of a second on."""
    state = inputs = random.uniform([-20, -25, 0], [20, 25, 50], (3000, 3))
    for _ in range(100):
        x, y, z = state.T
        state = state + 0.001 * np.column_stack([10 * (y - x), x * (28 - z) - y, x * y - 8 * z / 3])
    return standardised("Lorenz", inputs, state, (12, 12), 0.0005)


def unseen_tasks() -> list[Task]:
    makers = arm, ishigami, power_law, teacher, shells, delay, products, lorenz
    return [make(np.random.default_rng(0)) for make in makers]

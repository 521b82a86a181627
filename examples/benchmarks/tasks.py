"""The benchmarks' tasks: standardised rows, a network size and a training error to reach."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from neuralobj import StandardScaler, friedman, noisy_sine, peaks


class Task(NamedTuple):
    name: str
    inputs: np.ndarray
    targets: np.ndarray
    sizes: tuple[int, ...]
    goal: float


def standardised(name: str, inputs: np.ndarray, targets: np.ndarray, hidden: tuple, goal: float):
    inputs, targets = (StandardScaler.fit(rows).transform(rows) for rows in (inputs, targets))
    targets = targets.reshape(len(inputs), -1)
    sizes = inputs.shape[1], *hidden, targets.shape[1]
    return Task(f"{name} {'-'.join(map(str, sizes))}", inputs, targets, sizes, goal)


def peaks_task(hidden: int) -> Task:
    surface = peaks(1000)
    return standardised("peaks", surface.inputs, surface.targets, (hidden,), 0.01)


def all_tasks(folder: Path | None) -> list[Task]:
    """`folder` holds the UCI sets as whitespace-separated files, target last."""
    sine = noisy_sine(periods=2)
    floor = sine.noise_floor / sine.targets.var()
    tasks = [standardised("two-period sine", sine.inputs, sine.targets, (20,), floor)]
    for name, hidden, goal in [
        ("yacht", 10, 0.001),
        ("concrete", 20, 0.04),
        ("power-plant", 20, 0.052),
    ]:
        if folder is None:
            print(f"{name}: skipped, as no data folder was given")
            continue
        data = np.loadtxt(folder / f"{name}.txt")
        tasks.append(standardised(name, data[:, :-1], data[:, -1], (hidden,), goal))
    tasks += [peaks_task(hidden) for hidden in (20, 100, 250)]
    for n_rows in (10_000, 100_000):
        data = friedman(n_rows)
        goal = 1.05 * data.noise_floor / data.targets.var()
        tasks.append(standardised(f"Friedman {n_rows:,}", data.inputs, data.targets, (20,), goal))
    return tasks

"""How many of NIST's certified curve fits does each solver get right, at its default settings?"""

import argparse
import re
import time
from pathlib import Path

import numpy as np
from numpy import cos, exp, pi, sin
from scipy.optimize import least_squares

from neuralobj import Formula, LevenbergMarquardt

SOLVED = 4  # correct digits in every parameter


def gauss(x, b):
    bumps = b[2] * exp(-(((x - b[3]) / b[4]) ** 2)) + b[5] * exp(-(((x - b[6]) / b[7]) ** 2))
    return b[0] * exp(-b[1] * x) + bumps


def lanczos(x, b):
    return b[0] * exp(-b[1] * x) + b[2] * exp(-b[3] * x) + b[4] * exp(-b[5] * x)


def cubics(x, b):
    return np.polyval(b[3::-1], x) / np.polyval([*b[:3:-1], 1], x)


def enso(x, b):
    waves = [(12, b[1], b[2]), b[3:6], b[6:9]]
    return b[0] + sum(c * cos(2 * pi * x / p) + s * sin(2 * pi * x / p) for p, c, s in waves)


FORMULAS = {
    "Bennett5": lambda x, b: b[0] * (b[1] + x) ** (-1 / b[2]),
    "BoxBOD": lambda x, b: b[0] * (1 - exp(-b[1] * x)),
    "Chwirut1": lambda x, b: exp(-b[0] * x) / (b[1] + b[2] * x),
    "DanWood": lambda x, b: b[0] * x ** b[1],
    "ENSO": enso,
    "Gauss1": gauss,
    "Gauss3": gauss,
    "Hahn1": cubics,
    "Lanczos1": lanczos,
    "Lanczos3": lanczos,
    "MGH09": lambda x, b: b[0] * (x**2 + x * b[1]) / (x**2 + x * b[2] + b[3]),
    "MGH10": lambda x, b: b[0] * exp(b[1] / (x + b[2])),
    "MGH17": lambda x, b: b[0] + b[1] * exp(-x * b[3]) + b[2] * exp(-x * b[4]),
    "Misra1a": lambda x, b: b[0] * (1 - exp(-b[1] * x)),
    "Misra1b": lambda x, b: b[0] * (1 - (1 + b[1] * x / 2) ** -2),
    "Misra1d": lambda x, b: b[0] * b[1] * x / (1 + b[1] * x),
    "Rat42": lambda x, b: b[0] / (1 + exp(b[1] - b[2] * x)),
    "Thurber": cubics,
}


def read(path: Path):
    """The two starts, the certified parameters, x and y."""
    lines = re.findall(r"^\s*b\d+ =(.*)", path.read_text(encoding="ascii"), re.M)
    first, second, certified, _ = np.loadtxt(lines).T
    y, x = np.loadtxt(path, skiprows=60).T
    return (first, second), certified, x, y


def ours(function, start, x, y):
    formula = Formula(function, start)
    LevenbergMarquardt().train(formula, x, y)
    return formula.weights


def scipy(method: str):
    def solve(function, start, x, y):
        with np.errstate(all="ignore"):
            return least_squares(lambda b: function(x, b) - y, start, method=method).x

    return solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder with Misra1a.dat and so on")
    folder = parser.parse_args().folder
    solvers = {"neuralobj": ours, "SciPy trf": scipy("trf"), "SciPy lm": scipy("lm")}
    solved, seconds = dict.fromkeys(solvers, 0), dict.fromkeys(solvers, 0.0)
    print("Correct digits in the worst parameter, from the far start and the near one")
    print(f"| Problem | {' | '.join(solvers)} |")
    for name, function in FORMULAS.items():
        starts, certified, x, y = read(folder / f"{name}.dat")
        cells = []
        for solver, solve in solvers.items():
            started = time.perf_counter()
            errors = [np.abs(solve(function, s, x, y) / certified - 1).max() for s in starts]
            seconds[solver] += time.perf_counter() - started
            digits = np.floor(np.clip(-np.log10(np.add(errors, 1e-11)), 0, 11)).astype(int)
            solved[solver] += int(np.sum(digits >= SOLVED))
            cells.append(", ".join(f"{d}" if d >= SOLVED else f"**{d}**" for d in digits))
        print(f"| {name} | {' | '.join(cells)} |")
    print(f"| Solved, of {2 * len(FORMULAS)} | {' | '.join(map(str, solved.values()))} |")
    print(f"| Seconds in all | {' | '.join(f'{s:.2f}' for s in seconds.values())} |")


if __name__ == "__main__":
    main()

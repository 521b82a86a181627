"""How accurate are `fit`'s defaults, and how honest are its intervals?

On the UCI sets it uses the 20 standard splits. On small, noisy sets it is set beside scikit-learn's
MLP with the best of six penalties, chosen on the test rows themselves.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np

from neuralobj import StandardScaler, fit, friedman, noisy_sine, rmse

UCI = ["concrete", "energy", "yacht", "power-plant", "wine-quality-red"]


def splits(data: np.ndarray, count: int, share: float = 0.9):
    random = np.random.RandomState(1)
    for _ in range(count):
        train, test = np.split(data[random.permutation(len(data))], [round(share * len(data))])
        yield train[:, :-1], train[:, -1], test[:, :-1], test[:, -1]


def drawn(make, count: int = 20):
    for problem in map(make, range(count)):
        yield problem.inputs, problem.targets[:, 0], problem.test_inputs, problem.test_targets[:, 0]


def score(name: str, cases: list, activation: str | None) -> None:
    results = []
    for inputs, targets, test_inputs, actual in cases:
        started = time.perf_counter()
        model = fit(inputs, targets, hidden=(50,), task="regression", activation=activation)
        seconds = time.perf_counter() - started
        low, high = model.predict_interval(test_inputs)
        covered = np.mean((low <= actual) & (actual <= high))
        results.append((rmse(model.predict(test_inputs), actual), covered, seconds))
    error, covered, seconds = np.mean(results, axis=0)
    print(f"{name:22} RMSE {error:<8.4g} covered {covered:.1%}  {seconds:.2f} s a fit", flush=True)


def tuned_mlp(cases: list) -> float:
    from sklearn.neural_network import MLPRegressor

    def error(alpha, inputs, targets, test_inputs, actual) -> float:
        x, y = StandardScaler.fit(inputs), StandardScaler.fit(targets)
        mlp = MLPRegressor(hidden_layer_sizes=(50,), solver="lbfgs", alpha=alpha, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            mlp.fit(x.transform(inputs), y.transform(targets))
        return rmse(y.inverse_transform(mlp.predict(x.transform(test_inputs))), actual)

    return min(np.mean([error(a, *case) for case in cases]) for a in (0.01, 0.1, 1, 3, 10, 30))


def small_sets() -> dict[str, list]:
    from sklearn.datasets import load_diabetes

    diabetes = np.column_stack(load_diabetes(return_X_y=True))
    return {
        "sine, 81 rows": list(drawn(lambda seed: noisy_sine(81, seed=seed))),
        "sine, 30 rows": list(drawn(lambda seed: noisy_sine(30, seed=seed))),
        "Friedman, 100 rows": list(drawn(lambda seed: friedman(100, noise=2, seed=seed))),
        "diabetes, 221 rows": list(splits(diabetes, 20, 0.5)),
        "diabetes, 44 rows": list(splits(diabetes, 20, 0.1)),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="the folder with concrete.txt and so on")
    parser.add_argument("--sets", nargs="+", default=UCI)
    parser.add_argument("--activation")
    options = parser.parse_args()
    if options.data:
        for name in options.sets:
            cases = list(splits(np.loadtxt(options.data / f"{name}.txt"), 20))
            score(name, cases, options.activation)
    else:
        for name, cases in small_sets().items():
            score(name, cases, options.activation)
            print(f"{'':22} MLP  {tuned_mlp(cases):.4g}")

"""How long does everything else take, as users call it, on small inputs and on large ones?"""

import io
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.neural_network import MLPRegressor

import neuralobj as nn
from neuralobj.plots import plot_report


def medians(*actions, repeats: int = 7, pause: float = 0.15) -> list[float]:
    """Seconds for each action, interleaved."""
    times = [[] for _ in actions]
    for _ in range(repeats):
        for action, own in zip(actions, times, strict=True):
            time.sleep(pause)  # lets the other library's threads go to sleep
            started = time.perf_counter()
            action()
            own.append(time.perf_counter() - started)
    return [statistics.median(own) for own in times]


def rows(n_rows: int) -> tuple[np.ndarray, np.ndarray]:
    data = nn.friedman(n_rows)
    return data.inputs, nn.StandardScaler.fit(data.targets).transform(data.targets)[:, 0]


def train(trainer: nn.Trainer, data, hidden: int = 20) -> nn.History:
    trainer.progress = False
    return trainer.train(nn.Network([8, hidden, 1], seed=0), *data)


class OwnNeuron(nn.Neuron):
    """No different, but a layer must ask each one in turn."""


def own_neurons() -> nn.Network:
    return nn.Network([nn.Layer(8, 20, neuron=OwnNeuron), nn.Layer(20, 1, "linear")], seed=0)


def formula() -> nn.Formula:
    return nn.Formula(lambda x, w: w[8] * np.tanh(x @ w[:8]), np.full(9, 0.1), n_inputs=8)


def train_own(make, data) -> None:
    nn.LevenbergMarquardt(max_epochs=3).train(make(), *data)


def mlp(data, epochs: int, **settings) -> MLPRegressor:
    model = MLPRegressor(hidden_layer_sizes=(20,), activation="tanh", tol=0, max_iter=epochs)
    return model.set_params(random_state=0, n_iter_no_change=epochs, **settings).fit(*data)


def beside_scikit_learn() -> None:
    print("scikit-learn's time / ours, 8-20-1")
    for data in map(rows, (200, 5000)):
        for trainer, settings in [
            (nn.Backpropagation(max_epochs=3), {"solver": "sgd", "batch_size": 1, "momentum": 0}),
            (nn.Adam(max_epochs=20, batch_size=200), {"batch_size": 200}),
            (nn.LBFGS(max_epochs=50), {"solver": "lbfgs"}),
        ]:
            theirs, ours = medians(
                partial(mlp, data, trainer.max_epochs, **settings), partial(train, trainer, data)
            )
            print(f"  {type(trainer).__name__}, {len(data[0])} rows: {theirs / ours:.1f}")
    model, network = mlp(rows(200), 1), nn.Network([8, 20, 1], seed=0)
    for inputs, _ in (rows(1), rows(100_000)):
        theirs, ours = medians(
            *(partial(m.predict, inputs) for m in (model, network)), repeats=51, pause=0
        )
        print(f"  predict, {len(inputs)} rows: {theirs / ours:.1f}")


def beside_the_bare_product() -> None:
    print("An LM epoch / J.T @ J")
    for n_rows, hidden in [(10_000, 20), (100_000, 20), (10_000, 50), (10_000, 100)]:
        data, trainer = rows(n_rows), nn.LevenbergMarquardt(max_epochs=8)
        jacobian = trainer.build_jacobian(nn.Network([8, hidden, 1], seed=0), data[0])
        whole, bare = medians(
            partial(train, trainer, data, hidden), partial(np.matmul, jacobian.T, jacobian)
        )
        print(f"  {n_rows} rows, 8-{hidden}-1: {whole / 8 / bare:.2f}")


def by_size(folder: Path) -> None:
    kinds = [nn.Momentum, nn.Adam, nn.Rprop, nn.ConjugateGradient, nn.ScaledConjugateGradient]
    kinds += [nn.QuasiNewton, nn.LBFGS, nn.Newton, nn.LevenbergMarquardt, nn.BayesianRegularization]
    kinds += [nn.SampledLevenbergMarquardt]
    table, saved, timings = folder / "rows.csv", folder / "model.json", {}
    command = partial(subprocess.run, check=True, capture_output=True)
    neuralobj = [sys.executable, "-m", "neuralobj"]
    for data in map(rows, (1000, 10_000)):
        np.savetxt(table, np.column_stack(data), "%.5f", ",")
        model = nn.fit(*data)
        actions = {f"{k.__name__}, 3 epochs": partial(train, k(max_epochs=3), data) for k in kinds}
        actions |= {
            "LM, own neurons, 3 epochs": partial(train_own, own_neurons, data),
            "LM, a Formula, 3 epochs": partial(train_own, formula, data),
            "fit": partial(nn.fit, *data),
            "update": partial(model.update, *data),
            "predict": partial(model.predict, data[0]),
            "predict_interval": partial(model.predict_interval, data[0]),
            "sensitivities": partial(model.sensitivities, data[0]),
            "save": partial(model.save, saved),
            "load": partial(nn.Model.load, saved),
            "read_table": partial(nn.read_table, table),
            "plot_report": partial(draw, model, data),
            "command: --help": partial(command, [*neuralobj, "--help"]),
            "command: fit": partial(command, [*neuralobj, "fit", table, "--target", "9"]),
            "command: predict": partial(command, [*neuralobj, "predict", saved, table]),
        }
        for name, action in actions.items():
            timings.setdefault(name, []).extend(medians(action, repeats=3))
    print(f"{'Milliseconds':36}{'1000 rows':>12}{'10,000':>12}")
    for name, (small, large) in timings.items():
        print(f"  {name:34}{1000 * small:12.1f}{1000 * large:12.1f}")

    np.savetxt(table, np.column_stack(rows(1_000_000)), "%.5f", ",")
    print(
        f"read_table, 1,000,000 × 9: {medians(partial(nn.read_table, table), repeats=1)[0]:.1f} s"
    )


def draw(model: nn.Model, data) -> None:
    plot_report(model, *data, Figure()).savefig(io.BytesIO())


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # scikit-learn's, that it has not converged
    beside_scikit_learn()
    beside_the_bare_product()
    with tempfile.TemporaryDirectory() as folder:
        by_size(Path(folder))

"""The contestants. Each builds a tanh network and reports its training MSE as often as it can.

`report` raises once the goal or the time limit is reached, so nobody runs a moment longer.
`start` is None for a contestant's own initial weights, or a Network whose weights it must use.
"""

import importlib.util
import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from tasks import Task

from neuralobj import LevenbergMarquardt, Network

Report = Callable[[float], None]


def ours(task: Task, seed: int, report: Report, start: Network | None, kind=LevenbergMarquardt):
    network = Network(task.sizes, seed=seed)
    report(kind(goal=task.goal).train(network, task.inputs, task.targets).loss[-1])


def scikit_learn(task: Task, seed: int, report: Report, start: Network | None, **settings) -> None:
    from sklearn.neural_network import MLPRegressor

    # scikit-learn has no callback for this, so listen in on its loss, which is half the MSE.
    class Reporting(MLPRegressor):
        def _loss_grad_lbfgs(self, *args):
            loss, gradient = super()._loss_grad_lbfgs(*args)
            report(2 * loss)
            return loss, gradient

        def _update_no_improvement_count(self, *args):
            report(2 * self.loss_curve_[-1])

        def _init_coef(self, fan_in, fan_out, dtype):
            if start is None:
                return super()._init_coef(fan_in, fan_out, dtype)
            weights = start.layers[len(self.coefs_)].weights
            return weights[:, :-1].T.copy(), weights[:, -1].copy()

    endless = {"tol": 0, "max_iter": 10**6, "max_fun": 10**6, "n_iter_no_change": 10**6}
    model = Reporting(
        hidden_layer_sizes=task.sizes[1:-1], activation="tanh", alpha=0, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.set_params(**endless, **settings).fit(task.inputs, task.targets.squeeze())


def scipy_least_squares(
    task: Task, seed: int, report: Report, start: Network | None, method: str
) -> None:
    from scipy.optimize import least_squares

    (n_rows, n_outputs), size = task.targets.shape, task.targets.size
    # SciPy has no networks, so it gets scikit-learn's kind of start.
    start = start or Network(task.sizes, initializer="glorot", seed=seed)
    signals = [np.ones((width + 1, n_rows)) for width in task.sizes[:-1]]  # into each layer
    signals[0][:-1] = task.inputs.T
    # MINPACK refuses fewer rows than weights; rows of zeros change nothing.
    height = max(size, start.n_weights) if method == "lm" else size
    last = {}

    def matrices(weights):
        return [weights[layer.columns].reshape(layer.weights.shape) for layer in start.layers]

    def errors(weights):
        last["at"], (*hidden, output) = weights.copy(), matrices(weights)
        for depth, matrix in enumerate(hidden):
            np.tanh(matrix @ signals[depth], out=signals[depth + 1][:-1])
        result = np.zeros(height)
        result[:size] = (output @ signals[-1] - task.targets.T).ravel()
        report(result @ result / size)
        return result

    def jacobian(weights):
        if not np.array_equal(weights, last["at"]):
            errors(weights)
        result = np.zeros((len(weights), height))
        layers = list(zip(start.layers, matrices(weights), signals, strict=True))[::-1]
        for output, slopes in enumerate(np.eye(n_outputs)[..., None]):
            rows = slice(output * n_rows, (output + 1) * n_rows)
            for layer, matrix, signal in layers:
                result[layer.columns, rows] = (slopes[:, None] * signal).reshape(-1, n_rows)
                if signal is not signals[0]:
                    slopes = (matrix[:, :-1].T @ slopes) * (1 - signal[:-1] ** 2)
        return result.T

    tolerances = {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15}
    least_squares(errors, start.weights, jacobian, method=method, x_scale=1.0, **tolerances)


def torch_lm(task: Task, seed: int, report: Report, start: Network | None, solver: str) -> None:
    import torch
    import torch_levenberg_marquardt as tlm

    torch.manual_seed(seed)
    layers = [torch.nn.Linear(*pair) for pair in pairwise(task.sizes)]
    if start is not None:
        for theirs, layer in zip(layers, start.layers, strict=True):
            theirs.weight.data = torch.tensor(layer.weights[:, :-1], dtype=torch.float32)
            theirs.bias.data = torch.tensor(layer.weights[:, -1], dtype=torch.float32)
    model = torch.nn.Sequential(*[part for one in layers for part in (one, torch.nn.Tanh())][:-1])
    module = tlm.training.LevenbergMarquardtModule(model, solve_method=solver)
    inputs = torch.tensor(task.inputs, dtype=torch.float32)
    targets = torch.tensor(task.targets, dtype=torch.float32)
    gave_up = False
    while not gave_up:
        _, loss, gave_up, _ = module.training_step(inputs, targets)
        report(float(loss))


PEERS = {
    "sklearn": {
        "sklearn L-BFGS": partial(scikit_learn, solver="lbfgs"),
        "sklearn Adam 0.01": partial(scikit_learn, solver="adam", learning_rate_init=0.01),
        "sklearn Adam 0.05": partial(scikit_learn, solver="adam", learning_rate_init=0.05),
        "sklearn SGD 0.1": partial(scikit_learn, solver="sgd", learning_rate_init=0.1),
    },
    "scipy": {
        "SciPy lm": partial(scipy_least_squares, method="lm"),
        "SciPy trf": partial(scipy_least_squares, method="trf"),
    },
    "torch_levenberg_marquardt": {
        "torch-LM cholesky": partial(torch_lm, solver="cholesky"),
        "torch-LM solve": partial(torch_lm, solver="solve"),
    },
}


def installed_peers() -> dict[str, Callable]:
    peers = {}
    for package, group in PEERS.items():
        if importlib.util.find_spec(package):
            peers.update(group)
        else:
            print(f"{', '.join(group)}: skipped, as {package} is not installed")
    return peers

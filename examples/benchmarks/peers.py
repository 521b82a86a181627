"""The contestants. Each builds a tanh network and reports its training MSE as often as it can.

`report` raises once the goal or the time limit is reached, so nobody runs a moment longer.
`start` is None for a contestant's own initial weights, or a Network whose weights it must use.
"""

import importlib.util
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from tasks import Task

from neuralobj import LevenbergMarquardt, Network

Report = Callable[[float], None]


def ours(task: Task, seed: int, report: Report, start: Network | None) -> None:
    network = Network([task.inputs.shape[1], task.hidden, 1], seed=seed)
    history = LevenbergMarquardt(goal=task.goal).train(network, task.inputs, task.targets)
    report(history.loss[-1])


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
            weights = start.layers[-1 if fan_out == 1 else 0].weights
            return weights[:, :-1].T.copy(), weights[:, -1].copy()

    endless = {"tol": 0, "max_iter": 10**6, "max_fun": 10**6, "n_iter_no_change": 10**6}
    model = Reporting(
        hidden_layer_sizes=(task.hidden,), activation="tanh", alpha=0, random_state=seed
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model.set_params(**endless, **settings).fit(task.inputs, task.targets)


def scipy_least_squares(
    task: Task, seed: int, report: Report, start: Network | None, method: str
) -> None:
    from scipy.optimize import least_squares

    n_rows, n_inputs = task.inputs.shape
    # SciPy has no networks, so it gets scikit-learn's kind of start.
    start = start or Network([n_inputs, task.hidden, 1], initializer="glorot", seed=seed)
    inputs = np.vstack([task.inputs.T, np.ones(n_rows)])
    split = task.hidden * (n_inputs + 1)
    # MINPACK refuses fewer rows than weights; rows of zeros change nothing.
    height = max(n_rows, start.n_weights) if method == "lm" else n_rows
    last = {}

    def errors(weights):
        last["at"] = weights.copy()
        last["hidden"] = np.tanh(weights[:split].reshape(task.hidden, -1) @ inputs)
        result = np.zeros(height)
        result[:n_rows] = weights[split:-1] @ last["hidden"] + weights[-1] - task.targets
        report(result @ result / n_rows)
        return result

    def jacobian(weights):
        if not np.array_equal(weights, last["at"]):
            errors(weights)
        hidden = last["hidden"]
        slopes = weights[split:-1, None] * (1 - hidden**2)
        result = np.zeros((len(weights), height))
        result[:split, :n_rows] = (slopes[:, None] * inputs).reshape(split, n_rows)
        result[split:-1, :n_rows], result[-1, :n_rows] = hidden, 1
        return result.T

    tolerances = {"ftol": 1e-15, "xtol": 1e-15, "gtol": 1e-15}
    least_squares(errors, start.weights, jacobian, method=method, x_scale=1.0, **tolerances)


def torch_lm(task: Task, seed: int, report: Report, start: Network | None, solver: str) -> None:
    import torch
    import torch_levenberg_marquardt as tlm

    torch.manual_seed(seed)
    layers = [torch.nn.Linear(task.inputs.shape[1], task.hidden), torch.nn.Linear(task.hidden, 1)]
    if start is not None:
        for theirs, layer in zip(layers, start.layers, strict=True):
            theirs.weight.data = torch.tensor(layer.weights[:, :-1], dtype=torch.float32)
            theirs.bias.data = torch.tensor(layer.weights[:, -1], dtype=torch.float32)
    model = torch.nn.Sequential(layers[0], torch.nn.Tanh(), layers[1])
    module = tlm.training.LevenbergMarquardtModule(model, solve_method=solver)
    inputs = torch.tensor(task.inputs, dtype=torch.float32)
    targets = torch.tensor(task.targets[:, None], dtype=torch.float32)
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

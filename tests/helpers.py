from functools import partial

import numpy as np
import pandas as pd

import neuralobj as nn

TRAINERS = {
    "backpropagation": nn.Backpropagation,
    "mini-batch": partial(nn.Backpropagation, batch_size=8, learning_rate=0.05),
    "momentum": nn.Momentum,
    "nesterov": partial(nn.Momentum, nesterov=True, batch_size=None, learning_rate=0.2),
    "adam": nn.Adam,
    "rprop": nn.Rprop,
    "descent": nn.GradientDescent,
    "fixed-rate": partial(nn.GradientDescent, learning_rate=0.05),
    "golden": partial(nn.GradientDescent, line_search="golden_section"),
    "newton": nn.Newton,
    "polak-ribiere": nn.ConjugateGradient,
    "fletcher-reeves": partial(nn.ConjugateGradient, rule="fletcher_reeves", line_search="brent"),
    "scg": nn.ScaledConjugateGradient,
    "bfgs": nn.QuasiNewton,
    "dfp": partial(nn.QuasiNewton, rule="dfp"),
    "lbfgs": nn.LBFGS,
    "lm": nn.LevenbergMarquardt,
    "lm-classic": partial(nn.LevenbergMarquardt, damping_rule="classic"),
    "bayesian": nn.BayesianRegularization,
    "sampled": nn.SampledLevenbergMarquardt,
}

HIDDEN = [
    "linear",
    "tanh",
    "logistic",
    "relu",
    "leaky_relu",
    "elu",
    "softplus",
    "softsign",
    "swish",
]

# Each loss, with the output activations that make sense for it
OUTPUTS = {
    **{loss: [*HIDDEN, "softmax"] for loss in ("mse", "mae", "huber", "log_cosh")},
    "poisson": ["softplus", "logistic"],
    "binary_cross_entropy": ["logistic"],
    "cross_entropy": ["softmax"],
}


def random_case(seed, loss="mse", output=None, n_rows=12):
    """An awkward network, and rows that suit the loss."""
    random = np.random.default_rng(seed)
    output = output or str(random.choice(OUTPUTS[loss]))
    hidden = random.integers(1, 5, random.integers(0, 3)).tolist()
    sizes = [random.integers(1, 4), *hidden, random.integers(1 + (output == "softmax"), 4)]
    network = nn.Network(sizes, [str(random.choice(HIDDEN)) for _ in hidden], output)
    network.weights = random.normal(0, 0.7, network.n_weights)
    targets = random.uniform(0, 1, (n_rows, sizes[-1]))
    if loss == "cross_entropy":
        targets = np.eye(sizes[-1])[targets.argmax(axis=1)]
    return network, random.normal(size=(n_rows, sizes[0])), targets


def linear_case(n_rows=40, n_inputs=4):
    """A linear network, noisy rows, and their design matrix."""
    random = np.random.default_rng(0)
    inputs = random.normal(size=(n_rows, n_inputs)) * np.linspace(1, 3, n_inputs) + 0.5
    design = np.column_stack([inputs, np.ones(n_rows)])
    targets = design @ random.normal(size=n_inputs + 1) + random.normal(0, 0.3, n_rows)
    return nn.Network([n_inputs, 1], seed=0, scale=False), inputs, targets, design


def trained(trainer, network, *rows, **options):
    """The weights that training would give, leaving the network alone."""
    twin = network.copy()
    trainer.train(twin, *rows, **options)
    return twin.weights


def frame(n_rows=90):
    random = np.random.default_rng(0)
    data = pd.DataFrame(
        {"size": random.uniform(50, 150, n_rows), "age": random.normal(size=n_rows)}
    )
    data["kind"] = random.choice(["flat", "house", "barn"], n_rows)
    price = 3 * data["size"] + 100 * (data["kind"] == "house") + random.normal(0, 5, n_rows)
    return data, price.rename("price")


def houses():
    random = np.random.default_rng(0)
    data = pd.DataFrame({"id": [f"h{n}" for n in range(60)], "Size": random.uniform(1, 5, 60)})
    data["kind"] = random.choice(["=flat", "barn"], 60)
    data["Price"] = 10 * np.sin(data["Size"]) + 30 * (data["kind"] == "barn")
    data["rooms"] = random.integers(1, 4, 60)
    data.loc[4, "Size"] = np.nan
    return data

"""Write a model out as a Python function that needs only `math`.

Names, categories and labels appear only inside string literals, so they stay text.
"""

import textwrap
from typing import Any

from neuralobj.activations import ACTIVATIONS, Activation
from neuralobj.data.encoding import Encoder
from neuralobj.layer import Layer
from neuralobj.models.committee import Committee
from neuralobj.models.files import describe
from neuralobj.network import Network
from neuralobj.per_neuron import PerNeuron, neuron_activations

_FORMULAS = {
    "linear": "n",
    "tanh": "math.tanh(n)",
    "logistic": "1 / (1 + math.exp(-max(n, -700)))",
    "relu": "max(n, 0.0)",
    "leaky_relu": "max(n, {slope} * n)",
    "elu": "n if n > 0 else math.expm1(n)",
    "softplus": "max(n, 0.0) + math.log1p(math.exp(-abs(n)))",
    "softsign": "n / (1 + abs(n))",
    "swish": "n / (1 + math.exp(-max(n, -700)))",
    "softmax": "1 / sum(math.exp(min(other - n, 700)) for other in nets)",
}

_TEMPLATE = '''\
"""A fitted neuralobj model. Call predict(row), with a dict by name or a list in COLUMNS' order."""

import math


def predict(row):
    if not hasattr(row, "keys"):
        row = dict(zip(COLUMNS, row, strict=True))
    for name, categories in COLUMNS.items():
        if categories and row[name] not in categories:
            raise ValueError(f"unknown {{name}}: {{row[name]!r}}")
    inputs = [
        ((row[name] if category is None else row[name] == category) - mean) / scale
        for name, category, mean, scale in INPUTS
    ]
    answers = [run(network, inputs) for network in NETWORKS]
    outputs = [sum(values) / len(values) for values in zip(*answers)]
{ending}


def run(network, signal):
    for activation, neurons in network:
        nets = [sum(w * x for w, x in zip(weights, signal)) + bias for *weights, bias in neurons]
        signal = activation(nets)
    return signal


# Each column, with its categories if it holds text
COLUMNS = {{
{columns}
}}

# The networks' inputs: column, category, mean, scale
INPUTS = [
{inputs}
]

{outputs}

# Each layer is an activation and its neurons. Each neuron is its weights, then its bias.
NETWORKS = [
{networks}
]
'''


def python_source(encoder: Encoder, committee: Committee, classes: Any) -> str:
    scaler = committee.input_scaler
    inputs = zip(encoder.features, scaler.mean.tolist(), scaler.scale.tolist(), strict=True)
    if classes is None:
        scaler = committee.target_scaler
        scaling = list(zip(scaler.mean.tolist(), scaler.scale.tolist(), strict=True))
        outputs = f"# Each target's mean and scale\nTARGETS = {scaling}"
        ending = "targets = [mean + scale * y for y, (mean, scale) in zip(outputs, TARGETS)]\n"
        ending += "return targets[0]" if len(scaling) == 1 else "return targets"
    else:
        outputs = f"CLASSES = {classes.tolist()!a}"
        choice = "int(outputs[0] > 0.5)" if len(classes) == 2 else "outputs.index(max(outputs))"
        ending = f"return CLASSES[{choice}]"
    return _TEMPLATE.format(
        ending=textwrap.indent(ending, "    "),
        columns=_listed(f"{name!a}: {kinds!a}" for name, kinds in encoder.categories.items()),
        inputs=_listed(ascii((*feature, mean, scale)) for feature, mean, scale in inputs),
        outputs=outputs,
        networks=_listed(map(_network, committee.networks)),
    )


def _network(network: Network) -> str:
    is_plain = all(type(layer) is Layer and layer.is_plain for layer in network.layers)
    if type(network) is not Network or not is_plain or network.scaled:
        raise ValueError(f"only plain networks, as fit makes, can be written out, not {network}")
    return f"[\n{_listed(map(_layer, network.layers))}\n]"


def _layer(layer: Layer) -> str:
    if isinstance(layer.activation, PerNeuron):
        each = [f"(lambda n: {_formula(one)})" for one in neuron_activations(layer)]
        function = f"[f(n) for f, n in zip([{', '.join(each)}], nets)]"
    else:
        function = f"[{_formula(layer.activation)} for n in nets]"
    return f"(lambda nets: {function}, [\n{_listed(layer.weights.tolist())}\n])"


def _formula(activation: Activation) -> str:
    description = describe(activation, ACTIVATIONS)
    if description is None:
        raise ValueError(f"only built-in activations can be written out, not {activation}")
    return _FORMULAS[description["name"]].format(**description)


def _listed(items: Any) -> str:
    return textwrap.indent("\n".join(f"{item}," for item in items), "    ")

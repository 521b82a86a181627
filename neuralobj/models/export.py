"""Write a model out as a Python function that needs only the standard library.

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
import unicodedata


def predict(row):
    cells = read(row)
    inputs = [
        (feature(cells[name], category, fill) - mean) / scale
        for name, category, fill, mean, scale in INPUTS
    ]
    answers = [run(network, inputs) for network in NETWORKS]
    outputs = [sum(values) / len(values) for values in zip(*answers)]
{ending}


def read(row):
    """Each column's number or category; None for what is missing or unknown."""
    row = row._asdict() if hasattr(row, "_asdict") else row
    if hasattr(row, "keys"):
        row = {{str(name): row[name] for name in row.keys()}}
        by_name = IS_NAMED or row.keys() == COLUMNS.keys()
        row = [row[name] for name in COLUMNS] if by_name else row.values()
    elif isinstance(row, str) or not hasattr(row, "__len__"):
        row = [row]
    cells = {{}}
    for (name, categories), cell in zip(COLUMNS.items(), row, strict=True):
        is_text, text = isinstance(cell, str), str(cell)
        if not text.strip() or (not is_text and text.lower() in ("none", "nan", "<na>", "--")):
            cells[name] = None
        elif categories:
            text = text if is_text else text.removesuffix(".0")
            alike = {{essence(one): one for one in categories}}
            cells[name] = text if text in categories else alike.get(essence(text))
        else:
            cells[name] = float(cell)
    return cells


def essence(text):
    return unicodedata.normalize("NFKC", text).strip().casefold()


def feature(cell, category, fill):
    if category == "":  # the indicator for a gap
        return cell is None
    if cell is None:
        return fill
    return cell if category is None else cell == category


def run(network, signal):
    for activation, neurons in network:
        nets = [sum(w * x for w, x in zip(weights, signal)) + bias for *weights, bias in neurons]
        signal = activation(nets)
    return signal


# Each column, with its categories if it holds text
COLUMNS = {{
{columns}
}}
IS_NAMED = {is_named}

# The networks' inputs: column, category, the value for a gap, mean, scale
INPUTS = [
{inputs}
]

{outputs}

# Each layer is an activation and its neurons. Each neuron is its weights, then its bias.
NETWORKS = [
{networks}
]
'''
_ADD_THE_TREND = "outputs = [a + b * y for a, b, y in zip(run(LINE, inputs), SHARES, outputs)]\n"


def python_source(encoder: Encoder, committee: Committee, classes: Any) -> str:
    scaler = committee.input_scaler
    fills = encoder.fills.tolist() + [0.0] * len(encoder.gappy)
    inputs = zip(encoder.features, fills, scaler.mean.tolist(), scaler.scale.tolist(), strict=True)
    if classes is None:
        scaler = committee.target_scaler
        scaling = list(zip(scaler.mean.tolist(), scaler.scale.tolist(), strict=True))
        outputs = f"# Each target's mean and scale\nTARGETS = {scaling}"
        ending = "targets = [mean + scale * y for y, (mean, scale) in zip(outputs, TARGETS)]\n"
        ending += "return targets[0]" if len(scaling) == 1 else "return targets"
        if trend := committee.trend:
            outputs += "\n\n# A line, and what the networks' outputs count for beside it"
            outputs += f"\nLINE = {_network(trend.line)}"
            outputs += f"\nSHARES = {(trend.share * trend.scale).tolist()}"
            ending = _ADD_THE_TREND + ending
    else:
        outputs = f"CLASSES = {classes.tolist()!a}"
        choice = "int(outputs[0] > 0.5)" if len(classes) == 2 else "outputs.index(max(outputs))"
        ending = f"return CLASSES[{choice}]"
    return _TEMPLATE.format(
        is_named=encoder.is_named,
        ending=textwrap.indent(ending, "    "),
        columns=_listed(f"{name!a}: {kinds!a}" for name, kinds in encoder.categories.items()),
        inputs=_listed(ascii((*feature, *numbers)) for feature, *numbers in inputs),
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

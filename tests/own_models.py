"""Models as users would subclass them."""

import numpy as np

import neuralobj as nn


class Radial(nn.Neuron):
    def combine(self, inputs):
        return self.bias - np.sum((inputs - self.weights) ** 2, axis=-1)

    def weight_slopes(self, inputs):
        return np.concatenate([2 * (inputs - self.weights), np.ones_like(inputs[..., :1])], axis=-1)

    def input_slopes(self, inputs):
        return -2 * (inputs - self.weights)


class Asked(nn.Neuron):
    """A plain neuron, but one that its layer must ask."""


class Skip(nn.Network):
    def forward(self, inputs):
        return super().forward(inputs) + inputs


class Doubled(nn.Layer):
    def forward(self, inputs):
        return 2 * super().forward(inputs)

    def backward(self, error):
        return super().backward(2 * error)


class Gain(nn.Layer):
    """Its outputs are multiplied by one shared weight."""

    def __init__(self, *arguments):
        super().__init__(*arguments, shared=[1.5])

    def forward(self, inputs):
        return self.shared[0] * super().forward(inputs)

    def backward(self, error):
        self.error = error
        return super().backward(self.shared[0] * error)

    def shared_gradients(self):
        return np.sum(self.error * self.output, axis=-1, keepdims=True)


def with_middle(layer):
    return nn.Network([nn.Layer(2, 2), layer, nn.Layer(3, 2, "linear")], seed=0, scale=False)


def mixed():
    network = nn.Network([2, 3, 2], seed=0, scale=False)
    network.layers[0].neurons[1].activation = "softplus"
    return network


def scaled():
    network = nn.Network([2, 3, 2], seed=0, scale=False)
    network.input_scaler = nn.StandardScaler([0.5, -0.2], [2, 0.7])
    network.target_scaler = nn.StandardScaler([0.1, 0.3], [0.6, 1.5])
    return network


def affine(layer, x):
    return x @ layer.weights[:, :-1].T + layer.weights[:, -1]


def by_middle(middle):
    def outputs(layers, x):
        return affine(layers[2], middle(layers[1], np.tanh(affine(layers[0], x))))

    return outputs


def radial(layer, x):
    distances = np.sum((x[:, None] - layer.weights[:, :-1]) ** 2, axis=-1)
    return np.tanh(layer.weights[:, -1] - distances)


def cascade(layers, x):
    for layer in layers[:-1]:
        x = np.hstack([x, np.tanh(affine(layer, x))])
    return affine(layers[-1], x)


def one_softplus(layers, x):
    net = affine(layers[0], x)
    return affine(layers[1], np.where([0, 1, 0], np.log1p(np.exp(net)), np.tanh(net)))


def plain(layers, x):
    return affine(layers[1], np.tanh(affine(layers[0], x)))


# How to make each model, and its outputs worked out from its weights without the library
MODELS = {
    "radial": (lambda: with_middle(nn.Layer(2, 3, neuron=Radial)), by_middle(radial)),
    "doubled": (
        lambda: with_middle(Doubled(2, 3)),
        by_middle(lambda layer, x: 2 * np.tanh(affine(layer, x))),
    ),
    "gain": (
        lambda: with_middle(Gain(2, 3)),
        by_middle(lambda layer, x: layer.shared * np.tanh(affine(layer, x))),
    ),
    "skip": (lambda: Skip([2, 3, 2], seed=0), lambda layers, x: plain(layers, x) + x),
    "cascade": (lambda: nn.CascadeNetwork([2, 2, 1, 2], seed=0, scale=False), cascade),
    "mixed": (mixed, one_softplus),
    "scaled": (
        scaled,
        lambda layers, x: plain(layers, (x - [0.5, -0.2]) / [2, 0.7]) * [0.6, 1.5] + [0.1, 0.3],
    ),
}

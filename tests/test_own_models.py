"""A change to the model takes effect everywhere, or is refused with the remedy."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import TRAINERS, trained
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from own_models import MODELS, Asked, Doubled, Gain, Radial, Skip, with_middle

import neuralobj as nn
from neuralobj import plots

X = np.random.default_rng(0).normal(size=(15, 2))
Y = np.column_stack([np.sin(X[:, 0]), X.prod(axis=1) / 2])
each_model = pytest.mark.parametrize("make, by_hand", MODELS.values(), ids=MODELS)


@each_model
@pytest.mark.parametrize("name", TRAINERS)
def test_every_trainer_reports_the_true_loss(make, by_hand, name):
    network = make()
    history = TRAINERS[name](max_epochs=3).train(network, X, Y)
    assert history.loss[-1] == pytest.approx(np.mean((by_hand(network.layers, X) - Y) ** 2))
    assert history.loss[-1] < history.loss[0]


@each_model
def test_predictions_survive_copying(make, by_hand):
    network = make()
    expected = by_hand(network.layers, X)
    assert_allclose(network.forward(X[3]), expected[3])
    for twin in [network.copy(), copy.deepcopy(network), pickle.loads(pickle.dumps(network))]:
        assert type(twin) is type(network)
        assert_allclose(twin.predict(X), expected)
        twin.weights[:] += 0.1
        assert_allclose(twin.predict(X), by_hand(twin.layers, X))
        assert not np.allclose(twin.predict(X), expected)
    assert_allclose(network.predict(X), expected)


@each_model
def test_derivatives(make, by_hand):
    assert nn.check_gradient(make(), X, Y) and nn.check_jacobian(make(), X)
    assert nn.check_hessian(make(), X, Y, weight_decay=0.1)
    steps = [
        trained(nn.LevenbergMarquardt(max_epochs=2, rows_at_once=n), make(), X, Y) for n in (1, 99)
    ]
    assert_allclose(*steps, atol=1e-10)


@each_model
def test_explain_and_the_plots(make, by_hand, capsys):
    network = make()
    nn.explain(nn.Backpropagation(), network, X, Y)
    nn.explain(nn.LevenbergMarquardt(), network, X, Y)
    assert f"{(by_hand(network.layers, X) - Y)[0, 0]:.6g}" in capsys.readouterr().out.split()

    image = plots.plot_jacobian(network, X, Figure().subplots()).images[0].get_array()
    assert_allclose(image, nn.check_jacobian(network, X).estimated, atol=1e-7)
    edges = plots.plot_network(network, Figure().subplots()).collections[: len(network.layers)]
    counts = [len(lines.get_segments()) for lines in edges]
    assert counts == [layer.n_inputs * layer.n_neurons for layer in network.layers]


@pytest.mark.parametrize("rows", [X, X[0]])
def test_the_shortcut_agrees_with_asking_each_neuron(rows):
    results = []
    for kind in (nn.Neuron, Asked):
        layer = nn.Layer(2, 3, neuron=kind)
        layer.weights = np.arange(9).reshape(3, 3) / 9
        outputs = layer.forward(rows)
        results.append([outputs, layer.backward(outputs**2), layer.gradient()])
    for quick, asked in zip(*results, strict=True):
        assert_allclose(quick, asked)


def test_a_neurons_activation_and_sensibility_can_be_assigned():
    network = nn.Network([1, 3, 1], seed=0)
    layer = network.layers[0]
    layer.neurons[1].activation = nn.ReLU()
    assert [str(n.activation) for n in layer.neurons] == ["Tanh()", "ReLU()", "Tanh()"]
    assert layer.activation.bounds == (-1, np.inf)
    layer.neurons[1].activation = "tanh"
    assert type(layer.activation) is nn.Tanh
    layer.activation = [nn.LeakyReLU(0.1), nn.LeakyReLU(0.2), nn.LeakyReLU(0.1)]
    assert layer.activation.value(-np.ones(3)).tolist() == [-0.1, -0.2, -0.1]

    network.backward(network.forward([2.0]))
    layer.neurons[2].sensibility = 3
    assert layer.gradient()[2].tolist() == [6, 3]


@pytest.mark.parametrize("trainer", [nn.LBFGS, nn.LevenbergMarquardt])
@pytest.mark.parametrize("by_class", [False, True])
def test_a_callback_may_change_the_model(trainer, by_class):
    class Steep(nn.Activation):
        slope = 1.0

        def value(self, net_input):
            return self.slope * net_input

        def derivative(self, net_input, output):
            return np.full_like(output, self.slope)

    def change(network, history):
        if history.epochs == 1 and by_class:
            network.layers[0].activation.slope = 0.5
        elif history.epochs == 1:
            network.layers[0].neurons[0].activation = "relu"
        watched.append((one.objective.value(), np.mean((network.predict(X) - Y) ** 2)))

    watched, one = [], trainer(max_epochs=3, callbacks=change)
    one.train(nn.Network([2, 3, 2], Steep() if by_class else "tanh", seed=0, scale=False), X, Y)
    assert_allclose(*np.transpose(watched[by_class:]))


def test_a_list_of_layers():
    layers = [nn.Layer(2, 3, "relu"), nn.Layer(3, 2, "linear")]
    results = nn.compare([nn.LBFGS(max_epochs=1)], layers, X, Y, seeds=2)
    assert len({history.loss[0] for history in results.histories("LBFGS")}) == 2
    assert_array_equal(nn.Network(layers, seed=1).weights, nn.Network([2, 3, 2], seed=1).weights)
    with pytest.raises(ValueError, match="only one place"):
        nn.Network(layers)
    reused = nn.Network([copy.deepcopy(layers[0]), nn.Layer(3, 1)], seed=5)
    assert_array_equal(reused.layers[0].weights, layers[0].weights)
    assert not reused.will_scale


def test_shared_weights_have_their_place():
    network = with_middle(Gain(2, 3))
    assert network.weights[15] == 1.5 and network.weight_names()[14:17] == [
        "L1.N2.b",
        "L1.shared0",
        "L2.N0.w0",
    ]
    assert np.flatnonzero(network.is_bias).tolist() == [2, 5, 8, 11, 14, 19, 23]


def part(parent, **methods):
    return type("Mine", (parent,), methods)


def middle(parent=nn.Layer, **methods):
    return with_middle(part(parent, **methods)(2, 3))


def with_neuron(parent, **methods):
    return with_middle(nn.Layer(2, 3, neuron=part(parent, **methods)))


def squared(self, inputs):
    return nn.Network.forward(self, inputs) ** 2


@pytest.mark.parametrize("name", ["backpropagation", "lbfgs", "lm"])
@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: middle(forward=lambda s, x: 2 * nn.Layer.forward(s, x)), "Mine.backward"),
        (lambda: part(nn.Network, forward=squared)([2, 3, 2], seed=0), "Mine.backward"),
        (lambda: with_neuron(nn.Neuron, combine=Radial.combine), "Mine.weight_slopes"),
        (lambda: with_neuron(Radial, input_slopes=nn.Neuron.input_slopes), "input_slopes"),
        (lambda: middle(Gain, shared_gradients=lambda s: s.output[:, :1]), "shared_gradients"),
        (lambda: with_neuron(nn.Neuron, combine=lambda s, x: x[:, 0] - x.mean()), "mixes rows"),
        (lambda: part(Skip, forward=lambda s, x: x[:, 0])([2, 2]), "returned shape"),
    ],
)
def test_halves_that_disagree_are_refused_before_training(make, message, name):
    network = make()
    before = network.weights.copy()
    with pytest.raises(ValueError, match=message):
        TRAINERS[name]().train(network, X, Y)
    assert_array_equal(network.weights, before)


def test_an_overridden_gradient_takes_effect_or_is_refused():
    network = middle(gradient=lambda self: np.zeros_like(self.weights))
    after = trained(nn.Adam(max_epochs=1), network, X, Y)
    assert np.flatnonzero(after == network.weights).tolist() == list(range(6, 15))
    with pytest.raises(TypeError, match="Mine.gradient.*weight_slopes"):
        nn.LevenbergMarquardt().train(network, X, Y)

    network = middle(weight_slopes=lambda self, neuron: np.zeros_like(self.inputs))
    for trainer in (nn.Adam(max_epochs=1), nn.LevenbergMarquardt(max_epochs=1)):
        after = trained(trainer, network, X, Y)
        assert np.flatnonzero(after == network.weights).tolist() == list(range(6, 15))


def test_a_cross_entropy_refuses_what_it_would_miss():
    def backward(self, error):
        self.sensibility = self.activation.derivative(self.net_input, self.output) * error
        return self.error_below()

    trainer, labels = nn.LBFGS(loss="binary_cross_entropy"), Y > 0
    with pytest.raises(ValueError, match="alters that layer's output"):
        trainer.train(Skip([2, 2], output_activation="logistic"), X, labels)
    with pytest.raises(ValueError, match="applies it again"):
        trainer.train(nn.Network([part(nn.Layer, backward=backward)(2, 2, "logistic")]), X, labels)
    sound = nn.Network([Doubled(2, 3), nn.Layer(3, 2, "logistic", neuron=Radial)], seed=0)
    assert nn.check_gradient(sound, X, labels, trainer.loss)


def assigned_forward():
    network = nn.Network([1, 1])
    network.layers[0].forward = abs
    network.predict([1])


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: part(nn.Neuron, forward=abs), "override combine"),
        (lambda: part(nn.Neuron, activation="relu"), "pass it to the Layer"),
        (lambda: part(nn.Layer, activation="relu"), "pass it to the Layer"),
        (lambda: setattr(nn.Layer(1, 1).neurons[0], "combine", abs), "subclass Neuron"),
        (
            lambda: setattr(nn.Layer(1, 2).neurons[0], "activation", "softmax"),
            "for all or for none",
        ),
        (lambda: setattr(nn.Network([1, 1]), "layers", []), "build another"),
        (assigned_forward, "define it in a subclass"),
        (lambda: nn.Layer(1, 1, neuron=nn.Layer(1, 1).neurons[0]), "the class Neuron"),
        (lambda: nn.Layer(1, 3, ["relu", "tanh"]), "lists 2 for 3"),
        (lambda: nn.Network([nn.Layer(1, 2), nn.Layer(3, 1)]), "gives 2 outputs"),
        (lambda: nn.Network([nn.Layer(1, 2)], "relu"), "their own activations"),
        (lambda: nn.CascadeNetwork([nn.Layer(1, 2), nn.Layer(2, 1)]), "CascadeLayers"),
    ],
)
def test_what_would_be_ignored_is_refused(action, message):
    with pytest.raises((TypeError, ValueError, AttributeError), match=message):
        action()


@pytest.mark.parametrize("name", MODELS)
def test_a_file_holds_the_model_or_refuses_it(name, tmp_path):
    network, path = MODELS[name][0](), tmp_path / "network.json"
    if name in ("cascade", "mixed", "scaled"):
        nn.save_network(network, path)
        assert repr(nn.load_network(path)) == repr(network)
        assert_array_equal(nn.load_network(path).predict(X), network.predict(X))
    else:
        with pytest.raises(ValueError, match="class of your own.*pickle"):
            nn.save_network(network, path)


def test_a_network_pickled_by_the_first_release_opens():
    path = Path(__file__).parent / "data" / "pickles" / "network_0_1_0.pickle"
    network = pickle.loads(path.read_bytes())
    assert network.predict([1, -2])[0, 0] == pytest.approx(0.15403970629472274)
    assert nn.check_gradient(network, X, Y[:, 0]) and not network.will_scale

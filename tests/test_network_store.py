"""How a network is put together: its layers, sizes, activations and blocks of rows."""

import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from own_models import Asked, Doubled

import neuralobj as nn
from neuralobj.trainers.least_squares.equations import rows_per_jacobian


@pytest.mark.parametrize("sizes", [(2, 3, 1), np.array([2, 3, 1]), range(3, 0, -1)])
def test_sizes_may_be_any_flat_sequence(sizes):
    assert nn.Network(sizes).sizes == tuple(sizes)


def test_one_layer_cannot_stand_in_two_places_but_its_copy_can():
    layer = nn.Layer(2, 2)
    assert layer.columns == slice(0, 6)
    with pytest.raises(ValueError, match="only one place"):
        nn.Network([layer, layer])
    nn.Network([layer])
    with pytest.raises(ValueError, match="only one place"):
        nn.Network([layer])
    assert nn.Network([copy.deepcopy(layer), copy.copy(layer)]).n_weights == 12


def test_an_own_forward_alone_frees_the_layers_widths():
    with pytest.raises(ValueError, match="gives 3 outputs"):
        nn.Network([nn.Layer(2, 3), nn.Layer(6, 1)])
    assert nn.Network([Doubled(2, 3), nn.Layer(6, 1)]).n_weights == 16


def test_forward_takes_a_row_or_a_block_and_nothing_else():
    network = nn.Network([2, 1])
    for inputs in (np.ones((4, 3)), np.ones((4, 4, 2))):
        with pytest.raises(ValueError, match="inputs"):
            network.forward(inputs)
    network.forward(np.ones((4, 2)))
    assert network.tally.rows == 4


def test_before_any_pass_a_neurons_state_is_not_a_number():
    layer = nn.Layer(3, 2)
    assert layer.inputs.shape == (4,) and np.isnan(layer.inputs).all()


def test_a_network_names_the_layers_that_are_not_plain():
    network = nn.Network([nn.Layer(1, 2, neuron=Asked), Doubled(2, 2), nn.Layer(2, 1)])
    assert repr(network) == (
        "Network(1-2-2-1, Layer(1 inputs, 2 × Asked, Tanh()), "
        "Doubled(2 inputs, 2 neurons, Tanh()), Tanh(), 13 weights)"
    )


def test_neurons_share_one_activation_only_if_its_settings_agree():
    class Gain(nn.Activation):
        def __init__(self, gain):
            self.gain = gain

    assert type(nn.Layer(1, 1, ["relu"]).activation) is nn.ReLU
    for pair in [(nn.LeakyReLU(0.1), nn.LeakyReLU(0.2)), (Gain(1), Gain(2))]:
        assert tuple(one.activation for one in nn.Layer(1, 2, pair).neurons) == pair
    same = nn.Layer(1, 2, [nn.LeakyReLU(0.2), nn.LeakyReLU(0.2)])
    assert same.activation == nn.LeakyReLU(0.2)


@pytest.mark.parametrize(
    "sizes, of_outputs, of_jacobian",
    [
        ([7, 2], 2**15 // 7, 2**18 // 16 // 2),  # what fits the cache
        ([1, 1000, 1], 64, 1024),  # but enough to keep the matrix product busy
        ([1, 2000], 64, 1),
    ],
)
def test_rows_go_through_in_blocks(sizes, of_outputs, of_jacobian):
    network = nn.Network(sizes)
    assert (network.rows_per_block, rows_per_jacobian(network)) == (of_outputs, of_jacobian)


def test_few_neurons_start_at_right_angles_and_equally_steep():
    weights = nn.Network([5, 4, 1], seed=0).layers[0].weights[:, :-1]
    assert_allclose(weights @ weights.T, (0.3 + 3.3 / 5) ** 2 * np.eye(4), atol=1e-12)


def test_random_starts_are_centred_on_zero():
    hidden, output = nn.Network([1, 2000, 1], initializer="nguyen_widrow", seed=0).layers
    for values, end in [(hidden.weights[:, -1], 0.7 * 2000), (output.weights, 0.5)]:
        assert_allclose([values.min(), values.max()], [-end, end], rtol=0.01)
    assert abs(nn.Network([50, 200], initializer="he", seed=0).weights.mean()) < 0.01


def test_a_cascade_refuses_a_plain_layer_anywhere_but_last():
    first = nn.CascadeNetwork([1, 1, 1]).layers[0]
    with pytest.raises(TypeError, match="CascadeLayers"):
        nn.CascadeNetwork([copy.deepcopy(first), nn.Layer(2, 1), nn.Layer(1, 1)])


def test_softmax_takes_one_row_as_it_takes_a_block():
    network = nn.Network([2, 3], output_activation="softmax", seed=0)
    assert_allclose(network.forward([1.0, 2]), network.forward([[1.0, 2]])[0])


def test_a_copied_layer_keeps_its_kind_of_neuron():
    twin = copy.copy(nn.Layer(1, 2, neuron=Asked))
    assert [(type(one), one.layer) for one in twin.neurons] == [(Asked, twin)] * 2

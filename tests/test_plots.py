"""The lessons draw every picture once. These tests look at what is drawn, and at odd cases."""

import io

import numpy as np
import pytest
from helpers import TRAINERS
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import neuralobj as nn
from neuralobj import plots

SINE = nn.noisy_sine(20)


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO())


@pytest.mark.parametrize("name", ["lm", "adam", "scg"])
@pytest.mark.parametrize("epochs", [0, 5])
def test_any_history_can_be_drawn(name, epochs):
    history = TRAINERS[name](max_epochs=epochs).train(
        nn.Network([1, 3, 1]), SINE.inputs, SINE.targets
    )
    figure = plots.plot_training(history, Figure())
    assert_allclose(figure.axes[0].lines[0].get_ydata(), history.loss)
    assert len(figure.axes) == (3 if epochs and name != "adam" else 2)


def test_users_text_stays_text(ax):
    labels = np.array([r"$\bad{$", "_hidden"] * 10)
    inputs = {"$a_$b$": np.arange(20) % 2, r"$\x$": np.arange(20)}
    model = nn.fit(inputs, labels, hidden=2)
    plots.plot_report(model, inputs, labels, Figure()).savefig(io.BytesIO())
    assert len(plots.plot_decision_regions(model, inputs, labels, ax).get_legend().texts) == 2


def test_the_confusion_matrix_has_actual_labels_down_the_side(ax):
    plots.plot_confusion(["a", "b", "b"], ["a", "a", "b"], ax)
    assert ax.images[0].get_array().tolist() == [[1, 1], [0, 1]]


def test_the_lm_curve_runs_from_gauss_newton_to_the_start(ax):
    surface = plots.Surface(nn.Network([1, 1]), [0, 1, 2], [1, 3, 5])
    curve = plots.plot_lm_step(surface, (-1, -1), ax).lines[0].get_xydata()
    assert_allclose(curve[[0, -1]], [[2, 1], [-1, -1]], atol=0.01)


def test_a_network_needs_a_pass_before_it_is_coloured(ax):
    network = nn.Network([30, 200, 2])
    with pytest.raises(ValueError, match="network.forward"):
        plots.plot_network(network, ax, "output")
    network.forward(np.ones((4, 30)))
    assert len(plots.plot_network(network, ax, "output").collections[-1].get_array()) == 202


def test_overlaid_losses_get_their_own_colours_and_names(ax):
    for name in ("lm", "adam", "adam"):
        history = TRAINERS[name](max_epochs=2).train(
            nn.Network([1, 2, 1]), SINE.inputs, SINE.targets
        )
        plots.plot_loss(history, ax, noise_floor=0.01)
    names = [text.get_text() for text in ax.get_legend().texts]
    assert names == ["LevenbergMarquardt", "noise floor", "Adam", "Adam (3)"]
    assert len({line.get_color() for line in ax.lines[::2]}) == 3


@pytest.mark.parametrize("start", [(-1, -1), (2.9, -2.9), (0, 2.5)])
def test_the_lm_arrows_stay_inside(ax, start):
    plots.plot_lm_step(plots.Surface(nn.Network([1, 1]), [0, 1, 2], [10, 30, 50]), start, ax)
    tips = [text.xy for text in ax.texts if not text.get_text()]
    assert len(tips) == 2 and np.abs(tips).max() < 3


def test_a_network_with_its_numbers(ax):
    network = nn.Network([2, 2, 1], "linear")
    network.weights = [1, 2, 3, 4, 5, 6, 7, 8, 9]
    network.forward([0.5, -1])
    plots.plot_network(network, ax, numbers=True)
    assert [text.get_text() for text in ax.texts] == [
        *"124578", "b = 3\nn = 1.5", "b = 6\nn = 3", "b = 9\nn = 43.5", "0.5", "-1"
    ]  # fmt: skip
    # The weight 2 joins the lower input to the upper neuron.
    assert ax.collections[0].get_segments()[1] == pytest.approx(np.array([[0, -1 / 3], [1, 1 / 3]]))


def test_a_fit_of_two_inputs_is_a_map(ax):
    network = nn.Network([2, 1])
    network.weights = [1, 10, 0]
    plots.plot_fit(network, [[0, 0], [1, 2]], [0, 21], ax)
    assert_allclose(ax.collections[0].get_array()[[0, 0, -1], [0, -1, 0]], [0, 1, 20])


def test_speed_against_memory(ax):
    trainers = [nn.LevenbergMarquardt(), nn.Adam(max_epochs=1)]
    results = nn.compare(trainers, [1, 5, 1], SINE.inputs, SINE.targets, goal=0.02, seeds=1)
    names = [
        text.get_text() for text in plots.plot_speed_and_memory(results, ax).get_legend().texts
    ]
    assert names == ["LevenbergMarquardt", "Adam (missed)"]

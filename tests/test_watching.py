"""The animation, the playground, notebooks, and `explain` for the descent trainers."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import neuralobj as nn
from neuralobj import plots
from neuralobj.__main__ import main
from neuralobj.plots.playground import Playground
from neuralobj.study.sandbox import PROBLEMS, TRAINERS, Sandbox

SINE, XOR = nn.noisy_sine(20), nn.xor()


@pytest.fixture(autouse=True)
def closing_figures():
    yield
    plt.close("all")


def test_a_film_ends_on_the_trained_network(tmp_path):
    start, trainer = nn.Network([1, 3, 1], seed=0), nn.LevenbergMarquardt(max_epochs=30)
    film = plots.animate(trainer, start, SINE.inputs, 100 * SINE.targets, frames=4)
    film.save(tmp_path / "film.gif", writer="pillow", dpi=30)
    assert Image.open(tmp_path / "film.gif").n_frames == 4 and start.has_default_weights
    history = trainer.train(start, SINE.inputs, 100 * SINE.targets)
    losses, fit, shares = plt.gcf().axes
    x, y = fit.lines[0].get_xydata().T
    assert_allclose(y, start.predict(x)[:, 0])
    assert_array_equal(losses.lines[0].get_ydata(), history.loss)
    total = np.sum(shares.collections[0].get_segments(), axis=0)[:, 1]
    assert_allclose(total, y - y.mean(), atol=1e-6)


def test_a_film_of_classes_draws_each_neurons_boundary():
    network = nn.Network([2, 2, 1], scale=False)
    network.weights = [1, 0, -0.5, 0, 1, 0.25, 1, 1, 0]
    film = plots.animate([nn.Rprop(max_epochs=0)], network, XOR.inputs, XOR.targets)
    assert "<img" in film._repr_html_()
    first, second = plt.gcf().axes[2].collections[0].get_segments()
    assert_allclose(first[:, 0], 0.5)
    assert_allclose(second[:, 1], -0.25)
    with pytest.raises(ValueError, match="one input"):
        plots.animate(nn.Rprop(), network, XOR.inputs, [1, 2, 3, 4])


@pytest.mark.parametrize("name", TRAINERS)
@pytest.mark.parametrize("problem", PROBLEMS)
def test_stepping_is_training(name, problem):
    box = Sandbox(problem, 0.1, "3", "tanh", [name])
    (learner,) = box.learners
    twin, trainer = learner.network.copy(), TRAINERS[name](loss=learner.trainer.loss, max_epochs=3)
    for _ in range(3):
        box.step()
    assert_allclose(
        np.array(learner.losses)[:, 0], trainer.train(twin, box.inputs, box.targets).loss
    )


def test_the_playground_answers_events():
    window = Playground()
    canvas = window.canvas

    def click(transform, point, button=1):
        for name in ("button_press_event", "button_release_event"):
            canvas.callbacks.process(
                name, MouseEvent(name, canvas, *transform.transform(point), button)
            )

    def press(name):
        click(window.buttons[name].ax.transAxes, (0.5, 0.5))

    press("step")
    painted = np.array(canvas.buffer_rgba())
    canvas.draw()  # painting over the kept background must give the same picture
    assert_array_equal(painted[:550, 300:], np.array(canvas.buffer_rgba())[:550, 300:])
    assert window.labels[1].get_text() == "LM: epoch 1"

    click(window.fits[0].ax.transData, (0.5, -1.5))
    assert [*window.box.inputs[-1], *window.box.targets[-1]] == pytest.approx([0.5, -1.5], abs=0.03)
    click(window.networks[0].ax.transData, window.networks[0].layout.neurons[2])
    neuron, (x, y) = window.box.learners[0].network.layers[0].neurons[2], window.neuron.get_data()
    assert_allclose(y, np.tanh(neuron.weights[0] * np.ravel(x) + neuron.bias))

    press("play")
    assert window.is_playing and window.buttons["play"].label.get_text() == "pause"
    press("reset")
    assert len(window.box.inputs) == 40 and len(window.box.learners[0].losses) == 1
    click(window.choices["problem"].ax.transAxes, (0.15, 0.5))
    click(window.fits[1].ax.transData, (0, 0), button=3)
    assert window.box.inputs.shape == (161, 2) and window.box.targets[-1] == 0


def test_play_without_a_screen(capsys):
    assert main(["play"]) == 1 and "needs a screen" in capsys.readouterr().err


def test_notebook_tables_keep_text_as_text():
    trainers = {"<b>": nn.LevenbergMarquardt(max_epochs=30)}
    results = nn.compare(trainers, [1, 30, 1], SINE.inputs, SINE.targets, seeds=1)
    assert "<td>&lt;b&gt;</td>" in results._repr_html_()
    (history,) = results.histories("<b>")
    assert f"<td>{history.loss[-1]:.4g}</td>" in history._repr_html_()
    assert history._repr_html_().count("<tr>") == 13
    network = nn.Network([2, 1])
    network.weights = [1.5, 2, 3]
    assert "<td>L0.N0</td><td>Linear()</td><td>1.5, 2</td><td>3</td>" in network._repr_html_()


def test_a_figure_shown_as_a_cells_value_is_not_shown_again(monkeypatch):
    monkeypatch.setattr("neuralobj.plots.style.is_in_notebook", lambda: True)
    history = nn.Rprop(max_epochs=1).train(nn.Network([1, 1]), SINE.inputs, SINE.targets)
    figure = plots.plot_training(history)
    assert plt.get_fignums() and figure._repr_mimebundle_() is None and not plt.get_fignums()


@pytest.mark.parametrize(
    "trainer, lines",
    [
        # The loss is 2.5 w² + w b + b². At (0.8, 0) its gradient g is (4, 0.8), and gᵀHg is 87.68.
        (nn.GradientDescent(learning_rate=0.05), ["distance 0.05", r"w0 +0.8 +-0.2 +0.6"]),
        (nn.GradientDescent(line_search="brent"), ["direction = -16.64", "distance 0.18978"]),
        (nn.Newton(), [r"w0 +5 +1\n", "eigenvalues are 1.6972, 5.3028", r"w0 +0.8 +4 +-0.8"]),
        (nn.ConjugateGradient(line_search="brent"), ["16.64.\n.*c = 0.004315", "second step"]),
        (nn.QuasiNewton(), [r"w0 +(\S+) +\S+ +\1\n", "inverse Hessian"]),
    ],
)
def test_explain_works_a_descent(capsys, trainer, lines):
    network = nn.Network([1, 1])
    network.weights = [0.8, 0]
    nn.explain(trainer, network, [-1, 2], [0, 0], digits=5)
    out = capsys.readouterr().out
    assert all(re.search(line, out) for line in lines), out

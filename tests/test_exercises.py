"""Each exercise, as a student would run it: unsolved, solved, and with each classic mistake."""

import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import neuralobj as nn

FOLDER = Path(__file__).parent.parent / "examples" / "exercises"
STARTERS = {int(path.name[:2]): path for path in sorted(FOLDER.glob("[0-9]*.py"))}


@pytest.fixture
def attempt(tmp_path, monkeypatch, capsys):
    """Run the starter with the answer pasted over it, after a change. Return what it says."""
    monkeypatch.syspath_prepend(FOLDER)

    def attempt(number, old="", new=""):
        starter = STARTERS[number].read_text("utf-8")
        answer = (FOLDER / "answers" / STARTERS[number].name).read_text("utf-8")
        assert old in answer
        path = tmp_path / "attempt.py"
        path.write_text(
            starter.replace("if __name__", answer.replace(old, new) + "if __name__"), "utf-8"
        )
        try:
            runpy.run_path(str(path), run_name="__main__")
        except SystemExit as exit:
            return exit.code
        return capsys.readouterr().out

    return attempt


@pytest.mark.parametrize("number", STARTERS)
def test_unsolved(number):
    done = subprocess.run([sys.executable, STARTERS[number]], capture_output=True)
    assert done.returncode == 1 and b"To do" in done.stderr and b"Traceback" not in done.stderr


@pytest.mark.parametrize("number", STARTERS)
def test_solved(attempt, number):
    assert re.search("^Right", attempt(number), re.M)


@pytest.mark.parametrize(
    "number, old, new, words",
    [
        (
            1,
            "weights[:-1] @ inputs + weights[-1]",
            "weights[1:] @ inputs + weights[0]",
            "wrong column",
        ),
        (1, " + weights[-1]", "", "forgotten bias"),
        (1, "return ", "", "needs a `return`"),
        (2, "np.append(inputs, 1)", "np.append(1, inputs)", "wrong column"),
        (2, "np.append(inputs, 1)", "inputs", r"Line \d+.*shape"),
        (2, "np.tanh", "", r"outputs\[0\] is \S+, but it should be .*tanh, is missing"),
        (3, "(1 - a**2) * ", "", r"missing f'\(n\)"),
        (3, "2 * errors", "-2 * errors", "flipped sign"),
        (3, "2 * errors", "errors", "missing 2"),
        (3, "[:, :-1]", "[:, 1:]", "wrong column"),
        (3, "hidden_s, output_s", "output_s, hidden_s", r"shape \(2,\)"),
        (4, "(1 - a[:-1] ** 2) * ", "", r"missing f'\(n\)"),
        (4, "- rate", "+ rate", "flipped sign"),
        (4, "(output[:, :-1]", "((output - rate * np.outer(output_s, a))[:, :-1]", "before all"),
        (5, "(1 - keep) * ", "", r"missing \(1 - keep\)"),
        (5, "-rate", "rate", "flipped sign"),
        (5, "keep * velocity + ", "", "forgotten between"),
        (6, " + 0.25 * distance * slope", "", "any fall"),
        (6, "start + 0.25", "start - 0.25", "flipped sign"),
        (6, "weights + distance", "weights - distance", "should be|never ends"),
        (7, "(1 - a**2) * ", "", r"missing f'\(n\)"),
        (
            7,
            "x).ravel(), np.append(a, 1)",
            "np.append(1, inputs)).ravel(), np.append(1, a)",
            "wrong col",
        ),
        (7, "(hidden_s, x)", "(x, hidden_s)", "neuron by neuron"),
        (8, "-jacobian.T", "jacobian.T", "flipped sign"),
        (8, " * np.eye(jacobian.shape[1])", "", "diagonal only"),
        (9, "trial = weights +", "trial = weights = weights +", "never undone"),
        (9, "damping / 10", "damping", "does not fall"),
        (9, "loss_at(trial) < before", "True", "first step"),
        (9, "*= 10", "/= 10", "never ends"),
        (10, "self.objective.value(network.weights + delta) < before", "True", "never undone"),
        (7, "return np", "return 2 * np", "leftover 2"),
        (10, "self.my_damping /= 10", "pass", "damping fall"),
        (10, "-jacobian.T", "jacobian.T", "flipped sign"),
    ],
)
def test_a_mistake_is_named(attempt, number, old, new, words):
    assert re.search(f"(?s)^Not yet.*({words})", attempt(number, old, new))


def test_the_marks_agree_with_the_library(monkeypatch):
    monkeypatch.syspath_prepend(FOLDER)
    from cases import CASES

    def network_of(hidden, output):
        network = nn.Network([2, len(hidden), len(output)])
        network.weights = np.r_[hidden.ravel(), output.ravel()]
        return network

    (*layers, inputs), _, right, _ = CASES["jacobian_row"](0)
    assert_allclose(nn.LevenbergMarquardt().build_jacobian(network_of(*layers), inputs)[0], right)
    (*layers, inputs, targets, rate), _, right, _ = CASES["update"](0)
    network = network_of(*layers)  # the library's loss is the mean of the two squares
    nn.Backpropagation(learning_rate=2 * rate, max_epochs=1).train(network, [inputs], [targets])
    assert_allclose(network.weights, network_of(*right).weights)

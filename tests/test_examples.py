"""Run every lesson, and every code block in the README and the docs."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent

from neuralobj.__main__ import main

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    *sorted((ROOT / "docs").glob("*.md")),
    *sorted(ROOT.glob("docs/book/*.md")),
]
CLAIMS = {
    "20_your_own_neuron": lambda found: found["errors"]["Radial"] < found["errors"]["Neuron"] / 3,
    "21_cascade": lambda found: all(
        count >= 8 if shape == "cascade" else count <= 2
        for (_, shape), count in found["solved"].items()
    ),
    "15_race": lambda found: (  # for 15 times the weights
        (growth := {name[:4]: mb[-1] / mb[0] for name, mb in found["megabytes"].items()})["Quas"]
        > 100
        > 20
        > max(growth["Adam"], growth["LBFG"])
    ),
    "24_watch_it_learn": lambda found: (
        (lm := found["film"].histories["Levenberg-Marquardt"]).loss[-1] <= found["sine"].noise_floor
        and found["film"].histories["Backpropagation"].loss[lm.epochs] > 20 * lm.loss[-1]
    ),
    "25_landscape": lambda found: (
        found["epochs"][1] == 1 and 8 < found["epochs"][81] / found["epochs"][9] < 11
    ),
    "23_sampled_lm": lambda found: (
        found["histories"]["8 rows per weight"]["sampled_rows"][-1] < 5000
        and found["histories"]["8 rows per weight"].loss[-1]
        < min(1.01 * found["histories"]["every row"].loss[-1], found["history"].loss[-1])
    ),
    "22_relevance": lambda found: (
        found["errors"]["a decay for each input"] < 0.3 < found["errors"]["one decay"] / 3
        and found["largest"]["a decay for each input"] < 0.01 < found["largest"]["one decay"]
    ),
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


def lesson(name):
    return runpy.run_path(str(ROOT / "examples" / name))


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("examples/[0-9]*.py")), ids=lambda path: path.stem
)
def test_lesson(path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [str(path)])
    found = runpy.run_path(str(path), run_name="__main__")
    assert path.stem not in CLAIMS or CLAIMS[path.stem](found)
    assert b"Look for:" in capsys.readouterr().out.encode("cp1252")  # as a console may need
    (picture,) = Path().glob(path.stem + ".*")
    assert 10_000 < picture.stat().st_size < 1_000_000


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("examples/experiments/*.py")), ids=lambda path: path.stem
)
def test_experiment(path, capsys):
    """Its verdict is the one that the course reports, and it uses public names only."""
    verdicts = {"geodesic_acceleration": False, "dogleg": {"Rosenbrock": True, "peaks": False}}
    assert runpy.run_path(str(path))["held"] == verdicts.get(path.stem, True)
    assert "fails:" not in capsys.readouterr().out
    assert not re.search(r"neuralobj\.|\._[a-z]", path.read_text("utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.stem)
def test_page(page):
    """Python blocks share one namespace. Of shell blocks, the neuralobj commands are run."""
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "page"}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.S | re.M):
        if language == "python":
            exec(compile(code, page.name, "exec"), namespace)
        for line in re.findall(r"^neuralobj (.*)", code, re.M) if language == "sh" else []:
            assert main(shlex.split(line, comments=True)) == 0
    for link in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / link).exists(), link


def test_walking_forward_never_sees_the_future():
    online = lesson("17_online_retraining.py")
    series = online["changing_series"]()[:110]
    changed = np.concatenate([series[:100], series[100:] + 50])
    first, second = (online["walk_forward"](values)[0] for values in (series, changed))
    for name in first:  # the last 9 guesses are for times 101 on, and may know of time 100
        assert np.array_equal(first[name][:-9], second[name][:-9])
        assert first[name][-9] != second[name][-9]


def test_the_playground_answers_real_events():
    playground = lesson("19_playground.py")["Playground"]()
    canvas = playground.figure.canvas
    canvas.draw()

    def click(transform, point):
        for name in ("button_press_event", "button_release_event"):
            canvas.callbacks.process(name, MouseEvent(name, canvas, *transform.transform(point), 1))

    click(playground.ax.transData, (1.0, 0.5))
    assert playground.path[0] == pytest.approx([1.0, 0.5], abs=0.02)
    click(playground.buttons["reset"].ax.transAxes, (0.5, 0.5))
    click(playground.buttons["+1 epoch"].ax.transAxes, (0.5, 0.5))
    (step,) = np.diff(playground.line.get_xydata(), axis=0)

    click(playground.slider.ax.transData, (-1, 0.5))  # a tenth of the rate
    assert np.diff(playground.path, axis=0)[0] == pytest.approx(step / 10, rel=0.05)
    click(playground.choice.ax.transAxes, (0.15, 1 / 6))
    click(playground.buttons["+10 epochs"].ax.transAxes, (0.5, 0.5))
    assert playground.slider.label.get_text() == "damping"
    assert playground.path[-1] == pytest.approx([0.8, -0.6], abs=1e-3)

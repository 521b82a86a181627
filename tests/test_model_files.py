import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import random_case
from numpy.testing import assert_allclose, assert_array_equal

import neuralobj as nn

FORMAT_1 = Path(__file__).parent / "data" / "format_1"
FORMAT_2 = FORMAT_1.with_name("format_2")
ROWS = {"size": [1.0, 2.5], "kind": ["flat", "barn"]}


@pytest.fixture
def model():
    return nn.Model.load(FORMAT_1 / "regression.json")


def test_format_1_opens_for_good(model):
    expected = json.loads((FORMAT_1 / "expected.json").read_text())
    assert_allclose(model.predict(ROWS), expected["predictions"])
    assert_allclose(model.predict_interval(ROWS), expected["intervals"])
    classifier = nn.Model.load(FORMAT_1 / "classifier.json")
    assert_allclose(classifier.predict_proba(ROWS), expected["probabilities"])
    assert classifier.classes.tolist() == ["high", "low", "middle"]
    network = nn.load_network(FORMAT_1 / "network.json")
    assert_allclose(network.predict([1, -2]), expected["outputs"])


def test_format_2_opens_for_good():
    network = nn.load_network(FORMAT_2 / "network.json")
    assert network.predict([1, -2])[0, 0] == pytest.approx(27.881002941439817)
    series = nn.Model.load(FORMAT_2 / "series.json")
    assert_allclose(
        series.predict_interval(ROWS), [[0.909414193, 7.152859883], [1.135965928, 7.382047168]]
    )
    assert list(series.relevance) == ["size", "kind"] and series.held_out.is_latest


def test_a_model_of_format_1_still_updates(model):
    rows = {"size": np.linspace(0, 3, 40), "kind": ["flat", "barn"] * 20}
    with pytest.raises(AttributeError, match="update the model"):
        model.relevance  # noqa: B018
    model.update(rows, 5 * rows["size"], epochs=40)
    assert_allclose(np.ravel(model.predict(ROWS)), [5, 12.5], atol=0.2)
    assert model.relevance["size"] > 0.9


@pytest.mark.parametrize("labels", [None, ["a", "é"], [True, False], [3, 1, 2], [0.5, 1.5]])
def test_a_saved_model_predicts_identically(tmp_path, labels):
    sine = nn.noisy_sine(30)
    targets = sine.targets if labels is None else np.resize(labels, 30)
    model = nn.fit(sine.inputs, targets, hidden=3, task=labels and "classification")
    model.save(tmp_path / "model.json")
    loaded = nn.Model.load(tmp_path / "model.json")
    for method in ("predict", "predict_proba" if labels else "predict_interval"):
        assert_array_equal(
            getattr(loaded, method)([0, 3]), getattr(model, method)([0, 3]), strict=True
        )


@pytest.mark.parametrize("seed", range(20))
def test_a_saved_network_predicts_identically(tmp_path, seed):
    network, inputs, _ = random_case(seed)
    nn.save_network(network, tmp_path / "network.json")
    assert_array_equal(
        nn.load_network(tmp_path / "network.json").predict(inputs), network.predict(inputs)
    )


def test_a_users_activation_is_not_saved_as_its_parent(tmp_path):
    network = nn.Network([1, 2, 1], type("Mine", (nn.Tanh,), {})())
    with pytest.raises(ValueError, match="activation of your own"):
        nn.save_network(network, tmp_path / "network.json")


@pytest.mark.parametrize(
    "spoil, message",
    [
        (lambda text: text[:500], "cut short"),
        (lambda text: "[" * 100_000, "not a neuralobj model"),
        (lambda text: '{"weights": []}', "not a neuralobj model"),
        (lambda text: text.replace("neuralobj model", "neuralobj network"), "network file"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer format 3"),
        (lambda text: text.replace("[3, 2, 1]", "[3, 2000000000000, 1]"), "damaged"),
    ],
)
def test_bad_files_get_a_clear_error(tmp_path, spoil, message):
    path = tmp_path / "model.json"
    path.write_text(spoil((FORMAT_1 / "regression.json").read_text()))
    with pytest.raises(ValueError, match=message):
        nn.Model.load(path)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "source", [FORMAT_1 / "regression.json", FORMAT_1 / "classifier.json", FORMAT_2 / "series.json"]
)
def test_any_damage_gives_a_working_model_or_a_clear_error(tmp_path, source):
    name = source.name
    chance, path = random.Random(0), tmp_path / name
    junk = [
        None,
        True,
        -1,
        0,
        2.5,
        10**30,
        "x",
        [],
        {},
        [[]],
        [1, "a"],
        {"name": "x"},
        float("nan"),
    ]
    refused = 0
    for _ in range(600):
        node = document = json.loads(source.read_text())
        while True:
            key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
            if not isinstance(node[key], dict | list) or chance.random() < 0.3:
                break
            node = node[key]
        node[key] = chance.choice(junk)
        path.write_text(json.dumps(document))
        try:
            model = nn.Model.load(path)
            assert np.isfinite(model.committee.predict(model.encoder.encode(ROWS))).all()
            assert len(model.predict(ROWS)) == 2
        except ValueError as error:
            assert name in str(error) or "column" in str(error) or "inputs" in str(error)
            refused += 1
    assert refused > 300


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, model, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    path = tmp_path / "model.json"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        model.save(path)
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_kill_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "model.json"
    path.write_text("old")
    program = (
        "import os, sys, neuralobj; os.fsync = lambda _: os._exit(9);"
        "neuralobj.Model.load(sys.argv[1]).save(sys.argv[2])"
    )
    killed = subprocess.run([sys.executable, "-c", program, FORMAT_1 / "regression.json", path])
    assert killed.returncode == 9 and path.read_text() == "old"


@pytest.mark.skipif(os.name != "posix", reason="file modes")
def test_saving_keeps_a_private_file_private(tmp_path, model):
    path = tmp_path / "model.json"
    path.touch(0o600)
    model.save(path)
    assert path.stat().st_mode & 0o777 == 0o600

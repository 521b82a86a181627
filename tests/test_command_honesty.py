"""The command never flatters a model, never misorders rows, and never loses work."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import houses

import neuralobj as nn
from neuralobj.data.time_order import DoubtfulTime, find_dating

FIT = "fit data.csv --target y --hidden 4"
MONTHS = pd.date_range("1960-01-01", periods=180, freq="MS")


@pytest.fixture
def random():
    return np.random.default_rng(0)


def save(**columns):
    pd.DataFrame(columns).to_csv("data.csv", index=False)


def network_r2s(output):
    return [float(found) for found in re.findall(r"network +RMSE \S+ +R2 (\S+)", output)]


def test_repeated_noise_scores_nothing(run, random):
    a, b, y = np.tile(random.normal(size=(3, 60)), 4)
    save(a=a, b=b, y=y)
    (score,) = network_r2s(run(FIT))
    assert score < 0.1


def test_random_walks_lead_with_the_latest_rows(run, random):
    a, y = random.normal(size=(2, 400)).cumsum(axis=1)
    save(seconds=np.arange(400) * 1.5, a=a, y=y)
    out = run(FIT)
    assert re.search("(?s)the latest 80 rows, as for.*a random 80 rows, as for", out)
    latest, anywhere = network_r2s(out)
    assert latest < 0.2 and anywhere > 0.7


def test_an_identifier_in_a_sorted_file(run, random):
    save(id=np.delete(np.arange(101), 50), a=random.normal(size=100), y=np.sort(random.random(100)))
    out = run(FIT)
    assert "--ignore id" in out and "order may matter" in out


def test_a_line_that_is_not_beaten_is_said_to_win(run, random):
    a = random.normal(size=50)
    save(a=a, y=2 * a)
    assert "does not beat the linear fit" in run(FIT)


def test_rare_categories_and_classes_in_held_out_rows(run, random):
    days, labels = pd.date_range("2024", periods=50), ["p", "q"] * 24 + ["q", "rare"]
    save(day=days, a=random.normal(size=50), kind=["u", "v"] * 24 + ["v", "new"], y=labels)
    assert "recall p 100%, q 100%, rare 0%" in run(FIT)


def test_a_file_sorted_by_class_is_scored_on_random_rows(run, random):
    save(
        a=np.arange(60) // 15 + random.normal(0, 0.05, 60),
        y=np.repeat(list("pqrs"), [20, 20, 9, 11]),
    )
    out = run(FIT)
    assert "The latest rows give no score" in out and "a random 12 rows" in out


def test_an_unused_column_never_blocks(run, random):
    a = random.normal(size=30)
    save(a=a, junk=[*range(29), "oops"], date=["2024-01-01"] * 29 + ["soon"], y=a**2)
    assert "keep the file's order" in run(FIT + " --inputs a")
    assert "--missing" in run(FIT, fails=True)
    assert "from a, junk" in run(FIT + " --missing oops")


def order_of(cells):
    values = np.array(cells, dtype=object)
    return find_dating(nn.Table({"when": values}), {"when": list(cells)}, "when").order.tolist()


@pytest.mark.parametrize(
    "cells",
    [
        list(MONTHS.strftime("%b-%y")),
        list(MONTHS.strftime("%B %Y")),
        [f"{month.year}.{month.month}" for month in MONTHS],
        ["2020.25", "2020.5", "2020.75", "2021"],
        ["May 2023", "June 2023", "Sept 2023"],
        ["Dec-98", "Jan-99", "Jan-00"],
        ["Jan 30", "Jan 31", "Feb 01"],
        ["27.10.2024 02:30:00.000 GMT+0200", "27.10.2024 02:10:00.000 GMT+0100"],
        ["Mon May 13 2024 09:00:00 GMT+0800", "Mon May 13 2024 09:00:00 GMT-0500"],
    ],
    ids=lambda cells: cells[0],
)
def test_dates_in_order_stay_and_backwards_are_turned(cells):
    places = list(range(len(cells)))
    assert order_of(cells) == places and order_of(cells[::-1]) == places[::-1]


@pytest.mark.parametrize(
    "cells",
    [["Dec 30", "Dec 31", "Jan 01"], ["2020.10", "2020.2", "2020.9", "2020.3"]]
    + [["01/02/2024", "03/01/2024", "02/03/2024", "01/01/2024"]],
)
def test_doubtful_dates_move_no_row(cells):
    with pytest.raises(DoubtfulTime, match="two ways"):
        order_of(cells)


def test_lags_refuse_repeated_dates(run, random):
    save(date=MONTHS[:20].repeat(3), shop=["a", "b", "c"] * 20, y=random.normal(size=60))
    assert re.search("rows 1 and 2 have the same date.*of its own", run(FIT + " --lags 2", True))


def test_update_refuses_what_would_ruin_the_model(run, random):
    a, b = random.normal(size=(2, 200))
    data = pd.DataFrame({"y": a + b**2, "a": a, "b": b})
    save(**data)
    run(FIT + " --save m.json")
    before = Path("m.json").read_bytes()
    data.to_csv("first.csv", header=False, index=False)
    assert "add a header that names a, b, y" in run("update m.json first.csv", fails=True)
    data[-15:].to_csv("few.csv", index=False)
    assert "from 200 rows" in run("update m.json few.csv", fails=True)
    assert Path("m.json").read_bytes() == before
    data[["a", "b", "y"]].to_csv("last.csv", header=False, index=False)
    assert "Updated on 200 rows" in run("update m.json last.csv")


@pytest.mark.skipif(os.name != "posix", reason="file modes")
@pytest.mark.parametrize("locked", ["out", "out/m.json"])
def test_what_is_read_only_is_refused_before_reading(run, locked):
    Path("out").mkdir()
    Path("out/m.json").write_text("old")
    Path(locked).chmod(0o555)
    assert "read-only" in run("fit absent.csv --target y --save out/m.json", fails=True)
    assert Path("out/m.json").read_text() == "old"


def test_a_failed_plot_leaves_the_old_one(run, monkeypatch):
    def full(_):
        raise OSError("No space left on device")

    Path("report.png").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    run("fit houses.csv --target price --hidden 2 --plot report.png", fails=True)
    assert Path("report.png").read_text() == "old"


@pytest.mark.parametrize(
    "error, words", [(MemoryError, "memory"), (KeyboardInterrupt, "interrupt")]
)
def test_no_traceback(run, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr("neuralobj.command.columns.read_cells", fail)
    assert words in run("fit houses.csv", fails=True)


def test_the_model_is_saved_though_nobody_reads(tmp_path):
    houses().to_csv(tmp_path / "houses.csv", index=False)
    reader, writer = os.pipe()
    os.close(reader)
    line = "-m neuralobj fit houses.csv --target price --hidden 2 --save m.json"
    command = [sys.executable, *line.split()]
    done = subprocess.run(command, cwd=tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 0 and nn.Model.load(tmp_path / "m.json").target_names == ["Price"]


def test_a_confusion_of_amounts_is_refused(random):
    from neuralobj.plots import plot_confusion

    with pytest.raises(ValueError, match="plot_predicted_against_actual"):
        plot_confusion(*random.normal(size=(2, 100_000)))

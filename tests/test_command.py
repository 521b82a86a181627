import csv
import io
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from helpers import houses

from neuralobj import Model


def series():
    days = pd.date_range("2024-01-01", periods=80)
    return pd.DataFrame({"when": days, "level": np.sin(np.arange(80) / 2).round(6)})


def rows(output):
    return list(csv.reader(io.StringIO(output)))


def score(output, name):
    return float(re.search(name + r" +RMSE (\S+)", output)[1])


def test_fit_predict_update(run, tmp_path):
    out = run("fit houses.csv --target price --hidden 4 --seed 1 --save m.json --plot report.png")
    assert "Left out id" in out and "all 60 rows" in out and "from Size, kind, rooms" in out
    assert score(out, "network") < score(out, "linear fit") / 3
    assert (tmp_path / "report.png").stat().st_size > 10_000

    houses().iloc[:, ::-1].assign(Price="?!").to_csv("new.csv", index=False, sep=";")
    header, *answers = rows(run("predict m.json new.csv --interval 0.9"))
    assert header == ["Price", "Price_low", "Price_high"]
    assert len(answers) == 60 and all(answers[4])  # though its size is missing
    assert float(answers[7][0]) == pytest.approx(houses()["Price"][7], abs=0.3)

    houses().assign(Price=houses()["Price"] + 5).to_csv("window.csv", index=False)
    run("update m.json window.csv --epochs 20")
    moved = float(rows(run("predict m.json houses.csv"))[8][0]) - float(answers[7][0])
    assert moved == pytest.approx(5, abs=0.5)


def test_no_label_becomes_a_formula(run):
    out = run("fit houses.csv --target KIND --ignore rooms --hidden 3 --save m.json --plot r.png")
    assert re.search(r"linear fit +accuracy .* log loss .* recall =flat .*\n +majority class", out)
    header, *answers = rows(run("predict m.json houses.csv --probabilities"))
    assert {row[0] for row in answers} == {"'=flat", "barn"} and len(header) == 3


def test_an_empty_row_keeps_its_place(run, tmp_path):
    run("fit houses.csv --target price --inputs size --hidden 2 --save m.json")
    (tmp_path / "new.csv").write_text("size\n1\n\n2\n")
    assert [bool(row[0]) for row in rows(run("predict m.json new.csv"))[1:]] == [True, False, True]


def test_separate_files_without_headers(run):
    data = houses().dropna()
    data[["Size", "rooms"]].to_csv("x.txt", sep=" ", header=False, index=False)
    data[["Price", "Size"]].to_csv("y.txt", sep=" ", header=False, index=False)
    run("fit x.txt y.txt --hidden 2 --save m.json")
    assert rows(run("predict m.json x.txt"))[0] == ["y1", "y2"]
    assert "59 rows" in run("update m.json x.txt y.txt")
    assert "has 60" in run("fit x.txt houses.csv", fails=True)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d-%b-%y", "%Y-%m-%d %H:%M:%S UTC", "%a, %d %b %Y"],
)
@pytest.mark.parametrize("order", ["forward", "backward", "shuffled"])
def test_dated_rows_are_put_in_order(run, form, order):
    series().to_csv("clean.csv", index=False)
    data = {
        "forward": series(),
        "backward": series()[::-1],
        "shuffled": series().sample(80, random_state=0),
    }
    data[order].to_csv("dated.csv", index=False, date_format=form)
    expected = run("fit clean.csv --target level --lags 2 --hidden 2")
    out = run("fit dated.csv --target level --lags 2 --hidden 2 --save m.json")
    assert out.splitlines()[1:-1] == expected.splitlines()[1:]
    assert "the latest 16" in out and score(out, "network") < score(out, "last value") / 10

    answers = np.array(
        [row[0] or "nan" for row in rows(run("predict m.json dated.csv"))[1:]], float
    )
    assert np.isnan(answers).sum() == 2
    assert np.nanmax(np.abs(answers - data[order]["level"])) < 0.05


def test_lags_are_made_before_rows_are_dropped(run):
    data = series()
    data.loc[[30, 79], "level"] = np.nan
    data.to_csv("gap.csv", index=False)
    out = run("fit gap.csv --target level --lags 2 --hidden 2 --save m.json")
    assert "data rows 31, 32, 33, 80" in out and Model.load("m.json").lags == 2
    forecast = float(rows(run("predict m.json gap.csv"))[-1][0])
    assert forecast == pytest.approx(np.sin(79 / 2), abs=0.05)


def test_dated_rows_are_held_out_last_even_without_lags(run):
    series().assign(x=np.cos(np.arange(80))).to_csv("dated.csv", index=False)
    assert "the latest" in run("fit dated.csv --target level --hidden 1")


@pytest.mark.parametrize(
    "line, message",
    [
        ("", "required"),
        ("fit nowhere.csv --target a", "nowhere.csv: No such file"),
        ("fit houses.csv", "--target"),
        ("fit houses.csv --target cost", "'cost' names no column.*Price"),
        ("fit houses.csv --target rooms", "--task"),
        ("fit houses.csv --target price --inputs price", "is a target"),
        ("fit --target price houses.csv", "files come before"),
        ("fit houses.csv --target price --lags -1", "whole number"),
        ("fit houses.csv --target price --lags 1000000000", "too few"),
        ("fit houses.csv --target kind --lags 1", "holds text"),
        ("fit houses.csv --target price --save houses.csv", "overwritten"),
        ("fit houses.csv --target price --save no/m.json", "folder"),
        ("fit houses.csv --target price --plot report.doc", ".png"),
        ("fit houses.csv --target price --save=", "name is empty"),
        ("update m.json houses.csv --save=", "name is empty"),
        ("fit houses.csv --target price --hidden 100000", "limit is 250,000"),
        ("fit houses.csv --target price --sheet one", "leave out --sheet"),
        ("predict houses.csv houses.csv", "not a neuralobj model"),
    ],
)
def test_mistakes_get_one_line(run, line, message):
    assert re.search(message, run(line, fails=True))


def test_python_dash_m():
    done = subprocess.run([sys.executable, "-m", "neuralobj", "--help"], capture_output=True)
    assert done.returncode == 0 and b"predict" in done.stdout


def test_doubt_about_time_is_settled_by_an_option(run):
    data = series().assign(born=series()["when"].to_numpy()[::-1])
    data.to_csv("two.csv", index=False)
    line = "fit two.csv --target level --lags 2 --hidden 0"
    assert "when and born" in run(line, fails=True)
    assert "in order of when" in run(line + " --time WHEN")

    data.astype(str).replace("2024-01-09", "unknown").drop(columns="born").to_csv(
        "two.csv", index=False
    )
    assert "'unknown' in data row 9" in run(line, fails=True)
    assert "in order of the file" in run(line + " --time rows")


def test_years_and_months_date_the_rows_together(run):
    data = series()[["level"]].assign(year=2000 + np.arange(80) // 12, month=np.arange(80) % 12 + 1)
    data.sort_values(["year", "month"], ascending=[False, True]).to_csv("ym.csv", index=False)
    out = run("fit ym.csv --target level --lags 2 --hidden 0 --ignore year month")
    assert score(out, "linear fit") < 1e-4

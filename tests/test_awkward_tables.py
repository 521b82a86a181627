"""Forms of real files that are easy to misread. Each holds the same 24 rows."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from neuralobj import read_table
from neuralobj.data.table_files import MAX_BYTES

ROWS = np.random.default_rng(0).uniform(1, 50, (24, 3)).round(2)
FRAME = pd.DataFrame(ROWS, columns=["a", "b", "y"])
PROSE = "".join(f"Line {n} of a study, with {n} notes\n" for n in range(40))


def body(form="{},{},{}"):
    return "".join(form.format(*row, n=n + 1) + "\n" for n, row in enumerate(ROWS))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.txt"


@pytest.mark.parametrize(
    "text",
    [
        "# Station record\n# Kept since 1990\n#\n# a b y\n" + body("{} {} {}"),
        PROSE + "\nStart 1 2 3 4\n\nData:   a   b   y\n" + body("{}   {}   {}"),
        PROSE + "a,b,y\n" + body() + "# the end\n",
        "% May, 2020, 3\n@relation r\n"
        + "".join(f"@attribute {name} numeric\n" for name in "aby")
        + f"@data\n{body()}%\n%\n",
        '"a" "b" "y"\n' + body('"{n}" {} {} {}'),
        "Inputs,,Result\na,b,y\n" + body(),
        ",a,b,y\n" + body("{n},{},{},{}"),
        '"","a","b","y"\n' + body('"car {n}",{},{},{}'),
        "a, b, y\n" + body("${}, {}%, {} €"),
        "a,b,y\n" + "".join(f"{a / 1e3:.6f}K,{b / 1e6:.9f}M,{y / 1e9:.12f}B\n" for a, b, y in ROWS),
        "a b y\n" + body("{:.4e}  {:.4e}  {:.4e}").replace("e", "D"),
        "a b y name\n" + body('{}   {}   {}\t"unit {n} mk"'),
    ],
    ids=lambda text: text[:12],
)
@pytest.mark.filterwarnings("error")
def test_forms(path, text):
    path.write_text(text, "utf-8")
    table = read_table(path)
    assert [name for name in table.columns if name != "name"] == ["a", "b", "y"]
    assert_allclose(np.column_stack([table[name] for name in "aby"]), ROWS)


@pytest.mark.parametrize(
    "text, names, warning",
    [
        ("x-axis,1,2\nsecond,Volt,Volt\n" + body(), ["x-axis", "1", "2"], "line 2 for units"),
        ("TOA5,Site,CR300,1,OS1\na,b,y\nV,C,mm\n,Avg,Tot\n" + body(), list("aby"), "line 4"),
        (f"a,b,y\n{body()}\nSource: a survey of 2020,,\n", list("aby"), "line 27, below"),
    ],
)
def test_what_is_passed_over_is_named(path, text, names, warning):
    path.write_text(text)
    with pytest.warns(UserWarning, match=warning):
        table = read_table(path)
    assert list(table.columns) == names
    assert_allclose(np.column_stack(list(table.columns.values())), ROWS)


@pytest.mark.parametrize(
    "encoding, names",
    [("gbk", "温度,压力,产量"), ("cp1250", "prędkość,ciśnienie,wydajność"), ("utf-16-le", "a,b,y")],
)
@pytest.mark.filterwarnings("error")
def test_another_encoding_needs_its_option(path, encoding, names):
    path.write_text(f"{names}\n{body()}", encoding)
    with pytest.raises((ValueError, UserWarning), match="the encoding option"):
        read_table(path)
    assert list(read_table(path, encoding=encoding).columns) == names.split(",")


def test_windows_1252_full_of_symbols(path):
    path.write_text("a,unit\n" + "1,°C\n2,€\n" * 150, "cp1252")
    with pytest.warns(UserWarning, match="Windows-1252 is assumed"):
        assert read_table(path)["unit"].tolist() == ["°C", "€"] * 150


def test_workbooks(tmp_path):
    path, days = tmp_path / "book.xlsx", pd.date_range("2024-01-01", periods=24)
    FRAME.assign(day=days).to_excel(path, startrow=2, startcol=1, index=False)
    table = read_table(path)
    assert_allclose(np.column_stack([table[name] for name in "aby"]), ROWS)
    assert table["day"][1].startswith("2024-01-02")

    with pd.ExcelWriter(path) as book:
        FRAME.to_excel(book, sheet_name="once")
        (2 * FRAME).to_excel(book, sheet_name="twice")
    with pytest.raises(ValueError, match="'once', 'twice' with the sheet option"):
        read_table(path)
    assert_allclose(read_table(path, sheet="twice")["y"], 2 * ROWS[:, 2])
    path.write_text("a,b")
    with pytest.raises(ValueError, match="no workbook"):
        read_table(path)


def test_limits(path):
    path.write_text(("1," * 20_000 + "1\n") * 3)
    with pytest.raises(ValueError, match="20,001 columns"):
        read_table(path)
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)  # which takes no room on the disk
    with pytest.raises(ValueError, match="limit is 500"):
        read_table(path)

import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from neuralobj import read_table

CLEAN = "size,città,price\n1.5,Zürich,1200\n2.25,São Paulo,\n-3,Köln,7.125\n4,Köln,8\n"
EXPECTED = {
    "size": [1.5, 2.25, -3, 4],
    "città": ["Zürich", "São Paulo", "Köln", "Köln"],
    "price": [1200, np.nan, 7.125, 8],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options).columns

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n", "\n,,,,\n")),
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ", " ; ")),
        *(CLEAN.replace("Paulo,", f"Paulo,{gap}") for gap in ("NA", "?", " ", "#N/A", "nan")),
        *(
            title + CLEAN
            for title in ("Houses\n", "Houses,,\n,,\n", "Houses, 2024\n\n", "# a\n# b\n")
        ),
        EUROPEAN,
        EUROPEAN.replace("1200", "1.200"),
        EUROPEAN.replace("1200", "1\xa0200").replace("-3", "−3"),
        "sep=;\n" + EUROPEAN,
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("1.5", '"1,5"').replace("2.25", '"2,25"').replace("7.125", '"7,125"'),
        "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
        "".join("," + line + "\n" for line in CLEAN.splitlines()),
        'size  città  price\n 1.5  Zürich 1200\n2.25  "São Paulo" NA\n-3 Köln 7.125 \n4\tKöln 8\n',
    ],
)
def test_every_form_reads_as_the_clean_file(read, content):
    columns = read(content)
    assert list(columns) == list(EXPECTED)
    for name, values in EXPECTED.items():
        assert_array_equal(columns[name], values)


@pytest.mark.parametrize(
    "content, options, expected",
    [
        ("1,2\n3,4\n", {}, {"x1": [1, 3], "x2": [2, 4]}),
        ("1,\n3,4\n5,6\n", {}, {"x1": [1, 3, 5], "x2": [np.nan, 4, 6]}),
        ("a,1\nb,2\n", {}, {"x1": ["a", "b"], "x2": [1, 2]}),
        ("1,5 2,5\n3,5 4,5\n", {}, {"x1": [1.5, 3.5], "x2": [2.5, 4.5]}),
        ("1.0 \t2 \n3.0 \t4 \n", {}, {"x1": [1, 3], "x2": [2, 4]}),
        ("# a b\n1 2\n3 4\n", {}, {"a": [1, 3], "b": [2, 4]}),
        ("air temp  wind\n1  2\n3  4\n", {}, {"air temp": [1, 3], "wind": [2, 4]}),
        ("sun spots\n5\n11\n", {}, {"sun spots": [5, 11]}),
        ("name\nAnn Lee\nBo Ek\n", {}, {"name": ["Ann Lee", "Bo Ek"]}),
        (",a\n0,5\n1,6\n", {}, {"a": [5, 6]}),
        (",a\n2024-01-01,5\n2024-01-02,6\n", {}, {"x1": ["2024-01-01", "2024-01-02"], "a": [5, 6]}),
        (
            "a,b\n-200.0,x\n1,none\n",
            {"missing": [-200, "none"]},
            {"a": [np.nan, 1], "b": ["x", ""]},
        ),
        ("a,b\n-$1.5M,2B\n***,1A\n7,1C\n", {}, {"a": [-1.5e6, np.nan, 7], "b": ["2B", "1A", "1C"]}),
        ("a,b,c\n1,2,\n3,4,\n", {}, {"a": [1, 3], "b": [2, 4], "c": [np.nan] * 2}),
        ('a,"b\nc"\n1,"x\ny"\n', {}, {"a": [1], "b c": ["x\ny"]}),
        ("x\n1,5\n2,25\n", {"decimal": ","}, {"x": [1.5, 2.25]}),
        ("a;b\n1,234;1\n", {"decimal": "."}, {"a": [1234], "b": [1]}),
        ("2019,2020\n1,2\n", {"header": True}, {"2019": [1], "2020": [2]}),
        ("a,b\nc,d\n", {"header": False}, {"x1": ["a", "c"], "x2": ["b", "d"]}),
        ("a,b\n3,1\n5more,2\n", {"text_columns": ["a"]}, {"a": ["3", "5more"], "b": [1, 2]}),
        ("a,b\nNA,1\nEU,NA\n", {"na_is_text": True}, {"a": ["NA", "EU"], "b": [1, np.nan]}),
        ("a\n1\n\n3\n\n", {"keep_gaps": True}, {"a": [1, np.nan, 3]}),
    ],
)
def test_layouts(read, content, options, expected):
    columns = read(content, **options)
    assert list(columns) == list(expected)
    for name, values in expected.items():
        assert_array_equal(columns[name], values)


@pytest.mark.parametrize(
    "content, message",
    [
        ("a;b\n1,234;1\n5;2\n", "line 2: '1,234'.*decimal option"),
        ("a;b\n1.234;1\n5;2\n", "line 2: '1.234'.*decimal option"),
        ("x\n1,5\n2,25\n", "line 2.*one number or two"),
        ("a;b\n1,5;1\n2.5;2\n", "line 3: '2.5'"),
        ("a,b\n1,2\n3,oops\n5,6\n", "line 3: 'oops'.*column 'b'"),
        ("a,b\n1,2\n3,1_0\n5,6\n", "line 3: '1_0'"),
        ("a,b\n1,2\n3,inf\n5,6\n", "line 3: 'inf'"),
        ("a,b\n1,$2\n3,€4\n", "lines 2 and 3 .* different units"),
        ("a,b\n1,15%\n3,0.2\n", "different units"),
        ("a,b\n1,oops\n3,4\n5,6\n", "line 2: 'oops'.*missing option"),
        ("a,b\n3,4\n5,6\n7,oops\n", "line 4: 'oops'"),
        ("a,b\n3,4\n5,6\n7\n", "line 4 has 1 cells"),
        ("a,b\nx,4\ny,6\nz,oops\n", "line 4: 'oops'"),
        ('a,n,y\n1,"p,2\n3,q,4\n5,"r,6\n7,s,8\n', "line 2 .* stray quote"),
        ('a,n,y\n1,"p,2\n3,q,4\n5,r",6\n7,s,8\n', "line 2 .* stray quote"),
        ("2 2 2\n1 2\n3 4\n5 6\n7 8\n", "each example takes two lines"),
        ("2 2 1\n1 2\n3\n5 6\n7\n", "each example takes two lines"),
        ("a,b\n1 2.5 3,x\n4 5.5 6,y\n", "line 2.*several numbers in one cell"),
        ("1,oops\n3,4\n5,6\n", "line 1 could be names or data"),
        ("0,1,2\n0.5,1.5,2.5\n", "line 1 could be names or data"),
        ("a,b\n1,2\n3\n4,5\n6,7\n", "line 3 has 1 cells"),
        ("a,b\n1,2\n3,4,5\n4,5\n6,7\n", "line 3 has 3 cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', "line 3"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "line 4 is a total row"),
        ("a,b\n1,1.5\n2,2.5\n3,-\n4,-\n5,-\n", "line 4: '-'"),
        ("a,a\n1,2\n", "two columns"),
        ("a,b\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_doubt_gets_a_message(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_fuzzed_files_give_a_table_or_a_message(read):
    chance, n_read = random.Random(0), 0
    for _ in range(1500):
        data = bytearray(chance.choice([CLEAN, EUROPEAN, "1 2\n3 4\n", "a\n1\n"]).encode())
        for _ in range(chance.randint(1, 5)):
            place = chance.randrange(len(data) + 1)
            data[place : place + chance.randint(0, 4)] = chance.choices(
                b',;\t "\n\r.-e1a#\0\xff', k=1
            )
        try:
            columns = read(bytes(data), header=chance.choice([None, None, True, False]))
        except ValueError as error:
            assert "table.csv: " in str(error)
            assert any(
                word in str(error) for word in ("line", "no rows", "not text", "two columns")
            )
        else:
            assert len({len(values) for values in columns.values()}) == 1
            n_read += 1
    assert n_read > 200


@pytest.mark.parametrize("word", ["承尺潮隘", "👨\u200d🔧 ✅", "ë", "Ωμέγα", "€±§"])
@pytest.mark.parametrize("n_rows", [2, 25, 400])
def test_utf_8_is_never_garbled(read, word, n_rows):
    words = [word if row % 3 == 0 else "female" for row in range(n_rows)]
    content = "island,mass,sex\n" + "".join(f"Torgersen,39.1,{word}\n" for word in words)
    assert read(content)["sex"].tolist() == words

"""Files as people save them give the same table as their clean twins, or a message that says what to do."""

import datetime
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regcourse.tables.limits import MAX_COLUMNS, MAX_ROWS
from regcourse.tables.reading import read_table

TWIN = pd.DataFrame(
    {
        "town": ["Besançon", "New York", "O'Fallon", "Köln", "Leeds"],
        "price": [1250.5, -980.25, 15300.0, 0.125, 77.0],
        "floor area": [1200, 850, 2300, 640, 15000],
        "sold": ["2024-01-31", "2024-02-01", "2024-02-13", "2024-03-04", "2024-03-25"],
        "garage": ["None", "Attached", "None", "Detached", "Attached"],
    }
)
CSV = TWIN.to_csv(index=False, lineterminator="\n")
HEAD, *ROWS = CSV.splitlines(keepends=True)
BODY = "".join(ROWS)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


def same(table, twin):
    assert list(table) == list(twin)
    for name in twin:
        np.testing.assert_equal(table[name].tolist(), twin[name].tolist())


def notes(table):
    return "\n".join(table.attrs["notes"])


def test_public_files_match_their_manifest(shared):
    for entry in json.loads((shared / "wild" / "manifest.json").read_text()):
        table = read_table(shared / "wild" / entry["file"])
        numeric = [name for name in table.select_dtypes("number") if name not in ("PassengerId", "No", "column 1")]
        assert (len(table), numeric) == (entry["rows"], entry["numeric_columns"]), entry["file"]
        assert entry["target"] in table


@pytest.mark.parametrize("name", ["penguins", "auto_mpg", "breast_cancer", "meat_spectra"])
def test_clean_files_agree_with_pandas(name):
    path = Path(__file__).parents[2] / "data" / f"{name}.csv"
    pd.testing.assert_frame_equal(read_table(path), pd.read_csv(path), check_dtype=False, rtol=1e-12)


SPELLINGS = {
    "semicolons": TWIN.to_csv(index=False, sep=";"),
    "decimal commas": TWIN.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": TWIN.to_csv(index=False, decimal=","),
    "tabs": TWIN.to_csv(index=False, sep="\t"),
    "bars": TWIN.to_csv(index=False, sep="|"),
    "all quoted": TWIN.to_csv(index=False, quoting=1),
    "spaces and quotes": TWIN.to_csv(index=False, sep=" "),
    "aligned": TWIN.to_string(index=False),
    "aligned under a title": "Houses sold in the spring of last year\n\n" + TWIN.to_string(index=False),
    "padded": CSV.replace(",", " , "),
    "Windows lines": CSV.replace("\n", "\r\n"),
    "old Mac lines": CSV.replace("\n", "\r"),
    "NUL": CSV.replace("Leeds", "Leeds\0"),
    "title": "Houses, 2024\n\n" + CSV,
    "padded title": "Houses,,,,\n,,,,\n" + CSV,
    "export details": "sep=,\nRows,5\nBy,Ann\n" + CSV,
    "group names": "place,money,,other,\n" + CSV,
    "units": HEAD + ",EUR,m2,,\n" + BODY,
    "second part": HEAD + "".join(ROWS[:2]) + "Part two,,,,\n" + HEAD + "".join(ROWS[2:]),
    "empty rows and columns": "".join(f",{line.strip()},,\n\n" for line in [HEAD, *ROWS]),
    "total and footnote": CSV + "Total,15647.375,19990,,\n\nSource: a survey\n",
    **{name: CSV.encode(name) for name in ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"]},
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_same_table_as_the_clean_twin(read, name):
    same(read(SPELLINGS[name]), TWIN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("before", [0, 1500])
@pytest.mark.parametrize("word", ["café", "€ only", "£ only"])
def test_a_single_accent_early_or_late(read, encoding, before, word):
    text = "n,word\n" + f"1,{'plain' * 200}\n" * before + f"2,{word}\n"
    assert read(text.encode(encoding))["word"].iloc[-1] == word


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["price (£)", "price €", "area m²", "temp °C", "Größe", "año"])
@pytest.mark.parametrize("word", ["x", "José", "Zürich"])
def test_a_western_file_with_few_words_is_not_taken_for_cyrillic(read, encoding, name, word):
    table = read((f"{name},who\n" + "".join(f"{n}.5,{word}\n" for n in range(300))).encode(encoding))
    assert list(table) == [name, "who"] and set(table["who"]) == {word}


def test_another_encoding_is_suggested_and_can_be_given(read):
    data = "n,word\n1,мир\n2,дом\n".encode("cp1251")
    assert "encoding=" in notes(read(data))
    assert read(data, encoding="cp1251")["word"].tolist() == ["мир", "дом"]


def test_what_is_dropped_is_reported_by_line(tmp_path, capsys):
    path = tmp_path / "table.csv"
    text = 'Title\n\na,b,c\n1,2,"two\nlines"\na,b,c\n3,oops,x\n4,5,y,z\n6,7\n8,9,w\n'
    path.write_text(text)
    table = read_table(path)
    same(table[["a", "b"]], pd.DataFrame({"a": [1, 3, 6, 8], "b": [2, np.nan, 7, 9]}))
    printed = capsys.readouterr().out
    assert printed == notes(table) + "\n"
    for part in ["line 1 ('Title')", "line 2", "line 6", "'oops' (line 7)", "line 8 ('4 5 y z')", "line 9"]:
        assert part in printed
    assert path.read_text() == text


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, [f"column {j}" for j in range(1, 6)], 5),
        ("1 2\n3 4\n5 6\n", ["column 1", "column 2"], 3),
        ("1,?\n3,4\n5,6\n", ["column 1", "column 2"], 3),
        ("p,x\ne,y\np,y\ne,x\n", ["column 1", "column 2"], 4),
        ("kind,cap\ne,y\np,y\n", ["kind", "cap"], 2),
        ("NA,None,K\n1,2,3\n4,5,6\n", ["NA", "None", "K"], 2),
        ("850,852,fat\n1.5,2,3\n4,5,6\n", ["850", "852", "fat"], 2),
        ("a,a,,a (2)\n1,2,3,4\n", ["a", "a (3)", "column 3", "a (2)"], 1),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 4\n', ["column 1", "a", "b"], 2),
        (",x\n0,5\n1,7\n", ["column 1", "x"], 2),
        ("name,score\nAnn,absent\nBob,3\nCy,4\n", ["name", "score"], 3),
        ("Source,shop\nRows,2\n\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
        ('<script>,"$a$ ""b""\nc"\n1,2\n', ["<script>", '$a$ "b"\nc'], 1),
        ("height\n1.5\n1.7\n", ["height"], 2),
        ('a  b\tname\n1.5   2\t"x y"\n3.5   4\t"z w"\n', ["a", "b", "name"], 2),
    ],
)
def test_finding_the_names(read, text, names, rows):
    table = read(text)
    assert (list(table), len(table)) == (names, rows)


def test_header_argument(read):
    years = "land,2019,2020\nPeru,1,2\nChad,3,4\n"
    assert list(read(years)) == ["land", "2019", "2020"] and "header=False" in notes(read(years))
    assert list(read(years, header=1)) == ["land", "2019", "2020"]
    assert len(read("1,oops\n2,3\n4,5\n", header=False)) == 3


def test_a_blank_in_aligned_columns_stays_in_its_column(read):
    same(read("a    b    c\n1    2    3\n4         6\n7    8    9\n"), read("a,b,c\n1,2,3\n4,,6\n7,8,9\n"))


def test_thousands_or_decimals(read):
    text = "a;b\n1,234;1\n5,678;2\n"
    with pytest.raises(ValueError, match=r"'1,234' \(line 2\).*decimal="):
        read(text)
    assert read(text, decimal=",")["a"].tolist() == [1.234, 5.678]
    assert read(text, decimal=".")["a"].tolist() == [1234, 5678]
    assert read("a;b\n1.234;1,5\n950;2\n")["a"].tolist() == [1234, 950]
    assert read("a;b\n1,234;1\n0,678;2\n")["a"].tolist() == [1.234, 0.678]
    quoted = read('a,b\n"1,234",1\n950,2\n')
    assert quoted["a"].tolist() == [1234, 950] and "decimal=" in notes(quoted)
    assert "decimal=" in notes(read("a,b\n1.200,1\n950,2\n"))
    assert not notes(read("a,b\n1.234,1\n950,2\n"))


def test_gaps_argument(read):
    table = read("land,t\nNA,-200.0\nZA,3\n", gaps=[-200])
    same(table, pd.DataFrame({"land": ["NA", "ZA"], "t": [np.nan, 3]}))
    assert read("a;b\n-1,5;1\n2,5;2\n", gaps=["-1,5"])["a"].isna().tolist() == [True, False]


def test_workbook(tmp_path):
    path = tmp_path / "book.xlsx"
    dated = pd.DataFrame({"day": [datetime.date(2024, 1, 31)] * 3, "x": [1.234, "2,5", "?"], "y": [1, 2, 3]})
    with pd.ExcelWriter(path) as book:
        dated.to_excel(book, sheet_name="small", index=False)
        TWIN.to_excel(book, sheet_name="large", index=False, startrow=2, startcol=1)
    same(read_table(path), TWIN)
    assert "sheet=" in notes(read_table(path))
    same(read_table(path, sheet="small"), dated.assign(day="2024-01-31", x=[1.234, 2.5, np.nan]))
    with pytest.raises(ValueError, match="small.*large"):
        read_table(path, sheet="other")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        (HEAD, {}, "no rows"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "not a table"),
        (b"PK\x03\x04 broken", {}, "not a table"),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', {}, "not a table"),
        ("<!DOCTYPE html>\n<p>1,2</p>\n", {}, "not a table"),
        ("Dear Ann\nthank you for the flowers.\nThey were lovely.\nBob\n", {}, "not a.* table"),
        ('a,b\n1,"x\n2,y\n3,z\n', {}, "Line 2 has a quote"),
        ("a,b,c\n1,5,2,5,3,5\n4,5,5,5,6,5\n", {}, "3 column names"),
        (CSV, {"encoding": "ascii"}, "encoding="),
        (CSV, {"encoding": "nonsense"}, "encoding="),
        (CSV, {"decimal": ";"}, "decimal must"),
        (CSV, {"header": 0}, "counted from 1"),
        (CSV, {"header": 99}, "past the end"),
        (CSV, {"separator": "tab"}, "one character"),
        pytest.param("1,2\n" * 2 * MAX_ROWS, {}, "too large", id="tall"),
        pytest.param(("1," * 2 * MAX_COLUMNS + "1\n") * 3, {}, "too large", id="wide"),
    ],
)
def test_bad_input(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_bad_path(tmp_path):
    for path, message in [(tmp_path / "absent.csv", "no such file"), (tmp_path, "folder"), (3, "path of a file")]:
        with pytest.raises(ValueError, match=message):
            read_table(path)


@settings(max_examples=60)
@given(
    rows=st.lists(st.tuples(st.integers(-(10**8), 10**8), st.integers(0, 999)), min_size=2, max_size=6),
    style=st.sampled_from([(",", "."), (".", ","), ("\u202f", ","), ("'", "."), ("", ",")]),
    money=st.sampled_from(["{}", "${}", "{} €", "{}%"]),
    separator=st.sampled_from(",;\t"),
)
def test_formatted_numbers_come_back(tmp_path_factory, rows, style, money, separator):
    twin = pd.DataFrame([(cents / 100, n) for cents, n in rows], columns=["price", "n"])
    marks = str.maketrans({",": style[0], ".": style[1]})
    path = tmp_path_factory.mktemp("money") / "table.csv"
    written = twin.assign(price=[money.format(f"{price:,.2f}".translate(marks)) for price in twin["price"]])
    written.to_csv(path, sep=separator, index=False)
    same(read_table(path), twin)


@settings(max_examples=150)
@given(text=st.text(alphabet='ab10.,;-"\t \n\né$', max_size=40))
def test_any_text_gives_a_table_or_a_plain_refusal(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        table = read_table(path)
    except ValueError as error:
        assert str(error).startswith(("This file", "Line ", "In column"))
    else:
        assert table.size and table.columns.is_unique


def test_a_closing_row_of_sums_is_left_out_in_any_language(read):
    rows = "Ort;Zimmer;Miete\n" + "".join(f"Ulm;{i % 3 + 1};{400 + i},5\n" for i in range(10))
    table = read(rows + ";Summe;4050\n")
    pd.testing.assert_frame_equal(table, read(rows))
    assert table.attrs["notes"] == ["Left out rows that hold totals or averages: line 12 ('Summe')."]
    assert len(read(rows + "Ulm;2;4000\n")) == 11


@pytest.mark.parametrize("symbol", "£€")
def test_prices_in_a_windows_file_with_next_to_no_words(read, symbol):
    text = "x,cost\n" + "".join(f"{i % 7},{symbol}{1000 + 37 * i}\n" for i in range(30))
    assert read(text.encode("cp1252"))["cost"].tolist() == list(range(1000, 2110, 37))

"""Spreadsheets as people keep them: with totals, merged cells, errors and units."""

import csv

import numpy as np
import pandas as pd
import pytest
from made_tables import CASES

from regcourse import read_table

HOUSES = pd.read_csv(CASES / "houses.csv")


@pytest.fixture
def read(tmp_path):
    def read(*parts):
        texts = [p if isinstance(p, str) else p.to_csv(index=False, header=False, lineterminator="\n") for p in parts]
        (tmp_path / "table.csv").write_text("".join(texts), encoding="utf-8")
        return read_table(tmp_path / "table.csv")

    return read


def is_houses(table):
    return list(table) == list(HOUSES) and table.to_numpy().tolist() == HOUSES.to_numpy().tolist()


def summary(label, rows, how="sum"):
    return ",".join([label, *(f"{value:.2f}" for value in rows.iloc[:, 1:].agg(how))]) + "\n"


HEAD = "town,area,rooms,price\n"
TOWNS = [part for _, part in HOUSES.groupby("town", sort=False)]


@pytest.mark.parametrize("name", ["subtotals", "merged", "hidden_sheet"])
def test_workbooks(name):
    assert is_houses(read_table(CASES / f"houses_{name}.xlsx"))


SUMMED = {
    "on top": [summary("Total", HOUSES), HOUSES],
    "on top, with no known word": [summary("All towns", HOUSES), HOUSES],
    "subtotals": [part for town in TOWNS for part in (town, summary("Subtotal", town))],
    "subtotals above": [part for town in TOWNS for part in (summary("Subtotal", town), town)],
    "no labels": [*(part for town in TOWNS for part in (town, summary("", town))), summary("", HOUSES)],
    "another language": [part for town in TOWNS for part in (town, summary("Yhteensä", town))],
    "averages": [part for town in TOWNS for part in (town, summary("Average", town, "mean"))],
    "both": [p for town in TOWNS for p in (town, summary("Sum", town), summary("Mean", town, "mean"))],
    "statistics": [HOUSES, *(summary(how.title(), HOUSES, how) for how in ("sum", "mean", "median", "std", "max"))],
    "a lone maximum": [HOUSES, summary("Max", HOUSES, "max")],
    "a lone spread": [HOUSES, summary("Std dev", HOUSES, "std")],
    "one sum and a footnote": [HOUSES, f"Total,,,{HOUSES.price.sum()}\n", "Source: a survey,,,\n"],
    "a total that is out of date": [HOUSES, "Total:,1,2,3\n"],
}


@pytest.mark.parametrize("name", SUMMED)
def test_summary_rows_are_left_out_wherever_they_stand(read, name):
    table = read(HEAD, *SUMMED[name])
    assert is_houses(table) and "hold totals or averages" in str(table.attrs["notes"])


@pytest.mark.parametrize("names", [["Total", "Shell", "Esso"], ["Good", "Poor", "Average"], ["Al", "Bo", "Max"]])
def test_labels_that_only_sound_like_summaries_are_kept(read, names):
    assert len(read(HEAD, HOUSES.assign(town=names * 30))) == 90


def test_a_person_called_max_and_a_series_that_doubles_are_kept(read):
    assert len(read(HEAD, HOUSES.assign(town=[*(f"Name {i}" for i in range(89)), "Max"]))) == 90
    assert len(read("day,cells\n", pd.DataFrame({"day": range(25), "cells": 2 ** np.arange(25)}))) == 25


def test_errors_units_and_other_alphabets():
    errors = read_table(CASES / "houses_errors.csv").area
    assert errors.isna().sum() == 12 and errors.dropna().tolist() == HOUSES.area[errors.notna()].tolist()
    assert read_table(CASES / "units_in_cells.csv").power.head(2).tolist() == [100, 82]
    assert read_table(CASES / "houses_cp1251.csv").iloc[0].to_dict() == {
        "город": "Тверь",
        "площадь": 162,
        "комнаты": 4,
        "цена": 266400,
    }


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["１２０", "7"], [120, 7]),
        (["82 m²", "1,5 m²", "7", "9 m²", "3 m²"], [82, 1.5, 7, 9, 3]),
        (["EUR 12", "13 EUR"], [12, 13]),
        (["5 kg", "300 g", "2 kg", "10 g"], None),
        (["$5", "€6", "$7", "€8"], None),
        (["900", "1.2k", "3k", "4k", "5k", "800"], None),
        (["4A", "5A", "4A", "5A"], None),
    ],
)
def test_a_unit_comes_off_only_if_the_column_has_just_one(cells, expected):
    assert read_table(pd.DataFrame({"x": cells})).x.tolist() == (expected or cells)


def test_doubled_tabs_lose_no_rows():
    expected = np.loadtxt(CASES / "doubled_tabs.txt")
    np.testing.assert_array_equal(read_table(CASES / "doubled_tabs.txt"), expected)


@pytest.mark.parametrize(("name", "cause"), [("wrapped_records", "several lines"), ("letter", "no columns")])
def test_what_is_no_table_is_refused(name, cause):
    with pytest.raises(ValueError, match=f"not a table.*{cause}"):
        read_table(CASES / f"{name}.txt")


def test_prose_with_commas_is_refused(read):
    with pytest.raises(ValueError, match="not a table"):
        read("Dear Sir,\nI paid 200 pounds, on the 3rd.\nPlease send 2 copies, thanks.\nYours, Al\n")


def test_a_word_below_an_empty_line_is_no_second_table(read):
    assert len(read("town,kind,n\nA,x,1\n\nB,y,POA\nC,z,3\nD,z,4\n")) == 4


def test_two_tables_in_one_file_are_refused(read):
    beside = pd.concat([HOUSES.assign(gap=""), HOUSES.head(60).iloc[:, :2]], axis=1)
    for parts in ([HEAD, HOUSES, "\ncode,rate\n1,0.5\n2,0.7\n"], ["town,area,rooms,price,,place,rate\n", beside]):
        with pytest.raises(ValueError, match="second table"):
            read(*parts)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("area, m2;price, EUR\n1,5;2,5\n3,5;4\n", ["area, m2", "price, EUR"]),
        ("Sales; all shops\nx,y\n1,2\n3,4\n", ["x", "y"]),
        ("x,tags\n1,a|b\n2,c|d\n", ["x", "tags"]),
        ("x y\n1,5 2,5\n3,5 4,5\n", ["x", "y"]),
        ("country,2019,2020\nPeru,1950.5,2\nChad,3,4\n", ["country", "2019", "2020"]),
        ("country,2019,2020\nPeru,1950,2400\nChad,2010,1700\n", ["country", "2019", "2020"]),
        ("1990,1991,1992,1994\n0,2000,3,5\n1,0,0,2\n", ["1990", "1991", "1992", "1994"]),
        ("name,maths,art\nAnn,absent,absent\nBo,3,4\n", ["name", "maths", "art"]),
        ("Ann,?\nBo,3\n", ["column 1", "column 2"]),
        ("Exported,2024-03-01\nRows,2\n\nname,age\n\nAnn,2\nBo,3\n", ["name", "age"]),
        ("0,1,2,3\n0.5,7,1,2\n0.7,3,3,1\n", ["0", "1", "2", "3"]),
    ],
)
def test_the_separator_and_the_names(read, text, names):
    table = read(text)
    assert (list(table), len(table)) == (names, 2)


@pytest.mark.parametrize(
    "columns",
    [
        {"x": [5.2, 6.5, 6.9, 7.4]},
        {"x": [28, -44, 29, 30]},
        {"wind": ["head", "tail"] * 2, "use": ["auto", "auto", "no", "no"]},
        {"name": ["Ann", "Bo", "Cy", "Di"], "start": ["1953-01-20", "1961-01-20", "1963-11-22", "1969-01-20"]},
    ],
)
@pytest.mark.parametrize("rows", [["1", "2", "3", "4"], ["V1", "V2", "V3", "V4"]])
def test_a_file_from_r_has_quoted_row_names_under_a_blank(read, columns, rows):
    table = read(pd.DataFrame(columns, rows).to_csv(quoting=csv.QUOTE_NONNUMERIC))
    assert table.drop(columns="column 1").to_dict("list") == columns


def test_small_counts_that_add_up_by_chance_are_kept(read):
    counts = [(13, 16, 29), (2, 1, 3), (5, 7, 12), (6, 8, 14)]
    text = "".join(f"{sober},{drinks},{30.25 + i},{n}\n" for i, (sober, drinks, n) in enumerate(counts * 3))
    assert len(read("sober,drinks,wage,n\n", text)) == 12


@pytest.mark.parametrize("numbers", [2000 + HOUSES.index % 20, HOUSES.index // 7 % 2])
def test_a_rating_of_average_is_kept_beside_numbers_that_hardly_vary(read, numbers):
    ratings = np.random.default_rng(0).choice(["Good", "Average", "Poor"], 90)
    assert len(read("rating,n\n", pd.DataFrame({"rating": ratings, "n": numbers}))) == 90


def test_a_state_called_sd_is_kept(read):
    states = pd.DataFrame({"code": range(840201, 840206), "state": ["RI", "SC", "SD", "TN", "TX"]})
    assert len(read("code,state\n", states)) == 5


def test_notes_beside_the_table_are_left_out(read):
    noted = HOUSES.assign(gap="", a=pd.Series(["", "Mean", "Max"]), b=pd.Series([None, 64.2, 98]))
    table = read(HEAD.strip() + ",,,\n", noted)
    assert is_houses(table) and "to the right of column 5" in str(table.attrs["notes"])


@pytest.mark.parametrize("error", ["#NV", "#ДЕЛ/0!", "#¡VALOR!", "#####"])
def test_errors_in_any_language_are_gaps(read, error):
    assert read(HEAD, HOUSES.assign(rooms=HOUSES.rooms.mask(HOUSES.index < 20, error))).rooms.isna().sum() == 20


def test_points_that_look_like_thousands_are_asked_about(read):
    with pytest.raises(ValueError, match="decimal="):
        read("rooms\trent\n1\t950 €\n2\t1.200 €\n")

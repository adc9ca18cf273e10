"""Cells become numbers, gaps or labels, the same way for a file and for a DataFrame."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regcourse.tables.reading import MAX_NOTES
from regcourse.tables.reading import load as tidy

nan = np.nan


def column(cells):
    return tidy(pd.DataFrame({"x": cells}))["x"].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,234.50", "-$3", "$-4", "($5.25)", "−6", " 1e3 ", ".5"], [1234.5, -3, -4, -5.25, -6, 1000, 0.5]),
        (["1.234,5 €", "2\u00a0000", "7,5"], [1234.5, 2000, 7.5]),
        (["1,23,456.5", "2"], [123456.5, 2]),
        (["1", "", "NA", "?", "None", "-", None], [1, nan, nan, nan, nan, nan, nan]),
        (["1", "2", "3", "about 4"], [1, 2, 3, nan]),
        ([1.234, "2,5", Decimal("3.5"), np.inf], [1.234, 2.5, 3.5, nan]),
        ([" None ", "brick", "NA", ""], ["None", "brick", nan, nan]),
        (["1", "2", "3+", "4+", "1"], ["1", "2", "3+", "4+", "1"]),
        ([True, "no"], ["True", "no"]),
        ([2**60 + 1, 2**60 + 2], [2**60 + 1, 2**60 + 2]),
    ],
)
def test_cells(cells, expected):
    np.testing.assert_equal(column(cells), expected)


@pytest.mark.parametrize("cell", ["2024-01-31", "31.01.2024", "1/2/24", "2024-01", "18:00", "20240131", "02134"])
def test_dates_and_codes_stay_text(cell):
    assert column([cell, cell]) == [cell, cell]


def test_labels_that_differ_only_in_case_are_one_label_unless_they_are_short_codes():
    table = tidy(pd.DataFrame({"sex": ["Male", "male ", "MALE", "male"], "gene": ["AA", "Aa", "aa", "AA"]}))
    assert table.to_dict("list") == {"sex": ["male"] * 4, "gene": ["AA", "Aa", "aa", "AA"]}
    assert table.attrs["notes"] == ["Column 'sex': read 'Male' as 'male', 'MALE' as 'male'."]


def test_tidy_takes_any_dataframe_and_leaves_it_alone():
    columns = [
        pd.array([1, None], "Int64"),
        pd.array([" a", None], "string"),
        pd.Categorical(["1", "2"]),
        pd.to_datetime(["2024-01-31", None]),
        pd.array([True, None], "boolean"),
        [[1], {}],
        [None, None],
    ]
    table = pd.DataFrame(dict(enumerate(columns))).set_axis([0, 0, " b ", ("c", 1), "", "d", "e"], axis=1)
    table.index = ["r", "r"]
    before = table.copy()
    result = tidy(table)
    pd.testing.assert_frame_equal(table, before)
    assert not table.attrs
    assert list(result) == ["0", "0 (2)", "b", "('c', 1)", "column 5", "d", "e"]
    assert [dtype.kind for dtype in result.dtypes] == list("fOOMbOO")
    assert list(result.index) == ["r", "r"]
    assert tidy(table.iloc[:0]).shape == (0, 7)


def test_notes_are_summarised():
    result = tidy(pd.DataFrame([["1"] * 50, ["2"] * 50, ["oops"] * 50]))
    assert len(result.attrs["notes"]) == MAX_NOTES + 1
    assert "30 more" in result.attrs["notes"][-1]
    assert tidy(result).attrs == result.attrs


CELLS = st.sampled_from(["1", "2,5", "1,234", "1.234", " a ", "NA", "None", "", "$3", "02134", None, 1.5, 7, True])


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6))
def test_tidy_twice_changes_nothing(rows):
    once = tidy(pd.DataFrame(rows))
    pd.testing.assert_frame_equal(tidy(once), once)

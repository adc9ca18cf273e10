"""A chosen model away from its report: on later files, as a script, and on any screen."""

import io
import pickle
import traceback

import numpy as np
import pandas as pd
import pytest
from made_tables import CASES, assert_code_reproduces, made

import regcourse as rc


@pytest.fixture(scope="module")
def houses():
    return rc.choose_lambda(CASES / "houses.csv", "price")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="new.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def every_way(choice, path):
    """The predictions for a file, which must be the same by each documented route."""
    first = choice.predict(path)
    pipeline = pickle.loads(pickle.dumps(choice.to_sklearn()))
    for other in (choice.predict(rc.read_table(path)), pipeline.predict(rc.read_table(path))):
        assert other.tolist() == first.tolist()
    return first


def test_labels_in_another_case_and_columns_in_another_order(houses, saved):
    assert every_way(houses, CASES / "houses_new.csv") == pytest.approx([208_000, 258_000], rel=0.01)
    assert every_way(houses, saved("Area;ROOMS;town\n100;3;bath\n")) == pytest.approx([258_000], rel=0.01)


def test_a_new_value_is_pointed_out(houses, saved, capsys):
    houses.predict(saved("town,area,rooms\nHull,100,3\nEly,10000,3\nEly,big,3\n"))
    said = capsys.readouterr().out
    assert "'Hull' is new to the model" in said and "10000 is new to the model" in said and "'big' (line 4)" in said
    houses.to_sklearn().predict(pd.read_csv(CASES / "houses.csv"))
    assert capsys.readouterr().out == ""


def test_a_missing_column_is_named(houses, saved):
    with pytest.raises(ValueError, match="no column 'rooms'. Did you mean 'room'"):
        houses.predict(saved("town,area,room\nEly,100,3\n"))


def test_labels_that_look_like_numbers_in_the_new_file(saved):
    table = made().dropna().assign(town=lambda t: t.town.map({"Ayr": "1", "Ely": "02", "Rye": "3+"}))
    choice, new = rc.choose_lambda(table, "y"), table[table.town != "3+"].head(6)
    assert every_way(choice, saved(new.to_csv(index=False))) == pytest.approx(choice.to_sklearn()[1:].predict(new))


def test_one_penguin_of_unknown_sex(saved):
    choice = rc.choose_lambda(rc.datasets.PENGUINS, "body_mass_g")
    one = rc.read_table(rc.datasets.PENGUINS).head(1)
    male, female = (choice.predict(one.assign(sex=sex))[0] for sex in ("M", "FEMALE"))
    for gap in ("", "NA"):
        assert female < every_way(choice, saved(one.to_csv(index=False).replace("male", gap)))[0] < male


def test_marks_units_and_markers_carry_over(saved):
    rows = "".join(f"{1000 + 37 * i:,} kW;{-200 if i < 3 else i % 7 + 0.5};{3 * i}\n" for i in range(40))
    first = saved("power;age;y\n" + rows.translate(str.maketrans(",.", ".,")), "first.csv")
    for choice in (rc.choose_lambda(first, "y"), rc.choose_lambda(rc.read_table(first), "y")):
        expected = choice.predict(pd.DataFrame({"power": [1370], "age": [np.nan]}))
        assert expected == pytest.approx([30], abs=0.1)
        assert choice.predict(saved("power;age\n1.370 kW;-200\n")) == pytest.approx(expected)
        for new in (saved("power;age\n900 hp;2\n"), rc.read_table(saved("power;age\n900 hp;2\n"))):
            with pytest.raises(ValueError, match="in hp, but the first table's were in kW"):
                choice.predict(new)


def test_a_file_with_no_names(saved):
    table = pd.read_csv(CASES / "houses.csv")[["price", "area", "rooms"]]
    choice = rc.choose_lambda(saved(table.to_csv(index=False, header=False), "first.csv"), "column 1")
    whole = choice.predict(saved(table.head(2).to_csv(index=False, header=False)))
    without_target = choice.predict(saved(table.iloc[:2, 1:].to_csv(index=False, header=False)))
    assert whole.tolist() == without_target.tolist() == pytest.approx(table.price.head(2), rel=0.25)


def test_the_pipeline_takes_the_untidy_dataframe_that_it_was_chosen_on():
    table = made().assign(town=lambda t: t.town + "  ", b=lambda t: t.b.map("${:,.2f}".format))
    table = table.rename(columns={"a": " a "})
    choice = rc.choose_lambda(table, "y")
    test = table.loc[choice.plan.test.index]
    assert choice.to_sklearn().score(test, test.y) == pytest.approx(choice.test_score)


def test_the_code_reads_the_file_itself_with_the_same_options(saved, monkeypatch):
    path = saved(made().to_csv(index=False, sep="!", na_rep="none given"))
    monkeypatch.chdir(path.parent)
    table = rc.read_table(path.name, separator="!", gaps=["none given"])
    choices = [rc.choose_lambda(part, "y") for part in (table, table.drop(columns="pet"), table.dropna())]
    monkeypatch.chdir(CASES)
    for choice in choices:
        pasted = assert_code_reproduces(choice, "some other table")
    new = rc.read_table(saved("a!b!pet!town\n1!500!DOG!ely\n"), like=pasted["table"].drop(columns="y"))
    assert pasted["model"].predict(new) == pytest.approx(choice.predict(new))


def test_the_code_does_not_read_a_file_that_no_longer_gives_the_table():
    table = rc.read_table(CASES / "houses.csv").assign(area=lambda t: t.area**2)
    choice = rc.choose_lambda(table, "price")
    assert "houses.csv" not in choice.code
    assert_code_reproduces(choice, table)


def test_the_report_prints_where_there_is_no_lambda(monkeypatch):
    monkeypatch.setattr("sys.stdout", screen := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    choice = rc.choose_lambda(rc.read_table(CASES / "houses_cp1251.csv"), "цена")
    print(choice, choice.code, flush=True)
    assert b"chosen, lambda = " in screen.buffer.getvalue()
    assert_code_reproduces(choice)


def test_a_refusal_shows_little_of_our_source():
    with pytest.raises(ValueError, match="Did you mean 'houses.csv'") as refusal:
        rc.choose_lambda(CASES / "house.csv", "price")
    assert len(traceback.extract_tb(refusal.tb)) == 2 and refusal.value.__suppress_context__


@pytest.mark.parametrize(("first", "new"), [(",.", "a;b\n4,5;1.250\n"), (";,", "a,b\n4.500,1250\n")])
def test_a_later_file_may_come_from_another_country(saved, first, new):
    table = made().dropna()[["a", "b", "y"]]
    choice = rc.choose_lambda(saved(table.to_csv(index=False, sep=first[0], decimal=first[1]), "first.csv"), "y")
    assert every_way(choice, saved(new)) == pytest.approx(choice.predict(pd.DataFrame({"a": [4.5], "b": [1250]})))


def test_fractions_in_a_workbook_are_not_taken_for_percentages(tmp_path):
    choice = rc.choose_lambda(pd.DataFrame({"share": [f"{i // 2}%" for i in range(200)], "y": np.arange(200) % 7}), "y")
    pd.DataFrame({"share": [0.8]}).to_excel(tmp_path / "new.xlsx", index=False)
    for new in (tmp_path / "new.xlsx", rc.read_table(tmp_path / "new.xlsx")):
        with pytest.raises(ValueError, match="80% as 0.8"):
            choice.predict(new)


def test_a_row_called_average_gets_its_prediction(houses, saved):
    text = "name,town,area,rooms\nsmall,Ely,60,1\naverage,Ely,100,3\nlarge,Ely,140,5\n"
    assert len(houses.predict(saved(text))) == 3
    more = text.replace("small", "tiny,Ely,50,1\nsmall") + "huge,Ely,150,5\n"
    assert len(rc.read_table(saved(more))) == 4 and len(houses.predict(saved(more))) == 5


def test_a_table_read_like_another_can_be_the_pattern_in_turn():
    weights = pd.DataFrame({"a": ["5 kg", "6 kg"]})
    assert rc.read_table(weights, like=rc.read_table(weights, like=rc.read_table(weights))).a.tolist() == [5, 6]


def test_no_rows_are_refused(houses):
    with pytest.raises(ValueError, match="no rows to predict"):
        houses.predict(pd.read_csv(CASES / "houses.csv").head(0))

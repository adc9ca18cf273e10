"""choose_lambda against scikit-learn, and on tables made to mislead it."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_tables import assert_code_reproduces, made, noise, words
from sklearn.base import clone
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import log_loss, mean_squared_error, r2_score
from sklearn.model_selection import cross_val_predict

from regcourse.experiments.datasets import DATA
from regcourse.solvers.convert import sklearn_model
from regcourse.tables.choice import choose_lambda, plan_for
from regcourse.tables.choosing import search as searching
from regcourse.tables.choosing.search import search

TASKS = ["linear", "logistic"]


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("task", TASKS)
def test_the_code_and_the_pipeline_reproduce_the_choice(task, l1_ratio):
    table = made(task)
    choice = choose_lambda(table, "y", l1_ratio)
    pasted = assert_code_reproduces(choice, table)
    dummy = (DummyRegressor() if task == "linear" else DummyClassifier()).fit(pasted["X_train"], pasted["y_train"])
    assert choice.task == task
    assert choice.baseline_score == pytest.approx(dummy.score(pasted["X_test"], pasted["y_test"]))
    assert choice.test_score > choice.baseline_score + 0.1

    unregularized = LinearRegression() if task == "linear" else sklearn_model(0, 96, task)
    plain = pasted["model"].set_params(**{pasted["model"].steps[-1][0]: unregularized})
    plain.fit(pasted["X_train"], pasted["y_train"])
    assert choice.unregularized_score == pytest.approx(plain.score(pasted["X_test"], pasted["y_test"]))


@pytest.mark.parametrize("task", TASKS)
def test_cross_validation_matches_a_pipeline_refitted_in_each_fold(task):
    choice = choose_lambda(made(task), "y")
    plan, found, y = choice.plan, choice.search, choice.plan.y_train
    for i in (1, found.best, 35):
        model = clone(choice.to_sklearn()).set_params(model=sklearn_model(found.lams[i], len(y), task))
        if task == "linear":
            guess = cross_val_predict(model, plan.train, y, cv=plan.folds)
            expected = r2_score(y, guess), mean_squared_error(y, guess)
        else:
            guess = cross_val_predict(model, plan.train, y, cv=plan.folds, method="predict_proba")[:, 1]
            expected = np.mean((guess > 0.5) == y), log_loss(y, guess)
        assert (found.cv_score[i], found.cv_loss[i]) == pytest.approx(expected, abs=1e-6)
        np.testing.assert_allclose(found.predictions_shown[i], guess, atol=1e-6)
    assert found.cv_loss[found.best] == found.cv_loss.min()


@pytest.mark.parametrize("task", TASKS)
def test_the_test_rows_have_no_say_in_the_model(task):
    table = made(task).assign(flat=1.0)
    before = choose_lambda(table, "y")
    table.loc[before.plan.test.index, ["a", "town", "flat"]] = [1e4, "Oban", 2.0]
    if task == "linear":
        table.loc[before.plan.test.index, "y"] *= 50
    after = choose_lambda(table, "y")
    assert after.test_score != before.test_score
    assert after.lam == before.lam
    pd.testing.assert_series_equal(after.weights, before.weights)


@pytest.mark.parametrize("task", TASKS)
def test_pure_noise_does_not_beat_the_baseline(task):
    choices = [choose_lambda(noise(task, 60, 12, seed), "y") for seed in range(20)]
    leads = np.array([choice.test_score - choice.baseline_score for choice in choices])
    assert leads.mean() < 2 * leads.std(ddof=1) / np.sqrt(len(leads))
    assert sum("than the baseline" in words(choice) for choice in choices) >= 18


@pytest.mark.parametrize("l1_ratio", [0, 0.5, 1])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_grid_brackets_the_best_lambda_in_any_unit(unit, l1_ratio):
    table = noise("linear", 80, 40, 1)
    table["y"] = unit * (table.y + table.x0 + table.x1 - table.x2)
    found = search(plan_for(table, "y"), l1_ratio)
    assert found.lams[0] == 0 and (np.diff(found.lams) > 0).all()
    assert 2 < found.best < len(found.lams) - 2
    assert found.train_score[-1] == pytest.approx(0, abs=0.005)
    assert found.train_score[1] == pytest.approx(found.train_score[0], abs=0.001)


def test_the_report_is_honest_about_the_gain():
    plenty, scarce = noise("linear", 2000, 3, 0), noise("linear", 150, 110, 0)
    for table in (plenty, scarce):
        table["y"] += table.x0 + table.x1
    assert "gained nothing" in words(choose_lambda(plenty, "y"))
    assert "Regularizing helped" in words(choose_lambda(scarce, "y", 1))


def test_a_wide_table_finds_its_few_real_columns():
    table = noise("linear", 100, 1000, 0)
    table["y"] += 3 * table.x5 - 3 * table.x700
    choice = choose_lambda(table, "y", 1)
    assert set(choice.weights.abs().nlargest(2).index) == {"x5", "x700"}
    assert choice.test_score > 0.8 > choice.unregularized_score
    assert len(str(choice)) < 2500


def test_the_lasso_code_copes_with_columns_that_nearly_repeat():
    choice = choose_lambda(DATA / "meat_spectra.csv", "fat", 1)
    pasted = {}
    exec(choice.code, pasted)
    np.testing.assert_allclose(
        pasted["model"].predict(pasted["X"]), choice.to_sklearn().predict(pasted["X"]), atol=0.05
    )


def test_the_code_reproduces_a_model_with_no_weights_left():
    table = pd.DataFrame({"x": [0, 1] * 50, "y": [0] * 70 + [1] * 30})
    choice = choose_lambda(table, "y", 1)
    assert not choice.weights.any() and "no better than the baseline" in words(choice)
    assert_code_reproduces(choice, table)


def test_separable_classes_never_get_lambda_zero():
    table = noise("logistic", 100, 2, 0)
    table["x0"] += 20 * table.y
    choice = choose_lambda(table, "y")
    assert choice.lam > 0 and choice.test_score == 1
    assert "no minimum" in words(choice)


@pytest.mark.parametrize(
    ("no", "yes"), [(0, 1), (1, 2), (-1.0, 1.0), (False, True), ("no", "yes"), ("not fire", "fire"), ("B", "m")]
)
def test_any_two_labels_come_back_as_they_went_in(no, yes):
    table = made("logistic")
    reference = choose_lambda(table, "y")
    table["y"] = table.y.map({"no": no, "yes": yes})
    choice = choose_lambda(table, "y")
    assert choice.labels == (no, yes)
    assert np.mean(choice.to_sklearn().predict(table.drop(columns="y")) == table.y) > 0.7
    assert choice.weights["a"] == pytest.approx(reference.weights["a"], rel=0.5)
    assert_code_reproduces(choice, table)


def test_an_exact_formula_needs_no_penalty():
    table = made().dropna()
    table["y"] = 2 * table.a + 3 * (table.town == "Ely")
    choice = choose_lambda(table, "y")
    assert choice.lam == 0 and "gained nothing" in words(choice)
    theirs = assert_code_reproduces(choice, table)["model"]
    np.testing.assert_allclose(theirs[-1].coef_, choice.weights, atol=1e-8)


@pytest.mark.parametrize("target", ["y", "flag", "maybe", "kind"])
def test_a_dataframe_keeps_its_own_types(target):
    table = made().set_axis([7] * 120)
    table["flag"], table["maybe"] = table.y > 0, (table.b > 500).astype("boolean").mask(table.a.isna())
    table["code"] = pd.Categorical(np.arange(120) % 3, categories=range(200))
    table["kind"] = pd.Categorical(np.where(table.y > 1, "big", "small"), categories=["big", "small", "unused"])
    table["count"] = table.b.round().astype("Int64").mask(table.pet.isna())
    choice = choose_lambda(table, target)
    assert not choice.left_out and "code = 2" in choice.weights
    theirs = assert_code_reproduces(choice, table)
    rows = table.dropna(subset=[target]).drop(columns=target)
    assert choice.to_sklearn().predict(rows).tolist() == pytest.approx(theirs["model"].predict(theirs["X"]).tolist())


def test_cleaning_a_dataframe_is_reported():
    table = made()
    table["b"] = table.b.map("${:,.2f}".format)
    choice = choose_lambda(table, "y")
    assert "Column 'b': removed $ from" in words(choice)
    assert_code_reproduces(choice, table)


def test_two_numbers_are_classes_unless_told_otherwise():
    table = made("logistic")
    table["y"] = table.y.map({"no": 0.5, "yes": 1.5})
    for task in (None, "linear"):
        choice = choose_lambda(table, "y", task=task)
        assert choice.task == (task or "logistic")
        assert_code_reproduces(choice, table)


@pytest.mark.parametrize("l1_ratio", [0, 1])
def test_messy_labels_gaps_and_unseen_values(tmp_path, l1_ratio):
    table = made("logistic")
    table.loc[::4, "y"] = table.y[::4].str.upper() + "  "
    table.loc[[3, 9], "y"] = None
    table.loc[plan_for(table, "y").test.index[:4], ["pet", "town"]] = ["eel", "Oban"]
    file = tmp_path / "it's messy.csv"
    table.to_csv(file, index=False)
    saved, untouched = file.read_bytes(), table.copy()
    from_file, from_frame = choose_lambda(file, "y", l1_ratio), choose_lambda(table, "y", l1_ratio)
    assert from_file.labels == from_frame.labels == ("no", "yes")
    assert from_file.lam == from_frame.lam
    assert "no value for 'y' were left out: 2." in words(from_file)
    assert str(tmp_path) not in str(from_file)
    assert_code_reproduces(from_file)
    assert_code_reproduces(from_frame, table)
    assert file.read_bytes() == saved
    pd.testing.assert_frame_equal(table, untouched)


@pytest.mark.parametrize(("values", "positive"), [(["red", "green", "blue"], " RED"), ([3, 4, 5], 3)])
def test_one_class_against_the_rest(values, positive):
    table = made()
    table["y"] = np.array(values)[pd.qcut(table.y, 3, labels=False)]
    choice = choose_lambda(table, "y", positive=positive)
    assert choice.labels == (f"not {values[0]}", str(values[0]))
    assert choice.weights["a"] < 0
    assert_code_reproduces(choice, table)


def test_a_few_valued_number_is_a_quantity_with_a_hint():
    table = made()
    choice = choose_lambda(table.assign(y=pd.qcut(table.y, 4, labels=False)), "y")
    assert choice.task == "linear" and "only 4 values" in words(choice)


def test_a_rare_class_reaches_the_test_rows_and_every_fold():
    choice = choose_lambda(made(rows=300).assign(y=[1] * 5 + [0] * 295), "y")
    assert choice.plan.y_test.sum() == 1
    assert [choice.plan.y_train[held].sum() for _, held in choice.plan.folds] == [1, 1, 1, 1]
    assert "One class is rare" in words(choice)


def test_what_is_left_out_and_what_only_looks_like_it():
    rng, rows = np.random.default_rng(0), 120
    days = pd.date_range("2020-01-01", periods=10).repeat(12)
    useless = {
        "n": np.arange(rows),
        "shuffled": rng.permutation(rows) + 5000,
        "customerID": rng.integers(1e6, size=rows),
        "order no": rng.integers(1e6, size=rows),
        "remark": [f"remark {i}" for i in range(rows)],
        "day": days,
        "iso": days.strftime("%Y-%m-%d"),
        "spelt": days.strftime("%d %b %Y"),
        "clock": rng.choice(["9:30", "18:00", "12:15"], rows),
        "one": 1,
        "same": "same",
    }
    useful = {
        "sorted": np.sort(rng.choice(5000, rows, replace=False)),
        "year": np.arange(1900, 1900 + rows),
        "acid": rng.choice(5000, rows, replace=False),
        "room number": rng.integers(1, 6, rows),
        "size": rng.choice(["10-19", "20-29", "30-39"], rows),
        "month": rng.choice(["May", "June", "July"], rows),
    }
    table = made().assign(**useless, **useful)
    choice = choose_lambda(table, "y")
    assert set(choice.left_out) == set(useless)
    assert all(repr(name) in words(choice) for name in [*useless, *useful])

    overruled = choose_lambda(table, "y", use=["n", "remark"], leave_out="a")
    assert set(overruled.left_out) == set(useless) - {"n", "remark"} | {"a"}
    assert {"n", "remark = (other)"} <= set(overruled.weights.index)
    assert_code_reproduces(overruled, table)


def test_each_weight_has_the_name_of_its_column():
    rng = np.random.default_rng(0)
    table = made(rows=3000).assign(shop=[f"s{i}" for i in rng.zipf(1.5, 3000)])
    table["y"] += 9 * (table.shop == "s2")
    weights = choose_lambda(table, "y").weights
    assert weights.idxmax() == "shop = s2" and sum(name.startswith("shop") for name in weights.index) == 50
    assert weights["pet = dog"] > 0.3 and weights["town = Ely"] < -0.2 and "town = (blank)" in weights


@pytest.mark.parametrize(
    ("task", "leak"),
    [
        ("linear", lambda y: 3 - 2 * y),
        ("linear", lambda y: np.exp(3 * y)),
        ("linear", lambda y: y.where(y.index % 5 > 0)),
        ("linear", lambda y: "band " + y.mul(2).round().astype(str)),
        ("logistic", lambda y: y.map({"yes": "alive", "no": "dead"})),
        ("logistic", lambda y: (y == "no") * (1 + y.index**2.0)),
    ],
)
def test_a_column_that_gives_the_target_away_is_pointed_out(task, leak):
    table = made(task)
    assert "is almost a copy" not in words(choose_lambda(table, "y"))
    assert "Check 'leak': it is almost a copy" in words(choose_lambda(table.assign(leak=leak(table.y)), "y"))


@settings(max_examples=6)
@given(
    st.lists(st.sampled_from(["<script>", "$", "'", '"""', "\n", "\\", "{x}", "__", "é", "#"]), min_size=1).map("".join)
)
def test_hostile_text_stays_text(text):
    table = made("logistic", rows=60).rename(columns=lambda name: f"{name}{text}.")
    target = table.columns[-1]
    table[target] += f"{text}."
    choice = choose_lambda(table, target)
    page = choice._repr_html_()
    assert set(re.findall(r"<(\w+)", page)) <= {
        "div",
        "p",
        "b",
        "table",
        "thead",
        "tbody",
        "tr",
        "th",
        "td",
        "ul",
        "li",
        "details",
        "summary",
        "pre",
    }
    assert html.unescape(re.search("<pre>(.*)</pre>", page, re.DOTALL)[1]) == choice.code
    assert_code_reproduces(choice, table)


@pytest.mark.parametrize(
    ("table", "arguments", "message"),
    [
        (made().rename(columns={"y": "Price"}), {"target": "prise"}, "Did you mean 'Price'"),
        (made(), {"target": "zzz"}, "Choose from 'a', 'b'"),
        (made(), {"leave_out": ["twon"]}, "Did you mean 'town'"),
        (made(), {"use": "y"}, "take it out of use"),
        (made().head(12), {}, "Too few rows: 12"),
        (made().assign(y=["Yes", "yes "] * 60), {}, "single class"),
        (made().assign(y=["u"] * 117 + ["v"] * 3), {}, "'v' in only 3"),
        (made().assign(y=[1.0, 2.0] + [0.0] * 118), {}, "too little variety"),
        (made().assign(y=pd.date_range("2020-01-01", periods=120)), {}, "dates"),
        (made().assign(d=pd.date_range("2020-01-01", periods=120)), {"use": "d"}, "column of numbers"),
        (made(), {"target": "town"}, "3 classes.*positive='"),
        (made(), {"target": "town", "positive": "Hull"}, "not a value of 'town'"),
        (made(), {"target": "town", "positive": []}, "not a value of 'town'"),
        (made(), {"target": "town", "positive": np.array(["Ely", "Hull"])}, "not a value of 'town'"),
        (made(), {"target": "pet", "task": "linear"}, "target of numbers"),
        (made(), {"task": "ridge"}, "task must be"),
        (made(), {"l1_ratio": 2}, "l1_ratio.*must be"),
        (made()[["y"]].assign(n=range(120)), {}, "No column is left.*'n': counts the rows"),
        (pd.DataFrame(), {}, "empty"),
        (pd.DataFrame(np.zeros((200_001, 2))), {}, "too large: 200,001 rows"),
        (np.zeros((30, 3)), {}, "path of a file.*DataFrame"),
    ],
)
def test_bad_input_names_its_cause(table, arguments, message):
    with pytest.raises(ValueError, match=message):
        choose_lambda(table, **{"target": "y", **arguments})


def test_too_many_encoded_columns_are_refused_before_any_fit(monkeypatch):
    monkeypatch.delattr(searching, "fit_path")
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice([f"v{i}" for i in range(40)], (400, 60))).assign(y=rng.normal(size=400))
    with pytest.raises(ValueError, match="too large.*2,000 columns"):
        choose_lambda(table, "y")


def test_the_penguins_give_the_same_quiet_report_each_time(capsys):
    first, second = (choose_lambda(DATA / "penguins.csv", "body_mass_g") for _ in range(2))
    assert first._repr_html_() == second._repr_html_()
    assert str(DATA) not in first._repr_html_()
    assert "gained nothing" in words(first)
    assert capsys.readouterr().out == ""
    assert_code_reproduces(first)


def test_every_public_file(shared):
    left_out = {
        "titanic_train.csv": {"PassengerId", "Name", "Ticket", "Cabin"},
        "AirQualityUCI.csv": {"Date", "Time"},
        "Algerian_forest_fires_dataset_UPDATE.csv": {"year"},
        "Auto.csv": {"name"},
        "Real estate valuation data set.xlsx": {"No"},
        "winequality-red.csv": set(),
    }
    for entry in json.loads((shared / "wild" / "manifest.json").read_text()):
        choice = choose_lambda(shared / "wild" / entry["file"], entry["target"])
        assert choice.task == entry["task"]
        assert choice.test_score > choice.baseline_score + 0.1
        # prostate.data is left: its first column counts the rows, and has no name.
        assert set(choice.left_out) == left_out.get(entry["file"], {choice.plan.train.columns[0]})
        assert_code_reproduces(choice)

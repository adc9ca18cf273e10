"""Leaky tables are split so that they can't leak, and ordinary ones are split at random."""

import numpy as np
import pandas as pd
import pytest
from made_tables import CASES, assert_code_reproduces, made, noise, words
from sklearn.datasets import load_iris

import regcourse as rc
from regcourse.tables.choice import plan_for
from regcourse.tables.choosing.splitting import SplitRule


def with_target(X, y, task):
    return pd.DataFrame(X.round(2)).add_prefix("x").assign(y=y.round(2) if task == "linear" else y > np.median(y))


def people(seed, task="linear", spread=0.0, columns=30):
    """Two to six rows for each of 50 people, whose targets are noise. The index says whose each row is."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.repeat(np.arange(50), rng.integers(2, 7, 50)))
    X = rng.normal(size=(50, columns))[who] + spread * rng.normal(size=(len(who), columns))
    return with_target(X, rng.normal(size=50)[who], task).set_axis(who)


def walks(seed, task="linear"):
    steps = np.random.default_rng(seed).normal(size=(200, 9)).cumsum(axis=0)
    return with_target(steps[:, 1:], steps[:, 0], task)


DAYS = pd.date_range("2023-03-05", periods=200)
GROUPED = {
    "copies": lambda *a: people(*a),
    "copies with a counter": lambda *a: people(*a).assign(visit=lambda t: t.groupby(level=0).cumcount()),
    "near copies": lambda *a: people(*a, spread=0.05),
    "named id": lambda *a: people(*a, spread=0.7).assign(patient_id=lambda t: t.index),
    "id of a thing": lambda *a: people(*a, spread=9).assign(electricity_id=lambda t: t.index),
    "text id": lambda *a: people(*a, spread=0.7).assign(Proband=lambda t: [f"{i}th one" for i in t.index]),
    "full name": lambda *a: people(*a, spread=9).assign(**{"Full name": lambda t: [f"Ann {i}son" for i in t.index]}),
    "index": lambda *a: people(*a, spread=0.7).rename_axis("patient"),
    "id typed once": lambda *a: (
        people(*a, spread=0.7).sort_index().assign(id=lambda t: t.index.where(~t.index.duplicated()))
    ),
    "unnamed number": lambda *a: people(*a, spread=0.7).assign(plot=lambda t: t.index * 7),
}


@pytest.mark.parametrize("task", ["linear", "logistic"])
@pytest.mark.parametrize("kind", GROUPED)
def test_a_group_stays_on_one_side_of_every_split(kind, task):
    table = GROUPED[kind](0, task)
    choice = rc.choose_lambda(table, "y")
    who = choice.plan.train.index
    assert not set(who) & set(choice.plan.test.index)
    assert all(not set(who[kept]) & set(who[held]) for kept, held in choice.plan.folds)
    assert "stay on one side (50 groups)" in words(choice) and "beats the baseline" not in words(choice)
    assert_code_reproduces(choice, table)


@pytest.mark.parametrize("make", [GROUPED["copies"], GROUPED["named id"], lambda seed: walks(seed).assign(on=DAYS)])
def test_tables_with_no_signal_score_nothing(make):
    honest = [rc.choose_lambda(make(seed), "y") for seed in range(7)]
    assert np.median([choice.test_score for choice in honest]) < 0.05
    assert not any("beats the baseline" in words(choice) for choice in honest)
    assert np.median([rc.choose_lambda(make(seed), "y", split="random").test_score for seed in range(3)]) > 0.1


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y%m%d", "Excel", "count", "none"])
def test_a_series_is_tested_on_its_later_rows(form):
    when = {"Excel": {"date": 45000 + np.arange(200)}, "count": {"week": np.arange(200)}, "none": {}}
    table = walks(1).assign(**when.get(form, {"on": DAYS.strftime(form)}))
    table = table if form == "none" else table.sample(frac=1, random_state=0)
    choice = rc.choose_lambda(table, "y")
    order = choice.plan.train.index
    assert sorted(choice.plan.test.index) == list(range(160, 200))
    assert all(order[kept].max() < order[held].min() for kept, held in choice.plan.folds)
    assert "testing on the later rows" in words(choice)
    assert_code_reproduces(choice, table)


def test_copies_within_a_series_stay_together():
    table = walks(1).assign(on=DAYS)
    table = pd.concat([table, table.iloc[::3].assign(on=lambda t: t.on + pd.Timedelta(days=2))])
    plan = plan_for(table, "y")
    assert plan.train.index.max() < plan.test.index.min()


def ordinary_tables():
    rng = np.random.default_rng(0)
    table = noise("linear", 400, 6, 0).assign(y=lambda t: t.x0 + t.x1 + 0.3 * t.y)
    town, age = rng.integers(40, size=400), rng.integers(20_000, size=400)
    towns = table.assign(Ort=[f"Ort {chr(1040 + i)}" for i in town], y=table.y + 2 * rng.normal(size=40)[town])
    few = pd.DataFrame(rng.integers(4, size=(2000, 5))).add_prefix("q")
    return {
        "sorted by the target": table.sort_values("y"),
        "sorted by a feature": table.sort_values("x0"),
        "sorted by class": table.assign(y=table.y > 0).sort_values("y"),
        "towns": towns,
        "sorted by town": towns.sort_values(["Ort", "y"]),
        "birth dates": table.assign(Geburt=pd.to_datetime(age, unit="D"), y=table.y + age / 3000),
        "dates of sale": table.assign(sold=DAYS.repeat(2)),
        "year built": table.assign(year_built=1900 + age // 200, y=table.y + age / 3000),
        "iris": load_iris(as_frame=True).data.rename(columns={"petal width (cm)": "y"}),
        "empty rows": table.assign(**{f"x{j}": table[f"x{j}"].mask(table.index < 30) for j in range(6)}),
        "ratings": (3 + table[["y"]].to_numpy() + 0.6 * noise("linear", 400, 8, 1)).clip(1, 5).round(),
        "few values": few.assign(y=(few.sum(axis=1) + rng.normal(size=2000)).round()),
    }


@pytest.mark.parametrize("kind", ordinary_tables())
def test_ordinary_tables_are_split_at_random(kind):
    assert plan_for(ordinary_tables()[kind], "y").rule == SplitRule()


@pytest.mark.parametrize("name", ["penguins", "auto_mpg", "breast_cancer", "meat_spectra"])
def test_the_course_tables_raise_no_alarm(name):
    table = rc.read_table(rc.datasets.DATA / f"{name}.csv")
    target = {"penguins": "body_mass_g", "auto_mpg": "mpg", "breast_cancer": "malignant", "meat_spectra": "fat"}[name]
    plan = plan_for(table, target)
    assert plan.rule == SplitRule() and not plan.wild and not table.attrs["numbers"]


def test_titanic_on_two_columns_keeps_its_score(shared):
    table = rc.read_table(shared / "wild" / "titanic_train.csv")[["Sex", "Pclass", "Survived"]]
    choice = rc.choose_lambda(table, "Survived")
    assert choice.plan.rule == SplitRule() and choice.test_score == pytest.approx(0.79, abs=0.02)


def test_one_argument_overrules_the_split():
    table = made().assign(shop=list("abcdefgh") * 15, year=np.arange(120)[::-1] // 10)
    by_shop, by_year = (rc.choose_lambda(table, "y", split=split) for split in ("shop", "year"))
    by_row = rc.choose_lambda(table.drop(columns="year"), "y", split="time")
    assert not set(by_shop.plan.train.shop) & set(by_shop.plan.test.shop)
    assert by_year.plan.train.year.max() < by_year.plan.test.year.min()
    assert by_row.plan.test.index.tolist() == list(range(96, 120))
    for choice in (by_shop, by_year, by_row):
        assert "because you asked" in words(choice)
        assert_code_reproduces(choice, table[list(choice.plan.table)])
    for split, message in [("shops", "Did you mean 'shop'"), ("pet", "too few different values")]:
        with pytest.raises(ValueError, match=message):
            rc.choose_lambda(table.dropna(), "y", split=split)


def test_the_day_of_the_month_does_not_order_a_series():
    table = walks(1).assign(day=np.arange(200) % 25, month=np.arange(200) // 25)
    plan = plan_for(table.assign(y=table.y + table.day / 5), "y")
    assert plan.test.index.tolist() == list(range(160, 200))


PERIODS = {
    "quarters": lambda t: t.assign(period=[f"Q{i % 4 + 1} {1970 + i // 4}" for i in range(200)]),
    "weeks": lambda t: t.assign(week=[f"Week {i}" for i in range(200)]),
    "seasons": lambda t: t.assign(season=[f"{1820 + i}/{(21 + i) % 100:02}" for i in range(200)]),
    "year and month": lambda t: t.assign(month=t.index % 10, year=2000 + t.index // 10),
    "index": lambda t: t.set_axis(DAYS),
}


@pytest.mark.parametrize("kind", PERIODS)
def test_the_latest_rows_are_found_however_time_is_written(kind):
    table = PERIODS[kind](walks(1)).sample(frac=1, random_state=0)
    choice = rc.choose_lambda(table, "y")
    assert sorted(choice.plan.y_test) == sorted(walks(1).y[160:])
    assert_code_reproduces(choice, table)


def test_a_measurement_that_groups_the_rows_is_still_used():
    choice = rc.choose_lambda(GROUPED["unnamed number"](0), "y")
    assert choice.plan.rule.ids == ["plot"] and "plot" in choice.weights


def test_a_column_that_may_name_people_or_kinds_is_left_to_the_learner():
    said = words(rc.choose_lambda(ordinary_tables()["towns"].rename(columns={"Ort": "Schüler"}), "y"))
    assert "Split: at random" in said and "add split='Schüler'" in said
    assert "add split=" not in words(rc.choose_lambda(ordinary_tables()["towns"].rename(columns={"Ort": "town"}), "y"))


@pytest.mark.parametrize("task", ["linear", "logistic"])
def test_copies_of_a_few_plain_columns_are_found(task):
    houses = pd.read_csv(CASES / "houses.csv").rename(columns={"price": "y"})
    houses = houses if task == "linear" else houses.assign(y=houses.y > houses.y.median())
    plan = plan_for(pd.concat([houses] * 3).assign(id=range(270)), "y")
    assert not set(plan.train.index) & set(plan.test.index)


def test_asking_for_time_passes_over_birth_dates_and_too_few_dates():
    table = made().assign(born=DAYS[:120], cook_time=np.arange(120) % 50, term=DAYS[:4].repeat(30))
    assert plan_for(table, "y", split="time").rule.time is True
    assert plan_for(table.assign(Year=np.arange(120)[::-1]), "y", split="time").rule.time == "Year"

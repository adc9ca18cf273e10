"""Markers, typing slips, tiny tables and awkward targets don't lead to a wrong verdict."""

import ast
import re

import numpy as np
import pandas as pd
import pytest
from made_tables import CASES, assert_code_reproduces, made, noise, words

import regcourse as rc
from regcourse.tables.choosing.suspects import wild_cells

HOUSES = pd.read_csv(CASES / "houses.csv")


@pytest.mark.parametrize(("name", "marker"), [("area", -200), ("area", -1), ("rooms", 99), ("price", -999)])
def test_a_marker_is_a_gap(name, marker):
    marked = HOUSES.assign(**{name: HOUSES[name].mask(HOUSES.index % 9 == 0, marker)})
    choice = rc.choose_lambda(marked, "price")
    assert choice.test_score == rc.choose_lambda(marked.replace(marker, np.nan), "price").test_score
    assert f"read '{marker}' as a gap (10×)" in words(choice)
    assert rc.read_table(marked, markers=False)[name].equals(marked[name])


@pytest.mark.parametrize(
    "values", [[-1, 0, 1], [-1, 1], range(-1, 12), range(18, 100), [199, 299, 499, 999], [-200, -90, 5, 70]]
)
def test_honest_values_are_no_markers(values):
    assert rc.read_table(pd.DataFrame({"x": list(values) * 10})).x.notna().all()


def test_a_wild_cell_is_named_first_and_does_not_decide_the_verdict():
    for source in (CASES / "houses_typo.csv", rc.read_table(CASES / "houses_typo.csv")):
        choice = rc.choose_lambda(source, "price")
        assert (
            str(choice).split("\n\n")[1].startswith("Check line 19 of the file (row 17 of the table): 'area' is 5300")
        )
        assert choice.test_score > 0.95 and "beats the baseline" in words(choice)
        assert_code_reproduces(choice)
    assert rc.choose_lambda(source, "price", use="area").test_score < 0.5


def test_a_wild_target_leaves_its_row_out():
    table = HOUSES.assign(price=HOUSES.price.mask(HOUSES.index == 5, 21_200_000))
    choice = rc.choose_lambda(table, "price")
    assert "Check row 5 of the table: 'price' is 21200000" in words(choice) and choice.test_score > 0.95
    assert_code_reproduces(choice, table)
    assert not rc.choose_lambda(table, "price", use="price").plan.wild


@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("tail", ["lognormal 3 1", "lognormal 3 2", "pareto 1.5", "pareto 1", "zipf 2", "standard_t 3"])
def test_long_tails_are_left_alone(tail, rows):
    name, *shape = tail.split()
    rng = np.random.default_rng(0)
    columns = getattr(rng, name)(*map(float, shape), size=(300, rows)).astype(float)
    for noise_size in (0.5, 2):  # the target follows the logarithm, so it does not share the tail
        tables = ({"x": x, "y": np.arcsinh(x) + rng.normal(0, noise_size, rows)} for x in columns)
        assert np.mean([any(wild_cells(table, "y")) for table in tables]) <= 0.025


@pytest.mark.parametrize(("cell", "count", "said"), [(11, 1, "Check row 0"), (9, 8, "as a gap"), (-9, 8, "as a gap")])
def test_a_bad_cell_does_not_turn_two_classes_into_a_quantity(cell, count, said):
    table = made().assign(y=lambda t: (t.y > 0).astype(int).mask(t.index < count, cell))
    choice = rc.choose_lambda(table, "y")
    assert choice.labels == (0, 1) and said in words(choice)
    assert_code_reproduces(choice, table)


def test_naming_some_gaps_leaves_the_markers_as_gaps():
    price = HOUSES.price.mask(HOUSES.index % 9 == 0, -200).astype(object)
    price[1:9] = ["POA", "sold", "let", "ask"] * 2
    with pytest.raises(ValueError, match="gaps=") as refusal:
        rc.choose_lambda(HOUSES.assign(price=price), "price")
    gaps = ast.literal_eval(re.search(r"gaps=(\[.*\])", str(refusal.value))[1])
    assert rc.choose_lambda(rc.read_table(HOUSES.assign(price=price), gaps=gaps), "price").test_score > 0.95


def test_few_test_rows_are_too_few_to_tell():
    for seed in range(12):
        said = words(rc.choose_lambda(noise("linear", 30, 1, seed).assign(y=lambda t: t.y + t.x0), "y"))
        assert "little or nothing" not in said and ("too few test rows to tell" in said or "is not exact" in said)
    assert "little or nothing" in words(rc.choose_lambda(noise("linear", 300, 3, 0), "y"))


@pytest.mark.parametrize(
    ("file", "target", "labels"),
    [("poa", "price", None), ("yes_y", "sold", ("No", "Yes")), ("ticks", "sold", ("blank", "x"))],
)
def test_awkward_targets_give_the_right_model(file, target, labels):
    choice = rc.choose_lambda(CASES / f"houses_{file}.csv", target)
    assert choice.labels == labels and choice.test_score > 0.85
    assert_code_reproduces(choice)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([f"2024-01-{i % 28 + 1:02}" for i in range(120)], "holds dates"),
        ([f"Name {i}" for i in range(120)], "names or free text"),
        ([f"{i} {'kg' if i % 2 else 'lb'}" for i in range(120)], "mixes numbers with words or units"),
        (["yes", "no"] * 59 + ["yse", "maybe"], r"a few other cells: 'yse', 'maybe'.*gaps=\['NA', 'yse', 'maybe'\]"),
        ([f"{30 + i % 45}/100" for i in range(120)], "Write those as plain numbers.$"),
        ([f"{20 + i // 4}:{i % 60:02}" for i in range(120)], "dates or times. Make a column of numbers"),
        (["yes", "no", "1", "0"] * 30, "list them all"),
        (["sold", None] * 60, "add positive='sold'"),
    ],
)
def test_a_target_that_cannot_be_used_gets_its_real_cause(values, message):
    with pytest.raises(ValueError, match=message):
        rc.choose_lambda(made().assign(y=values), "y")


def test_the_steps_that_the_refusals_offer_work():
    table, sold = made(), made().y > 0
    spelt = np.where(table.index % 2, sold.map({True: "yes", False: "no"}), sold.map({True: "1", False: "0"}))
    for y, positive in [(spelt, ["yes", 1]), (sold.map({True: "sold"}), "sold")]:
        choice = rc.choose_lambda(table.assign(y=y), "y", positive=positive)
        assert choice.plan.y_train.tolist() == sold[choice.plan.train.index].tolist()
        assert_code_reproduces(choice, table.assign(y=y))


def test_a_column_is_left_out_only_for_a_true_reason():
    table = HOUSES.assign(town="Market " + (HOUSES.index // 30).astype(str), shop_id=HOUSES.index % 4, part="12-345-67")
    choice = rc.choose_lambda(table.assign(paid_to_date=30_000 + 7 * table.area), "price")
    assert choice.left_out == {"part": "constant"} and "shop_id = 3" in choice.weights and choice.test_score > 0.97


def test_classes_that_lie_far_apart_are_no_leak():
    assert "is almost a copy" not in words(rc.choose_lambda(rc.datasets.PENGUINS, "species", positive="Gentoo"))


def test_a_target_may_be_named_by_a_number():
    assert rc.choose_lambda(HOUSES.rename(columns={"price": 2024}), 2024).test_score > 0.97


@pytest.mark.parametrize("slip", ["area", "price"])
@pytest.mark.parametrize(("rows", "spread"), [(40, 0.5), (200, 0.7)])
def test_two_extra_zeros_are_found_in_a_lopsided_column(rows, spread, slip):
    rng, found = np.random.default_rng(0), []
    for area in rng.lognormal(4.5, spread, (100, rows)).round():
        table = {"area": area, "price": 2000 * area * rng.lognormal(0, 0.2, rows)}
        table[slip][7] *= 100
        found.append([cell[:2] for cell in wild_cells(table, "price")] == [(slip, 7)])
    assert np.mean(found) > 0.75  # most of the others were so small that they stay near the range


def test_wild_cells_at_both_ends_do_not_hide_each_other():
    table = HOUSES.assign(area=[1e5, -1.1e5, *HOUSES.area[2:]])
    assert [cell.position for cell in rc.choose_lambda(table, "price").plan.wild] == [0, 1]

"""Numbers that are gaps, ids or codes, and amounts that look like labels."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv
from tests.support.findings import holds, refused

RANDOM = np.random.default_rng(0)
DEPTH, FLOW = RANDOM.normal(40, 8, 200).round(1), RANDOM.integers(0, 30, 200)
LEVEL = (5 * DEPTH - FLOW + RANDOM.normal(0, 0.5, 200)).round(2)


def with_marks(mark):
    return as_csv("depth,flow,level", np.where(np.arange(200) % 20 == 1, mark, DEPTH), FLOW, LEVEL)


def roles(cli, name):
    return {it["name"]: it["role"] for it in cli("inspect --json", name).json["columns"]}


@pytest.mark.parametrize("mark", [-999, -999.99, -9999, 9999, -32768, 9.96921e36])
def test_a_sentinel_is_a_gap(write, mark):
    result = tp.train(write(with_marks(mark)))
    assert holds(result.findings, "sentinels", columns=["depth"])
    assert result.equation["level"].coefficients["depth"] == pytest.approx(5, rel=0.05)
    emptied = tp.train(write(with_marks(np.nan), "emptied.csv"))
    assert (result.model.weights == emptied.model.weights).all()
    with pytest.warns(tp.InputWarning):
        marked, empty = result.model.predict([[mark, 3], [None, 3]])
    assert marked == empty


def test_the_user_overrules_the_sentinels(write):
    assert tp.read_table(write(with_marks(-999)), na="none").columns[0].missing == 0
    assert tp.read_table(write(with_marks(-1)), na=-1).columns[0].missing == 10
    assert tp.read_table(write(with_marks(-1))).columns[0].missing == 0


def test_a_number_among_its_neighbours_is_no_sentinel(write):
    balances = np.r_[np.arange(-3000, 3000, 61), [-999] * 5]
    assert not tp.read_table(write(as_csv("balance,y", balances, balances / 7))).has_gaps


def test_a_bare_unit_is_a_gap_and_another_unit_is_refused(write):
    def table(odd):
        rows = (f"{odd if at == 5 else f'{50 + at} kW'},{at}.5\n" for at in range(90))
        return write("power,price\n" + "".join(rows))

    (power, _) = tp.read_table(table("kW")).columns
    assert (power.unit, power.missing, power.extent) == ("kW", 1, (50, 139))
    with refused("mixed_units", line=7):
        tp.train(table("70 hp"))


def test_python_and_the_command_agree_on_labels_that_look_like_amounts(cli, write):
    rows = "".join(f"{at % 4 + 1} kg,{(at % 4) ** 2}.5\n" for at in range(40))
    cli("train --text bag --save m.json", write("bag,y\n" + rows))
    printed = [it["y"] for it in cli("predict m.json table.csv --json").json["predictions"]]
    with pytest.warns(tp.InputWarning):
        assert tp.load("m.json").predict(tp.read_table("table.csv")).ravel().tolist() == printed


def test_counters_and_accounts_are_ignored_unless_the_target_follows_them(cli, write):
    counter, account = np.arange(200), RANDOM.integers(4 * 10**9, 5 * 10**9, 200)
    name = write(as_csv("LFD,CUENTA,row.names,depth,y", counter, account, FLOW, DEPTH, LEVEL))
    assert [*roles(cli, name).values()] == ["ignored"] * 3 + ["input", "target"]
    name = write(as_csv("LFD,depth,y", counter, DEPTH, LEVEL + counter))
    assert roles(cli, name)["LFD"] == "input"
    name = write(as_csv("angle,depth,y", counter, DEPTH, np.cos(counter / 32) + DEPTH / 80))
    assert roles(cli, name)["angle"] == "input"


def test_lines_of_code_are_an_amount(write):
    assert not tp.read_table(write(as_csv("lines_of_code,y", FLOW, LEVEL))).columns[0].is_category


def test_a_lone_sentinel_among_repeated_ones_is_a_gap(write):
    assert tp.read_table(write(with_marks(-999) + "-9999,1,1\n")).columns[0].missing == 11


@pytest.mark.parametrize("name, width", [("ZIP code", 4), ("area", 5)])
def test_postcodes_are_labels(write, name, width):
    codes = [f"{(1100, 2300, 4700, 9000)[at % 4]:0{width}}" for at in range(200)]
    price = DEPTH + np.array([50, -20, 70, 0] * 50)
    result = tp.train(write(as_csv(f"{name},depth,price", codes, DEPTH, price)))
    assert result.validation.rmse["price"] < 0.1


def test_parquets_integer_categories_are_labels():
    shop = pd.Categorical(np.array([10, 20, 30, 40] * 50))
    pd.DataFrame({"shop": shop, "y": np.array([5.5, -2, 7, 0] * 50)}).to_parquet("t.parquet")
    assert tp.train("t.parquet").validation.rmse["y"] < 0.01


def test_the_one_table_in_a_zip_is_found_among_other_files(write):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name in ("run.sh", "train.log", "notes.txt", "plot.R"):
            archive.writestr(name, "1 2\n3 4\n")
        archive.writestr("data/t.csv", "a,b\n1,2\n")
    table = tp.read_table(write(packed.getvalue(), "t.zip"))
    assert table.names == ["a", "b"] and holds(table.notes, "member_chosen", others=["notes.txt"])


@pytest.mark.parametrize(
    "command", ["inspect", "train", "sweep", "study", "compare --vary seed=1:2"]
)
def test_the_target_is_named_first_and_a_likelier_one_is_suggested(cli, write, command):
    ran = cli(command, write(as_csv("price,depth,flow", LEVEL, DEPTH, FLOW)))
    assert "→ flow" in ran.out.splitlines()[0]
    assert "--target price" in ran.out + ran.err


def test_a_suggestion_can_be_followed_without_a_header(cli, write):
    text = as_csv("", ["a", "b"] * 100, DEPTH, FLOW, LEVEL)
    assert "--target x1" in cli("train", write(text)).err
    assert not cli("train table.csv --target x1").says("likelier_target")
    assert cli("train table.csv --target x1 --json").json["accuracy"] is not None

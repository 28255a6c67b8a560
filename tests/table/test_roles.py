"""Which columns are inputs, targets and classes."""

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import as_csv
from tests.support.findings import holds
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.table.role_choice import carry_over, choose_roles

PEOPLE = """\
id,when,name,city,count,age,pay
7,2020-01-03,Ann,Rome,1,30,10
8,2020-01-04,Bob,Oslo,2,41,14
9,2020-01-05,Cy,Rome,3,25,9
12,2020-01-06,Di,Oslo,4,58,21
"""


def letters(roles):
    letter = {"input": "x", "target": "y", "ignored": "-", "group": "g", "time": "t"}
    return "".join(letter[role] for role in roles.of_column)


@pytest.mark.parametrize(
    "choice, expected",
    [
        ({}, "-t-xxxy"),
        ({"neurons": 2}, "-t-xxyy"),
        ({"target": ("CITY",)}, "-t-yxxx"),
        ({"target": ("6",), "ignore": (5,)}, "-t-x-yx"),
        ({"input": ("id", "age")}, "xt---xy"),
        ({"ignore": ("pay",)}, "-t-xxy-"),
        ({"time": "none"}, "-x-xxxy"),
        ({"group": "city", "ignore": "when"}, "---gxxy"),
    ],
)
def test_roles(write, choice, expected):
    assert letters(choose_roles(tp.read_table(write(PEOPLE)), ColumnChoice(**choice))) == expected


def test_each_column_ignored_by_default_gets_a_note(write):
    found = tp.train(tp.read_table(write(PEOPLE))).findings
    notes = [note for note in found if note.kind == "ignored_column"]
    ignored = {
        note.facts["column"]: note.facts["why"].kind
        for note in notes
        if note.kind == "ignored_column"
    }
    assert ignored == {"id": "is_row_names", "name": "is_free_text"}


def test_roles_follow_their_columns_through_an_edit(write):
    before = tp.read_table(write("a,b,c\n1,2,3\n4,5,7\n"))
    roles = choose_roles(before, ColumnChoice(target=("a",), ignore=("b",)))
    after = tp.read_table(write("c,new,a,b\n1,2,3,4\n4,5,7,9\n"))
    assert letters(carry_over(roles, before.names, after)) == "x-y-"


@pytest.mark.parametrize(
    "targets, options, neurons, activation",
    [
        ([2, 4, 4, 2], {}, 1, "tanh"),
        (["R", "M", "M", "R"], {}, 1, "tanh"),
        (["a", "b", "c", "a"], {}, 3, "tanh"),
        ([1, 2, 3, 1], {}, 1, "linear"),
        ([1, 2, 3, 1], {"classes": True}, 3, "tanh"),
        ([2, 4, 4, 2], {"classes": False}, 1, "linear"),
    ],
)
def test_which_targets_are_classes(targets, options, neurons, activation):
    model = tp.train([[0], [1], [2], [3]], targets, epochs=1, **options).model
    assert (len(model.weights), model.activation.name) == (neurons, activation)


RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(120, 2)).round(3)
KINDS = np.repeat([1, 2, 3], 40)


@pytest.mark.parametrize(
    "name, values, are_classes",
    [
        ("y", KINDS, True),
        ("y", np.arange(120) % 10, True),
        ("y", np.arange(120) % 26, True),
        ("class", 10 * KINDS, True),
        ("rating", KINDS, False),
        ("y", np.repeat([3, 4, 5, 6, 7, 8], [2, 8, 50, 40, 16, 4]), False),
        ("y", np.repeat([0, 1, 2, 3, 4, 5], [50, 35, 20, 9, 4, 2]), False),
        ("y", 2 * np.arange(120), False),
    ],
)
def test_whole_numbers_are_codes_or_amounts(write, name, values, are_classes):
    model = tp.train(write(as_csv(f"a,b,{name}", X, values)), epochs=1).model
    assert bool(model.labels) == are_classes


def test_the_choice_is_stated_with_its_switch(cli, write):
    write(as_csv("a,b,y", X, KINDS))
    assert "--no-classes" in cli("train table.csv").err
    write(as_csv("a,b,y", X, KINDS + 4))
    assert "--classes" in cli("train table.csv").err


@pytest.mark.parametrize(
    "name, values, role",
    [
        *(
            (name, np.arange(120) + 1, "-")
            for name in ("CustomerID", "user_id", "Row No", "orderid")
        ),
        ("account id", RANDOM.permutation(9_999)[:120], "-"),
        ("Surname", [f"name{n % 70}" for n in range(120)], "g"),
        ("Ticket", [f"PC {n}" if n % 4 == 0 else str(7_000 + n) for n in range(120)], "-"),
        ("day", np.arange(120), "x"),
        ("humid", RANDOM.integers(20, 90, 120), "x"),
        ("shop_id", KINDS, "x"),
    ],
)
def test_ids_and_names_are_no_inputs(write, name, values, role):
    table = tp.read_table(write(as_csv(f"a,{name},y", X[:, 0], values, X[:, 1])))
    assert letters(choose_roles(table, ColumnChoice())) == f"x{role}y"


@pytest.mark.parametrize("target, expected", [(KINDS, "-xxy"), (X.sum(axis=1), "xxxy")])
def test_an_unnamed_counter_stays_only_in_a_table_of_numbers(write, target, expected):
    table = tp.read_table(write(as_csv("", np.arange(1, 121), X, target)))
    assert letters(choose_roles(table, ColumnChoice())) == expected


def test_one_hot_last_columns_are_one_class(write):
    table = write(as_csv("a,b,is_cat,is_dog,is_owl", X + 9 * KINDS[:, None], np.eye(3)[KINDS - 1]))
    result = tp.train(table)
    assert holds(result.findings, "one_hot")
    assert result.model.predict([[18, 18]]).tolist() == [["dog"]]
    assert result.model.test(tp.read_table(table)).accuracy == 1
    assert tp.train(table, speed=0.1).model.predict([[27, 27]]).tolist() == [[0, 0, 1]]


def test_a_table_with_one_row_a_letter_learns_the_letters(write):
    pixels, names = RANDOM.integers(0, 2, (8, 15)), [*"ABCDEFGH"]
    header = ",".join([*(f"p{n}" for n in range(15)), "letter"])
    assert (
        tp.train(write(as_csv(header, pixels, names))).model.predict(pixels)[:, 0].tolist() == names
    )

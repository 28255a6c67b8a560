"""Which columns are inputs, targets and classes."""

import pytest

import tui_perceptron as tp
from tui_perceptron.options.column_choice import ColumnChoice
from tui_perceptron.table.roles import carry_over, choose_roles

PEOPLE = """\
id,when,name,city,count,age,pay
7,2020-01-03,Ann,Rome,1,30,10
8,2020-01-04,Bob,Oslo,2,41,14
9,2020-01-05,Cy,Rome,3,25,9
12,2020-01-06,Di,Oslo,4,58,21
"""


def letters(roles):
    return "".join({"input": "x", "target": "y", "ignored": "-"}[role] for role in roles.of_column)


@pytest.mark.parametrize(
    "choice, expected",
    [
        ({}, "---xxxy"),
        ({"neurons": 2}, "---xxyy"),
        ({"target": ("CITY",)}, "---yxxx"),
        ({"target": ("6",), "ignore": (5,)}, "---x-yx"),
        ({"input": ("id", "age")}, "x----xy"),
        ({"ignore": ("pay",)}, "---xxy-"),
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
    assert ignored == {"id": "is_row_names", "when": "is_dates", "name": "is_free_text"}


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

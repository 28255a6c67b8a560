import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.data import FOR_ANY_TARGET
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.preprocessing import prepare
from tui_perceptron.learning.training import train_to_end
from tui_perceptron.options.reading import Reading
from tui_perceptron.options.settings import Settings
from tui_perceptron.reader.formats import open_table
from tui_perceptron.report.command_line import command_line
from tui_perceptron.table.roles import Roles
from tui_perceptron.table.split import split_rows

AWKWARD = "junk\nid;it's;--x;3;y $HOME\n" + "".join(
    f"{row};{row % 2};{row % 3},5;{'ab'[row % 5 > 1]};{row * row % 7}\n" for row in range(20)
)
ROLES = st.lists(st.sampled_from(["input", "target", "ignored"]), min_size=5, max_size=5).filter(
    lambda roles: {"input", "target"} <= set(roles)
)
SETTINGS = st.fixed_dictionaries(
    {"epochs": st.integers(1, 5)},
    optional={
        "activation": st.sampled_from(FOR_ANY_TARGET),
        "b0": st.floats(-1, 1),
        "limits": st.just((-2, -0.5)),
        "speed": st.floats(1e-6, 0.01),
        "linear_speed": st.booleans(),
        "rows": st.integers(12, 16),
        "exact": st.just(False),
        "init": st.just("ramp"),
        "decay": st.floats(0, 1),
        "missing": st.just("drop"),
        "seed": st.integers(0, 9),
    },
)


@pytest.mark.parametrize("source", ["article", "-my table.csv"])
@given(ROLES, st.sets(st.integers(0, 4)), SETTINGS)
def test_the_command_shown_repeats_the_run_exactly(cli, write, source, of_column, classes, given):
    write(AWKWARD, "-my table.csv")
    opened = open_table(source, Reading() if source == "article" else Reading(skip=1), Stop())
    classes |= {index for index, column in enumerate(opened.table.columns) if column.is_text}
    roles = Roles(tuple(of_column), frozenset(n for n in classes if of_column[n] == "target"))
    settings = Settings(**given)
    model = train_to_end(
        prepare(opened.table, roles, split_rows(opened.table, roles, settings), settings, Stop()),
        settings,
        Stop(),
    ).model
    _, *words = shlex.split(command_line("train", opened, roles, settings))
    ran = cli("", *words, "--json")
    assert ran.status == 0, ran.err
    assert ran.json["weights"] == model.weights.tolist()

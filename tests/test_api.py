"""Python reads what a file would give, takes the flags as keywords, and refuses clearly."""

import pickle
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pytest
import scipy.sparse

import tui_perceptron as tp
from tests.support.data import cells
from tests.support.findings import WORDED, holds, kinds_of
from tui_perceptron.base.findings import Finding
from tui_perceptron.report.wording import FOR_PYTHON

FRAME = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 0, 5, 2]})
Y = 10 * FRAME.a + FRAME.b


@pytest.mark.parametrize(
    "names", [["a", "b"], ["read", "write"], [2019, 2020], [0, 1], [1, 2], [0.5, 1.5]]
)
def test_columns_and_a_series_are_matched_by_their_labels(names):
    frame = FRAME.set_axis(names, axis=1)
    model, swapped = tp.train(frame, Y).model, frame[names[::-1]]
    assert model.predict(swapped)[:, 0] == pytest.approx(Y.tolist())
    assert model.predict(swapped.iloc[3])[0, 0] == pytest.approx(42)
    assert model.predict(pd.Series([4, 2]))[0, 0] == pytest.approx(42)


def test_columns_picked_from_a_numbered_frame_are_found_in_it_again():
    whole = pd.DataFrame(np.column_stack([Y, FRAME]))
    model = tp.train(whole[[1, 2]], whole[0]).model
    assert model.predict(whole)[:, 0] == pytest.approx(Y.tolist())


@pytest.mark.parametrize(
    "data",
    [
        {"b": 2, "a": 4},
        {"b": [2], "a": [4]},
        [{"b": 2, "a": 4}],
        np.array([(2, 4)], dtype=[("b", int), ("a", int)]),
        scipy.sparse.csr_array([[4, 2]]),
        np.array([4, 2]),
        [pd.Series({"b": 2, "a": 4})],
        next(FRAME[["b", "a"]][3:].itertuples()),
        pyarrow.table({"b": [2], "a": [4]}),
        ("4", "2,0"),
    ],
)
def test_other_containers(data):
    assert tp.train(FRAME, Y).model.predict(data).tolist() == [[pytest.approx(42)]]


def test_a_series_for_one_input_is_a_column_unless_it_is_a_row():
    model = tp.train(FRAME[["a"]], 2 * FRAME.a.rename("y")).model
    assert model.predict(FRAME.a)[:, 0] == pytest.approx([2, 4, 6, 8])
    assert model.predict(FRAME.iloc[1])[:, 0] == pytest.approx([4])


def test_a_frame_is_read_as_its_file_is(write):
    frame = pd.DataFrame(
        {
            "id": range(6),
            "when": pd.to_datetime(["2020-01-01", None, *["2020-01-02", "2020-01-03"] * 2]),
            "price": ["$1", "$2", "?", "$4", "$6", "$5"],
            "kind": pd.Categorical(["Yes", "YES", None, "no", "?", "no"]),
            "count": pd.array([1, None, 3, 4, 1, 7], dtype="Int64"),
            "y": [1.5, 2, "NA", 4, 5, 9],
        }
    )
    direct, filed = tp.train(frame), tp.train(write(frame.to_csv(index=False)))
    assert direct.dataset.roles == filed.dataset.roles
    assert (direct.model.weights == filed.model.weights).all()
    assert cells(direct.dataset.table)["kind"] == ["Yes", "Yes", None, "no", None, "no"]


@pytest.mark.parametrize("values", [[2, 4, -999, 8], ["p", "q", -999, "p"]])
def test_masked_cells_are_missing(values):
    masked = np.ma.masked_array(values, mask=[0, 0, 1, 0])
    assert tp.train(FRAME, masked).dataset.split.left_out.tolist() == [2]
    assert tp.train(list(masked[:, None]), Y).dataset.split.left_out.tolist() == [2]


@pytest.mark.parametrize("wrap", [pd.Series, pd.Categorical])
def test_categoricals_are_labels_even_if_they_are_numbers(wrap):
    codes = wrap(pd.Categorical([10, 30, 20] * 3))
    as_input = tp.train(codes, [1, 2, 9] * 3).model
    assert as_input.predict([20, 30])[:, 0] == pytest.approx([9, 2])
    assert tp.train([0, 1, 2] * 3, codes).model.predict([0, 1, 2])[:, 0].tolist() == [10, 30, 20]


@pytest.mark.parametrize(
    "flags, keywords",
    [
        ("article", {}),
        ("linnerud", {}),
        ("article --holdout 20%", {"holdout": "20%"}),
        ("and --init w.txt --epochs 2", {"init": "w.txt", "epochs": "2"}),
        ("and --init w.txt --epochs 2", {"init": Path("w.txt"), "epochs": 2}),
        ("and --no-classes --no-exact", {"no_classes": True, "no_exact": True}),
        ("table.csv --text ab --target 1", {"text": "ab", "target": 1}),
        ("table.csv --no-header --skip 1", {"no_header": True, "skip": "1"}),
    ],
)
def test_keywords_and_examples_give_what_the_command_gives(cli, write, flags, keywords):
    write("0.5 1 2\n", "w.txt")
    write("y,ab\n1,1\n5,2\n2,3\n1,1\n")
    expected = cli(f"train {flags} --json").json["weights"]
    assert tp.train(flags.split()[0], **keywords).model.weights.tolist() == expected


@pytest.mark.parametrize("speeds", ["0.1:0.3:0.1", "0.1,0.2,0.3", np.array([0.1, 0.2, 0.3])])
def test_speeds_in_any_form(speeds):
    assert [point.speed for point in tp.sweep("and", speeds=speeds).points] == [0.1, 0.2, 0.3]


MISUSED = {
    "not both": lambda: tp.train(FRAME, Y, target="a"),
    "Is it speed": lambda: tp.train(FRAME, sped=1),
    "no keyword speed": lambda: tp.read_table("iris", speed=1),
    "give it to read_table": lambda: tp.train(FRAME, sheet=1),
    "A path is needed": lambda: tp.load(None),
    "A model is needed": lambda: tp.save(tp.train(FRAME), "m.json"),
}
REFUSED_WITH = {
    "unequal_rows": lambda: tp.train([[1, 2], [3]], [1, 2]),
    "unequal_columns": lambda: tp.train(FRAME, [1, 2]),
    "reordered_rows": lambda: tp.train(FRAME, Y[::-1]),
    "reordered_rows by column": lambda: tp.train({"a": FRAME.a, "y": Y[::-1]}),
    "path_for_cells": lambda: tp.train(FRAME, "b"),
    "stray_word": lambda: tp.train([1, "tree", 3], [1, 2, 3]),
    "infinity": lambda: tp.train([10**400, 2, 3], [1, 2, 3]),
    "complex_numbers": lambda: tp.train([1j, 2, 3], [1, 2, 3]),
    "not_rows": lambda: tp.train(None),
    "bad_value neurons": lambda: tp.train(FRAME, neurons=1.5),
    "bad_value target": lambda: tp.train(FRAME, target=[None]),
    "bad_value header": lambda: tp.read_table("iris", header="never"),
    "bad_value skip": lambda: tp.read_table("iris", skip=0.5),
    "bad_value separator": lambda: tp.read_table("iris", separator=12),
    "bad_value speeds": lambda: tp.sweep(FRAME, speeds=[None]),
    "bad_value init": lambda: tp.train(FRAME, init={"a": 1}),
    "no_model": lambda: tp.train(FRAME, Y, speed=99).model.predict(FRAME),
    "missing_inputs": lambda: tp.train(FRAME, Y).model.predict(FRAME[["a"]]),
}


@pytest.mark.parametrize("message", MISUSED)
def test_a_misused_function_says_how_to_use_it(message):
    with pytest.raises(tp.InputError, match=message):
        MISUSED[message]()


@pytest.mark.parametrize("case", REFUSED_WITH)
def test_bad_input_is_an_input_error_in_pythons_own_words(case):
    with pytest.raises(tp.InputError) as caught:
        REFUSED_WITH[case]()
    (kind, *more), error = case.split(), pickle.loads(pickle.dumps(caught.value))
    assert holds(error.finding, kind, **{"option": more[0]} if kind == "bad_value" else {})
    assert str(error) == FOR_PYTHON.words(error.finding)


def test_results_have_their_notes_as_text_and_a_model_that_answers():
    frame = FRAME.assign(same=1)
    seen = []
    result = tp.train(frame, np.add(Y, 0.5), folds=0, on_progress=seen.append)
    sweep = tp.sweep(frame, np.add(Y, 0.5), epsilon=0.1, epochs=9, on_progress=seen.append)
    note = FOR_PYTHON.words(Finding("constant_inputs", columns=["same"], scaled=True))
    assert [*result.notes] == [*sweep.notes] == seen[0].notes == [*seen[-1].notes] == [note]
    tp.save(pickle.loads(pickle.dumps(result.model)), "m.json")
    assert type(result.model) is type(tp.load("m.json")) is tp.Model


def test_predict_warns_of_what_the_command_notes():
    model = tp.train(FRAME, Y).model
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.predict(FRAME)
        assert not caught
        model.predict([[9, 1], [None, 1]])
    assert {(each.category, each.filename) for each in caught} == {(tp.InputWarning, __file__)}
    assert [str(each.message) for each in caught] == [words for _, words in WORDED]
    assert kinds_of(finding for finding, _ in WORDED) == ["filled", "outside_range"]

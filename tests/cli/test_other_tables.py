"""A model meets a table that was saved differently from the one that trained it."""

import pytest


@pytest.fixture
def predict(cli, write):
    def trained_then_asked(training, asked, flags=""):
        assert cli(f"train {write(training)} --exact --save model.json {flags}").status == 0
        return cli("predict model.json --json", write(asked, "asked.csv"))

    return trained_then_asked


def answers(ran):
    return [round(row["y"], 6) for row in ran.json["predictions"]]


@pytest.mark.parametrize(
    "trained, asked",
    [
        (("False", "True"), ("FALSCH", "WAHR")),
        (("False", "True"), ("0", "1")),
        (("0", "1"), ("0.0", "1.0")),
        (("low", "high"), ("low.", "high.")),
        (("01", "02"), ("1", "2")),
    ],
)
def test_labels_match_after_a_spreadsheet_has_respelled_them(predict, trained, asked):
    rows = "".join(f"{x},{trained[x % 2]},{x + 10 * (x % 2)}\n" for x in range(6))
    ran = predict(f"x,f,y\n{rows}", f"x,f\n1,{asked[0]}\n1,{asked[1]}\n", "--text f")
    assert answers(ran) == [1, 11]


@pytest.mark.parametrize("cell, other", [("{} kg", "{} lb"), ("${}", "{} €")])
def test_another_unit_is_refused_and_none_is_taken_for_the_same(predict, cell, other):
    training = "w,y\n" + "".join(f"{cell.format(w)},{2 * w}\n" for w in range(1, 5))
    assert answers(predict(training, f"w\n{cell.format(2)}\n")) == [4]
    assert answers(predict(training, "w\n2\n")) == [4]
    refused = predict(training, f"w\n{other.format(2)}\n")
    assert (refused.status, "but the model was trained on" in refused.err) == (2, True)


def test_a_blank_row_that_gets_no_answer_is_named(predict):
    ran = predict("a,b,y\n1,5,11\n2,3,8\n3,9,21\n4,1,6\n", "a,b\n1,5\n,\n2,3\n,\n")
    assert answers(ran) == [11, 8]
    assert ran.json["notes"] == ["Blank, and so without an answer: line 3."]

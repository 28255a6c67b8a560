"""A model meets a table that was saved differently from the one that trained it."""

import pytest


@pytest.fixture
def predict(cli, write):
    def trained_then_asked(training, asked, flags=""):
        assert cli(f"train {write(training)} --exact --save model.json {flags}").status == 0
        return cli("predict model.json --json", write(asked, "asked.csv"))

    return trained_then_asked


def answers(ran):
    return [row["y"] and round(row["y"], 6) for row in ran.json["predictions"]]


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
    assert refused.refuses("other_unit", column="w")


PLANE = "a,b,y\n1,5,11\n2,3,8\n3,9,21\n4,1,6\n"


@pytest.mark.parametrize(
    "asked, expected",
    [
        ("a,b\n1,5\n,\n2,3\n,\n,\n", [11, None, 8]),
        ("a;b\n;\n1;5\n ; \n2;3\n", [None, 11, None, 8]),
        ("1,5\n,\n2,3\n", [11, None, 8]),
        ("k,a,b\nN,1,5\nN Total,1,5\nS,2,3\nS Total,2,3\nTotal,3,8\n", [11, None, 8]),
    ],
)
def test_answers_stay_beside_their_rows(predict, asked, expected):
    assert answers(predict(PLANE, asked)) == expected


def test_an_empty_cell_of_a_lone_column_keeps_its_place(predict):
    assert answers(predict("x,y\n1,2\n2,4\n3,6\n", "x\n1\n\n3\n\n")) == [2, None, 6]


def test_a_blank_line_is_no_row_and_is_named(predict):
    ran = predict(PLANE, "a,b\n1,5\n\n2,3\n")
    assert answers(ran) == [11, 8]
    assert ran.says("blank_lines", lines=[3])


@pytest.mark.parametrize(
    "training, asked",
    [
        (PLANE, "101,1,5\n102,2,3\n"),
        (PLANE, "1,3,6\n2,1,7\n3,4,8\n"),
        (PLANE, "77,1,5\n"),
        (PLANE.partition("\n")[2], "id,p,q\n1,3,6\n2,1,7\n"),
        ("id,a,b,y\n1,1,5,11\n2,2,3,8\n3,3,9,21\n4,4,1,6\n", "1,5,11\n2,3,8\n"),
    ],
)
def test_shifted_columns_without_names_get_no_answers(predict, training, asked):
    ran = predict(training, asked)
    assert ran.refuses("shifted_columns")


@pytest.mark.parametrize(
    "asked, expected",
    [
        ("1,5,11\n2,3,8\n3,9,21\n", [11, 8, 21]),
        ("5,0.5,6\n6,0.5,7\n7,0.5,8\n", [6, 7, 8]),
        ("1,5,?\n2,3,?\n3,9,?\n", [11, 8, 21]),
        ("1,5,0\n2,3,0\n3,9,0\n", [11, 8, 21]),
    ],
)
def test_a_first_input_that_counts_up_is_no_id(predict, asked, expected):
    assert answers(predict(PLANE, asked)) == expected


def test_one_column_never_serves_two_inputs(predict):
    ran = predict(PLANE.replace("b", "A"), "a,c\n1,5\n")
    assert ran.refuses("missing_inputs", inputs=["A"])


def test_made_up_names_are_matched_too(predict):
    ran = predict(PLANE.partition("\n")[2], "x2,x1\n5,1\n")
    assert ran.json["predictions"] == [{"y1": pytest.approx(11)}]


def test_codes_keep_their_case_and_respellings_are_reported(predict):
    training = "g,y\nAA,3\nAa,2\naa,1\nWild,7\n" + "AA,3\nAa,2\naa,1\nWild,7\n"
    ran = predict(training, "g\naa\nAA\nWILD\naA\n")
    assert answers(ran) == [1, 3, 7, 3.25]
    assert ran.says("unseen_labels", labels=["aA"])
    assert ran.says("respelled_labels", spellings=("WILD", "Wild"))


def test_a_label_that_the_model_knows_is_no_summary(predict):
    training = "k,x,y\n" + "".join(
        f"{k},{x},{x}\n" for x in (1, 3, 7) for k in ("average", "p", "q")
    )
    assert answers(predict(training, "k,x\np,1\nq,3\naverage,2\n")) == [1, 3, 2]


def test_classes_that_are_numbers_are_known_with_a_letter_after_them(cli, write):
    cli("train --save m.json", write("x,y\n0,2\n1,2\n8,3\n9,3\n"))
    assert cli("test m.json --json", write("x,y\n2,2D\n7,3D\n")).json["accuracy"] == 1


def test_a_unit_that_the_model_knows_is_no_code(predict):
    assert answers(predict("u,y\n3.3V,6.6\n5V,10\n12V,24\n", "u\n5V\n")) == [10]


@pytest.mark.parametrize(
    "asked, blamed",
    [
        ("a,b\n1,5\nlost,3\ngone,1\n", ("words_for_numbers", 3)),
        ("a,b\n1,5\n2,3\nlost,1\n", ("stray_word", 4)),
    ],
)
def test_a_refusal_blames_the_bad_cell_and_names_no_flag_that_predict_lacks(predict, asked, blamed):
    ran = predict(PLANE, asked)
    assert ran.refuses(blamed[0], line=blamed[1], column="a", cell="lost")
    assert "--" not in ran.err

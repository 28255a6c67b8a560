"""Expressions are arithmetic and nothing else."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_perceptron as tp
from tests.support.findings import refused
from tui_perceptron.options.expression import (
    UNARY_FUNCTIONS,
    Call,
    ColumnName,
    Equals,
    parse,
    read_expressions,
    unparse,
)
from tui_perceptron.table.derived import evaluate

PIECES = [*"ab1.e+-*/^(),'\"= ;[]:#\\\n", "log(", "max(", "__import__(", "lambda", "==", "**", "if"]
NAMES = st.text(min_size=1, max_size=6)
TREES = st.recursive(
    st.builds(ColumnName, NAMES) | st.builds(Equals, NAMES, NAMES | st.floats(-9, 9)),
    lambda parts: (
        st.builds(Call, st.sampled_from([*UNARY_FUNCTIONS, "neg"]), st.tuples(parts))
        | st.builds(
            Call, st.sampled_from([*"+-*/^", "min"]), st.tuples(parts | st.floats(-9, 9), parts)
        )
    ),
    max_leaves=6,
)


def value_of(text, **columns):
    return evaluate(parse(text), lambda part: np.array([columns[part.column]], float))[0]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("a*b", 6),
        ("2*a^2+b", 11),
        ("-a^2", -4),
        ("a^b^2", 512),
        ("a**-1 - b/a/4", 0.125),
        ("LOG(a) + sqrt(abs(-b))", math.log(2) + math.sqrt(3)),
        ("max(0, a - 1.5, b - 007) * min(a, b)", 1),
        ("sin(a)^2 + cos(a)^2 + exp(0*b)", 2),
        ('class + Sepal.Length + \'a b\' + "it""s" + цена', 15),
    ],
)
def test_it_means_what_it_does_on_paper(text, expected):
    odd = {"class": 1, "Sepal.Length": 2, "a b": 3, 'it"s': 4, "цена": 5}
    assert value_of(text, a=2, b=3, **odd) == pytest.approx(expected)


@pytest.mark.parametrize(
    "text",
    ["log(a)", "1/a", "sqrt(a-1)", "(a-1)^0.5", "max(0, log(a))", "1/exp(a+999)", "log(a)^0"],
)
def test_any_part_without_a_value_leaves_a_gap(text):
    assert math.isnan(value_of(text, a=0))


@pytest.mark.parametrize(
    "text", ["a[0]", "a if a else b", "a < b", "a b", "a, b", "a # b", "log(a, b)", "1e999*a", "'a"]
)
def test_other_python_is_refused(text):
    with refused("not_arithmetic", expression=text):
        parse(text)


def test_calls_constants_and_sizes_are_refused():
    with refused("no_function", name="__import__"):
        parse("__import__('os').mkdir('made')")
    with refused("constant_expression"):
        parse("2*3")
    for text in ("-" * 200 + "a", "(" * 10**6, "a" * 3000):
        with refused("long_expression"):
            parse(text)
    with refused("many_expressions"):
        read_expressions([f"a^{power}" for power in range(501)])


def test_a_list_is_split_outside_quotes_and_holds_each_once():
    assert read_expressions(["a*b; 'x;y'^2 ;", "a * b"]) == ("a * b", "'x;y'^2")


@settings(max_examples=500)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_arithmetic_or_a_clear_refusal(text):
    try:
        tree = parse(text)
    except tp.InputError as error:
        assert error.finding.kind in ("not_arithmetic", "no_function", "constant_expression")
    else:
        assert parse(unparse(tree)) == tree
        assert not np.isinf(evaluate(tree, lambda _: np.array([-1.0, 0.0, 2.0]))).any()


@given(TREES)
def test_what_is_written_reads_back(tree):
    assert parse(unparse(tree)) == tree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tui_perceptron as tp
from tui_perceptron.experiments.sweep import SweepPoint, best_point
from tui_perceptron.model.matched import match_table
from tui_perceptron.plots.axes import downsample, fit_scale
from tui_perceptron.plots.decision import decision_figure
from tui_perceptron.plots.figure import Axis, Figure, Guide, Series
from tui_perceptron.plots.glyphs import Look, detect_glyphs
from tui_perceptron.plots.learning import speed_figure
from tui_perceptron.plots.terminal_renderer import draw


@given(
    st.lists(st.tuples(st.floats(), st.floats()), max_size=12),
    st.floats(),
    st.tuples(st.booleans(), st.booleans()),
    st.tuples(st.integers(1, 90), st.integers(1, 20)),
)
def test_any_numbers_are_drawn_within_any_size(points, level, logs, size):
    x, y = np.array(points).reshape(-1, 2).T
    figure = Figure(
        Axis("体重 [/b]\x1b", log=logs[0]),
        Axis("y", log=logs[1], guides=(Guide("level", level, "solid", "green"),)),
        (Series("line", x, y, "fine", "cyan", "line"),),
    )
    lines = draw(figure, *size, Look("ascii"))
    assert len(lines) <= size[1]
    assert all(line.cell_len <= size[0] for line in lines)
    assert all(line.plain.isascii() and line.plain.isprintable() for line in lines)


def test_thinning_keeps_the_extremes():
    y = np.zeros(100_000)
    y[[777, 55_555]] = 9, -4
    x, kept = downsample(np.arange(len(y)), y, 100)
    assert len(kept) <= 100
    assert {0, 777, 55_555, 99_999} <= set(x)


@pytest.mark.parametrize(
    "axis, ends, labels",
    [
        (Axis(""), [0.13, 0.97], ["0.2", "0.4", "0.6", "0.8"]),
        (Axis("", whole=True), [1, 3], ["1", "2", "3"]),
        (Axis("", log=True), [-0.1, 3.2], ["1", "10", "100", "1000"]),
    ],
)
def test_ticks_are_round(axis, ends, labels):
    assert fit_scale(axis, [np.array(ends)], 5).labels == labels


def test_a_run_that_failed_has_its_own_shape_and_never_looks_fast():
    points = [
        SweepPoint(0.1, "epoch-limit", 20, 0.5),
        SweepPoint(0.3, "reached", 20, 0.1),
        SweepPoint(0.5, "reached", 4, 0.1),
        SweepPoint(0.9, "diverged", 1, None),
    ]
    lines = [
        line.plain
        for line in draw(speed_figure(points, best_point(points), 0.7), 70, 14, Look("plain"))
    ]
    height = {mark: next(y for y, line in enumerate(lines[1:]) if mark in line) for mark in "x^●◆"}
    assert height["x"] == height["^"] < height["●"] < height["◆"]
    assert "best 0.5" in lines[0]
    assert "safe to 0.7" in lines[0]


def test_the_decision_line_is_where_the_answer_changes():
    table = tp.read_table("and")
    model = tp.train(table).model
    line = decision_figure(match_table(model, table), np.arange(4), (0, 1), 0).series[0]
    on_it = np.column_stack([line.x, line.y])
    assert (model.predict(on_it + 1e-6) == 1).all()
    assert (model.predict(on_it - 1e-6) == 0).all()


@pytest.mark.parametrize(
    "environment, glyphs",
    [
        ({}, "braille"),
        ({"LANG": ""}, "braille"),
        ({"TERM": "linux"}, "plain"),
        ({"TERM": "vt100"}, "ascii"),
        ({"LANG": "C"}, "ascii"),
        ({"LC_ALL": "ru_RU.KOI8-R"}, "ascii"),
    ],
)
def test_glyphs_follow_the_terminal(monkeypatch, environment, glyphs):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert detect_glyphs(False) == glyphs

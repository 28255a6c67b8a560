"""The picture of the decision never contradicts the model."""

import numpy as np
import pytest

import tui_perceptron as tp
from tui_perceptron.model.matched import match_table
from tui_perceptron.plots.data import histogram
from tui_perceptron.plots.decision import decision_figure
from tui_perceptron.plots.figure import Axis, Figure, Series, series_style
from tui_perceptron.plots.glyphs import Look
from tui_perceptron.plots.layer import weight_bars
from tui_perceptron.plots.terminal_renderer import draw
from tui_perceptron.table.table import Column

COLOUR, NO_COLOUR = Look("braille", coloured=True), Look("braille")


def blobs(inputs, classes, rows=240, **options):
    rng = np.random.default_rng(inputs + classes)
    y_true = np.arange(rows) % classes
    x = 0.5 * rng.normal(size=(classes, inputs))[y_true] + rng.normal(size=(rows, inputs))
    labels = np.array([*"abcdefg"])[y_true]
    result = tp.train(x, labels, folds=0, **options)
    figure = decision_figure(
        match_table(result.model, result.dataset.table), np.arange(rows), None, 0
    )
    return figure, int((result.model.predict(x)[:, 0] != labels).sum())


def text_of(drawing, look, size=(47, 11)):
    return [line.plain for line in draw(drawing, *size, look)]


@pytest.mark.parametrize(
    "inputs, classes, options",
    [(2, 2, {}), (2, 5, {}), (6, 2, {}), (6, 2, {"threshold": 0.8}), (6, 3, {}), (6, 7, {})],
)
def test_a_row_is_outside_its_own_region_just_if_the_model_gets_it_wrong(inputs, classes, options):
    figure, mistakes = blobs(inputs, classes, **options)
    answers = np.asarray(figure.regions.answers)
    marked = misplaced = 0
    for series in (each for each in figure.series if each.shape == "rows"):
        for x, y in np.column_stack([series.x, series.y])[np.isfinite(series.x)]:
            column = np.interp(x, figure.x.limits or (0, 1), (0, answers.shape[1] - 1))
            row = np.interp(y, figure.y.limits, (0, len(answers) - 1))
            near = answers[int(row) : int(row) + 2, int(column) : int(column) + 2]
            colours = {figure.regions.colours[at] for at in near.ravel()}
            is_home = series.colour in colours
            is_away = colours != {series.colour}
            if figure.x.names and series.is_wrong:  # the margins: red is the region of mistakes
                is_away = is_home
            marked += series.is_wrong
            misplaced += not (is_away if series.is_wrong else is_home)
    assert (marked, misplaced) == (mistakes, 0) and mistakes
    assert f"{mistakes} wrong" in text_of(figure, COLOUR)[0]


def test_classes_that_share_a_cell_do_not_hide_each_other():
    rows = (
        Series(name, [0, x], [0, 1], *series_style(x), "rows") for x, name in enumerate("ab", 1)
    )
    legend, *body = text_of(Figure(Axis("x"), Axis("y"), tuple(rows)), COLOUR)
    assert ("".join(body).count("●"), "".join(body).count("◐")) == (2, 1)
    assert "◐ overlap" in legend


def test_curves_differ_in_shape_only_without_colour():
    curves = (Series(f"speed {n}", [0, 1], [0, n], *series_style(n), "line") for n in (1, 2))
    figure = Figure(Axis("x"), Axis("y"), tuple(curves))
    for look, has_shapes in ((COLOUR, False), (NO_COLOUR, True)):
        body = "".join(text_of(figure, look)[1:])
        assert ("+" in body, "^" in body) == (has_shapes, has_shapes)
    colours = {str(span.style) for line in draw(figure, 47, 11, COLOUR)[1:] for span in line.spans}
    assert {series_style(1)[1], series_style(2)[1]} <= colours


@pytest.mark.parametrize(
    "labels, words",
    [
        (
            ["Iris-setosa", "Iris-versicolor", "Iris-virginica"],
            ["setosa", "versicolor", "virginica"],
        ),
        (
            [f"speed {it}" for it in (0.001, 0.0125, 0.1, 0.25)],
            ["speed", "0.001", "0.0125", "0.25"],
        ),
        ([f"a_very_long_name_of_{it}" for it in "xy"] + ["floor 0.12345"], ["x", "y", "0.12345"]),
    ],
)
def test_the_legend_keeps_every_series_and_every_digit_on_one_line(labels, words):
    series = (Series(it, [0, 1], [0, 1], *series_style(at), "line") for at, it in enumerate(labels))
    legend, first, *_ = text_of(Figure(Axis("x"), Axis("y"), tuple(series)), COLOUR)
    assert all(word in legend for word in words) and "┤" in first


def test_bars_are_named_and_as_long_as_their_weights():
    model = tp.train(
        {"up": [0, 1, 0], "down": [0, 0, 1], "y": [0, 2, -1.0]}, scale="none", classes=False
    ).model
    _, row, down = text_of(weight_bars(model, 0), Look("ascii"), (47, 3))
    assert row.startswith("w1 up") and down.startswith("w2 down")
    assert row.split("|")[1].count("#") == pytest.approx(2 * down.split("|")[0].count("#"), abs=2)


def test_a_histogram_counts_the_rows_of_each_stretch():
    values = np.array([0.0, *np.linspace(9.1, 10, 7), np.nan])
    assert histogram(Column("x", values), 4) == "▁  ▇"
    assert histogram(Column("x", np.array([np.nan])), 4) == "    "

"""Pictures, noise and the error surface."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits

import tui_perceptron as tp
from tests.support.findings import refused
from tui_perceptron.base.stop import Stop
from tui_perceptron.learning.replay import Replay
from tui_perceptron.learning.weights import layer_error
from tui_perceptron.options.examples import EXAMPLES
from tui_perceptron.plots.figure import Gallery, Picture
from tui_perceptron.plots.glyphs import Look
from tui_perceptron.plots.pictures import weights_gallery
from tui_perceptron.plots.surface import error_grid, surface_figure
from tui_perceptron.plots.terminal_renderer import draw


@pytest.mark.parametrize(
    "names, top, size",
    [
        ([f"x{at}" for at in range(35)], 1, (5, 7)),
        ([f"pixel{at}" for at in range(9)], 7, (3, 3)),
        ([f"pixel_{row}_{column}" for row in range(3) for column in range(4)], 9, (4, 3)),
        ([f"x{at}" for at in range(64)], 255, (8, 8)),
        ([f"x{at}" for at in range(16)], 15, None),
        ([f"vote on {letter}" for letter in "abcdefghijklmnop"], 1, None),
    ],
)
def test_pixels_are_told_from_other_inputs(names, top, size):
    pixels = top * np.random.default_rng(0).integers(0, 2, (12, len(names)))
    frame = pd.DataFrame(pixels, columns=names).assign(kind=["cat", "dog"] * 6)
    canvas = tp.train(frame, epochs=1).model.canvas
    assert (canvas and (canvas.width, canvas.height)) == size


def test_a_grid_is_given_or_turned_off():
    assert tp.train("iris", grid="2x2", epochs=1).model.canvas.height == 2
    assert tp.train("letters", grid="off", epochs=1).model.canvas is None
    with refused("wrong_grid", pixels=36, numbers=35):
        tp.train("letters", grid="6x6")


def test_the_digits_are_scikit_learns():
    digits = load_digits()
    assert np.array_equal(pd.read_csv(EXAMPLES["digits"].path), np.c_[digits.data, digits.target])


def test_weights_are_drawn_row_by_row():
    model = tp.train("letters", epochs=20).model
    picture = weights_gallery(model, model.canvas).pictures[1]
    weight = model.weights[1, 1 + model.inputs.names.index("r2c4")]
    assert picture.label == "B"
    assert picture.pixels[1][3] == weight / np.quantile(np.abs(model.weights[:, 1:]), 0.98)


@pytest.mark.parametrize("size", [(49, 18), (20, 6), (3, 2), (0, 0)])
def test_pictures_of_any_size_stay_within_their_room(size):
    pixels = np.random.default_rng(0).uniform(-1, 1, (28, 28))
    lines = draw(Gallery("t", (Picture("甲" * 40, pixels),) * 5, signed=True), *size, Look("ascii"))
    assert len(lines) <= size[1]
    assert all(line.cell_len <= size[0] and line.plain.isascii() for line in lines)


def test_noise_on_a_lone_telling_pixel_costs_its_own_share(cli, write):
    table = write("p1,p2,kind\n" + "0,0,a\n1,0,b\n" * 5)
    noise = cli("train --grid 2x1 --plot noise --json", table).json["noise"]
    assert [it["accuracy"] for it in noise] == pytest.approx(
        [1 - it["flipped"] for it in noise], abs=0.03
    )


@pytest.mark.parametrize("source, activation", [("article", "linear"), ("iris", "softmax")])
def test_the_surface_is_e_and_the_path_is_the_runs(source, activation):
    result = tp.train(source, activation=activation, speed=0.05, epochs=30, epsilon=0)
    dataset, weights = result.dataset, result.model.weights
    errors = error_grid(dataset, weights, 1, (0, 2), np.array([0.3, 1.0]), np.array([-0.7]))
    moved = weights.copy()
    moved[1, [0, 2]] = 1.0, -0.7
    assert errors[0, 1] == pytest.approx(layer_error(dataset.train, moved, dataset.activation))
    path = Replay(dataset, result.model.settings, 30).path(Stop())
    assert np.array_equal(path[[0, -1]], [result.initial_weights, weights])
    contour = surface_figure(dataset, path, None, 1, (0, 2)).series[0]
    height = error_grid(dataset, weights, 1, (0, 2), contour.x[:1], contour.y[:1])
    assert height[0, 0] == pytest.approx(float(contour.label[2:].split("..")[0]), rel=0.02)


@pytest.mark.parametrize("options", ["article --speed 9", "xor --activation step --epochs 50"])
def test_a_diverged_run_and_a_step_have_a_surface_too(cli, options):
    assert "path" in cli(f"train {options} --plot surface").out

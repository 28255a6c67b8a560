"""A run that is set by hand is the textbook's, and is reported as it was."""

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.pilot import using

TEXTBOOK = {"activation": "step", "scale": "none", "speed": 1, "init": "zeros", "order": "file"}
TANGLED = np.array([[0, 0, 0], [0, 2, 1], [2, 0, 1], [2, 2, 0], [3, 1, 1]])


def on_paper(rows, epochs):
    weights = np.zeros(rows.shape[1])
    for *inputs, target in np.tile(rows, (epochs, 1)):
        weights += (target - (weights @ [1, *inputs] >= 0)) * np.array([1, *inputs])
    return weights.tolist()


@pytest.mark.parametrize("epochs", [1, 7, 50, 301])
def test_it_runs_in_full_and_ends_on_its_last_weights(epochs):
    model = tp.train(TANGLED, epochs=epochs, **TEXTBOOK).model
    assert (model.epochs, model.weights[0].tolist()) == (epochs, on_paper(TANGLED, epochs))


def test_a_given_epsilon_or_no_error_ends_it_early():
    assert tp.train(TANGLED, epochs=50, epsilon=0.9, **TEXTBOOK).model.epochs == 1
    assert tp.train("and", epochs=50, **TEXTBOOK).model.epochs == 5


@pytest.mark.parametrize("low, high", [(0, 1), (-1, 1), (2, 7)])
def test_unset_limits_follow_unscaled_targets(low, high):
    corners, targets = [[0, 0], [0, 1], [1, 0], [1, 1]], [low, low, low, high]
    model = tp.train(corners, targets, **TEXTBOOK).model
    assert (model.error, model.predict(corners).ravel().tolist()) == (0, targets)


def test_the_rows_are_counted_truly(cli, write):
    rows = "".join(f"{at},{at * at % 7},{at}.5\n" for at in range(16))
    ran = cli("train --without-lines 7-17 --save m.json", write("a,b,y\n" + rows))
    assert ran.out.startswith("table.csv · 5 of 16 rows · 2 inputs → y")
    assert "it trained on 5 of these 16 rows" in cli("test m.json table.csv").out
    assert "±" not in cli("test m.json", write("a,b,y\n20,3,9\n", "one.csv")).out


async def test_the_rows_that_were_left_out_are_offered_for_the_test():
    async with using("iris", settings={"without_lines": "2-4,60"}) as user:
        await user.press("f5 f7")
        assert "Test on the 4 rows left out" in user.text
        await user.press("enter")
        assert user.state.run.test.rows == 4

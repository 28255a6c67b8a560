from fractions import Fraction

import numpy as np
import pytest

import tui_perceptron as tp
from tests.support.data import dataset_of
from tui_perceptron.learning.stepping import Stepper
from tui_perceptron.options.settings import ACTIVATIONS, Settings


def stepper_on(source, **options):
    settings = Settings(**options)
    return Stepper(dataset_of(source, settings), settings)


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("more", [{"order": "file"}, {"linear_speed": True, "seed": 4, "decay": 1}])
def test_stepping_through_epochs_gives_the_weights_of_training_them(activation, more):
    options = {"activation": activation, "speed": 0.05, "epochs": 3, "epsilon": 0, **more}
    source, rows = ("iris", 150) if activation == "softmax" else ("linnerud", 20)
    steps = list(stepper_on(source, **options).steps(1000))
    model = tp.train(tp.read_table(source), **options).model
    assert len(steps) == 3 * rows
    assert (steps[-1].after == model.weights).all()
    assert steps[-1].error == pytest.approx(model.error)


def test_stepping_follows_the_automatic_speed_as_it_halves():
    result = tp.train(tp.read_table("linnerud"), exact=False, decay=0)
    best_epoch = int(result.curve.epochs[result.curve.train.argmin()])
    step = stepper_on("linnerud", exact=False, decay=0).step_at(20 * best_epoch)
    assert step.speed < result.speed
    assert (step.after == result.model.weights).all()


def test_each_step_can_be_checked_by_hand():
    for step in stepper_on("iris", speed=0.1).steps(20):
        np.testing.assert_allclose(step.nets, step.before @ step.inputs)
        np.testing.assert_allclose(step.outputs, np.tanh(step.nets / 2))
        change = 0.1 * np.outer(step.targets - step.outputs, step.inputs)
        np.testing.assert_allclose(step.after, step.before + change)


@pytest.mark.parametrize("source", ["and", "or"])
@pytest.mark.parametrize("speed", ["0.1", "0.3", "0.07"])
def test_the_step_breaks_ties_as_exact_fractions_do(source, speed):
    by_hand = {"activation": "step", "limits": (0, 1), "order": "file", "init": "zeros"}
    weights = [Fraction(0)] * 3
    for step in stepper_on(source, speed=float(speed), epsilon=0, **by_hand).steps(40):
        inputs = [int(x) for x in step.inputs]
        net = sum(w * x for w, x in zip(weights, inputs, strict=True))
        factor = Fraction(speed) * (int(step.targets[0]) - (net >= 0))
        weights = [w + factor * x for w, x in zip(weights, inputs, strict=True)]
        shown = [*step.nets, *step.after[0]]
        np.testing.assert_allclose(shown, [float(each) for each in (net, *weights)], rtol=1e-12)


def test_each_epoch_shows_every_row_once_in_a_new_order():
    rows = [step.row for step in stepper_on("linnerud").steps(40)]
    assert sorted(rows[:20]) == sorted(rows[20:]) == list(range(20))
    assert rows[:20] != rows[20:]


def test_going_back_finds_the_same_step():
    stepper = stepper_on("linnerud")
    forwards = list(stepper.steps(45))
    for number in (44, 21, 20, 1):
        assert (stepper.step_at(number).after == forwards[number - 1].after).all()

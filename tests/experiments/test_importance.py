import numpy as np
import pandas as pd
import pytest

import tui_perceptron as tp
from tests.support.data import two_classes

RANDOM = np.random.default_rng(0)


def test_impact_is_each_columns_spread_in_the_answer_whatever_its_units():
    frame = pd.DataFrame(RANDOM.normal(size=(200, 3)), columns=["idle", "weak", "strong"])
    frame["city"] = RANDOM.choice([*"abcd"], 200)
    parts = {
        "strong": 5 * frame.strong,
        "city": frame.city.map({"a": 0, "b": 1, "c": 2, "d": 6}),
        "weak": -frame.weak,
        "idle": 0 * frame.idle,
    }
    total = sum(part.std() for part in parts.values())
    found = tp.train(frame.assign(weak=frame.weak * 1e6), sum(parts.values()).to_numpy()).importance
    assert list(found) == list(parts)
    assert found == pytest.approx({name: it.std() / total for name, it in parts.items()}, abs=1e-9)


@pytest.mark.parametrize(
    "leaked",
    [
        lambda yes: np.where(yes, "closed", "open"),
        lambda yes: yes ^ (np.arange(len(yes)) % 80 == 0),
        lambda yes: yes * RANDOM.uniform(5, 90, len(yes)),
        lambda yes: np.where(yes, RANDOM.uniform(5, 90, len(yes)), np.nan),
    ],
)
def test_an_input_that_gives_the_class_away_is_named(leaked):
    x, y = two_classes()
    frame = pd.DataFrame(x, columns=[*"abc"])
    assert "leak" not in tp.train(frame, y).verdicts
    assert (
        tp.train(frame.assign(refund=leaked(y == "yes")), y).verdicts["leak"].startswith("refund")
    )

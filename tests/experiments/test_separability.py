import numpy as np
import pytest
from scipy.optimize import linprog

from tui_perceptron.base.stop import Stop
from tui_perceptron.experiments.separability import _averages_to_zero


@pytest.mark.parametrize("whole", [False, True])
def test_it_proves_just_what_a_linear_program_does(whole):
    chance, found = np.random.default_rng(0), set()
    for _ in range(150):
        rows, inputs = chance.integers(3, 60), chance.integers(1, 9)
        x = (
            chance.integers(-1, 2, (rows, inputs))
            if whole
            else chance.uniform(-1, 1, (rows, inputs))
        )
        noise = chance.choice([0, 0.1, 1]) * chance.normal(size=rows)
        signs = np.where(x @ chance.normal(size=inputs) + noise > 0, 1.0, -1.0)
        signed = np.column_stack([np.ones(rows), x]) * signs[:, None]
        has_line = linprog(
            np.zeros(inputs + 1), -signed, -np.ones(rows), bounds=(None, None)
        ).success
        assert _averages_to_zero(signed, Stop()) != has_line
        found.add(has_line)
    assert found == {True, False}

"""Each of the app's shortcuts gives what the plain way gives."""

import pytest

from tests.support.pilot import using
from tui_perceptron.table.split import count_used_rows, split_rows
from tui_perceptron.tui.flows import step
from tui_perceptron.tui.outline import neurons_for
from tui_perceptron.tui.panels import results


async def test_a_step_is_the_same_inline_and_in_a_worker(monkeypatch):
    async def third_step():
        async with using("iris", fresh=True) as user:
            await user.do("Step", "Step", "Step")
            return user.status, user.state.stepped.step.after.tolist()

    inline = await third_step()
    monkeypatch.setattr(step, "MAX_INLINE_CELLS", 0)
    assert await third_step() == inline


async def test_the_worst_rows_are_the_same_sorted_inline_and_by_a_worker(monkeypatch):
    async def rows_in_order():
        async with using("linnerud", fresh=True) as user:
            await user.do("Start")
            await user.show("Outputs")
            await user.until(lambda: "worst first" in user.app.focused.caption)
            grid = user.app.focused.grid
            return [row[0] for row in grid.rows(0, grid.length)]

    inline = await rows_in_order()
    monkeypatch.setattr(results, "MAX_INLINE_SORT_CELLS", 0)
    assert await rows_in_order() == inline != sorted(inline)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"speed": 0.1},
        {"epochs": 5, "missing": "drop"},
        {"holdout": 0.2, "seed": 3, "derive": ["a*b"]},
        {"rows": 15, "activation": "tanh"},
        {"without_class": ["r"], "without_lines": "2-4"},
    ],
    ids=str,
)
async def test_the_cached_counts_and_split_are_those_of_the_full_settings(write, settings):
    rows = (f"{n},{n * n % 7 if n % 9 else ''},{'pqr'[n // 10]}\n" for n in range(30))
    async with using(write("a,b,y\n" + "".join(rows)), settings=settings) as user:
        state = user.state
        arguments = state.opened.table, state.roles, state.settings
        assert state.used_rows == count_used_rows(*arguments)
        assert state.neurons == neurons_for(state.opened, state.roles, state.settings)
        await user.do("Start")
        cached, plain = state.split_of(state.run.setup), split_rows(*arguments)
        assert cached.train.tolist() == plain.train.tolist()
        assert cached.test.tolist() == plain.test.tolist()

"""What the window shows, and where."""

import re

import pytest

from tests.support.pilot import BY_HAND, ENDLESS, using
from tui_perceptron.tui.actions import PLOT_TABS, TABS
from tui_perceptron.tui.layout import LayoutNeeds, ViewChoice, arrange
from tui_perceptron.tui.panels.panel import Empty

PLOTS = [tab.name for tab in PLOT_TABS]
PEOPLE = "id,age,town,spent\n" + "".join(
    f"{n},{20 + n * 7 % 31},{'abc'[n % 3]},{n * n % 17}.5\n" for n in range(1, 31)
)


def in_view(user):
    return [slot.panel for slot in user.app.main.board.slots]


@pytest.mark.parametrize("width", [60, 80, 120, 160, 240])
@pytest.mark.parametrize("height", [14, 18, 31, 41])
def test_the_parts_fill_the_window_and_a_plot_has_its_ten_lines_or_none(width, height):
    for result in ("weights", "step", "why"):
        for priority in (None, "results", "plots"):
            needs = LayoutNeeds([*TABS], PLOTS[1:7], lambda *_: 9, result == "why", 14, 4)
            layout = arrange(width, height, ViewChoice(result, ["scatter"], priority), needs)
            boxes = [*filter(None, [layout.form, layout.hint]), *(it.box for it in layout.slots)]
            cells = [
                (box.x + x, box.y + y)
                for box in boxes
                for x in range(box.width)
                for y in range(box.height)
            ]
            assert sorted(cells) == [(x, y) for x in range(width) for y in range(height)]
            plots = [it for it in layout.slots if it.panel in PLOTS and it.panel != "layer"]
            assert "scatter" in [slot.panel for slot in plots]
            assert height < 18 or all(it.box.height == 1 or it.box.height >= 13 for it in plots)


@pytest.mark.parametrize(
    "source, suited, unsuited",
    [
        ("iris", {"line", "impact", "test"}, {"fit", "roc", "series", "pictures"}),
        ("linnerud", {"fit", "impact", "test"}, {"line", "roc", "noise"}),
        ("sine", {"series", "fit"}, {"line", "templates"}),
        ("letters", {"pictures", "templates"}, {"effects", "series"}),
    ],
)
async def test_a_large_window_shows_the_plots_that_suit_the_table(source, suited, unsuited):
    async with using(source, (160, 45)) as user:
        await user.do("Start")
        board = user.app.main.board
        assert {"weights", "error", "layer", *suited} <= {*in_view(user)}
        assert not unsuited & {*board.offered}
        for name in board.offered:
            await user.show(TABS[name].title.partition(" (")[0])
            assert board.focused == name
            assert name in ("speed", "step") or user.app.focused.__class__ is not Empty


async def test_at_80x24_a_plot_has_ten_lines_under_a_legend_of_every_run():
    async with using("and", settings={"speed": 0.5, "epsilon": 0.1}) as user:
        await user.do("Compare a setting")
        await user.pick("Seed")
        await user.accept()
        await user.show("Error")
        lines = user.text.splitlines()
        legend = next(y for y, line in enumerate(lines) if "seed:" in line)
        assert all(word in lines[legend] for word in [*"12345", "0.1"])
        assert "└" in lines[legend + 10]


async def test_the_layers_weights_move_with_each_step_and_in_a_run():
    def lines():
        return [it for it in user.text.splitlines() if any(f"│{name} " in it for name in "ab")]

    async with using("and", settings=BY_HAND) as user:
        await user.do("Step")
        assert " 0 ╌" in lines()[0] and in_view(user) == ["step", "line", "layer"]
        await user.use("finish epoch")
        assert all(" 1 ━" in line for line in lines())
        await user.cancel()
        assert "Count generation" in user.text
    async with using("iris", (160, 45), ENDLESS | {"speed": 1e-5}) as user:
        await user.do("Start", wait=False)
        layer, seen = user.app.main.board.panel("layer"), set()
        await user.until(lambda: seen.add(str(layer.drawing.weights)) or len(seen) > 2)
        assert "line" in in_view(user) and "F5 Stop" in user.text


async def test_it_opens_on_the_table_and_one_key_changes_the_target(write):
    async with using(write(PEOPLE)) as user:
        assert re.search("spent +★ target +[▁-▇]{3}", user.text)
        await user.show("Data")
        await user.go_to_row("town")
        await user.use("target")
        assert user.state.roles.of_column == ("ignored", "input", "target", "input")
        assert "→ town (3 classes)" in user.text and "Neuron count     3" in user.text
        await user.cancel()
        await user.do("Choose the target")
        await user.answer("ag")
        assert user.state.roles.of_column == ("ignored", "target", "input", "input")


async def test_a_target_beyond_the_last_line_is_named_above_the_columns():
    async with using("digits") as user:
        assert "★ target: digit" in user.text


async def test_a_notice_about_the_reading_survives_a_run(write):
    async with using(write(PEOPLE)) as user:
        await user.do("Start")
        assert user.state.model and user.sees("ignored_column", column="id")


async def test_neuron_count_is_of_the_neurons_that_train():
    async with using("iris") as user:
        roles = user.state.roles
        assert "Neuron count     3" in user.text
        await user.fill("Neuron count", "1")
        assert "3 in all" in user.state.form_errors["neurons"]
        await user.fill("Neuron count", "3")
        assert (user.state.roles, user.state.form_errors) == (roles, {})
        await user.fill("Input data", "100")
        assert "Neuron count     1" in user.text
        await user.fill("Input data", "all")
        await user.fill("Neuron count", "4")
        await user.do("Start")
        assert len(user.state.model.weights) == 4


async def test_auto_shows_what_it_chose_until_the_form_changes():
    async with using("iris") as user:
        await user.do("Start")
        assert "auto softmax" in user.text and f"auto {user.state.run.speed:.2g}" in user.text
        assert f"E = {user.state.model.error:.4g} · scaled" in user.text
        await user.fill("Input data", "120")
        assert "auto softmax" not in user.text
    async with using("iris") as user:
        await user.fill("Input data", "all")
        assert "auto 0.5" in user.text


async def test_no_cursor_carries_over_to_another_table():
    async with using("iris") as user:
        await user.do("Start")
        await user.show("Bars")
        await user.use("next neuron")
        await user.show("Data")
        await user.use("last row")
        await user.use("rows or columns")
        await user.do("Open")
        await user.pick("linnerud")
        assert (user.app.focused.name, in_view(user)) == ("activation", ["data"])
        await user.show("Data")
        await user.use("role")
        assert user.state.roles.of_column[0] == "target"
        await user.do("Start")
        await user.show("Bars")
        assert "weights of Chins" in user.text


async def test_a_long_value_is_shown_whole_under_the_form():
    weights = "0.125,-0.25,0.375,-0.5,0.625;1,2,3,4,5;6,7,8,9,10"
    async with using("iris") as user:
        await user.fill("Initial weights", weights)
        assert weights in "".join(line[1:30] for line in user.text.splitlines())
        await user.go_to_field("Seed")
        assert "Initial weights  0.125,-0.2…" in user.text


async def test_a_tab_in_a_frames_title_can_be_clicked():
    async with using("iris") as user:
        await user.pilot.click(offset=(user.text.splitlines()[1].index("Step"), 1))
        await user.settle()
        assert user.app.main.board.focused == "step"


async def test_a_bracket_leaves_predict_and_is_not_taken_for_a_label(write):
    async with using(write(PEOPLE)) as user:
        await user.do("Start")
        await user.show("Predict")
        await user.go_to_row("town")
        await user.type("]")
        assert user.app.main.board.focused == "test"


async def test_a_sweep_does_not_leave_the_step_cut_off_above_it():
    async with using("linnerud") as user:
        await user.do("Step")
        await user.cancel()
        await user.do("Sweep")
        assert in_view(user) == ["weights", "speed"]


@pytest.mark.parametrize("source, turns", [("iris", True), ("sine", False)])
async def test_scatter_offers_the_next_input_only_where_there_is_one(source, turns):
    async with using(source) as user:
        await user.show("Scatter")
        assert ("next input" in user.text) == turns
        before = user.app.presenter.drawing().x.name
        await user.use("next input")
        assert (user.app.presenter.drawing().x.name != before) == turns
        await user.use("previous input")
        assert user.app.presenter.drawing().x.name == before

"""Everything is within reach of the keys, and no keys crash it."""

import random

import pytest
from textual import events
from textual.widgets import OptionList

from tests.support.pilot import ENDLESS, using
from tui_perceptron.report.wording import Voice
from tui_perceptron.tui.actions import KEYED_ACTIONS, KEYED_TABS, Action
from tui_perceptron.tui.app import PerceptronApp
from tui_perceptron.tui.flows.dispatch import FLOWS
from tui_perceptron.tui.panels.panel import Panel
from tui_perceptron.tui.screens.file_picker import FilePicker

HOSTILE = "rate [/s],\x1b[31mred\x1b]0;x\x07,Масса [b],体重 🙂,[@click=app.quit]kind\n" + "".join(
    f"{row},{row * row % 7},{'да' if row % 3 else '[/]'},{row % 4}.5,{'甲乙丙'[row % 5 % 3]}[/b]\n"
    for row in range(20)
)
KEYS = [
    *(action.keys[0] for action in KEYED_ACTIONS),
    *["f12"] * 3,
    *(f"alt+{tab.letter}" for tab in KEYED_TABS),
    *["enter", "escape", "f5", "down", "space", "tab"] * 4,
    *[
        "up",
        "left",
        "right",
        "pagedown",
        "end",
        "backspace",
        "shift+tab",
        "ctrl+p",
        "right_square_bracket",
    ],
    *"0129-.,bcefnpstuxя",
    "slash",
]
SIZES = [(80, 24), (60, 20), (200, 60), (30, 8), (120, 36), (3, 2)]


def test_no_action_hangs_on_a_key_that_terminals_take():
    for action in KEYED_ACTIONS:
        assert any(
            not key[1:].isdecimal() and key not in ("ctrl+s", "ctrl+q") for key in action.keys
        )


async def test_every_panel_is_one_key_away_and_says_what_fills_it():
    async with using("and") as user:
        for tab in KEYED_TABS:
            await user.press(f"alt+{tab.letter}")
            assert user.app.main.board.focused == tab.name
            assert tab.name == "data" or "Press F" in user.text


async def test_focus_moves_in_reading_order():
    async with using("article") as user:
        positions = []
        for _ in user.app.screen.focus_chain:
            region = user.app.focused.region
            positions.append((region.x > 30, region.y, region.x))
            await user.press("tab")
        assert positions == sorted(set(positions))


async def test_escape_leaves_every_dialog():
    async with using("and") as user:
        await user.press("f5")
        for key in (
            "f1",
            "f2",
            "f3",
            "f7",
            "f9",
            "f12",
            "ctrl+e",
            "alt+g",
            "alt+n",
            "alt+x",
            "ctrl+p",
        ):
            await user.press(key)
            assert user.app.screen is not user.app.main
            await user.press("escape")
            assert user.app.screen is user.app.main


async def test_help_begins_with_the_focused_widgets_keys():
    async with using("and") as user:
        await user.press("alt+d f1")
        assert "rows or columns" in user.text.split("Everywhere")[0]


async def test_the_palette_runs_an_action():
    async with using("and") as user:
        await user.press("ctrl+p")
        await user.type("sweep")
        await user.until(lambda: "each speed needs" in user.text and "List the" not in user.text)
        await user.press("enter")
        await user.until(lambda: user.status.startswith("Best speed"))


async def test_a_key_that_fails_becomes_a_message(monkeypatch):
    monkeypatch.setattr(Panel, "action_next", lambda *_: 1 / 0)
    async with using("and") as user:
        await user.press("alt+w n")
        assert "ZeroDivisionError" in user.status


async def test_a_key_error_is_not_hidden_while_a_list_is_open(monkeypatch):
    monkeypatch.setattr(FilePicker, "action_move", lambda *_: {}["lost"])
    async with using("and") as user:
        await user.press("f3 pagedown escape")
        assert "KeyError" in user.status


async def test_a_page_key_waits_for_its_list_to_be_laid_out():
    async with using("and") as user:
        await user.press("alt+n")
        choices = user.app.screen.query_one(OptionList)
        choices.display = False
        await user.pilot.pause()
        choices.set_options(["p", "q"]).highlighted = 0
        await user.app.run_action("page_down", choices)
        assert user.state.status.tone != "error"


async def test_every_action_is_carried_out_by_a_flow_or_by_the_window():
    async with using("and") as user:
        assert FLOWS.keys() ^ user.app.presenter.window_actions.keys() == set(Action)


async def test_users_names_are_shown_as_they_are(write):
    async with using(write(HOSTILE, "[b]t.csv"), size=(160, 45)) as user:
        await user.press("f5")
        for key in ("alt+w", "alt+d", "alt+p", "alt+y", "f8"):
            await user.press(key)
            assert "rate [/s]" in user.text
            assert "[b]t.csv" in user.text
            assert "\x1b" not in user.text


@pytest.mark.parametrize("seed", range(6))
async def test_random_keys_and_resizes_raise_no_error(write, monkeypatch, seed):
    errors = []
    monkeypatch.setattr(Voice, "explain", lambda _, error: errors.append(error) or "refused")
    monkeypatch.setattr(PerceptronApp, "exit", lambda *_: None)  # the palette offers Quit
    generator = random.Random(seed)
    async with using(
        write(HOSTILE), settings=ENDLESS if seed % 3 == 0 else {}, paints=True
    ) as user:
        for _ in range(150):
            if generator.random() < 0.05:
                await user.pilot.resize_terminal(*generator.choice(SIZES))
            key = generator.choice(KEYS)
            user.app.post_message(events.Key(key, " " if key == "space" else None))
            if generator.random() < 0.6:  # otherwise the next key lands before this one is drawn
                await user.pilot.pause(0)
        await user.pilot.pause()
        await user.until(lambda: user.app.key_queue.idle)
    for error in errors:
        if type(error).__name__ != "InputError":
            raise error

"""The form follows the state, and leaves alone what is being typed."""

import threading

from tests.support.pilot import User, using
from tui_perceptron.reader.formats import open_table
from tui_perceptron.tui.app import PerceptronApp
from tui_perceptron.tui.flows import load
from tui_perceptron.tui.launch import Launch


def text_of(user, name):
    (field,) = [each for each in user.app.main.query("Entry, Picker") if each.name == name]
    return field.value


async def test_typed_text_stays_until_something_else_changes_its_value():
    async with using("article") as user:
        await user.press("f5")
        await user.fill("speed", "0,50")
        await user.fill("epsilon", "0,3")
        await user.press("f5")
        assert (text_of(user, "speed"), text_of(user, "epsilon")) == ("0,50", "0,3")
        await user.press("alt+r down enter")
        assert (text_of(user, "speed"), text_of(user, "epsilon")) == ("0.9", "0.2")
        await user.press("up enter")
        assert text_of(user, "speed") == "0.5"


async def test_bad_text_outlasts_other_edits_but_not_a_recalled_run():
    async with using("article") as user:
        await user.press("f5")
        await user.fill("speed", "x")
        await user.fill("epochs", "7")
        await user.press("alt+d space")
        assert (text_of(user, "speed"), [*user.state.form_errors]) == ("x", ["speed"])
        await user.press("alt+r enter")
        await user.fill("inputs", "9")
        await user.press("alt+r enter")
        assert (text_of(user, "speed"), user.state.form_errors) == ("0.9", {})


async def test_bad_text_in_a_field_that_is_hidden_does_not_hold_up_start():
    async with using("article") as user:
        await user.fill("b0", "x")
        await user.press("up space f5")
        assert (user.state.model.activation.name, text_of(user, "b0")) == ("tanh", "-1")


async def test_one_way_to_set_rows_aside_clears_the_other():
    async with using("article", size=(160, 45)) as user:
        await user.fill("rows", "many")
        await user.fill("holdout", "20%")
        assert (text_of(user, "rows"), text_of(user, "holdout")) == ("all", "20%")
        await user.fill("rows", "9")
        assert text_of(user, "holdout") == "0"


async def test_what_is_typed_while_the_table_opens_stays(monkeypatch):
    def slowly(*arguments):
        may_open.wait(60)
        return open_table(*arguments)

    may_open = threading.Event()
    monkeypatch.setattr(load, "open_table", slowly)
    async with PerceptronApp(Launch("and")).run_test() as pilot:
        user = User(pilot)
        await user.until(lambda: user.status.startswith("Opening and"))
        await pilot.press(*["down"] * 6, "0", "comma", "5")
        may_open.set()
        await user.settle()
        assert (text_of(user, "epsilon"), user.state.settings.epsilon) == ("0,5", 0.5)


async def test_a_long_value_stays_in_view():
    async with using("article") as user:
        await user.fill("speed", "0.123456789012")
        assert "6789012" in user.text

"""The form follows the state, and leaves alone what is being typed."""

import threading

from tests.support.pilot import User, using
from tui_perceptron.reader.formats import open_table
from tui_perceptron.tui.app import PerceptronApp
from tui_perceptron.tui.flows import load
from tui_perceptron.tui.form_state import FIELDS
from tui_perceptron.tui.intents import Launch


def text_of(user, label):
    fields = user.app.main.query("Entry, Picker")
    (field,) = [each for each in fields if each.name in FIELDS and FIELDS[each.name].label == label]
    return field.value


async def test_typed_text_stays_until_something_else_changes_its_value():
    async with using("article") as user:
        await user.do("Start")
        await user.fill("Speed", "0,50")
        await user.fill("Epsilon", "0,3")
        await user.do("Start")
        assert (text_of(user, "Speed"), text_of(user, "Epsilon")) == ("0,50", "0,3")
        await user.show("Runs")
        await user.go_to_row(1)
        await user.use("bring it back")
        assert (text_of(user, "Speed"), text_of(user, "Epsilon")) == ("0.9", "0.2")
        await user.go_to_row(2)
        await user.use("bring it back")
        assert text_of(user, "Speed") == "0.5"


async def test_bad_text_outlasts_other_edits_but_not_a_recalled_run():
    async with using("article") as user:
        await user.do("Start")
        await user.fill("Speed", "x")
        await user.fill("Count generation", "7")
        await user.set_role("x1", "target")
        assert (text_of(user, "Speed"), [*user.state.form_errors]) == ("x", ["speed"])
        await user.show("Runs")
        await user.use("bring it back")
        await user.fill("In count", "9")
        await user.show("Runs")
        await user.use("bring it back")
        assert (text_of(user, "Speed"), user.state.form_errors) == ("0.9", {})


async def test_bad_text_in_a_field_that_is_hidden_does_not_hold_up_start():
    async with using("article") as user:
        await user.fill("b0", "x")
        await user.choose("Activation", "tanh")
        await user.do("Start")
        assert (user.state.model.activation.name, text_of(user, "b0")) == ("tanh", "-1")


async def test_one_way_to_set_rows_aside_clears_the_other():
    async with using("article", size=(160, 45)) as user:
        await user.fill("Input data", "many")
        await user.fill("Hold out", "20%")
        assert (text_of(user, "Input data"), text_of(user, "Hold out")) == ("all", "20%")
        await user.fill("Input data", "9")
        assert text_of(user, "Hold out") == "0"


async def test_what_is_typed_while_the_table_opens_stays(monkeypatch):
    def slowly(*arguments):
        may_open.wait(60)
        return open_table(*arguments)

    may_open = threading.Event()
    monkeypatch.setattr(load, "open_table", slowly)
    async with PerceptronApp(Launch("and")).run_test() as pilot:
        user = User(pilot)
        await user.until(lambda: user.status.startswith("Opening and"))
        await user.type([*user.arrows_to("Epsilon"), *"0,5"], wait=False)
        may_open.set()
        await user.settle()
        assert (text_of(user, "Epsilon"), user.state.settings.epsilon) == ("0,5", 0.5)


async def test_a_long_value_stays_in_view():
    async with using("article") as user:
        await user.fill("Speed", "0.123456789012")
        assert "6789012" in user.text

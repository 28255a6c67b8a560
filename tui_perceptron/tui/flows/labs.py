"""The menu of labs. It offers only what applies to the table."""

from collections.abc import Callable
from functools import partial

from ..actions import TABS, Action
from ..context import FlowContext
from ..offers import offered_tabs
from ..screens.dialogs import Menu


def choose_lab(context: FlowContext, carry_out: Callable[[Action], None]) -> None:
    state, tabs = context.state, offered_tabs(context.state)
    offers: dict[str, tuple[Action | str, object]] = {
        "n": (Action.NEW_TABLE, True),
        "e": (Action.EDIT_TABLE, state.opened),
        "t": (Action.SAVE_TABLE, state.edits),
        "c": (Action.COMPARE, state.opened),
        "m": ("compare", "compare" in tabs),
        "f": (Action.FORECAST, state.opened and "pictures" not in tabs),
        "i": ("series", "series" in tabs),
        "p": ("pictures", "pictures" in tabs),
        "w": ("templates", "templates" in tabs),
        "o": ("noise", "noise" in tabs),
        "s": ("surface", state.opened),
        "d": ("layer", "layer" in tabs),
        "l": (Action.SAVE_PLOT, context.view.drawing()),
        "r": (Action.REPORT, state.runs and state.opened),
    }

    def entry(lab: Action | str) -> tuple[str, str, Callable[[], None]]:
        if isinstance(lab, Action):
            return lab.title, lab.help, partial(carry_out, lab)
        return (
            TABS[lab].title,
            TABS[lab].help,
            partial(context.view.reveal, lab, focus=True),
        )

    entries = {letter: entry(lab) for letter, (lab, applies) in offers.items() if applies}
    context.view.ask(Menu("Labs", entries), lambda lab: lab())

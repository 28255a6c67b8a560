"""Adding and dropping derived inputs."""

from dataclasses import replace

from ...options.settings import Settings
from ...report.words import count
from ...table.roles import require_derivable
from ..context import FlowContext
from ..screens.dialogs import Prompt


def add_derived(context: FlowContext) -> None:
    table, state = context.require_table().table, context.state

    def with_added(text: str) -> Settings:
        settings = state.settings.changed({"derive": (*state.settings.derive, text)})
        require_derivable(table, state.roles, settings)
        return settings

    def added(settings: Settings) -> None:
        state.settings = settings
        context.view.reveal("data", focus=True)
        context.say(f"Now {count(len(settings.expressions), 'derived input')}", "F5 trains.")

    context.view.ask(Prompt('Derive an input: a*b, x^2, log("unit price")', "", with_added), added)


def drop_derived(context: FlowContext, expression: str | None) -> None:
    settings = context.state.settings
    if expression is None:
        left = replace(settings, log_target=False)
    else:
        derive, found = (
            tuple(each for each in texts if each != expression)
            for texts in (settings.derive, settings.found)
        )
        left = replace(settings, derive=derive, found=found)
    if settings.is_improved and not left.is_improved:
        left = replace(context.state.unimproved, derive=left.derive)
        left = replace(left, log_target=False) if expression is None else left
    context.state.settings = left
    context.say(f"Dropped {expression or 'the logarithm of the target'}", "F5 trains.")

"""Making a step the answer to a control, or a slash command with an option for each parameter."""

import inspect
from collections.abc import Callable, Coroutine, Iterable, Mapping
from contextlib import suppress
from typing import Any, TypeVar, cast

from discord import Attachment, Interaction, app_commands
from discord.app_commands import Choice, Group

from vade.app.named_files import File
from vade.core.errors import VadeError
from vade.core.text import fold
from vade.faces.discord.context import Context
from vade.faces.discord.controls import MOST_OPTIONS, Control, can_be_choices, is_value
from vade.faces.discord.games import every_game
from vade.faces.discord.markup import clip
from vade.faces.discord.messages import Reply
from vade.faces.discord.transport.dispatch import Dispatcher
from vade.faces.discord.transport.dispatch import Workload as Workload
from vade.faces.discord.transport.incoming import caller_of

C = TypeVar("C")
Command = app_commands.Command[Any, ..., None]
Decorator = Callable[[Callable[..., Reply]], Command]
Action = Callable[[Context, Control], Reply]
A = TypeVar("A", bound=Action)
Suggestions = Iterable[tuple[str, str]]
# Each value that the one who is typing may know, and how it is shown, if not as it is.
Suggester = Callable[[Context], Suggestions]

READ, WRITE, PLANNING = Workload.READ, Workload.WRITE, Workload.PLANNING
QUICK, LIVE_ODDS = Workload.QUICK, Workload.LIVE_ODDS
ACTIONS: dict[str, tuple[Workload, Action]] = {}
AS_SENT: dict[object, object] = {File: Attachment, File | None: Attachment | None}


def action(workload: Workload, *names: str) -> Callable[[A], A]:
    """The step answers the buttons, selects and forms whose ids have one of these names."""

    def register(step: A) -> A:
        ACTIONS.update(dict.fromkeys(names, (workload, step)))
        return step

    return register


def _dispatcher(interaction: Interaction[Any]) -> Dispatcher:
    return cast(Dispatcher, interaction.client.dispatcher)


def command(
    description: str,
    workload: Workload = WRITE,
    *,
    name: str = "",
    group: Group | None = None,
    gm_only: bool = False,
    asks_for: str = "",
) -> Decorator:
    """It has the step's name, unless given another. An attachment reaches the step as a File.

    Without the option that it `asks_for`, the step may open a form, and so must be quick.
    """

    def make(step: Callable[..., Reply]) -> Command:
        async def answer(interaction: Interaction, **given: Any) -> None:
            def run(context: Context, **files: File) -> Reply:
                if gm_only:
                    context.require_gm()
                return step(context, **(given | files))

            attached = {key: each for key, each in given.items() if isinstance(each, Attachment)}
            kind = QUICK if asks_for and not given[asks_for] else workload
            await _dispatcher(interaction).serve(interaction, kind, run, attached)

        # The library reads the options from the signature, and their help from attributes.
        options = [
            each.replace(annotation=AS_SENT.get(each.annotation, each.annotation))
            for each in inspect.signature(step).parameters.values()
        ]
        vars(answer).update(vars(step), __signature__=inspect.Signature(options))
        made: Command = app_commands.Command(
            name=name or step.__name__.rstrip("_"), description=description, callback=answer
        )
        if group:
            group.add_command(made)
        return made

    return make


def gm_command(
    description: str, workload: Workload = WRITE, *, name: str = "", group: Group | None = None
) -> Decorator:
    return command(f"GM: {description}", workload, name=name, group=group, gm_only=True)


def one_of(**option: Mapping[str, str]) -> Callable[[C], C]:
    """An option takes one of these keys, shown by its label. Too many to list are suggested."""
    ((name, labels),) = option.items()
    if not can_be_choices(labels):
        return suggest(**{name: lambda context: labels.items()})
    shown = {key: clip(str(label).strip() or key, 100) for key, label in labels.items()}
    return app_commands.choices(**{name: [Choice(name=x, value=key) for key, x in shown.items()]})


def any_game(step: C) -> C:
    return one_of(game={system.name: system.title for system in every_game()})(step)


def suggest(**sources: Suggester) -> Callable[[C], C]:
    return app_commands.autocomplete(**{name: _matching(each) for name, each in sources.items()})


def _matching(
    source: Suggester,
) -> Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        dispatcher, caller, word = _dispatcher(interaction), caller_of(interaction), fold(typed)

        def matches(context: Context) -> list[Choice[str]]:
            found = [
                Choice(name=clip(shown or value, 100), value=value)
                for value, shown in dict(source(context)).items()
                if word in fold(f"{value} {shown}") and is_value(value)
            ]
            found.sort(key=lambda choice: word not in fold(without_hint(choice.name)))
            return found[:MOST_OPTIONS]

        with suppress(VadeError):
            if dispatcher.servers.has(caller.server):
                return await dispatcher.run_quickly(caller, matches, [])
        return []

    return complete


def without_hint(text: str) -> str:
    """A suggestion that was edited after it was picked arrives as it was shown."""
    return text.partition(" · ")[0]

"""A command for each game, with an option for each of its main fields and files."""

import inspect
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import discord
from discord import app_commands

from vade import systems
from vade.core.features import attachments_of, first_date_of
from vade.core.scene import Scene
from vade.core.schema.changes import setting
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.faces.discord import new_scenes, suggestions
from vade.faces.discord.controls import MOST_OPTIONS
from vade.faces.discord.dispatch import Workload, dispatcher_of
from vade.faces.discord.markup import clip
from vade.faces.discord.new_scenes import Opening
from vade.faces.discord.slash import HIDDEN, PREPARE, SETTINGS
from vade.inputs import bestiary

LONGEST_NAME = 32


class SlashOption(NamedTuple):
    name: str
    path: str
    kind: Any
    help: str


def _main_fields(model: type[Model], prefix: str = "") -> Iterator[tuple[str, Spec]]:
    for key, spec in specs(model).items():
        if spec.rare or spec.hidden or spec.kind in ("sections", "choices"):
            continue  # a crowd comes from a file, and a list is ticked in the GM's panel
        if spec.kind == "section":
            yield from _main_fields(spec.model, f"{prefix}{key}.")
        else:
            yield prefix + key, spec


def _kind(spec: Spec) -> Any:
    words: Any = tuple(map(str, spec.choices))
    if spec.kind == "choice" and len(words) <= MOST_OPTIONS:
        return Literal[words]
    if spec.kind == "int" and not words and spec.low is not None and spec.high is not None:
        ranged: Any = app_commands.Range
        return ranged[int, int(spec.low), int(spec.high)]
    return bool if spec.kind == "bool" else str


def _options(system: System[Scene]) -> list[SlashOption]:
    options = []
    for path, spec in _main_fields(system.scene):
        side = path.removesuffix(".name")
        if side in system.sides:
            help = "A new name, or a character whom the campaign knows"
            options.append(SlashOption(side, path, str, help))
        else:
            help = f"{spec.label}: {spec.help}" if spec.help else spec.label
            options.append(SlashOption(path.replace(".", "_"), path, _kind(spec), help))
    if first_date_of(system):  # a game that would not otherwise start in the present
        help = "The date, such as 2027-03-01 21:30, if the campaign has none yet"
        options.append(SlashOption("now", "calendar.now", str, help))
    for each in attachments_of(system):
        help = f"{each.label} ({', '.join(each.suffixes)})"
        options.append(
            SlashOption(each.path.replace(".", "_"), each.path, discord.Attachment, help)
        )
    # Whatever finds no room can still be given in settings.
    fit = [each for each in options if len(each.name) <= LONGEST_NAME and each.name != "settings"]
    taken = {each.name for each in fit}
    fit += [each for each in _extras(system) if each.name not in taken]
    return [*fit[: MOST_OPTIONS - 1], SlashOption("settings", "", str, SETTINGS)]


def _extras(system: System[Scene]) -> Iterator[SlashOption]:
    """Those with no path are an `Opening`'s."""
    yield SlashOption("prepare", "", str, PREPARE)
    yield SlashOption("hidden", "", bool, HIDDEN)
    for entry in bestiary.entries(system)[:1]:
        help = f"A ready-made entry for the {entry.side}. /bestiary describes them"
        yield SlashOption(bestiary.KEY, f"{entry.side}.{bestiary.KEY}", str, help)


def _command(system: System[Scene]) -> app_commands.Command[Any, ..., None]:
    options = {each.name: each for each in _options(system)}

    async def start(interaction: discord.Interaction, **given: Any) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        opening = Opening(**{name: v for name, v in given.items() if not options[name].path})
        values = {options[name].path: value for name, value in given.items() if options[name].path}
        attached = {k: v for k, v in values.items() if isinstance(v, discord.Attachment)}
        changes = {path: value for path, value in values.items() if path not in attached}
        await dispatcher_of(interaction).serve(
            interaction,
            Workload.WRITE,
            lambda context: new_scenes.from_options(context, system, setting(changes), opening),
            attached,
        )

    # The library reads a command's options from its function's signature.
    first, _ = inspect.signature(start).parameters.values()
    rest = [
        inspect.Parameter(name, first.KEYWORD_ONLY, default=None, annotation=each.kind)
        for name, each in options.items()
    ]
    vars(start)["__signature__"] = inspect.Signature([first, *rest])
    app_commands.describe(**{name: clip(each.help, 100) for name, each in options.items()})(start)
    command: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=system.name,
        description=clip(f"GM: start a scene. {system.summary}", 100),
        callback=start,
    )
    for side in system.sides:
        if side in options and options[side].kind is str:
            command.autocomplete(side)(
                suggestions.suggesting(suggestions.characters(system.name, side))
            )
    if bestiary.KEY in options and bestiary.entries(system):
        command.autocomplete(bestiary.KEY)(suggestions.suggesting(suggestions.beasts(system.name)))
    return command


def add_to(tree: app_commands.CommandTree[Any]) -> None:
    """A game that has the name of another command is started with /example or /load."""
    for name in systems.names():
        if not tree.get_command(name):
            tree.add_command(_command(systems.find(name)))

"""A command for each game, with an option for each of its main fields and files."""

import inspect
import re
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin

from discord import app_commands

from vade.app.named_files import File
from vade.core.scene import Scene
from vade.core.schema.changes import as_changes
from vade.core.schema.fields import Model, Spec, specs
from vade.core.system import System
from vade.faces.discord import slash
from vade.faces.discord.commands import new_scenes, people
from vade.faces.discord.commands.new_scenes import HIDDEN, PREPARE, SETTINGS, Opening
from vade.faces.discord.context import Context
from vade.faces.discord.controls import MOST_OPTIONS, can_be_choices
from vade.faces.discord.games import every_game, log
from vade.faces.discord.markup import clip, size
from vade.faces.discord.messages import Reply
from vade.inputs import bestiary

# Discord's limits. A command's size is that of all its names, descriptions and choices.
LARGEST_COMMAND = 8000
LONGEST_NAME, LONGEST_HELP = 32, 100
LARGEST_NUMBER = 2**53 - 1
NOT_IN_A_NAME = re.compile(r"[^\w\u0900-\u097f\u0e00-\u0e7f]")  # Devanagari and Thai keep marks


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
    if spec.kind == "choice" and can_be_choices(spec.choices):
        words: Any = tuple(map(str, spec.choices))
        return Literal[words]
    if spec.kind == "int" and not spec.choices and spec.low is not None and spec.high is not None:
        ranged: Any = app_commands.Range
        if -LARGEST_NUMBER <= spec.low <= spec.high <= LARGEST_NUMBER:
            return ranged[int, int(spec.low), int(spec.high)]
    return bool if spec.kind == "bool" else str


def _name(path: str) -> str:
    return NOT_IN_A_NAME.sub("_", path.lower())


def _own_options(system: System[Scene]) -> Iterator[SlashOption]:
    for path, spec in _main_fields(system.scene):
        side = path.removesuffix(".name")
        if side in system.sides:
            yield SlashOption(_name(side), path, str, new_scenes.KNOWN_OR_NEW)
        else:
            help = f"{spec.label}: {spec.help}" if spec.help else spec.label
            yield SlashOption(_name(path), path, _kind(spec), help.strip() or path)
    if system.first_date:  # a game that would not otherwise start in the present
        help = "The date, such as 2027-03-01 21:30, if the campaign has none yet"
        yield SlashOption("now", "calendar.now", str, help)
    for each in system.file_attachments:
        help = f"{each.label} ({', '.join(each.suffixes)})"
        yield SlashOption(_name(each.path), each.path, File, help)


def _options(system: System[Scene]) -> Iterator[SlashOption]:
    """As many as Discord allows. A field that finds no room can still be given in settings."""
    own = {each.name: each for each in _own_options(system) if size(each.name) <= LONGEST_NAME}
    own.pop("settings", None)
    extras = [each for each in _extras(system) if each.name not in own]
    room = LARGEST_COMMAND - (1 + MOST_OPTIONS) * (LONGEST_NAME + LONGEST_HELP)  # for choices
    for each in list(own.values())[: MOST_OPTIONS - len(extras)]:
        if get_origin(each.kind) is Literal:
            room -= 2 * size("".join(get_args(each.kind)))  # each is a name and a value
            yield each if room >= 0 else each._replace(kind=str)
        else:
            yield each
    yield from extras


def _extras(system: System[Scene]) -> Iterator[SlashOption]:
    """Those with no path are an `Opening`'s."""
    yield SlashOption("prepare", "", str, PREPARE)
    yield SlashOption("hidden", "", bool, HIDDEN)
    for entry in bestiary.entries(system)[:1]:
        help = f"A ready-made entry for the {entry.side}. /bestiary describes them"
        yield SlashOption(bestiary.KEY, f"{entry.side}.{bestiary.KEY}", str, help)
    yield SlashOption("settings", "", str, SETTINGS)


def _command(system: System[Scene]) -> slash.Command:
    # By the names of the function's parameters, which not every option's name could be.
    options = {f"option_{at}": each for at, each in enumerate(_options(system))}

    def start(context: Context, **given: Any) -> Reply:
        filled = [(options[key], value) for key, value in given.items() if value is not None]
        opening = Opening(**{each.name: value for each, value in filled if not each.path})
        values = {each.path: value for each, value in filled if each.path}
        files = {path: value for path, value in values.items() if isinstance(value, File)}
        changes = as_changes({path: value for path, value in values.items() if path not in files})
        return new_scenes.from_options(context, system, changes, files, opening)

    first, _ = inspect.signature(start).parameters.values()
    rest = [
        inspect.Parameter(name, first.KEYWORD_ONLY, default=None, annotation=each.kind)
        for name, each in options.items()
    ]
    vars(start)["__signature__"] = inspect.Signature([first, *rest])
    helps = {key: clip(each.help, LONGEST_HELP) for key, each in options.items()}
    app_commands.describe(**helps)(start)
    app_commands.rename(**{key: each.name for key, each in options.items()})(start)
    for key, each in options.items():
        side, _, field = each.path.partition(".")
        if side in system.sides and field == "name":
            slash.suggest(**{key: people.names(side)})(start)
        elif each.name == field == bestiary.KEY:
            slash.suggest(**{key: people.beasts(system.name)})(start)
    description = clip(f"start a scene. {system.summary}", LONGEST_HELP - len("GM: "))
    return slash.gm_command(description, name=_name(system.name))(start)


def add_to(tree: app_commands.CommandTree[Any]) -> None:
    """A game whose name is taken, or that finds no room, is started with /example or /load."""
    for system in every_game():
        if not tree.get_command(_name(system.name)):
            try:
                tree.add_command(_command(system))  # which refuses any past Discord's hundred
            except Exception as error:  # a house rule's code may raise anything
                log.warning("%s gets no command of its own: %s", system.name, error)

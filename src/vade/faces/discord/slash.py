"""What the slash commands share."""

from collections.abc import Callable, Mapping
from functools import partial
from types import ModuleType
from typing import Any

from discord import Attachment, Interaction, app_commands
from discord.app_commands import Choice

from vade import systems
from vade.faces.discord import news
from vade.faces.discord.context import Context
from vade.faces.discord.controls import MOST_OPTIONS
from vade.faces.discord.dispatch import Workload, dispatcher_of
from vade.faces.discord.new_scenes import GameSide
from vade.faces.discord.replies import Reply

SETTINGS = "Any other fields, as PATH=VALUE with spaces between. See /rules paths:True"
HIDDEN = "Play it in private: the channel is told nothing until you reveal the scene"
PREPARE = "A title. The scene is kept under it for later, and does not start"
READ, WRITE, PLANNING = Workload.READ, Workload.WRITE, Workload.PLANNING


def labelled(labels: Mapping[str, str]) -> list[Choice[str]]:
    return [Choice(name=label, value=key) for key, label in labels.items()][:MOST_OPTIONS]


def side_choices(roles: Mapping[str, GameSide]) -> list[Choice[str]]:
    return labelled({key: f"{system.title}: {side}" for key, (system, side) in roles.items()})


GAMES = labelled({name: systems.find(name).title for name in systems.names()})


async def serve(
    interaction: Interaction,
    workload: Workload,
    step: Callable[..., Reply],
    *args: object,
    file: Attachment | None = None,
) -> None:
    await dispatcher_of(interaction).serve(
        interaction, workload, lambda context: step(context, *args), {"file": file}
    )


async def serve_outside_scenes(
    interaction: Interaction,
    step: Callable[..., Reply],
    *args: object,
    file: Attachment | None = None,
) -> None:
    """A change to the campaign itself, which may show on the channel's card."""

    def change(context: Context) -> Reply:
        return step(context, *args)

    await serve(interaction, WRITE, partial(news.keeping_the_card, step=change), file=file)


def add_commands(tree: app_commands.CommandTree[Any], *modules: ModuleType) -> None:
    for each in (each for module in modules for each in vars(module).values()):
        if isinstance(each, app_commands.Command | app_commands.Group) and not each.parent:
            tree.add_command(each)

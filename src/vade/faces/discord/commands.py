"""The slash commands. Each only names its options, and the step that does the work."""

from collections.abc import Callable, Mapping
from typing import Any

import discord
from discord import Attachment, Interaction, app_commands
from discord.app_commands import Choice, autocomplete, choices, command, describe

from vade import systems
from vade.app.transcripts import FORMATS
from vade.faces.discord import duels, new_scenes, play, queries, seats, suggestions, undo_redo
from vade.faces.discord.controls import MOST_OPTIONS
from vade.faces.discord.dispatch import Workload, dispatcher_of
from vade.faces.discord.new_scenes import GameSide
from vade.faces.discord.replies import Reply
from vade.faces.discord.suggestions import suggesting, without_hint

SETTINGS = "Any other fields, as PATH=VALUE with spaces between. /rules lists them"
OUTSIDE = "Outside any scene: a character's edit, or an advance where no scene was"
READ, WRITE, PLANNING = Workload.READ, Workload.WRITE, Workload.PLANNING


def _choices(labels: Mapping[str, str]) -> list[Choice[str]]:
    return [Choice(name=label, value=key) for key, label in labels.items()][:MOST_OPTIONS]


def _side_choices(roles: Mapping[str, GameSide]) -> list[Choice[str]]:
    return _choices({key: f"{system.title}: {side}" for key, (system, side) in roles.items()})


GAMES = _choices({name: systems.find(name).title for name in systems.names()})


async def _serve(
    interaction: Interaction,
    workload: Workload,
    step: Callable[..., Reply],
    *args: object,
    file: Attachment | None = None,
) -> None:
    dispatcher = dispatcher_of(interaction)
    await dispatcher.serve(
        interaction, workload, lambda context: step(context, *args), {"file": file}
    )


# Starting


@command(description="GM: start a game's example scene")
@describe(game="Which game", settings=SETTINGS)
@choices(game=GAMES)
async def example(interaction: Interaction, game: str, settings: str = "") -> None:
    await _serve(interaction, WRITE, new_scenes.from_example, game, settings)


@command(description="GM: start a scene from a file")
@describe(file="A scene (.toml or .json)", settings=SETTINGS)
async def load(interaction: Interaction, file: Attachment, settings: str = "") -> None:
    await _serve(interaction, WRITE, new_scenes.from_file, settings, file=file)


@command(name="next", description="GM: start a scene that follows on from this one")
@describe(changes="Only what differs, as PATH=VALUE with spaces between")
async def next_(interaction: Interaction, changes: str = "") -> None:
    await _serve(interaction, WRITE, new_scenes.follow_on, changes)


@command(description="Challenge another player to a fight with no GM")
@describe(
    opponent="Whom you challenge",
    side="The side that you play",
    name="Your character's name",
    real_dice="Both roll real dice, and type them in",
    file="A table for both sides, such as their injuries",
    settings="Figures and rulings, as PATH=VALUE with spaces between",
)
@choices(side=_side_choices(duels.open_sides()))
async def duel(
    interaction: Interaction,
    opponent: discord.Member,
    side: str,
    name: str | None = None,
    real_dice: bool = False,
    file: Attachment | None = None,
    settings: str = "",
) -> None:
    rival = None if opponent.bot else opponent.id
    await _serve(
        interaction, WRITE, duels.challenge, rival, side, name, settings, real_dice, file=file
    )


# Playing


@command(description="Post the scene's card again")
@describe(number="GM: bring this scene of the campaign to this channel")
async def scene(
    interaction: Interaction, number: app_commands.Range[int, 1, 10**6] | None = None
) -> None:
    await _serve(interaction, WRITE, seats.show, number)


@command(description="GM: put this channel's scene away. Nothing is lost")
async def close(interaction: Interaction) -> None:
    await _serve(interaction, WRITE, seats.close)


@command(description="Take a side in this scene")
@describe(side="Which side", player="GM: give the seat to this player")
@autocomplete(side=suggesting(suggestions.sides))
async def seat(interaction: Interaction, side: str, player: discord.Member | None = None) -> None:
    await _serve(interaction, WRITE, seats.seat, without_hint(side), player.id if player else None)


@command(description="Give up your seat. A GM can free anyone's")
@describe(side="Which side")
@autocomplete(side=suggesting(suggestions.sides))
async def unseat(interaction: Interaction, side: str) -> None:
    await _serve(interaction, WRITE, seats.unseat, without_hint(side))


@command(description="Make any move, with its options or your own dice")
@describe(
    move="Which move",
    options="As key=value, with quotes around a value that has spaces",
    dice="What you rolled at the table, in order: 11 6+5+1",
)
@autocomplete(move=suggesting(suggestions.moves))
async def move(interaction: Interaction, move: str, options: str = "", dice: str = "") -> None:
    await _serve(interaction, WRITE, play.make_typed_move, f"{without_hint(move)} {options}", dice)


@command(description="Roll real dice and type them in, or let the bot roll")
@describe(real="True: the bot asks for each roll", side="GM: whose dice, if not the GM's own")
@autocomplete(side=suggesting(suggestions.sides))
async def dice(interaction: Interaction, real: bool, side: str | None = None) -> None:
    await _serve(interaction, WRITE, play.real_dice, real, without_hint(side) if side else None)


@command(name="set", description="GM: change any figure or ruling in this scene")
@describe(changes="PATH=VALUE, with spaces between. A list takes += and -=")
async def set_(interaction: Interaction, changes: str) -> None:
    await _serve(interaction, WRITE, play.change, changes)


@command(description="GM: read a sheet, a table or a herd into this scene")
@describe(what="What the file replaces", file="The file")
@autocomplete(what=suggesting(suggestions.attachments))
async def attach(interaction: Interaction, what: str, file: Attachment) -> None:
    await _serve(interaction, WRITE, play.attach, without_hint(what), file=file)


@command(description="GM: move the campaign's clock, for every character")
@describe(by="3d, 2 weeks or 1 year", to="2027-03-01 21:30, sunset, sunday or full-moon")
async def advance(interaction: Interaction, by: str | None = None, to: str | None = None) -> None:
    await _serve(interaction, WRITE, play.advance, to, by)


@command(description="Take back the last move: a GM, or both players of a duel")
@describe(campaign=OUTSIDE)
async def undo(interaction: Interaction, campaign: bool = False) -> None:
    await _serve(
        interaction, WRITE, undo_redo.outside_scenes if campaign else undo_redo.in_scene, "undo"
    )


@command(description="Restore the move that was undone, with the same dice")
@describe(campaign=OUTSIDE)
async def redo(interaction: Interaction, campaign: bool = False) -> None:
    await _serve(
        interaction, WRITE, undo_redo.outside_scenes if campaign else undo_redo.in_scene, "redo"
    )


# Looking


@command(description="Privately: all that you may see of this scene, however long")
async def status(interaction: Interaction) -> None:
    await _serve(interaction, READ, queries.status)


@command(description="Privately: the odds from here, if you may know them")
@describe(
    what_if="With these changes, as PATH=VALUE. Nothing is saved",
    move="Of this one move, with its options",
    best_moves="A map of each side's best move",
)
async def odds(
    interaction: Interaction, what_if: str = "", move: str = "", best_moves: bool = False
) -> None:
    await _serve(interaction, PLANNING, queries.odds, what_if, move, best_moves)


@command(description="Privately: what was played, as a file")
@describe(
    format="Markdown, unless you choose another",
    for_players="GM: leave out the secrets",
    campaign="GM: every scene, not just this one",
)
@choices(format=_choices({key: form.label for key, form in FORMATS.items()}))
async def transcript(
    interaction: Interaction,
    format: str = "markdown",
    for_players: bool = False,
    campaign: bool = False,
) -> None:
    await _serve(interaction, READ, queries.transcript, format, for_players, campaign)


@command(description="Privately: look up a rule, a move or a field")
@describe(topic="A rule's number, a move, a field or a word", game="If not this scene's")
@choices(game=GAMES)
@autocomplete(topic=suggesting(suggestions.topics))
async def rules(interaction: Interaction, topic: str = "", game: str | None = None) -> None:
    await _serve(interaction, READ, queries.rules, without_hint(topic), game)


@command(name="help", description="Privately: how to play here")
async def help_(interaction: Interaction) -> None:
    await _serve(interaction, READ, queries.help_)


# The campaign and the server


@command(description="GM: the clock, the characters, the scenes and what is due")
async def campaign(interaction: Interaction) -> None:
    await _serve(interaction, READ, queries.campaign)


@command(description="GM: show, add or edit a character of the campaign")
@describe(
    name="Who",
    changes="FIELD=VALUE, with spaces between",
    side="Needed for someone new",
    file="Their sheet or table",
)
@choices(side=_side_choices(new_scenes.every_side()))
@autocomplete(name=suggesting(suggestions.characters()))
async def character(
    interaction: Interaction,
    name: str,
    changes: str = "",
    side: str | None = None,
    file: Attachment | None = None,
) -> None:
    await _serve(interaction, WRITE, new_scenes.character, name, side, changes, file=file)


gm = app_commands.Group(
    name="gm",
    description="Say who this server's GMs are",
    default_permissions=discord.Permissions(manage_guild=True),
)


@gm.command(description="Make a member, or everyone with a role, a GM. GMs see every secret")
@describe(who="A member or a role")
async def add(interaction: Interaction, who: discord.Member | discord.Role) -> None:
    await _serve(interaction, WRITE, seats.appoint, who.id, isinstance(who, discord.Role), True)


@gm.command(description="Take a member or a role off the list of GMs")
@describe(who="A member or a role")
async def remove(
    interaction: Interaction, who: discord.User | discord.Member | discord.Role
) -> None:
    await _serve(interaction, WRITE, seats.appoint, who.id, isinstance(who, discord.Role), False)


@gm.command(name="list", description="Show who the GMs are")
async def list_(interaction: Interaction) -> None:
    await _serve(interaction, READ, seats.list_gms)


def add_to(tree: app_commands.CommandTree[Any]) -> None:
    """Every command above."""
    for each in globals().values():
        if isinstance(each, app_commands.Command | app_commands.Group) and not each.parent:
            tree.add_command(each)

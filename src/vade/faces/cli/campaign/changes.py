"""The commands that change a campaign: its characters, clock and place."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.core.errors import BadInput
from vade.faces.cli.campaign.shared import campaign_argument, open_to_change

if TYPE_CHECKING:
    from vade.campaign.campaign import Campaign
    from vade.campaign.journal import Entry

field_changes = click.argument("changes", nargs=-1, metavar="[FIELD=VALUE]...")


@click.command()
@campaign_argument
@click.argument("side")
@field_changes
def add(file: Path, side: str, changes: Sequence[str]) -> None:
    """Add a character for a SIDE of a game, from fields or from sheet=FILE.

    Example: vade campaign add chronicle.vade exorcist name=Agnes ego=18 spd=3
    """
    from vade import systems
    from vade.core.text import fold, nearest, quoted

    games = {key: name for name in systems.names() for key in systems.find(name).sides}
    if not (key := next((k for k in games if k in (fold(side), f"{fold(side)}s")), None)):
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, games)}")
    _edit(open_to_change(file), games[key], key, None, changes)


@click.command()
@campaign_argument
@click.argument("name")
@field_changes
@click.option(
    "--side", metavar="SIDE", help="Which, if the name is used in several games or roles."
)
def edit(file: Path, name: str, changes: Sequence[str], side: str | None) -> None:
    """Change a character, lasting figures too.

    Example: vade campaign edit chronicle.vade Agnes overall_levels=2
    """
    from vade.app.reports import campaign_report
    from vade.core.text import fold, listed

    opened = open_to_change(file)
    roles = campaign_report.roles(opened, name)
    fitting = [role for role in roles if not side or role.character.side == fold(side)]
    if len(fitting) != 1:
        raise BadInput(
            f"Say which, with --side: {listed([role.character.side for role in roles], 'or')}."
        )
    game, who = fitting[0].system.name, fitting[0].character
    _edit(opened, game, who.side, who.name, changes)


def _edit(
    opened: "Campaign", game: str, side: str, name: str | None, written: Sequence[str]
) -> None:
    from vade import systems
    from vade.core.schema.changes import read_change
    from vade.inputs import scene_files

    given = [read_change(text).within(side) for text in written]
    whole, notes = scene_files.with_files(systems.find(game), given, scene_files.folder(Path()))
    named = [str(change.value) for change in whole if change.path.means(f"{side}.name")]
    changes = [change.inside(side) for change in whole if not change.path.means(f"{side}.name")]
    if name and any(change.path.means(f"{side}.name") for change in given):
        raise BadInput("A name is the character (T6). For another name, add a character.")
    if not (name or named):
        raise BadInput("Give name=NAME, or a sheet that has one.")
    _tell(opened.edit(game, side, name or named[-1], changes, [note for _, note in notes]))


def _tell(entry: "Entry") -> None:
    from vade.faces.cli import rendering

    rendering.tell([told.shown().item for told in entry.lines])


@click.command()
@campaign_argument
@click.argument("words", nargs=-1, required=True, metavar="to=WHEN|by=SPAN [DICE]...")
def advance(file: Path, words: Sequence[str]) -> None:
    """Move the clock, for every character.

    Example: vade campaign advance chronicle.vade by=3d
    """
    from vade.campaign.journal import NO_SCENE
    from vade.core.moves import Advance
    from vade.inputs import command_line

    _, args, dice = command_line.arguments(Advance, words)
    _tell(open_to_change(file).play(NO_SCENE, command_line.make_move(Advance, args), dice))


@click.command()
@campaign_argument
@field_changes
def place(file: Path, changes: Sequence[str]) -> None:
    """Move the campaign: its latitude, longitude and timezone.

    Example: vade campaign place chronicle.vade latitude=51.5 longitude=0 timezone=London
    """
    from vade.campaign.journal import NO_SCENE
    from vade.core.moves import Set
    from vade.core.schema.changes import read_change

    _tell(open_to_change(file).play(NO_SCENE, Set.of([*map(read_change, changes)])))


@click.command()
@campaign_argument
@click.option("--redo", is_flag=True, help="Restore what was undone.")
def undo(file: Path, redo: bool) -> None:
    """Take back the last add, edit, advance or place. Moves are undone in their scene.

    Example: vade campaign undo chronicle.vade
    """
    from vade.campaign.journal import NO_SCENE

    opened = open_to_change(file)
    entry = opened.redo(NO_SCENE) if redo else opened.undo(NO_SCENE)
    click.echo(f"{'Redone' if redo else 'Undone'}: {entry.verb}.")


@click.command()
@campaign_argument
@click.argument("scene", type=click.IntRange(1, 10**6))
def discard(file: Path, scene: int) -> None:
    """Take back a scene that has no moves.

    Example: vade campaign discard chronicle.vade 1
    """
    open_to_change(file).discard(scene)
    click.echo(f"Scene {scene} is discarded.")


COMMANDS = (add, edit, advance, place, undo, discard)

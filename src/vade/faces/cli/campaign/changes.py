"""The commands that change a campaign's clock and place, or take a change back."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from vade.app.playing import play
from vade.app.screens import logs
from vade.app.session import NO_SCENE
from vade.core.moves import Advance, Set
from vade.core.schema.changes import read_change
from vade.faces.cli import output
from vade.faces.cli.opening import open_to_change, tell
from vade.faces.cli.options import campaign_argument, field_changes
from vade.faces.cli.playing.advancing import past_warnings
from vade.inputs import command_line


@click.command()
@campaign_argument
@click.argument("when", nargs=-1, required=True)
def date(file: Path, when: Sequence[str]) -> None:
    """Put the clock to any date, until the first advance. Whatever is dated moves with it.

    Example: vade campaign date chronicle.vade 1926-10-31 21:30
    """
    tell(play.set_date(open_to_change(file), {"now": " ".join(when)}))


@click.command()
@campaign_argument
@click.argument("words", nargs=-1, required=True, metavar="to=WHEN|by=SPAN [DICE]...")
@click.option("--rolls", is_flag=True, help="Show every roll, night by night.")
def advance(file: Path, words: Sequence[str], rolls: bool) -> None:
    """Move the clock, for every character.

    Example: vade campaign advance chronicle.vade by=3d
    """
    _, args, dice = command_line.arguments(Advance, words)
    opened, move = open_to_change(file), command_line.make_move(Advance, args)
    played = past_warnings(partial(play.move, opened, NO_SCENE, move, dice))
    tell(played)
    output.show(logs.account_of(opened, played, with_rolls=rolls))


@click.command()
@campaign_argument
@field_changes
def place(file: Path, changes: Sequence[str]) -> None:
    """Move the campaign: to a city, or to a latitude, longitude and timezone.

    Example: vade campaign place chronicle.vade city=London
    """
    tell(play.move(open_to_change(file), NO_SCENE, Set.of([*map(read_change, changes)])))


@click.command()
@campaign_argument
@click.option("--redo", is_flag=True, help="Restore what was undone.")
def undo(file: Path, redo: bool) -> None:
    """Take back the last thing done outside any scene. Moves are undone in their scene.

    Example: vade campaign undo chronicle.vade
    """
    click.echo((play.redo if redo else play.undo)(open_to_change(file), NO_SCENE).taken_back)


@click.command()
@campaign_argument
@click.argument("scene", type=click.IntRange(1, 10**6))
def discard(file: Path, scene: int) -> None:
    """Take back a scene that has no moves.

    Example: vade campaign discard chronicle.vade 1
    """
    play.discard(open_to_change(file), scene)
    click.echo(f"Scene {scene} is discarded.")


COMMANDS = (date, advance, place, undo, discard)

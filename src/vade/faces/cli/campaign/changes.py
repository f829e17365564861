"""The commands that change a campaign's clock, place and house numbers, or take a change back."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from vade import systems
from vade.app import house_numbers
from vade.app.named_files import File
from vade.app.playing import play
from vade.app.playing.play import Played
from vade.app.reports import house_report
from vade.app.screens import logs
from vade.app.session import NO_SCENE, Session
from vade.core.errors import BadInput, located
from vade.core.moves import Advance, Set
from vade.core.schema.changes import read_change
from vade.core.text import listed
from vade.faces.cli import options, output
from vade.faces.cli.opening import changes_campaign, open_campaign, open_to_change, past_warnings
from vade.faces.cli.options import campaign_argument, field_changes
from vade.inputs import scene_files, typed_lines


@changes_campaign
@click.argument("when", nargs=-1, required=True)
def date(session: Session, when: Sequence[str]) -> Played:
    """Put the clock to any date, until the first advance. Whatever is dated moves with it.

    Example: vade campaign date chronicle.vade 1926-10-31 21:30
    """
    return play.set_date(session, {"now": " ".join(when)})


@changes_campaign
@click.argument("words", nargs=-1, required=True, metavar="to=WHEN|by=SPAN [DICE]...")
@click.option("--rolls", is_flag=True, help="Show every roll, night by night.")
def advance(session: Session, words: Sequence[str], rolls: bool) -> None:
    """Move the clock, for every character.

    Example: vade campaign advance chronicle.vade by=3d
    """
    _, args, dice = typed_lines.arguments(Advance, words)
    move = typed_lines.make_move(Advance, args)
    played = past_warnings(partial(play.move, session, NO_SCENE, move, dice))
    output.tell(played.told)
    output.show(logs.account_of(session, played, with_rolls=rolls))


@changes_campaign
@field_changes
def place(session: Session, changes: Sequence[str]) -> Played:
    """Move the campaign: to a city, or to a latitude, longitude and timezone.

    Example: vade campaign place chronicle.vade city=London
    """
    return play.move(session, NO_SCENE, Set.of([*map(read_change, changes)]))


@changes_campaign
@click.option("--redo", is_flag=True, help="Restore what was undone.")
def undo(session: Session, redo: bool) -> None:
    """Take back the last thing done outside any scene. Moves are undone in their scene.

    Example: vade campaign undo chronicle.vade
    """
    click.echo((play.redo if redo else play.undo)(session, NO_SCENE).taken_back)


@changes_campaign
@click.argument("scene", type=click.IntRange(1, 10**6))
def discard(session: Session, scene: int) -> None:
    """Take back a scene that has no moves.

    Example: vade campaign discard chronicle.vade 1
    """
    play.discard(session, scene)
    click.echo(f"Scene {scene} is discarded.")


@click.command()
@campaign_argument
@click.argument("game")
@click.argument("words", nargs=-1, metavar="[KEY=VALUE]...")
@click.option("--running", is_flag=True, help="Change the game's running scenes too.")
@click.option("--reset", is_flag=True, help="First go back to the source.")
@click.option("--load", type=options.PATH, metavar="FILE", help="First take this file's set.")
@click.option("--save", type=options.PATH, metavar="FILE", help="Write the set to this file.")
def house(
    file: Path,
    game: str,
    words: Sequence[str],
    running: bool,
    reset: bool,
    load: Path | None,
    save: Path | None,
) -> None:
    """Set a game's house numbers and rulings, and show those that differ from the source.

    Example: vade campaign house chronicle.vade exorcism goal=12 order=dex
    """
    if reset and load:
        raise BadInput("Choose --reset or --load, not both.")
    system, changes = systems.find(game), [read_change(word) for word in words]
    instead: dict[str, object] | None = {} if reset else None
    if load:
        with located(str(load)):
            data = scene_files.read_bytes(load)
        instead = house_numbers.from_file(system, File(str(load), data))
    if changes or running or instead is not None:
        if not file.exists():  # so that a mistake leaves no empty campaign behind
            house_numbers.with_changes(system, instead or {}, changes)
        session = open_to_change(file, create=bool(changes or load))
        done = house_numbers.change(session, system, changes, instead=instead, in_running=running)
        for played in done.in_scenes:
            click.echo(f"In scene {played.number}:")
            output.tell(played.told)
        for remark in done.remarks:
            click.echo(str(remark))
    else:
        session = open_campaign(file)
    ruleset = house_numbers.of_campaign(session, system)
    output.show([house_report.differences(system, ruleset, by_key=True)])
    if not running and (behind := house_numbers.behind(session, system)):
        which = f"scene{'s' * (len(behind) > 1)} {listed([*map(str, behind)])}"
        click.echo(f"To have {which} go on by these too, add --running.")
    if save:
        output.write(save, [house_numbers.as_file(system, ruleset.unusual).text])

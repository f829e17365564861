"""The command for a campaign's house numbers and rulings."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade import systems
from vade.app import house_numbers
from vade.app.named_files import File
from vade.app.reports import house_report
from vade.core.errors import BadInput, located
from vade.core.schema.changes import read_change
from vade.core.text import listed
from vade.faces.cli import options, output
from vade.faces.cli.opening import open_campaign, open_to_change, tell
from vade.faces.cli.options import campaign_argument
from vade.inputs import scene_files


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
            tell(played)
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

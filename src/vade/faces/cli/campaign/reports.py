"""The commands that only read a campaign."""

from dataclasses import asdict
from pathlib import Path

import click

from vade.app import people, seats
from vade.app.files import transcripts
from vade.app.reports import campaign_report
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.cli import options, output
from vade.faces.cli.opening import open_campaign
from vade.faces.cli.options import campaign_argument, to_file


@click.command()
@campaign_argument
@click.argument("name", required=False)
def show(file: Path, name: str | None) -> None:
    """Show the clock, the characters, the scenes and what is due; or one character in full.

    Example: vade campaign show chronicle.vade
    """
    opened = open_campaign(file)
    if name:
        output.show(campaign_report.person(people.find(opened, name)))
    else:
        output.show(campaign_report.everything(opened))


@click.command()
@campaign_argument
@click.option("--scene", type=click.IntRange(1, 10**6), metavar="N", help="Only this scene.")
@click.option("--players", is_flag=True, help="Leave out the GM's secrets.")
@click.option("--as", "person", metavar="NAME", help="As --players, with this one's own secrets.")
@click.option(
    "--format",
    "form",
    type=click.Choice([*transcripts.FORMATS], case_sensitive=False),
    help="Default: by the output's name, or markdown.",
)
@to_file
def transcript(
    file: Path,
    scene: int | None,
    players: bool,
    person: str | None,
    form: str | None,
    target: Path | None,
) -> None:
    """Write out what was played.

    Example: vade campaign transcript chronicle.vade --players --format bbcode
    """
    by_suffix = {each.suffix: name for name, each in transcripts.FORMATS.items()}
    form = form or by_suffix.get(target.suffix.lower() if target else "", "markdown")
    opened = open_campaign(file)
    seat = seats.seat_named(opened, person) if person is not None else SPECTATOR if players else GM
    text = transcripts.transcript(opened.as_seat(seat), scene, form)
    output.write(target, [text], transcripts.FORMATS[form].encoding)


@click.command()
@campaign_argument
@options.as_json
def audit(file: Path, as_json: bool) -> None:
    """Replay the journal, and report what today's rules would settle otherwise.

    Example: vade campaign audit chronicle.vade
    """
    found = campaign_report.audit(open_campaign(file))
    if as_json:
        output.print_json(found._asdict() | {"findings": [*map(asdict, found.findings)]})
    else:
        output.show(campaign_report.audit_shapes(found))


@click.command()
@campaign_argument
@options.as_json
def dice(file: Path, as_json: bool) -> None:
    """Set the faces that were rolled beside those expected, with typed dice apart.

    Example: vade campaign dice chronicle.vade
    """
    tallies = campaign_report.dice(open_campaign(file))
    if as_json:
        output.print_json([*map(asdict, tallies)])
    else:
        output.show(campaign_report.dice_shapes(tallies))


COMMANDS = (show, transcript, audit, dice)

"""The commands that only read a campaign."""

from dataclasses import asdict
from pathlib import Path

import click

from vade.app import people, seats
from vade.app.files import transcripts
from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.core.views.visibility import GM, SPECTATOR
from vade.faces.cli import options, output
from vade.faces.cli.opening import reads_campaign
from vade.faces.cli.options import to_file


@reads_campaign
@click.argument("name", required=False)
def show(session: Session, name: str | None) -> None:
    """Show the clock, the characters, the scenes and what is due; or one character in full.

    Example: vade campaign show chronicle.vade
    """
    if name:
        output.show(campaign_report.person(people.find(session, name)))
    else:
        output.show(campaign_report.everything(session))


@reads_campaign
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
    session: Session,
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
    seat = seats.seat_named(session, person) if person is not None else SPECTATOR if players else GM
    text = transcripts.transcript(session.as_seat(seat), scene, form)
    output.write(target, [text], transcripts.FORMATS[form].encoding)


@reads_campaign
@options.as_json
def audit(session: Session, as_json: bool) -> None:
    """Replay the journal, and report what today's rules would settle otherwise.

    Example: vade campaign audit chronicle.vade
    """
    found = campaign_report.audit(session)
    if as_json:
        output.print_json(found._asdict() | {"findings": [*map(asdict, found.findings)]})
    else:
        output.show(campaign_report.audit_shapes(found))


@reads_campaign
@options.as_json
def dice(session: Session, as_json: bool) -> None:
    """Set the faces that were rolled beside those expected, with typed dice apart.

    Example: vade campaign dice chronicle.vade
    """
    tallies = campaign_report.dice(session)
    if as_json:
        output.print_json([*map(asdict, tallies)])
    else:
        output.show(campaign_report.dice_shapes(tallies))

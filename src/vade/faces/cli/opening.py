"""Opening the campaign that a command names, and telling what was done to it."""

from pathlib import Path

import click

from vade.app.files import backups, notices
from vade.app.playing.play import Played
from vade.app.session import Session
from vade.faces.cli import output


def open_campaign(path: Path | None, create: bool = False, seed: int | None = None) -> Session:
    """It stays open until the command ends."""
    return click.get_current_context().with_resource(Session.open(path, create=create, seed=seed))


def open_to_change(path: Path | None, create: bool = False, seed: int | None = None) -> Session:
    """A campaign that is checked before it is written to, and copied afterwards."""
    session = open_campaign(path, create, seed)
    click.get_current_context().with_resource(backups.looked_after(session))
    offer_rules(session)
    return session


def offer_rules(session: Session) -> None:
    for game in notices.offered_rules(session):
        click.echo(
            f"The house rule {game} is not installed, but this campaign has its text. "
            f'To read it: vade campaign rule-file "{session.path}" {game}',
            err=True,
        )


def tell(played: Played) -> None:
    output.tell(played.told)

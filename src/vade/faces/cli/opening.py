"""Opening the campaign that a command names, and making a change to it."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path

import click

from vade.app.files import backups, notices
from vade.app.playing.play import Played
from vade.app.session import Session
from vade.faces.cli import output, streams
from vade.faces.cli.options import campaign_argument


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


def how_to_date(file: Path) -> str:
    return f'To set it: vade campaign date "{file}" WHEN. For the place: vade campaign place.'


def reads_campaign(command: Callable[..., None]) -> click.Command:
    """A command whose first argument is a campaign's FILE, which it is given open."""
    return _given_campaign(open_campaign, command)


def changes_campaign(command: Callable[..., Played | None]) -> click.Command:
    """Likewise, for one that changes it. If it returns what was played, that is told."""
    return _given_campaign(open_to_change, command)


def _given_campaign(
    open_: Callable[[Path], Session], command: Callable[..., Played | None]
) -> click.Command:
    @click.command(command.__name__.rstrip("_").replace("_", "-"))
    @campaign_argument
    @wraps(command)
    def run(file: Path, **its_own: object) -> None:
        if played := command(open_(file), **its_own):
            output.tell(played.told)

    return run


def past_warnings(move: Callable[..., Played]) -> Played:
    """A script is warned, and goes on. A GM at the keyboard is asked."""
    played = move()
    for warning in played.warnings:
        click.echo(str(warning.as_sentence()), err=True)
    if not played.warnings:
        return played
    if streams.someone_is_typing() and not click.confirm("Advance anyway?", err=True):
        return played
    return move(anyway=True)

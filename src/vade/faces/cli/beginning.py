"""Asking when and where a new campaign begins, or saying what was assumed (T8)."""

from pathlib import Path

import click

from vade.app.playing import play
from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.core.errors import BadInput

QUESTIONS = {
    "now": "When does it begin, such as 1926-10-31 21:30? [Enter: decide later]",
    "city": "In or near which city? [Enter: Paris, for now]",
}


def ask(given: dict[str, str]) -> dict[str, str]:
    """What was given, and the answers to whatever was not."""
    answers = dict(given)
    for key, question in QUESTIONS.items():
        while key not in answers:
            if not (text := click.prompt(question, "", show_default=False, prompt_suffix=" ")):
                break
            try:
                with Session.open(None) as trial:
                    play.set_date(trial, {key: text})
                answers[key] = text
            except BadInput as error:
                click.echo(error.message)
    return answers


def how_to_set(file: Path) -> str:
    return f'To set it: vade campaign date "{file}" WHEN. For the place: vade campaign place.'


def tell_if_assumed(session: Session, file: Path) -> None:
    if not play.date_is_given(session):
        now = campaign_report.clock(session).value
        click.echo(f"It has been given no date, so it is {now}. {how_to_set(file)}", err=True)

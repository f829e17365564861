"""The commands that make, copy and bring back a campaign's file."""

from pathlib import Path

import click

from vade import data_folder
from vade.app.files import backups, campaign_list, notices
from vade.app.playing import play
from vade.app.session import Session
from vade.core.errors import BadInput, located
from vade.faces.cli import opening, options, output, streams
from vade.faces.cli.opening import open_campaign, reads_campaign
from vade.faces.cli.options import campaign_argument, to_file
from vade.house_rules import files
from vade.inputs.scene_files import read_bytes

QUESTIONS = {
    "now": "When does it begin, such as 1926-10-31 21:30? [Enter: decide later]",
    "city": "In or near which city? [Enter: Paris, for now]",
}


def _ask_when_and_where(given: dict[str, str]) -> dict[str, str]:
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


@click.command()
@campaign_argument
@click.option("--date", metavar="WHEN", help="When it begins. At a terminal, vade asks.")
@click.option("--city", metavar="CITY", help="Where it begins. At a terminal, vade asks.")
def new(file: Path, date: str | None, city: str | None) -> None:
    """Begin an empty campaign.

    Example: vade campaign new chronicle.vade --date 1926-10-31 --city Prague
    """
    if file.exists():
        raise BadInput(f"{file} exists already.")
    given = {key: value for key, value in (("now", date), ("city", city)) if value}
    if streams.someone_is_typing():
        given = _ask_when_and_where(given)
    told = campaign_list.begin_at(file, given)
    click.echo(f"Started a new campaign: {file}")
    output.tell(told)
    if "now" not in given:
        click.echo(f"It has no date yet. {opening.how_to_date(file)}")


@reads_campaign
@click.argument("copy", type=options.PATH)
def backup(session: Session, copy: Path) -> None:
    """Copy the campaign to a new file, safely, even while it is being played.

    Example: vade campaign backup chronicle.vade chronicle-copy.vade
    """
    backups.back_up(session, copy)
    click.echo(f"Backed up to {copy}.")


@click.command()
@campaign_argument
@click.argument("copy", type=options.PATH, required=False)
@click.option("--list", "only_list", is_flag=True, help="Only list the copies that vade keeps.")
def restore(file: Path, copy: Path | None, only_list: bool) -> None:
    """Go back to a COPY, or to the latest automatic one. The file that it replaces is kept.

    Example: vade campaign restore chronicle.vade
    """
    if only_list and (kept := backups.every_copy(file)):
        click.echo("\n".join(map(str, kept)))
        return
    copy = copy or next((each.path for each in backups.copies_of(file)), None)
    if only_list or not copy:
        raise backups.no_copies(file)
    restored = backups.restore(file, copy)
    click.echo(f"Restored {file} from {copy}.")
    if restored.replaced:
        click.echo(f"The file that it replaces is now {restored.replaced}.")
    if restored.links_lost:
        click.echo(
            "The copy's links were left out, as any may have been revoked. Hand out new ones."
        )
    opening.offer_rules(open_campaign(file))


@reads_campaign
@to_file
def export(session: Session, target: Path | None) -> None:
    """Write the whole campaign as JSON, secrets and all.

    Example: vade campaign export chronicle.vade -o chronicle.json
    """
    output.write(target, backups.as_export(session))


@click.command("import")
@click.argument("exported", type=options.PATH)
@campaign_argument
def import_(exported: Path, file: Path) -> None:
    """Make a new campaign FILE from an export.

    Example: vade campaign import chronicle.json restored.vade
    """
    with located(str(exported)):
        backups.import_into(file, read_bytes(exported, backups.LARGEST_EXPORT))
    click.echo(f"Imported into {file}.")
    opening.offer_rules(open_campaign(file))


@reads_campaign
@click.argument("game")
@to_file
def rule_file(session: Session, game: str, target: Path | None) -> None:
    """Show the text of a house rule that the campaign keeps. It is not run.

    Example: vade campaign rule-file chronicle.vade seance
    """
    text, folder = notices.kept_rule(session, game), data_folder.folder(files.FOLDER)
    output.write(target, [text])
    if not target:
        click.echo(
            "\nThis is a program, and can do anything that you can do on your computer. "
            f'If you trust it, install it by adding: -o "{folder / game}.py"',
            err=True,
        )

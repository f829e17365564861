"""`vade campaign`: looking after a campaign between scenes."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vade.core.errors import BadInput, located
from vade.faces.cli import options

if TYPE_CHECKING:
    from vade.campaign.campaign import Campaign
    from vade.campaign.journal import Entry

_PATH = click.Path(path_type=Path, readable=False)
file = click.argument("file", type=_PATH)
output = click.option("-o", "--output", type=_PATH, metavar="FILE", help="Write to this file.")
pairs = click.argument("changes", nargs=-1, metavar="[FIELD=VALUE]...")


@click.group()
def campaign() -> None:
    """Look after a campaign: its characters, clock, transcripts and copies.

    Example: vade campaign show chronicle.vade
    """


def _open(path: Path, create: bool = False) -> "Campaign":
    from vade.campaign.campaign import Campaign

    return click.get_current_context().with_resource(Campaign(path, create=create))


def _open_to_change(path: Path) -> "Campaign":
    return click.get_current_context().with_resource(options.to_change(path))


def _tell(entry: "Entry") -> None:
    from vade.faces.cli import rendering

    rendering.tell([told.shown().item for told in entry.lines])


@campaign.command()
@file
def new(file: Path) -> None:
    """Begin an empty campaign.

    Example: vade campaign new chronicle.vade
    """
    if file.exists():
        raise BadInput(f"{file} exists already.")
    _open(file, create=True)
    click.echo(f"Started a new campaign: {file}")


@campaign.command()
@file
@click.argument("name", required=False)
def show(file: Path, name: str | None) -> None:
    """Show the clock, the characters, the scenes and what is due; or one character in full.

    Example: vade campaign show chronicle.vade
    """
    from vade.app.reports import campaign_report

    opened = _open(file)
    options.show(
        campaign_report.sheets(opened, name) if name else campaign_report.everything(opened)
    )


@campaign.command()
@file
@click.argument("side")
@pairs
def add(file: Path, side: str, changes: Sequence[str]) -> None:
    """Add a character for a SIDE of a game, from fields or from sheet=FILE.

    Example: vade campaign add chronicle.vade exorcist name=Agnes ego=18 spd=3
    """
    from vade import systems
    from vade.core.text import fold, nearest, quoted

    games = {key: name for name in systems.names() for key in systems.find(name).sides}
    if not (key := next((k for k in games if k in (fold(side), f"{fold(side)}s")), None)):
        raise BadInput(f"{quoted(side)} is no side. {nearest(side, games)}")
    _edit(_open_to_change(file), games[key], key, None, changes)


@campaign.command()
@file
@click.argument("name")
@pairs
@click.option(
    "--side", metavar="SIDE", help="Which, if the name is used in several games or roles."
)
def edit(file: Path, name: str, changes: Sequence[str], side: str | None) -> None:
    """Change a character, lasting figures too.

    Example: vade campaign edit chronicle.vade Agnes overall_levels=2
    """
    from vade.app.reports import campaign_report
    from vade.core.text import fold, listed

    opened = _open_to_change(file)
    roles = campaign_report.roles(opened, name)
    fitting = [role for role in roles if not side or role.character.side == fold(side)]
    if len(fitting) != 1:
        raise BadInput(
            f"Say which, with --side: {listed([role.character.side for role in roles], 'or')}."
        )
    _edit(
        opened,
        fitting[0].system.name,
        fitting[0].character.side,
        fitting[0].character.name,
        changes,
    )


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


@campaign.command()
@file
@click.argument("words", nargs=-1, required=True, metavar="to=WHEN|by=SPAN [DICE]...")
def advance(file: Path, words: Sequence[str]) -> None:
    """Move the clock, for every character.

    Example: vade campaign advance chronicle.vade by=3d
    """
    from vade.campaign.journal import NO_SCENE
    from vade.core.moves import Advance
    from vade.inputs import command_line

    _, args, dice = command_line.arguments(Advance, words)
    _tell(_open_to_change(file).play(NO_SCENE, command_line.make_move(Advance, args), dice))


@campaign.command()
@file
@pairs
def place(file: Path, changes: Sequence[str]) -> None:
    """Move the campaign: its latitude, longitude and timezone.

    Example: vade campaign place chronicle.vade latitude=51.5 longitude=0 timezone=London
    """
    from vade.campaign.journal import NO_SCENE
    from vade.core.moves import Set
    from vade.core.schema.changes import read_change

    _tell(_open_to_change(file).play(NO_SCENE, Set.of([*map(read_change, changes)])))


@campaign.command()
@file
@click.option("--redo", is_flag=True, help="Restore what was undone.")
def undo(file: Path, redo: bool) -> None:
    """Take back the last add, edit, advance or place. Moves are undone in their scene.

    Example: vade campaign undo chronicle.vade
    """
    from vade.campaign.journal import NO_SCENE

    opened = _open_to_change(file)
    entry = opened.redo(NO_SCENE) if redo else opened.undo(NO_SCENE)
    click.echo(f"{'Redone' if redo else 'Undone'}: {entry.verb}.")


@campaign.command()
@file
@click.argument("scene", type=click.IntRange(1, 10**6))
def discard(file: Path, scene: int) -> None:
    """Take back a scene that has no moves.

    Example: vade campaign discard chronicle.vade 1
    """
    _open_to_change(file).discard(scene)
    click.echo(f"Scene {scene} is discarded.")


@campaign.command()
@file
@click.option("--scene", type=click.IntRange(1, 10**6), metavar="N", help="Only this scene.")
@click.option("--players", is_flag=True, help="Leave out the GM's secrets.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["markdown", "bbcode", "html", "csv", "json"], case_sensitive=False),
    help="Default: by the output's name, or markdown.",
)
@output
def transcript(
    file: Path, scene: int | None, players: bool, form: str | None, output: Path | None
) -> None:
    """Write out what was played.

    Example: vade campaign transcript chronicle.vade --players --format bbcode
    """
    from vade.app.reports.transcripts import FORMATS, transcript
    from vade.core.views.visibility import GM, SPECTATOR

    by_suffix = {each.suffix: name for name, each in FORMATS.items()}
    form = form or by_suffix.get(output.suffix.lower() if output else "", "markdown")
    text = transcript(_open(file), scene, SPECTATOR if players else GM, form)
    options.write(output, [text], FORMATS[form].encoding)


@campaign.command()
@file
@options.as_json
def audit(file: Path, as_json: bool) -> None:
    """Replay the journal, and report what today's rules would settle otherwise.

    Example: vade campaign audit chronicle.vade
    """
    from vade.app.reports import campaign_report
    from vade.campaign import audit

    replayed, findings = audit.audit(_open(file))
    if as_json:
        return options.print_json({"replayed": replayed, "findings": [*map(asdict, findings)]})
    return options.show(campaign_report.audit_shapes(replayed, findings))


@campaign.command()
@file
@options.as_json
def dice(file: Path, as_json: bool) -> None:
    """Set the faces that were rolled beside those expected, with typed dice apart.

    Example: vade campaign dice chronicle.vade
    """
    from vade.app.reports import campaign_report
    from vade.campaign import audit

    tallies = audit.dice_report(_open(file))
    return (
        options.print_json([*map(asdict, tallies)])
        if as_json
        else options.show(campaign_report.dice_shapes(tallies))
    )


@campaign.command()
@file
@click.argument("copy", type=_PATH)
def backup(file: Path, copy: Path) -> None:
    """Copy the campaign to a new file, safely, even while it is being played.

    Example: vade campaign backup chronicle.vade chronicle-copy.vade
    """
    from vade.campaign.backup import save

    save(_open(file).store, copy)
    click.echo(f"Backed up to {copy}.")


@campaign.command()
@file
@click.argument("copy", type=_PATH, required=False)
@click.option("--list", "only_list", is_flag=True, help="Only list the automatic copies.")
def restore(file: Path, copy: Path | None, only_list: bool) -> None:
    """Go back to a COPY, or to the latest automatic one. The file that it replaces is kept.

    Example: vade campaign restore chronicle.vade
    """
    from vade.campaign import backup

    automatic = [each.path for each in backup.copies_of(file)]
    if not automatic and (only_list or not copy):
        raise BadInput(f"There is no automatic copy in {backup.folder_of(file)}. Name a copy.")
    if only_list:
        return click.echo("\n".join(map(str, automatic)))
    aside = backup.restore(file, copy := copy or automatic[0])
    click.echo(f"Restored {file} from {copy}.")
    return click.echo(f"The file that it replaces is now {aside}.") if aside else None


@campaign.command()
@file
@output
def export(file: Path, output: Path | None) -> None:
    """Write the whole campaign as JSON, secrets and all.

    Example: vade campaign export chronicle.vade -o chronicle.json
    """
    from vade.campaign.export import export

    options.write(output, list(export(_open(file))))


@campaign.command("import")
@click.argument("exported", type=_PATH)
@file
def import_(exported: Path, file: Path) -> None:
    """Make a new campaign FILE from an export.

    Example: vade campaign import chronicle.json restored.vade
    """
    from vade.campaign.export import LARGEST_EXPORT, import_into
    from vade.inputs.scene_files import read_bytes

    with located(str(exported)):
        import_into(file, read_bytes(exported, LARGEST_EXPORT))
    click.echo(f"Imported into {file}.")

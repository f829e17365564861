"""`vade prep`: scenes that a campaign keeps for later (T16)."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade.app import prep
from vade.app.playing.play import Played
from vade.app.reports import campaign_report
from vade.app.session import Session
from vade.core.views.shapes import Remark
from vade.faces.cli import options, output, scene_options
from vade.faces.cli.opening import changes_campaign, reads_campaign
from vade.faces.cli.options import to_file

title_argument = click.argument("title")


@changes_campaign
@title_argument
@click.argument("scene")
@options.overrides
def add(session: Session, title: str, scene: str, sets: Sequence[str]) -> Played:
    """Keep a SCENE under a TITLE. Players see nothing of it, and it changes no record.

    Example: vade prep add chronicle.vade "The cellar" possession
    """
    return prep.keep(session, title, scene_options.read_draft(scene, sets))


@reads_campaign
def list_(session: Session) -> None:
    """List the prepared scenes.

    Example: vade prep list chronicle.vade
    """
    listed = campaign_report.prepared(session)
    output.show([listed if listed.rows else Remark("No scene is prepared.")])


@changes_campaign
@title_argument
@click.argument("changes", nargs=-1, metavar="[PATH=VALUE]...")
@click.option("--title", "new_title", metavar="TITLE", help="Give it another title.")
def edit(session: Session, title: str, changes: Sequence[str], new_title: str | None) -> Played:
    """Change a prepared scene.

    Example: vade prep edit chronicle.vade "The cellar" attempts=5
    """
    kept = prep.find(session, title)
    draft = scene_options.with_sets(kept.draft, changes, "")
    return prep.keep(session, new_title or kept.title, draft, replaces=kept.title)


@changes_campaign
@title_argument
@click.argument("new")
def copy(session: Session, title: str, new: str) -> Played:
    """Keep a copy of a prepared scene under a NEW title.

    Example: vade prep copy chronicle.vade "The cellar" "The attic"
    """
    return prep.keep(session, new, prep.find(session, title).draft)


@reads_campaign
@title_argument
@to_file
def save(session: Session, title: str, target: Path | None) -> None:
    """Write a prepared scene as a scene file.

    Example: vade prep save chronicle.vade "The cellar" -o cellar.toml
    """
    output.write(target, [prep.as_file(session, prep.find(session, title)).text])


@changes_campaign
@title_argument
def delete(session: Session, title: str) -> Played:
    """Delete a prepared scene. vade campaign undo brings it back.

    Example: vade prep delete chronicle.vade "The cellar"
    """
    return prep.delete(session, title)


@click.group("prep", commands=[add, list_, edit, copy, save, delete])
def group() -> None:
    """Prepare scenes for later. Start one with: vade play --campaign FILE --prepared TITLE

    Example: vade prep list chronicle.vade
    """

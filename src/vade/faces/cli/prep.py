"""`vade prep`: scenes that a campaign keeps for later (T16)."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade.app import prep
from vade.app.reports import campaign_report
from vade.core.views.shapes import Remark
from vade.faces.cli import options, output, scene_options
from vade.faces.cli.opening import open_campaign, open_to_change, tell
from vade.faces.cli.options import campaign_argument, to_file

title_argument = click.argument("title")


@click.group("prep")
def group() -> None:
    """Prepare scenes for later. Start one with: vade play --campaign FILE --prepared TITLE

    Example: vade prep list chronicle.vade
    """


@group.command()
@campaign_argument
@title_argument
@click.argument("scene")
@options.overrides
def add(file: Path, title: str, scene: str, sets: Sequence[str]) -> None:
    """Keep a SCENE under a TITLE. Players see nothing of it, and it changes no record.

    Example: vade prep add chronicle.vade "The cellar" possession
    """
    tell(prep.keep(open_to_change(file), title, scene_options.read_draft(scene, sets)))


@group.command("list")
@campaign_argument
def list_(file: Path) -> None:
    """List the prepared scenes.

    Example: vade prep list chronicle.vade
    """
    listed = campaign_report.prepared(open_campaign(file))
    output.show([listed if listed.rows else Remark("No scene is prepared.")])


@group.command()
@campaign_argument
@title_argument
@click.argument("changes", nargs=-1, metavar="[PATH=VALUE]...")
@click.option("--title", "new_title", metavar="TITLE", help="Give it another title.")
def edit(file: Path, title: str, changes: Sequence[str], new_title: str | None) -> None:
    """Change a prepared scene.

    Example: vade prep edit chronicle.vade "The cellar" attempts=5
    """
    opened = open_to_change(file)
    kept = prep.find(opened, title)
    draft = scene_options.with_sets(kept.draft, changes, "")
    tell(prep.keep(opened, new_title or kept.title, draft, replaces=kept.title))


@group.command()
@campaign_argument
@title_argument
@click.argument("new")
def copy(file: Path, title: str, new: str) -> None:
    """Keep a copy of a prepared scene under a NEW title.

    Example: vade prep copy chronicle.vade "The cellar" "The attic"
    """
    opened = open_to_change(file)
    tell(prep.keep(opened, new, prep.find(opened, title).draft))


@group.command()
@campaign_argument
@title_argument
@to_file
def save(file: Path, title: str, target: Path | None) -> None:
    """Write a prepared scene as a scene file.

    Example: vade prep save chronicle.vade "The cellar" -o cellar.toml
    """
    opened = open_campaign(file)
    output.write(target, [prep.as_file(opened, prep.find(opened, title)).text])


@group.command()
@campaign_argument
@title_argument
def delete(file: Path, title: str) -> None:
    """Delete a prepared scene. vade campaign undo brings it back.

    Example: vade prep delete chronicle.vade "The cellar"
    """
    tell(prep.delete(open_to_change(file), title))

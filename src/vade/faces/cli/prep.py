"""`vade prep`: scenes that a campaign keeps for later (T16)."""

from collections.abc import Sequence
from pathlib import Path

import click

from vade.faces.cli import opening, options, output
from vade.faces.cli.campaign.shared import (
    campaign_argument,
    open_campaign,
    open_to_change,
    tell,
    to_file,
)

title_argument = click.argument("title")


@click.group()
def prep() -> None:
    """Prepare scenes for later. Start one with: vade play --campaign FILE --prepared TITLE

    Example: vade prep list chronicle.vade
    """


@prep.command()
@campaign_argument
@title_argument
@click.argument("scene")
@options.overrides
def add(file: Path, title: str, scene: str, sets: Sequence[str]) -> None:
    """Keep a SCENE under a TITLE. Players see nothing of it, and it changes no record.

    Example: vade prep add chronicle.vade "The cellar" possession
    """
    tell(open_to_change(file).prepare(title, opening.read_draft(scene, sets)))


@prep.command("list")
@campaign_argument
def list_(file: Path) -> None:
    """List the prepared scenes.

    Example: vade prep list chronicle.vade
    """
    from vade.app.reports import campaign_report
    from vade.core.views.shapes import Remark

    listed = campaign_report.prepared(open_campaign(file))
    output.show([listed if listed.rows else Remark("No scene is prepared.")])


@prep.command()
@campaign_argument
@title_argument
@click.argument("changes", nargs=-1, metavar="[PATH=VALUE]...")
@click.option("--title", "new_title", metavar="TITLE", help="Give it another title.")
def edit(file: Path, title: str, changes: Sequence[str], new_title: str | None) -> None:
    """Change a prepared scene.

    Example: vade prep edit chronicle.vade "The cellar" attempts=5
    """
    opened = open_to_change(file)
    kept = opened.prepared_as(title)
    draft = opening.with_sets(kept.draft, changes, "")
    tell(opened.prepare(new_title or kept.title, draft, replaces=kept.title))


@prep.command()
@campaign_argument
@title_argument
@click.argument("new")
def copy(file: Path, title: str, new: str) -> None:
    """Keep a copy of a prepared scene under a NEW title.

    Example: vade prep copy chronicle.vade "The cellar" "The attic"
    """
    opened = open_to_change(file)
    tell(opened.prepare(new, opened.prepared_as(title).draft))


@prep.command()
@campaign_argument
@title_argument
@to_file
def save(file: Path, title: str, target: Path | None) -> None:
    """Write a prepared scene as a scene file.

    Example: vade prep save chronicle.vade "The cellar" -o cellar.toml
    """
    from vade.app.prep import as_file

    opened = open_campaign(file)
    output.write(target, [as_file(opened, opened.prepared_as(title))])


@prep.command()
@campaign_argument
@title_argument
def delete(file: Path, title: str) -> None:
    """Delete a prepared scene. vade campaign undo brings it back.

    Example: vade prep delete chronicle.vade "The cellar"
    """
    tell(open_to_change(file).delete_prepared(title))

"""What the commands share: naming a scene, and printing a result."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any, TypeVar

import click

from vade.core.errors import BadInput, VadeError, located

if TYPE_CHECKING:
    from vade.campaign.campaign import Campaign
    from vade.core.scene import Scene
    from vade.core.schema.changes import Changes
    from vade.core.views.shapes import Shape
    from vade.inputs.drafts import Draft, WhatIf

F = TypeVar("F", bound=Callable[..., Any])
PATIENCE = 0.7  # seconds of work before a progress bar appears

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
overrides = click.option(
    "--set", "sets", multiple=True, metavar="PATH=VALUE", help="Override one field."
)
outcome = click.option(
    "--outcome", metavar="NAME", help="The outcome to follow. Default: the game's first, or fed."
)


def campaign_file(help: str) -> Callable[[F], F]:
    return click.option(
        "-c",
        "--campaign",
        "path",
        type=click.Path(path_type=Path, readable=False),
        metavar="FILE",
        help=help,
    )


def a_scene(command: F) -> F:
    """SCENE, --set, --campaign and --json, for a command that only asks questions."""
    in_campaign = campaign_file(
        "Use this campaign's characters and clock; with no SCENE, its latest scene."
    )
    return click.argument("scene", required=False)(overrides(in_campaign(as_json(command))))


def read_draft(scene: str, sets: Sequence[str]) -> "Draft":
    from vade.core.schema.changes import read_change
    from vade.inputs import scene_files

    draft = scene_files.open_scene(scene)
    with located("--set"):
        for change in sets:
            draft = scene_files.overridden(draft, [read_change(change)], scene_files.folder(Path()))
    return draft


@contextmanager
def to_change(
    path: Path | None, create: bool = False, seed: int | None = None
) -> Iterator["Campaign"]:
    """A campaign that is checked before it is written to, and copied afterwards."""
    from vade.campaign import backup
    from vade.campaign.campaign import Campaign

    with Campaign(path, create=create, seed=seed) as campaign:
        backup.check(campaign.store)
        before = campaign.revision()
        try:
            yield campaign
        finally:
            with suppress(VadeError):  # whatever stopped the command has been said already
                if (
                    path
                    and campaign.revision() != before
                    and (fault := backup.keep(campaign.store))
                ):
                    click.echo(f"No automatic copy was kept: {fault}", err=True)


def latest(campaign: "Campaign") -> int:
    if (number := campaign.latest()) is None:
        raise BadInput("This campaign has no scene yet. Name one to start it.")
    return number


def tell_notes(notes: Iterable[tuple[str, str]], err: bool) -> None:
    """Say what was read from files. With `err`, standard output is kept for the result."""
    for _, note in notes:
        click.echo(note, err=err)


def what_if(
    scene: str | None, sets: Sequence[str], path: Path | None, err: bool = True
) -> "WhatIf":
    """The scene to ask about. What was read from its files is told first, as `err` says."""
    draft = read_draft(scene, sets) if scene else None
    tell_notes(draft.notes if draft else (), err)
    if not path:
        if not draft:
            raise BadInput("Name a scene file, or a game for its example: vade odds exorcism")
        return draft
    from vade.campaign.campaign import Campaign
    from vade.core.schema.changes import read_change

    with Campaign(path) as campaign:
        if draft:
            unstarted = campaign.preview(draft)
            tell_notes([("", notice) for notice in unstarted.notices], err)
            return unstarted
        underway = campaign.what_if(latest(campaign))
    with located("--set"):
        return underway.changed(read_files(underway.scene(), [*map(read_change, sets)], err))


def read_files(scene: "Scene", changes: "Changes", err: bool) -> "Changes":
    """Changes to a scene under way, with the files that they name read in and told."""
    from vade.inputs import scene_files
    from vade.inputs.drafts import system_of

    opener = scene_files.folder(Path())
    changes, notes = scene_files.with_files(system_of(scene), changes, opener, scene.model_dump())
    tell_notes(notes, err)
    return changes


def print_json(value: object) -> None:
    click.echo(json.dumps(value))


def show(*parts: "Iterable[Shape]") -> None:
    """Each part is drawn as soon as it is worked out, since a later one may take long."""
    from vade.faces.cli import rendering

    for number, part in enumerate(parts):
        with progress():
            shapes = list(part)
        if number and shapes:
            rendering.say("")
        rendering.draw(shapes)


def write(path: Path | None, pieces: Iterable[str], encoding: str = "utf-8") -> None:
    """To a file, which appears whole, or else to standard output."""
    if path is None:
        for piece in pieces:
            click.echo(piece.encode("utf-8"), nl=False)
        return
    with located(str(path)):
        try:
            if path.is_file():
                with path.open("rb") as old:
                    if old.read(15) == b"SQLite format 3":
                        raise BadInput(
                            "This is a campaign or a database, and vade will not write over it."
                        )
            with click.open_file(
                path, "w", encoding, atomic=not path.exists() or path.is_file()
            ) as file:
                file.writelines(pieces)
        except OSError as error:
            raise BadInput(f"It cannot be written: {error.strerror}.") from None
    click.echo(f"Wrote {path}.", err=True)


@contextmanager
def progress() -> Iterator[None]:
    """A bar on a terminal, once the solver has been at it for a moment."""
    from vade.solver.progress import watched

    started, update = monotonic(), list[Callable[[float], None]]()

    def watch(done: float) -> None:
        if not update and monotonic() - started > PATIENCE and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
            task = bar.add_task("Working (Ctrl-C stops)", total=1)
            update.append(lambda done: bar.update(task, completed=done))
        for each in update:
            each(done)

    with ExitStack() as stack, watched(watch):
        yield

"""The scene that a command names, with its --set changes and the files that they name."""

from collections.abc import Callable, Iterable, Sequence
from functools import wraps
from pathlib import Path

import click

from vade.core.errors import BadInput, located
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, read_change
from vade.faces.cli import options
from vade.inputs import scene_files
from vade.inputs.drafts import Draft, WhatIf, system_of


def read_draft(scene: str, sets: Sequence[str]) -> Draft:
    return with_sets(scene_files.open_scene(scene), sets)


def with_sets(draft: Draft, sets: Sequence[str], where: str = "--set") -> Draft:
    with located(where):
        for change in sets:
            draft = scene_files.overridden(draft, [read_change(change)], scene_files.folder(Path()))
    return draft


def named_draft(
    scene: str | None, sets: Sequence[str], path: Path | None, prepared: str | None
) -> Draft | None:
    """The SCENE or the --prepared scene that a command was given, if any."""
    if not prepared:
        return read_draft(scene, sets) if scene else None
    if scene or not path:
        raise BadInput("--prepared goes with --campaign FILE, in place of a SCENE.")
    from vade.app import prep  # a scene file's odds start faster with no campaign
    from vade.faces.cli.opening import open_campaign

    return with_sets(prep.find(open_campaign(path), prepared).draft, sets)


def about_a_scene(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that only asks questions. It is given the scene first, and `as_json`."""

    @click.argument("scene", required=False)
    @options.overrides
    @options.campaign_file(
        "Use this campaign's characters and clock; with no SCENE, its latest scene."
    )
    @options.prepared
    @options.as_json
    @wraps(command)
    def run(
        scene: str | None,
        sets: Sequence[str],
        path: Path | None,
        prepared: str | None,
        **its_own: object,
    ) -> None:
        draft = named_draft(scene, sets, path, prepared)
        err = bool(its_own["as_json"] or its_own.get("as_csv"))
        _tell((note for _, note in (draft.notes if draft else ())), err)
        if not (what := _in_campaign(path, draft, sets, err) if path else draft):
            raise BadInput("Name a scene file, or a game for its example: vade odds exorcism")
        command(what, **its_own)

    return run


def _in_campaign(path: Path, draft: Draft | None, sets: Sequence[str], err: bool) -> WhatIf:
    from vade.app.planning import subjects
    from vade.app.playing import play
    from vade.faces.cli.opening import open_campaign

    session = open_campaign(path)
    if draft:
        unstarted = subjects.unstarted(session, draft)
        _tell(unstarted.notices, err)
        return unstarted
    underway = subjects.underway(session, play.latest_scene(session))
    with located("--set"):
        return underway.changed(read_files(underway.scene(), [*map(read_change, sets)], err))


def read_files(scene: Scene, changes: Changes, err: bool) -> Changes:
    """Changes to a scene under way, with the files that they name read in and told."""
    opener = scene_files.folder(Path())
    changes, notes = scene_files.with_files(system_of(scene), changes, opener, scene.model_dump())
    _tell((note for _, note in notes), err)
    return changes


def _tell(notes: Iterable[str], err: bool) -> None:
    """With `err`, standard output is kept for the result."""
    for note in notes:
        click.echo(note, err=err)

"""Starting a scene, changing one under way (T1), and following one with another (T10)."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from vade import systems
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Set
from vade.core.spelling import Raw, tidy
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.core.system import System
from vade.faces.web.editor import Editor
from vade.faces.web.visit import Visit
from vade.scenes import files, lines
from vade.scenes.making import Draft


def games(visit: Visit) -> Response:
    """The games on offer. A scene file sent here opens in its game's form."""
    fault = None
    if visit.posted:
        try:
            if not (upload := visit.uploads.get("scene")):
                raise BadInput("Choose a scene file first.")
            draft = files.read_scene(upload.data, upload.name)
            at = replace(visit, path=f"new/{draft.system.name}")
            editor = _new_scene(at, draft.system, draft.values)
            editor.notes = list(draft.notes)
            return editor.open()
        except VadeError as error:
            fault = error
    offered = [systems.find(name) for name in systems.names()]
    first = visit.campaign.latest() is None
    return visit.page("games.html", fault, games=offered, first=first, largest=LARGEST_TEXT)


def _start(visit: Visit, draft: Draft, *, fresh_names: bool = False) -> str:
    number = visit.site.once(
        visit.text("once"), lambda: visit.campaign.start(draft, fresh_names=fresh_names).scene
    )
    return f"scene/{number}"


def example(visit: Visit) -> Response:
    return visit.go(_start(visit, files.example(visit.params["game"]), fresh_names=True))


def new_scene(visit: Visit) -> Response:
    system = systems.find(visit.params["game"])
    values = files.example(system.name).values if visit.text("example") else {}
    return _new_scene(visit, system, values).answer()


def _new_scene(visit: Visit, system: System[Any], values: Raw) -> Editor:
    def draft(editor: Editor) -> Draft:
        return Draft(system, tidy(system.scene, editor.values), editor.notes)

    players = [side for side in system.sides if side not in system.gm_sides]
    lists: Raw = {side: [{}] for side, spec in system.sides.items() if spec.kind == "sections"}
    return Editor(
        visit,
        system,
        system.scene,
        lists | values | {"table": {"players": players} | values.get("table", {})},
        f"A new {system.title.lower()}",
        "Start the scene",
        save=lambda editor: _start(visit, draft(editor)),
        what_if=lambda editor: visit.campaign.preview(draft(editor)),
        files={each.path: each for each in system.attachments},
        example=not values,
    )


def change(visit: Visit) -> Response:
    position = visit.position()
    system, underway = position.system, visit.campaign.what_if(position.number)

    def save(editor: Editor) -> str:
        visit.site.once(visit.text("once"), lambda: _set(visit, editor.changes))
        return f"scene/{position.number}"

    # A crowd changes by its own moves, which keep what the form does not show.
    crowds = [side for side, spec in system.sides.items() if spec.kind == "sections"]
    return Editor(
        visit,
        system,
        system.scene,
        position.scene.model_dump(),
        f"Change scene {position.number}",
        "Make the changes",
        save,
        what_if=lambda editor: underway.changed(editor.changes),
        files={each.path: each for each in system.attachments if each.path not in crowds},
        fixed=crowds,
    ).answer()


def _set(visit: Visit, changes: Raw) -> int:
    if changes:
        visit.campaign.play(visit.number, lines.make_move(Set, {"changes": changes}))
    return visit.number


def follow_on(visit: Visit) -> Response:
    campaign, system = visit.campaign, visit.position().system

    def draft(editor: Editor) -> Draft:
        return replace(campaign.follow_on(visit.number, editor.changes), notes=editor.notes)

    return Editor(
        visit,
        system,
        system.scene,
        campaign.follow_on(visit.number, {}).values,
        f"Follow on from scene {visit.number}",
        "Start the scene",
        save=lambda editor: _start(visit, draft(editor)),
        what_if=lambda editor: campaign.preview(draft(editor)),
        files={each.path: each for each in system.attachments},
    ).answer()

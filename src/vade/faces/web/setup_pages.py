"""Starting a scene, changing one under way (T1), and following one with another (T10)."""

from dataclasses import replace

from starlette.responses import Response

from vade import systems
from vade.core.errors import BadInput, VadeError
from vade.core.features import attachments_of
from vade.core.moves import Set
from vade.core.scene import Scene
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw, tidy
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.core.system import System
from vade.faces.web.editor import Editor
from vade.faces.web.request import PageRequest
from vade.inputs import scene_files
from vade.inputs.drafts import Draft


def games(request: PageRequest) -> Response:
    """The games on offer. A scene file sent here opens in its game's form."""
    fault = None
    if request.posted:
        try:
            if not (upload := request.uploads.get("scene")):
                raise BadInput("Choose a scene file first.")
            draft = scene_files.read_scene(upload.data, upload.name)
            at = replace(request, path=f"new/{draft.system.name}")
            editor = _new_scene(at, draft.system, draft.values)
            editor.notes = list(draft.notes)
            return editor.open()
        except VadeError as error:
            fault = error
    offered = [systems.find(name) for name in systems.names()]
    first = request.campaign.latest() is None
    return request.page("games.html", fault, games=offered, first=first, largest=LARGEST_TEXT)


def _start(request: PageRequest, draft: Draft, *, fresh_names: bool = False) -> str:
    number = request.site.start_once(
        request.text("once"), lambda: request.campaign.start(draft, fresh_names=fresh_names).scene
    )
    return f"scene/{number}"


def example(request: PageRequest) -> Response:
    return request.go(
        _start(request, scene_files.example(request.params["game"]), fresh_names=True)
    )


def new_scene(request: PageRequest) -> Response:
    system = systems.find(request.params["game"])
    values = scene_files.example(system.name).values if request.text("example") else {}
    return _new_scene(request, system, values).answer()


def _new_scene(request: PageRequest, system: System[Scene], values: Raw) -> Editor:
    def draft(editor: Editor) -> Draft:
        return Draft(system, tidy(system.scene, editor.values), editor.notes)

    players = [side for side in system.sides if side not in system.gm_sides]
    lists: Raw = {side: [{}] for side, spec in system.sides.items() if spec.is_list}
    return Editor(
        request,
        system,
        system.scene,
        lists | values | {"table": {"players": players} | values.get("table", {})},
        f"A new {system.title.lower()}",
        "Start the scene",
        save=lambda editor: _start(request, draft(editor)),
        what_if=lambda editor: request.campaign.preview(draft(editor)),
        files={each.path: each for each in attachments_of(system)},
        example=not values,
    )


def change(request: PageRequest) -> Response:
    position = request.position()
    system, underway = position.system, request.campaign.what_if(position.number)

    def save(editor: Editor) -> str:
        request.site.start_once(request.text("once"), lambda: _set(request, editor.changes))
        return f"scene/{position.number}"

    # A crowd changes by its own moves, which keep what the form does not show.
    crowds = [side for side, spec in system.sides.items() if spec.is_list]
    return Editor(
        request,
        system,
        system.scene,
        position.scene.model_dump(),
        f"Change scene {position.number}",
        "Make the changes",
        save,
        what_if=lambda editor: underway.changed(editor.changes),
        files={each.path: each for each in attachments_of(system) if each.path not in crowds},
        fixed=crowds,
    ).answer()


def _set(request: PageRequest, changes: Changes) -> int:
    if changes:
        request.campaign.play(request.number, Set.of(changes))
    return request.number


def follow_on(request: PageRequest) -> Response:
    campaign, system = request.campaign, request.position().system

    def draft(editor: Editor) -> Draft:
        return replace(campaign.follow_on(request.number, editor.changes), notes=editor.notes)

    return Editor(
        request,
        system,
        system.scene,
        campaign.follow_on(request.number, []).values,
        f"Follow on from scene {request.number}",
        "Start the scene",
        save=lambda editor: _start(request, draft(editor)),
        what_if=lambda editor: campaign.preview(draft(editor)),
        files={each.path: each for each in attachments_of(system)},
    ).answer()

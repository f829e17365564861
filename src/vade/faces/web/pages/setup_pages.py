"""Starting a scene or preparing it (T16), changing it (T1), and following on (T10)."""

from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from vade import systems
from vade.app import prep
from vade.app.files import notices
from vade.app.forms import new_scene as new_forms
from vade.app.forms.changed_scene import ChangedScene
from vade.app.forms.new_scene import NewScene
from vade.app.planning import subjects
from vade.app.playing import play
from vade.app.reports import campaign_report
from vade.core.errors import BadInput, VadeError
from vade.core.schema.changes import Change
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.faces.web.forms import clock_forms
from vade.faces.web.forms.editor import TITLE, Editor, Save
from vade.faces.web.request import PageRequest, download
from vade.house_rules import files as house_files
from vade.inputs import scene_files


def games(request: PageRequest) -> Response:
    """The games on offer. A scene file sent here opens in its game's form."""
    fault = None
    try:
        if request.posted and request.text("do") == "date":
            clock_forms.set_date(request)
            return request.go("new")
        if request.posted:
            return _open_file(request)
    except VadeError as error:
        fault = error
    return games_page(request, fault)


def games_page(request: PageRequest, fault: VadeError | None = None) -> Response:
    session, is_of_date = request.session, request.text("do") == "date"
    playable, closed = campaign_report.count_scenes(session)
    return request.page(
        "games.html",
        fault,
        games=[systems.find(name) for name in systems.names()],
        notices=notices.for_a_page(session),
        first=not playable,
        largest=LARGEST_TEXT,
        house_folder=house_files.folder(),
        broken=systems.broken_files(),
        closed=closed,
        prepared=campaign_report.prepared(session).rows,
        beginning=None if play.date_is_given(session) else clock_forms.date_form(request, fault),
        file_fault=fault if request.path == "new" and not is_of_date else None,
    )


def _open_file(request: PageRequest) -> Response:
    if not (upload := request.uploads.get("scene")):
        raise BadInput("Choose a scene file first.")
    draft = scene_files.read_scene(upload.data, upload.name)
    return opened_with(request, NewScene(request.session, draft, "file"))


def opened_with(request: PageRequest, form: NewScene) -> Response:
    """The form for a new scene, in answer to a request for another page."""
    return _editor(replace(request, path=f"new/{form.system.name}"), form).open()


def example(request: PageRequest) -> Response:
    draft = scene_files.example(request.params["game"], party=request.says_yes("party"))
    return request.go_to(play.start(request.session, draft, fresh_names=True))


def new_scene(request: PageRequest) -> Response:
    session, game = request.session, request.params["game"]
    if request.query("example"):
        return _editor(request, NewScene(session, subjects.example(session, game).draft)).answer()
    return _editor(request, new_forms.blank(session, game), offers_example=True).answer()


def follow_on(request: PageRequest) -> Response:
    """With a `game` in the query, the scene's sequel in that game."""
    try:
        form = new_forms.following(request.session, request.number, request.query("game"))
    except VadeError as error:
        if request.posted:  # its cast is in what was sent, so it can go on as any new scene
            game = request.query("game") or request.position().system.name
            return _editor(request, new_forms.blank(request.session, game)).answer()
        return _change_editor(replace(request, path=f"scene/{request.number}/change")).open(error)
    return _editor(request, form).answer()


def _editor(request: PageRequest, form: NewScene, offers_example: bool = False) -> Editor:
    def keep() -> Response:
        form.keep(request.text(TITLE))
        return request.go("new#prepared")

    return Editor(
        request,
        form,
        form.title,
        Save("Start the scene", lambda: request.go_to(form.start())),
        Save("Save the changes" if form.kept_as else "Keep it for later", keep),
        files={each.path: each for each in form.system.file_attachments},
        context={"offers_example": offers_example},
    )


def change(request: PageRequest) -> Response:
    return _change_editor(request).answer()


def _change_editor(request: PageRequest) -> Editor:
    form = ChangedScene(request.session, request.number)
    files = {x.path: x for x in form.system.file_attachments if x.path not in form.unlisted}
    save = Save("Make the changes", lambda: request.go_to(form.save()))
    return Editor(request, form, f"Change scene {form.number}", save, files=files)


# Scenes that are prepared for later (T16)


def prepared(request: PageRequest) -> Response:
    title = request.query("title")
    try:
        form = new_forms.prepared(request.session, title, request.query("game"))
    except VadeError as error:
        return games_page(request, error)
    at = replace(request, path="prepared?" + urlencode({"title": title, "game": form.system.name}))
    return _editor(at, form).answer()


def prepared_as_file(request: PageRequest) -> Response:
    try:
        kept = prep.find(request.session, request.text("title"))
        return download(prep.as_file(request.session, kept))
    except VadeError as error:
        return games_page(request, error)


def act_on_prepared(request: PageRequest) -> Response:
    session, title, action = request.session, request.text("title"), request.text("do")
    try:
        if action in ("delete", "copy"):
            (prep.delete if action == "delete" else prep.copy)(session, title)
            return request.go("new#prepared")
        draft = prep.find(session, title).draft
        if action == "hidden":
            draft = draft.changed([Change.set("table.hidden", True)])
        return request.go_to(play.start(session, draft))
    except VadeError as error:
        return games_page(request, error)

"""Starting a scene, changing one under way (T1), and following one with another (T10)."""

from dataclasses import replace

from starlette.responses import Response

from vade import systems
from vade.app.files import notices
from vade.app.forms import new_scene as new_forms
from vade.app.forms.changed_scene import ChangedScene
from vade.app.forms.new_scene import NewScene
from vade.app.planning import subjects
from vade.app.playing import play
from vade.app.reports import campaign_report
from vade.core.errors import BadInput, VadeError
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.faces.web.forms import clock_forms
from vade.faces.web.forms.editor import TITLE, Editor, Save
from vade.faces.web.request import PageRequest
from vade.house_rules import files as house_files
from vade.inputs import scene_files
from vade.inputs.drafts import Draft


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


def start(request: PageRequest, draft: Draft, *, fresh_names: bool = False) -> str:
    def start_it() -> int:
        return play.start(request.session, draft, fresh_names=fresh_names).number

    return f"scene/{request.site.start_once(request.text('once'), start_it)}"


def example(request: PageRequest) -> Response:
    draft = scene_files.example(request.params["game"], party=request.says_yes("party"))
    return request.go(start(request, draft, fresh_names=True))


def new_scene(request: PageRequest) -> Response:
    session, game = request.session, request.params["game"]
    if request.query("example"):
        return answer(request, NewScene(session, subjects.example(session, game).draft))
    return answer(request, new_forms.blank(session, game), offers_example=True)


def follow_on(request: PageRequest) -> Response:
    """With a `game` in the query, the scene's sequel in that game."""
    try:
        form = new_forms.following(request.session, request.number, request.query("game"))
    except VadeError as error:
        if request.posted:  # its cast is in what was sent, so it can go on as any new scene
            return answer(request, new_forms.blank(request.session, _game(request)))
        return _change_editor(replace(request, path=f"scene/{request.number}/change")).open(error)
    return answer(request, form)


def _game(request: PageRequest) -> str:
    return request.query("game") or request.position().system.name


def answer(request: PageRequest, form: NewScene, *, offers_example: bool = False) -> Response:
    is_start = request.text("do") == "save"
    if is_start and (started := request.site.started_by(request.text("once"))):  # a second click
        return request.go(f"scene/{started}")
    return _editor(request, form, offers_example).answer()


def _editor(request: PageRequest, form: NewScene, offers_example: bool = False) -> Editor:
    site, once = request.site, request.text("once")

    def start_it() -> str:
        return f"scene/{site.start_once(once, lambda: form.start().number)}"

    def keep_it() -> str:
        site.start_once(once and f"prepare {once}", lambda: form.keep(request.text(TITLE)).number)
        return "new#prepared"

    return Editor(
        request,
        form,
        form.title,
        Save("Start the scene", start_it),
        Save("Save the changes" if form.kept_as else "Keep it for later", keep_it),
        files={each.path: each for each in form.system.file_attachments},
        context={"offers_example": offers_example},
    )


def change(request: PageRequest) -> Response:
    return _change_editor(request).answer()


def _change_editor(request: PageRequest) -> Editor:
    form = ChangedScene(request.session, request.number)

    def save() -> str:
        return f"scene/{request.site.start_once(request.text('once'), lambda: form.save().number)}"

    files = {each.path: each for each in form.system.file_attachments}
    return Editor(
        request,
        form,
        f"Change scene {form.number}",
        Save("Make the changes", save),
        files={path: each for path, each in files.items() if path not in form.unlisted},
    )

"""The scenes that are prepared for later (T16)."""

from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import Response

from vade.app import prep
from vade.app.forms import new_scene
from vade.core.errors import VadeError
from vade.core.schema.changes import Change
from vade.faces.web.pages import setup_pages
from vade.faces.web.request import PageRequest, download


def edit(request: PageRequest) -> Response:
    title = request.query("title")
    try:
        form = new_scene.prepared(request.session, title, request.query("game"))
    except VadeError as error:
        return setup_pages.games_page(request, error)
    at = replace(request, path="prepared?" + urlencode({"title": title, "game": form.system.name}))
    return setup_pages.answer(at, form)


def as_file(request: PageRequest) -> Response:
    try:
        kept = prep.find(request.session, request.text("title"))
        return download(prep.as_file(request.session, kept))
    except VadeError as error:
        return setup_pages.games_page(request, error)


def act(request: PageRequest) -> Response:
    try:
        return request.go(_carry_out(request))
    except VadeError as error:
        return setup_pages.games_page(request, error)


def _carry_out(request: PageRequest) -> str:
    session, title, action = request.session, request.text("title"), request.text("do")
    if started := request.site.started_by(request.text("once")):  # by the first of two clicks
        return f"scene/{started}"
    if action in ("delete", "copy"):
        (prep.delete if action == "delete" else prep.copy)(session, title)
        return "new#prepared"
    draft = prep.find(session, title).draft
    if action == "hidden":
        draft = draft.changed([Change.set("table.hidden", True)])
    return setup_pages.start(request, draft)

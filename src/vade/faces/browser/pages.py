"""The pages that only this edition has: sharing a scene, and what has been saved to a file."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from starlette.responses import JSONResponse, Response

from vade.app.files import backups, campaign_list, scene_links
from vade.app.planning import subjects
from vade.app.playing import play
from vade.app.reports import house_report
from vade.app.session import Session
from vade.app.workers.runner import gathered
from vade.core.errors import VadeError
from vade.core.rulesets import Ruleset
from vade.faces.web.pages import campaign_pages
from vade.faces.web.request import PageRequest
from vade.faces.web.routes import Page
from vade.inputs import drafts


def _unsaved(open_now: Path) -> Iterator[tuple[str, int]]:
    for each in campaign_list.campaigns(open_now):
        with suppress(VadeError), Session.open(each.path) as session:
            yield each.name, backups.not_downloaded(session)


def keeping(request: PageRequest) -> Response:
    """For the strip under every page. The open campaign comes first."""
    is_over = False
    with suppress(VadeError):  # there may be no such scene
        at = request.session.position(request.whole("scene") or play.latest_scene(request.session))
        is_over = bool(at.system.turn(at.scene).outcome)
    return JSONResponse({"unsaved": [*_unsaved(request.site.path)], "isOver": is_over})


def backup(request: PageRequest) -> Response:
    response = campaign_pages.backup(request)
    backups.note_downloaded(request.session)
    return response


def seats(request: PageRequest) -> Response:
    return request.page("no_seats.html")


def share(request: PageRequest) -> Response:
    offered, secrets = subjects.offered(request.session), request.says_yes("secrets")
    named = request.text("of") or next(iter(offered))
    page = partial(request.page, "share.html", offered=offered, named=named, secrets=secrets)
    try:
        return page(packed=scene_links.packed(request.session, named, with_secrets=secrets))
    except VadeError as error:
        return page(error)


def shared(request: PageRequest) -> Response:
    """Its odds are found outside the campaign, so they are the ones that its sender saw."""
    draft = scene_links.unpacked(packed := request.text("scene"))
    if request.posted:
        draft = play.with_fresh_names(request.session, draft)
        return request.go_to(play.start(request.session, draft))
    scene = draft.scene()
    shapes = request.solve_form(partial(gathered, scene_links.odds_and_cast, scene))
    shapes.insert(1, house_report.differences(draft.system, Ruleset.of(scene)))
    return request.page("shared.html", title=drafts.title(scene), shapes=shapes, packed=packed)


PAGES: list[Page] = [
    ("/keeping", ["GET"], keeping),
    ("/backup", ["GET"], backup),
    ("/seats", ["GET"], seats),
    ("/scene/{number}/seats", ["GET"], seats),
    ("/share", ["GET"], share),
    ("/shared", ["GET", "POST"], shared),
]

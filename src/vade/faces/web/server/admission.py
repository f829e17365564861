"""Which link a request came by, and whether that lets it in."""

from pathlib import Path
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request

from vade import systems
from vade.app.session import Session
from vade.core.errors import CampaignError
from vade.core.views.visibility import GM
from vade.faces.web.server import gm_key
from vade.faces.web.server.link import Link, link_in
from vade.faces.web.server.site import Site

GM_KEPT_OUT = (
    "The GM's link does not work from outside. "
    "To allow that, look under Seats on the computer that runs vade."
)
PUT_AWAY = "This campaign is closed for now. The link will work again when the GM opens it."
GM_PUT_AWAY = "This page is from a campaign that you have closed, so nothing was changed."
LOOK_AGAIN_SECONDS = 60  # a tunnel may count every request


class Admitted(NamedTuple):
    """With no `path`, the page is given an empty campaign."""

    link: Link
    path: Path | None


def admit(site: Site, request: Request, gm_only: bool) -> Admitted:
    """If the campaign cannot be read, the refusal still knows whether it is the GM's."""
    path, token = site.path, gm_key.token_of(request)
    systems.look_again()
    try:
        if site.fault:
            raise site.fault.with_traceback(None)
        with Session.open(path) as session:
            link = link_in(site.links_in(session), token)
    except CampaignError:
        if link := _last_known(site, path, token):
            _let_in(site, request, link, gm_only)
        raise
    if link is None:
        raise _refusal(site, request, path, token)
    return Admitted(_let_in(site, request, link, gm_only), path)


def admit_gm(site: Site, request: Request) -> Admitted:
    """To a page that needs no campaign, and so works while the open one cannot be read."""
    try:
        return Admitted(admit(site, request, gm_only=True).link, None)
    except CampaignError:
        if not (link := getattr(request.state, "link", None)):
            raise
        return Admitted(link, None)


def _last_known(site: Site, path: Path, token: str) -> Link | None:
    rescue = link_in(site.rescue, token) if site.fault else None
    return rescue or link_in(site.last_links.get(path), token)


def _let_in(site: Site, request: Request, link: Link, gm_only: bool) -> Link:
    link = gm_key.as_used(request, link)
    if link.gm and not request.state.visitor.may_be_gm(site.listeners.reach):
        raise HTTPException(403, GM_KEPT_OUT)
    request.state.link = link
    if gm_only and not link.gm:
        raise HTTPException(403, "Only the GM can do that.")
    return link


def _refusal(site: Site, request: Request, path: Path, token: str) -> HTTPException:
    """A closed campaign's link leads to no other, but for the GM's at their own computer."""
    closed = (issued for other, issued in list(site.last_links.items()) if other != path)
    if not (link := next(filter(None, (link_in(issued, token) for issued in closed)), None)):
        return HTTPException(404)
    link = gm_key.as_used(request, link)
    if link.gm and request.state.visitor.place == "computer":
        request.state.onward = gm_key.as_used(request, Link(site.last_links[path].gm, GM))
        return HTTPException(410, GM_PUT_AWAY)
    return HTTPException(410, PUT_AWAY, {"Refresh": f"{LOOK_AGAIN_SECONDS}; url={link.home}"})

"""Handing out seats, taking them back, and seeing the table as a player does."""

from dataclasses import replace
from urllib.parse import urlencode

from starlette.responses import RedirectResponse, Response

from vade.app import links, people, seats
from vade.app.playing import play
from vade.app.screens import current_scene, seat_view
from vade.app.session import Position
from vade.core.errors import BadInput, VadeError
from vade.core.views.visibility import GM, SPECTATOR, Seat
from vade.faces.web.pages.board import board
from vade.faces.web.request import PageRequest
from vade.faces.web.server import reach
from vade.faces.web.server.link import Link
from vade.faces.web.server.reach import PublicUrl, Reach

OWN_LINK_SECONDS = 20


def overview(request: PageRequest) -> Response:
    if not request.posted:
        return _seats_page(request)
    try:
        _change(request)
    except VadeError as error:
        return _seats_page(request, error)
    return request.go(request.path)


def change_reach(request: PageRequest) -> Response:
    listeners = request.site.listeners
    try:
        listeners.change(_asked_reach(request, listeners.reach))
    except VadeError as error:
        return _seats_page(replace(request, path="seats"), error)
    return request.go("seats")


def _asked_reach(request: PageRequest, now: Reach) -> Reach:
    match request.text("do"):
        case "share":
            address = request.text("address")
            return replace(now, shared=True, address=address and reach.read_address(address))
        case "unshare":
            return replace(now, shared=False)
        case "publish":
            public = PublicUrl.read(request.text("public-url"))
            return replace(now, public=public, gm_outside=request.says_yes("gm-outside"))
        case "unpublish":
            return replace(now, public=None, gm_outside=False)
    raise BadInput("Press one of the buttons.")


def _position(request: PageRequest) -> Position | None:
    if "number" in request.params:
        return request.position()
    latest = current_scene.whereabouts(request.session).number
    return request.session.position(latest) if latest else None


def _offered(request: PageRequest, position: Position | None) -> list[seats.Offered]:
    return seats.offered(request.session, position) if position else []


def _seats_page(request: PageRequest, fault: VadeError | None = None) -> Response:
    session, position = request.session, _position(request)
    offered, taken = _offered(request, position), links.taken_seats(session)
    here = {each.id for each in offered}
    everyone = (each.person for each in people.everyone(session))
    return request.page(
        "seats.html",
        fault,
        listeners=request.site.listeners,
        addresses=reach.own_addresses(),
        sent=request.sent,
        position=position,
        secrecy=seat_view.screen(position, GM, with_odds=False).secrecy if position else "",
        offered=offered,
        taken=taken,
        others=[each for each in taken.values() if each.id not in here],
        unseated=[
            (each.id, each.name)
            for each in everyone
            if not (each.retired or each.dead or each.id in here or each.id in taken)
        ],
        spectator=links.issued(session).spectator,
    )


def _change(request: PageRequest) -> None:
    """A form names a `side` of the scene, or else someone `who` is not in it."""
    session, id = request.session, request.text("who")
    if token := request.text("revoke"):
        links.revoke(session, token)
        return
    if not request.text("side"):
        links.hand_out(session, id)
        return
    position = _position(request)
    there = [x.id for x in _offered(request, position) if x.part == request.text("side")]
    if not (position and (id := id or next(iter(there), ""))):
        raise BadInput("This scene has no such side.")
    if request.text("do") == "take back":
        seats.take_back(session, id, position.number)
        play.play_on(session, position.number)
    else:
        links.hand_out(session, id, position.number)


def replace_gm_link(request: PageRequest) -> Response:
    return RedirectResponse(f"{Link(links.renew_gms(request.session)).home}seats", 303)


def own_link(request: PageRequest) -> Response:
    """For the GM's other devices. The page leaves the screen by itself."""
    address = request.site.listeners.gm_origin + Link(request.link.token).home
    page = request.page("own_link.html", address=address, seconds=OWN_LINK_SECONDS)
    page.headers["Refresh"] = f"{OWN_LINK_SECONDS}; url={request.link.home}seats"
    return page


def seat_of(who: str | None) -> Seat:
    """That of a person's or a side's id or, with none, the spectators'."""
    return Seat(people=frozenset([who])) if who else SPECTATOR


def as_player(request: PageRequest) -> Response:
    """Any seat's page as it is now, even that of a seat which nobody has yet."""
    session, who = request.session, request.text("who")
    viewers = {"": "Spectators"}
    viewers |= {x.id: x.label for x in _offered(request, _position(request)) if x.open}
    viewers |= {each.id: each.label for each in links.taken_seats(session).values()}
    if who not in viewers:
        viewers[who] = links.label_of(session, who)
    seen = board(session.as_seat(seat_of(who)), None)
    events = f"as/events?{urlencode({'who': who})}"
    return request.page("scene.html", board=seen, events=events, viewers=viewers, viewer=who)

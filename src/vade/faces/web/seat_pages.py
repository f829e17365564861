"""Handing out seats, and taking them back."""

from starlette.responses import RedirectResponse, Response

from vade.campaign.reader import Position
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Set
from vade.core.schema.changes import Change
from vade.faces.web import links
from vade.faces.web.links import Link, Links
from vade.faces.web.request import PageRequest


def seats(request: PageRequest) -> Response:
    campaign, fault = request.campaign, None
    number = request.number if "number" in request.params else campaign.latest()
    position = campaign.position(number) if number else None
    if request.posted:
        try:
            with links.changing(campaign) as ring:
                _act(request, ring, position)
            return RedirectResponse(ring.gm.home + request.path, 303)
        except VadeError as error:
            fault = error
    ring = links.ring(campaign)
    sides = [
        (links.for_side(position, side), _holder(ring, position, side))
        for side in (position.system.sides if position else ())
        if position
    ]
    others = [key for key in ring.seats if all(key != held for _, held in sides)]
    return request.page(
        "seats.html",
        fault,
        site=request.site,
        position=position,
        sides=sides,
        others=others,
        spectator=ring.spectator,
    )


def _holder(ring: Links, position: Position, side: str) -> Link | None:
    return next((key for key in ring.seats if key.side == side and key.plays_in(position)), None)


def _act(request: PageRequest, ring: Links, position: Position | None) -> None:
    if token := request.text("revoke"):
        ring.seats = [key for key in ring.seats if key.token != token]
        if token == ring.spectator.token:
            ring.spectator = Link()
        if token == ring.gm.token:
            ring.gm = Link(gm=True)
        return
    side = request.text("side")
    if not position or side not in position.system.sides:
        raise BadInput("This scene has no such side.")
    if side not in position.scene.table.players:
        request.campaign.play(position.number, Set.of([Change.add("table.players", [side])]))
    if not _holder(ring, position, side):
        ring.seats.append(links.for_side(position, side))

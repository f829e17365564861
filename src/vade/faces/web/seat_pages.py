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
            with links.changing(campaign) as issued:
                _hand_out_or_revoke(request, issued, position)
            return RedirectResponse(issued.gm.home + request.path, 303)
        except VadeError as error:
            fault = error
    issued = links.load(campaign)
    sides = []
    if position:
        for side in position.system.sides:
            sides.append((links.for_side(position, side), _holder(issued, position, side)))
    others = [link for link in issued.seats if all(link != held for _, held in sides)]
    return request.page(
        "seats.html",
        fault,
        site=request.site,
        position=position,
        sides=sides,
        others=others,
        spectator=issued.spectator,
    )


def _holder(issued: Links, position: Position, side: str) -> Link | None:
    return next(
        (link for link in issued.seats if link.side == side and link.plays_in(position)), None
    )


def _hand_out_or_revoke(request: PageRequest, issued: Links, position: Position | None) -> None:
    if token := request.text("revoke"):
        issued.seats = [link for link in issued.seats if link.token != token]
        if token == issued.spectator.token:
            issued.spectator = Link()
        if token == issued.gm.token:
            issued.gm = Link(gm=True)
        return
    side = request.text("side")
    if not position or side not in position.system.sides:
        raise BadInput("This scene has no such side.")
    if side not in position.scene.table.players:
        request.campaign.play(position.number, Set.of([Change.add("table.players", [side])]))
    if not _holder(issued, position, side):
        issued.seats.append(links.for_side(position, side))

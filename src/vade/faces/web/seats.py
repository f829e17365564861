"""Handing out seats, and taking them back."""

from starlette.responses import RedirectResponse, Response

from vade.campaign.campaign import Position
from vade.core.errors import BadInput, VadeError
from vade.core.moves import Set
from vade.faces.web import keys
from vade.faces.web.keys import Key, Ring
from vade.faces.web.visit import Visit


def seats(visit: Visit) -> Response:
    campaign, fault = visit.campaign, None
    number = visit.number if "number" in visit.params else campaign.latest()
    position = campaign.position(number) if number else None
    if visit.posted:
        try:
            with keys.changing(campaign) as ring:
                _act(visit, ring, position)
            return RedirectResponse(ring.gm.home + visit.path, 303)
        except VadeError as error:
            fault = error
    ring = keys.ring(campaign)
    sides = [
        (keys.for_side(position, side), _holder(ring, position, side))
        for side in (position.system.sides if position else ())
        if position
    ]
    others = [key for key in ring.seats if all(key != held for _, held in sides)]
    return visit.page(
        "seats.html",
        fault,
        site=visit.site,
        position=position,
        sides=sides,
        others=others,
        spectator=ring.spectator,
    )


def _holder(ring: Ring, position: Position, side: str) -> Key | None:
    return next((key for key in ring.seats if key.side == side and key.plays_in(position)), None)


def _act(visit: Visit, ring: Ring, position: Position | None) -> None:
    if token := visit.text("revoke"):
        ring.seats = [key for key in ring.seats if key.token != token]
        if token == ring.spectator.token:
            ring.spectator = Key()
        if token == ring.gm.token:
            ring.gm = Key(gm=True)
        return
    side = visit.text("side")
    if not position or side not in position.system.sides:
        raise BadInput("This scene has no such side.")
    if side not in position.scene.table.players:
        visit.campaign.play(position.number, Set(changes={"table.players+": [side]}))
    if not _holder(ring, position, side):
        ring.seats.append(keys.for_side(position, side))

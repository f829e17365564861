"""Whom a scene is waiting for, and since when. Pages, signposts and pings all go by this."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from vade.app import seats
from vade.app.screens.last_moves import LastMoves
from vade.app.session import Position, Session
from vade.core.features import NeverEnds
from vade.core.parts import covers

MOST_POSTS = 25  # that are looked through, for who has written


class Awaited(NamedTuple):
    """In a game of prose, it is `from_post` once everyone has written."""

    parts: Sequence[str]
    from_post: datetime | None = None


def awaited(session: Session, position: Position) -> Awaited:
    """In a game that never ends it is always a player's turn, so that alone holds up nothing."""
    if position.waiting and position.waiting.wanted:
        return Awaited([position.waiting.wanted.side])
    turn = position.system.turn(position.scene)
    if turn.outcome or isinstance(position.system, NeverEnds):
        return Awaited([])
    if position.system.in_prose:
        return _in_prose(session, position)
    movers = turn.moves.get(turn.obvious, ()) if turn.obvious else ()
    return Awaited([turn.side] if turn.side else movers)


def _in_prose(session: Session, position: Position) -> Awaited:
    """Those who have yet to write or, once all have, anyone. The GM writes for the unseated."""
    campaign, sight, sides = session.campaign, position.players_see, list(position.system.sides)
    written = LastMoves(position, campaign.log(position.number, MOST_POSTS, sight), sight).written()
    seated = seats.seated_parts(campaign, position)
    silent = [x for x in sides if x not in written and (covers(seated, x) or None not in written)]
    return Awaited(silent) if silent else Awaited(sides, max(written.values()))


class Holdup(NamedTuple):
    """Awaited players who have seats. Their characters' `names` are for the GM alone."""

    names: Sequence[str]
    since: datetime
    is_yours: bool


def holdup(session: Session, position: Position) -> Holdup | None:
    seat, campaign = session.seat, session.campaign
    last = campaign.store.last(position.number, secret_too=False)
    if not (last and (seat.gm or position.parts_of(seat))):
        return None
    parts, from_post = awaited(session, position)
    seated = seats.seated_parts(campaign, position)
    cast = [x for x in position.scene.cast() if x.part in parts and covers(seated, x.part)]
    if not cast:
        return None
    is_yours = any(covers(position.parts_of(seat), who.part) for who in cast)
    since = max(last.at, from_post or last.at)
    return Holdup([who.called for who in cast if seat.gm], since, is_yours)

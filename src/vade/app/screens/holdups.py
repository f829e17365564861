"""Whose players a scene is waiting for, and since when."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from vade.app import seats
from vade.app.session import Position, Session
from vade.core.features import NeverEnds
from vade.core.parts import covers


class Holdup(NamedTuple):
    """The characters' `names` are for the GM alone."""

    names: Sequence[str]
    since: datetime
    is_yours: bool


def holdup(
    session: Session, position: Position, written: Mapping[str | None, datetime]
) -> Holdup | None:
    """`written` is when each mover last posted since the last roll. None is the GM."""
    seat, campaign = session.seat, session.campaign
    last = campaign.store.last(position.number, secret_too=False)
    if not (last and (seat.gm or position.parts_of(seat))):
        return None
    seated = seats.seated_parts(campaign, position)
    parts, since = _awaited(position), last.at
    if position.system.in_prose and parts and not position.waiting:
        # Those who have yet to write and then, once all have, anyone who can make the move.
        silent = [x for x in parts if (x if covers(seated, x) else None) not in written]
        parts, since = (silent, since) if silent else (parts, max(since, *written.values()))
    awaited = [x for x in position.scene.cast() if x.part in parts and covers(seated, x.part)]
    if not awaited:
        return None
    is_yours = any(covers(position.parts_of(seat), who.part) for who in awaited)
    return Holdup([who.called for who in awaited if seat.gm], since, is_yours)


def _awaited(position: Position) -> Collection[str]:
    """In a game that never ends it is always a player's turn, so that alone holds up nothing."""
    if position.waiting and position.waiting.wanted:
        return [position.waiting.wanted.side]
    turn = position.system.turn(position.scene)
    if turn.outcome or isinstance(position.system, NeverEnds):
        return []
    return list(position.system.sides) if position.system.in_prose else [turn.side or ""]

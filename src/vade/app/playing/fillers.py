"""The turns in which there is nothing to decide, which a page passes so that nobody taps them."""

from collections.abc import Collection

from vade.campaign.position import Position
from vade.campaign.storage.journal import Entry
from vade.core.moves import Move
from vade.core.parts import covers
from vade.core.scene import Scene
from vade.core.system import System
from vade.core.views.visibility import Seat


def forced(position: Position) -> type[Move] | None:
    """The filler that is all that whoever is to move can do, if there is one."""
    turn = position.system.turn(position.scene)
    theirs = [move for move, movers in turn.moves.items() if movers]
    is_forced = len(theirs) == 1 and theirs[0].filler and not position.waiting
    return theirs[0] if is_forced and theirs[0] not in turn.by_hand else None


def passable(position: Position, seat: Seat, seated: Collection[str]) -> type[Move] | None:
    """The filler to pass after this seat's move. A player's stops at the GM's side's turn (T9)."""
    move, part = forced(position), position.system.turn(position.scene).side or ""
    if not (move and position.sight(seat).sees(part)):
        return None
    return None if move.narrated and covers(seated, part) else move


def is_filler(system: System[Scene], entry: Entry) -> bool:
    return any(move.filler and move.verb() == entry.verb for move in system.moves)

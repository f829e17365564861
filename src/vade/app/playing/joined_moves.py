"""Moves from pages whose players cannot see each other: with a post, or two at once (T12, T14)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from vade.app.playing import play
from vade.app.playing.play import How, Played
from vade.app.session import Session
from vade.campaign.storage.journal import ASIDE_KINDS, Entry
from vade.core.errors import Conflict, IllegalMove
from vade.core.moves import Move
from vade.core.parts import covers

MOST_WAITS = 8  # in one move that two tapped at once


def with_post(
    session: Session, number: int, post: Move, act: Callable[[How], Played], how: How
) -> Played:
    """A player's post, and then their move or their roll. If either is refused, neither is made."""
    if session.seat.gm:  # whose moves may take too long to hold the lock for
        raise IllegalMove("Only a player's move can take a post along.")
    with session.campaign.writing():
        made = play.move(session, number, post).entries + act(replace(how, plays_on=False)).entries
    return Played(number, made + play.play_on(session, number, how).entries)


def move(
    session: Session,
    number: int,
    made: Move,
    dice: Sequence[str],
    how: How,
    *,
    follows: int | None,
    anyway: bool = False,
) -> Played:
    """As `play.move`. But if another has just begun this very move, the tap joins theirs."""
    try:
        return play.move(session, number, made, dice, how, follows=follows, anyway=anyway)
    except Conflict:
        if not (begun := _begun_by_another(session, number, made, follows)):
            raise
        ours, wanted = session.position(number).parts_of(session.seat), begun.wanted
        if wanted and covers(ours, wanted.side):
            must_type = how.real_dice or covers(wanted.ask, wanted.side)
            if dice or not must_type:
                return play.answer(session, number, dice, how, follows=begun.stamp)
        if dice:  # which would be lost
            raise
        return Played(number)


def _begun_by_another(
    session: Session, number: int, made: Move, follows: int | None
) -> Entry | None:
    """The last entry of the same move, if that is all that has happened since `follows`."""
    with session.campaign.reading():
        ours = session.position(number).parts_of(session.seat)
        entries = session.campaign.store.entries(number, newest_first=True)
        noticed = (x for x in entries if not (x.kind in ASIDE_KINDS or x.secret))
        since = list(islice(takewhile(lambda x: x.stamp != follows, noticed), MOST_WAITS))
    if not (made.waits_for_players and since and all(x.kind == "wait" for x in since[1:])):
        return None
    last, args = since[0], made.model_dump(mode="json", exclude_unset=True)
    if (last.verb, last.args) != (made.verb(), args):
        return None
    if session.seat.gm:  # who may have meant one more, if that one is over
        return last if last.wanted and last.mover else None
    return last if last.kind in ("wait", "move") and ours and last.mover not in ours else None

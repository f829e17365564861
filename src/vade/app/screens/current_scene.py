"""Which scene a player's page should be on, and which others want them."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from vade.app.screens.awaited import awaited
from vade.app.session import Session
from vade.campaign.people.persons import scene_of
from vade.campaign.position import Position
from vade.campaign.scenes import finished, scenes
from vade.campaign.storage.journal import Entry
from vade.core.parts import covers

RECENT_SCENES = 12  # how far back the finished ones are looked for
RECENT_PLAYS = 3  # enough to tell a scene that has only just been taken up


class Whereabouts(NamedTuple):
    """The scene to show, the finished one that the GM has just `left`, and any that wait."""

    number: int | None
    left: int | None = None
    wanted_in: Sequence[int] = ()


def whereabouts(session: Session) -> Whereabouts:
    """A spectator follows the latest scene, and a player the one of theirs that is being played.

    When that ends they stay to see how, until the GM does something in another.
    """
    campaign, seat = session.campaign, session.seat
    with campaign.reading():
        if seat.gm or not (known := campaign.scenes(seat)):
            return Whereabouts(campaign.latest(seat))
        theirs = _theirs(session, known)
        found = _chosen(session, known[-RECENT_SCENES:], theirs)
        others = (position for number, position in theirs.items() if number != found.number)
        return found._replace(wanted_in=[each.number for each in others if wants(session, each)])


def wanted_elsewhere(session: Session, number: int, found: Whereabouts) -> list[int]:
    """For a page that stays on this scene: the others of theirs that wait, or that are in play."""
    current = [found.number] if found.number and found.number != number else []
    live = [each for each in current if not finished.is_over(session.position(each).scene)]
    return [*live, *(each for each in found.wanted_in if each != number)]


def _theirs(session: Session, known: list[int]) -> dict[int, Position]:
    with session.campaign.reading() as world:
        ids = session.campaign.visibility().ids(session.seat)
        looked_at = {*scenes.running(world), *known[-RECENT_SCENES:]}.intersection(known)
        one_offs = set(map(scene_of, ids))
        near = [n for n in looked_at if n in one_offs or (ids and ids & scenes.cast_ids(world, n))]
    positions = (session.position(number) for number in sorted(near))
    return {each.number: each for each in positions if each.parts_of(session.seat)}


def _waits_for_die(session: Session, position: Position) -> bool:
    wanted = position.waiting and position.waiting.wanted
    return bool(wanted and covers(position.parts_of(session.seat), wanted.side))


def wants(session: Session, position: Position) -> bool:
    ours = position.parts_of(session.seat)
    return any(covers(ours, part) for part in awaited(session, position).parts)


def _chosen(session: Session, recent: list[int], theirs: dict[int, Position]) -> Whereabouts:
    plays = {number: _plays(session, number) for number in {*recent, *theirs}}
    if not theirs:
        is_new = len(recent) > 1 and len(plays[recent[-1]]) == 1
        return Whereabouts(recent[-1], recent[-2] if is_new else None)
    over = {number for number, position in theirs.items() if finished.is_over(position.scene)}

    def in_play(number: int) -> tuple[bool, int]:
        """A move that ends a scene does not by itself bring anyone back to it."""
        moves = plays[number][number in over :] or plays[number]
        return _waits_for_die(session, theirs[number]), moves[0].id

    if (number := max(theirs, key=in_play)) not in over:
        ended = [each for each in over if plays[each][0].id < plays[number][0].id]
        last = max(ended, key=lambda each: plays[each][0].id, default=None)
        has_just_left = last and sum(x.id > plays[last][0].id for x in plays[number]) == 1
        return Whereabouts(number, last if has_just_left else None)
    ended_at = plays[number][0].id
    since = {
        n: [x.id for x in moves if x.id > ended_at and (n in theirs or not x.mover)]
        for n, moves in plays.items()
    }
    if not (moved_to := [each for each in since if since[each] and each not in over]):
        return Whereabouts(number)
    onward = max(moved_to, key=lambda each: (each in theirs, since[each][0]))
    return Whereabouts(onward, number if len(since[onward]) <= 2 else None)


def _plays(session: Session, number: int) -> list[Entry]:
    """A scene's latest moves that players could notice, the newest first, or else its start."""
    store = session.campaign.store
    noticed = (x for x in store.entries(number, newest_first=True) if not (x.secret or x.struck))
    plays = (entry for entry in noticed if entry.kind in ("start", "move", "wait"))
    return list(islice(plays, RECENT_PLAYS)) or [next(store.entries(number))]

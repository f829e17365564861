"""What each act has to tell each audience, for a face that posts news as it happens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile

from vade.app.playing import fillers
from vade.app.screens.seat_view import screen
from vade.app.session import Position, Session
from vade.campaign.storage.journal import ASIDE_KINDS, NO_SCENE, Entry
from vade.core.errors import BadInput, RuleFault
from vade.core.views.log import Line
from vade.core.views.visibility import Seat, Sight

__all__ = ["Entry"]

MOST_RECENT = 5


@dataclass(frozen=True)
class Act:
    """What someone did, with what vade then played by itself, as one scene hears of it.

    It `made` some entries, and is `told` by those or, if it is an undo or a redo, by its moves'.
    The `position` is the scene's as it is now. There is none for NO_SCENE, or one that is gone.
    """

    made: Sequence[Entry]
    told: Sequence[Entry]
    position: Position | None
    waited: Entry | None = None  # the move that wanted a die before it

    @property
    def scene(self) -> int:
        return self.told[0].scene

    @property
    def struck(self) -> bool:
        return self.made[0].kind in ("undo", "cancel")

    @property
    def is_echo(self) -> bool:
        """Whether it was done in another scene, or in none (T6, T8)."""
        return self.told[0].kind == "echo"

    @property
    def is_filler(self) -> bool:
        at = self.position
        return all(at and x.kind == "move" and fillers.is_filler(at.system, x) for x in self.made)

    def lines(self, sight: Sight) -> list[Line]:
        """A move that has waited for a die is run again, so what it told then is left out."""
        old = lines([self.waited], sight) if self.waited else []
        told = lines(self.told, sight)
        return [line for at, line in enumerate(told) if old[at : at + 1] != [line]]

    def private_lines(self, seat: Seat) -> list[Line]:
        """Those that a seat has and the others lack. Knowing a true name makes none so (T18)."""
        position = self.position
        if not position or self.is_echo or not self._is_news_to(seat, position):
            return []
        own = position.sight(seat)
        common = self.lines(replace(position.players_see, renames=own.renames, aliases=own.aliases))
        found = [line for line in self.lines(own) if line not in common]
        if position.hidden and position.waiting == self.made[-1] and not (seat.gm or own.blind):
            waiting = screen(position, seat, with_odds=False).waiting
            if waiting and waiting.yours:
                found.append(Line(f"It is your roll: {waiting.text}."))
        return found

    def _is_news_to(self, seat: Seat, position: Position) -> bool:
        """The GM hears of what players do out of view, and nobody of their own talk."""
        mover, is_talk = self.made[0].mover, self.made[0].kind == "aside"
        if seat.gm:
            return bool(mover or self.waited) and (position.hidden or is_talk)
        theirs = {*position.parts_of(seat), position.person_of(seat)}
        return not (is_talk and mover and mover in theirs)


def lines(entries: Sequence[Entry], sight: Sight) -> list[Line]:
    """Whoever may still flee must not choose by the other's die (T14)."""
    is_gm = sight.topics is None
    shown = (each for each in entries if is_gm or not (each.wanted and each.wanted.ask_once))
    return [line for entry in shown for line in entry.seen(sight)]


# Following the journal


def newest(session: Session) -> int:
    """The id of the last entry."""
    return next((each.id for each in session.campaign.store.entries(newest_first=True)), 0)


def acts_after(session: Session, id: int) -> Iterator[Act]:
    """All that has been done since that entry, through whichever face, the earliest first."""
    groups: list[list[Entry]] = []
    for entry in session.campaign.store.entries(after=id):
        if groups and _goes_with(entry, groups[-1][-1]):
            groups[-1].append(entry)
        elif entry.kind != "upgrade":
            groups.append([entry])

    @cache  # read after all the entries, so that no secrecy is older than a line
    def position(number: int) -> Position | None:
        try:
            return None if number == NO_SCENE else session.campaign.position(number)
        except (BadInput, RuleFault):  # it has been discarded, or its house rule is gone
            return None

    for made in groups:
        yield (act := act_of(session, made, position(made[0].scene)))
        for move in act.told if made[0].kind in ("undo", "redo") else ():
            following = session.campaign.store.entries(after=move.id)
            for echo in takewhile(lambda each: each.kind == "echo", following):
                yield Act(made, [echo], position(echo.scene))


def _goes_with(entry: Entry, last: Entry) -> bool:
    if entry.scene != last.scene:
        return False
    if entry.kind in ("undo", "redo"):
        return entry.kind == last.kind
    return bool(entry.by_vade) and last.kind == "move"


def act_of(session: Session, made: Sequence[Entry], position: Position | None) -> Act:
    store, first = session.campaign.store, made[0]
    if first.kind in ("undo", "redo"):
        moves = sorted(each.target for each in made if each.target)
        return Act(made, [store.entry(id) for id in moves], position)
    if first.kind in ASIDE_KINDS:
        return Act(made, made, position)
    earlier = store.entries(first.scene, newest_first=True, before=first.id)
    last = next((each for each in earlier if each.kind not in ASIDE_KINDS), None)
    waited = last if last and last.wanted else None
    if waited and first.kind == "cancel":
        return Act(made, [waited], position)
    return Act(made, made, position, waited)


# Looking back


def followed_on_from(session: Session, number: int) -> int | None:
    """The scene of which this one is the next (T10)."""
    return next(session.campaign.store.entries(number)).args.get("follows")


def so_far(session: Session, act: Act) -> list[Entry]:
    """All that stands of a scene's log, as far as this act."""
    log = session.campaign.log(act.scene)
    return [entry for entry in log if not entry.struck and entry.id <= act.made[-1].id]


def recent(session: Session, position: Position) -> list[Entry]:
    """The last move or, if the foe plays itself, a few: back to the last of a player's."""
    if position.waiting:
        return [position.waiting]
    log = session.campaign.log(position.number, MOST_RECENT, position.sight(session.seat))
    if position.scene.table.foe_plays == "no" or log[-1].struck or log[-1].kind == "aside":
        return log[-1:]
    moves = [entry for entry in log if entry.kind == "move" and not entry.struck] or log
    since = max((at for at, entry in enumerate(moves) if entry.mover), default=0)
    return moves[since:]


def with_stamp(session: Session, number: int, stamp: int) -> Entry | None:
    """That entry of a scene, unless it has been undone."""
    with session.campaign.reading():
        entries = session.campaign.store.entries(number, holding=str(stamp))
        return next((each for each in entries if each.stamp == stamp and not each.struck), None)

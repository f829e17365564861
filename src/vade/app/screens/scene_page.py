"""What a page shows around a scene: its log, its portraits and the way to other scenes.

A player is given no true number of a scene or an entry, since its gaps would count secrets (T18).
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from vade.app import character_files, links, seats
from vade.app.reports import advance_report, odds_report
from vade.app.screens import current_scene
from vade.app.screens.awaited import holdup
from vade.app.screens.current_scene import Whereabouts
from vade.app.screens.last_moves import LastMoves
from vade.app.screens.logs import MOST_SEARCHED, LoggedMove
from vade.app.session import Session
from vade.campaign.position import Position
from vade.campaign.storage.journal import NO_SCENE, Entry
from vade.core.errors import BadInput
from vade.core.views.shapes import Curve, Shape
from vade.core.views.visibility import Seat, Sight

MOST_PORTRAITS = 8


class Log:
    """The last `moves`, newest first, with their stamps for ids. Some have `accounts` to open.

    If the last was an advance, `curves` are its own. `rest` is where one that stopped was going.
    """

    def __init__(
        self, session: Session, number: int, entries: Sequence[Entry], sight: Sight, at: int
    ) -> None:
        is_gm = sight.topics is None
        self.moves = [LoggedMove(x.stamp, at, x.struck, x.seen(sight)) for x in reversed(entries)]
        curves = {x.stamp: advance_report.curves(x, sight) for x in entries if x.account}
        self.accounts = [stamp for stamp, theirs in curves.items() if theirs or is_gm]
        standing = [each for each in entries if each.kind != "aside" and not each.struck]
        latest = curves.get(standing[-1].stamp, ()) if standing else ()
        self.curves = list(filter(_tells_a_story, latest))
        stopped = advance_report.stopped_short(session, number) if is_gm else None
        self.rest = stopped.account.rest if stopped and stopped.account else ""


class Portrait(NamedTuple):
    name: str
    image: str


class Signpost(NamedTuple):
    """What a player is told of another scene. `at` is its mark, or None if it is their current."""

    says: str
    at: int | None


class ScenePage:
    """All of it as it was at one moment, if it is made inside one reading.

    `left` is the scene that the GM has just moved on from, and `onward` are those that want this
    seat. The GM can whisper to the `addressees`. `saves` names a file of its character, if any.
    """

    def __init__(
        self, session: Session, number: int, current: Whereabouts, follows_play: bool, most: int
    ) -> None:
        position, seat = session.position(number), session.seat
        sight = position.sight(seat)
        entries = session.campaign.log(number, most, sight)
        self.position, self.follows_play = position, follows_play
        self.log = Log(session, number, entries, sight, address(position, seat))
        self.last_moves = LastMoves(position, entries, sight)
        self.saves = character_files.offered(position, seat)
        self.portraits = portraits(session, position)
        self.left = _left(session, current.left) if current.left and follows_play else None
        self.onward = [] if seat.gm else _onward(session, current, number)
        self.addressees = addressees(session, position) if seat.gm else []
        self.holdup = holdup(session, position)
        self.is_wanted = bool(current.wanted_in or (self.holdup and self.holdup.is_yours))


def address(position: Position, seat: Seat) -> int:
    """What this seat's links call the scene."""
    return position.number if seat.gm else position.mark


def scene_page(session: Session, number: int | None, most_moves: int) -> ScenePage | None:
    """Of a scene or, with no `number`, of the seat's current one, if there is one."""
    with session.campaign.reading():
        current = current_scene.whereabouts(session)
        if (shown := current.number if number is None else number) is None:
            return None
        return ScenePage(session, shown, current, number is None, most_moves)


def between_scenes(session: Session, most_moves: int) -> Log:
    campaign = session.as_gm()
    sight = campaign.sight(NO_SCENE)
    return Log(session, NO_SCENE, campaign.log(NO_SCENE, most_moves, sight), sight, NO_SCENE)


def _tells_a_story(curve: Curve) -> bool:
    """A flat line does not, and nor does the one step of a single night."""
    return len(curve.xs) > 2 and len({y for ys in curve.series.values() for y in ys}) > 1


def account(session: Session, number: int, stamp: int) -> list[Shape]:
    """The curves of one advance, and every roll of it."""
    campaign = session.as_gm() if number == NO_SCENE else session.campaign
    sight = session.sight(number)
    for entry in campaign.log(number, MOST_SEARCHED, sight):
        if entry.stamp == stamp and (shapes := advance_report.account_shapes(entry, sight)):
            return shapes
    raise BadInput("There is no such account.")


def portraits(session: Session, position: Position) -> dict[int, Portrait]:
    """By place in the cast. A face would give away someone who goes by an alias (T15)."""
    cast = zip(position.scene.cast(), position.seen_by(session.seat).cast(), strict=True)
    return {
        place: Portrait(who.called, image)
        for place, (who, as_known) in enumerate(islice(cast, MOST_PORTRAITS), 1)
        if who.name == as_known.name and (image := session.campaign.portrait(who.name))
    }


def _left(session: Session, number: int) -> Signpost:
    position = session.position(number)
    outcome = position.system.turn(position.scene).outcome
    ended = f", which ended: {odds_report.label(position.system, outcome)}" if outcome else ""
    says = f"The GM has moved on from scene {position.number_for(session.seat)}{ended}."
    return Signpost(says, position.mark)


def _onward(session: Session, current: Whereabouts, shown: int) -> list[Signpost]:
    found, seat = [], session.seat
    for number in current_scene.wanted_elsewhere(session, shown, current):
        position = session.position(number)
        scene = f"scene {position.number_for(seat)}, {position.title_for(seat)}"
        is_wanted = current_scene.wants(session, position)
        says = f"You are wanted in {scene}." if is_wanted else f"Play goes on in {scene}."
        found.append(Signpost(says, None if number == current.number else position.mark))
    return found


def addressees(session: Session, position: Position) -> list[str]:
    """Those whom players run in this scene, and then anyone else who has a seat."""
    people = session.campaign.people()
    run = {each.id for each in seats.offered(session, position) if each.open}
    here = [who.called for who in position.scene.cast() if position.id_of(who) in run]
    others = [person.name for id in links.taken_seats(session) if (person := people.by_id(id))]
    return list(dict.fromkeys([*here, *others]))

"""A scene laid out for one seat. All that it holds has come through `app.screens` (T9)."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import Literal
from zlib import crc32

from vade.app.files import notices
from vade.app.playing import fillers, sequels
from vade.app.screens import scene_page, seat_view
from vade.app.screens.scene_page import ScenePage
from vade.app.screens.seat_view import Screen
from vade.app.session import Position, Session
from vade.app.workers.process import Cancelled
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import Advance, Set
from vade.core.views.actions import Action
from vade.core.views.pieces import Month, Piece, Roster, Row, Schedule, Switchboard
from vade.core.views.shapes import Card, Curve, Fact, Grid, Timeline
from vade.core.views.visibility import Seat
from vade.faces.web.forms.move_forms import MoveForm, ReturnedForm
from vade.faces.web.forms.taps import Sheet, Taps
from vade.faces.web.paging import Page, Paging

# A hurried board leaves the trend pending, and the odds too if the solver gives up on them.
Odds = Literal["whole", "hurried", "none"]

ANSWER = "the die"  # stands for a verb, for the form that gives a die that is wanted
LOG_MOVES, ROWS = 25, 12
FIRST_PAGES = Paging()
ON_THE_DATE = (
    *(
        Action(when.capitalize(), Advance, {"to": when})
        for when in ("sunrise", "sunset", "tomorrow")
    ),
    Action("Advance", Advance, asks=("to", "by")),
)


class Layout:
    """`lead` comes first, with the `schedule` in its rows. Each of the `tables` has a panel."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.schedule = next((piece for piece in pieces if isinstance(piece, Schedule)), None)
        drawn = [piece for piece in pieces if not isinstance(piece, Schedule)]
        long = Roster | Switchboard | Month | Grid | Timeline
        self.lead = list(takewhile(lambda piece: not isinstance(piece, long), drawn))
        others = drawn[len(self.lead) :]
        self.tables = [piece for piece in others if isinstance(piece, Roster | Switchboard)]
        self.months = [piece for piece in others if isinstance(piece, Month)]
        self.rest = [x for x in others if not isinstance(x, Roster | Switchboard | Month)]

    def in_order(self, rows: Sequence[Row]) -> list[tuple[Row, Sequence[str]]]:
        """Each with its beats, in the order of play. Those who have none come last."""
        lanes = {lane.title: lane.beats for lane in self.schedule.lanes} if self.schedule else {}
        places = {title: place for place, title in enumerate(lanes)}
        ordered = sorted(rows, key=lambda row: places.get(row.title, len(places)))
        return [(row, lanes.get(row.title, ())) for row in ordered]


class Board:
    """The live part of a scene's page. `pending` parts are yet to come."""

    def __init__(
        self,
        session: Session,
        around: ScenePage,
        returned: ReturnedForm,
        odds: Odds,
        paging: Paging,
    ) -> None:
        position, seat = around.position, session.seat
        seen, self.trend, self.pending = _solved(session, position, odds)
        self.screen, self.around, self.returned, self.paging = seen, around, returned, paging
        self.system, self.gm = position.system, seat.gm
        self.scene = scene_page.address(position, seat)
        self.at = f"scene/{self.scene}"
        self.home = "./" if around.follows_play else self.at  # for turning its pages
        self.plays = _played_by(position, seat)
        self.whisper = around.last_moves.whisper(position.parts_of(seat))
        self.due = around.last_moves.due(seen)
        self.is_filler = bool(fillers.passable(position, seat, ()))
        self.layout = Layout(seen.pieces)
        self.log = replace(paging.cut("log", around.log.moves, LOG_MOVES), of=0)
        self.taps = Taps(position.seen_by(seat), seen.open_moves, returned.sent, returned.fault)
        moves = [each for each in seen.open_moves if each.move is not Set]  # figures are tapped
        self.move_forms = [MoveForm(each, seen, around, returned, seat) for each in moves]
        self.talk = [MoveForm(each, seen, around, returned, seat) for each in seen.talk]
        self.table = position.scene.table if seat.gm else None
        self.sequel = sequels.offered(position) if seat.gm else None
        self.upkeep = notices.for_a_page(session) if seat.gm else []

    def address(self, path: str) -> str:
        """For a form. Whatever comes back from it is at the same pages."""
        return f"{self.at}/{path}{self.paging.query()}"

    @property
    def moment(self) -> object:
        """Changes with each thing that this seat is told of, and with nothing that it is not."""
        return self.scene, self.screen.head, [(x.id, x.struck) for x in self.around.log.moves]

    @property
    def date(self) -> Fact:
        may_advance = any(each.move is Advance for each in self.screen.open_moves)
        return Fact("The clock", self.screen.date, ON_THE_DATE if may_advance else ())

    def page_of(self, roster: Roster) -> Page[Row]:
        return self.paging.cut("rows", roster.named_like(self.paging.find), ROWS)

    @cached_property
    def sheet(self) -> Sheet | None:
        shown = [
            replace(piece, rows=self.page_of(piece).items) if isinstance(piece, Roster) else piece
            for piece in self.screen.pieces
        ]
        return self.taps.sheet([self.date, *shown])

    @cached_property
    def portraits(self) -> dict[str, str]:
        """The address of each, by the name of whoever it shows."""
        return {
            each.name: f"{self.at}/portrait?of={place}&v={crc32(each.image.encode())}"
            for place, each in self.around.portraits.items()
        }

    @property
    def other_portraits(self) -> list[str]:
        """The names of those who have no row or card to show theirs."""
        pieces = self.screen.pieces
        titles = {each.title for each in pieces if isinstance(each, Row | Card)}
        titles.update(*(each.names for each in pieces if isinstance(each, Roster)))
        return [title for title in self.portraits if title not in titles]

    @property
    def switches(self) -> list[str]:
        """Those of the table's switches that mean something in this game."""
        waits = any(move.waits_for_players for move in self.system.moves)
        ends = not isinstance(self.system, NeverEnds)
        return [*["players_roll"] * waits, *["foe_plays"] * ends]

    @property
    def stray_fault(self) -> VadeError | None:
        """A refusal that has no form to show it."""
        if self.returned.is_of_a_tap:
            is_shown = self.sheet and any(ask.is_refused for ask in self.sheet.asks)
            return None if is_shown else self.returned.fault
        forms = [each.open_move.verb for each in (*self.move_forms, *self.talk)]
        if self.screen.waiting and self.screen.waiting.yours:
            forms.append(ANSWER)
        return None if self.returned.verb in forms else self.returned.fault


def board(
    session: Session,
    number: int | None,
    returned: ReturnedForm | None = None,
    *,
    odds: Odds = "whole",
    paging: Paging = FIRST_PAGES,
) -> Board | None:
    """Lay out a scene or, with no `number`, the current one, if there is one."""
    # One more than is shown tells whether there are older ones.
    around = scene_page.scene_page(session, number, LOG_MOVES * paging.number("log") + 1)
    return Board(session, around, returned or ReturnedForm(), odds, paging) if around else None


def _played_by(position: Position, seat: Seat) -> str:
    theirs = position.parts_of(seat)
    cast = (
        position.as_seen_by(seat, who).called for who in position.scene.cast() if who.part in theirs
    )
    return next(cast, f"the {min(theirs)}" if theirs else "")


def _solved(
    session: Session, position: Position, odds: Odds
) -> tuple[Screen, Curve | None, list[str]]:
    """The screen, the trend of its odds, and the parts that are yet to come."""
    seat = session.seat
    if odds == "none":
        return seat_view.screen(position, seat, with_odds=False), None, []
    if odds == "whole":
        seen = seat_view.screen(position, seat, run=session.run)
        return seen, None if seen.odds_too_large else seat_view.trend(session, position), []
    pending = ["trend"] if seat_view.has_trend(position, seat) else []
    try:
        return seat_view.screen(position, seat, run=session.run), None, pending
    except Cancelled:
        return seat_view.screen(position, seat, with_odds=False), None, [*pending, "odds"]

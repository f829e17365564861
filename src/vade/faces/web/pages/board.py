"""A scene laid out for one seat. All that it holds has come through `app.screens` (T9)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from zlib import crc32

from vade.app.files import notices
from vade.app.playing import fillers, sequels
from vade.app.screens import scene_page, seat_view
from vade.app.screens.last_moves import Due
from vade.app.screens.logs import LoggedMove
from vade.app.screens.scene_page import ScenePage
from vade.app.screens.seat_view import Screen
from vade.app.session import Position, Session
from vade.app.workers.process import Cancelled
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import Advance, Set
from vade.core.scene import Scene, Seating
from vade.core.system import Sequel, System
from vade.core.views.actions import Action
from vade.core.views.log import Line
from vade.core.views.pieces import Roster, Row
from vade.core.views.shapes import Card, Curve, Fact
from vade.core.views.visibility import Seat
from vade.faces.web.forms.move_forms import MoveForm, ReturnedForm, move_form
from vade.faces.web.forms.taps import Sheet, Taps
from vade.faces.web.pages.layout import Layout, layout
from vade.faces.web.paging import Page, Paging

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


@dataclass(frozen=True)
class Board:
    """The live part of a scene's page.

    `pending` parts are yet to come. `plays` names whom the seat plays here. `scene` is what its
    links call the scene, and `home` is the page's own address, for turning its `paging`.
    """

    screen: Screen
    around: ScenePage
    system: System[Scene]
    gm: bool
    plays: str
    whisper: Line | None
    layout: Layout
    taps: Taps
    scene: int
    home: str
    paging: Paging
    due: Mapping[str, Due]
    is_filler: bool
    trend: Curve | None
    pending: Sequence[str]
    move_forms: Sequence[MoveForm]
    talk: Sequence[MoveForm]
    log: Page[LoggedMove]
    returned: ReturnedForm
    table: Seating | None  # for the GM
    upkeep: Sequence[str]  # for the GM

    @property
    def at(self) -> str:
        return f"scene/{self.scene}"

    @property
    def sequel(self) -> Sequel | None:
        return sequels.offered(self.around.position) if self.gm else None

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
    hurried: bool = False,
    with_odds: bool = True,
    paging: Paging = FIRST_PAGES,
) -> Board | None:
    """Lay out a scene or, with no `number`, the current one, if there is one.

    A `hurried` board leaves the trend pending, and the odds too if the solver gives up on them.
    """
    # One more than is shown tells whether there are older ones.
    around = scene_page.scene_page(session, number, LOG_MOVES * paging.number("log") + 1)
    if not around:
        return None
    position, seat, returned = around.position, session.seat, returned or ReturnedForm()
    seen, trend, pending = _solved(session, position, hurried, with_odds)
    moves = [each for each in seen.open_moves if each.move is not Set]  # figures are tapped instead
    log, scene = paging.cut("log", around.log.moves, LOG_MOVES), scene_page.address(position, seat)
    return Board(
        screen=seen,
        around=around,
        system=position.system,
        gm=seat.gm,
        plays=_played_by(position, seat),
        whisper=around.last_moves.whisper(position.parts_of(seat)),
        layout=layout(seen.pieces),
        taps=Taps(position.seen_by(seat), seen.open_moves, returned.sent, returned.fault),
        scene=scene,
        home="./" if number is None else f"scene/{scene}",
        paging=paging,
        due=around.last_moves.due(seen),
        is_filler=bool(fillers.passable(position, seat, ())),
        trend=trend,
        pending=pending,
        move_forms=[move_form(each, seen, around, returned, seat) for each in moves],
        talk=[move_form(each, seen, around, returned, seat) for each in seen.talk],
        log=Page(log.items, log.first, 0, log.before, log.after),
        returned=returned,
        table=position.scene.table if seat.gm else None,
        upkeep=notices.for_a_page(session) if seat.gm else [],
    )


def _played_by(position: Position, seat: Seat) -> str:
    theirs = position.parts_of(seat)
    cast = (
        position.as_seen_by(seat, who).called for who in position.scene.cast() if who.part in theirs
    )
    return next(cast, f"the {min(theirs)}" if theirs else "")


def _solved(
    session: Session, position: Position, hurried: bool, with_odds: bool
) -> tuple[Screen, Curve | None, list[str]]:
    """The screen, the trend of its odds, and the parts that are yet to come."""
    seat = session.seat
    if not with_odds:
        return seat_view.screen(position, seat, with_odds=False), None, []
    if not hurried:
        seen = seat_view.screen(position, seat, run=session.run)
        return seen, None if seen.odds_too_large else seat_view.trend(session, position), []
    pending = ["trend"] if seat_view.has_trend(position, seat) else []
    try:
        return seat_view.screen(position, seat, run=session.run), None, pending
    except Cancelled:
        return seat_view.screen(position, seat, with_odds=False), None, [*pending, "odds"]

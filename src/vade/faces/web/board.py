"""A scene laid out for one link. All that it holds has come through `app.seat_view` (T9)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from vade.app import seat_view
from vade.app.runner import Runner
from vade.app.seat_view import LoggedMove, OpenMove, Screen
from vade.app.worker_process import Cancelled
from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import Reveal, Set
from vade.core.views.log import Line
from vade.core.views.shapes import Bars, Card, Curve, Grid, Shape, Timeline
from vade.core.views.visibility import NOTES, ODDS, Seat
from vade.faces.web import forms
from vade.faces.web.fields import FormBuilder, Group
from vade.faces.web.links import Link
from vade.faces.web.request import FormValues

LOG_MOVES = 25
MOST_BUTTONS = 4  # a side with more moves than this has them folded
RECENT_SCENES = 12  # how far back a player's running scene is looked for


@dataclass(frozen=True)
class ReturnedForm:
    """A form that comes back: refused with a `fault`, or with the `odds` that it asked for."""

    verb: str = ""
    sent: FormValues = field(default_factory=FormValues)
    fault: VadeError | None = None
    odds: Sequence[Shape] = ()


@dataclass(frozen=True)
class MoveForm:
    """A move's form. A `large` one is a button. One that `aims` shows its odds as it is filled."""

    open_move: OpenMove
    form: Group
    returned: ReturnedForm
    large: bool
    rolls: bool
    aims: bool

    @property
    def chances(self) -> Bars | None:
        aimed = (shape for shape in self.returned.odds if isinstance(shape, Bars))
        return next(aimed, self.open_move.chances)


@dataclass(frozen=True)
class Board:
    """The live part of a scene's page.

    `lead` goes above the moves on a phone, and `rest` below. `pending` parts are yet to come.
    """

    screen: Screen
    game: str
    game_title: str
    plays: bool
    lead: Sequence[Shape]
    rest: Sequence[Shape]
    trend: Curve | None
    pending: Sequence[str]
    move_forms: Sequence[MoveForm]
    log: Sequence[LoggedMove]
    returned: ReturnedForm
    can_undo: bool
    can_redo: bool
    real_dice: Sequence[str]

    @property
    def latest(self) -> list[Line]:
        """What the last move that stands came to."""
        lines = next((move.lines for move in self.log if not move.struck), ())
        ended = next((at + 1 for at, line in enumerate(lines) if line.kind == "ending"), None)
        return [line for line in lines[:ended] if line.kind != "notice"]

    @property
    def stray_fault(self) -> VadeError | None:
        """A refusal whose form is no longer there to show it."""
        forms = [move_form.open_move.verb for move_form in self.move_forms]
        if self.screen.waiting and self.screen.waiting.yours:
            forms.append("roll")
        return None if self.returned.verb in forms else self.returned.fault


def current_scene(campaign: Campaign, link: Link) -> int | None:
    """The latest scene or, for a player, the latest that their character is still playing."""
    if not link.side:
        return campaign.latest()
    for number in reversed(campaign.scenes()[-RECENT_SCENES:]):
        position = campaign.position(number)
        if link.plays_in(position) and not position.system.turn(position.scene).outcome:
            return number
    return campaign.latest()


def board(
    campaign: Campaign,
    link: Link,
    number: int | None,
    run: Runner,
    returned: ReturnedForm | None = None,
    *,
    hurried: bool = False,
) -> Board | None:
    """Lay out a scene or, with no `number`, the current one, if there is one.

    A `hurried` board leaves the trend pending, and the odds too if `run` gives up on them.
    """
    with campaign.reading():
        if (number := current_scene(campaign, link) if number is None else number) is None:
            return None
        position, entries = campaign.position(number), campaign.log(number, LOG_MOVES)
    seat, returned = link.seat(position), returned or ReturnedForm()
    seen, trend, pending = _solved(campaign, position, seat, run, hurried)
    sight, lead = position.sight(seat), _lead(seen.shapes)
    return Board(
        screen=seen,
        game=position.system.name,
        game_title=position.system.title,
        plays=bool(seat.sides),
        lead=lead,
        rest=seen.shapes[len(lead) :],
        trend=trend,
        pending=pending,
        move_forms=[
            _move_form(each, seen, position, returned, sight.sees(ODDS)) for each in seen.open_moves
        ],
        log=seat_view.log(entries, sight)[::-1],
        returned=returned,
        can_undo=link.gm and position.can_undo,
        can_redo=link.gm and position.can_redo,
        real_dice=position.scene.table.real_dice if link.gm else (),
    )


def _solved(
    campaign: Campaign, position: Position, seat: Seat, run: Runner, hurried: bool
) -> tuple[Screen, Curve | None, list[str]]:
    """The screen, the trend of its odds, and the parts that are yet to come."""
    if not hurried:
        seen = seat_view.screen(position, seat, run=run)
        trend = None if seen.odds_too_large else seat_view.trend(campaign, position, seat, run)
        return seen, trend, []
    pending = ["trend"] if seat_view.has_trend(position, seat) else []
    try:
        return seat_view.screen(position, seat, run=run), None, pending
    except Cancelled:
        return seat_view.screen(position, seat, with_odds=False), None, [*pending, "odds"]


def _lead(shapes: Sequence[Shape]) -> list[Shape]:
    def is_brief(shape: Shape) -> bool:
        return shape.strip if isinstance(shape, Timeline) else not isinstance(shape, Card | Grid)

    brief = list(takewhile(is_brief, shapes))
    return brief or list(takewhile(lambda shape: isinstance(shape, Card), shapes))


def _move_form(
    open_move: OpenMove, seen: Screen, position: Position, returned: ReturnedForm, odds: bool
) -> MoveForm:
    returned = returned if returned.verb == open_move.verb else ReturnedForm()
    args = [] if open_move.move is Set else [spec for spec in open_move.args if not spec.hidden]
    topics = {"what": [*seen.names, ODDS, NOTES]} if open_move.move is Reveal else {}
    builder = FormBuilder(open_move.verb, returned.fault, tickable=topics, names=seen.names)
    few = sum(not each.of_gm for each in seen.open_moves) <= MOST_BUTTONS
    return MoveForm(
        open_move,
        builder.group(args, forms.read(open_move.move, returned.sent)),
        returned,
        large=open_move.obvious or (few and not open_move.of_gm),
        rolls=open_move.move.takes_dice,
        aims=odds and open_move.obvious and isinstance(position.system, NeverEnds),
    )

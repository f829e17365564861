"""A scene laid out for one link. All that it holds has come through `app.seat_view` (T9)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import NamedTuple
from zlib import crc32

from vade.app import seat_view, seats
from vade.app.runner import Runner
from vade.app.seat_view import LoggedMove, OpenMove, Screen
from vade.app.worker_process import Cancelled
from vade.campaign.access import seated
from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import TALK, Reveal, Set
from vade.core.parts import ANYONE
from vade.core.scene import Seating
from vade.core.views.log import Line
from vade.core.views.shapes import Bars, Card, Curve, Grid, Remark, Shape, Timeline
from vade.core.views.visibility import ODDS, SCENE, TOPICS, Seat
from vade.faces.web import forms, links
from vade.faces.web.advancing import Accounts, accounts
from vade.faces.web.fields import FormBuilder, Group
from vade.faces.web.links import Link
from vade.faces.web.request import FormValues

ANSWER = "the die"  # stands for a verb, for the form that gives a die that is wanted
LOG_MOVES = 25
MOST_BUTTONS = 4  # a side with more moves than this has them folded
MOST_PORTRAITS = 8


@dataclass(frozen=True)
class ReturnedForm:
    """A form that comes back: with a `fault` or `warnings`, or the `odds` that it asked for."""

    verb: str = ""
    sent: FormValues = field(default_factory=FormValues)
    fault: VadeError | None = None
    odds: Sequence[Shape] = ()
    warnings: Sequence[Remark] = ()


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
    def asks(self) -> bool:
        """Whether it can wait for real dice."""
        return self.open_move.move not in TALK

    @property
    def chances(self) -> Bars | None:
        aimed = (shape for shape in self.returned.odds if isinstance(shape, Bars))
        return next(aimed, self.open_move.chances)


class Portrait(NamedTuple):
    name: str
    image: str

    @property
    def version(self) -> int:
        return crc32(self.image.encode())


@dataclass(frozen=True)
class Board:
    """The live part of a scene's page.

    `lead` goes above the moves on a phone, and `rest` below. `pending` parts are yet to come.
    `plays` names whom the link plays here, and `left` is a scene that the GM has moved on from.
    """

    screen: Screen
    game: str
    game_title: str
    plays: str
    left: tuple[int, str] | None
    portraits: Mapping[int, Portrait]
    lead: Sequence[Shape]
    rest: Sequence[Shape]
    trend: Curve | None
    pending: Sequence[str]
    move_forms: Sequence[MoveForm]
    log: Sequence[LoggedMove]
    accounts: Accounts
    returned: ReturnedForm
    can_undo: bool
    can_redo: bool
    talk: Sequence[MoveForm]
    table: Seating | None  # for the GM
    switches: Sequence[str]
    spectator: str  # for the GM: the token by which to see it as players do

    @property
    def latest(self) -> list[Line]:
        """What the last move that stands came to."""
        lines = next((move.lines for move in self.log if not (move.struck or move.is_aside)), ())
        ended = next((at + 1 for at, line in enumerate(lines) if line.kind == "ending"), None)
        return [line for line in lines[:ended] if line.kind != "notice"]

    @property
    def stray_fault(self) -> VadeError | None:
        """A refusal whose form is no longer there to show it."""
        forms = [move_form.open_move.verb for move_form in (*self.move_forms, *self.talk)]
        if self.screen.waiting and self.screen.waiting.yours:
            forms.append(ANSWER)
        return None if self.returned.verb in forms else self.returned.fault


def current_scene(campaign: Campaign, link: Link) -> seats.Whereabouts:
    return (
        seats.Whereabouts(campaign.latest()) if link.gm else seats.whereabouts(campaign, link.claim)
    )


def portraits(campaign: Campaign, position: Position, seat: Seat) -> dict[int, Portrait]:
    """By place in the cast. A face would give away someone who goes by an alias (T15)."""
    cast = enumerate(zip(position.scene.cast(), position.seen_by(seat).cast(), strict=True), 1)
    found = {}
    for place, (who, as_known) in islice(cast, MOST_PORTRAITS):
        if who.name == as_known.name and (
            image := campaign.portrait(position.system.name, who.name)
        ):
            found[place] = Portrait(who.called, image)
    return found


def _played_by(position: Position, seat: Seat) -> str:
    theirs = seated(position.scene, seat)
    cast = (
        position.as_seen_by(seat, who).called for who in position.scene.cast() if who.part in theirs
    )
    return next(cast, f"the {min(theirs)}" if theirs else "")


def _switches(position: Position) -> list[str]:
    """Those of the table's switches that mean something in this game."""
    system = position.system
    waits = any(move.waits_for_players for move in system.moves)
    return [*["players_roll"] * waits, *["foe_plays"] * (not isinstance(system, NeverEnds))]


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
        here = current_scene(campaign, link) if number is None else seats.Whereabouts(number)
        if here.number is None:
            return None
        position = campaign.position(here.number, link.audience)
        entries, seat = (
            campaign.log(here.number, LOG_MOVES, link.audience),
            link.seat(campaign, position),
        )
        left = (here.left, seats.moved_on_from(campaign, here.left)) if here.left else None
        pictured = portraits(campaign, position, seat)
        spectator = links.load(campaign).spectator.token if link.gm else ""
    returned = returned or ReturnedForm()
    seen, trend, pending = _solved(campaign, position, seat, run, hurried)
    sight, lead = position.sight(seat), _lead(seen.shapes)
    return Board(
        screen=seen,
        game=position.system.name,
        game_title=position.system.title,
        plays=_played_by(position, seat),
        left=left,
        portraits=pictured,
        lead=lead,
        rest=seen.shapes[len(lead) :],
        trend=trend,
        pending=pending,
        move_forms=[
            _move_form(each, seen, position, returned, sight.sees(ODDS)) for each in seen.open_moves
        ],
        log=seat_view.log(entries, sight)[::-1],
        accounts=accounts(entries, sight),
        returned=returned,
        can_undo=link.gm and position.can_undo,
        can_redo=link.gm and position.can_redo,
        talk=[_move_form(each, seen, position, returned, odds=False) for each in seen.talk],
        table=position.scene.table if link.gm else None,
        switches=_switches(position),
        spectator=spectator,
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
    topics = {"what": [*seen.names, *TOPICS, SCENE]} if open_move.move is Reveal else {}
    # Such a move is made at someone of the party, and never at the foe.
    party = [
        name
        for side, names in seen.names.items()
        for name in names
        if side not in position.system.gm_sides
    ]
    if len(party) < 2:
        args = [spec for spec in args if spec.names != ANYONE]
    else:
        args = [replace(spec, rare=False) if spec.names == ANYONE else spec for spec in args]
    names = {**seen.names, ANYONE: party}
    builder = FormBuilder(open_move.verb, returned.fault, tickable=topics, names=names)
    few = sum(not each.of_gm for each in seen.open_moves) <= MOST_BUTTONS
    return MoveForm(
        open_move,
        builder.group(args, forms.read(open_move.move, returned.sent)),
        returned,
        large=open_move.obvious or (few and not open_move.of_gm and open_move.move not in TALK),
        rolls=open_move.move.takes_dice,
        aims=odds and open_move.obvious and isinstance(position.system, NeverEnds),
    )

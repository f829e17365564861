"""A scene laid out for one link. All that it holds has come through `faces.screen` (T9)."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from time import thread_time

from vade.app import seat_view
from vade.app.seat_view import Choice, Logged, Screen
from vade.campaign.campaign import Campaign
from vade.campaign.reader import Position
from vade.core.errors import VadeError
from vade.core.features import NeverEnds
from vade.core.moves import Reveal, Set
from vade.core.views.log import Line
from vade.core.views.shapes import Bars, Card, Curve, Grid, Shape, Timeline
from vade.core.views.visibility import NOTES, ODDS, Seat
from vade.faces.web import forms
from vade.faces.web.fields import Filler, Group
from vade.faces.web.links import Link
from vade.faces.web.request import Sent
from vade.solver import progress

LOG_MOVES = 25
HURRY = 0.01  # seconds of work for which a move is held back for its odds
MOST_BUTTONS = 4  # a side with more moves than this has them folded
RECENT_SCENES = 12  # how far back a player's running scene is looked for


@dataclass(frozen=True)
class Attempt:
    """A form that comes back: refused with a `fault`, or with the `odds` that it asked for."""

    verb: str = ""
    sent: Sent = field(default_factory=Sent)
    fault: VadeError | None = None
    odds: Sequence[Shape] = ()


@dataclass(frozen=True)
class Offer:
    """A move's form. A `large` one is a button, and the others unfold."""

    choice: Choice
    form: Group
    attempt: Attempt
    large: bool
    rolls: bool
    aims: bool

    @property
    def chances(self) -> Bars | None:
        aimed = (shape for shape in self.attempt.odds if isinstance(shape, Bars))
        return next(aimed, self.choice.chances)


@dataclass(frozen=True)
class Board:
    """`lead` goes above the moves on a phone, and `rest` below. `pending` parts are yet to come."""

    screen: Screen
    game: str
    game_title: str
    plays: bool
    lead: Sequence[Shape]
    rest: Sequence[Shape]
    swing: Curve | None
    pending: Sequence[str]
    offers: Sequence[Offer]
    log: Sequence[Logged]
    attempt: Attempt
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
        forms = [offer.choice.verb for offer in self.offers]
        forms += ["roll"] * bool(self.screen.waiting and self.screen.waiting.yours)
        return None if self.attempt.verb in forms else self.attempt.fault


def current(campaign: Campaign, key: Link) -> int | None:
    """The latest scene or, for a player, the latest that their character is still playing."""
    for number in campaign.scenes()[: -RECENT_SCENES - 1 : -1] if key.side else ():
        position = campaign.position(number)
        if key.plays_in(position) and not position.system.turn(position.scene).outcome:
            return number
    return campaign.latest()


def board(
    campaign: Campaign,
    key: Link,
    number: int | None,
    attempt: Attempt | None = None,
    *,
    hurried: bool = False,
) -> Board | None:
    """With no `number`, the current scene, if there is one. In a hurry, slow parts are left out."""
    with campaign.reading():
        if (number := current(campaign, key) if number is None else number) is None:
            return None
        position, entries = campaign.position(number), campaign.log(number, LOG_MOVES)
    seat, attempt = key.seat(position), attempt or Attempt()
    sight = position.sight(seat)
    seen, late = (
        _in_a_hurry(position, seat) if hurried else (seat_view.screen(position, seat), False)
    )
    lead = _lead(seen.shapes)
    return Board(
        seen,
        position.system.name,
        position.system.title,
        bool(seat.sides),
        lead,
        seen.shapes[len(lead) :],
        None if hurried else seat_view.swing(campaign, position, seat),
        ["swing"] * (hurried and sight.sees(ODDS) and not isinstance(position.system, NeverEnds))
        + ["odds"] * late,
        [_offer(choice, seen, position, attempt, sight.sees(ODDS)) for choice in seen.choices],
        seat_view.log(entries, sight)[::-1],
        attempt,
        key.gm and position.can_undo,
        key.gm and position.can_redo,
        position.scene.table.real_dice if key.gm else (),
    )


class _Late(Exception):
    pass


def _in_a_hurry(position: Position, seat: Seat) -> tuple[Screen, bool]:
    """The screen, and whether its odds were too slow to be in it."""
    deadline = thread_time() + HURRY

    def check(done: float) -> None:
        if thread_time() > deadline:
            raise _Late

    try:
        with progress.watched(check):
            return seat_view.screen(position, seat), False
    except _Late:
        return seat_view.screen(position, seat, with_odds=False), True


def _lead(shapes: Sequence[Shape]) -> list[Shape]:
    def is_brief(shape: Shape) -> bool:
        return shape.strip if isinstance(shape, Timeline) else not isinstance(shape, Card | Grid)

    brief = list(takewhile(is_brief, shapes))
    return brief or list(takewhile(lambda shape: isinstance(shape, Card), shapes))


def _offer(choice: Choice, seen: Screen, position: Position, attempt: Attempt, odds: bool) -> Offer:
    attempt = attempt if attempt.verb == choice.verb else Attempt()
    args = [] if choice.move is Set else [spec for spec in choice.args if not spec.hidden]
    topics = {"what": [*seen.names, ODDS, NOTES]} if choice.move is Reveal else {}
    filler = Filler(choice.verb, attempt.fault, offers=topics, names=seen.names)
    few = sum(not each.of_gm for each in seen.choices) <= MOST_BUTTONS
    return Offer(
        choice,
        filler.group(args, forms.read(choice.move, attempt.sent)),
        attempt,
        large=choice.obvious or (few and not choice.of_gm),
        rolls=choice.move.takes_dice,
        aims=odds and choice.obvious and isinstance(position.system, NeverEnds),
    )

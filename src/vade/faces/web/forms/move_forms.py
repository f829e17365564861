"""The form of each move that is open to a link."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from vade.app.playing.targets import offered
from vade.app.screens.scene_page import ScenePage
from vade.app.screens.seat_view import OpenMove, Screen
from vade.core.errors import VadeError
from vade.core.features import HasHosts, NeverEnds
from vade.core.moves import Move, Reveal, Whisper
from vade.core.parts import ANYONE
from vade.core.phrases import Phrase
from vade.core.schema.fields import Spec
from vade.core.views.actions import Action
from vade.core.views.pieces import Piece, Roster, Row
from vade.core.views.shapes import Bars, Card, Shape
from vade.core.views.visibility import ODDS, POSSESSIONS, SCENE, TOPICS, Seat
from vade.faces.web.forms import form_values, taps
from vade.faces.web.forms.fields import MOST_TICKS, FormBuilder
from vade.faces.web.request import FormValues

MOST_BUTTONS = 4  # a side with more moves than this has them folded
SEATED = "seated"  # stands for a side, whose names are those that have a player


@dataclass(frozen=True)
class ReturnedForm:
    """A form that comes back: with a `fault` or `warnings`, or the `odds` that it asked for."""

    verb: str = ""
    sent: FormValues = field(default_factory=FormValues)
    fault: VadeError | None = None
    odds: Sequence[Shape] = ()
    warnings: Sequence[Phrase] = ()

    @property
    def is_of_a_tap(self) -> bool:
        return taps.is_tap(self.sent)


class MoveForm:
    """A move's form. A `large` one is a button. One that `aims` shows its odds as it is filled.

    Its `targets` are the characters at whom it can be made, each at one tap.
    """

    def __init__(
        self,
        open_move: OpenMove,
        seen: Screen,
        around: ScenePage,
        returned: ReturnedForm,
        seat: Seat,
    ) -> None:
        move, position = open_move.move, around.position
        if returned.verb != open_move.verb or returned.is_of_a_tap:
            returned = ReturnedForm()
        self.open_move, self.returned = open_move, returned
        in_rows = _offered_on(open_move, _rosters_rows(seen))
        self.large = not in_rows and _is_large(open_move, seen)
        targets = _offered_on(open_move, seen.pieces) if self.large else []
        self.targets = [(name, each) for name, each in targets if each.given and not each.closed]
        has_odds = isinstance(position.system, NeverEnds | HasHosts)
        self.aims = open_move.obvious and has_odds and position.sight(seat).sees(ODDS)
        aimed = (shape for shape in returned.odds if isinstance(shape, Bars))
        self.chances = next(aimed, open_move.chances)
        self.dice_hint = _dice_hint(move, seat)

        args = [_as_asked(move, spec) for spec in open_move.args if not spec.hidden]
        names_anyone = any(spec.names == ANYONE for spec in args)
        party = offered(position.seen_by(seat), move) if names_anyone else []
        if len(party) < 2:
            args = [spec for spec in args if spec.names != ANYONE]
        elif not targets:
            args = [replace(spec, rare=False) if spec.names == ANYONE else spec for spec in args]
        builder = FormBuilder(
            open_move.verb,
            returned.fault,
            tickable={"what": [*seen.names, *TOPICS, POSSESSIONS, SCENE]} if move is Reveal else {},
            names={**seen.names, ANYONE: party, SEATED: around.addressees},
            closed={name for name, _ in in_rows} - {name for name, x in in_rows if not x.closed},
        )
        self.form = builder.group(args, form_values.read(move, returned.sent))


def _as_asked(move: type[Move], spec: Spec) -> Spec:
    if spec.key == "to" and move in (Whisper, Reveal):
        spec = replace(spec, names=SEATED)
    return replace(spec, required=True, rare=False) if spec.asked else spec


def _dice_hint(move: type[Move], seat: Seat) -> str:
    """Whatever a player types goes to their own rolls."""
    hint = move.dice_hint or "In the order that they are rolled, with spaces between"
    return hint if seat.gm else f"Your own dice alone. {move.own_dice_hint or hint}"


def _rosters_rows(seen: Screen) -> list[Row]:
    """As many as a form could have tick boxes for."""
    return [row for x in seen.pieces if isinstance(x, Roster) for row in x.rows[:MOST_TICKS]]


def _offered_on(open_move: OpenMove, pieces: Sequence[Piece]) -> list[tuple[str, Action]]:
    """The characters among these whose row or card offers this move."""
    rows = [piece for piece in pieces if isinstance(piece, Row | Card)]
    return [
        (row.title, action)
        for row in rows
        for action in (*row.actions, *row.menu)
        if isinstance(action, Action) and action.move is open_move.move
    ]


def _is_large(open_move: OpenMove, seen: Screen) -> bool:
    """One that can end the scene is folded, so that it takes a second tap.

    So is one with fields to fill in, unless it is the usual move: they would cover a phone.
    """
    if open_move.move.ends or open_move.move.talk:
        return False
    few = sum(not each.of_gm for each in seen.open_moves) <= MOST_BUTTONS
    has_fields = any(not (spec.rare or spec.asked) for spec in open_move.args)
    return open_move.obvious or (few and not (open_move.of_gm or has_fields))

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
from vade.faces.web.forms.fields import MOST_TICKS, Field, FormBuilder, Group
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


@dataclass(frozen=True)
class MoveForm:
    """A move's form. A `large` one is a button. One that `aims` shows its odds as it is filled.

    Its `targets` are the characters at whom it can be made, each at one tap.
    """

    open_move: OpenMove
    form: Group
    returned: ReturnedForm
    large: bool
    rolls: bool
    aims: bool
    targets: Sequence[tuple[str, Action]]
    dice_hint: str

    @property
    def asks(self) -> bool:
        """Whether it can wait for real dice."""
        return not self.open_move.move.talk

    @property
    def chances(self) -> Bars | None:
        aimed = (shape for shape in self.returned.odds if isinstance(shape, Bars))
        return next(aimed, self.open_move.chances)


def move_form(
    open_move: OpenMove, seen: Screen, around: ScenePage, returned: ReturnedForm, seat: Seat
) -> MoveForm:
    if returned.verb != open_move.verb or returned.is_of_a_tap:
        returned = ReturnedForm()
    position = around.position
    args = [_as_asked(open_move.move, spec) for spec in open_move.args if not spec.hidden]
    topics = (
        {"what": [*seen.names, *TOPICS, POSSESSIONS, SCENE]} if open_move.move is Reveal else {}
    )
    names_anyone = any(spec.names == ANYONE for spec in args)
    party = offered(position.seen_by(seat), open_move.move) if names_anyone else []
    in_rows = _offered_on(open_move, _rosters_rows(seen))
    large = not in_rows and _is_large(open_move, seen)
    targets = _offered_on(open_move, seen.pieces) if large else []
    if len(party) < 2:
        args = [spec for spec in args if spec.names != ANYONE]
    elif not targets:
        args = [replace(spec, rare=False) if spec.names == ANYONE else spec for spec in args]
    names = {**seen.names, ANYONE: party, SEATED: around.addressees}
    closed = {name for name, _ in in_rows} - {name for name, each in in_rows if not each.closed}
    builder = FormBuilder(
        open_move.verb, returned.fault, tickable=topics, names=names, closed=closed
    )
    return MoveForm(
        open_move,
        _in_words(builder.group(args, form_values.read(open_move.move, returned.sent))),
        returned,
        large=large,
        targets=[(name, each) for name, each in targets if each.given and not each.closed],
        rolls=open_move.move.takes_dice,
        aims=open_move.obvious
        and isinstance(position.system, NeverEnds | HasHosts)
        and position.sight(seat).sees(ODDS),
        dice_hint=_dice_hint(open_move.move, seat),
    )


def _as_asked(move: type[Move], spec: Spec) -> Spec:
    if spec.key == "to" and move in (Whisper, Reveal):
        spec = replace(spec, names=SEATED)
    return replace(spec, required=True, rare=False) if spec.asked else spec


def _in_words(form: Group) -> Group:
    """A choice that is only a number, such as whose die to mend, goes by its meaning."""

    def worded(part: Field) -> Field:
        options = [
            replace(each, label=each.meaning) if each.meaning and each.value.isdecimal() else each
            for each in part.options
        ]
        return replace(part, options=options)

    return replace(form, parts=[worded(x) if isinstance(x, Field) else x for x in form.parts])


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

"""A scene as one seat sees it. Whatever a face shows a player comes through here (T9)."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from vade.app.reports import odds_report
from vade.campaign.access import seated
from vade.campaign.campaign import Campaign
from vade.campaign.journal import Entry, Wanted
from vade.campaign.reader import Position
from vade.core.errors import TooLarge, VadeError
from vade.core.features import HasBestPlay, NeverEnds
from vade.core.moves import SHARED_MOVES, Move, Turn
from vade.core.scene import Scene
from vade.core.schema.fields import Spec, specs
from vade.core.text import sentence
from vade.core.views.log import Line
from vade.core.views.shapes import Bars, Curve, Remark, Shape
from vade.core.views.visibility import ODDS, Seat, Sight
from vade.solver.odds import Advice, advice, at_best, joint_odds

SWING_MOVES = 40


@dataclass(frozen=True)
class Choice:
    """A move that this seat may make now, with the arguments that it may give."""

    move: type[Move]
    args: Sequence[Spec]
    of_gm: bool
    obvious: bool
    chances: Bars | None = None
    best: bool = False

    @property
    def verb(self) -> str:
        return self.move.verb()

    @property
    def label(self) -> str:
        return sentence(self.verb.replace("_", " "))


@dataclass(frozen=True)
class Waiting:
    """A move that waits for a real die. `wanted` is None when the roll is a secret."""

    verb: str
    wanted: Wanted | None
    yours: bool
    lines: Sequence[Line]

    @property
    def text(self) -> str:
        return str(self.wanted) if self.wanted else "Waiting for the GM's dice"


@dataclass(frozen=True)
class Screen:
    """`head` is what this seat's next move `follows`. `names` are the characters of each side."""

    number: int
    head: int
    title: str
    prompt: str
    side: str | None
    outcome: str | None
    names: Mapping[str, Sequence[str]]
    shapes: Sequence[Shape]
    odds: Sequence[Shape]
    choices: Sequence[Choice]
    waiting: Waiting | None
    switch: "Switch | None"


@dataclass(frozen=True)
class Switch:
    """What the GM can have the odds assume instead: best play, or the scene's tactics again."""

    to_best_play: bool

    @property
    def label(self) -> str:
        return "Assume best play" if self.to_best_play else "Assume the scene's tactics"


def assumed(position: Position, scene: Scene) -> Scene:
    """The scene as every figure on a screen takes it to be played."""
    return (position.assumes_best_play and at_best(scene)) or scene


def screen(position: Position, seat: Seat, *, with_odds: bool = True) -> Screen:
    """With odds this runs the solver, so a server calls it in a thread, under a time limit."""
    scene, system, sight = position.scene, position.system, position.sight(seat)
    turn, shapes = system.turn(scene), sight.admit(system.view(scene))
    odds: list[Shape] = []
    advised: dict[str, Advice] = {}
    if with_odds and sight.sees(ODDS) and not turn.outcome:
        try:
            odds = [shape for shape in odds_of(position, scene, seat) if shape not in shapes]
            advised = advice(assumed(position, scene))
        except TooLarge as error:
            odds.append(Remark(error.message, warning=True))
        except VadeError:
            pass  # there is no one obvious move to give the odds of
    waiting = _waiting(position, seat)
    can_switch = seat.gm and isinstance(system, HasBestPlay) and not turn.outcome
    return Screen(
        position.number,
        position.head,
        position.title,
        turn.prompt,
        turn.side,
        turn.outcome and odds_report.label(system, turn.outcome),
        {side: [who.called for who in scene.characters(side)] for side in system.sides},
        shapes,
        odds,
        [] if waiting else _choices(position, turn, seat, advised),
        waiting,
        Switch(not position.assumes_best_play) if can_switch else None,
    )


def odds_of(position: Position, scene: Scene, seat: Seat) -> list[Shape]:
    """The odds of the position's scene, or of a variant of it. None, if this seat may not know."""
    sight = position.sight(seat)
    if not sight.sees(ODDS):
        return []
    scene = assumed(position, scene)
    shapes = odds_report.odds_shapes(scene, joint_odds(scene, keep=True), "Odds from here")
    return [*sight.admit(position.system.workings(scene)), *shapes]


def preview(position: Position, move: Move, seat: Seat) -> list[Shape]:
    """Before a move whose odds depend on its arguments: its chance, term by term, and its odds."""
    if not isinstance(position.system, NeverEnds):
        return []
    try:
        aimed = position.system.aimed(position.scene, move)
        return odds_of(position, aimed, seat) if aimed else []
    except VadeError as error:
        raise position.sight(seat).refusal(error) from None


def _choices(
    position: Position, turn: Turn, seat: Seat, advised: Mapping[str, Advice]
) -> list[Choice]:
    offered = {**turn.moves, **dict.fromkeys(SHARED_MOVES, ())}
    ours, choices = seated(position.scene, seat), []
    for move, movers in offered.items():
        if seat.gm or ours.intersection(movers):
            args = [spec for spec in specs(move).values() if seat.gm or not spec.gm]
            after = advised.get(move.verb())
            chances = after and odds_report.bars(position.system, after.odds.outcomes, move.verb())
            best = bool(after and after.best and len(advised) > 1)
            choices.append(Choice(move, args, not movers, move is turn.obvious, chances, best))
    return choices


def _waiting(position: Position, seat: Seat) -> Waiting | None:
    if not (position.waiting and (wanted := position.waiting.wanted)):
        return None
    sight = position.sight(seat)
    seen = seat.gm or (bool(wanted.side) and sight.sees(wanted.side))
    yours = seat.gm or wanted.side in seated(position.scene, seat)
    return Waiting(
        position.waiting.verb, wanted if seen else None, yours, lines_of(position.waiting, sight)
    )


def lines_of(entry: Entry, sight: Sight) -> list[Line]:
    return sight.admit(told.shown() for told in entry.lines)


@dataclass(frozen=True)
class Logged:
    """One move of the log. An undone one is `struck`."""

    id: int
    scene: int
    struck: bool
    lines: Sequence[Line]


def log(entries: Iterable[Entry], sight: Sight) -> list[Logged]:
    """The moves of which this audience may know anything."""
    told = (
        Logged(entry.id, entry.scene, entry.struck, lines_of(entry, sight)) for entry in entries
    )
    return [logged for logged in told if logged.lines]


def swing(campaign: Campaign, position: Position, seat: Seat) -> Curve | None:
    """The chance of the game's first outcome, as it has swung over the last moves."""
    system = position.system
    if isinstance(system, NeverEnds) or not position.sight(seat).sees(ODDS):
        return None
    outcome, chances = next(iter(system.outcomes)), []
    with suppress(VadeError):
        for scene in campaign.history(position.number, SWING_MOVES):
            found = joint_odds(assumed(position, scene), keep=True)
            chances.append(odds_report.below_certainty(found.outcomes, outcome))
        if len(chances) > 1:
            series = {odds_report.label(system, outcome): chances}
            return Curve("The odds so far", "Move", [str(n) for n in range(len(chances))], series)
    return None

"""A scene as one seat sees it. Whatever a face shows a player comes through here (T9)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from vade.app.reports import house_report, odds_report
from vade.app.screens import live_odds
from vade.app.screens.live_odds import LiveOdds
from vade.app.session import Session
from vade.app.workers.runner import Runner, run_here
from vade.campaign.position import Position
from vade.campaign.secrets import revealing
from vade.campaign.secrets.access import may_interrupt
from vade.campaign.storage.journal import Wanted
from vade.core.errors import IllegalMove, TooLarge, VadeError
from vade.core.features import HasHosts, NeverEnds
from vade.core.moves import Mend, Move, Set, Turn, Whisper, shared_moves
from vade.core.parts import covers
from vade.core.scene import Scene
from vade.core.schema.fields import Meaning, Spec, specs
from vade.core.text import as_label, stored_key
from vade.core.views.actions import Action, Edit
from vade.core.views.aliases import Aliases
from vade.core.views.log import TYPED, Line
from vade.core.views.pieces import OnPage, Piece, for_a_page, plain, sifted
from vade.core.views.shapes import Bars, Curve, Fact, Grid, Remark, Shape, Tone
from vade.core.views.visibility import GM, ODDS, Seat, Sight
from vade.solver.odds import Advice, at_best

TREND_MOVES = 40
FLAT = 0.01  # odds that have moved less than this are not worth a chart


@dataclass(frozen=True)
class OpenMove:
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
        return self.move.caption or as_label(self.verb)


@dataclass(frozen=True)
class WaitingMove:
    """A move that waits for a real die. `wanted` is None when the roll is a secret."""

    verb: str
    wanted: Wanted | None
    yours: bool
    lines: Sequence[Line]

    @property
    def text(self) -> str:
        return str(self.wanted) if self.wanted else "Waiting for the GM's dice"

    @property
    def misfit(self) -> str:
        """Why what this seat typed for the die would not do (T13)."""
        return self.wanted.misfit if self.wanted and self.yours else ""


@dataclass(frozen=True)
class AssumptionSwitch:
    """What the GM can have the odds assume instead: best play, or the scene's tactics again."""

    to_best_play: bool

    @property
    def label(self) -> str:
        return "Assume best play" if self.to_best_play else "Assume the scene's tactics"


@dataclass(frozen=True)
class Screen:
    """All that a seat is shown of a scene.

    `number` is as this seat counts, and `mark` is what a player's links call the scene.
    `head` is what its next move `follows`. `names` are the characters of each side. `pieces`
    are the `shapes` as a page has them, with the actions that this seat may make now.
    """

    number: int
    mark: int
    head: int
    title: str
    prompt: str
    side: str | None
    outcome: str | None
    tone: Tone
    names: Mapping[str, Sequence[str]]
    date: str
    shapes: Sequence[Shape]
    pieces: Sequence[Piece]
    house: Sequence[Fact]  # what is not played as written, which no piece has
    odds: Sequence[Shape]
    odds_too_large: bool
    open_moves: Sequence[OpenMove]
    talk: Sequence[OpenMove]  # which may be made at any time
    waiting: WaitingMove | None
    switch: AssumptionSwitch | None
    secrecy: str  # the GM's standing sign of what players can see


def screen(
    position: Position, seat: Seat, *, with_odds: bool = True, run: Runner = run_here
) -> Screen:
    """What this seat sees. Its odds may take long, so a server has a worker `run` the solver."""
    scene, system, sight = position.seen_by(seat), position.system, position.sight(seat)
    turn, viewed = system.turn(scene), sight.admit(system.view(scene))
    if seat.gm:
        viewed += _notes(position.scene)
    house = list(house_report.in_brief(scene))
    viewed += [*_possessions(position, sight), OnPage(None, house)]
    shapes, calendar = plain(viewed), position.scene.calendar
    solved = LiveOdds()
    if with_odds and sight.sees(ODDS) and not turn.outcome:
        solved = _solve(position, scene, run)
    odds = [shape for shape in sight.admit(solved.shapes) if shape not in shapes]
    if solved.too_large:
        odds.append(Remark(solved.too_large.message, warning=True))
    waiting = _waiting(position, seat)
    open_moves = _open_moves(position, turn, seat, solved.advice)
    may_tap = partial(_may_tap, {each.move: each for each in open_moves}, bool(turn.outcome))
    can_switch = seat.gm and not turn.outcome and at_best(position.scene) is not None
    return Screen(
        number=position.number_for(seat),
        mark=position.mark,
        head=position.head_for(seat),
        title=position.title_for(seat),
        prompt=turn.prompt,
        side=turn.side,
        outcome=turn.outcome and (turn.verdict or odds_report.label(system, turn.outcome)),
        tone="" if turn.verdict else system.tones.get(turn.outcome or "", ""),
        names={side: [who.called for who in scene.characters(side)] for side in system.sides},
        date=calendar.place.say(calendar.now),
        shapes=shapes,
        pieces=sifted(for_a_page(viewed), may_tap),
        house=house,
        odds=odds,
        odds_too_large=solved.too_large is not None,
        open_moves=open_moves,
        talk=_talk(position, seat),
        waiting=waiting,
        switch=AssumptionSwitch(not position.assumes_best_play) if can_switch else None,
        secrecy=_secrecy(position) if seat.gm else "",
    )


def _may_tap(offered: Mapping[type[Move], OpenMove], is_over: bool, action: Action | Edit) -> bool:
    """Whether the seat may make the move, with those arguments.

    A finished scene shows the figures that it ended with, so those cannot be changed there (T6).
    """
    if isinstance(action, Edit):
        return Set in offered and not is_over
    if action.move not in offered:
        return False
    allowed = {spec.key for spec in offered[action.move].args}
    return allowed >= action.given.keys() - set(action.asks)


def _notes(scene: Scene) -> list[Shape]:
    """The GM's notes on the characters, and the aliases by which players know them."""
    rows = [
        (who.called, who.goes_by or "-", who.notes or "-")
        for who in scene.cast()
        if who.goes_by or (who.notes and specs(type(who))["notes"].shared)
    ]
    return [Grid("For you alone", ("Name", "Alias", "Notes"), rows)] if rows else []


def _possessions(position: Position, sight: Sight) -> list[Shape]:
    """Those that players did not see happen, for whoever may know of them (T18)."""
    holds, found = position.holds, list[Shape]()
    for hold in position.unseen_holds():
        if sight.sees(hold.topic):
            names = (holds.name(hold, end) for end in ("host", "holder"))
            host, holder = (sight.aliases.by_name.get(stored_key(name), name) for name in names)
            is_secret = sight.topics is None and not position.players_see.sees(hold.topic)
            found.append(Remark(f"{'In secret: ' * is_secret}{host} is possessed by {holder}."))
    return found


def _secrecy(position: Position) -> str:
    if position.hidden:
        sign = "This scene is hidden: players know nothing of it."
    elif open_ := list(revealing.what_is_open(position)):
        sign = f"Open to players: {'; '.join(open_)}."
    else:
        sign = "Players see nobody's figures."
    return " ".join([sign, *revealing.open_to_single_seats(position)])


def _solve(position: Position, scene: Scene, run: Runner) -> LiveOdds:
    try:
        return run(partial(live_odds.with_advice, scene, position.assumes_best_play))
    except TooLarge as error:  # its worker had to be killed
        return LiveOdds(too_large=error)


def odds_of(position: Position, scene: Scene, seat: Seat, run: Runner = run_here) -> list[Shape]:
    """The odds of the position's scene, or of a variant of it. None, if this seat may not know."""
    sight = position.sight(seat)
    if not sight.sees(ODDS):
        return []
    return sight.admit(run(partial(live_odds.shapes, scene, position.assumes_best_play)))


def preview(position: Position, move: Move, seat: Seat, run: Runner = run_here) -> list[Shape]:
    """Before a move whose odds depend on its arguments: its odds, and any sums behind them."""
    system, scene = position.system, position.seen_by(seat)
    # By the odds of each bonus, or of a foe's every move, a player could work out its figures.
    if not (seat.gm or _may_make(position, move, seat)):
        raise IllegalMove("That move is not open to you now.")
    try:
        if isinstance(system, NeverEnds):
            aimed = system.aimed(scene, move)
            return odds_of(position, aimed, seat, run) if aimed else []
        if isinstance(system, HasHosts) and position.sight(seat).sees(ODDS):
            return run(partial(live_odds.after, scene, move))
        return []
    except VadeError as error:
        raise position.sight(seat).refusal(error) from None


def _may_make(position: Position, move: Move, seat: Seat) -> bool:
    offered = _open_moves(position, position.system.turn(position.scene), seat, {})
    allowed = ({spec.key for spec in each.args} for each in offered if each.move is type(move))
    return any(move.model_fields_set <= keys for keys in allowed)


def _open_moves(
    position: Position, turn: Turn, seat: Seat, advised: Mapping[str, Advice]
) -> list[OpenMove]:
    # Not `turn`'s own moves, which a finished scene or an alias would make a little different.
    offered = dict(position.system.turn(position.scene).moves)
    for move in shared_moves(position.system.moves):
        if not move.talk and (move is not Mend or position.mendable):
            offered[move] = ()
    ours, waiting, found = position.parts_of(seat), position.waiting, []
    for move, movers in offered.items():
        theirs = [part for part in movers if covers(ours, part)]
        if not (seat.gm or theirs):
            continue
        mover = next(iter(theirs), None)
        if waiting and move is not Mend and not may_interrupt(waiting, move, mover):
            continue
        args = _mends_arguments(position) if move is Mend else _arguments(position, move, seat)
        chances, best = None, False
        if after := advised.get(move.verb()):
            chances = odds_report.bars(position.system, after.odds.outcomes, move.verb())
            best = bool(after.best) and len(advised) > 1
        found.append(OpenMove(move, args, not movers, move is turn.obvious, chances, best))
    return found


def _arguments(position: Position, move: type[Move], seat: Seat) -> list[Spec]:
    return [_whom(position, spec, seat) for spec in specs(move).values() if seat.gm or not spec.gm]


def _whom(position: Position, spec: Spec, seat: Seat) -> Spec:
    """An argument that takes one name is a choice: of its peers, or else of the scene's people."""
    peers = [x.name for x in position.peers if x.side == spec.peers and (seat.gm or x.met)]
    if peers:
        aliases = position.sight(seat).aliases.by_name
        names = sorted(aliases.get(stored_key(name), name) for name in peers)
        return replace(spec, kind="choice", names="", choices=tuple(names))
    return replace(spec, kind="text", optional=True) if spec.one else spec


def _mends_arguments(position: Position) -> list[Spec]:
    """Where two typed dice may be taken for each other, they are offered by whose they are."""
    assert position.mendable
    entry, (old, new, die) = position.mendable.move, specs(Mend).values()
    told = [line.text for line in entry.seen(position.sight(GM)) if line.kind == "roll"]
    if len(told) != len(entry.rolls):
        told = [f"The {each.side}'s {each.die}: {each.total}" for each in entry.rolls]
    typed = [(rolled, text) for rolled, text in zip(entry.rolls, told, strict=True) if rolled.typed]
    shown = [number for rolled, _ in typed for number in {rolled.total, *rolled.faces}]
    if len(set(shown)) == len(shown):
        return [old, new, die]
    meanings = {str(at): Meaning(text.partition(TYPED)[0]) for at, (_, text) in enumerate(typed, 1)}
    whose = replace(die, label="Whose die", help="", kind="choice", rare=False)
    return [old, new, replace(whose, choices=tuple(meanings), meanings=meanings)]


def _talk(position: Position, seat: Seat) -> list[OpenMove]:
    moves = [move for move in shared_moves(position.system.moves) if move.talk]
    if not (seat.gm or position.parts_of(seat)):
        moves = [move for move in moves if move is Whisper and position.person_of(seat)]
    return [
        OpenMove(move, _arguments(position, move, seat), of_gm=False, obvious=False)
        for move in moves
    ]


def _waiting(position: Position, seat: Seat) -> WaitingMove | None:
    if not (position.waiting and (wanted := position.waiting.wanted)):
        return None
    sight = position.sight(seat)
    seen = seat.gm or (wanted.side != "" and sight.sees(wanted.side))
    yours = seat.gm or covers(position.parts_of(seat), wanted.side)
    if not seat.gm:
        wanted = _for_players(wanted, sight.aliases, yours)
    # Whoever may still flee must not choose by the other's die (T14).
    lines = [] if wanted.ask_once and not seat.gm else position.waiting.seen(sight)
    return WaitingMove(position.waiting.verb, wanted if seen else None, yours, lines)


def _for_players(wanted: Wanted, aliases: Aliases, yours: bool) -> Wanted:
    """With no true name, and nothing that another has typed."""
    return Wanted(
        die=wanted.die,
        side=aliases.part(wanted.side),
        name=aliases.by_name.get(stored_key(wanted.name), wanted.name),
        why=str(aliases.in_line(wanted.why)),
        ask=tuple(map(aliases.part, wanted.ask)),
        ask_once=tuple(map(aliases.part, wanted.ask_once)),
        misfit=wanted.misfit if yours else "",
    )


def has_trend(position: Position, seat: Seat) -> bool:
    return position.sight(seat).sees(ODDS) and not isinstance(position.system, NeverEnds)


def trend(session: Session, position: Position) -> Curve | None:
    """How the odds have gone over the last moves, if they have moved and can be solved."""
    if not has_trend(position, session.seat):
        return None
    try:
        scenes = session.campaign.history(position.number, TREND_MOVES)
        if len(scenes) < 2:
            return None
        curve = session.run(partial(live_odds.trend, scenes, position.assumes_best_play))
    except VadeError:
        return None
    (chances,) = curve.series.values()
    return curve if max(chances) - min(chances) >= FLAT else None

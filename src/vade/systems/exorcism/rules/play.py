"""Refereeing an exorcism: which moves are open, and playing one."""

from vade.core.moves import Move, Turn
from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Exorcism
from vade.systems.exorcism.moves import (
    Abandon,
    Contesting,
    Disrupt,
    Fight,
    Jump,
    Pass,
    Skip,
    Stay,
)
from vade.systems.exorcism.rules import endings, narration
from vade.systems.exorcism.rules.contest import DISRUPTION, after, by_tactic, open_moves, swung
from vade.systems.exorcism.rules.in_scene import contest_of, matchup_of, rules_of
from vade.systems.exorcism.rules.rolls import throw
from vade.systems.exorcism.rules.speed_chart import next_phase

GM = ()  # no side may make these


def turn(scene: Exorcism) -> Turn:
    state = scene.state
    if state.outcome == "failed" and state.jumped is None:
        prompt = f"{scene.possessor.title} has won, and chooses what to do"
        return Turn(prompt, {Stay: (POSSESSOR,), Jump: (POSSESSOR,)}, POSSESSOR)
    if state.outcome:
        return Turn("The contest is over", {}, outcome=state.outcome)
    side, theirs = state.to_act, _open_moves(scene)
    moves: dict[type[Move], tuple[str, ...]] = dict.fromkeys(theirs, (side,))
    if not state.open:
        moves[Skip] = GM
    moves |= {Disrupt: GM, Pass: GM, Abandon: GM}
    prompt = f"Turn {state.turn}, Segment {state.segment}: {scene.contender(side).called}'s Phase"
    return Turn(prompt, moves, side, obvious=by_tactic(scene.tactics.of(side), theirs))


def _open_moves(scene: Exorcism) -> tuple[type[Move], ...]:
    return open_moves(rules_of(scene), contest_of(scene.state), scene.state.to_act)


def play(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    match move:
        case Skip():
            return _skip(scene, table)
        case Disrupt():
            return _disrupt(scene, table)
        case Pass():
            return _pass(scene, table)
        case Abandon():
            return endings.abandon(scene, table)
        case Jump():
            return endings.jump(scene, table)
        case Stay():
            return endings.stay(scene, table)
    return _spend_phase(scene, move, table)


def _spend_phase(scene: Exorcism, move: Move, table: Table) -> Exorcism:
    """`throw`, `after` and `ending` are the whole of a move's rules, and the odds run them too."""
    matchup, before, side = matchup_of(scene), contest_of(scene.state), scene.state.to_act
    swing = throw(matchup, before, side, move).roll(table)
    contest = after(rules_of(scene), before, side, type(move), swing)
    narration.tell_phase(matchup, side, move, swing, before, contest, table)
    if isinstance(move, Fight):  # it has half DCV until its next Phase (X9)
        scene = scene.with_state(exposed=True)
    scene = endings.concluded(scene, contest, table)
    return scene if scene.state.outcome else next_phase(scene)


def _disrupt(scene: Exorcism, table: Table) -> Exorcism:
    """The GM's disruption, which uses no Phase (X13)."""
    before = contest_of(scene.state)
    contest = swung(rules_of(scene), before, POSSESSOR, DISRUPTION)
    narration.tell_swing(matchup_of(scene), POSSESSOR, DISRUPTION, before, contest, table)
    return endings.concluded(scene, contest, table)


def _pass(scene: Exorcism, table: Table) -> Exorcism:
    """Give up the present Phase. For a disrupted exorcist, it is the one that they owed (X13)."""
    side = scene.state.to_act
    table.tell("X13", Phrase("{} lets the Phase pass.", scene.contender(side)))
    if side == EXORCIST:
        scene = scene.with_state(disrupted=False)
    return next_phase(scene)


def _skip(scene: Exorcism, table: Table) -> Exorcism:
    """Play out the initiation, with the possessor only acting, up to the opening roll (X8)."""
    while not scene.state.open:
        move = _open_moves(scene)[0]
        if issubclass(move, Contesting):
            table.tell("X8", Phrase("{} is ready for the opening press.", scene.exorcist))
            break
        scene = _spend_phase(scene, move(), table)
    return scene

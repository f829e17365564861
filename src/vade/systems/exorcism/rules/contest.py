"""One exorcist's contest, and how a move changes it. Play and the odds both go through here.

A Contest knows nothing of the Speed Chart or of anyone else, so each exorcist can have their own.
"""

from typing import NamedTuple

from vade.core.moves import Move
from vade.systems.exorcism.fields import EXORCIST, Ally, Exorcism, Exorcist, Outcome
from vade.systems.exorcism.moves import Act, Disengage, Fight, Initiate, Press, Recover, Strike


class Contest(NamedTuple):
    """All that moves change, and all that a later move can depend on."""

    exorcist_tally: int
    possessor_tally: int
    initiation_left: int
    begun: bool
    open: bool
    disrupted: bool
    broken_off: bool = False


class Swing(NamedTuple):
    """What a move's dice came to: the change to each side's tally, and whatever else."""

    mover: int = 0
    opponent: int = 0
    disengages: bool = False
    disrupts: bool = False
    stun: int = 0  # that the exorcist loses


NOTHING = Swing()


def disruption(cost: int, stun: int = 0) -> Swing:
    """As the possessor's doing, it lowers the exorcist's tally. Losing STUN is one (X13, X24)."""
    return Swing(opponent=-cost, disrupts=True, stun=stun)


class GroundRules(NamedTuple):
    """What the two sides' talents and the rulings fix for their contest, dice aside."""

    exorcist_goal: int
    possessor_goal: int
    exorcist_has_equilibrium: bool
    possessor_has_equilibrium: bool
    opens_when_initiated: bool
    possessor_can_strike: bool
    is_ally: bool
    is_bystander: bool


def ground_rules(scene: Exorcism, exorcist: Exorcist) -> GroundRules:
    """Each side's goal is raised by its opponent's Tenacity (X15)."""
    possessor = scene.possessor
    return GroundRules(
        exorcist_goal=scene.house.goal + possessor.tenacity,
        possessor_goal=scene.house.goal + exorcist.tenacity,
        exorcist_has_equilibrium=exorcist.equilibrium,
        possessor_has_equilibrium=possessor.equilibrium,
        opens_when_initiated=scene.rulings.opening == "initiated",
        possessor_can_strike=possessor.ocv is not None,
        is_ally=isinstance(exorcist, Ally),
        is_bystander=is_bystander(exorcist),
    )


def is_bystander(who: Exorcist) -> bool:
    return isinstance(who, Ally) and who.bystander


def stands_apart(rules: GroundRules, contest: Contest) -> bool:
    """An ally who has not begun may still do other things, and cannot be disrupted (X22)."""
    return rules.is_ally and not contest.begun


def initiation(exorcist: Exorcist) -> int:
    """How many Phases it takes to begin: a full Turn's, or one with Rapid Exorcism (X8)."""
    return 1 if exorcist.rapid else exorcist.spd


def open_moves(rules: GroundRules, contest: Contest, side: str) -> tuple[type[Move], ...]:
    """What a side may do with its Phase (X8, X12, X13, X22), the most usual move first."""
    if side == EXORCIST:
        if stands_apart(rules, contest):
            return (Act,) if rules.is_bystander else (Initiate, Act)
        if contest.disrupted:
            return (Recover,)
        if contest.initiation_left > 0:
            return (Initiate,)
        return (Press, Disengage) if contest.open else (Press,)
    ordinary = (Act, Strike) if rules.possessor_can_strike else (Act,)
    return (Fight, *ordinary, Disengage) if contest.open else ordinary


def by_tactic(tactic: str, moves: tuple[type[Move], ...]) -> type[Move]:
    """The move that a tactic names if it is open, or else the first that is (X19)."""
    return next((move for move in moves if move.verb() == tactic), moves[0])


def after(
    rules: GroundRules, contest: Contest, side: str, move: type[Move], swing: Swing
) -> Contest:
    """The contest after a side has spent its Phase on a move, whose dice came to this swing."""
    if move is Initiate:
        left = contest.initiation_left - 1
        opens = rules.opens_when_initiated and left == 0
        contest = contest._replace(initiation_left=left, begun=True, open=opens)
    elif move is Press:
        contest = contest._replace(open=True)
    elif move is Recover:
        contest = contest._replace(disrupted=False)
    return swung(rules, contest, side, swing)


def swung(rules: GroundRules, contest: Contest, mover: str, swing: Swing) -> Contest:
    """The contest with its tallies moved, and broken off or disrupted if the swing says so."""
    if swing.disengages:
        return contest._replace(broken_off=True)
    if swing.disrupts:
        if stands_apart(rules, contest):
            return contest
        contest = contest._replace(disrupted=True)
    if mover == EXORCIST:
        exorcist_gains, possessor_gains = swing.mover, swing.opponent
    else:
        exorcist_gains, possessor_gains = swing.opponent, swing.mover
    moved = contest._replace(
        exorcist_tally=contest.exorcist_tally + exorcist_gains,
        possessor_tally=contest.possessor_tally + possessor_gains,
    )
    return with_equilibrium(rules, moved)


def with_equilibrium(rules: GroundRules, contest: Contest) -> Contest:
    """The tally of a side with Equilibrium is never below 0 (X11)."""
    if rules.exorcist_has_equilibrium and contest.exorcist_tally < 0:
        contest = contest._replace(exorcist_tally=0)
    if rules.possessor_has_equilibrium and contest.possessor_tally < 0:
        contest = contest._replace(possessor_tally=0)
    return contest


def ending(rules: GroundRules, contest: Contest) -> Outcome | None:
    """How the contest has ended, if a side has broken off or reached its goal (X14, X15)."""
    if contest.broken_off:
        return "disengaged"
    if contest.exorcist_tally >= rules.exorcist_goal:
        return "exorcised"
    if contest.possessor_tally >= rules.possessor_goal:
        return "failed"
    return None

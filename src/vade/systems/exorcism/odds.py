"""An exorcism for the solver: the rules of its contests, tactics and bounds (X19-X21, X26).

The Speed Chart is no part of a position, so one move's transitions serve all of a side's Phases.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, get_args

from vade.core.dice.rolls import Dice
from vade.core.moves import Move
from vade.core.odds_models import UNDECIDED, Box, Cycle, Ended, Party, Plane, Problem
from vade.core.scene import cast_by_path
from vade.core.schema.fields import specs
from vade.core.table import Unlogged
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Exorcism, Exorcist, Out, Tactics
from vade.systems.exorcism.moves import Act, Disengage, Fight, Initiate, Press, Recover, Strike
from vade.systems.exorcism.rules import contest as rules
from vade.systems.exorcism.rules import endings, limits, party
from vade.systems.exorcism.rules.contest import Contest, GroundRules, Swing
from vade.systems.exorcism.rules.party import Member, matchup_of, rules_of
from vade.systems.exorcism.rules.rolls import throw
from vade.systems.exorcism.rules.speed_chart import Phase, chart, moved_on, phase_number, phases
from vade.systems.exorcism.rules.stun import stun_left, stun_of

T = TypeVar("T")

STALEMATE_BELOW = -20
HORIZON = 100
MEAN = "rolls"
# Best play takes the first of equal moves (X20). The number is what each adds to the mean.
MOVES: dict[type[Move], int] = {
    Initiate: 0, Recover: 0, Press: 1, Fight: 1, Act: 0, Strike: 0, Disengage: 1,
}  # fmt: skip


@dataclass(frozen=True)
class Flow:
    """How positions follow one another: the contest's own rules, under these tactics."""

    ground_rules: GroundRules
    tactics: Tactics

    def open_moves(self, contest: Contest, side: str) -> tuple[type[Move], ...]:
        return rules.open_moves(self.ground_rules, contest, side)

    def chosen_moves(self, contest: Contest, side: str) -> tuple[type[Move], ...]:
        """Those that the side's tactic lets it choose from (X19)."""
        moves, tactic = self.open_moves(contest, side), self.tactics.of(side)
        return moves if tactic == "best" else (rules.by_tactic(tactic, moves),)

    def after(self, contest: Contest, side: str, move: type[Move], swing: Swing) -> Contest:
        return rules.after(self.ground_rules, contest, side, move, swing)

    def ending(self, contest: Contest) -> str | None:
        """The odds, though never play, give up on a contest whose tallies sink too far (X21)."""
        if outcome := rules.ending(self.ground_rules, contest):
            return outcome
        if contest.exorcist_tally + contest.possessor_tally < STALEMATE_BELOW:
            return UNDECIDED
        return None

    def parted(self, swing: Swing) -> tuple[Swing, int]:
        return (swing._replace(stun=0), swing.stun) if swing.stun else (swing, 0)


def problem(scene: Exorcism, horizon: int = HORIZON) -> Problem:
    if outcome := scene.state.outcome:
        return Ended(outcome, (MEAN,))
    if scene.state.awaits_choice:
        if scene.tactics.jumps:
            return Ended("failed", (MEAN,))
        table = Unlogged(Dice())
        scene = moved_on(endings.stay(scene, table), table)
    running, last = [], "abandoned"
    for theirs in party.in_the_odds(scene):
        # Another scene may have changed a talent, a goal or STUN since this one's last move.
        contest = rules.with_equilibrium(rules_of(scene, theirs), theirs.contest)
        theirs = theirs._replace(contest=contest)
        if not (outcome := endings.ending_of(scene, theirs)):
            running.append(theirs)
        elif (last := outcome) not in _leaving(scene, theirs):
            return Ended(outcome, (MEAN,))
    if len(running) > 1:
        limits.refuse_best_play_in_a_party(scene)  # as when someone who was dead is alive again
        return _party(scene, running, horizon)
    if not running:
        return Ended(last, (MEAN,))
    return _cycle(scene, running[0], horizon, is_faced=True) or Ended(UNDECIDED, (MEAN,))


def idle_fields(scene: Exorcism) -> Iterator[str]:
    """Globs of the fields that these tactics and this cast never bring into the odds."""
    tactics, possessor = scene.tactics, scene.possessor
    may_strike = tactics.possessor in ("strike", "best")
    if "best" not in (tactics.exorcist, tactics.possessor):  # so nobody disengages
        yield from ("stakes.*", "house.*_penalty", "*.escape", "rulings.failed_disengage")
    if not may_strike:
        yield from ("*.ocv", "*.damage", "*.hurts", "*.dcv", "*.tactical", "house.disruption")
    if not (may_strike and possessor.damage):
        yield from ("*.stun*", "*.defence", "*.rec", "stakes.knocked_out")
    if scene.rulings.order != "dex":
        yield "*.dex"
    if len(party.in_the_odds(scene)) < 2:  # so a jump cuts nothing short
        yield from ("tactics.jumps", "*.can_jump", "*.power", "*.immunity")
    for path, who in cast_by_path(scene).items():
        if not getattr(who, "believer", False):
            yield from (f"{path}.exorcism_levels", f"{path}.faith_skill")
        if getattr(who, "bystander", False):
            yield from (f"{path}.{key}" for key in specs(type(who)) if key != "bystander")
            yield f"{path}.drains.*"
        elif not getattr(who, "drains", ()):
            yield from (f"{path}.fade", f"{path}.edition")


def _leaving(scene: Exorcism, theirs: Member) -> frozenset[str]:
    """The endings of their contest after which the others go on (X23, X26)."""
    jumps = scene.tactics.jumps and not endings.bar_to_jump(theirs.who, scene.possessor)
    return frozenset(get_args(Out)) - ({"failed"} if jumps else set())


def _stakes(scene: Exorcism) -> dict[str, float]:
    """Of the outcomes that the moves can lead to."""
    unreachable = set() if scene.possessor.damage else {"knocked_out"}
    return {**scene.stakes.model_dump(exclude=unreachable), UNDECIDED: 0.0}


def _turn(order: Sequence[Phase], players: Mapping[str, T]) -> tuple[T, ...]:
    """Those of the Phases that belong to these keys, as what each key stands for."""
    return tuple(players[phase.key] for phase in order if phase.key in players)


def _party(scene: Exorcism, running: list[Member], horizon: int) -> Party:
    numbers: dict[str, int | None] = {theirs.key: at for at, theirs in enumerate(running)}
    numbers[POSSESSOR] = None
    return Party(
        contests=tuple(_cycle(scene, each, horizon, each is running[0]) for each in running),
        leaving=tuple(_leaving(scene, each) for each in running),
        sides=(EXORCIST, POSSESSOR),
        stakes=_stakes(scene),
        present=_turn(phases(scene.state.chart)[phase_number(scene.state) :], numbers),
        order=_turn(phases(chart(scene)), numbers),
        horizon=horizon,
        mean=MEAN,
    )


def _cycle(scene: Exorcism, theirs: Member, horizon: int, is_faced: bool) -> Cycle | None:
    """One exorcist's contest, or None if it is a stalemate already."""
    state, matchup = scene.state, matchup_of(scene, theirs)
    flow = Flow(rules_of(scene, theirs), scene.tactics)
    if flow.ending(theirs.contest):
        return None
    sides = {theirs.key: EXORCIST, POSSESSOR: POSSESSOR}
    this_turn, mover = phases(state.chart), sides.get(state.to_act)
    return Cycle(
        flow=flow,
        throw=lambda contest, side, move: throw(matchup, contest, side, move()),
        start=theirs.contest,
        reserve=stun_of(theirs.who),
        lost=theirs.who.stun_lost,
        regions=partial(_regions, flow, theirs),
        moves=MOVES,
        stakes=_stakes(scene),
        aims={EXORCIST: 1, POSSESSOR: -1},
        present=_turn(this_turn, sides),
        phase=len(_turn(this_turn[: phase_number(state)], sides)),
        mover=mover if is_faced or mover == EXORCIST else None,
        order=_turn(phases(chart(scene)), sides),
        horizon=horizon,
        mean=MEAN,
        plane=_plane(scene, theirs.who, flow.ground_rules),
    )


# Which positions to solve. These are guesses for speed, and the solver checks them.

NO, YES, EITHER = range(1), range(1, 2), range(2)
MOST_PHASES = 12  # in a Turn, which is the longest that an initiation takes


@dataclass(frozen=True)
class Region:
    """The positions in some boxes whose tallies sum to `lowest_sum` or more."""

    boxes: tuple[Box, ...]
    lowest_sum: int

    def holds(self, contest: Contest) -> bool:
        return contest.exorcist_tally + contest.possessor_tally >= self.lowest_sum


def _only(value: int) -> range:
    return range(value, value + 1)


def _box(
    tallies: tuple[range, range],
    *,
    initiation_left: range,
    begun: range,
    is_open: range,
    disrupted: range,
) -> Box:
    """In the order of a Contest's fields. One that is broken off has ended, so is in no box."""
    return *tallies, initiation_left, begun, is_open, disrupted, NO


def _tallies(ground: GroundRules, lowest_sum: int) -> tuple[range, range]:
    """Each side's tallies in a contest that has not ended."""
    exorcist = 0 if ground.exorcist_has_equilibrium else lowest_sum - ground.possessor_goal + 1
    possessor = 0 if ground.possessor_has_equilibrium else lowest_sum - ground.exorcist_goal + 1
    return range(exorcist, ground.exorcist_goal), range(possessor, ground.possessor_goal)


def _regions(flow: Flow, theirs: Member, in_play: bool) -> Iterator[Region]:
    yield _likely(flow, theirs, in_play)
    tallies = _tallies(flow.ground_rules, STALEMATE_BELOW)
    left = range(MOST_PHASES + 1)
    every = _box(tallies, initiation_left=left, begun=EITHER, is_open=EITHER, disrupted=EITHER)
    yield Region((every,), STALEMATE_BELOW)


def _likely(flow: Flow, theirs: Member, in_play: bool) -> Region:
    """What the tactics can lead to or, with `in_play`, what play and the GM can.

    Only a disruption lowers the sum of the tallies, and only the possessor's own rolls its tally.
    """
    start, tactic = theirs.contest, flow.tactics.possessor
    can_strike = flow.ground_rules.possessor_can_strike
    disruptions = in_play or start.disrupted or (can_strike and tactic in ("strike", "best"))
    sum_falls = disruptions or start.exorcist_tally + start.possessor_tally < 0
    lowest_sum = STALEMATE_BELOW if sum_falls else 0
    exorcist, possessor = _tallies(flow.ground_rules, lowest_sum)
    if not in_play and tactic in ("act", "strike") and start.possessor_tally >= 0:
        possessor = range(possessor.stop)
    disrupted = EITHER if disruptions else NO
    tallies = exorcist, possessor
    opened = _box(tallies, initiation_left=_only(0), begun=YES, is_open=YES, disrupted=disrupted)
    unopened = _before_the_opening(theirs.who, start, exorcist.start, disrupted)
    return Region((opened, *unopened), lowest_sum)


def _before_the_opening(
    who: Exorcist, start: Contest, lowest_tally: int, disrupted: range
) -> Iterator[Box]:
    """Until the contest opens, the exorcist's tally can only fall and the possessor's stays."""
    length = rules.initiation(who)
    if start.open:  # the usual boxes all the same, so that what was solved before still serves
        start = Contest(0, 0, length, begun=False, open=False, disrupted=False)
    tallies = range(lowest_tally, max(start.exorcist_tally, 0) + 1), _only(start.possessor_tally)
    length = max(length, start.initiation_left)
    if start.initiation_left < length and start.begun:
        left, begun = _only(length), NO
    else:
        left, begun = _only(start.initiation_left), _only(start.begun)
    yield _box(tallies, initiation_left=left, begun=begun, is_open=NO, disrupted=disrupted)
    yield _box(tallies, initiation_left=range(length), begun=YES, is_open=NO, disrupted=disrupted)


def _plane(scene: Exorcism, who: Exorcist, ground: GroundRules) -> Plane:
    """The open contest at each pair of tallies, for the map of best play."""
    return Plane(
        x_axis=f"{who.title}'s tally",
        xs=range(-9, ground.exorcist_goal),
        y_axis=f"{scene.possessor.title}'s tally",
        ys=range(ground.possessor_goal - 1, -10, -1),
        position=lambda x, y: Contest(x, y, 0, begun=True, open=True, disrupted=False),
        titles={EXORCIST: who.title, POSSESSOR: scene.possessor.title},
        caveat=f"With {stun_left(who)} STUN left" if scene.possessor.damage else "",
    )

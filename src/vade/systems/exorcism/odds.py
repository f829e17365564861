"""An exorcism for the solver: the rules of its contest, its tactics and its bounds (X19-X21).

The Speed Chart is no part of a position, so one move's transitions serve all of a side's Phases.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from vade.core.moves import Move
from vade.core.odds_models import UNDECIDED, Box, Cycle, Ended, Plane, Problem
from vade.systems.exorcism.fields import EXORCIST, POSSESSOR, Exorcism, Tactics
from vade.systems.exorcism.moves import Act, Disengage, Fight, Initiate, Press, Recover, Strike
from vade.systems.exorcism.rules import contest as rules
from vade.systems.exorcism.rules.contest import Contest, GroundRules, Swing
from vade.systems.exorcism.rules.in_scene import contest_of, matchup_of, rules_of
from vade.systems.exorcism.rules.rolls import throw
from vade.systems.exorcism.rules.speed_chart import chart, phase_number, phases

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


def problem(scene: Exorcism, horizon: int = HORIZON) -> Problem:
    state, stakes, matchup = scene.state, scene.stakes, matchup_of(scene)
    flow = Flow(rules_of(scene), scene.tactics)
    # Another scene may have given a side Equilibrium since this one's last move.
    start = rules.with_equilibrium(flow.ground_rules, contest_of(state))
    if outcome := state.outcome or flow.ending(start):
        return Ended(outcome, (MEAN,))
    return Cycle(
        flow=flow,
        throw=lambda contest, side, move: throw(matchup, contest, side, move()),
        start=start,
        regions=partial(_regions, scene, start),
        moves=MOVES,
        stakes={**stakes.model_dump(), UNDECIDED: 0.0},
        aims={EXORCIST: 1, POSSESSOR: -1},
        present=tuple(phase.side for phase in phases(state.chart)),
        phase=phase_number(state),
        order=tuple(phase.side for phase in phases(chart(scene))),
        horizon=horizon,
        mean=MEAN,
        plane=_plane(scene, flow.ground_rules),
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


def _regions(scene: Exorcism, start: Contest, in_play: bool) -> Iterator[Region]:
    yield _likely(scene, start, in_play)
    tallies = _tallies(rules_of(scene), STALEMATE_BELOW)
    left = range(MOST_PHASES + 1)
    every = _box(tallies, initiation_left=left, begun=EITHER, is_open=EITHER, disrupted=EITHER)
    yield Region((every,), STALEMATE_BELOW)


def _likely(scene: Exorcism, start: Contest, in_play: bool) -> Region:
    """What the tactics can lead to or, with `in_play`, what play and the GM can.

    Only a disruption lowers the sum of the tallies, and only the possessor's own rolls its tally.
    """
    tactic, can_strike = scene.tactics.possessor, scene.possessor.ocv is not None
    disruptions = in_play or start.disrupted or (can_strike and tactic in ("strike", "best"))
    sum_falls = disruptions or start.exorcist_tally + start.possessor_tally < 0
    lowest_sum = STALEMATE_BELOW if sum_falls else 0
    exorcist, possessor = _tallies(rules_of(scene), lowest_sum)
    if not in_play and tactic in ("act", "strike") and start.possessor_tally >= 0:
        possessor = range(possessor.stop)
    disrupted = EITHER if disruptions else NO
    tallies = exorcist, possessor
    opened = _box(tallies, initiation_left=_only(0), begun=YES, is_open=YES, disrupted=disrupted)
    unopened = _before_the_opening(scene, start, exorcist.start, disrupted)
    return Region((opened, *unopened), lowest_sum)


def _before_the_opening(
    scene: Exorcism, start: Contest, lowest_tally: int, disrupted: range
) -> Iterator[Box]:
    """Until the contest opens, the exorcist's tally can only fall and the possessor's stays."""
    length = rules.initiation(scene.exorcist)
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


def _plane(scene: Exorcism, ground: GroundRules) -> Plane:
    """The open contest at each pair of tallies, for the map of best play."""
    return Plane(
        x_axis=f"{scene.exorcist.title}'s tally",
        xs=range(-9, ground.exorcist_goal),
        y_axis=f"{scene.possessor.title}'s tally",
        ys=range(ground.possessor_goal - 1, -10, -1),
        position=lambda x, y: Contest(x, y, 0, begun=True, open=True, disrupted=False),
    )

"""An exorcism as tables for the solver, built by running the rules over arrays (X19-X21).

The Speed Chart stays out of the state: the same table serves every Phase of a side.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from vade.core.enumeration import Spread, settled
from vade.core.moves import Move
from vade.core.problems import UNDECIDED, Cycle, Ended, Ints, Option, Plane, Problem, Spot
from vade.systems.exorcism.phases import (
    Stage,
    chart,
    initiation,
    open_moves,
    phase_number,
    phases,
    stage_after,
    stage_of,
)
from vade.systems.exorcism.rolls import Swing, throw
from vade.systems.exorcism.scene import EXORCIST, POSSESSOR, Contesting, Exorcism, Side
from vade.systems.exorcism.tallies import Rope, rope

STALEMATE_BELOW = -20
HORIZON = 100
OUTCOMES = ("exorcised", "failed", "disengaged", UNDECIDED)
OPEN = Stage(initiation_left=0, begun=True, open=True, disrupted=False)


class Choice(NamedTuple):
    """A move that a side's tactic allows, what it can do, and the stages in which it is open."""

    side: Side
    move: type[Move]
    swings: Spread[Swing]
    stages: tuple[Stage, ...]


class Contest(NamedTuple):
    """All that the tables depend on. It stays the same from move to move, and they are kept."""

    rope: Rope
    opening: str
    stakes: tuple[float, ...]
    choices: tuple[Choice, ...]
    stages: tuple[Stage, ...]
    lowest_sum: int
    before_opening: tuple[int, int]  # the tallies, as far as they can be lowered from here


def problem(scene: Exorcism) -> Problem:
    state, tug = scene.state, rope(scene)
    tallies = tug.pulled(state.exorcist_tally, state.possessor_tally, EXORCIST, 0, 0)
    if state.outcome:
        return Ended(state.outcome, ("rolls",))
    for outcome, reached in _endings(tug, *tallies):
        if reached:
            return Ended(outcome, ("rolls",))
    contest = _contest(scene, *tallies)
    board = _board(contest)
    return Spot(
        board.cycle,
        int(board.number(contest.stages.index(stage_of(state)), *map(np.asarray, tallies))),
        tuple(phase.side for phase in phases(state.chart)),
        phase_number(state),
        tuple(phase.side for phase in phases(chart(scene))),
        partial(board.plane, scene.exorcist.title, scene.possessor.title),
    )


def _endings(
    tug: Rope, exorcist: "int | Ints", possessor: "int | Ints"
) -> list[tuple[str, object]]:
    return [
        ("exorcised", tug.exorcised(exorcist)),
        ("failed", tug.failed(possessor)),
        (UNDECIDED, exorcist + possessor < STALEMATE_BELOW),
    ]


def _allowed(scene: Exorcism, side: Side, stage: Stage) -> tuple[type[Move], ...]:
    """X19."""
    moves = open_moves(stage, side, scene.possessor.ocv is not None)
    tactic = getattr(scene.tactics, side)
    if tactic == "best":
        return moves
    return (next((move for move in moves if move.verb() == tactic), moves[0]),)


def _contest(scene: Exorcism, exorcist: int, possessor: int) -> Contest:
    """Every stage that a contest with this setup can reach, from its start or from here."""
    start = Stage(initiation(scene.exorcist), begun=False, open=False, disrupted=False)
    stages = list(dict.fromkeys([start, OPEN, stage_of(scene.state)]))
    open_in: dict[tuple[Side, type[Move], Spread[Swing]], list[Stage]] = {}
    spreads: dict[tuple[Side, type[Move], bool], Spread[Swing]] = {}
    for stage in stages:  # grows as it goes
        for side in (EXORCIST, POSSESSOR):
            for move in _allowed(scene, side, stage):
                if (swings := spreads.get((side, move, stage.begun))) is None:
                    rule, args = throw(scene, side, move(), stage.begun)
                    swings = spreads[side, move, stage.begun] = settled(rule, *args)
                open_in.setdefault((side, move, swings), []).append(stage)
                for disrupts in {swing.disrupts for swing in swings.results}:
                    after = stage_after(stage, move, disrupts, scene.rulings.opening)
                    stages += [after] * (after not in stages)
    stages.sort()
    choices = [Choice(*key, tuple(sorted(held))) for key, held in open_in.items()]
    choices.sort(key=_preference)
    sinks = any(s.mover + s.opponent < 0 for c in choices for s in c.swings.results)
    stakes = scene.stakes
    return Contest(
        rope(scene),
        scene.rulings.opening,
        (stakes.exorcised, stakes.failed, stakes.disengaged, 0.0),
        tuple(choices),
        tuple(stages),
        STALEMATE_BELOW if sinks or exorcist + possessor < 0 else 0,
        (0, 0) if scene.state.open else (max(exorcist, 0), possessor),
    )


def _preference(choice: Choice) -> tuple[str, int, tuple[Stage, ...]]:
    listed = open_moves(OPEN, choice.side, can_strike=True)
    return choice.side, listed.index(choice.move) if choice.move in listed else -1, choice.stages


class _Board:
    """Numbers the states, each a stage and two tallies, and tabulates every choice over them."""

    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        tug, lowest = contest.rope, contest.lowest_sum
        # One row and column to spare on each side, where the endings are.
        self._exorcist = np.arange(lowest - tug.possessor_goal, tug.exorcist_goal + 1)
        self._possessor = np.arange(lowest - tug.exorcist_goal, tug.possessor_goal + 1)
        exorcist, possessor = self._exorcist[:, None], self._possessor[None, :]
        ending = np.full((exorcist.size, possessor.size), -1)
        for outcome, reached in reversed(_endings(tug, exorcist, possessor)):
            ending = np.where(reached, OUTCOMES.index(outcome), ending)  # type: ignore[call-overload]
        held = tug.pulled(exorcist, possessor, EXORCIST, 0 * exorcist, 0 * possessor)
        running = (ending < 0) & (exorcist + possessor >= lowest)
        running &= (held[0] == exorcist) & (held[1] == possessor)
        unopened = running & (exorcist <= contest.before_opening[0])
        unopened &= possessor == contest.before_opening[1]
        live = np.array([running if stage.open else unopened for stage in contest.stages])
        self._stage_of, self._row, self._column = np.nonzero(live)
        self._size = len(self._row)
        ending[ending < 0] = OUTCOMES.index(UNDECIDED)  # no move leads to these
        self._numbers = np.repeat(self._size + ending[None], len(live), axis=0)
        self._numbers[live] = np.arange(self._size)
        options = {
            str(side): [self._option(choice) for choice in contest.choices if choice.side == side]
            for side in (EXORCIST, POSSESSOR)
        }
        aims: dict[str, int] = {EXORCIST: 1, POSSESSOR: -1}
        self.cycle = Cycle(self._size, OUTCOMES, contest.stakes, options, aims, HORIZON, "rolls")

    def number(self, stage: "int | Ints", exorcist: Ints, possessor: Ints) -> Ints:
        rows, columns = self._numbers.shape[1:]
        row = np.minimum(np.maximum(exorcist - self._exorcist[0], 0), rows - 1)
        column = np.minimum(np.maximum(possessor - self._possessor[0], 0), columns - 1)
        numbers: Ints = self._numbers.take((stage * rows + row) * columns + column)
        return numbers

    def _option(self, choice: Choice) -> Option:
        contest, swings = self._contest, choice.swings
        # By stage, and by whether the move disrupts: the stage that follows.
        follows = np.full((2, len(contest.stages)), -1)
        for disrupts in {swing.disrupts for swing in swings.results}:
            for stage in choice.stages:
                after = stage_after(stage, choice.move, disrupts, contest.opening)
                follows[int(disrupts), contest.stages.index(stage)] = contest.stages.index(after)
        states = np.flatnonzero(follows.max(axis=0)[self._stage_of] >= 0)
        mover, opponent, disengages, disrupting = np.array(swings.results, dtype=np.intp).T
        tallies = contest.rope.pulled(
            self._exorcist[self._row[states]],
            self._possessor[self._column[states]],
            choice.side,
            mover[:, None],
            opponent[:, None],
        )
        following = self.number(follows[:, self._stage_of[states]][disrupting], *tallies)
        following[disengages > 0] = self._size + OUTCOMES.index("disengaged")
        chances = np.array(swings.weights, dtype=float) / swings.total
        rolls = float(issubclass(choice.move, Contesting))
        return Option(choice.move.verb(), states, following, chances, rolls)

    def plane(self, exorcist: str, possessor: str) -> Plane:
        tug = self._contest.rope
        xs, ys = np.arange(-9, tug.exorcist_goal), np.arange(tug.possessor_goal - 1, -10, -1)
        states = self.number(self._contest.stages.index(OPEN), xs[None, :], ys[:, None])
        return Plane(
            f"{exorcist}'s tally", xs.tolist(), f"{possessor}'s tally", ys.tolist(), states
        )


_board = lru_cache(maxsize=8)(_Board)

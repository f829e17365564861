"""An exorcism as tables for the solver, built by running the rules over arrays (X19-X21).

The Speed Chart stays out of the state: the same table serves every Phase of a side.
"""

from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from vade.core.dice.enumeration import Spread, cached_spread
from vade.core.moves import Move
from vade.core.odds_models import UNDECIDED, Cycle, Ended, Ints, Option, Plane, Problem, Spot
from vade.systems.exorcism.fields import (
    EXORCIST,
    POSSESSOR,
    Contesting,
    Exorcism,
    Side,
    Strike,
    Tactics,
)
from vade.systems.exorcism.rules.phases import (
    Stage,
    by_tactic,
    chart,
    initiation,
    open_moves,
    phase_number,
    phases,
    stage_after,
    stage_of,
)
from vade.systems.exorcism.rules.rolls import Swing, throw
from vade.systems.exorcism.rules.tallies import Rope, rope

STALEMATE_BELOW = -20
HORIZON = 100
OUTCOMES = ("exorcised", "failed", "disengaged", UNDECIDED)
OPEN = Stage(initiation_left=0, begun=True, open=True, disrupted=False)


class Choice(NamedTuple):
    """A move, the stages in which it is open and rolls alike, and whether the tactic allows it."""

    side: Side
    move: type[Move]
    stages: tuple[Stage, ...]
    allowed: bool


class Layout(NamedTuple):
    """Which states there are. It does not depend on the rolls, so a sweep shares it."""

    rope: Rope
    opening: str
    stages: tuple[Stage, ...]
    lowest_sum: int
    lowest_possessor: int
    before_opening: tuple[int, int]  # the exorcist's highest tally then, and the possessor's


def problem(scene: Exorcism) -> Problem:
    state, tug = scene.state, rope(scene)
    tallies = tug.pulled(state.exorcist_tally, state.possessor_tally, EXORCIST, 0, 0)
    reached = next((outcome for outcome, reached in _endings(tug, *tallies) if reached), None)
    if outcome := state.outcome or reached:
        return Ended(outcome, ("rolls",))
    return _spot(scene, tallies, wide=False)


def _spot(scene: Exorcism, tallies: tuple[int, int], wide: bool) -> Spot:
    """What is built here stays the same from move to move, and is kept."""
    state, stakes, can_strike = scene.state, scene.stakes, scene.possessor.ocv is not None
    start = Stage(initiation(scene.exorcist), begun=False, open=False, disrupted=False)
    seeds = start, OPEN, stage_of(state)
    stages, choices = _choices(seeds, scene.tactics, can_strike, scene.rulings.opening, wide)
    swings = {choice: _swings(scene, choice) for choice in choices}
    layout = _layout(scene, stages, swings, tallies, wide)
    worth = stakes.exorcised, stakes.failed, stakes.disengaged, 0.0
    board, cycle = (_live_tables if wide else _tables)(layout, tuple(swings.items()), worth)
    return Spot(
        cycle,
        int(board.number(stages.index(stage_of(state)), *map(np.asarray, tallies))),
        tuple(phase.side for phase in phases(state.chart)),
        phase_number(state),
        tuple(phase.side for phase in phases(chart(scene))),
        partial(board.plane, scene.exorcist.title, scene.possessor.title),
        partial(_spot, scene, tallies, wide=True),
    )


def _endings(tug: Rope, exorcist: Any, possessor: Any) -> list[tuple[str, Any]]:
    return [
        ("exorcised", tug.exorcised(exorcist)),
        ("failed", tug.failed(possessor)),
        (UNDECIDED, exorcist + possessor < STALEMATE_BELOW),
    ]


def _allowed(tactic: str, moves: tuple[type[Move], ...]) -> tuple[type[Move], ...]:
    """X19."""
    return moves if tactic == "best" else (by_tactic(tactic, moves),)


@lru_cache(maxsize=64)
def _choices(
    seeds: tuple[Stage, ...], tactics: Tactics, can_strike: bool, opening: str, wide: bool
) -> tuple[tuple[Stage, ...], tuple[Choice, ...]]:
    """Every stage that can be reached from these, and the moves open in them."""
    stages = list(dict.fromkeys(seeds))
    open_in: dict[tuple[Side, type[Move], bool, bool], list[Stage]] = {}
    for stage in stages:  # grows as it goes
        if wide and (upset := stage._replace(disrupted=True)) not in stages:
            stages.append(upset)
        for side in (EXORCIST, POSSESSOR):
            moves = open_moves(stage, side, can_strike)
            allowed = _allowed(getattr(tactics, side), moves)
            for move in moves if wide else allowed:
                strikes = move is Strike  # the one move that disrupts, and that minds the DCV
                open_in.setdefault(
                    (side, move, move in allowed, strikes and stage.begun), []
                ).append(stage)
                for disrupts in {False, strikes}:
                    after = stage_after(stage, move, disrupts, opening)
                    stages += [after] * (after not in stages)
    choices = [
        Choice(side, move, tuple(sorted(held)), ok) for (side, move, ok, _), held in open_in.items()
    ]
    return tuple(sorted(stages)), tuple(sorted(choices, key=_preference))


def _preference(choice: Choice) -> tuple[str, int, tuple[Stage, ...]]:
    listed = open_moves(OPEN, choice.side, can_strike=True)
    return choice.side, listed.index(choice.move) if choice.move in listed else -1, choice.stages


def _swings(scene: Exorcism, choice: Choice) -> Spread[Swing]:
    rule, args = throw(scene, choice.side, choice.move(), choice.stages[0].begun)
    return cached_spread(rule, *args)


def _layout(
    scene: Exorcism,
    stages: tuple[Stage, ...],
    swings: dict[Choice, Spread[Swing]],
    tallies: tuple[int, int],
    wide: bool,
) -> Layout:
    """Leave out the tallies that these swings cannot lead to."""
    tug, (exorcist, possessor) = rope(scene), tallies
    every = [(choice.side, swing) for choice, spread in swings.items() for swing in spread.results]
    sum_falls = wide or exorcist + possessor < 0 or any(s.mover + s.opponent < 0 for _, s in every)
    theirs_falls = (
        wide
        or possessor < 0
        or any((s.opponent if side == EXORCIST else s.mover) < 0 for side, s in every)
    )
    lowest = STALEMATE_BELOW if sum_falls else 0
    unopened = (0, 0) if scene.state.open else (max(exorcist, 0), possessor)
    return Layout(
        tug,
        scene.rulings.opening,
        stages,
        lowest,
        (lowest - tug.exorcist_goal) * theirs_falls,
        unopened,
    )


class _Board:
    """Numbers the states, each a stage and two tallies, and finds which follows which."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        tug, lowest = layout.rope, layout.lowest_sum
        # One row and column to spare on each side, where the endings are.
        self._exorcist = np.arange(lowest - tug.possessor_goal, tug.exorcist_goal + 1)
        self._possessor = np.arange(layout.lowest_possessor - 1, tug.possessor_goal + 1)
        exorcist, possessor = self._exorcist[:, None], self._possessor[None, :]
        ending = np.full((exorcist.size, possessor.size), -1)
        for outcome, reached in reversed(_endings(tug, exorcist, possessor)):
            ending = np.where(reached, OUTCOMES.index(outcome), ending)
        held = tug.pulled(exorcist, possessor, EXORCIST, 0 * exorcist, 0 * possessor)
        running = (ending < 0) & (exorcist + possessor >= lowest)
        running &= (
            (held[0] == exorcist) & (held[1] == possessor) & (possessor >= layout.lowest_possessor)
        )
        unopened = running & (exorcist <= layout.before_opening[0])
        unopened &= possessor == layout.before_opening[1]
        live = np.array([running if stage.open else unopened for stage in layout.stages])
        self._stage_of, self._row, self._column = np.nonzero(live)
        self.size = len(self._row)
        ending[ending < 0] = OUTCOMES.index(UNDECIDED)  # no move leads to these
        self._numbers = np.repeat(self.size + ending[None], len(live), axis=0)
        self._numbers[live] = np.arange(self.size)

    def number(self, stage: "int | Ints", exorcist: Ints, possessor: Ints) -> Ints:
        rows, columns = self._numbers.shape[1:]
        row = np.minimum(np.maximum(exorcist - self._exorcist[0], 0), rows - 1)
        column = np.minimum(np.maximum(possessor - self._possessor[0], 0), columns - 1)
        numbers: Ints = self._numbers.take((stage * rows + row) * columns + column)
        return numbers

    def following(self, choice: Choice, swings: tuple[Swing, ...]) -> tuple[Ints, Ints]:
        """The states in which a choice is open, and where each swing takes them."""
        layout = self._layout
        # By whether the move disrupts, and by stage: the stage that follows.
        follows = np.full((2, len(layout.stages)), -1)
        for disrupts in {swing.disrupts for swing in swings}:
            for stage in choice.stages:
                after = stage_after(stage, choice.move, disrupts, layout.opening)
                follows[int(disrupts), layout.stages.index(stage)] = layout.stages.index(after)
        states = np.flatnonzero(follows.max(axis=0)[self._stage_of] >= 0)
        mover, opponent, disengages, disrupting = np.array(swings, dtype=np.intp).T
        tallies = layout.rope.pulled(
            self._exorcist[self._row[states]],
            self._possessor[self._column[states]],
            choice.side,
            mover[:, None],
            opponent[:, None],
        )
        following = self.number(follows[:, self._stage_of[states]][disrupting], *tallies)
        following[disengages > 0] = self.size + OUTCOMES.index("disengaged")
        return states, following

    def plane(self, exorcist: str, possessor: str) -> Plane:
        tug = self._layout.rope
        xs, ys = np.arange(-9, tug.exorcist_goal), np.arange(tug.possessor_goal - 1, -10, -1)
        states = self.number(self._layout.stages.index(OPEN), xs[None, :], ys[:, None])
        return Plane(
            f"{exorcist}'s tally", xs.tolist(), f"{possessor}'s tally", ys.tolist(), states
        )


_board = lru_cache(maxsize=16)(_Board)
_following = lru_cache(maxsize=64)(_Board.following)


def _tabulate(
    layout: Layout, swings: tuple[tuple[Choice, Spread[Swing]], ...], stakes: tuple[float, ...]
) -> tuple[_Board, Cycle]:
    board = _board(layout)
    options: dict[str, list[Option]] = {EXORCIST: [], POSSESSOR: []}
    departures: dict[str, list[Option]] = {EXORCIST: [], POSSESSOR: []}
    for choice, spread in swings:
        states, following = _following(board, choice, spread.results)
        chances = np.array(spread.weights, dtype=float) / spread.total
        rolls = float(issubclass(choice.move, Contesting))
        (options if choice.allowed else departures)[choice.side].append(
            Option(choice.move.verb(), states, following, chances, rolls)
        )
    aims: dict[str, int] = {EXORCIST: 1, POSSESSOR: -1}
    return board, Cycle(board.size, OUTCOMES, stakes, options, departures, aims, HORIZON, "rolls")


# Apart, so that a sweep does not push out the scenes that are being played.
_tables = lru_cache(maxsize=16)(_tabulate)
_live_tables = lru_cache(maxsize=16)(_tabulate)

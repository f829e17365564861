"""A party's contests, forwards, without multiplying them out.

The foe faces one contest at a time, and those after it run untouched, and so independently. So the
chance of any position of the whole party is

    faced[k] x free[k + 1] x ... x free[last]

where k is the first contest that is not out. `faced[k]` holds the chance that all before it are
out. When a faced contest goes out, that chance passes to the next, times its `free` chances.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from vade.core.odds_models import UNDECIDED, Party
from vade.solver.chain import Solved
from vade.solver.cycles import forward, transitions
from vade.solver.cycles.forward import SoFar
from vade.solver.cycles.graph import Floats, Spot, Transitions
from vade.solver.cycles.phases import phase_of, rested, shaped


class Spots(NamedTuple):
    """A Party with each contest at its place in a graph."""

    spots: tuple[Spot | None, ...]
    leaving: tuple[frozenset[str], ...]
    sides: tuple[str, str]
    outcomes: tuple[str, ...]
    present: tuple[int | None, ...]
    order: tuple[int | None, ...]
    horizon: int
    mean: str


def spots_of(party: Party, in_play: int | None = None) -> Spots:
    """`in_play` is the number of a contest whose graph must have every open move."""
    spots = tuple(
        transitions.spot_of(cycle, in_play=number == in_play) if cycle else None
        for number, cycle in enumerate(party.contests)
    )
    timing = party.present, party.order, party.horizon
    return Spots(spots, party.leaving, party.sides, tuple(party.stakes), *timing, party.mean)


class _Share:
    """The chances of one contest: by running state, of standing still, and of being out."""

    def __init__(self, chances: Floats | None = None, still: float = 0.0) -> None:
        self.chances, self.still, self.out = chances, still, 0.0
        self.total = self.recount()

    def recount(self) -> float:
        running = 0.0 if self.chances is None else float(self.chances.sum())
        self.total = running + self.still + self.out
        return self.total


class _Contest:
    """`free` is its chances if the foe has never faced it, all at one `level` of the reserve."""

    def __init__(self, spot: Spot | None, leaving: frozenset[str], sides: tuple[str, str]) -> None:
        self.graph, self.level, self.leaving = (
            spot and spot.graph,
            spot.level if spot else 0,
            leaving,
        )
        self.faced, self.free = _Share(), _Share(still=1.0)
        if spot:
            self.free = _Share(spot.after(None)[: spot.graph.size, self.level].copy())
            self.own_phase, self.foes_phase = (phase_of(spot.graph, side) for side in sides)

    def face(self, chance: float) -> None:
        """The foe turns to this contest, with this chance that all before it are out."""
        faced, free = self.faced, self.free
        faced.still += chance * free.still
        if self.graph and free.chances is not None:
            if faced.chances is None:
                faced.chances = shaped(self.graph, np.zeros((self.graph.size, self.graph.levels)))
            faced.chances.reshape(self.graph.size, -1)[:, self.level] += chance * free.chances
        faced.recount()

    def end_turn(self) -> None:
        if self.graph:
            self.level = int(self.graph.rested[self.level])
            if self.faced.chances is not None:
                self.faced.chances = rested(self.graph, self.faced.chances)


class _Walk:
    def __init__(self, party: Spots) -> None:
        self._party, self._outcomes = party, party.outcomes
        self._contests = [
            _Contest(spot, leaving, party.sides)
            for spot, leaving in zip(party.spots, party.leaving, strict=True)
        ]
        self._contests[0].face(1.0)
        self._ended = [0.0] * (len(party.outcomes) + 1)

    def turns(self, first: tuple[int, Transitions] | None) -> Iterator[SoFar]:
        party = self._party
        if first:
            self._open_with(*first)
        for phases in (
            party.present[1:] if first else party.present,
            *[party.order] * party.horizon,
        ):
            for number in phases:
                if number is None:
                    self._foes_phase()
                else:
                    self._own_phase(number)
            for contest in self._contests:
                contest.end_turn()
            yield self._before(len(self._contests)), np.array(self._ended)

    def _before(self, number: int) -> float:
        """The chance, among the contests before this one, that the foe still faces one of them."""
        chance = 0.0
        for contest in self._contests[:number]:
            chance = chance * contest.free.total + contest.faced.total
        return chance

    def _after(self, number: int) -> float:
        """The chance that none of the contests after this one has ended the game."""
        return prod([contest.free.total for contest in self._contests[number + 1 :]])

    def _open_with(self, number: int, move: Transitions) -> None:
        contest, spot = self._contests[number], self._party.spots[number]
        assert spot
        chances, ended = forward.started(spot, move)
        if number == 0:
            contest.faced.chances = shaped(spot.graph, chances)
            self._faced_ends(number, ended)
        else:
            contest.free.chances = chances[:, contest.level].copy()
            self._free_ends(number, ended)

    def _foes_phase(self) -> None:
        # The last first, or a chance that is passed on would suffer the same Phase twice.
        for number, contest in reversed(list(enumerate(self._contests))):
            if contest.faced.chances is not None:
                contest.faced.chances, ended = contest.foes_phase.after(contest.faced.chances)
                self._faced_ends(number, ended)

    def _own_phase(self, number: int) -> None:
        contest = self._contests[number]
        if contest.faced.chances is not None:
            contest.faced.chances, ended = contest.own_phase.after(contest.faced.chances)
            self._faced_ends(number, ended)
        if number and contest.free.chances is not None:
            contest.free.chances, ended = contest.own_phase.after(contest.free.chances)
            self._free_ends(number, ended)

    def _faced_ends(self, number: int, ended: Floats) -> None:
        contest, others = self._contests[number], self._after(number)
        *chances, counted = ended.tolist()
        for column, (outcome, chance) in enumerate(zip(self._outcomes, chances, strict=True)):
            if outcome == UNDECIDED:
                contest.faced.still += chance
            elif outcome not in contest.leaving:
                self._ended[column] += chance * others
            elif chance:
                self._ended[column] += self._passed_on(number, chance)
        self._ended[-1] += counted * others
        contest.faced.recount()

    def _passed_on(self, number: int, chance: float) -> float:
        """Give the foe's attention to the next that is not out. Returns the chance of none."""
        for contest in self._contests[number + 1 :]:
            contest.face(chance)
            chance *= contest.free.out
            if not chance:
                break
        return chance

    def _free_ends(self, number: int, ended: Floats) -> None:
        contest, others = self._contests[number], self._before(number) * self._after(number)
        *chances, counted = ended.tolist()
        for column, (outcome, chance) in enumerate(zip(self._outcomes, chances, strict=True)):
            if outcome == UNDECIDED:
                contest.free.still += chance
            elif outcome in contest.leaving:
                contest.free.out += chance
            else:
                self._ended[column] += chance * others
        self._ended[-1] += counted * others
        contest.free.recount()


def turns(party: Spots, first: tuple[int, Transitions] | None = None) -> Iterator[SoFar]:
    """`first` is a contest's number, and the move in it that the present Phase goes on."""
    return forward.until_settled(_Walk(party).turns(first), len(party.order), party.horizon)


def solve_after(party: Spots, first: tuple[int, Transitions] | None) -> Solved:
    return forward.at_the_end(turns(party, first), party.outcomes, party.mean)


@lru_cache(maxsize=64)
def solve(party: Spots) -> Solved:
    return solve_after(party, None)

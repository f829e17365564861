"""Cycles that differ only in their dice, as a sweep's cells do, solved as columns of one array.

Where each result of the dice leads is then worked out once, and a Phase is one step for them all.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from vade.core.odds_models import UNDECIDED, Cycle, Result
from vade.solver import progress
from vade.solver.chain import Solved
from vade.solver.cycles import backward, forward, transitions
from vade.solver.cycles.graph import AT_A_TIME, Floats
from vade.solver.cycles.positions import UNKNOWN, Ints, Positions, Unforeseen
from vade.solver.cycles.transitions import Thrown

FEWEST = 4  # cycles, below which each is as quickly solved alone
WIDTH = 64  # columns at a time; more would share fewer results
STILL_GOING = 0.8  # the share of the columns below which it pays to drop those that are settled
MOST_POSITIONS = 1000  # past this, a Phase is as quick for one cycle as for a column

_Throws = tuple[Thrown, ...]


def solve_alike(cycles: Sequence[Cycle]) -> dict[int, Solved]:
    """By their numbers, those of the cycles that can be solved together."""
    groups: defaultdict[Hashable, list[int]] = defaultdict(list)
    for number, cycle in enumerate(cycles):
        timing = cycle.present[cycle.phase :], cycle.order, cycle.horizon
        region = next(cycle.regions(False))
        groups[cycle.flow, region, cycle.start, tuple(cycle.stakes), timing].append(number)
    solved: dict[int, Solved] = {}
    for done, numbers in enumerate(groups.values()):
        if len(numbers) >= FEWEST:
            # Alone, each will be tried in a wider region.
            with suppress(Unforeseen), progress.part(done, len(groups)):
                solved |= _solve_group({number: cycles[number] for number in numbers})
    return solved


def _solve_group(cycles: dict[int, Cycle]) -> dict[int, Solved]:
    first = next(iter(cycles.values()))
    region, outcomes = next(first.regions(False)), tuple(first.stakes)
    positions = transitions.positions_of(first.flow, region, type(first.start), outcomes)
    if positions.size > MOST_POSITIONS or positions.find(first.start) == UNKNOWN:
        return {}
    numbers: defaultdict[_Throws, list[int]] = defaultdict(list)
    for number, cycle in cycles.items():
        thrown = transitions.throws(cycle, positions, in_play=False)
        if transitions.has_choices(cycle, positions, thrown) or any(each.wounds for each in thrown):
            break  # the rest are much the same
        numbers[thrown].append(number)
    different = list(numbers)
    solved: dict[int, Solved] = {}
    for at in range(0, len(different), WIDTH):
        progress.report(at / len(different))
        some = different[at : at + WIDTH]
        for thrown, row in zip(some, _ended(first, positions, some).T, strict=True):
            solved |= dict.fromkeys(numbers[thrown], backward.solved(outcomes, first.mean, row))
    return solved


class _Phase:
    """A side's Phase in every column.

    It is kept as layers. In one, each state is reached from at most one other, with a chance for
    each column. `positions.size` stands for no state.
    """

    def __init__(self, positions: Positions, side: str, columns: Sequence[_Throws]) -> None:
        size = positions.size
        # What being in a state as the Phase comes adds to each outcome, and to the mean.
        self.ends = np.zeros((len(positions.outcomes) + 1, size, len(columns)))
        sources, shares = [], []
        for move, (results, chances) in _chances(side, columns):
            states = np.frombuffer(move.states, np.intp)
            following = transitions.following_of(positions, side, move.move, move.states, results)
            for outcome, ends in enumerate(self.ends[:-1], size):
                ends[states] += (following == outcome).T @ chances
            self.ends[-1, states] += move.adds_to_mean * chances.any(axis=0)
            for rows, layers in _layers(states, following, size):
                sources.append(layers)
                shares.append(chances[rows])
        self._sources, self._shares = np.concatenate(sources), np.concatenate(shares)
        self._pieces = list(_pieces(self._sources, self._shares))

    def keep(self, columns: list[int]) -> None:
        """Go on with only these columns."""
        self.ends = self.ends.take(columns, axis=2)
        self._shares = self._shares.take(columns, axis=1)
        self._pieces = list(_pieces(self._sources, self._shares))

    def after(self, chances: Floats) -> Floats:
        """Chances have a row for each state, and one of zeros for no state."""
        reached = np.empty(chances.shape)
        reached[-1] = 0
        for states, sources, shares in self._pieces:
            moving = chances.take(sources, axis=0, mode="clip")
            np.einsum("lc,lsc->sc", shares, moving, out=reached[states])
        return reached


def _pieces(sources: Ints, shares: Floats) -> Iterator[tuple[slice, Ints, Floats]]:
    """A few states at a time, with only the layers that reach any of them."""
    size, step = sources.shape[1], max(1, AT_A_TIME // max(1, shares.size))
    for first in range(0, size, step):
        states = slice(first, min(first + step, size))
        used = (sources[:, states] < size).any(axis=1) & shares.any(axis=1)
        yield states, sources[used, states], shares[used]


def _chances(
    side: str, columns: Sequence[_Throws]
) -> Iterator[tuple[Thrown, tuple[tuple[Result, ...], Floats]]]:
    """Each of a side's moves, with every result that it has and the chance of it in each column."""
    moves: defaultdict[Hashable, list[tuple[int, Thrown]]] = defaultdict(list)
    for column, thrown in enumerate(columns):
        for each in thrown:
            if each.side == side:
                moves[each.move, each.states].append((column, each))
    for made in moves.values():
        results = sorted({result for _, each in made for result in each.spread.results})
        rows = {result: row for row, result in enumerate(results)}
        chances = np.zeros((len(results), len(columns)))
        for column, each in made:
            for result, chance in each.spread.chances():
                chances[rows[result], column] = chance
        yield made[0][1], (tuple(results), chances)


def _layers(states: Ints, following: Ints, size: int) -> Iterator[tuple[Ints, Ints]]:
    """Some results' rows, and for each the state from which it reaches each state.

    A result that leads from several states to one comes up once for each.
    """
    rows, columns = np.nonzero(following < size)
    while len(rows):
        layers = np.full((len(following), size), size)
        targets, sources = following[rows, columns], states[columns]
        layers[rows, targets] = sources
        used = np.unique(rows)
        yield used, layers[used]
        left = layers[rows, targets] != sources
        rows, columns = rows[left], columns[left]


def _ended(cycle: Cycle, positions: Positions, columns: Sequence[_Throws]) -> Floats:
    """For each column, each outcome's chance and then the mean."""
    phases = {side: _Phase(positions, side, columns) for side in cycle.aims}
    chances = np.zeros((positions.size + 1, len(columns)))
    chances[positions.find(cycle.start)] = 1
    ended = np.zeros((len(positions.outcomes) + 1, len(columns)))
    left_over, going = np.ones(len(columns)), np.arange(len(columns))
    for done, turn in enumerate([cycle.present[cycle.phase :], *[cycle.order] * cycle.horizon]):
        visits = {side: np.zeros_like(chances[:-1]) for side in phases}
        for side in turn:
            visits[side] += chances[:-1]
            chances = phases[side].after(chances)
        for side, phase in phases.items():
            ended[:, going] += np.einsum("osc,sc->oc", phase.ends, visits[side])
        left_over[going] = running = chances.sum(axis=0)
        phases_left = len(cycle.order) * (cycle.horizon - done)
        figures = zip(running.tolist(), ended[-1, going].tolist(), strict=True)
        kept = [at for at, x in enumerate(figures) if not forward.is_settled(*x, phases_left)]
        if not kept:
            break
        if len(kept) < STILL_GOING * len(going):
            going, chances = going[kept], chances.take(kept, axis=1)
            for phase in phases.values():
                phase.keep(kept)
    ended[positions.outcomes.index(UNDECIDED)] += left_over
    return ended

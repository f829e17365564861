"""A cycle's rules as arrays: for each move, where each way that its dice can fall leads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.dice.enumeration import Spread, cached_spread
from vade.core.moves import Move
from vade.core.odds_models import Cycle, Position, Region, Result
from vade.solver.cycles.batches import column_of, columns_in, run
from vade.solver.cycles.positions import UNKNOWN, Ints, Positions, Unforeseen

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Transitions:
    """One move. From `states[j]` it leads to `following[i, j]` with `chances[i]`."""

    move: str
    states: Ints
    following: Ints
    chances: Floats
    adds_to_mean: float


@dataclass(frozen=True, eq=False)
class Graph:
    """All the moves of a cycle, by side: those that tactics may choose, and the other open ones."""

    positions: Positions
    chosen: Mapping[str, Sequence[Transitions]]
    unchosen: Mapping[str, Sequence[Transitions]]
    stakes: tuple[float, ...]
    aims: Mapping[str, int]

    @property
    def size(self) -> int:
        return self.positions.size

    @property
    def outcomes(self) -> tuple[str, ...]:
        return self.positions.outcomes

    def has_choice(self, side: str) -> bool:
        return sum(len(each.states) for each in self.chosen[side]) > self.size

    @property
    def has_choices(self) -> bool:
        return any(map(self.has_choice, self.chosen))


class Spot(NamedTuple):
    """A place in a graph: the state, the present Turn's order and how far it is, and the next's."""

    graph: Graph
    state: int
    present: tuple[str, ...]
    phase: int
    order: tuple[str, ...]
    horizon: int
    mean: str


def spot_of(cycle: Cycle, *, in_play: bool) -> Spot:
    """With `in_play`, in a graph that also has every open move, and all that play can lead to."""
    for region in cycle.regions(in_play):
        try:
            return _spot(cycle, region, in_play)
        except Unforeseen as escape:
            stray = escape
    raise stray


class _Thrown(NamedTuple):
    """A move, and how its dice can fall in some states. Equal ones have equal transitions."""

    side: str
    move: type[Move]
    chosen: bool
    states: bytes
    spread: Spread[Result]
    adds_to_mean: int


def _spot(cycle: Cycle, region: Region, in_play: bool) -> Spot:
    numbered, graphs = (_positions_in_play, _graphs_in_play) if in_play else (_positions, _graphs)
    positions = numbered(cycle.flow, region, type(cycle.start), tuple(cycle.stakes))
    if (state := int(positions.find(cycle.start))) == UNKNOWN:
        raise Unforeseen(cycle.start)
    thrown = [each for side in cycle.aims for each in _thrown(cycle, positions, side, in_play)]
    graph = graphs(
        positions, tuple(thrown), tuple(cycle.stakes.values()), tuple(cycle.aims.items())
    )
    return Spot(graph, state, cycle.present, cycle.phase, cycle.order, cycle.horizon, cycle.mean)


def _thrown(cycle: Cycle, positions: Positions, side: str, in_play: bool) -> list[_Thrown]:
    """Each move's dice, worked out once for each set of states in which they are the same."""
    thrown, preference = [], list(cycle.moves)
    for at in sorted(positions.moves(side, in_play), key=lambda at: preference.index(at.move)):

        def spread(*figures: Any, move: type[Move] = at.move) -> Spread[Result]:
            throw = cycle.throw(positions.kind(*figures), side, move)
            return cached_spread(throw.rule, *throw.args)

        for mask, falls in run(spread, positions.columns, at.mask):
            states = mask.nonzero()[0].tobytes()
            thrown.append(_Thrown(side, at.move, at.chosen, states, falls, cycle.moves[at.move]))
    return thrown


def _graph(
    positions: Positions,
    thrown: tuple[_Thrown, ...],
    stakes: tuple[float, ...],
    aims: tuple[tuple[str, int], ...],
) -> Graph:
    chosen: dict[str, list[Transitions]] = {side: [] for side, _ in aims}
    unchosen: dict[str, list[Transitions]] = {side: [] for side, _ in aims}
    for each in thrown:
        following = _following(positions, each.side, each.move, each.states, each.spread.results)
        chances = np.array(each.spread.weights, float) / each.spread.total
        states = np.frombuffer(each.states, np.intp)
        transitions = Transitions(each.move.verb(), states, following, chances, each.adds_to_mean)
        (chosen if each.chosen else unchosen)[each.side].append(transitions)
    return Graph(positions, chosen, unchosen, stakes, dict(aims))


@lru_cache(maxsize=64)
def _following(
    positions: Positions, side: str, move: type[Move], states: bytes, results: tuple[Result, ...]
) -> Ints:
    """A row for each result of the dice, and a column for each state."""
    before = positions.figures.take(np.frombuffer(states, np.intp), axis=1)
    width, result_kind = len(before), type(results[0])

    def after(*figures: Any) -> Position:
        position, result = positions.kind(*figures[:width]), result_kind(*figures[width:])
        return positions.flow.after(position, side, move, result)

    columns = [*columns_in(before), *columns_in(np.array(results, np.intp).T[:, :, None])]
    following = np.empty((len(results), before.shape[1]), np.intp)
    for mask, reached in run(after, columns, np.ones(following.shape, bool)):
        positions.put_numbers(following, [column_of(figure) for figure in reached], mask)
    return following


# Each twice, so that a sweep does not push out the scenes that are being played.
_positions, _positions_in_play = lru_cache(16)(Positions), lru_cache(16)(Positions)
_graphs, _graphs_in_play = lru_cache(16)(_graph), lru_cache(16)(_graph)

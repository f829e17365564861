"""Running a cycle's rules on all its positions, to make its graph."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from vade.core.dice.enumeration import Spread, cached_spread
from vade.core.errors import TooLarge
from vade.core.moves import Move
from vade.core.odds_models import Cycle, Position, Region, Reserve, Result
from vade.solver.cycles.batches import column_of, columns_in, run
from vade.solver.cycles.graph import Graph, Harm, Spot, Transitions, Wound
from vade.solver.cycles.positions import UNKNOWN, Ints, Positions, Unforeseen

# The most that one contest may have of positions x levels of its reserve x Phases in a Turn.
LARGEST, LARGEST_WITH_CHOICES = 12_000_000, 4_000_000


def spot_of(cycle: Cycle, *, in_play: bool) -> Spot:
    """With `in_play`, in a graph that also has every open move, and all that play can lead to."""
    for region in cycle.regions(in_play):
        try:
            return _spot(cycle, region, in_play)
        except Unforeseen as escape:
            stray = escape
    raise stray


class Thrown(NamedTuple):
    """A move, and how its dice can fall in some states. Equal ones have equal transitions."""

    side: str
    move: type[Move]
    chosen: bool
    states: bytes
    spread: Spread[Result]
    adds_to_mean: int
    wounds: bool


def _spot(cycle: Cycle, region: Region, in_play: bool) -> Spot:
    numbered, graphs = (_positions_in_play, _graphs_in_play) if in_play else (positions_of, _graphs)
    positions = numbered(cycle.flow, region, type(cycle.start), tuple(cycle.stakes))
    if (state := int(positions.find(cycle.start))) == UNKNOWN:
        raise Unforeseen(cycle.start)
    thrown = throws(cycle, positions, in_play)
    _refuse_if_too_large(cycle, positions, thrown)
    reserve = cycle.reserve if any(each.wounds for each in thrown) else None
    stakes, aims = tuple(cycle.stakes.values()), tuple(cycle.aims.items())
    graph = graphs(positions, thrown, stakes, aims, reserve)
    timing = cycle.present, cycle.phase, cycle.order, cycle.horizon
    return Spot(graph, state, cycle.lost, *timing, cycle.mean)


def has_choices(cycle: Cycle, positions: Positions, thrown: Sequence[Thrown]) -> bool:
    options = sum(len(np.frombuffer(each.states, np.intp)) for each in thrown if each.chosen)
    return options > positions.size * len(cycle.aims)


def _refuse_if_too_large(cycle: Cycle, positions: Positions, thrown: Sequence[Thrown]) -> None:
    chosen = [each for each in thrown if each.chosen]
    levels = cycle.reserve.full if any(each.wounds for each in chosen) else 1
    is_best_play = has_choices(cycle, positions, thrown)
    largest = LARGEST_WITH_CHOICES if is_best_play else LARGEST
    if (bulk := positions.size * levels * len(cycle.order)) > largest:
        what = "Best play is" if is_best_play else "These odds are"
        raise TooLarge(
            f"{what} too large to work out: a Turn of one contest has {bulk:,} positions, and the "
            f"limit is {largest:,}. The scene can still be played."
        )


def throws(cycle: Cycle, positions: Positions, in_play: bool) -> tuple[Thrown, ...]:
    return tuple(each for side in cycle.aims for each in _thrown(cycle, positions, side, in_play))


def _thrown(cycle: Cycle, positions: Positions, side: str, in_play: bool) -> list[Thrown]:
    """Each move's dice, worked out once for each set of states in which they are the same."""
    thrown, preference = [], list(cycle.moves)
    for at in sorted(positions.moves(side, in_play), key=lambda at: preference.index(at.move)):

        def spread(*figures: Any, move: type[Move] = at.move) -> Spread[Result]:
            throw = cycle.throw(positions.kind(*figures), side, move)
            return cached_spread(throw.rule, *throw.args)

        for mask, falls in run(spread, positions.columns, at.mask):
            states = mask.nonzero()[0].tobytes()
            wounds = any(cycle.flow.parted(result)[1] for result in falls.results)
            adds = cycle.moves[at.move]
            thrown.append(Thrown(side, at.move, at.chosen, states, falls, adds, wounds))
    return thrown


def _graph(
    positions: Positions,
    thrown: tuple[Thrown, ...],
    stakes: tuple[float, ...],
    aims: tuple[tuple[str, int], ...],
    reserve: Reserve | None,
) -> Graph:
    chosen: dict[str, list[Transitions]] = {side: [] for side, _ in aims}
    unchosen: dict[str, list[Transitions]] = {side: [] for side, _ in aims}
    for each in thrown:
        transitions = _transitions(positions, each, reserve)
        (chosen if each.chosen else unchosen)[each.side].append(transitions)
    is_worn = any(each.wounds and each.chosen for each in thrown)
    return Graph(positions, chosen, unchosen, stakes, dict(aims), reserve if is_worn else None)


def _transitions(positions: Positions, thrown: Thrown, reserve: Reserve | None) -> Transitions:
    plain: dict[Result, float] = {}
    losses: dict[Result, dict[int, float]] = {}
    for whole, chance in thrown.spread.chances():
        result, loss = positions.flow.parted(whole)
        if loss:
            losses.setdefault(result, {})[loss] = chance
        else:
            plain[result] = chance
    following = following_of(positions, thrown.side, thrown.move, thrown.states, (*plain, *losses))
    wounds = tuple(
        Wound(row, Harm(theirs, reserve))
        for row, theirs in zip(following[len(plain) :], losses.values(), strict=True)
        if reserve
    )
    states, chances = np.frombuffer(thrown.states, np.intp), np.array(list(plain.values()))
    verb = thrown.move.verb()
    return Transitions(verb, states, following[: len(plain)], chances, thrown.adds_to_mean, wounds)


@lru_cache(maxsize=128)
def following_of(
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
positions_of, _positions_in_play = lru_cache(16)(Positions), lru_cache(16)(Positions)
_graphs, _graphs_in_play = lru_cache(24)(_graph), lru_cache(24)(_graph)

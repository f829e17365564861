"""From one position on to the horizon: its odds, and how soon it ends.

Only the running states are carried from Phase to Phase. What ends, and the mean, follow from how
often each state was met, and so are added up once at the end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from vade.core.odds_models import UNDECIDED
from vade.solver.chain import Solved
from vade.solver.cycles import backward
from vade.solver.cycles.backward import Policy
from vade.solver.cycles.transitions import Floats, Graph, Spot, Transitions
from vade.solver.progress import report

LEFT_OVER = 1e-11  # the most that may be left running, and called UNDECIDED
MEAN_LEFT_OUT = 9e-10  # the largest share of the mean that may be missed; the odds promise 1e-9


def _taken(graph: Graph, side: str, policy: Policy) -> Iterator[Transitions]:
    """Each of the side's moves, in those states where it is the one that is made."""
    for number, move in enumerate(graph.chosen[side]):
        if policy is None:
            yield move
        elif (taken := policy[move.states] == number).any():
            yield replace(move, states=move.states[taken], following=move.following[:, taken])


class _Phase:
    """A side's Phase as a sparse matrix. SciPy's takes longer to import than a hundred solves."""

    def __init__(self, graph: Graph, side: str, policy: Policy = None) -> None:
        self._graph, self._moves = graph, list(_taken(graph, side, policy))
        self._met = np.zeros(graph.size)  # the sum of the chances that it has been applied to
        every = np.arange(graph.size)  # each target gets an entry, which `reduceat` needs
        sources, targets, shares = [every], [every], [np.zeros(graph.size)]
        for move in self._moves:
            sources += [move.states] * len(move.chances)
            targets.append(move.following.ravel())
            shares.append(move.chances.repeat(len(move.states)))
        target = np.concatenate(targets).astype(
            np.min_scalar_type(len(graph.outcomes) + graph.size)
        )
        order = target.argsort(kind="stable")  # a radix sort, for so small a type
        counts = np.bincount(target)[: graph.size]
        ends = counts.cumsum()
        order, self._starts = order[: ends[-1]], ends - counts  # the outcomes sort last
        self._sources = np.concatenate(sources).take(order)
        self._shares = np.concatenate(shares).take(order)

    def after(self, chances: Floats) -> Floats:
        self._met += chances
        moving = chances.take(self._sources, mode="wrap")  # in range anyway, and the quickest mode
        moving *= self._shares
        return np.add.reduceat(moving, self._starts)

    def collect(self) -> Floats:
        """Each outcome's chance, then the mean, that it has added since it was last asked."""
        size, outcomes = self._graph.size, len(self._graph.outcomes)
        found = np.zeros(outcomes + 1)
        met, self._met = self._met, np.zeros(size)
        for move in self._moves:
            here = met.take(move.states)
            flows = np.outer(move.chances, here).ravel()
            found[:-1] += np.bincount(move.following.ravel(), flows, size + outcomes)[size:]
            found[-1] += move.adds_to_mean * here.sum()
        return found


def _turns(spot: Spot) -> Iterator[Sequence[_Phase]]:
    """The Phases of the rest of this Turn, and then of each later one."""
    graph = spot.graph
    if not graph.has_choices:
        phases = {side: _Phase(graph, side) for side in graph.chosen}
        yield [phases[side] for side in spot.present[spot.phase :]]
        yield from [[phases[side] for side in spot.order]] * spot.horizon
        return
    now = list(zip(spot.present, backward.present_turn(spot).policies, strict=True))
    yield [_Phase(graph, side, policy) for side, policy in now[spot.phase :]]
    _, later = backward.later_turns(graph, spot.order, spot.horizon)
    for left in range(spot.horizon, 0, -1):
        policies = zip(spot.order, later[min(left, len(later)) - 1], strict=True)
        yield [_Phase(graph, side, policy) for side, policy in policies]


class _Walk:
    """The chances of the running states as Turns pass, and what has been collected so far."""

    def __init__(self, spot: Spot) -> None:
        self._spot, self.running = spot, 1.0
        self._uncollected: dict[_Phase, None] = {}  # in order, so that sums are repeatable
        self._row = np.zeros(len(spot.graph.outcomes) + 1)

    def turns(self) -> Iterator[None]:
        """Play a Turn at each step, until the horizon or until what is left cannot matter."""
        spot = self._spot
        chances = np.zeros(spot.graph.size)
        chances[spot.state] = 1
        for done, phases in enumerate(_turns(spot)):
            report(done / (spot.horizon + 1))
            for phase in phases:
                chances = phase.after(chances)
                self._uncollected[phase] = None
            self.running = float(chances.sum())
            yield
            most_unseen = self.running * len(spot.order) * (spot.horizon - done)  # of the mean
            if self.running < LEFT_OVER and most_unseen < MEAN_LEFT_OUT * max(
                1, self._least_mean()
            ):
                return

    def _least_mean(self) -> float:
        return float(self._row[-1] or self.collected()[-1])

    def collected(self) -> Floats:
        """Each outcome's chance so far, then the mean."""
        for phase in self._uncollected:
            self._row = self._row + phase.collect()
        self._uncollected.clear()
        return self._row


@lru_cache(maxsize=16)
def solve(spot: Spot) -> Solved:
    if spot.graph.has_choices:
        return backward.look_up(spot)
    walk = _Walk(spot)
    for _ in walk.turns():
        pass
    row = walk.collected()
    row[spot.graph.outcomes.index(UNDECIDED)] += walk.running
    return backward.solved(spot, row)


def endings(spot: Spot) -> Iterator[tuple[dict[str, float], bool]]:
    """The chance of each outcome by the end of each Turn from this one, and if it must be over."""
    walk = _Walk(spot)
    for _ in walk.turns():
        yield backward.solved(spot, walk.collected()).outcomes, not walk.running

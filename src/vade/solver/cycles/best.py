"""Best play, from the horizon back to now: the worth of every position, and the move to make."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.odds_models import UNDECIDED
from vade.solver.cycles.graph import Floats, Graph, Spot, Transitions
from vade.solver.progress import report

SETTLED = 1e-15  # of the largest stake: a worth that changes less has only rounding left in it
TIE = 1e-12
# Moves that cannot be best are dropped whenever the worth is this many times surer, until it is
# sure to this share of the largest stake.
NARROWING, FINEST = 10, 1e-3

# Which of its moves a side takes in each state, at each level. None when it never has a choice.
Policy = NDArray[np.int8] | None


class _Options:
    """A side's moves, each from the states in which it may be the best."""

    def __init__(self, graph: Graph, side: str, moves: Sequence[Transitions]) -> None:
        self._graph, self._side, self._moves = graph, side, moves
        self._has_choice = graph.has_choice(side)
        ends = np.cumsum([len(move.states) for move in moves]).tolist()
        self._rows = [
            slice(end - len(move.states), end) for move, end in zip(moves, ends, strict=True)
        ]
        self._none = ends[-1]
        # For each state's first option, its second and so on: its row, and its move's rank.
        rows = np.full((len(moves), graph.size), self._none)
        ranks, counts = np.zeros(rows.shape, np.int8), np.zeros(graph.size, np.intp)
        for number, (move, its) in enumerate(zip(moves, self._rows, strict=True)):
            places = counts[move.states], move.states
            rows[places], ranks[places] = np.arange(its.start, its.stop), len(moves) - number
            counts[move.states] += 1
        self._options, self._ranks = rows[: counts.max()], ranks[: counts.max(), :, None]

    def _worth(self, after: Floats) -> Floats:
        """To this side, of each move from each of its states, and in a last row of no move."""
        aimed = after if self._graph.aims[self._side] == 1 else -after
        worth = np.empty((self._none + 1, *after.shape[1:]))
        worth[-1] = -np.inf
        for move, rows in zip(self._moves, self._rows, strict=True):
            self._graph.average_after(move, aimed, out=worth[rows])
        return worth[:, 0]

    def best(self, after: Floats) -> tuple[Floats, Policy]:
        """The worth before the side's Phase, and the first of its best moves."""
        worth, before = self._worth(after).take(self._options, axis=0), after.copy()
        best = np.maximum.reduce(worth)
        np.multiply(best, self._graph.aims[self._side], out=before[: len(best), 0])
        if not self._has_choice:
            return before, None
        best -= TIE
        # The first that is good enough has the highest rank. `argmax` is slow along this axis.
        return before, len(self._moves) - np.maximum.reduce(
            (worth >= best).view(np.int8) * self._ranks
        )

    def narrowed(self, afters: Sequence[Floats], drift: float) -> "_Options":
        """Without what cannot be best before any of these Phases, while no worth moves further."""
        kept = np.zeros(self._none, bool)
        for after in afters:
            worth = self._worth(after)
            enough = worth.take(self._options, axis=0).max(axis=0) - 2 * (drift + TIE)
            for move, rows in zip(self._moves, self._rows, strict=True):
                kept[rows] |= (worth[rows] >= enough[move.states]).any(axis=1)
        pairs = zip(self._moves, self._rows, strict=True)
        moves = [move.only(np.flatnonzero(kept[rows])) for move, rows in pairs]
        return _Options(self._graph, self._side, moves)


def _all_options(graph: Graph) -> dict[str, _Options]:
    return {side: _Options(graph, side, moves) for side, moves in graph.chosen.items()}


class BestTurn(NamedTuple):
    """The worth before each Phase and after the last, and the policy of each Phase."""

    worth: list[Floats]
    policies: list[Policy]


def _best_turn(
    graph: Graph, options: Mapping[str, _Options], order: tuple[str, ...], next_turn: Floats
) -> BestTurn:
    turn = BestTurn([graph.at_a_turns_end(next_turn)], [])
    for side in reversed(order):
        before, policy = options[side].best(turn.worth[0])
        turn.worth.insert(0, before)
        turn.policies.insert(0, policy)
    return turn


def _same(policy: Policy, other: Policy) -> bool:
    return policy is not None and other is not None and policy.tobytes() == other.tobytes()


@lru_cache(maxsize=4)
def _best_later(
    graph: Graph, order: tuple[str, ...], horizon: int
) -> tuple[Floats, list[list[Policy]]]:
    """The worth as the next Turn starts, and the policies of each Turn from the last."""
    worth = np.empty((graph.size + len(graph.outcomes), 1, graph.levels))
    worth[: graph.size] = graph.stakes[graph.outcomes.index(UNDECIDED)]
    worth[graph.size :] = np.reshape(graph.stakes, (-1, 1, 1))
    turns: list[list[Policy]] = []
    options, largest = _all_options(graph), max(map(abs, graph.stakes))
    next_narrowing = largest / 4
    for done in range(horizon):
        report(done / horizon)
        turn = _best_turn(graph, options, order, worth)
        pairs = zip(turn.policies, turns[-1] if turns else turn.policies, strict=True)
        turns.append([old if _same(new, old) else new for new, old in pairs])  # to save memory
        change, worth = np.abs(turn.worth[0] - worth).max(), turn.worth[0]
        if change <= SETTLED * largest:
            break
        drift = change * (horizon - done)  # since a Turn's change never grows
        if FINEST * largest < drift < next_narrowing:
            next_narrowing = drift / NARROWING
            for side in set(order):
                afters = [turn.worth[at + 1] for at, mover in enumerate(order) if mover == side]
                options[side] = options[side].narrowed(afters, drift)
    return worth, turns


def later_policies(graph: Graph, order: tuple[str, ...], horizon: int) -> list[list[Policy]]:
    """Those of each Turn, from the last. Earlier Turns than these have the same as the earliest."""
    return _best_later(graph, order, horizon)[1] if graph.has_choices else [[None] * len(order)]


@lru_cache(maxsize=4)
def _best_now(
    graph: Graph, present: tuple[str, ...], order: tuple[str, ...], horizon: int
) -> BestTurn:
    return _best_turn(graph, _all_options(graph), present, _best_later(graph, order, horizon)[0])


def present_policies(
    graph: Graph, present: tuple[str, ...], order: tuple[str, ...], horizon: int
) -> list[Policy]:
    if not graph.has_choices:
        return [None] * len(present)
    return _best_now(graph, present, order, horizon).policies


def best_moves(spot: Spot, side: str) -> tuple[list[str], list[float]]:
    """For every state, the side's best move at its next Phase in this Turn, and the worth there."""
    graph, present, phase = spot.graph, spot.present, spot.phase
    if side not in present:  # they have joined since this Turn began
        present, phase = spot.order, 0
    turn, rest = _best_now(graph, present, spot.order, spot.horizon), present[phase:]
    phase = phase + rest.index(side) if side in rest else present.index(side)
    policy, best = turn.policies[phase], [""] * graph.size
    for number, move in enumerate(graph.chosen[side]):
        for state in move.states.tolist():
            if policy is None or policy[state, spot.level] == number:
                best[state] = move.move
    return best, turn.worth[phase][:, 0, spot.level].tolist()

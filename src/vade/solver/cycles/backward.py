"""From the horizon back to now: the odds and the best move at every position at once.

A Prospects array has a row for each state and outcome, with each outcome's chance, then the mean.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.odds_models import UNDECIDED
from vade.solver.chain import Solved
from vade.solver.cycles.transitions import Floats, Graph, Spot, Transitions
from vade.solver.progress import report

CONVERGED = 1e-13  # a Turn's change never grows, so the rest of the horizon adds under 1e-11
TIE = 1e-12

Prospects = Floats
# Which of its moves a side takes in each state. None when it never has a choice.
Policy = NDArray[np.int8] | None


def solved(spot: Spot, row: Floats) -> Solved:
    *chances, mean = row.tolist()
    return Solved(dict(zip(spot.graph.outcomes, chances, strict=True)), {spot.mean: mean})


def _expected(move: Transitions, after: Prospects) -> Floats:
    """The prospects before a move, in each state where it is open."""
    reached = after.take(move.following, axis=0).reshape(len(move.chances), -1)
    rows: Floats = (move.chances @ reached).reshape(-1, after.shape[1])
    rows[:, -1] += move.adds_to_mean
    return rows


def _phase_back(graph: Graph, side: str, after: Prospects) -> tuple[Prospects, Policy]:
    before, moves = after.copy(), graph.chosen[side]
    if not graph.has_choice(side):
        for move in moves:
            before[move.states] = _expected(move, after)
        return before, None
    aim = graph.aims[side] * np.array([*graph.stakes, 0.0])
    rows = np.empty((len(moves), graph.size, after.shape[1]))
    worth = np.full((len(moves), graph.size), -np.inf)
    for number, move in enumerate(moves):
        rows[number, move.states] = expected = _expected(move, after)
        worth[number, move.states] = expected @ aim
    policy = (worth >= worth.max(axis=0) - TIE).argmax(axis=0)
    before[: graph.size] = rows[policy, np.arange(graph.size)]
    return before, policy.astype(np.int8)


class SolvedTurn(NamedTuple):
    """The prospects before each Phase and after the last, and the policy of each Phase."""

    prospects: list[Prospects]
    policies: list[Policy]


def _turn_back(graph: Graph, order: tuple[str, ...], after: Prospects) -> SolvedTurn:
    turn = SolvedTurn([after], [])
    for side in reversed(order):
        before, policy = _phase_back(graph, side, turn.prospects[0])
        turn.prospects.insert(0, before)
        turn.policies.insert(0, policy)
    return turn


@lru_cache(maxsize=8)
def later_turns(
    graph: Graph, order: tuple[str, ...], horizon: int
) -> tuple[Prospects, list[list[Policy]]]:
    """The prospects at the end of the present Turn, and the policies of each Turn from the last."""
    endings = len(graph.outcomes)
    prospects = np.zeros((graph.size + endings, endings + 1))
    prospects[: graph.size, graph.outcomes.index(UNDECIDED)] = 1
    prospects[graph.size :, :endings] = np.eye(endings)
    policies = []
    for done in range(horizon):
        report(done / horizon)
        turn = _turn_back(graph, order, prospects)
        policies.append(turn.policies)
        change = np.abs(turn.prospects[0] - prospects).max(axis=0)
        prospects = turn.prospects[0]
        if change[:-1].max() < CONVERGED and change[-1] < 10 * CONVERGED:
            break
    return prospects, policies


def present_turn(spot: Spot) -> SolvedTurn:
    return _present_turn(spot.graph, spot.present, spot.order, spot.horizon)


@lru_cache(maxsize=8)
def _present_turn(
    graph: Graph, present: tuple[str, ...], order: tuple[str, ...], horizon: int
) -> SolvedTurn:
    at_its_end, _ = later_turns(graph, order, horizon)
    return _turn_back(graph, present, at_its_end)


def look_up(spot: Spot) -> Solved:
    """The first call solves every position, and later ones only read."""
    return solved(spot, present_turn(spot).prospects[spot.phase][spot.state])


class Weighed(NamedTuple):
    move: str
    then: Solved
    is_best: bool


def weigh(spot: Spot) -> list[Weighed]:
    """Each move that is open here, with what it leads to."""
    graph, side = spot.graph, spot.present[spot.phase]
    after, rows = present_turn(spot).prospects[spot.phase + 1], {}
    for move in (*graph.chosen[side], *graph.unchosen[side]):
        for column in np.flatnonzero(move.states == spot.state):
            rows[move.move] = move.chances @ after[move.following[:, column]]
            rows[move.move][-1] += move.adds_to_mean
    worth = {move: graph.aims[side] * row[:-1] @ graph.stakes for move, row in rows.items()}
    best = next(move for move in rows if worth[move] >= max(worth.values()) - TIE)
    return [Weighed(move, solved(spot, row), move == best) for move, row in rows.items()]


def best_moves(spot: Spot, side: str) -> tuple[list[str], list[float]]:
    """For every state, the side's best move at its next Phase in this Turn, and the worth there."""
    graph, turn, rest = spot.graph, present_turn(spot), spot.present[spot.phase :]
    phase = spot.phase + rest.index(side) if side in rest else spot.present.index(side)
    policy, best = turn.policies[phase], [""] * graph.size
    for number, move in enumerate(graph.chosen[side]):
        for state in move.states.tolist():
            if policy is None or policy[state] == number:
                best[state] = move.move
    return best, (turn.prospects[phase][:, :-1] @ np.array(graph.stakes)).tolist()

"""From the horizon back to now: the best move, and the odds, at every position at once.

An array here has a row for each state and outcome, some columns, and a cell for each level of the
reserve. Best play needs one column, the worth. Prospects have each outcome's chance, then the mean.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.odds_models import UNDECIDED
from vade.solver.chain import Solved
from vade.solver.cycles.graph import Floats, Graph, Spot, Transitions
from vade.solver.cycles.positions import Ints
from vade.solver.progress import part, report

CONVERGED = 1e-13  # a Turn's change never grows, so the rest of the horizon adds under 1e-11
SETTLED = 1e-15  # of the largest stake: a worth that changes less has only rounding left in it
TIE = 1e-12

# Which of its moves a side takes in each state, at each level. None when it never has a choice.
Policy = NDArray[np.int8] | None


def solved(outcomes: Sequence[str], mean: str, row: Floats) -> Solved:
    *chances, counted = row.tolist()
    return Solved(dict(zip(outcomes, chances, strict=True)), {mean: counted})


def _expected(graph: Graph, move: Transitions, after: Floats) -> Floats:
    """The average after a move, from each state where it is open."""
    width, at = after.size // len(after), 0
    rows = np.empty(len(move.states) * width)
    for following in move.pieces(width):
        some = rows[at : (at := at + following.shape[1] * width)]
        reached = after.take(following, axis=0, mode="clip")  # in range anyway, and the quickest
        np.dot(move.chances, reached.reshape(len(following), len(some)), out=some)
    expected = rows.reshape(-1, *after.shape[1:])
    for following, harm in move.wounds:
        reached = after.take(following, axis=0).reshape(-1, graph.levels)
        expected += (reached @ harm.survived.T).reshape(expected.shape)
        expected += after[graph.size + graph.outcomes.index(harm.ending)] * harm.fatal
    return expected


def _put(array: Floats, states: Ints, rows: Floats) -> None:
    if len(states) == len(array):
        array[:] = rows
    elif array.size == len(array):  # NumPy is several times quicker with one axis
        array.reshape(-1)[states] = rows.reshape(-1)
    else:
        array[states] = rows


def _at_a_turns_end(graph: Graph, next_turn: Floats) -> Floats:
    return next_turn.take(graph.rested, axis=2) if graph.reserve else next_turn


# Best play


def _best(graph: Graph, side: str, after: Floats) -> tuple[Floats, Policy]:
    """The worth before a side's Phase, and the first of its best moves."""
    before, moves, aim = after.copy(), graph.chosen[side], graph.aims[side]
    if not graph.has_choice(side):
        for move in moves:
            _put(before, move.states, _expected(graph, move, after))
        return before, None
    worth = np.full((len(moves), graph.size, graph.levels), -np.inf)
    aimed = after if aim == 1 else -after
    for number, move in enumerate(moves):
        _put(worth[number], move.states, _expected(graph, move, aimed)[:, 0])
    best = worth.max(axis=0)
    np.multiply(best, aim, out=before[: graph.size, 0])
    best -= TIE
    # The first that is good enough has the highest rank. `argmax` is slow along this axis.
    ranks = np.arange(len(moves), 0, -1, dtype=np.int8)[:, None, None]
    return before, len(moves) - ((worth >= best).view(np.int8) * ranks).max(axis=0)


class BestTurn(NamedTuple):
    """The worth before each Phase and after the last, and the policy of each Phase."""

    worth: list[Floats]
    policies: list[Policy]


def _best_turn(graph: Graph, order: tuple[str, ...], next_turn: Floats) -> BestTurn:
    turn = BestTurn([_at_a_turns_end(graph, next_turn)], [])
    for side in reversed(order):
        before, policy = _best(graph, side, turn.worth[0])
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
    for done in range(horizon):
        report(done / horizon)
        turn = _best_turn(graph, order, worth)
        pairs = zip(turn.policies, turns[-1] if turns else turn.policies, strict=True)
        turns.append([old if _same(new, old) else new for new, old in pairs])  # to save memory
        change, worth = np.abs(turn.worth[0] - worth).max(), turn.worth[0]
        if change <= SETTLED * max(map(abs, graph.stakes)):
            break
    return worth, turns


def later_policies(graph: Graph, order: tuple[str, ...], horizon: int) -> list[list[Policy]]:
    """Those of each Turn, from the last. Earlier Turns than these have the same as the earliest."""
    return _best_later(graph, order, horizon)[1] if graph.has_choices else [[None] * len(order)]


@lru_cache(maxsize=4)
def _best_now(
    graph: Graph, present: tuple[str, ...], order: tuple[str, ...], horizon: int
) -> BestTurn:
    return _best_turn(graph, present, _best_later(graph, order, horizon)[0])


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


# Every chance at every position, for looking up


def _prospects_before(graph: Graph, side: str, policy: Policy, after: Floats) -> Floats:
    before = after.copy()
    for number, move in enumerate(graph.chosen[side]):
        if policy is not None:
            taken = policy.take(move.states, axis=0) == number
            columns = np.flatnonzero(taken.any(axis=1))
            move = move.only(columns) if len(columns) < len(taken) else move
        expected = _expected(graph, move, after)
        expected[:, -1] += move.adds_to_mean
        if policy is not None and graph.reserve:
            expected = np.where(taken[columns, None], expected, before[move.states])
        before[move.states] = expected
    return before


def _turn_back(
    graph: Graph, order: tuple[str, ...], policies: list[Policy], next_turn: Floats
) -> list[Floats]:
    """The prospects before each Phase, and after the last."""
    prospects = [_at_a_turns_end(graph, next_turn)]
    for side, policy in reversed(list(zip(order, policies, strict=True))):
        prospects.insert(0, _prospects_before(graph, side, policy, prospects[0]))
    return prospects


@lru_cache(maxsize=8)
def _later_prospects(graph: Graph, order: tuple[str, ...], horizon: int) -> Floats:
    """As the next Turn starts."""
    endings = len(graph.outcomes)
    prospects = np.zeros((graph.size + endings, endings + 1, graph.levels))
    prospects[: graph.size, graph.outcomes.index(UNDECIDED)] = 1
    prospects[graph.size :, :endings] = np.eye(endings)[:, :, None]
    with part(0, 4):
        turns = later_policies(graph, order, horizon)
    for done in range(horizon):
        report(0.25 + 0.75 * done / horizon)
        earlier = _turn_back(graph, order, turns[min(done, len(turns) - 1)], prospects)[0]
        change, prospects = np.abs(earlier - prospects), earlier
        if (
            done + 1 >= len(turns)
            and change.max() < 10 * CONVERGED
            and change[:, :-1].max() < CONVERGED
        ):
            break
    return prospects


@lru_cache(maxsize=8)
def _present_prospects(
    graph: Graph, present: tuple[str, ...], order: tuple[str, ...], horizon: int
) -> list[Floats]:
    next_turn = _later_prospects(graph, order, horizon)
    return _turn_back(graph, present, present_policies(graph, present, order, horizon), next_turn)


def look_up(spot: Spot, first: Transitions | None = None) -> Solved:
    """The odds, perhaps after a first move. One call solves every position, and later ones read."""
    prospects = _present_prospects(spot.graph, spot.present, spot.order, spot.horizon)
    if first is None:
        row = prospects[spot.phase][spot.state, :, spot.level]
    else:
        chances = spot.after(first)
        states, levels = chances.nonzero()
        row = chances[states, levels] @ prospects[spot.phase + 1][states, :, levels]
        row[-1] += first.adds_to_mean
    return solved(spot.graph.outcomes, spot.mean, row)

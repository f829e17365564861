"""From the horizon back to now: the odds at every position at once, for looking up.

Prospects have a row for each state and outcome; a column for each outcome's chance, then the mean;
and a cell for each level of the reserve.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from vade.core.odds_models import UNDECIDED
from vade.solver.chain import Solved
from vade.solver.cycles.best import Policy, later_policies, present_policies
from vade.solver.cycles.graph import Floats, Graph, Spot, Transitions
from vade.solver.progress import part, report

CONVERGED = 1e-13  # a Turn's change never grows, so the rest of the horizon adds under 1e-11


def solved(outcomes: Sequence[str], mean: str, row: Floats) -> Solved:
    *chances, counted = row.tolist()
    return Solved(dict(zip(outcomes, chances, strict=True)), {mean: counted})


def _prospects_before(graph: Graph, side: str, policy: Policy, after: Floats) -> Floats:
    before = after.copy()
    for number, move in enumerate(graph.chosen[side]):
        if policy is not None:
            taken = policy.take(move.states, axis=0) == number
            columns = np.flatnonzero(taken.any(axis=1))
            move = move.only(columns) if len(columns) < len(taken) else move
        expected = np.empty((len(move.states), *after.shape[1:]))
        graph.average_after(move, after, out=expected)
        expected[:, -1] += move.adds_to_mean
        if policy is not None and graph.reserve:
            expected = np.where(taken[columns, None], expected, before[move.states])
        before[move.states] = expected
    return before


def _turn_back(
    graph: Graph, order: tuple[str, ...], policies: list[Policy], next_turn: Floats
) -> list[Floats]:
    """The prospects before each Phase, and after the last."""
    prospects = [graph.at_a_turns_end(next_turn)]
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

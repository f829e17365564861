"""Solving a game of Turns: backwards for best play and look-ups, forwards for one position."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from vade.core.odds_models import UNDECIDED, Cycle, Floats, Option, Spot
from vade.solver.chain import Solved
from vade.solver.progress import report

SETTLED = 1e-13  # a Turn's change never grows, so the rest of the horizon adds under 1e-11
TIE = 1e-12
LEFT_OVER = 1e-11  # the most that going forwards may leave running, and call UNDECIDED

# Which of its options a side takes in each state. None when it never has a choice.
Policy = NDArray[np.int8] | None


@lru_cache(maxsize=32)
def _chooses(cycle: Cycle, side: str) -> bool:
    return sum(len(option.states) for option in cycle.options[side]) > cycle.size


def has_choices(cycle: Cycle) -> bool:
    return any(_chooses(cycle, side) for side in cycle.options)


def _solved(cycle: Cycle, row: Floats) -> Solved:
    *chances, mean = row.tolist()
    return Solved(dict(zip(cycle.outcomes, chances, strict=True)), {cycle.mean: mean})


# Backwards. A table has a row for each state and outcome: each outcome's chance, then the mean.


def _expected(option: Option, after: Floats) -> Floats:
    reached = after.take(option.following, axis=0)
    rows: Floats = (option.chances @ reached.reshape(len(option.chances), -1)).reshape(
        -1, after.shape[1]
    )
    rows[:, -1] += option.count
    return rows


def _phase_back(cycle: Cycle, side: str, after: Floats) -> tuple[Floats, Policy]:
    before, options = after.copy(), cycle.options[side]
    if not _chooses(cycle, side):
        for option in options:
            before[option.states] = _expected(option, after)
        return before, None
    aim = cycle.aims[side] * np.array([*cycle.stakes, 0.0])
    rows = np.empty((len(options), cycle.size, after.shape[1]))
    worth = np.full((len(options), cycle.size), -np.inf)
    for number, option in enumerate(options):
        rows[number, option.states] = expected = _expected(option, after)
        worth[number, option.states] = expected @ aim
    policy = (worth >= worth.max(axis=0) - TIE).argmax(axis=0)
    before[: cycle.size] = rows[policy, np.arange(cycle.size)]
    return before, policy.astype(np.int8)


class _Turn(NamedTuple):
    """The table before each Phase and after the last, and the policy of each Phase."""

    tables: list[Floats]
    policies: list[Policy]


def _turn_back(cycle: Cycle, order: tuple[str, ...], after: Floats) -> _Turn:
    turn = _Turn([after], [])
    for side in reversed(order):
        before, policy = _phase_back(cycle, side, turn.tables[0])
        turn.tables.insert(0, before)
        turn.policies.insert(0, policy)
    return turn


@lru_cache(maxsize=8)
def _later_turns(cycle: Cycle, order: tuple[str, ...]) -> tuple[Floats, list[list[Policy]]]:
    """The table at the end of the present Turn, and the policies of each Turn from the last."""
    endings = len(cycle.outcomes)
    table = np.zeros((cycle.size + endings, endings + 1))
    table[: cycle.size, cycle.outcomes.index(UNDECIDED)] = 1
    table[cycle.size :, :endings] = np.eye(endings)
    policies = []
    for done in range(cycle.horizon):
        report(done / cycle.horizon)
        turn = _turn_back(cycle, order, table)
        policies.append(turn.policies)
        change, table = np.abs(turn.tables[0] - table).max(axis=0), turn.tables[0]
        if change[:-1].max() < SETTLED and change[-1] < 10 * SETTLED:
            break
    return table, policies


@lru_cache(maxsize=8)
def _present_turn(cycle: Cycle, present: tuple[str, ...], order: tuple[str, ...]) -> _Turn:
    return _turn_back(cycle, present, _later_turns(cycle, order)[0])


def look_up(spot: Spot) -> Solved:
    """The first call solves every position, and later ones only read."""
    turn = _present_turn(spot.cycle, spot.present, spot.order)
    return _solved(spot.cycle, turn.tables[spot.phase][spot.state])


def weigh(spot: Spot) -> list[tuple[str, Solved, bool]]:
    """Each move that is open here, what it leads to, and whether it is the one to choose."""
    cycle, turn = spot.cycle, _present_turn(spot.cycle, spot.present, spot.order)
    side, rows = spot.present[spot.phase], {}
    for option in (*cycle.options[side], *cycle.departures[side]):
        for column in np.flatnonzero(option.states == spot.state):
            row = option.chances @ turn.tables[spot.phase + 1][option.following[:, column]]
            row[-1] += option.count
            rows[option.move] = row
    worth = {move: cycle.aims[side] * row[:-1] @ cycle.stakes for move, row in rows.items()}
    best = next(move for move in rows if worth[move] >= max(worth.values()) - TIE)
    return [(move, _solved(cycle, row), move == best) for move, row in rows.items()]


def best_moves(spot: Spot, side: str) -> tuple[list[str], list[float]]:
    """For every state, the side's best move at its next Phase in this Turn, and the worth there."""
    cycle, turn = spot.cycle, _present_turn(spot.cycle, spot.present, spot.order)
    rest = spot.present[spot.phase :]
    phase = spot.phase + rest.index(side) if side in rest else spot.present.index(side)
    policy, moves = turn.policies[phase], [""] * cycle.size
    for number, option in enumerate(cycle.options[side]):
        for state in option.states.tolist():
            if policy is None or policy[state] == number:
                moves[state] = option.move
    return moves, (turn.tables[phase][:, :-1] @ np.array(cycle.stakes)).tolist()


# Forwards. A vector has the chance of each state and outcome, then the mean so far.


def _mover(cycle: Cycle, side: str, policy: Policy = None) -> Callable[[Floats], Floats]:
    """One Phase, as a function of the vector.

    It is a sparse product. SciPy's is quicker, but takes longer to import than a hundred solves.
    """
    every = np.arange(cycle.size + len(cycle.outcomes) + 1)
    sources, targets, flows = [every], [every], [1.0 * (every >= cycle.size)]
    for number, option in enumerate(cycle.options[side]):
        taken = slice(None) if policy is None else policy[option.states] == number
        states = option.states[taken]
        sources += [states] * len(option.chances)
        targets.append(option.following[:, taken].ravel())
        flows.append(option.chances.repeat(len(states)))
        if option.count:
            sources.append(states)
            targets.append(np.full(len(states), every[-1]))
            flows.append(np.full(len(states), option.count))
    target = np.concatenate(targets)
    by_target = target.astype(np.min_scalar_type(len(every))).argsort(kind="stable")  # a radix sort
    source, flow = np.concatenate(sources).take(by_target), np.concatenate(flows).take(by_target)
    starts = np.searchsorted(target.take(by_target), every)

    def move(vector: Floats) -> Floats:
        moving = vector.take(source, mode="wrap")  # in range anyway, and the quickest mode
        moving *= flow
        return np.add.reduceat(moving, starts)

    return move


def _turns(spot: Spot) -> Iterator[Sequence[Callable[[Floats], Floats]]]:
    """The Phases of the rest of this Turn, and then of each later one."""
    cycle = spot.cycle
    if not has_choices(cycle):
        phase = {side: _mover(cycle, side) for side in cycle.options}
        yield [phase[side] for side in spot.present[spot.phase :]]
        yield from [[phase[side] for side in spot.order]] * cycle.horizon
        return
    now = zip(spot.present, _present_turn(cycle, spot.present, spot.order).policies, strict=True)
    yield [_mover(cycle, *each) for each in now][spot.phase :]
    later = _later_turns(cycle, spot.order)[1]
    for left in range(cycle.horizon, 0, -1):
        policies = zip(spot.order, later[min(left, len(later)) - 1], strict=True)
        yield [_mover(cycle, *each) for each in policies]


def _forward(spot: Spot) -> Iterator[tuple[Floats, float]]:
    """After each Turn: the vector, and the share that is still running."""
    cycle = spot.cycle
    vector = np.zeros(cycle.size + len(cycle.outcomes) + 1)
    vector[spot.state] = 1
    for done, phases in zip(count(), _turns(spot)):
        report(done / (cycle.horizon + 1))
        for phase in phases:
            vector = phase(vector)
        running = float(vector[: cycle.size].sum())
        yield vector, running
        # What is left could add at most this much to the mean.
        unseen = running * len(spot.order) * (cycle.horizon - done)
        if running < LEFT_OVER and unseen < 5e-10 * max(1, vector[-1]):
            return


@lru_cache(maxsize=16)
def solve(spot: Spot) -> Solved:
    cycle = spot.cycle
    if has_choices(cycle):
        return look_up(spot)
    *_, (vector, running) = _forward(spot)
    vector[cycle.size + cycle.outcomes.index(UNDECIDED)] += running
    return _solved(cycle, vector[cycle.size :])


def endings(spot: Spot) -> Iterator[tuple[dict[str, float], bool]]:
    """The chance of each outcome by the end of each Turn from this one, and if it must be over."""
    for vector, running in _forward(spot):
        yield _solved(spot.cycle, vector[spot.cycle.size :]).outcomes, not running

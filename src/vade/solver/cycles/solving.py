"""What can be asked of a Cycle or a Party, and which way each is solved."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from vade.core.errors import TooLarge
from vade.core.odds_models import Cycle, Party
from vade.solver import progress
from vade.solver.chain import Solved
from vade.solver.cycles import backward, columns, forward, party
from vade.solver.cycles.best import TIE
from vade.solver.cycles.transitions import spot_of

LARGEST_KEPT = 1_000_000  # past this bulk, every chance at every position is too much to hold


def solve(problem: Cycle | Party, keep: bool) -> Solved:
    """With `keep`, solve for every position at once if that can be done, to look up later."""
    if isinstance(problem, Party):
        return party.solve(party.spots_of(problem))
    spot = None
    if keep:
        with suppress(TooLarge):  # what the tactics alone can reach may yet be small enough
            spot = spot_of(problem, in_play=True)
    if spot and spot.bulk <= LARGEST_KEPT:
        return backward.look_up(spot)
    return forward.solve(
        spot if spot and spot.graph.has_choices else spot_of(problem, in_play=False)
    )


def solve_each(cycles: Sequence[Cycle]) -> list[Solved]:
    """Together where they are alike, and otherwise one by one."""
    with progress.part(0, 2):
        solved = columns.solve_alike(cycles)
    rest = [number for number in range(len(cycles)) if number not in solved]
    for done, number in enumerate(rest):
        with progress.part(1, 2), progress.part(done, len(rest)):
            solved[number] = solve(cycles[number], keep=False)
    return [solved[number] for number in range(len(cycles))]


class Weighed(NamedTuple):
    move: str
    then: Solved
    is_best: bool


def weigh(problem: Cycle | Party) -> list[Weighed]:
    """Each move that is open now, with what it leads to if the tactics then hold."""
    cycles = problem.contests if isinstance(problem, Party) else (problem,)
    for number, cycle in enumerate(cycles):
        if cycle and cycle.mover:
            after = _after_each(problem, number, cycle.mover)
            return _judged(after, cycle.stakes, cycle.aims[cycle.mover])
    return []


def _after_each(problem: Cycle | Party, number: int, side: str) -> dict[str, Solved]:
    spots = party.spots_of(problem, in_play=number) if isinstance(problem, Party) else None
    spot = (
        spot_of(problem, in_play=True)
        if isinstance(problem, Cycle)
        else spots and spots.spots[number]
    )
    assert spot
    moves, found = spot.open_moves(side), {}
    if not spots and spot.bulk <= LARGEST_KEPT:
        return {move.move: backward.look_up(spot, move) for move in moves}
    for done, move in enumerate(moves):
        with progress.part(done, len(moves)):
            found[move.move] = (
                party.solve_after(spots, (number, move))
                if spots
                else forward.solve_after(spot, move)
            )
    return found


def _judged(after: Mapping[str, Solved], stakes: Mapping[str, float], aim: int) -> list[Weighed]:
    worth = {
        move: aim * sum(stakes[outcome] * chance for outcome, chance in then.outcomes.items())
        for move, then in after.items()
    }
    best = next(move for move in after if worth[move] >= max(worth.values()) - TIE)
    return [Weighed(move, then, move == best) for move, then in after.items()]


def endings(problem: Cycle | Party) -> Iterator[tuple[dict[str, float], bool]]:
    """The chance of each outcome by the end of each Turn from this one, and if it must be over."""
    if isinstance(problem, Party):
        turns = party.turns(party.spots_of(problem))
    else:
        turns = forward.turns(spot_of(problem, in_play=False))
    for running, ended in turns:
        yield backward.solved(tuple(problem.stakes), problem.mean, ended).outcomes, not running

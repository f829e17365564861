"""From one position on to the horizon: its odds, and how soon it ends."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from vade.core.odds_models import UNDECIDED
from vade.solver.chain import Solved
from vade.solver.cycles import backward, best
from vade.solver.cycles.best import Policy
from vade.solver.cycles.graph import Floats, Spot, Transitions
from vade.solver.cycles.phases import Phase, phase_of, rested, shaped
from vade.solver.progress import part, report

LEFT_OVER = 1e-11  # the most that may be left running, and called UNDECIDED
MEAN_LEFT_OUT = 9e-10  # the largest share of the mean that may be missed; the odds promise 1e-9

# After a Turn: the chance that is still running, and each outcome's so far, then the mean.
SoFar = tuple[float, Floats]


def is_settled(running: float, mean: float, phases_left: int) -> bool:
    """Whether what is still running can matter to no outcome, nor to the mean."""
    return running < LEFT_OVER and running * phases_left < MEAN_LEFT_OUT * max(1, mean)


def until_settled(turns: Iterator[SoFar], phases: int, horizon: int) -> Iterator[SoFar]:
    """The Turns until the horizon, or until what is left cannot matter."""
    for done, (running, ended) in enumerate(turns):
        report(done / (horizon + 1))
        yield running, ended
        if is_settled(running, ended[-1], phases * (horizon - done)):
            return


def at_the_end(turns: Iterator[SoFar], outcomes: tuple[str, ...], mean: str) -> Solved:
    *_, (running, ended) = turns
    ended[outcomes.index(UNDECIDED)] += running
    return backward.solved(outcomes, mean, ended)


def _phases(spot: Spot, start: int) -> Iterator[list[tuple[Phase, Policy]]]:
    """The rest of this Turn from a Phase, and then each later one."""
    graph = spot.graph
    of = {side: phase_of(graph, side) for side in graph.chosen}
    every = best.later_policies(graph, spot.order, spot.horizon)
    for side, policy in zip(spot.order, every[-1], strict=True):
        of[side].expect(policy)
    now = best.present_policies(graph, spot.present, spot.order, spot.horizon)
    yield [(of[side], policy) for side, policy in zip(spot.present, now, strict=True)][start:]
    later = [
        [(of[side], policy) for side, policy in zip(spot.order, policies, strict=True)]
        for policies in every
    ]
    for left in range(spot.horizon, 0, -1):
        yield later[min(left, len(later)) - 1]


def started(spot: Spot, first: Transitions | None) -> tuple[Floats, Floats]:
    """The running chances by state and level, and the Ended row: now, or after a first move."""
    chances, size = spot.after(first), spot.graph.size
    return chances[:size], np.append(chances[size:].sum(axis=1), first.adds_to_mean if first else 0)


def _turns(spot: Spot, first: Transitions | None) -> Iterator[SoFar]:
    chances, ended = started(spot, first)
    chances = shaped(spot.graph, chances)
    for phases in _phases(spot, spot.phase + 1 if first else spot.phase):
        for phase, policy in phases:
            chances, more = phase.after(chances, policy)
            ended += more
        chances = rested(spot.graph, chances)
        yield float(chances.sum()), ended


def turns(spot: Spot, first: Transitions | None = None) -> Iterator[SoFar]:
    return until_settled(_turns(spot, first), len(spot.order), spot.horizon)


@lru_cache(maxsize=64)
def solve(spot: Spot) -> Solved:
    return solve_after(spot, None)


def solve_after(spot: Spot, first: Transitions | None) -> Solved:
    """The odds if the Phase goes on this move, and the tactics hold from then on."""
    if not spot.graph.has_choices:
        return at_the_end(turns(spot, first), spot.graph.outcomes, spot.mean)
    with part(0, 2):
        best.later_policies(spot.graph, spot.order, spot.horizon)
    with part(1, 2):
        return at_the_end(turns(spot, first), spot.graph.outcomes, spot.mean)

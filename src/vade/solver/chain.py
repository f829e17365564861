"""Solving a game without choices: enumerate each step once, then follow the chances."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from vade.core.dice.enumeration import spread
from vade.core.errors import TooLarge
from vade.core.odds_models import UNDECIDED, Chain
from vade.solver.progress import report

MOST_STATES = 100_000
MOST_LOOPING = 3_000


class Solved(NamedTuple):
    outcomes: dict[str, float]
    means: dict[str, float]


class _Node(NamedTuple):
    """A state's step. `leaves` is summed apart from `stays`, so that a tiny chance is not lost."""

    onward: dict[int, float]
    endings: dict[str, float]
    stays: float
    leaves: float
    counts: list[float]


def _explore(chain: Chain) -> list[_Node]:
    states: list[Hashable] = [chain.start]
    numbers, nodes = {chain.start: 0}, []
    for here, state in enumerate(states):  # grows as it goes
        if len(states) > MOST_STATES:
            raise TooLarge(f"This has over {MOST_STATES:,} positions. Try smaller figures.")
        report(here / len(states) / 2)
        steps = spread(chain.step, state)
        onward: defaultdict[int, int] = defaultdict(int)
        endings: defaultdict[str, int] = defaultdict(int)
        counts = [0.0] * len(chain.means)
        for step, weight in zip(steps.results, steps.weights, strict=True):
            counts = [total + weight * n for total, n in zip(counts, step.counts, strict=True)]
            if step.outcome:
                endings[step.outcome] += weight
                continue
            if step.state not in numbers:
                numbers[step.state] = len(states)
                states.append(step.state)
            onward[numbers[step.state]] += weight
        stays, whole = onward.pop(here, 0), steps.total
        nodes.append(
            _Node(
                {there: weight / whole for there, weight in onward.items()},
                {outcome: weight / whole for outcome, weight in endings.items()},
                stays / whole,
                (whole - stays) / whole,
                [count / whole for count in counts],
            )
        )
    return nodes


def _can_end(nodes: list[_Node]) -> set[int]:
    sources = defaultdict(list)
    for here, node in enumerate(nodes):
        for there in node.onward:
            sources[there].append(here)
    queue = [here for here, node in enumerate(nodes) if node.endings]
    found = set(queue)
    for there in queue:
        new = [here for here in sources[there] if here not in found]
        found.update(new)
        queue += new
    return found


def _visits(nodes: list[_Node], live: set[int]) -> dict[int, float]:
    """How many steps are expected from each state that can still end."""
    graph = {here: live.intersection(nodes[here].onward) for here in live}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError:
        return _visits_with_loops(nodes, sorted(live))
    arriving, visits = defaultdict(float, {0: 1.0}), {}
    for here in reversed(order):
        visits[here] = arriving[here] / nodes[here].leaves
        for there, chance in nodes[here].onward.items():
            arriving[there] += visits[here] * chance
    return visits


def _visits_with_loops(nodes: list[_Node], live: list[int]) -> dict[int, float]:
    import numpy as np  # the shipped chains have no loops, and start faster without it

    if len(live) > MOST_LOOPING:
        raise TooLarge(f"This can loop among over {MOST_LOOPING:,} positions. Try smaller figures.")
    row = {here: at for at, here in enumerate(live)}
    flow = np.diag([nodes[here].leaves for here in live])
    for here in live:
        for there in nodes[here].onward.keys() & row.keys():
            flow[row[there], row[here]] -= nodes[here].onward[there]
    return dict(zip(live, np.linalg.solve(flow, np.eye(1, len(live))[0]).tolist(), strict=True))


def solve(chain: Chain) -> Solved:
    """What can never end is UNDECIDED, and then there are no means."""
    nodes = _explore(chain)
    if 0 not in (live := _can_end(nodes)):
        return Solved({UNDECIDED: 1.0}, {})
    outcomes: defaultdict[str, float] = defaultdict(float)
    means = dict.fromkeys(chain.means, 0.0)
    for here, visits in _visits(nodes, live).items():
        node = nodes[here]
        for outcome, chance in node.endings.items():
            outcomes[outcome] += visits * chance
        for there in node.onward.keys() - live:
            outcomes[UNDECIDED] += visits * node.onward[there]
        for name, count in zip(chain.means, node.counts, strict=True):
            means[name] += visits * count
    return Solved(dict(outcomes), {} if UNDECIDED in outcomes else means)


def endings(chain: Chain) -> Iterator[tuple[dict[str, float], bool]]:
    """The chance of each outcome by the end of each step, and whether it must be over."""
    nodes, running = _explore(chain), {0: 1.0}
    ended: defaultdict[str, float] = defaultdict(float)
    while running:
        before, running = running, defaultdict(float)
        for here, share in before.items():
            node = nodes[here]
            if node.stays:
                running[here] += share * node.stays
            for there, chance in node.onward.items():
                running[there] += share * chance
            for outcome, chance in node.endings.items():
                ended[outcome] += share * chance
        yield dict(ended), not running

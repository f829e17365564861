"""Following a Process to each period's end: down every way that it can go, or down some."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, TypeVar

from vade.core.dice.enumeration import spread
from vade.core.dice.rolls import Dice
from vade.core.errors import TooLarge
from vade.core.odds_models import Process
from vade.core.table import Table, Unlogged
from vade.solver import progress

T = TypeVar("T")

MOST_REMEMBERED = 200_000  # settled rules


class Reading(NamedTuple):
    """A life's level, and which of its risks have come true."""

    level: float
    risks: tuple[bool, ...]


# For each period, the chance of each reading at its end.
Ends = list[dict[Reading, float]]


def _read(process: Process, state: Hashable) -> Reading:
    return Reading(process.level(state), tuple([risk(state) for risk in process.risks.values()]))


class _OverBudget(Exception):
    pass


def exactly(process: Process, budget: int) -> Ends | None:
    """None if that takes more runs of a step than the budget."""
    spent = 0

    def step(state: Hashable, table: Table) -> Hashable:
        nonlocal spent
        if (spent := spent + 1) > budget:
            raise _OverBudget
        return process.step(state, table)

    ends: Ends = []
    states: dict[Hashable, float] = {process.start: 1.0}
    try:
        for period in range(1, process.periods + 1):
            before, states = spent, _to_end_of(period, process, step, states)
            if spent + (spent - before) * (process.periods - period) > budget:
                return None  # it would not fit even if it grew no more
            ends.append(defaultdict(float))
            for state, share in states.items():
                ends[-1][_read(process, state)] += share
    except (_OverBudget, TooLarge):
        progress.report(0)  # a time limit that has run out says so again
        return None
    return ends


def _to_end_of(
    period: int, process: Process, step: Callable[..., Hashable], running: dict[Hashable, float]
) -> dict[Hashable, float]:
    ended: dict[Hashable, float] = defaultdict(float)
    while running:
        progress.report(1)
        states, running = running, defaultdict(float)
        for state, share in states.items():
            for after, chance in spread(step, state).chances():
                (ended if process.period(after) >= period else running)[after] += share * chance
    return ended


class Sampler(Unlogged):
    """Random dice, for which a settled rule is worked out once and is then a single draw."""

    def __init__(self) -> None:
        self.random = Random()
        super().__init__(Dice(random=self.random))
        self.ways = 1  # how many ways the draws since this was reset could have fallen
        self._spreads: dict[Hashable, tuple[tuple[Any, ...], list[float]]] = {}

    def settle(self, rule: Callable[..., T], *args: Hashable) -> T:
        results: tuple[T, ...]
        results, cuts = self._spreads.get((rule, args)) or self._work_out(rule, args)
        if not cuts:
            return results[0]
        self.ways *= len(results)
        return results[bisect_right(cuts, self.random.random())]

    def _work_out(
        self, rule: Callable[..., T], args: tuple[Hashable, ...]
    ) -> tuple[tuple[T, ...], list[float]]:
        if len(self._spreads) > MOST_REMEMBERED:
            self._spreads.clear()
        found = spread(rule, *args)
        cuts = [weight / found.total for weight in accumulate(found.weights[:-1])]
        self._spreads[rule, args] = found.results, cuts
        return found.results, cuts


class Simulation:
    """Runs of a process. Each run has its own seed, so like processes meet like dice.

    The runs also show how much work an exact answer would be, at least: it has to take every way
    out of each state that they pass through. That is counted until it is over the budget.
    """

    def __init__(self, process: Process, sampler: Sampler, budget: int) -> None:
        self._process, self._sampler, self._budget = process, sampler, budget
        self._seen: set[Hashable] = set()

    @property
    def may_be_exact(self) -> bool:
        return self._budget >= 0

    def runs(self, count: int, seed: int) -> Iterator[list[Reading]]:
        """Each run's reading at the end of every period."""
        seeds = Random(seed)
        for run in range(count):
            progress.report(run / count)
            self._sampler.random.seed(seeds.getrandbits(64))
            yield self._run(self._counted_step if self.may_be_exact else self._process.step)

    def _run(self, step: Callable[[Any, Table], Hashable]) -> list[Reading]:
        process, sampler, readings = self._process, self._sampler, []
        state, period_of = process.start, process.period
        for period in range(1, process.periods + 1):
            while period_of(state) < period:
                state = step(state, sampler)
            readings.append(_read(process, state))
        return readings

    def _counted_step(self, state: Hashable, table: Table) -> Hashable:
        self._sampler.ways = 1
        after = self._process.step(state, table)
        if state not in self._seen:
            self._seen.add(state)
            self._budget -= self._sampler.ways
        return after

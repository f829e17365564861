"""Dice that show every face: run a rule once for each way that they can fall."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from math import lcm
from random import Random
from typing import Any, Generic, TypeVar, cast

from vade.core.dice.rolls import Dice, Die, ways
from vade.core.errors import TooLarge
from vade.core.phrases import Mention
from vade.core.table import Unlogged

T = TypeVar("T")
R = TypeVar("R")

MOST_DRAWS = 50
MOST_RUNS = 2_000_000
_UNUSED = Dice(random=Random())


@dataclass(frozen=True)
class Spread(Generic[T]):
    """Every result of a rule, each with its whole-number weight out of `total`."""

    results: tuple[T, ...]
    weights: tuple[int, ...]
    total: int

    def chances(self) -> Iterator[tuple[T, float]]:
        return zip(self.results, (weight / self.total for weight in self.weights), strict=True)


@cache
def _faces(die: Die) -> Spread[int]:
    return Spread(tuple(ways(die)), tuple(ways(die).values()), die.sides**die.number)


@lru_cache(maxsize=256)
def _against(second: Spread[R], judge: Callable[[R, R], T]) -> Callable[[R], dict[T, int]]:
    """For any first result, the weight of each verdict. A sweep's cells share most of these."""
    theirs = list(zip(second.results, second.weights, strict=True))

    @cache
    def verdicts(result: R) -> dict[T, int]:
        weights: defaultdict[T, int] = defaultdict(int)
        for other, weight in theirs:
            weights[judge(result, other)] += weight
        return weights

    return verdicts


def _judged(first: Spread[R], second: Spread[R], judge: Callable[[R, R], T]) -> Spread[T]:
    weights: defaultdict[T, int] = defaultdict(int)
    verdicts = _against(second, judge)
    for result, weight in zip(first.results, first.weights, strict=True):
        for verdict, its_weight in verdicts(result).items():
            weights[verdict] += weight * its_weight
    return Spread(tuple(weights), tuple(weights.values()), first.total * second.total)


class _EveryRoll(Unlogged):
    """Dice that count through every way of falling, as an odometer does.

    Each run of the rule repeats the draws of the last, up to the one that has turned.
    """

    def __init__(self) -> None:
        super().__init__(_UNUSED)
        self.depth = 0
        self.drawn: list[Any] = []
        # For each draw: what is left of it, the weight before it, and the total after it.
        self.wheels: list[tuple[Iterator[tuple[Any, int]], int, int]] = []
        self.weight = self.total = 1

    def roll(self, die: Die, by: Mention, why: str, rule: str) -> int:
        self.depth = depth = self.depth + 1
        face: int = self.drawn[depth - 1] if depth <= len(self.drawn) else self._draw(_faces(die))
        return face

    def settle(self, rule: Callable[..., T], *args: Hashable) -> T:
        self.depth = depth = self.depth + 1
        result: T = (
            self.drawn[depth - 1]
            if depth <= len(self.drawn)
            else self._draw(cached_spread(rule, *args))
        )
        return result

    def pair(
        self, rule: Callable[..., R], first: Hashable, second: Hashable, judge: Callable[[R, R], T]
    ) -> T:
        self.depth = depth = self.depth + 1
        if depth <= len(self.drawn):
            return cast(T, self.drawn[depth - 1])
        return self._draw(_judged(cached_spread(rule, first), cached_spread(rule, second), judge))

    def _draw(self, source: Spread[T]) -> T:
        if self.depth > MOST_DRAWS:
            raise TooLarge(f"A move that rolls over {MOST_DRAWS} times cannot be given odds.")
        wheel = zip(source.results, source.weights, strict=True)
        result, weight = next(wheel)
        self.total *= source.total
        self.wheels.append((wheel, self.weight, self.total))
        self.drawn.append(result)
        self.weight *= weight
        return result

    def turn(self) -> bool:
        """Set up the next run, if there is one."""
        self.depth = 0
        while self.wheels:
            wheel, before, self.total = self.wheels[-1]
            for self.drawn[-1], weight in wheel:
                self.weight = before * weight
                return True
            del self.wheels[-1], self.drawn[-1]
        return False


def spread(rule: Callable[..., T], *args: Any) -> Spread[T]:
    """Every result of `rule(*args, table)`. Equal results are merged, so they must be hashable."""
    table = _EveryRoll()
    found: defaultdict[int, defaultdict[T, int]] = defaultdict(lambda: defaultdict(int))
    args = (*args, table)
    for _ in range(MOST_RUNS):
        result = rule(*args)
        found[table.total][result] += table.weight
        if not table.turn():
            break
    else:
        raise TooLarge(f"A move whose dice can fall over {MOST_RUNS:,} ways cannot be given odds.")
    total = lcm(*found)
    weights: defaultdict[T, int] = defaultdict(int)
    for out_of, results in found.items():
        for result, weight in results.items():
            weights[result] += weight * (total // out_of)
    return Spread(tuple(weights), tuple(weights.values()), total)


@lru_cache(maxsize=4096)
def cached_spread(rule: Callable[..., Any], *args: Hashable) -> Spread[Any]:
    """Like `spread`, for a rule that depends only on its arguments, and worked out once."""
    return spread(rule, *args)

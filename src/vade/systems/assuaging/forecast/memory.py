"""What the rules do to a character, worked out once and remembered.

A forecast's lives differ as wholes, but each character passes through the same few states again
and again. So every distinct state is one `Known`, which is cheap to compare, and play's own
functions are run only the first time that something befalls it.
"""

from bisect import bisect_right, insort
from collections.abc import Callable, Hashable
from datetime import datetime, timedelta
from functools import partial
from typing import Any, Generic, TypeVar

from vade.core.dice.rolls import Dice
from vade.core.table import Table, Unlogged
from vade.core.time.dues import Timed, run
from vade.systems.assuaging.fields import Assuaging, Selenim, Victim
from vade.systems.assuaging.rules import feeding, transfers
from vade.systems.assuaging.rules.chance import FeedingDice, dice_for, roll_feeding
from vade.systems.assuaging.rules.downtime import dues, routine
from vade.systems.assuaging.rules.percentile import Grade

C = TypeVar("C", Selenim, Victim)

INSTANT = timedelta(microseconds=1)
_NO_DICE = Unlogged(Dice())  # for the part of a rule that comes after its rolls


class Known(Generic[C]):
    """One state of a character. It is equal only to itself."""

    __slots__ = ("dice", "dues", "is_open", "quiet_from", "who")

    def __init__(self, who: C, is_open: bool) -> None:
        self.who: C = who
        self.is_open = is_open  # to her, unless she has tried them today
        self.dice: FeedingDice | None = None
        self.dues: list[datetime] = []  # those found so far, in order
        self.quiet_from: dict[datetime, datetime] = {}  # for each, from when it is the next


class Memory:
    """The states that one scene's characters reach up to `end`, and the ways between them."""

    def __init__(self, scene: Assuaging, end: datetime) -> None:
        self._scene, self._place, self._end = scene, scene.calendar.place, end
        self._dues = partial(dues.dues, scene)
        self._known: dict[Selenim | Victim, Known[Any]] = {}
        self._results: dict[Hashable, tuple[Known[Any], ...]] = {}
        now = scene.calendar.now
        self._can_fade = dues.next_anniversary(now, self._place, now) <= end

    def known(self, who: C) -> Known[C]:
        if (known := self._known.get(who)) is None:
            is_open = isinstance(who, Victim) and routine.is_open(self._scene, who)
            known = self._known[who] = Known(who, is_open)
        return known

    def next_due(self, known: Known[Any], after: datetime) -> datetime:
        """When time next does something to them, or else a moment past the end."""
        at = bisect_right(known.dues, after)
        if at < len(known.dues) and known.quiet_from[known.dues[at]] <= after:
            return known.dues[at]
        moments = [due.when for due in self._dues(known.who, self._place, after)]
        when = min([*moments, self._end + INSTANT])
        if when not in known.quiet_from:
            insort(known.dues, when)
        known.quiet_from[when] = after
        return when

    def at_due(self, known: Known[C], now: datetime, table: Table) -> tuple[Known[C], datetime]:
        """A character after all that falls due for them at this instant, and their next due."""
        if self.next_due(known, now - INSTANT) == now:
            calendar = self._scene.calendar.but(now=now - INSTANT)
            after: Any = run([Timed(known.who, self._dues)], calendar, now, table)[0][0]
            known = self.known(after)
        return known, self.next_due(known, now)

    def paid(self, her: Known[Selenim], points: int, now: datetime) -> Known[Selenim]:
        return self._remembered(self._spend, now, her, points)[0]

    def fed(
        self, her: Known[Selenim], victim: Known[Victim], now: datetime, table: Table
    ) -> tuple[Known[Any], ...]:
        """She and the victim after a feeding. Only her sheet bears on the dice, and it is fixed."""
        if victim.dice is None:
            victim.dice = dice_for(self._scene, [victim.who], self._scene.feeding.bonus)
        rolled = table.settle(roll_feeding, victim.dice)
        return self._remembered(self._feed, now, her, victim, rolled)

    def _remembered(
        self, rule: Callable[..., tuple[Any, ...]], now: datetime, *args: Hashable
    ) -> tuple[Known[Any], ...]:
        """A result that has no trace of the moment in it is the same at every moment."""
        found = self._results.get(args) or self._results.get((now, args))
        if found is None:
            after = rule(now, *args)
            is_dated = any(now in vars(who).values() for who in after)
            found = self._results[(now, args) if is_dated else args] = tuple(map(self.known, after))
        return found

    def _scene_at(self, now: datetime, her: Known[Selenim]) -> Assuaging:
        return self._scene.but(selenim=her.who, calendar=self._scene.calendar.but(now=now))

    def _spend(self, now: datetime, her: Known[Selenim], points: int) -> tuple[Selenim]:
        return (transfers.spend(self._scene_at(now, her), points, _NO_DICE).selenim,)

    def _feed(
        self, now: datetime, her: Known[Selenim], victim: Known[Victim], rolled: tuple[Grade, int]
    ) -> tuple[Selenim, Victim]:
        fed = feeding.result_of(self._scene_at(now, her), [victim.who], rolled, False, _NO_DICE)
        (after,) = fed.victims
        if after.contaminated_since == now and not self._can_fade:
            after = after.but(contaminated_since=self._end)  # so that its date splits no states
        return fed.selenim, after

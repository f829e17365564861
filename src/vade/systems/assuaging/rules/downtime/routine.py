"""Her standing orders: how she feeds on the nights that nobody plays (A26)."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from typing import NamedTuple, TypeVar

from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.core.text import counted
from vade.core.time.dates import WEEKDAYS
from vade.core.time.place import Place
from vade.core.views.log import total
from vade.systems.assuaging.fields import SELENIM, Assuaging, Routine, Selenim, Victim
from vade.systems.assuaging.moves import KeepRoutine
from vade.systems.assuaging.rules import obstacles
from vade.systems.assuaging.rules.chance import chance

T = TypeVar("T")
SATURDAY = WEEKDAYS.index("saturday")


class Night(NamedTuple):
    """One of the moments at which she follows her routine."""

    day: date
    when: datetime

    @property
    def is_payday(self) -> bool:
        return self.day.weekday() == SATURDAY


def keep(scene: Assuaging, move: KeepRoutine, table: Table) -> Assuaging:
    """Give her a routine, change it or end it."""
    her, given = scene.selenim, move.model_dump(exclude={"stop"}, exclude_none=True)
    if move.feed_below == her.core:  # so that it goes on following her Core
        given["feed_below"] = None
    her = her.but(routine=None if move.stop else (her.routine or Routine()).but(**given))
    table.tell("A26", Phrase("{}'s routine: {}.", her, in_words(her)), about=(SELENIM,))
    return scene.but(selenim=her)


def in_words(her: Selenim) -> str:
    if not (orders := her.routine):
        return "none, so she feeds only in play"
    victims, level = counted(orders.tries, "victim"), feeds_below(her, orders)
    feeds = f"each night at {orders.at} she tries {victims}, while her Pool is under {level}"
    return f"{feeds}, and each Saturday she spends {orders.spend}" if orders.spend else feeds


def next_night(routine: Routine, place: Place, after: datetime) -> Night:
    """Her nights fall at the same local time each day (A26)."""
    return Night(*place.next_daily(after, routine.clock))


def payment(her: Selenim, routine: Routine) -> int:
    """Each week she pays her routine's spend, or all that she has (A26)."""
    return min(routine.spend, her.held)


def feeds_below(her: Selenim, routine: Routine) -> int:
    """She feeds while her Pool is under this, which is her Core unless it is given (A26)."""
    return her.core if routine.feed_below is None else routine.feed_below


def wants_to_feed(her: Selenim, routine: Routine) -> bool:
    return her.held < feeds_below(her, routine) and not her.hibernating


def by_preference(scene: Assuaging, victims: Sequence[Victim]) -> list[int]:
    """Where the living mortals are listed: her best chance first, and the first of equals (A26).

    Only those at full strength are open to her, so the order holds however time passes.
    """

    def her_chance(at: int) -> int:
        return total(chance(scene, [victims[at].but(solar_ka=victims[at].full)]))

    mortals = [at for at, victim in enumerate(victims) if victim.is_living_mortal]
    return sorted(mortals, key=her_chance, reverse=True)


def is_open(scene: Assuaging, victim: Victim) -> bool:
    """Whether she may make an ordinary feeding on this victim (A2, A3)."""
    # `to_feeding` would refuse the recovering too, but only after counting their Sundays.
    return not victim.recovering and obstacles.to_feeding(scene, victim) is None


def try_once(
    her: Selenim,
    routine: Routine,
    preferred: Iterable[int],
    is_open_at: Callable[[int], bool],
    feed_on: Callable[[int], T],
) -> T | None:
    """If her Pool is low, she feeds on the first whom she prefers that is open to her (A26).

    An advance and a forecast both come through here. Each knows a victim by their place in a list.
    """
    if not wants_to_feed(her, routine):
        return None
    for at in preferred:
        if is_open_at(at):
            return feed_on(at)
    return None

"""Drains of EGO, and how they fade (X17, X18)."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from vade.core.phrases import Phrase
from vade.core.table import Table
from vade.core.text import counted
from vade.core.time.calendar import Calendar
from vade.core.time.dates import Span
from vade.core.time.dues import Due
from vade.core.time.place import Place
from vade.systems.exorcism.fields import Combatant, Drain

POINTS_BACK = 5
# By levels of Exorcism Fade, from none to 7.
INTERVALS = (
    Span(months=12),
    Span(months=3),
    Span(months=1),
    Span(days=7),
    Span(days=1),
    Span(minutes=6 * 60),
    Span(minutes=60),
    Span(minutes=20),
)


class Fading(NamedTuple):
    points_left: int
    next_back: datetime


def _fading(drain: Drain, fade: int, place: Place, now: datetime) -> Fading | None:
    """5 points come back after each interval from the Drain's own date (X18). None if all have."""
    left, intervals = drain.points, 1
    while left > 0:
        due = place.after(drain.date or now, INTERVALS[fade].times(intervals))
        if due > now:
            return Fading(left, due)
        left, intervals = left - POINTS_BACK, intervals + 1
    return None


def _still_fading(who: Combatant, place: Place, now: datetime) -> list[Fading]:
    return [fading for drain in who.drains if (fading := _fading(drain, who.fade, place, now))]


def outstanding(who: Combatant, place: Place, now: datetime) -> int:
    """The points of all their Drains that have yet to come back."""
    return sum(fading.points_left for fading in _still_fading(who, place, now))


def cost_of_ego(who: Combatant) -> int:
    """Character Points for 1 EGO."""
    return 2 if who.edition == "5e" else 1


def _lowered(who: Combatant, points: int) -> int:
    """A Drain is in Character Points, and EGO below 0 works as 0 (X17)."""
    return max(0, who.ego - points // cost_of_ego(who))


def ego(who: Combatant, calendar: Calendar) -> int:
    """EGO as it is now."""
    if not who.drains:
        return who.ego
    return _lowered(who, outstanding(who, calendar.place, calendar.now))


def dues(ruleset: object, who: Combatant, place: Place, after: datetime) -> Sequence[Due]:
    """The next time that any points come back."""
    if not (times := [fading.next_back for fading in _still_fading(who, place, after)]):
        return ()
    return [Due(min(times), 0, "X18", "A Drain fades", partial(_fade, place))]


def _fade(place: Place, who: Combatant, due: Due, table: Table) -> Combatant:
    left = outstanding(who, place, due.when)
    remains = f"{counted(left, 'point')} still out" if left else "nothing is left of it"
    news = Phrase("{}'s Drain fades: {}, and EGO is {}.", who, remains, _lowered(who, left))
    table.tell("X18", news, about=(who.part,), kind="effect" if left else "notice")
    drains = tuple(drain for drain in who.drains if _fading(drain, who.fade, place, due.when))
    return who.but(drains=drains)

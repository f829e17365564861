"""Drains of EGO, and how they fade (X17, X18)."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from vade.core.table import Table
from vade.core.text import counted
from vade.core.time.calendar import Calendar
from vade.core.time.clock import Due
from vade.core.time.dates import read_span
from vade.core.time.place import Place
from vade.systems.exorcism.fields import FADES, Contender, Drain

POINTS_BACK = 5
_INTERVALS = [read_span(words, "fade") for words in FADES]


def _fading(drain: Drain, fade: int, place: Place, now: datetime) -> tuple[int, datetime]:
    """The points outstanding, and when the next come back."""
    left, intervals = drain.points, 1
    while (due := place.after(drain.date or now, _INTERVALS[fade].times(intervals))) <= now:
        left, intervals = left - POINTS_BACK, intervals + 1
        if left <= 0:
            return 0, due
    return left, due


def outstanding(who: Contender, place: Place, now: datetime) -> int:
    return sum(_fading(drain, who.fade, place, now)[0] for drain in who.drains)


def _lowered(who: Contender, points: int) -> int:
    return max(0, who.ego - points // (2 if who.edition == "5e" else 1))


def ego(who: Contender, calendar: Calendar) -> int:
    """EGO as it is now."""
    return _lowered(who, outstanding(who, calendar.place, calendar.now)) if who.drains else who.ego


def dues(who: Contender, place: Place, after: datetime) -> Sequence[Due]:
    fading = [_fading(drain, who.fade, place, after) for drain in who.drains]
    if not (times := [when for left, when in fading if left]):
        return ()
    return [Due(min(times), 0, "X18", "A Drain fades", partial(_fade, place))]


def _fade(place: Place, who: Contender, due: Due, table: Table) -> Contender:
    left = outstanding(who, place, due.when)
    news = f"{counted(left, 'point')} still out" if left else "nothing is left of it"
    text = f"{who.called}'s Drain fades: {news}, and EGO is {_lowered(who, left)}."
    table.tell("X18", text, about=(who.side,), kind="effect" if left else "notice")
    return who.but(drains=tuple(d for d in who.drains if _fading(d, who.fade, place, due.when)[0]))

"""Foreseeing that an advance will starve a Selenim who has no routine (A21, A23, A26)."""

from datetime import datetime

from vade.core.dice.rolls import Dice, Die
from vade.core.phrases import Mention, Phrase, typed_or
from vade.core.table import Unlogged
from vade.core.time.calendar import Calendar
from vade.systems.assuaging.fields import Ruleset, Selenim, Victim
from vade.systems.assuaging.rules import khaiba
from vade.systems.assuaging.rules.downtime import dues


class _Loaded(Unlogged):
    """Dice that always show their highest face, or always their lowest."""

    def __init__(self, high: bool) -> None:
        super().__init__(Dice())
        self._high = high

    def roll(self, die: Die, by: Mention, why: str, rule: str) -> int:
        return die.number * die.sides if self._high else die.number


def warning(
    who: Selenim | Victim, ruleset: Ruleset, calendar: Calendar, until: datetime
) -> Phrase | None:
    """What to tell the GM first, if an hour of hunger can come by `until`."""
    if not isinstance(who, Selenim) or who.routine is not None:
        return None
    if not (soonest := _first_hunger(who, ruleset, calendar, until, _Loaded(high=True))):
        return None
    latest = _first_hunger(who, ruleset, calendar, until, _Loaded(high=False))
    say = calendar.place.say
    if latest is None:
        when = f"may starve, from {say(soonest)} at the soonest"
    elif latest == soonest:
        when = f"will starve from {say(soonest)}"
    else:
        when = f"will starve, starting between {say(soonest)} and {say(latest)}"
    cure = typed_or("Give her a routine first: set selenim.routine.tries=1", "Give her one first.")
    template = "{} has no routine (A26), and {}. Khaiba would stop the clock. {}"
    return Phrase(template, who, when, cure).as_sentence()


def _first_hunger(
    her: Selenim, ruleset: Ruleset, calendar: Calendar, until: datetime, table: _Loaded
) -> datetime | None:
    """Her first hour of hunger, if entropy's dice all fall one way."""
    now = calendar.now
    while coming := dues.dues(ruleset, her, calendar.place, now):
        (due,) = coming
        if due.when > until:
            return None
        if khaiba.starving_since(her):
            return due.when
        after, now = due.happen(her, due, table), due.when
        assert isinstance(after, Selenim)
        her = after
    return None

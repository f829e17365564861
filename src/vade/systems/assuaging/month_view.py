"""The weeks ahead, with their Sundays and moons. A tap on a night advances to it."""

from datetime import date, datetime, timedelta

from vade.core.moves import Advance
from vade.core.time.calendar import Calendar
from vade.core.time.place import Place
from vade.core.views.actions import Action
from vade.core.views.pieces import Day, Month, OnPage
from vade.core.views.shapes import Stop, Timeline
from vade.systems.assuaging.fields import Routine
from vade.systems.assuaging.rules.downtime import dues

WEEKS = 5


def month(calendar: Calendar, routine: Routine | None) -> OnPage:
    """Her night is at the hour of her routine, or of the usual one."""
    place, now, hour = calendar.place, calendar.now, (routine or Routine()).clock
    today = place.local(now).date()
    dates = [today + timedelta(days=at - today.weekday()) for at in range(7 * WEEKS)]
    new, full = _moons(calendar, dates[-1])

    def day(when: date) -> Day:
        name, night = f"{when:%A} {when.day} {when:%B}", place.instant(datetime.combine(when, hour))
        return Day(
            when.day,
            name,
            "today" if when == today else "to come" if when > today else "past",
            "new" if when in new else "full" if when in full else "",
            [_advance(name, place, night)] if night > now else (),
        )

    sunrise, tonight = place.next_sunrise(now), place.next_time(now, hour)
    nights = [_advance("Next night", place, place.next_time(sunrise, hour))]
    if tonight < sunrise:
        nights.insert(0, _advance("Tonight", place, tonight))
    stops = _coming(calendar)
    drawn = Month(_title(today, dates[-1]), list(map(day, dates)), stops, nights)
    return OnPage(drawn, [Timeline("Coming", stops)])


def _advance(label: str, place: Place, to: datetime) -> Action:
    return Action(label, Advance, {"to": place.local(to).isoformat(" ", "minutes")})


def _title(first: date, last: date) -> str:
    if first.month == last.month:
        return f"{first:%B} {first.year}"
    return f"{first:%B} to {last:%B} {last.year}"


def _moons(calendar: Calendar, last: date) -> tuple[set[date], set[date]]:
    """The evenings whose midnights are those of a new moon, and of a full one (A21)."""
    place, found = calendar.place, (set[date](), set[date]())
    for dates, moon in zip(found, ("new", "full"), strict=True):
        night = calendar.now
        while place.local(night).date() <= last:
            night = place.next_moon_night(night, "new" if moon == "new" else "full")
            dates.add((place.local(night) - timedelta(hours=12)).date())
    return found


def _coming(calendar: Calendar) -> list[Stop]:
    place, now = calendar.place, calendar.now
    coming = [
        (place.next_sunrise(now), "Sunrise"),
        (dues.next_sunday(place, now), "Sunday"),
        (place.next_moon_night(now, "full"), "Full moon"),
        (place.next_moon_night(now, "new"), "New moon"),
    ]
    return [
        Stop(what, place.say(when), actions=[_advance(what, place, when)])
        for when, what in sorted(coming)
    ]

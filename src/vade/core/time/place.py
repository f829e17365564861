"""Where the campaign is, which decides its local time, its sunrises and its midnights."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from vade.core.time.dates import Span

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
JET_LAG = 4 * DAY  # by then, no event of a new place can have been passed at the old one

Moon = Literal["full", "new"]
# What comes round again and again: each sunrise, that of one weekday, midnight, a moon's night,
# or a time of day.
Series = Literal["sunrise", "midnight", "full", "new"] | int | time


def say_local(local: datetime) -> str:
    return f"{local:%a} {local.day} {local:%b} {local.year} {local:%H:%M}"


class Arrival(NamedTuple):
    """When the campaign came to a place, and from where."""

    when: datetime
    origin: "Place"


class Place(NamedTuple):
    latitude: float
    longitude: float
    zone: ZoneInfo
    arrival: Arrival | None = None

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone).replace(tzinfo=None, fold=0)

    def instant(self, local: datetime) -> datetime:
        """A local time that occurs twice means the first."""
        return (local if local.tzinfo else local.replace(tzinfo=self.zone)).astimezone(UTC)

    def say(self, moment: datetime) -> str:
        return say_local(self.local(moment))

    def at(self, day: date, hour: int = 0) -> datetime:
        return self.instant(datetime.combine(day, time(hour)))

    def next_time(self, after: datetime, clock: time) -> datetime:
        day = self.local(after).date()
        while (moment := self.instant(datetime.combine(day, clock))) <= after:
            day += DAY
        return moment

    def after(self, start: datetime, span: Span) -> datetime:
        """A span later, by the calendar of wherever the campaign was at its start.

        So moving the place moves no anniversary. A day that the month lacks becomes its last day.
        """
        if self.arrival and start < self.arrival.when:
            return self.arrival.origin.after(start, span)
        if span.months or span.days:
            later = self.local(start) + relativedelta(months=span.months, days=span.days)
            start = self.instant(later)
        return start + span.minutes * MINUTE

    def next_midnight(self, after: datetime) -> datetime:
        return _next_event(self, "midnight", after).when

    def next_daily(self, after: datetime, clock: time) -> tuple[date, datetime]:
        """The date and moment of something that is done once a day, at this local time."""
        return _next_event(self, clock, after)

    def next_sunrise(self, after: datetime, weekday: int | None = None) -> datetime:
        """When the next astrological day starts, or the next that is this weekday (A19)."""
        return _next_event(self, "sunrise" if weekday is None else weekday, after).when

    def next_moon_night(self, after: datetime, moon: Moon) -> datetime:
        """The next local midnight that is the nearest one to such a moon (A21)."""
        return _next_event(self, moon, after).when

    def next_sunset(self, after: datetime) -> datetime:
        """Where the sun does not set, that is 18:00, as a day without a sunrise starts at 06:00."""
        from vade.core.time import sky  # most scenes never look up

        sunset = sky.next_sunset(after, self.latitude, self.longitude)
        return _whole_minute(self, sunset) if sunset else self.next_time(after, time(18))


class _Event(NamedTuple):
    """One of a series. `day` tells it from the others, and is the same at every place."""

    day: date
    when: datetime


@lru_cache(maxsize=4096)
def _next_event(place: Place, series: Series, after: datetime) -> _Event:
    """The first of a series after a moment. A change of place neither repeats nor skips one."""
    arrival = place.arrival
    if arrival is None or after > arrival.when + JET_LAG:
        events = _events(place, series, _earliest_day(place, series, after))
        return next(event for event in events if event.when > after)
    owed = _next_event(arrival.origin, series, min(after, arrival.when))
    if owed.when <= arrival.when:
        return owed
    # What the new place has had already, and the campaign has not, comes a minute after arriving.
    events, when = _events(place, series, owed.day), arrival.when
    while True:
        event = next(events)
        when = max(event.when, when + MINUTE)
        if when > after:
            return _Event(event.day, when)


def _earliest_day(place: Place, series: Series, after: datetime) -> date:
    """The first day whose event may still be to come. A sunrise is slow to work out."""
    if series == "sunrise":
        return place.local(after - MINUTE).date()
    return after.date() - 2 * DAY


def _events(place: Place, series: Series, day: date) -> Iterator[_Event]:
    """The series at this place, from a day on."""
    while True:
        if isinstance(series, time):
            yield _Event(day, _first_moment_from(place, datetime.combine(day, series)))
        elif series == "full" or series == "new":
            phase = _next_moon(day, series)
            day, eve = phase.date(), place.local(phase).date()
            midnights = place.at(eve), place.at(eve + DAY)
            yield _Event(day, min(midnights, key=lambda midnight: abs(midnight - phase)))
        elif series == "midnight":
            yield _Event(day, place.at(day))
        elif series in ("sunrise", day.weekday()):
            yield _Event(day, _day_start(place, day))
        day += DAY


def _first_moment_from(place: Place, local: datetime) -> datetime:
    """A local time that a clock change skips means the first moment after the gap."""
    while place.local(moment := place.instant(local)) != local:
        local += MINUTE
    return moment


@lru_cache(maxsize=4096)
def _day_start(place: Place, day: date) -> datetime:
    from vade.core.time import sky

    sunrise = sky.next_sunrise(place.at(day), place.latitude, place.longitude)
    if sunrise is None or place.local(sunrise).date() != day:
        return place.at(day, hour=6)
    return _whole_minute(place, sunrise)


def _whole_minute(place: Place, moment: datetime) -> datetime:
    """Rounded up, so that the event has happened at the time that vade shows for it."""
    local = place.local(moment)
    return moment + timedelta(seconds=60 - local.second, microseconds=-local.microsecond)


def _next_moon(day: date, moon: Moon) -> datetime:
    from vade.core.time import sky

    start = datetime.combine(day, time(), UTC)
    return sky.next_full_moon(start) if moon == "full" else sky.next_new_moon(start)

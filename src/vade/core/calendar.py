"""The campaign's clock and place (T8). Time is kept as an instant and shown as local."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from typing import Annotated, Literal, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, ValidationInfo

from vade.core.dates import FIRST_YEAR, LAST_YEAR, OUT_OF_RANGE, Span, read_date, read_span
from vade.core.errors import BadInput, TooLarge
from vade.core.model import Model, field
from vade.core.text import fold, nearest, quoted

DAY = timedelta(days=1)
LONGEST_ADVANCE_YEARS = 1000
PARIS = "Europe/Paris"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
LANDMARKS = ("sunrise", "midnight", "noon", "tomorrow", "full_moon", "new_moon", *WEEKDAYS)
Moon = Literal["full", "new"]


def _instant(moment: datetime, info: ValidationInfo) -> datetime:
    if not FIRST_YEAR <= moment.year <= LAST_YEAR and not (  # UTC may be a day to either side
        moment.tzinfo and date(FIRST_YEAR - 1, 12, 31) <= moment.date() <= date(LAST_YEAR + 1, 1, 1)
    ):
        raise ValueError(OUT_OF_RANGE)
    return (moment if moment.tzinfo else moment.replace(tzinfo=info.context or UTC)).astimezone(UTC)


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime"})
    return {fold(name.rpartition("/")[2]): name for name in names} | {fold(n): n for n in names}


def _zone_name(name: str) -> str:
    if name == PARIS:  # listing the zones is slow
        return name
    if fold(name) not in _zones():
        match = nearest(name, _zones()).removeprefix("Did you mean ").rstrip("?")
        raise ValueError(f"{quoted(name)} is no time zone. Did you mean {_zones()[match]}?")
    return _zones()[fold(name)]


Moment = Annotated[datetime, AfterValidator(_instant)]


class Calendar(Model):
    now: Moment = field(datetime(2000, 1, 1, tzinfo=UTC), "Date and time", "Local time")
    latitude: float = field(48.85, "Latitude", "Degrees north", low=-90, high=90)
    longitude: float = field(2.35, "Longitude", "Degrees east", low=-180, high=180)
    timezone: Annotated[str, AfterValidator(_zone_name)] = field(
        PARIS, "Time zone", "Such as Europe/Paris, or just Paris", longest=60
    )

    @property
    def place(self) -> "Place":
        return Place(self.latitude, self.longitude, ZoneInfo(self.timezone))


class Place(NamedTuple):
    """Where the campaign is, which decides its local time and its sunrises."""

    latitude: float
    longitude: float
    zone: ZoneInfo

    def local(self, moment: datetime) -> datetime:
        return moment.astimezone(self.zone).replace(tzinfo=None, fold=0)

    def instant(self, local: datetime) -> datetime:
        """A local time that occurs twice means the first."""
        return (local if local.tzinfo else local.replace(tzinfo=self.zone)).astimezone(UTC)

    def say(self, moment: datetime) -> str:
        local = self.local(moment)
        return f"{local:%a} {local.day} {local:%b} {local.year} {local:%H:%M}"

    def midnight(self, day: date) -> datetime:
        return self.instant(datetime.combine(day, time()))

    def next_midnight(self, after: datetime) -> datetime:
        return self.next_time(after, time())

    def next_time(self, after: datetime, clock: time) -> datetime:
        day = self.local(after).date()
        while (moment := self.instant(datetime.combine(day, clock))) <= after:
            day += DAY
        return moment

    def after(self, start: datetime, span: Span) -> datetime:
        """A day that the month lacks becomes its last day."""
        if span.months or span.days:
            local = self.local(start)
            year, month = divmod(local.year * 12 + local.month - 1 + span.months, 12)
            day = min(local.day, monthrange(year, month + 1)[1])
            start = self.instant(local.replace(year, month + 1, day) + span.days * DAY)
        return start + timedelta(minutes=span.minutes)

    def next_sunrise(self, after: datetime, weekday: int | None = None) -> datetime:
        """When the next astrological day starts, or the next that is this weekday (A19)."""
        return _next_sunrise(self, after, weekday)

    def next_moon_night(self, after: datetime, moon: Moon) -> datetime:
        """The next local midnight that is the nearest one to such a moon (A21)."""
        day = self.local(after).date() - DAY
        while True:
            phase = _next_moon(day, moon)
            day = self.local(phase).date()
            night = min(self.midnight(day), self.midnight(day + DAY), key=lambda m: abs(m - phase))
            if night > after:
                return night
            day += 2 * DAY


@lru_cache(maxsize=4096)
def _next_sunrise(place: Place, after: datetime, weekday: int | None) -> datetime:
    day = place.local(after).date()
    while weekday not in (None, day.weekday()) or _day_start(place, day) <= after:
        day += DAY
    return _day_start(place, day)


@lru_cache(maxsize=4096)
def _day_start(place: Place, day: date) -> datetime:
    from vade.core import sky  # most scenes never look up

    sunrise = sky.next_sunrise(place.midnight(day), place.latitude, place.longitude)
    if sunrise is None or place.local(sunrise).date() != day:
        return place.instant(datetime.combine(day, time(6)))
    # Up to the minute, so that the day has begun at the time that vade shows for it.
    local = place.local(sunrise)
    return sunrise + timedelta(seconds=60 - local.second, microseconds=-local.microsecond)


@lru_cache(maxsize=4096)
def _next_moon(day: date, moon: Moon) -> datetime:
    from vade.core import sky

    start = datetime.combine(day, time(), UTC)
    return sky.next_full_moon(start) if moon == "full" else sky.next_new_moon(start)


def destination(calendar: Calendar, to: str | None, by: str | None) -> datetime:
    """Where `advance to=...` or `advance by=...` leads."""
    place, now, key = calendar.place, calendar.now, "to" if to else "by"
    if bool(to) == bool(by):
        hint = 'to=2027-03-01, to=sunrise, to=sunday, to=full-moon or by="2 weeks"'
        raise BadInput(f"Say how far, in one way: {hint}.", field=key)
    try:
        end = _named_moment(calendar, to) if to else place.after(now, read_span(by or "", key))
        year = place.local(end).year
    except (OverflowError, ValueError):
        raise TooLarge(OUT_OF_RANGE, field=key) from None
    if end < now:
        back = f"{place.say(end)} is before now, {place.say(now)}."
        raise BadInput(f"{back} The clock only goes forward; undo takes time back.", field=key)
    if year > LAST_YEAR:
        raise TooLarge(OUT_OF_RANGE, field=key)
    if end > place.after(now, Span(months=12 * LONGEST_ADVANCE_YEARS)):
        raise TooLarge(f"One advance covers at most {LONGEST_ADVANCE_YEARS:,} years.", field=key)
    return end


def _named_moment(calendar: Calendar, text: str) -> datetime:
    place, now, word = calendar.place, calendar.now, fold(text).removeprefix("next_")
    if word in WEEKDAYS:
        return place.next_sunrise(now, WEEKDAYS.index(word))
    match word:
        case "sunrise" | "dawn":
            return place.next_sunrise(now)
        case "midnight" | "noon":
            return place.next_time(now, time(12 if word == "noon" else 0))
        case "tomorrow":
            return place.after(now, Span(days=1))
        case "full_moon" | "new_moon":
            return place.next_moon_night(now, "full" if word == "full_moon" else "new")
    with suppress(ValueError):
        if re.fullmatch(r"\d\d?:\d\d", text):
            return place.next_time(now, time.fromisoformat(text.zfill(5)))
    if not re.search(r"\d", text):
        raise BadInput(f"{quoted(text)} is no date. {nearest(text, LANDMARKS)}", field="to")
    return place.instant(read_date(text, "to"))

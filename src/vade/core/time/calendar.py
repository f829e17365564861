"""The campaign's clock and place (T8). Time is kept as an instant and shown as local."""

import re
from datetime import UTC, date, datetime, time
from typing import Annotated, Any

from pydantic import AfterValidator, ValidationInfo

from vade.core.errors import BadInput, TooLarge
from vade.core.phrases import Phrase, typed_or
from vade.core.schema.fields import REQUIRED, Model, field
from vade.core.text import fold, nearest, quoted
from vade.core.time.dates import (
    FIRST_YEAR,
    LAST_YEAR,
    OUT_OF_RANGE,
    WEEKDAYS,
    Span,
    read_date,
    read_span,
    read_time,
)
from vade.core.time.place import Arrival, Place
from vade.core.time.zones import PARIS, full_name, zone_named

LONGEST_ADVANCE_YEARS = 1000
MOST_STAYS = 50
LANDMARKS = ("sunrise", "sunset", "midnight", "noon", "tomorrow", "full_moon", "new_moon")


def _instant(moment: datetime, info: ValidationInfo) -> datetime:
    if not FIRST_YEAR <= moment.year <= LAST_YEAR and not (  # UTC may be a day to either side
        moment.tzinfo and date(FIRST_YEAR - 1, 12, 31) <= moment.date() <= date(LAST_YEAR + 1, 1, 1)
    ):
        raise ValueError(OUT_OF_RANGE)
    return (moment if moment.tzinfo else moment.replace(tzinfo=info.context or UTC)).astimezone(UTC)


Moment = Annotated[datetime, AfterValidator(_instant)]
Zone = Annotated[str, AfterValidator(full_name)]


class Sojourn(Model):
    """Where the campaign was, until it moved on."""

    until: Moment = field(REQUIRED, "Until", hidden=True)
    latitude: float = field(REQUIRED, "Latitude", low=-90, high=90, hidden=True)
    longitude: float = field(REQUIRED, "Longitude", low=-180, high=180, hidden=True)
    timezone: Zone = field(REQUIRED, "Time zone", longest=60, hidden=True)


class Calendar(Model):
    now: Moment = field(datetime(2000, 1, 1, tzinfo=UTC), "Date and time", "Local time")
    city: str | None = field(
        None,
        "City",
        "Sets the latitude, longitude and time zone",
        longest=100,
        stored=False,
        shared=True,
    )
    latitude: float = field(48.85, "Latitude", "Degrees north", low=-90, high=90)
    longitude: float = field(2.35, "Longitude", "Degrees east", low=-180, high=180)
    timezone: Zone = field(PARIS, "Time zone", "Such as Europe/Paris, or just Paris", longest=60)
    stays: tuple[Sojourn, ...] = field((), "Earlier places", longest=MOST_STAYS, hidden=True)

    @property
    def place(self) -> Place:
        arrival = None
        for stay in self.stays:
            origin = Place(stay.latitude, stay.longitude, zone_named(stay.timezone), arrival)
            arrival = Arrival(stay.until, origin)
        return Place(self.latitude, self.longitude, zone_named(self.timezone), arrival)

    @property
    def coordinates(self) -> dict[str, Any]:
        return self.model_dump(include={"latitude", "longitude", "timezone"})

    def dated(
        self, given: datetime | None, field: str, refusal: str = "This cannot be"
    ) -> datetime:
        """When something happened: as `given`, or else now. A date to come is refused."""
        if given and given > self.now:
            message = f"{refusal} after now, {self.place.say(self.now)}."
            raise BadInput(message, field=field)
        return given or self.now

    def moved_to(self, other: "Calendar") -> "Calendar":
        """This calendar at the other's place. It remembers the old one, as T8 needs."""
        if other.coordinates == self.coordinates:
            return self
        if self.stays and self.stays[-1].until == self.now:  # no time was spent here
            return self.but(**other.coordinates)
        stays = (*self.stays, Sojourn(until=self.now, **self.coordinates))
        return self.but(**other.coordinates, stays=stays[-MOST_STAYS:])


def destination(calendar: Calendar, to: str | None, by: str | None) -> datetime:
    """Where `advance to=...` or `advance by=...` leads."""
    place, now, key = calendar.place, calendar.now, "to" if to else "by"
    if bool(to) == bool(by):
        hint = typed_or(
            'to=2027-03-01, to=sunset, to=sunday, to=full-moon or by="2 weeks"',
            "to a date, sunset, Sunday or the full moon, or by a span such as 2 weeks",
        )
        raise BadInput(Phrase("Say how far, in one way: {}.", hint), field=key)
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
        case "sunset" | "dusk" | "nightfall":
            return place.next_sunset(now)
        case "midnight":
            return place.next_time(now, time(0))
        case "noon" | "midday":
            return place.next_time(now, time(12))
        case "tomorrow":
            return place.after(now, Span(days=1))
        case "full_moon" | "new_moon":
            return place.next_moon_night(now, "full" if word == "full_moon" else "new")
    if clock := read_time(text):
        return place.next_time(now, clock)
    if not re.search(r"\d", text):
        hint = nearest(text, (*LANDMARKS, *WEEKDAYS))
        raise BadInput(f"{quoted(text)} is no date. {hint}", field="to")
    return place.instant(read_date(text, "to"))

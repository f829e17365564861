"""The cities that a campaign can be placed in: those by which the time zones are named."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from vade.core.errors import BadInput
from vade.core.text import closest, fold, quoted

_DEGREES = re.compile(r"([+-]\d\d)(\d\d)(\d\d)?([+-]\d\d\d)(\d\d)(\d\d)?")


class City(NamedTuple):
    name: str
    country: str
    latitude: float
    longitude: float
    timezone: str

    def __str__(self) -> str:
        return f"{self.name}, {self.country}"

    @property
    def position(self) -> dict[str, Any]:
        return {"latitude": self.latitude, "longitude": self.longitude, "timezone": self.timezone}


def _rows(file_name: str) -> list[list[str]]:
    text = files("tzdata.zoneinfo").joinpath(file_name).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def _angle(degrees: str, minutes: str, seconds: str | None) -> float:
    size = abs(int(degrees)) + int(minutes) / 60 + int(seconds or 0) / 3600
    return round(-size if degrees.startswith("-") else size, 2)


@cache
def cities() -> list[City]:
    countries, found = {row[0]: row[1] for row in _rows("iso3166.tab")}, []
    for code, position, zone, *_ in _rows("zone.tab"):
        if at := _DEGREES.fullmatch(position):
            name = zone.rpartition("/")[2].replace("_", " ")
            latitude, longitude = _angle(at[1], at[2], at[3]), _angle(at[4], at[5], at[6])
            found.append(City(name, countries[code], latitude, longitude, zone))
    return sorted(found)


def city_named(written: str, field: str = "city") -> City:
    """By its name, with or without its country, or by its time zone."""
    known = {
        fold(name): city for city in cities() for name in (city.name, str(city), city.timezone)
    }
    letters = unicodedata.normalize("NFKD", written[:100])
    without_accents = "".join(each for each in letters if not unicodedata.combining(each))
    if city := known.get(fold(written)) or known.get(fold(without_accents)):
        return city
    nearest = closest(without_accents, [city.name for city in cities()])
    raise BadInput(
        f"{quoted(written)} is not among the {len(cities())} cities that vade knows. Did you mean "
        f"{nearest}? Choose a large city nearby, or give the latitude, longitude and time zone.",
        field=field,
    )


def place_name(position: dict[str, Any]) -> str:
    """The city at this position or, if there is none, its figures."""
    latitude, longitude, zone = position["latitude"], position["longitude"], position["timezone"]
    for city in cities():
        is_near = abs(city.latitude - latitude) < 0.1 and abs(city.longitude - longitude) < 0.1
        if is_near and city.timezone == zone:
            return city.name
    return f"{latitude:g}, {longitude:g} ({zone})"

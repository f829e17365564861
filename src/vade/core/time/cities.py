"""The cities that a campaign can be placed in: those that name time zones, and other large ones."""

import re
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from vade.core.errors import BadInput
from vade.core.text import fold, listed, quoted, unaccented

_DEGREES = re.compile(r"([+-]\d\d)(\d\d)(\d\d)?([+-]\d\d\d)(\d\d)(\d\d)?")


class City(NamedTuple):
    name: str
    country: str
    latitude: float
    longitude: float
    timezone: str
    state: str = ""  # in the United States

    def __str__(self) -> str:
        return f"{self.name}, {self.state or self.country}"

    @property
    def coordinates(self) -> dict[str, Any]:
        return {"latitude": self.latitude, "longitude": self.longitude, "timezone": self.timezone}


def _rows(package: str, file_name: str) -> list[list[str]]:
    text = files(package).joinpath(file_name).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def _angle(degrees: str, minutes: str, seconds: str | None) -> float:
    size = abs(int(degrees)) + int(minutes) / 60 + int(seconds or 0) / 3600
    return round(-size if degrees.startswith("-") else size, 2)


@cache
def _countries() -> dict[str, str]:
    return {row[0]: row[1] for row in _rows("tzdata.zoneinfo", "iso3166.tab")}


@cache
def cities() -> list[City]:
    """The few hundred that name time zones."""
    found = []
    for code, position, zone, *_ in _rows("tzdata.zoneinfo", "zone.tab"):
        if at := _DEGREES.fullmatch(position):
            name = zone.rpartition("/")[2].replace("_", " ")
            latitude, longitude = _angle(at[1], at[2], at[3]), _angle(at[4], at[5], at[6])
            found.append(City(name, _countries()[code], latitude, longitude, zone))
    return sorted(found)


@cache
def other_cities() -> list[City]:
    """A longer list, to be read only when `cities` will not do."""
    return [
        City(name, _countries()[code], float(latitude), float(longitude), zone, state)
        for name, code, state, latitude, longitude, zone in _rows("vade.core.time", "cities.tsv")
    ]


def _spelling(name: str) -> str:
    return fold(unaccented(name[:100]).replace(",", " ").replace(".", ""))


def _called(written: str, among: list[City]) -> list[City]:
    wanted = _spelling(written)
    return [
        city
        for city in among
        if wanted in map(_spelling, (city.name, str(city), f"{city.name}, {city.country}"))
    ]


def city_named(written: str, field: str = "city") -> City:
    """By its name, with or without its country, or by its time zone.

    No other is offered for a name that is not known: one that is spelt alike may be far away.
    """
    found = [city for city in cities() if fold(city.timezone) == fold(written)]
    found = found or _called(written, cities()) or _called(written, other_cities())
    if len(found) == 1:
        return found[0]
    if found:
        either = listed([quoted(city) for city in found], "or", most=12)
        raise BadInput(f"{quoted(written)} could be {either}. Say which.", field=field)
    namesakes = _called(written.partition(",")[0], cities() + other_cities())
    known = f" Of that name it knows only {listed(list(map(quoted, namesakes)))}."
    raise BadInput(
        f"{quoted(written)} is not among the large cities that vade knows."
        f"{known if namesakes else ''} Check the spelling, choose a large city nearby, or give "
        "the latitude, longitude and time zone.",
        field=field,
    )


def place_name(coordinates: dict[str, Any]) -> str:
    """The city at this position or, if there is none, its figures."""
    latitude, longitude = float(coordinates["latitude"]), float(coordinates["longitude"])
    zone = coordinates["timezone"]

    def degrees_off(city: City) -> float:
        return max(abs(city.latitude - latitude), abs(city.longitude - longitude))

    for known in (cities, other_cities):
        if near := [city for city in known() if city.timezone == zone and degrees_off(city) < 0.1]:
            return min(near, key=degrees_off).name
    return f"{latitude:g}, {longitude:g} ({zone})"

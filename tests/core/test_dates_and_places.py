"""Times, spans, cities and zones as people type them, and on any computer."""

import pickle
import time
import tomllib
import zoneinfo
from datetime import datetime, timedelta
from importlib.resources import files

import pytest
from helpers import Game
from systems.tables import assuaging, refused

from vade.core.time import cities, zones
from vade.core.time.dates import Span, is_span, read_date, read_span, read_time


@pytest.mark.parametrize("clock", ["21.30", "21,30", "21h30", "9.30pm", "9:30 PM", "21:30:00"])
@pytest.mark.parametrize("day", ["2027-03-01 ", "2027-03-01T", "1 March 2027 "])
def test_a_date_keeps_its_minutes(day, clock):
    assert read_date(day + clock, "to") == datetime(2027, 3, 1, 21, 30)


@pytest.mark.parametrize("clock", ["21.5", "21.300", "21,5"])
def test_a_fraction_of_an_hour_is_refused(clock):
    with refused("not a date"):
        read_date(f"2027-03-01 {clock}", "to")


@pytest.mark.parametrize("typed", ["9:30pm", "9.30 p.m.", "21.30", "21h30", "21:30"])
def test_a_time_alone_is_the_next_such_time_and_serves_a_routine_too(typed):
    assert Game("assuaging").play(f"advance to={typed}").state["now"] == "2027-01-05T21:30"
    assert Game(assuaging(her={"routine": {"at": typed}})).scene.selenim.routine.at == "21:30"


def test_twelve_o_clock_and_what_is_no_time():
    assert [read_time(each).hour for each in ("12am", "12pm", "1am")] == [0, 12, 1]
    assert not any(map(read_time, ("13pm", "0am", "24:00", "9:60", "9", "21h", "9.5")))


def test_a_span_is_told_from_a_date():
    spans = "1000 days", "1,000 days", "2000h", "a week", "-3d", "3 dyas", "1.5 days"
    assert all(map(is_span, spans))
    assert not any(map(is_span, ("1 March 2027", "9pm", "21h30", "sunday", "2027-03-01", "noon")))
    assert read_span("1,000 days, 2 hours", "by") == Span(days=1000, minutes=120)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be changed here")
def test_the_name_of_this_computers_zone_means_no_more_than_another(monkeypatch):
    with monkeypatch.context() as changed:
        changed.setenv("TZ", "EST5")
        time.tzset()
        try:
            with refused("not a date"):
                read_date("1 March 2027 21:30 EST", "to")
        finally:
            changed.undo()
            time.tzset()


def test_zones_come_from_the_package_whatever_the_computer_has(tmp_path):
    (tmp_path / "Europe").mkdir()
    (tmp_path / "Europe/Paris").write_bytes(files("tzdata.zoneinfo").joinpath("UTC").read_bytes())
    zoneinfo.reset_tzpath([tmp_path])
    zoneinfo.ZoneInfo.clear_cache()
    zones.zone_named.cache_clear()
    try:
        place = Game(assuaging()).scene.calendar.place
    finally:
        zoneinfo.reset_tzpath()
        zoneinfo.ZoneInfo.clear_cache()
    assert place.zone.utcoffset(datetime(2027, 1, 4)) == timedelta(hours=1)
    assert pickle.loads(pickle.dumps(place)) == place


@pytest.mark.parametrize(
    ("typed", "name", "zone"),
    [
        ("Boston", "Boston", "America/New_York"),
        ("san francisco", "San Francisco", "America/Los_Angeles"),
        ("Lodz", "Łódź", "Europe/Warsaw"),
        ("St Louis, Missouri", "St. Louis", "America/Chicago"),
        ("Salem, Massachusetts", "Salem", "America/New_York"),
        ("Barcelona Spain", "Barcelona", "Europe/Madrid"),
        ("London", "London", "Europe/London"),
        ("London, Canada", "London", "America/Toronto"),
    ],
)
def test_a_large_city_is_known(typed, name, zone):
    position = Game(assuaging(place={"city": typed})).scene.calendar.coordinates
    assert (cities.place_name(position), position["timezone"]) == (name, zone)


def test_a_name_that_several_cities_share_is_asked_about():
    with refused('could be .*"Portland, Maine"') as caught:
        cities.city_named("Portland")
    assert "Portland, Oregon" in caught.value.message


TROMSO = """system = "assuaging"
[calendar]
now = "2026-12-21 01:00"
city = "Tromsø"
[selenim]
core = 15
[[victims]]
name = "Pilot"
solar_ka = 10
"""


@pytest.mark.parametrize(
    "scene",
    [
        tomllib.loads(TROMSO),
        *(assuaging(place={"timezone": zone}) for zone in ("Boston", "America/Boston")),
    ],
)
def test_no_other_place_is_guessed(scene):
    with refused("not among the large cities|no time zone") as caught:
        Game(scene)
    assert "mean" not in caught.value.message


def test_every_listed_city_has_a_zone_and_a_name_of_its_own():
    every = cities.cities() + cities.other_cities()
    assert all(zones.full_name(city.timezone) == city.timezone for city in every)
    assert len({str(city) for city in every}) == len(every)


@pytest.mark.parametrize(
    ("line", "now"), [("1000 days", "2029-09-30T22:00"), ("9pm", "2027-01-05T21:00")]
)
def test_an_advance_needs_no_key(line, now):
    assert Game("assuaging").play("hibernate", f"advance {line}").state["now"] == now

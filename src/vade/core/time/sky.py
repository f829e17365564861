"""Real sunrises and moons. The only module that knows ephem."""

from datetime import UTC, datetime, timedelta
from math import radians

import ephem

# ephem's own dates are Julian before 1582, so only its day counts cross this border.
_EPOCH = datetime(1899, 12, 31, 12, tzinfo=UTC)


def _days(moment: datetime) -> float:
    return (moment - _EPOCH) / timedelta(days=1)


def _moment(days: float) -> datetime:
    return _EPOCH + timedelta(days=float(days))


def _observer(latitude: float, longitude: float) -> ephem.Observer:
    """One who sees the sun rise and set as the U.S. Naval Observatory reckons it."""
    observer = ephem.Observer()
    observer.lat, observer.lon = radians(latitude), radians(longitude)
    observer.pressure, observer.horizon = 0, "-0:34"
    return observer


def next_sunrise(after: datetime, latitude: float, longitude: float) -> datetime | None:
    """None in polar day and night."""
    try:
        return _moment(_observer(latitude, longitude).next_rising(ephem.Sun(), _days(after)))
    except ephem.CircumpolarError:
        return None


def next_sunset(after: datetime, latitude: float, longitude: float) -> datetime | None:
    """None in polar day and night."""
    try:
        return _moment(_observer(latitude, longitude).next_setting(ephem.Sun(), _days(after)))
    except ephem.CircumpolarError:
        return None


def next_full_moon(after: datetime) -> datetime:
    return _moment(ephem.next_full_moon(_days(after)))


def next_new_moon(after: datetime) -> datetime:
    return _moment(ephem.next_new_moon(_days(after)))

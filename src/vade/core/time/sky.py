"""Real sunrises and moons, from where Astronomy Engine puts the sun and the moon.

Its own searches take up to twenty times as long as these, which a long advance would feel.
"""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from math import acos, ceil, cos, degrees, radians, remainder, sin

import astronomy  # type: ignore[import-untyped]

# Times are in days from the epoch, and angles in degrees.
EPOCH, DAY = datetime(2000, 1, 1, 12, tzinfo=UTC), timedelta(days=1)
SECOND, ARC_SECOND = 1 / 86400, 1 / 3600
MOST_STEPS = 8

REFRACTION = 34 / 60  # as the U.S. Naval Observatory reckons it
SUNS_EDGE = (959.63 - 8.79) * ARC_SECOND  # its radius less its parallax, at 1 AU

MEAN_NEW_MOON, MONTH = 5.098, 29.530589  # a real phase is within a day of the mean one
MOONS_SWEEP = 8.72e-5  # degrees a day when new or full, times its distance in AU squared
SUNS_SPEED = 360 / 365.2422
MOONS_LEAD = 3.2 * SECOND  # of the engine over newer tables, times centuries from 2000 squared

# Almanacs differ a little, and a stored clock may rest on another's sunrise or moon. These keep
# ours the earlier, so that what fell due then does not fall due again.
SUN_EARLY, MOON_EARLY = 10 * ARC_SECOND, 30 * SECOND


def next_sunrise(after: datetime, latitude: float, longitude: float) -> datetime | None:
    """None in polar day and night."""
    return _on_horizon(after, latitude, longitude, side=-1)


def next_sunset(after: datetime, latitude: float, longitude: float) -> datetime | None:
    """None in polar day and night."""
    return _on_horizon(after, latitude, longitude, side=1)


def _on_horizon(after: datetime, latitude: float, longitude: float, side: int) -> datetime | None:
    """Turn the earth until the sun is on the horizon, and again for how far it has then moved."""
    day, north = (after - EPOCH) / DAY, radians(latitude)
    for step in range(MOST_STEPS):
        whole, part = divmod(day, 1)
        noons = zip(_sun(whole), _sun(whole + 1), strict=True)
        dec, lead, dip = [last + part * (coming - last) for last, coming in noons]
        cosine = -(sin(dip) + sin(north) * sin(dec)) / (cos(north) * cos(dec))
        hour_angle = 360 * part + lead + longitude
        turn = (side * degrees(acos(max(-1, min(1, cosine)))) - hour_angle) / 360
        turn = turn - round(turn) if step else turn % 1  # only the first must go forward
        day += turn
        if abs(turn) < 60 * SECOND:
            break
    return EPOCH + day * DAY if abs(cosine) <= 1 else None


@lru_cache(maxsize=4096)
def _sun(day: float) -> tuple[float, float, float]:
    """At noon in Greenwich: its declination, its hour angle, and its dip as it rises.

    The first and last are in radians. They change so evenly that one reading a day is enough.
    """
    time = astronomy.Time(day)
    to_equator, place = astronomy.Rotation_ECT_EQD(time), astronomy.SunPosition(time)
    sun = astronomy.EquatorFromVector(astronomy.RotateVector(to_equator, place.vec))
    hour_angle = remainder(15 * (astronomy.SiderealTime(time) - sun.ra), 360)
    return radians(sun.dec), hour_angle, radians(REFRACTION + SUNS_EDGE / sun.dist + SUN_EARLY)


def next_full_moon(after: datetime) -> datetime:
    return _next_phase(after, 0.5)


def next_new_moon(after: datetime) -> datetime:
    return _next_phase(after, 0)


def _next_phase(after: datetime, part_of_month: float) -> datetime:
    day_before = (after - EPOCH) / DAY - 1
    months = ceil((day_before - MEAN_NEW_MOON) / MONTH - part_of_month) + part_of_month
    return _phase(months) if _phase(months) > after else _phase(months + 1)


@lru_cache(maxsize=4096)
def _phase(months: float) -> datetime:
    """When the moon has gained this many turns on the sun."""
    day = MEAN_NEW_MOON + months * MONTH
    for _ in range(MOST_STEPS):
        time = astronomy.Time(day)
        moon, sun = astronomy.EclipticGeoMoon(time), astronomy.SunPosition(time)
        behind = remainder(360 * months - (moon.lon - sun.elon), 360)
        wait = behind / (MOONS_SWEEP / moon.dist**2 - SUNS_SPEED)
        day += wait
        if abs(wait) < 900 * SECOND:
            break
    return EPOCH + (day + MOONS_LEAD * (day / 36525) ** 2 - MOON_EARLY) * DAY

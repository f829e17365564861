"""Dates and spans as people type them."""

import re
import warnings
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from vade.core.errors import BadInput
from vade.core.text import nearest, quoted

FIRST_YEAR, LAST_YEAR = 1000, 2200
OUT_OF_RANGE = f"The calendar runs from the year {FIRST_YEAR} to {LAST_YEAR}."
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

# dateutil reads UTC+2 as POSIX does, as two hours behind. Without the name it reads it rightly.
_BEFORE_OFFSET = re.compile(r"(?i)(?<![a-z])(?:UTC|GMT|Z) ?(?=[+-] ?\d)")
_OTHER_ZONE_AND_OFFSET = re.compile(r"\d:\d\d ?(?![AP]M)[A-Z]{3,5} ?[+-]\d")
# It takes the 21.30 of a date for 21:00.
_DOTTED_TIME = re.compile(r"(?<=[ T])(\d\d?)\.(\d\d)(?![\d./-])")


def read_date(text: str, field: str) -> datetime:
    """A date, with or without a time. One that can be read two ways is refused."""
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d", text):
            return datetime.fromisoformat(text)
    year_first = re.match(r"\d{4}\D", text)
    plain = _DOTTED_TIME.sub(r"\1:\2", _BEFORE_OFFSET.sub(" ", text[:101].replace("−", "-")))
    readings = {_parse(plain, day_first) for day_first in (False, not year_first)}
    dates = sorted(reading for reading in readings if reading)
    if not dates:
        hint = "Write it with its day, month and year: 2027-03-01 21:30, or 1 March 2027."
        raise BadInput(f"{quoted(text)} is not a date. {hint}", field=field)
    dates = _on_their_weekday(dates, text, field)
    if len(dates) > 1:
        either = " or ".join(f"{date.day} {date:%B} {date.year}" for date in dates)
        raise BadInput(f"{quoted(text)} could be {either}. Write it as one of those.", field=field)
    return dates[0]


def _on_their_weekday(dates: list[datetime], text: str, field: str) -> list[datetime]:
    """Those that fall on the weekday that the text names, if it names one."""
    words = re.findall(r"[a-z]{3,}", text.casefold())
    named = {day for day in WEEKDAYS if any(day.startswith(word) for word in words)}
    if fitting := [date for date in dates if named <= {WEEKDAYS[date.weekday()]}]:
        return fitting
    date = dates[0]
    fact = f"{date.day} {date:%B} {date.year} is a {WEEKDAYS[date.weekday()].capitalize()}"
    raise BadInput(f"{quoted(text)} cannot be: {fact}. Correct one or the other.", field=field)


def _parse(text: str, day_first: bool) -> datetime | None:
    from dateutil import parser  # slow to import, and most dates never get here

    if len(text) > 100 or not re.search(r"\d{4}", text) or _OTHER_ZONE_AND_OFFSET.search(text):
        return None
    try:
        with warnings.catch_warnings(action="error"):  # an unknown zone is only a warning
            # What is missing comes from the default, so two defaults show a gap.
            one, other = (
                parser.parse(text, default=default, dayfirst=day_first)
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
            )
            return one if one.isoformat() == other.isoformat() else None
    except (ValueError, ArithmeticError, Warning):
        return None


class Span(NamedTuple):
    """Months and days of the local calendar, then minutes of elapsed time (A19)."""

    months: int = 0
    days: int = 0
    minutes: int = 0

    def times(self, number: int) -> "Span":
        return Span(*(part * number for part in self))


_UNITS = {
    word: span
    for words, span in {
        "years year yrs yr y": Span(months=12),
        "seasons season": Span(months=3),
        "months month mos mo": Span(months=1),
        "fortnights fortnight": Span(days=14),
        "weeks week wks wk w": Span(days=7),
        "days day nights night d": Span(days=1),
        "hours hour hrs hr h": Span(minutes=60),
        "minutes minute mins min": Span(minutes=1),
    }.items()
    for word in words.split()
}
_PART = r"([0-9]{1,10} ?|an? |one )([a-z]+)"


def read_span(text: str, field: str) -> Span:
    """`3d`, `2 weeks`, `a year` or `1 day and 6 hours`."""
    words = " ".join(text[:200].casefold().replace(",", " ").replace(" and ", " ").split())
    if words.startswith("-"):
        raise BadInput("The clock only goes forward. To take time back, use undo.", field=field)
    if not words or re.sub(_PART, "", words).strip():
        hint = "Use whole numbers with their units: 3 days, 2 weeks, 1 year 6 months, 90 min."
        raise BadInput(f"{quoted(text)} is not a span of time. {hint}", field=field)
    parts = []
    for number, unit in re.findall(_PART, words):
        if unit == "m":
            raise BadInput('"m" could be minutes or months. Write min or mo.', field=field)
        if unit not in _UNITS:
            raise BadInput(f"{quoted(unit)} is no unit. {nearest(unit, _UNITS)}", field=field)
        parts.append(_UNITS[unit].times(int(number) if number[0].isdigit() else 1))
    return Span(*map(sum, zip(*parts, strict=True)))

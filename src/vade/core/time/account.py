"""The whole of an advance, which its entry keeps beside the folded lines of the log."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from vade.core.views.log import Line
from vade.core.views.visibility import Shown


class Gauge(NamedTuple):
    """A character's figure that is worth following through time, such as a Pool."""

    name: str
    value: int


class Track(NamedTuple):
    """A gauge's first value, and each change. Its `title` says whose it is, and who may know."""

    title: Shown[Line]
    points: list[tuple[datetime, int]]


class Account(NamedTuple):
    """Times are local. Most lines come again and again, so a row has only their numbers."""

    start: datetime
    end: datetime
    lines: Sequence[Shown[Line]]
    rows: Sequence[tuple[datetime, tuple[int, ...]]]
    tracks: Sequence[Track]
    rest: str  # where the advance was going, as `to` takes it, if the clock stopped short


@dataclass(frozen=True)
class ClosingLine(Line):
    """An advance's last word on the time, which carries its account into the journal."""

    account: Account | None = None

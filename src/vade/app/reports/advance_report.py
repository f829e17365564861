"""An advance's curves and every roll, for one seat."""

from bisect import bisect_right
from datetime import datetime, timedelta
from math import ceil

from vade.app.session import Session
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.lines import StoredAccount, StoredLine, StoredTrack
from vade.core.moves import Advance
from vade.core.time.place import say_local
from vade.core.views.shapes import Curve, Grid, Shape
from vade.core.views.visibility import Sight

MOST_POINTS = 60  # on a curve
DAY = timedelta(days=1)


def rest_of(entry: Entry) -> Advance | None:
    """The move that finishes an advance which stopped short. It is for the GM to be offered."""
    return Advance(to=entry.account.rest) if entry.account and entry.account.rest else None


def stopped_short(session: Session, number: int) -> Entry | None:
    """The advance, made or told in a scene, at which the clock still stands short of its end."""
    campaign = session.as_gm()
    with campaign.reading():
        entries = campaign.store.entries(number, newest_first=True, holding=Advance.verb())
        standing = (each for each in entries if each.standing and not each.struck)
        last = next((x for x in standing if x.account or x.verb == Advance.verb()), None)
        calendar = campaign.calendar()
    is_there = last and last.account and last.account.end == calendar.place.local(calendar.now)
    return last if last and is_there and rest_of(last) else None


def account_shapes(entry: Entry, sight: Sight) -> list[Shape]:
    """All that this audience may know of an advance or its echo, beyond the log's lines."""
    return [*curves(entry, sight), *rolls(entry, sight)]


def curves(entry: Entry, sight: Sight) -> list[Curve]:
    """Each gauge that moved, such as a Selenim's Pool."""
    if not (account := entry.account):
        return []
    return [
        _curve(title, track, account)
        for track in account.tracks
        if (title := _as_seen(track.title, sight))
    ]


def rolls(entry: Entry, sight: Sight) -> list[Grid]:
    """Every night of a routine and every other roll, in order."""
    if not (account := entry.account):
        return []
    seen = [_as_seen(line, sight) for line in account.lines]
    rows = [(when, " ".join(filter(None, (seen[at] for at in row)))) for when, row in account.rows]
    shown = [(say_local(when), text) for when, text in rows if text]
    return [Grid("Every roll", ("When", "What happened"), shown)] if shown else []


def _as_seen(line: StoredLine, sight: Sight) -> str:
    return seen.text if (seen := line.seen(sight)) else ""


def _curve(title: str, track: StoredTrack, account: StoredAccount) -> Curve:
    """At even steps of whole days. The lowest within each step shows a dip that they would miss."""
    step = DAY * max(1, ceil((account.end - account.start) / DAY / MOST_POINTS))
    count = max(1, ceil((account.end - account.start) / step))
    moments = [account.start + step * at for at in range(count)] + [account.end]
    times, values = [when for when, _ in track.points], [value for _, value in track.points]
    ends = [max(1, bisect_right(times, moment)) for moment in moments]
    series = {
        "On the day": [values[end - 1] for end in ends],
        "Lowest in between": [
            min(values[start - 1 : end]) for start, end in zip([1, *ends], ends, strict=False)
        ],
    }
    return Curve(title, "Date", [_date(moment) for moment in moments], series, chances=False)


def _date(local: datetime) -> str:
    return f"{local.day} {local:%b} {local.year}"

"""A scene's log, as one seat reads it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from vade.app.playing.play import Played
from vade.app.reports import advance_report
from vade.app.session import Session
from vade.campaign.storage.journal import Entry
from vade.core.views.log import Line
from vade.core.views.shapes import Shape
from vade.core.views.visibility import Sight

MOST_SEARCHED = 200


@dataclass(frozen=True)
class LoggedMove:
    """One move of the log. An undone one is `struck`."""

    id: int
    scene: int
    struck: bool
    lines: Sequence[Line]


def log(entries: Iterable[Entry], sight: Sight) -> list[LoggedMove]:
    """The moves of which this audience may know anything."""
    told = (LoggedMove(entry.id, entry.scene, entry.struck, entry.seen(sight)) for entry in entries)
    return [logged for logged in told if logged.lines]


def latest(session: Session, number: int, most: int | None) -> list[LoggedMove]:
    """The last moves of a scene, or of NO_SCENE, oldest first."""
    sight = session.sight(number)
    return log(session.campaign.log(number, most, sight), sight)


def account_of(session: Session, played: Played, *, with_rolls: bool = False) -> list[Shape]:
    """The curves of any advance that was just played."""
    advances = [entry for entry in played.entries if entry.account]
    report = advance_report.account_shapes if with_rolls else advance_report.curves
    return [shape for entry in advances for shape in report(entry, session.sight(played.number))]


def last_account(session: Session, number: int) -> list[Shape]:
    """The curves and every roll of the last advance that rolled anything, if there is one."""
    sight = session.sight(number)
    for entry in reversed(session.campaign.log(number, MOST_SEARCHED, sight)):
        if entry.account and not entry.struck:
            return advance_report.account_shapes(entry, sight)
    return []

"""Where each of a scene's pieces goes on its page."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from vade.core.views.pieces import Month, Piece, Roster, Row, Schedule, Switchboard
from vade.core.views.shapes import Grid, Timeline


@dataclass(frozen=True)
class Layout:
    """`lead` comes first, with the `schedule` in its rows. Each of the `tables` has a panel."""

    lead: Sequence[Piece]
    schedule: Schedule | None
    tables: Sequence[Roster | Switchboard]
    months: Sequence[Month]
    rest: Sequence[Piece]

    def in_order(self, rows: Sequence[Row]) -> list[tuple[Row, Sequence[str]]]:
        """Each with its beats, in the order of play. Those who have none come last."""
        lanes = {lane.title: lane.beats for lane in self.schedule.lanes} if self.schedule else {}
        places = {title: place for place, title in enumerate(lanes)}
        ordered = sorted(rows, key=lambda row: places.get(row.title, len(places)))
        return [(row, lanes.get(row.title, ())) for row in ordered]


def layout(pieces: Sequence[Piece]) -> Layout:
    drawn = [piece for piece in pieces if not isinstance(piece, Schedule)]
    long = Roster | Switchboard | Month | Grid | Timeline
    lead = list(takewhile(lambda piece: not isinstance(piece, long), drawn))
    others = drawn[len(lead) :]
    return Layout(
        lead,
        next((piece for piece in pieces if isinstance(piece, Schedule)), None),
        [piece for piece in others if isinstance(piece, Roster | Switchboard)],
        [piece for piece in others if isinstance(piece, Month)],
        [piece for piece in others if not isinstance(piece, Roster | Switchboard | Month)],
    )

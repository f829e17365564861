"""What falls due as time passes, and the one loop that applies it to every character (T8)."""

import heapq
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from vade.core.scene import Character
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.time.place import Place


class Due(NamedTuple):
    """Something that will happen to a character: `happen(character, due, table)` gives them after.

    Dues of the same instant go by `order`. `what` names the kind, as in "Entropy".
    """

    when: datetime
    order: int
    rule: str
    what: str
    happen: Callable[[Any, "Due", Table], Character]


class Timed(NamedTuple):
    """A character on the clock. `dues(character, place, after)` is the next of each kind."""

    character: Character
    dues: Callable[[Any, Place, datetime], Sequence[Due]]
    offstage: bool = False  # not in the scene that advances, so no business of its players


Watch = Callable[[Timed, Due], None]


def run(
    cast: Sequence[Timed],
    calendar: Calendar,
    until: datetime,
    table: Table,
    watch: Watch | None = None,
) -> tuple[list[Character], datetime]:
    """The characters after all that falls due up to `until`, and the time at which it stopped."""
    place, characters = calendar.place, [timed.character for timed in cast]
    agenda: dict[datetime, list[tuple[int, int, Due]]] = {}
    instants: list[datetime] = []

    def schedule(index: int, after: datetime) -> None:
        dues = cast[index].dues(characters[index], place, after)
        if dues and (first := min(due.when for due in dues)) <= until:
            if first not in agenda:
                agenda[first] = []
                heapq.heappush(instants, first)
            agenda[first] += [(due.order, index, due) for due in dues if due.when == first]

    for index in range(len(cast)):
        schedule(index, calendar.now)
    while instants:
        now = heapq.heappop(instants)
        batch = sorted(agenda.pop(now), key=lambda item: item[:2])
        for _, index, due in batch:
            characters[index] = due.happen(characters[index], due, table)
            if watch:
                watch(cast[index], due)
        if table.clock_stopped:
            return characters, now
        for index in {index for _, index, _ in batch}:
            schedule(index, now)
    return characters, until

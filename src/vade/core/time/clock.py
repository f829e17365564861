"""What falls due as time passes, and the one loop that applies it to every character (T8)."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from vade.core.scene import Character
from vade.core.table import Table
from vade.core.text import listed
from vade.core.time.calendar import Calendar
from vade.core.time.place import Place
from vade.core.views.log import Effect, Event, Line, Roll
from vade.core.views.visibility import GM_ONLY, Shown

FOLD_FROM = 4  # this many of a kind in one advance become one line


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


@dataclass
class _Routine:
    """All that happened of one kind, with the first few times in full."""

    about: tuple[str, ...]
    due: Due
    last: datetime
    first_few: list[tuple[datetime, list[Shown[Line]]]] = field(default_factory=list)
    names: Counter[str] = field(default_factory=Counter)
    faces: list[str] = field(default_factory=list)


class Chronicle:
    """Watches an advance and tells it in order, with routine events folded together.

    A rule keeps a line out of the folds by telling it as a notice or an ending.
    """

    def __init__(self, table: Table, place: Place) -> None:
        self._table, self._place = table, place
        self._routines: dict[tuple[str, bool, str], _Routine] = {}
        self._landmarks: list[tuple[datetime, list[Shown[Line]]]] = []

    def __call__(self, timed: Timed, due: Due) -> None:
        events, self._table.events = self._table.events, []
        side, hidden = timed.character.side, (GM_ONLY,) * timed.offstage
        if any(isinstance(event, Effect) and event.kind != "effect" for event in events):
            self._landmarks.append((due.when, list(self._told(due.when, events, hidden))))
            return
        kind = side, timed.offstage, due.what
        if (routine := self._routines.get(kind)) is None:
            routine = self._routines[kind] = _Routine((side, *hidden), due, due.when)
        routine.last = due.when
        routine.names[timed.character.called] += 1
        for event in events:
            if isinstance(event, Roll):
                routine.faces.append(f"{event.rolled.total}{' (typed)' * event.rolled.typed}")
        if len(routine.first_few) < FOLD_FROM:
            routine.first_few.append((due.when, list(self._told(due.when, events, hidden))))

    def lines(self) -> list[Shown[Line]]:
        dated = []
        for routine in self._routines.values():
            if len(routine.first_few) == FOLD_FROM:
                dated.append((routine.due.when, [self._folded(routine)]))
            else:
                dated += routine.first_few
        dated += self._landmarks
        return [line for _, lines in sorted(dated, key=lambda item: item[0]) for line in lines]

    def _told(
        self, when: datetime, events: list[Event], hidden: tuple[str, ...]
    ) -> Iterator[Shown[Line]]:
        def stamped(shown: Shown[Line]) -> Shown[Line]:
            line = shown.item
            dated = Line(f"{self._place.say(when)}: {line.text}", line.rule, line.kind, line.total)
            return Shown(dated, shown.about + hidden, shown.otherwise and stamped(shown.otherwise))

        return (stamped(event.line()) for event in events)

    def _folded(self, routine: _Routine) -> Shown[Line]:
        first, last = self._place.say(routine.due.when), self._place.say(routine.last)
        who = listed([f"{name} ×{times}" for name, times in routine.names.items()])
        text = f"{first if first == last else f'{first} to {last}'}: {routine.due.what}: {who}."
        if routine.faces:
            text += f" Rolled {listed(routine.faces, most=24)}."
        return Shown(Line(text, routine.due.rule), routine.about)

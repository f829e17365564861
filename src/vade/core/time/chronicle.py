"""Telling what an advance did, in order, with routine events folded together."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from vade.core.phrases import Mention, Phrase, listing
from vade.core.text import listed
from vade.core.time.dues import Due, Timed
from vade.core.time.place import Place
from vade.core.views.log import Effect, Event, Line, Roll
from vade.core.views.visibility import GM_ONLY, Shown

FOLD_FROM = 4  # this many of a kind in one advance become one line


class _Happening(NamedTuple):
    when: datetime
    lines: list[Shown[Line]]


@dataclass
class _Run:
    """All that happened of one kind, with the first few times in full."""

    about: tuple[str, ...]
    first: Due
    last: datetime
    first_few: list[_Happening] = field(default_factory=list)
    times: Counter[Mention] = field(default_factory=Counter)
    faces: list[str] = field(default_factory=list)


class Chronicle:
    """One scene's account. A rule keeps a line out of the folds by telling it as a notice."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._runs: dict[tuple[tuple[str, ...], str], _Run] = {}
        self._landmarks: list[_Happening] = []

    def add(self, timed: Timed, due: Due, events: list[Event]) -> None:
        hidden = (GM_ONLY,) if timed.offstage else ()
        if any(isinstance(event, Effect) and event.kind != "effect" for event in events):
            self._landmarks.append(self._happening(due.when, events, hidden))
            return
        about = (timed.character.side, *hidden)
        if (about, due.what) not in self._runs:
            self._runs[about, due.what] = _Run(about, due, due.when)
        run = self._runs[about, due.what]
        run.last = due.when
        run.times[timed.character.mention] += 1
        run.faces += [_face(event) for event in events if isinstance(event, Roll)]
        if len(run.first_few) < FOLD_FROM:
            run.first_few.append(self._happening(due.when, events, hidden))

    def lines(self) -> list[Shown[Line]]:
        happenings = []
        for run in self._runs.values():
            if len(run.first_few) == FOLD_FROM:
                happenings.append(_Happening(run.first.when, [self._folded(run)]))
            else:
                happenings += run.first_few
        happenings += self._landmarks
        happenings.sort(key=lambda happening: happening.when)
        return [line for happening in happenings for line in happening.lines]

    def _happening(
        self, when: datetime, events: list[Event], hidden: tuple[str, ...]
    ) -> _Happening:
        def dated(shown: Shown[Line]) -> Shown[Line]:
            phrase = Phrase("{}: {}", self._place.say(when), shown.item.phrase)
            stand_in = dated(shown.otherwise) if shown.otherwise else None
            return Shown(replace(shown.item, phrase=phrase), shown.about + hidden, stand_in)

        return _Happening(when, [dated(event.line()) for event in events])

    def _folded(self, run: _Run) -> Shown[Line]:
        first, last = self._place.say(run.first.when), self._place.say(run.last)
        span = first if first == last else f"{first} to {last}"
        who = listing([Phrase("{} ×{}", each, times) for each, times in run.times.items()])
        rolled = f" Rolled {listed(run.faces, most=24)}." if run.faces else ""
        phrase = Phrase("{}: {}: {}.{}", span, run.first.what, who, rolled)
        return Shown(Line(phrase, run.first.rule), run.about)


def _face(roll: Roll) -> str:
    return f"{roll.rolled.total} (typed)" if roll.rolled.typed else str(roll.rolled.total)

"""Telling what an advance did, in order, with what comes again and again folded together."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import NamedTuple

from vade.core.phrases import Mention, Phrase, joined
from vade.core.scene import Character
from vade.core.text import listed
from vade.core.time.account import Account, Gauge, Track
from vade.core.time.dues import Due
from vade.core.time.place import Place, say_local
from vade.core.time.routines import RoutineRun
from vade.core.views.log import Effect, Event, Line, Roll
from vade.core.views.visibility import Shown

FOLD_FROM = 4  # this many of a kind in one advance become one line
MOST_FACES = 24  # in a folded line; the account has every one

Topics = tuple[str, ...]


class _Happening(NamedTuple):
    """`hidden` are the topics that its lines give away here, besides their own."""

    when: datetime
    events: Sequence[Event]
    hidden: Topics
    turn: int = 0  # among those of one instant


@dataclass
class _Run:
    """All that happened of one kind, with the first few times in full."""

    hidden: Topics
    first: Due
    last: datetime
    first_few: list[_Happening] = field(default_factory=list)
    times: Counter[Mention] = field(default_factory=Counter)
    faces: dict[Mention, list[str]] = field(default_factory=dict)


class _Nights(NamedTuple):
    """The first few nights of a routine on which anything happened."""

    who: Character
    hidden: Topics
    first_few: list[_Happening]

    @property
    def are_folded(self) -> bool:
        return len(self.first_few) == FOLD_FROM


class Chronicle:
    """One scene's story. A rule keeps a line out of the folds by telling it as a notice."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._runs: dict[tuple[str, str, str, Topics], _Run] = {}
        self._nights: dict[RoutineRun, _Nights] = {}
        self._landmarks: list[_Happening] = []
        self._with_dice: list[_Happening] = []
        self._tracks: dict[Mention, Track] = {}
        self._turns = 0

    def add_due(self, who: Character, due: Due, events: list[Event], hidden: Topics) -> None:
        happening = self._happening(due.when, events, hidden)
        faces = [_face(event) for event in events if isinstance(event, Roll)]
        if faces:
            self._with_dice.append(happening)
        if any(isinstance(event, Effect) and event.kind != "effect" for event in events):
            self._landmarks.append(happening)
            return
        alone = "" if who.in_list else who.called  # only a crowd shares a line
        kind = who.side, alone, due.what, hidden
        if kind not in self._runs:
            self._runs[kind] = _Run(hidden, due, due.when)
        run = self._runs[kind]
        run.last = due.when
        run.times[who.mention] += 1
        run.faces.setdefault(who.mention, []).extend(faces)
        if len(run.first_few) < FOLD_FROM:
            run.first_few.append(happening)

    def add_night(
        self,
        who: Character,
        routine: RoutineRun,
        now: datetime,
        events: list[Event],
        hidden: Topics,
    ) -> None:
        nights = self._nights.setdefault(routine, _Nights(who, hidden, []))
        if not events:
            return
        happening = self._happening(now, events, hidden)
        self._with_dice.append(happening)
        if not nights.are_folded:
            nights.first_few.append(happening)

    def add_gauge(self, who: Character, gauge: Gauge, now: datetime, hidden: Topics) -> None:
        if (track := self._tracks.get(who.mention)) is None:
            title = Line(Phrase("{}'s {}", who, gauge.name).as_sentence())
            track = self._tracks[who.mention] = Track(Shown(title, (who.part, *hidden)), [])
        if not track.points or track.points[-1][1] != gauge.value:
            track.points.append((self._place.local(now), gauge.value))

    def _happening(self, when: datetime, events: list[Event], hidden: Topics) -> _Happening:
        self._turns += 1
        return _Happening(when, events, hidden, self._turns)

    def lines(self) -> list[Shown[Line]]:
        """What happened in order of time, and then each long routine in brief."""
        happenings, summaries = list(self._landmarks), []
        for run in self._runs.values():
            if len(run.first_few) < FOLD_FROM:
                happenings += run.first_few
        for routine, nights in self._nights.items():
            if nights.are_folded:
                happenings += [
                    _Happening(when, [effect], nights.hidden, self._turns + 1)
                    for when, effect in routine.headlines
                ]
                summaries += [_hidden(each.line(), nights.hidden) for each in routine.summary()]
                summaries += self._course(nights.who)
            else:
                happenings += nights.first_few
            summaries += [_hidden(each.line(), nights.hidden) for each in routine.missed()]
        told = [(each.when, each.turn, self._dated(each)) for each in happenings]
        told += [
            (run.first.when, run.first_few[0].turn, [self._folded(run)])
            for run in self._runs.values()
            if len(run.first_few) == FOLD_FROM
        ]
        told.sort(key=lambda item: item[:2])
        return [line for _, _, lines in told for line in lines] + summaries

    def _dated(self, happening: _Happening) -> list[Shown[Line]]:
        def dated(shown: Shown[Line]) -> Shown[Line]:
            phrase = Phrase("{}: {}", self._place.say(happening.when), shown.item.phrase)
            stand_in = dated(shown.otherwise) if shown.otherwise else None
            return Shown(replace(shown.item, phrase=phrase), shown.about, stand_in)

        return [_hidden(dated(event.line()), happening.hidden) for event in happening.events]

    def _folded(self, run: _Run) -> Shown[Line]:
        first, last = self._place.say(run.first.when), self._place.say(run.last)
        span = first if first == last else f"{first} to {last}"
        rolls, each = sum(map(len, run.faces.values())), []
        for who, times in run.times.items():
            faces = listed(run.faces[who], most=MOST_FACES) if rolls <= MOST_FACES else ""
            often = "once" if times == 1 else f"{times:,} times"
            each.append(Phrase("{}, {}{}", who, often, f", rolling {faces}" if faces else ""))
        rest = f" The full account has its {rolls:,} rolls." if rolls > MOST_FACES else ""
        phrase = Phrase("{}: {} ({}).{}", span, run.first.what, joined("; ", each), rest)
        about = run.hidden or tuple(who.part for who in run.times)
        return Shown(Line(phrase, run.first.rule), about)

    def _course(self, who: Character) -> list[Shown[Line]]:
        """Where their gauge began and ended, and its extremes."""
        if (track := self._tracks.get(who.mention)) is None:
            return []
        title, points = track.title.item.phrase, track.points
        low, high = (pick(points, key=lambda point: point[1]) for pick in (min, max))
        phrase = Phrase("{} stayed at {}.", title, low[1])
        if low != high:
            template = "{} went from {} to {}. Its lowest was {}, on {}, and its highest {}, on {}."
            extremes = low[1], say_local(low[0]), high[1], say_local(high[0])
            phrase = Phrase(template, title, points[0][1], points[-1][1], *extremes)
        return [Shown(Line(phrase, "T8"), track.title.about)]

    def account(self, start: datetime, end: datetime, rest: str) -> Account | None:
        """Every night and every roll, and each gauge that moved. None if there is nothing."""
        local, rows = self._place.local, []
        numbers: dict[Hashable, int] = {}
        lines: list[Shown[Line]] = []
        for when, events, hidden, _ in self._with_dice:
            row = []
            for event in events:
                if (key := (_likeness(event), hidden)) not in numbers:
                    numbers[key] = len(lines)
                    lines.append(_hidden(event.line(), hidden))
                row.append(numbers[key])
            rows.append((local(when), tuple(row)))
        tracks = [track for track in self._tracks.values() if len(track.points) > 1]
        if not (rows or tracks or rest):
            return None
        return Account(local(start), local(end), lines, rows, tracks, rest)


def _hidden(shown: Shown[Line], topics: Topics) -> Shown[Line]:
    if not topics:
        return shown
    stand_in = _hidden(shown.otherwise, topics) if shown.otherwise else None
    return Shown(shown.item, shown.about + topics, stand_in)


def _likeness(event: Event) -> Hashable:
    """The same for two events that make the same line."""
    if isinstance(event, Roll):
        sums = tuple(event.target), tuple(event.added), event.margin, event.verdict
        return event.by, event.why, event.rule, event.rolled, event.about, event.whose, sums
    return event._replace(text=str(event.text), otherwise=str(event.otherwise))


def _face(roll: Roll) -> str:
    return f"{roll.rolled.total} (typed)" if roll.rolled.typed else str(roll.rolled.total)

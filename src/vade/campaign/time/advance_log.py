"""Which scenes are told of each thing that an advance does (T8)."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from vade.campaign.storage.journal import NO_SCENE
from vade.campaign.storage.models import stored_system
from vade.campaign.time.routines import Followed
from vade.core.features import HasRoutines
from vade.core.phrases import Phrase, typed_or
from vade.core.rulesets import Ruleset
from vade.core.scene import Character
from vade.core.table import Table
from vade.core.text import counted, listed
from vade.core.time.account import ClosingLine
from vade.core.time.calendar import Calendar
from vade.core.time.chronicle import Chronicle, Topics
from vade.core.time.dues import Due, Timed
from vade.core.time.routines import Follower
from vade.core.views.log import Effect, Event, Lines
from vade.core.views.visibility import GM_ONLY, public


class OnClock(NamedTuple):
    """A character, their game, and the scenes in which what happens to them is told (T8)."""

    game: str
    timed: Timed
    ruleset: Ruleset
    told_in: tuple[int, ...]


class Stories:
    """Watches an advance from the scene with this `number`, and keeps each scene's chronicle."""

    def __init__(
        self,
        number: int,
        everyone: Sequence[OnClock],
        routines: Sequence[Followed],
        calendar: Calendar,
        table: Table,
    ) -> None:
        self._number, self._everyone, self._table = number, everyone, table
        self._start, self._place = calendar.now, calendar.place
        self._homes = {each.follower.at: each.scene for each in routines}
        self._chronicles: dict[int, Chronicle] = defaultdict(lambda: Chronicle(self._place))
        self._told = {number}
        systems = [stored_system(game) for game in {each.game for each in everyone}]
        self._gauges = {each.name: each.gauge for each in systems if isinstance(each, HasRoutines)}
        for at, each in enumerate(everyone):
            self._read_gauge(at, each.timed.character, self._start)

    def saw_due(self, index: int, due: Due, characters: Sequence[Character]) -> None:
        events = self._events()
        for scene, hidden in self._audience(index):
            self._chronicles[scene].add_due(characters[index], due, events, hidden)
            self._told.add(scene)
        self._read_gauge(index, characters[index], due.when)

    def saw_night(self, follower: Follower, now: datetime, characters: Sequence[Character]) -> None:
        """Only its own scene's players hear of a night, since it names that scene's victims."""
        if not ((events := self._events()) or follower.routine.missed()):
            return
        who, home = characters[follower.at], self._homes[follower.at]
        touched = (
            scene for at in follower.stage.changed for scene in self._everyone[at].told_in[:1]
        )
        for scene in {self._number, *touched} | ({home} - {NO_SCENE}):
            hidden = () if scene == home != NO_SCENE else (GM_ONLY,)
            self._chronicles[scene].add_night(who, follower.routine, now, events, hidden)
            self._told.add(scene)
        for index, then in follower.stage.steps:
            self._read_gauge(index, then, now)

    def _events(self) -> list[Event]:
        events, self._table.events = self._table.events, []
        return events

    def _audience(self, index: int) -> Iterator[tuple[int, Topics]]:
        """The scenes that hear of a character, and what keeps it from each one's players."""
        _, timed, _, told_in = self._everyone[index]
        yield self._number, (GM_ONLY,) if timed.offstage else ()
        for scene in {*told_in, self._homes.get(index, NO_SCENE)} - {self._number, NO_SCENE}:
            yield scene, ()

    def _read_gauge(self, index: int, who: Character, now: datetime) -> None:
        gauge_of = self._gauges.get(self._everyone[index].game)
        if gauge_of and (gauge := gauge_of(who)):
            for scene, hidden in self._audience(index):
                self._chronicles[scene].add_gauge(who, gauge, now, hidden)

    def told(self, now: datetime, until: datetime) -> dict[int, Lines]:
        """Each scene's lines, once the clock has stopped at `now` on its way to `until`."""
        rest, stories = self._as_typed(until) if now < until else "", {}
        for scene in self._told:
            chronicle = self._chronicles[scene]
            account = chronicle.account(self._start, now, rest)
            closing = ClosingLine(f"It is now {self._place.say(now)}.", "T8", account=account)
            stories[scene] = [*chronicle.lines(), public(closing)]
        if rest:
            left = _span(self._place.local(until) - self._place.local(now), until - now)
            how = typed_or(f"To go on: advance to={rest}", "You can advance the rest of the way.")
            news = Phrase("The clock stopped {} short of {}. {}", left, self._place.say(until), how)
            stories[self._number].append(Effect("T8", news, (GM_ONLY,), kind="notice").line())
        return stories

    def _as_typed(self, moment: datetime) -> str:
        """With its offset, if the local time alone would mean an earlier moment."""
        local = self._place.local(moment)
        if self._place.instant(local) != moment:
            local = moment.astimezone(self._place.zone)
        return local.isoformat(timespec="seconds" if local.second else "minutes")


def _span(by_calendar: timedelta, elapsed: timedelta) -> str:
    """Days are the calendar's, so that a clock change adds no odd hour."""
    span = by_calendar if by_calendar.days > 0 else elapsed
    hours, minutes = divmod(span.seconds // 60, 60)
    parts = {"day": span.days, "hour": hours, "minute": minutes}
    return listed([counted(number, unit) for unit, number in parts.items() if number]) or "just"

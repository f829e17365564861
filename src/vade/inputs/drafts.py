"""Making a scene from its values, and changing one (T1, T5)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Protocol
from zoneinfo import ZoneInfo

from vade import systems
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, located
from vade.core.features import HasConditions, first_date_of
from vade.core.phrases import Phrase, listing
from vade.core.scene import Character, Scene, Seating
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw, build
from vade.core.schema.paths import changed
from vade.core.system import System
from vade.core.table import Table, Unlogged
from vade.core.text import fold, nearest, quoted
from vade.core.time.calendar import PARIS, Calendar
from vade.core.views.visibility import NOTES, ODDS

EVERYTHING = "all"


def system_of(scene: Scene) -> System[Scene]:
    return systems.find(scene.system)


def title(scene: Scene) -> Phrase:
    return Phrase("{}: {}", system_of(scene).title, listing(list(scene.cast()), most=4))


def present() -> datetime:
    return datetime.now(UTC).replace(second=0, microsecond=0)


@dataclass(frozen=True)
class Draft:
    """A scene as it was written: tidied, with its files read, and not yet checked.

    `notes` are what the GM should check in those files, each with the side that it is about.
    """

    system: System[Scene]
    values: Raw
    notes: Sequence[tuple[str, str]] = ()
    origin: str = ""
    written: Raw | None = None  # the values before the `overrides`, if there are any
    overrides: Changes = ()

    def changed(self, changes: Changes) -> "Draft":
        return replace(
            self,
            values=changed(self.system.scene, self.values, changes),
            written=self.values if self.written is None else self.written,
            overrides=(*self.overrides, *changes),
        )

    def scene(self, changes: Changes = ()) -> Scene:
        """The scene at its start, outside any campaign."""
        values = self.changed(changes).values
        with located(self.origin):
            calendar = first_calendar(self.system, values.get("calendar", {}), present())
            return make(self.system, values, calendar, Unlogged(Dice()))


@dataclass(frozen=True)
class Running:
    """A scene under way, for asking what a change would do to it."""

    base: Scene

    @property
    def system(self) -> System[Scene]:
        return system_of(self.base)

    def scene(self, changes: Changes = ()) -> Scene:
        if not changes:
            return self.base
        values = changed(type(self.base), self.base.model_dump(), changes)
        return remake(self.base, values, Unlogged(Dice()))


class WhatIf(Protocol):
    """A scene that can be asked what it would be with some changes."""

    @property
    def system(self) -> System[Scene]: ...

    def scene(self, changes: Changes = ()) -> Scene: ...


def first_calendar(system: System[Scene] | None, given: Raw, now: datetime) -> Calendar:
    """The calendar of a new campaign, or of a scene outside one (T8)."""
    return checked_calendar({"now": first_date_of(system) or now} | given)


def checked_calendar(values: Raw) -> Calendar:
    """A calendar whose date, if it has no zone of its own, is read as local to its place."""
    zone = PARIS
    if values.get("timezone", PARIS) != PARIS:
        zone = build(Calendar, {"timezone": values["timezone"]}, at="calendar").timezone
    return build(Calendar, values, ZoneInfo(zone), at="calendar")


def make(system: System[Scene], values: Raw, calendar: Calendar, table: Table) -> Scene:
    return _checked(system, values, calendar, None, table)


def remake(before: Scene, values: Raw, table: Table) -> Scene:
    """The scene after `set` has changed its values."""
    calendar = checked_calendar(values["calendar"])
    if calendar.now != before.calendar.now:
        raise BadInput("Only advance moves the clock (T8).", field="calendar.now")
    return _checked(system_of(before), values, before.calendar.moved_to(calendar), before, table)


def _checked(
    system: System[Scene], values: Raw, calendar: Calendar, before: Scene | None, table: Table
) -> Scene:
    if fold(values.get("system", system.name)) != system.name:
        raise BadInput("A scene cannot change its game. Start another.", field="system")
    values = values | {"system": system.name, "calendar": calendar}
    scene: Scene = build(system.scene, values, calendar.place.zone)
    _refuse_namesakes(scene, before)
    if isinstance(system, HasConditions):
        scene = scene.recast(list(_completed(system, scene)))
    return system.ready(scene.but(table=_seating(system, scene.table)), before, table)


def _completed(system: HasConditions[Scene], scene: Scene) -> Iterator[Character]:
    for side in system.sides.values():
        for number, character in enumerate(scene.characters(side.key), 1):
            with located(under=f"{side.key}.{number}" if side.is_list else side.key):
                character = system.completed(character, scene.rulings, scene.calendar)
            yield character


def _refuse_namesakes(scene: Scene, before: Scene | None) -> None:
    if before and [who.name for who in before.cast()] == [who.name for who in scene.cast()]:
        return  # a stored scene may have two names that differ only in their apostrophes
    seen = set()
    for character in scene.cast():
        if character.name and fold(character.name) in seen:
            message = Phrase(
                "Two characters are called {}. A name is one character (T6).", character
            )
            raise BadInput(message, field=character.side)
        seen.add(fold(character.name or ""))


def _seating(system: System[Scene], given: Seating) -> Seating:
    every = list(system.sides)
    players: Sequence[str] = given.players
    if "players" not in given.model_fields_set:
        players = [side for side in every if side not in system.gm_sides]
    return given.but(
        players=topics(players, every, "table.players"),
        reveal=topics(given.reveal, [*every, ODDS, NOTES], "table.reveal"),
        real_dice=topics(given.real_dice, every, "table.real_dice"),
    )


def topics(written: Sequence[str], valid: Sequence[str], field: str) -> tuple[str, ...]:
    """Those of `valid` that were written, where "all" is each of them."""
    if not written:
        return ()
    words = {fold(word) for word in written}
    if unknown := sorted(words - {*valid, EVERYTHING}):
        hint = nearest(unknown[0], [*valid, EVERYTHING])
        raise BadInput(f"{quoted(unknown[0])} is not known here. {hint}", field=field)
    return tuple(topic for topic in valid if topic in words or EVERYTHING in words)

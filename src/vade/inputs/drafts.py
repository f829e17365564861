"""Making a scene from its values, and changing one (T1, T5)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Protocol

from vade import systems
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, located
from vade.core.scene import Character, Scene, Seating
from vade.core.schema.coerce import Raw, build
from vade.core.schema.paths import Changes, changed
from vade.core.system import System
from vade.core.table import Table, Unlogged
from vade.core.text import fold, listed, nearest, quoted
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import NOTES, ODDS

EVERYTHING = "all"


def system_of(scene: Scene) -> System[Scene]:
    return systems.find(scene.system)


def title(scene: Scene) -> str:
    return f"{system_of(scene).title}: {listed([who.called for who in scene.cast()], most=4)}"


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
    overrides: tuple[Changes, ...] = ()

    def changed(self, changes: Changes) -> "Draft":
        return replace(
            self,
            values=changed(self.system.scene, self.values, changes),
            written=self.values if self.written is None else self.written,
            overrides=(*self.overrides, changes),
        )

    def scene(self, changes: Changes | None = None) -> Scene:
        """The scene at its start, outside any campaign."""
        values = self.changed(changes or {}).values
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

    def scene(self, changes: Changes | None = None) -> Scene:
        if not changes:
            return self.base
        values = changed(type(self.base), self.base.model_dump(), changes)
        return remake(self.base, values, Unlogged(Dice()))


class WhatIf(Protocol):
    """A scene that can be asked what it would be with some changes."""

    @property
    def system(self) -> System[Scene]: ...

    def scene(self, changes: Changes | None = None) -> Scene: ...


def first_calendar(system: System[Scene] | None, given: Raw, now: datetime) -> Calendar:
    """The calendar of a new campaign, or of a scene outside one (T8)."""
    default = system.default_now if system else None
    return checked_calendar({"now": default or now} | given)


def checked_calendar(values: Raw) -> Calendar:
    place = build(
        Calendar, {key: values[key] for key in values if key != "now"}, at="calendar"
    ).place
    return build(Calendar, values, place.zone, at="calendar")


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
    cast: list[Character] = []
    for side, spec in system.sides.items():
        for number, character in enumerate(scene.characters(side), 1):
            with located(under=f"{side}.{number}" if spec.kind == "sections" else side):
                cast.append(system.settle(character, scene.rulings, calendar))
    scene = scene.recast(cast).but(table=_seating(system, scene.table))
    ready: Scene = system.ready(scene, before, table)
    return ready


def _refuse_namesakes(scene: Scene, before: Scene | None) -> None:
    if before and [who.name for who in before.cast()] == [who.name for who in scene.cast()]:
        return  # a stored scene may have two names that differ only in their apostrophes
    seen = set()
    for character in scene.cast():
        if character.name and fold(character.name) in seen:
            message = f"Two characters are called {character.name}. A name is one character (T6)."
            raise BadInput(message, field=character.side)
        seen.add(fold(character.name or ""))


def _seating(system: System[Scene], given: Seating) -> Seating:
    every = list(system.sides)
    players = [side for side in every if side not in system.gm_sides]
    return Seating(
        players=topics(
            given.players if "players" in given.model_fields_set else players,
            every,
            "table.players",
        ),
        reveal=topics(given.reveal, [*every, ODDS, NOTES], "table.reveal"),
        real_dice=topics(given.real_dice, every, "table.real_dice"),
    )


def topics(written: Sequence[str], valid: Sequence[str], field: str) -> tuple[str, ...]:
    """Those of `valid` that were written, where "all" is each of them."""
    words = {fold(word) for word in written}
    if unknown := sorted(words - {*valid, EVERYTHING}):
        hint = nearest(unknown[0], [*valid, EVERYTHING])
        raise BadInput(f"{quoted(unknown[0])} is not known here. {hint}", field=field)
    return tuple(topic for topic in valid if topic in words or EVERYTHING in words)

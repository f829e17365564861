"""Making a scene from its values, and changing one (T1, T5)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Protocol

from vade import systems
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, located
from vade.core.phrases import Phrase, listing
from vade.core.rulesets import Ruleset
from vade.core.scene import Character, Scene, Seating, cast_by_path
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw, build
from vade.core.schema.paths import changed
from vade.core.system import System
from vade.core.table import Table, Unlogged
from vade.core.text import fold, nearest, quoted
from vade.core.time.calendar import Calendar
from vade.core.time.cities import city_named
from vade.core.time.zones import PARIS, zone_named
from vade.core.views.visibility import TOPICS
from vade.inputs import bestiary

EVERYTHING = "all"


def system_of(scene: Scene) -> System[Scene]:
    return systems.find(scene.system)


def title(scene: Scene) -> Phrase:
    return titled(system_of(scene), list(scene.cast()))


def titled(system: System[Scene], cast: Sequence[object]) -> Phrase:
    return Phrase("{}: {}", system.title, listing(cast, most=4))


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
    prepared: str = ""  # the title under which the campaign keeps it, until it starts (T16)
    follows: int = 0  # the scene that it follows on from (T10)

    def changed(self, changes: Changes) -> "Draft":
        """The changes may name bestiary entries, but no files."""
        written = self.values if self.written is None else self.written
        written, values = (
            bestiary.vacated(self.system, x, changes) for x in (written, self.values)
        )
        changes = bestiary.in_changes(self.system, changes, values)
        values = changed(self.system.scene, values, changes)
        return replace(self, values=values, written=written, overrides=(*self.overrides, *changes))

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
        changes = bestiary.in_changes(self.system, changes)
        values = changed(type(self.base), self.base.model_dump(), changes)
        return remake(self.base, values, Unlogged(Dice()))


class WhatIf(Protocol):
    """A scene that can be asked what it would be with some changes."""

    @property
    def system(self) -> System[Scene]: ...

    def scene(self, changes: Changes = ()) -> Scene: ...


def first_calendar(system: System[Scene] | None, given: Raw, now: datetime) -> Calendar:
    """The calendar of a new campaign, or of a scene outside one (T8)."""
    if given.get("city") and given.keys() & {"latitude", "longitude", "timezone"}:
        message = "Give a city, or the latitude, longitude and time zone, but not both."
        raise BadInput(message, field="calendar.city")
    return checked_calendar({"now": (system and system.first_date) or now} | given)


def checked_calendar(values: Raw) -> Calendar:
    """A calendar whose date, if it has no zone of its own, is read as local to its place."""
    if city := values.get("city"):
        values = values | city_named(city, "calendar.city").coordinates | {"city": None}
    zone = PARIS
    if values.get("timezone", PARIS) != PARIS:
        zone = build(Calendar, {"timezone": values["timezone"]}, at="calendar").timezone
    return build(Calendar, values, zone_named(zone), at="calendar")


def make(system: System[Scene], values: Raw, calendar: Calendar, table: Table) -> Scene:
    return _checked(system, values, calendar, None, table)


def remake(before: Scene, values: Raw, table: Table) -> Scene:
    """The scene after `set` has changed its values."""
    calendar = checked_calendar(values["calendar"])
    if calendar.now != before.calendar.now:
        raise BadInput("Only advance moves the clock (T8).", field="calendar.now")
    return _checked(system_of(before), values, before.calendar.moved_to(calendar), before, table)


def reseated(scene: Scene, changes: Changes) -> Scene:
    """The scene after changes to its `table` alone."""
    values = changed(type(scene), {"table": scene.table.model_dump()}, changes)
    after = scene.but(table=build(Seating, values["table"], at="table"))
    return after.but(table=_seating(system_of(scene), after, scene))


def _checked(
    system: System[Scene], values: Raw, calendar: Calendar, before: Scene | None, table: Table
) -> Scene:
    if fold(values.get("system", system.name)) != system.name:
        raise BadInput("A scene cannot change its game. Start another.", field="system")
    values = values | {"system": system.name, "calendar": calendar}
    scene: Scene = build(system.scene, values, calendar.place.zone)
    # A stored scene may have two names that differ only in their apostrophes.
    if not before or _names(before) != _names(scene):
        refuse_namesakes(scene)
    scene = scene.recast(list(_completed(system, scene)))
    return system.ready(scene.but(table=_seating(system, scene, before)), before, table)


def _completed(system: System[Scene], scene: Scene) -> Iterator[Character]:
    ruleset = Ruleset.of(scene)
    for side in system.sides.values():
        for number, character in enumerate(scene.characters(side.key), 1):
            with located(under=f"{side.key}.{number}" if side.is_list else side.key):
                character = system.completed_character(character, ruleset, scene.calendar)
            yield character


def _names(scene: Scene) -> list[tuple[str | None, str | None]]:
    return [(who.name, who.goes_by) for who in scene.cast()]


def refuse_namesakes(scene: Scene) -> None:
    """Neither the GM nor the players could tell such characters apart."""
    seen: dict[str, Character] = {}
    for path, character in cast_by_path(scene).items():
        for name in filter(None, (character.name, character.goes_by)):
            if (other := seen.setdefault(fold(name), character)) is character:
                continue
            if name == character.name and fold(other.name or "") == fold(name):
                message = Phrase(
                    "Two characters are called {}. A name is one character (T6).", character
                )
            else:
                template = "{} and {} would both go by {}. Give one of them another alias (T15)."
                message = Phrase(template, other, character, name)
            key = "name" if name == character.name else "alias"
            raise BadInput(message, field=f"{path}.{key}")


def _seating(system: System[Scene], scene: Scene, before: Scene | None) -> Seating:
    every, given = list(system.sides), scene.table
    players: Sequence[str] = given.players
    if "players" not in given.model_fields_set:
        players = [side for side in every if side not in system.gm_sides]
    # A party's side is listed once someone is on it, and the campaign then seats them.
    empty = [side for side in every if side not in system.gm_sides and not scene.characters(side)]
    players = _players(scene, players, before.table.players if before else ())
    return given.but(
        players=tuple(each for each in players if each not in empty),
        reveal=topics(given.reveal, [*every, *TOPICS], "table.reveal"),
        real_dice=topics(given.real_dice, every, "table.real_dice"),
    )


def _players(scene: Scene, written: Sequence[str], before: Sequence[str]) -> tuple[str, ...]:
    """Sides, and the names of those in a list. Someone listed `before` may since have left."""
    every = list(system_of(scene).sides)
    cast = {fold(who.name): who for who in scene.cast() if who.name}
    sides, names = [], []
    for word in written:
        if fold(word) in (*every, EVERYTHING):
            sides.append(word)
        elif (who := cast.get(fold(word))) and who.in_list:
            names.append(who.called)
        elif who:
            sides.append(who.side)
        elif word not in before:
            hint = nearest(word, [*every, EVERYTHING, *(who.called for who in cast.values())])
            raise BadInput(f"{quoted(word)} is not known here. {hint}", field="table.players")
    return (*topics(sides, every, "table.players"), *dict.fromkeys(names))


def topics(written: Sequence[str], valid: Sequence[str], field: str) -> tuple[str, ...]:
    """Those of `valid` that were written, where "all" is each of them."""
    if not written:
        return ()
    words = {fold(word) for word in written}
    if unknown := sorted(words - {*valid, EVERYTHING}):
        hint = nearest(unknown[0], [*valid, EVERYTHING])
        raise BadInput(f"{quoted(unknown[0])} is not known here. {hint}", field=field)
    return tuple(topic for topic in valid if topic in words or EVERYTHING in words)

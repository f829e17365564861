"""Asking what a change would do to a scene. It is made just as it would be if it were applied."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from vade.campaign import rulesets
from vade.campaign.people import casting
from vade.campaign.people.sheets import Sheets
from vade.campaign.play import set_move
from vade.campaign.storage.world import World
from vade.campaign.time import clock
from vade.core.dice.rolls import Dice
from vade.core.errors import BadInput, located
from vade.core.scene import Scene
from vade.core.schema import paths
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.table import Table, Unlogged
from vade.core.text import fold
from vade.core.time.calendar import Calendar
from vade.inputs import bestiary, scene_files
from vade.inputs.drafts import Draft, present, system_of


def starting_values(
    world: World, draft: Draft, now: datetime, table: Table
) -> tuple[Raw, Calendar]:
    """With the campaign's clock, house numbers and records. Odds and play both start here."""
    system, values = draft.system, draft.values
    calendar = clock.calendar_for(world, system, values.get("calendar", {}), now, table)
    values = rulesets.with_kept(world, system, values)
    values = casting.with_records(world, system, values, calendar, table)
    return system.following_on(values, table) if draft.follows else values, calendar


@dataclass(frozen=True)
class Underway:
    """A scene of the campaign. A change does to it what `set` would."""

    world: World
    base: Scene

    @property
    def system(self) -> System[Scene]:
        return system_of(self.base)

    def scene(self, changes: Changes = ()) -> Scene:
        if not changes:
            return self.base
        changes, _ = scene_files.with_files(self.system, changes)
        return set_move.changed_scene(self.world, self.base, changes, Unlogged(Dice()))

    def changed(self, changes: Changes) -> "Underway":
        return Underway(self.world, self.scene(changes))


@dataclass(frozen=True)
class Unstarted:
    """A draft, with the records and the clock that it would start with in a campaign."""

    world: World
    draft: Draft

    @property
    def system(self) -> System[Scene]:
        return self.draft.system

    @property
    def values(self) -> Raw:
        return self._with_records[0]

    @property
    def notices(self) -> list[str]:
        """What the campaign has otherwise than the draft had it."""
        return self._with_records[1]

    @cached_property
    def _with_records(self) -> tuple[Raw, list[str]]:
        world, table = World(self.world), Table(Dice())
        with located(self.draft.origin):
            given = replace(self.draft, values=casting.given(world, self.draft))
            values, calendar = starting_values(world, given, present(), table)
        notices = [event.line().item.text for event in table.events]
        return values | {"calendar": calendar.model_dump()}, notices

    @cached_property
    def fixed(self) -> dict[str, str]:
        """By path, whose record has a lasting figure that no draft can change (T7)."""
        sheets, found = Sheets(self.world, self.system.name), dict[str, str]()
        for path, who in casting.by_path(self.system, self.values).items():
            role = self.system.sides[path.partition(".")[0]].role
            if record := sheets.record(role, who.get("name")):
                for key in casting.fixed(sheets, role, record):
                    found[f"{path}.{key}"] = who["name"]
        return found

    def scene(self, changes: Changes = ()) -> Scene:
        """The same as `changed(changes).scene()`, but it looks up records only for a new cast."""
        recasting = ("name", bestiary.KEY, *self.system.sides)
        if any(fold(each.path.steps[-1]) in recasting for each in changes):
            return self.changed(changes).scene()
        self._refuse_fixed(changes)
        return Draft(self.system, self.values, origin=self.draft.origin).scene(changes)

    def changed(self, changes: Changes) -> "Unstarted":
        return replace(self, draft=scene_files.overridden(self.draft, changes))

    def _refuse_fixed(self, changes: Changes) -> None:
        before = casting.by_path(self.system, self.values)
        after = casting.by_path(self.system, paths.changed(self.system.scene, self.values, changes))
        for path, was in before.items():
            for key in after[path] if after[path] is not was else ():
                if after[path][key] != was.get(key) and (name := self.fixed.get(f"{path}.{key}")):
                    message = f"This comes from {name}'s record. Change it on their page."
                    raise BadInput(message, field=f"{path}.{key}")

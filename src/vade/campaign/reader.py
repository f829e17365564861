"""All that a face can look up in a campaign. Nothing here changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

from vade.campaign import access, advance, characters, clock, records
from vade.campaign.journal import NO_SCENE, Doc, Entry
from vade.campaign.store import Store
from vade.campaign.what_if import Underway, Unstarted
from vade.campaign.world import World, inverse
from vade.core.dice.rolls import Dice
from vade.core.errors import located
from vade.core.scene import Scene
from vade.core.schema.changes import Changes
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import Seat, Sight
from vade.inputs.drafts import Draft, first_calendar, present, system_of, title

BEST_PLAY = "best play"


@dataclass(frozen=True)
class Position:
    """A scene as it stands. A move that `follows` another entry than `head` is stale."""

    number: int
    scene: Scene
    head: int
    waiting: Entry | None
    can_undo: bool
    can_redo: bool
    players_see: Sight
    assumes_best_play: bool  # of the odds on its screens; otherwise they take the scene's tactics

    @property
    def system(self) -> System[Scene]:
        return system_of(self.scene)

    @property
    def title(self) -> str:
        return str(title(self.scene))

    def sight(self, seat: Seat) -> Sight:
        return Sight(None) if seat.gm else self.players_see


class CampaignReader:
    """A campaign file or, with no path, a campaign in memory. Use it from one thread at a time."""

    def __init__(self, path: Path | None = None, *, create: bool = False) -> None:
        self.store = Store(path, create or path is None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.store.close()

    @contextmanager
    def reading(self) -> Iterator[World]:
        """Reads inside this see the campaign at one moment. Writers wait, so keep it short."""
        with self.store.transaction(write=False):
            yield World(self.store)

    def snapshot(self) -> Self:
        """A private copy, to read at length while play goes on. Close it afterwards."""
        snapshot = copy(self)
        snapshot.store = self.store.copy()
        return snapshot

    def documents(self) -> World:
        """The clock, scenes and characters as they are now, to use with no lock held."""
        with self.reading():
            return World.of(self.store.documents())

    def revision(self) -> object:
        """Changes whenever a screen would, whichever process or swap of the file is the cause."""
        with self.reading():
            return self.head(None), self.setting(BEST_PLAY)

    def head(self, number: int | None) -> int:
        """What the next move in a scene `follows`."""
        last = self.last(number)
        return last.stamp if last else 0

    def scenes(self) -> list[int]:
        with self.reading() as world:
            return sorted(
                int(key.removeprefix(records.SCENES)) for key in world.documents(records.SCENES)
            )

    def latest(self) -> int | None:
        with self.reading() as world:
            numbers = range(self.store.newest_scene(), NO_SCENE, -1)
            return next((n for n in numbers if world.document(records.scene_key(n))), None)

    def position(self, number: int) -> Position:
        with self.reading() as world:
            scene, last, top = records.load(world, number), self.last(number), self.top(number)
            return Position(
                number,
                scene,
                last.stamp if last else 0,
                last if last and last.wanted else None,
                bool(top and top.kind == "move"),
                next(self.store.entries(number, "undone"), None) is not None,
                access.sight(world, scene, Seat()),
                bool(self.store.setting(BEST_PLAY)),
            )

    def last(self, number: int | None) -> Entry | None:
        """The scene's newest entry, of any kind."""
        with self.reading():
            return next(self.store.entries(number, newest_first=True), None)

    def log(self, number: int | None, most: int | None = None) -> list[Entry]:
        """The last starts and moves of a scene, or of them all, oldest first. Undone ones too."""
        with self.reading():
            entries = self.store.entries(number, newest_first=True)
            return list(islice((entry for entry in entries if entry.standing), most))[::-1]

    def history(self, number: int, most: int) -> list[Scene]:
        """The scene before each of its last moves, and as it is now."""
        with self.reading() as world:
            entries = list(islice(self.store.entries(number, "live", newest_first=True), most))
            keys = {records.CLOCK, records.scene_key(number), *records.cast_keys(world, number)}
            keys.update(key for entry in entries for key in entry.changes)
            past = World.of({key: world.document(key) for key in keys})
        scenes = [records.load(past, number)]
        for entry in entries:
            undone = inverse(entry.changes)
            if entry.kind == "move" and undone:
                if past.misfit(undone):
                    break  # another scene has changed the same figures since
                past.apply(undone)
                scenes.append(records.load(past, number))
        return scenes[::-1]

    def calendar(self) -> Calendar:
        with self.reading() as world:
            return records.calendar(world) or first_calendar(None, {}, present())

    def members(self) -> list[records.Member]:
        return list(records.members(self.documents()))

    def upcoming(self) -> list[advance.Upcoming]:
        return advance.upcoming(self.documents(), self.calendar())

    def preview(self, draft: Draft) -> Unstarted:
        """The draft with the records and the clock that it would start with here."""
        world, system, table = self.documents(), draft.system, Table(Dice())
        with located(draft.origin):
            values = characters.overridden(world, draft)
            calendar = clock.calendar_for(
                world, system, values.get("calendar", {}), present(), table
            )
            values = characters.with_records(world, system, values, calendar, table)
        notices = [event.line().item.text for event in table.events]
        values |= {"calendar": calendar.model_dump()}
        return Unstarted(world, Draft(system, values, origin=draft.origin), notices)

    def what_if(self, number: int) -> Underway:
        world = self.documents()
        return Underway(world, records.load(world, number))

    def follow_on(self, number: int, changes: Changes) -> Draft:
        """A draft of the next scene, to `start` (T10)."""
        with self.reading() as world:
            scene = records.load(world, number)
            return Draft(system_of(scene), characters.follow_on(world, scene, changes))

    def setting(self, key: str) -> Doc | None:
        with self.reading():
            return self.store.setting(key)

    def top(self, number: int) -> Entry | None:
        """The scene's newest start or move that has not been undone."""
        return next(self.store.entries(number, "live", newest_first=True), None)

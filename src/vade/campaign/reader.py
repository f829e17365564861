"""All that can be looked up in a campaign. Nothing here changes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from itertools import islice
from pathlib import Path
from typing import Self

from vade.campaign import position, rulesets
from vade.campaign.people import casting, seating, sheets
from vade.campaign.people.persons import People, Person
from vade.campaign.play import mending
from vade.campaign.play.set_move import paths_given
from vade.campaign.position import Position
from vade.campaign.scenes import history, prepared, scenes
from vade.campaign.scenes.prepared import Prepared
from vade.campaign.scenes.what_if import Underway, Unstarted
from vade.campaign.secrets.secrecy import Visibility
from vade.campaign.storage.journal import NO_SCENE, Doc, Entry
from vade.campaign.storage.keys import BEST_PLAY, PORTRAITS
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.campaign.time import advance
from vade.core.errors import RuleFault
from vade.core.moves import Advance
from vade.core.phrases import Phrase
from vade.core.scene import Scene
from vade.core.schema.changes import Changes
from vade.core.time.calendar import Calendar
from vade.core.views.visibility import GM, Seat, Sight
from vade.inputs.drafts import Draft, first_calendar, present, system_of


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
        """The clock, scenes and people as they are now, to use with no lock held."""
        with self.reading():
            return World.of(self.store.documents(without=PORTRAITS))

    def setting(self, key: str) -> Doc | None:
        with self.reading():
            return self.store.setting(key)

    # Scenes

    def scenes(self, seat: Seat = GM) -> list[int]:
        with self.reading() as world:
            return [n for n in _known_to(world, seat) if not scenes.why_closed(world, n)]

    def closed_scenes(self, seat: Seat = GM) -> dict[int, RuleFault]:
        """Those that `scenes` and `latest` pass over, for want of their house rule, and why."""
        with self.reading() as world:
            found = ((n, scenes.why_closed(world, n)) for n in _known_to(world, seat))
            return {number: why for number, why in found if why}

    def latest(self, seat: Seat = GM) -> int | None:
        """For a player, the latest scene that they know of (T15)."""
        with self.reading() as world:
            known = reversed(_known_to(world, seat))
            return next((number for number in known if not scenes.why_closed(world, number)), None)

    def visibility(self) -> Visibility:
        with self.reading() as world:
            return Visibility(world)

    def position(self, number: int, seat: Seat = GM) -> Position:
        """To anyone but the GM, a hidden scene is one that does not exist."""
        with self.reading() as world:
            refuse_unless_known(world, number, seat)
            last, top = self.last(number), self.top(number)
            scene = scenes.load(world, number)
            return Position.of(
                world,
                number,
                scene,
                peers=position.peers_of(world, scene),
                mark=scenes.mark_of(world, number),
                head=last.stamp if last else 0,
                public_head=self.head(number, public=True),
                waiting=last if last and last.wanted else None,
                can_undo=bool(top and top.kind == "move"),
                can_redo=next(self.store.entries(number, "undone"), None) is not None,
                mendable=mending.mendable(self.store, number),
                assumes_best_play=bool(self.store.setting(BEST_PLAY)),
            )

    def sight(self, number: int, seat: Seat = GM) -> Sight:
        """What a seat may know of a scene, or of what was done outside any."""
        if number == NO_SCENE or seat.gm:
            return self.visibility().sight(seat)
        return self.position(number, seat).sight(seat)

    # The journal

    def head(self, number: int, *, public: bool = False) -> int:
        """What the next move in a scene `follows`."""
        with self.reading():
            last = self.store.last(number, secret_too=not public)
        return last.stamp if last else 0

    def last(self, number: int) -> Entry | None:
        """The scene's newest entry, but for asides."""
        with self.reading():
            return self.store.last(number)

    def top(self, number: int) -> Entry | None:
        """The scene's newest start or move that has not been undone."""
        return next(self.store.entries(number, "live", newest_first=True), None)

    def log(
        self, number: int | None, most: int | None = None, sight: Sight | None = None
    ) -> list[Entry]:
        """The last starts and moves of a scene, or of them all, oldest first. Undone ones too.

        With a `sight`, only those count of which it shows something.
        """
        with self.reading():
            entries = self.store.entries(number, newest_first=True)
            shown = (x for x in entries if x.standing and (sight is None or x.is_seen(sight)))
            found = list(islice(shown, most))[::-1]
            live = (entry for entry in found if entry.standing == "live")
            mended = {old.id for entry in live if (old := mending.mended_by(self.store, entry))}
        return [each.but(standing="struck") if each.id in mended else each for each in found]

    def history(self, number: int, most: int) -> list[Scene]:
        """The scene before each of its last moves, and as it is now."""
        with self.reading() as world:
            entries = []
            for entry in self.store.entries(number, "live", newest_first=True):
                entries.append(entry)
                if not (most := most - (not entry.secret)):  # secrets are not to be counted (T18)
                    break
            past = history.documents_for(world, number, entries)
            died = history.deaths(self.store, world, number)
        return history.positions(past, number, entries, died)

    # The clock

    def calendar(self) -> Calendar:
        with self.reading() as world:
            return scenes.calendar(world) or first_calendar(None, {}, present())

    def has_advanced(self) -> bool:
        """Until it has, the clock can be put to any date (T8)."""
        with self.reading():
            return self.store.has_moved_clock(Advance.verb())

    def warnings(self, number: int, move: Advance) -> list[Phrase]:
        """Whom this advance may ruin, if it is made from this scene or from NO_SCENE."""
        return advance.warnings(self.documents(), number, self.calendar(), move)

    def upcoming(self) -> list[advance.Upcoming]:
        return advance.upcoming(self.documents(), self.calendar())

    # People

    def people(self) -> People:
        with self.reading() as world:
            return People.of(world)

    def members(self, only: Person | None = None) -> list[sheets.Member]:
        if not only:
            return list(sheets.members(self.documents()))
        with self.reading() as world:
            return list(sheets.members(world, only))

    def portrait(self, name: str | None) -> str | None:
        """A person's portrait, as `inputs.portraits` made it."""
        with self.reading() as world:
            person = People.of(world).named(name)
            held = world.document(PORTRAITS + person.id) if person else None
            return str(held["image"]) if held else None

    # Scenes that are yet to start, and changes that are yet to be made

    def prepared(self) -> list[Prepared]:
        with self.reading() as world:
            return prepared.everything(world)

    def prepared_as(self, title: str) -> Prepared:
        with self.reading() as world:
            return prepared.find(world, title)

    def preview(self, draft: Draft) -> Unstarted:
        return Unstarted(self.documents(), draft)

    def what_if(self, number: int) -> Underway:
        world = self.documents()
        return Underway(world, scenes.load(world, number))

    def follow_on(self, number: int, changes: Changes) -> Draft:
        """A draft of the next scene, to `start`. Nothing that was revealed passes on (T9, T10)."""
        with self.reading() as world:
            scene = scenes.load(world, number)
            system, own_rules = system_of(scene), rulesets.own(world, number, scene)
            values = casting.follow_on(world, number, scene, own_rules, changes)
            cast, given = seating.cast_of(system, values), paths_given(scene, changes)
            usual = {
                "players": seating.players(world, system, cast, scene, follows_on=True),
                "reveal": [],
            }
            left = [key for key in usual if given.isdisjoint({"table", f"table.{key}"})]
            table = {key: usual[key] for key in left}
            return Draft(system, values | {"table": values["table"] | table}, follows=number)


def _known_to(world: World, seat: Seat) -> list[int]:
    visibility = None if seat.gm else Visibility(world)
    return [n for n in scenes.numbers(world) if not visibility or visibility.knows(seat, n)]


def refuse_unless_known(world: World, number: int, seat: Seat) -> None:
    may_not_know = not seat.gm and scenes.is_hidden(world, number)
    if may_not_know and not Visibility(world).knows(seat, number):
        raise scenes.no_such_scene(number)

"""What each seat may know: of which scenes, and what within one (T9, T15, T18)."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from vade.campaign.people import casting
from vade.campaign.people.holds import Hold, Holds
from vade.campaign.people.persons import People, Person, side_id
from vade.campaign.people.seating import run_by_players
from vade.campaign.scenes import finished, scenes
from vade.campaign.storage.journal import NO_SCENE
from vade.campaign.storage.keys import EVERYONE, HIDDEN, OPENED, REVEALED, scene_key
from vade.campaign.storage.world import World
from vade.core.parts import covers
from vade.core.rewriting import renamed, reworded
from vade.core.scene import Character, Scene, cast_by_path, sides
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import LONGEST_NAME
from vade.core.text import stored_key
from vade.core.views.aliases import Aliases
from vade.core.views.visibility import NAMES, ODDS, SCENE, SPECTATOR, Seat, Sight, for_seat
from vade.inputs.drafts import system_of


def name_of(id: str) -> str:
    """The topic of one person's true name."""
    return f"{NAMES}/{id}"


class Visibility:
    """Which scenes each seat knows of, and what is open to it in all of them."""

    def __init__(self, world: World) -> None:
        self.people = People.of(world)
        self._hidden = {
            number: world.document(scene_key(number, OPENED)) or {}
            for number in world.numbers(HIDDEN)
        }
        self.for_good = {
            key.removeprefix(REVEALED): doc for key, doc in world.documents(REVEALED).items()
        }

    def ids(self, seat: Seat) -> set[str]:
        """Every id that the seat's people have had."""
        known = (self.people.by_id(id) for id in seat.people)
        return {*seat.people, *(id for person in known if person for id in person.ids)}

    def knows(self, seat: Seat, number: int) -> bool:
        if seat.gm or number not in self._hidden:
            return True
        return any(SCENE in self._hidden[number].get(id, ()) for id in self.ids(seat))

    def number_for(self, seat: Seat, number: int) -> int:
        """A scene's number as this seat counts, with no gap where one is hidden."""
        return number - sum(each < number and not self.knows(seat, each) for each in self._hidden)

    def sight(
        self, seat: Seat, topics: Collection[str] = (), cast: Collection[Person] = ()
    ) -> Sight:
        """What a seat sees, and by which names, given its open `topics` and a scene's cast."""
        if seat.gm:
            return Sight(None, self.people.renames())
        here = {person.id for person in cast}

        def is_masked(person: Person) -> bool:
            by_name = any(name_of(id) in topics for id in person.ids)
            return not (by_name or (NAMES in topics and person.id in here))

        # A name that two have had is that of the one who is here.
        masked = [person for person in self.people if person.alias and is_masked(person)]
        masked.sort(key=lambda person: person.id in here)
        in_text = {name: str(x.alias) for x in masked for name in _names_of(x)}
        if in_text:
            in_text |= {name: name for x in cast if x not in masked for name in _present_names(x)}
            in_text |= {str(x.alias): str(x.alias) for x in masked}
        by_name = {stored_key(person.name): str(person.alias) for person in masked}
        renames = self.people.renames() | {id: str(x.alias) for x in masked for id in x.ids}
        return Sight(frozenset(topics), renames, Aliases(by_name, in_text))


def _present_names(person: Person) -> list[str]:
    return [person.name] if person.former else _names_of(person)


def _names_of(person: Person) -> list[str]:
    return [*person.sheets.values(), *person.former, person.name]


@dataclass
class Secrets:
    """What each seat may know of one scene.

    `shown` is the scene for its page, which differs from the `scene` once that is over.
    """

    number: int
    scene: Scene
    shown: Scene
    holds: Holds = field(compare=False)
    opened: dict[str, list[str]]  # topics by the id of a seat's person, or for EVERYONE
    visibility: Visibility = field(compare=False)
    _sights: dict[Seat, Sight] = field(default_factory=dict, init=False, compare=False)
    _disguises: dict[Seat, Scene] = field(default_factory=dict, init=False, compare=False)

    @classmethod
    def of(cls, world: World, number: int, scene: Scene, **more: Any) -> Self:
        shown, holds = finished.as_played(world, number, scene)
        opened = world.document(scene_key(number, OPENED)) or {}
        return cls(number, scene, shown, holds, opened, Visibility(world), **more)

    def id_of(self, who: Character) -> str:
        return self.visibility.people.id_of(who, self.number)

    @cached_property
    def _ids_by_part(self) -> list[tuple[str, list[str]]]:
        """Every id that each of the cast has had."""
        found = ((who, self.visibility.people.named(who.name)) for who in self.scene.cast())
        return [(who.part, x.ids if x else [side_id(self.number, who.side)]) for who, x in found]

    def parts_of(self, seat: Seat) -> frozenset[str]:
        """Those that a seat plays here. It counts only for a part that players run."""
        run, ids = run_by_players(self.scene), self.visibility.ids(seat)
        lists = [key for key, side in sides(type(self.scene)).items() if side.is_list]
        held = {*seat.sides, *(key for key in lists if side_id(self.number, key) in ids)}
        if ids:
            held |= {part for part, theirs in self._ids_by_part if not ids.isdisjoint(theirs)}
        return frozenset({x for x in held if covers(run, x)} | {x for x in run if covers(held, x)})

    def person_of(self, seat: Seat) -> str | None:
        """The id of someone whose seat this is, whether or not they are in the scene."""
        theirs = filter(None, map(self.visibility.people.by_id, seat.people))
        return min((person.id for person in theirs), default=None)

    def revealed(self, viewers: Collection[str]) -> set[str]:
        """What the GM has opened to these, here or for good."""
        for_good = (self.visibility.for_good.get(each, {}) for each in viewers)
        here = {topic for each in viewers for topic in self.opened.get(each, ())}
        return here.union(*(doc.get(self.scene.system, ()) for doc in for_good))

    def topics(self, seat: Seat = SPECTATOR) -> set[str]:
        """What a seat may know of the scene, if it knows of it at all."""
        scene, ids = self.scene, self.visibility.ids(seat)
        known = {*run_by_players(scene), *scene.table.reveal, *self.revealed([EVERYONE, *ids])}
        whole = {key for key in sides(type(scene)) if side_id(self.number, key) in ids}
        for who, (part, theirs) in zip(scene.cast(), self._ids_by_part, strict=True):
            if part in known or who.side in known or not known.isdisjoint(theirs):
                known.update(theirs, [part])
            if who.in_list and who.side in whole:
                known.update(map(for_seat, theirs))
        for side in sides(type(scene)).values():
            cast = scene.characters(side.key)
            if side.is_list and cast and all(who.part in known for who in cast):
                known.add(side.key)
        if all(who.part in known for who in scene.cast()) and _has_two_sides(scene):
            known.add(ODDS)  # they could work those out for themselves
        seen = (hold for hold in self.holds.every if self.was_seen(hold, seat))
        return known | {hold.topic for hold in seen} | set(map(for_seat, ids))

    def was_seen(self, hold: Hold, seat: Seat) -> bool:
        return hold.seen_in != NO_SCENE and self.visibility.knows(seat, hold.seen_in)

    def sight(self, seat: Seat) -> Sight:
        if seat not in self._sights:
            self._sights[seat] = self._sight(seat)
        return self._sights[seat]

    def _sight(self, seat: Seat) -> Sight:
        if seat.gm:
            return self.visibility.sight(seat)
        if not self.visibility.knows(seat, self.number):
            return Sight(frozenset(), blind=True)
        known, people = self.topics(seat), self.visibility.people
        cast = [person for who in self.scene.cast() if (person := people.named(who.name))]
        sight = self.visibility.sight(seat, known, cast)
        by_name, renames = dict(sight.aliases.by_name), dict(sight.renames)
        for one_off in (who for who in self.scene.cast() if not who.name):
            if one_off.goes_by and not covers(known, name_of(id := self.id_of(one_off))):
                by_name[stored_key(one_off.called)] = renames[id] = one_off.goes_by
        aliases = replace(sight.aliases, by_name=by_name)
        return Sight(frozenset(known | set(map(aliases.part, known))), renames, aliases)

    def seen_by(self, seat: Seat) -> Scene:
        """The scene as a seat knows it: with aliases, and with no secret possession."""
        if seat.gm:
            return self.shown
        if (sight := self.sight(seat)).blind:
            raise scenes.no_such_scene(self.number)
        if seat not in self._disguises:
            scene, known = self.shown, [x for x in self.holds.every if sight.sees(x.topic)]
            if known != self.holds.every:
                people = self.visibility.people
                scene = scenes.with_holds(people, self.number, scene, self.holds.only(known), [])
            self._disguises[seat] = _disguised(scene, sight.aliases) if sight.aliases else scene
        return self._disguises[seat]

    def unseen_holds(self) -> Iterator[Hold]:
        """Those of the cast that the players did not see happen."""
        cast = {ids[0] for _, ids in self._ids_by_part} if self.holds.every else set()
        ours = self.holds.touching(cast)
        return (hold for hold in ours if not self.was_seen(hold, SPECTATOR))


def _has_two_sides(scene: Scene) -> bool:
    """With no victims yet, a Selenim's player has not been shown the GM's side."""
    theirs = system_of(scene).gm_sides
    return not theirs or any(scene.characters(x) or x in scene.table.players for x in theirs)


def for_strangers(world: World, scene: Scene) -> Scene:
    """With no notes, and with every alias as the name, even of someone who has no record yet."""
    visibility = Visibility(world)
    here = [person for who in scene.cast() if (person := visibility.people.named(who.name))]
    known = visibility.sight(SPECTATOR, cast=here).aliases
    own = {who.name: who.goes_by or who.name for who in scene.cast() if who.name}
    by_name = {stored_key(name): alias for name, alias in own.items() if alias != name}
    seen = _disguised(scene, Aliases(by_name | dict(known.by_name), own | dict(known.in_text)))
    return seen.recast([who.but(notes=None, alias=None) for who in seen.cast()])


def _disguised(truth: Scene, aliases: Aliases) -> Scene:
    system, cast = system_of(truth), cast_by_path(truth)

    def in_players_words(text: str) -> str:
        """An alias may be longer than its name, and a field has a limit."""
        return str(aliases.in_prose(text))[: max(len(text), LONGEST_NAME)]

    def named(side: str, path: str, who: Raw) -> Raw:
        return who | {"name": aliases.by_name.get(stored_key(cast[path].called), who["name"])}

    values = renamed(system.scene, truth.model_dump(), aliases.by_name, system.sides)
    values = reworded(system.scene, values, in_players_words)
    seen: Scene = system.scene.model_validate(casting.each(system, values, named))
    return seen

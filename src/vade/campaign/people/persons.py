"""Who the campaign's people are, whichever games they are in (T6).

A person has an id for ever, and each game files them for ever under the name by which they came
to it. So a new name changes one document, and undo, seats and past lines all outlast it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, count

from vade.campaign.storage.database import DAMAGED
from vade.campaign.storage.journal import Doc
from vade.campaign.storage.keys import PEOPLE
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, CampaignError
from vade.core.phrases import Mention
from vade.core.scene import Character
from vade.core.schema.fields import LONGEST_NAME
from vade.core.schema.names import Names
from vade.core.text import fold, nearest, quoted, stored_key


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    sheets: dict[str, str] = field(default_factory=dict)  # their filed name, by game
    alias: str | None = None
    notes: str | None = None
    dead: bool = False
    retired: bool = False
    former: list[str] = field(default_factory=list)  # names
    was: list[str] = field(default_factory=list)  # other ids: a one-off's, or a joined namesake's
    namesake: str = ""  # the id of someone who may be the same person, for the GM to join

    @property
    def ids(self) -> list[str]:
        return [self.id, *self.was]

    @property
    def mention(self) -> Mention:
        return Mention("", self.name, named=True)

    def as_doc(self) -> Doc:
        """`sheets` is there even if empty, so that undo can take one game's away by itself."""
        given = {key: value for key, value in vars(self).items() if value and key != "id"}
        return given | {"sheets": self.sheets}


def side_id(scene: int, side: str) -> str:
    """What stands for a side that is nobody of the campaign's: a one-off, or a list as a whole."""
    return f"#{scene}.{side}"


def scene_of(id: str) -> int | None:
    """The scene of a `side_id`, or None for a person's id."""
    return int(id[1:].partition(".")[0]) if id.startswith("#") else None


def numbered(name: str, is_taken: Callable[[str], object], pattern: str = " {}") -> str:
    """This name or, if it is taken, the first that is free with a number after it."""
    endings = chain([""], map(pattern.format, count(2)))
    names = (name[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(each for each in names if not is_taken(each))


def fresh_id(name: str, is_taken: Callable[[str], object]) -> str:
    return numbered("@" + fold(name).replace("/", "_"), is_taken, "_{}")


def joined_notes(notes: Iterable[str | None]) -> str | None:
    return "\n\n".join(dict.fromkeys(filter(None, notes))) or None


class People:
    """Everyone in a world. Every change to a person goes through here."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._by_id: dict[str, Person] = {}  # by every id that they have had
        self._by_name: dict[str, tuple[Person, ...]] = {}
        self._by_sheet: dict[tuple[str, str], Person] = {}
        self._refiled: dict[str, Person] = {}  # those whom some game files under another name
        try:
            for key, doc in world.documents(PEOPLE).items():
                self._add(Person(key.removeprefix(PEOPLE), **doc))
        except (TypeError, AttributeError):
            raise CampaignError(DAMAGED) from None

    @classmethod
    def of(cls, world: World) -> "People":
        if PEOPLE not in world.indexes:
            stored = world.cached(PEOPLE, cls, PEOPLE)
            world.indexes[PEOPLE] = stored._copy_for(world) if stored else cls(world)
        people: People = world.indexes[PEOPLE]
        return people

    def _copy_for(self, world: World) -> "People":
        people = copy(self)
        people._world, people._refiled = world, dict(self._refiled)
        people._by_id, people._by_name = dict(self._by_id), dict(self._by_name)
        people._by_sheet = dict(self._by_sheet)
        return people

    def __iter__(self) -> Iterator[Person]:
        return (person for alike in list(self._by_name.values()) for person in alike)

    def by_id(self, id: str) -> Person | None:
        return self._by_id.get(id)

    def present_id(self, id: str) -> str:
        """The id of whoever someone has become."""
        return person.id if (person := self.by_id(id)) else id

    def named(self, name: str | None, game: str = "") -> Person | None:
        """Capitals and the kind of apostrophe do not matter.

        A journal's past may have namesakes: then the spelling decides, or else the `game`.
        """
        if not (name and (alike := self._by_name.get(fold(name)))):
            return None
        if len(alike) == 1:
            return alike[0]
        spelling = stored_key(name)
        return min(alike, key=lambda x: (stored_key(x.name) != spelling, game not in x.sheets))

    def required(self, name: str) -> Person:
        """Someone whom the GM has named, with or without their accents."""
        names = [person.name for person in self]
        if person := self.named(name) or self.named(Names(names).find(name)):
            return person
        raise BadInput(f"The campaign has nobody called {quoted(name)}. {nearest(name, names)}")

    def filed_as(self, game: str, filed: str) -> Person:
        if not (person := self._by_sheet.get((game, stored_key(filed)))):
            raise CampaignError(DAMAGED)
        return person

    def id_of(self, who: Character, scene: int) -> str:
        """Of a character in the scene with this number."""
        person = self.named(who.name)
        return person.id if person else side_id(scene, who.side)

    def next_id(self, name: str) -> str:
        """The id that this name has, or that a newcomer would get by it."""
        return person.id if (person := self.named(name)) else fresh_id(name, self.by_id)

    def fresh_name(self, name: str) -> str:
        return numbered(name, self.named)

    def as_called(self, game: str) -> Mapping[str, str]:
        """Present names by the `stored_key` of the filed ones, where the two differ."""
        return {stored_key(filed): name for filed, name in self._differing(game)}

    def as_filed(self, game: str) -> Mapping[str, str]:
        return {stored_key(name): filed for filed, name in self._differing(game)}

    def _differing(self, game: str) -> list[tuple[str, str]]:
        pairs = ((x.sheets.get(game, x.name), x.name) for x in self._refiled.values())
        return [(filed, name) for filed, name in pairs if filed != name]

    def renames(self) -> dict[str, str]:
        """For the log: present names, by id. What a one-off or a namesake was called stands."""
        known = self._by_id.items()
        return {id: x.name for id, x in known if x.former or (id == x.id and not x.namesake)}

    def add(self, name: str, game: str = "") -> Person:
        """The person of this name, who joins the campaign if they are new to it."""
        return self.named(name, game) or self.put(Person(self.next_id(name), name))

    def file(self, name: str, game: str) -> str:
        """The name under which a game files this person. It is chosen now, if they are new."""
        person = self.add(name, game)
        if game not in person.sheets:
            filed = numbered(name, lambda x: (game, stored_key(x)) in self._by_sheet, " ({})")
            person = self.put(replace(person, sheets=person.sheets | {game: filed}))
        return person.sheets[game]

    def put(self, person: Person) -> Person:
        if old := self._by_id.get(person.id):
            self.remove(old)
        self._add(person)
        self._world.put(PEOPLE + person.id, person.as_doc())
        return person

    def remove(self, person: Person) -> None:
        name = fold(person.name)
        self._by_name[name] = tuple(x for x in self._by_name[name] if x.id != person.id)
        self._refiled.pop(person.id, None)
        for id in person.ids:
            del self._by_id[id]
        for game, filed in person.sheets.items():
            del self._by_sheet[game, stored_key(filed)]
        self._world.put(PEOPLE + person.id, None)

    def _add(self, person: Person) -> None:
        name = fold(person.name)
        self._by_name[name] = (*self._by_name.get(name, ()), person)
        for id in person.ids:
            self._by_id[id] = person
        for game, filed in person.sheets.items():
            self._by_sheet[game, stored_key(filed)] = person
            if filed != person.name:
                self._refiled[person.id] = person

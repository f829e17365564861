"""The people's sheets in one game: their figures, and what has befallen them there (T6, T7)."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TypeVar

from vade.campaign import rulesets
from vade.campaign.people import field_kinds, holds
from vade.campaign.people.holds import Edited, Holds
from vade.campaign.people.persons import People, Person
from vade.campaign.storage.database import DAMAGED
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.keys import SHEETS, STARTS, game_of_sheet, sheet_key
from vade.campaign.storage.models import dumped, restored, stored_side, stored_system
from vade.campaign.storage.world import World
from vade.core.attachments import AS_READ
from vade.core.errors import CampaignError, RuleFault
from vade.core.features import HasRoutines, has_routine
from vade.core.rewriting import renamed
from vade.core.rulesets import Ruleset
from vade.core.scene import Character, Scene, Side, hold_fields
from vade.core.schema.coerce import Raw
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.text import stored_key
from vade.core.time.routines import ROUTINE

C = TypeVar("C", bound=Character)

# Beside the fields on a sheet.
ROLES = "_roles"  # the sides that they have played
LAST_SCENE = "_scene"
JOINED = "_joined"  # their number in order of joining, if they could ever have a routine (A26)
LAST_READ = "_read"  # the digest of each figure as a file of their crowd last gave it
HOME = "_home"  # the scene in which they follow it; with none, their latest


@cache
def _personal_keys(role: type[Character]) -> tuple[str, ...]:
    return tuple(key for key, spec in specs(role).items() if spec.personal)


def personal(role: type[Character], person: Person) -> Raw:
    """The values that a role takes from the person, and not from a sheet."""
    return {key: getattr(person, key) for key in _personal_keys(role)}


def one_off_names(side: Side, scene: int) -> tuple[str, str]:
    """What a side with no name is called in its own scene, and what a sheet calls it."""
    return side.role.if_unnamed(), f"{side.role.if_unnamed()} of scene {scene}"


def for_sheet(role: type[Character], values: Raw, game: str, scene: int) -> Raw:
    """A spell or a try of a scene's one-off must not pass for that of another scene's (T6)."""
    for side in (side for side in stored_system(game).sides.values() if not side.is_list):
        here, anywhere = one_off_names(side, scene)
        values = renamed(role, values, {stored_key(here): anywhere}, side=side.key)
    return values


@dataclass(frozen=True)
class Sheets:
    """One game's sheets, by what their people are called now. Their own values have filed names."""

    world: World
    game: str

    @property
    def people(self) -> People:
        return People.of(self.world)

    @cached_property
    def _holds(self) -> Holds:
        return Holds.of(self.world)

    def key(self, filed: str, kind: str = SHEETS) -> str:
        return sheet_key(self.game, filed, kind)

    def doc(self, name: str | None) -> Doc | None:
        person = self.people.named(name, self.game)
        filed = person.sheets.get(self.game) if person else None
        return self.world.document(self.key(filed)) if filed else None

    def filed_as(self, filed: str) -> Doc:
        """The sheet of someone whom a stored scene names."""
        if not (doc := self.world.document(self.key(filed))):
            raise CampaignError(DAMAGED)
        return doc

    def docs(self) -> list[Doc]:
        return list(self.world.documents(self.key("")).values())

    def roles(self, doc: Doc) -> list[type[Character]]:
        """The roles that they have played. Of two that are alike, such as an ally's, the first."""
        found: list[type[Character]] = []
        for side in doc[ROLES]:
            role = stored_side(self.game, side).role
            if not any(are_alike(role, other) for other in found):
                found.append(role)
        return found

    def record(self, role: type[Character], name: str | None) -> Raw | None:
        """What a known person would bring to a new scene, even one who is new to this game."""
        if not (person := self.people.named(name, self.game)):
            return None
        values: Raw = {}
        if doc := self.doc(name):
            start = self.world.document(self.key(doc["name"], STARTS)) or {}
            values = field_kinds.in_situation(role, doc, start)
            values = renamed(role, values, self.people.as_called(self.game))
        values |= personal(role, person) | self._holds.fields(role, person.id)
        return values | {"name": person.name}

    def recall(self, role: type[C], name: str) -> C | None:
        doc = self.doc(name)
        if doc and any(are_alike(role, played) for played in self.roles(doc)):
            return restored(role, self.record(role, name) or {})
        return None

    def is_dead(self, name: str | None) -> bool:
        person = self.people.named(name, self.game)
        return bool(person and person.dead)

    def ruleset_of(self, name: str) -> Ruleset:
        """That of their latest scene or, with none, the campaign's."""
        scene = (self.doc(name) or {}).get(LAST_SCENE, NO_SCENE)
        return rulesets.of_scene(self.world, stored_system(self.game), scene)

    def stored(self, character: Character) -> Doc:
        """A character's values with filed names, but for whom they hold or are held by."""
        role, values = type(character), dumped(character, character.side)
        for spec in hold_fields(role):
            del values[spec.key]
        return renamed(role, values, self.people.as_filed(self.game))

    def keep(self, character: Character, scene: int | None = None) -> None:
        """Record all but their situation and their holds. With a `scene`, they are in that one."""
        role, key = type(character), self.key(self.people.file(character.called, self.game))
        values = self.stored(character)
        if scene:
            values = for_sheet(role, values, self.game, scene)
        before = self.world.document(key) or self._new_sheet(character)
        own = {field: values.pop(field) for field in _personal_keys(role)}
        doc = before | field_kinds.for_record(role, values)
        doc[ROLES] = list(dict.fromkeys([*before[ROLES], character.side]))
        doc[LAST_SCENE] = scene or before[LAST_SCENE]
        if read := getattr(character, AS_READ, None):
            doc[LAST_READ] = before.get(LAST_READ, {}) | read
        has_orders = has_routine(stored_system(self.game), character)
        if has_orders and doc[ROUTINE] != before.get(ROUTINE):
            doc[HOME] = NO_SCENE  # until a scene claims it
        self.world.put(key, doc)
        person = self.people.add(character.called, self.game)
        if scene and scene != before[LAST_SCENE]:
            own["retired"] = False
        if any(getattr(person, field) != value for field, value in own.items()):
            self.people.put(replace(person, **own))

    def keep_edited(self, character: Character) -> None:
        """Record what the GM has made of them outside any scene. Later scenes start from it."""
        role = type(character)
        shown = self.record(role, character.name) or {}
        self.keep(character)
        values = self.stored(character)
        key = self.key(values["name"], STARTS)
        start = field_kinds.situation(role, (self.world.document(key) or {}) | values)
        self.world.put(key, start or None)
        edited = Edited(self.people.id_of(character, NO_SCENE), character, shown)
        holds.save(self.world, NO_SCENE, [edited], by_play=False)

    def _new_sheet(self, character: Character) -> Doc:
        doc: Doc = {ROLES: [], LAST_SCENE: 0}
        if isinstance(stored_system(self.game), HasRoutines) and not character.in_list:
            doc[JOINED] = 1 + max((other.get(JOINED, 0) for other in self.docs()), default=0)
        return doc


def are_alike(role: type[Character], other: type[Character]) -> bool:
    return issubclass(role, other) or issubclass(other, role)


@dataclass(frozen=True)
class Member:
    """A person in one of their roles, under the ruleset of their latest `scene` of that game."""

    person: Person
    system: System[Scene]
    character: Character
    ruleset: Ruleset
    scene: int

    @property
    def retired(self) -> bool:
        return self.person.retired


def members(world: World, only: Person | None = None) -> Iterator[Member]:
    """Everyone's roles, or one person's, but for a game whose house rule is missing or changed."""
    by_scene: dict[tuple[str, int], Ruleset] = {}
    games: dict[str, Sheets] = {}
    keys = [sheet_key(*each) for each in only.sheets.items()] if only else world.documents(SHEETS)
    for key in keys:
        game, doc = game_of_sheet(key), world.document(key) or {}
        try:
            system, sheets = stored_system(game), games.setdefault(game, Sheets(world, game))
            scene, person = doc[LAST_SCENE], sheets.people.filed_as(game, doc["name"])
            if (game, scene) not in by_scene:
                by_scene[game, scene] = rulesets.of_scene(world, system, scene)
            roles = sheets.roles(doc)
            cast = [restored(role, sheets.record(role, person.name) or {}) for role in roles]
        except RuleFault:
            continue
        except (KeyError, TypeError):
            raise CampaignError(DAMAGED) from None
        for who in cast:
            yield Member(person, system, who, by_scene[game, scene], scene)

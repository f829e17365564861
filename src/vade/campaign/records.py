"""Scenes and characters as documents. A scene keeps only the names of its named characters (T6)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import ValidationError

from vade import systems
from vade.campaign.database import DAMAGED
from vade.campaign.journal import Doc
from vade.campaign.world import World
from vade.core.errors import BadInput, CampaignError
from vade.core.scene import Character, Rulings, Scene, sides
from vade.core.schema.coerce import build
from vade.core.schema.fields import Model, specs
from vade.core.system import System
from vade.core.text import fold, stored_key
from vade.core.time.calendar import Calendar

M = TypeVar("M", bound=Model)
C = TypeVar("C", bound=Character)

CLOCK, REVEALED, SCENES, CHARACTERS = "clock", "revealed", "scene/", "character/"
# Beside a character's fields: the sides that they have played, and their latest scene.
ROLES, LAST_SCENE = "_roles", "_scene"


def scene_key(number: int) -> str:
    return f"{SCENES}{number}"


def character_key(system: str, name: str) -> str:
    return f"{CHARACTERS}{system}/{stored_key(name)}"


def own_fields(model: type[Model], doc: Doc) -> Doc:
    known = specs(model)
    return {key: value for key, value in doc.items() if key in known and known[key].stored}


def _stored(model: type[M], values: Doc) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise CampaignError(
            f"A stored value, {field}, does not fit the rules that are installed. Either it is "
            "from a newer vade or a house rule that has since changed, or the file is damaged."
        ) from None


def _system(name: object) -> System[Scene]:
    try:
        return systems.find(str(name))
    except BadInput:
        raise CampaignError(f"This campaign has a game, {name}, that is not installed.") from None


def calendar(world: World) -> Calendar | None:
    doc = world.document(CLOCK)
    return _stored(Calendar, own_fields(Calendar, doc)) if doc else None


def put_calendar(world: World, new: Calendar, **given: bool) -> None:
    """`now_given` and `place_given` say that the GM has settled these, and no scene may (T8)."""
    world.put(CLOCK, (world.document(CLOCK) or {}) | new.model_dump(mode="json") | given)


@dataclass(frozen=True)
class Roster:
    """The records of one game's characters."""

    world: World
    system: str

    def doc(self, name: str) -> Doc | None:
        """The record of this name, whichever kind of apostrophe either has."""
        if doc := self.world.document(character_key(self.system, name)):
            return doc
        stem, *quoted = re.split("['\"]", fold(name), maxsplit=1)
        alike = self.world.documents(character_key(self.system, stem)) if quoted else {}
        return next((doc for doc in alike.values() if fold(doc["name"]) == fold(name)), None)

    def required(self, name: str) -> Doc:
        """The record of someone whom a stored scene names."""
        if not (doc := self.doc(name)):
            raise CampaignError(DAMAGED)
        return doc

    def is_dead(self, name: str) -> bool:
        roles = (side.role for side in _system(self.system).sides.values())
        return any(who.is_dead for role in roles if (who := self.recall(role, name)))

    def recall(self, role: type[C], name: str) -> C | None:
        doc = self.doc(name)
        return _stored(role, own_fields(role, doc)) if doc and role.side in doc[ROLES] else None

    def keep(self, character: Character, scene: int | None = None) -> None:
        assert character.name
        key = character_key(self.system, character.name)
        doc = self.world.document(key) or {ROLES: [], LAST_SCENE: 0}
        roles = list(dict.fromkeys([*doc[ROLES], character.side]))
        marks = {ROLES: roles, LAST_SCENE: scene or doc[LAST_SCENE]}
        self.world.put(key, doc | _dumped(character, character.side) | marks)


def _dumped(model: Model, at: str) -> Doc:
    """Checked again, so that play can never store what could not be opened."""
    doc = model.model_dump(mode="json")
    build(type(model), doc, at=at)
    return doc


def scene_doc(world: World, number: int) -> Doc:
    if not (doc := world.document(scene_key(number))):
        raise BadInput(f"This campaign has no scene {number}.", field="scene")
    return doc


def load(world: World, number: int) -> Scene:
    doc = scene_doc(world, number)
    system = _system(doc.get("system"))
    roster, values = Roster(world, system.name), doc | {"calendar": calendar(world)}
    for side in system.sides.values():
        cast = [
            own_fields(side.role, roster.required(one)) if isinstance(one, str) else one
            for one in _listed(doc.get(side.key))
        ]
        values[side.key] = cast if side.is_list else cast[0]
    scene: Scene = _stored(system.scene, values)
    return scene


def _listed(held: Any) -> list[Any]:
    return held if isinstance(held, list) else [held]


def save(world: World, number: int, scene: Scene, before: Scene | None) -> None:
    held = sides(type(scene))
    doc = scene.model_dump(mode="json", exclude={"calendar", *held})
    if state := getattr(scene, "state", None):
        _dumped(state, "state")
    roster = Roster(world, scene.system)
    was = {character.name: character for character in before.cast()} if before else {}
    for side, spec in held.items():
        cast = [who.name or _dumped(who, side) for who in scene.characters(side)]
        doc[side] = cast if spec.is_list else cast[0]
    for character in scene.cast():
        old = was.get(character.name)
        if character.name and old is not character and old != character:
            roster.keep(character, number)
    world.put(scene_key(number), doc)


def cast_keys(world: World, number: int) -> set[str]:
    """The records that a scene uses."""
    if not (doc := world.document(scene_key(number))):
        return set()
    held = (_listed(doc.get(side)) for side in _system(doc.get("system")).sides)
    return {
        character_key(doc["system"], one) for side in held for one in side if isinstance(one, str)
    }


@dataclass(frozen=True)
class Member:
    """A character in one of their roles, under the rulings of their latest scene."""

    system: System[Scene]
    character: Character
    rulings: Rulings


def members(world: World, prefix: str = CHARACTERS) -> Iterator[Member]:
    rulings: dict[tuple[str, int], Rulings] = {}
    for key, doc in world.documents(prefix).items():
        system = _system(key.split("/")[1])
        try:
            if (last := (system.name, doc[LAST_SCENE])) not in rulings:
                rulings[last] = rulings_of(world, system, doc[LAST_SCENE])
            models = [system.sides[side].role for side in doc[ROLES]]
        except (KeyError, TypeError):
            raise CampaignError(DAMAGED) from None
        for model in models:
            yield Member(system, _stored(model, own_fields(model, doc)), rulings[last])


def rulings_of(world: World, system: System[Scene], scene: int) -> Rulings:
    doc = world.document(scene_key(scene)) or {}
    rulings = _stored(system.rulings, doc.get("rulings", {}))
    assert isinstance(rulings, Rulings)
    return rulings

"""Scenes as documents. Of a named character, a scene keeps the name and the situation (T6)."""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache
from hashlib import sha256
from typing import Any

from vade import systems
from vade.campaign.people import field_kinds
from vade.campaign.people.holds import Holds
from vade.campaign.people.persons import People
from vade.campaign.people.sheets import HOME, Sheets, one_off_names, personal
from vade.campaign.storage.database import DAMAGED
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.keys import (
    CLOCK,
    FINALS,
    FOLLOWED,
    HIDDEN,
    MARKS,
    SCENES,
    SITUATIONS,
    scene_key,
    sheet_key,
)
from vade.campaign.storage.models import own_fields, restored, stored_system
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, CampaignError, RuleFault
from vade.core.features import HasRoutines
from vade.core.rewriting import renamed
from vade.core.scene import Character, Scene, hold_fields
from vade.core.system import System
from vade.core.text import stored_key
from vade.core.time.calendar import Calendar
from vade.core.time.routines import ELSEWHERE, ROUTINE

SHOWN_HOST = "_host"  # in a situation: the id of the one of several hosts that the scene is about


def calendar(world: World) -> Calendar | None:
    doc = world.document(CLOCK)
    return restored(Calendar, own_fields(Calendar, doc)) if doc else None


def put_calendar(world: World, new: Calendar, **given: bool) -> None:
    """`now_given` and `place_given` say that the GM has settled these, and no scene may (T8)."""
    values = own_fields(Calendar, new.model_dump(mode="json"))
    world.put(CLOCK, (world.document(CLOCK) or {}) | values | given)


def no_such_scene(number: object) -> BadInput:
    return BadInput(f"This campaign has no scene {number}.", field="scene")


def scene_doc(world: World, number: int) -> Doc:
    if not (doc := world.document(scene_key(number))):
        raise no_such_scene(number)
    return doc


def numbers(world: World) -> list[int]:
    return world.numbers(SCENES)


def mark_for(start: str) -> Doc:
    """What players' links call a scene: a hash of its `start`, larger than any scene's number."""
    return {"mark": 10**12 + int.from_bytes(sha256(start.encode()).digest()[:5])}


def mark_of(world: World, number: int) -> int:
    return int((world.document(scene_key(number, MARKS)) or {})["mark"])


def running(world: World) -> list[int]:
    """The scenes that are not over. One that never ends is over once another follows it."""
    return sorted({*numbers(world)} - {*world.numbers(FINALS), *world.numbers(FOLLOWED)})


def is_hidden(world: World, number: int) -> bool:
    return bool(world.document(scene_key(number, HIDDEN)))


def why_closed(world: World, number: int) -> RuleFault | None:
    """A scene is closed while its house rule is missing or cannot make sense of it."""
    doc = world.document(scene_key(number))
    if not doc or systems.is_shipped(doc.get("system", "")):
        return None
    try:
        scene = load(world, number)
        stored_system(scene.system).turn(scene)
    except RuleFault as fault:
        return fault
    return None


def as_list(held: Any) -> list[Any]:
    return held if isinstance(held, list) else [held]


# Loading


def load(world: World, number: int) -> Scene:
    if not systems.is_shipped(scene_doc(world, number).get("system", "")):  # its file may change
        return _load(world, number)
    return world.cached(scene_key(number), lambda x: _load(x, number)) or _load(world, number)


def _load(world: World, number: int) -> Scene:
    doc = scene_doc(world, number)
    system = stored_system(doc.get("system"))
    values, character = doc | {"calendar": calendar(world)}, _reader(world, number, system)
    for side in system.sides.values():
        held = as_list(doc.get(side.key, [] if side.is_list else {}))
        cast = [character(side.role, one) if isinstance(one, str) else one for one in held]
        values[side.key] = cast if side.is_list else cast[0]
    if isinstance(system, HasRoutines) and isinstance(filed := doc.get(system.routine_side), str):
        home = home_of(world, system, Sheets(world, system.name).filed_as(filed))
        values[ELSEWHERE] = None if home in (number, NO_SCENE) else home
    return from_values(world, number, values, Holds.of(world, number))


def _reader(
    world: World, number: int, system: System[Scene]
) -> Callable[[type[Character], str], Character]:
    """What makes each of a scene's people, in a role, from their filed name."""
    doc, people, situations = (
        scene_doc(world, number),
        People.of(world),
        situations_in(world, number),
    )
    keys = {filed: sheet_key(game, filed) for game, filed in filed_cast(world, number)}
    sheets = dict(zip(keys, world.several(list(keys.values())), strict=True))
    names = people.as_called(system.name)
    one_offs = [x for x in system.sides.values() if isinstance(doc.get(x.key), dict)]
    made = _last_made(system.scene, number, *names.items(), *one_offs)

    def character(role: type[Character], filed: str) -> Character:
        sheet, person = sheets.get(filed), people.filed_as(system.name, filed)
        made_of = role, sheet, person, situations.get(filed)
        if (last := made.get(filed)) and last[0] == made_of:
            return last[1]
        if not sheet:
            raise CampaignError(DAMAGED)
        values = field_kinds.in_situation(role, sheet, situations.get(filed, {}))
        values = renamed(role, values | personal(role, person), names, system.sides)
        for side in one_offs:
            here, anywhere = one_off_names(side, number)
            values = renamed(role, values, {stored_key(anywhere): here}, side=side.key)
        made[filed] = made_of, (who := restored(role, values))
        return who

    return character


@lru_cache(maxsize=8)
def _last_made(*of_scene: object) -> dict[str, tuple[object, Character]]:
    """A move leaves most of a crowd as they were, and those are not checked again."""
    return {}


def from_values(world: World, number: int, values: Doc, held: Holds) -> Scene:
    """From a scene's values with its people's in place, all under their filed names."""
    system, people = stored_system(values["system"]), People.of(world)
    values = renamed(system.scene, values, people.as_called(system.name), system.sides)
    table = values.get("table", {}) | {"hidden": is_hidden(world, number)}
    scene: Scene = restored(system.scene, values | {"table": table})
    if not held.every:
        return scene
    about = [each.get(SHOWN_HOST) for each in situations_in(world, number).values()]
    return with_holds(people, number, scene, held, [people.present_id(x) for x in about if x])


def with_holds(people: People, number: int, scene: Scene, held: Holds, hosts: list[str]) -> Scene:
    """The scene with these holds. Of several, it shows a holder who is in it, and these `hosts`."""
    ids = [people.id_of(who, number) for who in scene.cast()]
    cast = []
    for id, who in zip(ids, scene.cast(), strict=True):
        is_host = any(spec.holds == "holder" for spec in hold_fields(type(who)))
        values = held.fields(type(who), id, ids if is_host else hosts)
        values = {key: tuple(x) if isinstance(x, list) else x for key, x in values.items()}
        cast.append(who.but(**values) if values else who)
    return scene.recast(cast)


def situations_in(world: World, number: int) -> dict[str, Doc]:
    return dict((world.document(scene_key(number, SITUATIONS)) or {}).get("of", {}))


# Who is where


def filed_cast(world: World, number: int, only: str = "") -> list[tuple[str, str]]:
    """The game and filed name of each person in a scene, or on `only` one side of it."""
    if not (doc := world.document(scene_key(number))):
        return []
    try:
        wanted = [only] if only else list(stored_system(doc.get("system")).sides)
    except RuleFault:  # any of its fields may be a side
        wanted = [key for key in doc if key != "system"]
    game, held = doc["system"], (one for side in wanted for one in as_list(doc.get(side)))
    named = [(game, one) for one in held if isinstance(one, str)]
    if systems.is_shipped(game):
        return named
    return [each for each in named if world.document(sheet_key(*each))]


def cast_called(world: World, number: int) -> Iterator[str]:
    """What the GM calls each of a scene's cast, found without loading it."""
    doc, people = scene_doc(world, number), People.of(world)
    for side in stored_system(doc["system"]).sides.values():
        for one in as_list(doc.get(side.key, [])):
            is_named = isinstance(one, str)
            yield people.filed_as(doc["system"], one).name if is_named else side.role.if_unnamed()


def cast_keys(world: World, number: int, only: str = "") -> set[str]:
    """The keys of the sheets that a scene uses."""
    return {sheet_key(*each) for each in filed_cast(world, number, only)}


def cast_ids(world: World, number: int) -> set[str]:
    people = People.of(world)
    return {people.filed_as(*each).id for each in filed_cast(world, number)}


def among_cast(world: World, number: int, ids: Collection[str]) -> set[str]:
    """Those of `cast_ids` that are among these few, found without looking up a whole crowd."""
    cast, people = set(filed_cast(world, number)), map(People.of(world).by_id, ids)
    return {x.id for x in people if x and not cast.isdisjoint(x.sheets.items())}


def scenes_of(world: World, sheet: str, side: str = "") -> list[int]:
    """Those that use the sheet with this key, on any side or on this one."""
    return [number for number in numbers(world) if sheet in cast_keys(world, number, side)]


def home_of(world: World, system: HasRoutines[Scene], sheet: Doc) -> int:
    """The scene in which a character follows their routine, or NO_SCENE (A26)."""
    if not sheet.get(ROUTINE):
        return NO_SCENE
    key, home = sheet_key(system.name, sheet["name"]), int(sheet.get(HOME, NO_SCENE))
    if key in cast_keys(world, home, system.routine_side):
        return home
    return max(scenes_of(world, key, system.routine_side), default=NO_SCENE)


def latest_open_scene(world: World, id: str) -> int | None:
    """A person's latest scene, of those that are not hidden."""
    for number in reversed(numbers(world)):
        if not is_hidden(world, number) and id in cast_ids(world, number):
            return number
    return None

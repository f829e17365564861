"""Scenes as documents. Of a named character, a scene keeps the name and the situation (T6)."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import Any

from vade import systems
from vade.campaign.people import field_kinds, holds
from vade.campaign.people.holds import Edited, Holds
from vade.campaign.people.persons import People, side_id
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
from vade.campaign.storage.models import dumped, own_fields, restored, stored_system
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, CampaignError, RuleFault
from vade.core.features import HasRoutines, has_routine
from vade.core.rewriting import renamed
from vade.core.scene import Character, Scene, Seating, hold_fields, sides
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
    doc, people, situations = scene_doc(world, number), People.of(world), _situations(world, number)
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
    about = [each.get(SHOWN_HOST) for each in _situations(world, number).values()]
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


def _situations(world: World, number: int) -> dict[str, Doc]:
    return dict((world.document(scene_key(number, SITUATIONS)) or {}).get("of", {}))


# Saving


def save(world: World, number: int, scene: Scene, before: Scene | None, *, by_play: bool) -> None:
    sheets, people, held = Sheets(world, scene.system), People.of(world), sides(type(scene))
    was = {who.name: who for who in before.cast()} if before else {}
    changed = [
        who
        for who in scene.cast()
        if who.name and (old := was.get(who.name)) is not who and old != who
    ]
    if before:
        _note_namings(people, number, scene, before)
    for who in changed:  # first, since one's values may name another
        people.file(who.called, scene.system)
    for who in changed:
        sheets.keep(who, number)
    _save_holds(sheets, number, scene, before, by_play)
    if state := getattr(scene, "state", None):
        dumped(state, "state")
    doc = scene.model_dump(mode="json", exclude={"calendar", *held})
    world.put(scene_key(number, HIDDEN), {"hidden": True} if doc["table"].pop("hidden") else None)
    if isinstance(system := stored_system(scene.system), HasRoutines):
        del doc[ELSEWHERE]
        _save_home(sheets, number, scene, system)
    doc = renamed(type(scene), doc, people.as_filed(scene.system), held)
    for side, spec in held.items():
        if before and spec.is_list and _has_same_people(scene, before, side):
            doc[side] = scene_doc(world, number).get(side, [])
            continue
        cast = [
            people.file(who.name, scene.system) if who.name else sheets.stored(who)
            for who in scene.characters(side)
        ]
        doc[side] = cast if spec.is_list else cast[0]
    world.put(scene_key(number), doc)
    _save_situations(sheets, number, changed)


def _has_same_people(scene: Scene, before: Scene, side: str) -> bool:
    now, was = ([who.name for who in each.characters(side)] for each in (scene, before))
    return now == was and all(now)


def _note_namings(people: People, number: int, scene: Scene, before: Scene) -> None:
    """A one-off who is given a new name keeps their seat, their secrecy and their holds."""
    for side in (side for side in sides(type(scene)).values() if not side.is_list):
        (old,) = before.characters(side.key)
        if old.name or people.by_id(id := side_id(number, old.side)):
            continue
        (who,) = scene.characters(old.side)
        if who.name and not people.named(who.name):
            people.put(replace(people.add(who.name), was=[id]))


def _save_holds(
    sheets: Sheets, number: int, scene: Scene, before: Scene | None, by_play: bool
) -> None:
    people = sheets.people
    if not (theirs := [who for who in scene.cast() if hold_fields(type(who))]):
        return
    stood = {people.present_id(people.id_of(x, number)): x for x in before.cast()} if before else {}
    cast = []
    for who in theirs:
        id = people.id_of(who, number)
        cast.append(Edited(id, who, vars(stood[id]) if id in stood else {}))
    holds.save(sheets.world, number, cast, by_play=by_play)


def _save_home(sheets: Sheets, number: int, scene: Scene, system: HasRoutines[Scene]) -> None:
    """A routine is followed in the scene that is saved, unless that names another (A26)."""
    for who in scene.characters(system.routine_side):
        if has_routine(system, who) and (doc := sheets.doc(who.name)):
            home = getattr(scene, ELSEWHERE) or number
            sheets.world.put(sheets.key(doc["name"]), doc | {HOME: home})


def _save_situations(sheets: Sheets, number: int, changed: list[Character]) -> None:
    had, game = _situations(sheets.world, number), sheets.game
    cast = filed_cast(sheets.world, number) if had else []
    now = {filed: had[filed] for _, filed in cast if filed in had}
    for who in changed:
        situation = field_kinds.situation(type(who), who.model_dump(mode="json"))
        now[sheets.people.file(who.called, game)] = situation | _shown_host(sheets, number, who)
    situations = {filed: situation for filed, situation in now.items() if situation}
    sheets.world.put(scene_key(number, SITUATIONS), {"of": situations})


def _shown_host(sheets: Sheets, number: int, who: Character) -> Doc:
    """Which host a field that has room for one name shows, if it is not their first."""
    for spec in hold_fields(type(who)):
        if spec.holds == "host" and spec.kind == "text":
            held = Holds.of(sheets.world, number)
            for hold in held.leading_to("host", sheets.people.id_of(who, number))[1:]:
                if held.name(hold, "host") == getattr(who, spec.key):
                    return {SHOWN_HOST: hold.host}
    return {}


def save_seating(world: World, number: int, scene: Scene, before: Scene) -> None:
    """Only what a control has changed, so that undo finds all else as the last move left it."""
    now, was = (each.table.model_dump(mode="json") for each in (scene, before))
    changed = {key: value for key, value in now.items() if value != was[key]}
    names, doc = People.of(world).as_filed(scene.system), scene_doc(world, number)
    changed = renamed(Seating, changed, names, sides(type(scene)))
    world.put(scene_key(number), doc | {"table": doc["table"] | changed})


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

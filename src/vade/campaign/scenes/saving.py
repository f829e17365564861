"""Saving a scene: its own values, and what it has done to its people (T6, T7)."""

from dataclasses import replace

from vade.campaign.people import field_kinds, holds
from vade.campaign.people.holds import Edited, Holds
from vade.campaign.people.persons import People, side_id
from vade.campaign.people.sheets import HOME, Sheets
from vade.campaign.scenes.scenes import SHOWN_HOST, filed_cast, scene_doc, situations_in
from vade.campaign.storage.journal import Doc
from vade.campaign.storage.keys import (
    HIDDEN,
    SITUATIONS,
    scene_key,
)
from vade.campaign.storage.models import dumped, stored_system
from vade.campaign.storage.world import World
from vade.core.features import HasRoutines, has_routine
from vade.core.rewriting import renamed
from vade.core.scene import Character, Scene, Seating, hold_fields, sides
from vade.core.time.routines import ELSEWHERE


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
    had, game = situations_in(sheets.world, number), sheets.game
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

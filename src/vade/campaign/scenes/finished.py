"""A finished scene's page shows for ever the figures that it was played with (T6)."""

from vade.campaign.people.field_kinds import for_record
from vade.campaign.people.holds import Holds
from vade.campaign.people.persons import People
from vade.campaign.people.sheets import Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import Doc
from vade.campaign.storage.keys import CLOCK, FINALS, scene_key
from vade.campaign.storage.models import own_fields, stored_system
from vade.campaign.storage.world import World
from vade.core.scene import Scene, cast_by_path
from vade.inputs.drafts import system_of


def is_over(scene: Scene) -> bool:
    return system_of(scene).turn(scene).outcome is not None


def _cast(world: World, scene: Scene) -> Doc:
    sheets = Sheets(world, scene.system)
    return {path: sheets.stored(who) for path, who in cast_by_path(scene).items()}


def _holds(world: World, number: int, scene: Scene) -> Doc:
    ids = {People.of(world).id_of(who, number) for who in scene.cast()}
    return {hold.key: hold._asdict() for hold in Holds.of(world, number).touching(ids)}


def keep(world: World, number: int, scene: Scene, before: Scene | None = None) -> None:
    """Keep the figures of a scene as it ends. After that, only its own moves change them."""
    key = scene_key(number, FINALS)
    kept = world.document(key)
    if not is_over(scene):
        world.put(key, None)
    elif not kept or (before and not is_over(before)):
        calendar, holds = scene.calendar.model_dump(mode="json"), _holds(world, number, scene)
        world.put(key, {"calendar": calendar, "cast": _cast(world, scene), "holds": holds})
    elif before and scene.calendar.now == before.calendar.now:
        old, new = _cast(world, before), _cast(world, scene)
        cast = {path: _amended(kept["cast"].get(path), old.get(path), new[path]) for path in new}
        untouched = {at: hold for at, hold in kept["holds"].items() if at not in world.written}
        made = {at: x for at, x in _holds(world, number, scene).items() if at in world.written}
        world.put(key, kept | {"cast": cast, "holds": untouched | made})


def _amended(kept: Doc | None, old: Doc | None, new: Doc) -> Doc:
    if not (kept and old and old["name"] == new["name"]):
        return new
    return kept | {key: value for key, value in new.items() if value != old[key]}


def as_played(world: World, number: int, scene: Scene) -> tuple[Scene, Holds]:
    """The scene for its page, and its holds: as they are or, if it is over, as they were."""
    if not ((kept := world.document(scene_key(number, FINALS))) and is_over(scene)):
        return scene, Holds.of(world, number)
    values = scenes.scene_doc(world, number) | {"calendar": kept["calendar"]}
    for side in stored_system(scene.system).sides.values():
        theirs = [path for path in kept["cast"] if path.partition(".")[0] == side.key]
        theirs.sort(key=lambda path: (len(path), path))
        cast = [own_fields(side.role, kept["cast"][path]) for path in theirs]
        values[side.key] = cast if side.is_list else cast[0]
    holds = Holds.from_docs(world, kept["holds"].values(), number)
    return scenes.from_values(world, number, values, holds), holds


def put_back(world: World, past: World, number: int) -> None:
    """Give a copy of the documents the clock and the sheets that a scene ended with, if it has."""
    kept = world.document(scene_key(number, FINALS))
    if not (kept and is_over(scene := scenes.load(world, number))):
        return
    past.put(CLOCK, (past.document(CLOCK) or {}) | kept["calendar"])
    sheets, cast = Sheets(past, scene.system), cast_by_path(scene)
    for path, who in kept["cast"].items():
        if who["name"] and (doc := past.document(sheets.key(who["name"]))):
            past.put(sheets.key(who["name"]), doc | for_record(type(cast[path]), who))
    for key, hold in kept["holds"].items():
        past.put(key, hold)

"""When a routine moves to another scene. The one in which it is followed is its home (A26)."""

from vade.campaign.people.sheets import Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.keys import sheet_key
from vade.campaign.storage.models import restored
from vade.campaign.storage.world import World
from vade.core.features import HasRoutines
from vade.core.scene import Scene
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.routines import ELSEWHERE, ROUTINE
from vade.inputs.drafts import Draft, system_of


def _record(world: World, system: HasRoutines[Scene], values: Raw) -> Doc:
    name = values.get(system.routine_side, {}).get("name")
    return Sheets(world, system.name).doc(name) or {}


def _is_unchanged(system: HasRoutines[Scene], values: Raw, record: Doc) -> bool:
    """Whether the values have the very routine that the record has."""
    side = system.sides[system.routine_side]
    model, given = specs(side.role)[ROUTINE].model, values.get(side.key, {}).get(ROUTINE)
    if given is None or not record.get(ROUTINE):
        return False
    return build(model, given, at=f"{side.key}.{ROUTINE}") == restored(model, record[ROUTINE])


def at_start(world: World, draft: Draft, values: Raw) -> Raw:
    """A new scene takes a routine over if it gives it, or follows on from its home."""
    system = draft.system
    if not isinstance(system, HasRoutines):
        return values
    home = scenes.home_of(world, system, _record(world, system, values))
    stays = home not in (NO_SCENE, draft.follows) and ROUTINE not in values[system.routine_side]
    return values | {ELSEWHERE: home if stays else None}


def after_move(world: World, number: int, before: Scene, after: Scene, table: Table) -> Scene:
    """A move that changes a routine takes it to this scene or, if a player's, to their latest."""
    if not isinstance(system := system_of(after), HasRoutines):
        return after
    (was,), (who,) = (each.characters(system.routine_side) for each in (before, after))
    if getattr(was, ROUTINE) == getattr(who, ROUTINE):
        return after
    home = None
    if table.mover and (record := Sheets(world, system.name).doc(who.name)):
        theirs = scenes.scenes_of(world, sheet_key(system.name, record["name"]), who.side)
        home = max(
            (n for n in theirs if n > number and not scenes.is_hidden(world, n)), default=None
        )
    moved: Scene = system.ready(after.but(**{ELSEWHERE: home}), before, table)
    return moved


def after_set(world: World, system: System[Scene], before: Scene, values: Raw) -> Raw:
    """A scene takes a routine over if it changes it."""
    if not isinstance(system, HasRoutines):
        return values
    record, (was,) = _record(world, system, values), before.characters(system.routine_side)
    if not _is_unchanged(system, values, record):
        return values | {ELSEWHERE: None}
    if was.name == values[system.routine_side]["name"]:
        return values | {ELSEWHERE: getattr(before, ELSEWHERE)}
    return values | {ELSEWHERE: scenes.home_of(world, system, record) or None}

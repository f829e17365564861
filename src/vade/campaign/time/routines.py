"""The routines that an advance plays, each in its home: the scene where it is followed (A26)."""

from collections.abc import Sequence
from typing import NamedTuple

from vade.campaign.people.sheets import JOINED, Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Doc
from vade.campaign.storage.keys import sheet_key
from vade.campaign.storage.models import restored, stored_system
from vade.campaign.storage.world import World
from vade.core.features import HasRoutines, has_routine
from vade.core.scene import Character, Scene
from vade.core.schema.coerce import Raw, build
from vade.core.schema.fields import specs
from vade.core.system import System
from vade.core.table import Table
from vade.core.time.calendar import Calendar
from vade.core.time.routines import ELSEWHERE, ROUTINE, Follower, Stage
from vade.inputs.drafts import Draft, system_of

LAST = 10**9  # the turn of someone with no name, who has never joined

# Everyone on the clock, in its order, each with their game.
Everyone = Sequence[tuple[str, Character]]


class Followed(NamedTuple):
    """A routine, the scene that it is followed in, and its turn among those of one instant."""

    follower: Follower
    scene: int
    turn: tuple[int, int]


def find(
    world: World, number: int, scene: Scene | None, calendar: Calendar, everyone: Everyone
) -> list[Followed]:
    """Every routine, in the order in which those who follow them joined the campaign."""
    systems = {game: stored_system(game) for game in {game for game, _ in everyone}}
    indexes = {(game, who.side, who.name): at for at, (game, who) in enumerate(everyone)}
    found = []
    for at, (game, who) in enumerate(everyone):
        system = systems[game]
        if not (isinstance(system, HasRoutines) and has_routine(system, who)):
            continue
        home, turn = _home_and_turn(world, system, who) if who.name else (number, (LAST, 0))
        if home == NO_SCENE:
            theirs = system.alone(who, calendar)
        else:
            theirs = scene if scene and home == number else scenes.load(world, home)
        # The retired and the dead are off the clock, and so out of reach.
        cast = [each for each in theirs.cast() if (game, each.side, each.name) in indexes]
        stage = Stage(cast, [indexes[game, each.side, each.name] for each in cast])
        follower = Follower(at, system.routine(theirs.recast(cast)), stage)
        found.append(Followed(follower, home, turn))
    return sorted(found, key=lambda each: each.turn)


def _home_and_turn(
    world: World, system: HasRoutines[Scene], who: Character
) -> tuple[int, tuple[int, int]]:
    """A sheet may have no number in order of joining, so their first scene stands for it."""
    sheets = Sheets(world, system.name)
    doc = sheets.doc(who.name) or {}
    first = min(scenes.scenes_of(world, sheets.key(doc["name"]), who.side), default=0)
    return scenes.home_of(world, system, doc), (doc.get(JOINED, 0), first)


# When a routine moves to another home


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

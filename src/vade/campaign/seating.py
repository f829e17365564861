"""Which characters the players run. A seat is a character's, and no side's (T6, T9)."""

from vade.campaign import characters
from vade.campaign.keys import SEATS
from vade.campaign.roster import Roster
from vade.campaign.world import World
from vade.core.errors import BadInput
from vade.core.parts import covers, side_of
from vade.core.phrases import Phrase
from vade.core.scene import Scene, places, sides
from vade.core.schema.changes import Changes
from vade.core.schema.coerce import Raw
from vade.core.schema.paths import full_path
from vade.core.system import System
from vade.core.table import Table
from vade.core.text import fold
from vade.core.views.visibility import GM_ONLY
from vade.inputs.drafts import system_of


def run_by_players(scene: Scene) -> frozenset[str]:
    """The parts that players run."""
    listed, every = scene.table.players, sides(type(scene))
    parts = {each for each in listed if each in every}
    if len(parts) < len(listed):
        parts.update(who.part for who in scene.cast() if who.in_list and who.name in listed)
    return frozenset(parts)


def _seat_key(roster: Roster, name: str | None) -> str | None:
    doc = roster.doc(name) if name else None
    return roster.key(doc["name"], SEATS) if doc else None


def has_player(roster: Roster, name: str | None) -> bool:
    """Whether the GM has handed out this character's seat, and not taken it back."""
    return bool((key := _seat_key(roster, name)) and roster.world.document(key))


def hand_over(world: World, scene: Scene, part: str, to_players: bool, table: Table) -> Scene:
    """Give a part to the players, or take it back, in this scene and in those to come."""
    side = side_of(part)
    if side not in sides(type(scene)):
        raise BadInput("This scene has no such side.")
    who = next((each for each in scene.characters(side) if each.part == part), None)
    if not who and part != side:
        raise BadInput("That character is no longer in this scene.")
    if who and (key := _seat_key(Roster(world, scene.system), who.name)):
        world.put(key, {"by": "a player"} if to_players else None)
    if covers(run_by_players(scene), part) == to_players:
        return scene
    listed = list(scene.table.players)
    if to_players:
        listed.append(who.called if who and who.in_list else side)
    else:
        theirs = [each.called for each in scene.characters(side) if each.in_list]
        staying = [name for name in theirs if who and name != who.called]
        kept = [name for name in staying if side in listed or name in listed]
        listed = [each for each in listed if each != side and each not in theirs] + kept
    news = "A player now runs {}." if to_players else "The GM runs {} again, in secret."
    table.tell("T9", Phrase(news, who or f"the {side}"), about=(GM_ONLY,))
    return scene.but(table=scene.table.but(players=tuple(listed)))


def usual_players(world: World, system: System[Scene], values: Raw) -> list[str]:
    """The game's default sides, and whoever in these values has a player."""
    roster = Roster(world, system.name)
    listed = [side for side in system.sides if side not in system.gm_sides]
    if not world.documents(roster.key("", SEATS)):
        return listed
    for path, who in characters.by_path(system, values).items():
        side = path.partition(".")[0]
        if side not in listed and has_player(roster, who.get("name")):
            listed.append(side if path == side else who["name"])
    return listed


def with_usual_players(world: World, system: System[Scene], values: Raw) -> Raw:
    """For a scene that starts, unless it says whom the players run."""
    table = values.get("table", {})
    return values | {"table": {"players": usual_players(world, system, values)} | table}


def after_recasting(
    world: World, before: Scene, values: Raw, changes: Changes, *, follows_on: bool
) -> Raw:
    """Nothing that was opened for one character passes to another, or to the next scene (T9)."""
    system, table = system_of(before), dict(values["table"])
    was, now = places(before), characters.by_path(system, values)
    roster = Roster(world, system.name)

    def is_recast(side: str) -> bool:
        old, new = was[side].name, now[side].get("name")
        if old is None:
            return follows_on or bool(new and roster.doc(new))
        return fold(old) != fold(new or "")

    recast = [key for key, side in system.sides.items() if not side.is_list and is_recast(key)]
    given = {str(full_path(system.scene, change.path)).lower() for change in changes}
    if given.isdisjoint({"table", "table.players"}):
        old_names = {who.name for who in was.values()}
        names = {who.get("name") for who in now.values()}
        usual = usual_players(world, system, values)
        listed = [each for each in table["players"] if each not in recast]
        listed = [each for each in listed if each in system.sides or each in names]
        empty = [side for side in system.sides if not before.characters(side)]
        joining = [each for each in usual if each in (*recast, *empty, *(names - old_names))]
        table["players"] = list(dict.fromkeys(listed + joining))
    if given.isdisjoint({"table", "table.reveal"}):
        table["reveal"] = [] if follows_on else [x for x in table["reveal"] if x not in recast]
    return values | {"table": table}

"""A scene as it stood before each of its last moves, for the trend of its odds."""

from collections.abc import Mapping, Sequence

from vade.campaign.people.persons import People
from vade.campaign.play import undo
from vade.campaign.scenes import finished, scenes
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.keys import CLOCK, HOLDS, OF_SCENE, PEOPLE, scene_key
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World, inverse
from vade.core.scene import Scene


def documents_for(world: World, number: int, entries: Sequence[Entry]) -> World:
    """A copy of all that `positions` reads, so that it needs no lock. The newest entry is first."""
    scene = scene_key(number)
    keys = {CLOCK, *(scene_key(number, kind) for kind in OF_SCENE)}
    keys |= {*world.documents(PEOPLE), *world.documents(HOLDS)}
    keys |= scenes.cast_keys(world, number)
    earlier = World(world)
    for entry in (each for each in entries if each.kind == "move"):
        keys.update(entry.changes)
        if scene in entry.changes:  # someone may have left it
            undone = undo.past_asides(earlier, entry, inverse({scene: entry.changes[scene]}))
            if not earlier.misfit(undone):
                earlier.apply(undone)
                keys |= scenes.cast_keys(earlier, number)
    past = World.of({key: world.document(key) for key in keys})
    finished.put_back(world, past, number)
    return past


def deaths(store: Store, world: World, number: int) -> dict[str, int]:
    """For each of a scene's dead, by name, the entry in which they died."""
    cast, found = scenes.cast_ids(world, number), dict[str, int]()
    dead = {PEOPLE + x.id: x.name for x in People.of(world) if x.dead and x.id in cast}
    for entry in store.entries(standing="live", holding='"dead"') if dead else ():
        for key, (_, after) in entry.changes.items():
            if key in dead and after and after.get("dead"):
                found[dead[key]] = entry.id
    return found


def positions(
    past: World, number: int, entries: Sequence[Entry], died: Mapping[str, int]
) -> list[Scene]:
    """Oldest first, and ending with the scene as it is now."""
    found = [scenes.load(past, number)]
    for entry in entries:
        if entry.kind == "move" and entry.changes:
            undone = undo.past_asides(past, entry, inverse(entry.changes))
            if past.misfit(undone):
                break  # another scene has changed the same figures since
            past.apply(undone)
            # What stood before a mend was a slip of the hand, and a secret must leave no point.
            if entry.target is None and not entry.secret:
                found.append(_before(scenes.load(past, number), entry, died))
    return found[::-1]


def _before(scene: Scene, entry: Entry, died: Mapping[str, int]) -> Scene:
    """A death in another scene is not among this one's moves, so going back does not undo it."""
    later = {name for name, at in died.items() if at > entry.id}
    return scene.recast([who.but(dead=False) if who.name in later else who for who in scene.cast()])

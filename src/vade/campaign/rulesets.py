"""The house numbers and rulings that a campaign keeps, and those that a scene has of its own (T17).

A scene holds all of its values, so it plays on unchanged whatever the campaign's become.
"""

from collections.abc import Collection

from vade.campaign.people.wording import change_in_words
from vade.campaign.storage.journal import Entry
from vade.campaign.storage.keys import OWN_NUMBERS, RULESETS, scene_key
from vade.campaign.storage.models import restored, stored_system
from vade.campaign.storage.world import World
from vade.core.rulesets import (
    HOUSE,
    RULINGS,
    HouseNumbers,
    Ruleset,
    RuleValues,
    given_in,
    groups,
    rule_fields,
    with_only,
)
from vade.core.scene import Scene
from vade.core.schema.changes import Changes, as_changes
from vade.core.schema.coerce import Raw
from vade.core.system import System
from vade.core.table import Table

# Outside any scene it changes the campaign's, and in one it brings that scene up to them.
KEEP = "house numbers"


def kept(world: World, system: System[Scene]) -> RuleValues:
    """The campaign's that differ from the source, but for any that a house rule has since lost."""
    doc = world.document(RULESETS + system.name) or {}
    return {path: value for path, value in doc.items() if path in rule_fields(system.scene)}


def of_campaign(world: World, system: System[Scene]) -> Ruleset:
    return Ruleset.checked(system.scene, kept(world, system))


def of_scene(world: World, system: System[Scene], number: int) -> Ruleset:
    """With no such scene, the campaign's."""
    if not (doc := world.document(scene_key(number))):
        return of_campaign(world, system)
    held: Raw = {
        key: restored(x.model, doc.get(key, {})) for key, x in groups(system.scene).items()
    }
    return Ruleset(system.scene, held.get(HOUSE, HouseNumbers()), held[RULINGS])


def with_kept(world: World, system: System[Scene], values: Raw) -> Raw:
    """The values of a scene that starts, with the campaign's beneath those that it gives."""
    if not (beneath := kept(world, system)):
        return values
    return with_only(system.scene, values, beneath | given_in(system.scene, values))


def keep(world: World, entry: Entry, table: Table) -> None:
    """The entry's `values` are all that are to differ from the source."""
    system = stored_system(entry.args["system"])
    after = Ruleset.checked(system.scene, entry.args["values"])
    was, now = Ruleset.checked(system.scene).values | kept(world, system), after.values
    world.put(RULESETS + system.name, after.unusual or None)
    for path, spec in rule_fields(system.scene).items():
        for text in change_in_words(spec, was[path], now[path], under=system.title):
            table.tell("T17", text)


def own(world: World, number: int, scene: Scene) -> RuleValues:
    """What the scene itself was given. Unless that is noted, it is all that is unusual in it."""
    ruleset, doc = Ruleset.of(scene), world.document(scene_key(number, OWN_NUMBERS))
    if doc is None:
        return ruleset.unusual
    return {path: value for path, value in ruleset.values.items() if path in doc["paths"]}


def note_own(world: World, number: int, scene: Scene, paths: Collection[str]) -> None:
    is_plain = set(paths) == Ruleset.of(scene).unusual.keys()
    world.put(scene_key(number, OWN_NUMBERS), None if is_plain else {"paths": sorted(paths)})


def note_changes(world: World, number: int, before: Scene, after: Scene) -> None:
    """Whatever a move has changed is the scene's own from now on."""
    if (old := Ruleset.of(before)) != (new := Ruleset.of(after)):
        was = old.values
        changed = [path for path, value in new.values.items() if value != was[path]]
        note_own(world, number, after, {*own(world, number, before), *changed})


def catching_up(world: World, number: int, scene: Scene) -> Changes:
    """What would give a scene the campaign's, wherever it has none of its own."""
    wanted = of_campaign(world, stored_system(scene.system)).values | own(world, number, scene)
    now = Ruleset.of(scene).values
    return as_changes({path: value for path, value in wanted.items() if value != now[path]})

"""Who is held by what, from scene to scene, and an energy form's one body (T7, P12).

A person's `possessed_by` is the truth. An entity's `hosts` says whose records to look at.
"""

from vade.core.phrases import Mention, Phrase, listing
from vade.core.table import Table
from vade.core.text import fold
from vade.core.views.visibility import GM_ONLY
from vade.systems.possession.fields import ENTITY, TARGET, Entity, Person, Possession, Target


def possessor_of(who: Person) -> Mention:
    """The entity that holds a possessed person. It need not be the one in this scene."""
    return Mention(ENTITY, who.possessed_by or "", named=True)


def thrown_off(who: Person) -> Person:
    """The person with no possessor, and remembered as having thrown one off (T7)."""
    return who.but(possessed_by=None, threw_off=True)


def secrecy(scene: Possession, who: Person) -> tuple[str, ...]:
    """Players know only of a possession in this scene: another may have been hidden (T15)."""
    is_this_one = who is scene.taken and who.possessed_by == scene.entity.called
    return () if is_this_one else (GM_ONLY,)


def _holds(entity: Entity, who: Person) -> bool:
    """An entity with no name is a one-off, and so is not the one of any earlier scene (T6)."""
    return bool(entity.name) and fold(who.possessed_by or "") == fold(entity.called)


def _find(name: str, scene: Possession, table: Table) -> Person | None:
    """Someone of the scene, or else of the campaign, on whichever side they have been."""
    here = next((who for who in scene.people if fold(who.name or "") == fold(name)), None)
    return here or table.recall(Target, name)


def brought_up_to_date(scene: Possession, table: Table) -> Possession:
    """The scene with the entity's hosts as the people's own figures have them.

    A host who has no record is there on the GM's word (T5), and stays.
    """
    entity, names = scene.entity, list[str]()
    for name in (*entity.hosts, *(who.name for who in scene.people if who.name)):
        who = _find(name, scene, table)
        if who is None or _holds(entity, who):
            names.append(who.called if who else name)
    held = tuple(dict.fromkeys(names))
    return scene if held == entity.hosts else scene.but(entity=entity.but(hosts=held))


def strike_off(who: Person, scene: Possession, table: Table) -> None:
    """Take someone from the hosts of the entity that held them, if that is not the scene's own."""
    if not who.possessed_by or _holds(scene.entity, who):
        return
    if (entity := table.recall(Entity, who.possessed_by)) and who.name in entity.hosts:
        table.keep(entity.but(hosts=tuple(name for name in entity.hosts if name != who.name)))


def held_besides(scene: Possession) -> list[str]:
    """The hosts that an energy form must leave, for the body that it seeks or has taken here."""
    entity, taken = scene.entity, scene.taken
    if entity.form != "energy":
        return []
    if not scene.state.outcome:
        return list(entity.hosts)
    if taken and _holds(entity, taken):
        return [name for name in entity.hosts if name != taken.name]
    return []


def mentions(names: list[str]) -> Phrase:
    return listing([Mention(TARGET, name, named=True) for name in names])


def one_body_warning(scene: Possession) -> Phrase | None:
    if not (names := held_besides(scene)):
        return None
    return Phrase(
        "{} already holds {}, and in energy form has one body to give. "
        "You can free them; a fragment could hold several.",
        scene.entity,
        mentions(names),
    )


def free(scene: Possession, table: Table) -> Possession:
    """The entity leaves its earlier hosts, who have thrown nothing off.

    Players are not told, as it may have taken them in a hidden scene (T15).
    """
    names = held_besides(scene)
    for name in names:
        who = _find(name, scene, table)
        if who in scene.people:
            scene = scene.with_person(who.but(possessed_by=None))
        elif who and _holds(scene.entity, who):
            table.keep(who.but(possessed_by=None))
    table.tell("P12", Phrase("{} leaves {}.", scene.entity, mentions(names)), about=(GM_ONLY,))
    left = tuple(name for name in scene.entity.hosts if name not in names)
    return scene.but(entity=scene.entity.but(hosts=left))

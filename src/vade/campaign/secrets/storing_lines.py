"""Preparing log lines for storage: the id of each person named, and any typed words quoted."""

from collections.abc import Iterator
from functools import cache

from vade.campaign.people.holds import Holds
from vade.campaign.people.persons import People, side_id
from vade.campaign.people.sheets import Sheets
from vade.campaign.scenes import scenes
from vade.campaign.storage.journal import NO_SCENE, Entry, texts_in
from vade.campaign.storage.keys import scene_key
from vade.campaign.storage.lines import Writing
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.world import World
from vade.core.phrases import Mention
from vade.core.schema.fields import specs
from vade.core.text import fold
from vade.core.views.visibility import POSSESSIONS


def for_scene(world: World, number: int, holds: Holds, entry: Entry | None = None) -> Writing:
    """For lines told in a scene as it stands in this world. `holds` are those before the move."""
    people, doc = People.of(world), world.document(scene_key(number)) or {}
    sides = stored_system(doc["system"]).sides if doc else {}
    earlier = World(world)
    earlier.put(scene_key(number), world.original(scene_key(number)))

    def id_of(mention: Mention) -> str:
        if mention.named:
            return person.id if (person := people.named(mention.called)) else ""
        return side_id(number, mention.side) if mention.side in sides else ""

    @cache
    def topics(about: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(topic for each in about for topic in by_person(each))

    def by_person(topic: str) -> list[str]:
        """A secret is someone's, and must not pass to whoever takes their place."""
        side, _, name = topic.partition("/")
        if side == POSSESSIONS and name and side not in sides:
            return _of_possession(world, holds, name) if _is_host(holds, name) else [topic]
        if name and (person := people.named(name)):
            return [person.id]
        if topic in sides and not sides[topic].is_list:
            if isinstance(filed := doc[topic], str):
                return [people.filed_as(doc["system"], filed).id]
            return [side_id(number, topic)]
        if topic in sides:  # a whole list opens once all who are left in it are open
            either = (scenes.filed_cast(x, number, topic) for x in (world, earlier))
            return [topic, *sorted({people.filed_as(*x).id for cast in either for x in cast})]
        return [topic]

    typed = list(texts_in(list(entry.args.values()))) if entry and entry.kind != "start" else []
    by_gm = list(_own_words(world, number)) if doc and entry else []
    if entry and entry.mover:
        # Where a player named someone by an alias, the entry has the true name.
        is_talk = entry.kind == "aside"
        return Writing(id_of, topics, by_gm, [x for x in typed if is_talk or not people.named(x)])
    return Writing(id_of, topics, [*by_gm, *typed])


def _is_host(holds: Holds, name: str) -> bool:
    return any(fold(holds.name(hold, "host")) == fold(name) for hold in holds.every)


def _of_possession(world: World, holds: Holds, host: str) -> list[str]:
    """The topics of the holds on a host that have just ended, if players may not know of them."""
    theirs = [hold for hold in holds.every if fold(holds.name(hold, "host")) == fold(host)]
    ended = [hold for hold in theirs if not world.document(hold.key)] or theirs
    return [x.topic for x in ended if x.seen_in == NO_SCENE or scenes.is_hidden(world, x.seen_in)]


def _own_words(world: World, number: int) -> Iterator[str]:
    """What the GM has written into a scene that a rule may quote: modifiers, injuries and such."""
    doc = world.document(scene_key(number)) or {}
    situations = scenes.situations_in(world, number)
    sheets = Sheets(world, doc["system"])
    for side in stored_system(doc["system"]).sides.values():
        written = (spec for spec in specs(side.role).values() if not spec.hidden)
        keys = [spec.key for spec in written if spec.kind in ("ratings", "texts")]
        for who in scenes.as_list(doc.get(side.key, [])) if keys else ():
            values = sheets.filed_as(who) | situations.get(who, {}) if isinstance(who, str) else who
            yield from texts_in([values.get(key) for key in keys])

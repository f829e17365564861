"""Scenes that are kept for later. They touch no record and no clock until they start (T16)."""

from dataclasses import dataclass

from vade.campaign.journal import Doc, Entry
from vade.campaign.keys import PREPARED
from vade.campaign.stored import stored_system
from vade.campaign.world import World
from vade.core.errors import BadInput, Missing
from vade.core.phrases import Phrase
from vade.core.rewriting import renamed
from vade.core.schema.coerce import tidy
from vade.core.schema.fields import LONGEST_NAME
from vade.core.table import Table
from vade.core.text import clean, fold, nearest, quoted, stored_key
from vade.core.views.visibility import GM_ONLY
from vade.inputs.drafts import Draft

PREPARE, UNPREPARE = "prepare", "delete"


@dataclass(frozen=True)
class Prepared:
    title: str
    draft: Draft


def _key(title: str) -> str:
    return PREPARED + fold(title)


def _opened(doc: Doc) -> Prepared:
    system = stored_system(doc["system"])
    notes = [(side, note) for side, note in doc["notes"]]
    draft = Draft(system, tidy(system.scene, doc["values"]), notes, prepared=doc["title"])
    return Prepared(doc["title"], draft)


def everything(world: World) -> list[Prepared]:
    return [_opened(doc) for doc in world.documents(PREPARED).values()]


def _doc(world: World, title: str) -> Doc:
    if not (doc := world.document(_key(title))):
        hint = nearest(title, [each["title"] for each in world.documents(PREPARED).values()])
        raise BadInput(f"No scene is prepared as {quoted(title)}. {hint}", field="title")
    return doc


def find(world: World, title: str) -> Prepared:
    return _opened(_doc(world, title))


def keep(world: World, entry: Entry, table: Table) -> None:
    """Keep a scene under its `title`. It takes the place only of the one that it `replaces`."""
    args = entry.args
    title, replaces = clean(args["title"]), args.get("replaces")
    if not fold(title).strip("_"):
        raise Missing("A prepared scene is kept under a title. Give one.", field="title")
    if len(title) > LONGEST_NAME:
        raise BadInput(f"A title may have at most {LONGEST_NAME} characters.", field="title")
    if replaces:
        remove(world, replaces)
    if world.document(_key(title)):
        message = f"A scene is prepared as {quoted(title)} already. Choose another title."
        raise BadInput(message, field="title")
    world.put(_key(title), {"title": title, **{k: args[k] for k in ("system", "values", "notes")}})
    news = "The prepared scene {} is changed." if replaces else "The scene {} is prepared."
    table.tell("T16", Phrase(news, quoted(title)), about=(GM_ONLY,))


def remove(world: World, title: str) -> str:
    """Gives the title as it was kept."""
    kept = str(_doc(world, title)["title"])
    world.put(_key(title), None)
    return kept


def delete(world: World, entry: Entry, table: Table) -> None:
    news = Phrase("The prepared scene {} is deleted.", quoted(remove(world, entry.args["title"])))
    table.tell("T16", news, about=(GM_ONLY,))


def follow_rename(world: World, system: str, old: str, new: str) -> None:
    """A prepared scene may name someone who has no record yet, so it has no filed names."""
    game = stored_system(system)
    for key, doc in world.documents(PREPARED).items():
        if doc["system"] == system:
            values = renamed(game.scene, doc["values"], {stored_key(old): new}, game.sides)
            world.put(key, doc | {"values": values})

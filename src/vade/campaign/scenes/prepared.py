"""Scenes that are kept for later. They touch no record and no clock until they start (T16)."""

import json
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from vade.campaign.people import casting
from vade.campaign.people.sheets import Sheets
from vade.campaign.storage.journal import Doc, Entry
from vade.campaign.storage.keys import PREPARED
from vade.campaign.storage.models import stored_system
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, Missing, RuleFault
from vade.core.phrases import Phrase
from vade.core.rewriting import renamed
from vade.core.scene import Character, Scene
from vade.core.schema.coerce import Raw, tidy
from vade.core.schema.fields import LONGEST_NAME, specs
from vade.core.system import System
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


def _opened(world: World, doc: Doc) -> Prepared:
    system = stored_system(doc["system"])
    sheets, then = Sheets(world, system.name), dict[str, Raw](doc["sheets"])
    now = {name: sheets.people.by_id(id) for name, id in doc["people"].items()}
    names = {name: person.name for name, person in now.items() if person}

    def as_now(side: str, path: str, who: Raw) -> Raw:
        role = system.sides[side].role
        record = sheets.record(role, who.get("name")) or {}
        if sheets.doc(who.get("name")):
            return _changes_only(role, who, then.get(path), record)
        # Their sheet may have gone with a discarded scene, and another game may have met them.
        meant = who if path in doc.get("known", ()) else ["name"]
        newer = {key for key, value in record.items() if value and key not in meant}
        return {key: x for key, x in (then.get(path, {}) | who).items() if key not in newer}

    values = casting.each(system, renamed(system.scene, doc["values"], names, system.sides), as_now)
    notes = [(side, note) for side, note in doc["notes"]]
    values = tidy(system.scene, values)
    draft = Draft(system, values, notes, prepared=doc["title"], follows=doc.get("follows", 0))
    return Prepared(doc["title"], draft)


def _changes_only(role: type[Character], who: Raw, then: Raw | None, record: Raw) -> Raw:
    """What the GM changed from the record as it was `then`. Whoever had none comes by theirs."""
    known = specs(role)
    if then is None:
        who = {key: value for key, value in who.items() if key == "name" or known[key].situation}
    for key in (key for key in who if known[key].on_sheet):
        was = who[key] if then is None else then.get(key, [])
        since = set(known[key].on_sheet) & ({*was} ^ {*record[key]})
        unchanged = [each for each in who[key] if each not in since]
        who = who | {key: unchanged + [each for each in record[key] if each in since]}
    return who


def _as_they_are(world: World, system: System[Scene], values: Raw) -> Doc:
    """Each name's id and, by path, who is known already and the figures of those with a sheet."""
    sheets, ids, known, found = Sheets(world, system.name), {}, [], {}
    for path, who in casting.by_path(system, values).items():
        if name := who.get("name"):
            ids[stored_key(name)] = sheets.people.next_id(name)
        if sheets.people.named(name):
            known.append(path)
        if sheets.doc(name):
            role = system.sides[path.partition(".")[0]].role
            record = sheets.record(role, name) or {}
            found[path] = {key: x for key, x in record.items() if x != specs(role)[key].default}
    return {"people": ids, "known": known, "sheets": found}


def everything(world: World) -> list[Prepared]:
    """All but those whose house rule is missing."""
    found = []
    for doc in world.documents(PREPARED).values():
        with suppress(RuleFault):
            found.append(_opened(world, doc))
    return found


def _doc(world: World, title: str) -> Doc:
    if not (doc := world.document(_key(title))):
        hint = nearest(title, [each["title"] for each in world.documents(PREPARED).values()])
        raise BadInput(f"No scene is prepared as {quoted(title)}. {hint}", field="title")
    return doc


def find(world: World, title: str) -> Prepared:
    return _opened(world, _doc(world, title))


def version(world: World, title: str) -> str:
    """Changes whenever what is kept under this title does."""
    return sha256(json.dumps(world.document(_key(title)), sort_keys=True).encode()).hexdigest()[:16]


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
    doc = {key: value for key, value in args.items() if key not in ("title", "replaces")}
    doc |= _as_they_are(world, stored_system(args["system"]), args["values"])
    world.put(_key(title), {"title": title} | doc)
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

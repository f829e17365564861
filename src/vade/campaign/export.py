"""The JSON export that imports back to an equal campaign."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vade.campaign.campaign import Campaign
from vade.campaign.storage import backup, game_texts
from vade.campaign.storage.journal import ASIDE_KINDS, FORMAT, Doc, Entry, texts_in
from vade.campaign.storage.keys import ANY_KEY
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.errors import BadInput, CampaignError, FileTooLarge, TooLarge, VadeError
from vade.core.phrases import Phrase, typed_or
from vade.core.text import is_clean
from vade.core.views.visibility import GM, SPECTATOR
from vade.inputs.scene_files import DEEPEST, refuse_depth

KIND = "vade campaign"
EDITED = "The export's journal does not lead to its documents. It was edited."
LARGEST_EXPORT = 500_000_000  # reading one takes about three times its size in memory


def export(campaign: Campaign) -> Iterator[str]:
    """The journal and where it has led, as pieces of one JSON object. Seats stay behind."""
    with backup.whole_copy(campaign.store) as copy, copy.transaction(write=False):
        documents = json.dumps(copy.documents(), indent=1, sort_keys=True)
        yield f'{{"kind": "{KIND}", "format": {FORMAT},\n'
        if rules := game_texts.texts(copy):
            yield f'"house_rules": {json.dumps(rules)},\n'
        yield f'"documents": {documents},\n"journal": ['
        for number, entry in enumerate(copy.entries()):
            separator = ",\n" if number else "\n"
            yield separator + json.dumps(entry.model_dump(mode="json", exclude_defaults=True))
        yield "\n]}\n"


def import_into(path: Path, data: bytes) -> None:
    """Make a new campaign file from an export."""
    exported = _read(data)
    with backup.new_file(path) as draft, Campaign(draft, create=True) as campaign:
        with campaign.store.transaction(write=True):
            if exported["format"] < FORMAT:
                _convert(campaign.store, exported)
            else:
                _take_in(campaign.store, exported)
            _check(campaign.store)
            game_texts.keep_exported(campaign.store, exported.get("house_rules", {}))
        _try_out(campaign)


def _convert(store: Store, exported: Doc) -> None:
    from vade.campaign.storage import migrations

    try:
        if not migrations.convert_export(store, partial(_journal, exported), exported["documents"]):
            raise BadInput(EDITED)
    except CampaignError:
        raise BadInput("An entry of the export is damaged, or out of its place.") from None


def _take_in(store: Store, exported: Doc) -> None:
    for number, written in enumerate(_journal(exported), 1):
        try:
            entry = Entry.model_validate(written)
        except ValidationError as error:
            at = ".".join(map(str, error.errors()[0]["loc"]))
            raise BadInput(f"Entry {number} is damaged, at {at}.") from None
        if entry.id != number:
            raise BadInput(f"Entry {number} is damaged, or out of its place.")
        store.append(entry)
    for key, doc in exported["documents"].items():
        store.put_document(key, doc)


def _check(store: Store) -> None:
    world = World()
    for entry in store.entries():
        if not _is_sound(entry, world):
            raise BadInput(f"Entry {entry.id} is damaged, or out of its place.")
        world.apply(entry.changes)
    if world.documents() != store.documents():
        raise BadInput(EDITED)


class _Packed(str):
    """An entry that has been read, as JSON again: that takes a sixth of the memory."""


def _packed_if_entry(read: Doc) -> object:
    if not ("verb" in read and isinstance(read.get("id"), int) and isinstance(read.get("at"), str)):
        return read
    refuse_depth(read, DEEPEST - 2)
    return _Packed(json.dumps(read, separators=(",", ":")))


def _journal(exported: Doc) -> Iterator[Doc]:
    return (json.loads(each) if isinstance(each, _Packed) else each for each in exported["journal"])


def _read(data: bytes) -> dict[str, Any]:
    if len(data) > LARGEST_EXPORT:
        raise FileTooLarge(LARGEST_EXPORT)
    try:
        exported = json.loads(data, object_hook=_packed_if_entry)
        refuse_depth(exported)
    except (RecursionError, TooLarge):
        raise TooLarge(f"A campaign export nests at most {DEEPEST} deep.") from None
    except MemoryError:
        raise TooLarge("There is not enough memory to read this as a campaign export.") from None
    except ValueError as error:
        raise BadInput(f"This is not a campaign export: {str(error)[:200]}.") from None
    if not isinstance(exported, dict) or exported.get("kind") != KIND:
        how = typed_or("Make one with: vade campaign export", "The Campaign page makes one.")
        raise BadInput(Phrase("This is not a campaign export. {}", how))
    if exported.get("format") not in range(1, FORMAT + 1):
        raise BadInput("This export is from a newer vade. Upgrade vade to import it.")
    if not (
        isinstance(exported.get("journal"), list) and isinstance(exported.get("documents"), dict)
    ):
        raise BadInput("The export lacks its journal or its documents.")
    return exported


def _is_sound(entry: Entry, world: World) -> bool:
    return (
        0 <= entry.scene <= entry.id
        and (entry.target or 0) < entry.id
        and (entry.kind in ("start", "move", *ASIDE_KINDS)) == bool(entry.standing)
        and (entry.kind in ASIDE_KINDS) == (entry.standing in ("aside", "struck"))
        and (entry.kind == "wait") == bool(entry.wanted)
        and all(map(ANY_KEY.fullmatch, entry.changes))
        and all(
            0 < rolled.die.sides <= 10_000 and 0 < rolled.die.number <= 100
            for rolled in entry.rolls
        )
        and _has_clean_texts(entry)
        and not world.misfit(entry.changes)
    )


def _has_clean_texts(entry: Entry) -> bool:
    """Only a post and a character's notes may have several lines."""
    posts = {line.text for line in entry.lines if line.kind == "said"}
    told = texts_in(entry.model_dump(exclude={"args", "changes"}))
    return all(is_clean(text) for text in told if text not in posts) and all(
        is_clean(text.replace("\n", "")) for text in (*posts, *texts_in(entry.changes))
    )


def _try_out(campaign: Campaign) -> None:
    """What is imported must open."""
    try:
        campaign.upcoming()
        campaign.prepared()
        for number in campaign.scenes():
            position = campaign.position(number)
            position.system.turn(position.scene)
            list(position.system.view(position.seen_by(GM if position.hidden else SPECTATOR)))
    except (VadeError, LookupError, TypeError, ValueError, AttributeError):
        raise BadInput("The export has a scene or a character that cannot be opened.") from None

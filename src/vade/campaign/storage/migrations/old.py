"""The documents of formats 1 to 3, and reading them."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic_core import to_jsonable_python

from vade.campaign.people import field_kinds
from vade.campaign.scenes.scenes import as_list
from vade.campaign.storage import differences
from vade.campaign.storage.journal import Doc
from vade.campaign.storage.models import stored_system
from vade.core.errors import BadInput, RuleFault
from vade.core.scene import Character, Scene, Side
from vade.core.schema.changes import from_json
from vade.core.schema.paths import changed
from vade.core.system import System
from vade.core.text import stored_key

# Each game kept its own characters. These are followed by a `Sheet`.
RECORDS, NAMES, ALIASES, SEATS = "character/", "name/", "alias/", "seat/"
STARTS, PORTRAITS = "starts/", "portrait/"
OF_CHARACTER = (RECORDS, NAMES, ALIASES, SEATS, STARTS, PORTRAITS)

Sheet = str  # a game, a slash, and the `stored_key` of a filed name


def sheet_of(game: str, filed: str) -> Sheet:
    return f"{game}/{stored_key(filed)}"


def game_of(sheet: Sheet) -> str:
    return sheet.partition("/")[0]


def system_or_none(game: str) -> System[Scene] | None:
    with suppress(RuleFault):
        return stored_system(game)
    return None


class OldWorld:
    """An old campaign's documents, at one moment."""

    def __init__(self, documents: dict[str, Doc]) -> None:
        self.documents = documents
        self.system = cache(system_or_none)
        self._edits: dict[int, Doc] = {}  # the entries of formats 1 and 2 that edited a record
        self._undone: set[int] = set()

    def get(self, key: str) -> Doc:
        return self.documents.get(key) or {}

    def under(self, prefix: str) -> dict[str, Doc]:
        found = self.documents.items()
        return {key.removeprefix(prefix): doc for key, doc in found if key.startswith(prefix)}

    def called(self, sheet: Sheet) -> str:
        return str((self.get(NAMES + sheet) or self.get(RECORDS + sheet))["name"])

    def sides(self, game: str) -> Mapping[str, Side]:
        """There are none if its house rule is missing."""
        return system.sides if (system := self.system(game)) else {}

    def roles(self, sheet: Sheet) -> list[type[Character]]:
        sides = self.sides(game_of(sheet))
        return [sides[side].role for side in self.get(RECORDS + sheet)["_roles"] if side in sides]

    def cast(self, scene: Doc) -> Iterator[tuple[Side, Any]]:
        """Each filed name in a scene, or a one-off's values."""
        for side in self.sides(scene["system"]).values():
            yield from ((side, who) for who in as_list(scene.get(side.key, [])))

    def apply(self, entry: Doc) -> set[str]:
        """Make an entry's changes, as far as they fit. Gives the keys that it touched."""
        changes = entry.get("changes", {})
        for key, (before, after) in changes.items():
            if before is not None and after is not None:
                if not differences.fits(doc := self.get(key), before, after):
                    continue  # the audit reported it, and the stored documents have the last word
                after = differences.applied(doc, before, after)
            self._put(key, after)
        return {*changes, *self._note_start(entry)}

    def _put(self, key: str, doc: Doc | None) -> None:
        if doc:
            self.documents[key] = doc
        else:
            self.documents.pop(key, None)

    def _note_start(self, entry: Doc) -> list[str]:
        """Formats 1 and 2 did not keep apart the situation that the GM put on a record."""
        if entry["verb"] != "edit" or entry["scene"] or entry.get("format", 1) > 2:
            return []
        if entry["kind"] == "move":
            self._edits[entry["id"]] = entry["args"]
        elif entry["kind"] == "undo":
            self._undone.add(entry["target"])
        else:
            self._undone.discard(entry.get("target", 0))
        args = self._edits[entry.get("target") or entry["id"]]
        sheet, start = sheet_of(args["system"], args["name"]), dict[str, Any]()
        for id, each in self._edits.items():
            side = self.sides(each["system"]).get(each["side"])
            if side and id not in self._undone and sheet_of(each["system"], each["name"]) == sheet:
                start = _edited(side.role, start, each["changes"])
        self._put(STARTS + sheet, start)
        return [STARTS + sheet]


def _edited(role: type[Character], start: Doc, changes: Doc) -> Doc:
    for change in from_json(changes):
        with suppress(BadInput):  # it may take away what a scene had put there
            start = changed(role, start, [change])
    return field_kinds.situation(role, to_jsonable_python(start))

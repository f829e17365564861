"""The tables of a campaign: its journal, its documents and the faces' settings."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from vade.campaign.storage import database
from vade.campaign.storage.database import DAMAGED
from vade.campaign.storage.journal import FORMAT, Doc, Entry
from vade.campaign.storage.transactions import Transactions
from vade.campaign.storage.world import T, World
from vade.core.errors import CampaignError

LARGEST_PAGE = 256  # entries fetched at once

_JSON_COLUMNS = {"journal": "entry", "documents": "value", "settings": "value"}
# JSON is fetched as bytes, so that bytes which are not UTF-8 show as damage when it is parsed.
_ENTRIES = "SELECT id, scene, standing, CAST(entry AS BLOB) FROM journal"
_NO_ASIDE = "standing NOT IN ('aside', 'struck')"
_VERB = "json_extract(entry, '$.verb')"
_DOCUMENTS = "SELECT key, CAST(value AS BLOB) FROM documents"
_UNDER, _LAST = "WHERE key >= ? AND key < ?", "\U0010ffff"  # the keys that start with a prefix

MOST_CONVERSIONS = 4
_conversions: dict[object, "Store"] = {}
_converting = threading.RLock()  # held while one is made or read, since threads share them


class Store(Transactions):
    """A campaign file or, with no path, a private campaign. Use it from one thread at a time."""

    def close(self) -> None:
        _conversions.pop(self, None)
        super().close()

    # Earlier formats

    @contextmanager
    def _converted(self, status: os.stat_result | None) -> Iterator[sqlite3.Connection | None]:
        """The copy is kept for as long as the file is unchanged."""
        from vade.campaign.storage import migrations

        key = self._state(status) if self.path else self
        with _converting:
            if key not in _conversions:
                if len(_conversions) >= MOST_CONVERSIONS:
                    del _conversions[next(iter(_conversions))]
                _conversions[key] = migrations.converted(self)
            yield _conversions[key]._private

    def upgrade(self) -> None:
        """Rewrite a campaign of an earlier format, as part of the write that is open."""
        from vade.campaign.storage import migrations

        with closing(migrations.converted(self)) as new, new.transaction(write=False):
            assert self._db and new._db
            for table in _JSON_COLUMNS:
                rows = new._db.execute(f"SELECT * FROM {table}")
                self._rows(f"DELETE FROM {table}")
                gaps = ", ".join("?" * len(rows.description))
                self._db.executemany(f"INSERT INTO {table} VALUES ({gaps})", rows)
        self._rows(f"PRAGMA user_version = {FORMAT}")
        self.format = FORMAT

    # Documents and settings

    def document(self, key: str) -> Doc | None:
        return self._get("documents", key)

    def documents(self, prefix: str = "", without: str = _LAST) -> dict[str, Doc]:
        """Those whose keys start with `prefix`, and do not start with `without`."""
        sql = f"{_DOCUMENTS} {_UNDER} AND instr(key, ?) != 1 ORDER BY key"
        return {key: _parsed(x) for key, x in self._rows(sql, prefix, prefix + _LAST, without)}

    def several(self, keys: Sequence[str]) -> list[Doc | None]:
        sql = f"{_DOCUMENTS} WHERE key IN (SELECT value FROM json_each(?))"
        found = {key: _parsed_once(x) for key, x in self._rows(sql, json.dumps(keys))}
        return list(map(found.get, keys))

    def keys(self, prefix: str) -> list[str]:
        sql = f"SELECT key FROM documents {_UNDER}"
        return [key for (key,) in self._rows(sql, prefix, prefix + _LAST)]

    def put_document(self, key: str, doc: Doc | None) -> None:
        self._unchanged = None
        self._put("documents", key, doc)

    def cached(self, name: str, make: Callable[[World], T], prefix: str = "") -> T | None:
        """What `make` gives, worked out once for all who read the file as it is. Never change it.

        If it reads only the documents under a `prefix`, it lasts until one of those changes. None
        if the open transaction has changed the file.
        """
        if not self._unchanged:
            return None
        if self._known is None:  # a file's time may be too coarse to show a move
            newest = next(self.entries(newest_first=True), None)
            self._known = _worked_out(self._unchanged, newest and newest.stamp)
        known: dict[str, T] = self._known
        if name not in known:
            sql = f"SELECT CAST(group_concat(key || value) AS BLOB) FROM documents {_UNDER}"
            earlier = _worked_out(self._value(sql, prefix, prefix + _LAST)) if prefix else {}
            known[name] = earlier.get(name) or earlier.setdefault(name, make(World(self)))
        return known[name]

    def setting(self, key: str) -> Doc | None:
        return self._get("settings", key)

    def settings(self, prefix: str) -> dict[str, Doc]:
        sql = f"SELECT key, CAST(value AS BLOB) FROM settings {_UNDER}"
        return {key: _parsed(data) for key, data in self._rows(sql, prefix, prefix + _LAST)}

    def put_setting(self, key: str, doc: Doc | None) -> None:
        self._put("settings", key, doc)

    def _get(self, table: str, key: str) -> Doc | None:
        data = self._value(f"SELECT CAST(value AS BLOB) FROM {table} WHERE key = ?", key)
        return None if data is None else _parsed(data)

    def _put(self, table: str, key: str, doc: Doc | None) -> None:
        if doc is None:
            self._rows(f"DELETE FROM {table} WHERE key = ?", key)
        else:
            text = json.dumps(doc, separators=(",", ":"), ensure_ascii=False)
            self._rows(f"INSERT OR REPLACE INTO {table} VALUES (?, ?)", key, text)

    # The journal

    def append(self, entry: Entry) -> Entry:
        body = entry.model_dump_json(exclude={"id", "scene", "standing"}, exclude_defaults=True)
        sql = "INSERT INTO journal (scene, standing, entry) VALUES (?, ?, ?)"
        self._rows(sql, entry.scene, entry.standing, body)
        return entry.model_copy(update={"id": self._value("SELECT last_insert_rowid()")})

    def restand(self, entry: Entry, standing: str) -> None:
        self._rows("UPDATE journal SET standing = ? WHERE id = ?", standing, entry.id)

    def drop_undone(self, scene: int) -> None:
        sql = "UPDATE journal SET standing = 'dropped' WHERE scene = ? AND standing = 'undone'"
        self._rows(sql, scene)

    def restand_echoes(self, entry: Entry, standing: str) -> None:
        """An entry's echoes come straight after it."""
        for echo in takewhile(lambda each: each.kind == "echo", self.entries(after=entry.id)):
            self.restand(echo, standing)

    def entry(self, number: int) -> Entry:
        if not (rows := self._rows(f"{_ENTRIES} WHERE id = ?", number)):
            raise CampaignError(DAMAGED)
        return _entry(*rows[0])

    def last(self, scene: int, *, secret_too: bool = True) -> Entry | None:
        """The scene's newest entry, but for asides."""
        sql = f"{_ENTRIES} WHERE scene = ? AND {_NO_ASIDE}"
        sql += " AND (? OR json_extract(entry, '$.secret') IS NULL) ORDER BY id DESC LIMIT 1"
        rows = self._rows(sql, scene, secret_too)
        return _entry(*rows[0]) if rows else None

    def has_moved_clock(self, verb: str) -> bool:
        """Whether a move of this name has done so, and has not been undone."""
        sql = f"SELECT 1 FROM journal WHERE standing = 'live' AND {_VERB} = ?"
        sql += " AND json_extract(entry, '$.changes.clock') IS NOT NULL LIMIT 1"
        return bool(self._value(sql, verb))

    def newest_scene(self) -> int:
        return int(self._value("SELECT max(scene) FROM journal") or 0)

    def entries(
        self,
        scene: int | None = None,
        standing: str | None = None,
        *,
        newest_first: bool = False,
        after: int = 0,
        before: int = 2**62,
        holding: str | None = None,
    ) -> Iterator[Entry]:
        """Read in growing pages, so that the first costs the same however long the journal is.

        Those that are not `holding` a word somewhere are passed over unread.
        """
        wanted = {"scene = ?": scene, "standing = ?": standing, "instr(entry, ?)": holding}
        tests = {test: value for test, value in wanted.items() if value is not None}
        where = " AND ".join([*tests, "id > ? AND id < ?"])
        sql = f"{_ENTRIES} WHERE {where} ORDER BY id {'DESC' if newest_first else 'ASC'} LIMIT ?"
        page = 1
        while rows := self._rows(sql, *tests.values(), after, before, page):
            yield from (_entry(*row) for row in rows)
            if newest_first:
                before = rows[-1][0]
            else:
                after = rows[-1][0]
            page = min(2 * page, LARGEST_PAGE)

    def written(self) -> Iterator[Doc]:
        """Every entry as it is stored, whatever its format."""
        sql, after = f"{_ENTRIES} WHERE id > ? ORDER BY id LIMIT ?", 0
        while rows := self._rows(sql, after, LARGEST_PAGE):
            for after, scene, standing, body in rows:
                yield _parsed(body) | {"id": after, "scene": scene, "standing": standing}

    def waiting(self) -> list[Entry]:
        """The moves that wait for a die, in every scene."""
        newest = f"SELECT max(id) FROM journal WHERE {_NO_ASIDE} GROUP BY scene"
        rows = self._rows(f"{_ENTRIES} WHERE standing = '' AND id IN ({newest}) ORDER BY id")
        return [entry for row in rows if (entry := _entry(*row)).wanted]

    # The whole file

    def copy(self, *, as_stored: bool = False) -> "Store":
        """A private copy, for work that would keep a writer waiting if it were done on the file."""
        copy = Store(None, create=False)
        with self.transaction(write=False, as_stored=as_stored):
            assert self._db and copy._private
            self._db.backup(copy._private)
        return copy

    @contextmanager
    def checked_copy(self) -> Iterator["Store"]:
        """A private copy that has been read through. Raises CampaignError if it is damaged."""
        with database.explained(self.path), closing(self.copy(as_stored=True)) as copy:
            copy._check()
            yield copy

    def _check(self) -> None:
        with self.transaction(write=False, as_stored=True):
            tables = {name for (name,) in self._rows("SELECT name FROM sqlite_master")}
            if self._value("PRAGMA integrity_check") != "ok" or _JSON_COLUMNS.keys() - tables:
                raise CampaignError(DAMAGED)
            for table, column in _JSON_COLUMNS.items():
                if self._value(f"SELECT 1 FROM {table} WHERE NOT json_valid({column}) LIMIT 1"):
                    raise CampaignError(DAMAGED)

    def save_as(self, path: Path) -> None:
        with self._connection() as db, closing(database.connect(path, create=True)) as file:
            db.backup(file)


@lru_cache(maxsize=8)
def _worked_out(*made_from: object) -> dict[str, Any]:
    return {}


def _parsed(data: bytes) -> Doc:
    try:
        doc = from_json(data)
    except ValueError:
        raise CampaignError(DAMAGED) from None
    if not isinstance(doc, dict):
        raise CampaignError(DAMAGED)
    return doc


# A move leaves most of a crowd's sheets as they were. Never change what this gives.
_parsed_once = lru_cache(maxsize=2048)(_parsed)


@lru_cache(maxsize=128)
def _entry(number: int, scene: int, standing: str, body: bytes) -> Entry:
    """Kept, since every drawing reads the last entries again. Never change what one holds."""
    try:
        columns = {"id": number, "scene": scene, "standing": standing}
        return Entry.model_validate(_parsed(body) | columns)
    except ValidationError:
        raise CampaignError(DAMAGED) from None

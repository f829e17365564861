"""The tables of a campaign: its journal, its documents and the faces' settings."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import lru_cache
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from vade.campaign.storage import database
from vade.campaign.storage.database import DAMAGED, EMPTY, REPLACED
from vade.campaign.storage.journal import FORMAT, Doc, Entry
from vade.campaign.storage.world import T, World
from vade.core.errors import CampaignError, Conflict

APPLICATION_ID = 0x56414445  # "VADE"
LARGEST_PAGE = 256  # entries fetched at once

_SCHEMA = (
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, scene INTEGER NOT NULL,"
    " standing TEXT NOT NULL, entry TEXT NOT NULL)",
    "CREATE INDEX by_scene ON journal (scene, id)",
    "CREATE INDEX by_standing ON journal (scene, standing, id)",
    # Where the journal has led: the clock, each scene and each character.
    "CREATE TABLE documents (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # What is no part of the game, and is never undone: links, seats and house rules' text.
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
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


class Store:
    """A campaign file or, with no path, a private campaign. Use it from one thread at a time.

    A file is open only during a transaction. So no lock outlives one, and a file that a sync tool
    has swapped is read afresh.
    """

    def __init__(self, path: Path | None, create: bool) -> None:
        self.path, self.format = path, FORMAT
        self._private = None if path else database.scratch()
        self._db: sqlite3.Connection | None = None
        self._open = ExitStack()  # the transaction that is open
        self._unchanged: object = None  # the file as it found it, until it changes a document
        if create:
            is_new = path and not _status(path)
            try:
                self._create_if_empty()
            except CampaignError:
                if path and is_new and (left := _status(path)) and not left.st_size:
                    path.unlink()  # a full disk must leave nothing in the way of another try
                raise
        with self.transaction(write=False, as_stored=True):
            pass  # a file that is no campaign is refused now

    def _create_if_empty(self) -> None:
        with self._connection(create=True) as db:
            if self._is_empty():
                db.execute("BEGIN IMMEDIATE")
                if self._is_empty():  # another process may have got there first
                    for statement in _SCHEMA:
                        db.execute(statement)
                db.execute("COMMIT")

    def _is_empty(self) -> bool:
        marks = ("PRAGMA application_id", "PRAGMA user_version", "SELECT 1 FROM sqlite_master")
        return not any(map(self._value, marks))

    def close(self) -> None:
        _conversions.pop(self, None)
        if self._private:
            self._private.close()

    # Transactions

    @property
    def in_transaction(self) -> bool:
        return self._db is not None

    @contextmanager
    def _connection(self, create: bool = False) -> Iterator[sqlite3.Connection]:
        with database.explained(self.path), ExitStack() as stack:
            db = self._private
            if self.path:
                if not (create or _status(self.path)):
                    raise CampaignError(
                        "There is no such campaign. Check its name, or begin it first. "
                        "If a sync tool has the file, try again in a moment."
                    )
                db = stack.enter_context(closing(database.connect(self.path, create=create)))
            assert db
            self._db = db
            try:
                yield db
            finally:
                self._db = self._unchanged = None
                db.rollback()

    @contextmanager
    def transaction(self, *, write: bool, as_stored: bool = False) -> Iterator[None]:
        """All or nothing, and on disk when it ends. One inside another is part of the outer.

        An earlier format is read through a converted copy, unless it is wanted `as_stored`.
        """
        if self.in_transaction:
            yield
            return
        with self._open:
            self._open.enter_context(self._transaction(write, as_stored))
            yield

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Let others write in the middle of a write. What it has written so far is saved."""
        self._open.close()
        try:
            yield
        finally:
            self._open.enter_context(self._transaction(write=True))

    @contextmanager
    def _transaction(self, write: bool, as_stored: bool = False) -> Iterator[None]:
        opened = _status(self.path) if self.path else None
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            self._refuse_unless_ours()
            self._refuse_if_cut_short(opened)
            self._unchanged = self._state(opened) if self.format == FORMAT else None
            if self.format == FORMAT or write or as_stored:
                yield
            else:
                with _converting:
                    self._db = self._converted(opened)._private
                    yield
            if write:
                self._same_file(opened)
            db.execute("COMMIT")

    def _state(self, status: os.stat_result | None) -> object:
        if self._private:
            return self, self._private.total_changes
        return status and (self.path, status.st_ino, status.st_mtime_ns, status.st_size)

    def _converted(self, status: os.stat_result | None) -> "Store":
        """A private copy in this format, which is kept for as long as the file is unchanged."""
        from vade.campaign.storage import migrations

        key = self._state(status) if self.path else self
        if key not in _conversions:
            if len(_conversions) >= MOST_CONVERSIONS:
                del _conversions[next(iter(_conversions))]
            _conversions[key] = migrations.converted(self)
        return _conversions[key]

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

    def _refuse_unless_ours(self) -> None:
        if self._value("PRAGMA application_id") != APPLICATION_ID:
            if self._is_empty():
                raise CampaignError(EMPTY)
            raise CampaignError("This is another program's database. It was left as it is.")
        self.format = self._value("PRAGMA user_version")
        if self.format > FORMAT:
            raise CampaignError("This campaign is from a newer vade. Upgrade vade to open it.")

    def _refuse_if_cut_short(self, opened: os.stat_result | None) -> None:
        """SQLite would read the missing end of the last page as zeros."""
        if now := self._same_file(opened):
            whole = self._value("PRAGMA page_count") * self._value("PRAGMA page_size")
            if now.st_size < whole:
                raise CampaignError(DAMAGED)

    def _same_file(self, opened: os.stat_result | None) -> os.stat_result | None:
        """The file's status now. Raises Conflict if it is not the one that was opened."""
        if not self.path:
            return None
        now = _status(self.path)
        if not (opened and now and os.path.samestat(opened, now)):
            raise Conflict(REPLACED)
        return now

    def _rows(self, sql: str, *args: object) -> list[Any]:
        """Every row at once. A cursor that is left half read would keep its lock."""
        if not self._db:
            assert sql.startswith("SELECT"), "there is no transaction"
            with self._transaction(write=False):
                return self._rows(sql, *args)
        return self._db.execute(sql, args).fetchall()

    def _value(self, sql: str, *args: object) -> Any:
        rows = self._rows(sql, *args)
        return rows[0][0] if rows else None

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
        # A file's time may be too coarse to show a move.
        newest = next(self.entries(newest_first=True), None)
        known: dict[str, T] = _worked_out(self._unchanged, newest and newest.stamp)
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
        copy = Store(None, create=True)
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

    def wait_for_writers(self) -> None:
        """Raises Conflict if a move is still being written when patience runs out."""
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE")

    def save_as(self, path: Path) -> None:
        with self._connection() as db, closing(database.connect(path, create=True)) as file:
            db.backup(file)


@lru_cache(maxsize=8)
def _worked_out(*made_from: object) -> dict[str, Any]:
    return {}


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        fault = CampaignError(f"This cannot be opened: {error.strerror}.")
        fault.where = str(path)
        raise fault from None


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

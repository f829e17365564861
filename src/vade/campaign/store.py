"""The campaign file. This is the only SQL."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from vade.campaign.entries import Doc, Entry
from vade.core.errors import CampaignError, Conflict

APPLICATION_ID = 0x56414445  # "VADE"
FORMAT = 1
PATIENCE = 10  # seconds to wait for another writer
DAMAGED = "This campaign is damaged. It was left as it is; go back to a backup."
_SCHEMA = (
    "CREATE TABLE journal (id INTEGER PRIMARY KEY, scene INTEGER NOT NULL,"
    " standing TEXT NOT NULL, entry TEXT NOT NULL)",
    "CREATE INDEX by_scene ON journal (scene, id)",
    "CREATE INDEX by_standing ON journal (scene, standing, id)",
    # Where the journal has led: the clock, each scene and each character.
    "CREATE TABLE documents (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    # What the faces keep, such as seats. It is no part of the game, and is not exported.
    "CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
_FAULTS = {
    "SQLITE_FULL": "The disk is full, so nothing was saved. Free some space and try again.",
    "SQLITE_IOERR": "The disk failed or is full, so nothing was saved. Check it and try again.",
    "SQLITE_READONLY": "This campaign or its folder is read-only, so nothing was saved.",
    "SQLITE_CANTOPEN": "This cannot be opened. Check the folder, and that you may write to it.",
    "SQLITE_NOTADB": "This is not a vade campaign, or it is badly damaged. It was left as it is.",
}


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


class Store:
    """One connection. Use it from one thread at a time."""

    def __init__(self, path: Path | None, create: bool) -> None:
        self.path = path
        with self._faults():
            if path and not create and not path.exists():
                raise CampaignError(
                    "There is no such campaign. To begin one, name a scene as well."
                )
            uri = (
                f"{path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
                if path
                else ":memory:"
            )
            self._db = sqlite3.connect(
                uri, PATIENCE, isolation_level=None, check_same_thread=False, uri=True
            )
        try:
            with self.transaction(write=False):
                is_new = self._is_new()
            if is_new and not create:
                with self._faults():
                    raise CampaignError(
                        "This file is empty. To begin a campaign, name a scene as well."
                    )
            if is_new:
                with self.transaction(write=True):
                    for statement in _SCHEMA if self._is_new() else ():
                        self._db.execute(statement)
        except BaseException:
            self.close()
            raise

    def _is_new(self) -> bool:
        owner, version = (
            self._one(f"PRAGMA {name}") for name in ("application_id", "user_version")
        )
        if not (owner or version or self._one("SELECT count(*) FROM sqlite_master")):
            return True
        if owner != APPLICATION_ID:
            raise CampaignError("This is another program's database. It was left as it is.")
        if version > FORMAT:
            raise CampaignError("This campaign is from a newer vade. Upgrade vade to open it.")
        return False

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except CampaignError as error:
            error.where = error.where or str(self.path or "")
            raise
        except (sqlite3.Error, OSError) as error:
            name = (
                "SQLITE_CANTOPEN"
                if isinstance(error, OSError)
                else getattr(error, "sqlite_errorname", "")
            )
            code = "_".join(name.split("_")[:2])
            if code in ("SQLITE_BUSY", "SQLITE_LOCKED"):
                raise Conflict("Someone else is writing to this campaign. Try again.") from None
            fault = CampaignError(_FAULTS.get(code, DAMAGED))
            fault.where = str(self.path or "")
            raise fault from error

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[None]:
        """All or nothing, and on disk when it ends. One inside another is part of the outer."""
        if self._db.in_transaction:
            yield
            return
        with self._faults():
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._db.execute("COMMIT")
            finally:
                self._db.rollback()

    def _one(self, sql: str, *args: object) -> Any:
        row = self._db.execute(sql, args).fetchone()
        return row and row[0]

    # Documents and settings

    def document(self, key: str) -> Doc | None:
        text = self._one("SELECT value FROM documents WHERE key = ?", key)
        return None if text is None else _document(text)

    def documents(self, prefix: str = "") -> dict[str, Doc]:
        sql = "SELECT key, value FROM documents WHERE key >= ? AND key < ? ORDER BY key"
        return {
            key: _document(text)
            for key, text in self._db.execute(sql, (prefix, prefix + "\U0010ffff"))
        }

    def put_document(self, key: str, doc: Doc | None) -> None:
        self._put("documents", key, doc)

    def setting(self, key: str) -> Doc | None:
        text = self._one("SELECT value FROM settings WHERE key = ?", key)
        return None if text is None else _document(text)

    def put_setting(self, key: str, doc: Doc | None) -> None:
        self._put("settings", key, doc)

    def _put(self, table: str, key: str, doc: Doc | None) -> None:
        if doc is None:
            self._db.execute(f"DELETE FROM {table} WHERE key = ?", (key,))
        else:
            sql = f"INSERT OR REPLACE INTO {table} VALUES (?, ?)"
            self._db.execute(sql, (key, _json(doc)))

    # The journal

    def append(self, entry: Entry) -> Entry:
        body = entry.model_dump_json(exclude={"id", "scene", "standing"}, exclude_defaults=True)
        sql = "INSERT INTO journal (scene, standing, entry) VALUES (?, ?, ?)"
        cursor = self._db.execute(sql, (entry.scene, entry.standing, body))
        return entry.model_copy(update={"id": cursor.lastrowid})

    def restand(self, entry: Entry, standing: str) -> None:
        self._db.execute("UPDATE journal SET standing = ? WHERE id = ?", (standing, entry.id))

    def drop_undone(self, scene: int) -> None:
        sql = "UPDATE journal SET standing = 'dropped' WHERE scene = ? AND standing = 'undone'"
        self._db.execute(sql, (scene,))

    def newest_id(self) -> int:
        return int(self._one("SELECT max(id) FROM journal") or 0)

    def newest_scene(self) -> int:
        return int(self._one("SELECT max(scene) FROM journal") or 0)

    def entries(
        self,
        scene: int | None = None,
        standing: str | None = None,
        *,
        newest_first: bool = False,
        after: int = 0,
    ) -> Iterator[Entry]:
        """Read lazily, so that taking the first costs the same however long the journal is."""
        wanted: Sequence[tuple[str, object]] = [
            ("scene = ?", scene),
            ("standing = ?", standing),
            ("id > ?", after),
        ]
        tests = {test: value for test, value in wanted if value is not None}
        where, order = " AND ".join(tests), "DESC" if newest_first else "ASC"
        sql = f"SELECT id, scene, standing, entry FROM journal WHERE {where} ORDER BY id {order}"
        with closing(self._db.execute(sql, tuple(tests.values()))) as rows:
            for number, of_scene, stands, body in rows:
                try:
                    yield Entry.model_validate(
                        _document(body) | {"id": number, "scene": of_scene, "standing": stands}
                    )
                except ValidationError:
                    raise CampaignError(DAMAGED) from None

    # The whole file

    def check(self) -> None:
        if self._one("PRAGMA integrity_check") != "ok":
            raise CampaignError(DAMAGED)

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while others write."""
        with self._faults(), closing(sqlite3.connect(path)) as copy:
            self._db.backup(copy)


def _document(text: str) -> Doc:
    try:
        doc = json.loads(text)
    except (ValueError, TypeError):
        raise CampaignError(DAMAGED) from None
    if not isinstance(doc, dict):
        raise CampaignError(DAMAGED)
    return doc

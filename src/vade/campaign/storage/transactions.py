"""Making a campaign's file, opening it for one transaction, and refusing one that is unsound."""

import os
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from vade.campaign.storage import database
from vade.campaign.storage.database import DAMAGED, EMPTY, REPLACED
from vade.campaign.storage.journal import FORMAT
from vade.core.errors import CampaignError, Conflict

APPLICATION_ID = 0x56414445  # "VADE"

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


class Transactions(ABC):
    """What `Store` is built on: a file or, with no path, a private database.

    A file is open only during a transaction. So no lock outlives one, and a file that a sync tool
    has swapped is read afresh.
    """

    def __init__(self, path: Path | None, create: bool) -> None:
        self.path, self.format = path, FORMAT
        self._private = None if path else database.scratch()
        self._db: sqlite3.Connection | None = None
        self._open = ExitStack()  # the transaction that is open
        self._unchanged: object = None  # the file as it found it, until it changes a document
        self._known: dict[str, Any] | None = None  # what has been worked out from it as it is
        if create:
            is_new = path and not _status(path)
            try:
                self._create_if_empty()
            except CampaignError:
                if path and is_new and (left := _status(path)) and not left.st_size:
                    path.unlink()  # a full disk must leave nothing in the way of another try
                raise
        if path:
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
        if self._private:
            self._private.close()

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
                self._db = self._unchanged = self._known = None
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
                with self._converted(opened) as self._db:
                    yield
            if write:
                self._same_file(opened)
            db.execute("COMMIT")

    def _state(self, status: os.stat_result | None) -> object:
        if self._private:
            return self, self._private.total_changes
        return status and (self.path, status.st_ino, status.st_mtime_ns, status.st_size)

    @abstractmethod
    def _converted(
        self, status: os.stat_result | None
    ) -> AbstractContextManager[sqlite3.Connection | None]:
        """A private copy in today's format."""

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


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        fault = CampaignError(f"This cannot be opened: {error.strerror}.")
        fault.where = str(path)
        raise fault from None

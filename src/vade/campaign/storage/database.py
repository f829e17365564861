"""Opening a campaign's SQLite file, and saying truly what is wrong when that fails."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from vade.core.errors import CampaignError, Conflict
from vade.core.phrases import Phrase, Text, typed_or

PATIENCE = 10  # seconds to wait for another writer
FIRST_BYTES = b"SQLite format 3"

GO_BACK = Phrase(
    "It was left as it is. {}",
    typed_or(
        "To go back to a copy: vade campaign restore FILE (add --list to see them)",
        "The GM can restore a copy.",
    ),
)
DAMAGED = Phrase("This campaign is damaged. {}", GO_BACK)
EMPTY = Phrase("This campaign is damaged: its file is empty. {}", GO_BACK)
REPLACED = "The campaign's file was replaced just now, so nothing was saved. Look again, then move."
BUSY = "Someone else is writing to this campaign. Try again."
_FAULTS: dict[str, Text] = {
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": Phrase("This is not a vade campaign, or it is badly damaged. {}", GO_BACK),
    "SQLITE_FULL": "The disk is full, so nothing was saved. Free some space and try again.",
    "SQLITE_IOERR": "The disk failed or is full, so nothing was saved. Check it and try again.",
    "SQLITE_READONLY": "This campaign or its folder is read-only, so nothing was saved.",
    "SQLITE_CANTOPEN": "This cannot be opened. Check the folder, and that you may write to it.",
}


def file_uri(path: PurePath) -> str:
    r"""The URI of an absolute path. `Path.as_uri` makes \\nas a host, which SQLite refuses."""
    name = path.as_posix()
    if not name.startswith("/"):  # it starts with a drive
        name = f"/{name}"
    return f"file://{quote(os.fsencode(name), safe='/:')}"


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def connect(path: Path, *, create: bool = False) -> sqlite3.Connection:
    """A connection whose commits survive a power cut."""
    uri = f"{file_uri(path.absolute())}?mode={'rwc' if create else 'rw'}"
    db = sqlite3.connect(uri, timeout=PATIENCE, isolation_level=None, uri=True)
    try:
        db.execute("PRAGMA synchronous = EXTRA")  # FULL leaves the journal's deletion unsynced
        db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the drive's cache
    except BaseException:
        db.close()
        raise
    return db


def scratch() -> sqlite3.Connection:
    """A private database, which spills to disk if it is large and vanishes when it is closed."""
    return sqlite3.connect("", isolation_level=None, check_same_thread=False)


@contextmanager
def explained(path: Path | None) -> Iterator[None]:
    """Turn SQLite's errors into refusals that name the file."""
    try:
        yield
    except CampaignError as error:
        error.where = error.where or str(path or "")
        raise
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        code = "_".join(name.split("_")[:2])
        if code in ("SQLITE_BUSY", "SQLITE_LOCKED"):
            raise Conflict(BUSY) from None
        if name == "SQLITE_READONLY_DBMOVED":
            raise Conflict(REPLACED) from None
        fault = CampaignError(_FAULTS.get(code, f"This campaign cannot be used: {error}."))
        fault.where = str(path or "")
        raise fault from error


def wait_for_writers(path: Path) -> None:
    """Raises Conflict if a move is still being written when patience runs out.

    A file that is damaged or gone has no writer.
    """
    with suppress(CampaignError), explained(path), closing(connect(path)) as db:
        db.execute("BEGIN IMMEDIATE")

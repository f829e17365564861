"""A campaign's copies: the automatic ones, backups and exports, and going back to one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from vade.app import links, shutdown
from vade.app.seats import Holders
from vade.app.session import Session
from vade.campaign import export as exports
from vade.campaign.export import LARGEST_EXPORT, import_into
from vade.campaign.storage import backup, restoring
from vade.campaign.storage.backup import Copy, copies_of, every_copy, failure_of, replaced_files
from vade.campaign.storage.restoring import Restored
from vade.core.errors import BadInput, VadeError

__all__ = [
    "LARGEST_EXPORT",
    "Copy",
    "Restored",
    "copies_of",
    "every_copy",
    "failure_of",
    "import_into",
    "replaced_files",
]

DOWNLOADED = "downloaded"  # a setting


def check(session: Session) -> None:
    """Read the whole campaign, and raise CampaignError if any of it is damaged."""
    backup.check(session.campaign.store)


@contextmanager
def looked_after(session: Session) -> Iterator[None]:
    """The campaign is checked first and, however this ends, copied if it has changed."""

    def copy_if_changed() -> None:
        with suppress(VadeError):  # whatever stopped the work has been said already
            if session.path and session.revision() != before:
                backup.keep(session.campaign.store)

    check(session)
    before = session.revision()
    with shutdown.ending_with(copy_if_changed):
        yield


def keep_copy(path: Path) -> None:
    """Make an automatic copy now, unless the campaign cannot be read."""
    with suppress(VadeError), Session.open(path) as session:
        backup.keep(session.campaign.store)


def keep_copies(folder: Path) -> None:
    """Copy each campaign in the folder that has changed since its last copy."""
    for path in folder.glob("*.vade"):
        copies = copies_of(path)
        if not copies or path.stat().st_mtime >= copies[0].made.timestamp():
            keep_copy(path)


def back_up(session: Session, to: Path) -> None:
    backup.save(session.as_gm().store, to)


def as_backup(session: Session) -> bytes:
    with TemporaryDirectory() as folder:
        back_up(session, copy := Path(folder, "copy"))
        return copy.read_bytes()


def _journal_length(session: Session) -> int:
    with session.as_gm().reading():
        last = next(session.campaign.store.entries(newest_first=True), None)
    return last.id if last else 0


def note_downloaded(session: Session) -> None:
    with session.changing_setting(DOWNLOADED) as noted:
        noted |= {"entries": _journal_length(session), "link": links.issued(session).spectator}


def not_downloaded(session: Session) -> int:
    """How many entries no downloaded backup has.

    A campaign that has just been begun or brought in has none, and is known by its new links.
    """
    noted = session.setting(DOWNLOADED) or {}
    if noted.get("link") != links.issued(session).spectator:
        note_downloaded(session)
        return 0
    return _journal_length(session) - int(noted["entries"])


def as_export(session: Session) -> list[str]:
    """The pieces of one JSON text."""
    return list(exports.export(session.as_gm()))


def no_copies(path: Path) -> BadInput:
    return BadInput(f"There is no automatic copy in {backup.folder_of(path)}. Name a copy.")


def restore(path: Path, copy: Path, known_links: Holders | None = None) -> Restored:
    """The links stay as they are or, if the campaign cannot be read, as they were last known."""
    return restoring.restore(path, copy, known_links.model_dump() if known_links else None)

"""A campaign's copies: the automatic ones, backups and exports, and going back to one."""

import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from vade.app import links, shutdown
from vade.app.seats import Holders
from vade.app.session import Session
from vade.campaign import export as exports
from vade.campaign.export import LARGEST_EXPORT, import_into
from vade.campaign.people.persons import scene_of
from vade.campaign.storage import backup, database
from vade.campaign.storage.backup import Copy, copies_of, every_copy, failure_of, replaced_files
from vade.campaign.storage.journal import FORMAT, Doc
from vade.campaign.storage.keys import ADMISSION, SEAT_HOLDERS, scene_key
from vade.campaign.storage.store import Store
from vade.core.errors import BadInput, CampaignError, VadeError

__all__ = [
    "LARGEST_EXPORT",
    "Copy",
    "copies_of",
    "every_copy",
    "failure_of",
    "import_into",
    "replaced_files",
]

DOWNLOADED = "downloaded"  # a setting


def check(session: Session) -> None:
    """Read the whole campaign, and raise CampaignError if any of it is damaged."""
    with session.campaign.store.checked_copy():
        pass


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


# Going back to a copy. The game goes back, and who may come to it does not.


class Restored(NamedTuple):
    replaced: Path | None  # where the file that was there has been kept
    links_lost: bool


def restore(campaign: Path, copy: Path, known_links: Holders | None = None) -> Restored:
    """Put a copy in the campaign's place, in one step.

    The links stay as they are now: the campaign's or, if it cannot be read, the `known_links`. The
    copy's own are never used, since any of them may have been revoked.
    """
    if campaign.exists() and copy.exists() and campaign.samefile(copy):
        raise BadInput("That is the campaign itself. Name a copy of it.")
    with (
        closing(Store(copy, create=False)) as source,
        source.checked_copy() as checked,
        backup.replacing(campaign) as draft,
    ):
        with checked.transaction(write=True):
            if checked.format < FORMAT:
                checked.upgrade()
            had_links = checked.setting(SEAT_HOLDERS) is not None
            known = known_links.model_dump() if known_links else None
            present = {SEAT_HOLDERS: known} | _admission_of(campaign)
            for key, doc in present.items():
                fitted = _fitted(doc, checked) if doc and key == SEAT_HOLDERS else doc
                checked.put_setting(key, fitted)
        checked.save_as(draft)
        database.wait_for_writers(campaign)
        replaced = _set_aside(campaign)
    return Restored(replaced, links_lost=had_links and not present[SEAT_HOLDERS])


def _admission_of(campaign: Path) -> dict[str, Doc]:
    with suppress(CampaignError):
        store = Store(campaign, create=False)
        with store.transaction(write=False):
            return {key: doc for key in ADMISSION if (doc := store.setting(key))}
    return {}


def _fitted(links: Doc, copy: Store) -> Doc:
    """Without the seats for scenes that the copy lacks, whose numbers will go to other scenes."""
    holders = [
        holder
        for holder in links.get("holders", [])
        if (scene := scene_of(holder["who"])) is None or copy.document(scene_key(scene))
    ]
    return links | {"holders": holders}


def _set_aside(campaign: Path) -> Path | None:
    """Keep the file among the copies. It stays where it is too, lest a kill leave no campaign."""
    if not (campaign.exists() and campaign.stat().st_size):
        return None
    aside = backup.place_for_replaced(campaign)
    aside.parent.mkdir(exist_ok=True)
    try:
        aside.hardlink_to(campaign)
    except (OSError, NotImplementedError):  # a memory stick has no links, nor has a browser
        with backup.replacing(aside) as draft:
            shutil.copyfile(campaign, draft)
    with suppress(FileNotFoundError):
        database.journal_of(campaign).replace(database.journal_of(aside))
    return aside

"""Looking after a campaign's file: its copies, its exports, and the house rules that it keeps."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from vade import systems
from vade.app import closing, links
from vade.app.seats import Holders
from vade.app.session import Session
from vade.campaign import export as exports
from vade.campaign.export import LARGEST_EXPORT, import_into
from vade.campaign.storage import backup, kept_rules, restoring
from vade.campaign.storage.backup import Copy, copies_of, every_copy, failure_of, replaced_files
from vade.campaign.storage.restoring import Restored
from vade.core.errors import BadInput, VadeError
from vade.core.text import quoted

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
    with closing.ending_with(copy_if_changed):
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


def count_scenes(session: Session) -> tuple[int, int]:
    """How many can be played, and how many are closed for want of their house rule."""
    return len(session.as_gm().scenes()), len(session.as_gm().closed_scenes())


def notices(session: Session) -> list[str]:
    """What a GM's page should warn of. They name files, so players must not see them."""
    failure = failure_of(session.path)
    lacking = [
        f"The house rule {game} is not installed, but this campaign has its text."
        for game in offered_rules(session)
    ]
    return [*([failure] if failure else []), *lacking]


def _kept_rules(session: Session) -> dict[str, str]:
    with session.as_gm().reading():
        return kept_rules.texts(session.campaign.store)


def offered_rules(session: Session) -> dict[str, str]:
    """The text of each house rule that the campaign keeps and this computer lacks, by game."""
    return {
        game: text for game, text in _kept_rules(session).items() if game not in systems.names()
    }


def kept_rule(session: Session, game: str) -> str:
    if game not in (kept := _kept_rules(session)):
        others = f" It has: {', '.join(kept)}." if kept else ""
        raise BadInput(f"This campaign has no text of a house rule called {quoted(game)}.{others}")
    return kept[game]

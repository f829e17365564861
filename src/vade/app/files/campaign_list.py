"""The campaigns that a GM can choose from: those in the data folder, and any opened lately.

A page picks one by its `key`, and names a new one by a plain name, so it never gives a path.
"""

import json
import os
import re
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from vade import data_folder
from vade.app.named_files import DEVICE, UNFIT, file_name
from vade.app.playing import play
from vade.app.session import Session
from vade.campaign import export
from vade.campaign.campaign import Campaign
from vade.campaign.people.persons import numbered
from vade.campaign.storage import backup, database
from vade.core.errors import BadInput, CampaignError, FileTooLarge, Missing
from vade.core.schema.coerce import Raw
from vade.core.text import clean, quoted
from vade.core.views.log import Line

SUFFIX, RECENT, REMOVED = ".vade", "recent.json", "removed"
USUAL = "usual.txt"  # the file name of the default campaign, once it has been renamed
MOST_RECENT, LONGEST_NAME = 30, 60
LARGEST_BACKUP = 500_000_000
DISCORD_SERVER = re.compile(r"\d{17,20}")


class Listed(NamedTuple):
    path: Path
    changed: datetime

    @property
    def name(self) -> str:
        return clean(self.path.stem)

    @property
    def key(self) -> str:
        return sha256(os.fsencode(self.path)).hexdigest()[:16]

    @property
    def is_elsewhere(self) -> bool:
        """Than in the data folder."""
        return self.path.parent not in _folders()


def _folders() -> list[Path]:
    return [data_folder.location(name).resolve() for name in ("", "games")]


def usual() -> Path:
    """The campaign of a command that names none."""
    folder = data_folder.folder()
    with suppress(OSError, ValueError):
        if _listed(renamed := folder / (folder / USUAL).read_text("utf-8")):
            return renamed
    return folder / "table.vade"


def last_opened() -> Path:
    return next((path for path in _recent() if _listed(path)), None) or usual()


def campaigns(open_now: Path) -> list[Listed]:
    """The last opened first. One whose file is gone is listed while it has copies."""
    every = [*filter(None, map(_listed, [open_now, *_recent()])), *_listed_in(*_folders())]
    return list({each.path: each for each in every}.values())


def removed() -> list[Listed]:
    return _listed_in(data_folder.location(REMOVED))


def _listed_in(*folders: Path) -> list[Listed]:
    files = [path for folder in folders for path in folder.glob(f"*{SUFFIX}")]
    return sorted(filter(None, map(_listed, files)), key=lambda each: each.changed, reverse=True)


def _listed(path: Path) -> Listed | None:
    with suppress(OSError, ValueError):
        path = path.resolve()
        if path.is_file():
            return Listed(path, datetime.fromtimestamp(path.stat().st_mtime))
        if copies := backup.copies_of(path) or backup.replaced_files(path):
            return Listed(path, copies[0].made.replace(tzinfo=None))
    return None


def _recent() -> list[Path]:
    with suppress(OSError, ValueError, TypeError):
        return [Path(each) for each in json.loads(data_folder.location(RECENT).read_bytes())]
    return []


def remember(*paths: Path) -> None:
    """These were opened last, the latest first."""
    _note_recent([*(path.resolve() for path in paths), *_recent()])


def _note_recent(paths: Iterable[Path]) -> None:
    """Failing to stops no play."""
    recent = dict.fromkeys(map(str, paths))
    with suppress(OSError, CampaignError):
        (data_folder.folder() / RECENT).write_text(json.dumps(list(recent)[:MOST_RECENT]))


def begin(name: str) -> Path:
    begin_at(path := _named(name, data_folder.folder()), {})
    return path


def begin_at(path: Path, date_and_place: Raw) -> list[Line]:
    """Make an empty campaign, or leave no file. Gives what was told of its date and place."""
    with Session.open(None) as session:
        told = play.set_date(session, date_and_place).told if date_and_place else []
        backup.save(session.campaign.store, path)
    return told


def bring_in(data: bytes, uploaded: str, name: str = "") -> Path:
    """A new campaign from a backup or an export. With no `name`, it takes after the file."""
    folder, stem = data_folder.folder(), file_name(uploaded.rpartition(".")[0], "", "campaign")
    path = _named(name, folder) if name else _free_place(stem[: LONGEST_NAME // 2], folder)
    if data.startswith(database.FIRST_BYTES):
        if len(data) > LARGEST_BACKUP:
            raise FileTooLarge(LARGEST_BACKUP)
        with backup.draft_beside(path) as copy:
            copy.write_bytes(data)
            try:
                with Campaign(copy) as campaign:
                    backup.save(campaign.store, path)
            except CampaignError as fault:
                raise BadInput(fault.message.replace(str(database.GO_BACK), "").strip()) from None
    elif data[:100].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
        export.import_into(path, data)
    else:
        raise BadInput("This is neither a campaign's backup (.vade) nor its export (.json).")
    return path


def rename(path: Path, name: str) -> Path:
    """Its file and its copies take the name, where they are."""
    if DISCORD_SERVER.fullmatch(path.stem):
        raise BadInput("The Discord bot finds this campaign by its name.", field="name")
    is_usual = path.resolve() == usual().resolve()
    _move(path, to := _named(name, path.parent, own=path))
    if is_usual:
        with suppress(OSError):
            data_folder.location(USUAL).write_text(to.name, "utf-8")
    _note_recent(to if each == path else each for each in _recent())
    return to


def remove(kept: Listed) -> None:
    """Take it off the list. Nothing is deleted, and a file that is elsewhere stays there."""
    if kept.path.exists() and not kept.is_elsewhere:
        _move(kept.path, _free_place(kept.path.stem, data_folder.folder(REMOVED)))
    _note_recent(each for each in _recent() if each != kept.path)


def put_back(kept: Listed) -> None:
    _move(kept.path, _free_place(kept.path.stem, data_folder.folder()))


def _move(path: Path, to: Path) -> None:
    """With its copies and any crash's journal, or not at all."""
    database.wait_for_writers(path)
    try:
        with ExitStack() as undo:
            for old, new in zip(_files_of(path), _files_of(to), strict=True):
                if old.exists():
                    undo.callback(old.rename(new).rename, old)
            undo.pop_all()
    except OSError as error:
        raise CampaignError(f"It cannot be moved, so it is as it was: {error.strerror}.") from None


def _files_of(path: Path) -> list[Path]:
    return [backup.folder_of(path), path, database.journal_of(path)]


def _named(name: str, folder: Path, own: Path | None = None) -> Path:
    if not (name := clean(name).strip().removesuffix(SUFFIX).strip()):
        raise Missing("Give the campaign a name.", field="name")
    if len(name) > LONGEST_NAME or len(name.encode()) > 3 * LONGEST_NAME:
        raise BadInput(f"A name may have at most {LONGEST_NAME} characters.", field="name")
    if UNFIT.search(name):
        marks = '< > : " / \\ | ? *'
        raise BadInput(f"A name cannot have {marks} in it, or a dot at either end.", field="name")
    if DEVICE.fullmatch(name):
        raise BadInput(f"Windows keeps {quoted(name)} for itself. Choose another.", field="name")
    if _is_taken(path := folder / f"{name}{SUFFIX}", own):
        raise BadInput(f"There is a campaign called {quoted(name)} already.", field="name")
    return path


def _free_place(stem: str, folder: Path) -> Path:
    return folder / (numbered(stem, lambda name: _is_taken(folder / f"{name}{SUFFIX}")) + SUFFIX)


def _is_taken(path: Path, own: Path | None = None) -> bool:
    """Whatever its case, as on Windows. A newcomer must not inherit another's copies either."""
    others = set(path.parent.iterdir()).difference(_files_of(own) if own else ())
    return bool({x.name.casefold() for x in others} & {x.name.casefold() for x in _files_of(path)})

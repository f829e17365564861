"""Checked copies of a campaign: one on request, and a few that are kept automatically."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from vade import whole_files
from vade.campaign.storage import database, game_texts
from vade.campaign.storage.journal import FORMAT
from vade.campaign.storage.store import Store
from vade.core.errors import BadInput, CampaignError, VadeError, located

INTERVAL = timedelta(minutes=15)  # of play, between automatic copies
RETRY = timedelta(minutes=1)  # after one has failed
NEWEST_KEPT, DAYS_KEPT = 3, 5

_DATED = "%Y-%m-%d %H.%M.%S %z"
_REPLACED = "replaced %Y-%m-%d %H.%M.%S.%f"

log = logging.getLogger("vade")  # unless a program says otherwise, this goes to standard error


class Copy(NamedTuple):
    made: datetime
    path: Path

    @property
    def length(self) -> int:
        """Of its journal, or 0 if it cannot be read. It is not opened whole, which may be slow."""
        with suppress(sqlite3.Error), closing(database.connect(self.path)) as db:
            return int(db.execute("SELECT max(id) FROM journal").fetchone()[0] or 0)
        return 0


class _Failure(NamedTuple):
    tried: datetime
    why: str


_failures: dict[Path | None, _Failure] = {}  # of each campaign whose last automatic copy failed


def _now() -> datetime:
    return datetime.now().astimezone()


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A place to write in, with any fault of the disk told as one of this path."""
    try:
        with whole_files.draft_beside(path) as draft:
            try:
                yield draft
            except CampaignError as fault:
                fault.where = fault.where.replace(str(draft), str(path))
                raise
    except OSError as error:
        raise CampaignError(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft of a database, which takes this name once it is written."""
    with draft_beside(path) as draft:
        yield draft
        # SQLite would apply to the new file a journal that a crash left beside the old one.
        database.journal_of(path).unlink(missing_ok=True)
        draft.replace(path)


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """As `replacing`, but it never takes another file's place."""
    if path.exists():
        with located(str(path)):
            why = "This file exists, and vade will not write over it. Choose another name."
            raise BadInput(why)
    with replacing(path) as draft:
        yield draft


@contextmanager
def whole_copy(store: Store) -> Iterator[Store]:
    """A checked private copy, with the text of the house rules that it needs."""
    with store.checked_copy() as copy:
        with copy.transaction(write=True):
            game_texts.keep_lacking(copy)
        yield copy


def save(store: Store, path: Path) -> None:
    """Copy a campaign to a new file. A damaged one is refused."""
    with whole_copy(store) as checked, new_file(path) as draft:
        checked.save_as(draft)


# Automatic copies


def folder_of(campaign: Path) -> Path:
    return campaign.with_name(f"{campaign.name}.backups")


def _dated(campaign: Path, pattern: str) -> Iterator[Copy]:
    for path in folder_of(campaign).glob("*.vade"):
        with suppress(ValueError):  # a file with another kind of name is not ours to remove
            made = datetime.strptime(path.stem, pattern)
            yield Copy(made if made.tzinfo else made.astimezone(), path)


def copies_of(campaign: Path) -> list[Copy]:
    """The automatic copies, the newest first. Any that a wrong clock dated ahead come last."""
    now = _now()
    return sorted(_dated(campaign, _DATED), key=lambda copy: (copy.made <= now, copy), reverse=True)


def replaced_files(campaign: Path) -> list[Copy]:
    """What each `restore` has set aside, the newest first."""
    return sorted(_dated(campaign, _REPLACED), reverse=True)


def place_for_replaced(campaign: Path) -> Path:
    return folder_of(campaign) / f"{_now().strftime(_REPLACED)}.vade"


def every_copy(campaign: Path) -> list[Path]:
    """The automatic copies, what `restore` has replaced, and the file before each upgrade."""
    dated = [copy.path for copy in (*copies_of(campaign), *replaced_files(campaign))]
    return [*dated, *sorted(folder_of(campaign).glob("format *.vade"))]


def may_begin(campaign: Path) -> bool:
    """Whether a campaign may be begun here. An empty file that has copies is a damaged one."""
    if not every_copy(campaign):
        return True
    if campaign.exists():
        return False
    log.warning(
        "%s is gone, so a new campaign is begun. The old one's last copy stays in %s.",
        campaign,
        folder_of(campaign),
    )
    return True


def _past_copies(campaign: Path) -> list[Copy]:
    """Only these count, or one dated ahead would pass for the newest and push out the real ones."""
    now = _now()
    return [copy for copy in copies_of(campaign) if copy.made <= now]


def before_writing(store: Store) -> None:
    """Keep a copy if one is due. Damage is raised, so that nothing is written on top of it."""
    if not store.path:
        return
    if store.format < FORMAT:
        _keep_old_format(store, folder_of(store.path) / f"format {store.format}.vade")
    if (failure := _failures.get(store.path)) and abs(_now() - failure.tried) < RETRY:
        return
    copies = _past_copies(store.path)
    if failure or not copies or _now() - copies[0].made >= INTERVAL:
        keep(store)


def _keep_old_format(store: Store, path: Path) -> None:
    """Unlike a dated copy this one must be written, since an upgrade cannot be undone."""
    with store.checked_copy() as checked:
        try:
            _keep_as(checked, path)
        except CampaignError as fault:
            why = "vade keeps a copy of a campaign before it upgrades its format."
            raise CampaignError(f"{why} {fault} Nothing was changed.") from None


def keep(store: Store) -> None:
    """Add a dated copy, and drop old ones. If it cannot be written, say so and let play go on."""
    assert store.path
    now = _now()
    with whole_copy(store) as checked:
        with checked.transaction(write=False):
            if next(checked.entries(), None) is None:
                return  # there is nothing to lose yet
        path = _place_for(checked, store.path, now)
        try:
            _keep_as(checked, path)
        except CampaignError as fault:
            _note_failure(store.path, str(fault).replace(str(path), str(path.parent)))
            return
    _failures.pop(store.path, None)
    _drop_old_copies(store.path)
    whole_files.remove_abandoned_drafts(store.path.parent)


def _place_for(copy: Store, campaign: Path, made: datetime) -> Path:
    """It takes the place of a copy of the same second only if it has all of that one's moves."""
    path = folder_of(campaign) / f"{made.strftime(_DATED)}.vade"
    if os.path.lexists(path) and not _goes_on_from(copy, path):
        return _place_for(copy, campaign, made + timedelta(seconds=1))
    return path


def _note_failure(campaign: Path, fault: str) -> None:
    why = f"No automatic copy can be kept, though every move is saved. {fault}"
    if campaign not in _failures:
        log.warning("%s", why)
    _failures[campaign] = _Failure(_now(), why)


def failure_of(campaign: Path | None) -> str | None:
    """What to tell the GM, if this process's last try at an automatic copy failed."""
    failure = _failures.get(campaign)
    return failure.why if failure else None


def _keep_as(checked: Store, path: Path) -> None:
    with suppress(OSError):  # the draft then fails, and says why
        path.parent.mkdir(exist_ok=True)
    with replacing(path) as draft:
        checked.save_as(draft)


def _drop_old_copies(campaign: Path) -> None:
    """A copy goes only if the next one has all its moves, so no shorter history pushes it out."""
    copies = _past_copies(campaign)
    for old in reversed(_surplus(copies)):
        with suppress(OSError, VadeError):
            if _goes_on_from(Store(copies[copies.index(old) - 1].path, create=False), old.path):
                old.path.unlink()


def _goes_on_from(later: Store, earlier: Path) -> bool:
    """Whether the later journal has the earlier one's last entry, and so all before it."""
    with suppress(VadeError):
        before = Store(earlier, create=False)
        with before.transaction(write=False), later.transaction(write=False):
            if last := next(before.entries(newest_first=True), None):
                same = later.entry(last.id)
                return (same.at, same.stamp) == (last.at, last.stamp)
    return False


def _surplus(copies: list[Copy]) -> list[Copy]:
    """All but the newest few, and the last of each of the latest days of play."""
    last_of_day = {copy.made.date(): copy for copy in reversed(copies)}
    daily = sorted(last_of_day.values(), reverse=True)[:DAYS_KEPT]
    return [copy for copy in copies[NEWEST_KEPT:] if copy not in daily]

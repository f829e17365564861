"""Checked copies of a campaign: one on request, a few kept automatically, and going back to one."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from vade.campaign.journal import FORMAT
from vade.campaign.store import Store
from vade.core.errors import BadInput, CampaignError, located

INTERVAL = timedelta(minutes=15)  # of play, between automatic copies
NEWEST_KEPT, DAYS_KEPT = 3, 5

_DATED = "%Y-%m-%d %H.%M.%S %z"
_REPLACED = "replaced %Y-%m-%d %H.%M.%S.%f"
_DRAFT = ".vade-"


class Copy(NamedTuple):
    made: datetime
    path: Path


def _now() -> datetime:
    return datetime.now().astimezone()


@contextmanager
def _draft_beside(path: Path) -> Iterator[Path]:
    """Where to write a file before it takes this name, so that it appears whole or not at all."""
    try:
        with TemporaryDirectory(dir=path.absolute().parent, prefix=_DRAFT) as folder:
            yield Path(folder, "new")
    except OSError as error:
        raise CampaignError(f"{path} cannot be written: {error.strerror}.") from None


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A draft that becomes this file once it is written. It never takes another's place."""
    if path.exists():
        with located(str(path)):
            raise BadInput(
                "This file exists, and vade will not write over it. Choose another name."
            )
    with _draft_beside(path) as draft:
        yield draft
        draft.replace(path)


def check(store: Store) -> None:
    """Read the whole campaign, and raise CampaignError if any of it is damaged."""
    with store.checked_copy():
        pass


def save(store: Store, path: Path) -> None:
    """Copy a campaign to a new file. A damaged one is refused."""
    with store.checked_copy() as checked, new_file(path) as draft:
        checked.save_as(draft)


# Automatic copies


def folder_of(campaign: Path) -> Path:
    return campaign.with_name(f"{campaign.name}.backups")


def copies_of(campaign: Path) -> list[Copy]:
    """The automatic copies, the newest first. Any that a wrong clock dated ahead come last."""
    found = []
    for path in folder_of(campaign).glob("*.vade"):
        with suppress(ValueError):  # a file with another kind of name is not ours to remove
            found.append(Copy(datetime.strptime(path.stem, _DATED), path))
    now = _now()
    return sorted(found, key=lambda copy: (copy.made <= now, copy), reverse=True)


def replaced_files(campaign: Path) -> list[Copy]:
    """What each `restore` has set aside, the newest first."""
    found = []
    for path in folder_of(campaign).glob("*.vade"):
        with suppress(ValueError):
            found.append(Copy(datetime.strptime(path.stem, _REPLACED).astimezone(), path))
    return sorted(found, reverse=True)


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
    copies = _past_copies(store.path)
    if not copies or _now() - copies[0].made >= INTERVAL:
        keep(store)


def _keep_old_format(store: Store, path: Path) -> None:
    """Unlike a dated copy this one must be written, since an upgrade cannot be undone."""
    with store.checked_copy() as checked:
        try:
            _keep_as(checked, path)
        except CampaignError as fault:
            why = "vade keeps a copy of a campaign before it upgrades its format."
            raise CampaignError(f"{why} {fault} Nothing was changed.") from None


def keep(store: Store) -> CampaignError | None:
    """Add a dated copy, and drop old ones. Failing to write it stops no play, so is returned."""
    assert store.path
    with store.checked_copy() as checked:
        with checked.transaction(write=False):
            if next(checked.entries(), None) is None:
                return None  # there is nothing to lose yet
        try:
            _keep_as(checked, folder_of(store.path) / f"{_now().strftime(_DATED)}.vade")
        except CampaignError as fault:
            return fault
    for old in _surplus(_past_copies(store.path)):
        with suppress(OSError):
            old.path.unlink()
    return None


def _keep_as(checked: Store, path: Path) -> None:
    with suppress(OSError):  # the draft then fails, and says why
        path.parent.mkdir(exist_ok=True)
    with _draft_beside(path) as draft:
        checked.save_as(draft)
        draft.replace(path)


def _surplus(copies: list[Copy]) -> list[Copy]:
    """All but the newest few, and the last of each of the latest days of play."""
    last_of_day = {copy.made.date(): copy for copy in reversed(copies)}
    daily = sorted(last_of_day.values(), reverse=True)[:DAYS_KEPT]
    return [copy for copy in copies[NEWEST_KEPT:] if copy not in daily]


# Going back


def restore(campaign: Path, copy: Path) -> Path | None:
    """Put a copy in the campaign's place. Gives where the file that was there has been kept."""
    if campaign.exists() and copy.exists() and campaign.samefile(copy):
        raise BadInput("That is the campaign itself. Name a copy of it.")
    with closing(Store(copy, create=False)) as source, _draft_beside(campaign) as draft:
        with source.checked_copy() as checked:
            checked.save_as(draft)
        _refuse_if_busy(campaign)
        aside = _set_aside(campaign)
        draft.replace(campaign)
    return aside


def _refuse_if_busy(campaign: Path) -> None:
    """Wait for a move that is being written. A file that is damaged or gone has none."""
    with suppress(CampaignError):
        Store(campaign, create=False).wait_for_writers()


def _set_aside(campaign: Path) -> Path | None:
    """Move the file away with its journal, which SQLite would otherwise apply to the copy."""
    journal = campaign.with_name(f"{campaign.name}-journal")
    aside = folder_of(campaign) / f"{_now().strftime(_REPLACED)}.vade"
    for path, name in ((campaign, aside.name), (journal, f"{aside.name}-journal")):
        if path.exists():
            aside.parent.mkdir(exist_ok=True)
            path.replace(aside.with_name(name))
    return aside if aside.exists() else None

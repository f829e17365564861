"""Going back to a copy of a campaign. The game goes back, and who may come to it does not."""

import shutil
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from vade.campaign.people.persons import scene_of
from vade.campaign.storage import backup, database
from vade.campaign.storage.journal import FORMAT, Doc
from vade.campaign.storage.keys import ADMISSION, SEAT_HOLDERS, scene_key
from vade.campaign.storage.store import Store
from vade.core.errors import BadInput, CampaignError


class Restored(NamedTuple):
    replaced: Path | None  # where the file that was there has been kept
    links_lost: bool


def restore(campaign: Path, copy: Path, known_links: Doc | None = None) -> Restored:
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
            present = {SEAT_HOLDERS: known_links} | _admission_of(campaign)
            for key, doc in present.items():
                fitted = _fitted(doc, checked) if doc and key == SEAT_HOLDERS else doc
                checked.put_setting(key, fitted)
        checked.save_as(draft)
        _refuse_if_busy(campaign)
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


def _refuse_if_busy(campaign: Path) -> None:
    """Wait for a move that is being written. A file that is damaged or gone has none."""
    with suppress(CampaignError):
        Store(campaign, create=False).wait_for_writers()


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

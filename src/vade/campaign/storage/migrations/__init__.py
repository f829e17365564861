"""Formats 1 to 3, as format 4. No other part of vade reads them.

The old journal is run again as plain differences. After each entry, the documents that it touched
are converted, and what changed in those is the new entry's difference. So old moves can still be
undone and audited. One last entry adds what only today's rules can work out.

| Format | Differs from the one before in |
|---|---|
| 2 | a list's differences, a log line's references and an entry's random mark |
| 3 | situations, which left the records; new names, aliases, seats, portraits and finished scenes |
| 4 | people, who have a sheet in each game; holds; seats for every face; lines about people |
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from vade.campaign.storage.database import DAMAGED
from vade.campaign.storage.journal import Doc, Entry
from vade.campaign.storage.migrations import entries, finishing, seats
from vade.campaign.storage.migrations.documents import Converter
from vade.campaign.storage.migrations.old import OldWorld
from vade.campaign.storage.migrations.people import WhoIsWho
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.errors import CampaignError


def converted(old: Store) -> Store:
    """A private campaign in today's format, from one that is open as it is stored."""
    new = Store(None, create=True)
    with new.transaction(write=True), _damage_explained():
        _convert(new, old.written, OldWorld(old.documents()), old.settings(""))
    return new


def convert_export(
    new: Store, journal: Callable[[], Iterable[Doc]], documents: dict[str, Doc]
) -> bool:
    """Fill an empty campaign from an export, unless its journal does not lead to its documents."""
    with _damage_explained():
        told = World()
        for number, entry in enumerate(journal(), 1):
            if entry["id"] != number or told.misfit(entry.get("changes", {})):
                raise CampaignError(DAMAGED)
            told.apply(entry.get("changes", {}))
        if is_whole := told.documents() == documents:
            _convert(new, journal, OldWorld(documents), {})
        return is_whole


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise CampaignError(DAMAGED) from error


def _convert(
    new: Store, journal: Callable[[], Iterable[Doc]], today: OldWorld, settings: Mapping[str, Doc]
) -> None:
    held = seats.held(today, settings)
    who = WhoIsWho(journal(), today, {seat.sheet for seat in held})
    converter, last = Converter(who, today), None
    for written in journal():
        entry = entries.converted(written, converter, today)
        last = new.append(Entry.model_validate(entry))
    if last:
        world = converter.as_stored(today)
        finishing.add_what_is_lacking(new, world, today, who, held)
        finishing.journal_the_rest(new, world, converter.documents, last)
    for key, doc in seats.converted(settings, held, who).items():
        new.put_setting(key, doc)

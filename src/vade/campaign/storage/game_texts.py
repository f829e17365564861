"""The text of the house rules that a campaign needs. It is kept to be read, and is never run."""

import re
from collections.abc import Iterable, Iterator

from vade import systems
from vade.campaign.storage.keys import HOUSE_RULES, PREPARED, SCENES, SHEETS, game_of_sheet
from vade.campaign.storage.store import Store
from vade.campaign.storage.world import World
from vade.core.errors import BadInput
from vade.house_rules import files


def keep_used(store: Store, documents: Store | World, keys: Iterable[str]) -> None:
    """Keep the very text under which these documents have just been written."""
    _keep_installed(store, set(_games(documents, keys)))


def keep_lacking(store: Store) -> None:
    """Add any that the campaign has not played since vade began to keep them."""
    keys = [key for kind in (SCENES, PREPARED, SHEETS) for key in store.keys(kind)]
    _keep_installed(store, set(_games(store, keys)) - texts(store).keys())


def _keep_installed(store: Store, games: set[str]) -> None:
    for game in games:
        if text := systems.text_of(game):
            _keep(store, game, text)


def keep_exported(store: Store, exported: object) -> None:
    if not isinstance(exported, dict) or not all(isinstance(x, str) for x in exported.values()):
        raise BadInput("The export's house rules are damaged.")
    for game, text in exported.items():
        if _is_name(game):
            _keep(store, game, files.as_shown(text))


def texts(store: Store) -> dict[str, str]:
    """By game. A campaign may come from anyone, so each is made fit to be shown."""
    return {
        game: files.as_shown(str(doc.get("text", "")))
        for key, doc in store.settings(HOUSE_RULES).items()
        if _is_name(game := key.removeprefix(HOUSE_RULES))
    }


def _is_name(game: str) -> bool:
    return bool(re.fullmatch(r"\w{1,100}", game))


def _keep(store: Store, game: str, text: str) -> None:
    if store.setting(HOUSE_RULES + game) != {"text": text}:
        store.put_setting(HOUSE_RULES + game, {"text": text})


def _games(documents: Store | World, keys: Iterable[str]) -> Iterator[str]:
    for key in keys:
        if key.startswith(SHEETS):
            yield game_of_sheet(key)
        elif key.startswith((SCENES, PREPARED)) and (doc := documents.document(key)):
            yield str(doc.get("system"))

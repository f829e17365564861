"""A game's rules in words, from its `rules.toml`: each by its number, and a card to print."""

import tomllib
from pathlib import Path

from vade.core.rulesets import Ruleset
from vade.core.views.shapes import Grid


class Rulebook:
    """Its texts have gaps, which `Ruleset.worded` fills in."""

    def __init__(self, file: Path) -> None:
        self._book = tomllib.loads(file.read_text("utf-8"))
        self.rules = _unwrapped(self._book["rules"])

    def card(self, ruleset: Ruleset) -> list[Grid]:
        """A part of the card with a `when` is only for a group that plays by those rulings."""
        return [
            Grid(part["title"], part.get("columns", ()), list(_unwrapped(part["rows"]).items()))
            for part in self._book["card"]
            if part.get("when", {}).items() <= ruleset.values.items()
        ]


def _unwrapped(texts: dict[str, str]) -> dict[str, str]:
    return {key: text.replace("\n", " ") for key, text in texts.items()}


TABLE_RULES = Rulebook(Path(__file__).with_name("table_rules.toml")).rules

"""An injury table as Foundry VTT exports it: a roll table in JSON."""

import html
import json
import re
from typing import Any

from vade.core.errors import BadInput
from vade.core.spreadsheets.rows import FileRow, make_row
from vade.core.spreadsheets.text import decode
from vade.core.text import quoted
from vade.systems.purification.importers import rolls
from vade.systems.purification.importers.die import InjuryRow, WrittenTable, refuse_too_many

# Where a result's words are: `text` up to Foundry 12, and the others since.
_WORDS = ("text", "name", "description")
_LINK = re.compile(r"(?:@\w+\[[^\[\]]*\]|\[\[[^\[\]]*\]\])\{([^{}]*)\}")
_INLINE_ROLL = re.compile(r"\[\[(?:/\w+ )?([^\[\]]*)\]\]")
_TAG_BETWEEN_WORDS = re.compile(r"</?(?:p|br|div|li|h[1-6]|td)\b[^<>]*>")
_TAG = re.compile(r"</?[a-z][^<>]*>")


class _Formula(FileRow):
    """A roll table's dice, which stand in place of a heading."""

    def fault(self, cause: str) -> BadInput:
        return BadInput(f"The formula, {quoted(self.text)}, {cause}")


def is_json(data: bytes, file_name: str) -> bool:
    return file_name.lower().endswith(".json") or bool(re.match(rb'\s*\{\s*"', data))


def read(data: bytes) -> WrittenTable:
    text, notes = decode(data)
    try:
        table = json.loads(text)
    except (ValueError, RecursionError):
        raise BadInput("This is not JSON. In Foundry, export the roll table again.") from None
    results = table.get("results") if isinstance(table, dict) else None
    if not (isinstance(results, list) and all(isinstance(each, dict) for each in results)):
        raise BadInput("This is not a Foundry roll table, which has a list of results.")
    refuse_too_many(len(results))
    formula = str(table.get("formula") or "").strip()
    heading = _Formula(0, [formula])
    if formula and not rolls.DIE.fullmatch(formula):
        raise heading.fault(f"is not plain dice. {rolls.OUR_DICE}")
    entries = [_entry(number, result) for number, result in enumerate(results, 1)]
    return WrittenTable(entries, [heading], notes)


def _entry(number: int, result: dict[str, Any]) -> InjuryRow:
    """Foundry rolls against each result's range. Its weight only serves to work that out."""
    words = next((str(result[key]) for key in _WORDS if result.get(key)), "")
    row, ends = make_row(number, [_plain(words)]), result.get("range")
    if isinstance(ends, list) and any(ends):
        return InjuryRow(row, "-".join(map(str, ends)), row.text)
    return InjuryRow(row, None, row.text, weight=str(result.get("weight", 1)))


def _plain(words: str) -> str:
    """Without HTML, and with each link or roll as its label."""
    words = _INLINE_ROLL.sub(r"\1", _LINK.sub(r"\1", words))
    return html.unescape(_TAG.sub("", _TAG_BETWEEN_WORDS.sub(" ", words)))

"""How a table writes a roll, and how it names its dice."""

import re

from vade.core.dice.notation import DIE_LETTER
from vade.core.dice.rolls import Die
from vade.core.errors import BadInput
from vade.core.spreadsheets.rows import FileRow

_SPAN = r"([0-9]{1,4})(?:\.0)?(?: ?(?:[-\u2010-\u2014−~]|--|\.\.|to|through|thru) ?([0-9]{1,4}))?"
_AND_UP = r" ?\+| (?:or|and|&) (?:more|higher|above|over|up|greater)"
_AND_DOWN = r" (?:or|and|&) (?:less|lower|below|under)"
# 4, 1-3, 19+, or several of them: "4, 5 or 6".
ROLL = rf"[0-9]{{1,4}}(?:{_AND_UP}|{_AND_DOWN})|{_SPAN}(?:(?:, ?|,? (?:or|and|&) ){_SPAN})*"
_IN_A_CELL = re.compile(rf"""(?:'|="?)?({ROLL})[.):"]?""", re.IGNORECASE)

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = re.compile(
    rf"[0-9]+[-/]{_MONTH}\b|{_MONTH}[-/][0-9]+\b|[0-9]+([-/.])[0-9]+\1[0-9]+\b", re.IGNORECASE
)
# d20, 2d6, d%, 2W6 and 2D, which is 2d6. Also what vade does not roll: d6+1, d4+d6.
DIE = re.compile(
    rf"(?<!\w)(?:(?P<count>[0-9]{{1,2}})|(?=.[0-9%])){DIE_LETTER}"
    r"(?:(?P<sides>[0-9]{1,4}\b|%)|(?<=d)\b)(?P<added> ?\+ ?[0-9]*d?[0-9]+)?",
    re.IGNORECASE,
)
OUR_DICE = "An injury is rolled on one die, several of a kind such as 2d6, or d66 (U5)."


def is_roll(cell: str) -> bool:
    return bool(_IN_A_CELL.fullmatch(cell))


def no_roll(row: FileRow, written: str) -> BadInput:
    if DATE.match(written):
        return row.fault(
            "has a date where its roll should be. A spreadsheet turns a range such as 1-3 into a "
            "date: format the column as text, and type the ranges again."
        )
    return row.fault("has no roll such as 4 or 1-3. Give it one, or delete it.")


def spans(row: FileRow, written: str, die: Die | None) -> list[range]:
    """The totals that a roll stands for, on the `die` that the table names, if any."""
    if not (match := _IN_A_CELL.fullmatch(written)):
        raise no_roll(row, written)
    roll = match[1].lower()
    found = [
        range(_face(first), _face(last or first) + 1) for first, last in re.findall(_SPAN, roll)
    ]
    if not all(found):
        raise row.fault("has its rolls backwards. Write the lower first; 00 is 100.")
    first = found[0].start
    if re.search(_AND_DOWN, roll):
        return [range(min(die.totals[0] if die else 1, first), first + 1)]
    if not re.search(_AND_UP, roll):
        return found
    if die is None:
        raise row.fault("has no highest roll. Write it as a range, or name the dice in a heading.")
    return [range(first, max(first, die.totals[-1]) + 1)]


def _face(digits: str) -> int:
    return 100 if digits == "00" else int(digits)

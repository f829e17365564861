"""An injury table in one column: lines that start with their rolls, or a plain list."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from vade.core.errors import BadInput
from vade.core.spreadsheets.rows import FileRow, unread_rows
from vade.systems.purification.importers import headings, rolls
from vade.systems.purification.importers.die import InjuryRow, WrittenTable

MOST_TITLES = 3  # rows above a table that has no header
_BULLET = re.compile(r"[-–—*+•◦▪·] ")
# "1-3 Bruise", "4. Gash", "(5) Burn", "6 - Break", or a roll alone, whose injury is the next line.
_NUMBERED = re.compile(
    rf"(?:roll |[#(\[])?(?P<roll>{rolls.ROLL})"
    r"(?:$| ?[-–—.,:=>→)\]]+(?: |$|(?=[^\W\d]))| )(?P<injury>.*)",
    re.IGNORECASE,
)
_UNREADABLE_ROLL = re.compile(r"[<>≤≥]=? ?[0-9]|[0-9]{5}|[0-9]+ ?(?:[%x×]|/[0-9]+)[.:)]? ")
_COUNT = re.compile(r"[0-9]+[ -][a-z]")  # "2 broken ribs", "3-inch gash"
_FIRST_RANGE = re.compile(r"0?1 ?[-–] ?[0-9]+[.):]? [A-Z]")
_NUMBER_AFTER = re.compile(r"(?<! [-+−])(?<![0-9])[0-9]+%?[)\]]?(?:$|:)")
_ROLL_AFTER = re.compile(
    r"(?:[0-9] ?[-–] ?[0-9]+|[0-9]%|[,;:=(\[] ?[0-9]+| [x×] ?[0-9]+)[)\]]?(?:$|:)"
)
_LIKE_A_TITLE = re.compile(r"\b(?:injuries|wounds|table|chart)\b|\b[0-9]*d(?:[0-9]+|%)\)?$", re.I)


def read(rows: Sequence[FileRow], is_prose: bool) -> WrittenTable:
    """In prose, as against a spreadsheet's column, "Wound" is an injury and never a heading."""
    unbulleted = [_unbulleted(row) for row in rows]
    if _has_rolls([row.text for row in unbulleted]):
        return _numbered(unbulleted)
    bulleted = [row for row in rows if _is_bulleted(row)]
    titles = _above_bullets(rows) if len(bulleted) > 1 else _above_list(rows, is_prose)
    body = _without_repeats(unbulleted[len(titles) :], titles)
    _check_list(body)
    return WrittenTable(
        [InjuryRow(row, None, row.text) for row in body], titles, unread_rows(titles)
    )


def _is_bulleted(row: FileRow) -> bool:
    return bool(_BULLET.match(row.text))


def _unbulleted(row: FileRow) -> FileRow:
    return replace(row, cells=[row.text[2:]]) if _is_bulleted(row) else row


def _without_repeats(body: Sequence[FileRow], titles: Sequence[FileRow]) -> list[FileRow]:
    """A table of several pages may have its heading on each."""
    repeats = {title.text for title in titles}
    return [row for row in body if row.text not in repeats]


# Lines with rolls


def _starts_with_roll(text: str) -> bool:
    return bool(_NUMBERED.match(text) or _UNREADABLE_ROLL.match(text) or rolls.DATE.match(text))


def _has_rolls(lines: Sequence[str]) -> bool:
    """Whether several lines start with rolls. "2 broken ribs" does only in a run of 1, 2, 3."""
    numbered = [line for line in lines if _starts_with_roll(line)]
    if all(map(_COUNT.match, numbered)):
        return [line[:2] for line in numbered[:3]] == ["1 ", "2 ", "3 "]
    return len(numbered) > 1 or len(lines) == 1 or bool(_FIRST_RANGE.match(numbered[0]))


def _numbered(rows: Sequence[FileRow]) -> WrittenTable:
    titles = list(takewhile(lambda row: not _starts_with_roll(row.text), rows))
    if len(titles) > MOST_TITLES:
        raise rolls.no_roll(titles[0], titles[0].text)
    entries: list[InjuryRow] = []
    previous = 0
    for row in _without_repeats(rows[len(titles) :], titles):
        if entries and _belongs_to(entries[-1], row, is_next_line=row.number == previous + 1):
            entries[-1] = replace(entries[-1], injury=f"{entries[-1].injury} {row.text}".strip())
        else:
            entries.append(_entry(row))
        previous = row.number
    return WrittenTable(entries, titles, unread_rows(titles))


def _belongs_to(entry: InjuryRow, row: FileRow, is_next_line: bool) -> bool:
    """Whether a line is the injury under a lone roll, or the rest of a sentence that wrapped."""
    if not entry.injury:
        return not rolls.is_roll(row.text)
    return is_next_line and row.text[0].islower() and not _starts_with_roll(row.text)


def _entry(row: FileRow) -> InjuryRow:
    match = _NUMBERED.match(row.text)
    if not match or rolls.DATE.match(row.text) or re.match(r"(?:or|and|to) ", match["injury"]):
        raise rolls.no_roll(row, row.text)
    return InjuryRow(row, match["roll"], match["injury"])


# Plain lists


def _above_bullets(rows: Sequence[FileRow]) -> Sequence[FileRow]:
    titles = list(takewhile(lambda row: not _is_bulleted(row), rows))
    for row in rows[len(titles) :]:
        if not _is_bulleted(row):
            raise row.fault("is not an item of the list. Join it to one, or delete it.")
    return titles


def _is_marked_as_title(row: FileRow) -> bool:
    text = row.text
    return text.startswith("# ") or text.endswith(":") or bool(rolls.DIE.fullmatch(text))


def _above_list(rows: Sequence[FileRow], is_prose: bool) -> Sequence[FileRow]:
    """The titles of a list: down to a heading such as Injury, or those marked or set apart."""
    for at, row in enumerate(rows[: MOST_TITLES + 1]):
        if headings.is_injury(row.text) and not (is_prose and row.text.casefold() == "wound"):
            above = rows[at - 1]
            if at and above.number + 1 == row.number and not _could_be_title(above):
                raise _title_or_injury(row)
            return rows[: at + 1]
    titles = list(takewhile(_is_marked_as_title, rows))
    rest = rows[len(titles) :]
    if rest and _could_be_title(rest[0]):
        if not _is_set_apart(rest):
            raise _title_or_injury(rest[0])
        titles.append(rest[0])
    return titles


def _could_be_title(row: FileRow) -> bool:
    return _is_marked_as_title(row) or bool(_LIKE_A_TITLE.search(row.text))


def _is_set_apart(rows: Sequence[FileRow]) -> bool:
    """Whether an empty row follows the first, in a list that is otherwise close."""
    if len(rows) < 3:
        return False
    first, second, third = (row.number for row in rows[:3])
    return second > first + 1 and third == second + 1


def _title_or_injury(row: FileRow) -> BadInput:
    return row.fault(
        "could be a heading or an injury. "
        "Make the first row just the word Injury, or number the injuries."
    )


def _check_list(rows: Sequence[FileRow]) -> None:
    """Refuse a list that is more than equally likely injuries."""
    for row in rows:
        if _is_marked_as_title(row) or row.text.casefold() in ("injury", "injuries"):
            raise row.fault("is a heading in the middle of the list. Delete it.")
    if len(rows) > 1 and all(_NUMBER_AFTER.search(row.text) for row in rows[1:]):
        for row in rows:
            if _ROLL_AFTER.search(row.text):
                raise row.fault(
                    "seems to have a roll or a weight. "
                    "Start each row with its roll, or make two columns, Injury and Weight."
                )

"""Putting a table's injuries on the faces of one die."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vade.core.errors import TooLarge
from vade.core.spreadsheets.rows import Row, refuse_formula_error, refuse_total
from vade.systems.purification.fields import LONGEST_INJURY
from vade.systems.purification.importers import rolls

MOST_FACES = 1000
ONE_DIE = "vade rolls one die for an injury (U5), so give the rolls of one, from 1 up."


@dataclass(frozen=True)
class Entry:
    """An injury and its roll, both as written. In a plain list there is no roll."""

    row: Row
    roll: str | None
    injury: str


@dataclass(frozen=True)
class WrittenTable:
    """A table's entries. `headings` are what stands above them, and may name the die."""

    entries: Sequence[Entry]
    headings: Sequence[Row]
    notes: Sequence[str]


def by_face(table: WrittenTable) -> list[str]:
    """An injury for each face, so that one on 1-3 is there three times."""
    entries = table.entries
    refuse_too_many(len(entries))
    heading, sides = _named_die(table.headings)
    for entry in entries:
        _check_injury(entry)
    if entries[0].roll is None:
        injuries = [entry.injury for entry in entries]
    else:
        injuries = _in_order_of_rolls(entries, sides)
        if sides != len(injuries):
            _refuse_hidden_roll(entries, len(injuries) + 1)
    if heading and sides != len(injuries):
        raise heading.fault(f"names a d{sides}, but the rows below it make a d{len(injuries)}.")
    return injuries


def refuse_too_many(faces: int) -> None:
    if faces > MOST_FACES:
        raise TooLarge(f"The table has {faces:,} rows, and the limit is {MOST_FACES:,}.")


def _named_die(headings: Sequence[Row]) -> tuple[Row | None, int | None]:
    """The nearest heading that names a die, and that die's sides."""
    for heading in reversed(headings):
        if die := rolls.DIE.search(heading.text):
            if int(die["count"] or 1) != 1 or die["added"]:
                raise heading.fault(f"is for {die[0]}, which is not one die. {ONE_DIE}")
            return heading, 100 if die["sides"] in ("%", "00") else int(die["sides"])
    return None, None


def _check_injury(entry: Entry) -> None:
    refuse_formula_error(entry.row, entry.injury)
    if not entry.roll:
        refuse_total(entry.row, entry.injury)
    if not re.search(r'[^\d\s.,+%"–—-]', entry.injury):
        raise entry.row.fault("has no injury.")
    if len(entry.injury) > LONGEST_INJURY:
        raise entry.row.fault(f"has an injury of over {LONGEST_INJURY} characters.")


def _in_order_of_rolls(entries: Sequence[Entry], sides: int | None) -> list[str]:
    spans = [
        (s, entry) for entry in entries for s in rolls.spans(entry.row, entry.roll or "", sides)
    ]
    faces: list[Entry] = []
    for span, entry in sorted(spans, key=lambda pair: pair[0].start):
        _check_follows(faces, span.start, entry.row)
        refuse_too_many(span[-1])
        faces += [entry] * len(span)
    return [entry.injury for entry in faces]


def _check_follows(faces: Sequence[Entry], roll: int, row: Row) -> None:
    """Refuse a roll that is not the next face of the die."""
    if roll == 0:
        raise row.fault("has a roll of 0. Rolls go from 1 up, so write a d10's 0 as 10.")
    if not faces and roll > 1:
        raise row.fault(f"has the lowest roll, {roll}, as if for several dice. {ONE_DIE}")
    if roll <= len(faces):
        raise row.fault(f"has the roll {roll}, which row {faces[roll - 1].row.number} has too.")
    if roll > len(faces) + 1:
        raise row.fault(f"starts at {roll}, but no row has the roll {len(faces) + 1}.")


def _refuse_hidden_roll(entries: Sequence[Entry], next_roll: int) -> None:
    """Tables side by side, once copied as text, read "1 Bruise 3 Torn ear"."""
    hidden = re.compile(rf"(?<!\S)0?{next_roll}(?:[-–][0-9]+)?[.):]? (?:[-–] )?[A-Z][a-z]")
    if hidden.search(entries[0].injury):
        raise entries[0].row.fault(
            f"seems to hold the roll {next_roll} too. Give each its own row."
        )
    if hidden.match(entries[-1].injury):
        raise entries[-1].row.fault(f"seems to hold the roll {next_roll} too. Write it as a range.")

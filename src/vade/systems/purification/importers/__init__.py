"""Reading an injury table: from a file's rows to entries, and from those to a die's faces."""

from itertools import groupby

from vade.core.errors import BadInput
from vade.core.features import Attachment, BuiltIn, Imported
from vade.core.spreadsheets import SUFFIXES, read_sheet
from vade.core.spreadsheets.rows import abridged
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.systems.purification.fields import ATTACKER, POSSESSED
from vade.systems.purification.importers import columns, die, lines
from vade.systems.purification.rules.injuries import our_table

MOST_LINES = 5 * die.MOST_FACES  # room for titles, and for injuries that take several lines


def read(data: bytes, file_name: str) -> Imported:
    """An injury for each face of the die, with notes that show the GM what was read."""
    sheet = read_sheet(data, file_name, columns.is_start)
    if len(sheet.rows) > MOST_LINES:
        die.refuse_too_many(len(sheet.rows))
    if any(len(row.filled) > 1 for row in sheet.rows):
        table = columns.read(sheet.rows)
    else:
        table = lines.read(sheet.rows, sheet.is_prose)
    if not table.entries:
        raise BadInput("The table has no injuries in it.")
    injuries = die.by_face(table)
    return Imported({"injury_table": injuries}, [*_shown(injuries), *table.notes, *sheet.notes])


def _read_ours() -> Imported:
    injuries = list(our_table())
    return Imported({"injury_table": injuries}, _shown(injuries))


OURS = (BuiltIn("vade", "vade's own table, which is not the source's", _read_ours),)
ATTACHMENTS = tuple(
    Attachment(f"{side}.injury_table", "Injury table", SUFFIXES, read, LARGEST_TEXT, built_in=OURS)
    for side in (ATTACKER, POSSESSED)
)


def _shown(injuries: list[str]) -> list[str]:
    rows, first = [], 1
    for injury, faces in groupby(injuries):
        last = first + len(list(faces)) - 1
        rows.append(f"{first}: {injury}" if first == last else f"{first}-{last}: {injury}")
        first = last + 1
    return [f"The injury table is read as a d{len(injuries)}:", *abridged(rows)]

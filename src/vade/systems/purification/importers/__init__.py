"""Reading an injury table: from a file's rows to entries, and from those to dice."""

from dataclasses import replace

from vade.core.attachments import Attachment, BuiltIn, Imported
from vade.core.errors import BadInput
from vade.core.spreadsheets.reading import SUFFIXES, read_sheet
from vade.core.spreadsheets.rows import abridged
from vade.core.spreadsheets.text import LARGEST_TEXT
from vade.systems.purification.fields import ATTACKER, POSSESSED
from vade.systems.purification.importers import columns, die, foundry, lines
from vade.systems.purification.rules.injuries import MOST_FACES, InjuryTable, from_rows, our_table

MOST_LINES = 5 * MOST_FACES  # room for titles, and for injuries that take several lines
FILE_KINDS = (*SUFFIXES, ".json")


def read(data: bytes, file_name: str) -> Imported:
    """The table, with notes that show the GM what was read."""
    written = foundry.read(data) if foundry.is_json(data, file_name) else _rows(data, file_name)
    if not written.entries:
        raise BadInput("The table has no injuries in it.")
    return _imported(die.on_dice(written), *written.notes)


def _rows(data: bytes, file_name: str) -> die.WrittenTable:
    sheet = read_sheet(data, file_name, columns.is_start)
    if len(sheet.rows) > MOST_LINES:
        die.refuse_too_many(len(sheet.rows))
    if any(len(row.filled) > 1 for row in sheet.rows):
        table = columns.read(sheet.rows)
    else:
        table = lines.read(sheet.rows, sheet.is_prose)
    return replace(table, notes=[*table.notes, *sheet.notes])


def _imported(table: InjuryTable, *notes: str) -> Imported:
    dice = f"a d{table.die.sides}" if table.die.number == 1 else table.die
    shown = [f"The injury table is read as {dice}:", *abridged(table.numbered()), *notes]
    return Imported({"injury_table": table.as_rows()}, shown)


def _read_ours() -> Imported:
    return _imported(from_rows(our_table()))


OURS = (BuiltIn("vade", "vade's own table, which is not the source's", _read_ours),)
ATTACHMENTS = tuple(
    Attachment(
        f"{side}.injury_table", "Injury table", FILE_KINDS, read, LARGEST_TEXT, built_in=OURS
    )
    for side in (ATTACKER, POSSESSED)
)

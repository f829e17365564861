"""The files that a scene takes, such as a herd: reading one, and saying what it replaces."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from vade.core.attachments import Attachment, Imported
from vade.core.errors import FileTooLarge, located
from vade.core.schema.changes import Change, FieldPath
from vade.core.schema.coerce import Raw
from vade.core.text import fold, listed, quoted

# Gives the bytes of a file that a scene names.
Opener = Callable[[str], bytes]
# What the GM should check, each with the side that it is about.
Notes = list[tuple[str, str]]

PASTED = "pasted.txt"
MOST_NAMED = 30
_FILE_NAME = re.compile(r"[^\s.]\.(?:[a-z][a-z0-9]{1,6}|[A-Z]{2,4})$")
_RANGE = re.compile(r"[0-9]+ ?[-–—] ?[0-9]+[.):]? ")


def side_of(attachment: Attachment) -> str:
    return attachment.path.partition(".")[0]


def read(attachment: Attachment, data: bytes, file_name: str) -> Imported:
    """Read a file, if it is within the limit of its own kind."""
    if len(data) > attachment.largest:
        raise FileTooLarge(attachment.largest)
    return attachment.read(data, file_name)


def can_be_pasted(attachment: Attachment) -> bool:
    return PASTED.endswith(attachment.suffixes)


def read_pasted(attachment: Attachment, text: str) -> Imported:
    return read(attachment, text.encode(errors="replace"), PASTED)


def read_named(attachment: Attachment, name: str, opener: Opener) -> Imported:
    with located(f"{attachment.path} = {quoted(name)}"):
        return read(attachment, opener(name), PureWindowsPath(name).name)


def is_file_name(attachment: Attachment, value: object) -> bool:
    """A name of the wrong kind counts too, or "hurts.ods" would be a table of one injury."""
    if not isinstance(value, str):
        return False
    return value.lower().endswith(attachment.suffixes) or bool(_FILE_NAME.search(value))


def read_written_out(attachment: Attachment, value: object) -> Imported | None:
    """A table in place of a file's name: a built-in one, several lines, or a list with rolls."""
    for ours in attachment.built_in:
        if isinstance(value, str) and fold(value[:100]) == ours.name:
            return ours.read()
    if not can_be_pasted(attachment):
        return None
    if isinstance(value, str) and "\n" in value.strip():
        text = value
    elif rows := _rows_with_rolls(value):
        text = "\n".join(rows)
    else:
        return None
    with located(attachment.path):
        return read_pasted(attachment, text)


def _rows_with_rolls(value: object) -> list[str]:
    """The items of a list such as ["1-3 Bruise", "4 Gash"], and none of any other list."""
    if isinstance(value, str):
        value = re.split(r",(?=[\s\"']*[0-9])", value.strip("[]"))
        value = [item.strip().strip("\"'") for item in value]
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return []
    is_headed = len(value) > 1 and re.fullmatch(r"(?i)[0-9]*d[0-9]+", value[0])
    is_numbered = all(item[:1].isdigit() for item in value)
    # Eleven rows are the fewest that could be for 2d6 without a range.
    has_rolls = is_numbered and (len(value) >= 11 or any(map(_RANGE.match, value)))
    return value if is_headed or has_rolls else []


def as_changes(attachment: Attachment, imported: Imported) -> list[Change]:
    """The changes that put a file's fields into a scene."""
    path = FieldPath.read(attachment.path)
    return [Change(path.beside(key), value) for key, value in imported.fields.items()]


def notes_of(
    attachment: Attachment, imported: Imported, before: Mapping[str, Any], label: str = ""
) -> Notes:
    """A file's notes, and who is left out if it replaces a crowd in the scene's values `before`.

    `label` says which of several files it is.
    """
    notes = [f"{label}: {note}" if label else note for note in imported.notes]
    side = side_of(attachment)
    if side == attachment.path:
        notes += left_out(before.get(side, ()), imported.fields.get(side, ()))
    return [(side, note) for note in notes]


def left_out(before: Sequence[Raw], after: Sequence[Raw]) -> list[str]:
    """A note of those in a crowd who are not in the one that replaces it, if there are any."""
    staying = set(map(name_key, after))
    gone = [str(who.get("name") or "one unnamed") for who in before if name_key(who) not in staying]
    if not gone:
        return []
    return [f"This replaces those who were here, and leaves out {listed(gone, most=MOST_NAMED)}."]


def name_key(character: Raw) -> str:
    return fold(str(character.get("name", "")))

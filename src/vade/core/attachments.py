"""The files that a scene can take: character sheets, tables and herds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from zlib import crc32

from vade.core.schema.coerce import Raw

LARGEST_FILE = 10_000_000  # of any kind that a scene takes
# A hidden field of one of a crowd: the `digest` of each figure that their file gave. By it a
# campaign tells a figure that was changed in the file from an older copy of their record (T6).
AS_READ = "as_read"


@dataclass(frozen=True)
class Imported:
    """The fields that a file gave, and what the GM should check."""

    fields: Raw
    notes: Sequence[str] = ()


def digest(value: object) -> int:
    """Of a figure that a crowd's file gives, for the field AS_READ."""
    return crc32(str(value).encode())


@dataclass(frozen=True)
class BuiltIn:
    """What vade ships for an attachment. A scene gives its `name` in place of a file's."""

    name: str
    label: str
    read: Callable[[], Imported] = field(repr=False)


@dataclass(frozen=True)
class Attachment:
    """A file that a scene may name at `path`. Its fields go beside that key.

    `read(data, file_name)` gets bytes, so that no rule ever opens a path.
    """

    path: str
    label: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes, str], Imported] = field(repr=False)
    largest: int = LARGEST_FILE
    is_sheet: bool = False  # it holds a whole character
    built_in: tuple[BuiltIn, ...] = ()

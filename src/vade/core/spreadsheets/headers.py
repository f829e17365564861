"""A table with a header row: what stands above it, and what below."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from vade.core.spreadsheets.rows import TOP, FileRow, IsStart, unread_rows
from vade.core.text import quoted

_FIGURE = re.compile(r"[0-9]{1,3}(?: ?[-–—.,] ?[0-9]{1,3})?")


@dataclass(frozen=True)
class Headed:
    titles: Sequence[FileRow]
    header: FileRow
    body: Sequence[FileRow]

    def column(self, at: int) -> list[str]:
        """The cells under one heading that have anything in them."""
        return [row.cell(at) for row in self.body if row.cell(at)]

    def refuse_strays(self, read: Collection[int]) -> None:
        """Refuse a value under no heading, unless it is in one of the columns that are `read`."""
        for row in self.body:
            for at, cell in enumerate(row.cells):
                if cell and not self.header.cell(at) and at not in read:
                    raise row.fault(
                        f"has {quoted(cell)} under no heading. "
                        "Head that column Notes, or put quotes around text that has a comma."
                    )

    def unread(self, read: Collection[int]) -> list[str]:
        """Notes of the titles, and of the columns other than those that are `read`."""
        others = [cell for at, cell in enumerate(self.header.cells) if cell and at not in read]
        columns = [f"The column {quoted(heading)} is not read." for heading in others[:TOP]]
        return [*unread_rows(self.titles), *dict.fromkeys(columns)]


def find_header(rows: Sequence[FileRow], is_header: IsStart) -> Headed | None:
    """Split the rows at the first header. One that is repeated, as on each page, is left out."""
    at = next((at for at, row in enumerate(rows[:TOP]) if is_header(row)), None)
    if at is None:
        return None
    titles, header = rows[:at], rows[at]
    for title in titles:
        if _could_be_data(title, header):
            raise title.fault(
                f"is above the header, in row {header.number}. "
                "Move the header to the top or, if this is a title, delete it."
            )
    repeats = {row.text.casefold() for row in (*titles, header)}
    body = [row for row in rows[at + 1 :] if row.text.casefold() not in repeats]
    return Headed(titles, header, body)


def _could_be_data(title: FileRow, header: FileRow) -> bool:
    """Sorting a sheet can leave its header in the middle, and the rows above must not be lost."""
    if len(header.filled) == 1:
        return title.number + 1 == header.number and not title.text.startswith("# ")
    if len(title.filled) == 1 or title.filled[0].endswith(":"):
        return False
    return len(title.filled) >= len(header.filled) or any(map(_FIGURE.fullmatch, title.filled))

"""The rows of a table, whatever kind of file they came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from vade.core.errors import BadInput, TooLarge
from vade.core.text import clean, quoted

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 100_000, 20_000, 5000
TOP = 50  # the rows in which the start of a table is looked for
MOST_SHOWN, LAST_SHOWN = 100, 10
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060]")  # as web pages leave in copied text
_FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!)|#{3,}")
_TOTAL = re.compile(
    r"(?:.* )?(?:sub-?)?totals?:?|totals?[:(] ?.*|total (?:\(|of |for |victims|herd|solar).*"
    r"|(?:sum|average|avg|mean|median|count|overall|all):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class FileRow:
    """A row, with the number that it has in its file. `written` is its text before it was split."""

    number: int
    cells: Sequence[str]
    written: str = ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return ", ".join(self.filled)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def fault(self, cause: str) -> BadInput:
        """A refusal that names this row. The `cause` goes on from there: "has no name."."""
        return BadInput(f"Row {self.number}, {quoted(self.text)}, {cause}")


IsStart = Callable[[FileRow], bool]


@dataclass(frozen=True)
class Cells:
    """The rows that have anything in them. `notes` say what else the file holds.

    A sheet `is_prose` if it is lines of ordinary text, and not a spreadsheet's cells.
    """

    rows: Sequence[FileRow]
    notes: Sequence[str] = ()
    is_prose: bool = False


def refuse_size(rows: int, columns: int = 1) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        raise TooLarge(
            f"A table may have {MOST_ROWS:,} rows, empty ones too, of {MOST_COLUMNS:,} cells."
        )


def make_row(number: int, cells: Sequence[str], written: str = "") -> FileRow:
    """A row with its cells' spacing tidied. Raises if it is past a limit."""
    refuse_size(number, len(cells))
    tidied = [" ".join(clean(_INVISIBLE.sub("", cell)).split()) if cell else "" for cell in cells]
    if any(len(cell) > LONGEST_CELL for cell in tidied):
        raise long_cell(number)
    return FileRow(number, tidied, written)


def long_cell(row: int) -> BadInput:
    return BadInput(f"Row {row} has a cell of over {LONGEST_CELL:,} characters.")


def refuse_formula_error(row: FileRow, cell: str) -> None:
    if _FORMULA_ERROR.fullmatch(cell):
        raise row.fault(f"has the spreadsheet's error {cell} in place of a value.")


def refuse_total(row: FileRow, name: str) -> None:
    if _TOTAL.fullmatch(name):
        raise row.fault("looks like the spreadsheet's own sum. Delete that row.")


def unread_rows(rows: Iterable[FileRow]) -> list[str]:
    return abridged([f"Row {row.number}, {quoted(row.text)}, is not read." for row in rows])


def abridged(lines: Sequence[str]) -> list[str]:
    """The lines for showing to the GM: all of them or, if they are very many, both ends."""
    if len(lines) <= MOST_SHOWN:
        return list(lines)
    gap = f"… {len(lines) - MOST_SHOWN + 1:,} more …"
    return [*lines[: MOST_SHOWN - LAST_SHOWN - 1], gap, *lines[-LAST_SHOWN:]]

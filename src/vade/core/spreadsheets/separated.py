"""Text whose cells are parted by a tab, a bar, a semicolon or a comma, or not at all."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from vade.core.errors import BadInput
from vade.core.spreadsheets.rows import TOP, Cells, FileRow, IsStart, long_cell, make_row

SEPARATORS = "\t|;,"
_UNPARTED = "\0"  # no text has this, so a line stays whole and only loses its quotes
_STATED = re.compile(r'"?sep=([^"\s]|\t)"?(?=\n)')  # Excel's own hint
# A line that only draws: the fence around text that is copied from a chat, or a rule.
_DRAWING = re.compile(r"^(?:```\w*|[-=_*+|: ]{3,})$", re.MULTILINE)
_BULLET_AND_TAB = re.compile(r"^([•◦▪*-])\t", re.MULTILINE)  # as a word processor's list is copied


def read(text: str, is_start: IsStart, is_csv: bool) -> Cells:
    stated = _STATED.match(text)
    if stated:
        text = text[stated.end() :]
    text = _DRAWING.sub("", text)
    if not is_csv:
        text = _BULLET_AND_TAB.sub(r"\1 ", text)
    lines = text.removesuffix("\n").split("\n")
    separator = stated[1] if stated else _separator(lines, is_start, is_csv)
    if separator:
        return Cells([row for row in _split(lines, separator) if row.filled])
    rows = (make_row(number, [line]) for number, line in enumerate(lines, 1))
    return Cells([row for row in rows if row.filled], is_prose=True)


def _separator(lines: list[str], is_start: IsStart, is_csv: bool) -> str | None:
    """The mark that parts the table's first row. In a file with no such row, any that is used."""
    top = list(islice((line for line in lines if line.strip()), TOP))
    for line in top:
        for separator in SEPARATORS:
            if _starts_table(line, separator, is_start):
                return separator
    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(top))
    if re.search(r"\S *\t[\t ]*\S", unquoted):
        return "\t"
    if not is_csv:
        return None
    # A comma with a space after it is punctuation: "Gashed arm, deep".
    used = (each for each in SEPARATORS if re.search(f"[{each}](?! )", unquoted))
    return next(used, _UNPARTED)


def _starts_table(line: str, separator: str, is_start: IsStart) -> bool:
    try:
        row = make_row(1, next(csv.reader([line], delimiter=separator)), line)
    except (csv.Error, BadInput):
        return False
    return len(row.cells) > 1 and is_start(row)


def _split(lines: list[str], separator: str) -> Iterator[FileRow]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number, done = 1, 0
    try:
        for cells in reader:
            written = "\n".join(lines[done : reader.line_num])
            if any("\n" in cell for cell in cells):
                _refuse_open_quote(number, written, separator)
            yield make_row(number, cells, written)
            number, done = number + 1, reader.line_num
    except csv.Error:
        raise long_cell(number) from None


def _refuse_open_quote(number: int, written: str, separator: str) -> None:
    """A cell may hold several lines, but a quotation that is not closed swallows later rows."""
    try:
        next(csv.reader([written], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        raise BadInput(f"Row {number} has a quotation mark that is not closed.") from None

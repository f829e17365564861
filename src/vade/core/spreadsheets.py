"""Text and tables as Notepad and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable
from itertools import islice

from vade.core.errors import BadInput, TooLarge
from vade.core.text import clean

LARGEST_TEXT = 2_000_000
MOST_ROWS, MOST_COLUMNS = 100_000, 20_000
FITTED_ROWS = 2000
Row = list[str]
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)  # around a table that was copied from a chat


def read_text(data: bytes) -> str:
    """UTF-8, UTF-16 with a BOM, or Windows-1252."""
    from charset_normalizer import from_bytes  # slow to import, and examples need none

    if len(data) > LARGEST_TEXT:
        raise TooLarge(f"The file is over the limit of {LARGEST_TEXT // 10**6} MB.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Not best(), which takes short UTF-8 with a symbol or two for Windows-1252.
    found = min(readings, key=lambda reading: encodings.index(reading.encoding), default=None)
    if found is None or "\0" in (text := str(found)):
        raise BadInput("This is not a text file. Save it as plain text or CSV, in UTF-8.")
    if not text.strip():
        raise BadInput("The file is empty.")
    return re.sub(r"\r\n?", "\n", text)


def read_lines(text: str) -> list[str]:
    """The lines that have anything on them."""
    return [line for line in map(_cell, _FENCE.sub("", text).split("\n")) if line]


def read_rows(text: str, fit: Callable[[list[Row]], float]) -> list[Row]:
    """A CSV's rows, empty ones too, split by the separator whose result has the best `fit`."""
    stated = re.match(r'"?sep=([^"\s]|\t)"?\n', text)  # Excel's own hint
    text = _FENCE.sub("", text[stated.end() - 1 :] if stated else text)
    readings = ((each, _split(text, each)) for each in (stated[1] if stated else ",;\t|"))
    separator, rows = max(readings, key=lambda reading: fit(_tidied(reading[1][:FITTED_ROWS])))
    if any("\n" in cell for row in rows for cell in row):
        _split(text, separator, strict=True)  # an unclosed quotation would swallow later rows
    return _tidied(rows)


def _split(text: str, separator: str, strict: bool = False) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    rows: list[Row] = []
    try:
        rows.extend(islice(reader, MOST_ROWS + 1))
    except csv.Error:
        fault = "a quotation mark that is not closed" if strict else "a cell that is too long"
        raise BadInput(f"Row {len(rows) + 1} has {fault}.") from None
    if len(rows) > MOST_ROWS or any(len(row) > MOST_COLUMNS for row in rows):
        raise TooLarge(
            f"A table may have {MOST_ROWS:,} rows, empty ones too, of {MOST_COLUMNS:,} cells."
        )
    return rows


def _tidied(rows: list[Row]) -> list[Row]:
    return [[cell and _cell(cell) for cell in row] for row in rows]


def _cell(text: str) -> str:
    return " ".join(clean(text).split())

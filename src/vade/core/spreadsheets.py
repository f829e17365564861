"""Text and tables as Notepad and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable

from vade.core.errors import BadInput, TooLarge
from vade.core.text import clean

LARGEST_TEXT = 2_000_000
Row = list[str]


def read_text(data: bytes) -> str:
    """UTF-8, UTF-16 with a BOM, or Windows-1252."""
    from charset_normalizer import from_bytes  # slow to import, and examples need none

    if len(data) > LARGEST_TEXT:
        raise TooLarge(f"The file is over the limit of {LARGEST_TEXT // 10**6} MB.")
    encodings = ["utf_8", "utf_16", "cp1252"]
    found = from_bytes(
        data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise BadInput("This is not a text file. Save it as plain text or CSV, in UTF-8.")
    if not text.strip():
        raise BadInput("The file is empty.")
    return re.sub(r"\r\n?", "\n", text)


def read_rows(text: str, fit: Callable[[list[Row]], float]) -> list[Row]:
    """A CSV's rows, empty ones too, split by the separator whose result has the best `fit`."""
    stated = re.match(r'"?sep=(.)"?\n', text)  # Excel's own hint
    readings, fault = [], None
    for separator in stated[1] if stated else ",;\t|":
        lines = io.StringIO(text[stated.end() - 1 :] if stated else text)
        try:
            rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            readings.append([[clean(cell) for cell in row] for row in rows])
        except (csv.Error, ValueError) as error:
            fault = error
    if not readings:
        raise BadInput(f"This cannot be read as CSV ({fault}).")
    return max(readings, key=fit)
